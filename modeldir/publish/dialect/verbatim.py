"""Code and formulas, which are set at build time and never read as Markdown."""

import re
from collections.abc import Callable
from html import escape, unescape
from typing import Any

from markupsafe import Markup

from modeldir.errors import Refusal
from modeldir.publish.dialect.blocks import paragraphs
from modeldir.publish.dialect.page import page
from modeldir.publish.fingerprint import digest
from modeldir.publish.listings import function_source, script_source, study_call
from modeldir.publish.pieces import Piece, block_piece, code_piece, fenced, text_piece
from modeldir.turkish.numbers import format_cell

LONGEST_OPEN_LISTING = 22


def lit(constant: object) -> Markup:
    """Marks typed text as a true constant."""
    return page().add(text_piece(format_cell(constant) if isinstance(constant, float) else str(constant)))


def listing(name: str) -> Markup:
    code = page().analysis.source_of(name, function_source)
    return paragraphs(_listing(code, "python", name.rpartition(".")[2]))


def script(name: str) -> Markup:
    """A whole module, with `load_study()` given this edition's settings."""
    analysis = page().analysis
    code = analysis.source_of(name, script_source).replace(
        "load_study()", study_call(analysis.course.settings)
    )
    return paragraphs(_listing(code, "python", f"{name.rpartition('.')[2]}.py"))


def fence(code: str, language: str, indent: str) -> Markup:
    blank = indent.rstrip()
    return Markup(f"{blank}\n{indent}{page().add(_listing(code, language, ''))}\n{blank}")


def inline_code(typed: str) -> Markup:
    is_padded = typed.startswith(" ") and typed.endswith(" ") and typed.strip()
    return page().add(code_piece(_as_typed(typed[1:-1] if is_padded else typed)))


def preformatted(caller: Callable[[], str]) -> Markup:
    """A code block whose text is computed."""
    text = _as_typed(caller()).strip("\n")
    return paragraphs(block_piece(f'<pre class="computed">{escape(text)}</pre>', fenced(text, "text"), text))


def _as_typed(text: str) -> str:
    return "".join(
        bit if isinstance(bit, str) else getattr(bit, "plain", "") for bit in page().draft.split(text)
    )


def math(latex: str) -> Markup:
    html = _mathml(latex, "inline")
    return page().add(Piece(unescape(re.sub("<[^>]*>", "", html)), f"${latex}$", html))


def display_math(latex: str) -> Markup:
    latex = latex.strip()
    # Formulas set side by side can then go one under the other on a phone.
    parts = latex.split(r"\qquad")
    is_nested = "\\begin" in latex or any(
        part.count("{") != part.count("}") or part.count("\\left") != part.count("\\right") for part in parts
    )
    formulas = "".join(_mathml(part, "block") for part in ([latex] if is_nested else parts) if part.strip())
    html = f'<div class="formula" tabindex="0" role="group" aria-label="Formül">{formulas}</div>'
    return paragraphs(block_piece(html, f"$$\n{latex}\n$$"))


def _listing(code: str, language: str, title: str) -> Piece:
    def highlighted() -> str:
        from pygments import highlight
        from pygments.formatters.html import HtmlFormatter
        from pygments.lexers import get_lexer_by_name
        from pygments.util import ClassNotFound

        try:
            lexer = get_lexer_by_name(language.partition(" ")[0], stripnl=False)
        except ClassNotFound:
            return escape(code)
        return str(highlight(code, lexer, HtmlFormatter(nowrap=True))).removesuffix("\n")

    marked = page().analysis.cache.remember(f"code/{digest(language, code)}", "", highlighted)
    lines = code.count("\n") + 1
    html = f'<pre tabindex="0"><code>{marked}</code></pre>'
    if title or lines > LONGEST_OPEN_LISTING:
        summary = (
            f"<summary>{code_piece(title).html if title else 'Kod'} <span>{lines} satır</span></summary>"
        )
        opened = ' open="open"' * (lines <= LONGEST_OPEN_LISTING)
        html = f'<details class="listing"{opened}>{summary}{html}</details>'
    else:
        html = f'<div class="listing">{html}</div>'
    return block_piece(html, fenced(code, language), title)


def _mathml(latex: str, display: str) -> str:
    if re.search(r"\{\{ .* \}\}|\{\{[a-z_]\w*[.|][\w.|]+\}\}", latex):
        raise Refusal(
            f"${latex}$ is a formula, and is not templated. Put the value outside it; write \\$ for a dollar."
        )

    def converted() -> str:
        from xml.etree.ElementTree import tostring

        from latex2mathml.converter import convert_to_element

        try:
            # In a lesson, % is the percent sign and never starts a comment.
            element = convert_to_element(re.sub(r"(?<!\\)%", r"\\%", latex), display=display)
        except Exception as error:  # The library's errors share no base class.
            raise Refusal(f"the formula ${latex}$ is not valid LaTeX ({type(error).__name__}).") from None
        for node in element.iter():
            if node.tag == "mi" and (node.text or "").startswith("\\") and len(node.text or "") > 1:
                raise Refusal(f"the formula ${latex}$ uses {node.text}, which is not a known LaTeX command.")
            node.text = node.text and node.text.replace(r"\%", "%")
            node.text = node.text and re.sub("&#x([0-9A-Fa-f]+);", lambda m: chr(int(m[1], 16)), node.text)
            if node.tag == "mo" and node.text == "|":
                node.attrib |= {"lspace": "0", "rspace": "0"}
        element.set("alttext", latex)
        return tostring(element, encoding="unicode")

    return page().analysis.cache.remember(f"math/{display}/{latex}", "", converted)


HELPERS: dict[str, Callable[..., Any]] = {
    "lit": lit,
    "listing": listing,
    "script": script,
    "_fence": fence,
    "_code": inline_code,
    "_preformatted": preformatted,
    "_math": math,
    "_display_math": display_math,
}

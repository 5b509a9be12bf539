"""One linked draft as Markdown, as HTML and as searchable text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from modeldir.publish.draft import HEADING_LINE, Draft, Heading, Part
from modeldir.publish.pieces import TOKEN, Piece

Parts = Sequence[Piece | Heading]
_LINE_START = r"^[ >]*(?:[-*] +|[0-9]+\. +)?"
_OWN_PARAGRAPH = re.compile(f"<p>{TOKEN.pattern}</p>|{TOKEN.pattern}")


class Section(NamedTuple):
    anchor: str
    heading: str
    text: str


def markdown_of(text: str, parts: Parts) -> str:
    def line_of(line: str) -> str:
        if heading := HEADING_LINE.match(line):
            part = parts[int(heading[2])]
            anchor = f'<a id="{part.anchor}"></a>\n\n' if isinstance(part, Heading) and part.level > 1 else ""
            return f"{anchor}{heading[1]} {filled_in(heading[3])}"
        filled = filled_in(line)
        if start := re.match(f"({_LINE_START})\ue000", line):
            # A computed 3 followed by a full stop is an ordinal, not the start of a list.
            return start[1] + re.sub(r"^([0-9]+)([.)])(?=\s|$)", r"\1\\\2", filled[len(start[1]) :])
        return filled

    def filled_in(line: str) -> str:
        indent, in_table = line[: len(line) - len(line.lstrip(" >"))], line.lstrip().startswith("|")

        def written(match: re.Match[str]) -> str:
            form = getattr(parts[int(match[1])], "markdown", "").replace("\n", "\n" + indent)
            return re.sub(r"\|" if form[:1] in "`$" else r"(?<!\\)\|", r"\\|", form) if in_table else form

        return TOKEN.sub(written, line)

    spaced = re.sub(r"\n\s*\n", "\n\n", text.strip())
    blocks = ("\n".join(map(line_of, block.split("\n"))) for block in spaced.split("\n\n"))
    return "\n\n".join(filter(str.strip, blocks)) + "\n"


def converted(text: str, parts: Sequence[Part]) -> str:
    """HTML that still holds the tokens."""
    from modeldir.publish.markdown_html import convert

    return convert(text, parts)


def html_of(converted_text: str, parts: Parts) -> str:
    def written(match: re.Match[str]) -> str:
        part = parts[int(match[1] or match[2])]
        html = getattr(part, "html", "")
        return f"<p>{html}</p>" if match[1] and not getattr(part, "is_block", False) else html

    return _OWN_PARAGRAPH.sub(written, converted_text)


def sections_of(text: str, parts: Parts, draft: Draft) -> list[Section]:
    reader = Draft(draft.source, parts=list(parts))
    bits = HEADING_LINE.split(text)
    headings = (parts[int(index)] for index in bits[2::4])
    return [
        Section(
            "" if heading.level == 1 else heading.anchor, heading.text, " ".join(reader.plain(body).split())
        )
        for heading, body in zip(headings, bits[4::4], strict=True)
        if isinstance(heading, Heading)
    ]

"""A page's body as an element tree. An author's own HTML need not be well-formed XML."""

import re
from html.parser import HTMLParser
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, tostring

_VOID = {"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
# The open elements that a start tag ends, where HTML lets their end tags be left out.
_ENDS = {
    "li": {"li", "p"},
    "dt": {"dt", "dd", "p"},
    "dd": {"dt", "dd", "p"},
    "td": {"td", "th", "p"},
    "th": {"td", "th", "p"},
    "tr": {"tr", "td", "th", "p"},
} | {tag: {"p"} for tag in ("p", "div", "ul", "ol", "dl", "table", "pre", "figure", "details", "blockquote")}
_NAMESPACES = {"svg": "http://www.w3.org/2000/svg", "math": "http://www.w3.org/1998/Math/MathML"}


class _Builder(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("div")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while len(self.open) > 1 and self.open[-1].tag in _ENDS.get(tag, ()):
            self.open.pop()
        spelled = {}
        if tag == "svg" or any(element.tag == "svg" for element in self.open):
            # The parser lowers every name, but SVG's are case-sensitive: viewBox, clipPath.
            names = re.findall(r"^<[\w:-]+|[\w:-]+(?=\s*=)", self.get_starttag_text() or "")
            spelled = {name.lstrip("<").lower(): name.lstrip("<") for name in reversed(names)}
        attributes = {spelled.get(name, name): value or "" for name, value in attrs}
        if tag in _NAMESPACES:
            attributes["xmlns"] = _NAMESPACES[tag]
        element = SubElement(self.open[-1], spelled.get(tag, tag), attributes)
        if tag not in _VOID:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        for depth in range(len(self.open) - 1, 0, -1):
            if self.open[depth].tag.lower() == tag:
                del self.open[depth:]
                return

    def handle_data(self, data: str) -> None:
        parent = self.open[-1]
        if len(parent):
            parent[-1].tail = (parent[-1].tail or "") + data
        else:
            parent.text = (parent.text or "") + data


def parse(html: str) -> Element:
    """The elements of a fragment, under one `div`."""
    builder = _Builder()
    builder.feed(html)
    builder.close()
    return builder.open[0]


def written(root: Element, syntax: Literal["html", "xml"]) -> str:
    """The inverse of `parse`."""
    return tostring(root, encoding="unicode", method=syntax).partition(">")[2].removesuffix("</div>")

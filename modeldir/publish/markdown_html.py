"""Markdown to HTML, with what a lesson needs added on the element tree: anchors, table headers, links."""

import re
from collections.abc import Sequence
from functools import cache
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor

from modeldir.publish.draft import Heading, Part
from modeldir.publish.pieces import TOKEN


class _Finish(Treeprocessor):
    parts: Sequence[Part] = ()

    def run(self, root: Element) -> None:
        for element in list(root.iter()):
            for name, value in element.items():
                element.set(name, TOKEN.sub(lambda m: getattr(self.parts[int(m[1])], "plain", ""), value))
            if element.tag == "a":
                element.set("href", re.sub(r"^([^:#]+)\.md(?=#|$)", r"\1.html", element.get("href", "")))
            elif element.tag == "table":
                _finish_table(element)
            elif element.tag[0] == "h" and (first := TOKEN.match(element.text or "")):
                _finish_heading(element, self.parts[int(first[1])])


def _finish_heading(element: Element, heading: Part) -> None:
    if isinstance(heading, Heading):
        element.set("id", heading.anchor)
        if heading.level > 1:
            link = {"class": "anchor", "href": f"#{heading.anchor}", "aria-label": "Bu bölümün bağlantısı"}
            SubElement(element, "a", link).text = "#"


def _finish_table(table: Element) -> None:
    """Marks the headers, and puts the table in a box that scrolls by itself."""
    for section in table:
        for row in section:
            for place, cell in enumerate(row):
                if (
                    align := cell.attrib.pop("style", "")
                    .removeprefix("text-align: ")
                    .rstrip(";")
                    .replace("left", "")
                ):
                    cell.set("class", align)
                if section.tag == "thead" or place == 0:
                    cell.tag = "th"
                    cell.set("scope", "col" if section.tag == "thead" else "row")
    inner = Element("table")
    inner.extend(table)
    table[:] = [inner]
    table.tag = "div"
    table.attrib = {"class": "scroll", "tabindex": "0", "role": "group", "aria-label": "Tablo"}


@cache
def _converter() -> tuple[Markdown, _Finish]:
    from markdown.extensions.sane_lists import SaneListExtension
    from markdown.extensions.tables import TableExtension

    converter = Markdown(extensions=[TableExtension(), SaneListExtension()], output_format="xhtml")
    finish = _Finish(converter)
    converter.treeprocessors.register(finish, "finish", 5)
    return converter, finish


def convert(text: str, parts: Sequence[Part]) -> str:
    converter, finish = _converter()
    finish.parts = parts
    return converter.reset().convert(text)

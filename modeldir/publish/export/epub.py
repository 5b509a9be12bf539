"""The course as an EPUB 3: no script, with every view and every folded part laid open."""

import io
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from modeldir.publish import html_tree
from modeldir.publish.export.destination import SEAL
from modeldir.publish.export.links import links_in, media_type
from modeldir.publish.fingerprint import digest
from modeldir.publish.layout import Layout
from modeldir.publish.pages import Page
from modeldir.turkish import slugify

_PROPERTIES = {"math": "mathml", "script": "scripted", "svg": "svg"}
_SHOWN_BY_EVERY_READER = ("image/gif", "image/jpeg", "image/png", "image/svg+xml")


@dataclass
class _Asset:
    name: str
    file: str
    media_type: str
    is_linked: bool = False

    @property
    def needs_fallback(self) -> bool:
        """EPUB wants a page to show in place of a file that a reading system may not open."""
        return self.is_linked or self.media_type not in _SHOWN_BY_EVERY_READER


def epub(layout: Layout, pages: Sequence[Page]) -> bytes:
    course = layout.course
    assets: dict[str, _Asset] = {}
    texts = {"style.css": course.template_text("layout/epub/style.css")}
    properties = {}
    for page in pages:
        body = html_tree.parse(page.html)
        _lay_open(body)
        for link in links_in(body, page.slug, course):
            if link.asset:
                asset = assets.setdefault(link.asset, _asset(link.asset, len(assets) + 1))
                asset.is_linked |= link.element.tag == "a"
                link.lead_to(asset.file)
            elif link.element.tag == "a":
                link.lead_to(f"{link.slug}.xhtml{link.anchor and '#' + link.anchor}")
        properties[page.slug] = [name for tag, name in _PROPERTIES.items() if body.findall(f".//{tag}")]
        texts[f"{page.slug}.xhtml"] = layout.render(
            "epub/chapter.xhtml.j2", page=page, body=html_tree.written(body, "xml")
        )
    # No slug starts with an underscore.
    texts["_contents.xhtml"] = layout.render("epub/contents.xhtml.j2", pages=pages)
    if attached := [asset for asset in assets.values() if asset.needs_fallback]:
        texts["_attached.xhtml"] = layout.render("epub/attached.xhtml.j2", assets=attached)
    texts["package.opf"] = layout.render(
        "epub/package.opf.j2",
        pages=pages,
        properties=properties,
        assets=list(assets.values()),
        identifier=uuid.uuid5(uuid.NAMESPACE_OID, digest(*texts.values())).urn,
    )
    files = {name: text.encode() for name, text in texts.items()}
    files |= {asset.file: course.templates[name] for name, asset in assets.items()}
    container = course.template_text("layout/epub/container.xml").encode()
    return _archive({"META-INF/container.xml": container} | {f"EPUB/{n}": f for n, f in files.items()})


def _asset(name: str, number: int) -> _Asset:
    """Under a plain name, since reading systems stumble over spaces and Turkish letters."""
    path = PurePosixPath(name)
    return _Asset(path.name, f"assets/{number}-{slugify(path.stem)}.{slugify(path.suffix)}", media_type(name))


def _lay_open(body: Element) -> None:
    """Takes out what needs a browser."""
    for element in list(body.iter()):
        element[:] = [child for child in element if child.get("class") != "anchor"]
        element.attrib.pop("data-column", None)
        if element.attrib.pop("tabindex", None) and element.get("role") == "group":
            element.attrib = {"class": element.get("class", "")}
        if element.tag == "details":
            element.tag, element.attrib = "div", {k: v for k, v in element.items() if k != "open"}
        elif element.tag == "summary":
            element.tag, element.attrib = "p", {"class": "summary"}
        elif element.tag == "img" and (address := element.get("src", "")).startswith(("http:", "https:")):
            # An EPUB may link to a picture elsewhere, but not show one.
            element.tag, element.text, element.attrib = "a", element.get("alt") or address, {"href": address}


def _archive(files: dict[str, bytes]) -> bytes:
    """With no time stamp and no trace of the system that wrote it."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        archive.comment = SEAL
        for name, content in {"mimetype": b"application/epub+zip", **files}.items():
            entry = ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, content, ZIP_STORED if name == "mimetype" else ZIP_DEFLATED)
    return buffer.getvalue()

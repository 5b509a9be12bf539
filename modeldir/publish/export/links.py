"""What the addresses in a page's body lead to, so that an export can lead them elsewhere."""

from collections.abc import Iterator
from mimetypes import MimeTypes
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import Element

from modeldir.course import Course
from modeldir.publish.linking import is_asset, is_external

# Python's own table and not the system's, so that every machine exports the same bytes.
_MEDIA_TYPES = MimeTypes().types_map[True] | {".webp": "image/webp", ".woff2": "font/woff2"}


class Link(NamedTuple):
    """An attribute that names either a page with an anchor, or an asset."""

    element: Element
    attribute: str
    slug: str = ""
    anchor: str = ""
    asset: str = ""

    def lead_to(self, address: str) -> None:
        self.element.set(self.attribute, address)


def links_in(body: Element, slug: str, course: Course) -> Iterator[Link]:
    for element in body.iter():
        for attribute in ("href", "xlink:href", "src", "poster"):
            address = element.get(attribute)
            if address is None or is_external(address):
                continue
            parts = urlsplit(address)
            path, anchor = unquote(parts.path).removeprefix("./"), unquote(parts.fragment)
            if is_asset(path, course):
                yield Link(element, attribute, asset=path)
            elif not path or path.endswith((".html", ".md")):
                yield Link(element, attribute, path.rpartition(".")[0] or slug, anchor)


def media_type(name: str) -> str:
    return _MEDIA_TYPES.get(PurePosixPath(name).suffix.lower(), "application/octet-stream")

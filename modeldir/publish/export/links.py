"""What the addresses in a page's body lead to, so that an export can lead them elsewhere."""

import re
from collections.abc import Iterator
from mimetypes import MimeTypes
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import Element

from modeldir.course import Course
from modeldir.publish.linking import ASSETS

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
            if address is None or re.match(r"[a-zA-Z][\w+.-]*:|//", address):
                continue
            parts = urlsplit(address)
            path, anchor = unquote(parts.path).removeprefix("./"), unquote(parts.fragment)
            if is_asset(path, course):
                yield Link(element, attribute, asset=path)
            elif not path or path.endswith((".html", ".md")):
                yield Link(element, attribute, path.rpartition(".")[0] or slug, anchor)


def is_asset(path: str, course: Course) -> bool:
    return path.startswith(ASSETS) and path in course.templates


def media_type(name: str) -> str:
    return _MEDIA_TYPES.get(PurePosixPath(name).suffix.lower(), "application/octet-stream")

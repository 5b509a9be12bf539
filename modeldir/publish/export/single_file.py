"""The course as one HTML file, with its style, scripts, search index and assets inside."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import unquote

from modeldir.course import Course
from modeldir.publish import html_tree
from modeldir.publish.export.destination import SEAL
from modeldir.publish.export.links import links_in, media_type
from modeldir.publish.layout import Layout
from modeldir.publish.linking import is_asset
from modeldir.publish.pages import Page
from modeldir.publish.search_index import search_index

_ID_LISTS = ("id", "for", "headers", "aria-labelledby", "aria-describedby")
_SVG_REFERENCES = ("clip-path", "fill", "stroke", "mask", "filter", "style")
_CSS_ADDRESS = re.compile(r"""url\(["']?([^"')]+)["']?\)""")


def single_file(layout: Layout, pages: Sequence[Page]) -> bytes:
    course = layout.course
    scripts = [search_index(pages, _link, layout.cache), *layout.files(".js").values()]
    html = layout.render(
        "book.html.j2",
        pages=[replace(page, html=_body(page, course)) for page in pages],
        link=_link,
        styles=[_inlined(_with_assets(style, course)) for style in layout.files(".css").values()],
        scripts=list(map(_inlined, scripts)),
    )
    return html.encode() + SEAL


def _id(slug: str, anchor: str) -> str:
    """No slug has a full stop, so two pages cannot share an id."""
    return f"{slug}.{anchor}" if anchor else slug


def _link(slug: str, anchor: str = "") -> str:
    return f"#{_id(slug, anchor)}"


def _body(page: Page, course: Course) -> str:
    body = html_tree.parse(page.html)
    for element in body.iter():
        for name, value in element.items():
            if name in _ID_LISTS:
                element.set(name, " ".join(_id(page.slug, anchor) for anchor in value.split()))
            elif name in _SVG_REFERENCES:
                element.set(name, _with_assets(value.replace("url(#", f"url(#{page.slug}."), course))
    for link in links_in(body, page.slug, course):
        link.lead_to(_data_address(link.asset, course) if link.asset else _link(link.slug, link.anchor))
        if link.asset and link.element.tag == "a":
            # Browsers save a data address, but will not go to one.
            link.element.set("download", link.asset.rpartition("/")[2])
    return html_tree.written(body, "html")


def _with_assets(style: str, course: Course) -> str:
    def embedded(match: re.Match[str]) -> str:
        name = unquote(match[1])
        return f"url({_data_address(name, course)})" if is_asset(name, course) else match[0]

    return _CSS_ADDRESS.sub(embedded, style)


def _data_address(name: str, course: Course) -> str:
    return f"data:{media_type(name)};base64,{b64encode(course.templates[name]).decode()}"


def _inlined(code: str) -> str:
    """Code that cannot end the element that holds it."""
    return re.sub(r"</(?=script|style)", r"<\\/", code, flags=re.IGNORECASE)

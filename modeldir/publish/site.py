"""From finished pages to the site's files."""

import json
from collections.abc import Sequence
from html import escape

from modeldir.course import Course
from modeldir.publish.cache import Cache
from modeldir.publish.layout import NOTICE, Layout
from modeldir.publish.linking import ASSETS
from modeldir.publish.pages import Page
from modeldir.publish.search_index import search_index
from modeldir.publish.sources import INDEX

VALUES = "values.json"
# A longer course lists only the pages around the current one, so that a build stays linear in pages.
NEARBY_PAGES = 12


def site_files(course: Course, pages: Sequence[Page], cache: Cache) -> dict[str, bytes]:
    layout = Layout(course, cache)
    styles, scripts = layout.files(".css"), layout.files(".js")
    texts = styles | scripts
    for place, page in enumerate(pages):
        first = max(0, min(place - NEARBY_PAGES // 2, len(pages) - NEARBY_PAGES))
        texts[f"{page.slug}.html"] = layout.render(
            "page.html.j2",
            page=page,
            nearby=pages[first : first + NEARBY_PAGES],
            previous=pages[place - 1] if place else None,
            next=pages[place + 1] if place + 1 < len(pages) else None,
            address=_address(course, page),
            styles=styles,
            scripts=scripts,
        )
        texts[f"{page.slug}.md"] = f"<!-- {NOTICE} -->\n\n{page.markdown}"
        texts |= {f"charts/{name}.svg": svg for name, svg in page.charts.items()}
    texts["search-index.js"] = search_index(pages, _link, cache)
    recorded = {page.slug: {"values": page.values, "claims": page.claims} for page in pages}
    texts[VALUES] = json.dumps(recorded, ensure_ascii=False, indent=1) + "\n"
    if course.settings.course.base_url:
        texts["sitemap.xml"] = _sitemap(course, pages)
    assets = {name: content for name, content in course.templates.items() if name.startswith(ASSETS)}
    return {name: text.encode() for name, text in texts.items()} | assets


def _link(slug: str, anchor: str) -> str:
    return f"{slug}.html{anchor and '#' + anchor}"


def _address(course: Course, page: Page) -> str:
    base = course.settings.course.base_url
    name = "" if page.slug == INDEX else f"{page.slug}.html"
    return base and f"{base.rstrip('/')}/{name}"


def _sitemap(course: Course, pages: Sequence[Page]) -> str:
    urls = "".join(f"<url><loc>{escape(_address(course, page))}</loc></url>\n" for page in pages)
    opening = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{opening}\n{urls}</urlset>\n'

"""What the search looks through: one entry for each section and for each glossary term."""

import json
from collections.abc import Callable, Sequence
from itertools import pairwise

from modeldir.publish.body import Section
from modeldir.publish.cache import Cache
from modeldir.publish.fingerprint import digest
from modeldir.publish.pages import Page


def search_index(pages: Sequence[Page], link: Callable[[str, str], str], cache: Cache) -> str:
    """A script, since a page opened from disk may not fetch data. `link` takes a slug and an anchor."""
    entries = (
        [link(page.slug, section.anchor), page.title, section.heading, section.text]
        for page in pages
        for section in _sections(page, cache)
    )
    lines = ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in entries)
    return "window.searchIndex = [\n" + lines.replace("<", "\\u003c") + "\n];\n"


def _sections(page: Page, cache: Cache) -> list[Section]:
    if '<dl class="glossary">' not in page.html:
        return page.sections
    terms = cache.remember(f"terms/{page.slug}", digest(page.html), lambda: _terms(page.html))

    def without_terms(text: str) -> str:
        start, end = text.find(terms[0].heading), text.rfind(terms[-1].heading)
        return text if start < 0 else text[:start] + text[end:].partition(terms[-1].text)[2]

    return [s._replace(text=without_terms(s.text).strip()) if terms else s for s in page.sections] + terms


def _terms(html: str) -> list[Section]:
    from modeldir.publish.html_tree import parse

    return [
        Section(
            term.get("id", ""),
            f"{(term.text or '').strip()} ({term.findtext('span')})",
            " ".join("".join(definition.itertext()).split()),
        )
        for term, definition in pairwise(parse(html).iterfind(".//dl[@class='glossary']/*"))
        if term.tag == "dt"
    ]

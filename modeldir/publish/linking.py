"""Ties the drafts into one course: numbers, references, links and the glossary."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from itertools import groupby
from urllib.parse import unquote

from modeldir import turkish
from modeldir.course import Course
from modeldir.errors import Problem, nearest_hint
from modeldir.publish.draft import AssumptionLabel, Draft, Heading, Part, PlacedChart, Reference, Term
from modeldir.publish.pieces import Piece, link_piece, token
from modeldir.turkish.suffixes import ANY_ENDING, apostrophe_suffix

_TYPED_LINK = re.compile(
    r"""(?P<image>!)?\[[^\]]*\]\((?:<(?P<spaced>[^>]*)>|(?P<plain>[^)\s]*))|^\[(?!\^)[^\]]+\]: *(?P<named>\S+)"""
    r"""|\b(?:href|(?P<source>src))=["'](?P<quoted>[^"']*)""",
    re.MULTILINE,
)
_NOT_RUNNING_TEXT = re.compile(r"\n[#|].*|\[[^\]]*\]\([^)]*\)|<a .*?</a>|<[^<>]+>")
ASSETS = "assets/"


def is_external(address: str) -> bool:
    return bool(re.match(r"[a-zA-Z][\w+.-]*:|//", address))


def is_asset(path: str, course: Course) -> bool:
    return path.startswith(ASSETS) and path in course.templates


class Linker:
    def __init__(self, course: Course, drafts: Sequence[Draft]) -> None:
        self.course = course
        self.drafts = {draft.source.slug: draft for draft in drafts}
        prefix = course.settings.course.assumption_prefix
        in_order = ((draft.source.slug, anchor) for draft in drafts for anchor in draft.assumptions)
        self.assumptions = {place: f"{prefix}{number}" for number, place in enumerate(in_order, 1)}
        self.terms = {term: draft.source.slug for draft in drafts for term in draft.terms}

    def problems(self, draft: Draft) -> Iterator[Problem]:
        """References and typed links that lead nowhere."""
        for part in draft.parts:
            if isinstance(part, Reference):
                try:
                    if complaint := self._dead_end(*self._place(draft, part.target)):
                        yield Problem(part.file, part.line, complaint)
                    else:
                        self.resolved(draft, part)
                except ValueError as error:
                    yield Problem(part.file, part.line, str(error))
        has_links = any(sign in draft.text for sign in ("]", "="))
        for match in _TYPED_LINK.finditer(draft.text) if has_links else ():
            typed = next(filter(None, match.group("spaced", "plain", "named", "quoted")), "")
            target = unquote(draft.plain(typed) if "\ue000" in typed else typed).removeprefix("./")
            if complaint := self._bad_link(draft, target, is_loaded=bool(match["image"] or match["source"])):
                line = self.course.line_of(draft.source.template, typed)
                yield Problem(f"templates/{draft.source.template}", line, complaint)

    def _bad_link(self, draft: Draft, target: str, is_loaded: bool) -> str:
        path, _, anchor = target.partition("#")
        if is_external(path):
            is_remote = is_loaded and not path.startswith("data:")
            return is_remote * f"'{path}' would not load offline. Put the file in templates/assets/."
        if not path or (path.endswith((".md", ".html")) and not path.startswith(ASSETS)):
            return self._dead_end(path.rpartition(".")[0] or draft.source.slug, anchor)
        if is_asset(path, self.course):
            return ""
        return f"there is no file '{path}'. Link to a page as slug.md, or to templates/assets/x as assets/x."

    def resolved(self, draft: Draft, part: Part) -> Piece | Heading | PlacedChart:
        own = draft.source.slug
        if isinstance(part, AssumptionLabel):
            label = self.assumptions[own, part.anchor]
            link = link_piece(label, "", part.anchor, f' class="assumption" id="{part.anchor}"')
            return Piece(label, f'<a id="{part.anchor}"></a>**{label}.**', link.html)
        if isinstance(part, Reference):
            slug, anchor = self._place(draft, part.target)
            target = self.drafts[slug]
            label = self.assumptions.get((slug, anchor)) or target.labels.get(anchor) or target.title
            link = link_piece(label, "" if slug == own and anchor else slug, anchor)
            suffix = part.suffix and apostrophe_suffix(label, part.suffix)
            return Piece(link.plain + suffix, link.markdown + suffix, link.html + suffix)
        return part

    def _place(self, draft: Draft, target: str) -> tuple[str, str]:
        """`id` on this page, `slug` for another page, or `slug#id`."""
        slug, is_anchored, anchor = target.partition("#")
        if not is_anchored and (target in draft.labels or target not in self.drafts):
            return draft.source.slug, target
        return slug or draft.source.slug, anchor

    def _dead_end(self, slug: str, anchor: str) -> str:
        if slug not in self.drafts:
            return f"there is no page '{slug}'. {nearest_hint(slug, self.drafts)}"
        target = self.drafts[slug]
        # A page that failed has its own message, and no ids to judge by.
        if anchor and target.text and anchor not in target.labels:
            hint = nearest_hint(anchor, [*target.labels, *self.drafts])
            return f"there is no page, heading, assumption, table or figure '{anchor}' (looked in {slug}). {hint}"
        return ""


def link_terms(text: str, parts: list[Piece | Heading | PlacedChart], terms: dict[Term, str]) -> str:
    """Links the first use of each glossary term in running text, adding the links to `parts`."""
    if not terms:
        return text
    spellings, pattern = _term_finder(tuple(terms))
    searched = _NOT_RUNNING_TEXT.sub(lambda match: "\0" * len(match[0]), turkish.lower(text))
    linked: set[Term] = set()
    bits, done = [], 0
    for match in pattern.finditer(searched):
        term = spellings[" ".join(match[1].split())]
        if term not in linked:
            linked.add(term)
            words = " ".join(text[match.start() : match.end()].split())
            attributes = f' class="term" title="{escape(term.definition)}"'
            parts.append(link_piece(words, terms[term], term.anchor, attributes))
            bits += [text[done : match.start()], token(len(parts) - 1)]
            done = match.end()
    return "".join([*bits, text[done:]])


@cache
def _term_finder(terms: tuple[Term, ...]) -> tuple[dict[str, Term], re.Pattern[str]]:
    """The longest spelling wins. Grouping by first letter spares trying every term at every word."""
    spellings = {spelling: term for term in terms for spelling in _spellings(term)}
    ordered = sorted(spellings, key=lambda spelling: (spelling[0], -len(spelling)))
    groups = (
        re.escape(first) + "(?:" + "|".join(re.escape(s[1:]).replace(r"\ ", r"\s") for s in alike) + ")"
        for first, alike in groupby(ordered, lambda spelling: spelling[0])
    )
    return spellings, re.compile(rf"\b({'|'.join(groups)}){ANY_ENDING}\b")


def _spellings(term: Term) -> set[str]:
    """The term, and its stem as it is before a vowel (örnek, örneğ)."""
    name = turkish.lower(term.name)
    softened = name if name[-1] in "aeıioöuü" else turkish.add_suffix(name, "yi")[:-1]
    return {name, softened, term.stem or name}

"""Gives each heading of a drafted page its anchor."""

import re

from markupsafe import Markup

from modeldir import turkish
from modeldir.errors import Problem
from modeldir.publish.dialect.blocks import claim_anchor
from modeldir.publish.dialect.page import page
from modeldir.publish.draft import Draft, Heading

_UNDERLINED = re.compile(r"\n\n([^\s#|>-][^\n]*)\n(={2,}|-{2,}) *$", re.MULTILINE)
_HEADING = re.compile(r"\n(#{1,6})[ \t]+(.+?)[ \t]*(?:\ue002([^\ue003]+)\ue003)?[ \t]*$", re.MULTILINE)


def explicit_anchor(anchor: str) -> Markup:
    claim_anchor(anchor, "")
    page().draft.labels[anchor] = anchor
    return Markup(f"\ue002{anchor}\ue003")


def anchor_headings(draft: Draft) -> None:
    """Afterwards each heading's text starts with the token of its `Heading`."""

    def anchored(match: re.Match[str]) -> str:
        words, anchor = draft.plain(match[2]), match[3]
        if not anchor:
            anchor = stem = turkish.slugify(words) or "baslik"
            nth = 1
            while anchor in draft.labels:
                nth += 1
                anchor = f"{stem}-{nth}"
        draft.labels[anchor] = words
        draft.headings.append(Heading(len(match[1]), anchor, words))
        return f"\n\n{match[1]} {draft.add(draft.headings[-1])}{match[2]}\n"

    hashed = _UNDERLINED.sub(lambda m: f"\n\n{'#' if m[2][0] == '=' else '##'} {m[1]}", f"\n\n{draft.text}")
    draft.text = _HEADING.sub(anchored, hashed)
    file = f"templates/{draft.source.template}"
    titles = [heading.text for heading in draft.headings if heading.level == 1]
    if len(titles) != 1:
        draft.problems.append(
            Problem(file, 1, f"a page needs one title, `# Başlık`; this has {len(titles)}.")
        )
    if stray := re.search("\ue002([^\ue003]+)", draft.text):
        draft.problems.append(
            Problem(file, 1, f"{{#{stray[1]}}} must end a heading's line. Move or remove it.")
        )
    draft.title = titles[0] if titles else ""

"""Which templates are pages, and in what order."""

import re

from modeldir.course import Course
from modeldir.errors import Problem, Problems
from modeldir.publish.draft import Source
from modeldir.turkish import slugify

INDEX = "index"
_PAGE = re.compile(r"(lessons/)?([^_/][^/]*)\.md\.j2")


def page_sources(course: Course) -> list[Source]:
    """The index, the lessons by number, then the other pages. A name that starts with _ is not a page."""
    sources: list[Source] = []
    problems = []
    for name in sorted(course.templates):
        if re.fullmatch(r"lessons/[0-9][^/]*\.(?:md|(?<!\.md\.)j2|md\.j2\.txt)", name):
            problems.append(Problem(f"templates/{name}", 1, "a lesson's name ends in .md.j2. Rename it."))
        if not (page := _PAGE.fullmatch(name)):
            continue
        lesson = re.fullmatch(r"0*([1-9][0-9]*)-(.+)", page[2]) if page[1] else None
        source = Source(name, slugify(lesson[2] if lesson else page[2]), int(lesson[1]) if lesson else 0)
        twin = next((s for s in sources if s.slug == source.slug or s.number == source.number > 0), None)
        if (page[1] and not lesson) or not source.slug:
            complaint = (
                "a lesson is named NN-slug.md.j2, from 01 on. Start the name with _ if it is only included."
            )
            problems.append(Problem(f"templates/{name}", 1, complaint))
        elif twin:
            complaint = f"it has the same number or slug as templates/{twin.template}. Rename one."
            problems.append(Problem(f"templates/{name}", 1, complaint))
        sources.append(source)
    if problems:
        raise Problems(problems)
    return sorted(sources, key=lambda source: (source.slug != INDEX, not source.number, source.number))

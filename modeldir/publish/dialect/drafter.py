"""Runs templates into drafts."""

import re
import traceback
from collections.abc import Callable, MutableMapping, Sequence
from functools import cache as cache_result
from functools import partial
from types import SimpleNamespace
from typing import Any

from jinja2 import BaseLoader, Environment, Template, TemplateNotFound, pass_context
from markupsafe import Markup

from modeldir.charts.chart import KINDS, make_chart
from modeldir.errors import Problem, Problems, Refusal, nearest_hint
from modeldir.publish.analysis import Analysis
from modeldir.publish.cache import Cache, Entries
from modeldir.publish.dialect import blocks, claims, filters, verbatim
from modeldir.publish.dialect.compiler import WITHHELD_FILTERS, Compiled
from modeldir.publish.dialect.headings import anchor_headings, explicit_anchor
from modeldir.publish.dialect.names import misspelt
from modeldir.publish.dialect.page import CURRENT, Missing, Page, checked, page, template_places
from modeldir.publish.dialect.syntax import Dialect
from modeldir.publish.draft import Draft, Excerpt, Reference, Source
from modeldir.publish.pieces import CODE_SPAN
from modeldir.values import Record

_TABLE = re.compile(r"\n\|.*\n\|[-:| ]+(?:\n\|.*)+")
_APOSTROPHE = re.compile(r"['‘](?<=[\w*)\ue001].)(?=[^\W\d])")


class Drafter(BaseLoader):
    def __init__(self, analysis: Analysis, sources: Sequence[Source], parts: Sequence[str]) -> None:
        self.analysis, self.course = analysis, analysis.course
        self.parts = parts
        self._compiled: dict[str, Compiled] = {}
        self.environment = environment = _new_environment()
        environment.loader = self
        slugs = {source.slug for source in sources}
        helpers = blocks.HELPERS | claims.HELPERS | verbatim.HELPERS
        helpers |= {
            "_anchor": explicit_anchor,
            "_concat": filters.concat,
            "findings": analysis.findings,
            "has": slugs.__contains__,
            "ref": lambda target: page().add(Reference(target, *page().place())),
        }
        environment.globals |= {name: checked(helper) for name, helper in helpers.items()}
        environment.globals["course_title"] = self.course.settings.course.title
        environment.globals["charts"] = SimpleNamespace(
            **{kind: checked(partial(_chart, kind)) for kind in KINDS}
        )

    def compiled(self, name: str) -> Compiled:
        if name not in self._compiled:
            text, is_page = self.course.template_text(name), name not in self.parts
            self._compiled[name] = Compiled(self.environment, self.analysis.cache, name, text, is_page)
        return self._compiled[name]

    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        """For `include` and `import`. A page may not be one, as its draft would not follow that page's edits."""
        if name not in self.parts or not name.endswith((".j2", ".md")):
            hint = nearest_hint(name, self.parts)
            raise TemplateNotFound(
                name, f"'{name}' is not a .j2 or .md template, or is a page itself. {hint}"
            )
        return self.compiled(name).as_template()

    def draft(self, source: Source, lessons: Sequence[Draft] = ()) -> Draft:
        """The page, with all its mistakes in `problems`. Other pages than lessons may quote the `lessons`."""
        study = self.analysis.findings("overview")
        self.environment.globals |= {"study": study, "row": study.row}
        draft = Draft(source)
        current = Page(draft, self.analysis)
        CURRENT.set(current)
        file = f"templates/{source.template}"
        try:
            compiled = self.compiled(source.template)
            quoted = {} if source.number else {"lessons": list(map(_quotable, lessons))}
            text, variables = compiled.render(quoted)
            draft.text = _APOSTROPHE.sub(
                "’", CODE_SPAN.sub(lambda span: verbatim.inline_code(span["code"]), text)
            )
        except Problems as found:
            draft.problems += found.problems
        except Exception as error:  # A template is a program, and whatever stops it is the author's to mend.
            places = [(file, 1), *template_places(traceback.walk_tb(error.__traceback__))]
            cause = "" if isinstance(error, Refusal | TemplateNotFound) else f"{type(error).__name__}: "
            if all(problem[:2] != places[-1] for problem in draft.problems):
                draft.problems.append(Problem(*places[-1], f"{cause}{error}"))
        else:
            anchor_headings(draft)
            draft.problems += self._overfull_rows(draft)
            draft.problems += claims.hidden_differences(current)
            reported = {problem[:2] for problem in draft.problems}
            unknown = misspelt([(before, section.names) for before, section in compiled.sections], variables)
            draft.problems += [Problem(file, *found) for found in unknown if (file, found[0]) not in reported]
        return draft

    def _overfull_rows(self, draft: Draft) -> list[Problem]:
        """Markdown would silently drop the cells of a row that its header has no room for."""
        problems = []
        for table in _TABLE.finditer(draft.text):
            header, *rows = table[0].strip().splitlines()
            widths = [len(re.findall(r"(?<!\\)\|", row.strip().strip("|"))) for row in (header, *rows)]
            if max(widths) > widths[0]:
                line = self.course.line_of(draft.source.template, header.partition("\ue000")[0])
                complaint = (
                    "a row of this table has more cells than its header. Write \\| for a bar in a cell."
                )
                problems.append(Problem(f"templates/{draft.source.template}", line, complaint))
        return problems


def compiled_ahead(name: str, text: str) -> Entries:
    """A page's compilation as cache entries. It needs no findings, so another process can do it."""
    cache = Cache()
    Compiled(_bare_environment(), cache, name, text, is_page=True)
    return cache.entries


def _new_environment() -> Environment:
    environment = Environment(
        extensions=[Dialect],
        undefined=Missing,
        autoescape=True,
        optimized=False,
        keep_trailing_newline=True,
    )
    for name in WITHHELD_FILTERS:
        del environment.filters[name]
    for name in ("lipsum", "cycler"):
        del environment.globals[name]
    del environment.filters["random"]
    environment.filters |= {name: _when_run(f) for name, f in (filters.FILTERS | claims.FILTERS).items()}
    environment.tests |= claims.TESTS
    return environment


_bare_environment = cache_result(_new_environment)


def _when_run(function: Callable[..., Any]) -> Callable[..., Any]:
    """Jinja evaluates a filter of constants while compiling, unless the filter asks for the context."""
    run = checked(function)
    return pass_context(lambda _, *arguments, **keywords: run(*arguments, **keywords))


def _chart(kind: str, **arguments: Any) -> Any:
    return make_chart(
        kind, arguments, lambda text: page().draft.plain(text) if isinstance(text, Markup) else text
    )


def _quotable(lesson: Draft) -> Record:
    def quoted(excerpt: Excerpt) -> Markup:
        bits = (
            bit._replace(target=f"{lesson.source.slug}#{bit.target}")
            if isinstance(bit, Reference) and bit.target in lesson.labels
            else bit
            for bit in excerpt
        )
        return Markup("".join(bit if isinstance(bit, str) else page().add(bit) for bit in bits))

    excerpts = {"question": Markup(), "answer": Markup()} | {n: quoted(e) for n, e in lesson.excerpts.items()}
    return Record(
        excerpts | {"slug": lesson.source.slug, "number": lesson.source.number, "title": lesson.title}
    )

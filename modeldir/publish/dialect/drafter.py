"""Compiles templates with their checks, and runs them into drafts."""

import marshal
import re
import traceback
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

from jinja2 import BaseLoader, Environment, Template, TemplateNotFound, TemplateSyntaxError, pass_context
from markupsafe import Markup

from modeldir.charts.chart import KINDS, make_chart
from modeldir.errors import Problem, Problems, Refusal, nearest_hint
from modeldir.publish.analysis import Analysis
from modeldir.publish.dialect import blocks, claims, filters, verbatim
from modeldir.publish.dialect.headings import anchor_headings, explicit_anchor
from modeldir.publish.dialect.instrument import Instrument, attribute_paths
from modeldir.publish.dialect.lint import wording_problems
from modeldir.publish.dialect.page import CURRENT, Missing, Page, checked, page, template_places, unknown_name
from modeldir.publish.dialect.syntax import Dialect
from modeldir.publish.draft import Draft, Excerpt, Reference, Source
from modeldir.publish.fingerprint import digest
from modeldir.values import Record

# They would write a number, or change case, without the Turkish rules.
_WITHHELD_FILTERS = ("format", "filesizeformat", "pprint", "title", "tojson")
_APOSTROPHE = re.compile(r"(?<=[\w*)\ue001])['‘](?=[^\W\d])")


class Compiled(NamedTuple):
    code: bytes
    problems: list[Problem]
    branches: list[str]
    paths: list[tuple[int, list[str]]]


class Drafter(BaseLoader):
    def __init__(self, analysis: Analysis, sources: Sequence[Source], parts: Sequence[str]) -> None:
        self.analysis, self.course = analysis, analysis.course
        self.parts = parts
        self.environment = environment = Environment(
            loader=self,
            extensions=[Dialect],
            undefined=Missing,
            autoescape=True,
            optimized=False,
            keep_trailing_newline=True,
        )
        for name in _WITHHELD_FILTERS:
            del environment.filters[name]
        for name in ("lipsum", "cycler"):
            del environment.globals[name]
        del environment.filters["random"]
        environment.filters |= {name: _when_run(f) for name, f in (filters.FILTERS | claims.FILTERS).items()}
        environment.tests |= claims.TESTS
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
        text = self.course.template_text(name)
        return self.analysis.cache.remember(
            f"template/{name}", digest(text), lambda: self._compile(name, text)
        )

    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        """For `include` and `import`. A page may not be one, as its draft would not follow that page's edits."""
        if name not in self.parts or not name.endswith((".j2", ".md")):
            hint = nearest_hint(name, self.parts)
            raise TemplateNotFound(
                name, f"'{name}' is not a .j2 or .md template, or is a page itself. {hint}"
            )
        return self._template(name)

    def draft(self, source: Source, lessons: Sequence[Draft] = ()) -> Draft:
        """The page, with all its mistakes in `problems`. Other pages than lessons may quote the `lessons`."""
        study = self.analysis.findings("overview")
        self.environment.globals |= {"study": study, "row": study.row}
        draft = Draft(source)
        current = Page(draft, self.analysis)
        CURRENT.set(current)
        file = f"templates/{source.template}"
        try:
            template = self._template(source.template)
            context = template.new_context(
                {} if source.number else {"lessons": list(map(_quotable, lessons))}
            )
            draft.text = _APOSTROPHE.sub("’", "".join(template.root_render_func(context)))
        except Problems as found:
            draft.problems += found.problems
        except Exception as error:  # A template is a program, and whatever stops it is the author's to mend.
            places = [(file, 1), *template_places(traceback.walk_tb(error.__traceback__))]
            cause = "" if isinstance(error, Refusal | TemplateNotFound) else f"{type(error).__name__}: "
            if all(problem[:2] != places[-1] for problem in draft.problems):
                draft.problems.append(Problem(*places[-1], f"{cause}{error}"))
        else:
            anchor_headings(draft)
            draft.problems += claims.hidden_differences(current)
            reported = {problem[:2] for problem in draft.problems}
            misspelt = _misspelt(file, self.compiled(source.template).paths, context.get_all())
            draft.problems += [problem for problem in misspelt if problem[:2] not in reported]
        return draft

    def _template(self, name: str) -> Template:
        compiled = self.compiled(name)
        if not compiled.code:
            raise Problems(compiled.problems)
        return Template.from_code(self.environment, marshal.loads(compiled.code), self.environment.globals)

    def _compile(self, name: str, text: str) -> Compiled:
        file = f"templates/{name}"
        problems: list[Problem] = []
        try:
            tree = self.environment.parse(text, name)
            problems += [Problem(file, line, complaint) for line, complaint in wording_problems(tree)]
            paths = attribute_paths(tree)
            instrument = Instrument(file)
            instrument.visit(tree).set_environment(self.environment)
            if not (unknown := list(self._unknown_filters(file, instrument.filters))):
                code = marshal.dumps(self.environment.compile(tree, name, file))
                return Compiled(code, problems, instrument.branches, paths)
            problems += unknown
        except TemplateSyntaxError as error:
            problems.append(Problem(file, error.lineno, str(error.message)))
        return Compiled(b"", problems, [], [])

    def _unknown_filters(self, file: str, used: list[tuple[int, str]]) -> list[Problem]:
        known = [name for name in self.environment.filters if not name.startswith("_")]
        return [
            Problem(
                file,
                line,
                f"there is no filter '{name}'. "
                + ("Use |num or |capitalize." if name in _WITHHELD_FILTERS else nearest_hint(name, known)),
            )
            for line, name in used
            if name not in known
        ]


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


def _misspelt(file: str, paths: list[tuple[int, list[str]]], scope: Mapping[str, Any]) -> list[Problem]:
    """Unknown names in branches that were not taken, as far as the findings show what is known."""
    problems = []
    for line, path in paths:
        known: Mapping[str, Any] = scope
        for name in path:
            if name not in known:
                problems.append(Problem(file, line, unknown_name(name, known)))
            if not isinstance(known.get(name), Record):
                break
            known = vars(known[name])
    return problems

"""Compiles a template with its checks. A page is compiled section by section, so that an edit redoes only one."""

import marshal
import re
from typing import Any, NamedTuple

from jinja2 import Environment, Template, TemplateSyntaxError, nodes
from jinja2.runtime import new_context

from modeldir.errors import Problem, Problems, nearest_hint
from modeldir.publish.cache import Cache
from modeldir.publish.dialect.instrument import Instrument
from modeldir.publish.dialect.lint import constant_names, wording_problems
from modeldir.publish.dialect.names import Names, names_in
from modeldir.publish.dialect.syntax import protect, sections_of
from modeldir.publish.fingerprint import digest

# They would write a number, or change case, without the Turkish rules.
WITHHELD_FILTERS = ("format", "filesizeformat", "pprint", "title", "tojson")


class Section(NamedTuple):
    """Its lines count from its own start. `code` is plain prose itself, and empty if it cannot be compiled."""

    key: str
    code: bytes | str
    complaints: list[tuple[int, str]]
    branches: dict[str, tuple[int, str]]
    names: Names
    constants: frozenset[str]


class Compiled:
    def __init__(self, environment: Environment, cache: Cache, name: str, text: str, is_page: bool) -> None:
        self.environment, self.name, self.file = environment, name, f"templates/{name}"
        self.is_page = is_page
        self.sections: list[tuple[int, Section]] = []
        if (finished := cache.get(f"template/{name}", digest(text))) is not None:
            self.sections = finished
            return
        known = {section.key: section for _, section in cache.latest(f"template/{name}") or ()}
        lines_before, constants = 0, frozenset[str]()
        for source in sections_of(protect(text)) if is_page else [protect(text)]:
            key = digest(name, source, *sorted(constants))[:24]
            section = known.get(key) or self._compile(source, constants, key)
            self.sections.append((lines_before, section))
            lines_before, constants = lines_before + source.count("\n"), section.constants
        cache.put(f"template/{name}", digest(text), self.sections)

    @property
    def problems(self) -> list[Problem]:
        return [
            Problem(self.file, before + line, complaint)
            for before, section in self.sections
            for line, complaint in section.complaints
        ]

    @property
    def branches(self) -> dict[str, str]:
        """The place of each branch that has wording, by the mark that a draft keeps on taking it."""
        return {
            mark: f"{self.file}:{before + line} ({arm})"
            for before, section in self.sections
            for mark, (line, arm) in section.branches.items()
        }

    def render(self, given: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        """A page's text, and its variables at the end. One context carries them through the sections."""
        self._refuse_if_broken()
        context = new_context(self.environment, self.name, {}, given, globals=self.environment.globals)
        texts: list[str] = []
        for before, section in self.sections:
            code = section.code
            texts += (
                [code] if isinstance(code, str) else self._template(code, before).root_render_func(context)
            )
        return "".join(texts), context.get_all()

    def as_template(self) -> Template:
        """Of a template that is not a page, and so is one section."""
        self._refuse_if_broken()
        code = self.sections[0][1].code
        assert isinstance(code, bytes)
        return self._template(code, 0)

    def _refuse_if_broken(self) -> None:
        if not all(section.code for _, section in self.sections):
            raise Problems(self.problems)

    def _template(self, code: bytes, lines_before: int) -> Template:
        template = Template.from_code(self.environment, marshal.loads(code), self.environment.globals)
        vars(template)["lines_before"] = lines_before
        return template

    def _compile(self, source: str, constants: frozenset[str], key: str) -> Section:
        if self.is_page and not re.search(r"\{[{%#]", source):
            prose = nodes.Template([nodes.Output([nodes.TemplateData(source, lineno=1)])])
            return Section(
                key, source, list(wording_problems(prose, constants)), {}, Names([], [], []), constants
            )
        complaints: list[tuple[int, str]] = []
        try:
            tree = self.environment.parse(source, self.name)
            constants, names = constant_names(tree, constants), names_in(tree)
            complaints += wording_problems(tree, constants)
            instrument = Instrument(self.file, key)
            instrument.visit(tree).set_environment(self.environment)
            unknown = [
                (n, self._no_filter(f)) for n, f in instrument.filters if f not in self.environment.filters
            ]
            if not unknown:
                code = marshal.dumps(self.environment.compile(tree, self.name, self.file))
                return Section(key, code, complaints, instrument.branches, names, constants)
            complaints += unknown
        except TemplateSyntaxError as error:
            complaints.append((error.lineno, str(error.message)))
        return Section(key, b"", complaints, {}, Names([], [], []), constants)

    def _no_filter(self, name: str) -> str:
        known = (known for known in self.environment.filters if not known.startswith("_"))
        remedy = "Use |num or |capitalize." if name in WITHHELD_FILTERS else nearest_hint(name, known)
        return f"there is no filter '{name}'. {remedy}"

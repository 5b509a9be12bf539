"""Code as the pages show it: read from the source that runs, without its docstrings."""

import ast
import importlib
import importlib.util
import inspect
import linecache
import pkgutil
import textwrap
from pathlib import Path
from pprint import pformat
from typing import Any

from modeldir.errors import Refusal, nearest_hint
from modeldir.settings import Settings
from modeldir.settings_file import changed_settings

# These word the pages and change no result.
_WORDING = {"title", "base_url", "assumption_prefix", "names", "row", "row_accusative"}
_WORDING |= {"positive_name", "negative_name"}


def function_source(name: str) -> str:
    top, *rest = name.split(".")
    found: Any = importlib.import_module(top)
    for part in rest:
        inner = [module.name for module in pkgutil.iter_modules(getattr(found, "__path__", []))]
        if part in inner:
            found = importlib.import_module(f"{found.__name__}.{part}")
        elif hasattr(found, part):
            found = getattr(found, part)
        else:
            known = [*inner, *(member for member in dir(found) if not member.startswith("_"))]
            raise Refusal(f"there is no '{part}' in {found.__name__}. {nearest_hint(part, known)}")
    if not (inspect.isfunction(inspect.unwrap(found)) or inspect.isclass(found)):
        raise Refusal(f"'{name}' is not a function or a class. Name one as module.function.")
    linecache.clearcache()
    return _without_docstrings(textwrap.dedent(inspect.getsource(found)))


def script_source(name: str) -> str:
    """A whole module, which is not run."""
    try:
        spec = importlib.util.find_spec(name)
    except ModuleNotFoundError:
        spec = None
    if not (spec and spec.origin):
        raise Refusal(f"there is no script '{name}'. Name a module in lessons/, without .py.")
    return _without_docstrings(Path(spec.origin).read_text(encoding="utf-8-sig"))


def study_call(settings: Settings) -> str:
    """The call of `load_study` that gives this edition's study. It does not name the author's file."""
    sections = ("course", "split", "analysis", "data" if settings.data.file else "subscribers")
    given = {name: changed_settings(getattr(settings, name), getattr(Settings(), name)) for name in sections}
    given["course"]["seed"] = settings.course.seed
    if settings.data.file:
        ending = Path(settings.data.file).suffix.lower()
        given["data"]["file"] = f"tablo{ending if ending in ('.tsv', '.xlsx') else '.csv'}"
    arguments = [
        f"{section}={pformat(kept, width=64, sort_dicts=False)}"
        for section, values in given.items()
        if (kept := {name: value for name, value in values.items() if name not in _WORDING})
    ]
    if len(arguments) == 1:
        return f"load_study({arguments[0]})"
    return "load_study(\n" + textwrap.indent(",\n".join(arguments), "    ") + ",\n)"


def _without_docstrings(source: str) -> str:
    lines = source.splitlines()
    dropped: set[int] = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            first, last = node.body[0].lineno - 1, node.body[0].end_lineno or 0
            dropped.update(range(first, last + (lines[last : last + 1] == [""])))
    return "\n".join(line for number, line in enumerate(lines) if number not in dropped)

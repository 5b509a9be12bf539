"""Keys that change whenever anything behind a result does. They look at content, never at time stamps."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from modeldir.course import PACKAGE, Course

MANIFEST = ".modeldir-files"


def digest(*parts: str | bytes) -> str:
    summed = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        summed.update(b"%d:" % len(data))
        summed.update(data)
    return summed.hexdigest()


def file_digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def files_key(paths: Iterable[Path]) -> str:
    return digest(*(f"{path}:{file_digest(path)}" for path in sorted(paths)))


def engine_key() -> str:
    """This package's code, Python's version and the version of every installed library."""
    folders = [Path(entry) for entry in sys.path if entry and Path(entry).is_dir()]
    installed = {
        p.name for folder in folders for p in folder.iterdir() if p.suffix in (".dist-info", ".egg-info")
    }
    return digest(sys.version, *sorted(installed), files_key(PACKAGE.rglob("*.py")))


def analysis_key(course: Course) -> str:
    """The settings, the table and whatever the author's modules could read in the course folder."""
    table = [Path(course.settings.data.file)] if course.settings.data.file else []
    return digest(repr(course.settings), files_key({*table, *authors_files(course)}))


def templates_key(course: Course, leave_out: Iterable[str] = ()) -> str:
    names = sorted(course.templates.keys() - set(leave_out))
    return digest(*(part for name in names for part in (name, course.templates[name])))


def authors_files(course: Course) -> Iterator[Path]:
    """If the course has modules of its own: all its files but templates, built sites and environments."""
    if not any(course.modules.rglob("*.py")):
        return
    not_sources = {course.root / "templates", course.root / "dist", course.out}
    for folder, subfolders, names in os.walk(course.root):
        here = Path(folder)
        if here in not_sources or (here != course.root and {MANIFEST, "pyvenv.cfg"} & set(names)):
            subfolders.clear()
            continue
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "__pycache__"))]
        yield from (here / name for name in names if not name.startswith(".") and (here / name).is_file())

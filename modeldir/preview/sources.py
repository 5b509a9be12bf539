"""Which folders to watch, and which changes in them matter."""

import os
from collections.abc import Iterable
from pathlib import Path

from modeldir.course import BUILTIN, PACKAGE
from modeldir.fresh_imports import is_library
from modeldir.publish.fingerprint import MANIFEST
from modeldir.settings_file import FILE_NAME


class Sources:
    """The sources as they lie now. Folders are watched one by one, so that whole trees can be left out."""

    def __init__(self, root: Path, site: Path | None, files: Iterable[Path]) -> None:
        own_templates, modules = root / "templates", root / "lessons"
        self._templates = {_real(own_templates)}
        self._code = set() if is_library(str(PACKAGE)) else {PACKAGE}
        if self._code:
            self._templates.add(_real(BUILTIN / "templates"))
        # As in the cache's key: the author's modules may read anything in the course folder.
        self._authors = {_real(modules), root} if any(modules.rglob("*.py")) else {_real(modules)}
        self._left_out = {root / "dist", site}
        self._named = {root / FILE_NAME, own_templates, modules, *files}
        self._walked: set[Path] = set()
        for tree in (*self._templates, *self._code, *self._authors):
            self._walk(tree)
        self._named = {form for path in self._named for form in (_real(path.parent) / path.name, _real(path))}
        # Editors save by replacing a file, which only its folder sees. That folder may not exist yet.
        self._holders = {next(filter(os.path.isdir, path.parents), root) for path in self._named}
        self.folders = {folder for folder in self._walked | self._holders if os.access(folder, os.R_OK)}

    def includes(self, path: Path) -> bool:
        if self.names(path):
            return True
        if path.parent not in self._walked or self._is_left_out(path):
            return False
        is_code = not self._code.isdisjoint(path.parents)
        return not is_code or path.suffix == ".py" or self.is_folder(path)

    def names(self, path: Path) -> bool:
        """Whether it is a source known by name, such as the table, or a folder on the way to one."""
        return any(named.is_relative_to(path) for named in self._named)

    def is_template(self, path: Path) -> bool:
        return not (self._templates.isdisjoint(path.parents) or self.is_folder(path) or self.names(path))

    def is_folder(self, path: Path) -> bool:
        return path in self.folders or os.path.isdir(path)  # noqa: PTH112 (Path.is_dir can raise)

    def _is_left_out(self, path: Path) -> bool:
        return path in self._left_out or path.name.startswith((".", "__pycache__"))

    def _walk(self, tree: Path) -> None:
        for folder, subfolders, names in os.walk(tree):
            here = Path(folder)
            if here in self._walked or (here != tree and {MANIFEST, "pyvenv.cfg"} & set(names)):
                subfolders.clear()
                continue
            self._walked.add(here)
            subfolders[:] = [name for name in subfolders if not self._is_left_out(here / name)]
            files = (here / name for name in names if not self._is_left_out(here / name))
            self._named.update(filter(os.path.islink, files))


def _real(path: Path) -> Path:
    """Unlike `Path.resolve`, it accepts a loop of links."""
    return Path(os.path.realpath(path))

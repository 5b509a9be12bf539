"""Imports that see every edit. Python's own byte-code cache trusts a file's size and time stamp."""

import site
import sys
import zlib
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

_LIBRARY_FOLDERS = (str(Path(site.__file__).parent), *site.getsitepackages(), site.getusersitepackages())


def is_library(path: str) -> bool:
    """Whether a file belongs to Python or to an installed package, which change only with their version."""
    return path.startswith(_LIBRARY_FOLDERS)


class _ContentLoader(SourceFileLoader):
    def path_stats(self, path: str) -> Mapping[str, int]:
        source = self.get_data(path)
        return {"mtime": zlib.crc32(source), "size": len(source)}


class _ContentFinder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader and not is_library(spec.origin):
            spec.loader = _ContentLoader(name, spec.origin)
        return spec


def install() -> None:
    finders: list[object] = list(sys.meta_path)
    if _ContentFinder not in finders:
        sys.meta_path.insert(finders.index(PathFinder), _ContentFinder)

"""A build: settings, study, findings, pages, files."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from modeldir.course import Course
from modeldir.publish import output
from modeldir.publish.cache import FOLDER, Cache
from modeldir.publish.fingerprint import (
    analysis_key,
    digest,
    engine_key,
    files_key,
    templates_key,
)

if TYPE_CHECKING:
    from modeldir.publish.analysis import Progress
    from modeldir.publish.pages import Page, Press


@dataclass(frozen=True)
class Built:
    pages: int
    written: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def build(course: Course, cache: Cache, progress: "Progress" = lambda step: None) -> Built:
    """Brings the output folder up to date. Nothing is written unless every page is sound."""
    output.check_folder(course)
    key = _key(course, cache)
    site_key = digest(key, templates_key(course))
    last: tuple[Built, dict[str, str]] | None = cache.get("site", site_key)
    if last and output.is_intact(course.out, last[1]):
        return last[0]

    from modeldir.publish.changes import describe_changes
    from modeldir.publish.site import VALUES, site_files

    press = _press(course, cache, key, progress)
    pages = press.pages()
    files = site_files(course, pages, cache)
    changes = describe_changes(output.read(course.out / VALUES), files[VALUES])
    written = output.write(course.out, files)

    notes = list(press.analysis.findings("overview").notes)
    cache.put("site", site_key, (Built(len(pages), notes=notes), output.digests(files)))
    cache.save()
    return Built(len(pages), written, changes, notes)


def stale_files(course: Course, progress: "Progress" = lambda step: None) -> list[str]:
    """The output files that a clean build would change. It trusts no cache and writes nothing."""
    from modeldir.publish.site import site_files

    cache = Cache()
    return output.differences(course.out, site_files(course, finished_pages(course, cache, progress), cache))


def finished_pages(course: Course, cache: Cache, progress: "Progress" = lambda step: None) -> list["Page"]:
    return open_press(course, cache, progress).pages()


def open_press(course: Course, cache: Cache, progress: "Progress" = lambda step: None) -> "Press":
    return _press(course, cache, _key(course, cache), progress)


def open_cache(course: Course) -> Cache:
    """One file for each table, so that building one does not undo another's."""
    name = digest(Path(course.settings.data.file).name)[:16]
    return Cache(course.root / FOLDER / name, engine_key())


def _key(course: Course, cache: Cache) -> str:
    """All that findings depend on, with the files that the author's modules last read from elsewhere."""
    return digest(analysis_key(course), files_key(cache.get("outside", "") or ()))


def _press(course: Course, cache: Cache, key: str, progress: "Progress") -> "Press":
    from modeldir.publish.analysis import Analysis
    from modeldir.publish.pages import Press

    return Press(Analysis(course, cache, key, progress))

"""The whole course as one file to take away."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from modeldir.build import finished_pages, open_cache
from modeldir.course import Options, open_course
from modeldir.publish.export.destination import check_destination, destination
from modeldir.publish.output import write_whole

if TYPE_CHECKING:
    from modeldir.publish.analysis import Progress


def export(options: Options, format: str, progress: "Progress" = lambda step: None) -> Path:
    """Writes the course as `html` or `epub`, and returns the file."""
    from modeldir.publish.export.epub import epub
    from modeldir.publish.export.single_file import single_file
    from modeldir.publish.layout import Layout

    course = open_course(replace(options, out=options.out or options.root / "dist"))
    path = destination(course, options, format)
    check_destination(course, path)
    cache = open_cache(course)
    bind = {"html": single_file, "epub": epub}[format]
    write_whole(path, bind(Layout(course, cache), finished_pages(course, cache, progress)))
    cache.save()
    return path

import shutil

from modeldir.course import PACKAGE
from modeldir.preview.sources import Sources

OTHER_FILES = (
    ".git/HEAD",
    ".modeldir-cache/x",
    "env/pyvenv.cfg",
    "env/lib/x.py",
    "dist/x",
    "site/x",
    "data/x",
)


def watched(course, files=()):
    for name in OTHER_FILES:
        course.write(name, "")
    sources = Sources(course.root, course.site, files)
    inside = (folder for folder in sources.folders if folder.is_relative_to(course.root))
    return sources, {folder.relative_to(course.root).as_posix() for folder in inside}


def test_a_course_with_modules_is_watched_but_for_output_and_tools(course):
    sources, folders = watched(course)
    assert folders == {".", "data", "lessons", "templates", "templates/layout", "templates/lessons"}
    assert sources.includes(course.root / "data/new.csv")
    for name in ("site", "site/x", ".git", "lessons/__pycache__", "templates/.index.md.j2.swp"):
        assert not sources.includes(course.root / name)


def test_without_modules_no_other_folder_is_entered(course):
    shutil.rmtree(course.root / "lessons")
    sources, folders = watched(course)
    assert folders == {".", "templates", "templates/layout", "templates/lessons"}
    assert not sources.includes(course.root / "notes.txt")
    assert sources.includes(course.root / "lessons")
    assert sources.includes(course.root / "course.toml")


def test_only_templates_keep_the_worker(course):
    sources, _ = watched(course)
    assert sources.is_template(course.root / "templates/index.md.j2")
    for path in (course.root / "course.toml", course.root / "lessons/deneme.py", PACKAGE / "build.py"):
        assert sources.includes(path)
        assert not sources.is_template(path)


def test_a_linked_file_is_watched_where_it_lies(course, tmp_path):
    target = tmp_path / "shared.md.j2"
    target.write_text("")
    (course.root / "templates/_shared.md.j2").symlink_to(target)
    sources, _ = watched(course)
    assert tmp_path in sources.folders
    assert sources.includes(target)
    assert not sources.includes(tmp_path / "neighbour.txt")

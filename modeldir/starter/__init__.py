"""`modeldir init`: a course folder to make one's own."""

from pathlib import Path

from modeldir.course import BUILTIN
from modeldir.errors import Refusal

_HERE = Path(__file__).parent


def write_starter(folder: Path) -> None:
    """The layout is left out, so that the course gets its improvements with each upgrade."""
    templates = BUILTIN / "templates"
    sources = {
        "course.toml": BUILTIN / "course.toml",
        "lessons/threshold.py": _HERE / "threshold.py",
        "templates/lessons/06-karar-esigi.md.j2": _HERE / "karar-esigi.md.j2",
    }
    for path in sorted(templates.rglob("*.md.j2")) + sorted(templates.glob("macros/*.j2")):
        sources[path.relative_to(BUILTIN).as_posix()] = path
    if taken := [name for name in sources if (folder / name).exists()]:
        raise Refusal(
            f"{folder} already has {', '.join(taken)}. Nothing was written: choose an empty folder."
        )
    for name, source in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as copy:
            copy.write(source.read_bytes())

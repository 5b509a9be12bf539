"""The output folder is safe, and the site is never stale."""

import os
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest

from modeldir.publish import output
from tests.lessons.tables import numbers, write_table

CHART = (
    '{% figure "s" %}\nBaşlık.\n\n{% chart charts.bars(labels=["a"], values=[model.dogruluk], axis="pay") %}'
    "Çubuk.{% endchart %}\n{% endfigure %}"
)


def start(root, *arguments, code=None, **environment):
    program = ["-c", code] if code else ["-m", "modeldir"]
    return subprocess.Popen(
        [sys.executable, *program, *arguments],
        cwd=root,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def finish(process, status=0):
    said = process.communicate()[0].decode(errors="replace")
    assert process.returncode == status, said
    return said


def quietly_replace(path, old, new):
    """An edit that changes neither size nor time stamp."""
    before, content = path.stat(), path.read_bytes()
    assert len(old) == len(new) and old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode(), 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def clean_build(folder, command, tmp_path):
    copy = tmp_path / "clean"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(
        folder.root, copy, ignore=shutil.ignore_patterns("site", ".modeldir-cache", "__pycache__")
    )
    assert command(copy).status == 0
    return folder.files(copy / "site")


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_a_rebuild_equals_a_clean_build(folder, command, tmp_path, seed):
    write_table(
        folder.root / "tablo.csv", numbers(np.random.default_rng(0), 2, 60) | {"k": [1.5, 2.5, 3.5] * 20}
    )
    folder.write("course.toml", '[course]\nseed = 11\n[data]\nfile = "tablo.csv"\ntarget = "hedef"\n')
    folder.write("yardim.py", "FACTOR = 11\n")
    folder.write("not.txt", "elma")
    folder.write("templates/_parca.md.j2", "{% assumption 'p' %}elma{% endassumption %}\n")
    folder.write("templates/layout/ek.css", "a{color:red}")
    folder.write(
        "templates/index.md.j2", "# Dizin\n\n{% for l in lessons %}{{ l.title }} {{ l.answer }}{% endfor %}"
    )
    folder.write(
        "templates/sozluk.md.j2", '# Sözlük\n{% term "elma", "apple" %}Meyve.{% endterm %}{{ glossary() }}'
    )
    module = "import yardim\n\ndef find(study):\n    total = study.train.x.sum() + study.test.x.sum() * yardim.FACTOR\n"
    module += "    return {'dogruluk': total + study.validation.x.sum(), 'text': open('not.txt').read()}\n"
    folder.write("lessons/deneme.py", module)
    folder.lesson(
        f"{{% excerpt 'answer' %}}{{{{ model.text }}}} elma{{% endexcerpt %}}\n\n{CHART}\n\n{{# a #}}"
    )
    second = "# Sonra\n\n{% assumption 'b' %}B{% endassumption %}\n{% include '_parca.md.j2' %}\n\n{{ ref('ders') }}"
    folder.write("templates/lessons/02-sonra.md.j2", second)
    lesson = "templates/lessons/01-ders.md.j2"
    edits = [
        ["course.toml", "11", "12"],
        ["tablo.csv", ",1.5\r", ",7.5\r"],
        ["yardim.py", "11", "12"],
        ["not.txt", "elma", "erik"],
        ["lessons/deneme.py", "total +", "total -"],
        ["templates/_parca.md.j2", "elma", "erik"],
        ["templates/layout/ek.css", "red", "tan"],
        ["templates/sozluk.md.j2", "Meyve", "Tohum"],
        [lesson, "# Ders", "# Konu"],
        [lesson, "}} elma", "}} erik"],
        [lesson, '"pay"', '"ora"'],
    ]
    folder.build()
    for edit in random.Random(seed).choices(edits, k=4) + random.Random(seed).sample(edits, len(edits)):
        before = folder.files()
        quietly_replace(folder.root / edit[0], edit[1], edit[2])
        edit[1:] = edit[:0:-1]
        folder.build()
        assert before != folder.files() == clean_build(folder, command, tmp_path), edit


def test_a_helper_outside_the_course_is_followed_across_processes(folder, tmp_path):
    helper = tmp_path / "ortak" / "yardim.py"
    helper.parent.mkdir()
    helper.write_text("VALUE = 11\n")
    folder.write("lessons/deneme.py", "import yardim\n\ndef find(study):\n    return yardim.VALUE\n")
    folder.lesson("{{ model }}")
    for old, new in (("11", "11"), ("11", "12"), ("12", "13")):
        quietly_replace(helper, old, new)
        finish(start(folder.root, PYTHONPATH=str(helper.parent)))
        assert folder.read("ders.md").endswith(f"\n{new}\n")


def test_a_new_library_version_discards_the_cache(folder, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    folder.write("lessons/deneme.py", "import os\n\ndef find(study):\n    return os.environ['SURUM']\n")
    for version in ("eski", "yeni"):
        monkeypatch.setenv("SURUM", version)
        (tmp_path / f"kitaplik-{version}.dist-info").mkdir()
        assert folder.markdown("{{ model }}") == version


def test_a_prose_edit_imports_neither_numpy_nor_matplotlib_and_rewrites_little(folder):
    folder.lesson(CHART)
    finish(start(folder.root))
    stamps = {path: path.stat().st_mtime_ns for path in folder.site.rglob("*.*")}
    folder.lesson(f"Yeni cümle.\n\n{CHART}")
    code = "import sys, modeldir.cli as c; c.main(); "
    code += "print(sorted({'numpy', 'matplotlib', 'jinja2'} & set(sys.modules)))"
    assert finish(start(folder.root, code=code)).splitlines()[-1] == "['jinja2']"
    rewritten = {path.name for path in stamps if path.stat().st_mtime_ns != stamps[path]}
    assert rewritten == {"ders.html", "ders.md", "search-index.js"}
    assert finish(start(folder.root, code=code)).splitlines() == ["site is up to date.", "[]"]


@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b.replace(b"Merhaba", b"Bozuldu")]
)
def test_a_damaged_cache_is_rebuilt(folder, damage):
    folder.build()
    good = folder.files()
    for path in (folder.root / ".modeldir-cache").iterdir():
        path.write_bytes(damage(path.read_bytes()))
    (folder.site / "ders.md").write_bytes(b"edited")
    folder.build()
    assert folder.files() == good


def test_only_generated_files_are_replaced_or_removed(folder):
    own = {"CNAME": b"a", ".git/HEAD": b"b", "notlar.md": b"c", "charts/benim.svg": b"d"}
    for name, content in own.items():
        folder.write(f"site/{name}", content)
    lesson = folder.lesson(CHART)
    folder.build()
    lesson.rename(lesson.with_name("01-yeni.md.j2"))
    folder.build()
    files = folder.files()
    assert own.items() <= files.items()
    assert "charts/yeni--s.svg" in files
    assert not [name for name in files if "ders" in name]


def test_the_authors_file_with_a_pages_name_is_not_overwritten(folder):
    folder.write("site/index.html", "benim")
    assert "index.html, which modeldir did not write" in folder.refusal("Metin.")


def test_the_list_of_files_cannot_reach_outside_the_folder(folder):
    folder.write("site/.modeldir-files", f"../course.toml\n{folder.root / 'course.toml'}\n")
    folder.build()
    assert (folder.root / "course.toml").exists()


@pytest.mark.parametrize("out", [".", "..", "templates", "templates/lessons/out", "lessons", "course.toml"])
def test_an_output_folder_among_the_sources_is_refused(folder, out):
    before = folder.files(folder.root.parent)
    outcome = folder.run("--out", out)
    assert (outcome.status, folder.files(folder.root.parent)) == (1, before)
    assert "The output folder" in outcome.err


@pytest.mark.parametrize("writes", range(1, 8))
def test_an_interrupted_build_leaves_whole_files_and_the_next_is_right(
    folder, command, tmp_path, monkeypatch, writes
):
    folder.build()
    old = folder.files()
    passing = folder.write("templates/lessons/02-gecici.md.j2", "# Geçici\n")
    new, real, left = clean_build(folder, command, tmp_path), output.Path.write_bytes, [writes]

    def dying(path, content):
        left[0] -= 1
        real(path, content if left[0] else content[:3])
        if not left[0]:
            raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(output.Path, "write_bytes", dying)
        assert folder.run().status == 130
    assert all(content in (old.get(n), new.get(n)) for n, content in folder.files().items() if n[0] != ".")
    passing.unlink()
    folder.build()
    assert folder.files() == old


def test_builds_at_once_leave_one_of_them_whole(folder):
    folder.lesson("{{ study.baseline|num }}")
    for process in [start(folder.root, "--seed", seed) for seed in ("1", "5550123", "1")]:
        finish(process)
    assert sorted(folder.run("check", "--seed", seed).status for seed in ("1", "5550123")) == [0, 1]


def test_check_names_stale_files_and_writes_nothing(folder):
    folder.build()
    assert folder.run("check").status == 0
    folder.lesson("Başka.")
    before = folder.files(folder.root)
    said = finish(start(folder.root, "check"), status=1)
    assert "ders.html: not what the sources give" in said
    assert "index.md" not in said
    assert folder.files(folder.root) == before


def test_the_same_bytes_from_another_folder_time_zone_hash_seed_console_and_processor(
    built_site, folder, tmp_path
):
    root = tmp_path / "Ders Notları"
    root.mkdir()
    (root / "matplotlibrc").write_text(
        "lines.solid_capstyle: round\nfont.style: italic\nsvg.fonttype: path\n"
    )
    older_processor = {"OPENBLAS_CORETYPE": "Nehalem", "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4"}
    console = {"LC_ALL": "C", "LANG": "C", "PYTHONIOENCODING": "cp1252"}
    finish(
        start(root, "--out", "çıktı ışık", TZ="Asia/Tokyo", PYTHONHASHSEED="7", **older_processor, **console)
    )
    assert folder.files(root / "çıktı ışık") == folder.files(built_site)


@pytest.mark.parametrize("encoding", ["cp1252", "cp1254", "ascii"])
def test_a_refusal_prints_on_any_console(folder, encoding):
    folder.lesson("Altmış sütun − ışık.")
    assert "01-ders.md.j2:4: typed count" in finish(start(folder.root, PYTHONIOENCODING=encoding), status=1)

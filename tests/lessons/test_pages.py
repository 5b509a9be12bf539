import contextlib
import io
import re

import pytest

from tests.lessons.tables import write_shape

MAIN_TABLES = {
    "aciklama-sorulari": ("ceviren-degerler", [0, 3]),
    "oznitelik-onemi": ("siralamalar", [0, 1, 2, 3, 4]),
    "yerel-aciklamalar": ("genislikler", [0, 1, 2]),
    "kismi-bagimlilik": ("bagimlilik", [1, 2, 3, 4]),
    "yorumlanabilir-modeller": ("uzunluklar", [0, 1, 2, 3, 4]),
}
EXPECTED = {
    "oznitelik-onemi": [
        "| `oynaklik` | 0,380 | 3 | 0,0012 | 8 | +5 |",
        "on iki sütunun onunda ayrışıyor",
        "bu üç sütunun",
        "| `oynaklik` | 0,0040 | −0,0140 | 0,0220 | 0,0212 |",
        "sınama kümesinde sekiz, doğrulama kümesinde dokuz, eğitim kümesinde",
        *("0,1350", "0,1437", "0,0087", "yaklaşık yirmi bir katına"),
        "| `ort_tuketim` | 0,7778 | `kisi_basi` | 0,0018 | 0,0387 |",
        "| `kisi_basi` | 0,8016 | `ort_tuketim` | 0,1332 | 0,1441 |",
        *("on iki alt grubun on birinde", "0,0162", "0,1882", "0,1720’dir", "0,1346"),
    ],
    "yorumlanabilir-modeller": [
        *("| taban çizgisi | 0,7579 |", "| karar ağacı | 0,7817 |", "| geniş model | 0,8056 |"),
        "| 2 | 4 | 0,8161 | 0,8135 | 0,7897 | 0,0159 |",
        *("dört abone gerisinde", "bir abone gerisinde", "beşinci kural"),
        *("bolge = dogu", "oynaklik >= 11,86", "sifir_okuma >= 1", "oynaklik >= 20,06"),
        *("0,4545", "on iki alt grubun altısında", "on iki alt grubun üçünde"),
        "| merkez bölgesi | 58 | 0,6552 | 0,7414 | 0,0862 | 0,0625 |",
        "yirmi abonenin on yedisini kaçırıyor ve üç aboneyi",
    ],
}


def markdown_of(site, slug):
    return (site / f"{slug}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("slug", EXPECTED)
def test_the_pages_show_the_known_figures(built_site, slug):
    text = " ".join(re.sub(r"\[([^\]]+)\]\([^)]+\)", r"\1", markdown_of(built_site, slug)).split())
    assert [words for words in EXPECTED[slug] if words not in text] == []


@pytest.mark.parametrize("slug", MAIN_TABLES)
def test_a_lesson_has_its_parts(built_site, slug):
    text = markdown_of(built_site, slug)
    headings = re.findall("^## (.+)", text, re.MULTILINE)
    assert headings[0] == "Varsayımlar"
    assert headings[-5:] == ["Alt gruplar", "Özet", "Alıştırmalar", "Kendin Çalıştır", "Sonraki Adım"]
    assert text.count("**Şekil ") >= 2
    assert text.count("<summary>Çözüm") >= 3


@pytest.fixture(scope="module", params=["built-in", "own table"])
def edition(request, built_site, command, tmp_path_factory):
    if request.param == "built-in":
        return built_site
    root = tmp_path_factory.mktemp("own")
    write_shape(root, "mixed").rename(root / "tablo.csv")
    (root / "course.toml").write_text(
        '[split]\ntrain = 0.5\n[data]\ndrop = ["gelir"]\nnames = { yas = "ya" }\n'
    )
    assert command(root, "--data", "tablo.csv", "--target", "hedef", "--seed", 9).status == 0
    return root / "tablo"


@pytest.mark.parametrize("slug", MAIN_TABLES)
def test_run_it_yourself_prints_the_main_table(edition, slug):
    text, (anchor, columns) = markdown_of(edition, slug), MAIN_TABLES[slug]
    program = text.partition("## Kendin Çalıştır")[2].split("```")[1].removeprefix("python")
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.chdir(edition.parent):
        exec(program, {})
    table = re.search(r"^(?:\|.*\n)+", text.partition(f'<a id="{anchor}">')[2], re.MULTILINE)[0]
    rows = [line.replace("`", "").strip("| ").split(" | ") for line in table.splitlines()[2:]]
    assert sorted(printed.getvalue().splitlines()) == sorted(
        " | ".join(row[c] for c in columns) for row in rows
    )

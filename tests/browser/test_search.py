import pytest
from playwright.sync_api import expect

# What is typed, and a word that it must find.
INFLECTIONS = [
    ("eşik", "eşiği"),
    ("eşiğin", "eşikler"),
    ("katsayı", "katsayılarından"),
    ("kayıp", "kaybı"),
    ("kaybının", "kayıplar"),
    ("kayit", "kaydın"),
    ("metinler", "metnin"),
    ("renk", "rengi"),
    ("AĞAÇ", "ağacında"),
    ("IŞIK", "ışığı"),
    ("gruplardaki", "grubu"),
    ("veriler", "verisiyle"),
    ("ölçmek", "ölçüyor"),
    ("hala", "hâlâ"),
    ("Shapley'den", "Shapley’nin"),
    ("yorumlana", "yorumlanabilir"),
    ("o\u0308znitelik", "özniteliğin"),
]
STRANGERS = [("oran", "orada"), ("önem", "öne"), ("kayma", "kayıp"), ("karar", "kare"), ("eşik", "eşit")]


def results(page, query):
    box = page.get_by_role("searchbox")
    box.fill("")
    expect(page.locator(".results p")).to_be_empty()
    box.fill(query)
    expect(page.locator(".results p")).to_contain_text("sonuç")
    return page.locator(".results a").evaluate_all("links => links.map(a => a.getAttribute('href'))")


def test_lesson_two_is_found_however_its_words_are_typed(visit, built_site):
    page = visit(built_site / "index.html")
    for query in ("öznitelik", "oznitelik", "ÖNEM", "ILISKILI", "İLİŞKİLİ", "sütunların"):
        assert any(link.startswith("oznitelik-onemi.html") for link in results(page, query)[:8]), query
    for query, word in (("eşik", "eşiği"), ("katsayı", "katsayılar")):
        results(page, query)
        assert any(mark.lower().startswith(word) for mark in page.locator("mark").all_inner_texts()), query


def test_the_section_that_is_about_the_words_comes_first(visit, built_site):
    page = visit(built_site / "index.html")
    assert results(page, "iliskili sutunlar")[0] == "oznitelik-onemi.html#iliskili-sutunlar"
    assert results(page, "öznitelik önemi")[0] == "oznitelik-onemi.html"
    assert results(page, "greedy") == ["sozluk.html#acgozlu"]
    assert results(page, "greedy zürafa") == []


def test_suffixes_softening_and_dropped_vowels_are_seen_through(visit, folder):
    words = [word for _, word in INFLECTIONS + STRANGERS]
    folder.lesson("\n\n".join(f"## Bölüm {{#b{n}}}\n\n{word}" for n, word in enumerate(words)))
    folder.build()
    page = visit(folder.site / "ders.html")
    for place, pair in enumerate(INFLECTIONS + STRANGERS):
        assert (f"ders.html#b{place}" in results(page, pair[0])) == (pair in INFLECTIONS), pair


def test_search_works_by_keyboard_and_loads_its_index_only_then(visit, built_site):
    page = visit(built_site / "sozluk.html")
    assert page.evaluate("window.searchIndex") is None
    page.keyboard.press("/")
    page.keyboard.type("iliskili sutunlar")
    first = page.locator(".results a").first
    expect(first).to_contain_text("İlişkili sütunlar")
    page.keyboard.press("ArrowDown")
    expect(first).to_be_focused()
    page.keyboard.press("Escape")
    expect(first).to_have_count(0)
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.get_by_role("searchbox").fill("İLİŞKİLİ SÜTUNLAR")
    page.keyboard.press("Enter")
    expect(page.locator("h2:target")).to_contain_text("İlişkili sütunlar")


@pytest.mark.parametrize("name", ["site/ders.html", "dist/model-yorumlama.html"])
def test_markup_in_a_value_or_a_query_stays_text(visit, folder, name):
    text = "zebra </script> <b>kalın</b> <!-- <script> P(y|x) a*b*c {{ 7*7 }} $5 ` &amp;"
    folder.compute(text)
    folder.lesson("{{ model.text }}")
    folder.build()
    folder.build("export", "html")
    page = visit(folder.root / name)
    assert len(results(page, "zebra")) == 1
    assert page.locator(".results a span").text_content() == text
    assert results(page, "<img src=yok> (") == []
    assert "<img src=yok> (" in page.locator(".results p").text_content()
    assert page.locator(".results :is(b, img)").count() == 0


def test_a_result_in_the_single_file_leads_to_its_section(visit, single_file):
    page = visit(single_file, width=360, has_touch=True)
    results(page, "iliskili sutunlar")
    page.locator(".results a").first.tap()
    expect(page.locator("h2:target")).to_contain_text("İlişkili sütunlar")
    expect(page.locator("h2:target")).to_be_in_viewport()
    expect(page.locator(".results a")).to_have_count(0)

import pytest
from playwright.sync_api import expect

SLOPED_LINES = """chart => [...chart.querySelectorAll('[data-column] > path[fill=none]:not(.reach)')]
    .filter(line => line.getBBox().height > 0).length"""


@pytest.fixture(params=["site", "single file"])
def lesson(request, visit, built_site, single_file):
    def opened(slug, **options):
        if request.param == "site":
            return visit(built_site / f"{slug}.html", **options).locator("article")
        return visit(single_file, **options).locator(f"article#{slug}")

    return opened


def test_the_disagreement_vanishes_on_the_training_rows(lesson):
    article = lesson("oznitelik-onemi")
    chart = article.locator(".choices .chart:visible")
    assert chart.evaluate(SLOPED_LINES) > 0
    article.get_by_role("radio", name="Doğrulama").check()
    assert chart.evaluate(SLOPED_LINES) > 0
    article.page.keyboard.press("ArrowRight")
    expect(article.get_by_role("radio", name="Eğitim")).to_be_checked()
    assert chart.evaluate(SLOPED_LINES) == 0


def test_pointing_at_a_column_lights_its_line_and_its_row(lesson):
    article = lesson("oznitelik-onemi")
    table, chart = article.locator("table").first, article.locator(".chart").first
    table.locator("tr", has_text="oynaklik").locator("td").first.hover()
    expect(chart.locator(".lit")).to_have_attribute("data-column", "oynaklik")
    expect(chart.locator("[data-column=hane]")).to_have_css("opacity", "0.25")
    chart.locator("[data-column=hane] text").last.hover()
    expect(table.locator("tr.lit th")).to_have_text("hane")
    article.locator("h1").hover()
    expect(article.locator(".lit")).to_have_count(0)


def test_the_rule_list_and_its_accuracy_follow_the_stepper(lesson):
    steps = lesson("yorumlanabilir-modeller").locator("[data-kind=steps]")
    view = steps.locator(".choice:visible")
    steps.get_by_role("slider").press("Home")
    steps.get_by_role("button", name="Önceki adım").click()
    shortest, accuracy = view.locator("pre").inner_text(), view.locator("data").first.inner_text()
    steps.get_by_role("button", name="Sonraki adım").click()
    expect(steps.locator("output")).to_contain_text("2 kural")
    assert view.locator("pre").inner_text().count("eğer") == shortest.count("eğer") + 1
    assert view.locator("data").first.inner_text() != accuracy


def test_a_number_tells_what_it_is_to_a_pointer(visit, built_site):
    page = visit(built_site / "index.html")
    number = page.locator("data[value^='0.80']").first
    meaning, _, fuller = number.get_attribute("title").rpartition(": ")
    assert len(fuller) > len(number.inner_text())
    number.hover()
    expect(page.get_by_role("tooltip")).to_have_text(fuller + meaning)
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_be_hidden()


def test_a_number_tells_what_it_is_to_a_finger(lesson):
    article = lesson("oznitelik-onemi", width=360, has_touch=True, is_mobile=True)
    article.locator("td:last-child data").first.tap()
    tooltip = article.page.get_by_role("tooltip")
    expect(tooltip).to_be_in_viewport(ratio=1)
    article.locator("h1").tap()
    expect(tooltip).to_be_hidden()


def test_a_listing_is_copied_whole(visit, built_site):
    page = visit(built_site / "oznitelik-onemi.html", permissions=["clipboard-read", "clipboard-write"])
    listing = page.locator(".listing[open]").first
    listing.get_by_role("button", name="Kopyala").click()
    expect(listing.get_by_role("button")).to_have_text("Kopyalandı")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("def ")
    assert copied in (built_site / "oznitelik-onemi.md").read_text(encoding="utf-8")

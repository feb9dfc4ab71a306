"""The filters and the picker, as a reader uses them."""

import os

import pytest

pytestmark = pytest.mark.browser

THEMES = ("alabaster", "furo", "pydata_sphinx_theme")
OURS = ".dynamo-finder, .dynamo-cards, .dynamo-table, .dynamo-picker, .dynamo-chart, .dynamo-when"


def cards(page):
    return [text.strip() for text in page.locator(".sd-card-title:visible").all_inner_texts()]


def column(page, number):
    return page.locator(f".dynamo-findable tr:visible td:nth-child({number})").all_inner_texts()


def counts(page):
    return page.locator(".dynamo-counts").inner_text()


def shown(page):
    return page.locator(".dynamo-target:visible").evaluate_all("all => all.map(one => one.id)")


def test_filters_match_targets_not_recipes(site, visit):
    page = visit(f"{site()}/landing.html")
    assert counts(page) == "3 recipes, 29 targets"
    page.get_by_role("checkbox", name="vLLM").check()
    assert page.get_by_role("checkbox", name="GB200 0").count() == 1
    page.get_by_role("checkbox", name="H200").check()
    assert cards(page) == ["Wren 8B", "Many"]  # Heron has both, but in no one target
    assert (counts(page), len(column(page, 1))) == ("2 of 3 recipes, 5 of 29 targets", 5)

    page.get_by_role("checkbox", name="H200").uncheck()
    page.get_by_role("checkbox", name="GB200").check()
    assert cards(page) == []
    assert page.get_by_text("No target matches").is_visible()
    page.get_by_role("button", name="Clear filters").click()
    assert (len(cards(page)), page.url) == (3, f"{site()}/landing.html")


def test_search_and_budget_are_kept_in_the_url(site, visit):
    page = visit(f"{site()}/landing.html")
    page.locator(".dynamo-finder").get_by_label("Search").fill("HERON routing")
    page.get_by_label("GPU budget").fill("8")
    page.get_by_role("checkbox", name="NVIDIA").check()
    assert page.url.endswith("?search=HERON+routing&provider=nvidia&max-gpus=8")
    again = visit(page.url)
    assert column(again, 2) == ["agg"]
    again.get_by_role("link", name="Heron 70B").click()
    again.wait_for_url("**/heron.html#heron-agg")
    assert shown(again) == ["heron-agg"]


def test_the_table_sorts_numbers_as_numbers_and_still_filters(site, visit):
    page = visit(f"{site()}/landing.html?provider=nvidia&provider=qwen")
    header = page.get_by_role("button", name="GPUs")
    header.click()
    assert column(page, 4) == ["1", "8", "20"]
    header.press("Enter")
    assert column(page, 4) == ["20", "8", "1"]
    page.get_by_role("checkbox", name="SGLang").check()
    assert column(page, 4) == ["20"]


def test_the_picker_offers_every_target_and_nothing_else(site, visit):
    page = visit(f"{site()}/recipes/many.html")
    rows = page.locator(".dynamo-picker .dynamo-row")

    def reached(depth):
        if depth == rows.count():
            return shown(page)
        found = []
        for radio in rows.nth(depth).locator("input:enabled").element_handles():
            if not radio.is_checked():
                radio.click(force=True)
            found += reached(depth + 1)
        return found

    assert sorted(reached(0)) == sorted(f"many-t{number}" for number in range(26))


def test_every_target_has_a_link(site, visit):
    page = visit(f"{site()}/landing.html?provider=meta")
    links = page.locator(".dynamo-findable a:visible").evaluate_all("all => all.map(a => a.href)")
    assert len(links) == 26
    for link in links:
        page.goto(link)
        page.locator(f"#{link.partition('#')[2]}").wait_for()
        assert shown(page) == [link.partition("#")[2]]
    page.locator(".dynamo-sortable tbody a").nth(3).click()
    page.locator("#many-t3").wait_for()


def test_the_keyboard_moves_the_picker_and_the_prose_follows(site, visit):
    page = visit(f"{site()}/heron.html")
    prose = page.get_by_text("Mind the fans.")
    assert (shown(page), prose.is_visible()) == (["heron-disagg"], False)
    page.get_by_role("radio", name="H200").focus()
    page.keyboard.press("ArrowLeft")
    assert (shown(page), prose.is_visible()) == (["heron-agg"], True)
    assert page.url.endswith("#heron-agg")
    assert shown(visit(f"{site()}/heron.html#fans")) == ["heron-agg"]
    assert shown(visit(f"{site()}/heron.html#%E0%A4")) == ["heron-disagg"]


def test_without_scripts_everything_shows(site, visit):
    page = visit(f"{site()}/heron.html", java_script_enabled=False)
    assert page.locator(".dynamo-target:visible").count() == 2
    assert page.get_by_text("For B200:").is_visible()
    assert page.locator(".dynamo-plot").is_visible()
    page.goto(f"{site()}/landing.html")
    assert (len(cards(page)), len(column(page, 1))) == (3, 29)
    assert page.locator(".dynamo-controls").count() == 0


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 375)])
def test_pages_are_accessible_and_fit_the_screen(site, visit, theme, scheme, width):
    for name in (
        "landing.html?engine=vllm",
        "heron.html#heron-agg",
        "recipes/benchmarks/routing.html",
    ):
        viewport = {"width": width, "height": 800}
        page = visit(f"{site(theme)}/{name}", color_scheme=scheme, viewport=viewport)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.add_script_tag(path=os.environ["AXE_CORE"])
        # The colours of highlighted code are the theme's own.
        scope = {"include": [OURS], "exclude": [".highlight span"]}
        result = page.evaluate("scope => axe.run(scope, {resultTypes: ['violations']})", scope)
        assert [(v["id"], v["nodes"][0]["html"]) for v in result["violations"]] == []

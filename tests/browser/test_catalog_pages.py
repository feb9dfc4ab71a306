"""The filters and the picker, as a reader uses them."""

import os
import re

import pytest
from catalog.samples import CATALOG, INDEX, SITE, WREN, edit, recipe_file

pytestmark = pytest.mark.browser

THEMES = ("furo", "pydata_sphinx_theme", "nvidia_sphinx_theme")
OURS = "div[class^=dynamo-]"


def cards(page):
    return [text.strip() for text in page.locator(".dynamo-card-title:visible").all_inner_texts()]


def column(page, number):
    return page.locator(f".dynamo-findable tr:visible td:nth-child({number})").all_inner_texts()


def counts(page):
    return page.locator(".dynamo-counts").inner_text()


def shown(page):
    return page.locator(".dynamo-target:visible").evaluate_all("all => all.map(one => one.id)")


def checked(page):
    return page.locator(".dynamo-chip input:checked").evaluate_all("all => all.map(i => i.value)")


def choose(page, name):
    page.get_by_role("radio", name=name, exact=True).check()


def test_filters_match_targets_not_recipes(site, visit):
    page = visit(f"{site()}/landing.html")
    assert counts(page) == "4 recipes, 34 targets"
    page.get_by_role("checkbox", name="vLLM").check()
    assert page.get_by_role("checkbox", name="GB200 0").count() == 1
    page.get_by_role("checkbox", name="H200").check()
    assert cards(page) == ["Wren 8B", "Many"]  # Heron has both, but in no one target
    assert (counts(page), len(column(page, 1))) == ("2 of 4 recipes, 5 of 34 targets", 5)

    page.get_by_role("checkbox", name="H200").uncheck()
    page.get_by_role("checkbox", name="GB200").check()
    assert cards(page) == []
    assert page.get_by_text("No target matches").is_visible()
    page.get_by_role("button", name="Clear filters").click()
    assert (len(cards(page)), page.url) == (4, f"{site()}/landing.html")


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


def test_search_goes_by_the_vocabulary_and_by_whole_words(site, visit):
    page = visit(f"{site()}/landing.html")
    expected = {
        "trt-llm": ["trt-agg", "trt-disagg"],
        "TensorRT LLM": ["trt-agg", "trt-disagg"],
        "trtllm": ["trt-agg", "trt-disagg"],  # not the vLLM target with such a technique
        "kv-router": ["agg"],
        "either aggregated": ["trt-agg", "vllm-agg", "vllm-old"],
        "either b200": ["trt-disagg", "vllm-agg", "vllm-disagg"],  # whatever the description says
        "fur a100": ["vllm-old"],
        "flashinf": ["vllm-agg"],  # still being typed
        "h20": [],
        "ron": [],
    }
    found = {}
    for query in expected:
        page.locator(".dynamo-search input").fill(query)
        found[query] = [name.split()[0] for name in column(page, 2)]
    assert found == expected


def test_the_url_may_spell_a_filter_in_any_way(site, visit):
    page = visit(f"{site()}/landing.html?GPU=Gb200&engine=TRT-LLM&search=EITHER")
    assert (checked(page), column(page, 2)) == (["trtllm", "gb200"], ["trt-agg", "trt-disagg"])
    page.get_by_role("checkbox", name="GB200").uncheck()
    assert page.url.endswith("?search=EITHER&engine=trtllm")


def test_back_and_forward_restore_the_filters(site, visit):
    page = visit(f"{site()}/landing.html")
    search = page.locator(".dynamo-search input")
    page.get_by_role("checkbox", name="H200").check()
    search.press_sequentially("wren")
    page.go_back()
    assert (search.input_value(), checked(page), len(cards(page))) == ("", ["h200"], 3)
    page.go_back()
    assert (checked(page), len(cards(page))) == ([], 4)
    page.go_forward()
    page.go_forward()
    assert cards(page) == ["Wren 8B"]
    page.locator(".dynamo-card:visible").click()
    page.wait_for_url("**/wren.html")
    page.go_back()
    assert (search.input_value(), checked(page), cards(page)) == ("wren", ["h200"], ["Wren 8B"])


def test_a_filtered_card_shows_what_matches_and_opens_the_recommended_match(site, visit):
    page = visit(f"{site()}/landing.html?provider=google&engine=vllm&gpu=b200")
    card = page.locator(".dynamo-card:visible")
    assert card.locator(".dynamo-lead:visible").all_inner_texts() == ["8× B200"]
    assert card.locator(".dynamo-card-count").inner_text() == "2 of 5 targets"
    card.get_by_role("link").press("Enter")
    page.wait_for_url("**/either.html#either-vllm-disagg")


def test_results_sort_by_their_figures(site, visit):
    page = visit(f"{site()}/recipes/either.html")
    results = page.locator(".dynamo-sortable td:last-child")
    rising = ["At c9, 77.31", "With FP8: 77.4", "310", "1,250"]
    for order in (rising, rising[::-1]):
        page.get_by_role("button", name="Results").click()
        assert results.all_inner_texts() == [*(f"{text} tokens/s" for text in order), ""]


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
    # Every path through the choices that the rows above allow, in one round trip.
    reached = page.evaluate(
        """function reach(depth) {
        const row = document.querySelectorAll(".dynamo-picker .dynamo-row")[depth];
        const panels = [...document.querySelectorAll(".dynamo-target:not(.dynamo-hidden)")];
        if (!row) return panels.map((panel) => panel.id);
        const radios = [...row.querySelectorAll("label:not(.dynamo-faint) input")];
        return radios.flatMap((radio) => (radio.click(), reach(depth + 1)));
    }""",
        0,
    )
    assert sorted(reached) == sorted(f"many-t{number}" for number in range(26))


def test_the_picker_knows_a_target_for_either_gpu_and_refuses_nothing(site, visit):
    page = visit(f"{site()}/recipes/either.html#either-trt-agg")
    titles = page.locator(".dynamo-row > span").all_inner_texts()
    assert titles == ["GPU", "Engine", "Topology"]
    for choice, answers, target in [
        ("Disaggregated", ["GB200", "TensorRT-LLM", "Disaggregated"], "trt-disagg"),
        ("B200", ["B200", "TensorRT-LLM", "Disaggregated"], "trt-disagg"),
        ("A100", ["A100", "vLLM", "Aggregated"], "vllm-old"),
        ("Disaggregated", ["B200", "vLLM", "Disaggregated"], "vllm-disagg"),
    ]:
        choose(page, choice)
        assert (checked(page), shown(page)) == (answers, [f"either-{target}"])


def test_back_and_forward_restore_the_picker(site, visit):
    page = visit(f"{site()}/recipes/either.html")
    states = [(checked(page), shown(page), page.url)]
    for choice in ("TensorRT-LLM", "GB200", "A100"):
        choose(page, choice)
        states.append((checked(page), shown(page), page.url))
    for state in reversed(states[:-1]):
        page.go_back()
        assert (checked(page), shown(page), page.url) == state
    page.go_forward()
    assert (checked(page), shown(page), page.url) == states[1]


def test_a_link_within_the_page_keeps_the_target_in_the_url(site, visit):
    page = visit(f"{site()}/heron.html", viewport={"width": 1400, "height": 800})
    choose(page, "B200")
    page.locator(".toc-tree").get_by_role("link", name="Compare targets").click()
    page.wait_for_url("**/heron.html?target=heron-agg#compare-targets")
    assert shown(page) == shown(visit(page.url)) == ["heron-agg"]
    page.locator(".dynamo-contents:visible").get_by_role("link", name="Smoke test").click()
    again = visit(f"{site()}/heron.html#{page.url.partition('#')[2]}")
    again.wait_for_function(
        "Math.abs(document.querySelector(location.hash).getBoundingClientRect().top) < 200"
    )
    assert shown(again) == ["heron-agg"]
    choose(page, "H200")
    assert page.url.endswith("/heron.html#heron-disagg")


def test_the_keyboard_copies_a_command_as_it_is_written(site, visit):
    page = visit(f"{site()}/heron.html", permissions=["clipboard-read", "clipboard-write"])
    block = page.locator(
        ".dynamo-step:visible .highlight", has_text="deploy/disagg/deploy.yaml"
    ).first
    button = block.get_by_role("button")
    assert button.evaluate("button => getComputedStyle(button).opacity") == "1"
    button.press("Enter")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert "kubectl apply -f deploy/disagg/deploy.yaml" in copied
    assert copied == block.locator("pre").text_content().removesuffix("\n")
    page.goto(f"{site()}/index.html")
    assert (page.locator("pre").count(), page.locator(".copybtn").count()) == (1, 0)


def test_the_matrix_starts_with_its_fullest_columns_and_names_each_target(site, visit):
    page = visit(f"{site()}/index.html")
    header = page.locator(".dynamo-matrix thead th")
    assert header.all_inner_texts() == ["Model", "B200", "H200", "GB200", "A100", "H100"]
    assert header.nth(4).bounding_box()["x"] < page.locator("article").bounding_box()["x"] + 600
    page.get_by_role("link", name="20 GPUs, SGLang, Disaggregated").click()
    page.wait_for_url("**/heron.html#heron-disagg")


def test_sidebars_group_the_benchmarks_and_follow_the_catalog(repo, visit):
    repo.write({**CATALOG, **SITE}).build("-D", "html_theme=furo")
    (repo.root / WREN).unlink()
    row = ("one", "B200", "vllm", "aggregated", "chat", [])
    repo.write({"catalog/recipes/egret.yaml": recipe_file("egret", [row])})
    edit(repo, INDEX, "- wren", "- egret")
    page = visit((repo.build("-D", "html_theme=furo").folder / "recipes/heron.html").as_uri())
    assert page.locator(".toctree-l2 > a").all_text_contents() == [
        "Heron 70B",
        "Egret",
        "Benchmarks",
    ]
    assert page.locator(".toctree-l3 > a").all_text_contents() == ["Routing compared"]
    page.get_by_role("link", name="Benchmarks", exact=True).click()
    assert "Routing compared: Routing by cache is faster" in page.locator("article").inner_text()


def test_a_scaffold_shows_no_blanks(repo, visit):
    repo.write({**SITE, "deploy/serve.sh": "vllm serve $MODEL\n"})
    assert repo.run("new", "recipe", "draft", "--from", "deploy/serve.sh").status == 0
    page = visit((repo.build().folder / "landing.html").as_uri())
    landing = page.locator(".body").inner_text()
    page.locator(".dynamo-card").click()
    page.wait_for_url("**/draft.html")
    recipe = page.locator(".body").inner_text()
    assert "deploy/serve.sh" in recipe
    assert re.findall(r"unknown|fill in|\bNone\b|\b0 GPUs", landing + recipe, re.I) == []


def test_on_a_phone_the_filters_start_folded(site, visit):
    page = visit(f"{site()}/landing.html?gpu=h200", viewport={"width": 375, "height": 700})
    assert page.locator(".dynamo-card:visible").first.bounding_box()["y"] < 400
    page.get_by_text("Filters (1)").press("Enter")
    assert page.get_by_role("checkbox", name="H200").is_checked()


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
    assert (len(cards(page)), len(column(page, 1))) == (4, 34)
    assert page.locator(".dynamo-controls").count() == 0


@pytest.mark.parametrize(
    ("theme", "scheme", "width"),
    [
        ("alabaster", "light", 375),  # it has no dark mode
        *((theme, *look) for theme in THEMES for look in [("light", 1280), ("dark", 375)]),
    ],
)
def test_pages_are_accessible_and_fit_the_screen(site, visit, theme, scheme, width):
    viewport = {"width": width, "height": 800}
    page = visit("about:blank", color_scheme=scheme, viewport=viewport)
    names = (
        "landing.html?engine=trtllm",
        "heron.html#heron-agg",
        "recipes/benchmarks/routing.html",
    )
    for name in names:
        page.goto(f"{site(theme)}/{name}")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.add_script_tag(path=os.environ["AXE_CORE"])
        # The colours of highlighted code are the theme's own.
        scope = {"include": [OURS], "exclude": [".highlight span"]}
        result = page.evaluate("scope => axe.run(scope, {resultTypes: ['violations']})", scope)
        assert [(v["id"], v["nodes"][0]["html"]) for v in result["violations"]] == []

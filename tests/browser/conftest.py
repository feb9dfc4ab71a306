"""One site with a large recipe, built in each theme, and a headless Chromium to read it with."""

import itertools

import pytest
from catalog.samples import CATALOG, HERON, INDEX, SITE, edit, recipe_file
from repos import Repo

GRID = itertools.product(
    ["B200", "GB200", "H200"],
    ["vllm", "sglang"],
    ["aggregated", "disaggregated"],
    ["chat", "agentic"],
)
SPARSE = [row for row in GRID if row[:2] != ("GB200", "vllm")]
TIES = [(*SPARSE[0], tags) for tags in (["mtp"], ["eagle"], ["mtp"], ["mtp", "offload"])]
TIES += [(*SPARSE[-1], tags) for tags in (["mtp"], [])]
MANY = [(f"t{n}", *row) for n, row in enumerate([*((*row, []) for row in SPARSE), *TIES])]
GUIDE = """
    # Heron

    ```{recipe} heron
    ```

    ````{recipe-when} gpu=B200
    (fans)=
    Mind the fans.
    ````
    """


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A function from a theme to the URL of its build."""
    repo = Repo(tmp_path_factory.mktemp("browser") / "repo").write({**CATALOG, **SITE})
    repo.write({"catalog/recipes/many.yaml": recipe_file("many", MANY), "docs/heron.md": GUIDE})
    edit(repo, INDEX, "- wren", "- wren\n- many")
    edit(repo, "docs/index.md", "landing", "landing\nheron")
    points = (
        "[{tokens_per_user: 70, tokens_per_gpu: 540}, {tokens_per_user: 9, tokens_per_gpu: 790}]"
    )
    edit(repo, HERON, "    summary: 540", f"    points: {points}\n    summary: 540")
    repo.commit()
    built = {}

    def address(theme="furo"):
        if theme not in built:
            build = repo.build("-W", "-D", f"html_theme={theme}", out=theme)
            assert build.status == 0, build.log
            built[theme] = build.folder.as_uri()
        return built[theme]

    return address


@pytest.fixture
def visit(browser):
    """Opens a URL. Requests to any host are stopped; they and script errors fail the test."""
    contexts, faults = [], []

    def stop(route):
        faults.append(route.request.url)
        route.abort()

    def open_page(url, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.route("http*://**", stop)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []

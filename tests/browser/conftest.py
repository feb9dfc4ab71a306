"""One site with a large recipe, built in each theme, and a headless Chromium to read it with."""

import itertools
import json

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
# One target runs on either GPU, and each GPU but B200 has one engine.
EITHER = [
    ("trt-agg", "GB200", "trtllm", "aggregated", "chat", []),
    ("trt-disagg", "GB200 / B200", "TRT-LLM", "disaggregated", "chat", []),
    ("vllm-agg", "B200", "vllm", "aggregated", "chat", ["flashinfer-trtllm-moe"]),
    ("vllm-disagg", "B200", "vllm", "disaggregated", "chat", []),
    ("vllm-old", "A100", "vllm", "aggregated", "chat", []),
]
RESULTS = [
    "At c9, 77.31 tokens/s",
    "1,250 tokens/s",
    "With FP8: 77.4 tokens/s",
    None,
    "310 tokens/s",
]
GUIDE = """
    # Heron

    ```{recipe} heron
    ```

    ````{recipe-when} gpu=B200
    (fans)=
    Mind the fans.
    ````
    """


def either():
    recipe = json.loads(recipe_file("either", EITHER, description="Für A100 oder B200"))
    for target, result in zip(recipe["targets"], RESULTS, strict=True):
        target["expected_performance"] = {"available": bool(result), "summary": result}
    recipe["targets"][3]["recommended"] = True
    return json.dumps({**recipe, "provider": "google"})


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A function from a theme to the URL of its build."""
    repo = Repo(tmp_path_factory.mktemp("browser") / "repo").write({**CATALOG, **SITE})
    repo.write({"catalog/recipes/many.yaml": recipe_file("many", MANY), "docs/heron.md": GUIDE})
    repo.write({"catalog/recipes/either.yaml": either()})
    edit(repo, INDEX, "- wren", "- wren\n- many\n- either")
    edit(
        repo,
        "docs/index.md",
        "# Home\n",
        "# Home\n\n```{recipe-matrix}\n```\n\n    not a command\n",
    )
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
        if "nvidia_sphinx_theme" not in route.request.frame.url:  # it loads its fonts from the web
            faults.append(route.request.url)
        route.abort()

    def open_page(url, **options):
        contexts.append(browser.new_context(**{"reduced_motion": "reduce", **options}))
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

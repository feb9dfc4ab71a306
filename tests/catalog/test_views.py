"""What the views say, before any format prints them."""

import re
from itertools import product

import pytest
from catalog.samples import DISAGG, HERON, INDEX, edit, findings, line_of, recipe_file
from hypothesis import given
from hypothesis import strategies as st
from repos import Repo, open_project

from sphinx_dynamo.catalog.format.entries import Fields
from sphinx_dynamo.catalog.format.loading import catalog_near
from sphinx_dynamo.catalog.format.vocabulary import Vocabulary
from sphinx_dynamo.catalog.views.axes import picker_axes, target_labels
from sphinx_dynamo.catalog.views.directives import catalog_view
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.views.blocks import plain_text


def use(name, argument="", line=1, **options):
    return Use(name, argument, frozendict(options), "page.md", line, 1)


def view(repo, *arguments, **options):
    return catalog_view(open_project(str(repo.root)), use(*arguments, **options))


@pytest.mark.parametrize(
    ("facet", "spellings", "labels"),
    [
        ("engine", ["vllm", "vLLM 0.21.0", "dynamo+vllm", "VLLM"], ["vLLM"]),
        ("engine", ["trtllm", "TensorRT-LLM", "TRT-LLM 1.2", "tensorrt_llm"], ["TensorRT-LLM"]),
        ("gpu", ["h100", "NVIDIA-H100-80GB-HBM3", "8xH100", "H100 SXM5, one node"], ["H100"]),
        ("gpu", ["H100/H200", "H100 or H200", "h100, h200"], ["H100", "H200"]),
        ("gpu", ["GB200 NVL72", "GB200, NVL72"], ["GB200"]),
        ("gpu", ["Gaudi 3"], ["Gaudi 3"]),
        ("provider", ["qwen", "Alibaba"], ["Qwen"]),
    ],
)
def test_spellings_are_one_value(facet, spellings, labels):
    vocabulary = Vocabulary(Fields("", {}), Fields("", {}))
    for spelling in spellings:
        assert [term.label for term in vocabulary.terms(facet, spelling)] == labels


def test_a_catalog_of_other_things(repo):
    repo.write(
        {
            INDEX: """
                recipes: [store]
                facets: {cloud.region: Region, version: Version}
                aliases: {cloud.region: {europe: eu}}
                labels: {cloud.region: {eu: European Union}}
                """,
            "catalog/recipes/store.yaml": """
                id: store
                title: Object store
                version: 1.10
                targets:
                - {id: a, cloud: {region: eu}}
                - {id: b, cloud: {region: Europe}, variant: Mirrored}
                - {id: c, cloud: {region: no}}
                """,
        }
    )
    assert findings(repo) == []
    assert view(repo, "recipe-catalog")[0].index.filters == (
        ("cloud.region", "Region", (("eu", "European Union"), ("no", "no"))),
        ("version", "Version", (("1.10", "1.10"),)),
    )
    [choice] = view(repo, "recipe", "store", sections="picker")
    labels = ["European Union", "European Union, Mirrored", "no"]
    assert [option.label for option in choice.options] == labels


def test_a_card_pairs_each_precision_with_its_own_gpu(catalog):
    finder, cards, _ = view(catalog, "recipe-catalog")
    assert finder.content == ("2 recipes, 3 targets",)
    assert [plain_text(line) for line in cards.cards[0].blocks[-1].items] == [
        "8× B200 · vLLM · Aggregated · NVFP4",
        "20× H200 · SGLang · Disaggregated · FP8",
    ]


def region(repo, words, name="README.md"):
    marks = ("<!--", "-->") if name.endswith(".md") else ("{/*", "*/}")
    text = "{0} sphinx-dynamo: {words} {1}\n{0} /sphinx-dynamo {1}\n".format(*marks, words=words)
    run = repo.write({name: text}).run("generate")
    assert run.status == 0, run
    return repo.read(name)


@pytest.mark.parametrize("name", ["README.md", "page.mdx"])
def test_steps_are_numbered_through_the_sections_after_what_to_supply(catalog, name):
    edit(catalog, DISAGG, "- name: main\n", "- name: main\n          image: <your-image>\n")
    text = region(catalog, 'recipe heron target=disagg sections="requirements commands"', name)
    numbers = [int(number) for number in re.findall(r"^\*\*(\d+)\\?\. ", text, re.M)]
    assert numbers == list(range(1, len(numbers) + 1))
    assert len(numbers) == text.count("```bash") > 2
    supply = text.partition("**What you must supply**")[2].partition("Deploy\n")[0]
    assert "- Volume claim `weights`: " in supply
    line = line_of(catalog, DISAGG, "<your-image>")
    assert f"- Fill in `<your-image>` (line {line}) in [`{DISAGG}`](" in supply


def test_a_recipe_without_model_or_hardware_shows_no_blanks(repo):
    recipe = """
        id: store
        title: Object store
        targets:
        - {id: small, region: eu, deploy: {command: store up}}
        - {id: large, region: us, deploy: {command: store up --large}}
        """
    repo.write(
        {INDEX: "recipes: [store]\nfacets: [region]\n", "catalog/recipes/store.yaml": recipe}
    )
    [card] = view(repo, "recipe-catalog", sections="cards")[1].cards
    assert card.lines == (("", "eu, us"),)
    text = region(repo, "recipe store")
    assert re.findall(r"^#+ (.*)", text, re.M) == [
        "Choose a target",
        "Deploy",
        "Deploy",
        "Compare targets",
    ]
    assert re.findall(r"^- \*\*(\w+):", text, re.M) == ["Target", "Region"] * 2
    assert "**Deploy**" not in text
    assert "| Recipe | eu | us |" in region(repo, "recipe-matrix")


def test_only_structured_available_points_are_charted_by_workload(catalog):
    assert view(catalog, "recipe", "heron", sections="chart") == ()
    points = (
        "[{tokens_per_user: 70, tokens_per_gpu: 540}, {tokens_per_user: 35, tokens_per_gpu: 790}]"
    )
    edit(catalog, HERON, "    summary: 540", f"    points: {points}\n    summary: 540")
    edit(catalog, HERON, "summary: DISOWNED figures", f"points: {points}")
    [chart] = view(catalog, "recipe", "heron", sections="chart")
    assert chart.series == (("8× B200, vLLM, Aggregated", ((35, 790), (70, 540))),)
    assert [plain_text(cell) for cell in chart.rows[0][1:]] == ["70", "540"]
    edit(catalog, HERON, "available: false", "available: true")
    charts = view(catalog, "recipe", "heron", sections="chart")
    assert [chart.caption for chart in charts] == ["Workload: Chat", "Workload: Agentic"]


def test_gaps_show_only_on_request(catalog):
    assert "PRIVATE" not in repr(view(catalog, "recipe", "heron"))
    assert view(catalog, "recipe", "heron", sections="gaps")[0].items == (("PRIVATE note",),)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (use("recipe", "heorn"), "no recipe has the id heorn; did you mean heron?"),
        (use("recipe"), "recipe needs the id of a recipe"),
        (use("recipe", "stealth"), "the recipe stealth is deferred, so it is not published"),
        (use("recipe", "heron", section="x"), "recipe has no option section; did you mean sections?"),
        (use("recipe", "heron", sections="deplo"), "recipe has no section deplo; did you mean deploy?"),
        (use("recipe", "heron", target="x"), "the recipe heron has no target x; choose from agg, disagg"),
        (use("role:recipe", "see <egret>"), "no recipe has the id egret; choose from heron, wren"),
        (use("recipe-benchmark", "x"), "no benchmark has the id x; choose from routing"),
        (use("recipe-catalog", "x"), "recipe-catalog takes no argument"),
        (use("recipe-matrix", rows="modle"), "the catalog has no facet modle; did you mean model?"),
        (use("recipe-matrix", row="gpu"), "unknown option row; did you mean rows?"),
        (use("recipe-matrix", "x"), "recipe-matrix takes no argument"),
        (use("recipe-when", "gpus=B200"), "recipe-when cannot choose by gpus; did you mean gpu?"),
        (use("recipe-when", "gpu=A10"), "no target of heron has gpu=A10; choose from B200, H200"),
        (use("recipe-when", "gpu=B200 workload=agentic"), "no target of heron has all of gpu=B200 workload=agentic"),
        (use("recipe-when", "B200"), "recipe-when takes KEY=VALUE, such as gpu=B200, not B200"),
        (use("recipe-when", "gpu='B200"), "recipe-when has an unclosed quote"),
    ],
)  # fmt: skip
def test_a_bad_use(catalog, bad, message):
    fine = [use("recipe", "heron", line=0), use("recipe-when", "gpu=b200,h200 engine=VLLM", line=2)]
    assert [finding.message for finding in findings(catalog, [*fine, bad])] == [message]


def test_a_use_without_a_catalog(repo):
    [finding] = findings(repo, [use("recipe-catalog")])
    assert finding.message.startswith("recipe-catalog needs a catalog")


@pytest.fixture(scope="module")
def reused(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("axes"), git=False)


TARGET = st.tuples(
    st.sampled_from(["B200", "b200", "H200", "H100/H200", "H200/H100", "H200/B200"]),
    st.sampled_from(["vllm", "sglang"]),
    st.sampled_from(["aggregated", "disaggregated"]),
    st.sampled_from(["chat", "agentic"]),
    st.lists(st.sampled_from(["mtp", "eagle", "t1", "Standard"]), max_size=2),
)


@given(st.lists(TARGET, min_size=1, max_size=26))
def test_no_answers_fit_two_targets_and_no_axis_is_constant(reused, rows):
    targets = [(f"t{number}", *row) for number, row in enumerate(rows)]
    reused.write({INDEX: "recipes: [r]\n", "catalog/recipes/r.yaml": recipe_file("r", targets)})
    catalog = catalog_near(open_project(str(reused.root)), "")
    recipe = catalog.recipes.active["r"]
    columns = [axis.values for axis in picker_axes(catalog, recipe)]
    answers = [one for n in range(len(rows)) for one in product(*(c[n] for c in columns))]
    assert len(answers) == len(set(answers)) >= len(rows)
    assert all(len(set(column)) > 1 for column in columns)
    assert len(set(target_labels(catalog, recipe).values())) == len(rows)

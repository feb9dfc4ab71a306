import pytest
import yaml
from catalog.samples import AGG, CATALOG, DISAGG, INDEX, edit, findings
from repos import open_project

from sphinx_dynamo.catalog.format.loading import catalog_near
from sphinx_dynamo.catalog.new_recipe import new_recipe
from sphinx_dynamo.model.finding import UsageError

EGRET = "catalog/recipes/egret.yaml"


def start(repo, name="egret", manifests=(AGG, DISAGG)):
    return new_recipe(open_project(str(repo.root)), name, manifests)


def test_it_starts_a_catalog_that_passes_the_checks(repo):
    repo.write({path: text for path, text in CATALOG.items() if path.startswith("deploy/")})
    assert start(repo) == [EGRET, INDEX]
    assert findings(repo) == []
    assert repo.read(INDEX) == "schema_version: 1\nrecipes:\n- egret\n"
    first, second = yaml.safe_load(repo.read(EGRET))["targets"]
    assert first == {
        "id": "agg",
        "recommended": True,
        "hf_id": "acme/Heron-NVFP4",
        "hardware": {"gpu": "B200", "count": 8},
        "runtime": {"framework": "vllm", "image": "example/vllm:1.0"},
        "topology": "aggregated",
        "techniques": ["kv-aware-routing"],
        "workload": {"type": "unknown"},
        "deploy": {"asset": AGG},
        "benchmark": {"asset": "deploy/agg/perf.yaml"},
    }
    assert (second["hardware"]["count"], second["topology"]) == (20, "disaggregated")
    assert "gpu: unknown  # fill in" in repo.read(EGRET)


def test_what_the_manifest_leaves_open_is_marked(catalog):
    edit(catalog, AGG, "replicas: 2", "replicas: $N")
    edit(catalog, AGG, '"${MODEL}"', '"${MODEL}" $MORE')
    start(catalog, manifests=[AGG])
    assert "# topology:  # fill in" in catalog.read(EGRET)
    assert findings(catalog) == []
    assert "# count:  # fill in" in catalog.read(EGRET)


def test_blanks_count_as_no_value(catalog):
    start(catalog, manifests=[DISAGG])
    edit(catalog, EGRET, "count: 20", "count: 0  # fill in: the manifest does not say")
    assert findings(catalog) == []
    shown = catalog_near(open_project(str(catalog.root)), "")
    [target] = shown.recipes.active["egret"].targets
    assert (shown.label(target, "gpu"), shown.label(target, "workload"), target.gpu_count) == (
        "",
        "",
        None,
    )


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("run.sh", "vllm serve acme/Wren -tp 2", ["hf_id: acme/Wren", "count: 2", "framework: vllm"]),
        ("run.sh", "vllm serve /models/qwen/Wren/", ["hf_id: qwen/Wren"]),
        ("train.sbatch", "#SBATCH --gres=gpu:h100:8\nsrun train", ["gpu: H100", "count: 8"]),
        ("values.yaml", "replicas: 2", ["title: egret", "asset: values.yaml"]),
    ],
)  # fmt: skip
def test_it_starts_from_other_kinds_of_asset(repo, name, text, lines):
    start(repo.write({name: text}), manifests=[name])
    assert set(lines) <= {line.strip() for line in repo.read(EGRET).splitlines()}
    assert findings(repo) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("recipes:\n  - a  # first\n\n# end\n", "recipes:\n  - a  # first\n  - egret\n\n# end\n"),
        ("\ufeffrecipes:\r\n- é", "\ufeffrecipes:\r\n- é\r\n- egret\r\n"),
        ("recipes: [é, b]  # all\n", "recipes: [é, b, egret]  # all\n"),
        ("recipes: []\n", "recipes: [egret]\n"),
        ("recipes:  # none\nbenchmarks: []\n", "recipes:  # none\n- egret\nbenchmarks: []\n"),
        ("recipes: &all\n- a\n", "recipes: &all\n- a\n- egret\n"),
        ("schema_version: 1", "schema_version: 1\nrecipes:\n- egret\n"),
        ("recipes: [egret]\n", "recipes: [egret]\n"),
    ],
)
def test_the_index_keeps_its_bytes(catalog, before, after):
    catalog.write({INDEX: before.encode()})
    start(catalog)
    assert catalog.read(INDEX) == after


@pytest.mark.parametrize(
    ("name", "manifest", "index", "message"),
    [
        ("Heron", AGG, CATALOG[INDEX], "catalog/recipes/heron.yaml exists already"),
        ("../egret", AGG, CATALOG[INDEX], "is no id"),
        ("egret", "deploy/none.yaml", CATALOG[INDEX], "is not a file of this repository"),
        ("egret", "deploy/agg/README.md", CATALOG[INDEX], "is a page of text"),
        ("egret", AGG, "recipes: [a\n", "catalog/index.yaml:2: bad YAML"),
        ("egret", AGG, "entries: {}\n", "catalog/index.yaml lists no recipes"),
        ("egret", AGG, "recipes: heron\n", "write its recipes as a list"),
    ],
)
def test_a_refusal_writes_nothing(catalog, name, manifest, index, message):
    catalog.write({INDEX: index}).commit()
    with pytest.raises(UsageError, match=message):
        start(catalog, name, [manifest])
    assert catalog.git("status", "--porcelain") == ""

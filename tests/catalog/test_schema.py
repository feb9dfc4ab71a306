"""The JSON Schemas and the loader accept the same files."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from catalog.samples import CATALOG, HERON, ROUTING, WREN
from repos import Repo, open_project

from sphinx_dynamo.catalog.format.files import parse_file
from sphinx_dynamo.catalog.format.schema import json_schema

ROOT = Path(__file__).parents[2]
PLAIN = "id: tea\ntitle: Tea\ntargets: [{id: cup}]\n"
# The text, what is replaced in it, its replacement, and whether that is valid.
VARIANTS = [
    (PLAIN, "Tea", "Tea", True),
    (PLAIN, "Tea", "1984", True),
    (PLAIN, "Tea", "[]", False),
    (PLAIN, "id: tea", "id: ../tea", False),
    (PLAIN, "cup}", "cup, hardware: {gpu: H100}}", True),
    (PLAIN, "cup}", "cup, hardware: {gpu: H100}, runtime: {framework: vllm}}", False),
    (PLAIN, "cup}", "cup, deploy: {command: make}, commands: {smoke-test: make test}}", True),
    (PLAIN, "cup}", "cup, deploy: {}}", False),
    (PLAIN, "[{id: cup}]", "[]", False),
    (CATALOG[WREN], "H100/H200", "4090", True),
    (CATALOG[WREN], "count: 1", "count: '1'", True),
    (CATALOG[WREN], "count: 1", "count: -1", False),
    (CATALOG[WREN], "count: 1", "count: 1.5", False),
    (CATALOG[WREN], "count: 1", "count: one", False),
    (CATALOG[WREN], "count: 1", "count: ", True),
    (CATALOG[WREN], "provider: qwen\n", "", False),
    (CATALOG[WREN], "aggregated", "flat", False),
    (CATALOG[HERON], "count: 8", "count: {key: spec.services.Worker.replicas}", True),
    (CATALOG[HERON], "count: 8", "count: {kye: a}", False),
    (CATALOG[HERON], "recommended: false", "recommended: 'no'", True),
    (CATALOG[HERON], "recommended: false", "recommended:", True),
    (CATALOG[HERON], "recommended: false", "recommended: maybe", False),
    (CATALOG[HERON], "[nixl]", "[yes, 3]", True),
    (CATALOG[HERON], "status:", "links: [{title: x, url: 'ftp://x'}]\nstatus:", False),
    (CATALOG[ROUTING], "4-16", "4", True),
    (CATALOG[ROUTING], "4-16", "many", False),
    (CATALOG[ROUTING], "name: Routed", "name: 2.0", True),
    (CATALOG[ROUTING], "winner", "loser", False),
]


@pytest.fixture(scope="module")
def verdicts():
    validators = {
        name: jsonschema.Draft202012Validator(json_schema(name)) for name in ("recipe", "benchmark")
    }
    for validator in validators.values():
        validator.check_schema(validator.schema)

    def of(tree, path):
        """Whether the loader accepts a file, and whether the schema does."""
        data = json.loads(json.dumps(yaml.safe_load(tree.read_text(path)), default=str))
        name = "benchmark" if "arms" in data else "recipe"
        problems = parse_file(tree, path, name.title()).problems
        return all(found.rule == "yaml-suspect" for found in problems), validators[name].is_valid(
            data
        )

    return of


def test_variants(verdicts, tmp_path):
    files = {
        f"{n}.yaml": text.replace(old, new, 1) for n, (text, old, new, _) in enumerate(VARIANTS)
    }
    tree = open_project(str(Repo(tmp_path).write(CATALOG | files).root)).tree
    wrong = [
        (row[1:], found)
        for path, row in zip(files, VARIANTS, strict=True)
        if (found := verdicts(tree, path)) != (row[3], row[3])
    ]
    assert wrong == []


def test_the_manuals_examples(verdicts):
    tree = open_project(str(ROOT)).tree
    files = [
        file
        for kind in ("recipes", "benchmarks")
        for file in ROOT.glob(f"docs/examples/**/{kind}/*.yaml")
    ]
    assert {verdicts(tree, file.relative_to(ROOT).as_posix()) for file in files} == {(True, True)}

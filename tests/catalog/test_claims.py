"""Every claim is counted: as judged, or as not checked, with the reason."""

import pytest
from catalog.samples import AGG, CATALOG, HERON, WREN, edit, findings, line_of
from repos import open_project

from sphinx_dynamo.catalog.checks.claims import check_claims
from sphinx_dynamo.model.finding import Unchecked, Verified
from sphinx_dynamo.workspace.planned_tree import PlannedTree


def unchecked(repo, noun):
    results = check_claims(open_project(str(repo.root)))
    return [found for found in results if isinstance(found, Unchecked) and found.noun == noun]


def test_what_cannot_be_read_is_counted_and_says_why(catalog):
    assert Verified("claim", 13) in check_claims(open_project(str(catalog.root)))
    found = unchecked(catalog, "claim")
    assert len(found) == 9
    assert found[0].place[:2] == (HERON, line_of(catalog, HERON, "H200"))
    assert (
        found[0].reason
        == "target disagg: hardware.gpu: deploy/disagg/deploy.yaml requires no particular GPU"
    )
    assert found[-1].reason.endswith("deploy/wren.sh starts no server that is known here")


def test_manifests_beside_catalogued_ones_are_named(catalog):
    catalog.write(
        {
            "deploy/new/a.yaml": CATALOG[AGG],
            "deploy/new/values.yaml": "gpu: 1\n",
            "far/a.yaml": CATALOG[AGG],
        }
    )
    assert [found.place.path for found in unchecked(catalog, "manifest")] == ["deploy/new/a.yaml"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("count: 8", "count: 4"), ("gpu: B200", "gpu: H100"), ("count: 20", "count: 2"), ("acme/Heron-FP8", "acme/Other"), ("vllm:1.0", "vllm:0.9")],
)  # fmt: skip
def test_the_assets_value_is_offered_as_a_guess(catalog, old, new):
    edit(catalog, HERON, old, new)
    [finding] = findings(catalog)
    plan = PlannedTree(open_project(str(catalog.root)).tree)
    plan.apply(finding.unsafe_edits)
    assert (finding.edits, plan.read_text(HERON)) == ((), CATALOG[HERON])


@pytest.mark.parametrize(
    ("model", "rules"),
    [("acme/Wren", []), ("/m/acme/Wren", []), ("/m/weights", []), ("/m/acme/Wren-int4", []), ("acme/Lark", ["catalog-drift"]), ("/m/acme/Lark", ["catalog-drift"])],
)  # fmt: skip
def test_a_scripts_model_is_held_to_the_claim(catalog, model, rules):
    edit(catalog, WREN, "{name: Wren}", "{name: Wren, hf_id: acme/Wren}")
    catalog.write({"deploy/wren.sh": f"vllm serve {model}\n"})
    assert [finding.rule for finding in findings(catalog)] == rules

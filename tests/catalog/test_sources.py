"""Fields that are read from other files."""

import pytest
from catalog.samples import AGG, HERON, WREN, edit, findings, line_of
from repos import open_project

from sphinx_dynamo.catalog.format.loading import catalog_near

TRAINING = {
    "catalog/index.yaml": "recipes: [tune]\n",
    "catalog/recipes/tune.yaml": """
        id: tune
        title: {from: project.toml, key: name}
        targets:
        - id: small
          hardware: &hardware {gpu: H100, count: {key: trainer.devices}}
          deploy: {asset: small.yaml}
        - id: large
          hardware: *hardware
          deploy: {asset: large.yaml}
        """,
    "project.toml": 'name = "Tuning"\n',
    "small.yaml": "trainer: {devices: 2}\n",
    "large.yaml": "trainer: {devices: 64}\n",
}


def test_each_target_reads_its_own_asset(repo):
    assert findings(repo.write(TRAINING)) == []
    recipe = catalog_near(open_project(str(repo.root)), "").recipes.active["tune"]
    assert (recipe.title, [target.gpu_count for target in recipe.targets]) == ("Tuning", [2, 64])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("gpu: B200", "gpu: {key: metadata.nam}", f"{AGG} has no key metadata.nam; did you mean metadata.name?"),
        ("count: 8", "count: {key: metadata.name}", "hardware.count must be a whole number, not heron-agg"),
        ("count: 8", "count: {key: spec.services.Worker.replicas}", "target agg: hardware.count is 2, but"),
        ("title: Heron 70B", "title: {key: name}", "title needs from, the file to read"),
        ("title: Heron 70B", "title: {from: gone.toml, key: name}", "gone.toml"),
    ],
)  # fmt: skip
def test_a_fault_is_told_once_at_the_field(catalog, old, new, message):
    edit(catalog, HERON, old, new)
    [finding] = findings(catalog)
    assert (finding.path, finding.line, finding.unsafe_edits) == (
        HERON,
        line_of(catalog, HERON, new),
        (),
    )
    assert message in finding.message


def test_a_free_mapping_is_no_source(catalog):
    edit(catalog, WREN, "status:", "artifacts: {key: s3/wren}\nstatus:")
    assert findings(catalog) == []


def test_the_cache_and_a_move_follow_the_file(repo):
    repo.write(TRAINING).commit()
    assert repo.run("mv", "project.toml", "meta.toml").status == 0
    assert "from: meta.toml" in repo.read("catalog/recipes/tune.yaml")
    assert repo.check() == []
    repo.write({"large.yaml": "trainer: {}\n"})
    assert [finding["rule"] for finding in repo.check()] == ["catalog-invalid"]

"""No committed copy is made from broken data, and a fault elsewhere does not hold it up."""

import pytest
from catalog.samples import AGG, HERON, INDEX, WREN, edit

from sphinx_dynamo.catalog.checks.soundness import require_sound_catalog
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.project import open_project

USES = {"recipe": "heron", "recipe-catalog": "", "recipe-benchmark": "routing"}


def refused(repo):
    project, names = open_project(str(repo.root)), []
    for name, argument in USES.items():
        try:
            require_sound_catalog(project, Use(name, argument, frozendict(), "README.md", 1, 1))
        except InputError:
            names.append(name)
    return names


@pytest.mark.parametrize(
    ("path", "old", "new", "names"),
    [
        (HERON, "count: 8", "count: 4", []),
        (HERON, "Heron 70B", "Note: this", ["recipe", "recipe-catalog"]),
        (HERON, AGG, "gone.yaml", ["recipe"]),
        (WREN, "count: 1", "count: one", ["recipe-catalog"]),
        (INDEX, "- wren", "- wren\n- egret", ["recipe-catalog"]),
        (AGG, "  name: heron-agg", "\tname: heron-agg", ["recipe", "recipe-benchmark"]),
    ],
)
def test_only_the_uses_of_a_broken_file_are_refused(catalog, path, old, new, names):
    edit(catalog, path, old, new)
    assert refused(catalog) == names


def test_a_manifest_outside_a_sparse_checkout(catalog):
    catalog.commit()
    catalog.git("sparse-checkout", "set", "catalog")
    assert refused(catalog) == ["recipe", "recipe-benchmark"]

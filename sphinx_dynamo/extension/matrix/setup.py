"""The `support-matrix` directive and the `support` role.

They log nothing and show what they can: `check_matrices` reports the faults of their uses.
"""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from sphinx_dynamo.extension.matrix.elements import setup_elements
from sphinx_dynamo.extension.matrix.print_output import SplitWideGrids
from sphinx_dynamo.extension.state import project_of, records
from sphinx_dynamo.extension.view_directive import ViewDirective, ViewRole, add_assets
from sphinx_dynamo.matrix.fingerprints import fingerprint
from sphinx_dynamo.matrix.uses import RECIPE_TABLE, ROLE, TABLE
from sphinx_dynamo.model.finding import InputError
lazy from sphinx_dynamo.matrix.views import cell_view, table_view

_FINGERPRINTS = "dynamo_matrices"


class SupportMatrix(ViewDirective):
    use_name = TABLE

    def run(self) -> list[nodes.Node]:
        use = self.record_use()
        try:
            return self.show([table_view(project_of(self.env), use)])
        except InputError:
            return []


class Support(ViewRole):
    use_name = ROLE

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        use = self.record_use(self.text.strip())
        try:
            return self.show(cell_view(project_of(self.env), use)), []
        except InputError:
            return self.show(("?",)), []


def _fingerprints(env: BuildEnvironment) -> dict[str, list[str]]:
    """Of the matrices on each page. Sphinx's own dependencies miss a file that appears."""
    project = project_of(env)
    return {
        docname: [fingerprint(project, use) for use in uses]
        for docname, record in records(env).items()
        if (uses := [use for use in record.uses if use.name in (TABLE, ROLE)])
    }


def _outdated_pages(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    before = vars(env).get(_FINGERPRINTS, {})
    return [page for page, now in _fingerprints(env).items() if now != before.get(page)]


def _remember_matrices(app: Sphinx, env: BuildEnvironment) -> None:
    vars(env)[_FINGERPRINTS] = _fingerprints(env)


def setup_matrix(app: Sphinx) -> None:
    app.add_directive(TABLE, SupportMatrix)
    app.add_role("support", Support())
    app.add_post_transform(SplitWideGrids)
    app.connect("env-get-outdated", _outdated_pages)
    app.connect("env-updated", _remember_matrices)
    setup_elements(app)
    add_assets(app, (TABLE, RECIPE_TABLE, ROLE), Path(__file__).with_name("dynamo-matrix.css"))
    add_assets(app, (TABLE, RECIPE_TABLE), Path(__file__).with_name("dynamo-matrix.js"))

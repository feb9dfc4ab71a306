"""The `support-matrix` and `recipe-matrix` directives, and the `support` role.

They log nothing and show what they can: `check_matrices` reports the faults of their uses.
"""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from sphinx_dynamo.extension.matrix.elements import setup_elements
from sphinx_dynamo.extension.matrix.print_output import FitGridsToPaper
from sphinx_dynamo.extension.state import project_of
from sphinx_dynamo.extension.view_directive import ViewDirective, ViewRole, add_assets, note_inputs
from sphinx_dynamo.matrix.uses import RECIPE_TABLE, ROLE, TABLE, candidates, find_file
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import InputError
lazy from sphinx_dynamo.catalog.views.recipe_matrix import recipe_matrix_view
lazy from sphinx_dynamo.extension.catalog.generated import site_plan
lazy from sphinx_dynamo.matrix.reader import read_matrix
lazy from sphinx_dynamo.matrix.views import cell_view, table_view

# The views are imported on first use, so that a site with no matrix does not load them.


class SupportMatrix(ViewDirective):
    use_name = TABLE

    def run(self) -> list[nodes.Node]:
        use = self.record_use()
        _note_matrix(self.env, use)
        try:
            return self.show([table_view(project_of(self.env), use)])
        except InputError:
            return []


class RecipeMatrix(ViewDirective):
    use_name = RECIPE_TABLE

    def run(self) -> list[nodes.Node]:
        # The catalog's own hook reads this page again when its grid changes.
        use, pages = self.record_use(), site_plan(self.env).pages
        try:
            return self.show(recipe_matrix_view(project_of(self.env), use, pages))
        except InputError:
            return []


class Support(ViewRole):
    use_name = ROLE

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        use = self.record_use(self.text.strip())
        _note_matrix(self.env, use)
        try:
            return self.show(cell_view(project_of(self.env), use)), []
        except InputError:
            return self.show(("?",)), []


def _note_matrix(env: BuildEnvironment, use: Use) -> None:
    project = project_of(env)
    if file := find_file(project, use):
        note_inputs(env, [file.path, *read_matrix(project, file.path).sources])
    else:
        note_inputs(env, [candidates(use)[0].path])


def setup_matrix(app: Sphinx) -> None:
    app.add_directive(TABLE, SupportMatrix)
    app.add_directive(RECIPE_TABLE, RecipeMatrix)
    app.add_role("support", Support())
    app.add_post_transform(FitGridsToPaper)
    setup_elements(app)
    add_assets(app, (TABLE, RECIPE_TABLE, ROLE), Path(__file__).with_name("dynamo-matrix.css"))

"""The catalog's directives and role. They log nothing: `check_catalogs` reports on their uses.

The views are imported on first use, so that a site with no catalog does not load them.
"""

from typing import cast

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment

from sphinx_dynamo.extension.catalog.elements import element
from sphinx_dynamo.extension.state import current_record, project_of, site_root
from sphinx_dynamo.extension.view_directive import ViewDirective, ViewRole
lazy from sphinx_dynamo.catalog.pages import generated_path
lazy from sphinx_dynamo.extension.catalog.content import Content, content
lazy from sphinx_dynamo.extension.catalog.generated import site_plan
lazy from sphinx_dynamo.views.blocks import Strong


def _latest_content(env: BuildEnvironment) -> Content:
    """What the use that was just recorded shows."""
    import sphinx_dynamo.extension.catalog.block_nodes  # noqa: F401  (it registers its printers)

    uses, layout = current_record(env).uses, site_plan(env)
    if env.docname in layout.generated:  # links know the page by this path, not by its stub's
        path = generated_path(site_root(env), env.docname)
        uses[-1] = uses[-1]._replace(path=path, page=path, line=1, column=1)
    return content(project_of(env), layout, env.docname, uses[-1])


class _CatalogDirective(ViewDirective):
    def run(self) -> list[nodes.Node]:
        self.record_use()
        content = _latest_content(self.env)
        shown = self.show(content.blocks)
        if content.toctree and self.env.docname in site_plan(self.env).generated:
            cast(nodes.section, shown[0]).extend(self._navigation(content.toctree))
            return shown  # a toctree above the page's title would not nest below it
        return [*self._navigation(content.toctree), *shown]

    def _navigation(self, docnames: tuple[str, ...]) -> list[nodes.Node]:
        if not docnames:
            return []
        toctree = addnodes.toctree(
            parent=self.env.docname,
            entries=[(None, docname) for docname in docnames],
            includefiles=list(docnames),
            maxdepth=1,
            caption=None,
            glob=False,
            hidden=True,
            includehidden=False,
            numbered=0,
            titlesonly=True,
        )
        self.set_source_info(toctree)
        return [nodes.compound("", toctree, classes=["toctree-wrapper"])]


class RecipeCatalog(_CatalogDirective):
    use_name = "recipe-catalog"


class Recipe(_CatalogDirective):
    use_name = "recipe"


class RecipeBenchmark(_CatalogDirective):
    use_name = "recipe-benchmark"


class RecipeMatrix(_CatalogDirective):
    use_name = "recipe-matrix"


class RecipeWhen(ViewDirective):
    use_name = "recipe-when"
    has_content = True

    def run(self) -> list[nodes.Node]:
        self.record_use()
        scope = _latest_content(self.env).condition
        prose = self.parse_content_to_nodes()
        if scope is None:
            return prose
        label = self.printer.paragraph((Strong((f"For {scope.words}:",)),), "dynamo-scope")
        data = {"data-recipe": scope.recipe, "data-targets": " ".join(scope.anchors)}
        return [element("dynamo-when", [label, *prose], data)]


class RecipeRole(ViewRole):
    use_name = "role:recipe"

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        self.record_use(self.text.strip())
        return self.show(_latest_content(self.env).inline or (self.text,)), []

"""What a region shows, as Markdown or MDX."""

from sphinx_dynamo.matrix.uses import RECIPE_TABLE, ROLE, TABLE
from sphinx_dynamo.matrix.views import cell_view, table_view
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.project import Project
from sphinx_dynamo.regions.sound_data import require_sound_catalog, require_sound_matrix
from sphinx_dynamo.views.blocks import Block, Inline, Paragraph
from sphinx_dynamo.views.markdown import MarkdownPrinter
from sphinx_dynamo.views.markdown_spans import SpanPrinter
from sphinx_dynamo.views.mdx import MdxPrinter
lazy from sphinx_dynamo.catalog.views.directives import catalog_view
lazy from sphinx_dynamo.catalog.views.recipe_matrix import recipe_matrix_view


def block_content(
    project: Project, use: Use, spans: SpanPrinter, mdx: bool, heading_level: int
) -> str:
    """The text of a region on lines of its own. Raises InputError for broken data."""
    if use.name == "recipe-catalog" and not mdx:  # GitHub has no cards
        use = use._replace(options=frozendict(sections="table") | use.options)
    printer = (MdxPrinter if mdx else MarkdownPrinter)(spans, heading_level)
    return printer.blocks(_view(project, use))


def cell_content(project: Project, use: Use) -> Inline:
    """One cell of a matrix. Raises InputError for broken data."""
    require_sound_matrix(project, use)
    return cell_view(project, use)


def _view(project: Project, use: Use) -> tuple[Block, ...]:
    if use.name == ROLE:
        return (Paragraph(cell_content(project, use)),)
    if use.name == TABLE:
        require_sound_matrix(project, use)
        return (table_view(project, use),)
    require_sound_catalog(project, use)
    if use.name == RECIPE_TABLE:
        return recipe_matrix_view(project, use)
    return catalog_view(project, use)

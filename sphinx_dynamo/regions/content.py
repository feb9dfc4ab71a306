"""What a region shows, as Markdown or MDX."""

from sphinx_dynamo.matrix.reader import read_matrix
from sphinx_dynamo.matrix.uses import RECIPE_TABLE, ROLE, TABLE, require_file
from sphinx_dynamo.matrix.views import cell_view, table_view
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import ERROR, InputError
from sphinx_dynamo.model.rules import RULES
from sphinx_dynamo.project import Project
from sphinx_dynamo.views.blocks import Block, Inline, Paragraph
from sphinx_dynamo.views.markdown import MarkdownPrinter
from sphinx_dynamo.views.markdown_spans import SpanPrinter
from sphinx_dynamo.views.mdx import MdxPrinter
lazy from sphinx_dynamo.catalog.views.directives import catalog_view
lazy from sphinx_dynamo.catalog.views.recipe_matrix import recipe_matrix_view


def block_content(
    project: Project, use: Use, spans: SpanPrinter, mdx: bool, heading_level: int
) -> str:
    if use.name == "recipe-catalog" and not mdx:  # GitHub has no cards
        use = use._replace(options=frozendict(sections="table") | use.options)
    printer = (MdxPrinter if mdx else MarkdownPrinter)(spans, heading_level)
    return printer.blocks(_view(project, use))


def sound_cell(project: Project, use: Use) -> Inline:
    _require_sound_matrix(project, use)
    return cell_view(project, use)


def _view(project: Project, use: Use) -> tuple[Block, ...]:
    if use.name == ROLE:
        return (Paragraph(sound_cell(project, use)),)
    if use.name == TABLE:
        _require_sound_matrix(project, use)
        return (table_view(project, use),)
    if use.name == RECIPE_TABLE:
        return recipe_matrix_view(project, use)
    return catalog_view(project, use)


def _require_sound_matrix(project: Project, use: Use) -> None:
    """A page can show a faulty cell as unknown for one build; a committed copy must not."""
    findings = read_matrix(project, require_file(project, use)).findings
    if errors := [finding for finding in findings if RULES[finding.rule].level == ERROR]:
        raise InputError(*errors)

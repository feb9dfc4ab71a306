"""Puts a matrix in place of the table that it was imported from."""

import re

from sphinx_dynamo.matrix.new_matrix import ImportedTable
from sphinx_dynamo.matrix.uses import TABLE
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import InputError, UsageError
from sphinx_dynamo.regions.generate import render_region
from sphinx_dynamo.regions.links import link_speller
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.planned_tree import PlannedTree

_MARGIN = re.compile(r"[ \t>]*")


def can_replace(docs: Docs, imported: ImportedTable) -> bool:
    """Regions need Markdown, and the directive needs the extension."""
    return not imported.is_rst or _takes_directives(docs, imported.removals[0].path)


def replace_table(docs: Docs, plan: PlannedTree, file: str, imported: ImportedTable) -> None:
    """Add the page's edits to a plan that holds the matrix `file`. Raises UsageError."""
    table, *notes = imported.removals
    page, relative = table.path, paths.relative(file, paths.parent(table.path))
    if imported.losses:
        raise UsageError("\n".join([*imported.losses, "--replace would lose these words"]))
    if not can_replace(docs, imported):
        raise UsageError(f"{page} is not a page of a Sphinx site that loads sphinx_dynamo")
    if imported.is_rst:
        markup = f".. {TABLE}:: {relative}"
    elif _takes_directives(docs, page):
        above = plan.read_text(page).splitlines()[: table.line - 1]
        is_fenced = sum(line.lstrip(" \t>").startswith("```") for line in above) % 2
        fence = "~~~" if is_fenced else "```"
        markup = f"{fence}{{{TABLE}}} {relative}\n{fence}"
    else:
        use = Use(TABLE, file, frozendict(), page, table.line, 1)
        try:
            markup = render_region(docs.project.at(plan), use, link_speller(docs)).rstrip("\n")
        except InputError as error:
            messages = (finding.message for finding in error.findings)
            raise UsageError(f"the new matrix has faults: {'; '.join(messages)}") from error
    margin = "".join(_MARGIN.findall(table.old)[:1])
    indented = "\n".join((margin + line).rstrip() for line in markup.split("\n"))
    plan.apply([table._replace(new=indented), *notes])


def _takes_directives(docs: Docs, page: str) -> bool:
    tree = docs.project.tree
    return any(
        paths.name(site.config_file) == "conf.py"
        and page in site.pages
        and "sphinx_dynamo" in tree.read_text(site.config_file)
        for site in docs.sites
    )

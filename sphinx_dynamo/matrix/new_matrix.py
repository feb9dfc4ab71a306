"""Starts a matrix file from a table that a page already has."""

import re

import yaml

from sphinx_dynamo.matrix.importing.matrix_data import matrix_data
from sphinx_dynamo.matrix.importing.page_cells import PageCells
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError, UsageError
from sphinx_dynamo.parsing.tables.pages import table_at
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.planned_tree import PlannedTree


class _TextDumper(yaml.SafeDumper):
    """Every scalar is read as text, so only what would be null or a merge key needs quotes."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in found if tag.endswith((":null", ":merge"))]
        for first, found in yaml.SafeDumper.yaml_implicit_resolvers.items()
    }

    def ignore_aliases(self, data: object) -> bool:
        return True


def plan_matrix(project: Project, file: str, page: str, line: int) -> PlannedTree:
    """Both paths are repository paths. Raises UsageError, as for a file that exists."""
    tree = project.tree
    if paths.suffix(file) not in YAML_SUFFIXES:
        raise UsageError(f"{file}: a matrix file ends in .yaml or .yml")
    if paths.is_outside(tree.real(file)):
        raise UsageError(f"{file} lies outside the repository")
    if tree.kind(file) or file in tree.symlinks:
        raise UsageError(f"{file} exists already")
    page = tree.real(page)
    try:
        lines = re.split(r"\r\n?|\n", tree.read_text(page))
        table = table_at(tree, page, lines, line)
    except InputError as error:
        raise UsageError(error.findings[0].message) from error
    data = matrix_data(table, PageCells(tree, page, lines, table.last_line, tree.real(file)))
    text = yaml.dump(
        data,
        Dumper=_TextDumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=2**20,
    )
    plan = PlannedTree(tree)
    plan.write(file, text)
    return plan

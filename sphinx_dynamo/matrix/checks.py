"""Every fault of the matrices that pages use, and of those uses."""

from collections.abc import Sequence

from sphinx_dynamo.matrix.uses import ROLE, TABLE, files_named
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import Finding, InputError
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import stored
lazy from sphinx_dynamo.matrix.reader import read_matrix
lazy from sphinx_dynamo.matrix.selection import select
lazy from sphinx_dynamo.matrix.views import cell_view, matrix_of


def check_matrices(project: Project, uses: Sequence[Use]) -> list[Finding]:
    findings = []
    for path in dict.fromkeys(file.path for _, file in files_named(project, uses)):
        findings += _file_findings(project, path)
    for use in uses:
        if use.name in (TABLE, ROLE):
            findings += _use_findings(project, use)
    return list(dict.fromkeys(findings))


@stored
def _file_findings(project: Project, path: str) -> list[Finding]:
    return read_matrix(project, path).findings


@stored
def _use_findings(project: Project, use: Use) -> list[Finding]:
    try:
        if use.name == TABLE:
            select(matrix_of(project, use), use, use.options)
        else:
            cell_view(project, use)
    except InputError as error:
        return [finding for finding in error.findings if finding.path == use.path]
    return []

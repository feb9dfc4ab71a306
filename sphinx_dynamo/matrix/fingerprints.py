"""Tells a build whether a matrix still shows what it showed last time."""

from sphinx_dynamo.matrix.uses import find_file
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import digest, stored
lazy from sphinx_dynamo.matrix.reader import read_matrix


def fingerprint(project: Project, use: Use) -> str:
    """A short text that changes whenever the matrix that `use` names does, for any cause."""
    file = find_file(project, use)
    return _file_fingerprint(project, file.path) if file else ""


@stored
def _file_fingerprint(project: Project, path: str) -> str:
    return digest(repr((path, read_matrix(project, path).matrix)))

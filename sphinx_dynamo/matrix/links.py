"""The links and paths that matrices hold, for the resolver to check and for moves to mend."""

from collections.abc import Sequence

from sphinx_dynamo.matrix.uses import ROLE, TABLE, candidates, files_named, find_file, written_file
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Link, LinkKind, Use
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import stored
lazy from sphinx_dynamo.matrix.reader import read_matrix


def matrix_links(project: Project, uses: Sequence[Use]) -> list[tuple[str, Link]]:
    named = files_named(project, uses)
    found: list[tuple[str, Link]] = []
    lost = [u for u in uses if u.name in (TABLE, ROLE) and u.argument and not find_file(project, u)]
    for use, file in named + [(use, candidates(use)[0]) for use in lost]:
        written = written_file(use)
        is_own = file.folder == paths.parent(use.path) and use.page and not written.startswith("/")
        base = None if is_own else file.folder
        found.append((use.path, Link(LinkKind.PATH, written, use.line, use.column, base=base)))
    for path in dict.fromkeys(file.path for _, file in named):
        found += [(path, link) for link in _links_in(project, path)]
    return list(dict.fromkeys(found))


@stored
def _links_in(project: Project, path: str) -> list[Link]:
    return read_matrix(project, path).links

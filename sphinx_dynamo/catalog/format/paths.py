"""The paths that catalog files hold, so that a move can mend them."""

from collections.abc import Iterator

from sphinx_dynamo.catalog.format.discovery import has_catalog
from sphinx_dynamo.catalog.format.loading import all_catalogs
from sphinx_dynamo.catalog.pages import page_folder
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import stored


@stored
def catalog_paths(project: Project) -> list[tuple[str, Link]]:
    """Each path, with the file that it is written in. An alias counts once, at its anchor."""
    return list(dict.fromkeys(_paths(project)))


def _paths(project: Project) -> Iterator[tuple[str, Link]]:
    for catalog in all_catalogs(project) if has_catalog(project) else ():
        for entry in (*catalog.recipes.entries.values(), *catalog.benchmarks.entries.values()):
            written = [(value, page_folder(project, entry)) for value in entry.values("page")]
            written += [(value, "") for value, _ in entry.assets]
            written = [pair for pair in written if pair[0].place not in entry.sources]
            written += [(file, "") for file in entry.sources.values() if file]
            for (text, place), folder in written:
                yield place.path, Link(LinkKind.PATH, text, place.line, place.column, base=folder)

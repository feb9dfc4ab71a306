"""Which files have changed since a commit, so that only those are compared with it."""

from sphinx_dynamo.links.sources import site_sources, summary
from sphinx_dynamo.model.site_index import Adapter, Excerpt
from sphinx_dynamo.parsing.documents import outline
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.cache import stored


@stored
def page_excerpts(docs: Docs, adapter: Adapter) -> dict[str, list[Excerpt]]:
    """What each page of a site shows, translations aside."""
    real = docs.project.tree.real
    return {
        source.page: summary(docs, source).excerpts
        for source in site_sources(docs, adapter)
        if source.file == real(source.page)
    }


@stored
def restructured_files(docs: Docs, commit: str) -> frozenset[str]:
    """The changed files, among them at least all that decide a URL or an id.

    Git is asked again only when a URL or an outline changes, so an edit to prose costs nothing.
    """
    for site in () if docs.build_cache else docs.sites:
        site.urls.listings()
        site.urls.address()
        for excerpts in page_excerpts(docs, site.adapter).values():
            for excerpt in excerpts:
                outline(docs.project.tree, excerpt)
    return frozenset(docs.project.disk.differing_files(commit))


@stored
def edited_pages(docs: Docs, adapter: Adapter, commit: str) -> list[str]:
    """The pages that show a changed file."""
    disk, pages = docs.project.disk, page_excerpts(docs, adapter)
    for excerpts in pages.values():
        for excerpt in excerpts:
            disk.stamp(excerpt.file)
    return pages_showing(pages, frozenset(disk.differing_files(commit)))


def pages_showing(pages: dict[str, list[Excerpt]], files: frozenset[str]) -> list[str]:
    return [
        page
        for page, excerpts in pages.items()
        if page in files or any(excerpt.file in files for excerpt in excerpts)
    ]

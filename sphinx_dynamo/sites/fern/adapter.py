"""Makes the index of a Fern site. Its navigation decides which files are pages, and their URLs."""

import re
from functools import partial
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import MDX, OPAQUE
from sphinx_dynamo.model.finding import WARNING
from sphinx_dynamo.model.site_index import (
    Adapter,
    Anchors,
    Configuration,
    Content,
    Navigation,
    SiteIndex,
    Source,
    Unknowns,
)
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.parsing.documents import outline
from sphinx_dynamo.parsing.markup.slugs import Numbering, github_slug
from sphinx_dynamo.sites.fern.link_syntax import FernSyntax
from sphinx_dynamo.sites.fern.navigation import entry_date
from sphinx_dynamo.sites.fern.redirects import FernRedirects, redirect_entries
from sphinx_dynamo.sites.fern.sources import FernSources
from sphinx_dynamo.sites.fern.urls import FernUrls, url_holders
from sphinx_dynamo.sites.includes import includes, read_page, read_unpublished
from sphinx_dynamo.sites.pages import generated_file, is_for_contributors, pages_of
from sphinx_dynamo.sites.scripts import link_rewriter
from sphinx_dynamo.workspace.cache import Cache, query, stored, table
from sphinx_dynamo.workspace.tree import Tree

_NOT_A_PAGE = re.compile(r"(?:^|/)(?:[_.]|snippets/|translations/)")


class FernAdapter(NamedTuple):
    sources: FernSources

    @property
    def cache(self) -> Cache:
        return self.sources.cache

    @query
    def site_index(self) -> SiteIndex:
        site = self.sources
        pages, urls = pages_of(site), FernUrls(site)
        redirects = FernRedirects(site, urls)
        return SiteIndex(
            self,
            site.root,
            site.config_file,
            site.project.settings,
            read=self._read,
            anchors=self._anchors,
            pages=pages.urls,
            page_at=pages.at,
            sources=self._pages_and_translations,
            drafts=self._drafts,
            translated_page=site.translated_page,
            companions=self._moves_of_translations,
            navigation=self._navigation,
            configuration=self._configuration,
            syntax=FernSyntax(site, redirects, self._anchors),
            urls=urls,
            redirects=redirects,
            unknown=Unknowns(
                path=partial(generated_file, site.project.tree, site.project.settings),
                links_to_files=partial(link_rewriter, site.project, "fern"),
            ),
        )

    def for_cache(self) -> Adapter:
        return self

    def at(self, tree: Tree, root: str | None = None) -> Adapter | None:
        site = FernSources(
            self.sources.project.at(tree), self.sources.root if root is None else root
        )
        return FernAdapter(site) if tree.kind(site.config_file) == "file" else None

    def _pages_and_translations(self) -> list[Source]:
        site = self.sources
        translations = [(file, site.translated_page(file)) for file in site.unlisted_files()]
        return pages_of(site).sources(self) + [Source(self, f, p) for f, p in translations if p]

    def _drafts(self) -> list[str]:
        return [file for file in self.sources.unlisted_files() if not is_for_contributors(file)]

    def _read(self, source: Source) -> Content:
        if source.page:
            return read_page(self.sources, source.file, source.page)
        return read_unpublished(self.sources.project, source, MDX, tentative=True)

    @query
    def _anchors(self, page: str) -> Anchors:
        site, tree = self.sources, self.sources.project.tree
        ids: list[str] = []
        unknown, numbering = None, Numbering()
        for shown in _sharing_a_url(site).get(page, [page]):
            if day := entry_date(shown):
                ids.append(f"{day}T00:00:00.000Z")
            for excerpt in includes(site, tree.real(shown), shown).excerpts:
                found = outline(tree, excerpt)
                if OPAQUE in found.traits or any("{{" in h.text for h in found.headings):
                    unknown = Unknown(f"{page} has a component or variable that may add ids")
                ids += found.ids
                for heading in found.headings:
                    slug = heading.explicit_id or github_slug(re.sub("---?", "", heading.text))
                    ids += [heading.explicit_id, numbering.unique(slug), github_slug(heading.text)]
                    if day:  # a changelog repeats its headings, so links name the day too
                        ids.append(f"{day}-{slug}")
        return Anchors({name: name for name in ids if name}, unknown)

    def _moves_of_translations(self, old: str, new: str) -> list[tuple[str, str]]:
        """A translation is found by its page's path."""
        root, tree = self.sources.root, self.sources.project.tree
        if not (paths.is_under(old, root) and paths.is_under(new, root)):
            return []
        pairs = [
            [paths.join(folder, paths.relative(path, root)) for path in (old, new)]
            for folder in _translation_folders(self.sources)
        ]
        return [(source, target) for source, target in pairs if tree.is_listed(source)]

    def _navigation(self) -> Navigation:
        site, walk = self.sources, self.sources.walk()
        is_whole = walk.nodes[0].place is not None and not walk.problems
        return Navigation(
            roots=[node.page for node in walk.nodes if node.page and not node.hidden]
            if is_whole
            else None,
            hidden=pages_of(site).urls,
            unpublished=[
                f for f in self._drafts() if not _NOT_A_PAGE.search(paths.relative(f, site.root))
            ],
            orphan_level=WARNING,
        )

    @stored
    def _configuration(self) -> Configuration:
        site, walk = self.sources, self.sources.walk()
        problems, holders = walk.problems + redirect_entries(site)[1], url_holders(site)
        for node in walk.nodes:
            holder = holders[node.url]
            if (
                node.page
                and node.page != holder.page
                and node.place
                and holder.place
                and node.shares_readers_with(holder)
            ):
                message = f"{node.page} is never shown: {holder.page} also has the URL {node.url}"
                problems.append(node.place.finding("url-collision", message, node.url))
        return Configuration(problems, walk.links)


@table
def _sharing_a_url(site: FernSources) -> dict[str, list[str]]:
    """For each changelog entry, the entries of the same day; for the changelog, all of them."""
    days: dict[str, list[str]] = {}
    for node in site.walk().nodes:
        if node.place is None:
            days.setdefault(node.url, []).append(node.page)
    shared = {page: pages for pages in days.values() for page in pages}
    changelogs: dict[str, list[str]] = {}
    for url, pages in days.items():
        changelogs.setdefault(url.rsplit("/", 3)[0], []).extend(pages)
    for node in site.walk().nodes:
        if node.page and node.url in changelogs:
            shared[node.page] = [node.page, *changelogs[node.url]]
    return shared


@query
def _translation_folders(site: FernSources) -> list[str]:
    top = paths.join(site.root, "translations")
    return [folder for folder in site.project.tree.folders if paths.parent(folder) == top]

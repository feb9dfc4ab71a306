"""Makes the index of a Sphinx site from its sources and the literal values of its `conf.py`."""

import contextlib
import re
from functools import partial
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import GITHUB, ORPHAN, Link, LinkKind, Toctree
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.settings import Settings
from sphinx_dynamo.model.site_index import (
    Adapter,
    Configuration,
    Content,
    Navigation,
    SiteIndex,
    Source,
)
from sphinx_dynamo.parsing.conf import Conf, read_conf_or_nothing
from sphinx_dynamo.sites.includes import read_unpublished, with_firm_references
from sphinx_dynamo.sites.pages import PageLister, pages_of
from sphinx_dynamo.sites.sphinx import anchors, docstrings, outputs
from sphinx_dynamo.sites.sphinx.external_toc import toc_file, toc_links
from sphinx_dynamo.sites.sphinx.link_syntax import SphinxSyntax
from sphinx_dynamo.sites.sphinx.redirects import SphinxRedirects, read_redirects
from sphinx_dynamo.sites.sphinx.sources import (
    SphinxSources,
    root_doc,
    source_folders,
    with_implied_markdown,
)
from sphinx_dynamo.sites.sphinx.translations import catalog_moves
from sphinx_dynamo.sites.sphinx.unknowns import labels_outside_pages, unknowns
from sphinx_dynamo.workspace.cache import Cache, query, table
from sphinx_dynamo.workspace.tree import CommitTree, Tree

_FORWARDS = re.compile(
    rb"""http-equiv=["']?[Rr]efresh|window\.location(?:\.href ?= ?|\.replace\()["']https?:"""
)


class SphinxAdapter(NamedTuple):
    sources: SphinxSources

    @property
    def cache(self) -> Cache:
        return self.sources.cache

    @query
    def site_index(self) -> SiteIndex:
        site = self.sources
        return self.index_of(site)._replace(
            drafts=self._drafts,
            companions=partial(catalog_moves, site),
            docstring_files=partial(docstrings.files_with_links, site),
            labels_outside_pages=partial(labels_outside_pages, site),
            labels=anchors.labels(site),
            headings=anchors.headings(site),
            navigation=self._navigation,
            unknown=unknowns(site),
        )

    def index_of(self, lister: PageLister) -> SiteIndex:
        """The parts of the index that a build's adapter shares, for the pages of `lister`."""
        site, pages = self.sources, pages_of(lister)
        urls = outputs.SphinxUrls(site, lister)
        redirects = SphinxRedirects(site, pages, urls)
        return SiteIndex(
            self,
            site.root,
            site.conf.path,
            _with_suppressed_rules(site.settings, site.conf),
            read=self._read,
            anchors=partial(anchors.anchors, site),
            pages=pages.urls,
            page_at=pages.at,
            sources=partial(pages.sources, self),
            configuration=partial(_configuration, site, lister),
            syntax=SphinxSyntax(site, redirects, partial(outputs.other_output, site)),
            urls=urls,
            redirects=redirects,
        )

    def for_cache(self) -> Adapter:
        return self

    def at(self, tree: Tree, root: str | None = None) -> Adapter | None:
        site = self.sources
        path = site.conf.path if root is None else paths.join(root, "conf.py")
        if tree.kind(path) != "file":
            return None
        conf = with_implied_markdown(tree, read_conf_or_nothing(tree, path))
        folders = [site.root] if root is None else source_folders(tree, conf)
        if len(folders) > 1:
            folders = [folder for folder in folders if paths.name(folder) == paths.name(site.root)]
        if not folders:
            return None
        # Half way through planning a move, the catalog is not fit to be read.
        generate = site.generate_pages if isinstance(tree, CommitTree) else None
        project = site.project.at(tree)
        return SphinxAdapter(SphinxSources(project, folders[0], conf, site.settings, generate))

    def _read(self, source: Source) -> Content:
        site = self.sources
        if not source.page:
            return read_unpublished(site.project, source, site.dialect(source.file) or GITHUB, True)
        content = site.scan(source.file, source.page)
        # With computed exclusions, the file may only be a part of a page that defines more names.
        is_whole = site.conf.knows("exclude_patterns")
        if is_whole and site.conf.names.isdisjoint(("rst_prolog", "rst_epilog", "*")):
            content = with_firm_references(site.project.tree, content)
        if source.file.endswith(".md") and site.conf.has_extension("m2r", "m2r2"):
            # These read reStructuredText's links in Markdown too.
            content.links[:] = [pair for pair in content.links if not pair[1].mistake]
        for name in _generated_below(site).get(source.page, ()):
            entry = Link(LinkKind.TOCTREE, f"/{name}", 1, 1, "", True, toctree=Toctree(0, True))
            content.links.append((source.file, entry))
        return content

    def _drafts(self) -> list[str]:
        """Excluded reStructuredText, such as a template, is still written for Sphinx."""
        root, tree = self.sources.root, self.sources.project.tree
        return [file for file in tree.files_under(root) if root and file.endswith(".rst")]

    def _navigation(self) -> Navigation:
        site = self.sources
        root = pages_of(site).by_url.get(root_doc(site.conf))
        is_external = toc_file(site.project.tree, site.conf, site.root)
        is_known = not (is_external or self.site_index().unknown.navigation)
        return Navigation(
            [root] if root and is_known else None,
            shows_hidden=sidebar_shows_hidden(site.conf),
            is_standalone=self._is_standalone,
        )

    def _is_standalone(self, page: str) -> bool:
        is_marked = ORPHAN in anchors.page_outline(self.sources, page).traits
        return is_marked or needs_no_entry(self.sources, page)


def sidebar_shows_hidden(conf: Conf) -> bool:
    """Themes name the option `includehidden`, or that with `sidebar_` or `globaltoc_` before it."""
    return not any(
        str(name).endswith("includehidden") and str(value).lower() in ("false", "0")
        for name, value in conf.get("html_theme_options", dict, {}).items()
    )


def needs_no_entry(site: SphinxSources, page: str) -> bool:
    """Whether nothing needs to lead to a page: it forwards an old URL, or it is `404`, which
    hosts show for any missing URL."""
    with contextlib.suppress(InputError):
        if _FORWARDS.search(site.project.tree.read_bytes(page)):
            return True
    return site.docname(page) == "404"


def _configuration(site: SphinxSources, lister: PageLister) -> Configuration:
    tree = site.project.tree
    toc = toc_file(tree, site.conf, site.root)
    return Configuration(
        problems=[*read_redirects(site)[1], *outputs.url_collisions(site, pages_of(lister))],
        links=[(toc, link) for link in toc_links(tree, toc)] if toc else [],
        symlinks=[file for file in site.files() if file in tree.symlinks],
    )


def _with_suppressed_rules(settings: Settings, conf: Conf) -> Settings:
    """`suppress_warnings` switches rules off in `check` too."""
    suppressed = conf.strings("suppress_warnings")
    if "dynamo" in suppressed or "dynamo.*" in suppressed:
        return settings._replace(suppressed=("*",))
    rules = (name.removeprefix("dynamo.") for name in suppressed if name.startswith("dynamo."))
    return settings._replace(suppressed=tuple(rules))


@table
def _generated_below(site: SphinxSources) -> dict[str, list[str]]:
    """The names of the generated pages that each page lists."""
    below: dict[str, list[str]] = {}
    for name, parent in site.generated_pages().items():
        below.setdefault(parent, []).append(name)
    return below

"""Makes the index of a Sphinx site from its running build: the doctrees are the truth."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import partial

from sphinx.application import Sphinx

from sphinx_dynamo.engine.generated_pages import recipe_pages, sites_of
from sphinx_dynamo.extension.links import built_names, built_output
from sphinx_dynamo.extension.state import PageRecord, builds, project_of, records, site_root
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Finding, Place
from sphinx_dynamo.model.hosting import Hosting
from sphinx_dynamo.model.site_index import (
    Adapter,
    Anchors,
    Configuration,
    Content,
    Excerpt,
    Label,
    Navigation,
    Origin,
    SiteIndex,
    Source,
    Unknowns,
)
from sphinx_dynamo.model.urls import Listing
from sphinx_dynamo.parsing.conf import Conf
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.includes import cycle_findings, includes
from sphinx_dynamo.sites.pages import pages_of
from sphinx_dynamo.sites.sphinx.adapter import SphinxAdapter, needs_no_entry, sidebar_shows_hidden
from sphinx_dynamo.sites.sphinx.link_syntax import SphinxSyntax
from sphinx_dynamo.sites.sphinx.sources import SphinxSources
from sphinx_dynamo.workspace.cache import Cache, query, table
from sphinx_dynamo.workspace.remotes import find_hosting
from sphinx_dynamo.workspace.tree import Tree


class BuiltSite:
    """The adapter for one build. Nothing asks for its pages until Sphinx has read them all."""

    __slots__ = ("app", "cache", "docs", "env", "project", "root", "sources", "tree")

    def __init__(self, app: Sphinx) -> None:
        self.app, self.env, self.cache = app, app.env, Cache()
        self.project = project = project_of(app.env)
        self.tree, self.root = project.disk, site_root(app.env)
        values = {option.name: option.value for option in app.config}
        values["extensions"] = list(app.config.extensions)
        conf = Conf(builds[app.env].conf_path, values)
        self.sources = SphinxSources(project, self.root, conf, project.settings, None, self.cache)
        self.docs = Docs(project, (self,), None, self.cache, sites_of)

    @query
    def site_index(self) -> SiteIndex:
        shared = SphinxAdapter(self.sources).index_of(self)
        return shared._replace(
            adapter=self,
            read=self._read,
            anchors=self._anchors,
            sources=partial(pages_of(self).sources, self),
            labels=_labels(self),
            navigation=self._navigation,
            configuration=lambda: self._with_url_collisions(shared.configuration()),
            syntax=SphinxSyntax(self.sources, shared.redirects, partial(built_output.served, self)),
            unknown=Unknowns(name=partial(built_names.resolved_by_sphinx, self), placeholders=None),
        )

    def for_cache(self) -> Adapter:
        site = self.sources._replace(conf=Conf(self.sources.conf.path, {}), build_cache=None)
        return SphinxAdapter(site._replace(generate_pages=recipe_pages))

    def at(self, tree: Tree, root: str | None = None) -> Adapter | None:
        return self.for_cache().at(tree, root)

    @property
    def pages(self) -> Mapping[str, str]:
        """Each page's document name."""
        return pages_of(self).urls

    @property
    @query
    def hosting(self) -> Hosting | None:
        """The repository's web address, with links to the commit that is being built."""
        return find_hosting(self.tree.git, self.project.settings)

    @query
    def listings(self) -> list[Listing]:
        return [Listing(self.page_path(name), name) for name in sorted(self.env.found_docs)]

    def record(self, page: str) -> PageRecord:
        return records(self.env).get(self.pages.get(page, "")) or PageRecord()

    def page_path(self, docname: str) -> str:
        """A generated page, whose source is elsewhere, has the path that its name implies."""
        source = self.env.doc2path(docname, False).as_posix()
        return paths.join(self.root, source if source.startswith(docname) else f"{docname}.md")

    @query
    def origin_of(self, docname: str) -> Origin:
        page = self.page_path(docname)
        return Origin(self.tree.real(page), page)

    def files_named(self, docname: str) -> list[str]:
        """The files that a document name may stand for. MyST names even those outside the site."""
        if docname in self.env.found_docs:
            return [self.origin_of(docname).page]
        stem = self.tree.path_of(self.env.srcdir / docname)
        return sorted(
            (stem + suffix for suffix in self.sources.suffixes), key=lambda f: not self.tree.kind(f)
        )

    def file_of(self, source: str | None, origin: Origin) -> str | None:
        """The repository file behind a node's source; None for another project's docstring."""
        if source == f"{self.tree.root}/{origin.file}":
            return origin.file
        file = self._file_at(str(source))
        if "docstring of " in str(source) and not self.tree.is_listed(file):
            return None
        return file if file and self.tree.kind(origin.file) else origin.file

    @query
    def _file_at(self, source: str) -> str:
        location = re.sub(r":docstring of .*|:\w+:<translated>$", "", source)
        return self.tree.real(self.tree.path_of(location)) if os.path.isfile(location) else ""

    def _read(self, source: Source) -> Content:
        record, (_, file, page, _) = self.record(source.page), source
        excerpts, cycles = [Excerpt(file, self.sources.dialect(page) or "")], []
        if record.may_include:
            excerpts = includes(self.sources, file, page).excerpts
            cycles = cycle_findings(self.sources, file, page)
        return Content(excerpts, record.links, record.uses, cycles, record.ignores)

    @query
    def _anchors(self, page: str) -> Anchors:
        ids = _labels_by_page(self).get(page, {}) | self.record(page).anchors
        return Anchors(ids, html_ids=frozenset(ids.values()))

    def _navigation(self) -> Navigation:
        included = set().union(*self.env.included.values())

        def is_standalone(page: str) -> bool:
            docname = self.pages[page]
            mark = str(self.env.metadata.get(docname, {}).get("orphan", "false")).lower()
            is_marked = docname in included or mark not in ("false", "no")
            return is_marked or needs_no_entry(self.sources, page)

        return Navigation(
            [self.page_path(self.app.config.root_doc)],
            shows_hidden=sidebar_shows_hidden(self.sources.conf),
            is_standalone=is_standalone,
            other_links=partial(built_names.pages_referred_to, self),
        )

    def _with_url_collisions(self, configuration: Configuration) -> Configuration:
        return configuration._replace(
            problems=[*configuration.problems, *self._dirhtml_collisions()]
        )

    def _dirhtml_collisions(self) -> Iterator[Finding]:
        holders: dict[str, str] = {}
        for page, name in self.listings() if self.app.builder.name == "dirhtml" else ():
            holder = holders.setdefault(self.app.builder.get_target_uri(name), page)
            if holder != page:
                message = f"has the same URL as {holder} under dirhtml, so one of them is lost"
                yield Place(page).finding("url-collision", message, holder)


@table
def _labels(site: BuiltSite) -> dict[str, Label]:
    domain, pages = site.env.domains.standard_domain, dict(pages_of(site).by_url.items())
    targets = {name: target[:2] for name, target in domain.labels.items()} | domain.anonlabels
    return {
        name: Label(pages[doc], anchor) for name, (doc, anchor) in targets.items() if doc in pages
    }


@query
def _labels_by_page(site: BuiltSite) -> dict[str, dict[str, str]]:
    pages: dict[str, dict[str, str]] = {}
    for name, label in _labels(site).items():
        pages.setdefault(label.page, {})[name] = label.id
    return pages


def built_site(app: Sphinx) -> BuiltSite:
    """The one adapter of the running build."""
    build = builds[app.env]
    if not isinstance(build.site, BuiltSite):
        build.site = BuiltSite(app)
    return build.site

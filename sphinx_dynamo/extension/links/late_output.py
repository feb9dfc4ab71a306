"""What extensions and `conf.py` add to the output, after the links have been resolved."""

import os
import time

from sphinx.application import Sphinx

from sphinx_dynamo.extension.links.built_site import BuiltSite
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import Address
from sphinx_dynamo.model.document import LinkKind
from sphinx_dynamo.model.finding import Finding
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.sites.sphinx import outputs


class LateOutput:
    def __init__(self) -> None:
        self._start = time.time()
        self._pages: set[str] = set()
        """The names of pages with no source, such as a blog's."""

    def note_page(self, app: Sphinx, name: str, *_: object) -> None:
        if name not in app.env.found_docs:
            self._pages.add(name)

    def answers(self, site: BuiltSite, finding: Finding) -> bool:
        page = finding.rule == "link-missing" and site.site_index().page_at(finding.path)
        if not page or site.app.builder.format != "html":
            return False
        path = Address.parse(LinkKind.URL, finding.target).path
        prefix = site.site_index().syntax.own_prefix(path) or ""
        url = (
            outputs.output_path(path, prefix, site.sources.base_url, Origin(page, page), site.root)
            or ""
        )
        names = (url.removesuffix(".html"), paths.join(url, "index"))
        if not self._pages.isdisjoint(names):
            return True
        if any(map(site.site_index().redirects.matching, names)):
            return False  # a redirect's page is written late too, but the link rules judge it
        if not (prefix or path.startswith("/")):  # under `dirhtml` a page is a folder deeper
            here = site.app.builder.get_target_uri(site.pages[page])
            url = paths.join(paths.parent(here), path)
        return self._was_written(site, paths.join(url, "index.html") if path.endswith("/") else url)

    def _was_written(self, site: BuiltSite, url: str) -> bool:
        """An older file may be left from a page that is gone."""
        file = site.app.outdir / url
        is_there = not paths.is_outside(url) and os.path.isfile(file)
        return is_there and file.stat().st_mtime >= self._start

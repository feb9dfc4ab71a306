"""The redirect table of a Sphinx site. A URL here is a document name."""

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import END_OF_FILE, Edit, Finding, InputError
from sphinx_dynamo.model.urls import Listing, Redirect, RedirectTable
from sphinx_dynamo.parsing.conf import Conf
from sphinx_dynamo.parsing.yaml.editing import append_pair, remove_lines, scalar
from sphinx_dynamo.parsing.yaml.loader import Table, load_yaml
from sphinx_dynamo.sites.site import Site
from sphinx_dynamo.sites.sphinx.redirect_files import GONE, foreign_redirects, read_redirect_file
from sphinx_dynamo.sites.sphinx.sources import PAGE_SETTINGS, own_folder, source_dialects


class SphinxRedirects(RedirectTable):
    advice_for_lost_page = "in redirects.yaml, give it a destination or the word gone"

    def __init__(self, site: Site, conf: Conf) -> None:
        super().__init__(site.served)
        self._site, self._conf = site, conf
        settings = ("redirects", "rediraffe_redirects", "dynamo_redirects", *PAGE_SETTINGS)
        self.is_known = conf.knows(*settings)

    @property
    def file(self) -> str:
        site, folder = self._site, own_folder(self._site, self._conf)
        usual = [paths.join(folder, f"redirects.{end}") for end in ("yaml", "yml")]
        return site.settings.redirects or next(filter(site.tree.kind, usual), usual[0])

    def _read(self) -> tuple[list[Redirect], list[Finding]]:
        site, suffixes = self._site, tuple(source_dialects(self._conf))
        own, problems = read_redirect_file(site.tree, self.file, suffixes)
        try:
            own += foreign_redirects(site.tree, self._conf, site.root, suffixes)
        except InputError as error:
            problems += error.findings
        return own, problems

    def entries(self) -> list[Redirect]:
        return self._site.once("redirects", self._read)[0]

    def problems(self) -> list[Finding]:
        return self._site.once("redirects", self._read)[1]

    def matching(self, url: str) -> Redirect | None:
        by_source = self._site.once("sources", lambda: {r.source: r for r in self.entries()[::-1]})
        return by_source.get(url)

    def page_hidden_by(self, redirect: Redirect) -> str | None:
        served = self._site.served(redirect.source)
        return served.page if served else None

    def spell_source(self, lost: Listing) -> str:
        stem = paths.without_suffix(lost.page, tuple(source_dialects(self._conf)))
        return lost.url + lost.page.removeprefix(stem)

    def spell_destination(self, path: str, old_url: str) -> str | None:
        if page := self._site.page_at(path):
            return paths.relative(page, self._site.root).replace("%", "%25").replace("#", "%23")
        hosting = self._site.project.hosting
        return hosting.file_url(path, ref=hosting.branch) if hosting else GONE

    def add(self, lost: Listing, destination: str) -> list[Edit]:
        source, table = self.spell_source(lost), self._table()
        if table is not None:
            return append_pair(table, source, destination)
        return [Edit(self.file, END_OF_FILE, 1, "", f"{scalar(source)}: {scalar(destination)}\n")]

    def remove(self, redirect: Redirect) -> list[Edit]:
        table = self._table()
        if redirect.destination_place is None or table is None or table.is_flow:
            return []
        lines = (redirect.place.line, redirect.destination_place.line)
        return [remove_lines(self._site.tree.read_text(self.file), self.file, *lines)]

    def _table(self) -> Table | None:
        def load() -> Table | None:
            node = (
                load_yaml(self._site.tree, self.file, [])
                if self._site.tree.kind(self.file)
                else None
            )
            return node if isinstance(node, Table) else None

        return self._site.once("redirect-table", load)

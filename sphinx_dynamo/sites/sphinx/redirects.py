"""The redirect table of a Sphinx site. A URL here is a document name."""

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import END_OF_FILE, Edit, Finding, InputError
from sphinx_dynamo.model.urls import Listing, Redirect, RedirectTable, Urls
from sphinx_dynamo.parsing.yaml.editing import append_pair, remove_flow_entry, remove_lines, scalar
from sphinx_dynamo.parsing.yaml.loader import Table, load_yaml
from sphinx_dynamo.sites.pages import Pages
from sphinx_dynamo.sites.sphinx.redirect_files import GONE, foreign_redirects, read_redirect_file
from sphinx_dynamo.sites.sphinx.sources import SphinxSources
from sphinx_dynamo.workspace.cache import query, stored, table


class SphinxRedirects(RedirectTable):
    __slots__ = ("_pages", "_site")

    advice_for_lost_page = "in redirects.yaml, give it a destination or the word gone"

    def __init__(self, site: SphinxSources, pages: Pages, urls: Urls) -> None:
        super().__init__(urls)
        self._site, self._pages = site, pages

    def entries(self) -> list[Redirect]:
        return read_redirects(self._site)[0]

    def matching(self, url: str) -> Redirect | None:
        return _by_source(self._site).get(url)

    def page_hidden_by(self, redirect: Redirect) -> str | None:
        return self._pages.by_url.get(redirect.source)

    def spell_source(self, lost: Listing) -> str:
        stem = paths.without_suffix(lost.page, self._site.suffixes)
        return lost.url + lost.page.removeprefix(stem)

    def spell_destination(self, path: str, old_url: str) -> str | None:
        if page := self._pages.at(path):
            return paths.relative(page, self._site.root).replace("%", "%25").replace("#", "%23")
        hosting = self._site.project.hosting
        return hosting.file_url(path, ref=hosting.branch) if hosting else GONE

    def add(self, lost: Listing, destination: str) -> list[Edit]:
        source, mapping = self.spell_source(lost), _mapping(self._site)
        if mapping is not None:
            return append_pair(mapping, source, destination)
        line = f"{scalar(source)}: {scalar(destination)}\n"
        return [Edit(redirect_file(self._site), END_OF_FILE, 1, "", line)]

    def remove(self, redirect: Redirect) -> list[Edit]:
        mapping, file = _mapping(self._site), redirect_file(self._site)
        if redirect.destination_place is None or mapping is None:
            return []
        if mapping.is_flow:
            end = mapping[redirect.written_source].end_place
            return [remove_flow_entry(self._site.project.tree.read_text(file), redirect.place, end)]
        lines = (redirect.place.line, redirect.destination_place.line)
        return [remove_lines(self._site.project.tree.read_text(file), file, *lines)]


def redirect_file(site: SphinxSources) -> str:
    """The path of the site's own redirect file, which need not exist."""
    usual = [paths.join(site.own_folder, f"redirects.{end}") for end in ("yaml", "yml")]
    return site.settings.redirects or next(filter(site.project.tree.kind, usual), usual[0])


@stored
def read_redirects(site: SphinxSources) -> tuple[list[Redirect], list[Finding]]:
    """The redirects of that file and of other extensions, and the faults in them."""
    redirects, problems = read_redirect_file(site.project.tree, redirect_file(site), site.suffixes)
    try:
        redirects += foreign_redirects(site.project.tree, site.conf, site.root, site.suffixes)
    except InputError as error:
        problems += error.findings
    return redirects, problems


@table
def _by_source(site: SphinxSources) -> dict[str, Redirect]:
    return {redirect.source: redirect for redirect in reversed(read_redirects(site)[0])}


@query
def _mapping(site: SphinxSources) -> Table | None:
    tree, file = site.project.tree, redirect_file(site)
    node = load_yaml(tree, file, []) if tree.kind(file) else None
    return node if isinstance(node, Table) else None

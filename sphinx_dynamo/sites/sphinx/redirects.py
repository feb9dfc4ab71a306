"""The redirect table of a Sphinx site. A URL here is a document name."""

import contextlib

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import END_OF_FILE, Edit, Finding, InputError, Place
from sphinx_dynamo.model.urls import Listing, Redirect, RedirectTable, Urls
from sphinx_dynamo.parsing.yaml.editing import append_pair, remove_flow_entry, remove_lines, scalar
from sphinx_dynamo.parsing.yaml.loader import Table, load_yaml
from sphinx_dynamo.sites.pages import Pages
from sphinx_dynamo.sites.sphinx.redirect_files import (
    GONE,
    foreign_redirects,
    read_redirect_file,
    wildcard_loops,
)
from sphinx_dynamo.sites.sphinx.sources import SphinxSources
from sphinx_dynamo.workspace.cache import query, stored, table
from sphinx_dynamo.workspace.tree import Tree


class SphinxRedirects(RedirectTable):
    __slots__ = ("_pages", "_site")

    advice_for_lost_page = "in redirects.yaml, give it a destination or the word gone"

    def __init__(self, site: SphinxSources, pages: Pages, urls: Urls) -> None:
        super().__init__(urls)
        self._site, self._pages = site, pages

    def entries(self) -> list[Redirect]:
        return read_redirects(self._site)[0]

    def matching(self, url: str) -> Redirect | None:
        by_source = _by_source(self._site)
        if found := by_source.get(url):
            return found
        for folder in (url, *paths.ancestors(url)):
            found = by_source.get(folder + "/")
            if found and found.destination is None:
                return found
            # A folder may move into a subfolder of itself.
            if found and not (_is_nested(found) and url.startswith(found.destination or "")):
                return found._replace(destination=_moved(url, folder, found.destination or ""))
        return None

    def expand(self, redirect: Redirect) -> list[Redirect] | None:
        if redirect.destination is None or not self.has_wildcards(redirect.source):
            return None
        return [
            redirect._replace(source=old, destination=new)
            for old, new in self._served_by(redirect, {redirect.source})
        ]

    def _served_by(self, folder: Redirect, seen: set[str]) -> list[tuple[str, str]]:
        """Each URL that a folder's redirect may serve, with the one that it leads to."""
        new = (folder.destination or "").rstrip("/")
        urls = dict.fromkeys(self._pages.by_url)
        for other in self.entries():
            if not self.has_wildcards(other.source):
                urls[other.source] = None
            elif other.destination and other.source not in seen and _overlap(other.source, new):
                urls |= {old: None for old, _ in self._served_by(other, seen | {other.source})}
        below = (url for url in urls if url != new and paths.is_under(url, new))
        return [(_moved(url, new, folder.source), url) for url in below]

    def of_heading(self, url: str, fragment: str) -> Redirect | None:
        found = _by_old_id(self._site).get(fragment, ())
        here = (redirect for redirect in found if redirect.source == url)
        moved_here = (
            redirect
            for redirect in found
            if (served := self.follow(redirect.source).served) and served.url == url
        )
        return next(here, None) or next(moved_here, None)

    def has_wildcards(self, url: str | None) -> bool:
        return bool(url and url.endswith("/"))

    def as_prefix(self, redirect: Redirect) -> tuple[str, str | None, bool] | None:
        is_empty = not any(url.startswith(redirect.source) for url in self._pages.by_url)
        folder = f"{self._urls.address().base}/{redirect.source}"
        return (folder, None, False) if is_empty and redirect.destination is None else None

    def page_hidden_by(self, redirect: Redirect) -> str | None:
        return self._pages.by_url.get(redirect.source)

    def spell_source(self, lost: Listing) -> str:
        """The name of the old source file, or of the HTML where another generator made that."""
        suffixes = (*self._site.suffixes, ".md", ".rst")
        stem = paths.without_suffix(lost.page, suffixes)
        is_source = lost.page.endswith(suffixes) and f"/{stem}".endswith(f"/{lost.url}")
        return lost.url + (lost.page.removeprefix(stem) if is_source else ".html")

    def spell_destination(self, path: str, old_url: str) -> str | None:
        if page := self._pages.at(path):
            return paths.relative(page, self._site.root).replace("%", "%25").replace("#", "%23")
        hosting = self._site.project.hosting
        return hosting.file_url(path, ref=hosting.branch) if hosting else GONE

    def add(self, lost: Listing, destination: str) -> list[Edit]:
        return self._append(self.spell_source(lost), destination)

    def add_heading(
        self, old: Listing, old_id: str, page: str, new_id: str, heading: Place
    ) -> list[Edit]:
        destination = f"{self.spell_destination(page, old.url)}#{new_id}".removesuffix("#")
        return self._append(f"{self.spell_source(old)}#{old_id}", destination)

    def _append(self, source: str, destination: str) -> list[Edit]:
        mapping = _mapping(self._site)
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


def _moved(url: str, old_folder: str, new_folder: str) -> str:
    return paths.join(new_folder.rstrip("/"), url.removeprefix(old_folder).lstrip("/"))


def _is_nested(folder: Redirect) -> bool:
    return (folder.destination or "").startswith(folder.source)


def _overlap(one: str, other: str) -> bool:
    return paths.is_under(one.rstrip("/"), other) or paths.is_under(other, one.rstrip("/"))


def redirect_file(site: SphinxSources) -> str:
    """The path of the site's own redirect file, which need not exist."""
    usual = [paths.join(site.own_folder, f"redirects.{end}") for end in ("yaml", "yml")]
    tree = site.project.tree
    ours = [file for file in usual if not _is_for_read_the_docs(tree, file)] or usual
    return site.settings.redirects or next(filter(tree.kind, ours), ours[0])


def _is_for_read_the_docs(tree: Tree, file: str) -> bool:
    """Some projects keep the redirects of that host's dashboard in a file of the same name."""
    with contextlib.suppress(InputError):
        return tree.kind(file) == "file" and b" from_url:" in tree.read_bytes(file)
    return False


@stored
def read_redirects(site: SphinxSources) -> tuple[list[Redirect], list[Finding]]:
    """The redirects of that file and of other extensions, and the faults in them."""
    redirects, problems = read_redirect_file(site.project.tree, redirect_file(site), site.suffixes)
    try:
        redirects += foreign_redirects(site.project.tree, site.conf, site.root, site.suffixes)
        if site.conf.get("redirects", dict, {}):
            docnames = [listing.url for listing in site.listings()]
            problems += wildcard_loops(site.project.tree, site.conf, docnames)
    except InputError as error:
        problems += error.findings
    return redirects, problems


@table
def _by_source(site: SphinxSources) -> dict[str, Redirect]:
    of_pages = [each for each in reversed(read_redirects(site)[0]) if not each.source_fragment]
    # Under dirhtml, another extension's redirect of `a/` serves the URL of `a/index` too.
    of_indexes = {
        f"{each.source}/index": each
        for each in of_pages
        if each.written_source.endswith("/") and each.destination_place is None
    }
    return of_indexes | {each.source: each for each in of_pages}


@table
def _by_old_id(site: SphinxSources) -> dict[str, list[Redirect]]:
    found: dict[str, list[Redirect]] = {}
    for redirect in read_redirects(site)[0]:
        if redirect.source_fragment:
            found.setdefault(redirect.source_fragment, []).append(redirect)
    return found


@query
def _mapping(site: SphinxSources) -> Table | None:
    tree, file = site.project.tree, redirect_file(site)
    node = load_yaml(tree, file, []) if tree.kind(file) else None
    return node if isinstance(node, Table) else None

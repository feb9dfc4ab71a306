"""How Fern reads the target of a link: as a page's file, or else as a URL."""

import re
from collections.abc import Callable, Sequence
lazy from urllib.parse import urljoin, urlsplit

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import Address, Route
from sphinx_dynamo.model.document import CLICKABLE, Link, LinkKind
from sphinx_dynamo.model.finding import Doubt
from sphinx_dynamo.model.site_index import Anchors, LinkSyntax, Origin
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.model.urls import RedirectTable, Served
from sphinx_dynamo.sites.fern.navigation import PAGE_SUFFIXES
from sphinx_dynamo.sites.fern.redirect_rules import normal_url
from sphinx_dynamo.sites.fern.redirects import redirect_entries
from sphinx_dynamo.sites.fern.sources import FernSources
from sphinx_dynamo.sites.fern.urls import FernUrls, nodes_by_url, urls_by_shared_page
from sphinx_dynamo.sites.pages import pages_of
from sphinx_dynamo.sites.scripts import doubt_about_files
from sphinx_dynamo.workspace.cache import query


class FernSyntax(LinkSyntax):
    __slots__ = ("_anchors", "_redirects", "_site")

    def __init__(
        self, site: FernSources, redirects: RedirectTable, anchors: Callable[[str], Anchors]
    ) -> None:
        self._site, self._redirects, self._anchors = site, redirects, anchors

    def routes(self, kind: str, path: str, origin: Origin) -> list[Route]:
        return self._site.routes(kind, path, origin)

    def own_prefix(self, url: str) -> str | None:
        scheme, _, rest = url.partition("://")
        www = "www." if rest.startswith("www.") else ""
        for prefix in self._site.address().prefixes:
            written = www + prefix.removeprefix("www.")
            if rest.startswith(written) and rest[len(written) :][:1] in "/#?":
                return f"{scheme}://{written}"
        return None

    def doubt(self, address: Address, prefix: str, files: Sequence[str]) -> Doubt | None:
        site, path = self._site, address.path
        if prefix or paths.suffix(path) or not path.startswith("/"):
            return (
                doubt_about_files(site.project, site.root, list(files))
                if paths.suffix(path)
                else None
            )
        base, top = site.address().base, "/" + path.split("/")[1]
        if base == "/" or top in _first_segments(site) or (base + "/").startswith(top + "/"):
            return None
        reason = f"it lies outside {base}, where the host may serve other things"
        return Doubt(top, f'{reason}; if so, add {{target = "{top}*"}} to the setting ignore')

    def publishes(self, link: Link, address: Address, page: str | None) -> bool:
        is_rewritten = link.kind != LinkKind.DEFINITION and not address.query
        is_file_link = is_rewritten and address.path.endswith(PAGE_SUFFIXES)
        return bool(page and is_file_link)

    def _requested_urls(self, path: str, origin: Origin, prefix: str) -> list[str]:
        base = self._site.address().base
        if prefix:
            return [normal_url(f"{base}/{path[len(prefix) :].lstrip('/')}")]
        here = nodes_by_url(self._site).get(pages_of(self._site).urls.get(origin.page, ""))
        if not path.startswith("/"):
            return [_resolved(here.url, path)] if here else []
        fronts = [here.version if here and here.version else base, base, ""]
        return list(dict.fromkeys(normal_url(front + path) for front in fronts))

    def serve(self, link: Link, address: Address, origin: Origin, prefix: str) -> Served | None:
        if address.path.endswith(PAGE_SUFFIXES) and not (prefix or address.path.startswith("/")):
            return None
        requested = self._requested_urls(address.path, origin, prefix)
        served = next(filter(None, map(self._answer, requested)), None)
        if served and not (prefix or address.path.startswith("/")):
            # A page that is shown at several URLs needs its relative links to work from each.
            others = urls_by_shared_page(self._site).get(origin.page, ())
            if not all(self._answer(_resolved(url, address.path)) for url in others):
                return None
        if (
            served
            and address.fragment
            and served.url
            and served.url not in nodes_by_url(self._site)
        ):
            return Served(unknown=Unknown("Fern generates the ids of that page"))
        return served

    def _answer(self, url: str) -> Served | None:
        # Any page is also served as Markdown, at its URL with `.md`.
        for form in dict.fromkeys((url, re.sub(r"\.mdx?$", "", url))):
            chain, served, *_ = self._redirects.follow(form)
            if served:
                return served._replace(url="") if chain else served
        return None

    def reads_as_url(self, link: Link, address: Address) -> bool:
        is_click = link.kind in CLICKABLE
        return is_click and not re.search(r"\.[a-z]\w*$", address.path)

    def similar_url(self, link: Link, address: Address, origin: Origin, prefix: str) -> str | None:
        for url in self._requested_urls(address.path, origin, prefix):
            known = _sorted_urls(self._site) + FernUrls(self._site).endpoint_urls(url)
            above = self._redirects.follow(paths.parent(url) or "/").served
            if above and above.page and paths.name(url) in self._anchors(above.page).ids:
                return f"{above.url}#{paths.name(url)}"
            if self._redirects.matching(url):
                known = [other for other in known if other != url]  # the redirect hides it
            same_end = [other for other in known if paths.name(other) == paths.name(url)]
            if near := nearest(url, same_end, cutoff=60) or nearest(url, known, cutoff=90):
                return near
        return None


def _resolved(page_url: str, path: str) -> str:
    return normal_url(urlsplit(urljoin(page_url, "./" + path)).path)


@query
def _sorted_urls(site: FernSources) -> list[str]:
    return sorted(nodes_by_url(site))


@query
def _first_segments(site: FernSources) -> set[str]:
    """How the site's URLs, old and new, start after the base path and after a version."""
    depth = len(site.address().base.rstrip("/").split("/"))
    urls = [*nodes_by_url(site), *(redirect.source for redirect in redirect_entries(site)[0])]
    return {"/" + segment for url in urls for segment in url.split("/")[depth : depth + 2]}

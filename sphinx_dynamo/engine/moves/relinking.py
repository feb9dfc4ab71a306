"""What each link must say after a move, in the style in which it was written."""

from collections.abc import Mapping

from sphinx_dynamo.engine.moves.requests import Moves
from sphinx_dynamo.links.lookup import INDEX_NAMES
from sphinx_dynamo.links.outcome import ELSEWHERE, FOLDER, PAGE, Outcome
from sphinx_dynamo.links.repairs import respell, route_for_every_page
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import SCHEME, Route
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.site_index import Origin, SiteIndex
from sphinx_dynamo.model.urls import Listing
from sphinx_dynamo.workspace.tree import Tree


class Relinker:
    """Spells links for the time after a move. Each method gives None for one that may stay."""

    def __init__(
        self, tree: Tree, moves: Moves, sites: Mapping[SiteIndex, SiteIndex | None]
    ) -> None:
        """`sites` gives each site as it will be."""
        self._tree, self._moves, self._sites = tree, moves, sites
        self._listings = {site: set(site.urls.listings()) for site in sites}

    def of_path(self, origin: Origin, link: Link, outcome: Outcome) -> str | None:
        if link.kind == LinkKind.GLOB:
            return self._of_glob(origin, link)
        after, address = self._moves.after, outcome.address
        if outcome.route is None or address is None or outcome.named is None:
            return None
        prefix = outcome.route.prefix
        if "://" in prefix and any(
            s.syntax.own_prefix(prefix) and s.urls.is_release(prefix) for s in self._sites
        ):
            return None  # the release has the page at its old URL, and the next one redirects it
        route = self._new_route(outcome.route)
        target = self._new_target(link, outcome, outcome.named)
        # Sphinx forgives a `../` too many, but a move should not leave one.
        was_exact = outcome.named in outcome.route._replace(top=None).candidates(address.path)
        if target in (route._replace(top=None) if was_exact else route).candidates(address.path):
            return None
        if route.base != outcome.route.base and origin.site:
            root = self._new_base(origin.site.root)
            route = route_for_every_page(self._tree, outcome.route, link, origin, root) or route
        site = origin.site if origin.site in self._sites else None
        site = site or next((s for s in self._sites if s.page_at(outcome.path)), None)
        planned = site and self._sites[site]
        is_page = planned is None or planned.page_at(target) or (site and site.page_at(target))
        is_generated = outcome.kind == ELSEWHERE
        moved_origin = Origin(after(origin.file), origin.page and after(origin.page))
        return respell(link, moved_origin, address, route, target, bool(is_page) or is_generated)

    def of_url(self, origin: Origin, link: Link, outcome: Outcome) -> str | None:
        """A link by URL keeps the start that its author wrote: host, base, version or none."""
        site = next((s for s in self._sites if outcome.path in s.pages), None)
        planned, address = site and self._sites[site], outcome.address
        if not (site and planned and address):
            return None
        url = planned.redirects.spell_destination(self._moves.after(outcome.path), outcome.url)
        # Changelog entries of one day share a URL, which stays while any of them does.
        staying = planned.urls.served(outcome.url)
        if url is None or (staying and Listing(staying.page, outcome.url) in self._listings[site]):
            url = outcome.url
        path = address.path.rstrip("/")
        if not (path.startswith("/") or SCHEME.match(path)):
            here = planned.pages.get(self._moves.after(origin.page), "")
            if (here, url) == (site.pages.get(origin.page), outcome.url):
                return None
            return Route(paths.parent(here[1:])).spell(url[1:], address)
        shared = paths.shared_segments(outcome.url, url)
        old_tail, new_tail = ("/".join(u.split("/")[shared:]) for u in (outcome.url, url))
        if old_tail and path.endswith("/" + old_tail):
            return address.with_path(path.removesuffix(old_tail) + new_tail)
        return None if url == outcome.url else address.with_path(url)

    def _new_route(self, route: Route) -> Route:
        if route.beside:
            return route.after(self._moves.after(route.beside))
        return route if "://" in route.prefix else route._replace(base=self._new_base(route.base))

    def _new_base(self, folder: str) -> str:
        """A site's or catalog's own folder moves only when it is moved as a whole."""
        return self._moves.after(folder) if self._moves.moves_whole(folder) else folder

    def _new_target(self, link: Link, outcome: Outcome, named: str) -> str:
        """A link to a folder shows its README, so it follows that file."""
        after = self._moves.after
        is_click = link.kind not in (LinkKind.PATH, LinkKind.TOCTREE)
        is_shown = outcome.kind == PAGE or (outcome.kind == FOLDER and outcome.fragment)
        if is_click and is_shown and self._tree.kind(named) == "folder":
            index = next(filter(self._tree.kind, (paths.join(named, n) for n in INDEX_NAMES)), None)
            if index and after(index) != paths.join(after(named), paths.name(index)):
                return after(index)
        return after(named)

    def _of_glob(self, origin: Origin, link: Link) -> str | None:
        site, after = origin.site, self._moves.after
        if site is None or not origin.page:
            return None
        written = paths.fixed_folder(link.target)
        pattern = link.target[len(written) :].lstrip("/")
        is_rooted = link.target.startswith("/")
        base = site.root if is_rooted else paths.parent(origin.page)
        new_base = self._new_base(base) if is_rooted else paths.parent(after(origin.page))
        folder = paths.join(base, written)
        folder = after(folder) if self._moves.keeps_contents(folder) else folder
        if folder == paths.join(new_base, written):
            return None
        return ("/" if is_rooted else "") + paths.join(paths.relative(folder, new_base), pattern)

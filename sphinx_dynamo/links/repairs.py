"""Where a missing target went: by the redirects, by git's renames, or by a likely typo."""

import re
import unicodedata
from collections.abc import Iterator, Set
from itertools import product
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import AS_WRITTEN, Address, Route
from sphinx_dynamo.model.document import CLICKABLE, Link, LinkKind
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.cache import query, table
from sphinx_dynamo.workspace.history import Move
from sphinx_dynamo.workspace.tree import Tree


class Repair(NamedTuple):
    """An existing target for a link that leads nowhere."""

    target: str
    route: Route
    reason: str
    is_move: bool
    certain: bool
    fragment: str = ""
    page_moved: bool = False


def find_repair(docs: Docs, routes: list[Route], address: Address) -> Repair | None:
    """The best existing target for a path that names nothing."""
    repairs = _Search(docs, routes, address).repairs()
    return next(repairs, None)


def respell(
    link: Link, origin: Origin, address: Address, route: Route, target: str, is_page: bool
) -> str | None:
    """A link to `target` in the style of the old one, or in the nearest style that can reach it."""
    if route.names_pages_only and not is_page:
        if link.kind in (LinkKind.TOCTREE, LinkKind.DOC, LinkKind.ANY) or "://" in route.prefix:
            return None
        route = Route.from_file(route.beside) if route.beside else route._replace(ending=AS_WRITTEN)
    spelled = route.spell(target, address)
    if spelled is None and "://" not in route.prefix:
        if route.prefix == "/" and link.kind in CLICKABLE:
            return Route("", "/").spell(target, address)
        return Route.from_file(origin.page or origin.file).spell(target, address)
    return spelled


def route_for_every_page(
    tree: Tree, route: Route, link: Link, origin: Origin, site_root: str
) -> Route | None:
    """A route from the site's root, for a path in an included file that is read from the page.

    A relative path would suit only the one page that moved, not the others that include the file.
    """
    if link.kind in (LinkKind.RAW_HTML, LinkKind.DATA):
        return None  # to docutils, `/` is the root of the disk
    is_included = origin.page and tree.real(origin.page) != origin.file
    if is_included and route.beside == origin.page and not route.prefix:
        return route._replace(base=site_root, prefix="/", beside="")
    return None


def similar_name(tree: Tree, path: str) -> str | None:
    """A file in the same folder with nearly the same name: a guess, never a fix."""
    siblings = _names_in(tree, paths.parent(path))
    return nearest(paths.name(path), siblings, cutoff=85) if siblings else None


@query
def _names_in(tree: Tree, folder: str) -> list[str]:
    return [paths.name(file) for file in tree.files_under(folder) if paths.parent(file) == folder]


class _Search:
    def __init__(self, docs: Docs, routes: list[Route], address: Address) -> None:
        self.sites, self.tree, self.history = docs.sites, docs.project.tree, docs.project.history
        self.address, self.routes = address, routes
        self.candidates = [(r, path) for r in routes for path in r.candidates(address.path)]

    def repairs(self) -> Iterator[Repair]:
        moves = [*self._after_page_moved(), *self._moved_targets()]
        yield from (move for move in moves if move.certain)
        yield from self._redirected()
        yield from moves
        yield from self._typos()

    def _moved_targets(self) -> Iterator[Repair]:
        for route, path in self.candidates:
            if move := self.history.trace(path) or self.history.trace(self.tree.real(path)):
                reason = f"moved to {move.path} {move.when}"
                yield Repair(move.path, route, reason, True, move.certain)

    def _after_page_moved(self) -> Iterator[Repair]:
        departures = [self.history.last_deleted(path) for _, path in self.candidates]
        for route in self.routes:
            earlier = self.history.earlier_paths(route.beside) if route.beside else ()
            for old, step, page_move in earlier:
                if any(left is not None and left < step for left in departures):
                    break  # the link still worked after that move
                if route.after(old).base == route.base:
                    continue
                for path in route.after(old).candidates(self.address.path):
                    move = self.history.trace(path, step)
                    is_there = self.tree.is_listed(path) and path not in (".", "")
                    if not (move or is_there):
                        # It may have left before the page did, or be made by the build.
                        move, is_there = self.history.trace(path), self._is_made_only_at(path)
                        if not ((move or is_there) and self._was_written_in(old, page_move)):
                            continue
                    reason = f"worked before {old} moved here {page_move.when}"
                    reason += f"; its target is now {move.path}" if move else ""
                    certain = page_move.certain and (move is None or move.certain)
                    yield Repair(
                        move.path if move else path, route, reason, True, certain, "", True
                    )
                    return

    def _is_made_only_at(self, path: str) -> bool:
        is_ignored = self.tree.is_ignored
        return is_ignored(path) and not any(is_ignored(here) for _, here in self.candidates)

    def _was_written_in(self, old: str, page_move: Move) -> bool:
        return self.address.written_path.encode() in self.history.text_before(page_move, old)

    def _redirected(self) -> Iterator[Repair]:
        for (route, path), site in product(self.candidates, self.sites):
            if url := site.urls.of_path(path):
                chain = site.redirects.follow(url)
                if chain.hops and chain.served and chain.served.page:
                    page, place = chain.served.page, chain.hops[0].place
                    reason = f"moved to {page}, says {place.path}:{place.line}"
                    yield Repair(page, route, reason, True, True, chain.fragment)

    def _typos(self) -> Iterator[Repair]:
        by_name = _by_loose_name(self.tree)
        for route, path in self.candidates:
            alike = [
                p for p in by_name.get(_loose(paths.name(path)), ()) if _loose(p) == _loose(path)
            ]
            same = [p for p in alike if _folded(p) == _folded(path)]
            if len(same) == 1:
                reason = f"differs from {same[0]} in letter case or accent encoding"
                yield Repair(same[0], route, reason, False, True)
        is_page_url = self.address.path.endswith(".html")
        for route, path in sorted(
            self.candidates, key=lambda c: is_page_url and c[0].ending == AS_WRITTEN
        ):
            named = by_name.get(_loose(paths.name(path)), [])
            written = re.sub(r"^(?:\.\.?/|/)+", "", self.address.path[len(route.prefix) :])
            tail = "/" + _loose(paths.join("", written.replace("\\", "/")))
            in_place = [p for p in named if _loose(p) == _loose(path)]
            # A wrong number of `../` leaves the end of the path right, and starts at an ancestor.
            by_tail = [p for p in named if ("/" + _loose(p)).endswith(tail)]
            depth = tail.count("/")
            above = [p for p in by_tail if paths.is_under(route.base, paths.join(p, "../" * depth))]
            # Failing that, the file of that name whose folders are most like the wanted ones.
            likeness = {p: _shared_end(p, path) for p in named if p in self.tree.files}
            most = max(likeness.values(), default=0)
            closest = [p for p, shared in likeness.items() if shared == most > 0]
            for choices in (in_place, above, by_tail, closest):
                choices = [p for p in choices if _may_stand_for(p, path, self.tree.folders)]
                if len(choices) == 1:
                    found = choices[0]
                    # Where the target was deleted, a namesake elsewhere is another file.
                    is_only_fit = (
                        [found] == by_tail and depth > 1 and self.history.last_deleted(path) is None
                    )
                    certain = is_only_fit or (found in in_place and self.tree.kind(found) == "file")
                    reason = f"leads to no file; {found} {'is' if certain else 'may be'} meant"
                    if route.base and found == paths.join("", self.address.path):
                        reason = f"is read from {route.base}/, not from the repository's root"
                        certain = certain or (depth > 1 and self.history.last_deleted(path) is None)
                    yield Repair(found, route, reason, False, certain)


@table
def _by_loose_name(tree: Tree) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    dangling = {path for path in tree.symlinks if not tree.kind(path)}
    found = [*tree.files_under(""), *sorted(tree.folders)]
    # One call for all paths is many times faster than one for each.
    for path, loose in zip(found, _loose("\0".join(found)).split("\0"), strict=True):
        if path not in dangling:
            names.setdefault(loose[loose.rfind("/") + 1 :], []).append(path)
    return names


_SUFFIX = re.compile(r"\.(?<=[^/\0]\.)[^./\0]*+(?![^\0])")
_PAGE_SUFFIXES = (".md", ".mdx", ".rst", ".html", ".markdown", "")


def _may_stand_for(found: str, wanted: str, folders: Set[str]) -> bool:
    suffixes = {paths.suffix(found), paths.suffix(wanted)}
    if found in folders:
        return not paths.suffix(wanted) or paths.name(found) == paths.name(wanted)
    return len(suffixes) == 1 or any(
        suffixes.issubset(family)
        for family in (_PAGE_SUFFIXES, YAML_SUFFIXES, (".png", ".jpg", ".jpeg", ".svg", ".gif"))
    )


def _shared_end(one: str, other: str) -> int:
    return paths.shared_segments(*("/".join(reversed(path.split("/"))) for path in (one, other)))


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).lower()


def _loose(path: str) -> str:
    """What is left of a path after the usual typos: case, suffix, `-` for `_`."""
    return _folded(_SUFFIX.sub("", path)).replace("_", "-").replace(" ", "-")

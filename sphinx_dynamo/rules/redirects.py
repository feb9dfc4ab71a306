"""The redirect rules, written once for every kind of site."""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote

from sphinx_dynamo.links.anchors import find_anchor
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Finding, Place
from sphinx_dynamo.model.urls import Listing, Redirect
from sphinx_dynamo.parsing.yaml.editing import replace_scalar
from sphinx_dynamo.sites.site import Site
from sphinx_dynamo.workspace.history import Move

Tracer = Callable[[str], Move | None]


def unreadable_definitions(site: Site) -> list[Finding]:
    """While these stand, nobody knows which URLs are redirected, or where to add one."""
    return [
        f for f in site.problems() if f.rule in ("yaml-invalid", "file-unreadable") and not f.target
    ]


class RedirectCheck:
    def __init__(self, site: Site, published: Iterable[Listing], trace: Tracer) -> None:
        """`published` must still answer; `trace` says where a file went."""
        self._site, self._trace = site, trace
        self._lost = {old.url: old for old in published if not site.served(old.url)}

    def findings(self) -> Iterator[Finding]:
        for redirect in self._site.redirects.entries():
            if finding := self._shadow(redirect) or self._dead(redirect):
                yield finding
        for old in self._lost.values():
            chain, served, _ = self._site.redirects.follow(old.url)
            # A dead redirect of its own is reported there; a wildcard that misses is not.
            if not served and not (chain and chain[0].source == old.url):
                yield self._missing(old)

    def _successor(self, page: str, url: str) -> tuple[str, Move] | None:
        """What to redirect a page's old URL to, and the move that shows it."""
        move = Move(page, "") if self._site.tree.kind(page) else self._trace(page)
        if move and not self._site.tree.kind(move.path):
            return None  # a moved symlink, which may be a page again once it is mended
        destination = move and self._site.redirects.spell_destination(move.path, url)
        return (destination, move) if move and destination else None

    def _missing(self, old: Listing) -> Finding:
        site, source = self._site, self._site.redirects.spell_source(old)
        message = f"{source} was published, and is now neither served nor redirected"
        finding = Place(old.page).finding("redirect-missing", message, source)
        successor = self._successor(old.page, old.url)
        if successor is None:
            return finding._replace(message=f"{message}; {site.redirects.advice_for_lost_page}")
        destination, move = successor
        if move.path != old.page:
            message += f"; it moved to {move.path} {move.when}"
        is_unpublished = move.path == old.page and not site.page_at(old.page)  # perhaps on purpose
        is_certain = move.certain and not is_unpublished
        additions = [(old, destination)]
        short = site.short_url(old.url)
        if short and not site.redirects.follow(short).served and not site.redirects.matching(short):
            additions.append((old._replace(url=short), site.short_url(destination) or destination))
        edits = tuple(edit for pair in additions * is_certain for edit in site.redirects.add(*pair))
        return finding._replace(message=message, fix=destination, edits=edits)

    def _shadow(self, redirect: Redirect) -> Finding | None:
        live = self._site.redirects.page_hidden_by(redirect)
        if not live:
            return None
        message = f"{redirect.written_source} is the URL of the live page {live}"
        finding = redirect.place.finding("redirect-shadow", message, redirect.written_source)
        successor = self._new_home(redirect)
        if successor and successor[1].path == live and successor[1].certain:
            edits = tuple(self._site.redirects.remove(redirect))
            message += ", which moved back here"
            return finding._replace(message=message, fix="" if edits else None, edits=edits)
        return finding._replace(message=f"{message}; remove the redirect, or move the page")

    def _new_home(self, redirect: Redirect) -> tuple[str, Move] | None:
        """Where the page that a redirect once led to is now."""
        site, url = self._site, redirect.destination
        if url is None:
            return None
        written = paths.join(site.root, unquote(redirect.written_destination.partition("#")[0]))
        old = self._lost.get(url) or self._lost.get(site.canonical_url(url))
        if old is None and site.former_url(written) == url and not site.served(url):
            old = Listing(written, url)
        return old and self._successor(*old)

    def _dead(self, redirect: Redirect) -> Finding | None:
        site, written = self._site, redirect.written_destination
        arrival = site.redirects.follow_from(redirect)
        place = redirect.destination_place or redirect.place
        hops = " > ".join(
            [redirect.written_source, *(r.written_destination for r in arrival.chain)][:8]
        )
        if arrival.loops:
            message = f"this redirect never ends: {hops}"
            return redirect.place.finding("redirect-loop", message, redirect.written_source)
        if arrival.served:
            page, fragment = arrival.served.page, redirect.fragment
            if page and fragment and find_anchor(site.anchors(page), fragment, False) is None:
                message = f"{redirect.written_source} leads to #{fragment}, which {page} lacks"
                return place.finding("redirect-dead", message, written)
            return None
        last = arrival.chain[-1]
        if site.redirects.has_wildcards(redirect.destination) or (
            last is not redirect and not site.redirects.has_wildcards(last.source)
        ):
            return None  # where a chain ends is reported once, at its last redirect
        finding = place.finding("redirect-dead", f"this redirect leads to no page: {hops}", written)
        successor = self._new_home(redirect)
        if successor is None:
            return finding
        host = "" if "://" in successor[0] else "".join(re.findall(r"^https?://[^/]+", written))
        fix = host + successor[0] + "".join(re.findall(r"[?#].*", written))
        if redirect.destination_place and successor[1].certain:
            edit = replace_scalar(site.tree.read_text(place.path), place, written, fix)
            finding = finding._replace(edits=(edit,))
        return finding._replace(fix=fix)

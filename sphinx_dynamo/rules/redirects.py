"""Judges a site's redirects, and says what to do about each old URL that they do not cover."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from urllib.parse import quote, unquote

from sphinx_dynamo.comparison.headings import has_id_on
from sphinx_dynamo.comparison.predecessors import is_answered
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import ERROR, Doubt, Edit, Finding, Place
from sphinx_dynamo.model.site_index import SiteIndex
from sphinx_dynamo.model.urls import Listing, Redirect, Successor
from sphinx_dynamo.rules.registry import declare
from sphinx_dynamo.workspace.history import Move
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.parsing.yaml.editing import replace_scalar

declare(
    "redirect-missing",
    ERROR,
    "A page once published, now neither served nor redirected.",
    example="A branch deletes `old.md`, which the default branch publishes.",
    fix="Add a redirect, or mark the page as `gone`. After a move, `--fix` adds it.",
    is_occasional=True,
)
declare(
    "redirect-dead",
    ERROR,
    "A redirect that leads nowhere.",
    example="`old.md: new.md`, where there is no `new.md`.",
    fix="Give it a destination that exists.",
)
declare(
    "redirect-loop",
    ERROR,
    "A chain of redirects that never ends.",
    example="`a.md: b.md` and `b.md: a.md`.",
    fix="Point one of them at a page.",
)
declare(
    "redirect-shadow",
    ERROR,
    "A redirect that hides a live page or heading.",
    example="`setup.md: install.md`, while `setup.md` exists.",
    fix="Remove the redirect, or move the page.",
)

type Tracer = Callable[[str], Move | None]
type Guesser = Callable[[Listing], Successor | None]


def unreadable_configuration(site: SiteIndex) -> list[Finding]:
    """The faults that keep us from knowing which URLs are redirected, or where to add one."""
    return [
        f
        for f in site.configuration().problems
        if f.rule in ("yaml-invalid", "file-unreadable") and not f.target
    ]


_MANY = 12


class RedirectCheck:
    """Judges the redirects of a site as it is in `tree`."""

    def __init__(
        self,
        tree: Tree,
        site: SiteIndex,
        published: Iterable[Listing],
        trace: Tracer,
        guess: Guesser | None = None,
        neighbours: Sequence[SiteIndex] = (),
    ) -> None:
        """`published` must still answer. `trace` says where a file went, and failing that `guess`
        what took its place. A page may have moved to one of the `neighbours`."""
        self._tree, self._site, self._trace, self._guess = tree, site, trace, guess
        self._neighbours, self._has_id = neighbours, has_id_on(site)
        self._nearly_all = max(_MANY, len(site.redirects.entries()) * 3 // 4)
        self._lost = {old.url: old for old in published if self._is_lost(old)}

    def findings(self) -> Iterator[Finding]:
        for redirect in self._site.redirects.entries():
            if finding := self._shadow(redirect) or self._dead(redirect):
                yield finding
        yield from map(self.missing, self.unanswered())

    def unanswered(self) -> Iterator[Listing]:
        """The old URLs that need a redirect."""
        for old in self._lost.values():
            hops, served, *_ = self._site.redirects.follow(old.url)
            # A dead redirect of its own is reported there; a wildcard that misses is not.
            if not hops or not (served or hops[0].source == old.url):
                yield old

    def _is_lost(self, old: Listing) -> bool:
        site, served = self._site, self._site.urls.served(old.url)
        if served is None or not is_answered(site, old.url):
            return True
        # A section's URL outlives its own page, and then forwards to some other page.
        move = self._trace(old.page) if served.url and not served.page else None
        return bool(move and site.page_at(move.path))

    def _successor(self, old: Listing) -> tuple[str, Successor] | None:
        """What to redirect an old URL to, and the evidence."""
        site, page = self._site, old.page
        move = Move(page, "") if self._tree.kind(page) else self._trace(page)
        if move and not self._tree.kind(move.path):
            return None  # a moved symlink, which may be a page again once it is mended
        traced = None
        if move and move.path == page:
            traced = Successor(page, "", certain=bool(site.page_at(page)))  # perhaps on purpose
        elif move:
            traced = Successor(move.path, f"it moved to {move.path} {move.when}", move.certain)
        is_page = traced and any(s.page_at(traced.path) for s in (site, *self._neighbours))
        guessed = None if is_page or self._guess is None else self._guess(old)
        for successor in sorted(filter(None, (guessed, traced)), key=lambda s: not s.certain):
            if destination := self._spell(successor.path, old.url):
                return f"{destination}#{successor.fragment}".removesuffix("#"), successor
        return None

    def _spell(self, path: str, old_url: str) -> str | None:
        for other in () if self._site.page_at(path) else self._neighbours:
            if (page := other.page_at(path)) and (hosts := other.urls.address().hosts):
                return f"https://{hosts[0]}{quote(other.urls.visited(other.pages[page]))}"
        return self._site.redirects.spell_destination(path, old_url)

    def missing(self, old: Listing) -> Finding:
        site, source = self._site, self._site.redirects.spell_source(old)
        message = f"{source} was published, and is now neither served nor redirected"
        finding = Place(old.page).finding("redirect-missing", message, source)
        found = self._successor(old)
        if found is None:
            return finding._replace(message=f"{message}; {site.redirects.advice_for_lost_page}")
        destination, successor = found
        message = "; ".join(filter(None, (message, successor.reason)))
        additions = [(old, destination)]
        short = site.urls.short(old.url)
        if short and self._needs_redirect(short):
            additions.append((old._replace(url=short), site.urls.short(destination) or destination))
        edits = tuple(edit for pair in additions for edit in site.redirects.add(*pair))
        finding = finding._replace(message=message, fix=destination)
        return with_edits(finding, edits, successor.certain)

    def _needs_redirect(self, url: str) -> bool:
        served = self._site.urls.served(url)
        is_served = served and (served.page or not served.url)
        return not (is_served or url in self._lost or self._site.redirects.matching(url))

    def _shadow(self, redirect: Redirect) -> Finding | None:
        live, written = self._site.redirects.page_hidden_by(redirect), redirect.written_source
        old_id = redirect.source_fragment
        if not live or (old_id and old_id not in self._site.anchors(live).ids):
            return None
        finding = redirect.place.finding("redirect-shadow", "", written)
        if old_id:
            message = f"{live} has the id #{old_id} itself, so this redirect is never followed"
        else:
            message, found = (
                f"{written} is the URL of the live page {live}",
                self._new_home(redirect),
            )
            if not (found and found[1].path == live and found[1].certain):
                return finding._replace(message=f"{message}; remove the redirect, or move the page")
            message += ", which moved back here"
        edits = tuple(self._site.redirects.remove(redirect))
        return finding._replace(message=message, fix="" if edits else None, edits=edits)

    def _new_home(self, redirect: Redirect) -> tuple[str, Successor] | None:
        """Where the page that a redirect once led to is now."""
        site, url = self._site, redirect.destination
        if url is None:
            return None
        written = paths.join(site.root, unquote(redirect.written_destination.partition("#")[0]))
        old = self._lost.get(url) or self._lost.get(site.urls.canonical(url))
        if old is None and site.urls.of_path(written) == url and not site.urls.served(url):
            old = Listing(written, url)
        return old and self._successor(old)

    def _dead(self, redirect: Redirect) -> Finding | None:
        site, source, written = self._site, redirect.written_source, redirect.written_destination
        place = redirect.destination_place or redirect.place
        if (expanded := site.redirects.expand(redirect)) is not None:
            if any(site.redirects.follow_from(each).served for each in expanded):
                return None
            return place.finding("redirect-dead", f"{written} holds no page", written)
        if redirect.source_fragment and not site.redirects.follow(redirect.source).served:
            message = f"the page of {source} is neither served nor redirected; redirect it too"
            return redirect.place.finding("redirect-dead", message, source)
        chain = site.redirects.follow_from(redirect, self._has_id)
        hops = " > ".join([source, *(hop.written_destination for hop in chain.hops)][:8])
        if chain.loops:
            message = f"this redirect never ends: {hops}"
            return redirect.place.finding("redirect-loop", message, source)
        if chain.served:
            page, fragment = chain.served.page, chain.fragment
            giver = next((hop for hop in reversed(chain.hops) if hop.fragment), None)
            is_known = page and giver is redirect and not site.anchors(page).unknown
            if is_known and not self._has_id(page, fragment):
                message = f"{source} leads to #{fragment}, which {page} lacks"
                return place.finding("redirect-dead", message, written)
            return None
        last = chain.hops[-1]
        if site.redirects.has_wildcards(redirect.destination) or (
            last is not redirect and not site.redirects.has_wildcards(last.source)
        ):
            return None  # where a chain ends is reported once, at its last redirect
        finding = place.finding("redirect-dead", f"this redirect leads to no page: {hops}", written)
        found = self._new_home(redirect)
        if found is None:
            return finding._replace(doubt=self._doubt(redirect))
        tail = "".join(re.findall(r"[?#].*", written))
        destination = found[0].partition("#")[0] if tail else found[0]
        host = "" if "://" in destination else "".join(re.findall(r"^https?://[^/]+", written))
        finding = finding._replace(fix=(fix := host + destination + tail))
        if redirect.destination_place is None:
            return finding
        edit = replace_scalar(self._tree.read_text(place.path), place, written, fix)
        return with_edits(finding, (edit,), found[1].certain)

    def _doubt(self, redirect: Redirect) -> Doubt:
        """Redirects die one by one. If nearly all seem dead, we have the site's URLs wrong."""
        reason = "nearly all of them seem dead, so the site may be published at other URLs"
        return Doubt(redirect.place.path, reason, self._nearly_all, noun="redirect", where="in")


def with_edits(finding: Finding, edits: Sequence[Edit], is_certain: bool) -> Finding:
    if is_certain:
        return finding._replace(edits=tuple(edits))
    return finding._replace(unsafe_edits=tuple(edits))

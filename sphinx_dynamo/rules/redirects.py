"""Published URLs that no longer answer, and redirects that do not work."""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote

from sphinx_dynamo.links.anchors import find_anchor
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import ERROR, FIX_ONLY, WARNING, Finding, Place, UsageError
from sphinx_dynamo.model.site_index import SiteIndex
from sphinx_dynamo.model.urls import Listing, Redirect
from sphinx_dynamo.parsing.settings import setting_place
from sphinx_dynamo.rules.registry import Result, declare, each_site
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.published import base_commit, lost_since, published_at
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
    "A redirect that hides a live page.",
    example="`setup.md: install.md`, while `setup.md` exists.",
    fix="Remove the redirect, or move the page.",
)

type Tracer = Callable[[str], Move | None]


@each_site
def old_urls(docs: Docs, site: SiteIndex) -> Iterator[Result]:
    if not site.config_file or unreadable_configuration(site):
        return
    project, base = docs.project, None
    try:
        base = base_commit(docs, site)
    except UsageError as error:
        if not docs.build_cache:
            raise  # a command stops, but a build goes on to its other findings
        place = setting_place("since", project.tree, site.config_file)
        yield place.finding("setting-invalid", str(error), "since")
    lost = lost_since(project, site, base)
    found = RedirectCheck(project.tree, site, lost, project.history.trace).findings()
    if site.unknown.redirects:  # only a build can judge them, but a move still needs its redirect
        yield from (finding._replace(level=FIX_ONLY) for finding in found if finding.edits)
        return
    yield from found
    if base and (lacking := published_at(project, site, base).lacking):
        message = (
            f"this partial clone lacks {lacking[0]} as it was in {base[:7]}, so a lost page may "
            f"go unnoticed; fetch what changed with: git diff --shortstat {base[:7]}"
        )
        yield Place(site.config_file).finding("file-unreadable", message)._replace(level=WARNING)


def unreadable_configuration(site: SiteIndex) -> list[Finding]:
    """The faults that keep us from knowing which URLs are redirected, or where to add one."""
    return [
        f
        for f in site.configuration().problems
        if f.rule in ("yaml-invalid", "file-unreadable") and not f.target
    ]


class RedirectCheck:
    """Judges the redirects of a site as it is in `tree`."""

    def __init__(
        self, tree: Tree, site: SiteIndex, published: Iterable[Listing], trace: Tracer
    ) -> None:
        """`published` must still answer; `trace` says where a file went."""
        self._tree, self._site, self._trace = tree, site, trace
        self._lost = {old.url: old for old in published if not site.urls.served(old.url)}

    def findings(self) -> Iterator[Finding]:
        for redirect in self._site.redirects.entries():
            if finding := self._shadow(redirect) or self._dead(redirect):
                yield finding
        for old in self._lost.values():
            hops, served, _ = self._site.redirects.follow(old.url)
            # A dead redirect of its own is reported there; a wildcard that misses is not.
            if not served and not (hops and hops[0].source == old.url):
                yield self._missing(old)

    def _successor(self, page: str, url: str) -> tuple[str, Move] | None:
        """What to redirect a page's old URL to, and the move that shows it."""
        move = Move(page, "") if self._tree.kind(page) else self._trace(page)
        if move and not self._tree.kind(move.path):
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
        short = site.urls.short(old.url)
        if short and not site.redirects.follow(short).served and not site.redirects.matching(short):
            additions.append((old._replace(url=short), site.urls.short(destination) or destination))
        edits = tuple(
            edit for pair in additions if is_certain for edit in site.redirects.add(*pair)
        )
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
        old = self._lost.get(url) or self._lost.get(site.urls.canonical(url))
        if old is None and site.urls.of_path(written) == url and not site.urls.served(url):
            old = Listing(written, url)
        return old and self._successor(*old)

    def _dead(self, redirect: Redirect) -> Finding | None:
        site, written = self._site, redirect.written_destination
        chain = site.redirects.follow_from(redirect)
        place = redirect.destination_place or redirect.place
        hops = " > ".join(
            [redirect.written_source, *(r.written_destination for r in chain.hops)][:8]
        )
        if chain.loops:
            message = f"this redirect never ends: {hops}"
            return redirect.place.finding("redirect-loop", message, redirect.written_source)
        if chain.served:
            page, fragment = chain.served.page, redirect.fragment
            anchors = site.anchors(page) if page and fragment else None
            if anchors and not anchors.unknown and find_anchor(anchors, fragment) is None:
                message = f"{redirect.written_source} leads to #{fragment}, which {page} lacks"
                return place.finding("redirect-dead", message, written)
            return None
        last = chain.hops[-1]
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
            edit = replace_scalar(self._tree.read_text(place.path), place, written, fix)
            finding = finding._replace(edits=(edit,))
        return finding._replace(fix=fix)

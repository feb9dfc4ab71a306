"""The URLs and headings that were published at the base commit, and no longer answer."""

from collections.abc import Iterator

from sphinx_dynamo.comparison.headings import LostHeading, lost_headings, visit
from sphinx_dynamo.comparison.predecessors import deleted_sites, lost_listings, predecessors
from sphinx_dynamo.model.finding import (
    FIX_ONLY,
    WARNING,
    Finding,
    Place,
    Unchecked,
    UsageError,
)
from sphinx_dynamo.model.site_index import SiteIndex
from sphinx_dynamo.model.spelling import count_of
from sphinx_dynamo.model.urls import Listing, Successor
from sphinx_dynamo.parsing.settings import setting_place
from sphinx_dynamo.rules.redirects import RedirectCheck, unreadable_configuration, with_edits
from sphinx_dynamo.rules.registry import Result, declare, each_site, whole_project
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.published import base_commit, base_if_any, is_clone
lazy from sphinx_dynamo.comparison.successors import successor_by_text

ANCHOR_MOVED = declare(
    "anchor-moved",
    WARNING,
    "A published heading that was renamed or moved to another page, and has no redirect.",
    example="A branch renames `## Tuning` to `## Making it fast`.",
    fix="Run `sphinx-dynamo check --fix`, which redirects the old id and mends the links to it.",
    is_occasional=True,
)


@each_site
def old_urls(docs: Docs, site: SiteIndex) -> Iterator[Result]:
    if not site.config_file or unreadable_configuration(site):
        return
    project = docs.project
    try:
        if base_commit(docs, site) is None and is_clone(project.disk):
            reason = "this clone lacks the default branch, so a lost page would go unnoticed"
            yield Unchecked("site history", Place(site.config_file), reason, "since")
    except UsageError as error:
        if not docs.build_cache:
            raise  # a command stops, but a build goes on to its other findings
        place = setting_place("since", project.tree, site.config_file)
        yield place.finding("setting-invalid", str(error), "since")
    check = redirect_check(docs, site)
    found = [*check.findings(), *_moved_headings(docs, site)]
    if unknown := site.unknown.redirects:
        # Only a build can judge them, but a move still needs its redirect.
        yield from (finding._replace(level=FIX_ONLY) for finding in found if finding.edits)
        yield from (Unchecked("old URL", Place(old.page), *unknown) for old in check.unanswered())
    else:
        yield from found
        yield from _limits(docs, site)


def redirect_check(docs: Docs, site: SiteIndex) -> RedirectCheck:
    """The check of a site's redirects against all that it must still answer."""
    lost = {
        listing: predecessor.site
        for predecessor in predecessors(docs, site.adapter)
        for listing in lost_listings(docs, site, predecessor)
    }

    def guess(listing: Listing) -> Successor | None:
        if (old := lost.get(listing)) is None:
            return None
        found = successor_by_text(docs, site.adapter, old, listing.page)
        is_root = (listing.page, True) in (
            (page, path in ("/", "/index.html")) for page, path in old.published().paths
        )
        roots = site.navigation().roots if is_root and not (found and found.certain) else None
        return Successor(roots[0], f"{roots[0]} is the front page now", False) if roots else found

    project, others = docs.project, [other for other in docs.sites if other != site]
    return RedirectCheck(project.tree, site, lost, project.history.trace, guess, others)


def _moved_headings(docs: Docs, site: SiteIndex) -> Iterator[Finding]:
    for lost in lost_headings(docs, site.adapter):
        if lost.new and not lost.is_top and not is_redirected(site, lost):
            new, redirects = lost.new, site.redirects
            source = f"{redirects.spell_source(lost.old)}#{lost.id}"
            verb = "renamed" if new.page == lost.home else "moved here"
            message = f'"{lost.title}" {"was" if new.certain else "may have been"} {verb}'
            if lost.title == new.title and new.page == lost.home:
                message = f'"{lost.title}" has another id now'
            finding = new.place.finding(
                ANCHOR_MOVED, f"{message}, so {source} no longer leads to it", source
            )
            edits = redirects.add_heading(lost.old, lost.id, new.page, new.id, new.place)
            if edits:
                fix = " ".join("".join(edit.new for edit in edits).split())
                yield with_edits(finding._replace(fix=fix), edits, new.certain)
            else:
                advice = redirects.advice_for_moved_heading if new.page != lost.home else ""
                yield finding._replace(message="; ".join(filter(None, (finding.message, advice))))


def is_redirected(site: SiteIndex, lost: LostHeading) -> bool:
    """Whether a heading has a redirect of its own. One that is dead is reported where it stands."""
    chain = visit(site, lost.old.url, lost.id)
    return any(hop.source_fragment for hop in chain.hops)


def _limits(docs: Docs, site: SiteIndex) -> Iterator[Finding]:
    """What the site's own redirects cannot serve, and what a partial clone cannot show."""
    place = Place(site.config_file)
    for old, listings, left in predecessors(docs, site.adapter):
        if left and listings:
            message = (
                f"{count_of(len(listings), 'page')} moved from {left} to {site.urls.address()}, "
                "which only the old host can redirect; print its rule with: "
                f"sphinx-dynamo redirects --format nginx --old-address {left}"
            )
            yield place.finding("redirect-missing", message, str(left))._replace(level=WARNING)
        if lacking := old.published().lacking:
            commit = old.commit[:7]
            message = (
                f"this partial clone lacks {lacking[0]} as it was in {commit}, so a lost page may "
                f"go unnoticed; fetch what changed with: git diff --shortstat {commit}"
            )
            yield place.finding("file-unreadable", message)._replace(level=WARNING)


@whole_project
def sites_without_heir(docs: Docs) -> Iterator[Finding]:
    commit = None if docs.build_cache else base_if_any(docs, next(iter(docs.sites), docs.host))
    for old, heir in deleted_sites(docs, commit) if commit else ():
        if heir is None:
            listings, _, address, *_ = old.published()
            message = (
                f"this site is deleted, and no other serves its {count_of(len(listings), 'page')}; "
                "redirect them where they are hosted, and then ignore this finding"
            )
            finding = Place(old.config_file).finding("redirect-missing", message, old.config_file)
            # With no address, it may never have been published.
            yield finding if address.hosts else finding._replace(level=WARNING)

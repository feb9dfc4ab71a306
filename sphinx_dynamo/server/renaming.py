"""Plans the renaming of files and headings."""

import re
from collections.abc import Iterator

from sphinx_dynamo.comparison.headings import has_id_on
from sphinx_dynamo.comparison.sections import read_sections
from sphinx_dynamo.engine.edits.apply import apply_edits, apply_fixes, link_edit
from sphinx_dynamo.engine.edits.rst_layout import with_layout
from sphinx_dynamo.model.document import Heading
from sphinx_dynamo.model.finding import Edit, Place, UsageError
from sphinx_dynamo.model.site_index import SiteIndex, label_key
from sphinx_dynamo.model.urls import Listing
from sphinx_dynamo.rules.redirects import RedirectCheck
from sphinx_dynamo.server.targets import (
    Section,
    context_of,
    links_to_sections,
    pages_showing,
    sections,
    site_showing,
)
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.planned_tree import PlannedTree
from sphinx_dynamo.workspace.tree import Tree

_TITLE = re.compile(r"[\s>]*(?:#+\s+)?(.*?)(?:\s+#+|\s*[{\[]#\S+[}\]])?\s*")
"""A heading's line: the title between its marks, less any explicit id."""


def heading_at(docs: Docs, place: Place) -> Heading | None:
    context = context_of(docs, place.path)
    headings = docs.project.document(place.path, context.dialect).headings if context else []
    return next((heading for heading in headings if heading.line == place.line), None)


def written_title(line: str, place: Place) -> tuple[Place, str]:
    """Where the title starts in a heading's line, and its text with any markup."""
    match = _TITLE.fullmatch(line)
    assert match
    return place._replace(column=match.start(1) + 1), match[1]


def plan_heading_rename(docs: Docs, place: Place, old: str, new: str) -> PlannedTree:
    """Replaces the title that starts at a place, mends the links, and redirects the old id."""
    plan, title = PlannedTree(docs.project.tree), new.strip()
    plan.apply(with_layout(plan.text(place.path), place.path, [Edit(*place, old, title)]))
    after, context = docs._replace(project=docs.project.at(plan)), context_of(docs, place.path)
    headings = after.project.document(place.path, context.dialect).headings if context else []
    if "\n" in title or not any(h.line == place.line and h.text for h in headings):
        raise UsageError("a heading needs one line of text")
    # So far every line has its old number, but columns in the title's line have shifted.
    edits = [edit for edit in _link_edits(docs, after, place.path) if edit[:2] != place[:2]]
    apply_edits(plan, dict.fromkeys([*edits, *_redirect_edits(docs, plan, place)]))
    for site in docs.sites:  # a heading may get an earlier name back
        check = RedirectCheck(plan, _site_in(plan, site), [], docs.project.history.trace)
        apply_fixes(plan, [f.edits for f in check.findings() if f.edits and "#" in f.target])
    return plan


def _site_in(plan: Tree, site: SiteIndex) -> SiteIndex:
    return (site.adapter.at(plan) or site.adapter).site_index()


def _redirect_edits(docs: Docs, plan: PlannedTree, place: Place) -> Iterator[Edit]:
    """A page's title needs no redirect: without its id, a visitor arrives at the top anyway."""
    for site in docs.sites:
        planned = _site_in(plan, site)
        for page in sorted(pages_showing(docs, place.path) & site.pages.keys()):
            old, new = (
                next(
                    (s for s in read_sections(tree, index, page) if s.place[:2] == place[:2]), None
                )
                for tree, index in ((docs.project.tree, site), (plan, planned))
            )
            if old and new and old.level and not has_id_on(planned)(page, old.id):
                listing = Listing(page, site.pages[page])
                yield from planned.redirects.add_heading(listing, old.id, page, new.id, new.place)


def _link_edits(docs: Docs, after: Docs, path: str) -> Iterator[Edit]:
    """Other headings count too: the numbers of a repeated title shift when one is renamed."""
    renamed: dict[tuple[SiteIndex, str], dict[tuple[str, int], Section]] = {}
    for (link, origin, outcome), old in links_to_sections(docs, path):
        site = site_showing(docs, outcome)
        planned = _site_in(after.project.tree, site)
        if (site, outcome.path) not in renamed:
            found = sections(after, planned, outcome.path)
            renamed[site, outcome.path] = {(s.file, s.heading.line): s for s in found}
        new = renamed[site, outcome.path].get((old.file, old.heading.line))
        if new is None or not new.fragments:
            continue
        written = outcome.address.fragment if outcome.address else ""
        if written and written in old.fragments and written not in new.fragments:
            ids, new_ids = site.anchors(outcome.path).ids, planned.anchors(outcome.path).ids
            is_plain_id = written != old.fragments[0] and ids[written] == written
            fragment = new_ids[new.fragments[0]] if is_plain_id else new.fragments[0]
            target = f"{link.target.partition('#')[0]}#{fragment}"
            yield link_edit(docs.project.tree, origin.file, link, target)
        elif not written and site.label(link.target) and not planned.label(link.target):
            # The label is made from the title, as by `autosectionlabel`.
            start = label_key(link.target).removesuffix(label_key(old.heading.text))
            target = link.target[: len(start)] + new.heading.text
            yield link_edit(docs.project.tree, origin.file, link, target)

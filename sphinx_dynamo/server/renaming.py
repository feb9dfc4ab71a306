"""Plans the renaming of files and headings."""

import re
from collections.abc import Iterator

from sphinx_dynamo.engine.edits.apply import apply_edits, link_edit
from sphinx_dynamo.engine.edits.rst_layout import with_layout
from sphinx_dynamo.model.document import Heading
from sphinx_dynamo.model.finding import Edit, Place, UsageError
from sphinx_dynamo.model.site_index import SiteIndex, label_key
from sphinx_dynamo.server.targets import (
    Section,
    context_of,
    links_to_sections,
    sections,
    site_showing,
)
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.planned_tree import PlannedTree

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
    """Replaces the title that starts at a place, and mends the links whose fragments change."""
    tree, retitle = docs.project.tree, Edit(*place, old, new.strip())
    renamed = PlannedTree(tree)
    renamed.apply(with_layout(renamed.text(place.path), place.path, [retitle]))
    context = context_of(docs, place.path)
    after = docs._replace(project=docs.project.at(renamed))
    if (
        context is None
        or not any(
            heading.line == place.line and heading.text
            for heading in after.project.document(place.path, context.dialect).headings
        )
        or "\n" in retitle.new
    ):
        raise UsageError("a heading needs one line of text")
    plan = PlannedTree(tree)
    link_edits = dict.fromkeys(_link_edits(docs, after, place.path))
    plan.apply(with_layout(plan.text(place.path), place.path, [retitle]))
    # The title's own line keeps its number, and so does every other.
    apply_edits(plan, [edit for edit in link_edits if edit[:2] != place[:2]])
    return plan


def _link_edits(docs: Docs, after: Docs, path: str) -> Iterator[Edit]:
    """Other headings count too: the numbers of a repeated title shift when one is renamed."""
    renamed: dict[tuple[SiteIndex, str], dict[tuple[str, int], Section]] = {}
    for (link, origin, outcome), old in links_to_sections(docs, path):
        site = site_showing(docs, outcome)
        planned = (site.adapter.at(after.project.tree) or site.adapter).site_index()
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

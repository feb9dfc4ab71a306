"""Refreshes the regions that a planned move makes stale, such as one with a path in a command."""

from sphinx_dynamo.engine import baseline
from sphinx_dynamo.engine.checker import load_docs
from sphinx_dynamo.engine.edits.apply import apply_edits
from sphinx_dynamo.engine.moves.requests import Moves
from sphinx_dynamo.links.sources import all_sources, all_uses, summary
from sphinx_dynamo.model.finding import Finding
from sphinx_dynamo.parsing.settings import read_settings
from sphinx_dynamo.regions.uses import marks_among
from sphinx_dynamo.rules.regions import regions
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.planned_tree import PlannedTree
lazy from sphinx_dynamo.regions.generate import STALE, region_findings
lazy from sphinx_dynamo.regions.links import link_speller


def refresh_regions(docs: Docs, moves: Moves, plan: PlannedTree) -> None:
    marked = {mark.path for mark in marks_among(all_uses(docs))}
    if not marked:
        return
    planned, _ = load_docs(docs.project.at(plan, read_settings(plan)[0]))
    marks = marks_among(
        use
        for source in all_sources(docs)
        for file, dialect, *_ in summary(docs, source).excerpts
        if file in marked
        for use in planned.project.document(moves.after(file), dialect).uses
    )
    after = region_findings(planned.project, marks, link_speller(planned, docs))
    before = baseline.entries_for(r for r in regions(docs) if isinstance(r, Finding))
    new, _ = baseline.subtract(after, baseline.renamed(before, moves.after))
    apply_edits(plan, (edit for finding in new if finding.rule == STALE for edit in finding.edits))

"""Refreshes the regions that a planned move makes stale, such as one with a path in a command."""

from sphinx_dynamo.engine import baseline
from sphinx_dynamo.engine.data import check_data, marks_among
from sphinx_dynamo.engine.moves.requests import Moves
from sphinx_dynamo.engine.survey import Survey
from sphinx_dynamo.model.settings import read_settings
from sphinx_dynamo.sites.discovery import find_sites
from sphinx_dynamo.workspace.planned_tree import PlannedTree
lazy from sphinx_dynamo.engine.region_links import link_speller
lazy from sphinx_dynamo.regions.generate import STALE, check_regions


def refresh_regions(survey: Survey, moves: Moves, plan: PlannedTree) -> None:
    marked = {mark.path for mark in marks_among(survey.uses())}
    if not marked:
        return
    project = survey.project.at(plan, read_settings(plan)[0])
    marks = marks_among(
        [
            use
            for reading in survey.readings()
            for file, dialect, *_ in survey.report(reading).pieces
            if file in marked
            for use in project.library.document(moves.after(file), dialect).uses
        ]
    )
    after = check_regions(project, marks, link_speller(Survey(project, find_sites(project))))
    before = baseline.entries_for(check_data(survey, survey.uses()))
    new, _ = baseline.subtract(after, baseline.renamed(before, moves.after))
    plan.apply(edit for finding in new if finding.rule == STALE for edit in finding.edits)

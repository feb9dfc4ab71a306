"""`sphinx-dynamo generate`."""

from argparse import Namespace

from sphinx_dynamo.cli.console import open_survey, print_findings, status_of
from sphinx_dynamo.engine.data import marks_among
from sphinx_dynamo.engine.edits.apply import apply_edits
from sphinx_dynamo.engine.formats import summary
from sphinx_dynamo.engine.policy import levelled
from sphinx_dynamo.engine.recipe_pages import missing_recipe_pages
from sphinx_dynamo.engine.region_links import link_speller
from sphinx_dynamo.model.settings import Settings
from sphinx_dynamo.regions.generate import region_findings
from sphinx_dynamo.workspace.planned_tree import PlannedTree
from sphinx_dynamo.workspace.writing import carry_out

_CURRENT = "Everything generated is up to date."


def run(options: Namespace) -> int:
    written: set[str] = set()
    has_new_pages = True
    while has_new_pages:  # other regions link to a new page only once it is there
        with open_survey(options) as survey:
            project, link_for = survey.project, link_speller(survey)
            marks = marks_among(survey.uses())
            pages = missing_recipe_pages(survey, marks)
            findings = region_findings(project, marks, link_for) + pages
            faults = [finding for finding in findings if not finding.edits]
            if options.check or faults:
                # Nothing can be generated from faulty data, whatever the level of its rule.
                shown = levelled(findings if options.check else faults, Settings())
                print_findings(shown)
                print(f"{summary(shown)} Nothing was written." if shown else _CURRENT)
                return status_of(shown)
            plan = PlannedTree(project.tree)
            apply_edits(plan, (edit for finding in findings for edit in finding.edits))
            carry_out(project.tree, plan)
            has_new_pages = any(page.target not in written for page in pages)
            written.update(plan.changed(), (page.target for page in pages))
    print("\n".join(f"Wrote {path}" for path in sorted(written)) or _CURRENT)
    return 0

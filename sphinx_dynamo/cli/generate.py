"""`sphinx-dynamo generate`."""

from __future__ import annotations

from argparse import Namespace

from sphinx_dynamo.checking.data import marks_among
from sphinx_dynamo.checking.policy import levelled
from sphinx_dynamo.checking.recipe_pages import missing_recipe_pages
from sphinx_dynamo.checking.region_links import link_speller
from sphinx_dynamo.cli.console import open_survey, print_findings, status_of
from sphinx_dynamo.findings.formats import count_of
from sphinx_dynamo.regions.generate import region_edits, region_findings
from sphinx_dynamo.repository.planned_tree import PlannedTree
from sphinx_dynamo.repository.writing import carry_out


def run(options: Namespace) -> int:
    written: set[str] = set()
    has_new_pages = True
    while has_new_pages:  # other regions link to a new page only once it is there
        with open_survey() as survey:
            project, link_for = survey.project, link_speller(survey)
            marks = marks_among(survey.uses())
            pages = missing_recipe_pages(survey, marks)
            if options.check:
                findings = levelled(
                    region_findings(project, marks, link_for) + pages, project.settings
                )
                print_findings(findings)
                print(f"{count_of(len(findings), 'fault')} in what is generated.")
                return status_of(findings)
            plan = PlannedTree(project.tree)
            plan.apply(region_edits(project, marks, link_for) + [e for p in pages for e in p.edits])
            carry_out(project.tree, plan)
            has_new_pages = any(page.target not in written for page in pages)
            written.update(plan.changed(), (page.target for page in pages))
    print("\n".join(f"Wrote {path}" for path in sorted(written)) or "Everything is up to date.")
    return 0

"""`sphinx-dynamo generate`."""

from argparse import Namespace

from sphinx_dynamo.cli.arguments import Commands, add_command
from sphinx_dynamo.cli.console import open_checker, print_findings, status_of
from sphinx_dynamo.engine.edits.apply import apply_edits
from sphinx_dynamo.engine.formats import summary
from sphinx_dynamo.engine.policy import apply_settings
from sphinx_dynamo.engine.recipe_pages import missing_recipe_pages
from sphinx_dynamo.links.sources import all_uses
from sphinx_dynamo.model.settings import Settings
from sphinx_dynamo.regions.generate import region_findings
from sphinx_dynamo.regions.links import link_speller
from sphinx_dynamo.regions.uses import marks_among
from sphinx_dynamo.workspace.planned_tree import PlannedTree
from sphinx_dynamo.workspace.writing import carry_out

_CURRENT = "Everything generated is up to date."


def declare(commands: Commands) -> None:
    purpose = "refresh generated regions, and Fern's recipe pages"
    parser = add_command(commands, "generate", run, purpose, "generate", "generate --check")
    parser.add_argument("--check", action="store_true", help="fail if any is stale")


def run(options: Namespace) -> int:
    written: set[str] = set()
    with open_checker(options, writes=not options.check) as checker:
        while True:
            docs = checker.docs
            marks = marks_among(all_uses(docs))
            pages = missing_recipe_pages(docs, marks)
            findings = region_findings(docs.project, marks, link_speller(docs)) + pages
            faults = [finding for finding in findings if not finding.edits]
            if options.check or faults:
                # Nothing can be generated from faulty data, whatever the level of its rule.
                shown = apply_settings(findings if options.check else faults, Settings())
                print_findings(shown)
                print(f"{summary(shown)} Nothing was written." if shown else _CURRENT)
                return status_of(shown)
            plan = PlannedTree(checker.tree)
            apply_edits(plan, (edit for finding in findings for edit in finding.edits))
            carry_out(checker.tree, plan)
            has_new_pages = any(page.target not in written for page in pages)
            written.update(plan.changed(), (page.target for page in pages))
            if not has_new_pages:
                break
            checker.refresh()  # other regions link to a new page only once it is there
    print("\n".join(f"Wrote {path}" for path in sorted(written)) or _CURRENT)
    return 0

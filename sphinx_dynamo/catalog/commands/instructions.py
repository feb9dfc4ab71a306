"""Puts a target's or an arm's instructions together, preferring the author's own commands."""

import shlex
from collections.abc import Sequence

from sphinx_dynamo.catalog.commands import local
from sphinx_dynamo.catalog.commands.kubectl import Manifests, kubectl
from sphinx_dynamo.catalog.commands.load_test import add_load_test
from sphinx_dynamo.catalog.commands.plan import Plan
from sphinx_dynamo.catalog.commands.steps import Instructions, Step, block, request
from sphinx_dynamo.catalog.format.entries import Benchmark, Fields, Target
from sphinx_dynamo.catalog.format.loading import Catalog
from sphinx_dynamo.catalog.format.templates import (
    SECTIONS,
    fill_in,
    missing_fields,
    scopes_of,
    template_of,
)
from sphinx_dynamo.project import Project

_LOCAL_PORT = 8000
_TITLES = dict(
    zip(SECTIONS, ("Deploy", "Send a request", "Run the benchmark", "Remove it"), strict=True)
)


def target_instructions(project: Project, catalog: Catalog, target: Target) -> Instructions:
    return _instructions(project, catalog, scopes_of(catalog, target), target.recipe.texts("setup"))


def arm_instructions(
    project: Project, catalog: Catalog, benchmark: Benchmark, arm: Fields
) -> Instructions:
    """An arm that deploys a target's asset gets the `setup` of that target's recipe."""
    names = {"deploy": "deploy.asset", "perf": "benchmark.asset"}
    own = Fields(arm.path, {names.get(key, key): items for key, items in arm.flat.items()})
    scopes = [own, benchmark, catalog.benchmarks.index, catalog.recipes.index]
    same = (t for t in catalog.targets if t.text("deploy.asset") == arm.text("deploy"))
    setup = next((target.recipe.texts("setup") for target in same), [])
    found = _instructions(project, catalog, scopes, setup)
    files = [(other.text("deploy"), other.text("perf")) for other in benchmark.records("arms")]
    if files.count((arm.text("deploy"), arm.text("perf"))) == 1:
        return found
    lead = f"Other arms use the same files, so first edit them for this one: {arm.text('name')}."
    return found._replace(steps=(Step("deploy", "Edit the files", lead, ""), *found.steps))


def _instructions(
    project: Project, catalog: Catalog, scopes: Sequence[Fields], setup: Sequence[str]
) -> Instructions:
    deployed, job = scopes[0].text("deploy.asset"), scopes[0].text("benchmark.asset")
    assets = {"deploy": deployed, "benchmark": job}
    authored = {
        section: Step(
            section, _TITLES[section], "", block([fill_in(t.text, scopes)]), assets.get(section, "")
        )
        for section in SECTIONS
        if (t := template_of(section, scopes)) and not missing_fields(t.text, scopes)
    }
    plan, manifests = Plan(project.tree, deployed, setup), Manifests(project.tree, deployed)
    is_for_kubernetes = manifests.asset.format in ("kubernetes", "kustomize")
    plan.set_up()
    if step := authored.get("deploy"):
        plan.leave_to_the_author(manifests)
        plan.steps.append(step)
    elif is_for_kubernetes:
        plan.prepare(manifests)
        waits = manifests.waits(serves=bool(manifests.asset.engines))
        script = block([manifests.apply(), *waits])
        plan.steps.append(Step("deploy", "Deploy", plan.applying(manifests), script, deployed))
    elif deployed:
        plan.run_locally("deploy", "Deploy", deployed)
    if is_for_kubernetes:
        plan.removals.append(manifests.delete())
    if step := authored.get("smoke-test"):
        plan.steps.append(step)
    else:
        plan.steps += (
            _smoke_test(manifests)
            if is_for_kubernetes
            else local.smoke_test(project.tree, deployed)
        )
    if step := authored.get("benchmark"):
        plan.steps.append(step)
    elif job:
        add_load_test(plan, job, deployed, catalog.measured.get(job, ()))
    if step := authored.get("clean-up"):
        plan.steps.append(step)
    else:
        plan.steps += [] if is_for_kubernetes else local.stop(project.tree, deployed)
        plan.steps += _removal(plan)
    placeholders = tuple(dict.fromkeys(plan.placeholders))
    return Instructions(_from_the_root(plan.steps), tuple(plan.requirements.values()), placeholders)


def _smoke_test(manifests: Manifests) -> list[Step]:
    asset = manifests.asset
    if asset.endpoint is None:
        return []
    forward = (
        f"port-forward {shlex.quote(asset.endpoint.resource)} {_LOCAL_PORT}:{asset.endpoint.port}"
    )
    script = block([kubectl(forward, manifests.namespace)])
    ask = request(asset, f"http://localhost:{_LOCAL_PORT}")
    return [
        Step("smoke-test", "Forward the port", "Leave this running.", script),
        Step("smoke-test", "Send a request", "In a second terminal:", ask),
    ]


def _removal(plan: Plan) -> list[Step]:
    """In reverse order, because a claim cannot go while a finished job's pod still mounts it."""
    warning = "This deletes downloaded models and secrets, which other deployments may use too."
    parts = (("Remove it", "", plan.removals), ("Remove its data", warning, plan.data_removals))
    return [
        Step("clean-up", title, lead, block(reversed(lines)))
        for title, lead, lines in parts
        if lines
    ]


def _from_the_root(steps: list[Step]) -> tuple[Step, ...]:
    """Say once, before the first script, where the commands are run."""
    for number, step in enumerate(steps):
        if step.script:
            lead = f"Run the commands from the root of the repository. {step.lead}".strip()
            steps[number] = step._replace(lead=lead)
            break
    return tuple(steps)

"""The steps that run a benchmark job against one deployment."""

import re
from collections.abc import Collection

from sphinx_dynamo.catalog.assets.facts import Asset, Fact
from sphinx_dynamo.catalog.assets.reading import read_asset
from sphinx_dynamo.catalog.commands.kubectl import Manifests
from sphinx_dynamo.catalog.commands.plan import Plan
from sphinx_dynamo.catalog.commands.steps import Step, block, code, listed

_TITLE = "Run the benchmark"
_SERVICE_NAME = re.compile(r"[a-z0-9-]+")


def add_load_test(plan: Plan, job: str, deployed: str, measured: Collection[str]) -> None:
    """`measured` are all the assets that the catalog runs this job against."""
    tree = plan.tree
    manifests, own = Manifests(tree, job, plan.namespace), read_asset(tree, deployed)
    others = [read_asset(tree, asset) for asset in measured if asset != deployed]
    edit, advice = _aim(manifests, own, others)
    if manifests.asset.format not in ("kubernetes", "kustomize"):
        plan.run_locally("benchmark", _TITLE, job)
        step = plan.steps.pop()
        plan.steps.append(step._replace(lead=f"{step.lead} {advice}".strip()))
        return
    plan.supply("benchmark", manifests)
    jobs = manifests.jobs
    # A job cannot be changed or run again, so an earlier one of the same name must go first.
    deletions = [manifests.on(item, "delete", "--ignore-not-found") for item in jobs if item.name]
    logs = [manifests.on(j, "logs", *(["--follow"] if j.kind == "Pod" else [])) for j in jobs]
    lines = deletions if len(deletions) == len(jobs) else [manifests.delete()]
    lines += [manifests.apply(edit), *manifests.waits(), *filter(None, logs)]
    lead = f"{plan.applying(manifests)} {advice}".strip()
    plan.steps.append(Step("benchmark", _TITLE, lead, block(lines), job))
    plan.removals.append(manifests.delete())


def _aim(job: Manifests, own: Asset, others: list[Asset]) -> tuple[str, str]:
    """A sed script that points the job at the deployment, and what is left to edit by hand."""
    host = own.endpoint.host if own.endpoint else ""
    if not own.endpoint or not host:
        return "", "Other targets share it, so first point it at this one." if others else ""
    words = {
        word.text.partition(".")[0] if "/" not in word.text else word.text: word
        for word in job.inventory.words
    }
    words |= {word.text: word for word in job.inventory.words}
    hosts = {other.endpoint.host for other in others if other.endpoint}
    if host.endswith("-frontend"):
        hosts.update(word for word in words if re.fullmatch(r"[a-z0-9][a-z0-9-]*-frontend", word))
    aimed = [] if host in words else sorted(hosts & words.keys())
    changes = [
        *_changes(words, own.name, [other.name for other in others]),
        *_changes(words, own.model_to_request, [other.model_to_request for other in others]),
    ]
    edit, advice = "", []
    if (
        len(aimed) == 1
        and job.asset.format == "kubernetes"
        and _is_safe_to_replace(job, aimed[0], host)
    ):
        edit = f"s/{aimed[0]}/{host}/g"
        advice = [f"The job names {code(aimed[0])}; `sed` points it at this deployment."]
    elif host not in words and (others or aimed):
        address = f"{host}:{own.endpoint.port}"
        model = f", which serves {code(own.model_to_request)}" if own.model_to_request else ""
        advice = [f"Other deployments share this job, so first point it at {code(address)}{model}."]
    if changes:
        advice.append(f"In {code(job.path)}, first change {listed(changes)}.")
    return edit, " ".join(advice)


def _is_safe_to_replace(job: Manifests, old: str, new: str) -> bool:
    """Whether sed can take both names as they are, and changes nothing that a later line names."""
    is_plain = _SERVICE_NAME.fullmatch(old) and _SERVICE_NAME.fullmatch(new)
    is_one_file = all(word.path == job.path for word in job.inventory.words)
    names = (resource.name for resource in job.inventory.resources)
    return bool(is_plain) and is_one_file and not any(old in name for name in names)


def _changes(words: dict[str, Fact], own: str | None, others: list[str | None]) -> list[str]:
    """Where the job names another deployment's value and not this one's."""
    if not own or own in words:
        return []
    named = [words[other] for other in others if other and other in words]
    return [f"{code(word.text)} to {code(own)} (line {word.line})" for word in named[:1]]

"""Reports on the catalog's claims: which are false, which hold, and which could not be judged."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sphinx_dynamo.catalog.assets.facts import Asset
from sphinx_dynamo.catalog.assets.reading import asset_path, read_asset
from sphinx_dynamo.catalog.checks.drift import (
    Claim,
    Differs,
    Undecided,
    arm_claims,
    target_claims,
)
from sphinx_dynamo.catalog.format.entries import Entry, Value
from sphinx_dynamo.catalog.format.loading import all_catalogs
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Finding, InputError, Place, Unchecked, Verified
from sphinx_dynamo.project import Project, is_fixture
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.parsing.yaml.editing import replace_scalar


class Deployment(NamedTuple):
    """A target, or an arm of a benchmark."""

    name: str
    entry: Entry
    written: Value | None
    asset: Asset
    claims: Iterable[Claim]


@stored
def check_claims(project: Project) -> list[Finding | Unchecked | Verified]:
    results: list[Finding | Unchecked | Verified] = []
    deployed: dict[str, Asset] = {}
    judged = 0
    for deployment in deployments(project):
        name, entry, written, asset, claims = deployment
        if written:
            deployed[asset_path(project.tree, written.text)] = asset
            for fault in asset.faults:
                message = f"{name} is not checked: {fault.path}:{fault.line} has {fault.text}"
                results.append(written.finding(message, "yaml-suspect"))
        for claim in claims:
            value, verdict = claim.value, claim.verdict
            if isinstance(verdict, Undecided) and value.place not in entry.sources:
                reason = (
                    f"{written.text} {asset.unread or verdict.reason}"
                    if written
                    else "it has no asset"
                )
                results.append(Unchecked("claim", value.place, f"{name}: {claim.field}: {reason}"))
                continue
            judged += 1
            if isinstance(verdict, Differs):
                results.append(_drift(project.tree, deployment, claim, verdict))
    results += [Verified("claim", judged)] if judged else []
    return [*results, *_uncatalogued(project, deployed)]


def deployments(project: Project) -> Iterator[Deployment]:
    for catalog in all_catalogs(project):
        for recipe in catalog.recipes.entries.values():
            for target in recipe.written_targets:
                asset = read_asset(project.tree, target.text("deploy.asset"))
                claims = target_claims(target, asset, catalog.vocabulary)
                written = target.value("deploy.asset")
                yield Deployment(f"target {target.id}", recipe, written, asset, claims)
        for benchmark in catalog.benchmarks.entries.values():
            for arm in benchmark.records("arms"):
                asset = read_asset(project.tree, arm.text("deploy"))
                claims = arm_claims(benchmark, asset, catalog.vocabulary)
                written = arm.value("deploy")
                yield Deployment(f"arm {arm.text('name')}", benchmark, written, asset, claims)


def _drift(tree: Tree, deployment: Deployment, claim: Claim, verdict: Differs) -> Finding:
    """The asset's value is only a guess at the fix, because the asset may be the wrong one."""
    field, (text, place), found = claim.field, claim.value, verdict.found
    verb = "lists" if field == "techniques" else "is"
    message = (
        f"{deployment.name}: {field} {verb} {text}, but {found.path}:{found.line} {verdict.says}"
    )
    if not verdict.fix or place in deployment.entry.sources:
        return claim.value.finding(message, "catalog-drift")
    finding, source = (
        claim.value.finding(message, "catalog-drift", verdict.fix),
        tree.read_text(place.path),
    )
    if not re.split(r"\r\n?|\n", source)[place.line - 1].startswith(text, place.column - 1):
        return finding  # it is spelt with escapes, or over several lines
    edit = replace_scalar(source, place, text, verdict.fix)
    return finding._replace(
        unsafe_edits=(edit._replace(new=verdict.fix) if verdict.fix.isdecimal() else edit,)
    )


def _uncatalogued(project: Project, assets: dict[str, Asset]) -> Iterator[Unchecked]:
    """The deployments that lie among the catalog's assets and that no entry names."""
    tree, named = project.tree, set[str]()
    deployed = {path: asset for path, asset in assets.items() if asset.is_deployment}
    for catalog in all_catalogs(project):
        for entry in (*catalog.recipes.entries.values(), *catalog.benchmarks.entries.values()):
            named.update(asset_path(tree, value.text) for value, _ in entry.assets)
    suffixes = {paths.suffix(path) for path in deployed if tree.kind(path) == "file"}
    kinds = {a.kind for a in deployed.values() if a.format == "kubernetes" and a.kind.isalnum()}
    has_other_formats = any(not asset.kind for asset in deployed.values())
    has_overlays = any(asset.format == "kustomize" for asset in deployed.values())
    for folder in _neighbourhoods(deployed):
        for file in tree.files_under(folder):
            if file in named or (not folder and "/" in file):
                continue
            path = asset_path(tree, file)
            is_alike = paths.suffix(file) in suffixes if path == file else has_overlays
            if not is_alike or not named.isdisjoint((path, *paths.ancestors(path))):
                continue
            if project.is_excluded(file) or is_fixture(file.removeprefix(folder)):
                continue
            if _has_kind(tree, file, kinds) or (
                (has_other_formats or path != file) and read_asset(tree, path).is_deployment
            ):
                reason = f"{path} lies beside catalogued manifests, and is in no recipe"
                yield Unchecked("manifest", Place(file), reason)


def _neighbourhoods(assets: Iterable[str]) -> list[str]:
    """In each top-level folder, the deepest folder that holds all of its assets."""
    common: dict[str, list[str]] = {}
    for asset in assets:
        steps = asset.split("/")[:-1]
        shared = common.setdefault("".join(steps[:1]), steps)
        while shared != steps[: len(shared)]:
            shared.pop()
    return ["/".join(steps) for steps in common.values()]


def _has_kind(tree: Tree, file: str, kinds: set[str]) -> bool:
    """Whether it has an object of one of these kinds, and GPUs. Parsing every file is too slow."""
    try:
        content = tree.read_bytes(file)
    except InputError:
        return False
    found = re.findall(rb"(?m)^kind: *[\"']?(\w+)", content)
    return b"gpu" in content and not kinds.isdisjoint(kind.decode() for kind in found)

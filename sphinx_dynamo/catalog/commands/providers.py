"""Finds, beside an asset, the manifests that create what it needs and download its model."""

import re
from collections.abc import Iterator, Sequence

from sphinx_dynamo.catalog.assets.facts import Asset
from sphinx_dynamo.catalog.assets.needs import CLAIM, Need, inventory
from sphinx_dynamo.catalog.assets.reading import read_asset
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES
from sphinx_dynamo.workspace.cache import query
from sphinx_dynamo.workspace.tree import Tree

_SUPPORTING_KIND = re.compile(
    rb"""kind["']?: *["']?(?:PersistentVolumeClaim|(?:External)?Secret|ConfigMap|ServiceAccount"""
    rb"|ComputeDomain|ResourceClaim|Job)"
)


def provider_of(tree: Tree, need: Need, asset: str, namespace: str) -> str | None:
    """The nearest manifest that creates what is needed, in the right namespace."""
    for files in _nearby(tree, asset):
        fitting = [
            file
            for file in files
            if need[:2] in (found := inventory(tree, file)).provides
            and found.namespaces in ([], [namespace])
        ]
        if fitting:
            return _best_named(fitting, asset)
    return None


def download_for(tree: Tree, path: str, asset: Asset, claims: Sequence[str]) -> str | None:
    """The nearest job that downloads into one of these claims, for this model if there is one."""
    for files in _nearby(tree, path) if claims else ():
        jobs = [file for file in files if _downloads_into(tree, file, claims)]
        if exact := [job for job in jobs if downloads_the_model(tree, job, asset)]:
            jobs = exact
        if jobs:
            return _best_named(jobs, " ".join([path, *(model.text for model in asset.loaded)]))
    return None


def downloads_the_model(tree: Tree, job: str, asset: Asset) -> bool:
    """Whether the job names the model that is loaded, or the folder that is."""
    loaded = [re.split("/|--", model.text.casefold()) for model in asset.loaded]
    names = (model.text.casefold().partition("/")[2] for model in inventory(tree, job).models)
    return any(name in steps for name in names for steps in loaded)


def _downloads_into(tree: Tree, file: str, claims: Sequence[str]) -> bool:
    found = inventory(tree, file)
    names = [item.name for item in found.resources if item.kind == "Job"]
    mounted = {need.name for need in found.needs if need.kind == CLAIM}
    mounted |= {name for kind, name in found.provides if kind == CLAIM}
    # A load test may download its tokenizer, so the job's script alone is no evidence.
    is_download = bool(names) and "download" in " ".join([paths.name(file), *names]).lower()
    return is_download and (not mounted or not mounted.isdisjoint(claims))


def _best_named(files: list[str], about: str) -> str:
    """The file whose name has the most words of `about`, and the fewest others."""
    wanted = _words(about)
    return max(files, key=lambda file: (len(_words(file) & wanted), -len(_words(file) - wanted)))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", text.lower()))


def _nearby(tree: Tree, asset: str) -> Iterator[list[str]]:
    """The supporting manifests around each folder above an asset, nearest first."""
    for folder in sorted(paths.ancestors(asset), key=len, reverse=True):
        if folder or "/" not in asset:  # the rest of the repository is not beside it
            yield _supporting_manifests(tree, folder)


@query
def _supporting_manifests(tree: Tree, folder: str) -> list[str]:
    """Those in a folder, and in its subfolders that are not another recipe's."""
    start = len(folder) + 1 if folder else 0
    near = [file for file in tree.files_under(folder) if file.count("/", start) <= 1]
    return [
        file
        for file in near
        if paths.suffix(file) in YAML_SUFFIXES
        and _may_support(tree, file)
        and not read_asset(tree, file).is_deployment
        and (paths.parent(file) == folder or not _holds_a_deployment(tree, paths.parent(file)))
    ]


def _may_support(tree: Tree, file: str) -> bool:
    try:
        return bool(_SUPPORTING_KIND.search(tree.read_bytes(file)))
    except InputError:
        return False


@query
def _holds_a_deployment(tree: Tree, folder: str) -> bool:
    files = (file for file in tree.files_under(folder) if paths.suffix(file) in YAML_SUFFIXES)
    return any(read_asset(tree, file).is_deployment for file in files)

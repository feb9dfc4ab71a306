"""Starts a recipe from its manifests, and lists it in the index."""

import contextlib
import re
from collections.abc import Sequence
from typing import Any

lazy import yaml

from sphinx_dynamo.catalog.assets.manifest import GRAPH_KIND, Manifest, read_manifest
from sphinx_dynamo.catalog.checks.drift import is_literal_image
from sphinx_dynamo.catalog.format.discovery import RECIPES, closest, entry_files, index_files
from sphinx_dynamo.catalog.format.entries import HUB_ID, NAME
from sphinx_dynamo.catalog.format.loading import catalog_near
from sphinx_dynamo.catalog.format.vocabulary import KV_ROUTING, Vocabulary, key_of
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import END_OF_FILE, Edit, InputError, UsageError
from sphinx_dynamo.parsing.yaml.editing import scalar
from sphinx_dynamo.parsing.yaml.loader import Items, Table, load_yaml
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.planned_tree import PlannedTree
from sphinx_dynamo.workspace.tree import Tree
from sphinx_dynamo.workspace.writing import carry_out

DEFAULT_INDEX = "catalog/index.yaml"
UNKNOWN = "unknown"
_GUESSED = "aggregated?"
_LEFT_TO_AUTHOR = re.compile(rf"^( *\w+: (?:{UNKNOWN}|0|aggregated(?=\?)))\??$", re.M)


def new_recipe(project: Project, recipe_id: str, manifests: Sequence[str]) -> list[str]:
    """Write the entry and the index, and return their paths. Raises UsageError."""
    if not NAME.fullmatch(recipe_id):
        raise UsageError(f"{recipe_id} is no id: use letters and digits, with - _ or . between")
    if not manifests:
        raise UsageError("name at least one manifest, with --from")
    tree = project.tree
    known = closest(index_files(project, RECIPES), manifests[0])
    index = known or DEFAULT_INDEX
    if not known and tree.kind(index):
        raise UsageError(
            f"{index} lists no recipes; name the catalog's folder in the setting catalog"
        )
    path = paths.join(paths.parent(index), f"{RECIPES}/{recipe_id}.yaml")
    for file in entry_files(project, index, RECIPES):
        if paths.without_suffix(paths.name(file)).casefold() == recipe_id.casefold():
            raise UsageError(f"{file} exists already")
    found = {asset: _deployment(project, asset) for asset in manifests}
    entry = _entry(project, recipe_id, found, catalog_near(project, index).vocabulary)
    try:
        edits = _index_edits(tree, index, recipe_id)
    except InputError as error:
        fault = error.findings[0]
        raise UsageError(f"{fault.path}:{fault.line}: {fault.message}") from error
    plan = PlannedTree(tree)
    plan.write(path, _as_yaml(entry))
    plan.apply(edits)
    carry_out(project.disk, plan)
    return [path, index]


def _deployment(project: Project, asset: str) -> Manifest:
    if paths.is_outside(project.tree.real(asset)) or project.tree.kind(asset) != "file":
        raise UsageError(f"{asset} is not a file of this repository")
    manifest = read_manifest(project.tree, asset)
    if manifest.kind != GRAPH_KIND:
        raise UsageError(f"{asset} holds no {GRAPH_KIND} that can be read")
    return manifest


def _entry(
    project: Project, recipe_id: str, found: dict[str, Manifest], vocabulary: Vocabulary
) -> dict[str, Any]:
    hf_ids = [_checkpoint(manifest) for manifest in found.values()]
    shared = hf_ids[0] if len(set(hf_ids)) == 1 else None
    owner, _, name = next(filter(None, hf_ids), f"{UNKNOWN}/{recipe_id}").partition("/")
    targets: list[dict[str, Any]] = []
    for target_id, hf_id, asset in zip(_target_ids(found), hf_ids, found, strict=True):
        own = {"id": target_id, "recommended": not targets, "hf_id": None if shared else hf_id}
        targets.append(own | _claims(project, asset, found[asset], vocabulary))
    return {
        "id": recipe_id,
        "title": name,
        "provider": vocabulary.terms("provider", owner)[0].key,
        "model": {"name": name, "hf_id": shared},
        "status": "experimental",
        "targets": targets,
    }


def _checkpoint(manifest: Manifest) -> str | None:
    names = (model.text for model in manifest.loaded + manifest.served)
    return next(filter(HUB_ID.fullmatch, names), None)


def _target_ids(found: dict[str, Manifest]) -> list[str]:
    """The manifest's folder, else the deployment's name, else its path: the first that differ."""
    folders = [paths.name(paths.parent(asset)) for asset in found]
    names = [manifest.name for manifest in found.values()]
    whole = [asset.replace("/", "-") for asset in found]
    for candidates in (folders, names, whole):
        ids = [key_of(re.sub(r"[^\w.]", "-", candidate)) for candidate in candidates]
        if all(ids) and len(set(ids)) == len(ids):
            return ids
    return [f"target-{number + 1}" for number in range(len(found))]


def _claims(
    project: Project, asset: str, manifest: Manifest, vocabulary: Vocabulary
) -> dict[str, Any]:
    products = (product.text for product in manifest.products if product.is_known)
    gpus = {term.label: None for text in products for term in vocabulary.terms("gpu", text)}
    engines = [engine.text for engine in manifest.engines if engine.is_known]
    images = [image.text for image in manifest.images if is_literal_image(image.text)]
    job = paths.join(paths.parent(asset), "perf.yaml")
    return {
        "hardware": {
            "gpu": "/".join(gpus) or UNKNOWN,
            "count": int(manifest.gpus[0].text) if manifest.gpus else 0,
        },
        "runtime": {"framework": next(iter(engines), UNKNOWN), "image": next(iter(images), None)},
        "topology": manifest.topology[0].text if manifest.topology else _GUESSED,
        "techniques": [KV_ROUTING] * any(mode.text == "kv" for mode in manifest.routers),
        "workload": {"type": UNKNOWN},
        "deploy": {"asset": asset},
        "benchmark": {"asset": job} if project.tree.kind(job) else None,
        "expected_performance": {"available": False},
    }


def _as_yaml(entry: dict[str, Any]) -> str:
    def stated(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: stated(item) for key, item in value.items() if item is not None}
        return [stated(item) for item in value] if isinstance(value, list) else value

    text = yaml.safe_dump(stated(entry), sort_keys=False, allow_unicode=True, width=1000)
    return _LEFT_TO_AUTHOR.sub(r"\1  # fill in: the manifest does not say", text)


def _index_edits(tree: Tree, index: str, recipe_id: str) -> list[Edit]:
    """The edits that add the id at the end of the index's recipes. Raises InputError."""
    item = scalar(recipe_id)
    if tree.kind(index) is None:
        return [Edit(index, END_OF_FILE, 1, "", f"schema_version: 1\n{RECIPES}:\n- {item}\n")]
    root = load_yaml(tree, index)
    table = root if isinstance(root, Table) else Table()
    if recipe_id in [*table.sequence(RECIPES), *table.sequence(f"deferred_{RECIPES}")]:
        return []
    recipes = table.get(RECIPES)
    if recipes is None:
        edit = Edit(index, END_OF_FILE, 1, "", f"{RECIPES}:\n- {item}\n")
    elif not isinstance(recipes, Items):
        edit = Edit(index, recipes.end_place.line + 1, 1, "", f"- {item}\n")
    elif not recipes:
        edit = Edit(index, recipes.end_place.line, recipes.end_place.column - 1, "", item)
    elif recipes.is_flow:
        edit = Edit(*recipes[-1].end_place, "", f", {item}")
    else:
        indent = tree.read_text(index).splitlines()[recipes[-1].start.line].partition("-")[0]
        edit = Edit(index, recipes[-1].end_place.line + 1, 1, "", f"{indent}- {item}\n")
    trial = PlannedTree(tree)
    trial.apply([edit])
    with contextlib.suppress(InputError):
        reread = load_yaml(trial, index)
        if isinstance(reread, Table) and reread.sequence(RECIPES)[-1:] == [recipe_id]:
            return [edit]
    raise UsageError(f"cannot add to {index}: write its recipes as a list")

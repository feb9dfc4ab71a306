"""Starts a recipe from its assets, and lists it in the index."""

import contextlib
import re
from collections.abc import Sequence

lazy import yaml

from sphinx_dynamo.catalog.assets.facts import Asset
from sphinx_dynamo.catalog.assets.reading import read_asset
from sphinx_dynamo.catalog.checks.drift import is_literal_image
from sphinx_dynamo.catalog.checks.entries import asset_fault
from sphinx_dynamo.catalog.format.discovery import RECIPES, closest, entry_files, index_files
from sphinx_dynamo.catalog.format.entries import BLANK, HUB_ID, NAME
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
_LEFT_OUT = "left out of the recipe"
_ADVICE = "# fill in: the asset does not say"

type _Yaml = str | int | list[_Yaml] | dict[str, _Yaml] | None


def new_recipe(project: Project, recipe_id: str, assets: Sequence[str]) -> list[str]:
    """Write the entry and the index, and return their paths. Raises UsageError."""
    if not NAME.fullmatch(recipe_id):
        raise UsageError(f"{recipe_id} is no id: use letters and digits, with - _ or . between")
    if not assets:
        raise UsageError("name at least one asset, with --from")
    tree = project.tree
    known = closest(index_files(project, RECIPES), assets[0])
    index = known or DEFAULT_INDEX
    if not known and tree.kind(index):
        raise UsageError(
            f"{index} lists no recipes; name the catalog's folder in the setting catalog"
        )
    path = paths.join(paths.parent(index), f"{RECIPES}/{recipe_id}.yaml")
    for file in entry_files(project, index, RECIPES):
        if paths.without_suffix(paths.name(file)).casefold() == recipe_id.casefold():
            raise UsageError(f"{file} exists already")
    found = {asset: _read(tree, asset) for asset in assets}
    entry = _entry(tree, recipe_id, found, catalog_near(project, index).vocabulary)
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


def _read(tree: Tree, path: str) -> Asset:
    if paths.is_outside(tree.real(path)) or not tree.kind(path):
        raise UsageError(f"{path} is not a file of this repository")
    if complaint := asset_fault(tree, path, is_deployed=True):
        raise UsageError(f"{path} {complaint}")
    asset = read_asset(tree, path)
    for fault in asset.faults:
        raise UsageError(f"{fault.path}:{fault.line}: {fault.text}")
    return asset


def _entry(tree: Tree, recipe_id: str, found: dict[str, Asset], vocabulary: Vocabulary) -> _Yaml:
    hf_ids = [_checkpoint(asset, vocabulary) for asset in found.values()]
    shared = hf_ids[0] if len(set(hf_ids)) == 1 else None
    owner, _, name = next(filter(None, hf_ids), f"{BLANK}/{recipe_id}").partition("/")
    serves_a_model = any(hf_ids) or any(asset.engines for asset in found.values())
    targets: list[_Yaml] = []
    for target_id, hf_id, path in zip(_target_ids(found), hf_ids, found, strict=True):
        job = paths.join(paths.parent(path), "perf.yaml")
        target: dict[str, _Yaml] = {
            "id": target_id,
            "recommended": not targets,
            "hf_id": None if shared else hf_id,
            **_claims(found[path], vocabulary, serves_a_model),
            "deploy": {"asset": path},
            "benchmark": {"asset": job} if tree.kind(job) and job != path else None,
        }
        targets.append(target)
    model: dict[str, _Yaml] = {
        "provider": vocabulary.terms("provider", owner)[0].key,
        "model": {"name": name, "hf_id": shared},
    }
    return {
        "id": recipe_id,
        "title": name,
        **(model if serves_a_model else {}),
        "status": "experimental",
        "targets": targets,
    }


def _checkpoint(asset: Asset, vocabulary: Vocabulary) -> str | None:
    """The model's id, or the end of its folder's path if a known maker's name comes first."""
    names = [model.text for model in asset.loaded + asset.served]
    ends = [name.rstrip("/").split("/")[-2:] for name in names]
    names += ["/".join(end) for end in ends if key_of(end[0]) in vocabulary.known("provider")]
    return next(filter(HUB_ID.fullmatch, names), None)


def _target_ids(found: dict[str, Asset]) -> list[str]:
    """From the first of these that tells the assets apart: folder, file, object, whole path."""
    folders = [paths.name(paths.parent(path) if paths.suffix(path) else path) for path in found]
    files = [paths.without_suffix(paths.name(path)) for path in found]
    names = [asset.name for asset in found.values()]
    for candidates in (folders, files, names, found):
        ids = [key_of(re.sub(r"[^\w.]", "-", candidate)) for candidate in candidates]
        if all(ids) and len(set(ids)) == len(ids):
            return ids
    return [f"target-{number + 1}" for number in range(len(found))]


def _claims(asset: Asset, vocabulary: Vocabulary, serves_a_model: bool) -> dict[str, _Yaml]:
    products = (product.text for product in asset.products if product.is_known)
    gpus = {term.label: None for text in products for term in vocabulary.terms("gpu", text)}
    engines = [engine.text for engine in asset.engines if engine.is_known]
    images = [image.text for image in asset.images if is_literal_image(image.text)]
    hardware: _Yaml = {
        "gpu": "/".join(gpus) or BLANK,
        "count": int(asset.gpus[0].text) if asset.gpus else _LEFT_OUT,
    }
    if not serves_a_model:
        return {"hardware": hardware if gpus or asset.gpus else None}
    return {
        "hardware": hardware,
        "runtime": {"framework": next(iter(engines), BLANK), "image": next(iter(images), None)},
        "topology": asset.topology[0].text if asset.topology else _LEFT_OUT,
        "techniques": [KV_ROUTING] if any(mode.text == "kv" for mode in asset.routers) else None,
        "workload": {"type": BLANK},
    }


def _as_yaml(entry: _Yaml) -> str:
    """A required field that the assets leave open is blank, and an optional one a comment."""

    def stated(value: _Yaml) -> _Yaml:
        if isinstance(value, dict):
            return {key: stated(item) for key, item in value.items() if item is not None}
        return [stated(item) for item in value] if isinstance(value, list) else value

    text = yaml.safe_dump(stated(entry), sort_keys=False, allow_unicode=True, width=1000)
    text = re.sub(rf"(?m)^( *)(\w+): {_LEFT_OUT}$", rf"\1# \2:  {_ADVICE}", text)
    return re.sub(rf"(?m)^ *\w+: {BLANK}$", rf"\g<0>  {_ADVICE}", text)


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

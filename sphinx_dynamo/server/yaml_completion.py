"""Completes keys and values in catalog and matrix files, from the models that check them."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lsprotocol.types import CompletionItemKind as Kind
from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaValue

from sphinx_dynamo.catalog.format import models
from sphinx_dynamo.catalog.format.discovery import BENCHMARKS, RECIPES, index_files
from sphinx_dynamo.catalog.format.entries import Entry
from sphinx_dynamo.catalog.format.loading import Catalog, catalog_near
from sphinx_dynamo.catalog.format.vocabulary import FACETS, Term, written
from sphinx_dynamo.catalog.pages import page_folder
from sphinx_dynamo.matrix.file_format import MatrixFile
from sphinx_dynamo.matrix.uses import files_named
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError, Place
from sphinx_dynamo.parsing.yaml.loader import Items, Node, Table, Text, parse_yaml
from sphinx_dynamo.regions.uses import view_uses
from sphinx_dynamo.server.choices import CURSOR, Choice, Completion, path_choices
from sphinx_dynamo.sites.docs import Docs

_ITEM = "-"
"""In a list of keys, the step into a list."""
_CLOSERS = ("", "}", "]", "}}", "]}", "}]", '"', "'")
_ROOTED_PATHS = ("asset", "setup", "deploy", "perf", "from", "glob", "exists")
_NOT_SHARED = ("recipe", "target", "count", "model")
"""Facets whose values belong to one recipe, so that another's are no help."""


class _Spot(NamedTuple):
    """One reading of where the cursor is."""

    root: Node
    keys: tuple[str, ...]
    typed: str
    table: Table | None
    """The mapping that it would be a key of; None where it would be a value."""


def complete_yaml(docs: Docs, lines: list[str], place: Place) -> Completion | None:
    model = _model_of(docs, place.path)
    spots = list(_spots(lines, place)) if model else []
    if model is None or not spots:
        return None
    choices: list[Choice] = []
    colon = "" if re.match(r"[\w-]*:", lines[place.line - 1][place.column - 1 :]) else ": "
    for spot in spots:
        schemas = _schemas_at(model, spot.keys)
        if spot.table is not None:
            choices += _keys(spot, spot.table, schemas, model, colon)
        elif any(schema.get("type") not in ("object", "array", "null") for schema in schemas):
            choices += _stated_values(schemas)
            choices += _values(docs, place.path, spot, model)
    return Completion(spots[0].typed, choices)


def _model_of(docs: Docs, path: str) -> type[BaseModel] | None:
    for kind, model in ((RECIPES, models.Recipe), (BENCHMARKS, models.Benchmark)):
        for index in index_files(docs.project, kind):
            folder = paths.parent(index)
            if path == index:
                return models.Index
            if paths.without_suffix(path) == paths.join(folder, "providers"):
                return models.Providers
            if paths.parent(path) == docs.project.tree.real(paths.join(folder, kind)):
                return model
    named = files_named(docs.project, view_uses(docs))
    return MatrixFile if any(file.path == path for _, file in named) else None


def _spots(lines: list[str], place: Place) -> Iterator[_Spot]:
    """Reads the cursor as a value and as a key. If the rest of the file is broken, without it."""
    above, line = lines[: place.line - 1], lines[place.line - 1]
    before, after = line[: place.column - 1], line[place.column - 1 :]
    for marker in (CURSOR, f"{CURSOR}: "):
        attempts = (
            "\n".join([*above, before + marker + rest, *below])
            for below in (lines[place.line :], [])
            for rest in (after, *_CLOSERS)
        )
        for text in attempts:
            try:
                documents = parse_yaml(text, place.path, [])
            except InputError:
                continue
            for root in documents:
                yield from _find_cursor(root, root, ())
            break


def _find_cursor(root: Node, node: Node, keys: tuple[str, ...]) -> Iterator[_Spot]:
    if isinstance(node, Text):
        if CURSOR in node:
            yield _Spot(root, keys, node.partition(CURSOR)[0], None)
    elif isinstance(node, Items):
        for item in node:
            yield from _find_cursor(root, item, (*keys, _ITEM))
    else:
        for key, value in node.items():
            if CURSOR in key:
                yield _Spot(root, keys, key.partition(CURSOR)[0], node)
            else:
                yield from _find_cursor(root, value, (*keys, str(key)))


@cache
def _schema(model: type[BaseModel]) -> JsonSchemaValue:
    return model.model_json_schema()


def _schemas_at(model: type[BaseModel], keys: tuple[str, ...]) -> list[JsonSchemaValue]:
    """Each form that the value under some keys may take."""
    root = _schema(model)

    def forms(schema: object) -> Iterator[JsonSchemaValue]:
        if isinstance(schema, dict):
            if "$ref" in schema:
                yield from forms(root["$defs"][paths.name(schema["$ref"])])
            for alternative in schema.get("anyOf", ()):
                yield from forms(alternative)
            if "type" in schema:
                yield schema

    def below(schema: JsonSchemaValue, key: str) -> object:
        if key == _ITEM:
            return schema.get("items")
        return schema.get("properties", {}).get(key, schema.get("additionalProperties"))

    found = list(forms(root))
    for key in keys:
        found = [form for schema in found for form in forms(below(schema, key))]
    return found


def _keys(
    spot: _Spot, table: Table, schemas: list[JsonSchemaValue], model: type[BaseModel], colon: str
) -> list[Choice]:
    known = {
        key: field.get("description", "")
        for schema in schemas
        for key, field in schema.get("properties", {}).items()
    }
    if model is MatrixFile and spot.keys[2:] == ("cells",) and isinstance(spot.root, Table):
        known = dict.fromkeys(spot.root.table("columns") or spot.root.table("rows"), "")
    return [
        Choice(key + colon, Kind.Property, description)
        for key, description in known.items()
        if key not in table
    ]


def _stated_values(schemas: list[JsonSchemaValue]) -> Iterator[Choice]:
    for schema in schemas:
        values = ["true", "false"] if schema["type"] == "boolean" else []
        values += [schema["const"]] if "const" in schema else []
        for value in (*values, *schema.get("enum", ()), *schema.get("examples", ())):
            yield Choice(value, Kind.EnumMember)


def _values(docs: Docs, path: str, spot: _Spot, model: type[BaseModel]) -> list[Choice]:
    """The values that come from the repository, or from the rest of the file."""
    project, names = docs.project, [key for key in spot.keys if key != _ITEM]
    key = names[-1] if names else ""
    if key in _ROOTED_PATHS and "commands" not in names:
        return path_choices(project.tree, "", spot.typed)
    if model is MatrixFile:
        if key == "link":
            return path_choices(project.tree, paths.parent(path), spot.typed)
        is_status = key in ("status", "default") or names[-2:-1] == ["cells"]
        declared = "notes" if key == "note" else "statuses" if is_status else ""
        own = spot.root.table(declared) if isinstance(spot.root, Table) else ()
        return [Choice(str(name), Kind.EnumMember) for name in own]
    if key == "page":
        return path_choices(project.tree, page_folder(project, Entry(path, {})), spot.typed)
    catalog = catalog_near(project, path)
    if key.endswith((RECIPES, BENCHMARKS, "recipe_id")):
        listing = catalog.benchmarks if key.endswith(BENCHMARKS) else catalog.recipes
        return [Choice(entry.id, Kind.Value, entry.title) for entry in listing.entries.values()]
    return list(_known_values(catalog, ".".join(names), spot.typed))


def _known_values(catalog: Catalog, dotted: str, typed: str) -> Iterator[Choice]:
    """The values of a facet that the catalog uses already, then those that are built in."""
    for facet in (*FACETS, *catalog.vocabulary.own_facets):
        key = FACETS[facet].key if facet in FACETS else facet
        if facet in _NOT_SHARED or not f".{dotted}".endswith(f".{key}"):
            continue
        used = [value.text for target in catalog.targets for value in written(target, facet)]
        spellings: dict[Term, str] = {}
        for text in (*used, *catalog.vocabulary.known(facet).values()):
            if text != typed:
                for term in catalog.vocabulary.terms(facet, text):
                    spellings.setdefault(term, term.label if facet == "gpu" else text)
        for term, text in spellings.items():
            yield Choice(text, Kind.EnumMember, term.label)

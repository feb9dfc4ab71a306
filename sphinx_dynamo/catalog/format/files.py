"""Parses one file of a catalog, and fills in the values that it reads from other files."""

from typing import NamedTuple

from sphinx_dynamo.catalog.format.entries import Flat, Recipe, Sources, Value, flatten
from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.parsing.yaml.loader import Items, Node, Table, Text, load_yaml, text_at
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.catalog.format import models
lazy from sphinx_dynamo.parsing.values.sources import SELECTORS, Source, SourceError, read_value
lazy from sphinx_dynamo.parsing.yaml.validation import validate

_FREE_FORM = ("artifacts", "certification")
"""Mappings whose keys are the author's own, and so may be named like those of a source."""
_OLD_BLANK_COUNT = "count: 0  # fill in"


class ParsedFile(NamedTuple):
    flat: Flat
    problems: list[Finding]
    sources: Sources = frozendict()


@stored
def parse_file(tree: Tree, path: str, model: str) -> ParsedFile:
    """A file's values, and how it departs from the model of that name in `models`."""
    problems: list[Finding] = []
    try:
        node = load_yaml(tree, path, problems)
    except InputError as error:
        return ParsedFile({}, [*problems, *error.findings])
    if node is None:
        return ParsedFile({}, [Place(path).finding("catalog-invalid", "this file is empty")])
    reader, text = _SourceReader(tree), ""
    if model == "Recipe" and isinstance(node, Table):
        text = tree.read_text(path)
        if any(name in text for name in SELECTORS):  # most have none, and need no second pass
            reader.fill(node, None)
        model = "ModelRecipe" if _serves_a_model(node) else model
    flat = flatten(node) if isinstance(node, Table) else {}
    validate(tree, node, getattr(models, model), "catalog-invalid", problems)
    # A source that fails leaves its field empty, which is not a second fault.
    problems = [found for found in problems if not found.message.endswith(tuple(reader.emptied))]
    if _OLD_BLANK_COUNT in text:
        _drop_blank_counts(text.splitlines(), Recipe(path, flat))
    return ParsedFile(flat, problems + reader.problems, frozendict(reader.sources))


def _serves_a_model(recipe: Table) -> bool:
    return bool(recipe.table("model")) or any(
        target.table("hardware").text("gpu") and target.table("runtime").text("framework")
        for target in recipe.sequence("targets")
        if isinstance(target, Table)
    )


def _drop_blank_counts(lines: list[str], recipe: Recipe) -> None:
    """`new recipe` used to write a count of 0, with a comment, where it could not tell."""
    for target in recipe.records("targets"):
        if (count := target.value("hardware.count")) and _OLD_BLANK_COUNT in lines[
            count.place.line - 1
        ]:
            del target.flat["hardware.count"]


class _SourceReader:
    """Replaces each `{from: FILE, key: KEY}` of a recipe with the value that it names."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.sources: dict[Place, Value | None] = {}
        self.problems: list[Finding] = []
        self.emptied: list[str] = []

    def fill(self, table: Table, asset: Text | None) -> None:
        for key, node in table.items():
            if isinstance(node, Text) or key in _FREE_FORM:
                continue
            if key == "targets" and isinstance(node, Items):
                # Targets may share a node through an anchor, but each has its own asset.
                node[:] = [self._filled(target, key, _asset_of(target)) for target in node]
            else:
                table[key] = self._filled(node, key, asset)

    def _filled(self, node: Node, key: str, asset: Text | None) -> Node:
        if isinstance(node, Text):
            return node
        if isinstance(node, Table) and _is_source(node):
            return self._read(node, key, asset)
        copy = Table(node) if isinstance(node, Table) else Items(node)
        vars(copy).update(vars(node))
        if isinstance(copy, Table):
            self.fill(copy, asset)
        else:
            copy[:] = [self._filled(item, key, asset) for item in copy]
        return copy

    def _read(self, source: Table, key: str, asset: Text | None) -> Text:
        written = source.text("from")
        selectors = {name: str(text) for name in SELECTORS if (text := source.text(name))}
        try:
            if not (file := written or asset):
                message = (
                    f"{key} needs from, the file to read; only a target's deploy.asset is implied"
                )
                raise SourceError("from", message)
            value = read_value(self._tree, Source(str(file), **selectors)).text
        except SourceError as error:
            culprit = source.text(error.field)
            place = culprit.content_place if culprit else source.place
            self.problems.append(place.finding("catalog-invalid", str(error), culprit or key))
            self.emptied.append(f"{key} must not be empty")
            value = ""
        self.sources[source.place] = Value(str(written), written.content_place) if written else None
        return text_at(source, value)


def _asset_of(target: Node) -> Text | None:
    return target.table("deploy").text("asset") if isinstance(target, Table) else None


def _is_source(table: Table) -> bool:
    return (
        not table.keys().isdisjoint(SELECTORS)
        and table.keys() <= {"from", *SELECTORS}
        and all(isinstance(value, Text) for value in table.values())
    )

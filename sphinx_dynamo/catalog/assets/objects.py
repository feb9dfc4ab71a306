"""The Kubernetes objects in a file."""

import re
from typing import NamedTuple

from sphinx_dynamo.catalog.assets.facts import literal, tables
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES, Node, Table, parse_yaml
from sphinx_dynamo.workspace.tree import Tree

MANIFEST_SUFFIXES = (*YAML_SUFFIXES, ".json")
KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
GRAPH_KIND = "DynamoGraphDeployment"
_BUILT_IN_API = re.compile(r"(?:(?:\w+|[\w.]+\.k8s\.io)/)?v\w+|")


class Object(NamedTuple):
    kind: str
    table: Table
    names: list[str]
    """The name that it is written with, then each that kustomize gives it. "" is unknown."""

    @property
    def name(self) -> str:
        return self.names[-1]

    @property
    def is_built_in(self) -> bool:
        """Whether Kubernetes itself defines its kind."""
        return bool(_BUILT_IN_API.fullmatch(literal(self.table, "apiVersion")))

    @property
    def spec(self) -> Table:
        return self.table.table("spec")


def documents_in(tree: Tree, path: str) -> list[Node]:
    """Raises InputError. As in kubectl, a duplicate key is no error."""
    return parse_yaml(tree.read_text(path), path, [])


def objects_among(documents: list[Node]) -> list[Object]:
    found = tables(documents)
    found += [item for document in found for item in tables(document.sequence("items"))]
    return [
        Object(str(kind), table, [literal(table.table("metadata"), "name")])
        for table in found
        if (kind := table.text("kind")) and "metadata" in table and not kind.endswith("List")
    ]

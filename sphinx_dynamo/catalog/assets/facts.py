"""What every reader says about an asset. Whatever it cannot read is left out or marked unknown."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from sphinx_dynamo.parsing.yaml.loader import Node, Table, Text

UNKNOWN = "$?"
"""Stands for a value that is settled only when the asset runs."""

_UNSETTLED = re.compile(r"[$`<]|\{\{")

type Format = Literal["kubernetes", "kustomize", "compose", "script", "slurm"]


class Fact(NamedTuple):
    text: str
    line: int
    path: str = ""

    @property
    def is_known(self) -> bool:
        return not _UNSETTLED.search(self.text)

    def saying(self, text: str) -> Fact:
        """Other text at the same place."""
        return self if text == self.text else Fact(text, self.line, self.path)


class Endpoint(NamedTuple):
    """Where an asset answers requests in the OpenAI format."""

    port: int
    resource: str = ""
    """What `kubectl port-forward` takes, such as `svc/NAME`. Empty outside Kubernetes."""

    @property
    def host(self) -> str:
        """Its name inside the cluster, if it is a service."""
        return self.resource.removeprefix("svc/") if self.resource.startswith("svc/") else ""


class Asset(NamedTuple):
    """Each tuple is empty where the asset does not settle the matter."""

    format: Format | None = None
    unread: str = ""
    """Why nothing could be read from it, as the end of a sentence about the file."""
    faults: tuple[Fact, ...] = ()
    """The syntax errors of a file that is no template."""
    kind: str = ""
    name: str = ""
    """The kind and name of its main object; or the name of its Slurm job or its container."""
    endpoint: Endpoint | None = None
    gpus: tuple[Fact, ...] = ()
    gpu_sum: str = ""
    """How the GPU total comes about."""
    products: tuple[Fact, ...] = ()
    """For each worker that is tied to GPU products, those products, joined by `/`."""
    loaded: tuple[Fact, ...] = ()
    served: tuple[Fact, ...] = ()
    is_embedding: bool = False
    engines: tuple[Fact, ...] = ()
    topology: tuple[Fact, ...] = ()
    routers: tuple[Fact, ...] = ()
    images: tuple[Fact, ...] = ()
    """Those of the workers, if it has any."""
    variables: tuple[str, ...] = ()
    """The environment variables that whoever runs a script or a Compose file must set."""
    arguments: int = 0
    """How many arguments a script must be given."""

    @property
    def model_to_request(self) -> str | None:
        names = self.served or self.loaded
        return names[0].text if names and names[0].is_known else None

    @property
    def is_deployment(self) -> bool:
        """Whether it runs a model or takes GPUs, unlike a file that only prepares for that."""
        return bool(self.engines or self.gpus)


def fact(node: Text | Table, text: str | None = None) -> Fact:
    """A scalar with its place, or `text` at a node's place."""
    return Fact(str(node) if text is None else text, node.start.line + 1, node.path)


def tables(nodes: Iterable[Node | None]) -> list[Table]:
    return [node for node in nodes if isinstance(node, Table)]


def facts_under(owners: Iterable[Table], key: str) -> list[Fact]:
    return [fact(text) for table in owners if (text := table.text(key))]


def literal(table: Table, key: str) -> str:
    """The scalar under `key`, or "" if there is none or it holds a variable."""
    text = table.text(key)
    return str(text) if text and not _UNSETTLED.search(text) else ""


def whole_number(text: str | None, default: int | None = None) -> int | None:
    """`default` for no text, and None for text that is no number."""
    if text is None:
        return default
    return int(text) if text.isdecimal() and len(text) < 10 else None


def unique(facts: Iterable[Fact]) -> tuple[Fact, ...]:
    """The first fact with each text."""
    first: dict[str, Fact] = {}
    for found in facts:
        first.setdefault(found.text, found)
    return tuple(first.values())

"""What the two kinds of completion share."""

from typing import NamedTuple

from lsprotocol.types import CompletionItemKind as Kind

from sphinx_dynamo.model import paths
from sphinx_dynamo.workspace.tree import Tree

CURSOR = "sphinxdynamocursor"
"""Put into the text at the cursor, so that the file's own parser says what stands there."""


class Choice(NamedTuple):
    text: str
    kind: Kind
    detail: str = ""


class Completion(NamedTuple):
    typed: str
    """The text before the cursor that a choice replaces."""
    choices: list[Choice]


def path_choices(tree: Tree, base: str, typed: str) -> list[Choice]:
    """The files and folders, one level deep, with which a path from `base` can go on."""
    written = typed[: typed.rfind("/") + 1]
    folder = tree.real(paths.join(base, written))
    below = (paths.relative(path, folder).partition("/") for path in tree.files_under(folder))
    names = dict.fromkeys(written + name + slash for name, slash, _ in below)
    return [Choice(name, Kind.Folder if name.endswith("/") else Kind.File) for name in names]

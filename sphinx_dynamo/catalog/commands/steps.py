"""Instructions as data, and the pieces of shell that every kind of asset uses."""

import json
import re
import shlex
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sphinx_dynamo.catalog.assets.facts import Asset

_SETS_NAMESPACE = 'export NAMESPACE="${NAMESPACE:-default}"'


class Step(NamedTuple):
    section: str
    """`deploy`, `smoke-test`, `benchmark` or `clean-up`."""
    title: str
    lead: str
    """Sentences to read before the script, with names in backticks."""
    script: str
    """Bash that sets the variables which it uses. Empty where the lead says it all."""
    asset: str = ""


class Requirement(NamedTuple):
    """Something that the reader must supply, because no step does."""

    kind: str
    name: str
    note: str


class Placeholder(NamedTuple):
    text: str
    path: str
    line: int


class Instructions(NamedTuple):
    steps: tuple[Step, ...]
    requirements: tuple[Requirement, ...]
    placeholders: tuple[Placeholder, ...]


def block(lines: Iterable[str]) -> str:
    """The lines, after one that sets the namespace if they use it."""
    text = "\n".join(lines)
    is_unset = re.search(r"\$\{?NAMESPACE\b", text) and not re.search(r"\bNAMESPACE=", text)
    return f"{_SETS_NAMESPACE}\n{text}" if is_unset else text


def path_argument(path: str) -> str:
    """A path as one word that no program takes for an option."""
    return shlex.quote(f"./{path}" if path.startswith("-") or not path else path)


def required(variable: str) -> str:
    """A variable's value, or an error that stops the command if the reader has not set it."""
    return f'"${{{variable}:?}}"'


def code(text: str) -> str:
    """A name in a lead or a note, which pages show as code."""
    return f"`{text.replace('`', '')}`"


def listed(items: Sequence[str]) -> str:
    return ", ".join(items[:-1]) + " and " + items[-1] if len(items) > 1 else "".join(items)


def request(asset: Asset, address: str) -> str:
    """A chat request for the served model; or else one that lists the models."""
    if asset.model_to_request is None or asset.is_embedding:
        return f"curl {address}/v1/models"
    message = {"role": "user", "content": "Say hello."}
    body = json.dumps({"model": asset.model_to_request, "messages": [message], "max_tokens": 64})
    words = [
        f"curl {address}/v1/chat/completions",
        "-H 'Content-Type: application/json'",
        f"-d {shlex.quote(body)}",
    ]
    return " \\\n  ".join(words)

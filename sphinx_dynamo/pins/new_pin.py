"""Plans a new pin: its patterns, and its entry in the settings."""

import json
import re
from typing import NamedTuple

from sphinx_dynamo.model.finding import END_OF_FILE, Edit, UsageError
from sphinx_dynamo.model.pins import VERSION, Pin
from sphinx_dynamo.model.settings import SETTINGS_FILE
from sphinx_dynamo.parsing.settings import read_settings, setting_place
from sphinx_dynamo.parsing.values.sources import SELECTORS, Source, SourceError, read_value
from sphinx_dynamo.pins.proposals import candidate_patterns
from sphinx_dynamo.pins.versions import NotAVersion, pin_value, pinned_files, pinned_versions
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.line_history import earlier_texts
from sphinx_dynamo.workspace.planned_tree import PlannedTree

_VERSIONS_OF_A_HISTORY = 4
"""A page with so many versions in one pattern lists releases, and is not meant to follow."""


class Proposal(NamedTuple):
    pattern: str
    matches: int
    stale: list[str]
    """The file of each match that differs from the value."""
    is_taken: bool


class NewPin(NamedTuple):
    pin: Pin
    value: str
    proposals: list[Proposal]
    file: str
    plan: PlannedTree


def plan_pin(docs: Docs, name: str, source: Source) -> NewPin:
    """Raises UsageError if the source gives no version. The pin may have no patterns."""
    project, tree = docs.project, docs.project.tree
    if any(pin.name == name for pin in project.settings.pins):
        raise UsageError(f"there is a pin named {name} already")
    pin = Pin(name, (), source=(source.file, *source[1:]))
    try:
        value = pin_value(tree, pin)
    except (SourceError, NotAVersion) as error:
        raise UsageError(str(error)) from error
    files, current = pinned_files(docs, pin), value.removeprefix("v")
    texts = (tree.read_bytes(file).decode(errors="replace") for file in files)
    own_names = _own_names(docs, name)
    proposals, histories = [], set[str]()
    for pattern in candidate_patterns(texts, {current, *_earlier_values(docs, source)}):
        found = {f: pinned_versions(tree, f, d, (pattern,), value) for f, d in files.items()}
        lists = {f for f in found if len({v.text for v in found[f]}) >= _VERSIONS_OF_A_HISTORY}
        older = {f: glob for f in found if found[f] and (glob := _other_version(f, current))}
        versions = [v for f in found if f not in lists and f not in older for v in found[f]]
        is_taken = own_names.search(pattern) is not None and "/releases/tag/" not in pattern
        histories |= {*(lists - older.keys()), *older.values()} if is_taken else set()
        if versions:
            stale = [version.place.path for version in versions if version.text != current]
            proposals.append(Proposal(pattern, len(versions), stale, is_taken))
    patterns = tuple(proposal.pattern for proposal in proposals if proposal.is_taken)
    pin = pin._replace(patterns=patterns, excepted=tuple(sorted(histories)))
    return NewPin(pin, value, proposals, *_with_entry(docs, pin, source))


def entry_text(pin: Pin, source: Source, table: str = "pins") -> str:
    """A pin as TOML. Its strings and lists are written as in JSON."""
    fields = {"name": pin.name, "from": source.file} | dict(zip(SELECTORS, source[1:], strict=True))
    lines = [f"{key} = {_quoted(text)}" for key, text in fields.items() if text is not None]
    for key, items in (("in", pin.patterns), ("except", pin.excepted)):
        if items or key == "in":
            lines += [f"{key} = [", *(f"    {_quoted(item)}," for item in items), "]"]
    return "\n".join([f"[[{table}]]", *lines, ""])


def _other_version(file: str, value: str) -> str | None:
    """A glob for the folder, such as `docs/v1.2`, that keeps a page of another release."""
    folder = re.match(r"(?:.*?/)??(?:v|version-)?(\d+(?:\.\d+)+)/", file)
    return f"{folder[0]}**" if folder and not f"{value}.".startswith(f"{folder[1]}.") else None


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _own_names(docs: Docs, name: str) -> re.Pattern[str]:
    """Matches the name of the pin, the repository or its owner, as a word."""
    hosting = docs.project.hosting
    names = [name, *(hosting.url.split("/")[-2:] if hosting else ())]
    either = "|".join(r"[-_.]?".join(map(re.escape, re.split(r"[-_.]", each))) for each in names)
    return re.compile(rf"(?<![a-z])(?:{either})(?![a-z])", re.I)


def _earlier_values(docs: Docs, source: Source) -> set[str]:
    tree = docs.project.disk
    path, line, _ = read_value(tree, source).place
    texts = earlier_texts(tree, path, tree.read_text(path).split("\n")[line - 1])
    return {version for text in texts for version in re.findall(VERSION, text) if "." in version}


def _with_entry(docs: Docs, pin: Pin, source: Source) -> tuple[str, PlannedTree]:
    """The settings file that the pin belongs in, and a plan that adds it there."""
    tree, plan = docs.project.disk, PlannedTree(docs.project.disk)
    file = SETTINGS_FILE
    if docs.project.settings.pins:
        file = setting_place("pins", tree).path
    elif not tree.kind(file) and tree.kind("pyproject.toml"):
        file = (
            "pyproject.toml" if b"tool.sphinx-dynamo" in tree.read_bytes("pyproject.toml") else file
        )
    entry = entry_text(pin, source, "pins" if file == SETTINGS_FILE else "tool.sphinx-dynamo.pins")
    plan.apply([Edit(file, END_OF_FILE, 1, "", f"\n{entry}" if tree.kind(file) else entry)])
    if pin.patterns and read_settings(plan)[0].pins != (*docs.project.settings.pins, pin):
        raise UsageError(f"the pins are not written as [[pins]] tables; add this one:\n\n{entry}")
    return file, plan

"""Reads the settings from TOML and from `conf.py`."""

import re
from collections.abc import Mapping
from typing import Any
lazy import tomllib

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.model.settings import ABOUT, CONF_PREFIX, SETTINGS_FILE, Settings
from sphinx_dynamo.model.spelling import did_you_mean
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.parsing.conf import Conf, statement_line


def overlay(
    settings: Settings, values: Mapping[str, Any], tree: Tree, path: str, prefix: str = ""
) -> tuple[Settings, list[Finding]]:
    """`settings` with the values that the file at `path` states. Bad ones are left out."""
    problems = []
    for name, value in values.items():
        try:
            if name not in ABOUT:
                hint = did_you_mean(name, ABOUT).replace("mean ", f"mean {prefix}")
                raise ValueError(f"is not a setting{hint}")
            settings = settings._replace(**{name: ABOUT[name].read(value, paths.parent(path))})
        except ValueError as error:
            place = Place(path, _line_of(prefix + name, tree, path) or 1)
            problems.append(
                place.finding("setting-invalid", f"{prefix}{name} {error}", prefix + name)
            )
    return settings, problems


def setting_place(name: str, tree: Tree, conf_path: str = "") -> Place:
    """Where a setting is stated."""
    for path, prefix in ((conf_path, CONF_PREFIX), (SETTINGS_FILE, ""), ("pyproject.toml", "")):
        if line := _line_of(prefix + name, tree, path):
            return Place(path, line)
    return Place(conf_path or SETTINGS_FILE)


def with_conf(settings: Settings, conf: Conf, tree: Tree) -> tuple[Settings, list[Finding]]:
    """`settings` with the literal `dynamo_*` values, and the faults of those."""
    values = {
        name.removeprefix(CONF_PREFIX): value
        for name, value in conf.values.items()
        if name.startswith(CONF_PREFIX) and conf.knows(name) and value is not None
    }
    return overlay(settings, values, tree, conf.path, CONF_PREFIX)


def _line_of(name: str, tree: Tree, path: str) -> int | None:
    if path.endswith(".py"):
        return statement_line(tree, path, name)
    text = tree.read_bytes(path).decode("utf-8-sig", "replace") if tree.kind(path) == "file" else ""
    start = max(text.find("tool.sphinx-dynamo"), 0)
    statement = re.compile(rf"^[ \t\[]*(?:[\w-]+\.)*[\"']?{re.escape(name)}(?![\w-])", re.M)
    match = statement.search(text, text.rfind("\n", 0, start) + 1)
    return text.count("\n", 0, match.start()) + 1 if match else None


@stored
def read_settings(tree: Tree) -> tuple[Settings, list[Finding]]:
    """The settings at the repository root; `sphinx-dynamo.toml` wins over `pyproject.toml`."""
    settings, problems = Settings(), list[Finding]()
    for path in ("pyproject.toml", SETTINGS_FILE):
        try:
            values = _toml_values(tree, path)
        except InputError as error:
            problems += error.findings
            continue
        settings, found = overlay(settings, values, tree, path)
        problems += found
    return settings, problems


def _toml_values(tree: Tree, path: str) -> Mapping[str, Any]:
    if tree.kind(path) != "file":
        return {}
    if path != SETTINGS_FILE and b"sphinx-dynamo" not in tree.read_bytes(path):
        return {}
    try:
        data = tomllib.loads(tree.read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        where = re.search(r"line (\d+), column (\d+)", str(error))
        place = Place(path, int(where[1]), int(where[2])) if where else Place(path)
        raise InputError(place.finding("setting-invalid", f"bad TOML: {error}")) from error
    if path == SETTINGS_FILE:
        return data
    tools = data.get("tool")
    section = tools.get("sphinx-dynamo") if isinstance(tools, dict) else None
    return section if isinstance(section, dict) else {}

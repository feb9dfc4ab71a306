"""The settings, declared once, and how they are read from TOML and from `conf.py`."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, NamedTuple
lazy import tomllib

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import LEVELS, Finding, InputError, Place
from sphinx_dynamo.model.hosting import web_address
from sphinx_dynamo.model.rules import RULES
from sphinx_dynamo.model.spelling import did_you_mean
from sphinx_dynamo.workspace.tree import Tree

SETTINGS_FILE = "sphinx-dynamo.toml"
BASELINE_FILE = ".sphinx-dynamo-baseline.json"
CONF_PREFIX = "dynamo_"
CATALOG_SETTINGS = ("catalog", "benchmarks", "recipe_pages", "exclude")
"""Those that decide which recipe pages are generated."""


class Ignore(NamedTuple):
    rule: str | None
    path: str | None
    target: str | None


def _text(value: Any, folder: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError("must be text")
    return value.strip()


def _url(value: Any, folder: str) -> str:
    address = web_address(_text(value, folder))
    if address is None:
        raise ValueError("must be a web address such as https://github.com/OWNER/NAME")
    return address


def _path(value: Any, folder: str) -> str:
    text = _text(str(value) if hasattr(value, "__fspath__") else value, folder)
    if re.match(r"/|[A-Za-z]:[/\\]", text):
        raise ValueError("must be a path relative to this file")
    path = paths.join(folder, text.replace("\\", "/"))
    if paths.is_outside(path):
        raise ValueError("must lie inside the repository")
    return path


def _site_path(value: Any, folder: str) -> str:
    return _path(value, "")


def _paths(value: Any, folder: str) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple) else [value]
    return tuple(_path(item, folder) for item in items)


def _levels(value: Any, folder: str) -> dict[str, str]:
    if not isinstance(value, dict):
        raise ValueError("must map rule names to levels")
    for rule, level in value.items():
        if rule not in RULES:
            raise ValueError(f"names the unknown rule {rule}{did_you_mean(str(rule), RULES)}")
        if level not in LEVELS:
            raise ValueError(f"gives {rule} the level {level}; use error, warning or off")
    return value


def _ignores(value: Any, folder: str) -> tuple[Ignore, ...]:
    if not isinstance(value, list | tuple) or not all(isinstance(v, dict) and v for v in value):
        raise ValueError("must be a list of tables, each with a rule, a path or a target")
    for entry in value:
        for key, glob in entry.items():
            if key not in Ignore._fields:
                hint = did_you_mean(str(key), Ignore._fields)
                raise ValueError(f"has the unknown key {key}{hint}")
            _text(glob, folder)
        rule = entry.get("rule")
        if rule and not any(paths.matches(name, (rule,)) for name in RULES):
            raise ValueError(f"names the unknown rule {rule}{did_you_mean(rule, RULES)}")
    return tuple(
        Ignore(e.get("rule"), _path(e["path"], folder) if "path" in e else None, e.get("target"))
        for e in value
    )


class About(NamedTuple):
    read: Callable[[Any, str], Any]
    meaning: str
    default: str


class Settings(NamedTuple):
    """Paths and globs are relative to the repository root here. None means "discover"."""

    sites: Annotated[
        tuple[str, ...] | None,
        About(_paths, "Folders holding `conf.py` or Fern's `docs.yml`.", "discovered"),
    ] = None
    repo_url: Annotated[
        str | None, About(_url, "The repository's web address.", "from the `origin` remote")
    ] = None
    repo_ref: Annotated[
        str | None, About(_text, "The ref that source links point at.", "the commit being built")
    ] = None
    since: Annotated[
        str | None,
        About(_text, "The ref whose published pages must still answer.", "`origin/HEAD`"),
    ] = None
    redirects: Annotated[
        str | None,
        About(_path, "The redirect file of a Sphinx site.", "`redirects.yaml` beside `conf.py`"),
    ] = None
    unlisted: Annotated[
        tuple[str, ...],
        About(_paths, "Globs of pages that need no navigation entry, only a link.", "none"),
    ] = ()
    catalog: Annotated[str | None, About(_path, "The recipe catalog's folder.", "discovered")] = (
        None
    )
    benchmarks: Annotated[
        str | None, About(_path, "The benchmark catalog's folder.", "discovered")
    ] = None
    recipe_pages: Annotated[
        str,
        About(_site_path, "The site's folder where generated recipe pages appear.", "`recipes`"),
    ] = "recipes"
    levels: Annotated[
        Mapping[str, str], About(_levels, "Rule name to `error`, `warning` or `off`.", "per rule")
    ] = {}
    ignore: Annotated[
        tuple[Ignore, ...],
        About(_ignores, "A list of `{rule, path, target}`, each an optional glob.", "none"),
    ] = ()
    exclude: Annotated[tuple[str, ...], About(_paths, "Globs of files not to read.", "none")] = ()
    baseline: Annotated[
        str, About(_path, "The file of known findings that do not fail.", f"`{BASELINE_FILE}`")
    ] = BASELINE_FILE


ABOUT: dict[str, About] = {
    name: hint.__metadata__[0] for name, hint in Settings.__annotations__.items()
}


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


def _line_of(name: str, tree: Tree, path: str) -> int | None:
    text = tree.read_bytes(path).decode("utf-8-sig", "replace") if tree.kind(path) == "file" else ""
    start = max(text.find("tool.sphinx-dynamo"), 0)
    statement = re.compile(rf"^[ \t\[]*(?:[\w-]+\.)*[\"']?{re.escape(name)}(?![\w-])", re.M)
    match = statement.search(text, text.rfind("\n", 0, start) + 1)
    return text.count("\n", 0, match.start()) + 1 if match else None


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

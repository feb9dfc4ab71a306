"""The settings, each declared once with its meaning, its default and how its value is read."""

import re
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import LEVELS
from sphinx_dynamo.model.hosting import web_address
from sphinx_dynamo.model.pins import Pin, read_pins
from sphinx_dynamo.model.spelling import did_you_mean

SETTINGS_FILE = "sphinx-dynamo.toml"
BASELINE_FILE = ".sphinx-dynamo-baseline.json"
CONF_PREFIX = "dynamo_"
CATALOG_INDEX_NAMES = ("index.yaml", "index.yml")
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


def _levels(value: Any, folder: str) -> frozendict[str, str]:
    if not isinstance(value, dict):
        raise ValueError("must map rule names to levels")
    for rule, level in value.items():
        if level not in LEVELS:
            raise ValueError(f"gives {rule} the level {level}; use error, warning or off")
    return frozendict(value)


def _ignores(value: Any, folder: str) -> tuple[Ignore, ...]:
    if not isinstance(value, list | tuple) or not all(isinstance(v, dict) and v for v in value):
        raise ValueError("must be a list of tables, each with a rule, a path or a target")
    for entry in value:
        for key, glob in entry.items():
            if key not in Ignore._fields:
                hint = did_you_mean(str(key), Ignore._fields)
                raise ValueError(f"has the unknown key {key}{hint}")
            _text(glob, folder)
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
        str | None, About(_url, "The repository's web address.", "from the git remote")
    ] = None
    repo_ref: Annotated[
        str | None, About(_text, "The ref that source links point at.", "the commit being built")
    ] = None
    since: Annotated[
        str | None,
        About(_text, "The ref whose published pages must still answer.", "the default branch"),
    ] = None
    published: Annotated[
        str | None,
        About(_path, "A sitemap, `objects.inv` or list of URLs that must still answer.", "none"),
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
        frozendict[str, str],
        About(_levels, "Rule name to `error`, `warning` or `off`.", "per rule"),
    ] = frozendict()
    ignore: Annotated[
        tuple[Ignore, ...],
        About(_ignores, "A list of `{rule, path, target}`, each an optional glob.", "none"),
    ] = ()
    exclude: Annotated[tuple[str, ...], About(_paths, "Globs of files not to read.", "none")] = ()
    generated: Annotated[
        tuple[str, ...],
        About(
            _paths,
            "Globs of files that a build adds, so that links to them pass `check`.",
            "what git ignores",
        ),
    ] = ()
    baseline: Annotated[
        str, About(_path, "The file of known findings that do not fail.", f"`{BASELINE_FILE}`")
    ] = BASELINE_FILE
    pins: Annotated[
        tuple[Pin, ...],
        About(read_pins, "Versions that pages repeat; see [Releasing](releasing.md).", "none"),
    ] = ()
    suppressed: tuple[str, ...] = ()
    """Not a setting of its own: the rules that Sphinx's `suppress_warnings` names, or `*`."""


ABOUT: dict[str, About] = {
    name: hint.__metadata__[0]
    for name, hint in Settings.__annotations__.items()
    if hasattr(hint, "__metadata__")
}
PATH_SETTINGS = [name for name, about in ABOUT.items() if about.read in (_path, _paths)]
"""Those whose values are paths or globs, which a move mends."""

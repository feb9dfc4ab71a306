"""The paths that settings name, in `conf.py` and in TOML, so that a move mends them too."""

import re
from collections.abc import Iterable, Iterator

from sphinx_dynamo.engine.moves.requests import Moves
from sphinx_dynamo.links.outcome import FOLDER, Outcome
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import IMAGE_SUFFIXES
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import position_in
from sphinx_dynamo.model.settings import CONF_PREFIX, PATH_SETTINGS, SETTINGS_FILE
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.parsing.conf import string_literals
from sphinx_dynamo.workspace.tree import Tree

_CONF_PATHS = (
    "html_logo", "html_favicon", "latex_logo", "html_static_path", "html_extra_path",
    "templates_path", "exclude_patterns", "rediraffe_redirects",
    *(CONF_PREFIX + name for name in PATH_SETTINGS),
)  # fmt: skip
_STRING = r"""(?:"[^"\n]*"|'[^'\n]*')"""
_TOML_SETTING = re.compile(
    rf"^(?:{'|'.join(PATH_SETTINGS)})\s*=\s*({_STRING}|\[(?:{_STRING}|#.*|[\s,])*+\])", re.M
)
_OWN_TABLE = re.compile(r"^\[tool\.sphinx-dynamo\].*?(?=^\[|\Z)", re.M | re.S)


def settings_links(tree: Tree, conf_files: Iterable[str]) -> Iterator[tuple[Origin, Link]]:
    for file in conf_files:
        yield from ((Origin(file), link) for link in _paths_in_conf(tree, file))
    for file in filter(tree.kind, (SETTINGS_FILE, "pyproject.toml")):
        yield from ((Origin(file), link) for link in _paths_in_toml(tree, file))


def is_followed(link: Link, outcome: Outcome, moves: Moves) -> bool:
    """Whether a setting should follow its target. One that names a folder takes all that is in it,
    and a static file must stay in its static folder."""
    if outcome.kind == FOLDER:
        return moves.keeps_contents(outcome.path)
    static = link.base and (moves.after(link.base) if moves.moves_whole(link.base) else link.base)
    return not static or paths.is_under(moves.after(outcome.path), static)


def _paths_in_conf(tree: Tree, file: str) -> Iterator[Link]:
    strings = string_literals(tree, file)
    static = [s.text for s in strings if s.name == "html_static_path"]
    for name, text, place, _, steps in strings:
        link = Link(LinkKind.PATH, paths.fixed_folder(text), place.line, place.column)
        is_listed = bool(link.target) and "key" not in steps and "value" not in steps
        # Some themes look for a logo from `conf.py`, and some in the static folder.
        is_logo = name == "html_theme_options" and text.endswith((*IMAGE_SUFFIXES, ".ico"))
        if is_logo or (is_listed and name in _CONF_PATHS):
            yield link
        if is_logo or (is_listed and name in ("html_css_files", "html_js_files")):
            yield from (link._replace(base=paths.join(paths.parent(file), f)) for f in static)


def _paths_in_toml(tree: Tree, file: str) -> Iterator[Link]:
    text = tree.read_bytes(file).decode("utf-8-sig", "surrogateescape")
    table = re.match(".*", text, re.S) if file == SETTINGS_FILE else _OWN_TABLE.search(text)
    for setting in _TOML_SETTING.finditer(text, *table.span()) if table else ():
        for string in re.compile(f"{_STRING}|#.*").finditer(text, *setting.span(1)):
            path = paths.fixed_folder(string[0][1:-1])
            if path and not string[0].startswith("#"):
                yield Link(LinkKind.PATH, path, *position_in(text, string.start() + 1))

"""The paths that settings name, in `conf.py` and in TOML, so that a move mends them too."""

import re
from collections.abc import Iterator

from sphinx_dynamo.engine.moves.requests import Moves
from sphinx_dynamo.links.outcome import FOLDER, Outcome
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import IMAGE_SUFFIXES
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import position_in
from sphinx_dynamo.model.settings import SETTINGS_FILE
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.site import Origin

_OURS = "sites|redirects|unlisted|catalog|benchmarks|exclude|baseline"
_SPHINX = (
    "html_logo|html_favicon|latex_logo|html_static_path|html_extra_path|templates_path"
    "|exclude_patterns|rediraffe_redirects"
)
STRING = r"""(?:"[^"\n]*"|'[^'\n]*')"""
_VALUE = rf"\s*\+?=\s*({STRING}|\[(?:{STRING}|#.*|[\s\d,:(){{}}])*+\])"
_OWN_TABLE = re.compile(r"^\[tool\.sphinx-dynamo\].*?(?=^\[|\Z)", re.M | re.S)


def settings_links(project: Project) -> Iterator[tuple[Origin, Link]]:
    files = dict.fromkeys(project.conf_files, f"dynamo_(?:{_OURS})|{_SPHINX}")
    for file, names in (files | {SETTINGS_FILE: _OURS, "pyproject.toml": _OURS}).items():
        yield from ((Origin(file), link) for link in _stated_paths(project, file, names))
    for file in project.conf_files:
        of_theme = list(_theme_files(settings_text(project, file)))
        yield from ((Origin(file), link) for link in of_theme)
        for static in _stated_paths(project, file, "html_static_path"):
            folder = paths.join(paths.parent(file), static.target)
            for link in (*_stated_paths(project, file, "html_css_files|html_js_files"), *of_theme):
                yield Origin(file), link._replace(base=folder)


def is_followed(link: Link, outcome: Outcome, moves: Moves) -> bool:
    """A setting takes all that is in a folder, so it must not come to name another one."""
    if outcome.kind == FOLDER:
        return moves.keeps_contents(outcome.path)
    static = link.base and (moves.after(link.base) if moves.moves_whole(link.base) else link.base)
    return not static or paths.is_under(moves.after(outcome.path), static)


def _stated_paths(project: Project, file: str, names: str) -> Iterator[Link]:
    text = settings_text(project, file)
    table = _OWN_TABLE.search(text) if file == "pyproject.toml" else re.match(".*", text, re.S)
    statements = re.compile(f"^(?:{names}){_VALUE}", re.M)
    for statement in statements.finditer(text, *table.span()) if table else ():
        for string in re.compile(f"{STRING}|#.*").finditer(text, *statement.span(1)):
            path = paths.fixed_folder(string[0][1:-1])
            if path and not string[0].startswith("#"):
                yield Link(LinkKind.PATH, path, *position_in(text, string.start() + 1))


def _theme_files(text: str) -> Iterator[Link]:
    """Some themes look for a logo from `conf.py`, and some in the static folder."""
    for options in statements_of("html_theme_options", text):
        for string in re.compile(STRING).finditer(text, *options.span()):
            if (path := string[0][1:-1]).endswith((*IMAGE_SUFFIXES, ".ico")):
                yield Link(LinkKind.PATH, path, *position_in(text, string.start() + 1))


def statements_of(names: str, text: str) -> Iterator[re.Match[str]]:
    """Each statement of a `conf.py` that starts with one of these names, whatever its value."""
    return re.finditer(rf"^(?:{names})\b.*(?:\n(?![A-Za-z_]).*)*", text, re.M)


def settings_text(project: Project, file: str) -> str:
    is_there = project.tree.kind(file) == "file"
    return project.tree.read_bytes(file).decode("utf-8-sig", "surrogateescape") if is_there else ""

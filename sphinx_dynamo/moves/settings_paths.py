"""The paths that settings name, in `conf.py` and in TOML, so that a move mends them too."""

from __future__ import annotations

import re
from collections.abc import Iterator

from sphinx_dynamo.findings.finding import END_OF_FILE, Edit, UsageError, position_in
from sphinx_dynamo.links.outcome import FOLDER, Outcome
from sphinx_dynamo.markup.document import Link, LinkKind
from sphinx_dynamo.moves.requests import Moves
from sphinx_dynamo.project import Project
from sphinx_dynamo.repository import paths
from sphinx_dynamo.settings import SETTINGS_FILE
from sphinx_dynamo.sites.addresses import IMAGE_SUFFIXES
from sphinx_dynamo.sites.site import Origin
from sphinx_dynamo.sites.sphinx.site import SphinxSite

_OURS = "sites|redirects|unlisted|catalog|benchmarks|exclude|baseline"
_SPHINX = (
    "html_logo|html_favicon|latex_logo|html_static_path|html_extra_path|templates_path"
    "|exclude_patterns|rediraffe_redirects"
)
_STRING = r"""(?:"[^"\n]*"|'[^'\n]*')"""
_VALUE = rf"\s*\+?=\s*({_STRING}|\[(?:{_STRING}|#.*|[\s\d,:(){{}}])*+\])"
_OWN_TABLE = re.compile(r"^\[tool\.sphinx-dynamo\].*?(?=^\[|\Z)", re.M | re.S)
_THEME_OPTIONS = re.compile(r"^html_theme_options\b.*(?:\n(?![A-Za-z_]).*)*", re.M)
_ROOT_DOC = re.compile(rf"^(?:root|master)_doc\s*=\s*({_STRING})", re.M)


def settings_links(project: Project) -> Iterator[tuple[Origin, Link]]:
    files = dict.fromkeys(project.conf_files, f"dynamo_(?:{_OURS})|{_SPHINX}")
    for file, names in (files | {SETTINGS_FILE: _OURS, "pyproject.toml": _OURS}).items():
        yield from ((Origin(file), link) for link in _stated_paths(project, file, names))
    for file in project.conf_files:
        of_theme = list(_theme_files(_text(project, file)))
        yield from ((Origin(file), link) for link in of_theme)
        for static in _stated_paths(project, file, "html_static_path"):
            folder = paths.join(paths.parent(file), static.target)
            for link in (*_stated_paths(project, file, "html_css_files|html_js_files"), *of_theme):
                yield Origin(file), link._replace(detail=folder)


def is_followed(link: Link, outcome: Outcome, moves: Moves) -> bool:
    """A setting takes all that is in a folder, so it must not come to name another one."""
    if outcome.kind == FOLDER:
        return moves.keeps_contents(outcome.path)
    static = link.detail and (
        moves.after(link.detail) if moves.moves_whole(link.detail) else link.detail
    )
    return not static or paths.is_under(moves.after(outcome.path), static)


def _stated_paths(project: Project, file: str, names: str) -> Iterator[Link]:
    text = _text(project, file)
    table = _OWN_TABLE.search(text) if file == "pyproject.toml" else re.match(".*", text, re.S)
    statements = re.compile(f"^(?:{names}){_VALUE}", re.M)
    for statement in statements.finditer(text, *table.span()) if table else ():
        for string in re.compile(f"{_STRING}|#.*").finditer(text, *statement.span(1)):
            path = paths.fixed_folder(string[0][1:-1])
            if path and not string[0].startswith("#"):
                yield Link(LinkKind.PATH, path, *position_in(text, string.start() + 1))


def _theme_files(text: str) -> Iterator[Link]:
    """Some themes look for a logo from `conf.py`, and some in the static folder."""
    for options in _THEME_OPTIONS.finditer(text):
        for string in re.compile(_STRING).finditer(text, *options.span()):
            if (path := string[0][1:-1]).endswith((*IMAGE_SUFFIXES, ".ico")):
                yield Link(LinkKind.PATH, path, *position_in(text, string.start() + 1))


def root_page_edits(site: SphinxSite, moves: Moves) -> list[Edit]:
    """Sphinx cannot build a site whose `root_doc` is gone."""
    old = next(iter(site.navigation_roots() or ()), None)
    conf = moves.after(site.conf_path)
    is_beside = site.root == paths.parent(site.conf_path)
    root = paths.parent(conf) if is_beside else moves.after(site.root)
    if old is None or paths.relative(moves.after(old), root) == paths.relative(old, site.root):
        return []
    if not paths.is_under(moves.after(old), root):
        raise UsageError(f"{old} is the site's root page, so it cannot leave {root or '.'}")
    name = repr(paths.without_suffix(paths.relative(moves.after(old), root)))
    text = _text(site.project, site.conf_path)
    stated = [
        Edit(conf, *position_in(text, m.start(1)), m[1], name) for m in _ROOT_DOC.finditer(text)
    ]
    return stated or [Edit(conf, END_OF_FILE, 1, "", f"root_doc = {name}\n")]


def _text(project: Project, file: str) -> str:
    is_there = project.tree.kind(file) == "file"
    return project.tree.read_bytes(file).decode("utf-8-sig", "surrogateescape") if is_there else ""

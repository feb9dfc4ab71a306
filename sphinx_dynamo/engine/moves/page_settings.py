"""The page names in `conf.py`, so that a move mends them too."""

import re
from collections.abc import Iterator

from sphinx_dynamo.engine.moves.requests import Moves
from sphinx_dynamo.engine.moves.settings_paths import STRING, settings_text, statements_of
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import END_OF_FILE, Edit, UsageError, position_in
from sphinx_dynamo.sites.sphinx.site import SphinxSite
from sphinx_dynamo.sites.sphinx.sources import own_folder

_NAMES_IN = {
    "root_doc|master_doc": re.compile(rf"=\s*+({STRING})|#.*"),
    "html_sidebars": re.compile(rf"({STRING})\s*+:|{STRING}|#.*"),
    "latex_documents|man_pages|texinfo_documents": re.compile(
        rf"[\[,]\s*+\(\s*+({STRING})|{STRING}|#.*"
    ),
}


def page_setting_edits(site: SphinxSite, moves: Moves) -> list[Edit]:
    conf = moves.after(site.conf_path)
    is_beside = site.root == paths.parent(site.conf_path)
    root = paths.parent(conf) if is_beside else moves.after(site.root)
    text = settings_text(site.project, site.conf_path)
    is_shared = own_folder(site, site.conf) != paths.parent(site.conf_path)
    edits = [
        Edit(conf, *position_in(text, string.start(1)), string[1], _literal(new, string[1][0]))
        for string in (() if is_shared else _stated_names(text))
        if (new := _name_after(string[1][1:-1], site, moves, root)) != string[1][1:-1]
    ]
    # Sphinx cannot build a site whose `root_doc` is gone.
    for page in site.navigation_roots() or ():
        if not paths.is_under(moves.after(page), root):
            raise UsageError(f"{page} is the site's root page, so it cannot leave {root or '.'}")
        name = _name_after(site.docname(page), site, moves, root)
        if name == site.docname(page):
            continue
        if is_shared:
            raise UsageError(f"{page} must keep its name: other sites share {site.conf_path}")
        if site.conf.names.isdisjoint(("root_doc", "master_doc")):
            edits.append(Edit(conf, END_OF_FILE, 1, "", f"root_doc = {name!r}\n"))
    return edits


def _stated_names(text: str) -> Iterator[re.Match[str]]:
    for settings, pattern in _NAMES_IN.items():
        for statement in statements_of(settings, text):
            yield from (found for found in pattern.finditer(text, *statement.span()) if found[1])


def _name_after(name: str, site: SphinxSite, moves: Moves, root: str) -> str:
    """For a document name, or a pattern of them. One that leaves the site stays as it is."""
    served, fixed = site.served(name), paths.fixed_folder(name)
    folder = paths.join(site.root, fixed)
    if served and served.page:
        path = paths.without_suffix(moves.after(served.page), site.suffixes)
    elif fixed and fixed != name and moves.keeps_contents(folder):
        path = moves.after(folder) + name[len(fixed) :]
    else:
        return name
    return paths.relative(path, root) if paths.is_under(path, root) else name


def _literal(name: str, quote: str) -> str:
    return repr(name) if quote in name or "\\" in name else quote + name + quote

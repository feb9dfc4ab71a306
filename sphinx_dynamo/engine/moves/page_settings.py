"""The page names in `conf.py`, so that a move mends them too."""

from sphinx_dynamo.engine.moves.requests import Moves
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import END_OF_FILE, Edit, UsageError
from sphinx_dynamo.parsing.conf import StringLiteral, string_literals
from sphinx_dynamo.sites.pages import pages_of
from sphinx_dynamo.sites.sphinx.adapter import SphinxAdapter
from sphinx_dynamo.sites.sphinx.sources import SphinxSources

_ROOT_SETTINGS = ("root_doc", "master_doc")


def page_setting_edits(adapter: SphinxAdapter, moves: Moves) -> list[Edit]:
    """Raises UsageError if the site's root page cannot go where it is asked to."""
    site, home = adapter.sources, paths.parent(adapter.sources.conf.path)
    conf, is_shared = moves.after(site.conf.path), site.own_folder != home
    root = paths.parent(conf) if site.root == home else moves.after(site.root)
    edits = []
    for string in [] if is_shared else string_literals(site.project.tree, site.conf.path):
        if (
            _names_a_page(string)
            and (new := _name_after(string.text, site, moves, root)) != string.text
        ):
            old, (_, line, column) = string.quote + string.text + string.quote, string.place
            edits.append(Edit(conf, line, column - 1, old, _literal(new, string.quote)))
    # Sphinx cannot build a site whose `root_doc` is gone.
    for page in adapter.site_index().navigation().roots or ():
        if not paths.is_under(moves.after(page), root):
            raise UsageError(f"{page} is the site's root page, so it cannot leave {root or '.'}")
        name = _name_after(site.docname(page), site, moves, root)
        if name == site.docname(page):
            continue
        if is_shared:
            raise UsageError(f"{page} must keep its name: other sites share {site.conf.path}")
        if site.conf.names.isdisjoint(_ROOT_SETTINGS):
            edits.append(Edit(conf, END_OF_FILE, 1, "", f"root_doc = {name!r}\n"))
    return edits


def _names_a_page(string: StringLiteral) -> bool:
    match string.name, string.steps:
        case ("html_sidebars", ("key",)):
            return True
        case ("latex_documents" | "man_pages" | "texinfo_documents", (int(), 0)):
            return True
    return string.name in _ROOT_SETTINGS and not string.steps


def _name_after(name: str, site: SphinxSources, moves: Moves, root: str) -> str:
    """What a document name, or a pattern of them, becomes. One that leaves the site stays."""
    page, fixed = pages_of(site).by_url.get(name), paths.fixed_folder(name)
    folder = paths.join(site.root, fixed)
    if page:
        path = paths.without_suffix(moves.after(page), site.suffixes)
    elif fixed and fixed != name and moves.keeps_contents(folder):
        path = moves.after(folder) + name[len(fixed) :]
    else:
        return name
    return paths.relative(path, root) if paths.is_under(path, root) else name


def _literal(name: str, quote: str) -> str:
    return repr(name) if quote in name or "\\" in name else quote + name + quote

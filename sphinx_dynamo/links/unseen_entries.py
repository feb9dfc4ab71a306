"""Tells a lost page from one that the site's own build may list."""

from sphinx_dynamo.links.doubts import published_commit, published_text
from sphinx_dynamo.links.former_targets import recent_entries
from sphinx_dynamo.links.reachability import site_graph
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import WARNING, Doubt, Finding
from sphinx_dynamo.model.site_index import Adapter, SiteIndex
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.cache import query

_MANY_IN_A_FOLDER = 3
_MANY_IN_A_SITE = 8


def unseen_entry(docs: Docs, site: SiteIndex, orphan: Finding) -> Finding:
    """The finding for a page outside the navigation, as a warning if the build may list it."""
    code, page = site.unknown.code and site.unknown.code(), orphan.path
    base = code and published_commit(docs, site)
    if not (base and published_text(docs, site, page)):
        return orphan
    was_listed = paths.without_suffix(page) in recent_entries(docs.project.disk, site.root, base)
    if was_listed and page not in _listed_pages(docs, site.adapter):
        return orphan
    folders = _folders_in_navigation(docs, site.adapter)
    unlisted = [folder for folder in paths.ancestors(page) if folder not in folders]
    reason = f"{code}, so a build may list it"
    doubt = Doubt(
        unlisted[-1] if unlisted else site.root or ".",
        f"{reason}; if so, add it to the setting unlisted",
        _MANY_IN_A_FOLDER if unlisted else _MANY_IN_A_SITE,
        noun="page",
        where="in",
    )
    return orphan._replace(message=f"{orphan.message} ({reason})", level=WARNING, doubt=doubt)


@query
def _listed_pages(docs: Docs, adapter: Adapter) -> set[str]:
    """Those that a toctree lists, though perhaps on a page outside the navigation."""
    return set(site_graph(docs, adapter).parents())


@query
def _folders_in_navigation(docs: Docs, adapter: Adapter) -> set[str]:
    pages = site_graph(docs, adapter).in_navigation
    return {folder for page in pages for folder in paths.ancestors(page)}

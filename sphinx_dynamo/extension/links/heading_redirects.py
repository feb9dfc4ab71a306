"""Serves the redirects of headings on the live pages to which their visitors come.

An old id whose heading is still on the page is added to that heading. For any other, a script
forwards the visitor.
"""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from sphinx_dynamo.comparison.headings import visit
from sphinx_dynamo.extension.links.built_site import BuiltSite, built_site
from sphinx_dynamo.model.urls import Chain

_SCRIPT = """
<script>
{
  const moved = new Map(%s);
  const forward = () => {
    const url = moved.get(new URLSearchParams("id=" + location.hash.slice(1)).get("id"));
    if (!url) return;
    const to = new URL(url, location.href);
    if (!to.search) to.search = location.search;
    location.replace(to);
  };
  addEventListener("hashchange", forward);
  forward();
}
</script>
"""


class _OldIds(NamedTuple):
    """Those that one page answers."""

    here: dict[str, str]
    """Each with the id that its heading has now; empty for the top of the page."""
    elsewhere: dict[str, str]
    """Each with a relative URL."""


def as_script(value: object) -> str:
    """A JavaScript literal that cannot end its `<script>` element."""
    return json.dumps(value).replace("<", "\\u003c")


def relative_url(site: BuiltSite, source: str, chain: Chain) -> str | None:
    """Where a chain sends the visitor of a document name; None if the page is gone."""
    if chain.served is None or not chain.hops:
        return None
    last = chain.hops[-1]
    if last.destination is None:
        return last.external_url
    url = site.app.builder.get_relative_uri(source, last.destination) or "./"
    return f"{url}#{_real_id(site, chain)}".removesuffix("#")


def forwarded_ids(site: BuiltSite, source: str, old_ids: Iterable[str]) -> dict[str, str]:
    """The URL for each old id of a document name, where one is redirected."""
    index = site.site_index()
    urls = {name: relative_url(site, source, visit(index, source, name)) for name in old_ids}
    return {name: url for name, url in urls.items() if url}


def _real_id(site: BuiltSite, chain: Chain) -> str:
    page = chain.served.page if chain.served else ""
    return site.site_index().anchors(page).ids.get(chain.fragment, chain.fragment)


def _old_ids(site: BuiltSite) -> dict[str, _OldIds]:
    """By document name. A page answers for its earlier URLs too, as a host may redirect those."""
    index, pages = site.site_index(), dict[str, _OldIds]()
    for redirect in index.redirects.entries():
        old_id = redirect.source_fragment
        home = index.redirects.follow(redirect.source).served if old_id else None
        if not (home and home.page):
            continue
        chain, found = visit(index, home.url, old_id), pages.setdefault(home.url, _OldIds({}, {}))
        if chain.hops and chain.served and chain.served.page == home.page:
            found.here[old_id] = _real_id(site, chain)
        elif url := relative_url(site, home.url, chain):
            found.elsewhere[old_id] = url
    return pages


def _written(app: Sphinx) -> dict[str, _OldIds]:
    """What the pages in this build's output folder hold."""
    folders: dict[str, dict[str, _OldIds]] = vars(app.env).setdefault("dynamo_old_ids", {})
    return folders.setdefault(str(app.outdir), {})


def _find_changes(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Returns the pages to write again."""
    if app.builder.name not in ("html", "dirhtml"):
        return []
    written, wanted = _written(app), _old_ids(built_site(app))
    changed = [name for name in written | wanted if written.get(name) != wanted.get(name)]
    written.clear()
    written.update(wanted)
    return [name for name in changed if name in env.found_docs]


def _add_ids(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if not (found := _written(app).get(docname)):
        return
    holders = {name: node for node in doctree.findall(nodes.Element) for name in node["ids"]}
    for old_id, new_id in found.here.items():
        holder = holders.get(new_id) if new_id else doctree.next_node(nodes.section)
        if isinstance(holder, nodes.section):
            holder["ids"].append(old_id)
        else:  # the id may be in raw HTML, so the nearest that can be done is to stand before it
            raws = (raw for raw in doctree.findall(nodes.raw) if new_id in raw.astext())
            neighbour = holder or next(raws, None) or doctree[0]
            neighbour.parent.insert(neighbour.parent.index(neighbour), nodes.target(ids=[old_id]))


def _add_script(app: Sphinx, name: str, template: str, context: dict[str, Any], _: object) -> None:
    if (found := _written(app).get(name)) and found.elsewhere and "body" in context:
        context["body"] += _SCRIPT % as_script(list(found.elsewhere.items()))


def setup_heading_redirects(app: Sphinx) -> None:
    app.connect("env-updated", _find_changes, priority=901)
    app.connect("doctree-resolved", _add_ids)
    app.connect("html-page-context", _add_script)

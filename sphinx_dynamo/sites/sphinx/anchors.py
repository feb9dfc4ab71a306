"""The anchors and labels of a Sphinx site, as far as its sources show them."""

from sphinx_dynamo.model.document import OBJECTS, OPAQUE, ORPHAN, RST
from sphinx_dynamo.model.site_index import Anchors, Label, label_key
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.parsing.documents import Outline, outline
from sphinx_dynamo.parsing.markup.slugs import docutils_id, heading_aliases
from sphinx_dynamo.sites.includes import includes
from sphinx_dynamo.sites.pages import pages_of
from sphinx_dynamo.sites.sphinx.sources import SphinxSources
from sphinx_dynamo.workspace.cache import query, table


@query
def page_outline(site: SphinxSources, page: str) -> Outline:
    """The headings, ids, labels and traits of a page and all that it includes."""
    tree = site.project.tree
    excerpts = includes(site, tree.real(page), page).excerpts
    whole = Outline([], [], [], [] if excerpts else [OPAQUE], [])
    for excerpt in excerpts:
        part = outline(tree, excerpt)
        whole.headings.extend(part.headings)
        whole.ids.extend(part.ids)
        whole.labels.extend(part.labels)
        whole.traits.extend(t for t in part.traits if t != ORPHAN or excerpt is excerpts[0])
    return whole


def unseen_ids(site: SphinxSources, page: str) -> Unknown | None:
    """Why a build may give a page ids that its source does not show."""
    if {OPAQUE, OBJECTS}.isdisjoint(page_outline(site, page).traits):
        return None
    return Unknown(f"{page} has content whose ids only a build knows")


@query
def anchors(site: SphinxSources, page: str) -> Anchors:
    found, unknown = page_outline(site, page), unseen_ids(site, page)
    headings = [(heading.text, docutils_id(heading.text)) for heading in found.headings]
    ids = heading_aliases(headings)
    for name in found.labels:
        ids[name] = ids[name.lower()] = docutils_id(name)
    if site.conf.has_extension("sphinx.ext.autosectionlabel"):
        ids = {title.lower(): heading_id for title, heading_id in headings} | ids
    ids.update({name: name for name in (*ids.values(), *found.ids)})
    if "myst_heading_slug_func" in site.conf.names:
        unknown = Unknown(f"{site.conf.path} makes the ids of headings with a function")
    has_slugs = site.dialect(page) != RST and (
        site.conf.get("myst_heading_anchors", int, 0) or not site.conf.knows("myst_heading_anchors")
    )
    html_ids = None if has_slugs or unknown else frozenset(ids.values())
    return Anchors(ids, unknown, has_numbered=True, html_ids=html_ids)


@table
def labels(site: SphinxSources) -> dict[str, Label]:
    by_title = site.conf.has_extension("sphinx.ext.autosectionlabel")
    found = {}
    for page, docname in pages_of(site).urls.items():
        own = page_outline(site, page)
        names = [(label, label) for label in own.labels]
        if by_title:
            names += [
                (start + h.text, h.text) for h in own.headings for start in ("", f"{docname}:")
            ]
        for label, text in names:
            found[label_key(label)] = Label(page, docutils_id(text))
    return found


@table
def headings(site: SphinxSources) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for page in pages_of(site).urls:
        for name in {docutils_id(heading.text) for heading in page_outline(site, page).headings}:
            found.setdefault(name, []).append(page)
    return found

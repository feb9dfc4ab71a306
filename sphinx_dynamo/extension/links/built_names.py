"""Asks the running build about names that are neither pages nor labels, such as code objects."""

import contextlib
import re

from docutils import nodes
from sphinx import addnodes
from sphinx.errors import NoUri
from sphinx.util import logging

from sphinx_dynamo.model.document import ROLE_KINDS, Link, LinkKind
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.workspace.cache import query
lazy from sphinx_dynamo.extension.links.built_site import BuiltSite

_LOOKED_UP_BY_SPHINX = (LinkKind.LINK, LinkKind.DEFINITION, *ROLE_KINDS)


def resolved_by_sphinx(site: BuiltSite, link: Link, name: str, origin: Origin) -> Unknown | None:
    """Why a name is left to Sphinx; None if Sphinx cannot resolve it either."""
    if _may_be_in_unloaded_inventory(site, link, name):
        return Unknown("an intersphinx inventory could not be loaded")
    if link.kind not in _LOOKED_UP_BY_SPHINX:
        return None
    with logging.suppress_logging(), contextlib.suppress(NoUri):
        if not _sphinx_resolves(site, link, name, site.pages.get(origin.page, "")):
            return None
    return Unknown("Sphinx resolves it")


def _may_be_in_unloaded_inventory(site: BuiltSite, link: Link, name: str) -> bool:
    """Another host's outage is no fault here. Sphinx warns of it, and of such references."""
    loaded = getattr(site.env, "intersphinx_named_inventory", {})
    unloaded = site.sources.conf.get("intersphinx_mapping", dict, {}).keys() - loaded.keys()
    is_named = name.partition(":")[0] in unloaded and ":" in name
    return is_named or (bool(unloaded) and link.kind in (LinkKind.REF, LinkKind.ANY))


def _sphinx_resolves(site: BuiltSite, link: Link, name: str, docname: str) -> bool:
    """Ask the domains, then intersphinx and any other extension, as Sphinx itself would."""
    is_std = link.kind in (LinkKind.DOC, LinkKind.REF)
    text = nodes.inline(name, name)
    probe = addnodes.pending_xref(
        "",
        text,
        refdomain="std" if is_std else "",
        reftype=link.kind if is_std else "any",
        reftarget=name.lower() if link.kind == LinkKind.REF else name,
        refdoc=docname,
        refexplicit=True,
        **link.options,
    )
    for domain in () if is_std else site.env.domains.sorted():
        with contextlib.suppress(NotImplementedError):
            if domain.resolve_any_xref(site.env, docname, site.app.builder, name, probe, text):
                return True
    answer = site.app.emit_firstresult(
        "missing-reference", site.env, probe, text, allowed_exceptions=(NoUri,)
    )
    return answer is not None


def pages_referred_to(site: BuiltSite, page: str) -> list[str]:
    """The pages that describe the objects which a page refers to, as by `:py:class:`."""
    return [
        site.page_path(docname)
        for target in site.record(page).references
        for name, docname in _objects_by_short_name(site).get(_short(target), ())
        if name.endswith(target.lower().lstrip("."))
    ]


@query
def _objects_by_short_name(site: BuiltSite) -> dict[str, list[tuple[str, str]]]:
    found: dict[str, list[tuple[str, str]]] = {}
    for domain in site.env.domains.sorted():
        for name, _, kind, docname, _, _ in domain.get_objects():
            if kind not in ("doc", "label") and docname in site.env.found_docs:
                found.setdefault(_short(name), []).append((name.lower(), docname))
    return found


def _short(name: str) -> str:
    return re.split(r"[.:]", name.lower())[-1]

"""The fixes for links that only the past can give: to a moved heading, or to a deleted page."""

import contextlib

from sphinx_dynamo.comparison.headings import has_id_on, lost_by_fragment, visit
from sphinx_dynamo.links.former_targets import former_anchors
from sphinx_dynamo.links.outcome import Resolved, fault
from sphinx_dynamo.links.repairs import respell
from sphinx_dynamo.links.sources import summary
from sphinx_dynamo.model.addresses import Route
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import Finding, InputError
from sphinx_dynamo.model.site_index import Adapter, SiteIndex, Source
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.published import base_if_any
from sphinx_dynamo.workspace.cache import stored
lazy from sphinx_dynamo.parsing.yaml.editing import remove_lines


def with_traced_fix(docs: Docs, resolved: Resolved, finding: Finding) -> Finding:
    """A link's finding, with the fix that history shows, if it has no certain one."""
    if finding.edits:
        return finding
    if finding.rule == "link-anchor":
        return _to_moved_heading(docs, resolved, finding) or finding
    if finding.rule == "nav-missing" and resolved.link.kind == LinkKind.TOCTREE:
        return _without_entry(docs, resolved, finding) or finding
    return finding


def _to_moved_heading(docs: Docs, resolved: Resolved, finding: Finding) -> Finding | None:
    link, origin, outcome = resolved
    for site in docs.sites:
        page = site.page_at(outcome.path)
        if page and (found := _new_place(docs, site, page, outcome.fragment)):
            new_page, new_id, reason, is_certain = found
            fix = _spell(site, resolved, page, new_page, _fragment(site, link, new_page, new_id))
            message = f"{finding.message.partition(';')[0]}; {reason}"
            made = fault(finding.rule, link, origin, message, fix, is_certain)
            return made._replace(level=finding.level)
    return None


def _new_place(
    docs: Docs, site: SiteIndex, page: str, fragment: str
) -> tuple[str, str, str, bool] | None:
    """The page and id of a missing heading, how we know, and whether that is certain."""
    is_edited = _is_edited(docs, site.adapter, page)
    lost = lost_by_fragment(docs, site.adapter).get((page, fragment)) if is_edited else None
    url, old_id = (lost.old.url, lost.id) if lost else (site.pages[page], fragment)
    hops, served, _, new_id = visit(site, url, old_id)
    hop = next((hop for hop in hops if hop.source_fragment), None)
    if hop and served and served.page and has_id_on(site)(served.page, new_id):
        return served.page, new_id, f"it moved, says {hop.place.path}:{hop.place.line}", True
    if hop or not (lost and lost.new):
        return None if hop or lost else _moved_long_ago(docs, site, page, fragment)
    new, verb = lost.new, "is" if lost.new.certain else "may be"
    what = f'"{new.title}"' if new.title else "the top"
    where = "" if new.page == page and new.title else f" of {new.page}"
    return new.page, new.id, f'"{lost.title}" {verb} {what}{where} now', new.certain


def _moved_long_ago(
    docs: Docs, site: SiteIndex, page: str, fragment: str
) -> tuple[str, str, str, bool] | None:
    """A guess: the only other page with a heading that this page once had."""
    others, project = site.headings.get(fragment, ()), docs.project
    if len(others) == 1 and fragment in former_anchors(project.disk, project.tree.real(page)):
        return others[0], fragment, f"it may be in {others[0]} now", False
    return None


@stored
def _is_edited(docs: Docs, adapter: Adapter, page: str) -> bool:
    """A look at one page, which spares an old dead link the comparison of the whole site."""
    site, project = adapter.site_index(), docs.project
    if (commit := base_if_any(docs, site)) is None:
        return False
    excerpts = summary(docs, Source(adapter, project.tree.real(page), page)).excerpts
    with contextlib.suppress(InputError):
        files = (excerpt.file for excerpt in excerpts)
        return any(project.tree.read_bytes(f) != project.history.blob(commit, f) for f in files)
    return False


def _fragment(site: SiteIndex, link: Link, page: str, heading_id: str) -> str:
    """In Markdown, the slug that GitHub knows too is preferred to the id that only Sphinx does."""
    ids = site.anchors(page).ids
    heading_id = ids.get(heading_id, heading_id)
    slugs = (name for name, target in ids.items() if target == heading_id and " " not in name)
    return next(slugs, heading_id) if heading_id and link.kind != LinkKind.URL else heading_id


def _spell(site: SiteIndex, resolved: Resolved, old: str, new: str, fragment: str) -> str | None:
    link, origin, outcome = resolved
    address, route, tail = outcome.address, outcome.route, f"#{fragment}" if fragment else ""
    path = link.target.partition("#")[0]
    if "://" in path and site.urls.is_release(path.rpartition("/")[0]):
        return None  # the release still has the old heading
    if new == old:
        return path + tail or "#"
    if address is None:
        return None
    address = address._replace(tail=address.query + tail)
    if outcome.url and address.path.startswith("/"):
        return address.with_path(site.pages[new])
    if not address.path and (link.kind != LinkKind.URL or not origin.page):
        route = Route.from_file(origin.file)
    return respell(link, origin, address, route, new, True) if route else None


def _without_entry(docs: Docs, resolved: Resolved, finding: Finding) -> Finding | None:
    """Dropping an entry from a list that readers see is only a guess: it may need a new target."""
    link, origin, _ = resolved
    tree, history = docs.project.tree, docs.project.history
    if not (link.toctree and link.toctree.line and origin.site) or finding.fix:
        return None
    routes = origin.site.syntax.routes(link.kind, link.target, origin)
    files = [file for route in routes for file in route.candidates(link.target)]
    if any(map(tree.kind, files)) or all(history.last_deleted(file) is None for file in files):
        return None
    edits = (remove_lines(tree.read_text(origin.file), origin.file, link.line, link.line),)
    finding = finding._replace(message=f"{link.target} was deleted", fix="")
    return (
        finding._replace(edits=edits)
        if link.toctree.hidden
        else finding._replace(unsafe_edits=edits)
    )

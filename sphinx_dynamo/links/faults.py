"""What to say about a link that leads nowhere, and what to write in its place."""

import re

from sphinx_dynamo.links.former_targets import former_labels
from sphinx_dynamo.links.outcome import (
    ELSEWHERE,
    FILE,
    LEFT_ALONE,
    LEFT_TO_SPHINX,
    NAME,
    NOWHERE,
    Outcome,
    fault,
)
from sphinx_dynamo.links.repairs import (
    Repair,
    find_repair,
    respell,
    route_for_every_page,
    similar_name,
)
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import URL_KINDS, Address, Route
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import Edit, Finding, Place
from sphinx_dynamo.model.hosting import HOST_PAGE
from sphinx_dynamo.model.site_index import Origin, SiteIndex, label_key
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.pages import generated_file

_LOCAL_PATH = re.compile(
    r"(?i:file:/*+[^/]|[a-z]:[\\/])|~/|\\\\\w|/(?:home|Users)/[^/]+/|/(?:root|tmp)/"
)


def missing(
    docs: Docs,
    link: Link,
    address: Address,
    origin: Origin,
    routes: list[Route],
    site: SiteIndex,
    prefix: str = "",
) -> Outcome:
    """The outcome of a link whose routes name nothing on `site`.

    `prefix` is the site's own address, where the link starts with it.
    """
    project, syntax = docs.project, site.syntax
    if link.kind == LinkKind.TOCTREE and syntax.is_built_in(link, address.path):
        return LEFT_TO_SPHINX  # `self` is in most sites, and needs no look at the history
    candidates = [path for route in routes for path in route.candidates(address.path)]
    written = " ".join(link.target.split())
    unpublished = next((path for path in candidates if project.tree.kind(path) == "file"), None)
    repair = None if unpublished else find_repair(docs, routes, address)
    was_there = any(project.history.last_deleted(path) is not None for path in candidates)
    doubt = None if unpublished else syntax.doubt(address, prefix, candidates)
    is_moved = repair and repair.is_move and repair.certain
    if not (repair and is_moved) or _is_generated_instead(project, repair, address, site):
        name = address.path + address.tail
        named = None if prefix else unresolved_name(site, link, name, origin)
        is_lost_page = was_there and link.kind in (LinkKind.DOC, LinkKind.TOCTREE)
        if named and not (named.unknown and is_lost_page):
            return named
        if elsewhere := _provided_elsewhere(docs, link, address, origin, routes, site):
            return elsewhere
        if unpublished and syntax.tolerates_unpublished(link):
            return LEFT_ALONE
        if local := local_path(project, link, address, origin):
            return local
        if doubt and doubt.fewest_targets == 1:
            repair = None  # a script that names the target outweighs a likeness
    rule = "nav-missing" if link.kind == LinkKind.TOCTREE else "link-missing"
    fix = _spell_repair(project, link, address, origin, site, repair) if repair else None
    if repair and (fix or repair.is_move):
        rule = "link-moved" if repair.is_move and rule == "link-missing" else rule
        finding = fault(rule, link, origin, f"{written} {repair.reason}", fix, repair.certain)
        if repair.certain:
            return Outcome(NOWHERE, repair.target, finding=finding)
    elif prefix or syntax.reads_as_url(link, address):
        message, near = (
            f"{written} is no URL of the site",
            syntax.similar_url(link, address, origin, prefix),
        )
        if near:
            message, doubt = f"{message}; did you mean {near}?", doubt if prefix else None
            host = re.match(r"\w+://[^/]+", prefix)
            fix = f"{host[0] if host else ''}{near}{'' if '#' in near else address.tail}"
        finding = fault(rule, link, origin, message, fix if near else None)
    else:
        finding = fault(rule, link, origin, _why_missing(project, written, candidates, unpublished))
    return Outcome(NOWHERE, finding=finding._replace(doubt=doubt))


def _provided_elsewhere(
    docs: Docs, link: Link, address: Address, origin: Origin, routes: list[Route], site: SiteIndex
) -> Outcome | None:
    """The outcome for a target that is not the repository's, but may be somebody's."""
    for route in routes:
        for path in route.candidates(address.path):
            if elsewhere := _elsewhere(docs, link, path, site):
                return elsewhere._replace(named=path, route=route, address=address)
            if site is docs.host and docs.project.tree.is_ignored(path):
                message = (
                    f"git ignores {path}, so readers do not get it; commit it, or drop the link"
                )
                finding = fault("link-missing", link, origin, message)
                return Outcome(ELSEWHERE, "", "", finding, path, route, address)
    return None


def unresolved_name(site: SiteIndex, link: Link, name: str, origin: Origin) -> Outcome | None:
    """The outcome for a name that is no page or label, if the generator may still resolve it."""
    if site.syntax.is_built_in(link, name):
        return LEFT_TO_SPHINX
    unknown = site.unknown.name(link, name, origin)
    return Outcome(NAME, unknown=unknown) if unknown else None


def _spell_repair(
    project: Project, link: Link, address: Address, origin: Origin, site: SiteIndex, repair: Repair
) -> str | None:
    if repair.fragment and not address.fragment and address.is_url:
        address = address._replace(tail=f"{address.tail}#{repair.fragment}")
    page, route = site.page_at(repair.target), repair.route
    if site.syntax.reads_as_url(link, address) and not page:
        return None
    if repair.page_moved:
        route = route_for_every_page(project.tree, route, link, origin, site.root) or route
    return respell(link, origin, address, route, repair.target, bool(page))


def _is_generated_instead(
    project: Project, repair: Repair, address: Address, site: SiteIndex
) -> bool:
    """Whether a file that moved has made room for a generated one: git now ignores its old path."""
    if repair.page_moved:  # the target is as much made by the build here as it was there
        if project.tree.kind(repair.target):
            return False
    elif project.tree.is_ignored(repair.target):
        return False
    return any(map(site.unknown.path, repair.route.candidates(address.path)))


def _elsewhere(docs: Docs, link: Link, path: str, site: SiteIndex) -> Outcome | None:
    """The outcome for a missing path that the host, a submodule or a build may still provide."""
    tree = docs.project.tree
    if HOST_PAGE.fullmatch(path):
        return LEFT_ALONE
    submodule = next((folder for folder in tree.submodules if paths.is_under(path, folder)), None)
    if submodule and not tree.files_on_disk(submodule):
        unknown: Unknown | None = Unknown(f"the submodule {submodule} is not checked out")
    elif site is docs.host and link.kind not in URL_KINDS:
        unknown = generated_file(tree, site.settings, path)
    else:
        unknown = site.unknown.path(path)
    return Outcome(ELSEWHERE, unknown=unknown) if unknown else None


def _why_missing(
    project: Project, written: str, candidates: list[str], unpublished: str | None
) -> str:
    if paths.is_outside(project.tree.real(candidates[0])):
        return f"{written} leads out of the repository"
    if unpublished:
        return f"{written} names {unpublished}, which is not a page of the site"
    if symlink := next((path for path in candidates if path in project.tree.symlinks), None):
        return f"{written} names the symlink {symlink}, whose target is gone"
    near = next(filter(None, (similar_name(project.tree, path) for path in candidates)), None)
    message = f"{written} does not exist"
    if len(candidates) == 1 and candidates[0] != written:
        message += f" (no {candidates[0]})"
    return f"{message}; did you mean {near}?" if near else message


def local_path(project: Project, link: Link, address: Address, origin: Origin) -> Outcome | None:
    if not _LOCAL_PATH.match(link.target):
        return None
    segments = re.split(r"[\\/]+", link.target[: len(address.written_path)])[-50:]
    tails = ("/".join(segments[start:]) for start in range(1, len(segments)))
    meant = next((tail for tail in tails if tail and project.tree.is_listed(tail)), None)
    fix = meant and Route.from_file(origin.file).spell(meant, address)
    message = f"{link.target} is a path on one computer, which readers cannot open"
    return Outcome(NOWHERE, finding=fault("link-local-path", link, origin, message, fix))


def no_label(
    project: Project, link: Link, name: str, origin: Origin, site: SiteIndex, advice: str
) -> Outcome:
    """The outcome for a name that is no label of the site."""
    unresolved = unresolved_name(site, link, name, origin)
    if unresolved and not (unresolved.unknown and site.unknown.placeholders):
        return unresolved  # it is built in, or the running build has resolved it
    message = f"no page has the label {name}"
    if site.label(bare := name.lstrip("_")):
        message += f"; the underscore of `.. _{bare}:` is not part of its name"
        return Outcome(NOWHERE, finding=fault("link-missing", link, origin, message, bare, True))
    was_there = label_key(name) in former_labels(project.disk, site.root)
    if unresolved and (not was_there or label_key(name) in site.docstring_labels()):
        return unresolved
    near = nearest(name, site.labels)
    if was_there:
        message += " any more"
    message += f"; did you mean {near}?" if near else advice
    return Outcome(NOWHERE, finding=fault("link-missing", link, origin, message, near))


def unpublished(
    project: Project, link: Link, address: Address, origin: Origin, path: str, page_url: str | None
) -> Outcome:
    hosting, fix = project.hosting, None
    if page_url:
        fix = page_url + address.tail
        message = f"Fern publishes {link.target} as written here, so it does not lead to {path}"
    else:
        message = f"{path} is not a page of the site, so this link is dead once published"
        if hosting and project.tree.is_listed(path):
            is_folder = path in project.tree.folders
            fix = hosting.file_url(path, folder=is_folder) + address.tail
    return Outcome(FILE, path, finding=fault("link-unpublished", link, origin, message, fix, True))


def mistake(link: Link, origin: Origin, meant: Outcome) -> Finding:
    """The finding for broken markup. `meant` is where the link would lead if it were right."""
    assert link.mistake
    line, column, right, is_certain, problem = link.mistake
    place, is_whole = Place(origin.file, line, column), link.text != link.target
    message = f"{' '.join(link.text.split())} {problem}"
    finding = place.finding("link-syntax", message, link.target or link.text)
    finding = finding._replace(end=place.after(link.text))
    if right is None:
        return finding
    if meant.finding and meant.finding.edits and is_whole:
        right = meant.finding.edits[0].new.join(right.rsplit(link.target, 1))
    edits = (Edit(*place, link.text, right),)
    if is_certain and (is_whole or meant.finding is None):
        return finding._replace(fix=right, edits=edits)
    return finding._replace(
        fix=right, unsafe_edits=edits if is_whole or meant.finding is None else ()
    )

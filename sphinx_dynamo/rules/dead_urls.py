"""Links that a browser cannot follow, though their target exists or lies on another host."""

import re
from collections.abc import Iterator

from sphinx_dynamo.links.outcome import LEFT_ALONE, Resolved, fault
from sphinx_dynamo.links.sources import ResolvedSource
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import SCHEME, URL_KINDS, Address
from sphinx_dynamo.model.finding import WARNING, Finding
from sphinx_dynamo.model.hosting import Forge, Hosting
from sphinx_dynamo.rules.registry import each_source
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.github import GITHUB_FORM
from sphinx_dynamo.workspace.remotes import submodule_hosting

_MISTYPED = re.compile(r"https?://https?:?//|https:/?(?=[\w-]+\.)|(?!https?:)h*t+p+s*://|mailto::+")


@each_source
def dead_urls(docs: Docs, source: ResolvedSource) -> Iterator[Finding]:
    hosting, submodules = docs.project.hosting, docs.project.tree.submodules
    github = hosting if hosting and hosting.forge is Forge.GITHUB else None
    is_form = source.links and GITHUB_FORM.match(source.links[0].origin.file)
    for resolved in source.links:
        link, _, outcome = resolved
        if outcome is LEFT_ALONE:
            finding = _mistyped(resolved) if _MISTYPED.match(link.target) else None
        elif github and (is_form or submodules) and link.kind in URL_KINDS and not outcome.finding:
            finding = (_in_form if is_form else _in_submodule)(docs, github, resolved)
        else:
            continue
        if finding:
            yield finding._replace(level=WARNING) if source.content.doubt else finding


def _mistyped(resolved: Resolved) -> Finding | None:
    link, origin, _ = resolved
    start = _MISTYPED.match(link.target)
    if not start or link.tentative or link.kind not in URL_KINDS:
        return None
    fix = ("mailto:" if start[0].startswith("m") else "https://") + link.target[start.end() :]
    message = f"{link.target} starts with {start[0]}, which no browser can follow"
    return fault("link-missing", link, origin, message, fix)


def _in_form(docs: Docs, github: Hosting, resolved: Resolved) -> Finding | None:
    """GitHub copies a template into an issue or a pull request, and leaves its links as written."""
    link, origin, _ = resolved
    address, tree = Address.parse(link.kind, link.target), docs.project.tree
    if SCHEME.match(link.target) or not address.path.strip("./") or origin.page:
        return None
    meant = (paths.join(base, address.path.lstrip("/")) for base in (paths.parent(origin.file), ""))
    if not (path := next(filter(tree.is_listed, meant), None)):
        return None
    fix = github.file_url(path, folder=path in tree.folders, ref=github.branch) + address.tail
    message = f"{link.target} is read from the issue or pull request, so it does not lead to {path}"
    return fault("link-missing", link, origin, message, fix, certain=True)


def _in_submodule(docs: Docs, github: Hosting, resolved: Resolved) -> Finding | None:
    """GitHub serves nothing at or below a submodule's path. A site rewrites relative links."""
    (link, origin, outcome), project = resolved, docs.project
    path, git = outcome.named or "", project.disk.git
    folder = next((top for top in project.tree.submodules if paths.is_under(path, top)), None)
    is_relative = not SCHEME.match(link.target)
    is_on_host = github.own_prefix(link.target) or (is_relative and origin.site == docs.host)
    if not (folder and git and is_on_host) or link.tentative:
        return None
    other, inside = submodule_hosting(project.disk, folder, github), path[len(folder) + 1 :]
    tail = outcome.address.tail if outcome.address else ""
    fix = (other.file_url(inside, ref="HEAD") if inside else other.url) + tail if other else None
    message = f"{link.target} leads into the submodule {folder}, which GitHub does not show there"
    return fault("link-missing", link, origin, message, fix)

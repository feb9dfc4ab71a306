"""Spells the links of a generated region so that they work from the file that holds it."""

from collections.abc import Callable

from sphinx_dynamo.links.outcome import ELSEWHERE, NAME, NOWHERE
from sphinx_dynamo.links.resolver import Resolver
from sphinx_dynamo.model.addresses import SCHEME, Address, Route
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import InputError, Place
from sphinx_dynamo.model.site_index import Origin, SiteIndex
from sphinx_dynamo.regions.addresses import committed_hosting
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.views.blocks import PathLink, WrittenLink


def link_speller(
    docs: Docs, committed: Docs | None = None
) -> Callable[[str, PathLink | WrittenLink], str | None]:
    """A function that spells a view's link for the file that holds the region.

    It raises InputError rather than drop a link. What it gives is the same in every clone,
    whatever ignored files or submodules are on disk. If `docs` are those of a planned move,
    `committed` are those from before it.
    """
    project, resolver = docs.project, Resolver(docs)

    def site_showing(file: str) -> SiteIndex | None:
        return next((site for site in docs.sites if site.page_at(file)), None)

    def spell(file: str, link: PathLink | WrittenLink) -> str | None:
        if isinstance(link, PathLink):
            is_shown = project.tree.is_listed(project.tree.real(link.path))
            return to_path(file, link.path, link.fragment) if is_shown else None
        if SCHEME.match(link.target) and not link.target.startswith("source:"):
            return link.target
        written = Link(LinkKind.LINK, link.target, link.place.line, link.place.column)
        site = site_showing(file) or next(iter(docs.sites), None)
        outcome = resolver.resolve(written, Origin(link.place.path, "", site))
        if outcome.finding and (outcome.kind == NOWHERE or link.target.startswith("source:")):
            raise InputError(outcome.finding)
        if outcome.kind == ELSEWHERE and outcome.named:  # ignored, or in a submodule
            outcome = outcome._replace(path=outcome.named)
        elif outcome.kind in (ELSEWHERE, NAME, NOWHERE) or outcome.url:
            return None if outcome.kind == NOWHERE else link.target
        # The author's fragment is the one that GitHub knows; a symbol has become its lines.
        address = Address.parse(LinkKind.LINK, link.target)
        is_symbol = link.target.startswith("source:") or not address.fragment
        return to_path(file, outcome.path, outcome.fragment if is_symbol else address.fragment)

    def to_path(file: str, path: str, fragment: str) -> str | None:
        site = site_showing(file)
        page = site.page_at(path) if site else None
        like = Address.parse(LinkKind.LINK, f"#{fragment}" if fragment else "")
        relative = Route.from_file(file).spell(path, like) or ""
        address = Address.parse(LinkKind.LINK, relative)
        if site is None or site.syntax.publishes(
            Link(LinkKind.LINK, relative, 0, 0), address, page
        ):
            return relative
        hosting = committed_hosting(committed or docs)
        if hosting is None:
            message = (
                "a region here links to the repository's host, but no git remote gives its "
                "address; state it in the setting repo_url"
            )
            raise InputError(Place(file).finding("setting-invalid", message, "repo_url"))
        return hosting.file_url(path, folder=path in project.tree.folders) + like.tail

    return spell

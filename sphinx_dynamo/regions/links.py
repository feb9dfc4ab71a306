"""Spells the links of a generated region so that they work from the file that holds it."""

from collections.abc import Callable

from sphinx_dynamo.links.outcome import ELSEWHERE, NAME, NOWHERE
from sphinx_dynamo.links.resolver import Resolver
from sphinx_dynamo.model.addresses import SCHEME, Address, Route
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.site_index import Origin, SiteIndex
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.views.blocks import PathLink, WrittenLink


def link_speller(docs: Docs) -> Callable[[str, PathLink | WrittenLink], str | None]:
    """A function that spells a view's link for the file that holds the region."""
    project, resolver = docs.project, Resolver(docs)

    def site_showing(file: str) -> SiteIndex | None:
        return next((site for site in docs.sites if site.page_at(file)), None)

    def spell(file: str, link: PathLink | WrittenLink) -> str | None:
        if isinstance(link, PathLink):
            return to_path(file, link.path, link.fragment)
        if SCHEME.match(link.target) and not link.target.startswith("source:"):
            return link.target
        written = Link(LinkKind.LINK, link.target, link.place.line, link.place.column)
        site = site_showing(file) or next(iter(docs.sites), None)
        outcome = resolver.resolve(written, Origin(link.place.path, "", site))
        if outcome.kind in (ELSEWHERE, NAME, NOWHERE) or outcome.url:
            return None if outcome.kind == NOWHERE else link.target
        # The author's fragment is the one that GitHub knows; a symbol has become its lines.
        address = Address.parse(LinkKind.LINK, link.target)
        is_symbol = link.target.startswith("source:") or not address.fragment
        return to_path(file, outcome.path, outcome.fragment if is_symbol else address.fragment)

    def to_path(file: str, path: str, fragment: str) -> str | None:
        site, kind = site_showing(file), project.tree.kind(path)
        page = site.page_at(path) if site else None
        if kind is None:
            return None
        like = Address.parse(LinkKind.LINK, f"#{fragment}" if fragment else "")
        relative = Route.from_file(file).spell(path, like) or ""
        address = Address.parse(LinkKind.LINK, relative)
        if site is None or site.syntax.publishes(
            Link(LinkKind.LINK, relative, 0, 0), address, page
        ):
            return relative
        hosting = project.hosting
        if hosting is None:
            return None
        return hosting.file_url(path, folder=kind == "folder") + like.tail

    return spell

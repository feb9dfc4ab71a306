"""Every file whose links are checked, each read in the context where a reader meets it."""

from collections.abc import Iterator
from typing import NamedTuple

from sphinx_dynamo.links.moved_pages import check_after_page_move
from sphinx_dynamo.links.outcome import LEFT_ALONE, PAGE, Resolved
from sphinx_dynamo.links.resolver import Resolver
from sphinx_dynamo.links.toctree_globs import expand_glob
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Ignore, Link, LinkKind, Toctree, Use
from sphinx_dynamo.model.finding import END_OF_FILE, Place
from sphinx_dynamo.model.site_index import Adapter, Content, Excerpt, Origin, Source
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.cache import query, stored


class Entry(NamedTuple):
    """One page listed in a toctree."""

    page: str
    place: Place
    target: str
    toctree: Toctree
    """Its line is 0 where no author wrote the entry."""


class Summary(NamedTuple):
    """What one source adds to the picture of the whole."""

    linked: list[str]
    """The pages of its site that it links to."""
    entries: list[Entry]
    uses: list[Use]
    excerpts: list[Excerpt]
    ignores: list[tuple[str, Ignore]]


class ResolvedSource(NamedTuple):
    content: Content
    links: list[Resolved]
    """In the order of `content.links`."""


@query
def resolve_source(docs: Docs, source: Source) -> ResolvedSource:
    """What a source holds, and where each of its links leads."""
    site, resolver = source.adapter.site_index(), Resolver(docs)
    content, links = site.read(source), []
    own = Origin(source.file, source.page, site)
    for file, link in content.links:
        origin = own if file == source.file else Origin(file, source.page, site)
        if link.kind == LinkKind.GLOB:
            outcome = LEFT_ALONE._replace(finding=expand_glob(resolver, link, origin)[1])
        else:
            outcome = resolver.resolve(link, origin)
        if outcome.route and outcome.route.beside:
            outcome = check_after_page_move(docs.project, link, origin, outcome)
        links.append(Resolved(link, origin, outcome))
    return ResolvedSource(content, links)


@stored
def summary(docs: Docs, source: Source) -> Summary:
    (content, links), site = resolve_source(docs, source), source.adapter.site_index()
    linked: dict[str, None] = {}
    entries: list[Entry] = []
    for link, origin, outcome in links if source.page else ():
        if link.kind == LinkKind.GLOB:
            taken = {entry.page for entry in entries if entry.toctree == link.toctree}
            pages = expand_glob(Resolver(docs), link, origin)[0]
            entries += [_entry(page, link, origin) for page in pages if page not in taken]
        # A page that only a moved link fails to reach is not reported as lost too.
        elif (outcome.kind == PAGE or outcome.finding) and (page := site.page_at(outcome.path)):
            if link.kind == LinkKind.TOCTREE and "://" not in link.target:
                entries.append(_entry(page, link, origin))
            else:
                linked[page] = None
    return Summary(list(linked), entries, content.uses, content.excerpts, list(content.ignores))


def _entry(page: str, link: Link, origin: Origin) -> Entry:
    toctree = link.toctree or Toctree(0, False)
    if link.kind == LinkKind.GLOB:
        toctree = toctree._replace(line=0)
    return Entry(page, Place(origin.file, link.line, link.column), link.target, toctree)


@stored
def site_sources(docs: Docs, adapter: Adapter) -> list[Source]:
    """The pages of one site, with their translations."""
    return list(adapter.site_index().sources())


@stored
def other_sources(docs: Docs) -> list[Source]:
    """The files, and parts of files, that no site shows. A build reads none."""
    if docs.build_cache:
        return []
    shown: dict[str, list[Excerpt]] = {}
    for adapter in docs.adapters:
        for source in site_sources(docs, adapter):
            for excerpt in summary(docs, source).excerpts:
                shown.setdefault(excerpt.file, []).append(excerpt)
    host = docs.host
    drafts = {file: site.adapter for site in docs.sites for file in site.drafts()}
    return list(_docstring_sources(docs)) + [
        Source(drafts.get(file, host.adapter), file, "", tuple(shown.get(file, ())))
        for file in host.drafts()
        if not any(part.first == 1 and part.last == END_OF_FILE for part in shown.get(file, ()))
    ]


def all_sources(docs: Docs) -> list[Source]:
    on_sites = [source for adapter in docs.adapters for source in site_sources(docs, adapter)]
    return on_sites + other_sources(docs)


@stored
def all_uses(docs: Docs) -> list[Use]:
    """This product's directives, roles and region marks, wherever they stand."""
    return [use for source in all_sources(docs) for use in summary(docs, source).uses]


@stored
def ignore_comments(docs: Docs) -> dict[str, list[Ignore]]:
    """The comments that silence findings, by file."""
    comments: dict[str, dict[Ignore, None]] = {}
    for source in all_sources(docs):
        for file, comment in summary(docs, source).ignores:
            comments.setdefault(file, {})[comment] = None
    return {file: list(own) for file, own in comments.items()}


def _docstring_sources(docs: Docs) -> Iterator[Source]:
    """Each Python file goes with the site nearest to it, or with none if that is unclear."""
    claims: dict[str, dict[int, list[Adapter]]] = {}
    for site in docs.sites:
        for file in site.docstring_files():
            nearness = paths.shared_segments(file, site.root)
            claims.setdefault(file, {}).setdefault(nearness, []).append(site.adapter)
    for file, by_nearness in claims.items():
        if len(nearest := by_nearness[max(by_nearness)]) == 1:
            yield Source(nearest[0], file)

"""Every link in a repository, whatever kind of file it stands in."""

from collections.abc import Iterator

from sphinx_dynamo.links.outcome import Resolved
from sphinx_dynamo.links.resolver import Resolver
from sphinx_dynamo.links.sources import all_sources, resolve_source
from sphinx_dynamo.links.symlinks import symlink_link
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.rules.catalog import links_in_catalogs
from sphinx_dynamo.rules.matrix import links_in_matrices
from sphinx_dynamo.sites.docs import Docs


def all_links(docs: Docs) -> Iterator[Resolved]:
    """Those of pages, READMEs, matrices, catalogs, symlinks and each site's navigation."""
    tree, resolver = docs.project.disk, Resolver(docs)
    for source in all_sources(docs):
        yield from resolve_source(docs, source).links
    others = links_in_matrices(docs) + links_in_catalogs(docs)
    others += [symlink_link(tree, path) for path in tree.symlinks]
    for site in docs.sites:
        others += [(Origin(file, "", site), link) for file, link in site.configuration().links]
    for origin, link in others:
        yield Resolved(link, origin, resolver.resolve(link, origin))

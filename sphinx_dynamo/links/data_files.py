"""Judges the links and paths that are written in catalog and matrix files."""

from collections.abc import Iterable

from sphinx_dynamo.links.resolver import Resolver
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import Finding
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.sites.docs import Docs


def with_link_findings[T](
    docs: Docs, results: Iterable[Finding | T], links: Iterable[tuple[Origin, Link]]
) -> list[Finding | T]:
    """`results` with the faults of the links. A path's owner has judged it already, so its finding
    only gains the place where the file went."""
    found, resolver = list(results), Resolver(docs)
    lines = {(f.path, f.line): n for n, f in enumerate(found) if isinstance(f, Finding)}
    for origin, link in links:
        number = lines.get((origin.file, link.line))
        if link.kind != LinkKind.PATH:
            found += filter(None, [resolver.resolve(link, origin).finding])
        elif number is not None and isinstance(own := found[number], Finding):
            moved = resolver.resolve(link, origin).finding
            if moved and moved.fix is not None:
                message = f"{own.message} ({moved.message})"
                found[number] = own._replace(
                    message=message,
                    fix=moved.fix,
                    edits=moved.edits,
                    unsafe_edits=moved.unsafe_edits,
                )
    return found

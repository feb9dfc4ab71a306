"""A symlink is a link too: its target is resolved and mended like any other path."""

from collections.abc import Iterable, Iterator

from sphinx_dynamo.links.resolver import Resolver
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import Finding
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.parsing.markup.scan import dialect_of
from sphinx_dynamo.workspace.tree import Tree


def symlink_link(tree: Tree, path: str) -> tuple[Origin, Link]:
    return Origin(path), Link(LinkKind.PATH, tree.symlinks[path], 0, 0)


def check_symlinks(resolver: Resolver, symlinks: Iterable[str]) -> Iterator[Finding]:
    """A symlink that is no page is reported only where a move is known to have broken it."""
    tree = resolver.tree
    for path in symlinks:
        if tree.kind(path) is None:
            origin, link = symlink_link(tree, path)
            finding = resolver.resolve(link, origin).finding
            if finding and (dialect_of(path) or finding.rule == "link-moved"):
                message = f"the symlink's target {finding.message}"
                if "#" in link.target:
                    message = f"the symlink's target {link.target} is no file: it holds a #fragment"
                yield finding._replace(rule="symlink-dangling", line=1, column=1, message=message)

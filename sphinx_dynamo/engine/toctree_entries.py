"""The pages that a toctree's entries list, globs included."""

from collections.abc import Iterable, Sequence

from sphinx_dynamo.links.outcome import fault
from sphinx_dynamo.links.resolver import Resolver
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import Finding
from sphinx_dynamo.rules.navigation import Entry
from sphinx_dynamo.sites.site import Origin


def entry_of(page: str, link: Link, origin: Origin) -> Entry:
    return Entry(
        page, origin.file, link.line, link.column, link.target, *(link.toctree or (0, False))
    )


def glob_entries(
    resolver: Resolver, link: Link, origin: Origin, earlier: Sequence[Entry]
) -> tuple[list[Entry], Finding | None]:
    """A glob that a move has emptied gives what it would once mended, and the finding."""
    entries, folder = _matches(link, origin, earlier), paths.fixed_folder(link.target)
    if entries or not folder or origin.site is None or origin.file != origin.page:
        return entries, None
    root = origin.site.root if folder.startswith("/") else None
    as_path = Link(LinkKind.PATH, folder, link.line, link.column, base=root)
    moved = resolver.resolve(as_path, origin).finding
    if not (moved and moved.edits):
        return [], None
    fix = f"{moved.fix}{link.target[len(folder) :]}"
    entries, history = (
        _matches(link._replace(target=fix), origin, earlier),
        resolver.project.history,
    )
    old = paths.join(paths.parent(origin.file) if root is None else root, folder)
    takes_in_others = history.trace(old) and not all(
        any(paths.is_under(path, old) for path, _, _ in history.earlier_paths(entry.page))
        for entry in entries
    )
    if takes_in_others:
        return [], None
    return entries, fault("nav-missing", link, origin, moved.message, fix, certain=True)


def _matches(link: Link, origin: Origin, earlier: Iterable[Entry]) -> list[Entry]:
    site = origin.site
    if site is None or not origin.page:
        return []
    route = site.routes(link.kind, link.target, origin)[0]._replace(top=site.root)
    pattern = paths.glob_pattern((route.candidates(link.target)[0],), False)
    taken = {
        origin.page,
        *(entry.page for entry in earlier if link.toctree and entry.toctree == link.toctree.line),
    }
    return [
        entry_of(page, link, origin)._replace(toctree=0)
        for page, name in site.pages().items()
        if page not in taken and pattern.fullmatch(paths.join(site.root, name))
    ]

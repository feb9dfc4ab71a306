"""The pages that a toctree's entry with wildcards lists."""

from sphinx_dynamo.links.outcome import fault
from sphinx_dynamo.links.resolver import Resolver
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import WARNING, Finding
from sphinx_dynamo.model.site_index import Origin


def expand_glob(resolver: Resolver, link: Link, origin: Origin) -> tuple[list[str], Finding | None]:
    """The pages. If a move emptied the glob: those it will list once mended, and the finding."""
    pages, folder = _matches(link, origin), paths.fixed_folder(link.target)
    if pages or origin.site is None:
        return pages, None
    message = f"{link.target} matches no page; correct it, or remove it"
    empty: Finding | None = fault("nav-missing", link, origin, message)._replace(level=WARNING)
    start = origin.site.syntax.routes(link.kind, link.target, origin)[0]
    made = start.candidates(link.target.replace("*", "x"))
    if link.tentative or origin.site.unknown.navigation or any(map(origin.site.unknown.path, made)):
        empty = None
    if not folder or origin.file != origin.page:
        return [], empty
    root = origin.site.root if folder.startswith("/") else None
    as_path = Link(LinkKind.PATH, folder, link.line, link.column, base=root)
    moved = resolver.resolve(as_path, origin).finding
    if not (moved and moved.edits and moved.rule == "link-moved"):
        return [], empty
    fix, history = f"{moved.fix}{link.target[len(folder) :]}", resolver.project.history
    pages = _matches(link._replace(target=fix), origin)
    old = paths.join(paths.parent(origin.file) if root is None else root, folder)
    takes_in_others = history.trace(old) and not all(
        any(paths.is_under(path, old) for path, _, _ in history.earlier_paths(page))
        for page in pages
    )
    if takes_in_others:
        return [], empty
    return pages, fault("nav-missing", link, origin, moved.message, fix, certain=True)


def _matches(link: Link, origin: Origin) -> list[str]:
    site = origin.site
    if site is None or not origin.page:
        return []
    route = site.syntax.routes(link.kind, link.target, origin)[0]._replace(top=site.root)
    pattern = paths.sphinx_pattern((route.candidates(link.target)[0],))
    return [
        page
        for page, name in site.pages.items()
        if page != origin.page and pattern.fullmatch(paths.join(site.root, name))
    ]

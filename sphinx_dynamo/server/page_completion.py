"""Completes links and recipe ids on a page."""

from collections.abc import Iterator

from lsprotocol.types import CompletionItemKind as Kind

from sphinx_dynamo.catalog.format.loading import catalog_near
from sphinx_dynamo.links.outcome import FILE, PAGE
from sphinx_dynamo.links.resolver import Resolver
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import SCHEME, Address, Route
from sphinx_dynamo.model.document import CLICKABLE, GITHUB, MYST, Link, LinkKind, Use
from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.parsing.markup.scan import scan
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES
from sphinx_dynamo.server.choices import CURSOR, Choice, Completion, path_choices
from sphinx_dynamo.server.targets import Context, context_of, sections, site_showing
from sphinx_dynamo.sites.docs import Docs

_CLOSERS = {"(": ")", "`": "`", "<": ">`_", '"': '">'}
"""What an author has yet to type, by the character that opened it."""
_PAGE_KINDS = (LinkKind.TOCTREE, LinkKind.DOC, LinkKind.ANY)


def complete_page(docs: Docs, lines: list[str], place: Place) -> Completion | None:
    context = context_of(docs, place.path)
    found = context and _at_cursor(lines, place, context.dialect)
    if context is None or found is None:
        return None
    if isinstance(found, Use):
        return _of_use(docs, found)
    typed = found.target.partition(CURSOR)[0]
    link, (path, has_fragment, fragment) = found._replace(target=typed), typed.partition("#")
    if has_fragment and link.kind in CLICKABLE:
        return Completion(fragment, list(_headings(docs, context, link._replace(target=path))))
    choices = [] if link.kind == LinkKind.REF else list(_paths(docs, context, link))
    if link.kind in (LinkKind.REF, LinkKind.ANY) or (
        _takes_labels(context, link) and "/" not in typed
    ):
        choices += _labels(context)
    return Completion(typed, choices)


def _at_cursor(lines: list[str], place: Place, dialect: str) -> Link | Use | None:
    line = lines[place.line - 1]
    before, after = line[: place.column - 1], line[place.column - 1 :]
    opened = sorted((char for char in _CLOSERS if char in before), key=before.rfind, reverse=True)
    for closer in ("", *(_CLOSERS[char] for char in opened)):
        marked = [*lines[: place.line - 1], before + CURSOR + closer + after, *lines[place.line :]]
        document = scan("\n".join(marked), place.path, dialect)
        for use in document.uses:
            if CURSOR in use.argument:
                return use
        for link in document.links:
            if CURSOR in link.target and link.kind not in (LinkKind.SYNTAX, LinkKind.REFERENCE):
                return link
    return None


def _takes_labels(context: Context, link: Link) -> bool:
    return context.dialect == MYST and link.kind in (LinkKind.LINK, LinkKind.DEFINITION)


def _labels(context: Context) -> list[Choice]:
    return [Choice(name, Kind.Reference, to.page) for name, to in context.site.labels.items()]


def _headings(docs: Docs, context: Context, link: Link) -> Iterator[Choice]:
    """`link` names the page, and has no fragment."""
    site, page = context.site, context.origin.page or context.origin.file
    if link.target:
        outcome = Resolver(docs).resolve(link, context.origin)
        if outcome.kind not in (PAGE, FILE):
            return
        site, page = site_showing(docs, outcome), outcome.path
    others = dict.fromkeys(site.anchors(page).ids.values())
    for _, heading, fragments in sections(docs, site, page):
        for fragment in fragments:
            others.pop(fragment, None)
        if fragments:
            # Nothing rewrites the fragment of a raw URL, so that needs the id itself.
            is_raw = link.kind == LinkKind.URL
            name = site.anchors(page).ids[fragments[0]] if is_raw else fragments[0]
            yield Choice(name, Kind.Reference, heading.text)
    yield from (Choice(name, Kind.Reference) for name in others)
    if not link.target and _takes_labels(context, link):
        yield from (label for label in _labels(context) if label.detail != page)


def _paths(docs: Docs, context: Context, link: Link) -> Iterator[Choice]:
    site, origin, typed = context.site, context.origin, link.target
    if SCHEME.match(typed) or link.kind in site.syntax.unread_kinds:
        return
    address = Address.parse(link.kind, typed)
    route = site.syntax.routes(link.kind, typed or ".", origin)[0]
    if link.kind in (*CLICKABLE, *_PAGE_KINDS):
        yield from _pages(docs, context, link, route)
    is_readable = link.kind not in CLICKABLE or not origin.page
    if link.kind not in _PAGE_KINDS and (is_readable or site.syntax.publishes(link, address, None)):
        for choice in path_choices(docs.project.tree, route.base, address.path):
            yield choice._replace(text=address.with_path(choice.text))


def _pages(docs: Docs, context: Context, link: Link, route: Route) -> Iterator[Choice]:
    """By URL where the link starts as one and the site accepts that; else by file."""
    site, address = context.site, Address.parse(link.kind, link.target)
    if link.kind in CLICKABLE and link.target.startswith("/") and site.pages:
        urls = {site.urls.public(url): page for page, url in site.pages.items()}
        sample = link._replace(target=next(iter(urls)))
        if Resolver(docs).resolve(sample, context.origin).url:
            yield from (Choice(url, Kind.File, page) for url, page in urls.items())
            return
    for page in site.drafts() if context.dialect == GITHUB or not site.pages else site.pages:
        if page != context.origin.page and (text := route.spell(page, address)):
            yield Choice(text, Kind.File, page)


def _of_use(docs: Docs, use: Use) -> Completion | None:
    typed, name = use.argument.partition(CURSOR)[0], use.name.removeprefix("role:")
    if name == "mark":  # `<!-- sphinx-dynamo: NAME ARGUMENT`
        name, _, typed = typed.partition(":")[2].lstrip().partition(" ")
    if name in ("support-matrix", "support"):
        base = "" if use.name == "mark" else paths.parent(use.path)
        found = path_choices(docs.project.tree, base, typed)
        return Completion(typed, [c for c in found if c.text.endswith(("/", *YAML_SUFFIXES))])
    if name not in ("recipe", "recipe-benchmark"):
        return None
    catalog = catalog_near(docs.project, use.path)
    recipe, has_target, target = typed.rpartition("<")[2].partition("#")
    if has_target:
        targets = catalog.recipes.active[recipe].targets if recipe in catalog.recipes.active else []
        return Completion(target, [Choice(each.id, Kind.Value) for each in targets])
    entries_by_id = (catalog.recipes if name == "recipe" else catalog.benchmarks).active
    return Completion(recipe, [Choice(e.id, Kind.Value, e.title) for e in entries_by_id.values()])

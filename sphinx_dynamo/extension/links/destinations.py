"""What a resolved link becomes in the output, whatever the builder."""

from markdown_it.common.normalize_url import normalizeLink, validateLink

from sphinx_dynamo.extension.links.built_output import output_of
from sphinx_dynamo.extension.links.built_site import BuiltSite
from sphinx_dynamo.extension.links.publishing import NO_ADDRESS, PRIVATE, is_private
from sphinx_dynamo.extension.state import Destination
from sphinx_dynamo.links.lookup import SOURCE_SCHEME
from sphinx_dynamo.links.outcome import ELSEWHERE, FILE, FOLDER, NAME, PAGE, Outcome
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import SCHEME, Address, unescaped
from sphinx_dynamo.model.document import CLICKABLE, ROLE_KINDS, Link, LinkKind
from sphinx_dynamo.model.hosting import HOST_PAGE
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.sites.sphinx import outputs
from sphinx_dynamo.workspace.remotes import submodule_hosting

_TEXT = Destination("text")


def destination_of(
    site: BuiltSite, link: Link, origin: Origin, outcome: Outcome
) -> Destination | None:
    if link.kind == LinkKind.IMAGE and outcome.kind == FILE:
        return PRIVATE if is_private(site, outcome.path, link.kind) else None
    if outcome.kind == NAME or link.kind not in (*CLICKABLE, *ROLE_KINDS, LinkKind.EMBED):
        return None
    if link.kind in ROLE_KINDS:
        if outcome.kind == PAGE:
            return Destination("page", site.pages[outcome.path]) if outcome.route else None
        return _TEXT if outcome.finding else None
    if outcome.kind == PAGE and outcome.address is None and not link.tentative:  # a label
        return _page(site, link, outcome)
    names_source = link.target.partition("#")[0].endswith(site.sources.suffixes)
    is_raw_output = link.tentative and link.kind != LinkKind.LINK and not names_source
    is_url = _is_absolute(link) and not (
        outcome.route and outcome.route.beside
    )  # as `a:b.md` is not
    if is_raw_output or (is_url and not link.target.startswith(SOURCE_SCHEME)):
        return (
            None
            if is_raw_output or site.site_index().syntax.expand_scheme(link.target)
            else _as_written(link)
        )
    if outcome.kind == PAGE:
        return _page(site, link, outcome)
    if outcome.kind in (FILE, FOLDER):
        return _file(site, link, outcome)
    if outcome.named and site.tree.in_submodule(outcome.named):  # one that is not checked out
        return _TEXT if link.kind == LinkKind.EMBED else _on_host(site, outcome.named, outcome)
    hosting, path = site.hosting, paths.join(paths.parent(origin.file), link.target)
    if hosting and (host_page := HOST_PAGE.fullmatch(path)):
        return Destination("url", f"{hosting.url}/{host_page[1]}")
    if outcome.kind == ELSEWHERE and (output := _output(site, link, origin)):
        return output
    is_ours = link.tentative and link.kind == LinkKind.LINK
    return _TEXT if is_ours or link.target.startswith(SOURCE_SCHEME) else _as_written(link)


def _output(site: BuiltSite, link: Link, origin: Origin) -> Destination | None:
    """An index or a static file: where it lies from the page depends on the builder."""
    address = Address.parse(link.kind, link.target)
    url = outputs.output_path(address.path, "", site.sources.base_url, origin, site.root)
    if not address.path or not url:
        return None
    name, builder = url.removesuffix(".html"), site.app.builder
    if name in outputs.INDEXES and builder.format == "html":
        url = builder.get_target_uri("py-modindex" if name == "modindex" else name)
    return Destination("output", url, address.tail)


def _is_absolute(link: Link) -> bool:
    scheme = SCHEME.match(link.target)
    return link.target.startswith("//") or bool(scheme and scheme[1] not in ("project", "path"))


def _as_written(link: Link) -> Destination | None:
    """Only MyST must be kept from looking the link up, and warning of it."""
    if link.kind != LinkKind.LINK or link.target.startswith(("http://", "https://")):
        return None
    url = normalizeLink(unescaped(link.target))
    return Destination("url", url) if validateLink(url) else _TEXT


def _page(site: BuiltSite, link: Link, outcome: Outcome) -> Destination | None:
    docname = site.pages[outcome.path]
    if (
        link.kind == LinkKind.LINK
        and link.target.startswith("#")
        and site.site_index().label(link.target[1:])
    ):
        return None  # MyST prefers a label to a heading that has no slug
    page_title = site.env.titles[docname].astext() if docname in site.env.titles else docname
    title = site.record(outcome.path).titles.get(outcome.fragment, outcome.fragment or page_title)
    label = (
        None
        if outcome.address
        else site.env.domains.standard_domain.labels.get(link.target.lower())
    )
    address = outcome.address  # a query on a source file, as `?plain=1`, is meant for the host
    query = address.query if address and not address.path.endswith(site.sources.suffixes) else ""
    return Destination("page", docname, outcome.fragment, label[2] if label else title, query)


def _file(site: BuiltSite, link: Link, outcome: Outcome) -> Destination | None:
    path, address = outcome.path, outcome.address
    tail = address.tail if address else ""
    is_shown = link.kind != LinkKind.LINK or path.endswith(".html")
    if is_shown and (output := output_of(site, outcome.named or path)):
        return Destination("output", output, tail)
    from_source = paths.relative(path, site.root)
    is_file = outcome.kind == FILE
    if link.kind == LinkKind.EMBED:
        is_refused = is_private(site, path, link.kind)
        return PRIVATE if is_refused else Destination("image", from_source, tail)
    may_be_download = (
        is_file
        and (paths.is_under(outcome.named or path, site.root) or link.target.startswith("path:"))
        and not path.endswith(site.sources.suffixes)
        and not link.target.startswith(SOURCE_SCHEME)
    )
    if site.tree.is_listed(path) or site.tree.in_submodule(path):
        if not may_be_download or outcome.fragment.startswith("L"):
            on_host = _on_host(site, path, outcome)
            if on_host != NO_ADDRESS or not may_be_download:
                return on_host
    elif not is_file:
        return _TEXT
    return (
        PRIVATE if is_private(site, path, link.kind) else Destination("download", from_source, tail)
    )


def _on_host(site: BuiltSite, path: str, outcome: Outcome) -> Destination:
    """The URL of a file or folder of the repository, or of one of its submodules."""
    hosting, address = site.hosting, outcome.address
    submodule = next((f for f in site.tree.submodules if paths.is_under(path, f)), None)
    if submodule:
        hosting = submodule_hosting(site.tree, submodule, hosting)
        path = path.removeprefix(submodule).lstrip("/")
    if hosting is None:
        return NO_ADDRESS
    query, fragment = (address.query, address.fragment) if address else ("", "")
    url = hosting.file_url(
        path,
        folder=outcome.kind == FOLDER,
        query=query,
        fragment=fragment if outcome.kind == ELSEWHERE else outcome.fragment,
    )
    return Destination("source", url)

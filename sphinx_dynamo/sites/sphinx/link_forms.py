"""The forms in which a link on a Sphinx page can name its target."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from sphinx_dynamo.markup.document import CLICKABLE, LinkKind
from sphinx_dynamo.repository import paths
from sphinx_dynamo.repository.tree import Tree
from sphinx_dynamo.sites.addresses import ANY_SOURCE, IMAGE_SUFFIXES, Route
from sphinx_dynamo.sites.site import VERSION_SEGMENT, Origin
from sphinx_dynamo.sites.sphinx.conf import Conf

_READ_BY_SPHINX = (LinkKind.TOCTREE, LinkKind.GLOB, LinkKind.INCLUDE, LinkKind.FILE)
INDEXES = ("genindex", "modindex", "py-modindex", "search")
_OUTPUT = re.compile(
    r"_(?:static|images|downloads|modules|sources)(?:/.*)?|objects\.inv|catalog\.json|sitemap\.xml"
    r"|llms(?:-full)?\.txt|(?:genindex(?:-\w+)?|\w+-(?:modindex|routingtable)|search)(?:\.html)?"
)
_FILE_NAME = re.compile(r"/|\.(?:mdx?|rst|html?|txt|ya?ml|json|toml|png|svg|jpg|pdf|ipynb|py|sh)$")
_SCHEMES_WITHOUT_HOST = frozenset((
    "about", "bitcoin", "blob", "callto", "chrome", "command", "cursor", "data", "doi", "facetime",
    "file", "geo", "http", "https", "inv", "javascript", "magnet", "mailto", "matrix", "news",
    "sip", "skype", "sms", "spotify", "tel", "urn", "vbscript", "view-source", "vscode",
    "vscode-insiders", "xmpp",
))  # fmt: skip
_TEMPLATE_FIELD = re.compile(r"\{\{\s*(uri|scheme|netloc|path|params|query|fragment)\s*\}\}")


def routes(
    kind: str, path: str, origin: Origin, root: str, suffixes: tuple[str, ...]
) -> list[Route]:
    if path.startswith("/"):
        starts = [Route(root, "/")] + [Route("", "/")] * (kind not in _READ_BY_SPHINX)
    elif kind in _READ_BY_SPHINX or origin.file == origin.page or origin.file.endswith(".py"):
        starts = [Route.from_file(origin.page or origin.file)]
    else:
        starts = [Route.from_file(file) for file in (origin.file, origin.page) if file]
    if kind in (LinkKind.IMAGE, LinkKind.EMBED) and path.endswith(".*"):
        return [start._replace(ending=".*", suffixes=IMAGE_SUFFIXES) for start in starts]
    if kind in (LinkKind.TOCTREE, LinkKind.DOC, LinkKind.ANY):
        named_file = kind == LinkKind.TOCTREE and path.endswith(suffixes)
        ending = ANY_SOURCE if named_file else ""
        return [start._replace(ending=ending, suffixes=suffixes, top=root) for start in starts]
    if kind not in CLICKABLE or path.endswith(suffixes):
        return starts
    ending = ".html" if path.endswith(".html") else "/" if path.endswith("/") else ""
    pages = [start._replace(ending=ending, suffixes=suffixes) for start in starts]
    if ending == "/" and origin.page and not path.startswith("/"):
        # Under `dirhtml`, a page's URL is a folder of its own.
        pages.append(Route(paths.without_suffix(origin.page), "", "/", suffixes, origin.page))
    return starts + pages


def own_prefix(base_url: str, url: str) -> str | None:
    base = base_url.partition("://")[2].rstrip("/") + "/"
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{base}" if len(base) > 1 and (rest + "/").startswith(base) else None


def output_path(path: str, prefix: str, base_url: str, origin: Origin, root: str) -> str | None:
    """The path in the output folder that a browser would ask for; None if it is outside."""
    if prefix:
        return paths.join("", path[len(prefix) :])
    if path.startswith("/"):
        base = urlsplit(base_url).path.rstrip("/") + "/"
        return paths.join("", path[len(base) :]) if path.startswith(base) else None
    page = paths.relative(origin.page or origin.file, root)
    url = paths.join(paths.parent(page), path)
    as_folder = paths.join(paths.without_suffix(page), path)
    if paths.is_outside(url) and is_built_in_output(as_folder):
        return as_folder
    return None if paths.is_outside(url) else url


def may_be_elsewhere(path: str) -> bool:
    """Whether a link that leaves the site may lead to a neighbour on the same host."""
    return path.endswith(".html") or (path.startswith("/") and not paths.suffix(path))


def is_other_version(url: str, tree: Tree, root: str) -> bool:
    first, *rest = url.split("/")
    is_version = VERSION_SEGMENT.fullmatch(first) or (
        rest
        and re.fullmatch("[a-z]{2}(?:[-_][A-Za-z]{2})?", first)
        and VERSION_SEGMENT.fullmatch(rest[0])
    )
    return bool(is_version) and not tree.kind(paths.join(root, first))


def is_built_in_output(url: str) -> bool:
    return _OUTPUT.fullmatch(url) is not None


def is_always_known(kind: str, name: str, conf: Conf) -> bool:
    """Sphinx's own indexes, and references that the site has told Sphinx to pass over."""
    if name.lstrip("/") in INDEXES or (kind == LinkKind.TOCTREE and name == "self"):
        return True
    types = {LinkKind.REF: ("std:ref", "ref"), LinkKind.DOC: ("std:doc", "doc")}.get(
        kind, ("myst", "any")
    )
    for setting, same in (("nitpick_ignore", str.__eq__), ("nitpick_ignore_regex", _matches)):
        for entry in conf.get(setting, (list, tuple, set), ()):
            match entry:
                case (str(ignored_type), str(target)):
                    if same(target, name) and any(same(ignored_type, t) for t in types):
                        return True
    return False


def _matches(pattern: str, text: str) -> bool:
    try:
        return re.fullmatch(pattern, text) is not None
    except re.error:
        return False


def may_be_name(kind: str, name: str) -> bool:
    return kind in (LinkKind.REF, LinkKind.ANY) or (
        kind in (LinkKind.LINK, LinkKind.DEFINITION) and not _FILE_NAME.search(name)
    )


def looks_up_docs_elsewhere(conf: Conf) -> bool:
    """By default intersphinx leaves a `:doc:` with no project's name alone."""
    setting = "intersphinx_disabled_reftypes"
    return setting in conf.names and {"*", "std:*", "std:doc"}.isdisjoint(conf.strings(setting))


def is_blog_page(url: str, conf: Conf) -> bool:
    blog = conf.get("blog_path", str, "blog")
    return conf.has_extension("ablog") and paths.is_under(url.removesuffix(".html"), blog)


def is_url(target: str, conf: Conf) -> bool:
    scheme, _, rest = target.partition(":")
    return (
        rest.startswith("/")
        or scheme.lower() in _SCHEMES_WITHOUT_HOST
        or scheme in conf.get("myst_url_schemes", (dict, list, tuple), ())
        or conf.get("myst_all_links_external", bool, False)
        or not conf.knows("myst_url_schemes")
    )


def expand_scheme(url: str, schemes: dict[str, Any]) -> tuple[str, str] | None:
    """A link in one of `myst_url_schemes` as MyST expands it, and what precedes its path there."""
    scheme = url.partition(":")[0]
    template = schemes.get(scheme)
    template = template.get("url") if isinstance(template, dict) else template
    if not isinstance(template, str):
        return None
    try:
        parts = {**urlsplit(url)._asdict(), "uri": url, "params": ""}
    except ValueError:
        return None
    expanded = _TEMPLATE_FIELD.sub(lambda field: parts[field[1]], template)
    return expanded, _TEMPLATE_FIELD.split(template)[0]


def generated_folders(conf: Conf) -> Iterator[str]:
    """Where well-known extensions write pages, whether or not git ignores them."""
    if conf.has_extension("autoapi.extension"):
        yield conf.get("autoapi_root", str, "autoapi")
    if conf.has_extension("autodoc2"):
        yield conf.get("autodoc2_output_dir", str, "apidocs")
    for module in conf.get("apidoc_modules", (list, tuple), ()):
        if isinstance(module, dict) and isinstance(module.get("destination"), str):
            yield module["destination"]

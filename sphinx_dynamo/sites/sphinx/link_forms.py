"""The forms in which a link on a Sphinx page can name its target."""

import re
from typing import Any
from urllib.parse import urlsplit

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import ANY_SOURCE, IMAGE_SUFFIXES, Route
from sphinx_dynamo.model.document import CLICKABLE, READ_KINDS, LinkKind
from sphinx_dynamo.parsing.conf import Conf
from sphinx_dynamo.sites.site import Origin

_READ_BY_SPHINX = (LinkKind.TOCTREE, LinkKind.GLOB, LinkKind.INCLUDE, LinkKind.FILE)
"""Sphinx takes these from the page. docutils takes a `:file:` from an included file."""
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
        is_read = kind in (*_READ_BY_SPHINX, *READ_KINDS)
        starts = [Route(root, "/")] + [Route("", "/")] * (not is_read)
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
    if not ending and path.startswith("../") and kind != LinkKind.URL:
        # MyST takes it for a document name, in which a `../` too many does no harm.
        pages.append(pages[-1]._replace(top=root))
    return starts + pages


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

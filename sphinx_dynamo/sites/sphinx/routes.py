"""The ways in which a path on a Sphinx page can name a file."""

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import ANY_SOURCE, IMAGE_SUFFIXES, Route
from sphinx_dynamo.model.document import CLICKABLE, READ_KINDS, LinkKind
from sphinx_dynamo.model.site_index import Origin

_READ_BY_SPHINX = (LinkKind.TOCTREE, LinkKind.GLOB, LinkKind.INCLUDE, LinkKind.FILE)
"""Sphinx takes these from the page. docutils takes a `:file:` from an included file."""


def routes(
    kind: str,
    path: str,
    origin: Origin,
    root: str,
    suffixes: tuple[str, ...],
    page_endings: tuple[str, ...],
) -> list[Route]:
    if path.startswith("/"):
        is_read = kind in (*_READ_BY_SPHINX, *READ_KINDS)
        starts = [Route(root, "/")] if is_read else [Route(root, "/"), Route("", "/")]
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
    ending = next((end for end in (*page_endings, ".html", "/") if end and path.endswith(end)), "")
    pages = [start._replace(ending=ending, suffixes=suffixes) for start in starts]
    if ending == "/" and origin.page and not path.startswith("/"):
        # Under `dirhtml`, a page's URL is a folder of its own.
        pages.append(Route(paths.without_suffix(origin.page), "", "/", suffixes, origin.page))
    if not ending and path.startswith("../") and kind != LinkKind.URL:
        # MyST takes it for a document name, in which a `../` too many does no harm.
        pages.append(pages[-1]._replace(top=root))
    return starts + pages

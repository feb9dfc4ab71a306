"""Reads the file that the setting `published` names: a sitemap, an `objects.inv` or a list."""

import re
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
lazy import zlib
lazy from xml.parsers import expat

from sphinx_dynamo.model.finding import InputError, Place
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.tree import MAX_FILE_BYTES, Tree

_INVENTORY_ROW = re.compile(r"^(.+?) std:(doc|label) -?\d+ (\S*) ", re.M)


class ListedUrl(NamedTuple):
    place: Place
    written: str
    host: str
    path: str
    """Decoded. It starts with a slash unless it is relative to the site's base."""
    fragment: str
    label: str = ""
    """The name by which other projects refer to it."""


@stored
def read_url_list(tree: Tree, file: str) -> list[ListedUrl]:
    """Raises InputError for a file that is none of the three."""
    content = tree.read_bytes(file)
    if content.startswith(b"# Sphinx inventory version 2"):
        return _inventory(content, file)
    text = tree.read_text(file)
    if text.lstrip().startswith("<"):
        return _sitemap(text, file)
    lines = enumerate(map(str.strip, text.splitlines()), 1)
    return [_url(Place(file, n), line) for n, line in lines if line and not line.startswith("#")]


def _url(place: Place, written: str, label: str = "") -> ListedUrl:
    try:
        parts = urlsplit(written)
        if parts.scheme not in ("", "http", "https") or ".." in unquote(parts.path).split("/"):
            raise ValueError
    except ValueError:
        raise _invalid(place, f"{written} is not the URL of a page") from None
    path = unquote(parts.path) or ("/" if parts.netloc else "")
    return ListedUrl(place, written, parts.netloc, path, unquote(parts.fragment), label)


def _inventory(content: bytes, file: str) -> list[ListedUrl]:
    """Its pages and labels. The ids of code objects are left out, as only a build knows them."""
    try:
        packed = content.split(b"\n", 4)[-1]
        text = zlib.decompressobj().decompress(packed, MAX_FILE_BYTES).decode()
    except (zlib.error, UnicodeError) as error:
        raise _invalid(Place(file), f"this inventory is damaged: {error}") from error
    return [
        _url(Place(file), re.sub(r"\$$", "", uri) + (name if uri.endswith("$") else ""), name)
        for name, _, uri in _INVENTORY_ROW.findall(text)
    ]


def _sitemap(text: str, file: str) -> list[ListedUrl]:
    parser = expat.ParserCreate(namespace_separator=" ")
    found: list[ListedUrl] = []
    open_tags: list[str] = []
    pieces: list[str] = []

    def start(name: str, _: object) -> None:
        open_tags.append(name.rpartition(" ")[2])
        pieces.clear()
        if open_tags == ["sitemapindex"]:
            raise _invalid(Place(file), "this only lists other sitemaps; save one of those here")
        if open_tags[0] != "urlset":
            raise _invalid(Place(file), "this is not a sitemap: it does not start with <urlset>")

    def end(_: str) -> None:
        if open_tags == ["urlset", "url", "loc"]:
            found.append(_url(Place(file, parser.CurrentLineNumber), "".join(pieces).strip()))
        open_tags.pop()

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = pieces.append
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        message = f"this sitemap is not XML: {expat.ErrorString(error.code)}"
        raise _invalid(Place(file, error.lineno), message) from error
    return found


def _invalid(place: Place, message: str) -> InputError:
    return InputError(place.finding("setting-invalid", message, "published"))

"""A link's text taken apart, and the routes by which a path in it can name a file."""

import re
from typing import Final, NamedTuple, Self
lazy from html import unescape
lazy from urllib.parse import quote, unquote

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import LinkKind

URL_KINDS = frozenset(
    (LinkKind.LINK, LinkKind.DEFINITION, LinkKind.URL, LinkKind.IMAGE, LinkKind.EMBED)
)
"""Kinds whose targets are URLs, with escapes, a query and a fragment. The rest are plain paths."""
SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*):")

_PLAIN_URL = re.compile(r"([\w./:-]*+)(?:#([\w.-]*+))?", re.A)
"""Nearly every link is of this form, which has nothing to decode."""
_PARTS = re.compile(r"((?:[^?#&\\]|&#?|\\#?)*)(\?[^#]*)?(?:#(.*))?", re.S)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~ ])|(?<!\s)\s*\n\s*|&#?\w+;")
_UNSAFE = re.compile(r"""[\s%#?<>"'`\\|&{}]""")


def _unescape(match: re.Match[str]) -> str:
    if match[0][0] == "&":
        return unescape(match[0])
    return match[1] or ""


def unescaped(text: str) -> str:
    """Without the backslashes, entities and line breaks that markup allows in a URL."""
    return _ESCAPE.sub(_unescape, text).strip()


class Address(NamedTuple):
    path: str
    """Decoded."""
    fragment: str
    query: str
    written_path: str
    tail: str
    """The query and fragment, as written."""
    is_url: bool

    @classmethod
    def parse(cls, kind: str, target: str) -> Self:
        if kind in URL_KINDS and (plain := _PLAIN_URL.fullmatch(target)):
            return cls(plain[1], plain[2] or "", "", plain[1], target[plain.end(1) :], True)
        parts = _PARTS.fullmatch(target) if kind in URL_KINDS else None
        if parts is None:
            path = re.sub(r"(?<!\s)\s*\n\s*", " " if kind == LinkKind.DOC else "", target.strip())
            return cls(path, "", "", target, "", False)
        path, fragment = (unquote(unescaped(part)) if part else "" for part in parts.group(1, 3))
        return cls(path, fragment, parts[2] or "", parts[1], target[parts.end(1) :], True)

    def with_path(self, path: str) -> str:
        """The link with another path, encoded the way its author encoded this one."""
        if self.is_url:
            if "%" in self.written_path and self.written_path.isascii() and not self.path.isascii():
                path = quote(path, safe="/:")
            else:
                has_space = " " in self.written_path.strip() and "\\ " not in self.written_path
                path = _UNSAFE.sub(
                    lambda m: " " if has_space and m[0] == " " else quote(m[0]), path
                )
                if "(" not in self.written_path or path.count("(") != path.count(")"):
                    path = path.replace("(", "%28").replace(")", "%29")
        return path + self.tail


IMAGE_SUFFIXES = (".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")
MODULE_SUFFIXES = (".tsx", ".jsx", ".ts", ".js")
AS_WRITTEN: Final = "as written"
ANY_SOURCE: Final = "any source suffix"
"""A toctree finds `a.rst` by the entry `a.md` too."""


class Route(NamedTuple):
    """One way to read a path: from which folder, and with what in place of the file's suffix."""

    base: str
    prefix: str = ""
    """What stands before the path: nothing, `/`, `source:`, or the start of a URL."""
    ending: str = AS_WRITTEN
    """Or ANY_SOURCE, or what replaces the suffix: nothing, `.html`, `/` or `.*`."""
    suffixes: tuple[str, ...] = ()
    beside: str = ""
    """The file that `base` is taken from, if the route moves with that file."""
    top: str | None = None
    """A folder that `..` cannot leave. Sphinx treats document names so."""

    @classmethod
    def from_file(cls, path: str) -> Self:
        return cls(paths.parent(path), beside=path)

    @property
    def names_pages_only(self) -> bool:
        return self.ending != AS_WRITTEN and self.suffixes not in (IMAGE_SUFFIXES, MODULE_SUFFIXES)

    def after(self, moved_file: str) -> Self:
        """This route once the file it is beside has the given path."""
        is_page_url = self.base != paths.parent(self.beside)
        base = paths.without_suffix(moved_file) if is_page_url else paths.parent(moved_file)
        return self._replace(base=base, beside=moved_file)

    def candidates(self, path: str) -> list[str]:
        joined = paths.join(self.base, path[len(self.prefix) :])
        if self.top is not None and ".." in path:
            inside = paths.join("/", f"{paths.relative(self.base, self.top)}/{path}")
            joined = paths.join(self.top, inside.lstrip("/"))
        if self.ending == AS_WRITTEN:
            return [joined]
        if self.ending == ANY_SOURCE:
            return [joined, *(paths.without_suffix(joined) + end for end in self.suffixes)]
        stems = [joined.removesuffix(self.ending)]
        if self.ending == "/":
            stems.append(paths.join(joined, "index"))
        return [stem + suffix for stem in stems for suffix in self.suffixes]

    def spell(self, target: str, like: Address) -> str | None:
        """A link to `target` by this route, in the style of `like`; None if there is none."""
        path = paths.relative(target, self.base)
        if self.prefix and not self.beside and paths.is_outside(path):
            return None
        if self.ending not in (AS_WRITTEN, ANY_SOURCE):
            if not path.endswith(self.suffixes):
                return None
            path = paths.without_suffix(path, self.suffixes)
            if self.ending == "/" and paths.name(path) == "index":
                path = paths.parent(path) or "."
            path += "" if self.ending == "/" else self.ending
        written = like.path.removeprefix(self.prefix)
        if path == "." and self.prefix:
            path = ""
        elif written.endswith("/") and (self.ending == "/" or not paths.suffix(target)):
            path += "/"
        is_misread = not self.prefix and (":" in path.partition("/")[0] or path == "self")
        has_dot = like.path.startswith(self.prefix + "./")
        if (has_dot or is_misread) and not re.match(r"\.\.?(/|$)", path):
            path = "./" + path
        return self.prefix + like.with_path(path)

"""How Fern turns titles, file names and front matter into the segments of a URL."""

import re
from typing import NamedTuple
lazy import unicodedata

_SPECIAL_LETTERS = {
    "Æ": "Ae", "æ": "ae", "Ð": "D", "Đ": "D", "ð": "d", "đ": "d", "Ø": "O", "ø": "o", "Þ": "Th",
    "þ": "th", "ß": "ss", "Ħ": "H", "ħ": "h", "ı": "i", "Ĳ": "IJ", "ĳ": "ij", "ĸ": "k", "Ŀ": "L",
    "Ł": "L", "ŀ": "l", "ł": "l", "ŉ": "n", "Ŋ": "N", "ŋ": "n", "Œ": "Oe", "œ": "oe", "Ŧ": "T",
    "ŧ": "t", "ſ": "s",
}  # fmt: skip
_DROPPED = re.compile("['’\u0300-\u036f\u20d0-\u20ff\ufe20-\ufe2f]")
# The title is matched by the class of each character: Upper, lower, digit, break, other, picture.
_WORD = re.compile(
    r"U?l+(?=[bjU]|$)|[Uov]+(?=[bj]|U[lov]|$)|U?[lov]+|U+|d+"
    r"|(?:ff|[pft])v?t?(?:j(?:ff|[pfto])v?t?)*"
)
_ORDINAL = re.compile(
    r"\d*(?:(?:1st|2nd|3rd|[04-9]th)(?![a-z\d])|(?:1ST|2ND|3RD|[04-9]TH)(?![A-Z\d]))", re.A
)


def title_slug(title: str) -> str:
    """lodash's `kebabCase`."""
    text = _DROPPED.sub("", re.sub("[\xc0-\u017f]", _fold, title))
    classes = "".join(map(_class_of, text))
    words, at = [], 0
    while at < len(text):
        match = (classes[at] == "d" and _ORDINAL.match(text, at)) or _WORD.match(classes, at)
        if match:
            words.append(text[at : match.end()].lower())
        at = match.end() if match else at + 1
    return "-".join(words)


def _fold(letter: re.Match[str]) -> str:
    return _SPECIAL_LETTERS.get(letter[0]) or unicodedata.normalize("NFD", letter[0])[0]


def _class_of(character: str) -> str:
    code = ord(character)
    if code < 0xC0:
        if not (character.isascii() and character.isalnum()):
            return "b"
        return "U" if character.isupper() else "l" if character.islower() else "d"
    if code == 0x200D:
        return "j"  # joins pictures
    if character in "×÷\ufeff\u180e" or 0x2000 <= code <= 0x206F or character.isspace():
        return "b"
    if code in (0xFE0E, 0xFE0F):
        return "v"  # a variation selector
    if 0x1F1E6 <= code <= 0x1F1FF:
        return "f"  # half of a flag
    if 0x1F3FB <= code <= 0x1F3FF:
        return "t"  # a skin tone
    return "p" if code > 0xFFFF or 0x2700 <= code <= 0x27BF else "o"


def file_slug(name: str) -> str:
    """For the files and folders below a `folder` node."""
    return re.sub("[^a-z0-9-]", "", re.sub(r"\s+", "-", re.sub(r"\.mdx?$", "", name).lower()))


def join_url(*parts: str) -> str:
    return "/".join(segment for part in parts for segment in part.split("/") if segment)


class Scope(NamedTuple):
    """The URLs, each with the base and without outer slashes, that enclose a node."""

    base: str
    product: str | None = None
    version: str | None = None

    @property
    def innermost(self) -> str:
        return next(url for url in (self.version, self.product, self.base) if url is not None)

    def is_repeated_by(self, slug: str) -> bool:
        """Whether a slug starts with this scope's own segments."""
        own = self.innermost[len(self.base) :].strip("/")
        return bool(own) and slug.startswith(own + "/")

    def full_url(self, slug: str) -> str:
        """The URL for a front matter slug. Fern compares characters here, not whole segments."""
        base, product, version = self
        slug = slug.strip("/")

        def is_under(url: str) -> bool:
            own = url[len(base) :].strip("/")
            return bool(own) and (slug + "/").startswith(own + "/")

        has_base = bool(base) and slug.startswith(base)
        if product is not None and version is not None:
            if slug.startswith(product):
                return join_url(version, slug[len(product) :])
            if has_base or is_under(version):
                return slug if has_base else join_url(base, slug)
            if is_under(product):
                return join_url(version, slug[len(product[len(base) :].strip("/")) :])
            return join_url(version, slug)
        inner = self.innermost
        if slug.startswith(inner):
            return slug
        if has_base:
            return join_url(version or "", slug[len(base) :])
        return join_url(base if is_under(inner) else inner, slug)

"""The ids that headings get."""

import re
lazy import unicodedata

lazy from myst_parser.slugs import docutils_slugify

_NOT_ID = re.compile("[^a-z0-9]+")
_NOT_WORD = re.compile(r"[^\w\- ]")
_NOT_ASCII_WORD = re.compile(r"[^a-z0-9_\- ]")


def github_slug(title: str) -> str:
    """A heading's id on GitHub and in Fern, which keep letters, marks and decimal digits."""
    return _NOT_ASCII_WORD.sub(_kept_by_github, title.lower()).replace(" ", "-")


def _kept_by_github(match: re.Match[str]) -> str:
    category = unicodedata.category(match[0])
    return match[0] if category[0] in "LM" or category in ("Nd", "Nl", "Pc") else ""


def myst_slug(title: str) -> str:
    return _NOT_WORD.sub("", title.lower()).replace(" ", "-")


def docutils_id(title: str) -> str:
    if title.isascii():
        return _NOT_ID.sub("-", title.lower()).lstrip("-0123456789").rstrip("-")
    return docutils_slugify(title)


def letters_of(text: str) -> str:
    """A title or an id without case, accents or punctuation, in which kinds of slug differ."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).lower())


class Numbering:
    """Makes repeated slugs unique as GitHub does: `a`, `a-1`, `a-2`."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def unique(self, slug: str) -> str:
        result = slug
        while result in self._repeats:
            self._repeats[slug] += 1
            result = f"{slug}-{self._repeats[slug]}"
        self._repeats[result] = 0
        return result


def heading_aliases(headings: list[tuple[str, str]]) -> dict[str, str]:
    """Map the GitHub and MyST slug of each (title, id) of a Sphinx page to that id."""
    aliases: dict[str, str] = {}
    for slug in (myst_slug, github_slug):
        numbering = Numbering()
        for title, heading_id in headings:
            aliases.setdefault(numbering.unique(slug(title)), heading_id)
    return aliases

"""Looks a fragment up among the ids of a page, and says what may be meant by a missing one."""

import re
from bisect import bisect_left

from sphinx_dynamo.links.outcome import fault
from sphinx_dynamo.model.document import Link
from sphinx_dynamo.model.finding import Finding
from sphinx_dynamo.model.site_index import Anchors, Origin
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.parsing.markup.slugs import letters_of

_MANY_NAMES, _NEIGHBOURS = 400, 25


def find_anchor(anchors: Anchors, fragment: str) -> str | None:
    """The id that a fragment leads to, or None if the known ids have none."""
    name = fragment.partition(":~:")[0]
    if anchors.ignores_case and name not in anchors.ids:
        name = name.removeprefix("user-content-").lower()
    if name in anchors.ids:
        return anchors.ids[name]
    is_numbered = anchors.has_numbered and re.fullmatch(r"id\d+", name)
    return fragment if name.lower() in ("", "top") or is_numbered else None


class AnchorNames:
    """A page's ids, arranged so that a hint takes no longer on a long page."""

    def __init__(self, anchors: Anchors) -> None:
        self.anchors = anchors
        self._names = sorted(
            name for name in anchors.ids if " " not in name
        )  # a label may have one
        self._reversed = sorted(name[::-1] for name in self._names)
        self.by_letters: dict[str, list[str]] = {}
        for name in self._names:
            self.by_letters.setdefault(letters_of(name), []).append(name)

    def candidates(self, fragment: str) -> list[str]:
        """All the names; or, of very many, those that start or end most like the fragment."""
        if len(self._names) <= _MANY_NAMES:
            return self._names
        by_end = (name[::-1] for name in _neighbours(self._reversed, fragment[::-1]))
        return sorted({*_neighbours(self._names, fragment), *by_end})


def _neighbours(names: list[str], name: str) -> list[str]:
    middle = bisect_left(names, name)
    return names[max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS]


def missing_anchor(
    names: AnchorNames, fragment: str, path: str, link: Link, origin: Origin
) -> Finding:
    """The finding for a fragment that `path` lacks. It has a fix if one id differs only in form."""
    anchors, where = names.anchors, "this page" if path in (origin.file, origin.page) else path
    message = f"{where} has no heading or id #{fragment}"
    letters = letters_of(fragment.partition("#")[0])  # a second # was pasted after the first
    alike = names.by_letters.get(letters, []) if letters else []
    if len({anchors.ids[name] for name in alike}) == 1:
        same = [name for name in alike if name.lower() == fragment.lower()]
        # The slug that GitHub also knows is preferred to the id that only Sphinx does.
        best = (same or sorted(alike, key=lambda name: anchors.ids[name] == name))[0]
        fix = f"{link.target.partition('#')[0]}#{best}"
        return fault("link-anchor", link, origin, message, fix, certain=True)
    if near := nearest(fragment, names.candidates(fragment), cutoff=70):
        guess = f"{link.target.partition('#')[0]}#{near}" if _is_likely(fragment, near) else None
        return fault("link-anchor", link, origin, f"{message}; did you mean #{near}?", guess)
    return fault("link-anchor", link, origin, message)


def absent_from_html(anchors: Anchors, fragment: str, link: Link, origin: Origin) -> Finding | None:
    """The finding for a full URL whose fragment works only in a link that the build rewrites."""
    html_id = anchors.ids.get(fragment)
    if not html_id or anchors.html_ids is None or fragment in anchors.html_ids:
        return None
    message = f"the published page has no id #{fragment}; there it is #{html_id}"
    may_be_repeat = re.search(r"-\d+$", fragment) and letters_of(fragment) != letters_of(html_id)
    fix = f"{link.target.partition('#')[0]}#{html_id}"
    return fault("link-anchor", link, origin, message, fix, certain=not may_be_repeat)


def _is_likely(fragment: str, name: str) -> bool:
    """Whether `name` is the fragment with a typing error mended, or with words added or dropped."""
    old, new = (set(re.findall(r"[^\W_]+", each.lower())) for each in (fragment, name))
    return old <= new or new <= old or nearest(fragment, [name], cutoff=85) is not None

"""Finds a section among today's by its text, as git finds a renamed file."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sphinx_dynamo.comparison.sections import Phrases, Section, likeness, phrases

FEWEST_PHRASES = 4
"""Less shared text than this proves nothing."""
COMMONEST = 20
"""A phrase that stands in more places than this says nothing about any of them."""
_SAME, _ABSORBED, _RELATED, _CLEAR_LEAD = 0.5, 0.7, 0.15, 0.15


class Match(NamedTuple):
    page: str
    section: Section
    """The section that now holds the text, or the nearest above it that has an id."""
    certain: bool


class _Candidate(NamedTuple):
    page: str
    section: Section
    linkable: Section
    is_new: bool
    """Whether its heading is. Of any other section, only the added text counts."""
    own: Phrases
    whole: Phrases
    """With its subsections."""


class SectionIndex:
    """The sections to which text may have moved."""

    def __init__(
        self, pages: Mapping[str, Sequence[Section]], before: Mapping[str, Sequence[Section]]
    ) -> None:
        """`before` gives the sections that each of the pages had, if it was there."""
        self._candidates = [
            candidate
            for page, sections in pages.items()
            for candidate in _candidates(page, sections, before.get(page, ()))
        ]
        self._holders: dict[int, list[int]] = {}
        self._by_page: dict[str, list[int]] = {}
        for number, candidate in enumerate(self._candidates):
            self._by_page.setdefault(candidate.page, []).append(number)
            for phrase in candidate.whole:
                self._holders.setdefault(phrase, []).append(number)

    def find(self, sections: Sequence[Section], number: int, home: str) -> Match | None:
        """Where one of an old page's sections is now. `home` is the page at its old URL."""
        old = sections[number]
        own, whole = phrases([old]), phrases(_with_subsections(sections, number))
        holders = (self._holders.get(phrase, ()) for phrase in whole)
        near = {n for each in holders if len(each) <= COMMONEST for n in each}
        scored = []
        for candidate in (
            self._candidates[n] for n in sorted({*near, *self._by_page.get(home, ())})
        ):
            if found := _score(old, own, whole, candidate, candidate.page == home):
                scored.append((found, candidate))
        if not scored:
            return None
        (score, is_proved), best = max(scored, key=lambda pair: pair[0][::-1])
        # A parent and its only subsection hold the same text, and either is the right place.
        rivals = (
            rival
            for (rival, is_rival_proved), other in scored
            if is_rival_proved and other is not best and not _is_related(best, other)
        )
        is_clear = score - max(rivals, default=0) >= _CLEAR_LEAD
        return Match(best.page, self._start(best, old, whole).linkable, is_proved and is_clear)

    def _start(self, best: _Candidate, old: Section, text: Phrases) -> _Candidate:
        """Where an old section starts, if it was cut into several of which `best` is one."""
        page = [self._candidates[number] for number in self._by_page[best.page]]
        earlier = page[: next(number for number, each in enumerate(page) if each is best)]
        if best.section.title.lower() == old.title.lower():
            return best
        level = best.section.level
        for each in reversed(earlier):
            if each.section.level < level:
                level = each.section.level
                if each.is_new and likeness(old.title, each.section.title) == 1:
                    return each
        for each in reversed(earlier):
            shared = len(each.own & text)
            if not each.is_new or shared < max(2 * FEWEST_PHRASES, _SAME * len(each.own)):
                break
            best = each
        return best


def _score(
    old: Section, own: Phrases, whole: Phrases, new: _Candidate, is_home: bool
) -> tuple[float, bool] | None:
    """How well a section stands for an old one, and whether the text proves that it does."""
    title = likeness(old.title, new.section.title) if new.is_new else 0
    shared, shared_own = len(whole & new.whole), len(own & new.own)
    same_own, same_whole = overlap(own, new.own), overlap(whole, new.whole)
    score = same_own + same_whole + title / 2 + (_CLEAR_LEAD if is_home else 0)
    is_top = new.section.level == 0
    if not (is_home or title > _SAME) and shared < 4 * FEWEST_PHRASES:
        return None  # with nothing else to go by, a sentence or a command is too little
    if new.is_new and shared >= FEWEST_PHRASES:
        is_same = same_whole >= _SAME or (same_own >= _SAME and shared_own >= 2 * FEWEST_PHRASES)
        if is_same or (title == 1 and shared >= 2 * _RELATED * len(whole)):
            return score, True
    if shared_own >= 2 * FEWEST_PHRASES and shared_own >= _ABSORBED * len(own):
        return score, 2 * shared >= len(whole)
    if not new.is_new:
        return None
    if is_home and not is_top and (title == 1 or (own and own == new.own)):
        return score, True
    is_related = shared >= FEWEST_PHRASES and same_whole >= _RELATED
    if title > _SAME and (is_related or (is_home and not is_top)):
        return score, False
    return None


def overlap(one: Phrases, other: Phrases) -> float:
    """1 for the same text, and 0 for texts with nothing in common."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def _is_related(one: _Candidate, other: _Candidate) -> bool:
    is_nested = one.whole <= other.whole or other.whole <= one.whole
    return one.page == other.page and one.section.level != other.section.level and is_nested


def _with_subsections(sections: Sequence[Section], number: int) -> Iterator[Section]:
    yield sections[number]
    for below in range(number + 1, len(sections)):
        if sections[below].level <= sections[number].level:
            break
        yield sections[below]


def _candidates(
    page: str, sections: Sequence[Section], before: Sequence[Section]
) -> Iterator[_Candidate]:
    earlier = dict(zip(_names(before), before, strict=True))
    above: list[Section] = []
    for number, (name, section) in enumerate(zip(_names(sections), sections, strict=True)):
        above = [*(each for each in above if each.level < section.level), section]
        linkable = next(each for each in reversed(above) if each.id or each.level == 0)
        own = phrases([section])
        if name in earlier:
            added = own - phrases([earlier[name]])
            yield _Candidate(page, section, linkable, False, added, added)
        else:
            whole = phrases(_with_subsections(sections, number))
            yield _Candidate(page, section, linkable, True, own, whole)


def _names(sections: Sequence[Section]) -> Iterator[tuple[str, int]]:
    """What identifies each section within its page: its id, or else its title and turn."""
    turns: Counter[str] = Counter()
    for section in sections:
        name = "" if section.level == 0 else section.id or section.title
        turns[name] += 1
        yield name, turns[name]

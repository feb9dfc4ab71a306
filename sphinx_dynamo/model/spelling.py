"""Wording for messages: "did you mean" hints, and counts."""

from collections.abc import Collection, Sequence
lazy from difflib import SequenceMatcher

lazy from rapidfuzz import fuzz, process

_LONGEST_WORD = 200
_SHORTLIST_ABOVE, _SHORTLIST = 5000, 10
"""difflib judges, but its time grows with the word's length times the number of choices."""


def nearest(word: str, known: Collection[str], cutoff: int = 75) -> str | None:
    """The known word most like `word`, if its similarity reaches `cutoff` percent."""
    if len(word) > _LONGEST_WORD:
        return None
    choices = known if isinstance(known, list) else sorted(known)
    if len(word) * len(choices) > _SHORTLIST_ABOVE:
        choices = _shortlist(word, choices, cutoff)
    matcher, best, bar = SequenceMatcher(b=word.casefold()), None, cutoff / 100 - 1e-9
    for choice in choices:
        matcher.set_seq1(choice.casefold())
        may_be_better = matcher.real_quick_ratio() > bar and matcher.quick_ratio() > bar
        if may_be_better and matcher.ratio() > bar:
            best, bar = choice, matcher.ratio()
    return best


def _shortlist(word: str, choices: list[str], cutoff: int) -> list[str]:
    found = process.extract(
        word,
        choices,
        scorer=fuzz.ratio,
        processor=str.casefold,
        score_cutoff=cutoff,
        limit=_SHORTLIST,
    )
    return [choice for choice, _, _ in found]


def did_you_mean(word: str, known: Collection[str]) -> str:
    """A hint to append to a message, or nothing."""
    near = nearest(word, known)
    return f"; did you mean {near}?" if near else ""


def count_of(number: int, noun: str) -> str:
    """A number with its noun, in the plural unless the number is 1."""
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def in_prose(items: Sequence[str]) -> str:
    """Items as a sentence lists them: a, b and c."""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))

"""Near misses, for "did you mean" hints."""

from collections.abc import Collection


def nearest(word: str, known: Collection[str], cutoff: int = 75) -> str | None:
    """The known word most like `word`, if its similarity reaches `cutoff` percent."""
    from rapidfuzz import fuzz, process  # slow to import, and only faults need it

    choices = known if isinstance(known, list) else sorted(known)
    best = process.extractOne(
        word, choices, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=cutoff
    )
    return best[0] if best else None


def did_you_mean(word: str, known: Collection[str]) -> str:
    """A hint to append to a message, or nothing."""
    near = nearest(word, known)
    return f"; did you mean {near}?" if near else ""

"""Tells what a check could not judge, so that a clean result claims no more than it knows."""

from collections import Counter
from collections.abc import Sequence

from sphinx_dynamo.engine.formats import one_line
from sphinx_dynamo.model.finding import Unchecked, Verified
from sphinx_dynamo.model.spelling import count_of, in_prose


def coverage(
    verified: Sequence[Verified], unchecked: Sequence[Unchecked], is_listed: bool
) -> list[str]:
    """The sentences of the summary that count what was checked and what was not."""
    checked: Counter[str] = Counter()
    for noun, number in verified:
        checked[noun] += number
    sentences = [f"{_counted(+checked)} checked."] if +checked else []
    if unchecked:
        hint = "" if is_listed else " (--verbose says why)"
        sentences.append(f"{_counted(Counter(each.noun for each in unchecked))} not checked{hint}.")
    return sentences


def unchecked_as_text(unchecked: Sequence[Unchecked]) -> str:
    """A line for each place, with its reason and the setting that would settle it."""
    lines = []
    for _, (path, line, column), reason, setting, target in unchecked:
        what = f"{' '.join(target.split())}: {reason}" if target else reason
        advice = f" (see the setting {setting})" if setting else ""
        lines.append(one_line(f"{path}:{line}:{column}: not checked: {what}{advice}") + "\n")
    return "".join(lines)


def _counted(numbers: Counter[str]) -> str:
    return in_prose([count_of(numbers[noun], noun) for noun in sorted(numbers)])

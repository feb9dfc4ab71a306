"""Works out a pin's patterns from the places where its values appear."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from sphinx_dynamo.model.pins import VERSION

_CANDIDATE = re.compile(rf"(?<![\d.])(?:{VERSION})(?![\d]|\.\d)")
_BEFORE = re.compile(r"""(?:[\w.-]+:? +["']?v?|(?:[\w./:@=~${}+-]|\[[\w,-]+\])+["']?v?)\Z""")
_AFTER = re.compile(r"(?:[\w./+-]*\w)?")
_PREVIEW = re.compile(r"[-+.](?:dev|pre(?:view)?|rc|alpha|beta|nightly|snapshot)(?![a-z])", re.I)
_IMAGE = re.compile(r"([\w.-]+\.\w+/(?:[\w.-]+/)+)[\w.-]+(:v?\{\}.*)")
_DEFAULT_VALUE = re.compile(r".*\$\{\w+:?[-=]|\w+=(?=.+[:=]v?$)")


def candidate_patterns(texts: Iterable[str], values: Collection[str]) -> list[str]:
    """The patterns in which any of the values appears, the commonest first."""
    counts = Counter(pattern for text in texts for pattern in _patterns(text, values))
    images: dict[str, list[str]] = {}
    for pattern in counts:
        if image := _IMAGE.fullmatch(pattern):
            images.setdefault(f"{image[1]}*{image[2]}", []).append(pattern)
    for general, patterns in images.items():
        if len(patterns) > 1:
            counts[general] = sum(counts.pop(pattern) for pattern in patterns)
    for pattern in list(counts):  # `tool*=={}` covers `tool=={}`
        if "*" in pattern and (plain := pattern.replace("*", "")) in counts:
            counts[pattern] += counts.pop(plain)
    return [pattern for pattern, _ in counts.most_common()]


def _patterns(text: str, values: Collection[str]) -> Iterator[str]:
    for match in _CANDIDATE.finditer(text) if any(value in text for value in values) else ():
        if match[0] not in values:
            continue
        before = _BEFORE.search(text, max(match.start() - 200, 0), match.start())
        after = _AFTER.match(text, match.end())
        if before is None or after is None or _PREVIEW.search(after[0]):
            continue
        prefix = re.sub(r"\[[\w,-]+\]", "*", before[0].rpartition("://")[2])
        prefix = _DEFAULT_VALUE.sub("", prefix, count=1).lstrip("/")
        is_prose = " " in prefix and not (prefix.startswith("-") or ":" in prefix)
        if re.search(r"[A-Za-z]{2}", prefix) and not is_prose:
            yield f"{prefix}{{}}{after[0]}"

"""Tells text that records the past, where an old path or version is right as it stands."""

import re
from collections.abc import Sequence

from sphinx_dynamo.model.document import Heading

_RELEASE_RECORDS = (
    r"change[-_ ]?logs?|changes|changesets?|history|news(?:fragments)?|what'?s[-_ ]?new"
    r"|rel(?:ease)?[-_ ]?(?:notes?|history)|releases"
)
_RELEASE_FILE = re.compile(
    rf"(?:^|/)\.?(?:{_RELEASE_RECORDS})(?:[-_. ]v?\d[^/]*|\.[^/]*)?(?:/|$)"
    r"|(?<![a-z])(?:change[-_]?log|release[-_]?notes)",
    re.I,
)
_RETIRED = (
    r"deprecat|known[-_ ]?issues|breaking[-_ ]changes|(?:migrat|upgrad)(?:ing|e[-_ ](?:from|to))"
    r"|(?:migration|upgrade)[-_ ](?:guide|notes|from)|(?<![^/])(?:migration|upgrade)s?(?![^./])"
)
_VERSION_FOLDER = (
    r"(?:(?:version|release)s?[-_/]?v?|v)\d+(?:\.\w+)+[^/]*|\d+\.\d+\.[\dx][^/]*"
    r"|versioned[-_]docs"
)
_RETIRED_FILE = re.compile(
    rf"(?<![a-z])(?:{_RETIRED})"
    rf"|(?:^|/)(?:{_VERSION_FOLDER}|plans|proposals|[kp]eps|rfcs|adrs?|archived?|legacy)/"
    r"|(?:^|/)\d{4,5}[-_][^/]*(?:/(?:index|readme)\.\w+)?\Z",  # numbered or dated, as a record is
    re.I,
)
_RETIREMENT_NOTICE = re.compile(
    r"\bthis\s++(?:[\w-]++\s++){1,3}?(?:is|was|has\s+been)\s++(?:now\s++)?\**+"
    r"(?:archived|deprecated|obsolete|outdated|out\s+of\s+date|superseded|no\s+longer)",
    re.I,
)
_OPENING_LINES = 15
_RELEASE_TITLE = re.compile(rf"\W*(?:{_RELEASE_RECORDS})\W*\Z", re.I)
_VERSION_TITLE = re.compile(
    r"\W*+(?:(?:release|version)\W++v?|v|\d++\.)\d++\.\d\S*+(?:[\W\d]*+|\s++\(.*\))\Z", re.I
)
"""As over each entry of a changelog, whatever its file is called."""
_RETIRED_TITLE = re.compile(rf"\b(?:{_RETIRED})", re.I)
_NOT_HERE_NOW = re.compile(
    r"\b(?:old|older|former|formerly|previous|previously|originally|at the time"
    r"|legacy|obsolete|deprecated"
    r"|removed|deleted|dropped|retired|moved|renamed|replace[ds]|superseded|supersedes"
    r"|no longer|used to (?:be|live)|instead of|before(?=:)|(?:was|were) (?:in|at|under)"
    r"|20\d\d-\d\d-\d\d)\b",
    re.I,
)
_TO_BE_MADE = re.compile(
    r"\b(?:creat(?:e[ds]?|ing)|generat(?:e[ds]?|ing)|sav(?:e[ds]?|ing)|writ(?:es?|ten)"
    r"|named|called|your(?: own)?)\W+(?:[\w-]+\W+){0,5}\Z"
    r"|\A\W*(?:example|sample)\W*\Z",  # a caption over a file that the reader may write
    re.I,
)


def is_release_record(path: str) -> bool:
    """Whether a file is a changelog or release notes, by its name or its folder's."""
    return _RELEASE_FILE.search(path) is not None


def is_about_the_past(path: str) -> bool:
    """The same, or a proposal, an archived page, or one on deprecations, issues or upgrading."""
    return is_release_record(path) or _RETIRED_FILE.search(path) is not None


def opens_as_retired(lines: Sequence[str]) -> bool:
    """Whether a page starts with a notice such as "This example has been archived"."""
    return _RETIREMENT_NOTICE.search("\n".join(lines[:_OPENING_LINES])) is not None


def titles_above(headings: Sequence[Heading], line: int) -> list[str]:
    """The titles of the sections that hold a line."""
    open_sections: list[Heading] = []
    for heading in headings:
        if heading.line > line:
            break
        if heading.level:
            open_sections = [*(h for h in open_sections if h.level < heading.level), heading]
    return [heading.text for heading in open_sections]


def is_release_title(title: str) -> bool:
    return _RELEASE_TITLE.match(title) is not None


def is_past_title(title: str) -> bool:
    return is_release_title(title) or bool(
        _VERSION_TITLE.match(title) or _RETIRED_TITLE.search(title)
    )


def calls_it_old(prose: str) -> bool:
    """Whether prose, given without its code, says that something was moved or removed."""
    return _NOT_HERE_NOW.search(prose) is not None


def calls_it_new(prose_before: str) -> bool:
    """Whether the words before a path say that the reader or a program makes it."""
    return _TO_BE_MADE.search(prose_before) is not None

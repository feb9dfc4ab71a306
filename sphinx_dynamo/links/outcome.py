"""The resolver's answer."""

from typing import Final, NamedTuple

from sphinx_dynamo.model.addresses import Address, Route
from sphinx_dynamo.model.document import Link
from sphinx_dynamo.model.finding import Edit, Finding, Place
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.model.unknown import Unknown

PAGE: Final = "page"
FILE: Final = "file"
FOLDER: Final = "folder"
ELSEWHERE: Final = "elsewhere"
"""Another host or version, or something on the site that is not a page."""
NAME: Final = "name"
"""A name that Sphinx resolves itself, such as a code object's."""
NOWHERE: Final = "nowhere"


class Outcome(NamedTuple):
    """Where a link leads."""

    kind: str
    path: str = ""
    """The page, or the real file or folder."""
    fragment: str = ""
    """The id on that page, or the lines of that file."""
    finding: Finding | None = None
    named: str | None = None
    """The path that the link's own text names; a symlink or a folder may stand for a page."""
    route: Route | None = None
    address: Address | None = None
    url: str = ""
    """The URL of a site that the link names directly, where it names no file."""
    unknown: Unknown | None = None
    """Why it is not sure that the link works."""


LEFT_ALONE = Outcome(ELSEWHERE)
LEFT_TO_SPHINX = Outcome(NAME)


class Resolved(NamedTuple):
    """A link, where it stands, and where it leads."""

    link: Link
    origin: Origin
    outcome: Outcome


def fault(
    rule: str,
    link: Link,
    origin: Origin,
    message: str,
    fix: str | None = None,
    certain: bool = False,
) -> Finding:
    """A finding about a link. Only a certain fix may be written."""
    place = Place(origin.file, link.line, link.column)
    edits = (Edit(*place, link.target, fix),) if fix is not None and certain else ()
    return Finding(rule, *place, message, link.target, fix, edits, end=place.after(link.target))

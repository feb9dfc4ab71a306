"""The resolver's answer."""

from typing import Final, NamedTuple

from sphinx_dynamo.model import paths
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
    """A finding about a link. A fix that is not certain is written only on request."""
    place = Place(origin.file, link.line, link.column)
    edits: tuple[Edit, ...] = ()
    if fix is not None:
        edits = (Edit(*place, link.target, fix), *text_edits(link, origin.file, fix))
    finding = Finding(rule, *place, message, link.target, fix, end=place.after(link.target))
    return finding._replace(edits=edits) if certain else finding._replace(unsafe_edits=edits)


def text_edits(link: Link, file: str, new_target: str) -> list[Edit]:
    """The edit that keeps a link's text in step with its target, where the text spells it."""
    if link.path_text is None:
        return []
    text, line, column = link.path_text
    shown, old, new = (_segments(path) for path in (text, link.target, new_target))
    if text == link.target and ("://" in new_target) <= ("://" in text):
        renewed = new_target
    elif old == new or not shown or ("://" in new_target) != ("://" in link.target):
        return []
    elif text == link.target.partition("#")[0]:
        renewed = new_target.partition("#")[0]
    elif new[-len(shown) :] == shown:
        return []
    else:
        # The text starts somewhere along the path, or above it. It goes on starting there.
        same = paths.shared_segments("/".join(old), "/".join(new))
        changed = len(old) - same
        if len(shown) > len(old) and new_target.count("../") != link.target.count("../"):
            return []  # which of its first folders still hold cannot be told from the link
        kept = (
            shown[: len(shown) - changed] + new[same:]
            if changed <= len(shown)
            else new[-len(shown) :]
        )
        renewed = text.replace("/".join(shown), "/".join(new[-1:] if len(shown) == 1 else kept), 1)
    return [Edit(file, line, column, text, renewed)] if renewed != text else []


def _segments(path: str) -> list[str]:
    return [part for part in path.partition("#")[0].split("/") if part not in ("", ".", "..")]

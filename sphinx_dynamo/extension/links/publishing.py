"""Which linked files may be copied into the site. A link alone must not publish a private one."""

import logging
import mimetypes
import os
from collections.abc import Iterable, Iterator

from sphinx_dynamo.extension.links.built_output import output_of
from sphinx_dynamo.extension.links.built_site import BuiltSite
from sphinx_dynamo.extension.state import Destination
from sphinx_dynamo.links.outcome import Outcome, fault
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import WARNING, Finding
from sphinx_dynamo.model.site_index import Origin

PRIVATE = Destination("text", "private")
"""For a link to a file that is not the repository's, and that nothing shows to be for readers."""
NO_ADDRESS = Destination("text", "no address")
"""For a link that belongs on the repository's host, where that is unknown."""

_EMBEDDED_TYPES = ("image/", "video/", "audio/", "text/html", "text/javascript", "application/pdf")


def is_private(site: BuiltSite, path: str, kind: str) -> bool:
    """Whether a file is one that git ignores, with no sign that it was made for the site."""
    tree, git = site.tree, site.tree.git
    is_hidden = paths.name(path).startswith(".") or path.startswith(".git/")
    if output_of(site, path) or (tree.is_listed(path) and (git or not is_hidden)):
        return False
    if is_hidden:
        return True
    media_type = mimetypes.guess_file_type(path)[0] or ""
    if kind in (LinkKind.IMAGE, LinkKind.EMBED) and media_type.startswith(_EMBEDDED_TYPES):
        return False
    # Sphinx itself publishes the pages in an ignored folder or a submodule among the sources.
    folder = paths.parent(path)
    if paths.is_under(folder, site.root) and not tree.is_listed(folder) and "/." not in f"/{path}":
        return False
    is_in_shown_submodule = paths.is_under(path, site.root) and tree.in_submodule(path)
    return not (is_in_shown_submodule or _is_made_by_build(site, path))


def _is_made_by_build(site: BuiltSite, path: str) -> bool:
    """Whether this build or an earlier one wrote the file, in `conf.py` or in an extension."""
    made: set[str] = vars(site.env).setdefault("dynamo_made_files", set())
    clock = logging.makeLogRecord({})  # Sphinx imports `logging` before it runs conf.py
    started = clock.created - clock.relativeCreated / 1000
    file = site.tree.absolute(path)
    if os.path.isfile(file) and os.path.getmtime(file) >= started:
        made.add(path)
    return path in made


def refusals(
    links: Iterable[tuple[Link, Origin, Outcome, Destination | None]],
) -> Iterator[Finding]:
    """A finding for each private file, and one for all the links that lack an address."""
    unaddressed = []
    for link, origin, outcome, destination in links:
        if outcome.finding or link.tentative:
            continue
        if destination == PRIVATE:
            message = (
                f"{outcome.path} is ignored or hidden, so it may be private and is not published; "
                "remove the link, commit the file, or publish it with the download role"
            )
            yield fault("link-unpublished", link, origin, message)
        elif destination == NO_ADDRESS:
            unaddressed.append((link, origin))
    if unaddressed:
        link, origin = unaddressed[0]
        others = f", like {len(unaddressed) - 1} more" if len(unaddressed) > 1 else ""
        message = (
            f"{link.target} is shown as plain text{others}, since the repository's web address is "
            "unknown; set repo_url to its address on GitHub, GitLab, Gitea, Bitbucket or Azure"
        )
        yield fault("link-unpublished", link, origin, message)._replace(level=WARNING)

"""What Read the Docs' file says about the URLs of a site."""

import contextlib
import re

from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.urls import VERSION_SEGMENT
from sphinx_dynamo.sites.sphinx.addresses import read_the_docs_file
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.tree import Tree

_UNRELEASED = ("next", "nightly", "dev", "main", "master")


@stored
def builds_folders(tree: Tree) -> bool:
    """Whether it runs the `dirhtml` builder."""
    with contextlib.suppress(InputError):
        file = read_the_docs_file(tree)
        return bool(file and re.search(r"^[^#\n]*\bdirhtml\b", tree.read_text(file), re.M))
    return False


def is_release(tree: Tree, address: str) -> bool:
    """Whether an address ends in a released version. Only on Read the Docs is `latest` known to
    be the default branch."""
    host, _, path = address.lower().rpartition("://")[2].partition("/")
    versions = [segment for segment in path.split("/") if VERSION_SEGMENT.fullmatch(segment)]
    if versions[-1:] == ["latest"]:
        return not (host.endswith(".readthedocs.io") or read_the_docs_file(tree))
    return bool(versions) and versions[-1] not in _UNRELEASED

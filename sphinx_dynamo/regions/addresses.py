"""Which address of the repository a region links to. It must not depend on whose clone this is."""

import re
from collections import Counter
from collections.abc import Iterator

from sphinx_dynamo.links.sources import all_uses
from sphinx_dynamo.model.hosting import Hosting
from sphinx_dynamo.regions.marks import by_file, pair_marks
from sphinx_dynamo.regions.uses import marks_among
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.cache import query
from sphinx_dynamo.workspace.text_edits import with_line_feeds

_FILE_URL = re.compile(r"(https?://[^\s()<>\"]+?)(?:/-)?/(?:blob|tree|src(?:/branch)?)/([^\s/]+)/")


@query
def committed_hosting(docs: Docs) -> Hosting | None:
    """This clone's address, or if it is a fork's, the one that the regions already link to.

    The setting `repo_url` always wins. A fork has its project's name under another owner.
    """
    hosting = docs.project.hosting
    if hosting is None or docs.project.settings.repo_url:
        return hosting
    name = hosting.url.rpartition("/")[2].casefold()
    addresses = Counter(
        url
        for text in _region_texts(docs)
        for url, branch in _FILE_URL.findall(text)
        if branch == hosting.branch and url.rpartition("/")[2].casefold() == name
    )
    if not addresses or hosting.url in addresses:
        return hosting
    return Hosting(addresses.most_common(1)[0][0], hosting.ref, hosting.branch)


def _region_texts(docs: Docs) -> Iterator[str]:
    for file, marks in by_file(marks_among(all_uses(docs))).items():
        lines = with_line_feeds(docs.project.tree.read_text(file)).split("\n")
        for opening, closing, _ in pair_marks(marks)[0]:
            yield from lines[opening.line - 1 : closing.line]

"""The upkeep of toctrees that list pages by hand."""

import contextlib
import glob
import re
from collections import Counter
from collections.abc import Sequence

from sphinx_dynamo.links.reachability import SiteGraph, site_graph
from sphinx_dynamo.links.sources import Entry, summary
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Edit, InputError
from sphinx_dynamo.model.site_index import Adapter, SiteIndex, Source
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.cache import query
from sphinx_dynamo.workspace.text_edits import with_line_feeds

_TOCTREE_LINE = re.compile(r"\s*(?:(?:\.\. |[`~:]+\{)toctree\b.*|:[\w-]+:.*|\W*)")
"""The directive, one of its options, or a line without words."""


def is_contents_only(docs: Docs, site: SiteIndex, graph: SiteGraph, page: str) -> bool:
    """Whether a page holds only a title and a list of pages that the navigation has anyway."""
    entries, project = graph.entries.get(page, ()), docs.project
    if not entries or any(entry.page not in graph.listed for entry in entries):
        return False
    excerpts = summary(docs, Source(site.adapter, project.tree.real(page), page)).excerpts
    file, dialect, *_ = excerpts[0]
    with contextlib.suppress(InputError):
        title = [heading.line for heading in project.document(file, dialect).headings[:1]]
        known = {*title, *(entry.place.line for entry in entries)}
        lines = enumerate(with_line_feeds(project.tree.read_text(file)).split("\n"), 1)
        return all(number in known or _TOCTREE_LINE.fullmatch(line) for number, line in lines)
    return False


def sibling_entry(docs: Docs, site: SiteIndex, page: str) -> tuple[str, Edit] | None:
    """The page whose toctree lists most of a page's folder, and the edit that adds the page."""
    toctrees = _toctrees_by_folder(docs, site.adapter).get(paths.parent(page), {})
    if not toctrees:
        return None
    (parent, _, _), siblings = max(toctrees.items(), key=lambda item: len(item[1]))
    names = [entry.page for entry in siblings]
    earlier = [entry for entry in siblings if entry.page < page]
    is_sorted = names == sorted(names) and len(names) > 2
    model = (earlier or siblings[:1] if is_sorted else siblings)[-1]
    file, line, _ = model.place
    has_suffix = paths.name(model.target) == paths.name(model.page)
    name = paths.name(page if has_suffix else site.pages[page])
    written = with_line_feeds(docs.project.tree.read_text(file)).split("\n")[line - 1]
    indent = written[: len(written) - len(written.lstrip(" \t>"))]
    entry = model.target.removesuffix(paths.name(model.target)) + name
    below = line if is_sorted and not earlier else line + 1
    return parent, Edit(file, below, 1, "", f"{indent}{entry}\n")


@query
def _toctrees_by_folder(
    docs: Docs, adapter: Adapter
) -> dict[str, dict[tuple[str, str, int], list[Entry]]]:
    """The written entries for each folder's pages, by the page, file and line of their toctree."""
    graph = site_graph(docs, adapter)
    found: dict[str, dict[tuple[str, str, int], list[Entry]]] = {}
    for parent, entries in graph.entries.items():
        counts = parent in graph.listed or graph.navigation.is_standalone(parent)
        for entry in (entry for entry in entries if counts and entry.toctree.line):
            toctree = (parent, entry.place.path, entry.toctree.line)
            found.setdefault(paths.parent(entry.page), {}).setdefault(toctree, []).append(entry)
    return found


def unlisted_globs(site: SiteIndex, graph: SiteGraph, pages: Sequence[str]) -> list[str]:
    """The shortest value of `unlisted` that covers these pages, and no other outside the
    navigation. A folder stands for its pages where most of them are meant."""
    wanted = set(pages) - graph.listed
    inside = Counter(folder for page in site.pages for folder in paths.ancestors(page))
    meant = Counter(folder for page in wanted for folder in paths.ancestors(page))
    others = (page for page in site.pages if page not in wanted and page not in graph.listed)
    barred = {folder for page in others for folder in paths.ancestors(page)}

    def cover(page: str) -> str:
        folders = [
            folder
            for folder in paths.ancestors(page)
            if len(folder) > len(site.root) and folder not in barred
            if meant[folder] > 1 and 2 * meant[folder] > inside[folder]
        ]
        return f"{glob.escape(folders[-1])}/**" if folders else glob.escape(page)

    return sorted({cover(page) for page in wanted})

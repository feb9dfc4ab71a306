"""The URLs of this repository's pages and sites that stand in code, manifests and templates."""

import re
from collections.abc import Iterator
from functools import cache, partial

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.parsing.markup.scan import DIALECTS, dialect_of
from sphinx_dynamo.parsing.past import is_release_record
from sphinx_dynamo.project import is_fixture
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.search import found_lines, line_search
from sphinx_dynamo.workspace.tree import Tree
from sphinx_dynamo.workspace.working_tree import WorkingTree

_SKIPPED = (
    *(f"*{suffix}" for suffix in (*DIALECTS, ".ipynb", ".po", ".pot", ".svg", ".png", ".jpg")),
    *("*.lock", "*-lock.*", "*.min.js", "*.patch", "*.diff"),
    *(f"{above}{folder}/*" for above in ("", "*/") for folder in ("tests", "vendor")),
)
SEARCH_TRACKED = line_search("://", _SKIPPED, "--threads=1")  # it runs beside other work
_SEARCH_STAGED = line_search("://", _SKIPPED, "--cached")
_SEARCH_DISK = line_search("://", _SKIPPED, "--untracked")
_URL = re.compile(r"https?://[\w.:-]++/(?:[\w./#?=&~+-]|%[0-9A-F]{2})*+")
_FILLED_IN = re.compile(r"""[{$%<*@]|\\\.|\[[^\]]|["'`]\s*+\+|(?<=[/_#-])["']\s*+f?["']""")
"""What follows a URL that is only the start of one."""
_LISTS_OLD_URLS = re.compile(r"redirect|sitemap|(?:^|/)test_[^/]*$|[._](?:test|spec)\.\w+$", re.I)
_LONGEST_COMMAND = 8000
"""In characters of paths. Windows allows a command four times that."""

type _Urls = dict[str, list[str]]
"""Those in each file."""


def links_in_source_files(docs: Docs, search_now: bool = False) -> list[tuple[Origin, Link]]:
    """A file is read if git's index has such a URL in it; with `search_now`, if the disk has.

    Searching the disk on every run would take longer than all the rest of a cached check.
    """
    project = docs.project
    urls = _search(project.disk, _SEARCH_DISK) if search_now else _staged_urls(project.disk)
    is_about_docs = cache(partial(_is_about_docs, docs))  # most URLs are in licence headers
    files = {file for file, own in urls.items() if any(map(is_about_docs, own))}
    for site in (*docs.sites, docs.host) if files else ():
        # A file that a setting names, such as the baseline, lists old URLs on purpose.
        files -= {value for value in site.settings if isinstance(value, str)}
        files -= {site.config_file, *site.pages}
        files -= {file for file, _ in site.configuration().links}
    return [
        (Origin(file), link)
        for file in sorted(files)
        if project.tree.is_listed(file) and not project.is_excluded(file)
        for link in _urls_in(project.tree, file)
        if _is_about_docs(docs, link.target)
    ]


@stored
def _staged_urls(tree: WorkingTree) -> _Urls:
    """This stays equal through most changes of the index, which spares its readers."""
    return _search_index(tree)[1]


@stored
def _search_index(tree: WorkingTree) -> tuple[str, _Urls]:
    """The index, and the URLs in its files. After `git add`, only the added files are searched."""
    rows, (old_rows, urls) = tree.staged_rows(), tree.cache.previous() or ("", {})
    differing = set(rows).symmetric_difference(old_rows.split("\0")) if old_rows else set()
    changed = {row.partition("\t")[2] for row in differing}
    if not old_rows or ".gitattributes" in map(paths.name, changed) or _are_many(changed):
        # The disk is several times as quick to search as git's compressed objects.
        urls, changed = _search(tree, SEARCH_TRACKED), tree.unstaged_files()
    urls = {file: own for file, own in urls.items() if file not in changed}
    if changed:
        among = () if _are_many(changed) else (f":(literal){file}" for file in changed)
        urls |= _search(tree, (*_SEARCH_STAGED, *among))
    return "\0".join(rows), urls


def _are_many(files: set[str]) -> bool:
    return sum(map(len, files)) > _LONGEST_COMMAND


def _search(tree: WorkingTree, command: tuple[str, ...]) -> _Urls:
    urls: _Urls = {}
    for file, line in found_lines(tree, command):
        urls.setdefault(file, []).extend(url.rstrip(".?") for url in _URL.findall(line))
    return {
        file: own
        for file, own in urls.items()
        if own and not (is_fixture(file) or _LISTS_OLD_URLS.search(file) or is_release_record(file))
    }


def _is_about_docs(docs: Docs, url: str) -> bool:
    hosting = docs.project.hosting
    if prefix := hosting and hosting.own_prefix(url):
        path = re.split("[#?]", url[len(prefix) :])[0]
        roots = (site.root for site in docs.sites if site.root)
        return bool(dialect_of(path)) or any(paths.is_under(path, root) for root in roots)
    return any(site.syntax.own_prefix(url) for site in docs.sites)


@stored
def _urls_in(tree: Tree, file: str) -> list[Link]:
    try:
        return list(_urls(re.sub(r"\r\n?", "\n", tree.read_text(file))))
    except InputError:
        return []  # source code may be in any encoding, and is no page


def _urls(text: str) -> Iterator[Link]:
    line, line_start, counted = 1, 0, 0
    for match in _URL.finditer(text):
        if breaks := text.count("\n", counted, match.start()):
            line, line_start = line + breaks, text.rfind("\n", 0, match.start()) + 1
        counted = match.start()
        if not _FILLED_IN.match(text, match.end()) and not match[0].endswith("..."):
            yield Link(LinkKind.URL, match[0].rstrip(".?"), line, counted - line_start + 1)

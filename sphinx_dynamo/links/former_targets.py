"""The labels, anchors and entries that the repository once had. A link to one that is gone is a
fault, even where a build or another project could in principle provide the name.

Reading every commit would be slow, so a few are read, further and further apart.
"""

import contextlib

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import MDX, MYST, RST
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.site_index import label_key
from sphinx_dynamo.parsing.markup.scan import scan
from sphinx_dynamo.parsing.markup.slugs import docutils_id, github_slug, letters_of
from sphinx_dynamo.workspace.cache import fact, stored
from sphinx_dynamo.workspace.history import git_objects, head
from sphinx_dynamo.workspace.working_tree import WorkingTree

_COMMITS_BACK = (0, 1, 8, 64, 256, 1024, 2048, 4096)
_RECENT_SAMPLES = 4
_LABEL_LINE = r"^[[:space:]]*(\.\. _[^:]+:|\([^()]+\)=)[[:space:]]*$"
_ENTRY_LINE = r"^(.*<|[[:space:]]*)[[:alnum:]_./-]+>?[[:space:]]*$"
_DIALECTS = frozendict({".rst": RST, ".md": MYST, ".mdx": MDX})


@stored
def former_labels(tree: WorkingTree, root: str, lately: bool = False) -> set[str]:
    """The labels that files below a folder have had, in the form of `label_key`."""
    commits = _sampled_commits(tree)[: _RECENT_SAMPLES if lately else None]
    lines = _lines_in_pages(tree, root, commits, _LABEL_LINE)
    return {label_key(line.removeprefix(".. _").strip("`():=")) for _, line in lines}


@stored
def recent_entries(tree: WorkingTree, root: str, base: str) -> set[str]:
    """The pages, without their suffixes, that seem to have been listed lately or in `base`."""
    commits = [base, *_sampled_commits(tree)[:_RECENT_SAMPLES]]
    entries = set()
    for file, line in _lines_in_pages(tree, root, commits, _ENTRY_LINE):
        name = paths.without_suffix(line.rpartition("<")[2].rstrip(">"), (".md", ".rst", ".ipynb"))
        entries.add(paths.join(root if name[:1] == "/" else paths.parent(file), name.lstrip("/")))
    return entries


def _lines_in_pages(
    tree: WorkingTree, root: str, commits: list[str], pattern: str
) -> list[tuple[str, str]]:
    """Each matching line of the pages below a folder in some commits, with its file."""
    if not commits:
        return []
    pages = [f":(glob){paths.join(root, '**/*')}{suffix}" for suffix in (".rst", ".md")]
    with git_objects(tree) as git:
        command = ("grep", "-IEz", "--no-line-number", "--no-column", "--no-color", pattern)
        refusals, rows = git.refusals, git.ask(*command, *dict.fromkeys(commits), "--", *pages)
        git.refusals = refusals  # finding nothing is an answer too
    found = (row.partition(":")[2].partition("\0") for row in (rows or "").split("\n"))
    return [(file, line.strip()) for file, _, line in found if file]


@stored
def former_anchors(tree: WorkingTree, file: str) -> set[str]:
    """The ids that the headings of a file have had."""
    ids: set[str] = set()
    if dialect := _DIALECTS.get(paths.suffix(file)):
        for content in {_blob(tree, commit, file) for commit in _sampled_commits(tree)}:
            with contextlib.suppress(InputError):
                headings = scan(content.decode("utf-8-sig", "replace"), file, dialect).headings
                ids.update(slug(h.text) for h in headings for slug in (github_slug, docutils_id))
    return ids


def may_be_released(tree: WorkingTree, files: list[str], fragment: str) -> bool:
    """Whether the newest tag may have one of the files, with the words of the fragment."""
    if not (tag := _newest_tag(tree)):
        return True
    for file in files:
        text = _blob(tree, tag, file)
        if text and (letters_of(fragment) in letters_of(text.decode(errors="replace"))):
            return True
    return False


@fact
def _newest_tag(tree: WorkingTree) -> str:
    newest = ("for-each-ref", "--sort=-creatordate", "--count=1", "--format=%(objectname)")
    return (tree.git and tree.git.ask(*newest, "refs/tags")) or ""


def once_held(tree: WorkingTree, file: str, text: str) -> bool:
    """Whether an earlier version of a file had the text."""
    return any(text.encode() in _blob(tree, commit, file) for commit in _sampled_commits(tree))


def _blob(tree: WorkingTree, commit: str, file: str) -> bytes:
    return (tree.git and tree.git.blob(f"{commit}:{file}")) or b""


@stored
def _sampled_commits(tree: WorkingTree) -> list[str]:
    commit = head(tree)[0]
    if tree.git is None or not commit:
        return []
    most = f"--max-count={_COMMITS_BACK[-1] + 1}"
    line = (tree.git.ask("rev-list", "--first-parent", most, commit, "--") or commit).split()
    return list(dict.fromkeys(line[min(back, len(line) - 1)] for back in _COMMITS_BACK))

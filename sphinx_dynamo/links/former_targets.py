"""The labels and anchors that the repository once defined. A link to one that is gone is a fault,
even where a build or another project could in principle provide the name.

Reading every commit would be slow, so a few are read, further and further apart.
"""

import contextlib

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import MDX, MYST, RST
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.site_index import label_key
from sphinx_dynamo.parsing.markup.scan import scan
from sphinx_dynamo.parsing.markup.slugs import docutils_id, github_slug
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.history import git_objects, head
from sphinx_dynamo.workspace.working_tree import WorkingTree

_COMMITS_BACK = (0, 1, 8, 64, 256, 1024, 2048, 4096)
_RECENT_SAMPLES = 4
_LABEL_LINE = r"^[[:space:]]*(\.\. _[^:]+:|\([^()]+\)=)[[:space:]]*$"
_DIALECTS = frozendict({".rst": RST, ".md": MYST, ".mdx": MDX})


@stored
def former_labels(tree: WorkingTree, root: str, lately: bool = False) -> set[str]:
    """The labels that files below a folder have had, in the form of `label_key`."""
    commits = _sampled_commits(tree)[: _RECENT_SAMPLES if lately else None]
    if not commits:
        return set()
    pages = [f":(glob){paths.join(root, '**/*')}{suffix}" for suffix in (".rst", ".md")]
    with git_objects(tree) as git:
        command = ("grep", "-hIE", "--no-line-number", "--no-column", "--no-color", _LABEL_LINE)
        refusals, lines = git.refusals, git.ask(*command, *commits, "--", *pages) or ""
        git.refusals = refusals  # finding nothing is an answer too
    return {
        label_key(line.strip().removeprefix(".. _").strip("`():=")) for line in lines.splitlines()
    }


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

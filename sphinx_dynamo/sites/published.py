"""What a site published at the ref whose pages must still answer."""

import contextlib
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import MYST, ORPHAN, RST, LinkKind
from sphinx_dynamo.model.finding import InputError, UsageError
from sphinx_dynamo.model.site_index import Adapter, SiteIndex
from sphinx_dynamo.model.urls import Listing
from sphinx_dynamo.parsing.markup.scan import scan
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.cache import fact, stored
from sphinx_dynamo.workspace.history import git_objects
from sphinx_dynamo.workspace.tree import CommitTree
from sphinx_dynamo.workspace.working_tree import WorkingTree


class Published(NamedTuple):
    listings: list[Listing]
    lacking: list[str]
    """The files whose old text a partial clone lacks. The URLs that they decide are left out."""


def base_commit(docs: Docs, site: SiteIndex) -> str | None:
    """The commit that a site is compared with. Raises UsageError if a stated ref is not there."""
    since = docs.since or site.settings.since
    commit = _merge_base(docs.project.disk, since)
    if since and not commit:
        raise UsageError(_why_no_base(docs.project.disk, since))
    return commit


@fact
def _merge_base(tree: WorkingTree, since: str | None) -> str | None:
    git = tree.git
    commit = git and (git.commit(since) if since else git.remote_head and git.remote_head[0])
    return git.merge_base(commit) if git and commit else None


def _why_no_base(tree: WorkingTree, since: str) -> str:
    if tree.git is None:
        return f"cannot compare with {since}: this is not a git repository"
    branch = since.removeprefix("origin/")
    fetch = "--tags origin" if branch == since else f"origin {branch}:refs/remotes/{since}"
    if tree.git.shallow_ends:
        fetch = f"--unshallow {fetch}"
    problem = "shares no history with" if tree.git.commit(since) else "does not have"
    return (
        f"this clone {problem} {since}. Get it with `git fetch {fetch}`; "
        "in GitHub Actions, give actions/checkout `fetch-depth: 0`"
    )


def published_at(project: Project, site: SiteIndex, commit: str | None) -> Published:
    return (
        _published(project, site.adapter.for_cache(), site.config_file, commit)
        if commit
        else Published([], [])
    )


@stored
def _published(project: Project, adapter: Adapter, config_file: str, commit: str) -> Published:
    with git_objects(project.disk) as git:
        tree = CommitTree(git, commit)
        old = adapter.at(tree)
        for earlier, _, _ in () if old else project.history.earlier_paths(config_file):
            old = old or adapter.at(tree, paths.parent(earlier))  # the whole site has moved
        listings = old.site_index().urls.listings() if old else []
    lacking = tree.lacking if tree.is_listable else {config_file}
    return Published(_known(listings, lacking), sorted(lacking))


def _known(listings: list[Listing], lacking: set[str]) -> list[Listing]:
    """A page's front matter decides its URL and those below it; any other file may decide all."""
    if not lacking <= {listing.page for listing in listings}:
        return []
    unsure = {listing.url.strip("/") for listing in listings if listing.page in lacking}
    return [x for x in listings if unsure.isdisjoint(paths.ancestors(x.url.strip("/") + "/"))]


def lost_since(project: Project, site: SiteIndex, commit: str | None) -> list[Listing]:
    """What was published at a commit and is not served now."""
    return [
        old
        for old in published_at(project, site, commit).listings
        if not site.urls.served(old.url)
        and not _is_bare_list(project.history.blob(commit or "", old.page), old.page)
    ]


def _is_bare_list(content: bytes, page: str) -> bool:
    """Whether a page was an untitled orphan with only a toctree, so that it had nothing to read."""
    if b"orphan" not in content or b"toctree" not in content:
        return False
    with contextlib.suppress(InputError):
        old = scan(
            content.decode("utf-8-sig", "replace"), page, MYST if page.endswith(".md") else RST
        )
        is_list = all(link.kind == LinkKind.TOCTREE for link in old.links)
        return ORPHAN in old.traits and is_list and not old.headings
    return False

"""What a site published at the ref whose pages must still answer."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import ORPHAN, LinkKind
from sphinx_dynamo.model.finding import WARNING, Finding, InputError, Place, UsageError
from sphinx_dynamo.model.settings import CATALOG_SETTINGS
from sphinx_dynamo.model.urls import Listing
from sphinx_dynamo.parsing.markup.scan import scan
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.site import Site
from sphinx_dynamo.workspace.tree import CommitTree


def merge_base(project: Project, since: str | None) -> str | None:
    """The commit to compare with. A stated ref must be there; the default may be absent."""
    git = project.git
    if since is None:
        return git.merge_base(git.remote_head[0]) if git and git.remote_head else None
    if git is None:
        raise UsageError(f"cannot compare with {since}: this is not a git repository")
    commit = git.commit(since)
    base = commit and git.merge_base(commit)
    if base:
        return base
    branch = since.removeprefix("origin/")
    fetch = (
        f"git fetch origin {branch}:refs/remotes/{since}"
        if branch != since
        else "git fetch --tags origin"
    )
    if git.ask("rev-parse", "--is-shallow-repository") == "true":
        fetch = fetch.replace("fetch", "fetch --unshallow")
    problem = f"shares no history with {since}" if commit else f"does not have {since}"
    raise UsageError(
        f"this clone {problem}. Get it with `{fetch}`; "
        "in GitHub Actions, give actions/checkout `fetch-depth: 0`"
    )


class Published(NamedTuple):
    listings: list[Listing]
    lacking: list[str]
    """The files whose old text a partial clone lacks. The URLs that they decide are left out."""


def published_at(site: Site, commit: str | None) -> Published:
    git = site.project.git
    if git is None or commit is None:
        return Published([], [])

    def read() -> Published:
        tree = CommitTree(git, commit)
        old = site.in_tree(tree)
        for conf_path, _, _ in () if old else site.project.history.earlier_paths(site.conf_path):
            old = old or site.in_tree(tree, paths.parent(conf_path))  # the whole site has moved
        listings = old.listings() if old else []
        lacking = tree.lacking if tree.is_listable else {site.conf_path}
        return Published(_known(listings, lacking), sorted(lacking))

    settings = [getattr(site.settings, name) for name in CATALOG_SETTINGS]
    rows, lacking = site.project.history.stored(f"published:{site.root}:{commit}:{settings}", read)
    return Published([Listing(*row) for row in rows], lacking)


def _known(listings: list[Listing], lacking: set[str]) -> list[Listing]:
    """A page's front matter decides its URL and those below it; any other file may decide all."""
    if not lacking <= {listing.page for listing in listings}:
        return []
    unsure = {listing.url.strip("/") for listing in listings if listing.page in lacking}
    return [x for x in listings if unsure.isdisjoint(paths.ancestors(x.url.strip("/") + "/"))]


def unknown_past(site: Site, commit: str | None) -> Iterator[Finding]:
    if commit and (lacking := published_at(site, commit).lacking):
        message = (
            f"this partial clone lacks {lacking[0]} as it was in {commit[:7]}, so a lost page may "
            f"go unnoticed; fetch what changed with: git diff --shortstat {commit[:7]}"
        )
        yield Place(site.conf_path).finding("file-unreadable", message)._replace(level=WARNING)


def lost_since(site: Site, commit: str | None) -> list[Listing]:
    """What was published at a commit and is not served now."""
    lost = [old for old in published_at(site, commit).listings if not site.served(old.url)]
    git = site.project.git
    if git is None or commit is None or not lost:
        return []

    def was_bare_list(page: str) -> bool:
        """An untitled orphan that held only a hidden toctree had nothing to read."""
        content, dialect = git.blob(f"{commit}:{page}") or b"", site.dialect(page)
        if dialect is None or b"orphan" not in content or b"toctree" not in content:
            return False
        with contextlib.suppress(InputError):
            old = scan(content.decode("utf-8-sig", "replace"), page, dialect)
            is_list = all(link.kind == LinkKind.TOCTREE for link in old.links)
            return ORPHAN in old.traits and is_list and not old.headings
        return False

    return [old for old in lost if not was_bare_list(old.page)]

"""What a site published at the ref whose pages must still answer."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.model.site_index import Adapter, SiteIndex
from sphinx_dynamo.model.urls import Listing, SiteAddress
from sphinx_dynamo.parsing.settings import read_settings
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.docs import Docs, SiteFinder
from sphinx_dynamo.workspace.cache import Cache, fact, query, stored
from sphinx_dynamo.workspace.history import git_objects
from sphinx_dynamo.workspace.tree import CommitTree
from sphinx_dynamo.workspace.working_tree import WorkingTree


class Published(NamedTuple):
    listings: list[Listing]
    lacking: list[str]
    """The files whose old text a partial clone lacks. The URLs that they decide are left out."""
    address: SiteAddress = SiteAddress()
    paths: tuple[Listing, ...] = ()
    """Each page with each path at which visitors found it, from the site's base."""
    config_file: str = ""


class OldSite(NamedTuple):
    """Names a site as it was in a commit."""

    project: Project
    commit: str
    config_file: str
    """Today's path, or the old one of a deleted site."""
    root: str
    adapter: Adapter | None = None
    """Today's, unless the site is deleted."""
    find_sites: SiteFinder | None = None

    @property
    def cache(self) -> Cache:
        return self.project.cache

    @contextlib.contextmanager
    def open(self) -> Iterator[tuple[CommitTree, SiteIndex | None]]:
        """The commit's files, and the site if it was there. For `@stored` functions."""
        with open_commit(self.project, self.commit) as tree:
            yield tree, self._deleted(tree) if self.adapter is None else self._earlier(tree)

    def _earlier(self, tree: CommitTree) -> SiteIndex | None:
        assert self.adapter
        old = self.adapter.at(tree)
        for earlier, _, _ in () if old else self.project.history.earlier_paths(self.config_file):
            old = old or self.adapter.at(tree, paths.parent(earlier))  # the whole site has moved
        return old.site_index() if old else None

    def _deleted(self, tree: CommitTree) -> SiteIndex | None:
        assert self.find_sites
        sites = sites_in(self.project, tree, self.find_sites)
        return next((s for s in sites if (s.config_file, s.root) == self[2:4]), None)

    @stored
    def published(self) -> Published:
        with self.open() as (tree, site):
            if site is None:
                return Published([], [] if tree.is_listable else [self.config_file])
            urls = site.urls
            listings, address = _known(urls.listings(), tree.lacking), urls.address()
            visited = tuple(
                Listing(page, urls.visited(form).removeprefix(address.base) or "/")
                for page, url in listings
                for form in (url, urls.short(url) if self.adapter is None else None)
                if form
            )
            return Published(listings, sorted(tree.lacking), address, visited, site.config_file)


def earlier_self(docs: Docs, site: SiteIndex, commit: str) -> OldSite:
    return OldSite(docs.project, commit, site.config_file, site.root, site.adapter.for_cache())


def sites_in(project: Project, tree: CommitTree, find_sites: SiteFinder) -> list[SiteIndex]:
    """The sites of a commit, found by the settings that it had."""
    adapters = find_sites(project.at(tree, read_settings(tree)[0]))
    return [adapter.site_index() for adapter in adapters]


@contextlib.contextmanager
def open_commit(project: Project, commit: str) -> Iterator[CommitTree]:
    """The files of a commit. All that is read from them is remembered in this process."""
    with git_objects(project.disk) as git:
        tree = _commit_tree(project.disk, commit)
        tree.git = git  # a refresh of the working tree replaces it
        yield tree


@query
def _commit_tree(disk: WorkingTree, commit: str) -> CommitTree:
    with git_objects(disk) as git:
        return CommitTree(git, commit)


def base_commit(docs: Docs, site: SiteIndex) -> str | None:
    """The commit that a site is compared with. Raises UsageError if a stated ref is not there."""
    if docs.project.tree is not docs.project.disk:
        return None  # this is the base itself
    since = docs.since or site.settings.since
    commit = _merge_base(docs.project.disk, since)
    if since and not commit:
        raise UsageError(_why_no_base(docs.project.disk, since))
    return commit


def base_if_any(docs: Docs, site: SiteIndex) -> str | None:
    """The same, for the checks that leave a missing ref to be reported once by another."""
    with contextlib.suppress(UsageError):
        return base_commit(docs, site)
    return None


def project_base(docs: Docs) -> str | None:
    """The commit that the repository as a whole is compared with."""
    stating = (site for site in (docs.host, *docs.sites) if site.settings.since)
    return base_commit(docs, next(stating, docs.host))


@fact
def is_clone(tree: WorkingTree) -> bool:
    return bool(tree.git and tree.git.is_clone)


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


def _known(listings: list[Listing], lacking: set[str]) -> list[Listing]:
    """A page's front matter decides its URL and those below it; any other file may decide all."""
    if not lacking <= {listing.page for listing in listings}:
        return []
    unsure = {listing.url.strip("/") for listing in listings if listing.page in lacking}
    return [x for x in listings if unsure.isdisjoint(paths.ancestors(x.url.strip("/") + "/"))]

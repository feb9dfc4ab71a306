"""Which web address and default branch a clone stands for."""

from urllib.parse import urljoin

from sphinx_dynamo.model.hosting import Forge, Hosting, forge_of, web_address
from sphinx_dynamo.model.settings import Settings
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.git import Git
from sphinx_dynamo.workspace.working_tree import WorkingTree


def find_hosting(git: Git | None, settings: Settings) -> Hosting | None:
    """Where readers find the repository; None if it has no address to which we can link."""
    if git is None:
        url = settings.repo_url
        return Hosting(url, settings.repo_ref or "main", "main") if url and forge_of(url) else None
    remote, url = _hosted_remote(git, settings.repo_url)
    if url is None or (forge := forge_of(url)) is None:
        return None
    branch, ref = git.default_branch(remote) or _local_default_branch(git), settings.repo_ref
    if ref and forge is Forge.AZURE:  # its URLs must say whether a name is a branch or a tag
        ref = git.commit(ref) or ref
    return Hosting(url, ref or git.head or branch, branch)


def _hosted_remote(git: Git, stated_url: str | None) -> tuple[str, str | None]:
    """The name and the web address of the remote that is the project itself."""
    for name, location in git.remotes.items():
        url = web_address(location) or web_address(git.expanded_url(name))
        if url and stated_url in (None, url):
            return name, url
    return next(iter(git.remotes), "origin"), stated_url


def _local_default_branch(git: Git) -> str:
    names = git.ask("branch", "--format=%(refname:lstrip=2)", "--list", "main", "master")
    return names.split()[0] if names else "main"


@stored
def submodule_hosting(tree: WorkingTree, folder: str, parent: Hosting | None) -> Hosting | None:
    """Where readers find a submodule, at the commit that the repository pins."""
    if (git := tree.git) is None:
        return None
    tree.stamp(".gitmodules")  # git reads this file and the index
    tree.listing()
    rows = (git.ask("config", "--file", ".gitmodules", "--list", "-z") or "").split("\0")
    values = dict(row.partition("\n")[::2] for row in rows)
    key = next((k for k, v in values.items() if k.endswith(".path") and v == folder), "")
    location = values.get(key.removesuffix("path") + "url", "")
    if parent and location.startswith(("./", "../")):
        location = urljoin(parent.url + "/", location)
    url, commit = web_address(location), git.ask("rev-parse", "--verify", f":0:{folder}")
    return Hosting(url, commit, "HEAD") if url and commit and forge_of(url) else None

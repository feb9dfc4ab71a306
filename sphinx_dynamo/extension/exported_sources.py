"""Sources that were exported from git and are built with the repository's own `conf.py`.

That is how sphinx-multiversion builds each version.
"""

from pathlib import Path
from typing import NamedTuple

from sphinx.application import Sphinx

from sphinx_dynamo.model.settings import Settings
from sphinx_dynamo.workspace.git import Git
from sphinx_dynamo.workspace.remotes import find_hosting


class Export(NamedTuple):
    root: Path
    """The folder that stands for the repository's root."""
    conf_path: str
    git: Git
    """The repository that it came from."""

    def settings(self, stated: Settings) -> Settings:
        """The settings for an export, which has no remote and no history of its own."""
        commit = self.git.commit(self.root.name)  # sphinx-multiversion names the folder so
        hosting = find_hosting(self.git, stated._replace(repo_ref=commit or stated.repo_ref))
        stated = stated._replace(since=None)
        return stated._replace(repo_url=hosting.url, repo_ref=hosting.ref) if hosting else stated


def find_export(app: Sphinx) -> Export | None:
    """The export being built, if the sources lie in a copy of the repository of `conf.py`."""
    if app.srcdir.is_relative_to(app.confdir) or not (git := Git.find(str(app.confdir))):
        return None
    git.close()
    if app.srcdir.is_relative_to(git.root):
        return None
    conf_path = Path(app.confdir, "conf.py").relative_to(git.root).as_posix()
    for root in (app.srcdir, *app.srcdir.parents):
        if (root / conf_path).is_file() and not (root / ".git").exists():
            return Export(Path(root), conf_path, git)
    return None

"""What git knows of a repository: where it is, its remotes, its objects and what it ignores."""

import contextlib
import os
from functools import cached_property
lazy import json
lazy from pathlib import Path

from sphinx_dynamo.model.finding import ERROR, WARNING, Finding, Place
from sphinx_dynamo.workspace.git_runner import GitError, GitRunner

_LOCATE = ("rev-parse", "--show-toplevel", "--absolute-git-dir")
_REMOTE_SETTINGS = ("config", "--get-regexp", r"^(remote\..*\.(url|fetch)|url\..*\.insteadof)$")
_USUAL_DEFAULT_BRANCHES = ("main", "master")
_REMOTE_BRANCHES = (
    "for-each-ref",
    "--format=%(refname:lstrip=2) %(objectname) %(symref:lstrip=3)",
    "refs/remotes",
)
_LOOKUPS_BEFORE_LISTING = 100
STATUS = ("status", "--porcelain", "-uno", "-z", "--no-renames", "--ignore-submodules")
LIST_FILES = ("ls-files", "-zt", "--stage", "--others", "--deleted", "--exclude-standard")


class Git(GitRunner):
    """One repository."""

    def __init__(self, root: str, git_dir: str = "", head: str | None = None) -> None:
        super().__init__(root)
        self.git_dir, self.head = git_dir, head
        self._lookups: dict[str, int] = {}
        self._blobs: dict[str, dict[str, str]] = {}

    @classmethod
    def find(cls, folder: str) -> Git | None:
        """The repository that holds `folder`, if git can read one; else see `git_problems`."""
        locations: list[dict[str, str]] = [{}]
        if "GIT_DIR" in os.environ:  # as when a bare repository is checked out elsewhere
            names = ("GIT_DIR", "GIT_WORK_TREE")
            locations.append({name: os.path.abspath(os.environ.get(name, "")) for name in names})
        for location in locations:
            git = cls(folder)
            git._location = location
            if answer := git.ask(*_LOCATE, "--verify", "HEAD") or git.ask(*_LOCATE):
                break
        else:
            return None
        root, git_dir, *head = answer.split("\n")
        git = cls(os.path.realpath(root), git_dir, *head)
        git._location = location | _inherited_index(git.root, git_dir)
        for command in (LIST_FILES, _REMOTE_SETTINGS, _REMOTE_BRANCHES):
            git.start(*command)
        return git

    def commit(self, ref: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def merge_base(self, commit: str) -> str | None:
        return commit if commit == self.head else self.ask("merge-base", commit, "HEAD")

    @cached_property
    def remotes(self) -> dict[str, str]:
        """The location of each remote that may be the project's own, the likeliest first.

        In a fork, `origin` is one person's copy and `upstream` is the project.
        """
        urls = {
            key.removeprefix("remote.").removesuffix(".url"): value
            for key, value in reversed(self._remote_settings)
            if key.endswith(".url")
        }
        usual: dict[str, str] = {
            name: urls[name] for name in ("upstream", "origin") if name in urls
        }
        return usual or (urls if len(urls) == 1 else {})

    @cached_property
    def remote_head(self) -> tuple[str, str] | None:
        """The commit and the name of the project's default branch, if this clone has it."""
        for remote in self.remotes or ("origin",):
            branch = self.default_branch(remote)
            if branch and (found := self._remote_branches.get(f"{remote}/{branch}")):
                return found[0], branch
        return None

    def expanded_url(self, remote: str) -> str:
        """A remote's location, if `url.<base>.insteadOf` may make it a short form of another."""
        has_short_forms = any(key.startswith("url.") for key, _ in self._remote_settings)
        return (has_short_forms and self.ask("remote", "get-url", "--", remote)) or ""

    @property
    def is_clone(self) -> bool:
        """Whether anything has come from a remote, or gone to one."""
        return bool(self.remotes and (self._remote_branches or self.shallow_ends))

    @property
    def remote_branches(self) -> dict[str, str]:
        """The commit of each branch that any remote has, by the branch's name."""
        return {name.partition("/")[2]: row[0] for name, row in self._remote_branches.items()}

    def default_branch(self, remote: str) -> str | None:
        """The name of a remote's default branch. Only `git clone` records it, and CI fetches."""
        branches = {
            name.removeprefix(f"{remote}/"): target
            for name, (_, target) in self._remote_branches.items()
            if name.startswith(f"{remote}/")
        }
        if stated := branches.pop("HEAD", None) or _default_branch_in_ci(self.root):
            return stated
        if usual := next((name for name in _USUAL_DEFAULT_BRANCHES if name in branches), None):
            return usual
        fetches_all = any(
            key == f"remote.{remote}.fetch" and "refs/heads/*" in value
            for key, value in self._remote_settings
        )
        is_only_branch = len(branches) == 1 and fetches_all and not self.shallow_ends
        return next(iter(branches)) if is_only_branch else None

    @cached_property
    def _remote_settings(self) -> list[tuple[str, str]]:
        rows = (self.ask(*_REMOTE_SETTINGS) or "").splitlines()
        return [row.partition(" ")[::2] for row in rows]

    @cached_property
    def _remote_branches(self) -> dict[str, tuple[str, str]]:
        """By name, such as `origin/main`: the commit and, for a HEAD, the branch that it names."""
        rows = (row.split(" ") for row in (self.ask(*_REMOTE_BRANCHES) or "").split("\n") if row)
        return {name: (commit, target) for name, commit, target in rows}

    @cached_property
    def status(self) -> dict[str, str] | None:
        """Git's two letters for each tracked file that differs from HEAD: staged, and on disk.

        Unlike `diff-index`, this compares the contents of files that were only copied.
        """
        rows = self.ask(*STATUS)
        return None if rows is None else {row[3:]: row[:2] for row in rows.split("\0") if row}

    def forget_status(self) -> None:
        vars(self).pop("status", None)

    @cached_property
    def shallow_ends(self) -> str:
        """The commits at which a shallow clone's history stops. Worktrees share them."""
        shared = (
            os.path.join(self.git_dir, "../..")
            if os.path.isfile(os.path.join(self.git_dir, "commondir"))
            else self.git_dir
        )
        with (
            contextlib.suppress(OSError),
            open(os.path.join(shared, "shallow"), encoding="ascii") as ends,
        ):
            return ends.read()
        return ""

    def is_ignored(self, path: str) -> bool:
        """Whether an ignore pattern covers `path`, which need not exist."""
        command = ("check-ignore", "--stdin", "-z", "--verbose", "--non-matching", "--no-index")
        server = self._send(command, os.fsencode(f"./{path}\0"))
        answer = b""
        while server.stdout and answer.count(b"\0") < 4:
            chunk = os.read(server.stdout.fileno(), 4096)
            if not chunk:  # git gives up on paths beyond a symlink
                self._stop(command)
                return False
            answer += chunk
        pattern = answer.split(b"\0")[2]
        return bool(pattern) and not pattern.startswith(b"!")

    def file_at(self, commit: str, path: str) -> bytes | None:
        """Git reads a whole folder for each path, so a commit asked for often is listed once."""
        self._lookups[commit] = self._lookups.get(commit, 0) + 1
        if self._lookups[commit] == _LOOKUPS_BEFORE_LISTING:
            rows = (self.ask("ls-tree", "-rz", "--full-tree", commit) or "").split("\0")[:-1]
            self._blobs[commit] = {row.partition("\t")[2]: row.split()[2] for row in rows}
        return self.blob(self._blobs.get(commit, {}).get(path) or f"{commit}:{path}")

    def blob(self, object_id: str) -> bytes | None:
        """The content of a blob, or None if this clone lacks it."""
        command = ("cat-file", "--batch")
        stream = self._send(command, f"{object_id}\n".encode()).stdout
        header = stream.readline().split() if stream else []
        if stream is None or header[1:2] != [b"blob"] or len(header) != 3:
            if header[-1:] != [b"missing"]:  # git has ended, or is printing another kind of object
                self._stop(command)
            self.refusals += 1
            return None
        return stream.read(int(header[2]) + 1)[:-1]


def git_problems(folder: str) -> list[Finding]:
    """Why `Git.find` found nothing, if `folder` does lie in a repository."""
    if not any((above / ".git").exists() for above in (Path(folder), *Path(folder).parents)):
        return []
    try:
        Git(folder).run(*_LOCATE)
    except GitError as error:
        message = (
            "git cannot read this repository, so lost pages and ignored files go unnoticed "
            f"and links to source files have no address: {error}"
        )
        # One command mends a refusal. A container may have no git, or half a worktree, by design.
        level = ERROR if "safe.directory" in str(error) else WARNING
        return [Place(".git").finding("file-unreadable", message)._replace(level=level)]
    return []


def _inherited_index(root: str, git_dir: str) -> dict[str, str]:
    """The index that a commit hook was given, unless the hook is another repository's."""
    if "GIT_INDEX_FILE" not in os.environ:
        return {}
    index = os.path.realpath(os.path.join(root, os.environ["GIT_INDEX_FILE"]))
    return {"GIT_INDEX_FILE": index} if os.path.dirname(index) == os.path.realpath(git_dir) else {}


def _default_branch_in_ci(root: str) -> str | None:
    """The default branch as GitHub Actions or GitLab CI states it for the checkout at `root`."""

    def is_checkout(variable: str) -> bool:
        return variable in os.environ and os.path.realpath(os.environ[variable]) == root

    if is_checkout("GITHUB_WORKSPACE"):
        with contextlib.suppress(OSError, ValueError, KeyError):
            event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
            return str(event["repository"]["default_branch"])
    return os.environ.get("CI_DEFAULT_BRANCH") if is_checkout("CI_PROJECT_DIR") else None

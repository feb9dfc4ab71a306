"""Git as a subprocess, kept off the network."""

import contextlib
import os
import subprocess
from functools import cached_property

from sphinx_dynamo.model.finding import UsageError

# A partial clone would otherwise download missing objects on demand.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}
_REMOTE_HEAD = (
    "for-each-ref",
    "--format=%(objectname) %(symref:lstrip=3)",
    "refs/remotes/origin/HEAD",
)
LIST_FILES = ("ls-files", "-zt", "--stage", "--others", "--deleted", "--exclude-standard")


class GitError(UsageError):
    """Git is missing or refused; the message is its own."""


class Git:
    def __init__(self, root: str, git_dir: str = "", head: str | None = None) -> None:
        self.root, self.git_dir, self.head = root, git_dir, head
        self._servers: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        self._started: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        self._owner = os.getpid()
        self.refusals = 0
        """How often git has had no answer, as when a partial clone lacks an object."""

    @classmethod
    def find(cls, folder: str) -> Git | None:
        """The repository that holds `folder`, if there is one and git is installed."""
        where = ("rev-parse", "--show-toplevel", "--absolute-git-dir")
        answer = cls(folder).ask(*where, "--verify", "HEAD") or cls(folder).ask(*where)
        if answer is None:
            return None
        root, git_dir, *head = answer.split("\n")
        git = cls(os.path.realpath(root), git_dir, *head)
        git.start(*LIST_FILES)
        git.start(*_REMOTE_HEAD)
        return git

    def start(self, *arguments: str) -> None:
        """Begin a command now, so that git works while Python does; `run` collects its answer."""
        with contextlib.suppress(OSError):
            self._started[arguments] = self._spawn(arguments, {})

    def run(self, *arguments: str, env: dict[str, str] | None = None, feed: str = "") -> str:
        self._leave_parents_processes()
        try:
            process = self._started.pop(arguments, None) or self._spawn(arguments, env or {})
        except OSError as error:
            raise GitError(str(error)) from error
        with process:
            output, errors = process.communicate(os.fsencode(feed))
        if process.returncode:
            raise GitError(" ".join(os.fsdecode(errors).split()))
        return os.fsdecode(output)

    def _spawn(self, arguments: tuple[str, ...], env: dict[str, str]) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            ["git", *arguments],
            cwd=self.root,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **_OFFLINE, **env},
        )

    def ask(self, *arguments: str, env: dict[str, str] | None = None, feed: str = "") -> str | None:
        """Git's answer, or None where it has none."""
        try:
            return self.run(*arguments, env=env, feed=feed).removesuffix("\n")
        except GitError:
            self.refusals += 1
            return None

    def commit(self, ref: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def merge_base(self, commit: str) -> str | None:
        return commit if commit == self.head else self.ask("merge-base", commit, "HEAD")

    @cached_property
    def remote_head(self) -> tuple[str, str] | None:
        """The commit and the branch name of origin/HEAD."""
        row = self.ask(*_REMOTE_HEAD)
        commit, _, branch = (row or "").partition(" ")
        return (commit, branch) if commit else None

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

    def blob(self, object_id: str) -> bytes | None:
        """The content of a blob, or None if this clone lacks it."""
        command = ("cat-file", "--batch")
        stream = self._send(command, f"{object_id}\n".encode()).stdout
        header = stream.readline().split() if stream else []
        if stream is None or len(header) != 3:
            self._stop(command)
            self.refusals += 1
            return None
        return stream.read(int(header[2]) + 1)[:-1]

    def close(self) -> None:
        for command in list(self._started):
            self.ask(*command)
        for command in list(self._servers):
            self._stop(command)

    def _send(self, command: tuple[str, ...], request: bytes) -> subprocess.Popen[bytes]:
        """Write to a git process that stays open, since starting one costs milliseconds."""
        self._leave_parents_processes()
        if command not in self._servers:
            self._servers[command] = subprocess.Popen(
                ["git", *command],
                cwd=self.root,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, **_OFFLINE, "GIT_FLUSH": "1"},
            )
        server = self._servers[command]
        if server.stdin:
            server.stdin.write(request)
            server.stdin.flush()
        return server

    def _leave_parents_processes(self) -> None:
        """A forked worker must not share their pipes. Only the parent may reap them."""
        if self._owner != os.getpid():
            self._inherited = (self._servers, self._started)
            self._servers, self._started, self._owner = {}, {}, os.getpid()

    def _stop(self, command: tuple[str, ...]) -> None:
        with self._servers.pop(command) as server:
            server.kill()  # forked Sphinx workers may hold its input open

"""Git as a subprocess, kept off the network."""

import contextlib
import os
import subprocess
from typing import IO
lazy import tempfile

from sphinx_dynamo.model.finding import UsageError

# A partial clone would otherwise download missing objects on demand.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}
# A hook inherits these. They mislead git in any folder but the one where the hook started.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE")


class GitError(UsageError):
    """Git is missing or refused; the message is its own."""


class GitRunner:
    """Runs git in one folder: at once, in the background, or as a process that stays open."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._servers: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        self._started: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        self._outputs: dict[tuple[str, ...], IO[bytes]] = {}
        self._owner = os.getpid()
        self._location: dict[str, str] = {}
        self.refusals = 0
        """How often git has had no answer, as when a partial clone lacks an object."""

    def start(self, *arguments: str) -> None:
        """Begin a command now, so that git works while Python does; `run` collects its answer."""
        with contextlib.suppress(OSError):
            self._started[arguments] = self._spawn(arguments, {})

    def start_long(self, *arguments: str) -> None:
        """The same for a long answer, at which git would wait if it went into a pipe."""
        with contextlib.suppress(OSError):
            output = self._outputs[arguments] = tempfile.TemporaryFile()  # noqa: SIM115
            self._started[arguments] = self._spawn(arguments, {}, output)

    def is_running(self, *arguments: str) -> bool:
        """Whether a command was started, and has not ended."""
        return arguments in self._started and self._started[arguments].poll() is None

    def run(self, *arguments: str, env: dict[str, str] | None = None, feed: str = "") -> str:
        self._leave_parents_processes()
        try:
            process = self._started.pop(arguments, None) or self._spawn(arguments, env or {})
        except OSError as error:
            raise GitError(str(error)) from error
        with process:
            output, errors = process.communicate(os.fsencode(feed))
        if process.stdout is None:
            with self._outputs.pop(arguments) as file:
                file.seek(0)
                output = file.read()
        if process.returncode:
            raise GitError(" ".join(os.fsdecode(errors).split()))
        return os.fsdecode(output)

    def ask(self, *arguments: str, env: dict[str, str] | None = None, feed: str = "") -> str | None:
        """Git's answer, or None where it has none."""
        try:
            return self.run(*arguments, env=env, feed=feed).removesuffix("\n")
        except GitError:
            self.refusals += 1
            return None

    def close(self) -> None:
        self._leave_parents_processes()
        for command, process in list(self._started.items()):
            process.kill()
            self.ask(*command)
        for command in list(self._servers):
            self._stop(command)

    def _spawn(
        self,
        arguments: tuple[str, ...],
        env: dict[str, str],
        output: IO[bytes] | int = subprocess.PIPE,
    ) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            ["git", *arguments],
            cwd=self.root,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.PIPE,
            env=self._environment() | env,
        )

    def _environment(self) -> dict[str, str]:
        inherited = {n: value for n, value in os.environ.items() if n not in _LOCATION_VARIABLES}
        return inherited | _OFFLINE | self._location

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
                env=self._environment() | {"GIT_FLUSH": "1"},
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

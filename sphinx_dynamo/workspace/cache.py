"""Results that are kept between runs for as long as everything they were made from is the same.

While a result is computed, each *fact* that it reads (a file's stamp, a page's outline) and each
other result that it uses is noted. A later run reuses the result only if all those facts still
hold. So anything remembered in memory must go through `once`: a plain attribute would hide
from later users what the value was made from.
"""

import base64
import contextlib
import functools
import os
import pickle
import time
from collections.abc import Callable, Collection
from importlib.util import source_hash
from typing import Any

from sphinx_dynamo.workspace.snapshot import UNRECORDED, Snapshot, pack

WORLD = "world:"
"""The fact behind nearly every result: the list of files and the settings."""
_READS_PER_WRITE = 3
"""Writing the file takes about as long as reading it this many times."""


def digest(text: str) -> str:
    """A short fact that stands for a long one. hashlib would take milliseconds to import."""
    return source_hash(text.encode(errors="surrogatepass")).hex()


class Cache:
    def __init__(self, file: str | None = None, edition: str = "") -> None:
        """With no file, results last for this run only. Another edition's file is disregarded."""
        self._file, self._edition = file, edition
        self._readers: dict[str, Callable[[str], Any]] = {}
        self._values: dict[str, Any] = {}
        self._uses: list[set[str]] = [set()]
        self._verdicts: dict[str, bool] = {}
        self._facts: dict[str, Any] = {}
        self._inputs: dict[str, Collection[str]] = {}
        self._encoded: dict[str, bytes] = {}
        self._keeps_results = file is not None
        start = time.perf_counter()
        self._earlier = Snapshot(self._read_file(), edition)
        self._seconds_to_write = (time.perf_counter() - start) * _READS_PER_WRITE
        self._seconds_to_redo = 0.0

    @property
    def is_cold(self) -> bool:
        return not self._earlier.values

    def define(self, kind: str, read: Callable[[str], Any]) -> None:
        """Name a kind of fact. `read` gives its present value as a string, number or boolean."""
        self._readers[kind] = read

    def fact(self, kind: str, key: str = "") -> Any:
        name = f"{kind}:{key}"
        self._uses[-1].add(name)
        return self._read_fact(name)

    def depend(self, kind: str, key: str = "") -> None:
        """Note a fact whose value the caller does not need."""
        if self._file is not None:
            self.fact(kind, key)

    def distrust(self) -> None:
        """What is being computed rests on incomplete data, so no later run may reuse it."""
        self._uses[-1].add(UNRECORDED)

    def once[T](self, name: str, compute: Callable[[], T]) -> T:
        """Compute any value at most once in this run."""
        self._uses[-1].add(name)
        if name not in self._values:
            self._compute(name, compute, {WORLD}, keep=False)
        value: T = self._values[name]
        return value

    def stored(self, name: str, compute: Callable[[], Any], *, isolated: bool = False) -> Any:
        """Like `once` for JSON data, and kept between runs: tuples may come back as lists.

        An `isolated` result depends on the facts that it reads alone, not on the world.
        """
        self._uses[-1].add(name)
        if name not in self._values:
            if self._is_unchanged(name) and self._encoded.get(name):
                self._values[name] = pickle.loads(base64.b64decode(self._encoded[name]))
            else:
                before, start = self._seconds_to_redo, time.perf_counter()
                self._compute(name, compute, set() if isolated else {WORLD}, keep=True)
                self._seconds_to_redo = before + time.perf_counter() - start
        return self._values[name]

    def outdated(self, name: str) -> Any:
        """The value that an earlier run stored, whether or not it still holds, or None."""
        return pickle.loads(base64.b64decode(v)) if (v := self._earlier.values.get(name)) else None

    def unnoted[T](self, compute: Callable[[], T]) -> T:
        """Compute without passing on what was read; the caller notes a narrower fact itself."""
        self._uses.append(set())
        try:
            return compute()
        finally:
            self._uses.pop()

    def save(self) -> None:
        """Does nothing if the next run can redo the new work, such as one page, in less time."""
        if self._file is None or (
            not self.is_cold and self._seconds_to_redo <= self._seconds_to_write
        ):
            return
        draft = f"{self._file}.{os.getpid()}"
        with contextlib.suppress(OSError):  # a cache that cannot be written only costs time
            os.makedirs(os.path.dirname(self._file), exist_ok=True)
            with open(draft, "wb") as stream:
                stream.write(self._pack())
            os.replace(draft, self._file)
        with contextlib.suppress(OSError):
            os.remove(draft)

    def export(self, work: Callable[[], object]) -> bytes:
        """The results of some work, for another process of this run to `adopt`."""
        self._keeps_results = True
        work()
        return self._pack()

    def adopt(self, exported: bytes) -> None:
        other = Snapshot(exported, self._edition)
        if all(self._facts.get(name, value) == value for name, value in other.facts.items()):
            self._facts.update(other.facts)
            for name in other.values.keys() - self._inputs.keys():
                self._inputs[name], self._encoded[name] = other.inputs(name), other.values[name]
                self._verdicts[name] = True

    def _pack(self) -> bytes:
        return pack(self._edition, self._facts, self._inputs, self._encoded)

    def _read_file(self) -> bytes:
        with contextlib.suppress(OSError), open(self._file or os.devnull, "rb") as stream:
            return stream.read()
        return b""

    def _compute(self, name: str, compute: Callable[[], Any], uses: set[str], keep: bool) -> None:
        self._uses.append(uses)
        try:
            value = self._values[name] = compute()
        except BaseException:
            self._uses[-2] |= uses  # whoever handles the failure depends on its causes
            self._uses[-2].discard(name)
            raise
        finally:
            self._uses.pop()
        if self._keeps_results:
            self._inputs[name] = uses
            self._encoded[name] = base64.b64encode(pickle.dumps(value)) if keep else b""

    def _read_fact(self, name: str) -> Any:
        if name not in self._facts:
            kind, _, key = name.partition(":")
            self._facts[name] = self.unnoted(lambda: self._readers[kind](key))
        return self._facts[name]

    def _is_unchanged(self, name: str) -> bool:
        verdict, earlier = self._verdicts.get(name), self._earlier
        if verdict is None:
            if name in earlier.facts:
                verdict = (
                    name.partition(":")[0] in self._readers
                    and self._read_fact(name) == earlier.facts[name]
                )
            elif name in earlier.values:
                inputs = earlier.inputs(name)
                verdict = all(map(self._is_unchanged, inputs))
                if verdict and name not in self._inputs:
                    self._inputs[name], self._encoded[name] = inputs, earlier.values[name]
            else:
                verdict = False
            self._verdicts[name] = verdict
        return verdict


def query[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Remember a function's result for as long as all that it read stays the same."""
    return _remembered(function, Cache.once)


def stored[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Like `query`, and also kept between runs."""
    return _remembered(function, Cache.stored)


def _remembered(function: Any, method: Any) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(owner: Any, *arguments: Any) -> Any:
        hash(arguments)
        name = f"{function.__module__}.{function.__qualname__}{arguments}"
        return method(owner.cache, name, lambda: function(owner, *arguments))

    return call

"""Results that are kept between runs for as long as everything they were made from is the same.

While a result is computed, each *fact* that it reads (a file's stamp, a page's outline) and each
other result that it uses is noted. A later run reuses the result only if all those facts still
hold. So anything remembered in memory must go through `once`: a plain attribute would hide
from later users what the value was made from.
"""

from __future__ import annotations

import contextlib
import json
import os
import zlib
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")
Result = tuple[list[str], bytes]
"""What a result was made from, and its value as JSON if that is kept."""

WORLD = "world:"
"""The fact behind nearly every result: the list of files, the commit and the settings."""

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Cache:
    def __init__(self, file: str | None = None, edition: str = "") -> None:
        """With no file, results last for this run only. Another edition's file is disregarded."""
        self._file, self._edition = file, edition
        self._readers: dict[str, Callable[[str], Any]] = {}
        self._values: dict[str, Any] = {}
        self._uses: list[set[str]] = [set()]
        self._verdicts: dict[str, bool] = {}
        self._facts: dict[str, Any] = {}
        self._results: dict[str, Result] = {}
        self._keeps_results = file is not None
        self._old_facts, self._old_results = self._unpack(self._read_file())

    @property
    def is_cold(self) -> bool:
        return not self._old_results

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

    def once(self, name: str, compute: Callable[[], T]) -> T:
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
            kept = self._old_results.get(name)
            if kept and kept[1] and self._is_unchanged(name):
                self._values[name] = json.loads(kept[1])
            else:
                self._compute(name, compute, set() if isolated else {WORLD}, keep=True)
        return self._values[name]

    def unnoted(self, compute: Callable[[], T]) -> T:
        """Compute without passing on what was read; the caller notes a narrower fact itself."""
        self._uses.append(set())
        try:
            return compute()
        finally:
            self._uses.pop()

    def save(self) -> None:
        if self._file is None:
            return
        self._read_fact(WORLD)
        if self._facts == self._old_facts and self._results.keys() == self._old_results.keys():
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
        facts, results = self._unpack(exported)
        if all(self._facts.get(name, value) == value for name, value in facts.items()):
            self._facts.update(facts)
            for name, result in results.items():
                self._old_results[name], self._verdicts[name] = result, True
                self._results.setdefault(name, result)

    def _pack(self) -> bytes:
        """A checksum, an index, then a line for each value: a run decodes only those it uses."""
        uses = {name: result[0] for name, result in self._results.items()}
        index = _encode([self._edition, self._facts, uses]).encode()
        body = b"\n".join([index, *(result[1] for result in self._results.values())])
        return b"%08x\n" % zlib.crc32(body) + body

    def _unpack(self, packed: bytes) -> tuple[dict[str, Any], dict[str, Result]]:
        checksum, _, body = packed.partition(b"\n")
        if body and checksum == b"%08x" % zlib.crc32(body):
            index, *values = body.split(b"\n")
            edition, facts, uses = json.loads(index)
            if edition == self._edition:
                return facts, {name: (uses[name], values[n]) for n, name in enumerate(uses)}
        return {}, {}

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
            self._results[name] = (list(uses), _encode(value).encode() if keep else b"")

    def _read_fact(self, name: str) -> Any:
        if name not in self._facts:
            kind, _, key = name.partition(":")
            self._facts[name] = self.unnoted(lambda: self._readers[kind](key))
        return self._facts[name]

    def _is_unchanged(self, name: str) -> bool:
        verdict = self._verdicts.get(name)
        if verdict is None:
            if name in self._old_facts:
                verdict = (
                    name.partition(":")[0] in self._readers
                    and self._read_fact(name) == self._old_facts[name]
                )
            else:
                kept = self._old_results.get(name)
                verdict = kept is not None and all(map(self._is_unchanged, kept[0]))
                if kept and verdict:
                    self._results.setdefault(name, kept)
            self._verdicts[name] = verdict
        return verdict

"""The cache as plain data: a checksum, a JSON index, then a line of JSON for each value.

The index refers to names by number, and a run decodes only the values that it uses.
"""

import json
import zlib
from collections.abc import Collection, Mapping
from typing import Any

encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
UNRECORDED = ""
"""Stands for an input with no record of its own, such as one that failed. It never holds."""


class Snapshot:
    def __init__(self, packed: bytes, edition: str) -> None:
        """Damaged data, and that of another edition, give an empty one."""
        checksum, *lines = packed.split(b"\n")
        index: Any = json.loads(lines[0]) if lines and checksum == _checksum(lines) else [None]
        names, facts, inputs = index[1:] if index[0] == edition else [list[Any]()] * 3
        results = names[len(facts) : -1]
        self.facts: dict[str, Any] = dict(zip(names, facts, strict=False))
        self.values: dict[str, bytes] = dict(zip(results, lines[1:], strict=False))
        """Each result's JSON; empty for one that only links others to their inputs."""
        self._names: list[str] = names
        self._inputs: dict[str, list[int]] = dict(zip(results, inputs, strict=True))

    def inputs(self, result: str) -> list[str]:
        return [self._names[number] for number in self._inputs[result]]


def pack(
    edition: str,
    facts: Mapping[str, Any],
    inputs: Mapping[str, Collection[str]],
    values: Mapping[str, bytes],
) -> bytes:
    names = [*facts, *inputs, UNRECORDED]
    numbers = {name: number for number, name in enumerate(names)}
    rows = [[numbers.get(name, numbers[UNRECORDED]) for name in row] for row in inputs.values()]
    index = encode([edition, names, [*facts.values()], rows]).encode()
    lines = [index, *(values[name] for name in inputs)]
    return b"\n".join([_checksum(lines), *lines])


def _checksum(lines: list[bytes]) -> bytes:
    checksum = len(lines)
    for line in lines:
        checksum = zlib.crc32(line, checksum)
    return b"%08x" % checksum

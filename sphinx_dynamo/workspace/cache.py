"""Remembers results for as long as everything that they read stays the same.

A `@fact` looks at the outside world, such as a file's modification time. A `@query` or `@stored`
function computes from facts and from other such functions, and the cache notes each call that it
makes. When a fact changes, whatever read it is computed again on its next use. If a `@stored`
result then comes out the same, the results that read it still stand.

The first argument of each such function has the cache as its `cache` attribute. Those arguments
are immutable, so there is no other place to keep a value.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import wraps
from importlib import import_module
from typing import Any, Literal, NamedTuple, cast
lazy from importlib.util import source_hash

type Key = tuple[Any, ...]
"""A function's name, then its arguments."""
type Reads = dict[int, set[Hashable] | None]
"""The entries that a result read, in order. For a table, the keys looked up; None for all."""
type Kind = Literal["fact", "query", "stored"]

READY, VALID, DOUBTED, STALE = range(4)
"""An entry is valid and in memory; valid; dependent on a stale one; or surely out of date."""
_NOTHING: Any = object()
_SECONDS_BETWEEN_FORGETTING = 3.0
"""Of computing, which is what leaves entries behind."""

FUNCTIONS: dict[str, tuple[Callable[..., Any], Kind]] = {}


class Entries(NamedTuple):
    """The contents of a cache. An entry's number is its position in the three lists."""

    keys: list[Key]
    reads: list[Reads]
    states: bytearray
    facts: dict[int, Any]
    packed: dict[int, bytes]
    """The stored results of an earlier run. Each is unpacked on first use."""


class Cache:
    """The results of one tree's queries, with what each of them read."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        """Forget everything."""
        self.entries = Entries([], [], bytearray(), {}, {})
        self.values: dict[int, Any] = {}
        self.reading: Reads = {}
        """What the running computation has read. Outside any, the entries in use."""
        self.seconds_computing = 0.0
        self.numbers: dict[Key, int] = {}
        self._readers: defaultdict[int, set[int]] | None = None
        self._unpack: Callable[[bytes], Any] = bytes
        self._running = -1
        self._forget_at = _SECONDS_BETWEEN_FORGETTING

    def get(self, key: Key) -> Any:
        """The result of a call, computed only if no valid one is remembered."""
        number = self.numbers.get(key)
        if number is None:
            number = self.number(key)
        if self.entries.states[number]:
            self.update(number)
        self.reading[number] = None
        return self.values[number]

    def number(self, key: Key) -> int:
        """The number of the entry for a call. A new entry is stale."""
        keys, reads, states, _, _ = self.entries
        number = self.numbers.setdefault(key, len(keys))
        if number == len(keys):
            keys.append(key)
            reads.append({})
            states.append(STALE)
        return number

    def update(self, number: int) -> None:
        """Make an entry's value valid, and bring it into memory."""
        states = self.entries.states
        if states[number] == DOUBTED:
            self._settle(number)
        if states[number] == VALID and self._last_value(number) is not _NOTHING:
            states[number] = READY
        else:
            self._compute(number)

    def previous(self) -> Any:
        """What the running `@stored` function returned last time, or None."""
        value = self._last_value(self._running)
        return None if value is _NOTHING else value

    def refresh(self, keys: Iterable[Key] | None = None) -> None:
        """Look at the given facts again, or at all, and doubt what read those that changed."""
        all_keys, _, states, facts, _ = self.entries
        changed = []
        for number in facts if keys is None else (self.numbers.get(key, -1) for key in keys):
            if number in facts:
                name, *arguments = all_keys[number]
                value = _function(name)[0](*arguments)
                if value != facts[number]:
                    changed.append(number)
                facts[number] = self.values[number] = value
        doubted = list({reader for number in changed for reader in self._readers_of(number)})
        for reader in doubted:
            states[reader] = STALE
        for number in doubted:
            for reader in self._readers_of(number):
                if states[reader] < DOUBTED:
                    states[reader] = DOUBTED
                    doubted.append(reader)

    def restore(self, entries: Entries, unpack: Callable[[bytes], Any]) -> None:
        """Start from the entries of an earlier run."""
        self.entries, self._unpack = entries, unpack
        self.numbers = dict(zip(entries.keys, range(len(entries.keys)), strict=True))
        self.refresh()

    def used(self) -> tuple[Entries, dict[int, Any]]:
        """The entries in use and all that those read, numbered anew, and their values."""
        keys, reads, states, facts, packed = self.entries
        numbers = {old: new for new, old in enumerate(self.reading)}
        kept = list(numbers)
        for old in kept:
            for read in reads[old]:
                if read not in numbers:
                    numbers[read] = len(kept)
                    kept.append(read)

        def renumbered[V](mapping: dict[int, V]) -> dict[int, V]:
            return {numbers[old]: value for old, value in mapping.items() if old in numbers}

        return Entries(
            [keys[old] for old in kept],
            [renumbered(reads[old]) for old in kept],
            bytearray(states[old] for old in kept),
            renumbered(facts),
            renumbered(packed),
        ), renumbered(self.values)

    def forget_unused(self) -> None:
        """Now and then, drop the entries that have not been in use since the last time."""
        if self.seconds_computing >= self._forget_at:
            self._forget_at = self.seconds_computing + _SECONDS_BETWEEN_FORGETTING
            self.entries, self.values = self.used()
            self.numbers = {key: number for number, key in enumerate(self.entries.keys)}
            self.reading, self._readers = {}, None

    def adopt(self, other: Entries, unpack: Callable[[bytes], Any]) -> None:
        """Take the results of another process, unless the two saw different facts."""
        _, reads, states, facts, packed = self.entries
        numbers = [self.number(key) for key in other.keys]
        if any(facts.get(numbers[n], value) != value for n, value in other.facts.items()):
            return
        self._unpack, self._readers = unpack, None
        for theirs, ours in enumerate(numbers):
            if states[ours] == STALE:
                reads[ours] = {numbers[n]: keys for n, keys in other.reads[theirs].items()}
                states[ours] = other.states[theirs]
                if theirs in other.facts:
                    facts[ours] = self.values[ours] = other.facts[theirs]
                elif theirs in other.packed:
                    packed[ours] = other.packed[theirs]

    def _last_value(self, number: int) -> Any:
        if number not in self.values and number in self.entries.packed:
            self.values[number] = self._unpack(self.entries.packed[number])
        return self.values.get(number, _NOTHING)

    def _settle(self, number: int) -> None:
        """Find out whether a doubted entry is valid or stale, by updating what it read."""
        _, reads, states, _, _ = self.entries
        outer, self.reading = self.reading, {}
        try:
            for read in reads[number]:
                if states[read] == DOUBTED:
                    self._settle(read)
                if states[read] == STALE:
                    self._compute(read)
                if states[number] == STALE:
                    return
            states[number] = VALID
        except Exception:  # computing it again raises this where it can be handled
            states[number] = STALE
        finally:
            self.reading = outer

    def _compute(self, number: int) -> None:
        keys, reads, states, facts, packed = self.entries
        name, *arguments = keys[number]
        function, kind = _function(name)
        outer, outer_number, start = self.reading, self._running, time.perf_counter()
        own = self.reading = dict[int, Any]()
        self._running, was_stale = number, states[number] == STALE
        try:
            value = function(*arguments)
        except BaseException:
            outer.update(dict.fromkeys(own))  # whoever handles the failure depends on its causes
            raise
        finally:
            self.reading, self._running = outer, outer_number
        if outer_number < 0:
            self.seconds_computing += time.perf_counter() - start
        if was_stale and (reads[number] or number in self.values):
            old = self._last_value(number) if kind == "stored" else _NOTHING
            self._mark_readers_stale(number, old, value)
        self.values[number], reads[number], states[number] = value, own, READY
        packed.pop(number, None)
        if kind == "fact":
            facts[number] = value
        if self._readers is not None:
            for read in own:
                self._readers[read].add(number)

    def _mark_readers_stale(self, number: int, old: Any, new: Any) -> None:
        changed = None
        if isinstance(old, dict) and isinstance(new, dict):
            if old == new and list(old) == list(new):
                return
            changed = {k for k in old | new if old.get(k, _NOTHING) != new.get(k, _NOTHING)}
        elif old == new:
            return
        for reader in self._readers_of(number):
            looked_up = self.entries.reads[reader][number]
            if changed is None or looked_up is None or not changed.isdisjoint(looked_up):
                self.entries.states[reader] = STALE

    def _readers_of(self, number: int) -> list[int]:
        reads = self.entries.reads
        if self._readers is None:
            self._readers = readers = defaultdict[int, set[int]](set)
            for reader, own in enumerate(reads):
                for read in own:
                    readers[read].add(reader)
        return [reader for reader in self._readers.get(number, ()) if number in reads[reader]]


class Table[K, V](Mapping[K, V]):
    """A `@table` function's dictionary. Who looks up a key depends on that key alone."""

    __slots__ = ("_cache", "_key")

    def __init__(self, cache: Cache, key: Key) -> None:
        self._cache, self._key = cache, key

    def _for_key(self, key: object) -> dict[K, V]:
        cache = self._cache
        number = cache.numbers.get(self._key) or cache.number(self._key)
        if cache.entries.states[number]:
            cache.update(number)
        if number not in cache.reading:
            cache.reading[number] = {key}
        elif (looked_up := cache.reading[number]) is not None:
            looked_up.add(key)
        return cache.values[number]  # type: ignore[no-any-return]

    def _whole(self) -> dict[K, V]:
        return cast("dict[K, V]", self._cache.get(self._key))

    def __contains__(self, key: object) -> bool:
        return key in self._for_key(key)

    def __getitem__(self, key: K) -> V:
        return self._for_key(key)[key]

    def get(self, key: Any, default: Any = None) -> Any:
        return self._for_key(key).get(key, default)

    def items(self) -> Any:
        return self._whole().items()

    def __iter__(self) -> Iterator[K]:
        return iter(self._whole())

    def __len__(self) -> int:
        return len(self._whole())


def fact[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that looks at the outside world. It calls no other cached function."""
    return _cached(function, "fact")


def query[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Remember a function's result in this process. Its arguments are positional and plain."""
    return _cached(function, "query")


def stored[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Like `query`, and kept between runs. The result is made of builtins and named tuples."""
    return _cached(function, "stored")


def table[**P, K, V](function: Callable[P, dict[K, V]]) -> Callable[P, Mapping[K, V]]:
    """Like `stored` for a dictionary, which is computed when a key is first looked up."""
    name = _register(function, "stored")

    def view(*arguments: Any) -> Table[K, V]:
        return Table(arguments[0].cache, (name, *arguments))

    return cast("Callable[P, Mapping[K, V]]", wraps(function)(view))


def digest(text: str) -> str:
    """A short text that stands for a long one. hashlib would take milliseconds to import."""
    return source_hash(text.encode(errors="surrogatepass")).hex()


def key_of(function: Callable[..., object], *arguments: object) -> Key:
    """The key of a call, as `Cache.refresh` takes it."""
    return f"{function.__module__}:{function.__qualname__}", *arguments


def _register(function: Callable[..., object], kind: Kind) -> str:
    name: str = key_of(function)[0]
    FUNCTIONS[name] = function, kind
    return name


def _cached(function: Callable[..., object], kind: Kind) -> Callable[..., Any]:
    prefix = (_register(function, kind),)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return arguments[0].cache.get(prefix + arguments)

    return call


def _function(name: str) -> tuple[Callable[..., Any], Kind]:
    if name not in FUNCTIONS and name.startswith("sphinx_dynamo."):
        import_module(name.partition(":")[0])
    return FUNCTIONS[name]

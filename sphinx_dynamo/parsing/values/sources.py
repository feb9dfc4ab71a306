"""Reads a cell's value from the file that is the source of truth for it."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
lazy import tomllib

lazy import regex

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.spelling import did_you_mean
from sphinx_dynamo.parsing.values.requirements import pins_in_pyproject, pins_of, requirement_lines
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES, parse_yaml, plain
from sphinx_dynamo.project import Project

PATTERN_SECONDS = 2.0
_SHOWN_VALUES = 5
_INCLUDE = re.compile(r"(?:-r|--requirement)[ =]*(\S+)")


class Query(NamedTuple):
    file: str
    requirement: str | None = None
    key: str | None = None
    pattern: str | None = None


class NoValue(Exception):
    def __init__(self, field: str, message: str) -> None:
        """`field` is the key of the cell that is at fault."""
        super().__init__(message)
        self.field = field


class SourceValues:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.files: set[str] = set()
        """Every file that was asked for, whether it exists or not."""
        self._answers: dict[Query, list[str] | NoValue] = {}

    def values(self, query: Query) -> list[str]:
        """One value, or several where a key holds a list. Raises NoValue."""
        if query not in self._answers:
            try:
                self._answers[query] = self._look_up(query)
            except NoValue as error:
                self._answers[query] = error
        if isinstance(answer := self._answers[query], NoValue):
            raise answer.with_traceback(None)
        return answer

    def _look_up(self, query: Query) -> list[str]:
        path = paths.join("", query.file.replace("\\", "/"))
        if query.pattern is not None and query.key is None and query.requirement is None:
            return [_only("pattern", self._matches(path, query.pattern), "the pattern", path)]
        if query.pattern is None and query.requirement is not None:
            return [self._pin(path, query.requirement, query.key)]
        if query.pattern is None and query.key is not None:
            return self._scalars(path, query.key)
        raise NoValue("from", "from needs one of requirement, key and pattern")

    def _text(self, path: str) -> str:
        tree = self._project.tree
        real = tree.real(path)
        if paths.is_outside(real) or ".git" in real.lower().split("/"):
            raise NoValue("from", f"{path} is not a file of the repository, so it is not read")
        self.files.add(path)
        if tree.kind(path) != "file":
            hint = did_you_mean(path, tree.files_under(""))
            raise NoValue("from", f"no such file from the repository's root: {path}{hint}")
        try:
            return self._project.cache.once(
                f"matrix-source:{path}", lambda: tree.read_text(path).replace("\r\n", "\n")
            )
        except InputError as error:
            raise NoValue("from", error.findings[0].message) from error

    def _documents(self, path: str) -> list[Any]:
        text = self._text(path)
        try:
            return self._project.cache.once(f"matrix-data:{path}", lambda: _parse(text, path))
        except InputError as error:
            fault = error.findings[0]
            raise NoValue("from", f"{path}:{fault.line}: {fault.message}") from error
        except (ValueError, RecursionError) as error:
            raise NoValue("from", f"{path} cannot be parsed: {error}") from error

    def _under_key(self, path: str, key: str) -> list[Any]:
        documents = self._documents(path)
        found = [value for document in documents for value in _follow(document, key)]
        if not found:
            known = [name for document in documents for name in _keys_near(document, key)]
            raise NoValue("key", f"{path} has no key {key}{did_you_mean(key, known)}")
        return found

    def _scalars(self, path: str, key: str) -> list[str]:
        found = [v if isinstance(v, list) else [v] for v in self._under_key(path, key)]
        if any(isinstance(item, (dict, list)) for items in found for item in items):
            raise NoValue("key", f"{key} in {path} is neither a value nor a list of values")
        lists = [[_spelling(item) for item in items if item not in (None, "")] for items in found]
        _only("key", [", ".join(values) for values in lists], key, path)
        return next(filter(None, lists))

    def _pin(self, path: str, name: str, key: str | None) -> str:
        if key is not None:
            pins = pins_of(self._under_key(path, key))
        elif paths.suffix(path) == ".toml":
            pins = pins_in_pyproject(self._documents(path)[0])
        else:
            pins = pins_of(self._requirements(path))
        if name not in pins:
            hint = did_you_mean(name, pins.names)
            raise NoValue("requirement", f"{path} does not require {name}{hint}")
        if not any(pins[name]):
            raise NoValue("requirement", f"{path} requires {name} without a version")
        hint = "; add key: to name one list" if paths.suffix(path) == ".toml" and not key else ""
        return _only("requirement", pins[name], name, path, hint)

    def _requirements(self, path: str) -> list[str]:
        files, lines = [path], []
        for file in files:
            for line in requirement_lines(self._text(file)):
                if not (include := _INCLUDE.fullmatch(line)):
                    lines.append(line)
                elif "://" not in include[1]:
                    included = self._project.tree.real(paths.join(paths.parent(file), include[1]))
                    files += [included] if included not in files else []
        return lines

    def _matches(self, path: str, pattern: str) -> list[str]:
        text = self._text(path)
        try:
            compiled = regex.compile(pattern, regex.MULTILINE)
        except (regex.error, RecursionError, OverflowError) as error:
            raise NoValue("pattern", f"bad regular expression: {error}") from error
        if compiled.groups > 1:
            message = "a pattern may have one group, the value; write the others as (?:…)"
            raise NoValue("pattern", message)
        try:
            found = compiled.findall(text, timeout=PATTERN_SECONDS)
        except (TimeoutError, MemoryError) as error:
            message = f"the pattern takes too long on {path}; look for nested repeats, as in (a+)+"
            raise NoValue("pattern", message) from error
        return [" ".join(value.split()) for value in found]


def _only(field: str, values: list[str], what: str, path: str, hint: str = "") -> str:
    different = list(dict.fromkeys(filter(None, values)))
    if not different:
        raise NoValue(field, f"{what} gives no value in {path}")
    if len(different) > 1:
        shown = " and ".join(value[:60] for value in different[:_SHOWN_VALUES])
        raise NoValue(field, f"{what} gives {len(different)} values in {path}: {shown}{hint}")
    return different[0]


def _parse(text: str, path: str) -> list[Any]:
    """Decimals stay as written, so that 1.20 is not 1.2."""
    suffix = paths.suffix(path)
    if suffix == ".toml":
        return [tomllib.loads(text, parse_float=str)]
    if suffix == ".json":
        return [json.loads(text, parse_float=str, parse_int=str)]
    if suffix in YAML_SUFFIXES:
        return [plain(document) for document in parse_yaml(text, path)]
    raise NoValue("key", f"key reads .toml, .yaml, .yml and .json files; use pattern for {path}")


def _spelling(value: Any) -> str:
    return json.dumps(value) if isinstance(value, bool) else " ".join(str(value).split())


def _children(data: Any) -> dict[str, Any]:
    if isinstance(data, list):
        return {str(index): item for index, item in enumerate(data)}
    return data if isinstance(data, dict) else {}


def _follow(data: Any, key: str) -> Iterator[Any]:
    """A name may itself hold dots, as `app.kubernetes.io/version` does."""
    children = _children(data)
    if key in children:
        yield children[key]
    for dot in re.finditer(r"\.", key):
        if key[: dot.start()] in children:
            yield from _follow(children[key[: dot.start()]], key[dot.end() :])


def _keys_near(data: Any, key: str) -> list[str]:
    """`key` with its first wrong step replaced by each step that exists there."""
    step, dot, rest = key.partition(".")
    children = _children(data)
    if step in children and rest:
        return [f"{step}.{name}" for name in _keys_near(children[step], rest)]
    return [name + dot + rest for name in children]

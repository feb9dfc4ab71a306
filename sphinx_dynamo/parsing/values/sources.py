"""Reads a value from the file that is the source of truth for it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

lazy import regex

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError, Place
from sphinx_dynamo.model.spelling import did_you_mean
from sphinx_dynamo.parsing.values import requirements
from sphinx_dynamo.parsing.values.data import DATA_SUFFIXES, Data, parse_data
from sphinx_dynamo.parsing.values.requirements import Requirement
from sphinx_dynamo.workspace.cache import query
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.parsing.values.python import parse_python

SELECTORS = ("requirement", "key", "pattern", "symbol")
PATTERN_SECONDS = 2.0
_SHOWN_VALUES = 5
_INCLUDE = re.compile(r"(-r|--requirement|-c|--constraint)[ =]*(\S+)")


class Source(NamedTuple):
    """What an author writes as `from` and one selector. `requirement` may come with `key`."""

    file: str
    requirement: str | None = None
    key: str | None = None
    pattern: str | None = None
    symbol: str | None = None

    @property
    def path(self) -> str:
        return paths.join("", self.file.replace("\\", "/"))


class Value(NamedTuple):
    text: str
    place: Place


class SourceError(Exception):
    def __init__(self, field: str, message: str, is_absent: bool = False) -> None:
        """`field` is `from` or the selector at fault. `is_absent`: the value is just not there."""
        super().__init__(message)
        self.field, self.is_absent = field, is_absent


def read_value(tree: Tree, source: Source) -> Value:
    """The one value that a source gives. Raises SourceError."""
    values = read_values(tree, source)
    if len(values) > 1:
        field = "symbol" if source.symbol else "key"
        name = source.symbol or source.key
        raise SourceError(field, f"{name} in {source.path} is a list; {name}.0 is its first value")
    return values[0]


def read_values(tree: Tree, source: Source) -> tuple[Value, ...]:
    """One value, or several where a key or symbol holds a list. Raises SourceError."""
    if isinstance(answer := _answer(tree, source), SourceError):
        raise answer.with_traceback(None)
    return answer


@query
def _answer(tree: Tree, source: Source) -> tuple[Value, ...] | SourceError:
    """Failures are remembered too: many cells may share one slow pattern."""
    try:
        if source.requirement is not None and source.pattern is source.symbol is None:
            return (_version(tree, source.path, source.requirement, source.key),)
        found = select(tree, source)
        if source.pattern is not None:
            matches = (Value(match.text, match.place) for match in found)
            return (_only("pattern", matches, "the pattern", source.path),)
        field = "symbol" if source.symbol else "key"
        return values_of(found, field, source.symbol or source.key or "", source.path)
    except SourceError as error:
        return error


def select(tree: Tree, source: Source) -> list[Data]:
    """All that a `key`, `symbol` or `pattern` finds. Raises SourceError."""
    match source:
        case (_, None, str(key), None, None):
            return _under(documents(tree, source.path), "key", key, source.path)
        case (_, None, None, str(pattern), None):
            return _matches(_text(tree, source.path), pattern, source.path)
        case (_, None, None, None, str(symbol)):
            return _under(_parsed(tree, source.path, True), "symbol", symbol, source.path)
    raise SourceError("from", "from needs one of requirement, key, pattern and symbol")


def values_of(found: list[Data], field: str, name: str, path: str) -> tuple[Value, ...]:
    """The value or list of values that all of `found` agree on. Raises SourceError."""
    lists = []
    for data in found:
        items = list(data.children.values()) if data.kind == "list" else [data]
        for item in items:
            require_literal(item, field, name)
            if item.kind != "value" and not item.text:
                raise SourceError(
                    field, f"{name} in {path} is neither a value nor a list of values"
                )
        lists.append(tuple(Value(item.text, item.place) for item in items if item.text))
    joined = (
        Value(", ".join(v.text for v in values), values[0].place) for values in lists if values
    )
    _only(field, joined, name, path)
    return next(filter(None, lists))


def require_literal(data: Data, field: str, name: str) -> None:
    if data.kind == "computed":
        where = f"{data.place.path}:{data.place.line}"
        message = f"{name} is computed at {where}, and code is never run; read it with a pattern"
        raise SourceError(field, message)


def documents(tree: Tree, path: str) -> list[Data]:
    """The documents of a TOML, YAML or JSON file. Raises SourceError."""
    if paths.suffix(path) not in DATA_SUFFIXES:
        _text(tree, path)  # a missing file is the first fault
        other = "symbol" if paths.suffix(path) == ".py" else "pattern"
        message = f"key reads .toml, .yaml, .yml and .json files; use {other} for {path}"
        raise SourceError("key", message)
    return _parsed(tree, path, False)


@query
def _text(tree: Tree, path: str) -> str:
    real = tree.real(path)
    if paths.is_outside(real) or ".git" in real.lower().split("/"):
        raise SourceError("from", f"{path} is not a file of the repository, so it is not read")
    if tree.kind(path) != "file":
        hint = did_you_mean(path, tree.files_under(""))
        raise SourceError("from", f"no such file from the repository's root: {path}{hint}", True)
    try:
        return tree.read_text(path).replace("\r\n", "\n")
    except InputError as error:
        raise SourceError("from", error.findings[0].message) from error


@query
def _parsed(tree: Tree, path: str, is_python: bool) -> list[Data]:
    text = _text(tree, path)
    try:
        return [parse_python(text, path)] if is_python else parse_data(text, path)
    except InputError as error:
        fault = error.findings[0]
        raise SourceError("from", f"{path}:{fault.line}: {fault.message}") from error
    except (ValueError, SyntaxError, RecursionError) as error:
        raise SourceError("from", f"{path} cannot be parsed: {error}") from error


def _under(roots: list[Data], field: str, name: str, path: str) -> list[Data]:
    if found := [data for root in roots for data in root.under(name)]:
        return found
    hint = did_you_mean(name, [known for root in roots for known in root.keys_like(name)])
    raise SourceError(field, f"{path} has no {field} {name}{hint}", True)


def _version(tree: Tree, path: str, name: str, key: str | None) -> Value:
    wanted: Iterable[Requirement]
    if key is None and paths.suffix(path) != ".toml":
        listed = list(_requirements_file(tree, path))
        wanted = [requirement for requirement, is_constraint in listed if not is_constraint]
        constraints = [requirement for requirement, is_constraint in listed if is_constraint]
        overrides = []
    else:
        roots = documents(tree, path)
        if key is None:
            wanted = list(requirements.pyproject_requirements(roots[0]))
        else:
            wanted = list(requirements.requirements_in(_under(roots, "key", key, path)))
        constraints, overrides = (
            list(requirements.requirements_in(x for root in roots for x in root.under(uv_list)))
            for uv_list in ("tool.uv.constraint-dependencies", "tool.uv.override-dependencies")
        )

    def own(among: Iterable[Requirement]) -> list[Requirement]:
        return [each for each in among if each.name == requirements.package_name(name)]

    found = requirements.constrained(own(overrides) or own(wanted), own(constraints))
    if not found:
        hint = did_you_mean(name, {requirement.name for requirement in wanted})
        raise SourceError("requirement", f"{path} does not require {name}{hint}", True)
    if not any(requirement.version for requirement in found):
        raise SourceError("requirement", f"{path} requires {name} without a version")
    hint = "; add key: to name one list" if paths.suffix(path) == ".toml" and not key else ""
    return _only("requirement", (Value(r.version, r.place) for r in found), name, path, hint)


def _requirements_file(tree: Tree, path: str) -> Iterator[tuple[Requirement, bool]]:
    """Each requirement of a file and of those that it names, and whether it is a constraint."""
    files = [(path, False)]
    for file, is_constraint in files:
        for number, line in requirements.requirement_lines(_text(tree, file)):
            if not (include := _INCLUDE.fullmatch(line)):
                for requirement in requirements.parse_requirement(line, Place(file, number)):
                    yield requirement, is_constraint
            elif "://" not in include[2]:
                included = tree.real(paths.join(paths.parent(file), include[2]))
                entry = (included, include[1] in ("-c", "--constraint"))
                files += [entry] if entry not in files else []


def has_group(pattern: str) -> bool:
    """Raises SourceError."""
    return _compiled(pattern).groups > 0


def _compiled(pattern: str) -> regex.Pattern[str]:
    try:
        compiled = regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, OverflowError) as error:
        raise SourceError("pattern", f"bad regular expression: {error}") from error
    if compiled.groups > 1:
        message = "a pattern may have one group, the value; write the others as (?:…)"
        raise SourceError("pattern", message)
    return compiled


def _matches(text: str, pattern: str, path: str) -> list[Data]:
    compiled = _compiled(pattern)
    found, line, counted, group = [], 1, 0, compiled.groups
    try:
        for match in list(compiled.finditer(text, timeout=PATTERN_SECONDS)):
            if value := " ".join((match[group] or "").split()):
                start = match.start(group)
                line, counted = line + text.count("\n", counted, start), start
                place = Place(path, line, start - text.rfind("\n", 0, start))
                found.append(Data("value", place, value))
    except (TimeoutError, MemoryError) as error:
        message = f"the pattern takes too long on {path}; look for nested repeats, as in (a+)+"
        raise SourceError("pattern", message) from error
    return found


def _only(field: str, values: Iterable[Value], what: str, path: str, hint: str = "") -> Value:
    different: dict[str, Value] = {}
    for value in values:
        if value.text:
            different.setdefault(value.text, value)
    if not different:
        raise SourceError(field, f"{what} gives no value in {path}", True)
    if len(different) > 1:
        shown = " and ".join(text[:60] for text in list(different)[:_SHOWN_VALUES])
        raise SourceError(field, f"{what} gives {len(different)} values in {path}: {shown}{hint}")
    return different.popitem()[1]

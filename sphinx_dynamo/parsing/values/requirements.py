"""The versions that a `pyproject.toml` or a requirements file asks for."""

import re
from collections.abc import Iterator
from typing import Any

lazy from packaging.requirements import InvalidRequirement, Requirement
lazy from packaging.utils import canonicalize_name

_LISTS = (
    "project.dependencies",
    "project.optional-dependencies",
    "dependency-groups",
    "build-system.requires",
    "tool.uv.dev-dependencies",
)
_COMMENT = re.compile(r"(?:^|\s)#.*")


class Pins:
    """The versions of each package, however its name is spelt. No version is ""."""

    def __init__(self) -> None:
        self._versions: dict[str, list[str]] = {}

    @property
    def names(self) -> list[str]:
        return list(self._versions)

    def __contains__(self, name: str) -> bool:
        return _canonical(name) in self._versions

    def __getitem__(self, name: str) -> list[str]:
        return self._versions[_canonical(name)]

    def add(self, name: str, version: str) -> None:
        self._versions.setdefault(_canonical(name), []).append(version)

    def add_requirement(self, line: str) -> None:
        try:
            requirement = Requirement(line)
        except InvalidRequirement:  # an option, a path or a URL
            return
        clauses = sorted(requirement.specifier, key=lambda c: (c.operator[0] != ">", str(c)))
        exact = [clause.version for clause in clauses if clause.operator in ("==", "===")]
        is_pinned = len(exact) == 1 and not (exact[0].endswith("*") and len(clauses) > 1)
        self.add(requirement.name, exact[0] if is_pinned else ",".join(map(str, clauses)))


def pins_of(requirements: Any) -> Pins:
    """From requirement strings in any nest of lists and tables."""
    pins = Pins()
    for line in _strings(requirements):
        pins.add_requirement(line)
    return pins


def pins_in_pyproject(data: dict[str, Any]) -> Pins:
    pins = pins_of([_table(data, key) for key in _LISTS])
    poetry = _table(data, "tool.poetry")
    groups = _table(poetry, "group")
    for group in (poetry, *(groups.values() if isinstance(groups, dict) else ())):
        wanted = _table(group, "dependencies")
        for name, value in wanted.items() if isinstance(wanted, dict) else ():
            for choice in value if isinstance(value, list) else [value]:
                version = choice.get("version", "") if isinstance(choice, dict) else choice
                pins.add(name, "" if version == "*" else str(version).removeprefix("=="))
    return pins


def requirement_lines(text: str) -> Iterator[str]:
    """The logical lines of a requirements file, without comments and hashes."""
    for line in text.replace("\\\n", "").split("\n"):
        yield re.split(r"\s--", _COMMENT.sub("", line).strip())[0].strip()


def _canonical(name: str) -> str:
    return canonicalize_name(name.partition("[")[0].strip())


def _table(data: Any, key: str) -> Any:
    for step in key.split("."):
        data = data.get(step) if isinstance(data, dict) else None
    return data


def _strings(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict):
        yield from _strings([value for key, value in data.items() if key != "include-group"])
    elif isinstance(data, list):
        for item in data:
            yield from _strings(item)

"""The versions that a `pyproject.toml` or a requirements file asks for."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

lazy from packaging.requirements import InvalidRequirement
lazy from packaging.requirements import Requirement as ParsedRequirement
lazy from packaging.specifiers import InvalidSpecifier, SpecifierSet
lazy from packaging.utils import canonicalize_name

from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.parsing.values.data import Data

_LISTS = (
    "project.dependencies",
    "project.optional-dependencies",
    "dependency-groups",
    "build-system.requires",
    "tool.uv.dev-dependencies",
)
_COMMENT = re.compile(r"(?:^|\s)#.*")


class Requirement(NamedTuple):
    name: str
    """In its canonical spelling."""
    specifier: str
    place: Place

    @property
    def version(self) -> str:
        """`1.2` for `==1.2`, any other range whole, and nothing where any version will do."""
        try:
            specifiers = SpecifierSet(self.specifier)
        except InvalidSpecifier:  # Poetry's `^3.1`
            return self.specifier
        clauses = sorted(specifiers, key=lambda clause: (clause.operator[0] != ">", str(clause)))
        exact = {clause.version for clause in clauses if clause.operator in ("==", "===")}
        is_pinned = len(exact) == 1 and not (min(exact).endswith("*") and len(clauses) > 1)
        return exact.pop() if is_pinned else ",".join(dict.fromkeys(map(str, clauses)))


def package_name(name: str) -> str:
    return canonicalize_name(name.partition("[")[0].strip())


def parse_requirement(line: str, place: Place) -> Iterator[Requirement]:
    """Nothing for an option, a path or a URL."""
    try:
        parsed = ParsedRequirement(line)
    except InvalidRequirement:
        return
    yield Requirement(package_name(parsed.name), str(parsed.specifier), place)


def requirements_in(nest: Iterable[Data]) -> Iterator[Requirement]:
    """From the requirement strings in any nest of lists and tables."""
    for data in nest:
        yield from parse_requirement(data.text, data.place)
        yield from requirements_in(v for key, v in data.children.items() if key != "include-group")


def pyproject_requirements(root: Data) -> Iterator[Requirement]:
    yield from requirements_in(data for key in _LISTS for data in root.under(key))
    groups = [group for x in root.under("tool.poetry.group") for group in x.children.values()]
    for group in (*root.under("tool.poetry"), *groups):
        for table in group.under("dependencies"):
            for name, wanted in table.children.items():
                for choice in wanted.children.values() if wanted.kind == "list" else [wanted]:
                    version = choice.children.get("version", choice)
                    specifier = "" if version.text == "*" else version.text
                    yield Requirement(package_name(name), specifier, version.place)


def constrained(wanted: list[Requirement], constraints: list[Requirement]) -> list[Requirement]:
    """One package's requirements, each narrowed by each constraint on it."""
    if not wanted or not constraints:
        return wanted or constraints
    return [
        limit._replace(specifier=",".join(filter(None, (own.specifier, limit.specifier))))
        for own in wanted
        for limit in constraints
    ]


def requirement_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each logical line of a requirements file, with its number, less comments and hashes."""
    number = 1
    for line in re.split(r"(?<!\\)\n", text):
        yield (
            number,
            re.split(r"\s--", _COMMENT.sub("", line.replace("\\\n", "")).strip())[0].strip(),
        )
        number += line.count("\n") + 1

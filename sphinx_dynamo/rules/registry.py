"""Where rules are declared, and the checks that find them are registered.

Every module of this package is loaded, so a new rule needs only a module of its own. The manual's
reference, SARIF and `sphinx-dynamo rules` are made from the declarations.
"""

import os
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import NamedTuple

from sphinx_dynamo.links.sources import ResolvedSource
from sphinx_dynamo.model.finding import Finding, Unchecked, Verified
from sphinx_dynamo.model.site_index import SiteIndex
from sphinx_dynamo.sites.docs import Docs

type Result = Finding | Unchecked | Verified
type SourceCheck = Callable[[Docs, ResolvedSource], Iterable[Result]]
type SiteCheck = Callable[[Docs, SiteIndex], Iterable[Result]]
type ProjectCheck = Callable[[Docs], Iterable[Result]]


class Rule(NamedTuple):
    name: str
    level: str
    summary: str
    example: str
    """A case that the rule reports."""
    fix: str
    """What to do about it."""
    is_occasional: bool = False
    """Whether only some runs can find it: a build, or one with a commit to compare with."""


class Registry(NamedTuple):
    rules: dict[str, Rule]
    source_checks: list[SourceCheck]
    site_checks: dict[str, SiteCheck]
    project_checks: dict[str, ProjectCheck]


_REGISTRY = Registry({}, [], {}, {})


def declare(
    name: str, level: str, summary: str, *, example: str, fix: str, is_occasional: bool = False
) -> str:
    """Declare a rule, and return its name for use in findings."""
    _REGISTRY.rules[name] = Rule(name, level, summary, example, fix, is_occasional)
    return name


def each_source[F: SourceCheck](check: F) -> F:
    """Run a check on every page and every other file that is read."""
    _REGISTRY.source_checks.append(check)
    return check


def each_site[F: SiteCheck](check: F) -> F:
    """Run a check on every site, and on the repository as its host shows it."""
    _REGISTRY.site_checks[f"{check.__module__}.{check.__name__}"] = check
    return check


def whole_project[F: ProjectCheck](check: F) -> F:
    """Run a check once."""
    _REGISTRY.project_checks[f"{check.__module__}.{check.__name__}"] = check
    return check


@cache
def registry() -> Registry:
    """All rules and checks."""
    for file in sorted(os.listdir(os.path.dirname(__file__))):
        if file.endswith(".py") and not file.startswith("_"):
            import_module(f"{__package__}.{file.removesuffix('.py')}")
    return _REGISTRY


@cache
def all_rules() -> dict[str, Rule]:
    """Each rule by its name, in alphabetical order."""
    return dict(sorted(registry().rules.items()))

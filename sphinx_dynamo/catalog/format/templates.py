"""The commands that authors write, in which `{{ deploy.asset }}` stands for that field."""

import re
import shlex
from collections.abc import Iterator, Sequence

from sphinx_dynamo.catalog.format.entries import Fields, Target, Value, is_command
from sphinx_dynamo.catalog.format.loading import Catalog
from sphinx_dynamo.model.finding import Finding
from sphinx_dynamo.model.spelling import did_you_mean
lazy from sphinx_dynamo.parsing.shell import parse_shell

SECTIONS = ("deploy", "smoke-test", "benchmark", "clean-up")
_FIELD = re.compile(r"\{\{ *(?!(?:end|else) *\})([^\W\d][\w.-]*) *\}\}")
"""Go's templates, as in `docker ps --format '{{.Names}}'`, are left alone."""


def scopes_of(catalog: Catalog, target: Target) -> list[Fields]:
    """Where a target's commands and their fields are looked up, nearest first."""
    inherited = {"hf_id": "model.hf_id", "precision": "model.precision"}
    aliases = {
        alias: values
        for own, shared in inherited.items()
        if (values := target.flat.get(own) or target.recipe.flat.get(shared))
        for alias in (own, shared)
    }
    aliases |= {f"recipe.{key}": values for key, values in target.recipe.flat.items()}
    return [target, Fields(target.path, aliases), target.recipe, catalog.recipes.index]


def template_of(section: str, scopes: Sequence[Fields]) -> Value | None:
    keys = [f"commands.{section}", *(["deploy.command"] if section == "deploy" else [])]
    return next((value for scope in scopes for key in keys for value in scope.values(key)), None)


def missing_fields(template: str, scopes: Sequence[Fields]) -> list[str]:
    return [name for name in _FIELD.findall(template) if not _values(name, scopes)]


def fill_in(template: str, scopes: Sequence[Fields]) -> str:
    """The template with each field's value, quoted to suit the place where it stands."""
    quotes: dict[int, str] = {}
    for command in parse_shell(template):
        words = [*command.words, *(value for a in command.assignments for value in a.values)]
        words += [r.target for r in command.redirections if r.operator not in ("<<", "<<-")]
        for part in (part for word in words for part in word.parts):
            if part.kind == "placeholder":
                quotes[part.start] = '"' if part.is_quoted else ""
            elif part.kind == "literal":
                quotes |= {part.start + field.start(): "'" for field in _FIELD.finditer(part.text)}

    def value(field: re.Match[str]) -> str:
        texts, quote = _values(field[1], scopes), quotes.get(field.start(), '"')
        if quote == "'":
            return " ".join(texts).replace("'", "'\\''")
        return re.sub(r'(?=[$`"\\])', r"\\", " ".join(texts)) if quote else shlex.join(texts)

    return _FIELD.sub(value, template)


def template_faults(catalog: Catalog) -> Iterator[Finding]:
    """A step that needs a field is left out for a target without it, unless it is `deploy`."""
    lacking: dict[tuple[Value, str], tuple[Target, list[Fields]]] = {}
    found: set[tuple[Value, str]] = set()
    is_shared = any(map(is_command, catalog.recipes.index.flat))
    for recipe in catalog.recipes.entries.values():
        for target in recipe.targets:
            if not is_shared and not any(map(is_command, (*target.flat, *recipe.flat))):
                continue
            scopes = scopes_of(catalog, target)
            for section in SECTIONS:
                if template := template_of(section, scopes):
                    for name in _FIELD.findall(template.text):
                        if not _values(name, scopes):
                            lacking.setdefault((template, name), (target, scopes))
                        elif section != "deploy":
                            found.add((template, name))
    for (template, name), (target, scopes) in lacking.items():
        if (template, name) not in found:
            hint = did_you_mean(
                name, [key for scope in scopes[:-1] for key in scope.flat if scope.flat[key]]
            )
            message = (
                f"this command uses {name}, which the target {target.id} of {target.recipe.id} "
                f"does not have{hint}"
            )
            yield template.place.finding("catalog-invalid", message, name)._replace(end=None)


def _values(name: str, scopes: Sequence[Fields]) -> list[str]:
    return next(filter(None, (scope.texts(name) for scope in scopes)), [])

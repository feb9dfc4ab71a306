"""What the catalog's directives and role ask for, and what is wrong with the request."""

import re
import shlex
from collections.abc import Collection, Sequence

from sphinx_dynamo.catalog.format.entries import Entry, Recipe, Target
from sphinx_dynamo.catalog.format.loading import Catalog, Listing, catalog_near
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.project import Project

ROLE = "role:recipe"
TARGET_SECTIONS = (
    "picker",
    "requirements",
    "deploy",
    "smoke-test",
    "benchmark",
    "results",
    "clean-up",
    "sources",
)
SECTIONS = {
    "recipe-catalog": ("cards", "table"),
    "recipe": ("summary", *TARGET_SECTIONS, "chart", "comparison", "related", "gaps"),
    "recipe-benchmark": ("summary", "arms", "results", "reproduce", "related", "gaps"),
}
_SECTION_GROUPS = {"commands": ("deploy", "smoke-test", "benchmark", "clean-up")}
OPTIONS = {
    "recipe-catalog": ("sections",),
    "recipe": ("sections", "target"),
    "recipe-benchmark": ("sections",),
    "recipe-when": (),
    ROLE: (),
}
_EXPLICIT_TITLE = re.compile(r"(.*\S)\s*<([^<>]+)>", re.S)


def refusal(use: Use, message: str, target: str = "", known: Collection[str] = ()) -> InputError:
    """With `known`, the message ends in the likely one of them, or in a few to choose from."""
    near = nearest(target, known) if known else None
    if near:
        message += f"; did you mean {near}?"
    elif 0 < len(known) <= 15:
        message += f"; choose from {', '.join(known)}"
    return InputError(use.place.finding("catalog-invalid", message, target or use.name, near))


def catalog_of(project: Project, use: Use) -> Catalog:
    """Raises InputError without findings where the index's own findings say what is wrong."""
    catalog = catalog_near(project, use.path if use.site is None else use.site)
    listing = catalog.benchmarks if use.name == "recipe-benchmark" else catalog.recipes
    if not listing.index.path:
        setting = "benchmarks" if listing is catalog.benchmarks else "catalog"
        raise refusal(
            use,
            f"{use.name.removeprefix('role:')} needs a catalog, and no index.yaml that lists "
            f"{listing.kind} was found; name its folder in the setting {setting}",
        )
    if not listing.is_readable:
        raise InputError
    for option in use.options if use.name in OPTIONS else ():
        if option not in OPTIONS[use.name]:
            raise refusal(use, f"{use.name} has no option {option}", option, OPTIONS[use.name])
    if use.name == "recipe-catalog" and use.argument:
        raise refusal(use, "recipe-catalog takes no argument", use.argument)
    return catalog


def entry_named[E: Entry](listing: Listing[E], name: str, use: Use) -> E:
    noun = listing.kind.removesuffix("s")
    if name in listing.active:
        return listing.active[name]
    if not name:
        raise refusal(use, f"{use.name} needs the id of a {noun}")
    if name in listing.deferred:
        raise refusal(use, f"the {noun} {name} is deferred, so it is not published", name)
    if name in listing.entries or name in listing.index.texts(listing.kind):
        raise InputError  # the index and the files disagree, which is reported there
    raise refusal(use, f"no {noun} has the id {name}", name, listing.active)


def target_named(recipe: Recipe, name: str, use: Use) -> Target:
    targets = {target.id: target for target in recipe.targets}
    if name not in targets:
        raise refusal(use, f"the recipe {recipe.id} has no target {name}", name, targets)
    return targets[name]


def _section_names(use: Use) -> list[str]:
    written = use.options.get("sections", "").replace(",", " ").split()
    names = [name for word in written for name in _SECTION_GROUPS.get(word, [word])]
    return list(dict.fromkeys(names)) or [name for name in SECTIONS[use.name] if name != "gaps"]


def sections_of(use: Use) -> list[str]:
    """The sections to show, in the author's order. By default all but `gaps`."""
    names = _section_names(use)
    for name in names:
        if name not in SECTIONS[use.name]:
            raise refusal(use, f"{use.name} has no section {name}", name, SECTIONS[use.name])
    return names


def shows_targets(use: Use) -> bool:
    """Whether the use gives each target of its recipe a place on the page."""
    return "target" not in use.options and any(n in TARGET_SECTIONS for n in _section_names(use))


def role_parts(catalog: Catalog, use: Use) -> tuple[str, Recipe, Target | None]:
    """The link text, recipe and target of `ID`, `ID#TARGET` or `text <ID>`."""
    explicit = _EXPLICIT_TITLE.fullmatch(use.argument.strip())
    name, _, target = (explicit[2] if explicit else use.argument).strip().partition("#")
    recipe = entry_named(catalog.recipes, name, use)
    text = explicit[1] if explicit else recipe.title
    return text, recipe, target_named(recipe, target, use) if target else None


def condition(
    catalog: Catalog, use: Use, neighbours: Sequence[Use]
) -> tuple[Recipe, list[Target], str]:
    """The recipe that a `recipe-when` is about, the targets that it means, and those in words.

    `neighbours` are the uses on its page.
    """
    clauses = _clauses(use)
    recipe = _recipe_at(catalog, use, clauses.pop("recipe", None), neighbours)
    if not clauses:
        raise refusal(use, "recipe-when needs a condition, such as gpu=B200")
    targets, words = recipe.targets, []
    for facet, values in clauses.items():
        if facet not in catalog.facets:
            raise refusal(use, f"recipe-when cannot choose by {facet}", facet, catalog.facets)
        offered = dict(term for target in recipe.targets for term in catalog.terms(target, facet))
        wanted: dict[str, str] = {}
        for value in values:
            keys = [term.key for term in catalog.vocabulary.terms(facet, value)]
            if not keys or not offered.keys() >= set(keys):
                message = f"no target of {recipe.id} has {facet}={value}"
                raise refusal(use, message, value, list(offered.values()))
            wanted |= {key: offered[key] for key in keys}
        targets = [t for t in targets if any(key in wanted for key, _ in catalog.terms(t, facet))]
        words.append(" or ".join(wanted.values()) + (" GPUs" if facet == "count" else ""))
    if not targets:
        raise refusal(use, f"no target of {recipe.id} has all of {use.argument}", use.argument)
    return recipe, targets, ", ".join(words)


def _clauses(use: Use) -> dict[str, list[str]]:
    try:
        words = shlex.split(use.argument)
    except ValueError as error:
        raise refusal(use, "recipe-when has an unclosed quote", use.argument) from error
    clauses: dict[str, list[str]] = {}
    for word in words:
        facet, _, values = word.partition("=")
        if not facet or not values.strip(","):
            raise refusal(use, f"recipe-when takes KEY=VALUE, such as gpu=B200, not {word}", word)
        clauses.setdefault(facet, []).extend(filter(None, values.split(",")))
    return clauses


def _recipe_at(
    catalog: Catalog, use: Use, named: list[str] | None, neighbours: Sequence[Use]
) -> Recipe:
    if named:
        return entry_named(catalog.recipes, named[0], use)
    shown = sorted((other for other in neighbours if other.name == "recipe"), key=lambda u: u.line)
    if not shown:
        raise refusal(use, "recipe-when needs a recipe directive on its page, or recipe=ID")
    above = [other for other in shown if other.path == use.path and other.line < use.line]
    recipe = catalog.recipes.active.get((above[-1] if above else shown[0]).argument)
    if recipe is None or not recipe.targets:
        raise InputError  # reported at that directive, or in the recipe's file
    return recipe

"""The landing page: counts, a card for each recipe, and a table of all targets."""

from collections.abc import Iterator, Sequence

from sphinx_dynamo.catalog.format.entries import Recipe, Target
from sphinx_dynamo.catalog.format.loading import Catalog
from sphinx_dynamo.catalog.format.vocabulary import quantity
from sphinx_dynamo.catalog.views.blocks import Finder, RecipeCard, RecipeCards, TargetTable
from sphinx_dynamo.catalog.views.linking import Linker
from sphinx_dynamo.catalog.views.search import search_index
from sphinx_dynamo.catalog.views.tables import (
    Column,
    bullets,
    cell,
    facet_columns,
    header_and_rows,
    labels_of,
    status_tag,
    target_name,
)
from sphinx_dynamo.views.blocks import Block, Paragraph, Section, Strong, joined


def landing_view(catalog: Catalog, linker: Linker, sections: Sequence[str]) -> Iterator[Block]:
    recipes = list(catalog.recipes.active.values())
    lines = [_card_lines(catalog, recipe) for recipe in recipes]
    counts = f"{quantity(len(recipes), 'recipe')}, {quantity(len(catalog.targets), 'target')}"
    yield Finder((counts,), search_index(catalog, recipes, lines))
    for section in sections if recipes else ():
        if section == "cards":
            pairs = zip(recipes, lines, strict=True)
            yield RecipeCards(tuple(_card(catalog, linker, *pair) for pair in pairs))
        else:
            table = _table(catalog, linker)
            yield Section("All targets", (table,)) if len(sections) > 1 else table


def _card_lines(catalog: Catalog, recipe: Recipe) -> list[list[Target]]:
    """A line is for one GPU, engine and precision, so a card pairs only what a target pairs."""
    alike: dict[tuple[str, ...], list[Target]] = {}
    for target in recipe.targets:
        kind = tuple(catalog.label(target, facet) for facet in ("gpu", "engine", "precision"))
        alike.setdefault(kind, []).append(target)
    return list(alike.values())


def _card(
    catalog: Catalog, linker: Linker, recipe: Recipe, groups: list[list[Target]]
) -> RecipeCard:
    provider = labels_of(catalog, recipe.targets[:1], "provider")
    count, description = quantity(len(recipe.targets), "target"), recipe.text("description")
    status = status_tag(recipe) if recipe.text("status") == "experimental" else ()
    lines = tuple((_hardware(catalog, group), _details(catalog, group)) for group in groups)
    blocks: list[Block] = [Paragraph(joined([cell(provider), (count,), status], " · "))]
    if description:
        blocks.append(Paragraph((description,)))
    blocks += bullets(
        joined([(Strong((gpus,)),) if gpus else (), cell(rest)], " · ") for gpus, rest in lines
    )
    link = linker.link(recipe.title, recipe)
    return RecipeCard(
        recipe.title, link, tuple(blocks), provider, status, description, lines, count
    )


def _hardware(catalog: Catalog, targets: list[Target]) -> str:
    """The GPU that the targets share, with the range of their counts."""
    gpu = catalog.label(targets[0], "gpu")
    counts = sorted({count for target in targets if (count := target.gpu_count)})
    if not counts:
        return gpu
    most = f"{counts[-1]}× {gpu}" if gpu else quantity(counts[-1], "GPU")
    return f"{counts[0]}–{most}" if len(counts) > 1 else most


def _details(catalog: Catalog, targets: list[Target]) -> str:
    facets = [f for f in catalog.vocabulary.filters if f not in ("provider", "gpu", "workload")]
    if any(target.text("precision") for target in targets[0].recipe.targets):
        facets.append("precision")
    details = " · ".join(filter(None, (labels_of(catalog, targets, facet) for facet in facets)))
    return details or labels_of(catalog, targets, "workload")


def _table(catalog: Catalog, linker: Linker) -> TargetTable:
    targets = catalog.targets
    columns: list[Column] = [
        ("Recipe", [cell(target.recipe.title) for target in targets]),
        ("Target", [target_name(linker.link(t.id, t.recipe, t), t) for t in targets]),
    ]
    facets = dict.fromkeys(["gpu", "count", *catalog.vocabulary.filters])
    columns += facet_columns(catalog, targets, [facet for facet in facets if facet != "provider"])
    return TargetTable(*header_and_rows(columns), searchable=True)

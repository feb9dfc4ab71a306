"""The landing page: counts, a card for each recipe, and a table of all targets."""

from collections.abc import Iterator, Sequence

from sphinx_dynamo.catalog.format.entries import Recipe, Target
from sphinx_dynamo.catalog.format.loading import Catalog
from sphinx_dynamo.catalog.format.vocabulary import quantity
from sphinx_dynamo.catalog.views.blocks import (
    Filter,
    Findable,
    Finder,
    RecipeCards,
    Tag,
    TargetTable,
)
from sphinx_dynamo.catalog.views.linking import Linker
from sphinx_dynamo.catalog.views.tables import (
    Column,
    bullets,
    cell,
    facet_columns,
    header_and_rows,
    target_name,
)
from sphinx_dynamo.views.blocks import (
    Block,
    Card,
    Inline,
    Paragraph,
    Section,
    Strong,
    joined,
)


def landing_view(catalog: Catalog, linker: Linker, sections: Sequence[str]) -> Iterator[Block]:
    recipes = list(catalog.recipes.active.values())
    yield _finder(catalog, recipes)
    for section in sections if recipes else ():
        if section == "cards":
            yield RecipeCards(tuple(_card(catalog, linker, recipe) for recipe in recipes))
        else:
            table = _table(catalog, linker)
            yield Section("All targets", (table,)) if len(sections) > 1 else table


def _finder(catalog: Catalog, recipes: list[Recipe]) -> Finder:
    filters = [
        Filter(facet, catalog.vocabulary.title(facet), tuple(catalog.choices(facet)))
        for facet in catalog.vocabulary.filters
        if catalog.labels(facet)
    ]
    targets = tuple(
        Findable(
            number,
            target.gpu_count,
            {f.name: [term.key for term in catalog.terms(target, f.name)] for f in filters},
            _words(catalog, target),
            target.anchor,
        )
        for number, recipe in enumerate(recipes)
        for target in recipe.targets
    )
    counts = f"{quantity(len(recipes), 'recipe')}, {quantity(len(targets), 'target')}"
    return Finder((counts,), tuple(filters), targets)


def _words(catalog: Catalog, target: Target) -> str:
    """What a search finds a target by."""
    recipe, hf_id = target.recipe, target.hf_id
    facets = (*catalog.vocabulary.filters, "technique", "model", "precision", "status", "variant")
    texts = [recipe.id, recipe.title, recipe.text("description"), target.id]
    texts += [*target.texts("techniques"), hf_id.text if hf_id else ""]
    texts += [text for facet in facets for term in catalog.terms(target, facet) for text in term]
    return " ".join(dict.fromkeys(" ".join(texts).lower().split()))


def byline(catalog: Catalog, recipe: Recipe) -> Inline:
    """The provider, the number of targets, and a warning if the recipe is experimental."""
    parts = [cell(catalog.label(target, "provider")) for target in recipe.targets[:1]]
    parts.append((quantity(len(recipe.targets), "target"),))
    if recipe.text("status") == "experimental":
        parts.append((Tag("experimental", "warning"),))
    return joined(parts, " · ")


def _card(catalog: Catalog, linker: Linker, recipe: Recipe) -> Card:
    alike: dict[tuple[str, ...], list[Target]] = {}
    for target in recipe.targets:
        kind = tuple(catalog.label(target, facet) for facet in ("gpu", "engine", "precision"))
        alike.setdefault(kind, []).append(target)
    facts = [_facts(catalog, gpu, targets) for (gpu, *_), targets in alike.items()]
    blocks: list[Block] = [Paragraph(byline(catalog, recipe))]
    blocks += [Paragraph((text,)) for text in recipe.texts("description")]
    blocks += bullets(facts)
    return Card(recipe.title, linker.link(recipe.title, recipe), tuple(blocks))


def _facts(catalog: Catalog, gpu: str, targets: list[Target]) -> Inline:
    """A line is for one GPU, engine and precision, so a card pairs only what a target pairs."""
    counts = sorted({count for target in targets if (count := target.gpu_count)})
    parts = [f"{counts[0]}–" * (len(counts) > 1) + quantity(counts[-1], "GPU")] if counts else []
    facets = [f for f in catalog.vocabulary.filters if f not in ("provider", "gpu", "workload")]
    facets += ["precision"] * any(t.text("precision") for t in targets[0].recipe.targets)
    for facet in facets:
        labels = {term.label for target in targets for term in catalog.terms(target, facet)}
        parts.append(", ".join(sorted(labels)))
    return joined([(Strong((gpu,)),) if gpu else (), *map(cell, parts)], " · ")


def _table(catalog: Catalog, linker: Linker) -> TargetTable:
    targets = catalog.targets
    columns: list[Column] = [
        ("Recipe", [cell(target.recipe.title) for target in targets]),
        ("Target", [target_name(linker.link(t.id, t.recipe, t), t) for t in targets]),
    ]
    facets = dict.fromkeys(["gpu", "count", *catalog.vocabulary.filters])
    columns += facet_columns(catalog, targets, [facet for facet in facets if facet != "provider"])
    return TargetTable(*header_and_rows(columns), searchable=True)

"""The data that the landing page's filters and search work on."""

from collections.abc import Iterable, Sequence

from sphinx_dynamo.catalog.format.entries import Recipe, Target
from sphinx_dynamo.catalog.format.loading import Catalog
from sphinx_dynamo.catalog.views.blocks import Filter, SearchIndex, SearchTarget

_EXACT = ("gpu", "engine", "topology")
"""Prose often names another target's value, as in `NVFP4 (B200) / FP8 (H200)`."""


def search_index(
    catalog: Catalog, recipes: Sequence[Recipe], lines: Sequence[Sequence[Sequence[Target]]]
) -> SearchIndex:
    """`lines` holds, for each recipe, the targets on each line of its card."""
    vocabulary = catalog.vocabulary
    filters = tuple(
        Filter(facet, vocabulary.title(facet), tuple(catalog.choices(facet)))
        for facet in vocabulary.filters
        if catalog.labels(facet)
    )
    facets = [*(facet.name for facet in filters), "technique"]
    targets = []
    for card, recipe in enumerate(recipes):
        line_of = {target.id: n for n, line in enumerate(lines[card]) for target in line}
        targets += [
            SearchTarget(
                card,
                line_of[target.id],
                target.anchor,
                target.is_recommended,
                target.gpu_count,
                {facet: [term.key for term in catalog.terms(target, facet)] for facet in facets},
                _target_text(catalog, target),
            )
            for target in recipe.targets
        ]
    texts = (_text([r.id, r.title, r.text("description"), r.text("model.name")]) for r in recipes)
    spellings = {facet: _spellings(catalog, facet) for facet in facets}
    exact = tuple(facet for facet in _EXACT if facet in facets)
    return SearchIndex(filters, tuple(targets), tuple(texts), spellings, exact)


def _spellings(catalog: Catalog, facet: str) -> dict[str, str]:
    """Only published values get their spellings listed: an alias may name a deferred recipe's."""
    labels = catalog.labels(facet)
    known = {text: key for text, key in catalog.vocabulary.known(facet).items() if key in labels}
    return known | {text: key for key, label in labels.items() for text in (key, label)}


def _target_text(catalog: Catalog, target: Target) -> str:
    labels = [catalog.label(target, facet) for facet in ("precision", "status", "variant", "badge")]
    return _text([target.id, target.hf_id.text if target.hf_id else "", *labels])


def _text(parts: Iterable[str]) -> str:
    return " ".join(dict.fromkeys(filter(None, parts)))

"""Derives from a recipe's targets the questions that tell them apart, and a name for each."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from sphinx_dynamo.catalog.format.entries import Recipe, Target
from sphinx_dynamo.catalog.format.loading import Catalog
from sphinx_dynamo.catalog.format.vocabulary import quantity

_LEADING = ("gpu", "engine", "topology", "workload", "precision")
_PLAIN = "Standard"


class Axis(NamedTuple):
    facet: str
    title: str
    values: tuple[str, ...]
    """One for each target of the recipe."""


def picker_axes(catalog: Catalog, recipe: Recipe) -> list[Axis]:
    """Axes that identify every target. None is constant, or implied by those before it."""
    targets = recipe.targets
    has_variants = any(target.text("variant") for target in targets)
    axes: list[Axis] = []
    answers: list[tuple[str, ...]] = [()] * len(targets)

    def offer(facet: str, values: list[str]) -> None:
        finer = [(*answer, value) for answer, value in zip(answers, values, strict=True)]
        if len(set(finer)) > len(set(answers)):
            axes.append(Axis(facet, catalog.vocabulary.title(facet), tuple(values)))
            answers[:] = finer

    for facet in (*_facets(catalog), *([] if has_variants else ["count"])):
        offer(facet, [catalog.label(target, facet) or "Other" for target in targets])
    ties: dict[tuple[str, ...], list[Target]] = {}
    for answer, target in zip(answers, targets, strict=True):
        ties.setdefault(answer, []).append(target)
    variants = {key: name for tie in ties.values() for key, name in _variants(catalog, tie).items()}
    offer("variant", [variants[target.id] for target in targets])
    return axes


def target_labels(
    catalog: Catalog, recipe: Recipe, always: Collection[str] = (), omit: Collection[str] = ()
) -> dict[str, str]:
    """A name for each target, by id: its hardware, and all in which the targets differ."""
    targets = recipe.targets
    axes = {axis.facet: axis.values for axis in picker_axes(catalog, recipe)}
    columns = [[hardware(catalog, target, "gpu" not in omit) for target in targets]]
    for facet in _facets(catalog):
        values = [catalog.label(target, facet) for target in targets]
        is_telling = facet in axes or (facet in ("engine", "topology") and len(set(values)) > 1)
        if (is_telling or facet in always) and facet != "gpu" and facet not in omit:
            columns.append(values)
    if "variant" in axes:
        columns.append([value if value != _PLAIN else "" for value in axes["variant"]])
    labels = [", ".join(filter(None, parts)) for parts in zip(*columns, strict=True)]
    return {target.id: label or target.id for target, label in zip(targets, labels, strict=True)}


def hardware(catalog: Catalog, target: Target, with_type: bool = True) -> str:
    count, gpu = target.gpu_count, catalog.label(target, "gpu") if with_type else ""
    if not count:
        return gpu
    return f"{count}× {gpu}" if gpu else quantity(count, "GPU")


def _facets(catalog: Catalog) -> list[str]:
    return list(dict.fromkeys([*_LEADING, *catalog.vocabulary.filters]))


def _variants(catalog: Catalog, tie: list[Target]) -> dict[str, str]:
    """Distinct names: the author's, else the techniques that differ, else the id."""
    techniques = [[term.label for term in catalog.terms(target, "technique")] for target in tie]
    shared = set(techniques[0]).intersection(*techniques)
    names = {
        target.id: target.text("variant")
        or " + ".join(name for name in own if name not in shared)
        or _PLAIN
        for target, own in zip(tie, techniques, strict=True)
    }
    uses = Counter(names.values())
    named = {key: name if uses[name] == 1 else key for key, name in names.items()}
    return named if len(set(named.values())) == len(tie) else {key: key for key in names}

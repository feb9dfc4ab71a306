"""The rows of a recipe's picker, and a name for each of its targets."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import product
from typing import NamedTuple

from sphinx_dynamo.catalog.format.entries import Recipe, Target
from sphinx_dynamo.catalog.format.loading import Catalog
from sphinx_dynamo.catalog.format.vocabulary import quantity

_LEADING = ("gpu", "engine", "topology", "workload", "precision")
_ALWAYS_ASKED = ("gpu", "engine", "topology")
_PLAIN = "Standard"


class Axis(NamedTuple):
    facet: str
    title: str
    values: tuple[tuple[str, ...], ...]
    """For each target, the answers that lead to it: two for one that runs on `H100/H200`."""


def picker_axes(catalog: Catalog, recipe: Recipe) -> list[Axis]:
    """Axes whose answers, taken together, never fit two targets.

    GPU, engine and topology are asked whenever they vary, since readers arrive with one in mind.
    Any other facet is asked only if it tells more targets apart.
    """
    targets = recipe.targets
    axes: list[Axis] = []
    ties = [targets] if targets else []

    def offer(facet: str, values: list[tuple[str, ...]]) -> None:
        axis = Axis(facet, catalog.vocabulary.title(facet), tuple(values))
        if len(set(map(frozenset, values))) > 1:
            finer = _ties(targets, [*axes, axis])
            if facet in _ALWAYS_ASKED or len(finer) > len(ties):
                axes.append(axis)
                ties[:] = finer

    facets = _facets(catalog)
    if not any(target.text("variant") for target in targets):
        facets.append("count")
    for facet in facets:
        labels = (tuple(term.label for term in catalog.terms(t, facet)) for t in targets)
        offer(facet, [own or ("Other",) for own in labels])
    variants = {key: name for tie in ties for key, name in _variants(catalog, tie).items()}
    offer("variant", [(variants[target.id],) for target in targets])
    return axes


def _ties(targets: Sequence[Target], axes: Sequence[Axis]) -> list[list[Target]]:
    """The targets, grouped so that no set of answers fits targets of two groups."""
    fitting: dict[tuple[str, ...], set[int]] = {}
    for number in range(len(targets)):
        for answers in product(*(axis.values[number] for axis in axes)):
            fitting.setdefault(answers, set()).add(number)
    groups = {number: frozenset([number]) for number in range(len(targets))}
    for numbers in fitting.values():
        merged = frozenset[int]().union(*{groups[number] for number in numbers})
        groups.update(dict.fromkeys(merged, merged))
    return [[targets[n] for n in sorted(group)] for group in dict.fromkeys(groups.values())]


def target_labels(catalog: Catalog, recipe: Recipe, omit: Collection[str] = ()) -> dict[str, str]:
    """Each target's name, by id: its hardware, engine, topology and whatever sets it apart."""
    targets = recipe.targets
    axes = {axis.facet: axis.values for axis in picker_axes(catalog, recipe)}
    columns = [[hardware(catalog, target, "gpu" not in omit) for target in targets]]
    for facet in _facets(catalog):
        if (facet in axes or facet in _ALWAYS_ASKED) and facet != "gpu" and facet not in omit:
            columns.append([catalog.label(target, facet) for target in targets])
    if "variant" in axes:
        columns.append([name if name != _PLAIN else "" for (name,) in axes["variant"]])
    return {
        target.id: ", ".join(filter(None, parts)) or target.id
        for target, *parts in zip(targets, *columns, strict=True)
    }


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

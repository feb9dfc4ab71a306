"""A recipe's page: its summary, a choice of targets, and a comparison of them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from sphinx_dynamo.catalog.format.entries import Recipe, Target
from sphinx_dynamo.catalog.format.loading import Catalog
from sphinx_dynamo.catalog.uses import TARGET_SECTIONS
from sphinx_dynamo.catalog.views.axes import picker_axes, target_labels
from sphinx_dynamo.catalog.views.blocks import TargetChoice, TargetTable
from sphinx_dynamo.catalog.views.linking import Linker
from sphinx_dynamo.catalog.views.tables import (
    Column,
    bullets,
    cell,
    charts,
    facet_columns,
    facts,
    header_and_rows,
    labels_of,
    status_tag,
    tags,
    target_name,
    titled,
)
from sphinx_dynamo.catalog.views.target import TargetView
from sphinx_dynamo.views.blocks import Block, Option, Paragraph, PathLink, Section

_TITLES = {
    "requirements": "Requirements",
    "deploy": "Deploy",
    "smoke-test": "Smoke test",
    "benchmark": "Benchmark",
    "clean-up": "Clean up",
    "results": "Results",
    "sources": "Sources",
    "chart": "Throughput and interactivity",
    "comparison": "Compare targets",
    "related": "See also",
    "gaps": "Known gaps",
}


class RecipeView:
    def __init__(self, catalog: Catalog, linker: Linker, recipe: Recipe) -> None:
        self._catalog, self._linker, self._recipe = catalog, linker, recipe
        self._labels = target_labels(catalog, recipe)

    def blocks(self, sections: Sequence[str], only: Target | None = None) -> Iterator[Block]:
        """A section that stands alone gets no title: the author has written one."""
        titles = _TITLES if len(sections) > 1 else {}
        targets = [only] if only else self._recipe.targets
        for is_per_target, run in groupby(sections, key=TARGET_SECTIONS.__contains__):
            names = list(run)
            if not is_per_target:
                for name in names:
                    yield from titled(titles.get(name), self._part(name, targets))
            elif only:
                yield from TargetView(self._catalog, self._linker, only).blocks(names, titles)
            elif targets:
                choice = self._choice(names, titles)
                has_title = "picker" in names and len(names) < len(sections) and len(targets) > 1
                yield Section("Choose a target", (choice,)) if has_title else choice

    def _choice(self, names: list[str], titles: Mapping[str, str]) -> TargetChoice:
        catalog, recipe = self._catalog, self._recipe
        options = tuple(
            Option(
                target.anchor,
                self._labels[target.id],
                tuple(TargetView(catalog, self._linker, target).blocks(names, titles)),
            )
            for target in recipe.targets
        )
        axes = tuple(picker_axes(catalog, recipe))
        return TargetChoice(options, recipe.first_choice.anchor, recipe.id, axes)

    def _part(self, name: str, targets: list[Target]) -> Iterable[Block]:
        recipe = self._recipe
        if name == "summary":
            return self._summary(targets)
        if name == "chart":
            return charts(self._catalog, targets, self._labels)
        if name == "comparison":
            return [self._comparison()] if len(recipe.targets) > 1 else []
        if name == "related":
            return bullets(self._linker.further_reading(recipe, self._catalog.related(recipe)))
        return bullets(map(cell, recipe.texts("gaps")))

    def _summary(self, targets: list[Target]) -> Iterator[Block]:
        catalog, recipe = self._catalog, self._recipe
        yield from (Paragraph((text,)) for text in recipe.texts("description"))
        facets = ["provider", "model", "gpu", "engine"]
        named = [(catalog.vocabulary.title(f), labels_of(catalog, targets, f)) for f in facets]
        shown = [(title, cell(text)) for title, text in named if text != recipe.title]
        yield from facts(*shown, ("Status", status_tag(recipe)), as_tiles=True)

    def _comparison(self) -> TargetTable:
        catalog, targets = self._catalog, self._recipe.targets
        names: list[str | PathLink] = [self._labels[target.id] for target in targets]
        if self._linker.page(self._recipe).has_targets:
            names = [self._linker.link(self._labels[t.id], t.recipe, t) for t in targets]
        facets = [f for f in ("count", "workload", "precision", "badge") if self._varies(f)]
        techniques = [[term.label for term in catalog.terms(t, "technique")] for t in targets]
        shared = set(techniques[0]).intersection(*techniques)
        columns: list[Column] = [
            ("Target", list(map(target_name, names, targets, strict=True))),
            *facet_columns(catalog, targets, facets),
            ("Own techniques", [tags([n for n in own if n not in shared]) for own in techniques]),
            ("Results", [cell(target.result) for target in targets]),
        ]
        return TargetTable(*header_and_rows(columns), figures="Results")

    def _varies(self, facet: str) -> bool:
        return len({self._catalog.label(target, facet) for target in self._recipe.targets}) > 1

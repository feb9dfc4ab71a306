"""A recipe's page: its summary, what each target needs and how to run it, and a comparison."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from sphinx_dynamo.catalog.assets.facts import Asset, Fact
from sphinx_dynamo.catalog.assets.reading import read_asset
from sphinx_dynamo.catalog.commands import Step, target_instructions
from sphinx_dynamo.catalog.format.entries import HUB_ID, Recipe, Target
from sphinx_dynamo.catalog.format.loading import Catalog
from sphinx_dynamo.catalog.uses import TARGET_SECTIONS
from sphinx_dynamo.catalog.views.axes import hardware, picker_axes, target_labels
from sphinx_dynamo.catalog.views.blocks import TargetChoice, TargetTable
from sphinx_dynamo.catalog.views.landing import byline
from sphinx_dynamo.catalog.views.linking import Linker
from sphinx_dynamo.catalog.views.tables import (
    RECOMMENDED,
    Column,
    bullets,
    cell,
    charts,
    facet_columns,
    facts,
    header_and_rows,
    tags,
    target_name,
    titled,
)
from sphinx_dynamo.model import paths
from sphinx_dynamo.views.blocks import (
    Block,
    Code,
    CodeBlock,
    Inline,
    Option,
    Paragraph,
    PathLink,
    Section,
    joined,
)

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
        self._project = linker.project
        self._labels = target_labels(catalog, recipe, always=("engine", "topology"))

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
                yield from self._target_parts(only, names, titles)
            elif targets:
                choice = self._choice(names, titles)
                has_title = "picker" in names and len(names) < len(sections) and len(targets) > 1
                yield Section("Choose a target", (choice,)) if has_title else choice

    def _choice(self, names: list[str], titles: dict[str, str]) -> TargetChoice:
        recipe = self._recipe
        options = tuple(
            Option(t.anchor, self._labels[t.id], tuple(self._target_parts(t, names, titles)))
            for t in recipe.targets
        )
        axes = tuple(picker_axes(self._catalog, recipe))
        return TargetChoice(options, recipe.first_choice.anchor, recipe.id, axes)

    def _part(self, name: str, targets: list[Target]) -> Iterable[Block]:
        recipe = self._recipe
        if name == "summary":
            return self._summary()
        if name == "chart":
            return charts(self._catalog, targets, self._labels)
        if name == "comparison":
            return [self._comparison()] if len(recipe.targets) > 1 else []
        if name == "related":
            return bullets(self._linker.further_reading(recipe, self._catalog.related(recipe)))
        return bullets(map(cell, recipe.texts("gaps")))

    def _summary(self) -> Iterator[Block]:
        recipe = self._recipe
        name = recipe.text("model.name")
        model = cell(name) if name != recipe.title else ()
        yield Paragraph(joined([model, byline(self._catalog, recipe)], " · "))
        yield from (Paragraph((text,)) for text in recipe.texts("description"))

    def _comparison(self) -> TargetTable:
        catalog, targets = self._catalog, self._recipe.targets
        names: list[str | PathLink] = [self._labels[target.id] for target in targets]
        if self._linker.page(self._recipe).has_targets:
            names = [self._linker.link(self._labels[t.id], t.recipe, t) for t in targets]
        facets = [f for f in ("count", "workload", "precision", "badge") if self._varies(f)]
        techniques = [[term.label for term in catalog.terms(t, "technique")] for t in targets]
        shared = set(techniques[0]).intersection(*techniques)
        columns: list[Column] = [
            ("Target", list(map(target_name, names, targets, strict=False))),
            *facet_columns(catalog, targets, facets),
            ("Own techniques", [tags([n for n in own if n not in shared]) for own in techniques]),
            ("Results", [cell(target.result) for target in targets]),
        ]
        return TargetTable(*header_and_rows(columns))

    def _varies(self, facet: str) -> bool:
        return len({self._catalog.label(target, facet) for target in self._recipe.targets}) > 1

    def _target_parts(
        self, target: Target, names: list[str], titles: dict[str, str]
    ) -> Iterator[Block]:
        manifest = read_asset(self._project.tree, target.text("deploy.asset"))
        parts = {
            "picker": self._overview,
            "requirements": self._requirements,
            "results": self._results,
            "sources": self._sources,
        }
        steps = target_instructions(self._project, self._catalog, target).steps
        for name in names:
            own = step_blocks(self._linker, (step for step in steps if step.section == name))
            blocks = parts[name](target, manifest) if name in parts else own
            yield from titled(titles.get(name), blocks)

    def _overview(self, target: Target, manifest: Asset) -> Iterable[Block]:
        catalog = self._catalog
        workload = [cell(catalog.label(target, "workload")), cell(target.text("workload.traffic"))]
        badges = tags(target.texts("badge"))
        identity = [(Code(target.id),), (RECOMMENDED,) * target.is_recommended, badges]
        certified = (target.text(f"certification.{key}") for key in ("source", "date"))
        return facts(
            ("Target", joined(identity, " ")),
            *(
                (catalog.vocabulary.title(facet), cell(catalog.label(target, facet)))
                for facet in (*catalog.vocabulary.own_facets, "precision")
            ),
            ("Workload", joined(workload, ": ")),
            ("Service level", cell(target.text("workload.sla"))),
            ("Techniques", tags([term.label for term in catalog.terms(target, "technique")])),
            ("Certified", joined(map(cell, certified), ", ")),
        )

    def _requirements(self, target: Target, manifest: Asset) -> Iterable[Block]:
        catalog = self._catalog
        remark = catalog.vocabulary.remark
        gpus = [hardware(catalog, target), remark("gpu", target.text("hardware.gpu"))]
        engine = [
            catalog.label(target, "engine"),
            remark("engine", target.text("runtime.framework")),
        ]
        for total in manifest.gpus:
            if total.text != str(target.gpu_count):
                gpus.append(f"but the manifest needs {total.text}")
        on_hub = [model for model in manifest.loaded if HUB_ID.fullmatch(model.text)]
        requirements = target_instructions(self._project, catalog, target).requirements
        stated_model = [target.hf_id.text] if target.hf_id else []
        return facts(
            ("GPUs", joined(map(cell, gpus), ", ")),
            ("Workers", cell(manifest.gpu_sum)),
            ("Engine", joined(map(cell, engine), " ")),
            ("Checkpoint", _names(_known(on_hub) or stated_model)),
            ("Image", _names(target.texts("runtime.image") or _known(manifest.images))),
            *((kind, _names([name])) for kind, name, _ in requirements),
        )

    def _results(self, target: Target, manifest: Asset) -> Iterator[Block]:
        if target.result:
            yield Paragraph((target.result,))
        elif target.points:
            yield Paragraph(("See the chart of throughput and interactivity.",))
        elif target.text("expected_performance.available"):
            yield Paragraph(("No results are published for this target.",))

    def _sources(self, target: Target, manifest: Asset) -> Iterable[Block]:
        def links(*assets: str) -> Inline:
            return joined(((self._linker.file(asset),) for asset in assets), ", ")

        deployed = target.texts("deploy.asset")
        above = [
            f for asset in deployed for f in paths.ancestors(paths.join("", asset)) if "/" in f
        ]
        guides = filter(self._project.tree.is_listed, (f"{folder}/README.md" for folder in above))
        return facts(
            ("Deployment", links(*deployed)),
            ("Set-up", links(*self._recipe.texts("setup"))),
            ("Benchmark", links(*target.texts("benchmark.asset"))),
            ("Notes", links(*guides)),
        )


def step_blocks(linker: Linker, steps: Iterable[Step]) -> Iterator[Block]:
    for step in steps:
        yield Paragraph((f"{step.title}. {step.lead}".strip(),))
        if step.script:
            yield CodeBlock(step.script, "bash")
        elif step.asset:
            yield Paragraph((linker.file(step.asset),))


def _known(found: Iterable[Fact]) -> list[str]:
    return [fact.text for fact in found if fact.is_known]


def _names(texts: Iterable[str]) -> Inline:
    """Some catalogs put a sentence where a name belongs."""
    return joined(((text if " " in text else Code(text),) for text in texts), ", ")

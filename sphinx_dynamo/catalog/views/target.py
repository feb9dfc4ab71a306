"""The sections of a recipe's page that depend on the chosen target."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from sphinx_dynamo.catalog.assets.facts import Fact
from sphinx_dynamo.catalog.assets.reading import read_asset
from sphinx_dynamo.catalog.commands import target_instructions
from sphinx_dynamo.catalog.format.entries import HUB_ID, Target
from sphinx_dynamo.catalog.format.loading import Catalog
from sphinx_dynamo.catalog.views.axes import hardware
from sphinx_dynamo.catalog.views.blocks import Overview
from sphinx_dynamo.catalog.views.instructions import step_block, to_supply
from sphinx_dynamo.catalog.views.linking import Linker
from sphinx_dynamo.catalog.views.tables import RECOMMENDED, cell, facts, tags, titled
from sphinx_dynamo.model import paths
from sphinx_dynamo.views.blocks import Block, Code, Inline, Paragraph, joined


class TargetView:
    def __init__(self, catalog: Catalog, linker: Linker, target: Target) -> None:
        self._catalog, self._linker, self._target = catalog, linker, target
        self._instructions = target_instructions(linker.project, catalog, target)

    def blocks(self, sections: Sequence[str], titles: Mapping[str, str]) -> Iterator[Block]:
        """The steps are numbered through all of `sections`."""
        parts = {
            "picker": self._overview,
            "requirements": self._requirements,
            "results": self._results,
            "sources": self._sources,
        }
        steps = [s for name in sections for s in self._instructions.steps if s.section == name]
        for name in sections:
            numbered = (
                step_block(self._linker, step, number if len(steps) > 1 else None)
                for number, step in enumerate(steps, 1)
                if step.section == name
            )
            yield from titled(titles.get(name), parts[name]() if name in parts else numbered)

    def _overview(self) -> Iterator[Block]:
        catalog, target = self._catalog, self._target
        workload = [cell(catalog.label(target, "workload")), cell(target.text("workload.traffic"))]
        recommended = (RECOMMENDED,) if target.is_recommended else ()
        identity = [(Code(target.id),), recommended, tags(target.texts("badge"))]
        certified = (target.text(f"certification.{key}") for key in ("source", "date"))
        listed = facts(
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
        yield Overview(tuple(listed))

    def _requirements(self) -> Iterator[Block]:
        catalog, target = self._catalog, self._target
        asset = read_asset(self._linker.project.tree, target.text("deploy.asset"))
        remark = catalog.vocabulary.remark
        gpus = [hardware(catalog, target), remark("gpu", target.text("hardware.gpu"))]
        for total in asset.gpus:
            if target.gpu_count is None:
                gpus.append(f"{total.text} in all")
            elif total.text != str(target.gpu_count):
                gpus.append(f"but {paths.name(total.path)} needs {total.text}")
        engine = [
            catalog.label(target, "engine"),
            remark("engine", target.text("runtime.framework")),
        ]
        on_hub = [model for model in asset.loaded if HUB_ID.fullmatch(model.text)]
        stated_model = [target.hf_id.text] if target.hf_id else []
        yield from facts(
            ("GPUs", joined(map(cell, gpus), ", ")),
            ("Workers", cell(asset.gpu_sum)),
            ("Engine", joined(map(cell, engine), " ")),
            ("Checkpoint", _names(_known(on_hub) or stated_model)),
            ("Image", _names(target.texts("runtime.image") or _known(asset.images))),
        )
        yield from to_supply(self._linker, self._instructions)

    def _results(self) -> Iterator[Block]:
        target = self._target
        if target.result:
            yield Paragraph((target.result,))
        elif target.points:
            yield Paragraph(("See the chart of throughput and interactivity.",))
        elif target.text("expected_performance.available"):
            yield Paragraph(("No results are published for this target.",))

    def _sources(self) -> Iterable[Block]:
        target, linker = self._target, self._linker

        def links(assets: Iterable[str]) -> Inline:
            return joined(((linker.file(asset),) for asset in dict.fromkeys(assets)), ", ")

        deployed, measured = target.texts("deploy.asset"), target.texts("benchmark.asset")
        used = [*target.recipe.texts("setup"), *(s.asset for s in self._instructions.steps)]
        above = (f for asset in deployed for f in paths.ancestors(paths.join("", asset)))
        readmes = (f"{folder}/README.md" for folder in above if "/" in folder)
        tool = target.text("benchmark.tool")
        return facts(
            ("Deployment", links(deployed)),
            ("Set-up", links(a for a in used if a and a not in (*deployed, *measured))),
            (
                "Benchmark",
                (*links(measured), f" ({tool})") if measured and tool else links(measured),
            ),
            ("Notes", links(filter(linker.project.tree.is_listed, readmes))),
        )


def _known(found: Iterable[Fact]) -> list[str]:
    return [fact.text for fact in found if fact.is_known]


def _names(texts: Iterable[str]) -> Inline:
    """Names as code. Some catalogs put a sentence where a name belongs, and that stays text."""
    return joined(((text if " " in text else Code(text),) for text in texts), ", ")

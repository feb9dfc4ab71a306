"""A feature benchmark's page: its claim, the deployments that it compares, and their results."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from sphinx_dynamo.catalog.commands import arm_instructions
from sphinx_dynamo.catalog.format.entries import Benchmark
from sphinx_dynamo.catalog.format.loading import Catalog
from sphinx_dynamo.catalog.views.blocks import TargetTable
from sphinx_dynamo.catalog.views.instructions import step_block, to_supply
from sphinx_dynamo.catalog.views.linking import Linker
from sphinx_dynamo.catalog.views.tables import (
    Column,
    bullets,
    cell,
    facts,
    header_and_rows,
    tags,
    titled,
)
from sphinx_dynamo.model import paths
from sphinx_dynamo.views.blocks import Block, Choice, Inline, Option, Paragraph

_TITLES = {
    "arms": "What is compared",
    "results": "Results",
    "reproduce": "Reproduce",
    "related": "See also",
    "gaps": "Known gaps",
}


def benchmark_view(
    catalog: Catalog, linker: Linker, benchmark: Benchmark, sections: Sequence[str]
) -> Iterator[Block]:
    parts = {
        "summary": _summary(catalog, benchmark),
        "arms": _arms(linker, benchmark),
        "results": _results(benchmark),
        "reproduce": _reproduce(catalog, linker, benchmark),
        "related": bullets(linker.further_reading(benchmark, catalog.related(benchmark))),
        "gaps": bullets(map(cell, benchmark.texts("gaps"))),
    }
    for name in sections:
        yield from titled(_TITLES.get(name) if len(sections) > 1 else None, parts[name])


def _summary(catalog: Catalog, benchmark: Benchmark) -> Iterator[Block]:
    def labels(facet: str, key: str) -> list[str]:
        terms = (catalog.vocabulary.terms(facet, text) for text in benchmark.texts(key))
        return [term.label for named in terms for term in named]

    yield from (Paragraph((claim,)) for claim in benchmark.texts("claim"))
    gpus = [*benchmark.texts("hardware.count"), " / ".join(labels("gpu", "hardware.gpu"))]
    yield from facts(
        ("Model", cell(benchmark.text("model.name"))),
        ("GPUs", cell("× ".join(filter(None, gpus)))),
        ("Traffic", cell(benchmark.text("traffic"))),
        ("Features", tags(labels("technique", "features"))),
    )


def _arms(linker: Linker, benchmark: Benchmark) -> Iterator[Block]:
    arms = benchmark.records("arms")

    def files(key: str) -> list[Inline]:
        return [tuple(linker.file(a, paths.name(a)) for a in arm.texts(key)) for arm in arms]

    columns: list[Column] = [
        ("Arm", [cell(arm.text("name")) for arm in arms]),
        ("Role", [cell(arm.text("role")) for arm in arms]),
        ("Deployment", files("deploy")),
        ("Benchmark", files("perf")),
    ]
    if arms:
        yield TargetTable(*header_and_rows(columns))


def _results(benchmark: Benchmark) -> Iterator[Block]:
    yield Paragraph((benchmark.result or "No results are published.",))


def _reproduce(catalog: Catalog, linker: Linker, benchmark: Benchmark) -> Iterator[Block]:
    options = []
    for number, arm in enumerate(benchmark.records("arms"), 1):
        instructions = arm_instructions(linker.project, catalog, benchmark, arm)
        if steps := [step_block(linker, *pair) for pair in zip(instructions.steps, count(1))]:
            blocks = (*to_supply(linker, instructions), *steps)
            options.append(Option(str(number), arm.text("name") or str(number), blocks))
    if options:
        yield Choice(tuple(options), options[0].id)


def benchmark_list(linker: Linker, benchmarks: Iterable[Benchmark]) -> list[Block]:
    """The page that groups the benchmarks' pages: a link to each, with its claim."""
    return bullets(map(linker.with_claim, benchmarks))

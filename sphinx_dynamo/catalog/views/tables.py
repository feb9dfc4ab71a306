"""The lists and tables that several views share."""

from collections.abc import Iterable, Iterator, Sequence

from sphinx_dynamo.catalog.format.entries import Fields, Recipe, Target
from sphinx_dynamo.catalog.format.loading import Catalog
from sphinx_dynamo.catalog.format.vocabulary import natural_order
from sphinx_dynamo.catalog.views.blocks import Chart, Facts, Series, Tag
from sphinx_dynamo.views.blocks import Block, Bullets, Inline, PathLink, Section, Strong, joined

type Column = tuple[str, list[Inline]]
type Cells = tuple[tuple[Inline, ...], tuple[tuple[Inline, ...], ...]]

RECOMMENDED = Tag("recommended", "success")
MEASURES = {
    "concurrency": "Concurrency",
    "tokens_per_user": "Tokens/s per user",
    "tokens_per_gpu": "Tokens/s per GPU",
    "ttft_ms": "TTFT (ms)",
    "gpus": "GPUs",
}


def cell(text: str) -> Inline:
    return (text,) if text else ()


def tags(labels: Sequence[str]) -> Inline:
    return joined(((Tag(label),) for label in labels), " ")


def status_tag(recipe: Recipe) -> Inline:
    status = recipe.text("status")
    return (Tag(status, "success" if status == "validated" else "warning"),) if status else ()


def target_name(name: str | PathLink, target: Target) -> Inline:
    return (name, " ", RECOMMENDED) if target.is_recommended else (name,)


def bullets(items: Iterable[Inline]) -> list[Block]:
    listed = tuple(filter(None, items))
    return [Bullets(listed)] if listed else []


def facts(*named: tuple[str, Inline], as_tiles: bool = False) -> list[Block]:
    """A list of `Name: value`, less the empty values."""
    pairs = tuple((name, value) for name, value in named if value)
    items = tuple((Strong((f"{name}:",)), " ", *value) for name, value in pairs)
    return [Facts(items, pairs, as_tiles)] if pairs else []


def labels_of(catalog: Catalog, targets: Iterable[Target], facet: str) -> str:
    """Every value that the targets have for a facet, such as `B200, H200`."""
    labels = {term.label for target in targets for term in catalog.terms(target, facet)}
    return ", ".join(sorted(labels, key=natural_order))


def titled(title: str | None, blocks: Iterable[Block]) -> tuple[Block, ...]:
    content = tuple(blocks)
    return (Section(title, content),) if title and content else content


def facet_columns(
    catalog: Catalog, targets: Sequence[Target], facets: Sequence[str]
) -> list[Column]:
    return [
        (catalog.vocabulary.title(facet), [cell(catalog.label(t, facet)) for t in targets])
        for facet in facets
    ]


def header_and_rows(columns: Sequence[Column]) -> Cells:
    """Columns that are wholly empty are left out."""
    kept = [(title, cells) for title, cells in columns if any(cells)]
    return tuple((title,) for title, _ in kept), tuple(zip(*(c for _, c in kept), strict=True))


def charts(catalog: Catalog, targets: Sequence[Target], labels: dict[str, str]) -> Iterator[Chart]:
    """One chart for each workload, since numbers compare only within one."""
    by_workload: dict[str, list[Target]] = {}
    for target in targets:
        if target.points:
            by_workload.setdefault(catalog.label(target, "workload"), []).append(target)
    for workload, measured in by_workload.items():
        points = [(target, point) for target in measured for point in target.points]
        columns: list[Column] = [("Target", [cell(labels[target.id]) for target, _ in points])]
        columns += [
            (title, [cell(point.text(key)) for _, point in points])
            for key, title in MEASURES.items()
        ]
        yield Chart(
            *header_and_rows(columns),
            caption=f"Workload: {workload}" if workload else "",
            x_title="Interactivity (tokens/s per user)",
            y_title="Throughput (tokens/s per GPU)",
            series=tuple(
                Series(labels[target.id], tuple(sorted(map(_position, target.points))))
                for target in measured
            ),
        )


def _position(point: Fields) -> tuple[float, float]:
    return point.number("tokens_per_user") or 0, point.number("tokens_per_gpu") or 0

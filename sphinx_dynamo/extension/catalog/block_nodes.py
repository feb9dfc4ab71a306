"""The catalog's blocks as nodes. All content is in the page; scripts only add controls."""

import json

from docutils import nodes

from sphinx_dynamo.catalog.views.blocks import (
    Chart,
    Finder,
    RecipeCards,
    Tag,
    TargetChoice,
    TargetTable,
)
from sphinx_dynamo.extension.catalog.chart import chart_html
from sphinx_dynamo.extension.catalog.elements import element
from sphinx_dynamo.extension.view_nodes import NodePrinter, block_nodes, span_nodes
from sphinx_dynamo.views.blocks import Cards, Option, Strong, Table

_IS_ANCHOR = "dynamo_target"


def _json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


@span_nodes.register
def _tag(tag: Tag, printer: NodePrinter) -> list[nodes.Node]:
    return [nodes.inline("", tag.text, classes=["dynamo-tag", f"dynamo-tag-{tag.tone}"])]


@block_nodes.register
def _finder(finder: Finder, printer: NodePrinter) -> list[nodes.Node]:
    data = {
        "filters": [facet._asdict() for facet in finder.filters],
        "targets": [target._asdict() for target in finder.targets],
    }
    counts = printer.paragraph(finder.content, "dynamo-counts")
    return [element("dynamo-finder", [counts], {"data-catalog": _json(data)})]


@block_nodes.register
def _cards(cards: RecipeCards, printer: NodePrinter) -> list[nodes.Node]:
    return [element("dynamo-cards", block_nodes.dispatch(Cards)(cards, printer))]


def _scrolling(table: Table, printer: NodePrinter, label: str) -> nodes.Element:
    # The keyboard can scroll only what it can focus.
    attributes = {"role": "group", "tabindex": "0", "aria-label": label}
    return element("dynamo-table", block_nodes.dispatch(Table)(table, printer), attributes)


@block_nodes.register
def _target_table(table: TargetTable, printer: NodePrinter) -> list[nodes.Node]:
    frame = _scrolling(table, printer, "Targets")
    frame["classes"].append("dynamo-sortable")
    if table.searchable:
        frame["classes"].append("dynamo-findable")
    return [frame]


@block_nodes.register
def _chart(chart: Chart, printer: NodePrinter) -> list[nodes.Node]:
    picture = nodes.raw("", chart_html(chart), format="html")
    return [element("dynamo-chart", [picture, _scrolling(chart, printer, "Measurements")])]


@block_nodes.register
def _choice(choice: TargetChoice, printer: NodePrinter) -> list[nodes.Node]:
    """A recipe's first choice on a page carries its picker and its targets' anchors."""
    is_first = _IS_ANCHOR not in printer.document.ids.get(choice.default, ())
    if len(choice.options) == 1:  # nothing to choose, so its sections can be the page's own
        (option,) = choice.options
        label = [_anchored(_label(option, printer), option, printer)] if is_first else []
        return [*label, *printer.blocks(option.blocks)]
    panels: list[nodes.Node] = []
    for option in choice.options:
        data = {"data-recipe": choice.recipe, "data-targets": option.id}
        panel = element(
            "dynamo-target", [_label(option, printer), *printer.nested(option.blocks)], data
        )
        panels.append(_anchored(panel, option, printer) if is_first else panel)
    if not is_first:
        return panels
    picker = {
        "recipe": choice.recipe,
        "targets": [option.id for option in choice.options],
        "start": choice.default,
        "axes": [axis._asdict() for axis in choice.axes],
    }
    return [element("dynamo-picker", panels, {"data-picker": _json(picker)})]


def _label(option: Option, printer: NodePrinter) -> nodes.paragraph:
    return printer.paragraph((Strong((option.label,)),), "dynamo-target-name")


def _anchored(node: nodes.Element, option: Option, printer: NodePrinter) -> nodes.Element:
    node["ids"].append(option.id)
    node[_IS_ANCHOR] = True
    printer.document.ids[option.id] = node
    return node

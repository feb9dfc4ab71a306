"""The catalog's blocks as nodes. All content is in the page; scripts only add controls."""

import json
from collections.abc import Iterable
from itertools import starmap
from typing import cast

from docutils import nodes

from sphinx_dynamo.catalog.views.blocks import (
    Callout,
    Chart,
    Facts,
    Finder,
    Overview,
    RecipeCard,
    RecipeCards,
    StepGroup,
    Tag,
    TargetChoice,
    TargetLink,
    TargetTable,
)
from sphinx_dynamo.extension.catalog.chart import chart_html
from sphinx_dynamo.extension.catalog.elements import element
from sphinx_dynamo.extension.view_nodes import NodePrinter, block_nodes, path_reference, span_nodes
from sphinx_dynamo.views.blocks import Inline, Option, Strong, Table

_IS_ANCHOR = "dynamo_target"
_FIRST_HUE, _GOLDEN_ANGLE = 255, 137
"""Each provider's colour is as far as can be from those of the providers before it."""


def _json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


@span_nodes.register
def _tag(tag: Tag, printer: NodePrinter) -> list[nodes.Node]:
    return [nodes.inline("", tag.text, classes=["dynamo-tag", f"dynamo-tag-{tag.tone}"])]


@span_nodes.register
def _target_link(link: TargetLink, printer: NodePrinter) -> list[nodes.Node]:
    return [nodes.inline("", "", path_reference(link, printer), classes=["dynamo-target-link"])]


def _text(text: str, name: str) -> nodes.inline:
    return nodes.inline("", text, classes=[name])


def _list(items: Iterable[list[nodes.Node]], name: str) -> nodes.bullet_list:
    entries = (nodes.list_item("", nodes.paragraph("", "", *item)) for item in items)
    return nodes.bullet_list("", *entries, bullet="-", classes=[name])


@block_nodes.register
def _facts(facts: Facts, printer: NodePrinter) -> list[nodes.Node]:
    def pair(name: str, value: Inline) -> list[nodes.Node]:
        label = nodes.strong("", name, _text(":", "dynamo-unseen"))
        return [label, nodes.Text(" "), nodes.inline("", "", *printer.inline(value))]

    name = "dynamo-tiles" if facts.as_tiles else "dynamo-facts"
    return [element(name, [_list(starmap(pair, facts.pairs), "dynamo-plain")])]


@block_nodes.register
def _overview(overview: Overview, printer: NodePrinter) -> list[nodes.Node]:
    return [element("dynamo-overview", printer.nested(overview.blocks))]


@block_nodes.register
def _callout(callout: Callout, printer: NodePrinter) -> list[nodes.Node]:
    return [element("dynamo-callout", printer.nested(callout.blocks), {"role": "note"})]


@block_nodes.register
def _step(step: StepGroup, printer: NodePrinter) -> list[nodes.Node]:
    if step.number is None:
        return [element("dynamo-step", printer.nested(step.blocks))]
    number = _text(str(step.number), "dynamo-step-number")
    title = nodes.strong("", "", number, _text(". ", "dynamo-unseen"), nodes.Text(step.title))
    heading = nodes.paragraph("", "", title, classes=["dynamo-step-title"])
    return [element("dynamo-step", [heading, *printer.nested(step.blocks[1:])])]


@block_nodes.register
def _finder(finder: Finder, printer: NodePrinter) -> list[nodes.Node]:
    index = finder.index
    data = index._asdict() | {
        "filters": [facet._asdict() for facet in index.filters],
        "targets": [target._asdict() for target in index.targets],
    }
    counts = printer.paragraph(finder.content, "dynamo-counts")
    return [element("dynamo-finder", [counts], {"data-catalog": _json(data)})]


@block_nodes.register
def _cards(cards: RecipeCards, printer: NodePrinter) -> list[nodes.Node]:
    hues: dict[str, int] = {}
    for card in cards.cards:
        hues.setdefault(card.owner, (_FIRST_HUE + _GOLDEN_ANGLE * len(hues)) % 360)
    return [element("dynamo-cards", [_card(c, hues[c.owner], printer) for c in cards.cards])]


def _card(card: RecipeCard, hue: int, printer: NodePrinter) -> nodes.Element:
    title = printer.paragraph((Strong((card.link or card.title,)),), "dynamo-card-title")
    head: list[nodes.Node] = [title]
    if card.provider:
        head.append(printer.paragraph((card.provider,), "dynamo-provider"))
    initial = next(filter(str.isalnum, card.owner), "").upper()
    look = {"data-initial": initial, "style": f"--dynamo-hue: {hue}"}
    parts: list[nodes.Node] = [element("dynamo-card-head", head, look)]
    if card.description:
        parts.append(printer.paragraph((card.description,), "dynamo-description"))
    if any(map(any, card.lines)):
        lines: list[list[nodes.Node]] = [
            [_text(gpus, "dynamo-lead"), nodes.Text(" "), _text(rest, "dynamo-detail")]
            for gpus, rest in card.lines
        ]
        parts.append(_list(lines, "dynamo-plain"))
    count = [_text(card.count, "dynamo-card-count"), nodes.Text(" ")]
    foot = nodes.paragraph("", "", *count, *printer.inline(card.status), classes=["dynamo-foot"])
    return element("dynamo-card", [*parts, foot])


def _scrolling(table: Table, printer: NodePrinter, label: str) -> nodes.Element:
    # The keyboard can scroll only what it can focus.
    attributes = {"role": "group", "tabindex": "0", "aria-label": label}
    return element("dynamo-table", block_nodes.dispatch(Table)(table, printer), attributes)


@block_nodes.register
def _target_table(table: TargetTable, printer: NodePrinter) -> list[nodes.Node]:
    frame = _scrolling(table, printer, "Targets")
    frame["classes"].append("dynamo-sortable")
    if (table.figures,) in table.header:
        frame["html"]["data-figures"] = str(table.header.index((table.figures,)))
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
        shown = printer.blocks(option.blocks)
        if is_first:
            shown = _labelled(shown, option, printer)
            _anchored(cast(nodes.Element, shown[0]), option, printer)
        return shown
    panels: list[nodes.Node] = []
    for option in choice.options:
        data = {"data-recipe": choice.recipe, "data-targets": option.id}
        shown = _labelled(printer.nested(option.blocks), option, printer)
        panel = element("dynamo-target", shown, data)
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


def _labelled(shown: list[nodes.Node], option: Option, printer: NodePrinter) -> list[nodes.Node]:
    """Put the target's name first: at the head of its overview, if it starts with one."""
    label = printer.paragraph((Strong((option.label,)),), "dynamo-target-name")
    if option.blocks and isinstance(option.blocks[0], Overview):
        cast(nodes.Element, shown[0]).insert(0, label)
        return shown
    return [label, *shown]


def _anchored(node: nodes.Element, option: Option, printer: NodePrinter) -> nodes.Element:
    node["ids"].append(option.id)
    node[_IS_ANCHOR] = True
    printer.document.ids[option.id] = node
    return node

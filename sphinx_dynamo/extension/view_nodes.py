"""Prints a view as docutils nodes. Register a new kind on `block_nodes` or `span_nodes`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, singledispatch

from docutils import nodes
from docutils.utils import column_width
from sphinx_design.shared import PassthroughTextElement, create_component

from sphinx_dynamo.extension.matrix.elements import dynamo_break
from sphinx_dynamo.extension.state import REPOSITORY_PATH, WRITTEN_AT
from sphinx_dynamo.views import blocks as view

_CARD_COLUMNS = "sd-row-cols-1 sd-row-cols-sm-1 sd-row-cols-md-2 sd-row-cols-lg-2"
_HEADER_LINE, _CELL_LINE = 10, 36
_MARKED_IN_TEXT = (nodes.strong, nodes.emphasis, nodes.literal)


@dataclass(frozen=True)
class NodePrinter:
    document: nodes.document
    allows_sections: bool = False
    """Docutils has no place for a section inside a card, a tab or an admonition."""

    def blocks(self, blocks: Iterable[view.Block]) -> list[nodes.Node]:
        return [node for block in blocks for node in block_nodes(block, self)]

    def nested(self, blocks: Iterable[view.Block]) -> list[nodes.Node]:
        """Blocks that go inside anything other than a section."""
        return replace(self, allows_sections=False).blocks(blocks)

    def inline(self, content: view.Inline) -> list[nodes.Node]:
        return [node for span in content for node in span_nodes(span, self)]

    def paragraph(self, content: view.Inline, *classes: str) -> nodes.paragraph:
        return nodes.paragraph("", "", *self.inline(content), classes=list(classes))

    def add_id(self, node: nodes.Element, name: str) -> str:
        """Give `node` an id, made from `name`, that nothing else on the page has yet."""
        unique = base = nodes.make_id(name) or "section"
        while unique in self.document.ids:
            self.document.id_counter[base] += 1
            unique = f"{base}-{self.document.id_counter[base]}"
        node["ids"].append(unique)
        self.document.ids[unique] = node
        return unique


@singledispatch
def span_nodes(span: object, printer: NodePrinter) -> list[nodes.Node]:
    raise TypeError(f"no nodes for {type(span).__name__}")


@singledispatch
def block_nodes(block: object, printer: NodePrinter) -> list[nodes.Node]:
    raise TypeError(f"no nodes for {type(block).__name__}")


@span_nodes.register
def _text(span: str, printer: NodePrinter) -> list[nodes.Node]:
    return [nodes.Text(str(span))]


@span_nodes.register
def _code(span: view.Code, printer: NodePrinter) -> list[nodes.Node]:
    return [nodes.literal(str(span.text), str(span.text))]


@span_nodes.register
def _strong(span: view.Strong, printer: NodePrinter) -> list[nodes.Node]:
    return [nodes.strong("", "", *printer.inline(span.content))]


@span_nodes.register
def _emphasis(span: view.Emphasis, printer: NodePrinter) -> list[nodes.Node]:
    return [nodes.emphasis("", "", *printer.inline(span.content))]


@span_nodes.register
def _line_break(span: view.LineBreak, printer: NodePrinter) -> list[nodes.Node]:
    return [dynamo_break("", "; ")]


@span_nodes.register
def _written_link(span: view.WrittenLink, printer: NodePrinter) -> list[nodes.Node]:
    if view.is_script_link(span.target):
        return printer.inline(span.content)
    link = nodes.reference("", "", *printer.inline(span.content), refuri=str(span.target))
    link[WRITTEN_AT] = span.place
    return [link]


@span_nodes.register
def _path_link(span: view.PathLink, printer: NodePrinter) -> list[nodes.Node]:
    return [path_reference(span, printer)]


def path_reference(span: view.PathLink, printer: NodePrinter) -> nodes.reference:
    uri = f"#{span.fragment}" if span.fragment else ""
    link = nodes.reference("", "", *printer.inline(span.content), refuri=uri)
    link[REPOSITORY_PATH] = str(span.path)
    return link


@block_nodes.register
def _paragraph(block: view.Paragraph, printer: NodePrinter) -> list[nodes.Node]:
    return [printer.paragraph(block.content)]


@block_nodes.register
def _group(block: view.Group, printer: NodePrinter) -> list[nodes.Node]:
    return printer.blocks(block.blocks)


@block_nodes.register
def _section(block: view.Section, printer: NodePrinter) -> list[nodes.Node]:
    title = str(block.title)
    if not printer.allows_sections:
        return [nodes.rubric("", title), *printer.blocks(block.blocks)]
    section = nodes.section("", nodes.title("", title))
    printer.add_id(section, title)
    section += printer.blocks(block.blocks)
    return [section]


@block_nodes.register
def _bullets(block: view.Bullets, printer: NodePrinter) -> list[nodes.Node]:
    items = [nodes.list_item("", printer.paragraph(item)) for item in block.items]
    return [nodes.bullet_list("", *items, bullet="-")] if items else []


@block_nodes.register
def _code_block(block: view.CodeBlock, printer: NodePrinter) -> list[nodes.Node]:
    text = block.text.rstrip("\n")
    # `force`: data that the lexer rejects is no reason for a warning.
    return [nodes.literal_block(text, text, language=block.language or "text", force=True)]


@block_nodes.register
def _table(block: view.Table, printer: NodePrinter) -> list[nodes.Node]:
    def row(cells: Sequence[view.Inline]) -> nodes.row:
        return nodes.row("", *(nodes.entry("", printer.paragraph(cell)) for cell in cells))

    if not block.rows:  # the LaTeX and text writers need a body
        return []
    header = row(block.header) if any(block.header) else None
    return [table_node(header, [row(cells) for cells in block.rows], block.caption, block.classes)]


def table_node(
    header: nodes.row | None, rows: Sequence[nodes.row], caption: str, classes: Iterable[str]
) -> nodes.table:
    widths = column_widths(header, rows)
    group = nodes.tgroup("", *(nodes.colspec(colwidth=w) for w in widths), cols=len(widths))
    if header:
        group += nodes.thead("", header)
    group += nodes.tbody("", *rows)
    title = [nodes.title("", str(caption))] if caption else []
    return nodes.table("", *title, group, classes=["colwidths-auto", *classes])


def column_widths(header: nodes.row | None, rows: Sequence[nodes.row]) -> list[int]:
    """The text builder wraps each cell at its column's width, even inside a word."""
    widths = [1] * len(header or rows[0])
    for row in (header, *rows) if header else rows:
        longest_line = _HEADER_LINE if row is header else _CELL_LINE
        for index, entry in enumerate(row.children if len(row) == len(widths) else ()):
            wanted = _text_width(entry.astext(), longest_line)
            widths[index] = max(widths[index], wanted + (len("****") if _has_marks(entry) else 1))
    return widths


@lru_cache(maxsize=1024)  # most cells repeat a few words
def _text_width(text: str, longest_line: int) -> int:
    longest_word = max(map(column_width, text.split()), default=0)
    return max(min(column_width(text), longest_line), longest_word)


def _has_marks(node: nodes.Node) -> bool:
    return isinstance(node, _MARKED_IN_TEXT) or any(map(_has_marks, node.children))


@block_nodes.register
def _cards(block: view.Cards, printer: NodePrinter) -> list[nodes.Node]:
    return [card_grid([card_node(card, printer) for card in block.cards])]


def card_grid(cards: Sequence[nodes.Node]) -> nodes.container:
    """What sphinx-design's `grid` directive makes."""
    row = _component("grid-row", f"sd-row {_CARD_COLUMNS} sd-g-3", cards)
    return _component("grid-container", "sd-container-fluid sd-sphinx-override sd-mb-4", [row])


def card_node(card: view.Card, printer: NodePrinter) -> nodes.container:
    """What sphinx-design's `grid-item-card` directive makes; the title carries the link."""
    title = PassthroughTextElement("", str(card.title))
    classes = "sd-card sd-sphinx-override sd-w-100 sd-shadow-sm"
    if card.link:
        link = path_reference(replace(card.link, content=(card.title,)), printer)
        link["classes"].append("sd-stretched-link")
        title = PassthroughTextElement("", "", link)
        classes += " sd-card-hover"
    content = printer.nested(card.blocks)
    for node in content:
        if isinstance(node, nodes.paragraph):
            node["classes"].append("sd-card-text")
    heading = _component("card-title", "sd-card-title sd-font-weight-bold", [title])
    body = _component("card-body", "sd-card-body", [heading, *content])
    return _component("grid-item", "sd-col sd-d-flex-row", [_component("card", classes, [body])])


@block_nodes.register
def _choice(block: view.Choice, printer: NodePrinter) -> list[nodes.Node]:
    """What sphinx-design's `tab-set` makes; outside HTML, each option follows its label."""
    tabs = []
    for option in block.options:
        label = nodes.rubric("", str(option.label), classes=["sd-tab-label"])
        content = _component("tab-content", "sd-tab-content", printer.nested(option.blocks))
        tabs.append(_component("tab-item", "sd-tab-item", [label, content]))
        tabs[-1]["selected"] = option.id == block.default
    return [_component("tab-set", "sd-tab-set", tabs)] if tabs else []


def _component(name: str, classes: str, children: Sequence[nodes.Node]) -> nodes.container:
    return create_component(name, classes.split(), children=children)

"""A grid's own nodes. Each is a kind of standard node, and only the HTML writer treats it apart."""

from html import escape

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator


class dynamo_grid(nodes.container):
    """Holds the table, and scrolls it."""


class dynamo_header(nodes.entry):
    """A header cell that says whether it heads a row, a column or a group of rows."""


class dynamo_group(nodes.row):
    """The heading of a group of rows."""


class dynamo_status(nodes.inline):
    """Holds the word; HTML adds the symbol."""


class dynamo_note_mark(nodes.superscript):
    """Holds the numbers; HTML links them to their notes."""


class dynamo_note_back(nodes.inline):
    """Empty. HTML makes it a link from a note back to its first mark."""


class dynamo_break(nodes.inline):
    """A new line in HTML. Other writers have none inside a paragraph, and print its text."""


def _visit_break(html: HTML5Translator, node: dynamo_break) -> None:
    html.body.append("<br />")
    raise nodes.SkipNode


def _visit_grid(html: HTML5Translator, node: dynamo_grid) -> None:
    # The keyboard can scroll only what it can focus.
    label = {"role": "group", "tabindex": "0", "aria-label": node["label"]}
    html.body.append(html.starttag(node, "div", CLASS="dynamo-scroll", **label))


def _depart_grid(html: HTML5Translator, node: dynamo_grid) -> None:
    html.body.append("</div>\n")


def _visit_header(html: HTML5Translator, node: dynamo_header) -> None:
    tag = "th" if node.children else "td"  # an empty header is noise to a screen reader
    attributes = {"scope": node["scope"]} if node.children else {}
    if node.get("morecols"):
        attributes["colspan"] = node["morecols"] + 1
    html.body.append(html.starttag(node, tag, "", **attributes))
    html.context.append(f"</{tag}>\n")


def _depart_header(html: HTML5Translator, node: dynamo_header) -> None:
    html.depart_entry(node)


def _visit_group(html: HTML5Translator, node: dynamo_group) -> None:
    if node.parent[0] is not node:
        html.body.append("</tbody>\n<tbody>\n")
    html.body.append('<tr class="dynamo-group">')


def _depart_group(html: HTML5Translator, node: dynamo_group) -> None:
    html.depart_row(node)


def _visit_status(html: HTML5Translator, node: dynamo_status) -> None:
    word = escape(node.astext())
    html.body.append(
        f'<span class="dynamo-status dynamo-{node["tone"]}" title="{word}">'
        f'<span class="dynamo-symbol" aria-hidden="true">{escape(node["glyph"])}</span>'
        f'<span class="dynamo-word">{word}</span></span>'
    )
    raise nodes.SkipNode


def _visit_note_mark(html: HTML5Translator, node: dynamo_note_mark) -> None:
    links = (
        f'<a{_mark_id(note) if note in node["first_of"] else ""} href="#{note}" '
        f'aria-label="Note {number}">{number}</a>'
        for number, note in zip(node["numbers"], node["notes"], strict=True)
    )
    html.body.append(f'<sup class="dynamo-mark">{",".join(links)}</sup>')
    raise nodes.SkipNode


def _mark_id(note: str) -> str:
    return f' id="{note}-mark"'


def _visit_note_back(html: HTML5Translator, node: dynamo_note_back) -> None:
    label = 'aria-label="Back to the table"'
    html.body.append(f'<a class="dynamo-back" href="#{node["note"]}-mark" {label}>↩\ufe0e</a>')
    raise nodes.SkipNode


def setup_elements(app: Sphinx) -> None:
    app.add_node(dynamo_grid, html=(_visit_grid, _depart_grid))
    app.add_node(dynamo_header, html=(_visit_header, _depart_header))
    app.add_node(dynamo_group, html=(_visit_group, _depart_group))
    app.add_node(dynamo_break, html=(_visit_break, None))
    app.add_node(dynamo_status, html=(_visit_status, None))
    app.add_node(dynamo_note_back, html=(_visit_note_back, None))
    app.add_node(dynamo_note_mark, html=(_visit_note_mark, None))

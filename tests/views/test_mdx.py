"""The MDX printer, judged by remark-mdx, the parser that Fern uses."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from printed_views import as_written, inlines, letters, texts

from sphinx_dynamo.views import blocks as view
from sphinx_dynamo.views.markdown_spans import SpanPrinter
from sphinx_dynamo.views.mdx import MdxPrinter

pytestmark = pytest.mark.fern

PRINTER = MdxPrinter(SpanPrinter(as_written))
STYLES = {"strong": "strong", "emphasis": "em", "em": "em", "link": "a"}
STYLES |= {"inlineCode": "code", "code": "code"}
PLAIN_KINDS = {"root", "paragraph", "text", "list", "listItem", "heading"}
PLAIN_KINDS |= {"table", "tableRow", "tableCell", "SearchableTable"}
PLAIN_KINDS |= {"CardGroup", "Card", "Tabs", "Tab"}


def parse(documents):
    script = Path(__file__).with_name("read_mdx.mjs").read_text()
    done = subprocess.run(
        ["node", "--input-type=module", "--eval", script],
        cwd=os.environ["DYNAMO_NODE"],
        input=json.dumps(documents),
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    return json.loads(done.stdout)


def shown(node, styles=frozenset()):
    kind = node.get("name", node["type"])
    if kind == "link" and not node["url"].startswith("page"):
        kind = "text"  # remark-gfm links whatever reads like an address
    styles |= set() if kind in PLAIN_KINDS else {STYLES.get(kind, f"unexpected {kind}")}
    titles = [a["value"] for a in node.get("attributes", ()) if a["name"] == "title"]
    own = letters((*titles, node.get("value", "")), styles)
    return own + [letter for child in node.get("children", ()) for letter in shown(child, styles)]


def test_any_data_stays_text_in_every_component():
    cases = []

    @settings(max_examples=600)
    @given(inlines, texts)
    def collect(content, text):
        body = (
            view.Paragraph(content),
            view.Section(text, (view.Bullets((content,)), view.CodeBlock(text, "sh"))),
            view.Table(((),), ((content,),), searchable=True),
        )
        card = view.Card(text, view.PathLink((), text), body)
        options = (view.Option("a", text, (view.Cards((card,)),)), view.Option("b", "", ()))
        expected = (text, text, *content, text, *content, view.Code(text), *content)
        cases.append((PRINTER.block(view.Choice(options, "a")), letters(expected)))

    collect()
    trees = parse([printed for printed, _ in cases])
    wrong = [text for (text, seen), tree in zip(cases, trees, strict=True) if shown(tree) != seen]
    assert not wrong, min(wrong, key=len)

"""The scanners find the links that MyST's and docutils' own parsers find, in random pages."""

import itertools
import random
import re
from urllib.parse import unquote

import pytest
from docutils import nodes
from docutils.core import publish_doctree
from myst_parser.parsers.docutils_ import Parser

from sphinx_dynamo.model.addresses import unescaped
from sphinx_dynamo.model.document import MYST, RST, LinkKind
from sphinx_dynamo.parsing.markup.scan import scan
from sphinx_dynamo.parsing.markup.slugs import docutils_id

MARKDOWN_INLINE = [
    "[t](@)", "[é *t*](<@> 'title')", "![t](@)", "[![t](@)](@)", "[`a]`](@)", "[t](\n@)", "[t](@\\_x)",
    "[a\\]b](@(x))", "`[t](@)`", "``a ` [t](@)``", "\\[t](@)", "**[t](@)**", "<!-- [t](@) -->", "x < y",
    "[t] (@)", "plain é words",
]  # fmt: skip
RST_INLINE = [
    "`t@ <@>`_", "`é t\n<@>`__", "``x `t <@>`_ y``", "(`t <@>`__)", "`t <@>`", "\\`t <@>`__", "*words* é",
    ":sub:`t <@>`", "`<@>`__", "a`t <@>`__",
]  # fmt: skip


def indent(text, first, rest):
    return first + re.sub(r"\n(?=.)", "\n" + rest, text).replace("\n\n", f"\n{rest.rstrip()}\n")


def markdown_block(rng, depth):
    line = "Text " + " and ".join(rng.choices(MARKDOWN_INLINE, k=2))
    flat = line.replace("\n", "")
    leaves = [line, line, f"## Title {rng.randrange(99)} `x`", f"% {flat}", f"```py\n{line}\n```"]
    leaves += [
        f"| h |\n|---|\n| {flat} |",
        f"<div>\n{flat}\n</div>",
        f"```{{code}} text\n{line}\n```",
    ]
    leaves += [
        "```{image} @\n```",
        f"Text\n\n    {flat}",
        "```{figure} @\n:alt: x\n\nCaption [t](@)\n```",
    ]
    if depth == 0 or rng.random() < 0.4:
        return rng.choice(leaves)
    inner = "\n\n".join(markdown_block(rng, depth - 1) for _ in range(2))
    fence = rng.choice("`:") * (3 + depth)
    return rng.choice(
        [
            indent(inner, "- Item\n\n  ", "  "),
            indent(inner, "> ", "> "),
            f"{fence}{{note}}\n:class: tip\n\n{inner}\n{fence}",
            f"{fence}{{admonition}} See [t](@)\n\n{inner}\n{fence}",
        ]
    )


def side_by_side(cells):
    """The lines of each cell, padded to one width and height. `@` grows to eight characters."""
    columns = [cell.split("\n") for cell in cells]
    widths = [max(len(line) + 7 * line.count("@") for line in column) for column in columns]
    rows = itertools.zip_longest(*columns, fillvalue="")
    return widths, [
        [c.ljust(w - 7 * c.count("@")) for c, w in zip(row, widths, strict=True)] for row in rows
    ]


def grid_table(cells):
    widths, rows = side_by_side(cells)
    rule = "+" + "".join("-" * (width + 2) + "+" for width in widths)
    return "\n".join([rule, *(f"| {' | '.join(row)} |" for row in rows), rule])


def simple_table(cells):
    widths, rows = side_by_side(["Key", *cells[::2]])
    rule = "  ".join("=" * width for width in widths)
    return "\n".join([rule, *("  ".join(row).rstrip() for row in rows), rule])


def rst_block(rng, depth):
    line = "Text " + " and ".join(rng.choices(RST_INLINE, k=2))
    leaves = [line, line, "Code::\n\n" + indent(line, "   ", "   "), indent(line, ".. ", "   ")]
    leaves += [".. code:: text\n\n" + indent(line, "   ", "   "), ">>> " + line, ".. _n@: @"]
    leaves += [".. image:: @\n   :target: @", ".. figure:: @\n\n   Caption `t <@>`__"]
    if depth == 0 or rng.random() < 0.4:
        return rng.choice(leaves)
    inner = "Start.\n\n" + "\n\n".join(rst_block(rng, depth - 1) for _ in range(2))
    if rng.random() < 0.4:
        return rng.choice([grid_table, simple_table])([line, inner, rng.choice(leaves)])
    heads = ["- ", "1. ", ".. note:: ", ".. admonition:: Title\n   :class: tip\n\n   ", "Term\n   "]
    head = rng.choice(heads)
    return indent(inner, head, "  " if head == "- " else "   ")


def page(rng, block):
    text = "\n\n".join(block(rng, 3) for _ in range(6)) + "\n"
    numbers = iter(range(10**6))
    return re.sub("@", lambda _: f"f{next(numbers):04}.md", text)


def doctree_targets(doctree):
    found = set()
    for node in doctree.findall(nodes.Element):
        target = node.get("uri") or node.get("refuri")
        if target and isinstance(node, nodes.reference | nodes.image | nodes.target):
            found.add(unquote(target))
    return found


def scanned_targets(text, dialect):
    lines = text.split("\n")
    links = [
        link
        for link in scan(text, "a", dialect).links
        if link.kind not in (LinkKind.SYNTAX, LinkKind.DEFAULT_ROLE)
    ]
    for link in links:
        assert lines[link.line - 1][link.column - 1 :].startswith(link.target)
    return {unescaped(link.target) for link in links}


@pytest.mark.parametrize("seed", range(40))
def test_myst(seed):
    text = page(random.Random(seed), markdown_block)
    doctree = publish_doctree(
        text,
        parser=Parser(),
        settings_overrides={
            "report_level": 5,
            "myst_enable_extensions": ["colon_fence"],
            "myst_all_links_external": True,
        },
    )
    assert scanned_targets(text, MYST) == doctree_targets(doctree)


@pytest.mark.parametrize("seed", range(40))
def test_restructuredtext(seed):
    text = page(random.Random(seed), rst_block)
    doctree = publish_doctree(text, settings_overrides={"report_level": 5})
    assert scanned_targets(text, RST) == doctree_targets(doctree)


def test_restructuredtext_headings_get_the_ids_that_docutils_gives():
    titles = ["1. Café & ``code``", "*Em* `link <https://example.org>`_", "a_b, c.d", "Straße"]
    text = "=====\n Top\n=====\n\n" + "".join(
        f"{t}\n{'-' * len(t)}\n\n----\n\nText.\n\n" for t in titles
    )
    doctree = publish_doctree(text, settings_overrides={"report_level": 5, "doctitle_xform": False})
    ids = [section["ids"][0] for section in doctree.findall(nodes.section)]
    assert [docutils_id(heading.text) for heading in scan(text, "a", RST).headings] == ids

"""Links in a matrix: each as written, at its exact place."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from sphinx_dynamo.model.document import Link, LinkKind, Use

HEAD = "columns: {a: A}\ndefault: no\nrows:\n  x:\n"


def links_in_matrix(repo):
    lines = repo.read("docs/m.yaml").removeprefix("\ufeff").split("\n")
    found = [link for file, link in repo.links() if file == "docs/m.yaml"]
    for link in found:
        assert lines[link.line - 1][link.column - 1 :].startswith(link.target), link
    return [link.target for link in found]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "note",
    [
        "é a.md [a.md](a.md) and [漢](b.md#x 'title')",
        "'it''s [a](a.md), it''s\n      [b](b.md#x)'",
        r'"\"q\" \u00e9\t\x20[a](a.md) \\ ' + '\\\n      [b](b.md#x)"',
        "&anchor !!str '[a]( a.md ) [b](<b.md#x>)'  # [c](c.md)",
        ">-  # [c](c.md)\n      `[c](c.md)` [a](a.md)\n\n      [b\n      b](b.md#x)\n",
        "|\n      [a](a.md)\n        [**b**](b.md#x)\n    # [c](c.md)",
    ],
)
def test_every_style_of_scalar(repo, note, line_end):
    repo.matrix(f"\ufeff{HEAD}    note: {note}\n".replace("\n", line_end).encode())
    assert links_in_matrix(repo) == ["a.md", "b.md#x"]


_noise = st.lists(st.sampled_from([*"'\"é漢 \n\t:#", "word", "😀"]), max_size=8).map("".join)


@settings(max_examples=60)
@given(_noise, _noise, st.sampled_from([None, "'", '"', "|", ">"]), st.booleans())
def test_any_text_around_links(repo, before, between, style, unicode):
    note = f"{before}[a](a.md){between}[b](b.md)"
    data = {"columns": {"a": "A"}, "default": "no", "rows": {"x": {"note": note}}}
    repo.matrix(yaml.safe_dump(data, default_style=style, allow_unicode=unicode, width=30).encode())
    assert links_in_matrix(repo) == ["a.md", "b.md"]


def test_every_field_that_holds_a_link(repo):
    repo.write({"v.json": '{"v": 1}'}).matrix("""
        heading: "[h](1.md)"
        statuses: {no: {meaning: "[m](2.md)"}}
        notes: {shared: "<https://example.org/3>"}
        columns: {a: {link: "4.md", label: "[`Name`](5.py)"}, v: {type: text}}
        rows:
          x: &row
            group: "[g](6.md)"
            cells: {a: {status: no, link: 7 x.md, text: "[t](8.md)", note: shared}, v: {from: 'v.json', key: v}}
          y: *row
    """)
    assert links_in_matrix(repo) == [
        *("1.md", "2.md", "https://example.org/3", "4.md", "5.py", "6.md", "7 x.md", "8.md"),
        "v.json",
    ]
    links = {link.target: link for _, link in repo.links()}
    assert links["5.py"].text == "Name"
    assert (links["v.json"].kind, links["v.json"].base) == (LinkKind.PATH, "")


@pytest.mark.parametrize(
    ("written", "path", "page", "folder"),
    [
        ("m.yaml", "docs/a.md", "docs/a.md", None),
        ("m.yaml", "parts/a.md", "docs/a.md", "docs"),
        ("/m.yaml", "docs/deep/a.md", "docs/deep/a.md", "docs"),
        ("/docs/m.yaml", "docs/a.md", "docs/a.md", ""),
        ("docs/m.yaml", "tools/README.md", "", ""),
        ("m.yaml", "docs/README.md", "", "docs"),
    ],
)
def test_where_a_file_name_starts(repo, written, path, page, folder):
    use = Use("support-matrix", written, frozendict(), path, 2, 5, page, "docs" if page else None)
    repo.matrix(HEAD)
    assert repo.links(use) == [(path, Link(LinkKind.PATH, written, 2, 5, base=folder))]

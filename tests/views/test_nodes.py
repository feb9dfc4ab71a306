"""Every block and span of a view, through each builder."""

import pytest
from repos import Repo

CONF = """
from sphinx_dynamo.extension.view_directive import ViewDirective
from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.views.blocks import *

project = "Widgets"
extensions = ["sphinx_dynamo"]
HERE = Place("docs/index.md")
VIEW = (
    Paragraph(('use --flag "as is" <b>', Code("a|b"), Strong(("bold",)), Emphasis(("slanted",)))),
    Paragraph((WrittenLink(("outside",), "https://example.org/", HERE),)),
    Paragraph((WrittenLink(("trap",), " Java\\tScript:alert(1)", HERE),)),
    Section("Deploy", (Bullets((("first",), ("second",))), CodeBlock("echo ${", "json"))),
    Table((("Key",), ("Value",)), ((("gpu",), ("eight",)),), caption="Sizes"),
    Table((("Empty",),), ()),
    Cards((Card("Card title", PathLink((), "docs/other.rst"), (Paragraph(("card body",)),)),)),
    Choice(
        (
            Option("a", "Option A", (Section("Inner", (Paragraph(("body a",)),)),)),
            Option("b", "Option B", (Paragraph(("body b",)),)),
        ),
        "b",
    ),
)

class Sample(ViewDirective):
    use_name = "sample"

    def run(self):
        use = self.record_use()
        return self.show((*VIEW, Paragraph((f"at {use.path} {use.line} {use.column}",))))

def setup(app):
    app.add_directive("sample", Sample)
"""
WORDS = [
    "bold", "slanted", "outside", "trap", "Deploy", "second", "Sizes", "eight", "Card title",
    "card body", "Option A", "Inner", "body a", "body b",
    "at docs/index.md 3 13", "at docs/other.rst 4 13",
]  # fmt: skip


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("views") / "repo").write(
        {
            "docs/conf.py": CONF,
            "docs/index.md": "# Home\n\n```{sample} x\n:any: 1\n```\n\n```{toctree}\nother\n```\n",
            "docs/other.rst": "Other\n=====\n\n.. sample:: y\n   :flag:\n",
        }
    )


@pytest.mark.parametrize(
    ("builder", "files"),
    [
        ("singlehtml", ["index.html"]),
        ("text", ["index.txt", "other.txt"]),
        ("latex", ["widgets.tex"]),
    ],
)
def test_every_block_reaches_the_output(site, builder, files):
    build = site.build("-W", builder=builder)
    assert build.status == 0, build.log
    output = "".join(map(build.read, files))
    assert [word for word in WORDS if word not in output] == []
    assert "alert(1)" not in output
    if builder == "singlehtml":
        assert "use --flag &quot;as is&quot; &lt;b&gt;" in output

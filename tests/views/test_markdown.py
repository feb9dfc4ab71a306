"""The GitHub and MDX printers, judged by what Markdown parsers make of their output."""

from dataclasses import dataclass
from html.parser import HTMLParser
from textwrap import dedent

import pyromark
import pytest
from hypothesis import given, settings
from markdown_it import MarkdownIt
from printed_views import as_written, inlines, letters, texts

from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.views import blocks as view
from sphinx_dynamo.views.markdown import MarkdownPrinter
from sphinx_dynamo.views.markdown_spans import SpanPrinter
from sphinx_dynamo.views.mdx import MdxPrinter

GITHUB = MarkdownPrinter(SpanPrinter(as_written))
FERN = MdxPrinter(SpanPrinter(as_written))
_GFM = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
PARSERS = [
    MarkdownIt("commonmark").enable(["table", "strikethrough"]).render,
    pyromark.Markdown(options=_GFM | pyromark.Options.ENABLE_TASKLISTS).html,
]
INLINE_TAGS = {"strong", "em", "a", "code"}


class Rendered(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.letters, self.blocks, self._open = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        (self._open if tag in INLINE_TAGS else self.blocks).append(tag)

    def handle_endtag(self, tag):
        if tag in INLINE_TAGS:
            assert self._open.pop() == tag

    def handle_data(self, data):
        self.letters += letters((data,), frozenset(self._open))


@settings(max_examples=250)
@given(inlines)
def test_any_content_survives_in_a_paragraph_a_list_and_a_cell(content):
    content = content if letters(content) else ("x",)
    table = ["table", "thead", "tr", "th", "tbody", "tr", "td"]
    for block, tags in (
        (view.Paragraph(content), ["p"]),
        (view.Bullets((content,)), ["ul", "li"]),
        (view.Table(((),), ((content,),)), table),
    ):
        for render in PARSERS:
            page = Rendered(render(GITHUB.block(block)))
            assert (page.letters, page.blocks) == (letters(content), tags), GITHUB.block(block)


@given(texts, texts)
def test_any_title_and_code_survive(title, code):
    section = view.Section(title, (view.CodeBlock(code, "sh"),))
    for render in PARSERS:
        page = Rendered(render(GITHUB.block(section)))
        assert page.blocks == ["h2", "pre"]
        assert page.letters == letters((title, view.Code(code)))


@pytest.mark.parametrize(
    ("content", "printed"),
    [
        (("x86_64, 1.20 & >=2",), "x86_64, 1.20 & >=2"),
        (("a|b <c> `d` {e} $f",), r"a\|b &lt;c> \`d\` \{e\} \$f"),
        (("import this",), "&#105;mport this"),
        (("% no MyST comment",), r"\% no MyST comment"),
        (("(label)=",), r"\(label)="),
        ((view.Strong(("bold",)), ", ", view.Emphasis(("slanted",))), "**bold**, *slanted*"),
        ((view.PathLink(("file",), "a b (1).md"),), "[file](a%20b%20%281%29.md)"),
        ((view.WrittenLink(("trap",), "JavaScript:alert(1)", Place("a")),), "trap"),
    ],
)
def test_spelling(content, printed):
    assert GITHUB.paragraph(content) == FERN.paragraph(content) == printed


def test_a_link_without_an_address_is_text():
    printer = MarkdownPrinter(SpanPrinter(lambda link: None))
    assert printer.paragraph(("see ", view.PathLink(("this",), "gone.md"))) == "see this"


def test_a_subclass_is_printed_as_its_base():
    @dataclass(frozen=True)
    class Lead(view.Paragraph):
        weight: int = 1

    assert GITHUB.block(Lead(("words",))) == "words"


def choice(count):
    options = [
        view.Option(f"o{n}", f'<{n}> "{{x}}"', (view.Paragraph(("body",)),)) for n in range(count)
    ]
    return view.Choice(tuple(options), "o1")


def test_alternatives_on_github_fold_all_but_the_default():
    assert [line for line in GITHUB.block(choice(2)).split("\n") if line.startswith("<d")] == [
        "<details>",
        "<details open>",
    ]


def test_fern_gets_tabs_with_the_default_first_or_a_drop_down():
    label = "&lt;1&gt; &quot;&#123;x&#125;&quot;"
    assert FERN.block(choice(2)).startswith(f'<Tabs>\n\n<Tab title="{label}">\n\nbody\n\n</Tab>')
    assert f'<Version version="o1" title="{label}" default>' in FERN.block(choice(5))


def test_fern_cards_and_searchable_tables():
    card = view.Card("A & B", view.PathLink((), "a.mdx"), (view.Paragraph(("body",)),))
    table = view.Table((("h",),), ((("c",),),), searchable=True)
    assert FERN.blocks([view.Cards((card,)), table]) == dedent("""\
        <CardGroup cols={2}>

        <Card title="A &amp; B" href="a.mdx">

        body

        </Card>

        </CardGroup>

        <SearchableTable>

        | h |
        | --- |
        | c |

        </SearchableTable>""")

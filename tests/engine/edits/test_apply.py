"""Fixes change what they mean to and nothing else, or are left out."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sphinx_dynamo.engine.edits.apply import apply_fixes
from sphinx_dynamo.model.finding import END_OF_FILE, Edit, position_in
from sphinx_dynamo.workspace.planned_tree import PlannedTree
from sphinx_dynamo.workspace.tree import Tree


class Files(Tree):
    def __init__(self, texts):
        super().__init__()
        self.texts, self.files, self.symlinks, self.submodules = texts, set(texts), {}, set()

    def _read(self, path):
        return self.texts[path].encode()


def edit(path, text, old, new):
    return Edit(path, *position_in(text, text.index(old)), old, new)


def applied(texts, *fixes):
    plan = PlannedTree(Files(texts))
    left_out = apply_fixes(plan, fixes)
    return {path: plan.text(path) for path in texts}, left_out


TOCTREE = "# H\n\n```{toctree}\na\nb\nc\n```\n"
IN_A_LIST = "- Item\n\n  ```{note}\n  See `the\n  guide <b.md>`_ now.\n  More.\n  ```\n\n  After.\n"


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.md", "[t](a.md) [u](b.md)\n", "a.md", "<a b.md>"),
        ("a.md", "[t](a b.md)\n", "a b.md", "a%20b.md"),
        ("a.md", "[`old()`](a.py)\n", "old", "new"),
        ("a.md", "# Run `old.sh`\n\n```sh\n./old.sh\n```\n", "old.sh", "new.sh"),
        ("a.md", "Get https://example.org/v1.2/x.\n", "1.2", "1.3"),
        ("a.md", "[t](a.md) [u]()\n\n```{recipe-catalog}\n```\n", "a.md", "b.md"),
        ("a.md", TOCTREE, "b\n", ""),
        ("a.md", "# H\n\n## New\n\n[t](a.md)\n", "## New", "(old)=\n## New"),
        ("a.md", IN_A_LIST, "`the\n  guide <b.md>`_", "[the\n  guide](b.md)"),
        ("a.rst", "H\n=\n\nNew\n---\n", "New", ".. _old:\n\nNew"),
        ("a.yaml", "rows:\n  a: {x: 1}\nz: 1\n", "z: 1", "  b: {x: 2}\nz: 1"),
        ("a.yaml", "{a: b, c: d}\n", "a: b, ", ""),
        ("a.yaml", "a: b\n", "b", '"x: y"'),
        ("a.yaml", "a: [1.2\n", "1.2", "1.3"),
    ],
)
def test_an_edit_whose_span_explains_the_change_is_made(path, text, old, new):
    result = applied({path: text}, (edit(path, text, old, new),))
    assert result == ({path: text.replace(old, new, 1)}, [])


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "reason"),
    [
        ("a.md", "[t](a.md)\n", "a.md", "a).md", "break or change `a.md` on line 1"),
        ("a.md", "[t](a.md)\n", "a.md", "a b.md", "break or change `a.md`"),
        ("a.md", "x\n[t](a.md) `\n", "x", "`", "break or change `a.md` on line 2"),
        ("a.md", "`x\n[t](a.md)\ny`\n", "`x", "x", "change the meaning of `a.md`"),
        ("a.md", IN_A_LIST, "`the\n  guide <b.md>`_", "[the\nguide](b.md)", "`More.` on line 6"),
        ("a.md", "| x |\n| - |\n| 1 |\n", "x", "x | y", "on line 2"),
        ("a.rst", ":doc:`a`\n", "a", "b`c", "break or change `a`"),
        ("a.yaml", "a: b\n", "b", "c #d", "break or change `b`"),
        ("a.yaml", "[a, b]\n", "a", "c, d", "break or change `a`"),
        ("a.yaml", "a: b\n", "b", "c: d", "syntax invalid"),
        ("conf.py", "a = 'b'\n", "b", "it's", "syntax invalid"),
        ("a.toml", 'a = "b"\n', "b", 'c"', "syntax invalid"),
        ("a.ipynb", '{"a": "b"}', "b", "\\", "syntax invalid"),
    ],
)
def test_an_edit_with_a_side_effect_is_left_out(path, text, old, new, reason):
    texts, [left_out] = applied({path: text}, (edit(path, text, old, new),))
    assert texts == {path: text}
    assert reason in left_out.reason and not left_out.is_deferred


def test_a_fix_is_left_out_of_all_its_files_and_the_others_are_made():
    text = "[t](a.md) [t](b.md) [t](c.md)\n"
    texts = {"one.md": text, "two.md": text}
    bad = (edit("one.md", text, "b.md", "b).md"), edit("two.md", text, "b.md", "x.md"))
    good = [(edit("one.md", text, old, "x.md"),) for old in ("a.md", "c.md")]
    after, left_out = applied(texts, good[0], bad, good[1])
    assert after == {"one.md": "[t](x.md) [t](b.md) [t](x.md)\n", "two.md": text}
    assert [each.fix for each in left_out] == [bad]


def test_a_fix_that_needs_one_which_is_left_out_is_left_out_too():
    texts = {"a.md": "[t](a.md)\n", "r.yaml": "~\n"}
    clearing = (Edit("a.md", 1, 5, "a.md", "a).md"), Edit("r.yaml", 1, 1, "~", ""))
    after, left_out = applied(texts, clearing, (Edit("r.yaml", END_OF_FILE, 1, "", "a: b\n"),))
    assert (after, len(left_out)) == (texts, 2)


def test_an_overlapping_fix_waits_and_a_misplaced_one_is_refused():
    fixes = [(Edit("a.txt", 1, 1, "abc", "x"),), (Edit("a.txt", 1, 3, "cd", "y"),)]
    after, left_out = applied({"a.txt": "abcde"}, *fixes, (Edit("a.txt", 1, 5, "z", "y"),))
    assert (after["a.txt"], [each.is_deferred for each in left_out]) == ("xde", [True, False])


@pytest.mark.parametrize(
    ("text", "line", "result"),
    [
        ("\ufeffa\rb", 2, "\ufeffa\rx\ry\rz\r"),
        ("a\r\nb\r\n", 2, "a\r\nx\r\ny\r\nz\r\n"),
        ("a\r\r\nb\r\r\n", 3, "a\r\r\nx\r\ny\r\r\nz\r\n"),
        ("\ufeffb", 1, "\ufeffx\ny\nz\n"),
    ],
)
def test_line_ends_and_the_byte_order_mark_stay(text, line, result):
    fix = (Edit("a.md", line, 1, "b", "x\ny"), Edit("a.md", END_OF_FILE, 1, "", "z\n"))
    assert applied({"a.md": text}, fix) == ({"a.md": result}, [])


def test_insertions_keep_their_order_and_precede_a_replacement_in_the_same_place():
    fixes = [(Edit("a.txt", 1, 1, old, new),) for old, new in (("a", "3"), ("", "2"), ("", "1"))]
    assert applied({"a.txt": "ab"}, *fixes) == ({"a.txt": "213b"}, [])


def tokens(text):
    """Each token's type and link target, by a parser that the check does not use."""
    blocks = MarkdownIt("commonmark").enable("table").parse(text)
    flat = [token for block in blocks for token in (block, *(block.children or ()))]
    return [(token.type, token.attrs.get("href") or token.attrs.get("src")) for token in flat]


BLOCKS = [
    "[t](@) and `code`", "# See [t](@)", "- [t](@ 'title')\n  more", "> ![t](@)\n> *more*",
    "| a | [t](@) |\n| - | - |\n| 1 | 2 |", "[t][d]\n\n[d]: @", "1. x\n\n   [t](<@>)",
]  # fmt: skip


@settings(max_examples=200)
@given(
    st.lists(
        st.tuples(st.sampled_from(BLOCKS), st.text("ab/ ()<>|`#", min_size=1, max_size=4)),
        min_size=1,
        max_size=4,
        unique_by=lambda pair: pair[0],
    ),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_whatever_the_new_targets_only_targets_change(blocks, line_end):
    text = "".join(block.replace("@", f"p{n}.md") + "\n\n" for n, (block, _) in enumerate(blocks))
    edits = [edit("a.md", text, f"p{n}.md", f"x{new}.md") for n, (_, new) in enumerate(blocks)]
    after, left_out = applied({"a.md": text.replace("\n", line_end)}, *[(e,) for e in edits])
    refused = {each.fix[0] for each in left_out}
    made = {e.old: MarkdownIt().normalizeLink(e.new) for e in edits if e not in refused}
    assert tokens(after["a.md"]) == [(kind, made.get(to, to)) for kind, to in tokens(text)]
    assert all(set(e.new) & set(" ()<>|`") for e in refused)

"""Each shape of table that the manual shows, and each view of one."""

import shutil
from pathlib import Path

import jsonschema
import pytest
import yaml

from sphinx_dynamo.matrix.schema import json_schema

EXAMPLES = Path(__file__).parents[2] / "docs/examples/matrices"
NAMES = sorted(file.stem for file in EXAMPLES.glob("*.yaml") if file.stem != "engines")


@pytest.fixture
def example(repo):
    shutil.copytree(EXAMPLES, repo.root / "docs/examples/matrices")
    return lambda name: repo.matrix((EXAMPLES / f"{name}.yaml").read_bytes())


@pytest.mark.parametrize("name", NAMES)
def test_example_is_sound_and_fits_the_schema(example, name):
    assert example(name).faults() == []
    text = (EXAMPLES / f"{name}.yaml").read_text("utf-8")
    # An editor may take `yes` for a boolean or for text.
    jsonschema.validate(yaml.safe_load(text), json_schema())
    jsonschema.validate(yaml.load(text.replace(": true", ": yes"), yaml.BaseLoader), json_schema())


def test_schema_refuses_an_unknown_cell_key():
    data = {"columns": {"a": "A"}, "rows": {"r": {"cells": {"a": {"staus": "yes"}}}}}
    assert not jsonschema.Draft202012Validator(json_schema()).is_valid(data)


def test_platforms(example):
    assert example("platforms").table() == [
        "**Platforms**",
        "| System | Version | x86_64 | ARM64 |",
        "| **Self-hosted** |  |  |  |",
        "| Pine Linux | 24.10 | ✅ Yes | ✅ Yes |",
        "| Pine Linux | 22.10 | ✅ Yes | ❌ No |",
        "| **Hosted** |  |  |  |",
        "| Cloud Linux | 2023, 2025 | 🟡 Partial<sup>1</sup> | ❓ Unknown |",
        "✅ Yes: supported · 🟡 Partial: supported with limits · ❌ No: not supported"
        " · ❓ Unknown: not tested or not stated",
        "1. `--network host` fails; publish each port.",
    ]


def test_features_whole_per_engine_and_per_feature(example):
    repo = example("features")
    assert repo.table()[3] == (
        "| Adapters | ✅ Yes since 1.10 | [🚧 Planned](https://example.org/issues/12) | ❌ No |"
    )
    assert repo.table(columns="alpha", rows="offload adapters", notes="column", caption="") == [
        "| Feature | Alpha | Notes |",
        "| Cache offload | 🧪 Experimental | Needs a local disk. |",
        "| Adapters | ✅ Yes since 1.10 |  |",
        "✅ Yes: supported · 🧪 Experimental: may change or break",
    ]
    assert repo.table(rows="offload", columns="[beta,gamma]", transpose="")[1:4] == [
        "|  | Cache offload |",
        "| Beta | ✅ Yes |",
        "| Gamma | ➖ N/A |",
    ]
    assert not any("<sup>" in line or line[:2] == "1." for line in repo.table(notes="none"))


def test_interactions_are_a_triangle_with_one_shared_note(example):
    partial = "🟡 Partial<sup>1</sup>"
    table = example("interactions").table()
    assert table[2:6] == [
        "| Split serving | — |  |  |  |",
        "| Image input | 🧪 Experimental | — |  |  |",
        "| Adapters | ✅ Yes | ➖ N/A | — |  |",
        f"| Cancellation | {partial} | {partial} | {partial} | — |",
    ]
    assert table[7:] == ["1. Memory is released only when the request would have ended."]


def test_a_slice_of_a_triangle_shows_the_mirrored_half(example):
    assert example("interactions").table(rows="images")[2] == (
        "| Image input | 🧪 Experimental | — | ➖ N/A | 🟡 Partial<sup>1</sup> |"
    )


def test_releases_keep_versions_as_written(example):
    repo = example("releases")
    assert repo.table(rows="2.0")[2:5] == [
        "| **2.0** |  |  |  |  |",
        "| Alpha | 0.20 | 12.9 | 575 | ✅ Yes |",
        "| Alpha | 0.20 | 13.0 | 580 | 🧪 Experimental |",
    ]
    assert repo.table(rows="Next release")[3] == "| Alpha | 0.40 | 13.0 | 580 | 🚧 Planned |"
    assert repo.table(rows="2.1", transpose="")[1] == "|  | 2.1: Alpha | 2.1: Beta |"


def test_combinations_tell_untested_and_known_issues_from_no(example):
    repo = example("combinations")
    cells = [repo.cell("pipeline", "overlap"), repo.cell("split", "pipeline")]
    assert [*cells, repo.cell("graphs", "split")] == ["No", "Untested", "Known issues"]
    assert repo.table()[-2].endswith(
        "❓ Untested · ➖ N/A: does not apply · ! Known issues: works, with open bugs"
    )


def test_models_have_notes_on_columns_rows_and_cells(example):
    table = example("models").table()
    assert table[1] == "| Model | Draft decoding<sup>1</sup> | Cache reuse | Split serving |"
    assert table[3].startswith(
        "| `MapleMoeForCausalLM`<sup>2</sup> | ✅ Yes (N-gram) | 🟡 Partial<sup>3</sup> |"
    )
    assert table[-3:] == [
        "1. Needs a matching draft model.",
        "2. Text input only.",
        "3. Not with a sliding window.",
    ]


def test_hardware_explains_its_short_headers(example):
    assert example("hardware").table(columns="g1", rows="chunks")[1:] == [
        "| Feature | G1 |",
        "| Chunked prefill | [❌ No](https://example.org/issues/27) |",
        "❌ No: not supported · G1: First-generation GPU",
    ]


def test_workloads_link_their_labels(example):
    assert example("workloads").table()[3] == (
        "| [Network test](../../regions.md) | ✅ Yes | ❌ No | ❌ No |"
    )


def test_a_cell_in_a_sentence_keeps_its_caveat(example):
    assert example("features").cell("offload", "alpha") == "Experimental (Needs a local disk.)"


def test_rows_after_a_group_do_not_seem_to_belong_to_it(repo):
    repo.matrix("columns: {a: A}\ndefault: no\nrows: {x: {group: G}, y: }")
    assert repo.table()[1:5] == [
        "| **G** |  |",
        "| x | ❌ No |",
        "| **Other** |  |",
        "| y | ❌ No |",
    ]


def test_equal_notes_share_a_number_unless_they_link_apart(repo):
    repo.matrix("""
        columns: {a: A}
        default: yes
        rows:
          x: {note: "[Why](x.md)"}
          y: {note: ["[Why](x.md)", "[Why](y.md)"]}
    """)
    assert repo.table()[1:3] == ["| x<sup>1</sup> | ✅ Yes |", "| y<sup>1,2</sup> | ✅ Yes |"]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("1. First", "1. First"),
        ("# hash > quote", "# hash > quote"),
        ("<b>x</b> <host:port>", "&lt;b>x&lt;/b> &lt;host:port>"),
        ("a | b ` c", r"a \| b \` c"),
        ("[label]: url", r"\[label\]: url"),
        ("**a** _b_ `c|d`", r"**a** *b* `c\|d`"),
        (
            "see https://example.org/a_b.",
            r"see [https\://example.org/a_b](https://example.org/a_b).",
        ),
    ],
)
def test_labels_take_inline_markdown_only(repo, written, shown):
    repo.matrix(f"columns: {{a: A}}\nrows: {{x: {{label: '{written}', default: no}}}}")
    assert repo.table()[1] == f"| {shown} | ❌ No |"


def test_text_values_are_plain(repo):
    repo.matrix("columns: {v: {type: text}}\nrows: {x: {cells: {v: ['1.*', '2.*', __x__]}}}")
    assert repo.cell("x", "v") == "1.*, 2.*, __x__"


def test_files_as_people_save_them(repo):
    text = (
        "columns: {é: Größe, b: B}\nrows:\n\n  x: &row\n    cells: &cells {é: YES, b: N/A}\n"
        "  y:\n    <<: *row\n    cells: {<<: *cells, b: {status: No, note: ñ}}"
    )
    repo.matrix(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert repo.faults() == []
    assert repo.table()[1:3] == ["| x | ✅ Yes | ➖ N/A |", "| y | ✅ Yes | ❌ No<sup>1</sup> |"]

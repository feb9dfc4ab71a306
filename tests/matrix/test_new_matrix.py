"""Importing a table that a page already has."""

import re

import pytest
import yaml


def imported(repo, text, line=1, page="README.md"):
    run = repo.write({page: text}).run("new", "matrix", "docs/m.yaml", "--from", f"{page}:{line}")
    assert run.status == 0, run
    assert repo.faults() == []
    return yaml.load(repo.read("docs/m.yaml"), yaml.BaseLoader)


def test_statuses_values_links_and_notes(repo):
    page = """
        # Title

        | **Feature** | [Alpha](docs/alpha.md) | Beta | Version | Notes |
        |:--|:-:|:-:|--|--|
        | [**Routing**](#routing) | ✅ | [❌](https://example.org/1) | 1.20 | See [limits][l] |
        | `a\\|b` | 🚧 soon-ish | :white_check_mark:¹ | `x` | |
        | Adapters | ⚠️ Limited | | null | |

        > ¹ Only on
        > [Linux](os/).

        [l]: guide/limits.md#top
    """
    assert imported(repo, page, line=5) == {
        "heading": "Feature",
        "statuses": {"partial": "Limited"},
        "notes": {"note-1": "Only on [Linux](../os/)."},
        "columns": {
            "alpha": {"label": "Alpha", "link": "alpha.md"},
            "beta": "Beta",
            "version": {"label": "Version", "type": "text"},
        },
        "rows": {
            "routing": {
                "label": "Routing",
                "link": "../README.md#routing",
                "note": "See [limits](../guide/limits.md#top)",
                "cells": {
                    "alpha": "yes",
                    "beta": {"status": "no", "link": "https://example.org/1"},
                    "version": "1.20",
                },
            },
            "a-b": {
                "label": "`a|b`",
                "cells": {
                    "alpha": {"status": "planned", "text": "soon-ish"},
                    "beta": {"status": "yes", "note": "note-1"},
                    "version": {"text": "`x`"},
                },
            },
            "adapters": {
                "label": "Adapters",
                "cells": {"alpha": "partial", "beta": "unknown", "version": "null"},
            },
        },
    }
    assert repo.cell("adapters", "version") == "null"


SAME_TABLE = {
    "crlf.md": b"\xef\xbb\xbfOS | Version | State\r\n--|--|--\r\n"
    b"Pine, old | 1.10 | Yes\r\n | | \r\nPine, old | 2 | No",
    "quoted.mdx": """
        >  | OS | Version | State |
        >  | - | - | - |
        >  | <b>Pine, old</b> | 1.10 | <span className="ok">✓</span> |
        >  | Pine, old | 2 | ✗ |
    """,
    "csv.rst": """
        .. csv-table::
           :header: "OS", "Version",
              "State"

           "Pine, old", 1.10, yes
           "Pine, old", 2, NO

        After
    """,
    "file.rst": ".. csv-table::\n   :file: data.csv\n   :delim: ;\n   :header-rows: 1\n",
    "list.rst": """
        .. list-table::
           :header-rows: 1

           * - OS
             - Version
             - State
           * - Pine,
               old
             - 1.10
             - ✅

           * - Pine, old
             - 2
             - ❌
    """,
    "myst.md": """
        :::{csv-table}
        ---
        header-rows: 1
        ---
        OS,Version,State
        "Pine, old",1.10,Y
        "Pine, old",2,no
        :::
    """,
}


SAME_TABLE["grid.rst"] = """
    +-----------+-----------+-------+
    | **OS**    | Version   | State |
    +===========+===========+=======+
    | Pine,     | 1.10      | |ok|  |
    | old       +-----------+-------+
    |           | 2         | No    |
    +-----------+-----------+-------+

    .. |ok| unicode:: U+2714 .. a tick
"""
SAME_TABLE["simple.rst"] = """
    .. table::

       =========  =======  =====
       OS         Version  State
       =========  =======  =====
       Pine, old  1.10     yes
       Pine, old  2        no
       =========  =======  =====
"""


@pytest.mark.parametrize("page", SAME_TABLE)
def test_every_syntax_gives_the_same_matrix(repo, page):
    repo.write({"data.csv": "OS;Version;State\nPine, old;1.10;yes\nPine, old;2;no\n"})
    assert list(imported(repo, SAME_TABLE[page], page=page)["rows"]) == [
        "pine-old-1.10",
        "pine-old-2",
    ]
    assert repo.table()[:3] == [
        "| OS | Version | State |",
        "| Pine, old | 1.10 | ✅ Yes |",
        "| Pine, old | 2 | ❌ No |",
    ]


def test_restructured_text_markup_and_spanning_first_column(repo):
    page = """
        .. list-table:: Tools
           :header-rows: 1

           * -
             -
             - Tool
           * - **Local**
             - ✅
             - :doc:`Guide <guide>` for ``x`` [1]_
           * -
             - ❌
             - `Site <https://example.org>`_

        .. [1] With *limits*.
    """
    repo.write({"docs/deep/guide.rst": ""})
    imported(repo, page, page="docs/deep/index.rst")
    assert repo.table() == [
        "**Tools**",
        "| Tool | Status |",
        "| **Local** |  |",
        "| [Guide](deep/guide.rst) for `x`<sup>1</sup> | ✅ Yes |",
        "| [Site](https://example.org) | ❌ No |",
        "✅ Yes: supported · ❌ No: not supported",
        "1. With *limits*.",
    ]


def test_a_triangle_becomes_symmetric(repo):
    page = """
        | | A | B | C |
        |-|-|-|-|
        | **Ant** | — | | |
        | **Bee** | ✅ | — | |
        | **Cat** | ❌<sup>1</sup> | Untested | — |

        1. Never.
    """
    data = imported(repo, page)
    assert (data["symmetric"], data["rows"]["cat"]["short"]) == ("true", "C")
    assert [repo.cell("ant", "cat"), repo.cell("bee", "cat")] == ["No (Never.)", "Untested"]


def test_markup_that_a_matrix_lacks_leaves_its_words(repo):
    page = "|F|A|\n|-|-|\n|re**try**|<span>64</span><span>128</span><br>O(n²)|\n\n2. A step."
    imported(repo, page)
    assert repo.table()[1] == "| retry | 64 128 O(n²) |"


def test_a_small_table_with_gaps_is_no_triangle(repo):
    page = "||A|B|C|\n|-|-|-|-|\n|x|✅|||\n|y|✅|✅||\n|z|✅|✅|✅|"
    assert "symmetric" not in imported(repo, page)


def test_halves_that_disagree_stay_as_they_are(repo):
    page = "||A|B|C|\n|-|-|-|-|\n|A|—|❌|✅|\n|B|✅|—|✅|\n|C|✅|✅|—|"
    assert "symmetric" not in imported(repo, page)
    assert [repo.cell("a", "b"), repo.cell("b", "a")] == ["No", "Yes"]


def test_groups_different_words_and_surplus_cells_are_kept(repo):
    page = "|F|A|B|\n|-|-|-|\n|**Core**|||\n|x|Supported|Beta|spare|\n|y|Yes (Linux)|Stable|"
    imported(repo, page)
    assert repo.table()[:4] == [
        "| F | A | B | Column 4 |",
        "| **Core** |  |  |  |",
        "| x | ✅ Yes (Supported) | Beta | spare |",
        "| y | ✅ Yes<sup>1</sup> | Stable |  |",
    ]


@pytest.mark.parametrize(
    ("file", "page", "line", "message"),
    [
        ("taken.yaml", "a.md", 3, "taken.yaml exists already"),
        ("m.json", "a.md", 3, "ends in .yaml or .yml"),
        ("../m.yaml", "a.md", 3, "outside the repository"),
        ("m.yaml", "a.md", 1, "a.md:1 is not in a .*; tables start on line 3, 7, 10"),
        ("m.yaml", "a.md", 7, "the table at a.md:7 has no rows"),
        ("m.yaml", "a.md", 10, "needs a column besides its labels"),
        ("m.yaml", "gone.md", 1, "gone.md cannot be read"),
    ],
)
def test_refusals(repo, file, page, line, message):
    text = "# T\n\n|a|b|\n|-|-|\n|x|✅|\n\n|a|b|\n|-|-|\n\n|a|\n|-|\n|x|\n"
    repo.write({"a.md": text, "taken.yaml": "mine"})
    run = repo.run("new", "matrix", file, "--from", f"{page}:{line}")
    assert run.status == 2
    assert re.search(message, run.err)
    assert (repo.read("taken.yaml"), (repo.root / "m.yaml").exists()) == ("mine", False)

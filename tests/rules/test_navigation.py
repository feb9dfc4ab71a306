import pytest
from repos import Repo, faults, places, site

ORPHAN = "---\norphan: true\n---\n"


def toctree(*entries, options=""):
    return "\n```{toctree}\n" + options + "".join(f"{entry}\n" for entry in entries) + "```\n"


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    titles = [
        "hidden",
        "linked",
        "lost",
        "globbed/one",
        "only",
        "child",
        "free-linked",
        "free-lost",
        "twice",
        "by-term",
    ]
    return Repo(tmp_path_factory.mktemp("standing") / "repo").write(
        site("a.md", "twice", "twice.md", "gone", "loop.md", conf='dynamo_unlisted = ["free-*"]\n')
        | {f"docs/{name}.md": f"# {name}\n" for name in titles}
        | {
            "docs/twice": "",
            "docs/gone": "",
            "docs/a.md": "# A\n\n[t](linked.md) [t](free-linked.md) {term}`widget`\n"
            + toctree(
                "hidden", "globbed/*", "self", "https://example.org", options=":hidden:\n:glob:\n"
            )
            + "\n````{only} never"
            + toctree("only")
            + "````\n\n```{include} part.md\n```\n",
            "docs/by-term.md": "# Terms\n\n```{glossary}\nwidget\n  A thing.\n```\n",
            "docs/part.md": "A fragment.\n",
            "docs/loop.md": "# Loop\n" + toctree("loop"),
            "docs/list.md": ORPHAN
            + "# List\n"
            + toctree("linked", "lost", "by-term", "a", options=":hidden:\n"),
            "docs/parent.md": "---\norphan: false\n---\n# Parent\n" + toctree("child"),
        }
    )


EXPECTED = [
    ("nav-orphan", "docs/child.md", 1, 1),
    ("nav-unreachable", "docs/free-lost.md", 1, 1),
    ("nav-duplicate", "docs/index.md", 6, 1),
    ("nav-missing", "docs/index.md", 7, 1),
    ("nav-duplicate", "docs/list.md", 11, 1),
    ("nav-cycle", "docs/loop.md", 4, 1),
    ("nav-unreachable", "docs/lost.md", 1, 1),
    ("nav-orphan", "docs/parent.md", 1, 1),
]


def test_the_build_reports_each_fault_once(repo):
    build = repo.build()
    assert build.findings == EXPECTED
    assert len(build.log.splitlines()) == len(EXPECTED), build.log
    assert repo.build().log == build.log


def test_check_agrees(repo):
    assert places(repo.check()) == EXPECTED


def test_urls_says_where_each_page_stands(repo):
    rows = repo.run("urls").out.splitlines()
    assert "docs/hidden.md\t/hidden.html\tnavigation" in rows
    assert "docs/linked.md\t/linked.html\tlinked" in rows
    assert "docs/lost.md\t/lost.html\tunreachable" in rows


def test_a_long_cycle_is_reported_where_it_closes(tmp_path):
    repo = Repo(tmp_path).write(site("a.md"))
    repo.write({"docs/a.md": "# A\n" + toctree("b"), "docs/b.md": "# B\n" + toctree("a")})
    assert repo.build().findings == places(repo.check()) == [("nav-cycle", "docs/b.md", 4, 1)]


def test_check_leaves_computed_settings_to_the_build(tmp_path):
    conf = 'open("executed", "w")\nexclude_patterns = [name + ".md" for name in ("draft",)]\n'
    repo = Repo(tmp_path).write(site(conf=conf)).write({"docs/draft.md": "# Draft\n"})
    assert repo.check() == []
    assert not list(repo.root.rglob("executed"))


def test_two_sources_for_one_url_collide(tmp_path):
    repo = Repo(tmp_path).write(site("a.md")).write({"docs/a.rst": "A\n=\n"})
    assert faults(repo.check()) == [("url-collision", "docs/a.rst", 1)]


def test_a_readme_beside_a_restructuredtext_site_is_no_orphan(tmp_path):
    repo = Repo(tmp_path / "repo").write(site())
    (repo.root / "docs/index.md").unlink()
    repo.write({"docs/index.rst": "Home\n====\n", "docs/README.md": "# How to build\n"})
    assert (repo.build("-W").status, repo.check()) == (0, [])


TREE = """\
docs/conf.py
index.md
├── a.md  [2 parents, of which Sphinx takes list.md]
│   ├── hidden.md  [hidden toctree]
│   ├── globbed/one.md  [hidden toctree]
│   └── only.md
├── twice.md
├── twice.md
└── loop.md  [2 parents, of which Sphinx takes loop.md]
    └── loop.md  [2 parents, of which Sphinx takes this one]

Outside the navigation:
free-linked.md  [unlisted, linked]
free-lost.md  [unlisted, unreachable]
list.md  [marked as an orphan, unreachable]
├── linked.md  [hidden toctree, linked]
├── lost.md  [hidden toctree, unreachable]
├── by-term.md  [hidden toctree, not known: docs/by-term.md has content whose ids only a build knows]
└── a.md  [hidden toctree, 2 parents, of which Sphinx takes this one]
parent.md  [unreachable]
└── child.md  [unreachable]
part.md  [included by another page]
"""


def test_tree_marks_each_standing(repo):
    assert repo.run("tree").out == TREE


def messages(findings):
    return {finding["path"].removeprefix("docs/"): finding["message"] for finding in findings}


def test_a_hidden_toctree_gives_readers_nothing_to_click(tmp_path):
    repo = Repo(tmp_path).write(site("a.md")).write({"docs/a.md": "# A\n\n[list](list.md)\n"})
    lists = toctree("g/one", "g/two", options=":hidden:\n") + toctree("shown")
    repo.write({f"docs/{name}.md": "# T\n" for name in ("g/one", "g/two", "shown")})
    repo.write({"docs/list.md": f"{ORPHAN}# List\n{lists}"})
    assert faults(repo.check()) == [
        ("nav-unreachable", f"docs/g/{n}.md", 1) for n in ("one", "two")
    ]


def test_a_hidden_list_is_kept_up_and_can_be_replaced(tmp_path):
    def hidden(*entries):
        return ":orphan:\n\n.. toctree::\n   :hidden:\n\n" + "".join(
            f"   g/{e}.md\n" for e in entries
        )

    repo = Repo(tmp_path).write(site()).write({f"docs/g/{n}.md": f"# {n}\n" for n in "acde"})
    repo.write({"docs/hidden.rst": hidden(*"acde")}).commit()
    repo.remove("docs/g/d.md").write({"docs/g/b.md": "# A new page\n"})
    repo.run("check", "--fix")
    assert repo.read("docs/hidden.rst") == hidden(*"ace")
    advice = messages(repo.check("--fix", "--unsafe-fixes"))["g/a.md"].partition("replaces it: ")[2]
    assert repo.read("docs/hidden.rst") == hidden(*"abce")
    assert advice == 'unlisted = ["docs/g/**"]'
    repo.remove("docs/hidden.rst").write({"sphinx-dynamo.toml": advice})
    assert {finding["rule"] for finding in repo.check()} == {"nav-unreachable"}


def test_an_orphan_is_told_from_its_links_and_its_text(tmp_path):
    repo = Repo(tmp_path).write(site("a.md")).write({"docs/a.md": "# A\n\n[b](b.md)\n"})
    stub = "Modules\n=======\n\n.. toctree::\n   :maxdepth: 4\n\n   ../a\n"
    repo.write({"docs/b.md": "# B\n", "docs/c.md": "# C\n", "docs/api/stub.rst": stub})
    found = messages(repo.write({"docs/api/read.rst": stub + "\nWords.\n"}).check())
    assert set(found) == {"b.md", "c.md", "api/read.rst"}
    assert "though links lead to it" in found["b.md"] and "no link leads to it" in found["c.md"]


def test_of_two_parents_the_one_that_sphinx_takes_is_named(tmp_path):
    repo = Repo(tmp_path / "repo").write(site("z.md", "a.md")).write({"docs/child.md": "# C\n"})
    repo.write({f"docs/{name}.md": f"# {name}\n" + toctree("child") for name in "az"})
    build = repo.build()
    assert build.findings == places(repo.check()) == [("nav-duplicate", "docs/a.md", 4, 1)]
    assert "Sphinx takes docs/z.md" in build.log and "selecting: z <- child" in build.progress


def test_a_theme_may_leave_hidden_toctrees_out(tmp_path):
    conf = 'html_theme_options = {"sidebar_includehidden": False}\n'
    repo = Repo(tmp_path / "repo").write(site("a.md", "b.md", conf=conf))
    repo.write({"docs/index.md": "# Home\n\n[a](a.md)\n" + toctree("a", "b", options=":hidden:\n")})
    assert repo.build().findings == places(repo.check()) == [("nav-unreachable", "docs/b.md", 1, 1)]
    assert "├── a.md  [hidden toctree, not in the sidebar, linked]\n" in repo.run("tree").out

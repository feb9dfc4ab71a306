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

"""A build can be trusted: run twice, run after a change, or badly configured."""

import io
import re
import shutil

from repos import URL, faults, site
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace


def test_an_incremental_build_says_what_a_clean_one_says(repo):
    def both():
        again, clean = repo.build(), repo.build("-E", out="clean")
        assert (again.status, again.log) == (clean.status, clean.log)
        assert again.read("a.html") == clean.read("a.html")
        return [finding[:3] for finding in again.findings]

    links = "# A\n\n[](b.md#part)\n[t](new.md)\n[t](data.txt)\n![t](late.svg)\n"
    repo.write(site("a.md", "b.md"))
    repo.write({"docs/a.md": links, "docs/b.md": "# B\n\n## Part\n", "docs/data.txt": "1"})
    missing = [("link-missing", "docs/a.md", 4), ("link-missing", "docs/a.md", 6)]
    assert both() == both() == missing

    repo.write({"docs/new.md": "---\norphan: true\n---\n# New\n", "docs/b.md": "# B\n\n## Other\n"})
    repo.write({"docs/late.svg": "<svg/>"})
    assert both() == [("link-anchor", "docs/a.md", 3)]

    (repo.root / "docs/b.md").unlink()
    (repo.root / "docs/data.txt").unlink()
    assert both() == [
        ("link-missing", "docs/a.md", 3),
        ("link-missing", "docs/a.md", 5),
        ("nav-missing", "docs/index.md", 5),
    ]


def test_a_rebuild_with_nothing_changed_reads_and_writes_nothing(repo):
    repo.write(site("a.md")).write({"docs/a.md": "# A\n\n[t](../x.py) [t](index.md)\n", "x.py": ""})
    assert repo.build("-W").status == 0
    assert "no targets are out of date" in repo.build("-W").progress


def test_a_move_is_told_with_its_commit_and_its_fix(repo):
    repo.write(site("a.md", "guides/metrics.md"))
    repo.write({"docs/a.md": "# A\n\nSee [it](guides/metrics.md#top) and {doc}`guides/metrics`.\n"})
    repo.commit()
    repo.git("mv", "docs/guides", "docs/watch")
    commit = repo.commit()[:7]
    build = repo.build()
    moved, how = (
        f"moved to docs/watch/metrics.md in {commit}",
        "(apply with: sphinx-dynamo check --fix)",
    )
    assert build.log.replace(f"{repo.root}/", "").splitlines() == [
        f"docs/a.md:3:10: ERROR: guides/metrics.md#top {moved}; fix: watch/metrics.md#top   {how} [dynamo.link-moved]",
        f"docs/a.md:3:43: ERROR: guides/metrics {moved}; fix: watch/metrics   {how} [dynamo.link-moved]",
        f"docs/index.md:5:1: ERROR: guides/metrics.md {moved}; fix: watch/metrics.md   {how} [dynamo.nav-missing]",
    ]
    assert build.status == 1
    assert "See" in build.read("a.html")


def test_suppressed_and_lowered_rules_do_not_fail(repo):
    conf = (
        'suppress_warnings = ["dynamo.link-anchor"]\ndynamo_levels = {"link-missing": "warning"}\n'
    )
    repo.write(site("a.md", conf=conf)).write({"docs/a.md": "# A\n\n[t](#no) [t](no.md)\n"})
    build = repo.build()
    assert (build.status, build.findings) == (0, [("link-missing", "docs/a.md", 3, 14)])
    assert repo.build("-W").status == 1
    assert [(f["rule"], f["level"]) for f in repo.check()] == [("link-missing", "warning")]


def test_credentials_in_the_remote_go_nowhere(repo):
    repo.git("remote", "set-url", "origin", "https://ci:s3cr3t@github.com/acme/widgets.git")
    repo.write(site("a.md")).write({"docs/a.md": "# A\n\n[t](../x.py) [t](no.md)\n", "x.py": ""})
    head = repo.commit()
    build = repo.build("-v")
    assert f"{URL}/blob/{head}/x.py" in build.read("a.html")
    files = [*build.folder.rglob("*"), *repo.root.glob(".git/sphinx-dynamo/*")]
    assert not any(b"s3cr3t" in file.read_bytes() for file in files if file.is_file())
    assert "s3cr3t" not in build.log + build.progress


def test_bad_settings_are_errors_with_their_line(repo):
    conf = 'dynamo_unlsted = ["x"]\ndynamo_levels = {"link-mising": "off"}\ndynamo_since = "v9"\n'
    build = repo.write(site(conf=conf)).build()
    assert [finding[:3] for finding in build.findings] == [
        ("setting-invalid", "docs/conf.py", line) for line in (3, 4, 5)
    ]
    assert "did you mean dynamo_unlisted?" in build.log
    assert "did you mean link-missing?" in build.log
    assert build.status == 1


def test_a_dangling_symlink_is_one_error(repo):
    repo.write(site()).symlink("docs/gone.md", "../gone.md")
    build = repo.build()
    assert build.findings == [("symlink-dangling", "docs/gone.md", 1, 1)]
    assert len(build.log.splitlines()) == 1


def test_autodoc_ids_and_labels_are_left_to_the_build(repo):
    conf = 'import sys\nsys.path.insert(0, "..")\nextensions += ["sphinx.ext.autodoc"]\n'
    repo.write(site("a.md", "api.rst", conf=conf)).write(
        {
            "docs/api.rst": "API\n===\n\n.. automodule:: shop\n   :members:\n",
            "shop.py": 'def buy():\n    """Buys.\n\n    .. _buying:\n\n    See :ref:`selling`.\n    """\n',
            "docs/a.md": "# A\n\n[t](api.rst#shop.buy) {ref}`t <buying>`\n[t](api.rst#shop.sell)\n",
        }
    )
    assert repo.check() == []
    assert repo.build().findings == [
        ("link-anchor", "docs/a.md", 4, 5),
        ("link-missing", "shop.py", 6, 15),
    ]


def test_a_page_that_the_build_generates_is_left_to_it(repo):
    repo.write(site("a.md")).write({".gitignore": "docs/api/\n"})
    repo.write({"docs/a.md": "# A\n\n[t](api/index.md) {doc}`api/more` [t](apj/index.md)\n"})
    assert [finding["target"] for finding in repo.check()] == ["apj/index.md"]


def test_only_the_included_part_of_a_file_is_read_as_the_page(repo):
    readme = "# Widgets\n\n[t](#site-only)\n\n<!-- docs -->\n\n## Use\n\n[t](#use) [t](#widgets)\n"
    include = "# A\n\n## Site only\n\n```{include} ../README.md\n:start-after: <!-- docs -->\n```\n"
    repo.write(site("a.md")).write({"README.md": readme, "docs/a.md": include})
    assert repo.build().findings == [("link-anchor", "README.md", 9, 15)]
    assert faults(repo.check()) == [
        ("link-anchor", "README.md", 3),
        ("link-anchor", "README.md", 9),
    ]


def test_a_site_at_the_repository_root(repo):
    repo.write(site("a.md")).write({"docs/a.md": "# A\n\n[t](/index.md) [t](no.md)\n"})
    shutil.copytree(repo.root / "docs", repo.root, dirs_exist_ok=True)
    shutil.rmtree(repo.root / "docs")
    assert repo.build(source=".").findings == [("link-missing", "a.md", 3, 20)]
    assert faults(repo.check()) == [("link-missing", "a.md", 3)]


def test_check_still_finds_dead_labels_and_anchors_beside_a_glossary(repo):
    terms = "Terms\n=====\n\n.. contents::\n\n.. glossary::\n\n   widget\n      See :doc:`gone`.\n"
    page = "# A\n\n{ref}`no-label` [t](#no-heading) [t](t.rst#term-widget) [t](#widget)\n"
    repo.write(site("a.md", "t.rst")).write({"docs/t.rst": terms, "docs/a.md": page})
    expected = [
        ("link-missing", "docs/a.md", 3),
        ("link-anchor", "docs/a.md", 3),
        ("link-missing", "docs/t.rst", 9),
    ]
    assert faults(repo.check()) == [finding[:3] for finding in repo.build().findings] == expected


def test_an_include_with_relative_docs(repo):
    include = "# A\n\n```{include} ../README.md\n:relative-docs: docs/\n:relative-images:\n```\n"
    readme = "[t](docs/b.md) [t](./docs/b.md#bmd) [t](x.py#L1) ![t](i.svg) [t](docs/no.md)\n"
    repo.write(site("a.md", "b.md")).write({"docs/a.md": include, "README.md": readme})
    build = repo.write({"x.py": "1\n", "i.svg": "<svg/>"}).build()
    assert (build.findings, len(build.log.splitlines())) == (
        [("link-missing", "README.md", 1, 66)],
        1,
    )
    for url in ('"b.html"', '"b.html#b-md"', "/blob/main/x.py#L1", "_images/i.svg"):
        assert url in build.read("a.html")


def test_singlehtml_links_stay_on_the_one_page(repo):
    repo.write(site("a.md", "b.md")).write(
        {"docs/a.md": "# A\n\n[t](b.md#bmd) <a href='b.md#bmd'>t</a>\n"}
    )
    page = repo.build("-W", builder="singlehtml").read("index.html")
    targets = re.findall(r"""href=["']([^"']*)["']>(?:<span[^>]*>)?t<""", page)
    assert [f'id="{target[1:]}"' in page for target in targets] == [True, True]


def test_one_application_can_build_twice(repo, tmp_path):
    repo.write(site("a.md")).write({"docs/a.md": "# A\n\n[t](b.md)\n"})
    docs, log = repo.root / "docs", io.StringIO()
    with docutils_namespace():
        app = Sphinx(
            docs, docs, tmp_path / "out", tmp_path / "trees", "html", status=None, warning=log
        )
        app.build()
        repo.write(site("a.md", "b.md")).write({"docs/a.md": "# A\n\n[t](b.md)\n"})
        app.build()
    assert log.getvalue().count("[dynamo.") == 1
    assert 'href="b.html"><span class="std std-doc">t<' in (tmp_path / "out/a.html").read_text()


def test_a_file_outside_the_repository_is_never_published(repo, tmp_path):
    (tmp_path / "secret.txt").write_text("s3cr3t")
    page = '# A\n\n<p><img src="../../secret.txt"></p>\n\n[t](../../secret.txt) [t](via.txt)\n'
    repo.write(site("a.md")).write({"docs/a.md": page}).symlink("docs/via.txt", "../../secret.txt")
    build = repo.build()
    assert [finding[2] for finding in build.findings] == [3, 5, 5]
    assert not list(build.folder.glob("_[di]*/**/*.txt"))


def test_an_ignore_comment_holds_in_a_build(repo):
    page = "# A\n\n<!-- sphinx-dynamo: ignore link-missing -->\n[t](no.md)\n\n[t](gone.md)\n"
    build = repo.write(site("a.md")).write({"docs/a.md": page}).build()
    assert build.findings == [("link-missing", "docs/a.md", 6, 5)]

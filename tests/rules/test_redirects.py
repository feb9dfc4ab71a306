import re
import subprocess

import pytest
from repos import Repo, faults, fern_site, prose, site

REDIRECTS = """
old/first.md: old/second.md
old/second.md: guide/new.md#ubuntu-2004
cloud.rst: https://example.org/cloud?a=1&b=</script>
notes.md: gone
guide.md: guide/index.md
"""


def refresh_url(build, page):
    return re.search(r'content="0; url=([^"]*)"', build.read(page))[1]


@pytest.fixture
def moved(repo):
    repo.write(
        site("guide/new.md", "guide/index.md", conf='html_baseurl = "https://example.org/v/"\n')
    )
    return repo.write(
        {"docs/redirects.yaml": REDIRECTS, "docs/guide/new.md": "# New\n\n## Ubuntu 20.04\n"}
    )


def test_old_urls_are_served(moved):
    build = moved.build("-W")
    assert build.status == 0, build.log
    assert refresh_url(build, "old/first.html") == "../guide/new.html#ubuntu-20-04"
    assert 'rel="canonical" href="https://example.org/v/guide/new.html"' in build.read(
        "old/first.html"
    )
    assert build.read("cloud.html").count("</script>") == 1
    assert not (build.folder / "notes.html").exists()
    assert "old/first" not in build.read("searchindex.js")


def test_under_dirhtml_a_redirect_never_replaces_a_page(moved):
    build = moved.build("-W", builder="dirhtml")
    assert refresh_url(build, "old/first/index.html") == "../../guide/new/#ubuntu-20-04"
    assert "The text of guide/index.md" in build.read("guide/index.html")


def test_the_stale_html_of_a_moved_page_is_replaced(repo):
    repo.write(site("a.md")).commit()
    repo.build()
    repo.run("mv", "docs/a.md", "docs/b.md")
    build = repo.build("-W")
    assert (build.status, refresh_url(build, "a.html")) == (0, "b.html")


def test_faulty_redirects_are_reported_at_their_line(repo):
    lines = [
        "a.md: index.md",
        "x.md: y.md",
        "y.md: nowhere.md",
        "p.md: q.md",
        "q.md: p.md",
        "f.md: a.md#nope",
        "../../etc.md: a.md",
        "j.md: javascript:alert(1)",
        "e.md:",
        "x.md: a.md",
    ]
    repo.write(site("a.md")).write({"docs/redirects.yaml": "\n".join(lines)})
    rules = {1: "redirect-shadow", 3: "redirect-dead", 4: "redirect-loop", 5: "redirect-loop"}
    rules |= {6: "redirect-dead"} | dict.fromkeys((7, 8, 9, 10), "yaml-invalid")
    expected = [(rule, "docs/redirects.yaml", line) for line, rule in rules.items()]
    build = repo.build()
    assert faults(repo.check()) == [finding[:3] for finding in build.findings] == expected
    assert "The text of a.md" in build.read("a.html")


def test_other_extensions_redirects_count_and_are_checked(repo):
    base = repo.write(site("a.md", "d/b.md", "c.md", "d/e.md")).commit()
    for page in ("a.md", "d/b.md", "d/e.md"):
        (repo.root / "docs" / page).unlink()
    conf = 'redirects = {\n  "d/b": "../c.html",\n  "d/e": "c.html",\n}\nrediraffe_redirects = "r.txt"\n'
    repo.write(site("c.md", conf=conf)).write({"docs/r.txt": "# moves\na.md c.md\nz.md gone.md\n"})
    found = faults(repo.check("--since", base))
    assert found == [("redirect-dead", "docs/conf.py", 5), ("redirect-dead", "docs/r.txt", 3)]


def test_a_page_published_at_the_merge_base_must_still_answer(repo):
    repo.write(site("a.md", "b.md")).commit()
    repo.git("branch", "work")
    repo.write(site("a.md", "b.md", "added-later.md"))
    repo.git("update-ref", "refs/remotes/origin/main", repo.commit())
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
    repo.git("checkout", "--quiet", "work")
    repo.git("mv", "docs/a.md", "docs/café: new.md")
    repo.git("rm", "--quiet", "docs/b.md")
    repo.write({"docs/index.md": "# Home\n\n```{toctree}\n./café: new\n```\n"}).commit()
    lost = [("redirect-missing", "docs/a.md", 1), ("redirect-missing", "docs/b.md", 1)]
    assert faults(repo.check()) == [finding[:3] for finding in repo.build().findings] == lost

    assert faults(repo.check("--fix")) == lost[1:]
    assert repo.read("docs/redirects.yaml") == 'a.md: "café: new.md"\n'
    repo.write({"docs/redirects.yaml": repo.read("docs/redirects.yaml") + "b.md: gone\n"})
    assert repo.check() == []


def test_a_ref_that_the_clone_lacks_stops_the_run(repo, tmp_path):
    repo.write(site()).commit()
    repo.git("tag", "v1")
    repo.commit()
    command = ["git", "clone", "--quiet", "--depth=1", repo.root.as_uri(), tmp_path / "shallow"]
    subprocess.run(command, check=True)
    run = Repo(tmp_path / "shallow").run("check", "--since", "v1")
    assert run.status == 2
    assert "git fetch --unshallow --tags origin" in run.err


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{}\n", "\na.md: b.md\n"),
        ("x.md: gone\n...\n", "x.md: gone\na.md: b.md\n...\n"),
        ("---\n  x.md: gone\n", "---\n  x.md: gone\n  a.md: b.md\n"),
    ],
)
def test_an_entry_is_added_in_the_files_own_layout(repo, before, after):
    repo.write(site("a.md")).write({"docs/redirects.yaml": before.encode()})
    assert repo.run("mv", "docs/a.md", "docs/b.md").status == 0
    assert repo.read("docs/redirects.yaml") == after


def test_nothing_moves_or_is_called_lost_while_the_redirect_file_is_broken(repo):
    base = repo.write(site("a.md", "b.md")).commit()
    (repo.root / "docs/b.md").unlink()
    repo.write(site("a.md")).write({"docs/redirects.yaml": "b.md: [\n"})
    assert faults(repo.check("--since", base)) == [("yaml-invalid", "docs/redirects.yaml", 2)]
    assert repo.run("mv", "docs/a.md", "docs/c.md").status == 2
    assert (repo.root / "docs/a.md").exists()


def test_a_hidden_toctree_can_be_deleted_without_a_redirect(repo):
    hidden = ":orphan:\n\n.. toctree::\n   :hidden:\n\n   extra\n"
    base = repo.write(site()).write({"docs/hidden.rst": hidden, "docs/extra.md": "# E\n"}).commit()
    before = repo.check()
    (repo.root / "docs/hidden.rst").unlink()
    repo.write(site(conf='dynamo_unlisted = ["extra.md"]\n'))
    assert (
        faults(before)
        == faults(repo.check("--since", base))
        == [("nav-unreachable", "docs/extra.md", 1)]
    )


def test_a_chain_ends_at_the_last_fragment_that_it_was_given(repo):
    chains = "a.md: b.md#one\nb.md: new.md#two\nc.md: d.md#one\nd.md: new.md\ne.md: new.md#old\nnew.md#old: new.md#two\n"
    repo.write(site("new.md")).write({"docs/new.md": "# New\n\n## One\n\n## Two\n"})
    build = repo.write({"docs/redirects.yaml": chains}).build("-W")
    assert build.status == 0, build.log
    ends = [refresh_url(build, f"{name}.html") for name in "ace"]
    assert ends == ["new.html#two", "new.html#one", "new.html#two"]


def test_one_line_redirects_a_folder(repo):
    repo.write(site("a/x.md", "a/deep/y.md", "a/stays.md", "a/lost.md", "notes/n.md")).publish()
    repo.remove("docs").write(site("c/x.md", "c/deep/z.md", "a/stays.md"))
    lines = "a/: b/\nb/: c/\nc/deep/y.md: c/deep/z.md\nnotes/: gone\nd/: nowhere/\n"
    repo.write({"docs/redirects.yaml": lines})
    build = repo.build()
    assert (
        faults(repo.check())
        == [finding[:3] for finding in build.findings]
        == [
            ("redirect-missing", "docs/a/lost.md", 1),
            ("redirect-dead", "docs/redirects.yaml", 5),
        ]
    )
    assert refresh_url(build, "a/x.html") == "../c/x.html"
    assert refresh_url(build, "a/deep/y.html") == "../../c/deep/z.html"
    assert "The text of a/stays.md" in build.read("a/stays.html")


def test_a_folder_may_move_into_itself(repo):
    repo.write(site("a/x.md")).publish().remove("docs").write(site("a/v1/x.md"))
    assert repo.write({"docs/redirects.yaml": "a/: a/v1/\n"}).check() == []


@pytest.mark.parametrize(
    ("conf", "rules"),
    [
        ('redirects = {"g/*": "index.html"}', ["redirect-loop"]),
        ('redirects = {"g/*": "../index.html"}', []),
        ('redirects = {"g/*": "https://example.org/$source.html"}', []),
        ('rediraffe_redirects = {"old/": "g/"}', []),
        ('rediraffe_redirects = {"old/": "nowhere/"}', ["redirect-dead"]),
    ],
)
def test_the_wildcards_and_folders_of_other_extensions(repo, conf, rules):
    found = repo.write(site("g/index.md", "g/a.md", conf=conf)).check()
    assert [finding["rule"] for finding in found] == rules


def test_the_url_of_a_fern_section_follows_its_own_page(repo):
    pages = {f"fern/{name}.mdx": prose(name[-3:]) for name in ("a/index", "a/one", "b/two")}
    repo.write(fern_site(more="  - folder: a\n  - folder: b\n") | pages).commit()
    assert repo.run("mv", "fern/a/index.mdx", "fern/b/start.mdx").status == 0
    assert "source: /a\n    destination: /b/start\n" in repo.read("fern/docs.yml")


def test_what_cannot_be_judged_is_counted(repo):
    repo.write(site("a.md", conf="redirects = load()\n")).commit()
    repo.git("update-ref", "refs/remotes/pull/1/merge", "HEAD")
    assert "lacks the default branch" in repo.run("check", "--verbose").out
    repo.publish().remove("docs/a.md").write(site(conf="redirects = load()\n"))
    run = repo.run("check", "--verbose")
    assert run.status == 0 and "docs/a.md:1:1: not checked: docs/conf.py computes" in run.out


def test_a_folders_redirect_serves_only_the_pages_that_are_there(repo):
    links = "".join(f"[t](https://acme.example/old/{name}.html)\n" for name in "ab")
    repo.write(site("new/a.md", conf='html_baseurl = "https://acme.example/"\n'))
    repo.write({"docs/redirects.yaml": "old/: new/\n", "README.md": links})
    assert faults(repo.check()) == [("link-missing", "README.md", 2)]

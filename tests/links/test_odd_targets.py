"""Targets that look unusual, and text that only looks like a link."""

from repos import URL, agreed, site


def test_a_shared_list_of_targets_is_judged_only_where_it_is_used(repo):
    files = {
        "docs/links.txt": f".. _rel: a.html\n.. _bob: bob@example.org\n.. _lic: {URL}/blob/main/GONE\n",
        "docs/r.rst": "R\n=\n\nrel_ bob_ `Ann <ann@example.org>`_\n\n.. include:: links.txt\n",
        "docs/sub/s.rst": "S\n=\n\n.. include:: ../links.txt\n",
    }
    repo.write(site("a.md", "r.rst", "sub/s.rst", conf='rst_epilog = ".. _up: a.html"\n')).write(
        files
    )
    assert agreed(repo)[0] == [("link-missing", "docs/links.txt", 3)]


def test_mistakes_substitutions_toctree_urls_and_include_loops(repo):
    files = {
        "docs/r.rst": "R\n=\n\n[t](gone.md) |s|\n\n.. |s| replace:: :doc:`gone`\n",
        "docs/a.md": f"# A\n\n```{{toctree}}\nX <{URL}/blob/main/GONE>\n```\n\n```{{eval-rst}}\n:doc:`lost`\n```\n",
        "docs/b.md": "# B\n\n```{include} part.txt\n```\n",
        "docs/part.txt": "```{include} part.txt\n```\n",
    }
    assert agreed(repo.write(site("a.md", "b.md", "r.rst")).write(files))[0] == [
        ("link-missing", "docs/a.md", 4),
        ("link-missing", "docs/a.md", 8),
        ("nav-cycle", "docs/part.txt", 1),
        ("link-syntax", "docs/r.rst", 4),
        ("link-missing", "docs/r.rst", 6),
    ]


def test_links_that_only_look_odd_work(repo):
    conf = """
extensions += ["sphinx.ext.todo"]
todo_include_todos = True
html_static_path = ["_static"]
myst_enable_extensions = ["linkify"]
"""
    files = {
        "docs/r.rst": "R\n=\n\n.. image:: i.svg\n   :target: i.svg\n",
        "docs/a.md": "# A\n\nhttps://example.org [t](_static/p.html#z) [t](search.html?q=x)\n\n```{todolist}\n```\n",
        "docs/sub/b.md": "# B\n\n```{todo}\n[t](../r.rst)\n```\n",
        "docs/i.svg": "<svg/>",
        "docs/_static/p.html": "",
    }
    build = (
        repo.write(site("a.md", "sub/b.md", "r.rst", conf=conf))
        .write(files)
        .build("-W", builder="dirhtml")
    )
    assert (build.status, repo.check()) == (0, []), build.log
    assert 'href="../_downloads/' in build.read("r/index.html")
    for url in ("https://example.org", "../_static/p.html#z", "../search/?q=x", '../r/"><span'):
        assert f'href="{url}' in build.read("a/index.html")


def test_impossible_targets_are_plain_faults(repo):
    repo.write({"README.md": "[t](%00) [t](d.md) [t](no.md)\n"}).symlink("d.md", "gone.md")
    messages = [finding["message"] for finding in repo.check("README.md")]
    assert (len(messages), messages[1]) == (3, "d.md names the symlink d.md, whose target is gone")


def test_prose_may_name_the_file_scheme(repo):
    repo.write(site("r.rst")).write({"docs/r.rst": "R\n=\n\nA URL with the file:// scheme.\n"})
    assert agreed(repo)[0] == []


def test_a_query_reaches_the_reader(repo):
    markdown = (
        '# A\n\n[t](r.html?one=1) <a href="?two=2#a">t</a> <iframe src="v.html?m=1#x"></iframe>\n'
    )
    rst = "R\n=\n\n`t <a.html?tab=b#a>`__ `t <v.html#x>`__\n"
    repo.write(site("a.md", "r.rst")).write(
        {"docs/a.md": markdown, "docs/r.rst": rst, "docs/v.html": ""}
    )
    findings, build = agreed(repo)
    pages = build.read("a.html") + build.read("r.html")
    ends = ['"r.html?one=1"', '"?two=2#a"', '/v.html?m=1#x"', '"a.html?tab=b#a"', '/v.html#x"']
    assert (findings, [end for end in ends if end not in pages]) == ([], [])


def test_a_document_name_may_climb_past_the_root(repo):
    page = "# A\n\n[t](../../b) [t](../../gone)\n"
    repo.write(site("g/a.md", "b.md", **{"docs/g/a.md": page}))
    findings, build = agreed(repo)
    assert findings == [("link-missing", "docs/g/a.md", 3)] and "../b.html" in build.read(
        "g/a.html"
    )


def test_links_marked_external_are_published_as_written(repo):
    page = (
        "# A\n\n[t](api/index.html){.external} [t](a.html.md){.big .external}\n\n[t](api/x.html)\n"
    )
    repo.write(
        site("a.md", conf='myst_enable_extensions = ["attrs_inline"]\n', **{"docs/a.md": page})
    )
    findings, build = agreed(repo)
    assert findings == [("link-missing", "docs/a.md", 5)]
    assert all(f'href="{url}"' in build.read("a.html") for url in ("api/index.html", "a.html.md"))


def test_a_sentence_below_a_target_is_no_link(repo):
    page = "R\n=\n\n.. _note:\n   Kept in the folder lib/old.\n\n.. _gone: my old/page.html\n"
    repo.write(site("r.rst", **{"docs/r.rst": page}))
    assert agreed(repo)[0] == [("link-missing", "docs/r.rst", 7)]


def test_github_shows_nothing_below_a_submodule(repo):
    modules = '[submodule "lib"]\npath = lib\nurl = ../lib.git\n'
    page = f"# A\n\n[t](../lib/a.md) {URL}/tree/main/lib\n"
    repo.write(site("a.md") | {".gitmodules": modules, "README.md": "[t](lib/a.md#use)\n"})
    repo.write({"docs/a.md": page}).commit()
    (repo.root / "lib").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'a' * 40},lib")
    assert repo.check() == repo.check() != []  # the second run reads the cache
    repo.run("check", "--fix", "--unsafe-fixes")
    other = "https://github.com/acme/lib"
    assert (repo.root / "README.md").read_text() == f"[t]({other}/blob/HEAD/a.md#use)\n"
    assert (repo.root / "docs/a.md").read_text() == f"# A\n\n[t](../lib/a.md) {other}\n"


def test_a_submodule_may_hold_a_page_of_the_site_or_the_target_of_a_symlink(repo):
    readme = "https://w.example.org/tour/a.html [t](POLICY.md)\n"
    conf = 'html_baseurl = "https://w.example.org/"\n'
    repo.write(site("a.md", conf=conf) | {"README.md": readme})
    repo.symlink("POLICY.md", "docs/tour/POLICY.md")
    repo.commit()
    (repo.root / "docs/tour").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'a' * 40},docs/tour")
    assert repo.check() == []


def test_a_symlink_may_name_a_page_that_a_build_makes(repo):
    repo.write(site("a.md", "b.md") | {".gitignore": "made/\n"})
    (repo.root / "docs/b.md").unlink()
    repo.symlink("docs/b.md", "made/b.md")
    assert repo.check() == []

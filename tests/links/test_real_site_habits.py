"""What real Sphinx sites do beyond plain links."""

import re
from textwrap import dedent

import pytest
from repos import URL, faults, places, site


def agreed(repo):
    """The findings, once the build and `check` are seen to agree and to say each once."""
    build = repo.build()
    assert places(repo.check()) == build.findings
    assert len(build.log.splitlines()) == len(build.findings), build.log
    return [finding[:3] for finding in build.findings], build


def test_autosummary_pages_are_in_the_navigation(repo):
    conf = 'import sys\nsys.path.insert(0, "..")\nextensions += ["sphinx.ext.autosummary"]\n'
    api = "API\n===\n\n.. autosummary::\n   :toctree: made\n\n   shop.buy\n"
    repo.write(site("api.rst", conf=conf)).write(
        {"docs/api.rst": api, "shop.py": "def buy(): ...\n"}
    )
    assert agreed(repo)[0] == []
    assert (repo.root / "docs/made/shop.buy.rst").exists()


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


def test_output_files_must_be_built(repo):
    names = (
        "_images/no.png",
        "_sources/no.md.txt",
        "_modules/no.html",
        "py-modindex.html",
        "_static/no",
    )
    links = "".join(f'<a href="{name}">t</a>\n' for name in (*names, "_sources/a.md.txt"))
    build = repo.write(site("a.md")).write({"docs/a.md": "# A\n\n" + links}).build()
    assert [finding[2] for finding in build.findings] == [3, 4, 5, 6, 7]


def test_the_default_role_is_checked_and_mended(repo):
    repo.write(site("b.md", "r.rst", conf='default_role = "any"\n'))
    repo.write({"docs/r.rst": "R\n=\n\n`the page <b>` `gone`\n"})
    assert agreed(repo)[0] == [("link-missing", "docs/r.rst", 4)]
    repo.run("mv", "docs/b.md", "docs/g/")
    assert "`the page <g/b>`" in repo.read("docs/r.rst")


def test_each_docstring_fault_is_at_its_own_line(repo):
    conf = 'import sys\nsys.path.insert(0, "..")\nextensions += ["sphinx.ext.autodoc"]\n'
    code = '# install\ndef a():\n    """:ref:`Install`"""\ndef b():\n    """:ref:`install`"""\n'
    repo.write(site("api.rst", conf=conf)).write({"shop.py": code})
    repo.write({"docs/api.rst": "API\n===\n\n.. automodule:: shop\n   :members:\n"})
    assert repo.build().findings == [("link-missing", "shop.py", line, 14) for line in (3, 5)]


def test_impossible_targets_are_plain_faults(repo):
    repo.write({"README.md": "[t](%00) [t](d.md) [t](no.md)\n"}).symlink("d.md", "gone.md")
    messages = [finding["message"] for finding in repo.check("README.md")]
    assert (len(messages), messages[1]) == (3, "d.md names the symlink d.md, whose target is gone")


def test_sources_apart_from_conf_py(repo):
    files = {
        name.replace("docs/", "docs/source/"): text for name, text in site("a.md", "b.md").items()
    }
    files["docs/conf.py"] = files.pop("docs/source/conf.py")
    repo.write(files).write({"docs/source/a.md": "# A\n\n{doc}`/b` {doc}`/c`\n"}).commit()
    assert repo.run("mv", "docs/source/b.md", "docs/source/d.md").status == 0
    assert repo.read("docs/redirects.yaml") == "b.md: d.md\n"
    build = repo.build("-c", "docs", source="docs/source")
    assert (
        places(repo.check("--since", "HEAD"))
        == build.findings
        == [("link-missing", "docs/source/a.md", 3, 17)]
    )
    assert "d.html" in build.read("b.html")


def test_check_says_which_site_it_leaves_to_the_build(repo):
    repo.write(site("a.md", conf="dynamo_ignore = [dict(target='x.md')]\n"))
    run = repo.write({"docs/a.md": "# A\n\n[t](x.md)\n"}).run("check")
    assert run.out.endswith(
        "docs/conf.py computes some settings, so only a build checks its pages.\n"
    )


def test_a_label_may_hold_a_colon(repo):
    links = "[t](howto:proxy) [t](howto:nope) [t](tel:+1) [t](app://open) <host:port> [t](py:thing)"
    links += " [t](eq:one) [t](c:d.md)\n\n```{math}\n:label: eq:one\nx\n```"
    repo.write(site("a.md", "b.md", "c:d.md", conf='myst_url_schemes = ["https", "py"]\n')).write(
        {"docs/a.md": "(howto:proxy)=\n# A\n", "docs/b.md": f"# B\n\n{links}\n"}
    )
    findings, build = agreed(repo)
    assert findings == [("link-missing", "docs/b.md", 3)]
    assert "no page has the label howto:nope" in build.log
    assert 'href="a.html#howto-proxy"' in build.read("b.html")
    assert "c:d.md" not in re.findall('href="([^"]*)', build.read("b.html"))


def test_an_inventory_that_does_not_load_makes_no_reference_dead(repo):
    conf = """
        extensions += ["sphinx.ext.intersphinx"]
        intersphinx_mapping = {"py": ("https://example.org/", "absent.inv")}
        """
    repo.write(site("r.rst", conf=dedent(conf)))
    build = repo.write({"docs/r.rst": "R\n=\n\n:ref:`py:a` :doc:`py:b`\n\n:doc:`gone`\n"}).build()
    assert build.findings == [("link-missing", "docs/r.rst", 6, 7)]


def test_intersphinx_may_come_with_another_extension(repo):
    repo.write(site("r.rst", conf="intersphinx_disabled_reftypes = []\n"))
    assert repo.write({"docs/r.rst": "R\n=\n\n:doc:`library/re` :ref:`re`\n"}).check() == []


def test_a_generated_page_may_have_a_label_like_a_file_name(repo):
    page = "# A\n\n[t](run.md)\n[t](guides.md)\n[t](x/run.md)\n\n```{toctree}\nman/run\n```\n"
    repo.write(site("a.md", "guide.md")).write({".gitignore": "docs/man/\n", "docs/a.md": page})
    repo.write({"docs/man/run.md": "(run.md)=\n# Run\n"})
    assert agreed(repo)[0] == [("link-missing", "docs/a.md", 4), ("link-missing", "docs/a.md", 5)]


def test_prose_may_name_the_file_scheme(repo):
    repo.write(site("r.rst")).write({"docs/r.rst": "R\n=\n\nA URL with the file:// scheme.\n"})
    assert agreed(repo)[0] == []


def test_reading_globals_hides_no_setting(repo):
    repo.write(site("a.md", conf='x = globals().get("x") or "y" in globals()\n'))
    assert faults(repo.write({"docs/lost.md": "# Lost\n"}).check()) == [
        ("nav-orphan", "docs/lost.md", 1)
    ]


def test_pages_that_an_extension_writes_can_be_linked(repo):
    conf = 'def setup(app):\n    app.connect("html-collect-pages", lambda app: [("tags/all", {}, "page.html")])\n'
    repo.write(site("a.md", conf=conf))
    build = repo.write({"docs/a.md": "# A\n\n[t](tags/all.html)\n[t](tags/none.html)\n"}).build()
    assert build.findings == [("link-missing", "docs/a.md", 4, 5)]
    assert 'href="tags/all.html"' in build.read("a.html")


def test_a_blog_has_pages_of_its_own(repo):
    repo.write(site("a.md", conf='extensions += ["ablog"]\n'))
    repo.write({"docs/a.md": '# A\n\n<a href="blog.html">t</a>\n', "docs/post.md": "# Post\n"})
    assert repo.check() == []


def test_two_pages_that_a_builder_writes_to_one_file(repo):
    repo.write(site("b.md", "b/index.md", "search.md", "genindex.md"))
    repo.write({"docs/genindex.md": "# Index\n\n% Sphinx writes this page.\n"})
    assert agreed(repo)[0] == [("url-collision", "docs/search.md", 1)]
    found = [finding[:2] for finding in repo.build(builder="dirhtml").findings]
    assert found == [("url-collision", "docs/b/index.md"), ("url-collision", "docs/search.md")]


def test_a_markdown_page_may_say_orphan_as_a_field(repo):
    repo.write(site(conf='myst_enable_extensions = ["fieldlist"]\n'))
    repo.write({"docs/a.md": ":orphan:\n\n# A\n"})
    assert repo.check() == repo.build().findings == []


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


def test_a_title_is_a_fragment_under_autosectionlabel(repo):
    repo.write(site("a.md", conf='extensions += ["sphinx.ext.autosectionlabel"]\n'))
    repo.write({"docs/a.md": '# A\n\n<a href="#🎉news">t</a>\n\n## 🎉News\n'})
    assert agreed(repo)[0] == []


def test_pages_that_a_docstring_lists(repo):
    conf = 'import sys\nsys.path.insert(0, "..")\nextensions += ["sphinx.ext.autodoc"]\n'
    files = {
        "docs/api.rst": "API\n===\n\n.. automodule:: shop\n",
        "shop.py": '"""\n.. toctree::\n\n   shop.prices\n"""\n',
        "docs/shop.prices.rst": "Prices\n======\n",
        "docs/lost.md": "# Lost\n",
    }
    repo.write(site("api.rst", conf=conf, **files))
    assert agreed(repo)[0] == [("nav-orphan", "docs/lost.md", 1)]


@pytest.mark.parametrize("name", ["nbgallery", "gallery"])
def test_pages_that_another_directive_lists_by_a_glob(repo, name):
    conf = f"""
from sphinx.directives.other import TocTree
def setup(app):
    app.add_directive("{name}", TocTree)
"""
    files = {
        "docs/g/index.rst": f"G\n=\n\n.. {name}::\n   :glob:\n\n   *\n",
        "docs/g/a.md": "# A\n",
        "docs/g/deep/lost.md": "# Lost\n",
        "docs/lost.md": "# Lost\n",
    }
    repo.write(site("g/index.rst", conf=conf, **files))
    assert agreed(repo)[0] == [
        ("nav-orphan", f"docs/{lost}.md", 1) for lost in ("g/deep/lost", "lost")
    ]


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


def test_the_literal_part_of_a_computed_list_counts(repo):
    conf = 'templates_path = ["_templates", str("more")]\n'
    repo.write(
        site(conf=conf, **{"docs/_templates/t.rst": "{{ name }}\n", "docs/lost.md": "# L\n"})
    )
    assert agreed(repo)[0] == [("nav-orphan", "docs/lost.md", 1)]


def test_a_notebook_and_its_text_are_one_page(repo):
    paired = "---\njupytext:\n  formats: ipynb,md\n---\n# A\n"
    files = {"docs/a.md": paired, "docs/a.ipynb": '{"cells": []}', "docs/b.ipynb": '{"cells": []}'}
    repo.write(site("a.md", "b.md", conf='extensions += ["myst_nb"]\n', **files))
    assert faults(repo.check()) == [("url-collision", "docs/b.md", 1)]


@pytest.mark.parametrize(
    "marker", ["_toctree.yml", "mkdocs.en.yml", ".vuepress/config.js", "next.config.ts"]
)
def test_pages_of_other_generators_follow_their_own_rules(repo, marker):
    repo.write({f"docs/{marker}": "", "docs/a.md": "[t](b#part)\n", "docs/b.md": "# B\n"})
    assert repo.check() == []


def test_a_path_from_the_root_in_a_readme_is_explained(repo):
    [finding] = repo.write({"lib/README.md": "[t](src/a.py)\n", "src/a.py": ""}).check()
    assert finding["message"] == "src/a.py is read from lib/, not from the repository's root"
    assert finding["fix"] == "../src/a.py"


def test_notebooks_in_other_formats_and_orphan_ones(repo):
    conf = 'extensions += ["myst_nb"]\nnb_custom_formats = {".Rmd": ["jupytext.reads", {}]}\n'
    files = {
        "docs/a.md": "# A\n\n[t](how/to) [t](aside.ipynb)\n\n```{toctree}\nstats\n```\n",
        "docs/stats.Rmd": "(how/to)=\n# Stats\n",
        "docs/aside.ipynb": '{"cells": [], "metadata": {"orphan": true}}',
    }
    assert repo.write(site("a.md", conf=conf, **files)).check() == []


def test_the_page_for_missing_urls_needs_no_entry(repo):
    repo.write(site(**{"docs/404.md": "# Not found\n", "docs/errors/404.md": "# Code 404\n"}))
    assert agreed(repo)[0] == [("nav-orphan", "docs/errors/404.md", 1)]


@pytest.mark.parametrize("folder", ["{{ cookiecutter.name }}", "template"])
def test_a_template_for_new_projects_is_no_site(repo, folder):
    files = {f"{folder}/docs/conf.py": "import {{ name }}\n", f"{folder}/docs/index.rst": "A\n=\n"}
    assert repo.write(files).check() == []


def test_sphinx_markup_outside_any_site_is_not_read_as_on_the_host(repo):
    image = ".. image:: /made/thumb.png\n"
    repo.write({"gallery/more.rst": image, "en/a.rst": ":doc:`b` `t <b.html>`_\n"})
    repo.write({"gallery/README.rst": image, "notes.rst": "`t <b.html>`_\n"})
    assert [path for _, path, _ in faults(repo.check())] == ["gallery/README.rst", "notes.rst"]


def test_output_that_the_build_itself_adds(repo):
    conf = """
def setup(app):
    app.connect("build-finished", lambda app, _: (app.outdir / "report.html").write_text(""))
"""
    page = "# A\n\n[t](report.html)\n[t](b.html)\n"
    repo.write(site("a.md", "b.md", conf=conf, **{"docs/a.md": page}))
    assert repo.build("-W").log == ""
    (repo.root / "docs/b.md").unlink()
    repo.write(site("a.md", conf=conf, **{"docs/a.md": page}))
    assert [finding[:3] for finding in repo.build().findings] == [("link-missing", "docs/a.md", 4)]
    assert [line for _, _, line, _ in repo.build(builder="dirhtml").findings] == [3, 4]


def test_a_page_that_moved_to_make_room_for_a_generated_one(repo):
    repo.write(site("a.md")).commit()
    repo.git("mv", "docs/a.md", "docs/a.md.in")
    repo.write({".gitignore": "docs/a.md\n"}).commit()
    assert repo.check() == []


def test_a_sentence_below_a_target_is_no_link(repo):
    page = "R\n=\n\n.. _note:\n   Kept in the folder lib/old.\n\n.. _gone: my old/page.html\n"
    repo.write(site("r.rst", **{"docs/r.rst": page}))
    assert agreed(repo)[0] == [("link-missing", "docs/r.rst", 7)]


def test_a_redirects_page_is_not_taken_for_added_output(repo):
    files = {
        "docs/a.md": "# A\n\n[t](b.html)\n",
        "docs/redirects.yaml": "b.md: https://example.org\n",
    }
    repo.write(site("a.md", **files))
    assert agreed(repo)[0] == [("link-missing", "docs/a.md", 3)]

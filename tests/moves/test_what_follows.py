"""Less usual things that name a file follow it, through `mv` and through `check --fix`."""

import json

import pytest
from catalog.samples import CATALOG, INDEX, SITE, WREN, edit
from repos import faults, site

TEXT = "Enough text for git to know this file again after a move.\n"


def git_mv(repo, old, new):
    (repo.root / new).parent.mkdir(parents=True, exist_ok=True)
    repo.git("mv", old, new)


@pytest.fixture(params=["mv", "fix"])
def move(request, repo):
    """Commits, moves and mends in either way; no fault may be left."""

    def run(old, new):
        repo.commit()
        if request.param == "mv":
            assert repo.run("mv", old, new).status == 0
        else:
            git_mv(repo, old, new)
        assert repo.check("--since", "HEAD", *["--fix"] * (request.param == "fix")) == []

    return run


def test_captions_headers_and_substitutions(repo, move):
    markdown = """
        ---
        myst: {substitutions: {s: "[t](a.md)"}}
        ---
        # M

        {{ s }}

        ```{code-block} text
        :caption: See [t](a.md)
        [code](a.md)
        ```
        """
    rst = """
        R
        =

        .. code-block:: text
           :caption: :doc:`a`

           :doc:`a`

        .. csv-table::
           :header: ":doc:`a`"

           x

        .. sidebar:: Side
           :subtitle: :doc:`a`

           Text.
        """
    repo.write(site("a.md", "m.md", "r.rst", conf='myst_enable_extensions = ["substitution"]\n'))
    repo.write({"docs/m.md": markdown, "docs/r.rst": rst})
    move("docs/a.md", "docs/g/a.md")
    assert (repo.read("docs/m.md").count("g/a"), repo.read("docs/r.rst").count("g/a")) == (2, 3)
    assert repo.build("-W").log == ""


def test_docstrings(repo, move):
    repo.write(site("a.md", conf='extensions += ["sphinx.ext.autodoc"]\n'))
    repo.write({"shop.py": '"""See :doc:`/a`, :doc:`it </a>` and :doc:`/other-site`."""\n'})
    move("docs/a.md", "docs/b.md")
    assert repo.read("shop.py") == '"""See :doc:`/b`, :doc:`it </b>` and :doc:`/other-site`."""\n'


def test_a_static_image(repo, move):
    repo.write(site("a.md", conf='html_static_path = ["_static"]\n'))
    page = '# A\n\n![t](_static/d.png) <img src="_static/d.png">\n'
    repo.write({"docs/a.md": page, "docs/_static/d.png": TEXT, "docs/_static/k.css": ""})
    move("docs/_static/d.png", "docs/img/d.png")
    assert repo.read("docs/a.md") == page.replace("_static", "img")


def test_the_file_of_an_unknown_directive_a_glob_and_an_html_link(repo, move):
    page = f"C\n=\n\n{TEXT}\n`t <../a.html>`__\n\n.. schema:: ../s.json\n\n.. toctree::\n   :glob:\n\n   p/*\n"
    repo.write(site("a.md", "c/index.rst"))
    repo.write({"docs/c/index.rst": page, "docs/c/p/x.md": "# X\n", "docs/s.json": "{}"})
    move("docs/c/index.rst", "docs/c.rst")
    assert repo.read("docs/c.rst") == page.replace("../", "").replace("p/*", "c/p/*")


def test_a_symlinked_page(repo, move):
    repo.write(site("l.md")).write({"lib/README.md": "# Lib\n"})
    (repo.root / "docs/l.md").unlink()
    repo.symlink("docs/l.md", "../lib/README.md")
    edit(repo, "docs/index.md", "l.md", "l")
    move("docs/l.md", "docs/g/l.md")
    assert repo.read("docs/redirects.yaml") == "l.md: g/l.md\n"
    assert "\ng/l\n" in repo.read("docs/index.md")


def test_a_redirect_where_conf_py_computes_its_pages(repo, move):
    repo.write(site("a.md", conf='exclude_patterns = ["x" + "y"]\n'))
    move("docs/a.md", "docs/b.md")
    assert repo.read("docs/redirects.yaml") == "a.md: b.md\n"
    assert "only a build checks its navigation and redirects" in repo.run("check").out


def test_the_assets_of_a_fern_site(repo, move):
    config = "favicon: ./img/l.png\nnavigation:\n- page: P\n  path: p.mdx\n"
    repo.write({"fern/docs.yml": config, "fern/p.mdx": "P\n", "fern/img/l.png": TEXT})
    move("fern/img", "fern/images")
    assert repo.read("fern/docs.yml") == config.replace("img", "images")


def test_a_whole_site(repo):
    repo.write(site("a.md")).commit()
    assert repo.run("mv", "docs", "site").status == 0
    assert repo.check("--since", "HEAD") == []


def test_a_link_to_another_page_of_the_host(repo):
    repo.write({"NOTES.md": "[t](../../issues)\n"}).commit()
    assert repo.run("mv", "NOTES.md", "notes/README.md").status == 0
    assert repo.read("notes/README.md") == "[t](../../../issues)\n"


@pytest.mark.parametrize(
    ("old", "new", "static", "sheet"),
    [
        ("_static/css", "_static/styles", "_static", "styles/a.css"),
        ("_static/css/a.css", "img/a.css", "_static", "css/a.css"),
        ("_static/css", "assets/css", "assets", "css/a.css"),
        ("_static", "assets", "assets", "css/a.css"),
    ],
)
def test_a_setting_follows_a_folder_only_with_all_its_contents(repo, old, new, static, sheet):
    conf = 'html_static_path = ["{}"]\nhtml_css_files = [("{}", {{"priority": 1}})]\n'
    repo.write(site(conf=conf.format("_static", "css/a.css")))
    repo.write({"docs/_static/css/a.css": "", "docs/img/logo.png": ""}).commit()
    repo.run("mv", f"docs/{old}", f"docs/{new}")
    assert repo.read("docs/conf.py").endswith(conf.format(static, sheet))


def test_the_newest_move_decides(repo):
    repo.write(
        {"tut/index.md": "Tutorial\n", "guides/index.md": "Guides\n", "tut/p.md": TEXT}
    ).commit()
    git_mv(repo, "tut/p.md", "guides/p.md")
    repo.commit()
    repo.write({"guides/p.md": TEXT + "[t](index.md)\n"}).commit()
    git_mv(repo, "guides/index.md", "guides.md")
    assert repo.check("--fix") == []
    assert "[t](../guides.md)" in repo.read("guides/p.md")


def test_a_target_that_moved_before_the_page_did(repo):
    repo.write({"a.md": TEXT, "b.md": "See [t](a.md).\n"}).commit()
    for old, new in (("a.md", "g/a.md"), ("b.md", "h/b.md"), ("g/a.md", "g/z.md")):
        git_mv(repo, old, new)
        repo.commit()
    assert repo.check("--fix") == []
    assert repo.read("h/b.md") == "See [t](../g/z.md).\n"


def test_an_empty_marker_file_moves_only_with_its_neighbours(repo):
    files = {"one/__init__.py": "", "two/py.typed": "", "two/code.py": TEXT}
    repo.write({**files, "README.md": "[t](one/__init__.py) [t](two/py.typed)\n"}).commit()
    git_mv(repo, "one", "unrelated")
    git_mv(repo, "two", "three")
    repo.check("--fix")
    assert repo.read("README.md") == "[t](one/__init__.py) [t](three/py.typed)\n"


def test_a_generated_recipe_page_is_not_lost_silently(repo):
    repo.write({**CATALOG, **SITE}).commit()
    assert repo.check("--since", "HEAD") == []
    repo.git("rm", "--quiet", WREN)
    edit(repo, INDEX, "- wren", "")
    lost = ("redirect-missing", "docs/recipes/wren.md", 1)
    assert lost in faults(repo.check("--since", "HEAD"))
    assert (*lost, 1) in repo.build("-D", "dynamo_since=HEAD").findings


def test_recipe_pages_that_a_new_setting_moves_need_redirects(repo):
    repo.write({**CATALOG, **SITE}).commit()
    assert repo.check("--since", "HEAD") == []
    repo.write({"sphinx-dynamo.toml": 'recipe_pages = "cookbook"\n'})
    found = repo.check("--since", "HEAD")
    assert found == repo.check("--since", "HEAD", "--no-cache")
    assert "recipes/wren.md" in [f["target"] for f in found if f["rule"] == "redirect-missing"]


def test_a_docstring_goes_with_its_own_site(repo):
    docstring = '""":doc:`/a` :external+other:doc:`/a`"""\n'
    for top in ("one", "two"):
        files = site("a.md", conf='extensions += ["sphinx.ext.autodoc"]\n') | {"code.py": docstring}
        repo.write({f"{top}/{name}": text for name, text in files.items()})
    repo.commit()
    assert repo.run("mv", "one/docs/a.md", "one/docs/b.md").status == 0
    assert repo.read("one/code.py") == docstring.replace("/a", "/b", 1)
    assert repo.read("two/code.py") == docstring


def test_a_fresh_mistake_is_not_blamed_on_old_moves(repo):
    repo.write({"a/README.md": TEXT, "a/p.md": TEXT.upper().strip()}).commit()
    for old, new in (("a/README.md", "c/old.md"), ("a/p.md", "b/p.md")):
        git_mv(repo, old, new)
        repo.commit()
    repo.write({"b/p.md": TEXT.upper().strip() + "[t](README.md)\n"})
    assert faults(repo.check("--fix")) == [("link-missing", "b/p.md", 1)]


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_glob_is_never_widened(repo, by_hand):
    index = "# Home\n\n```{toctree}\n:glob:\nguide/*\n```\n"
    draft = "---\norphan: true\n---\n# Draft\n"
    repo.write(site()).write(
        {"docs/index.md": index, "docs/guide/a.md": TEXT, "docs/draft.md": draft}
    )
    repo.commit()
    (repo.git if by_hand else repo.run)("mv", "docs/guide/a.md", "docs/a.md")
    assert faults(repo.check("--fix")) == [("nav-orphan", "docs/a.md", 1)]
    assert repo.read("docs/index.md") == index


def test_markdown_pages_where_another_extension_loads_myst(repo, move):
    index = "Home\n====\n\n.. toctree::\n\n   a\n"
    repo.write(
        {"docs/conf.py": 'extensions = ["acme_docs"]\n', "docs/index.rst": index, "docs/a.md": TEXT}
    )
    move("docs/a.md", "docs/g/a.md")
    assert repo.read("docs/index.rst") == index.replace(" a\n", " g/a\n")
    assert repo.read("docs/redirects.yaml") == "a.md: g/a.md\n"


def test_the_markdown_cells_of_a_notebook(repo, move):
    prose = ["[t](a.md) {doc}`a` `[t](a.md)`\n", "```\n", "[t](a.md)\n", "```\n"]
    cells = [
        {"cell_type": "markdown", "source": prose},
        {"cell_type": "code", "source": ["f[0](a.md)"]},
    ]
    notebook = json.dumps({"cells": cells}, indent=1)
    repo.write(site("a.md", "n.ipynb", conf='extensions += ["myst_nb"]\n')).write(
        {"docs/n.ipynb": notebook}
    )
    move("docs/a.md", "docs/b.md")
    assert repo.read("docs/n.ipynb") == notebook.replace("[t](a.md) {doc}`a`", "[t](b.md) {doc}`b`")


def test_an_external_table_of_contents(repo, move):
    toc = "root: index\nentries:\n- file: a\n  entries:\n  - file: b.md\n"
    conf = 'extensions += ["sphinx_external_toc"]\nexternal_toc_path = "sphinx/_toc.yml"\n'
    repo.write(site("a.md", "b.md", conf=conf)).write(
        {"docs/index.md": "# Home\n", "docs/sphinx/_toc.yml": toc}
    )
    move("docs/a.md", "docs/g/a.md")
    assert repo.read("docs/sphinx/_toc.yml") == toc.replace("file: a", "file: g/a")


def test_a_file_that_the_build_makes(repo, move):
    page = f"A\n=\n\n{TEXT}\n.. csv-table::\n   :file: made.csv\n"
    repo.write(site("a.rst")).write({"docs/a.rst": page, ".gitignore": "docs/made.csv\n"})
    move("docs/a.rst", "docs/x/a.rst")
    assert repo.read("docs/x/a.rst") == page.replace("made", "../made")


def test_the_logos_of_a_theme(repo):
    conf = 'html_static_path = ["_static"]\nhtml_theme_options = {\n  "a": {"b": "_static/l.svg"},\n  "c": "l.svg",\n}\n'
    repo.write(site(conf=conf)).write({"docs/_static/l.svg": ""}).commit()
    assert repo.run("mv", "docs/_static/l.svg", "docs/_static/img/").status == 0
    assert repo.read("docs/conf.py").endswith(conf.replace("l.svg", "img/l.svg"))

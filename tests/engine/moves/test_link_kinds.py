"""Each way of naming a file follows it, through `mv` and through `check --fix`."""

import json

from moving import TEXT
from repos import URL, faults, site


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


def test_a_docstring_goes_with_its_own_site(repo):
    docstring = '""":doc:`/a` :external+other:doc:`/a`"""\n'
    for top in ("one", "two"):
        files = site("a.md", conf='extensions += ["sphinx.ext.autodoc"]\n') | {"code.py": docstring}
        repo.write({f"{top}/{name}": text for name, text in files.items()})
    repo.commit()
    assert repo.run("mv", "one/docs/a.md", "one/docs/b.md").status == 0
    assert repo.read("one/code.py") == docstring.replace("/a", "/b", 1)
    assert repo.read("two/code.py") == docstring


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


def test_a_link_to_another_page_of_the_host(repo):
    repo.write({"NOTES.md": "[t](../../issues)\n"}).commit()
    assert repo.run("mv", "NOTES.md", "notes/README.md").status == 0
    assert repo.read("notes/README.md") == "[t](../../../issues)\n"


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


def test_a_page_that_moves_up_keeps_no_surplus_dots(repo):
    repo.write(site("g/a.md", "b.md", **{"docs/g/a.md": "# A\n\n{doc}`../b` [t](../b)\n"}))
    assert repo.run("mv", "docs/g/a.md", "docs/a.md").status == 0
    assert repo.read("docs/a.md") == "# A\n\n{doc}`b` [t](b)\n"


def test_a_markdown_link_is_rewritten_only_where_restructuredtext_allows_a_link(repo):
    repo.write(site("a.md", "r.rst")).write(
        {"docs/r.rst": "R\n=\n\n[the `x` API](a.md) **[t](a.md)**\n"}
    )
    assert faults(repo.check("--fix")) == [("link-syntax", "docs/r.rst", 4)]
    assert repo.read("docs/r.rst") == "R\n=\n\n`the x API <a.md>`__ **[t](a.md)**\n"


def test_extlinks_roles(repo):
    conf = f'extlinks = {{"gh": ("{URL}/blob/main/%s", None), "py": ("{URL}/blob/main/src/%s.py", None)}}\n'
    rst = "R\n=\n\n:gh:`src/a.py` :gh:`it <src/a.py#L1>` :py:`a` ``:gh:`src/a.py` x``\n"
    pages = {"docs/r.rst": rst, "docs/m.md": "# M\n\n{gh}`src/a.py`\n"}
    repo.write(site("m.md", "r.rst", conf=conf, **pages)).write({"src/a.py": TEXT})
    assert repo.run("mv", "src/a.py", "src/b.py").status == 0
    assert ":gh:`src/b.py` :gh:`it <src/b.py#L1>` :py:`b` ``:gh:`src/a.py`" in repo.read(
        "docs/r.rst"
    )
    run = repo.run("mv", "src/b.py", "lib/")
    assert (run.status, repo.read("docs/m.md")) == (1, "# M\n\n{gh}`lib/b.py`\n")
    assert f"docs/r.rst:4:44: this role cannot give {URL}/blob/main/lib/b.py" in run.out

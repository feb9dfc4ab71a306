"""Which files are pages, and what lists them."""

import pytest
from repos import agreed, faults, site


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


def test_a_notebook_and_its_text_are_one_page(repo):
    paired = "---\njupytext:\n  formats: ipynb,md\n---\n# A\n"
    files = {"docs/a.md": paired, "docs/a.ipynb": '{"cells": []}', "docs/b.ipynb": '{"cells": []}'}
    repo.write(site("a.md", "b.md", conf='extensions += ["myst_nb"]\n', **files))
    assert faults(repo.check()) == [("url-collision", "docs/b.md", 1)]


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

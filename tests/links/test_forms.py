"""Every form of link, in one site: where it leads in the HTML, and that `check` agrees."""

import html
import re

import pytest
from repos import URL, Repo, places, site

SITE = "https://docs.example.org/widgets/"
BLOB = URL + "/blob/COMMIT"
TREE = URL + "/tree/COMMIT"

# What is written, and the href or src that it must get.
MARKDOWN = [
    ("[t](b.md)", "b.html"),
    ("[t](b.md#ubuntu-2004)", "b.html#ubuntu-20-04"),
    ("[t](b.md#ubuntu-20-04)", "b.html#ubuntu-20-04"),
    ("[t](b.md#\ufe0f-warning)", "b.html#warning"),
    ("[t](b.md#安装)", "b.html#id1"),
    ("[t](b.md#dup-1)", "b.html#id2"),
    ("[t](b.md#the---flag)", "b.html#the-flag"),
    ("[t](b.md#Raw_Name)", "b.html#Raw_Name"),
    ("[t](b.md#top)", "b.html#top"),
    ("[t](b.md?plain=1)", "b.html"),
    ("[t](b.html#dup)", "b.html#dup"),
    ("[t](b)", "b.html"),
    ("[t](#b)", "b.html"),
    ("[t](#far-label)", "r.html#far-label"),
    ("[t](far-label)", "r.html#far-label"),
    ("[t](#forms)", "#forms"),
    ("[t](r.rst#a-section)", "r.html#a-section"),
    ("[t](r.rst#shop.Cart)", "r.html#shop.Cart"),
    ("[t](shop.Cart)", "r.html#shop.Cart"),
    ("[t](a%20b.md)", "a%20b.html"),
    ("[t](<a b.md>)", "a%20b.html"),
    ("[t](caf%C3%A9.md)", "caf%C3%A9.html"),
    ("[t](sub/)", "sub/README.html"),
    ("[t](sub#inner)", "sub/README.html#inner"),
    ("[t](/b.md)", "b.html"),
    ("[t](/docs/b.md)", "b.html"),
    ("<project:b.md>", "b.html"),
    ("[t][defined]", "b.html#dup"),
    ("[t](../README.md#usage)", BLOB + "/README.md#usage"),
    ("[t](excluded.md)", BLOB + "/docs/excluded.md"),
    ("[t](../src/)", TREE + "/src"),
    ("[t](/src/shop.py)", BLOB + "/src/shop.py"),
    ("[t][second-line]", BLOB + "/src/shop.py#L2"),
    ("[t](../src/shop.py#L1-L3)", BLOB + "/src/shop.py#L1-L3"),
    ("[`Cart.add`](source:src/shop.py#Cart.add)", BLOB + "/src/shop.py#L4-L6"),
    ("<source:src/shop.py#TAX>", BLOB + "/src/shop.py#L1"),
    ("[t](code:src/shop.py)", URL + "/blob/main/src/shop.py"),
    ("[t](data.yaml)", "_downloads/HASH/data.yaml"),
    ("[t](../tools/guide.md)", "linked.html"),
    ("[t](genindex.html)", "genindex.html"),
    ("[t](tel:+123)", "tel:+123"),
    ("[t](../../../issues)", URL + "/issues"),
    (f"[t]({URL}/blob/main/README.md#usage)", URL + "/blob/main/README.md#usage"),
    (f"[t]({URL}/blob/v1/gone.md)", URL + "/blob/v1/gone.md"),
    (f"[t]({SITE}b.html#dup)", SITE + "b.html#dup"),
    (f"[t]({SITE}v1.2/gone.html)", SITE + "v1.2/gone.html"),
    ("![t](../logo.svg)", "_images/logo.svg"),
    ('<a href="b.md#ubuntu-2004">t</a>', "b.html#ubuntu-20-04"),
    ('<a href="_static/report.txt">t</a>', "_static/report.txt"),
    ('<p align="center"><img src="pics/raw.svg"></p>', "_images/raw.svg"),
    ("{doc}`b`", "b.html"),
    ("{doc}`t <../../b>`", "b.html"),
    ("{ref}`t <Far-Label>`", "r.html#far-label"),
    ("{bdg-link-primary}`t <b.md>`", "b.html"),
    ("```{card} T\n:link: b.md\n```", "b.html"),
    ("```{button-link} ../src/shop.py\nt\n```", BLOB + "/src/shop.py"),
    ("```{button-ref} b.md\n:ref-type: myst\nt\n```", "b.html"),
    (":::{note}\n- [t](sub/README.md)\n:::", "sub/README.html"),
    ("```{include} ../parts/intro.md\n```", BLOB + "/parts/b.md"),
    ("```{include} ../parts/from-page.md\n```", "r.html"),
    ("```{eval-rst}\n`t <b.md>`_\n```", "b.html"),
]
RST = [
    ("`t1 <b.md#ubuntu-2004>`_", "b.html#ubuntu-20-04"),
    ("`t2 <b.html>`__", "b.html"),
    ("`t3 <../src/shop.py#L2>`_", BLOB + "/src/shop.py#L2"),
    ("named_\n\n.. _named: sub/", "sub/README.html"),
    (":doc:`sub/README`", "sub/README.html"),
    ('.. raw:: html\n\n   <a href="b.md">t</a>', "b.html"),
    (".. image:: ../logo.svg\n   :target: b.md", "b.html"),
]
# What is written, the rule that it breaks, and the text at which that is reported.
BROKEN_MARKDOWN = [
    ("Text, then\nmore [t](gone.md).", "link-missing", "gone.md"),
    ("é [t](B.md)", "link-missing", "B.md"),
    ("[t](b.md#nope)", "link-anchor", "b.md#nope"),
    ("[t](#nowhere/here)", "link-anchor", "#nowhere/here"),
    ("[t](../README.md#nope)", "link-anchor", "../README.md#nope"),
    ("| a |\n|---|\n| [t](cell.md) |", "link-missing", "cell.md"),
    ("[t](a b.md)", "link-syntax", "a b.md"),
    ("See [the guide][undefined].", "link-syntax", "[the guide]"),
    ("`t <b.md>`_", "link-syntax", "`t <b.md>"),
    ("[unused]: unused.md", "link-missing", "unused.md"),
    ("[t](/home/me/repo/src/shop.py)", "link-local-path", "/home/me"),
    ("[t](C:/repo/notes.md)", "link-local-path", "C:/repo"),
    ("[t](../src/shop.py#L999)", "source-lines", "../src/shop.py#L999"),
    ("[t](source:src/shop.py#Cart.drop)", "source-symbol", "source:src"),
    ("[`empty_cart`](../src/shop.py?x)", "source-name", "../src/shop.py?x"),
    ("[t](code:src/gone.py)", "link-missing", "code:src/gone"),
    (f"Bare {URL}/blob/main/bare.md.", "link-missing", URL + "/blob/main/bare"),
    (f"[t]({SITE}lost.html)", "link-missing", SITE + "lost"),
    ("![t](gone.png)", "link-missing", "gone.png"),
    ('<div>\n<img alt="x" src="raw.png">\n</div>', "link-missing", "raw.png"),
    ("{doc}`b.md#sec`", "link-missing", "b.md#sec"),
    ("```{card} T\n:link: card.html\n```", "link-missing", "card.html"),
    ("```{include} part.md\n```", "link-missing", "part.md"),
    ("```{literalinclude} code.py\n```", "link-missing", "code.py"),
    ("{download}`archive.zip`", "link-missing", "archive.zip"),
]
BROKEN_RST = [
    ("`t <gone.html>`_", "link-missing", "gone.html"),
    ("`u <#nope>`_", "link-anchor", "#nope"),
    (".. _unused: unused.html", "link-missing", "unused.html"),
    ("See [t](b.md).", "link-syntax", "[t](b.md)"),
    ("Text\nand :doc:`the title <lost>`.", "link-missing", "lost>"),
    (".. include:: part.rst", "link-missing", "part.rst"),
    (".. figure:: figure.png", "link-missing", "figure.png"),
]
NOT_LINKS_MARKDOWN = [
    "`[t](code.md)` and grid[0][1] and [a-z][0-9] and [INFO][main]",
    "```python\nx[i](gone.md)\n```",
    ":::{code-block} text\n[t](gone.md)\n:::",
    "% [t](gone.md)",
    "<!-- [t](gone.md) <a href='gone.md'> -->",
    "    [t](gone.md)",
]
NOT_LINKS_RST = [
    "``[t](gone.md)`` and ``:doc:`gone```, or call handlers[name](request).",
    "Code::\n\n   `t <gone.html>`_",
    ".. code-block:: text\n\n   :doc:`gone`",
    ".. A comment, `t <gone.html>`_\n   :doc:`gone`",
    ">>> x[0](gone.md)",
]


def numbered(cases):
    return "".join(f"\n\nCASE{n}\n\n{case[0]}" for n, case in enumerate(cases)) + "\n\nCASE\n"


def joined(cases):
    return "".join(f"\n\nThen:\n\n{case if isinstance(case, str) else case[0]}" for case in cases)


BROKEN_PAGES = {
    "docs/broken.md": "# Broken" + joined(BROKEN_MARKDOWN + NOT_LINKS_MARKDOWN) + "\n",
    "docs/wrong.rst": "Wrong\n=====" + joined(BROKEN_RST + NOT_LINKS_RST) + "\n",
}
CONF = f"""
html_baseurl = "{SITE}"
html_static_path = ["_static"]
exclude_patterns = ["excluded.md"]
myst_enable_extensions = ["colon_fence"]
myst_url_schemes = {{"http": None, "https": None, "code": "{URL}/blob/main/{{{{path}}}}"}}
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>'


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("forms") / "repo")
    pages = ["a.md", "b.md", "a b.md", "café.md", "sub/README.md", "broken.md"]
    repo.write(site(*pages, "r.rst", "s.rst", "wrong.rst", "linked.md", conf=CONF))
    (repo.root / "docs/linked.md").unlink()
    repo.symlink("docs/linked.md", "../tools/guide.md")
    definitions = "\n[defined]: b.md#dup\n[second-line]: ../src/shop.py#L2\n"
    repo.write(
        {
            "docs/a.md": "# Forms" + numbered(MARKDOWN) + definitions,
            "docs/s.rst": "Forms\n=====" + numbered(RST),
            "docs/b.md": "# B\n\n## Ubuntu 20.04\n\n## ⚠️ Warning\n\n## 安装\n\n## Dup\n\n## Dup\n\n"
            '## The --flag\n\n<a name="Raw_Name"></a>\n',
            "docs/r.rst": "R\n=\n\n.. _far-label:\n\nA section\n---------\n\n.. py:class:: shop.Cart\n",
            "docs/sub/README.md": "# Sub\n\n## Inner\n",
            "docs/excluded.md": "# Excluded\n",
            "docs/data.yaml": "a: 1\n",
            "docs/pics/raw.svg": SVG,
            "docs/_static/report.txt": "report",
            "logo.svg": SVG,
            "README.md": "# Widgets\n\n## Usage\n",
            "src/shop.py": "TAX = 1\n\nclass Cart:\n    @staticmethod\n    def add():\n        pass\n",
            "parts/intro.md": "[t](b.md)\n",
            "parts/from-page.md": "[t](r.rst)\n",
            "parts/b.md": "# Another B\n",
            "tools/guide.md": "# Guide\n\nCASE0\n\n[t](b.md)\n\nCASE1\n\n![t](../logo.svg)\n\nCASE\n",
            "tools/b.md": "# The tools' B\n",
            **BROKEN_PAGES,
        }
    )
    repo.head = repo.commit()
    return repo


@pytest.fixture(scope="module")
def built(repo):
    return repo.build()


def targets(repo, build, page):
    """The first href or src after each CASE mark."""
    parts = re.split(r"<p>CASE\d*</p>", build.read(page))[1:-1]
    found = (re.search(r'(?:href|src)="([^"]*)"', part) for part in parts)
    urls = [
        html.unescape(match[1]).replace(repo.head, "COMMIT") if match else None for match in found
    ]
    return [url and re.sub("[0-9a-f]{32}", "HASH", url) for url in urls]


def expected_findings():
    for (path, text), cases in zip(
        BROKEN_PAGES.items(), (BROKEN_MARKDOWN, BROKEN_RST), strict=True
    ):
        for written, rule, start in cases:
            offset = text.index(written) + written.index(start)
            yield rule, path, text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


@pytest.mark.parametrize(("page", "cases"), [("a.html", MARKDOWN), ("s.html", RST)])
def test_each_form_leads_to_its_target(repo, built, page, cases):
    assert list(zip((case[0] for case in cases), targets(repo, built, page), strict=True)) == cases


def test_a_symlinked_page_links_from_its_real_folder(repo, built):
    assert targets(repo, built, "linked.html") == [BLOB + "/tools/b.md", "_images/logo.svg"]


def test_files_that_pages_need_are_copied(built):
    assert built.read("_images/raw.svg") == SVG
    assert [file.name for file in built.folder.glob("_downloads/*/*")] == ["data.yaml"]


def test_the_build_reports_each_fault_once_at_its_place(built):
    assert built.findings == list(expected_findings())
    assert len(built.log.splitlines()) == len(built.findings), built.log
    assert built.status == 1


def test_check_agrees_with_the_build(repo):
    assert places(repo.check()) == list(expected_findings())


def test_dirhtml_gets_its_own_urls(repo):
    found = dict(
        zip(
            (case[0] for case in MARKDOWN),
            targets(repo, build := repo.build(builder="dirhtml"), "a/index.html"),
            strict=True,
        )
    )
    assert found["[t](b.html#dup)"] == "../b/#dup"
    assert found['<a href="b.md#ubuntu-2004">t</a>'] == "../b/#ubuntu-20-04"
    assert found['<a href="_static/report.txt">t</a>'] == "../_static/report.txt"
    assert found['<p align="center"><img src="pics/raw.svg"></p>'] == "../_images/raw.svg"
    assert found["[t](genindex.html)"] == "../genindex/"
    assert targets(repo, build, "s/index.html")[1] == "../b/"


@pytest.mark.parametrize("builder", ["singlehtml", "text", "latex"])
def test_other_builders_report_the_same(repo, builder):
    assert repo.build(builder=builder).findings == list(expected_findings())


def test_a_parallel_build_is_the_same(repo, built):
    parallel = repo.build("-j", "2", out="parallel")
    assert (parallel.status, parallel.log) == (1, built.log)
    assert parallel.read("a.html") == built.read("a.html")


def test_links_are_checked_even_if_myst_calls_them_all_external(repo):
    build = repo.build("-D", "myst_all_links_external=1", out="external")
    assert ("link-anchor", "docs/broken.md", 14, 5) in build.findings
    assert targets(repo, build, "a.html")[:2] == ["b.html", "b.html#ubuntu-20-04"]

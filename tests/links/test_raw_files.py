"""Files that docutils reads itself: `raw` and `csv-table` with `:file:`."""

from repos import places, site

RAW = {
    "a.rst": "A\n=\n\n.. raw:: html\n   :file: parts/banner.html\n",
    "a.md": "# A\n\n```{raw} html\n:file: parts/banner.html\n```\n",
}
BANNER = '<div id="banner">\n  <a href="b.html">B</a> <a href="lost.html">Lost</a>\n</div>\n'


def test_links_in_a_raw_file_are_judged_where_they_stand(repo):
    for page, text in RAW.items():
        repo.write(site(page, "b.md", **{f"docs/{page}": text}))
        repo.write({"docs/parts/banner.html": BANNER, "docs/b.md": f"# B\n\n[x]({page}#banner)\n"})
        expected = [("link-missing", "docs/parts/banner.html", 2, 35)]
        assert places(repo.check()) == repo.build().findings == expected
        (repo.root / "docs" / page).unlink()


def test_links_in_a_raw_file_follow_a_move(repo):
    repo.write(site("a.rst", "b.md", **{"docs/a.rst": RAW["a.rst"]}))
    repo.write({"docs/parts/banner.html": '<a href="b.html">B</a>\n'}).commit()
    assert repo.run("mv", "docs/b.md", "docs/g/").status == 0
    assert repo.read("docs/parts/banner.html") == '<a href="g/b.html">B</a>\n'
    build = repo.build("-W")
    assert build.log == "" and '<a href="g/b.html">B</a>' in build.read("a.html")


def test_raw_text_for_other_formats_is_not_read(repo):
    page = RAW["a.rst"].replace("raw:: html", "raw:: latex")
    repo.write(site("a.rst", **{"docs/a.rst": page, "docs/parts/banner.html": BANNER}))
    assert repo.check() == repo.build().findings == []


def test_docutils_looks_beside_the_included_file(repo):
    part = ".. raw:: html\n   :file: b.html\n\n.. csv-table::\n   :file: t.csv\n"
    repo.write(site("a.rst", **{"docs/a.rst": "A\n=\n\n.. include:: parts/p.inc\n"}))
    repo.write({"docs/parts/p.inc": part, "docs/parts/b.html": "<hr>", "docs/parts/t.csv": "x\n"})
    assert repo.check() == [] and repo.build("-W").log == ""
    repo.commit()
    assert repo.run("mv", "docs/a.rst", "docs/parts/t.csv", "docs/g/").status == 0
    assert repo.read("docs/parts/p.inc") == part.replace("t.csv", "../g/t.csv")
    assert repo.check() == [] and repo.build("-W").log == ""


def test_myst_looks_beside_the_page(repo):
    repo.write(site("a.md", **{"docs/a.md": "# A\n\n```{include} parts/p.inc\n```\n"}))
    repo.write({"docs/parts/p.inc": RAW["a.md"][4:], "docs/parts/banner.html": "<hr>"}).commit()
    assert repo.run("mv", "docs/a.md", "docs/g/").status == 0
    assert repo.check() == [] and repo.build("-W").log == ""

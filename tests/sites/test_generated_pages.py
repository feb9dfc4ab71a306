"""Pages and output files that a build or an extension makes."""

from repos import agreed, site


def test_autosummary_pages_are_in_the_navigation(repo):
    conf = 'import sys\nsys.path.insert(0, "..")\nextensions += ["sphinx.ext.autosummary"]\n'
    api = "API\n===\n\n.. autosummary::\n   :toctree: made\n\n   shop.buy\n"
    repo.write(site("api.rst", conf=conf)).write(
        {"docs/api.rst": api, "shop.py": "def buy(): ...\n"}
    )
    assert agreed(repo)[0] == []
    assert (repo.root / "docs/made/shop.buy.rst").exists()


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


def test_a_generated_page_may_have_a_label_like_a_file_name(repo):
    page = "# A\n\n[t](run.md)\n[t](guides.md)\n[t](x/run.md)\n\n```{toctree}\nman/run\n```\n"
    repo.write(site("a.md", "guide.md")).write({".gitignore": "docs/man/\n", "docs/a.md": page})
    repo.write({"docs/man/run.md": "(run.md)=\n# Run\n"})
    assert agreed(repo)[0] == [("link-missing", "docs/a.md", 4), ("link-missing", "docs/a.md", 5)]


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


def test_a_redirects_page_is_not_taken_for_added_output(repo):
    files = {
        "docs/a.md": "# A\n\n[t](b.html)\n",
        "docs/redirects.yaml": "b.md: https://example.org\n",
    }
    repo.write(site("a.md", **files))
    assert agreed(repo)[0] == [("link-missing", "docs/a.md", 3)]

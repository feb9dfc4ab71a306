"""The catalog in real Sphinx builds."""

import json
import re
import shutil
import time

import pytest
from catalog.samples import AGG, CATALOG, HERON, INDEX, SITE, WREN, edit, line_of, pages_read
from repos import CONF, URL, Repo

HOSTILE = "<script>alert(1)</script> *a* `b` {c} --d"
AUTHORED = {
    "docs/index.md": """
        # Home

        See {recipe}`heron`, {recipe}`the small one <wren#only>` and [Wren](recipes/wren.md).
        So do [its target](recipes/wren.md#wren-only) and [this one](guide.rst#heron-agg).

        ```{toctree}
        landing
        guide
        ```

        ```{recipe-matrix}
        ```
        """,
    "docs/guide.rst": """
        Serving Heron
        =============

        .. recipe:: heron
           :sections: picker

        .. recipe-when:: gpu=H200

           Mind the *network*.

        Run it
        ------

        .. recipe:: heron
           :sections: deploy
        """,
}


def links(html):
    return set(re.findall(r'<a [^>]*href="([^"]*)"', html))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("site") / "repo").write({**CATALOG, **SITE, **AUTHORED})
    edit(repo, WREN, "title: Wren 8B", f"title: '{HOSTILE}'")
    edit(repo, WREN, "{type: chat}", f"{{type: '\"{HOSTILE}'}}")
    repo.commit()
    return repo


@pytest.fixture(scope="module")
def html(site):
    return site.build("-W", "-j", "2")


def test_the_build_is_clean_and_leaves_the_sources_alone(site, html):
    assert (html.status, html.log) == (0, "")
    assert site.git("status", "--porcelain", "--ignored") == ""
    assert site.check() == []


def test_only_entries_without_a_page_get_one(html):
    pages = {p.relative_to(html.folder).as_posix() for p in html.folder.glob("recipes/**/*.html")}
    assert pages == {
        f"recipes/{name}.html" for name in ("wren", "benchmarks/index", "benchmarks/routing")
    }
    assert '<link rel="next" title="Benchmarks"' in html.read("recipes/wren.html")
    assert "_sources" not in html.read("recipes/wren.html")


def test_links_lead_to_pages_targets_and_files(site, html):
    assert links(html.read("landing.html")) >= {"guide.html", "guide.html#heron-agg"}
    assert links(html.read("index.html")) >= {"recipes/wren.html#wren-only", "guide.html#heron-agg"}
    assert 'id="heron-agg"' in html.read("guide.html")
    assert 'id="wren-only"' in html.read("recipes/wren.html")
    manifest = f"{URL}/blob/{site.git('rev-parse', 'HEAD')}/{AGG}"
    assert links(html.read("recipes/benchmarks/routing.html")) >= {"../../guide.html", manifest}


def test_nothing_private_or_active_is_published(html):
    for file in (*html.folder.rglob("*.html"), *html.folder.glob("*.js*")):
        text = file.read_text(encoding="utf-8")
        assert not re.search("private|stealth|disowned|gb300", text, re.I), file
        assert file.suffix != ".html" or "<script>alert" not in text, file
    assert "&lt;/script&gt; *a* `b` {c} --d" in html.read("recipes/wren.html")


def test_scripts_load_only_where_they_are_used(html):
    def assets(page):
        return re.findall(r"_static/dynamo-(?!matrix)([\w.]+)", html.read(page))

    assert assets("index.html") == ["catalog.css"]
    assert assets("landing.html") == ["catalog.css", "controls.js", "search.js", "finder.js"]
    assert assets("guide.html") == ["catalog.css", "controls.js", "picker.js"]


def test_the_export_for_programs(html):
    data = json.loads(html.read("catalog.json"))
    assert [(r["id"], r["url"]) for r in data["recipes"]] == [
        ("heron", "guide.html"),
        ("wren", "recipes/wren.html"),
    ]
    target = data["recipes"][0]["targets"][1]
    assert target["url"] == "guide.html#heron-disagg"
    assert (target["served_model"], target["gpu_count"], target["results"]) == (
        "heron-chat",
        20,
        None,
    )
    assert target["facets"]["engine"] == ["sglang"]
    assert data["benchmarks"][0]["related"] == ["heron"]


@pytest.mark.parametrize(
    ("builder", "file", "texts"),
    [
        ("dirhtml", "landing/index.html", ['href="../recipes/wren/#wren-only"']),
        (
            "singlehtml",
            "index.html",
            ['href="#wren-only"', 'id="wren-only"', "Mind the <em>network</em>"],
        ),
        ("text", "guide.txt", ["For H200:", "kubectl apply -f deploy/disagg/deploy.yaml"]),
        ("latex", "widgets.tex", ["Twice as fast", "For H200:"]),
    ],
)
def test_other_builders(site, builder, file, texts):
    build = site.build("-W", builder=builder)
    assert (build.status, build.log) == (0, "")
    assert [text for text in texts if text not in build.read(file)] == []


def test_a_change_rebuilds_only_the_pages_that_show_it(catalog):
    catalog.write(SITE).build()
    assert pages_read(catalog.build("-v")) == set()

    edit(catalog, AGG, "heron-agg", "renamed")
    build = catalog.build("-v")
    assert pages_read(build) == {"recipes/heron", "recipes/benchmarks/routing"}
    assert "svc/renamed-frontend" in build.read("recipes/heron.html")

    edit(catalog, WREN, "count: 1", "count: 2")
    assert pages_read(catalog.build("-v")) == {"landing", "recipes/wren"}

    edit(catalog, INDEX, "- wren\ndeferred_recipes:", "deferred_recipes:\n- wren")
    build = catalog.build("-v", "-W")
    assert (build.status, pages_read(build)) == (0, {"landing"})
    assert not (build.folder / "recipes/wren.html").exists()
    assert "wren" not in build.read("catalog.json") + build.read("landing.html")


def test_an_authors_page_takes_the_place_of_a_generated_one(catalog):
    catalog.write(SITE).build()
    catalog.write({"docs/recipes/wren.md": "---\norphan: true\n---\n# My own words\n"})
    build = catalog.build("-W")
    assert build.status == 0, build.log
    assert "My own words" in build.read("recipes/wren.html")
    assert "recipes/wren.html" in links(build.read("landing.html"))

    (catalog.root / "docs/recipes/wren.md").unlink()
    assert "Wren 8B" in catalog.build().read("recipes/wren.html")

    shutil.rmtree(catalog.root / "catalog")
    build = catalog.build()
    assert build.findings == [("catalog-invalid", "docs/landing.md", 3, 5)]
    assert list(build.folder.glob("recipes/**/*.html")) == []


def test_a_site_keeps_its_own_copy_buttons_and_its_own_benchmarks_page(catalog):
    conf = CONF + 'extensions += ["sphinx_copybutton"]\n'
    own = {"docs/recipes/benchmarks.md": "---\norphan: true\n---\n# My own words\n"}
    build = catalog.write({**SITE, "docs/conf.py": conf, **own}).build("-W", builder="dirhtml")
    assert build.status == 0, build.log
    assert "'div.highlight pre'" in build.read("_static/copybutton.js")
    assert "My own words" in build.read("recipes/benchmarks/index.html")
    assert "../routing/" in links(build.read("recipes/benchmarks/index-recipe/index.html"))


def test_a_recipe_without_any_page_is_named_and_its_file_stays_private(catalog):
    catalog.git("remote", "remove", "origin")
    build = catalog.write(
        {"docs/conf.py": CONF, "docs/index.md": "# A\n\n{recipe}`heron`\n"}
    ).build()
    assert (build.status, build.log) == (0, "")
    assert "Heron 70B" in build.read("index.html")
    assert list(build.folder.rglob("*.yaml")) == []


def test_the_build_and_check_report_the_same_faults_every_time(catalog):
    conf = CONF + 'dynamo_recipe_pages = "models"\nsource_suffix = {".md": "markdown"}\n'
    catalog.write({**SITE, "docs/conf.py": conf})
    edit(catalog, "docs/landing.md", "# Recipes\n", "# Recipes\n\nTry {recipe}`heorn`.\n")
    edit(catalog, HERON, "count: 8", "count: 4")
    edit(catalog, WREN, "status: experimental", "status: [")
    checked = [(f["rule"], f["path"], f["line"], f["column"]) for f in catalog.check()]
    assert ("catalog-drift", HERON, line_of(catalog, HERON, "count: 4"), 12) in checked
    assert len(checked) == 3
    for _ in range(2):
        build = catalog.build()
        assert (build.status, sorted(build.findings)) == (1, sorted(checked))
    assert "but deploy.yaml needs 8" in build.read("models/heron.html")


def test_a_rebuild_and_a_site_without_a_catalog_load_no_validator(catalog):
    probe = "import sys\ndef setup(app):\n    app.connect('build-finished', lambda *_: print('LOADED', *sys.modules), priority=2000)\n"

    def loaded():
        return set(catalog.build().progress.partition("LOADED")[2].split())

    catalog.write({**SITE, "docs/conf.py": CONF + probe})
    time.sleep(2)  # the cache distrusts the times of files younger than this
    assert "pydantic" in loaded()
    assert "pydantic" not in loaded()
    for folder in (
        catalog.root / "catalog",
        catalog.root / ".git/sphinx-dynamo",
        catalog.root.parent / "repo-html",
    ):
        shutil.rmtree(folder)
    catalog.write({"docs/landing.md": "# No recipes\n"})
    assert {
        name for name in loaded() if name.startswith(("sphinx_dynamo.catalog.", "pydantic"))
    } <= {"sphinx_dynamo.catalog.format", "sphinx_dynamo.catalog.format.discovery"}

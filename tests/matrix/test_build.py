"""Matrices in real Sphinx builds."""

import re
import shutil
from pathlib import Path

import pytest
from repos import CONF, URL, Repo

EXAMPLES = Path(__file__).parents[2] / "docs/examples/matrices"
MATRIX = """
    title: Features
    columns: {alpha: Alpha, version: {label: Version, type: text}}
    rows:
      routing:
        label: "Routing <b> --fast"
        link: ../docs/guide/routing.md#setup
        cells:
          alpha: {status: partial, note: "See [the code](../src/router.py)."}
          version: {from: pyproject.toml, requirement: alpha}
"""
SITE = {
    "pyproject.toml": '[project]\ndependencies = ["alpha==1.20"]\n',
    "src/router.py": "",
    "data/m.yaml": MATRIX,
    "docs/conf.py": CONF + "myst_heading_anchors = 2\n",
    "docs/index.md": """
        # Home

        ```{support-matrix} /data/m.yaml
        ```

        ```{toctree}
        guide/routing
        sentence
        triangle
        ```
    """,
    "docs/guide/routing.md": "# Routing\n\n## Setup\n",
    "docs/sentence.rst": """
        Sentence
        ========

        Needs Alpha :support:`../data/m.yaml:routing:version` today.

        .. support-matrix:: ../data/m.yaml
           :columns: alpha
           :transpose:
    """,
    "docs/triangle.md": "# Triangle\n\n```{include} ../parts/triangle.md\n```\n",
    "parts/triangle.md": "```{support-matrix} combinations.yaml\n```\n",
}


def make_site(folder):
    repo = Repo(folder / "repo").write(SITE)
    shutil.copy(EXAMPLES / "combinations.yaml", repo.root / "parts")
    return repo


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = make_site(tmp_path_factory.mktemp("matrix"))
    repo.commit()
    return repo


def clean_build(site, *options, **choices):
    build = site.build("-W", *options, **choices)
    assert (build.status, build.log) == (0, "")
    return build


@pytest.fixture(scope="module")
def html(site):
    return clean_build(site, "-j2")


def test_html_has_words_headers_notes_and_resolved_links(site, html):
    page = html.read("index.html")
    assert 'href="guide/routing.html#setup"' in page
    assert f'href="{URL}/blob/{site.git("rev-parse", "HEAD")}/src/router.py"' in page
    assert "Routing &lt;b&gt; --fast" in page
    assert '<span class="dynamo-word">Partial</span>' in page
    assert (page.count('scope="col"'), page.count('scope="row"')) == (2, 1)
    (note,) = re.findall(r'href="#([^"]+)" aria-label="Note 1"', page)
    assert f'<li id="{note}">' in page


def test_only_pages_with_a_matrix_load_its_styles(html):
    assert "dynamo-matrix.css" in html.read("sentence.html")
    assert "dynamo-matrix.css" not in html.read("guide/routing.html")
    assert ".dynamo-scroll" in html.read("_static/dynamo-matrix.css")


def test_dirhtml_links(site):
    assert 'href="../guide/routing/#setup"' in clean_build(site, builder="dirhtml").read(
        "sentence/index.html"
    )


def test_singlehtml_keeps_the_notes_of_each_page_apart(site):
    page = clean_build(site, builder="singlehtml").read("index.html")
    notes = re.findall(r'<li id="([^"]*matrix-note[^"]*)"', page)
    assert len(notes) == len(set(notes)) == 3
    assert set(re.findall(r'href="#([^"]+)" aria-label="Note', page)) == set(notes)
    assert "dynamo-matrix.css" in page


def test_text_has_words_and_splits_a_wide_table(site):
    build = clean_build(site, builder="text")
    assert re.search(r"\| Routing <b> --fast +\| Partial\^1 +\| 1\.20 +\|", build.read("index.txt"))
    assert "Needs Alpha 1.20 today." in build.read("sentence.txt")
    lines = build.read("triangle.txt").split("\n")
    assert max(map(len, lines)) <= 101
    cells = [cell.strip() for line in lines for cell in line.split("|")[2:]]
    statuses = ("Yes", "No", "Partial^1", "Experimental", "Planned", "Untested", "Known issues")
    assert sum(cell in (*statuses, "N/A") for cell in cells) == 18 * 17 // 2


def test_latex_needs_no_symbol_font_and_wraps_its_cells(site):
    source = clean_build(site, builder="latex").read("widgets.tex")
    assert source.isascii() or set(re.findall(r"[^\x00-\x7f]", source)) <= set("—–")
    assert "Known issues" in source
    assert source.count(r"\begin{longtable}{\X") > 3


def test_a_new_pin_reaches_an_incremental_build(tmp_path):
    repo = make_site(tmp_path)
    clean_build(repo, builder="text")
    repo.write({"pyproject.toml": '[project]\ndependencies = ["alpha==1.21"]\n'})
    build = clean_build(repo, builder="text")
    assert "0 added, 2 changed, 0 removed" in build.progress
    assert "Needs Alpha 1.21 today." in build.read("sentence.txt")


@pytest.mark.parametrize("file", ["pyproject.toml", "data/m.yaml"])
def test_a_file_that_comes_back_reaches_an_incremental_build(tmp_path, file):
    repo = make_site(tmp_path)
    (repo.root / file).unlink()
    assert repo.build(builder="text").status == 1
    build = clean_build(repo.write({file: SITE[file]}), builder="text")
    assert "Needs Alpha 1.20 today." in build.read("sentence.txt")


def test_build_and_check_report_the_same_faults_once(tmp_path):
    repo = make_site(tmp_path).write(
        {
            "data/m.yaml": MATRIX.replace("partial", "partail").replace("router", "gone"),
            "docs/guide/routing.md": """
                # Routing

                ## Setup

                First line,
                then {support}`/data/m.yaml:routing:beta`.

                ```{support-matrix} nowhere.yaml
                ```
            """,
        }
    )
    expected = [
        ("link-missing", "data/m.yaml", 8, 54),
        ("matrix-invalid", "data/m.yaml", 8, 23),
        ("matrix-invalid", "docs/guide/routing.md", 6, 16),
        ("matrix-invalid", "docs/guide/routing.md", 8, 21),
    ]
    build = repo.build()
    assert (build.status, sorted(build.findings)) == (1, expected)
    assert build.log.count("ERROR") + build.log.count("WARNING") == len(expected)
    assert '<span class="dynamo-word">Unknown</span>' in build.read("index.html")
    assert sorted((f["rule"], f["path"], f["line"], f["column"]) for f in repo.check()) == expected


def test_moves_mend_the_matrix_and_its_uses(tmp_path):
    repo = make_site(tmp_path)
    repo.commit()
    for source, destination in (
        ("docs/guide/routing.md", "docs/routing.md"),
        ("data/m.yaml", "docs/data/features.yaml"),
        ("pyproject.toml", "python/pyproject.toml"),
    ):
        run = repo.run("mv", source, destination)
        assert run.status == 0, run
    matrix = repo.read("docs/data/features.yaml")
    assert "link: ../routing.md#setup" in matrix
    assert "(../../src/router.py)" in matrix
    assert "from: python/pyproject.toml" in matrix
    assert ":support:`data/features.yaml:routing:version`" in repo.read("docs/sentence.rst")
    assert repo.check() == []


def test_a_site_without_a_matrix_loads_none_of_its_libraries(tmp_path):
    report = (
        "import atexit, sys\n"
        "heavy = {'pydantic', 'regex', 'sphinx_dynamo.matrix.reader'}\n"
        "atexit.register(lambda: print('loaded:', sorted(heavy & set(sys.modules))))\n"
    )
    repo = Repo(tmp_path / "repo").write({"docs/conf.py": CONF + report, "docs/index.md": "# A\n"})
    build = clean_build(repo)
    assert "loaded: []" in build.progress
    assert not (build.folder / "_static/dynamo-matrix.css").exists()

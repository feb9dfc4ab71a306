"""The catalog in regions, and as a matrix."""

import re

import pytest
from catalog.samples import CATALOG, HERON, INDEX
from repos import CONF, open_project

from sphinx_dynamo.model.document import Use
from sphinx_dynamo.regions.generate import render_region
from sphinx_dynamo.regions.marks import parse_mark


@pytest.fixture
def repo(repo):
    return repo.write(CATALOG)


def region(words):
    return f"<!-- sphinx-dynamo: {words} -->\n<!-- /sphinx-dynamo -->\n"


def generated(repo, text):
    run = repo.write({"README.md": text}).run("generate")
    assert run.status == 0, run
    assert [f for f in repo.check() if f["path"] == "README.md"] == []
    return repo.read("README.md")


def test_the_catalog_is_a_table_on_github(repo):
    page = generated(repo, region("recipe-catalog"))
    rows = re.findall(r"^\| (Heron 70B|Wren 8B) .*\]\(catalog/", page, re.M)
    assert rows == ["Heron 70B", "Heron 70B", "Wren 8B"]
    assert page.count("Wren 8B") == 1
    assert "STEALTH" not in page


def test_commands_of_a_recipe_nest_under_the_heading_above(repo):
    commands = region("recipe heron target=agg sections=commands")
    page = generated(repo, f"# Title\n\n## Run\n\n{commands}\n{commands}")
    assert "deploy/agg/deploy.yaml" in page
    assert "disagg" not in page
    assert len(re.findall(r"^### Deploy", page, re.M)) == 2


def test_a_component_title_is_no_heading_to_nest_under(repo):
    marks = (
        "{/* sphinx-dynamo: recipe heron target=agg sections=commands */}\n{/* /sphinx-dynamo */}"
    )
    repo.write({"a.mdx": f'## Run\n\n<Tab title="One">\n{marks}\n</Tab>\n'}).run("generate")
    assert "\n### Deploy\n" in repo.read("a.mdx")


def test_recipe_matrix_in_a_region(repo):
    lines = generated(repo, region("recipe-matrix rows=model columns=gpu")).split("\n")
    header, _, heron, wren = ([c.strip() for c in line.split("|")[1:-1]] for line in lines[2:6])
    heron, wren = dict(zip(header, heron, strict=True)), dict(zip(header, wren, strict=True))
    assert sorted(header) == ["B200", "H100", "H200", "Model"]
    assert (heron["H100"], wren["B200"]) == ("—", "—")
    assert re.fullmatch(r"\*\*\[.*SGLang.*\]\(.*heron.*\)\*\*", heron["H200"])
    assert wren["H100"] == wren["H200"] != "—"


def test_a_broken_catalog_empties_no_region(repo):
    before = generated(repo, region("recipe-catalog"))
    repo.write({INDEX: "recipes: [heron"})
    assert repo.run("generate").status == 1
    assert repo.read("README.md") == before


def test_a_whole_region_for_a_new_fern_page(repo):
    use = Use("recipe", "heron", frozendict({"sections": "picker deploy"}), "fern/heron.mdx", 1, 1)
    opening, *body, closing = render_region(
        open_project(str(repo.root)), use, lambda *_: None
    ).splitlines()
    assert opening == '{/* sphinx-dynamo: recipe heron sections="picker deploy" */}'
    assert parse_mark(use._replace(name="mark", argument=opening))[:3] == use[:3]
    assert ("<Tabs>" in body, closing) == (True, "{/* /sphinx-dynamo */}")


def test_recipe_matrix_in_sphinx_links_to_targets_and_follows_the_catalog(repo):
    repo.write(
        {
            "docs/conf.py": CONF,
            "docs/index.md": "# Home\n\n```{recipe-catalog}\n```\n\n```{toctree}\ngrid\n```\n",
            "docs/grid.rst": "Grid\n====\n\n.. recipe-matrix::\n   :rows: engine\n",
        }
    )
    build = repo.build()
    assert build.status == 0, build.log
    table = build.read("grid.html").partition("dynamo-scroll")[2].partition("</table>")[0]
    links = set(re.findall(r'href="([^"#]+)#([^"]+)"', table))
    assert len(links) == 3
    assert all(f'id="{anchor}"' in build.read(page) for page, anchor in links)
    repo.write({HERON: repo.read(HERON).replace("gpu: H200", "gpu: GB200")})
    assert '<th scope="col"><p>GB200' in repo.build().read("grid.html")

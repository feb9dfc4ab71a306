"""Dynamo's own catalog, from the corpus folder that DYNAMO_CORPUS names."""

import csv
import json
import os
import re
import shutil
import subprocess
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urldefrag

import pytest
from catalog.samples import SITE, findings
from catalog.stand_in import follow
from repos import Repo, open_project

from sphinx_dynamo.catalog.commands import arm_instructions, target_instructions
from sphinx_dynamo.catalog.format.loading import catalog_near
from sphinx_dynamo.catalog.new_recipe import new_recipe

pytestmark = pytest.mark.corpus

FOLDER = "docs/fern/recipes/_catalog"


@pytest.fixture(scope="module")
def corpus():
    return Path(os.environ["DYNAMO_CORPUS"])


def clone(corpus, folder):
    subprocess.run(["git", "clone", "-q", corpus / "dynamo-fern.bundle", folder], check=True)
    return Repo(folder)


@pytest.fixture(scope="module")
def dynamo(corpus, tmp_path_factory):
    return clone(corpus, tmp_path_factory.mktemp("dynamo") / "repo")


@pytest.fixture(scope="module")
def html(dynamo):
    dynamo.write({path.replace("docs/", "site/"): text for path, text in SITE.items()})
    return dynamo.build(source="site")


def test_the_known_drift_and_the_cut_note_and_nothing_else(corpus, dynamo):
    found = findings(dynamo)
    with open(corpus / "expected/catalog-drift.tsv", encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    for row in rows:
        start = f"target {row['target']}: {row['field']} is {row['catalog']}, but "
        [finding] = [f for f in found if f.path == row["path"] and f.message.startswith(start)]
        assert finding.rule == "catalog-drift"
        assert re.search(rf":\d+ \w+ {re.escape(row['manifest'])}[ ;]", finding.message)
        found.remove(finding)
    assert [f[:3] for f in found] == [("yaml-suspect", f"{FOLDER}/recipes/glm-5-2.yaml", 119)]


def test_a_sphinx_site_shows_every_target_with_no_dead_link(html):
    assert {rule for rule, *_ in html.findings} == {"catalog-drift", "yaml-suspect"}
    assert "15 recipes, 50 targets" in html.read("landing.html")
    recipes = json.loads(html.read("catalog.json"))["recipes"]
    urls = {target["url"] for recipe in recipes for target in recipe["targets"]}
    assert (len(recipes), len(urls)) == (15, 50)
    assert all(f'href="{url}"' in html.read("landing.html") for url in urls)
    for page in (html.folder / "landing.html", *html.folder.glob("recipes/**/*.html")):
        for link in re.findall(r'<a [^>]*href="([^"]*)"', page.read_text(encoding="utf-8")):
            path, fragment = urldefrag(link)
            if in_repository := re.fullmatch(r"https://github.com/.*/blob/\w+/(.*)", path):
                assert (html.root / unquote(in_repository[1])).exists(), link
            elif "://" not in path:
                text = (page.parent / (path or page.name)).read_text(encoding="utf-8")
                assert link and (not fragment or f'id="{fragment}"' in text), (page, link)


@pytest.mark.parametrize("size", ["Flash", "Pro"])
def test_the_smoke_test_asks_for_the_model_that_the_manifest_serves(html, size):
    page = unescape(html.read(f"recipes/deepseek-v4-{size.lower()}.html"))
    panels = re.findall(r'data-targets="(\S+)".*?"model": "(.*?)"', page, re.S)
    assert [model for target, model in panels if "h200" in target] == [
        f"deepseek-ai/DeepSeek-V4-{size}"
    ] * 2


def test_the_commands_of_every_target_and_arm_run_in_an_empty_namespace(dynamo):
    project = open_project(str(dynamo.root))
    catalog = catalog_near(project, "")
    targets = [target for recipe in catalog.recipes.entries.values() for target in recipe.targets]
    arms = [(b, arm) for b in catalog.benchmarks.entries.values() for arm in b.records("arms")]
    assert (len(targets), len(arms)) == (53, 16)
    every = [target_instructions(project, catalog, target) for target in targets]
    every += [arm_instructions(project, catalog, *arm) for arm in arms]
    for instructions in every:
        assert any("port-forward" in call for call in follow(dynamo.root, instructions))


def test_later_entries_load_unchanged(corpus, repo):
    later = corpus / "later-recipes"
    shutil.copytree(later, repo.root / "catalog/recipes")
    (repo.root / "catalog/recipes/providers.yaml").rename(repo.root / "catalog/providers.yaml")
    names = [file.stem for file in (repo.root / "catalog/recipes").glob("*.yaml")]
    repo.write({"catalog/index.yaml": f"recipes: {names}\n"})
    # They come without their manifests and pages.
    assert [f for f in findings(repo) if "does not exist" not in f.message] == []
    assert len(catalog_near(open_project(str(repo.root)), "").targets) == 10


def test_an_entry_started_from_any_manifest_passes(corpus, tmp_path):
    repo = clone(corpus, tmp_path / "repo")
    before = findings(repo)
    listed = repo.git("grep", "-l", "^kind: DynamoGraphDeployment$", "--", "recipes/*.yaml")
    assert len(listed.split()) == 90
    new_recipe(open_project(str(repo.root)), "everything", listed.split())
    assert findings(repo) == before

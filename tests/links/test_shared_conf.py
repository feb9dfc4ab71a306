"""One `conf.py` for several source folders, as with `sphinx-build -c` for each language."""

import json

import pytest
from repos import CONF, places, site


@pytest.fixture
def sites(repo):
    pages = site("a.md", "b.md", **{"docs/a.md": "# A\n\n{doc}`/b`\n"})
    del pages["docs/conf.py"]
    for name in ("en", "fr"):
        repo.write({path.replace("docs", f"docs/{name}"): text for path, text in pages.items()})
    repo.write({"docs/conf.py": CONF, "docs/README.md": "# How to build\n"}).commit()
    return repo


def build(repo, name, *options):
    return repo.build("-c", "docs", *options, source=f"docs/{name}", out=name)


def test_each_folder_is_a_site_with_its_own_redirects(sites):
    assert sites.check() == []
    assert sites.run("mv", "docs/fr/b.md", "docs/fr/c.md").status == 0
    assert sites.read("docs/fr/redirects.yaml") == "b.md: c.md\n"
    assert sites.read("docs/en/a.md") == sites.read("docs/fr/a.md").replace("/c", "/b")
    assert sites.check("--since", "HEAD") == []
    french = build(sites, "fr", "-W")
    assert french.log == build(sites, "en", "-W").log == "" and "c.html" in french.read("b.html")


def test_each_build_keeps_its_own_baseline_entries(sites):
    sites.write({f"docs/{name}/b.md": "# B\n\n{doc}`/gone`\n" for name in ("en", "fr")})
    assert places(sites.check()) == build(sites, "en").findings + build(sites, "fr").findings
    for name in ("en", "fr"):
        build(sites, name, "-D", "dynamo_update_baseline=1")
    [baseline] = sites.root.rglob("*baseline*.json")
    recorded = json.loads(baseline.read_text())["findings"]
    assert [entry["path"] for entry in recorded] == ["docs/en/b.md", "docs/fr/b.md"]


def test_one_site_cannot_rename_the_root_page_of_all(sites):
    run = sites.run("mv", "docs/fr/index.md", "docs/fr/home.md")
    assert run.status == 2 and "other sites share docs/conf.py" in run.err


def test_a_base_for_other_settings_is_no_site(sites):
    sites.write({f"docs/{name}/conf.py": CONF for name in ("en", "fr")})
    assert sites.check() == []


def test_computed_settings_do_not_excuse_a_missing_page(repo):
    repo.write(site("a.md", conf="from shared import *\n"))
    repo.write({"docs/a.md": "# A\n\n[t](gone.md)\n[t](extra.pdf)\n"})
    assert places(repo.check()) == [("link-missing", "docs/a.md", 3, 5)]


def test_a_slip_in_conf_py_is_not_taken_for_a_template(repo):
    run = repo.write(site(conf='url = "https://example.org/{{path}}"\nname = = 1\n')).run("check")
    assert run.status == 2 and "docs/conf.py:4" in run.err


def test_partly_computed_include_patterns_leave_no_page_out(repo):
    repo.write(site("a.md", conf='include_patterns = ["index.md", str("a.md")]\n'))
    assert repo.check() == repo.build().findings == []

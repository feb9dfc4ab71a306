"""Dynamo's real Sphinx and Fern sites, against the corpus's expected results."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from repos import Repo, faults

from sphinx_dynamo.sites.fern.slugs import title_slug

pytestmark = pytest.mark.corpus

EXTENSIONS = ("-D", "extensions=myst_parser,sphinx_design,sphinx_dynamo")
# The clones have no web address, of which a build warns as link-unpublished.
WARNINGS = ("nav-unreachable", "nav-duplicate", "source-name", "link-unpublished", "path-moved")


def dead_links(corpus, repo, build):
    command = [sys.executable, corpus.parent / "tools/audit_site.py", build.folder, "--json"]
    command += ["--repo", repo.root, "--repo-url", "https://github.com/ai-dynamo/dynamo"]
    return json.loads(subprocess.run(command, capture_output=True).stdout)["dead"]


def broken(expected, *scopes):
    rows = expected("sphinx-broken")
    return {(row["rule"], row["path"], int(row["line"])) for row in rows if row["scope"] in scopes}


def assert_reports(found, expected, *scopes):
    errors = {finding for finding in found if finding[0] not in WARNINGS}
    assert errors - broken(expected, "optional") == broken(expected, *scopes)
    unreachable = [path for rule, path, _ in found if rule == "nav-unreachable"]
    assert unreachable == sorted(row["path"] for row in expected("sphinx-unreachable"))


def moves(corpus):
    return dict(line.split("\t") for line in (corpus / "reorg-moves.tsv").read_text().splitlines())


def test_the_build_reports_the_dead_links_and_passes_once_they_are_mended(clone, corpus, expected):
    repo = clone("dynamo-sphinx")
    assert_reports(faults(repo.check()), expected, "site", "repository")
    build = repo.build(*EXTENSIONS)
    assert build.status == 1
    assert_reports([finding[:3] for finding in build.findings], expected, "site")
    assert repo.build(*EXTENSIONS)[:2] == build[:2]
    rows = [row for row in expected("sphinx-broken") if row["scope"] == "site"]
    reported = {(row["path"][5:-3], row["target"].partition("#")[2]) for row in rows}
    dead = {
        (page[:-5], href.partition("#")[2]) for page, href, _ in dead_links(corpus, repo, build)
    }
    assert dead <= reported

    repo.run("check", "--fix")
    for row in (row for row in rows if row["rule"] == "link-anchor"):
        mended = row["target"].partition("#")[0] + "#top"
        repo.write(
            {
                row["path"]: repo.read(row["path"])
                .replace(f"({row['target']})", f"({mended})")
                .encode()
            }
        )
    for builder in ("html", "dirhtml"):
        build = repo.build(*EXTENSIONS, builder=builder)
        assert (build.status, dead_links(corpus, repo, build)) == (0, [])


def test_mv_and_a_plain_move_with_fix_agree(clone, corpus, browser):
    moved, by_hand = (clone("dynamo-sphinx", "before-reorg", name) for name in ("mv", "by-hand"))
    for repo in (moved, by_hand):
        repo.run("check", "--fix")
        repo.commit()
    before = {
        (rule, moves(corpus).get(path, path), line) for rule, path, line in faults(moved.check())
    }
    assert moved.run("mv", "--from", corpus / "reorg-moves.tsv").status == 0
    assert set(faults(moved.check())) == before
    assert "blob/main/docs/reference/support-matrix.md" in moved.read("README.md").splitlines()[24]
    assert moved.read("lib/runtime/README.md") == moved.read("docs/development/runtime-guide.md")
    site = moved.build(*EXTENSIONS).folder
    tab = browser.new_page()
    tab.route("http*://**", lambda route: route.abort())
    for pair in moves(corpus).items():
        old, new = ((site / path[5:]).with_suffix(".html") for path in pair)
        fragment = re.findall('<section id="([^"]*)', new.read_text())[-1]
        tab.goto(f"{old.as_uri()}?q=1#{fragment}", wait_until="commit")
        tab.wait_for_url(f"{new.as_uri()}?q=1#{fragment}")
        assert tab.locator(":target").get_attribute("id") == fragment

    for old, new in moves(corpus).items():
        (by_hand.root / new).parent.mkdir(parents=True, exist_ok=True)
        by_hand.git("mv", old, new)
    log = by_hand.build(*EXTENSIONS, builder="dummy").log
    fixable = [f for f in by_hand.check("docs") if f["rule"] in ("link-moved", "nav-missing")]
    assert len(fixable) > 35
    for finding in fixable:
        place = f"{finding['path']}:{finding['line']}:{finding['column']}:"
        assert re.search(f"{re.escape(place)}.*fix: {re.escape(finding['fix'])} ", log), finding
    by_hand.run("check", "--fix")
    for repo in (moved, by_hand):
        repo.git("add", "--all")
    assert by_hand.git("write-tree") == moved.git("write-tree")


def test_pages_lost_across_two_reorganisations(clone, expected):
    def lost(*options):
        findings = repo.check("--since", "before-reorg", *options)
        return {f["path"]: f["fix"] for f in findings if f["rule"] == "redirect-missing"}

    repo = clone("dynamo-sphinx")
    pages = lost()
    assert set(pages) == {row["path"] for row in expected("sphinx-lost-pages")}
    assert pages["docs/architecture/kv_cache_routing.md"] == "router/kv_cache_routing.md"
    untraced = {path: None for path, fix in pages.items() if fix is None}
    guess = {"docs/benchmarks/pre_deployment_profiling.md": "benchmarks/sla_driven_profiling.md"}
    assert lost("--fix") == untraced | guess
    assert lost("--fix", "--unsafe-fixes") == untraced


def test_fern_urls_and_slugs(clone, corpus, expected, tmp_path):
    def urls(repo):
        return [row.split("\t")[:2] for row in repo.run("urls").out.splitlines()]

    assert urls(clone("dynamo-fern")) == [list(row.values()) for row in expected("fern-urls")]
    slugs = {row["title"]: row["slug"] for row in expected("fern-slugs")}
    assert {title: title_slug(title) for title in slugs} == slugs
    for number, table in enumerate(sorted((corpus / "fern-mini").rglob("urls.tsv"))):
        others = (
            shutil.ignore_patterns("plain", "products")
            if table.parent.name == "fern-mini"
            else None
        )
        shutil.copytree(
            table.parent, tmp_path / str(number), ignore=others, copy_function=shutil.copyfile
        )
        rows = [line.split("\t") for line in table.read_text().splitlines()]
        theirs = [[f"fern/{path}".replace("fern/../", ""), url] for path, url in rows]
        assert urls(Repo(tmp_path / str(number), git=False)) == theirs


def test_fern_faults_and_lost_urls(clone, expected):
    repo = clone("dynamo-fern")
    findings = repo.check("--since", "tabs")

    def of(rule, *fields):
        return {tuple(str(f[field]) for field in fields) for f in findings if f["rule"] == rule}

    def rows(name, *fields):
        return {tuple(row[field] for field in fields) for row in expected(name)}

    for row in expected("fern-anchors"):
        is_reported = (row["path"], row["line"], row["target"]) in of(
            "link-anchor", "path", "line", "target"
        )
        assert is_reported == (row["state"] == "dead"), row
    assert of("link-unpublished", "path", "target") >= rows("fern-unpublished", "path", "target")
    dead = {
        tuple(message.split(": ")[1].split(" > ")[:2])
        for (message,) in of("redirect-dead", "message")
    }
    assert dead == rows("fern-dead-redirects", "source", "destination")
    assert of("redirect-missing", "path", "target") == rows("fern-lost-urls", "path", "url")

    findings = repo.check("--since", "tabs", "--fix")
    assert of("redirect-dead", "path") == set()
    assert not any((repo.root / path).exists() for (path,) in of("redirect-missing", "path"))

"""Fern's own command line and remark-mdx, both run offline, agree with this product."""

import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from catalog.samples import CATALOG, HERON, edit
from fern.sites import API_URLS, APIS, PRODUCTS, VERSIONED
from repos import Repo

from sphinx_dynamo.model.addresses import unescaped
from sphinx_dynamo.model.document import MDX, LinkKind
from sphinx_dynamo.parsing.markup.scan import scan

pytestmark = pytest.mark.fern

CORPUS = os.environ.get("DYNAMO_CORPUS")
AWKWARD = """{a} <b> | "c" 'd' `e` <5 */}"""


def fern(repo, *arguments):
    quiet = {"FERN_DISABLE_TELEMETRY": "true", "FERN_NO_VERSION_REDIRECTION": "true"}
    command = [Path(os.environ["DYNAMO_NODE"], "node_modules/.bin/fern"), *arguments]
    if shutil.which("unshare") and subprocess.run(["unshare", "-n", "true"]).returncode == 0:
        command = ["unshare", "-n", *command]
    done = subprocess.run(
        command, cwd=repo.root, env=os.environ | quiet, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def listings(node):
    """(page, URL) of each node of Fern's resolved navigation."""
    if isinstance(node, dict):
        if page := node.get("pageId") or node.get("overviewPageId"):
            yield os.path.normpath(f"fern/{page}"), "/" + node["slug"]
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from listings(child)


def assert_same_urls(repo):
    fern(repo, "write-docs-definition", str(output := repo.root.parent / "definition.json"))
    theirs = set(listings(json.loads(output.read_text())["config"]["root"]))
    assert {tuple(row.split("\t")[:2]) for row in repo.run("urls").out.splitlines()} == theirs


def test_fern_gives_products_the_same_urls(repo):
    assert_same_urls(repo.write(PRODUCTS))


def test_the_slug_of_a_summary_moves_the_whole_api_reference(repo):
    operation = "{operationId: list, tags: [pets], responses: {'200': {description: All}}}"
    layout = "[{page: Keys, path: keys.mdx}]"
    repo.write({
        "fern/fern.config.json": PRODUCTS["fern/fern.config.json"],
        "fern/docs.yml": "instances: [{url: w.docs.buildwithfern.com}]\n"
        f"navigation: [{{api: Reference, summary: api.mdx, layout: {layout}}}]\n",
        "fern/generators.yml": "api: {specs: [{openapi: openapi.yml}]}\n",
        "fern/openapi.yml": "openapi: 3.0.0\ninfo: {title: W, version: '1'}\n"
        f"paths: {{/pets: {{get: {operation}}}}}\n",
        "fern/api.mdx": "---\nslug: api\n---\n[t](/api/pets/list)\n",
        "fern/keys.mdx": "Text\n",
    })  # fmt: skip
    assert_same_urls(repo)
    assert '"api/pets/list"' in (repo.root.parent / "definition.json").read_text()
    assert repo.check() == []


def slugs(node):
    if isinstance(node, dict):
        if "slug" in node:
            yield "/" + node["slug"]
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from slugs(child)


def test_fern_gives_endpoints_the_expected_urls(repo):
    output = repo.root.parent / "definition.json"
    fern(repo.write(APIS), "write-docs-definition", str(output))
    assert set(slugs(json.loads(output.read_text())["config"]["root"])) == {*API_URLS.split()}


def test_no_url_of_ferns_older_parser_is_called_dead(repo):
    edit(
        repo.write(APIS),
        "fern/docs.yml",
        "navigation:",
        "experimental: {openapi-parser-v3: false}\nnavigation:",
    )
    fern(repo, "write-docs-definition", str(output := repo.root.parent / "definition.json"))
    urls = set(slugs(json.loads(output.read_text())["config"]["root"]))
    assert urls - {*API_URLS.split()}
    assert repo.write({"fern/home.mdx": "".join(f"[t]({url})\n" for url in urls)}).check() == []


def test_fern_uploads_the_file_of_an_iframe(repo):
    repo.write(PRODUCTS | {"fern/a.mdx": '<iframe src="./a.pdf" />\n', "fern/a.pdf": "%PDF"})
    fern(repo, "write-docs-definition", str(output := repo.root.parent / "definition.json"))
    assert 'src="file:' in json.loads(output.read_text())["pages"]["a.mdx"]["markdown"]
    assert repo.check() == []


def test_fern_accepts_what_generate_mv_and_fix_write(repo):
    def region(directive):
        return f"{{/* sphinx-dynamo: {directive} */}}\n{{/* /sphinx-dynamo */}}\n\n"

    awkward = json.dumps(AWKWARD)
    matrix = f"columns: {{a: {awkward}}}\nrows:\n  r: {{label: {awkward}, cells: {{a: {{status: yes, note: {awkward}}}}}}}\n"
    regions = ("recipe-catalog", "recipe-matrix rows=model columns=gpu", "support-matrix m.yaml")
    repo.write(
        VERSIONED | CATALOG | {"m.yaml": matrix, "fern/quick.mdx": "".join(map(region, regions))}
    )
    edit(repo, HERON, "title: ", f"title: {awkward}\nformer_title: ")
    base = repo.commit()
    edit(repo, "fern/versions/v2.yml", "page: FAQ", "page: Questions")

    assert repo.run("generate").status == 0
    assert repo.run("mv", "fern/How To/First_Steps.md", "fern/How To/more/begin.md").status == 0
    assert repo.run("mv", "fern/quick.mdx", "fern/pages/").status == 0
    assert repo.run("check", "--fix", "--since", base).status == 0
    assert repo.read("fern/docs.yml").count("source:") == 6

    assert "0 errors" in fern(repo, "check")
    fern(repo, "docs", "md", "check")
    assert_same_urls(repo)


INLINE = [
    "[t](@)", "![t](@ 'x')", "`[t](@)`", "``<a href=\"@\">``", '<a href="@">t</a>', "{/* [t](@) */}",
    "{'[t](@)'}", "\\<b> [<Icon a='>' /> t](@)", '<Img style={{a: "}"}} src="@" />', "a < b", "é",
]  # fmt: skip


def block(rng, depth):
    line = "Text " + " ".join(rng.choices(INLINE, k=3))
    leaves = [
        line,
        f"## {line}",
        f"```jsx\n{line}\n```",
        f"- {line}\n- {line}",
        f"| h |\n|---|\n| {line} |",
    ]
    leaves += [
        '<Card\n  title="[t](@)"\n  href="@"\n/>',
        "{/*\n\n## [t](@)\n\n*/}",
        "<style>{`\n## a {}\n`}</style>",
    ]
    if depth == 0 or rng.random() < 0.4:
        return rng.choice(leaves)
    inner = "\n\n".join(block(rng, depth - 1) for _ in range(2))
    return "<Box>\n" + re.sub("(?m)^(?=.)", " " * rng.choice([0, 2, 4, 8]), inner) + "\n</Box>"


def random_page(seed):
    rng, numbers = random.Random(seed), iter(range(10**6))
    text = 'export const a = "[t](@)"\n\n' + "\n\n".join(block(rng, 3) for _ in range(5)) + "\n"
    return re.sub("@", lambda _: f"f{next(numbers)}.mdx", text)


def assert_scanner_agrees(texts):
    script = Path(__file__).with_name("read_links.mjs").read_text()
    command = ["node", "--input-type=module", "--eval", script]
    output = subprocess.check_output(
        command, cwd=os.environ["DYNAMO_NODE"], input=json.dumps(texts), text=True
    )
    parsed = [pair for pair in zip(texts, json.loads(output), strict=True) if pair[1]]
    assert len(parsed) > len(texts) * 0.9
    for text, theirs in parsed:
        ours, lines = scan(text, "a", MDX), text.split("\n")
        links = [
            x
            for x in ours.links
            if x.kind not in (LinkKind.REFERENCE, LinkKind.SYNTAX) and not x.tentative
        ]
        # Bare URLs are left out on both sides: GitHub's extension finds them, not MDX.
        written = [
            x
            for x in links
            if re.search(r"""(\]\(|="|='|\]: |^) *<?$""", lines[x.line - 1][: x.column - 1])
        ]
        bare = [
            x
            for x in written
            if x.target.startswith("http") and not lines[x.line - 1][: x.column - 1].strip()
        ]
        assert sorted(unescaped(x.target) for x in written if x not in bare) == sorted(
            theirs["links"]
        )
        headings = [
            h.line for h in ours.headings if h.level and not re.search("<h[1-6]", lines[h.line - 1])
        ]
        assert sorted(set(headings)) == theirs["headings"]


def test_the_scanner_agrees_with_remark_mdx():
    assert_scanner_agrees([random_page(seed) for seed in range(100)])


@pytest.mark.skipif(not CORPUS, reason="needs the corpus")
def test_the_scanner_agrees_with_remark_mdx_on_a_real_site(tmp_path):
    subprocess.run(
        ["git", "clone", "--quiet", f"{CORPUS}/dynamo-fern.bundle", tmp_path], check=True
    )
    repo = Repo(tmp_path)
    pages = {row.split("\t")[0] for row in repo.run("urls").out.splitlines()}
    assert_scanner_agrees([repo.read(page) for page in sorted(pages)])

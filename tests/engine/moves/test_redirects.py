"""The redirects that a move writes, and the pages that it would lose."""

import pytest
import yaml
from catalog.samples import CATALOG, INDEX, SITE, WREN, edit
from moving import errors, fern
from repos import faults, site


@pytest.mark.parametrize(
    "more",
    [
        "redirects: ~\n",
        "redirects: []  # none yet\ntitle: T\n",
        "title: T\n...\n",
        "title: &d /g/b\nredirects: &all  # rules\n  -   source: /x\n      destination: *d\n# End\n",
        "redirects: [{source: /x, destination: /g/b}]\n",
        "redirects: [empty.yml]\n",
        "redirects: [\n]\n",
    ],
)
def test_a_fern_redirect_is_added_in_any_layout(repo, more):
    base = fern(repo, more, **{"fern/empty.yml": "# Nothing yet.\n"})
    assert repo.run("mv", "fern/g/a.mdx", "fern/g/c.mdx").status == 0
    file = "fern/empty.yml" if "empty" in more else "fern/docs.yml"
    assert yaml.safe_load(repo.read(file))["redirects"][-1] == {
        "source": "/g/a",
        "destination": "/g/c",
    }
    assert errors(repo, "--since", base) == []


def test_an_edit_that_would_break_yaml_is_refused(repo):
    repo.write(site("a.md")).write({"docs/redirects.yaml": "~\n"})
    run = repo.run("mv", "docs/a.md", "docs/b.md")
    assert (run.status, repo.read("docs/redirects.yaml")) == (2, "~\n")
    assert (repo.root / "docs/a.md").exists()


def test_a_repointed_redirect_keeps_its_host_query_and_fragment(repo):
    rule = "redirects:\n- source: /x\n  destination: https://x.example.org/g/a?t=1#s%C3%A9c\n"
    fern(repo, rule, **{"fern/g/a.mdx": "## Séc\n"})
    assert errors(repo) == []
    repo.run("mv", "fern/g/a.mdx", "fern/g/c.mdx")
    assert "destination: https://x.example.org/g/c?t=1#s%C3%A9c\n" in repo.read("fern/docs.yml")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("header", [">-", "|-  # g/a.mdx /g/a"])
def test_block_scalars_as_yaml_writers_fold_long_values(repo, header, line_end):
    def config(path, url):
        text = (
            f"# Été 日本語 🚀\ninstances: [{{url: x.example.org}}]\nnavigation:\n- folder: g\n- page: P\n  path: {header}\n    {path}\n"
            f"redirects:\n- source: /old\n  destination: {header}\n    {url}\n"
        )
        return text.replace("\n", line_end)

    fern(repo, **{"fern/docs.yml": config("p.mdx", "/g/a").encode(), "fern/p.mdx": "P\n"})
    assert repo.run("mv", "fern/p.mdx", "fern/p, q.mdx").status == 0
    assert repo.run("mv", "fern/g/a.mdx", "fern/g/c.mdx").status == 0
    assert repo.read("fern/docs.yml").startswith(config("p, q.mdx", "/g/c"))
    assert errors(repo, "--since", "HEAD") == []


def test_a_redirect_where_conf_py_computes_its_pages(repo, move):
    repo.write(site("a.md", conf='exclude_patterns = ["x" + "y"]\n'))
    move("docs/a.md", "docs/b.md")
    assert repo.read("docs/redirects.yaml") == "a.md: b.md\n"
    assert "only a build checks its navigation and redirects" in repo.run("check").out


def test_lost_pages_are_found_after_the_whole_site_moved(repo):
    base = repo.write(site("a.md")).commit()
    repo.git("mv", "docs", "site")
    repo.git("mv", "site/a.md", "site/b.md")
    assert repo.check("--since", base, "--fix") == []
    assert repo.read("site/redirects.yaml") == "a.md: b.md\n"


def test_a_move_that_unpublishes_a_page_says_so(repo):
    fern(repo)
    run = repo.run("mv", "fern/g/a.mdx", "fern/g/_a.mdx")
    assert run.status == 1
    assert "error[redirect-missing] /g/a was published" in run.out


def test_a_generated_recipe_page_is_not_lost_silently(repo):
    repo.write({**CATALOG, **SITE}).commit()
    assert repo.check("--since", "HEAD") == []
    repo.git("rm", "--quiet", WREN)
    edit(repo, INDEX, "- wren", "")
    lost = ("redirect-missing", "docs/recipes/wren.md", 1)
    assert lost in faults(repo.check("--since", "HEAD"))
    assert (*lost, 1) in repo.build("-D", "dynamo_since=HEAD").findings


def test_recipe_pages_that_a_new_setting_moves_need_redirects(repo):
    repo.write({**CATALOG, **SITE}).commit()
    assert repo.check("--since", "HEAD") == []
    repo.write({"sphinx-dynamo.toml": 'recipe_pages = "cookbook"\n'})
    found = repo.check("--since", "HEAD")
    assert found == repo.check("--since", "HEAD", "--no-cache")
    assert "recipes/wren.md" in [f["target"] for f in found if f["rule"] == "redirect-missing"]


@pytest.mark.parametrize(
    "text", ["{a.md: b.md}\n", "{x.md: index.md, a.md: b.md}\n", "{\n  'a.md': b.md,\n}\n"]
)
def test_a_flow_style_redirect_is_removed_when_its_page_returns(repo, text):
    repo.write(site("b.md")).write({"docs/redirects.yaml": text})
    assert repo.run("mv", "docs/b.md", "docs/a.md").status == 0
    redirects = yaml.safe_load(repo.read("docs/redirects.yaml"))
    assert ("a.md" in redirects, redirects["b.md"], repo.check()) == (False, "a.md", [])


def test_a_flow_style_fern_redirect_is_removed_when_its_page_returns(repo):
    fern(repo, "redirects: [{source: /g/c, destination: /g/a}]\n")
    assert repo.run("mv", "fern/g/a.mdx", "fern/g/c.mdx").status == 0
    redirects = yaml.safe_load(repo.read("fern/docs.yml"))["redirects"]
    assert redirects == [{"source": "/g/a", "destination": "/g/c"}]


def test_a_fern_redirect_follows_its_page_through_a_swap(repo):
    swap = "fern/g/a.mdx\tfern/g/b.mdx\nfern/g/b.mdx\tfern/g/a.mdx\n"
    fern(repo, "redirects:\n- source: /x\n  destination: /g/a?t=1\n")
    assert repo.write({"../swap.tsv": swap}).run("mv", "--from", "../swap.tsv").status == 0
    assert repo.read("fern/docs.yml").endswith("destination: /g/b?t=1\n")

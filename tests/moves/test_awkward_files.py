"""Moves and fixes in files whose layout makes an edit risky."""

import pytest
import yaml
from catalog.samples import CATALOG
from fern.sites import CONFIG, PRODUCTS
from repos import Repo, faults, site

MATRIX = "columns: {a: A}\nrows:\n  r: {cells: {a: {status: yes, link: a.md}}}\n"
CLOSE = "<!-- /sphinx-dynamo -->\n"


def fern(repo, more="", **files):
    config = "instances: [{url: x.example.org}]\nnavigation:\n- folder: g\n" + more
    pages = {"fern/g/a.mdx": "A\n", "fern/g/b.mdx": "B\n"}
    repo.write({"fern/fern.config.json": CONFIG, "fern/docs.yml": config, **pages, **files})
    return repo.commit()


def errors(repo, *arguments):
    return faults(f for f in repo.check(*arguments) if f["level"] == "error")


@pytest.mark.parametrize(
    "more",
    [
        "redirects: ~\n",
        "redirects: []  # none yet\ntitle: T\n",
        "title: T\n...\n",
        "title: &d /g/b\nredirects: &all  # rules\n  -   source: /x\n      destination: *d\n# End\n",
        "redirects: [{source: /x, destination: /g/b}]\n",
        "redirects: [empty.yml]\n",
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


def test_all_that_a_moved_fern_page_names_is_mended(repo):
    page = """
        ---
        image: ../i.svg
        ---
        import { C } from "../components/C"

        <Card icon="../i.svg" /> {true && <a href="./b.mdx">x</a>} [t](./b)
        """
    fern(repo, **{"fern/g/a.mdx": page, "fern/i.svg": "", "fern/components/C.tsx": ""})
    before = repo.read("fern/g/a.mdx")
    assert repo.run("mv", "fern/g/a.mdx", "fern/g/sub/").status == 0
    assert repo.read("fern/g/sub/a.mdx") == before.replace("../", "../../").replace("./b", "../b")


def test_a_shared_snippet_keeps_working_for_every_page(repo):
    include = '<Markdown src="/s.mdx" />\n'
    fern(
        repo,
        **{"fern/g/a.mdx": include, "fern/g/c.mdx": include + "C", "fern/s.mdx": "[t](./b.mdx)\n"},
    )
    (repo.root / "fern/g/sub").mkdir()
    repo.git("mv", "fern/g/a.mdx", "fern/g/sub")
    assert (errors(repo, "--fix"), repo.read("fern/s.mdx")) == ([], "[t](/g/b.mdx)\n")
    repo.git("reset", "--hard")
    repo.run("mv", "fern/g/a.mdx", "fern/g/sub/")
    assert repo.read("fern/s.mdx") == "[t](/g/b.mdx)\n"


def test_changelog_entries_of_one_day_share_their_page(repo):
    entries = {"fern/log/2026-01-02-a.mdx": "## One\n", "fern/log/2026-01-02-b.mdx": "## Two\n"}
    link = "[t](/changelog/2026/1/2#one)\n"
    fern(repo, "- changelog: log\n", **entries, **{"fern/g/a.mdx": link})
    assert errors(repo) == []
    repo.run("mv", "fern/log/2026-01-02-b.mdx", "fern/log/2026-01-03.mdx")
    assert repo.read("fern/g/a.mdx") == link


def test_a_move_that_unpublishes_a_page_says_so(repo):
    fern(repo)
    run = repo.run("mv", "fern/g/a.mdx", "fern/g/_a.mdx")
    assert run.status == 1
    assert "error[redirect-missing] /g/a was published" in run.out


def test_matrices_and_marks_take_awkward_names(repo):
    marks = f"<!-- sphinx-dynamo: support-matrix m.yaml -->\n{CLOSE}\nA <!-- sphinx-dynamo: support m.yaml:r:a -->{CLOSE}"
    repo.write({"m.yaml": MATRIX, "a.md": "", "README.md": marks}).run("generate")
    repo.commit()
    assert repo.run("mv", "a.md", "a,b.md").status == 0
    assert repo.run("mv", "m.yaml", "my data/m.yaml").status == 0
    assert repo.check() == []


def test_fix_follows_a_moved_matrix(repo):
    page = "# A\n\n```{support-matrix} m.yaml\n```\n\n{support}`m.yaml:r:a`\n"
    repo.write(site("a.md")).write({"docs/m.yaml": MATRIX, "docs/a.md": page}).commit()
    repo.git("mv", "docs/m.yaml", "docs/other.yaml")
    assert (repo.check("--fix"), repo.read("docs/a.md")) == (
        [],
        page.replace("m.yaml", "other.yaml"),
    )


def test_regions_and_generated_pages_follow_a_move(repo):
    landing = "{/* sphinx-dynamo: recipe-catalog */}\n{/* /sphinx-dynamo */}\n"
    repo.write(PRODUCTS | CATALOG | {"fern/a.mdx": landing}).run("generate")
    repo.commit()
    assert repo.run("mv", "deploy", "k8s").status == 0
    assert repo.run("mv", "fern/recipes/heron.mdx", "fern/models/").status == 0
    assert "apply -f k8s/" in repo.read("fern/models/heron.mdx")
    assert (repo.run("generate", "--check").status, errors(repo)) == (0, [])


def test_settings_follow_a_move(repo):
    conf = 'html_static_path = ["_static"]  # "_static"\ndynamo_unlisted = [\n    "g/**",\n]\n'
    repo.write(site(conf=conf)).write({"docs/_static/a.css": "", "docs/g/a.md": "# A\n"})
    repo.write(
        {"sphinx-dynamo.toml": 'sites = ["docs"]\n', "docs/index.md": "# H\n\n[t](g/a.md)\n"}
    ).commit()
    for old, new in (("_static", "assets"), ("g", "h"), ("index.md", "home.md")):
        assert repo.run("mv", old, new, cwd="docs").status == 0
    expected = conf.replace('_static"]', 'assets"]').replace("g/", "h/") + "root_doc = 'home'\n"
    assert repo.read("docs/conf.py").endswith(expected)
    assert repo.build("-W").status == 0
    assert repo.run("mv", "docs/home.md", "home.md").status == 2
    assert repo.run("mv", "docs", "site").status == 0
    assert repo.read("sphinx-dynamo.toml") == 'sites = ["site"]\n'


@pytest.mark.parametrize("name", ["c#.md", "self.md", "100%.md"])
def test_page_names_that_mean_something_else(repo, name):
    repo.write(site("a.md")).write({"docs/index.md": "# H\n\n```{toctree}\na\n```\n"})
    assert repo.run("mv", "docs/a.md", f"docs/{name}").status == 0
    assert repo.check() == []


def test_lost_pages_are_found_after_the_whole_site_moved(repo):
    base = repo.write(site("a.md")).commit()
    repo.git("mv", "docs", "site")
    repo.git("mv", "site/a.md", "site/b.md")
    assert repo.check("--since", base, "--fix") == []
    assert repo.read("site/redirects.yaml") == "a.md: b.md\n"


def test_a_markdown_link_is_rewritten_only_where_restructuredtext_allows_a_link(repo):
    repo.write(site("a.md", "r.rst")).write(
        {"docs/r.rst": "R\n=\n\n[the `x` API](a.md) **[t](a.md)**\n"}
    )
    assert faults(repo.check("--fix")) == [("link-syntax", "docs/r.rst", 4)]
    assert repo.read("docs/r.rst") == "R\n=\n\n`the x API <a.md>`__ **[t](a.md)**\n"


def test_a_dry_run_shows_the_regions_that_change(repo):
    landing = "{/* sphinx-dynamo: recipe-catalog */}\n{/* /sphinx-dynamo */}\n"
    repo.write(PRODUCTS | CATALOG | {"fern/a.mdx": landing}).run("generate")
    repo.commit()
    patch = repo.root.parent / "move.patch"
    patch.write_text(repo.run("mv", "deploy", "k8s", "--dry-run").out, encoding="utf-8")
    repo.git("apply", str(patch))
    assert "apply -f k8s/" in repo.read("fern/recipes/heron.mdx")
    assert (repo.run("generate", "--check").status, errors(repo)) == (0, [])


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


def test_page_names_in_settings_follow_a_move(repo):
    conf = """
html_sidebars = {"cli": ["cli"], "g/**": [], "**": ["localtoc.html"]}
man_pages = [
    ("cli", "cli", "The command", [], 1),  # ("cli"
]
latex_documents = [('g/a', 'a.tex', _("cli"), "", "manual")]
"""
    repo.write(site("cli.md", "g/a.md", conf=conf)).commit()
    assert (
        repo.run("mv", "docs/cli.md", "docs/ref/").status
        == repo.run("mv", "docs/g", "docs/h").status
        == 0
    )
    expected = (
        conf.replace('{"cli"', '{"ref/cli"').replace('("cli",', '("ref/cli",').replace("g/", "h/")
    )
    assert repo.read("docs/conf.py").endswith(expected)


def test_a_move_leaves_the_pages_of_a_submodule_alone(repo, tmp_path):
    module = Repo(tmp_path / "module").write({"lib.md": "# Lib\n"})
    module.commit()
    repo.add_submodule(module, "docs/m")
    repo.write(site("a.md", **{"docs/a.md": "# A\n\n```{toctree}\nm/lib\n```\n"})).commit()
    run = repo.run("mv", "docs/a.md", "docs/g/")
    assert (run.status, repo.read("docs/redirects.yaml")) == (0, "a.md: g/a.md\n")
    assert repo.check("--since", "HEAD") == []


def test_pages_behind_a_moved_folder_symlink_are_redirected(repo):
    repo.write(site(**{"docs/index.md": "# H\n\n```{toctree}\nm/a\n```\n", "lib/a.md": "# A\n"}))
    repo.symlink("docs/m", "../lib")
    repo.commit()
    assert repo.run("mv", "docs/m", "docs/n").status == 0
    assert repo.read("docs/redirects.yaml") == "m/a.md: n/a.md\n"


def test_a_page_that_moves_up_keeps_no_surplus_dots(repo):
    repo.write(site("g/a.md", "b.md", **{"docs/g/a.md": "# A\n\n{doc}`../b` [t](../b)\n"}))
    assert repo.run("mv", "docs/g/a.md", "docs/a.md").status == 0
    assert repo.read("docs/a.md") == "# A\n\n{doc}`b` [t](b)\n"


@pytest.mark.parametrize("suffix", [".Rst", ".rst.txt"])
def test_a_sites_own_source_suffix(repo, suffix):
    conf = f'source_suffix = {{"{suffix}": "restructuredtext"}}\n'
    repo.write(site(conf=conf)).write({"docs/index.md": "# H\n\n```{toctree}\na\n```\n"})
    repo.write({f"docs/a{suffix}": "A\n=\n"}).commit()
    assert repo.run("mv", f"docs/a{suffix}", f"docs/b{suffix}").status == 0
    assert repo.check("--since", "HEAD") == []
    build = repo.build("-W")
    assert build.log == "" and "b.html" in build.read("a.html")

"""Paths and page names in `conf.py` and in TOML follow a move."""

import pytest
from repos import site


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


@pytest.mark.parametrize(
    ("old", "new", "static", "sheet"),
    [
        ("_static/css", "_static/styles", "_static", "styles/a.css"),
        ("_static/css/a.css", "img/a.css", "_static", "css/a.css"),
        ("_static/css", "assets/css", "assets", "css/a.css"),
        ("_static", "assets", "assets", "css/a.css"),
    ],
)
def test_a_setting_follows_a_folder_only_with_all_its_contents(repo, old, new, static, sheet):
    conf = 'html_static_path = ["{}"]\nhtml_css_files = [("{}", {{"priority": 1}})]\n'
    repo.write(site(conf=conf.format("_static", "css/a.css")))
    repo.write({"docs/_static/css/a.css": "", "docs/img/logo.png": ""}).commit()
    repo.run("mv", f"docs/{old}", f"docs/{new}")
    assert repo.read("docs/conf.py").endswith(conf.format(static, sheet))


def test_the_logos_of_a_theme(repo):
    conf = 'html_static_path = ["_static"]\nhtml_theme_options = {\n  "a": {"b": "_static/l.svg"},\n  "c": "l.svg",\n}\n'
    repo.write(site(conf=conf)).write({"docs/_static/l.svg": ""}).commit()
    assert repo.run("mv", "docs/_static/l.svg", "docs/_static/img/").status == 0
    assert repo.read("docs/conf.py").endswith(conf.replace("l.svg", "img/l.svg"))

"""Old URLs across a change of generator, of markup and of address."""

import zlib

import pytest
import yaml
from repos import faults, fern_site, places, prose, site


def sphinx_site(*names, url="", conf=""):
    conf += f'html_baseurl = "https://{url}"\n' if url else ""
    pages = {f"docs/{name}.md": f"# {name}\n\n{prose(name)}" for name in names}
    return site(*(f"{name}.md" for name in names), conf=conf) | pages


def fern_rules(repo):
    rules = yaml.safe_load(repo.read("fern/docs.yml")).get("redirects", [])
    return {rule["source"]: rule["destination"] for rule in rules}


def test_from_sphinx_to_fern(repo):
    repo.write(sphinx_site("setup", "tuning", "old", url="acme.example/docs/latest/")).publish()
    repo.remove("docs").write(fern_site("welcome", "setup", "speed", url="acme.example/docs"))
    rewritten = f"---\ntitle: Tuning\n---\n{prose('tuning', 1)}{prose('speed')}"
    repo.write({"fern/pages/speed.mdx": rewritten})
    assert len(repo.check()) == 4
    assert len(repo.check("--fix")) == 3
    assert fern_rules(repo) == {"/docs/latest/setup.html": "/docs/setup"}
    assert faults(repo.check("--fix", "--unsafe-fixes")) == [("redirect-missing", "docs/old.md", 1)]
    assert fern_rules(repo) == {
        "/docs/latest/setup.html": "/docs/setup",
        "/docs/latest/tuning.html": "/docs/speed",
        "/docs/latest/index.html": "/docs/welcome",
    }


def test_from_fern_to_sphinx(repo):
    repo.write(fern_site("setup")).publish().remove("fern").write(sphinx_site("setup"))
    assert repo.build().findings == places(repo.check()) != []
    assert repo.check("--fix") == []
    assert repo.read("docs/redirects.yaml") == "setup/index.html: setup.md\n"
    assert "url=../setup.html" in repo.build("-W").read("setup/index.html")


def test_a_page_that_moves_to_a_neighbouring_site_leads_there(repo):
    repo.write(sphinx_site("setup", "faq") | fern_site("welcome", url="acme.example")).publish()
    repo.git("mv", "docs/setup.md", "fern/pages/setup.mdx")
    repo.write(
        sphinx_site("faq")
        | {"fern/docs.yml": fern_site("welcome", "setup", url="acme.example")["fern/docs.yml"]}
    )
    assert repo.check("--fix") == []
    assert repo.read("docs/redirects.yaml") == "setup.md: https://acme.example/setup\n"


@pytest.mark.parametrize(("url", "level"), [("", "warning"), ("acme.example/", "error")])
def test_a_deleted_site_that_nothing_replaces_is_one_finding(repo, url, level):
    repo.write(sphinx_site("a", "b", url=url) | fern_site("other")).publish().remove("docs")
    assert [(f["path"], f["level"]) for f in repo.check()] == [("docs/conf.py", level)]


def test_a_base_path_that_the_site_still_holds_is_redirected_by_the_site(repo):
    repo.write(sphinx_site("a", url="acme.example/docs/")).publish()
    repo.write(sphinx_site("a", url="acme.example/"))
    assert repo.check("--fix") == []
    assert repo.read("docs/redirects.yaml") == "docs/a.md: a.md\ndocs/index.md: index.md\n"


def test_any_other_base_path_is_left_to_the_host(repo):
    repo.write(fern_site("a", url="acme.example/docs")).publish()
    repo.write(fern_site("a", url="acme.example/guide"))
    (finding,) = repo.check("--fix")
    assert finding["level"] == "warning" and fern_rules(repo) == {}
    command = finding["message"].partition("sphinx-dynamo ")[2].replace("nginx", "netlify")
    assert repo.run(*command.split()).out == "/docs/* /guide/:splat 301!\n"


def test_the_address_of_a_new_release_loses_nothing(repo):
    repo.write(sphinx_site("a", url="acme.example/1.0/")).publish()
    assert repo.write(sphinx_site("a", url="acme.example/1.1/")).check() == []


@pytest.mark.parametrize(
    ("version", "files", "page"),
    [
        ("stable", {".readthedocs.yaml": "version: 2\n"}, "a"),
        ("latest", {}, "a"),
        ("1.2", {}, "a"),
        ("latest", {".readthedocs.yaml": "version: 2\n"}, "b"),
        ("dev", {}, "b"),
    ],
)
def test_mv_leaves_the_url_of_a_release_alone(repo, version, files, page):
    url = f"acme.example/en/{version}/"
    repo.write(sphinx_site("a", url=url) | files | {"README.md": f"[a](https://{url}a.html)\n"})
    assert repo.publish().run("mv", "docs/a.md", "docs/b.md").status == 0
    assert (repo.read("README.md"), repo.check()) == (f"[a](https://{url}{page}.html)\n", [])
    repo.git("reset", "--hard", "-q")
    repo.git("clean", "-fq")
    repo.git("mv", "docs/a.md", "docs/b.md")
    assert (repo.check("--fix"), repo.read("README.md")) == ([], f"[a](https://{url}{page}.html)\n")


def sitemap(*urls):
    rows = "".join(f"<url><loc>{url}</loc></url>\n" for url in urls)
    return f'<?xml version="1.0"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{rows}</urlset>\n'


def inventory(*rows):
    return b"# Sphinx inventory version 2\n# Project: A\n# Version: 1\n# zlib\n" + zlib.compress(
        "\n".join(rows).encode()
    )


def holding_to(repo, content, url=""):
    files = sphinx_site("café", "guide/faq", url=url, conf='dynamo_published = "old"\n')
    return repo.write(files | {"docs/old": content})


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (sitemap(*(f"https://a.example/en/v/{p}" for p in ("", "caf%C3%A9.html", "faq.html"))), 5),
        ("\ufeff# Old\r\n\r\n/v/café/\r\n/v/faq.html?a=1 \r\n/v/index.html\r\n".encode(), 4),
        (inventory("café std:doc -1 café.html Café", "faq std:doc -1 faq.html A FAQ"), 1),
    ],
)
def test_the_urls_of_a_list_must_answer(repo, content, line):
    assert faults(holding_to(repo, content).check("--fix")) == [
        ("redirect-missing", "docs/old", line)
    ]
    assert repo.check("--fix", "--unsafe-fixes") == []
    assert repo.read("docs/redirects.yaml") == "faq.html: guide/faq.md\n"


def test_a_label_of_an_inventory_is_followed(repo):
    holding_to(repo, inventory("help std:label -1 café.html#$ Help"))
    repo.write({"docs/guide/faq.md": "# FAQ\n\n(help)=\n## Asking\n"})
    assert repo.build().findings == places(repo.check()) == [("anchor-moved", "docs/old", 1, 1)]
    assert repo.check("--fix") == []
    assert repo.read("docs/redirects.yaml") == "café.md#help: guide/faq.md#help\n"


def test_urls_outside_the_site_are_counted(repo):
    holding_to(repo, "https://a.example/docs/\nhttps://a.example/shop/\n", "a.example/docs/")
    assert "https://a.example/shop/ is outside the site" in repo.run("check", "--verbose").out


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<urlset>\n<url>", "not XML"),
        ("<sitemapindex/>", "lists other sitemaps"),
        ("<html/>", "not a sitemap"),
        (inventory()[:-8] + b"junk", "damaged"),
        ("mailto:a@example.org\n", "not the URL of a page"),
    ],
)
def test_a_bad_list_is_named(repo, content, cause):
    (finding,) = holding_to(repo, content).check()
    assert finding["path"] == "docs/old" and cause in finding["message"]


def test_a_near_copy_of_a_surviving_page_is_not_traced_to_it(repo):
    twins = {
        f"docs/{n}.md": f"# {n}\n\n{prose('both', 20)}{prose(n, 3)}" for n in ("kept", "dropped")
    }
    repo.write(sphinx_site("kept", "dropped") | twins).publish().remove("docs")
    longer = twins["docs/kept.md"] + prose("more", 60)
    repo.write(fern_site("new") | {"fern/pages/new.mdx": longer}).check("--fix")
    assert fern_rules(repo) == {"/kept.html": "/new"}

"""Translations, linkcheck and the other ways in which a site is built."""

import re
import shutil

import pytest
from repos import URL, faults, places, site

GERMAN = 'language = "de"\ngettext_compact = False\n'
MATRIX = "columns: {alpha: Alpha}\nrows:\n  routing: {label: Smart routing, default: yes}\n"


def catalog(messages):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
    return header + "".join(f'msgid "{old}"\nmsgstr "{new}"\n\n' for old, new in messages.items())


def test_a_translated_site_keeps_its_anchors_and_translates_views(repo):
    page = "# A\n\n## 1. Run\n\n## Setup\n\n## Setup\n\n```{support-matrix} m.yaml\n```\n"
    links = "[one](a.md#1-run) [two](a.md#setup-1)"
    repo.write(site("a.md", "b.md", conf=GERMAN) | {"docs/a.md": page, "docs/m.yaml": MATRIX})
    messages = {"1. Run": "Starten", "Setup": "Aufbau", "Smart routing": "*Kluge* Wege"}
    repo.write(
        {
            "docs/b.md": f"# B\n\n{links}\n",
            "docs/locales/de/LC_MESSAGES/a.po": catalog(messages),
            "docs/locales/de/LC_MESSAGES/b.po": catalog({links: links.replace("one", "eins")}),
        }
    )
    build = repo.build("-W")
    assert (build.status, build.log) == (0, "")
    sections = re.findall('<section id="([^"]*)"', build.read("a.html"))
    fragments = re.findall(r'href="a.html#([^"]*)"><span[^>]*>(?:eins|two)', build.read("b.html"))
    assert fragments == [sections[1], sections[3]]
    assert "*Kluge* Wege" in build.read("a.html")
    assert 'msgid "Smart routing"' in repo.build("-W", builder="gettext").read("a.pot")


def test_linkcheck_is_not_given_urls_at_a_commit_that_may_be_unpushed(repo):
    conf = 'linkcheck_ignore = [".*"]\n'  # it then lists each URL, and requests none
    page = "# A\n\n[t](../x.py) [t](https://example.org/)\n"
    repo.write(site("a.md", conf=conf) | {"docs/a.md": page, "x.py": ""}).commit()
    listed = repo.build(builder="linkcheck").read("output.json")
    assert re.findall('"uri": "([^"]*)"', listed) == ["https://example.org/"]


def test_githubs_alerts_are_notes(repo):
    conf = 'myst_enable_extensions = ["deflist"]\n'
    page = "# A\n\n> [!WARNING]\n> See [t](gone.md).\n\nTerm\n: Meaning\n"
    build = repo.write(site("a.md", conf=conf) | {"docs/a.md": page}).build()
    assert build.findings == [("link-missing", "docs/a.md", 4, 11)]
    assert 'class="admonition warning"' in build.read("a.html")
    assert "<dt>Term" in build.read("a.html")


@pytest.mark.parametrize(
    ("conf", "move", "catalogs"),
    [
        (GERMAN, ("g/b.md", "c.md"), ["a", "c", "g", "g/d"]),
        (GERMAN, ("g", "h"), ["a", "g", "h/b", "h/d"]),
        ("", ("a.md", "c.md"), ["c", "g", "g/b", "g/d"]),
        ("", ("g/b.md", "c.md"), ["a", "g", "g/b", "g/d"]),
        ("", ("g", "h"), ["a", "g/b", "g/d", "h"]),
    ],
)
def test_mv_takes_along_the_catalogs_that_no_other_page_needs(repo, conf, move, catalogs):
    folder = "docs/locales/de/LC_MESSAGES"
    repo.write(site("a.md", "g/b.md", "g/d.md", conf=conf))
    repo.write({f"{folder}/{name}.po": catalog({}) for name in ("a", "g", "g/b", "g/d")}).commit()
    assert repo.run("mv", *move, cwd="docs").status == 0
    assert repo.git("ls-files", folder).split() == [f"{folder}/{name}.po" for name in catalogs]


def test_an_export_builds_with_the_repositorys_conf_as_in_sphinx_multiversion(repo, tmp_path):
    repo.write(site("a.md", conf='dynamo_unlisted = ["b.md"]\ndynamo_since = "main"\n'))
    repo.write({"docs/a.md": "# A\n\n[t](b.md) [t](../x.py)\n", "docs/b.md": "# B\n", "x.py": ""})
    old = repo.write({"docs/redirects.yaml": "old.md: a.md\n"}).commit()
    shutil.copytree(repo.root, tmp_path / old, ignore=shutil.ignore_patterns(".git"))
    repo.commit()
    build = repo.build("-W", "-c", "docs", source=str(tmp_path / old / "docs"))
    assert (build.status, build.log) == (0, "")
    assert f"{URL}/blob/{old}/x.py" in build.read("a.html")
    assert 'href="a.html"' in build.read("old.html")


def test_urls_of_the_site_have_its_suffix_and_the_ids_of_its_html(repo):
    conf = 'html_baseurl = "https://example.org/"\nhtml_file_suffix = ".htm"\n'
    page = """
        # A

        (GPU-Setup)=
        ## Ubuntu 20.04

        [t](https://example.org/a.htm#ubuntu-20-04) [t](https://example.org/genindex.htm)
        [t](a.htm#ubuntu-2004) [t](a.md#GPU-Setup) [t](g/#readme)
        [t](https://example.org/a.html)
        [t](https://example.org/a.htm#ubuntu-2004)
    """
    repo.write(site("a.md", "g/README.md", conf=conf) | {"docs/a.md": page})
    found, build = repo.check(), repo.build()
    assert faults(found) == [("link-missing", "docs/a.md", 8), ("link-anchor", "docs/a.md", 9)]
    assert found[1]["fix"] == "https://example.org/a.htm#ubuntu-20-04"
    assert build.findings == places(found)


def test_links_to_the_hosts_own_pages(repo):
    readme = f"""
        # Widgets
        [t](../../stargazers) [t](../../issues?q=a) [t]({URL}#widgets) [t]({URL}#readme)
        [t]({URL}/issues) [t]({URL}?tab=MIT-1-ov-file#x) [t]({URL}-extra#x) [t]({URL}/unknown)
        [t]({URL}/?tab=readme-ov-file#gadgets)
        [t]({URL}/src/a.py#L1)
        [t](../../src)
    """
    found = repo.write({"README.md": readme, "src/a.py": "1", "issues/a.txt": ""}).check()
    assert [(f["rule"], f["line"]) for f in found] == [
        ("link-anchor", 4),
        ("link-missing", 5),
        ("link-missing", 6),
    ]
    assert found[1]["fix"] == f"{URL}/blob/main/src/a.py#L1"


def test_check_sees_notebooks_where_a_companys_extension_loads_myst_nb(repo):
    repo.write(site("n", conf='extensions.append("house_style")\n'))
    (repo.root / "docs/n").unlink()
    repo.write({"docs/n.ipynb": '{"cells": [], "metadata": {}, "nbformat": 4}'})
    assert repo.check() == []
    assert "docs/n.ipynb" in repo.run("urls").out

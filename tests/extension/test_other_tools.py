"""Translations, linkcheck and the other ways in which a site is built."""

import re

from repos import site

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

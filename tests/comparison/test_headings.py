"""Headings that were renamed, moved or deleted since the base commit."""

import random

import pytest
from repos import faults, fern_site, places, prose, site

from sphinx_dynamo.comparison.section_matching import SectionIndex
from sphinx_dynamo.comparison.sections import Section
from sphinx_dynamo.model.finding import Place

INSTALL, TUNING = f"## Install\n\n{prose('install')}", f"## Tuning\n\n{prose('tuning')}"
SETUP = f"# Setup\n\n{INSTALL}{TUNING}"
FAST = SETUP.replace("## Tuning", "## Fast 2.0")


def start(repo, **files):
    files = {"docs/setup.md": SETUP, "docs/faq.md": "# FAQ\n\n[t](setup.md#tuning)\n", **files}
    return repo.write(site("setup.md", "faq.md") | files).publish()


def test_a_renamed_heading_keeps_its_links_and_its_id(repo):
    start(repo, **{"README.md": "[t](docs/setup.md#tuning)\n"})
    repo.write({"docs/setup.md": FAST + "[t](#tuning)\n"})
    found = repo.check()
    assert ("anchor-moved", "docs/setup.md", 17) in faults(found)
    assert repo.build().findings == [each for each in places(found) if each[1] != "README.md"]
    assert repo.check("--fix") == []
    assert repo.read("docs/redirects.yaml") == "setup.md#tuning: setup.md#fast-2-0\n"
    assert repo.read("README.md") == "[t](docs/setup.md#fast-20)\n"
    assert repo.read("docs/setup.md").endswith("[t](#fast-20)\n")
    page = repo.build("-W").read("setup.html")
    assert 'id="tuning"' in page and "hashchange" not in page

    (repo.root / "docs/redirects.yaml").write_text("setup.md#tuning: gone\n")
    build = repo.build("-W")
    assert build.status == 0 and 'id="tuning"' not in build.read("setup.html")


@pytest.mark.parametrize(
    ("speed", "target"),
    [
        (f"# Speed\n\n{TUNING}", "speed.md#tuning"),
        (f"# Speed\n\n{prose('tuning')}", "speed.md"),
        (
            f"# Speed\n\n## Other\n\n{prose('other')}## Knobs\n\n{prose('tuning', 5)}",
            "speed.md#knobs",
        ),
    ],
)
def test_a_section_is_followed_to_another_page(repo, speed, target):
    start(repo, **{"docs/faq.md": "# FAQ\n\n[t](setup.md#tuning)\n"})
    repo.write({"docs/index.md": site("setup.md", "faq.md", "speed.md")["docs/index.md"]})
    repo.write({"docs/setup.md": f"# Setup\n\n{INSTALL}[t](#tuning)\n", "docs/speed.md": speed})
    assert repo.check("--fix") == []
    assert repo.read("docs/redirects.yaml") == f"setup.md#tuning: {target}\n"
    assert f"({target})" in repo.read("docs/faq.md") and f"({target})" in repo.read("docs/setup.md")


def test_a_page_merged_into_another_is_followed_with_its_headings(repo):
    other = f"# Other\n\n{prose('other', 40)}"
    start(
        repo,
        **{"docs/other.md": other, "docs/index.md": site("setup", "faq", "other")["docs/index.md"]},
    )
    repo.remove("docs/setup.md").write({"docs/index.md": site("faq", "other")["docs/index.md"]})
    repo.write({"docs/other.md": other + FAST.replace("# ", "## ")})
    assert repo.check("--fix") == []
    assert repo.read("docs/redirects.yaml") == (
        "setup.md: other.md#setup\nsetup.md#tuning: other.md#fast-2-0\n"
    )
    assert "(other.md#fast-20)" in repo.read("docs/faq.md")


@pytest.mark.parametrize(
    "after",
    [
        f"# Setup\n\n{INSTALL}",
        f"# Setup\n\n{INSTALL}## Limits\n\n{prose('limits')}",
        SETUP.replace("## Tuning", "(tuning)=\n## Fast"),
        SETUP.replace("# Setup", "# Getting started"),
    ],
    ids=["deleted", "replaced", "kept by a label", "title"],
)
def test_nothing_is_said_where_there_is_no_id_to_redirect(repo, after):
    start(repo, **{"docs/faq.md": "# FAQ\n"}).write({"docs/setup.md": after})
    assert repo.check() == []


def test_text_that_went_to_two_places_is_a_guess(repo):
    start(repo).write({"docs/setup.md": f"# Setup\n\n{INSTALL}"})
    repo.write({f"docs/{n}.md": f"---\norphan: true\n---\n# {n}\n\n{TUNING}" for n in "ab"})
    assert len(repo.check("--fix")) == 2 and not (repo.root / "docs/redirects.yaml").exists()
    assert repo.check("--fix", "--unsafe-fixes") == []


def test_a_heading_of_an_included_restructuredtext_file_saved_on_windows(repo):
    part = f"Tuning\n------\n\n{prose('tuning')}".replace("\n", "\r\n")
    files = {
        "docs/a.rst": "A\n=\n\n.. include:: ../part.inc\n",
        "part.inc": part.encode("utf-8-sig"),
    }
    repo.write(site("a.rst") | files).publish()
    assert repo.check() == []
    repo.write({"part.inc": part.replace("Tuning", "Speeds").encode("utf-8-sig")})
    assert faults(repo.check()) == [("anchor-moved", "part.inc", 1)]
    assert repo.check("--fix") == []
    assert repo.read("docs/redirects.yaml") == "a.rst#tuning: a.rst#speeds\n"


def test_redirects_of_headings_chain_follow_mv_and_give_way(repo):
    start(repo).write({"docs/setup.md": FAST}).run("check", "--fix")
    repo.publish().write({"docs/setup.md": SETUP.replace("## Tuning", "## Quick")})
    assert repo.check("--fix") == []
    assert repo.run("mv", "docs/setup.md", "docs/install.md").status == 0
    repo.publish().write({"docs/faq.md": "# FAQ\n\n[t](install.md#tuning)\n"})
    assert repo.check("--fix") == []
    assert "(install.md#quick)" in repo.read("docs/faq.md")

    repo.write({"docs/redirects.yaml": "install.md#quick: faq.md\n"})
    assert faults(repo.check()) == [("redirect-shadow", "docs/redirects.yaml", 1)]
    assert repo.check("--fix") == []


def test_faulty_redirects_of_headings_are_reported(repo):
    lines = {
        "setup.md#a: setup.md#nope": "redirect-dead",
        "setup.md#b: setup.md#c": "redirect-loop",
        "setup.md#c: setup.md#b": "redirect-loop",
        "never.md#d: setup.md": "redirect-dead",
        "setup.md#: faq.md": "yaml-invalid",
        "setup.md#a%22><b: setup.md#tuning": "yaml-invalid",
        "setup.md#e: nowhere.md#e": "redirect-dead",
        "setup.md#f: '#tuning'": None,
        "setup.md#g: gone": None,
    }
    start(repo).write({"docs/redirects.yaml": "\n".join(lines)})
    expected = [
        (rule, "docs/redirects.yaml", n) for n, rule in enumerate(lines.values(), 1) if rule
    ]
    assert faults(repo.check()) == expected


def test_on_fern_an_anchor_is_written_where_that_can_serve(repo):
    pages = {
        "fern/pages/setup.mdx": INSTALL + TUNING,
        "fern/pages/faq.mdx": "[t](/setup#install)\n",
    }
    repo.write(fern_site("setup", "faq") | pages).publish()
    repo.write({"fern/pages/setup.mdx": TUNING.replace("## Tuning", "Text.\n## Fast")})
    repo.write({"fern/pages/faq.mdx": "[t](/setup#install)\n\n" + INSTALL})
    (finding,) = repo.check("--fix")
    assert "Fern cannot forward a fragment" in finding["message"]
    assert repo.read("fern/pages/setup.mdx").startswith(
        'Text.\n\n<span id="tuning" />\n\n## Fast\n'
    )
    assert repo.read("fern/pages/faq.mdx").startswith("[t](/faq#install)")


@pytest.mark.parametrize("seed", range(20))
def test_shuffled_renamed_and_edited_sections_are_all_found(seed):
    chance = random.Random(seed)

    def section(name, words):
        return Section(2, name, name, Place(""), " ".join(words))

    top = Section(0, "", "", Place(""), "")
    common = [f"w{n}" for n in range(40)]
    texts = [chance.choices(common, k=chance.randint(30, 120)) for _ in range(12)]
    old = [top, *(section(f"old{n}", words) for n, words in enumerate(texts))]
    pages, went = {page: [top] for page in "abc"}, {}
    for n in chance.sample(range(12), 9):
        went[n] = chance.choice("abc")
        edited = texts[n][: len(texts[n]) * 4 // 5] + chance.choices(common, k=4)
        pages[went[n]].append(section(f"new{n}", edited))
    index = SectionIndex(pages, {"a": old})
    found = {n: match for n in range(12) if (match := index.find(old, n + 1, "a"))}
    assert {n: (m.page, m.section.id, m.certain) for n, m in found.items()} == {
        n: (page, f"new{n}", True) for n, page in went.items()
    }


def test_stock_text_on_a_new_page_is_no_move(repo):
    start(repo, **{"docs/faq.md": f"# FAQ\n\n{TUNING}"})
    new = f"---\norphan: true\n---\n# New\n\n{TUNING}"
    assert repo.write({"docs/setup.md": f"# Setup\n\n{INSTALL}", "docs/new.md": new}).check() == []


def test_a_section_cut_in_two_leads_to_the_first_part(repo):
    whole = f"# Setup\n\n## Tuning\n\n{prose('a', 3)}{prose('b', 9)}"
    start(repo, **{"docs/setup.md": whole})
    parts = f"# Setup\n\n## One\n\n{prose('a', 3)}## Two\n\n{prose('b', 9)}"
    assert repo.write({"docs/setup.md": parts}).check("--fix") == []
    assert repo.read("docs/redirects.yaml") == "setup.md#tuning: setup.md#one\n"


def test_headings_are_followed_from_a_stub_that_stays_behind(repo):
    start(repo).git("mv", "docs/setup.md", "docs/new.md")
    repo.commit()
    repo.write(
        {
            "docs/setup.md": "# Moved\n",
            "docs/index.md": site("setup", "new", "faq")["docs/index.md"],
        }
    )
    assert repo.check("--fix") == []
    assert "setup.md#tuning: new.md#tuning\n" in repo.read("docs/redirects.yaml")


def test_a_heading_redirect_keeps_its_page_when_two_pages_swap_names(repo):
    repo.write(site("a.md", "b.md", "c.md")).write({"docs/b.md": f"# B\n\n{TUNING}"})
    repo.write({"docs/redirects.yaml": "a.md#tuning: b.md#tuning\nb.md#old: b.md#tuning\n"})
    repo.write({"moves.tsv": "docs/b.md\tdocs/c.md\ndocs/c.md\tdocs/b.md\n"}).commit()
    assert repo.run("mv", "--from", "moves.tsv").status == 0
    assert repo.read("docs/redirects.yaml") == "a.md#tuning: c.md#tuning\nb.md#old: c.md#tuning\n"


def test_the_cache_changes_no_answer_as_sections_move(repo):
    start(repo)
    without = f"# Setup\n\n{INSTALL}"
    for files in [
        {"docs/setup.md": SETUP + "More prose.\n"},
        {"docs/setup.md": without},
        {"docs/faq.md": f"# FAQ\n\n[t](setup.md#tuning)\n\n{prose('tuning')}"},
        {"docs/setup.md": SETUP},
    ]:
        assert repo.write(files).check() == repo.check("--no-cache")
    assert repo.check() == []

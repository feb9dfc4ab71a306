"""The editor shows what `check` would say of the same text, and offers its fixes."""

import random
import re
import shutil

import pytest
from repos import Repo, site

pytestmark = pytest.mark.asyncio(loop_scope="session")

SITE = site("a.md", "b.md") | {
    "docs/a.md": "# A\n\n[t](b.md#part)\n",
    "docs/b.md": "# B\n\n## Part\n",
}


async def test_unsaved_text_breaks_and_mends_another_file(editor):
    editor.start(SITE)
    editor.type("docs/b.md", "# B\n")
    assert await editor.faults() == [("link-anchor", "docs/a.md", 3)]
    editor.close("docs/b.md")
    assert await editor.faults() == []


async def test_a_range_counts_utf16_units_and_only_real_line_ends(editor):
    editor.start(SITE)
    editor.type("README.md", "one\u2028two\x0c\r\n\r\n🚀 [x](gone.md)\r\n")
    (found,) = (await editor.diagnostics())["README.md"]
    assert (str(found.range), found.code, found.severity) == ("2:7-2:14", "link-missing", 1)


async def test_a_file_is_known_by_the_name_under_which_it_was_opened(editor):
    editor.repo.write({"README.md": "Text\n"}).symlink("docs/readme.txt", "../README.md")
    editor.start(SITE)
    editor.type("docs/readme.txt", "[x](gone.md)\n")
    editor.type(".git/NOTES.md", "[x](gone.md)\n")
    assert await editor.faults() == [("link-missing", "docs/readme.txt", 1)]


async def test_a_branch_switch_deletes_a_file_whose_tab_stays_open(editor):
    editor.repo.write({"README.md": "[t](notes.md)\n"}).commit()
    editor.repo.git("branch", "old")
    editor.start({"notes.md": "Notes\n"})
    editor.open("notes.md")
    assert await editor.faults() == []
    editor.repo.git("switch", "--quiet", "old")
    expected = [("link-missing", "README.md", 1)]
    assert await editor.faults(expected) == expected


async def test_a_bad_setting_is_shown_until_it_is_mended(editor):
    editor.start(SITE)
    editor.type("sphinx-dynamo.toml", "exclude = [\n")
    assert [fault[:2] for fault in await editor.faults()] == [
        ("setting-invalid", "sphinx-dynamo.toml")
    ]
    assert await editor.completions("docs/a.md", "[t](‸") == []
    editor.type("sphinx-dynamo.toml", "exclude = []\n")
    assert await editor.completions("docs/a.md", "# A\n\n[t](‸b.md)") != []
    assert await editor.faults() == []


async def test_certain_fixes_and_guesses_are_told_apart(editor):
    editor.start(
        SITE | {"docs/a.md": b"\xef\xbb\xbf# A\r\n\r\n[t](B.md)\r\n[t](b.md#partt)\r\n[t](B.md)"}
    )
    fix, fix_all = await editor.actions("docs/a.md", 3)
    assert (fix.title, fix.is_preferred) == ("Fix for link-missing: b.md", True)
    guess, _ = await editor.actions("docs/a.md", 4)
    assert (guess.title, guess.is_preferred) == ("Guess for link-anchor: b.md#part", False)
    editor.apply(fix_all.edit)
    assert editor.text("docs/a.md") == "# A\r\n\r\n[t](b.md)\r\n[t](b.md#partt)\r\n[t](b.md)"


TEXTS = {
    "docs/a.md": "# A\n\n[t](b.md#part) [t](c.md) {recipe}`one`\n\n```{support-matrix} m.yaml\n```\n",
    "docs/b.md": "# B\n\n(top)=\n## Part\n\nWords by which to trace it.\n\n```{include} part.txt\n```\n",
    "docs/c.md": "# C\n\n{ref}`top` [t](b.md#inner)\n",
    "docs/part.txt": "## Inner\n\n[t](a.md)\n",
    "docs/index.md": "# Home\n\n```{toctree}\na\nb\nc\n```\n",
    "docs/conf.py": 'extensions = ["sphinx_dynamo"]\nexclude_patterns = ["c.md"]\n',
    "docs/redirects.yaml": "old.md: a.md\n",
    "docs/m.yaml": "columns: {a: A}\nrows:\n  r: {link: b.md, cells: {a: yes}}\n",
    "catalog/index.yaml": "recipes: [one]\n",
    "catalog/recipes/one.yaml": "id: one\ntitle: One\ntargets:\n- id: x\n  deploy: {asset: README.md}\n",
    "README.md": "[t](docs/b.md#part) [t](docs/c.md)\n",
}


@pytest.mark.parametrize("seed", range(2))
async def test_the_findings_always_equal_those_of_check(editor, tmp_path, seed):
    rng, repo = random.Random(seed), editor.repo
    editor.start(TEXTS)
    repo.git("branch", "other")
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")

    def half_type(path):
        text = TEXTS[path]
        start, end = sorted(rng.choices(range(len(text) + 1), k=2))
        retitled = text.replace("## ", "## New ")
        editor.type(path, rng.choice([retitled, text[:end], text[:start] + text[end:]]))

    def save(path):
        half_type(path)
        editor.save(path)
        editor.close(path)

    def delete(path):
        (repo.root / path).unlink(missing_ok=True)

    def switch_branch(_):
        repo.commit()
        repo.git("switch", "--quiet", rng.choice(["main", "other"]))

    answers = set()
    for number in range(15):
        step = rng.choice([half_type, half_type, half_type, save, delete, switch_branch])
        step(rng.choice(list(TEXTS)))
        saved = Repo(shutil.copytree(repo.root, tmp_path / str(number)))
        saved.write({path: text.encode() for path, text in editor.buffers.items()})
        status, out, err = saved.run("check", "--no-cache")
        expected = sorted(  # an editor has no line past the end of a file
            (rule, path, min(int(line), editor.text(path).count("\n") + 1))
            for path, line, rule in re.findall(r"^(\S+):(\d+):\d+: \w+\[(.+?)\]", out + err, re.M)
        )
        assert await editor.faults(expected) == expected
        answers.add(tuple(expected))
        if status == 2:  # a bad setting hides every other finding
            editor.type("docs/conf.py", TEXTS["docs/conf.py"])
    assert len(answers) > 5
    assert editor.client.messages == []

"""Docs URLs in source files, and links to lines that have moved."""

from repos import URL, faults, places, site

SITE = "https://docs.example.org/"
CODE = "".join(f"line_{n} = {n}\n" for n in range(1, 21))


def test_docs_urls_in_source_files_are_checked_and_follow_their_page(repo):
    source = f'A = "See {URL}/blob/main/docs/{{0}}.md\\n"\n# ({SITE}{{0}}.html).\nB = f"{SITE}{{{{name}}}}.html"\n'
    files = {
        "src/a.py": source.format("run"),
        "tests/test_a.py": f'"{URL}/blob/main/docs/fake.md"\n',
        "b.yaml": "a: 1\n",
    }
    repo.write(site("run.md", conf=f'html_baseurl = "{SITE}"\n') | files).commit()
    assert repo.check() == []
    assert repo.run("mv", "docs/run.md", "docs/usage.md").status == 0
    assert repo.read("src/a.py") == source.format("usage")
    repo.write({"b.yaml": f"a: {URL}/blob/main/docs/run.md\nb: {SITE}gone.html\n"})
    repo.git("add", "--all")
    findings = repo.check()
    assert faults(findings) == [("link-moved", "b.yaml", 1), ("link-missing", "b.yaml", 2)]
    assert repo.build().findings == places(findings)
    repo.git("update-ref", "refs/remotes/origin/main", repo.commit())
    assert [[f["level"] for f in found] for found in (findings, repo.check())] == [
        ["error"] * 2,
        ["warning"] * 2,
    ]
    repo.check("--fix")
    assert repo.read("b.yaml").startswith(f"a: {URL}/blob/main/docs/usage.md\n")


def test_a_cached_search_follows_what_is_staged(repo, monkeypatch):
    monkeypatch.setattr("sphinx_dynamo.workspace.cache_file._SECONDS_PER_ENTRY", 0)
    dead = f"# {URL}/blob/main/docs/gone.md\n"
    repo.write(site("run.md") | {"a.py": dead, "b.py": "", "c*.py": dead}).commit()
    for files, expected in [
        ({}, ["a.py", "c*.py"]),
        ({"b.py": dead, "d.lock": dead}, ["a.py", "b.py", "c*.py"]),
        ({"c*.py": ""}, ["a.py", "b.py"]),
        ({".gitattributes": "a.py binary\n"}, ["b.py"]),
    ]:
        repo.write(files).git("add", "--all")
        assert [finding["path"] for finding in repo.check()] == expected
    repo.write({"c*.py": dead, "e.py": dead, ".gitattributes": "e.py filter=lfs\n"})
    repo.git("add", "e.py", ".gitattributes")
    found = [[f["path"] for f in repo.check(*options)] for options in ((), ("--no-cache",))]
    assert found == [["a.py", "b.py"]] * 2


def test_lines_that_moved_since_the_link_was_written_warn_and_are_mended(repo):
    page = "# Run\n\n[a](../app.py#L{})\n\n[b](../app.py#L1)\n\n[c](../app.py#L{})\n"
    repo.write(
        site("run.md") | {"docs/run.md": page.format("4-L6", "10-L14"), "app.py": CODE}
    ).commit()
    assert repo.check() == []
    moved = CODE.replace("line_3 ", "new = 0\nnewer = 0\nline_3 ").replace("line_12 ", "edited ")
    repo.write({"app.py": moved}).commit()
    findings = repo.check()
    assert [(f["rule"], f["level"], f["fix"]) for f in findings] == [
        ("source-lines", "warning", "../app.py#L6-L8"),
        ("source-lines", "warning", "../app.py#L12-L16"),
    ]
    assert repo.build().findings == places(findings)
    assert faults(repo.check("--fix")) == [("source-lines", "docs/run.md", 7)]
    assert repo.check("--fix", "--unsafe-fixes") == []
    assert repo.read("docs/run.md") == page.format("6-L8", "12-L16")
    repo.commit()
    assert repo.check() == []


def test_a_link_keeps_its_age_through_edits_of_its_line_and_moves_of_its_page(repo):
    prose = "".join(f"Sentence {n}.\n" for n in range(20))
    repo.write({"a.md": f"{prose}[a](app.py#L4)\n", "app.py": CODE}).commit()
    repo.write({"app.py": f"new = 0\n{CODE}"}).commit()
    repo.write({"a.md": f"{prose}See [a](app.py#L4) and [b](app.py#L7).\n"}).commit()
    repo.git("mv", "a.md", "b.md")
    repo.commit()
    assert [(f["path"], f["fix"]) for f in repo.check()] == [("b.md", "app.py#L5")]


def test_plain_link_text_is_taken_for_a_name_only_if_the_file_once_had_it(repo):
    page = "[net_50](app.py)\n[line_3](app.py)\n[`net_50`](app.py)\n[net_50()](app.py)\n"
    repo.write({"README.md": page, "app.py": CODE}).commit()
    repo.write({"app.py": "other = 1\n"})
    assert faults(repo.check()) == [("source-name", "README.md", line) for line in (2, 3, 4)]


def test_dating_a_link_in_the_first_commit_leaves_no_work_for_the_next_run(repo, monkeypatch):
    repo.write({"a.md": "[a](app.py#L4)\n", "app.py": CODE}).commit()
    assert repo.check() == []
    monkeypatch.setattr("sphinx_dynamo.workspace.history.committed_renames", None)
    assert repo.check() == []

import json

from repos import faults, site

BASELINE = ".sphinx-dynamo-baseline.json"


def with_old_faults(repo):
    repo.write(site("a.md", "b.md")).write({"docs/a.md": "# A\n\n[t](gone.md) [t](b.md#nope)\n"})
    assert repo.run("check", "--update-baseline").out == f"Recorded 2 findings in {BASELINE}.\n"
    repo.commit()
    return repo


def test_only_new_faults_fail(repo):
    with_old_faults(repo).write({"docs/a.md": "# A\n\nMore.\n\n[t](b.md#nope) [t](gone.md)\n"})
    assert (repo.check(), repo.build("-W").status) == ([], 0)
    repo.write({"docs/a.md": repo.read("docs/a.md") + "[again](gone.md)\n"})
    assert faults(repo.check()) == [("link-missing", "docs/a.md", 6)]
    assert repo.build().findings == [("link-missing", "docs/a.md", 6, 9)]


def test_it_survives_moves(repo):
    assert with_old_faults(repo).run("mv", "docs/a.md", "docs/b.md", "docs/x/").status == 0
    repo.run("mv", "docs/x/b.md", "docs/c.md")
    assert repo.check() == []
    assert "docs/x/a.md" in repo.read(BASELINE)
    repo.commit()
    repo.git("mv", "docs/x/a.md", "docs/x/renamed.md")
    assert repo.check("--fix") == []


def test_an_entry_that_is_no_longer_needed_is_told(repo):
    with_old_faults(repo).write({"docs/a.md": "# A\n\n[t](b.md#nope)\n"})
    assert faults(repo.check()) == [("baseline-stale", BASELINE, 5)]
    assert repo.run("check").status == 0
    assert "link-missing in docs/a.md gone.md is mended" in repo.build().progress


def test_a_build_records_what_only_it_sees(repo):
    conf = 'myst_enable_extensions = ["substitution"]\nmyst_substitutions = {"x": "[t](no.md)"}\n'
    repo.write(site("a.md", conf=conf)).write({"docs/a.md": "# A\n\n{{ x }}\n"})
    assert (repo.check(), repo.build().status) == ([], 1)
    assert repo.build("-D", "dynamo_update_baseline=1").status == 0
    repo.run("check", "--update-baseline")
    assert (repo.check(), repo.build().status) == ([], 0)


def test_format_version_1_opens(repo):
    entry = {"rule": "link-missing", "path": "README.md", "target": "no.md", "count": 2}
    repo.write({"README.md": "[t](no.md) [t](no.md)\n"})
    repo.write({BASELINE: json.dumps({"version": 1, "findings": [entry]})})
    assert repo.check() == []


def test_a_damaged_baseline_is_told_and_kept(repo):
    repo.write({BASELINE: "{\n<<<<<<< HEAD\n"})
    run = repo.run("check", "--update-baseline")
    assert (run.status, repo.read(BASELINE)) == (2, "{\n<<<<<<< HEAD\n")
    assert f"{BASELINE}:2:1" in run.err


def test_a_lost_page_stays_known_to_a_run_that_does_not_look_for_it(repo):
    base = repo.write(site("a.md")).commit()
    repo.git("rm", "--quiet", "docs/a.md")
    repo.write(site()).run("check", "--since", base, "--update-baseline")
    assert repo.check() == []
    repo.run("check", "--update-baseline")
    assert repo.check("--since", base) == []

import json

import pytest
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


@pytest.mark.parametrize("old_page", ["kept", "deleted"])
def test_a_dead_fragment_does_not_excuse_its_like_on_another_page(repo, old_page):
    with_old_faults(repo).write({"docs/a.md": "# A\n\n[t](gone.md) [t](index.md#nope)\n"})
    if old_page == "deleted":
        repo.git("rm", "--quiet", "docs/b.md")
    assert ("link-anchor", "docs/a.md", 3) in faults(repo.check())


def test_a_respelt_link_to_the_same_page_stays_excused(repo):
    with_old_faults(repo).write({"docs/a.md": "# A\n\n[t](gone.md) [t](./b.md#nope)\n"})
    assert repo.check() == []
    repo.git("mv", "docs/b.md", "docs/c.md")
    repo.check("--fix")
    assert ("./c.md#nope" in repo.read("docs/a.md"), repo.check()) == (True, [])


def test_pruning_drops_what_is_mended_and_accepts_nothing(repo):
    repo.write({"README.md": "[t](a.md) [t](a.md) [t](b.md)\n"}).run("check", "--update-baseline")
    repo.write({"README.md": "[t](a.md) [t](new.md)\n"})
    assert "check --prune-baseline" in repo.run("check").out
    assert (
        repo.run("check", "--prune-baseline").out == f"Dropped 2 mended findings from {BASELINE}.\n"
    )
    entry = {"rule": "link-missing", "path": "README.md", "target": "a.md"}
    assert json.loads(repo.read(BASELINE))["findings"] == [entry]
    assert [finding["target"] for finding in repo.check()] == ["new.md"]


def test_pruning_keeps_the_entries_of_files_that_are_not_checked_out(repo):
    repo.write({"notes/a.md": "[t](no.md)\n"}).run("check", "--update-baseline")
    repo.commit()
    repo.git("sparse-checkout", "set", "other")
    repo.run("check", "--prune-baseline")
    assert "no.md" in repo.read(BASELINE)


def test_diff_shows_the_new_baseline_and_writes_nothing(repo):
    run = repo.write({"README.md": "[t](a.md)\n"}).run("check", "--update-baseline", "--diff")
    assert '+    {"rule": "link-missing"' in run.out
    assert not (repo.root / BASELINE).exists()

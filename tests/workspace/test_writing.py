"""The transaction: all or nothing, under a lock, and never over somebody's edit."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from repos import Repo, open_project

from sphinx_dynamo.model.finding import Edit, UsageError
from sphinx_dynamo.workspace import steps, writing
from sphinx_dynamo.workspace.journal import Journal, unfinished_write, write_lock
from sphinx_dynamo.workspace.planned_tree import PlannedTree
from sphinx_dynamo.workspace.writing import carry_out, resume

BEFORE = {"x.md": "x\n", "y.md": "y\n", "d/a.md": "a\n", "d/b.md": "b\n", "z.md": "z\n"}
AFTER = {"x.md": "y\n", "y.md": "X\n", "e/a.md": "a\n", "e/b.md": "b\n", "z.md": "Z\n", "n/n": "n"}
MOVES = {"x.md": "y.md", "y.md": "x.md", "d/a.md": "e/a.md", "d/b.md": "e/b.md"}
STEP_COUNT = 8


class Killed(BaseException):
    pass


@pytest.fixture(params=["git", "no git"])
def repo(request, tmp_path):
    repo = Repo(tmp_path / "repo", git=request.param == "git").write(BEFORE)
    if request.param == "git":
        repo.commit()
    return repo


def tree_of(repo):
    tree = open_project(str(repo.root)).tree
    if tree.git:
        tree.git.close()  # it has started to list the files, which not every test asks for
    return tree


def state_of(repo):
    return str(repo.root), str(repo.root / ".git") if (repo.root / ".git").exists() else None


def planned(repo):
    """The arguments of a write that swaps, moves, edits and creates files."""
    tree = tree_of(repo)
    plan = PlannedTree(tree, MOVES)
    plan.apply([Edit("y.md", 1, 1, "x", "X"), Edit("z.md", 1, 1, "z", "Z")])
    plan.write("n/n", "n")
    return tree, plan, list(MOVES.items())


def files(repo):
    """Every file's text, and None for an empty folder."""
    found = {p.relative_to(repo.root).as_posix(): p for p in repo.root.rglob("*")}
    return {
        name: path.read_text() if path.is_file() else None
        for name, path in found.items()
        if name.split("/")[0] not in (".git", ".sphinx-dynamo")
        and (path.is_file() or not os.listdir(path))
    }


def staged(repo):
    """The content of each file in git's index."""
    if not (repo.root / ".git").exists():
        return None
    return {path: repo.git("show", f":{path}") for path in repo.git("ls-files").split()}


def after_step(patch, number, action):
    """Run `action` when a step is made, but not yet recorded."""
    record, actions = Journal.record, [action]

    def recording(journal, done):
        if done == number and actions:
            actions.pop()()
        record(journal, done)

    patch.setattr(Journal, "record", recording)


def throw(error):
    raise error


def kill_after_step(repo, number):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        after_step(patch, number, lambda: throw(Killed()))
        patch.setattr(writing, "_undo", lambda *_: throw(Killed()))
        carry_out(*planned(repo))


def test_it_works_from_another_thread_and_keeps_a_files_mode(repo):
    (repo.root / "z.md").chmod(0o755)
    mode = (repo.root / "z.md").stat().st_mode
    with ThreadPoolExecutor() as pool:
        pool.submit(lambda: carry_out(*planned(repo))).result()
    assert (files(repo), (repo.root / "z.md").stat().st_mode) == (AFTER, mode)
    assert unfinished_write(*state_of(repo)) is None


def test_a_failure_at_any_step_changes_nothing(repo):
    index = staged(repo)
    for number in range(1, STEP_COUNT + 1):
        with (
            pytest.MonkeyPatch.context() as patch,
            pytest.raises(UsageError, match="full; nothing"),
        ):
            after_step(patch, number, lambda: throw(OSError("disk full")))
            carry_out(*planned(repo))
        assert files(repo) == BEFORE
        assert unfinished_write(*state_of(repo)) is None
    assert staged(repo) == index


@pytest.mark.parametrize("saved", ["z.md", "n/n"])
def test_a_file_saved_meanwhile_stops_the_write_and_is_kept(repo, monkeypatch, saved):
    after_step(monkeypatch, 1, lambda: repo.write({saved: "mine"}))
    with pytest.raises(UsageError, match=f"{saved} has changed since it was read; nothing was"):
        carry_out(*planned(repo))
    assert files(repo) == BEFORE | {saved: "mine"}


def test_a_destination_that_appears_meanwhile_is_kept(repo):
    arguments = planned(repo)
    repo.write({"e/b.md": "mine"})
    with pytest.raises(UsageError, match=r"e/b\.md has changed"):
        carry_out(*arguments)
    assert files(repo) == BEFORE | {"e/b.md": "mine"}


def test_undoing_keeps_what_was_saved_or_staged_meanwhile(repo, monkeypatch):
    def save_and_fail():
        repo.write({"z.md": "mine"})
        if staged(repo):
            repo.git("add", "z.md")
        raise OSError("disk full")

    after_step(monkeypatch, STEP_COUNT, save_and_fail)
    with pytest.raises(UsageError, match=r"not undone: write z\.md"):
        carry_out(*planned(repo))
    assert files(repo) == BEFORE | {"z.md": "mine"}
    assert staged(repo) in (None, {path: text.strip() for path, text in files(repo).items()})


def test_empty_folders_at_the_destination_are_no_obstacle(repo):
    (repo.root / "e/empty").mkdir(parents=True)
    tree = tree_of(repo)
    carry_out(tree, PlannedTree(tree), [("d", "e")])
    assert sorted(files(repo)) == ["e/a.md", "e/b.md", "x.md", "y.md", "z.md"]


@pytest.mark.parametrize("number", [1, 3, 5, 7])
def test_a_killed_write_is_reported_and_can_be_finished(repo, number):
    kill_after_step(repo, number)
    assert "Finish it with: sphinx-dynamo resume" in unfinished_write(*state_of(repo))
    with pytest.raises(UsageError, match="killed half way"), write_lock(*state_of(repo)):
        pass
    assert resume(tree_of(repo)) == []
    assert (files(repo), unfinished_write(*state_of(repo))) == (AFTER, None)
    moved = {MOVES.get(path, path): text.strip() for path, text in BEFORE.items()}
    assert staged(repo) in (None, moved)


def test_resuming_skips_a_file_that_was_edited_since(repo):
    kill_after_step(repo, 5)
    repo.write({"z.md": "mine"})
    assert resume(tree_of(repo)) == ["z.md has changed since it was read"]
    assert files(repo) == AFTER | {"z.md": "mine"}


@pytest.mark.parametrize("repo", ["git"], indirect=True)
@pytest.mark.parametrize("number", [6, 8])
def test_resuming_is_refused_after_git_reset(repo, number):
    kill_after_step(repo, number)
    repo.git("reset", "--hard")
    repo.git("clean", "-fd")
    with pytest.raises(UsageError, match="undone since"):
        resume(tree_of(repo))
    resume(tree_of(repo), discard=True)
    assert (files(repo), unfinished_write(*state_of(repo))) == (BEFORE, None)


@pytest.mark.parametrize("repo", ["git"], indirect=True)
def test_a_move_is_finished_that_git_had_only_begun(repo):
    (repo.root / "e").mkdir()
    os.rename(repo.root / "d/a.md", repo.root / "e/a.md")
    move = steps.Rename(["d/a.md", "d/b.md"], ["e/a.md", "e/b.md"], is_tracked=True)
    move.run(tree_of(repo), may_be_begun=True)
    assert repo.git("status", "--short") == "R  d/a.md -> e/a.md\nR  d/b.md -> e/b.md"


def test_a_second_writer_waits_and_a_reader_sees_no_kill(repo):
    entered = threading.Event()

    def enter():
        with write_lock(*state_of(repo)):
            entered.set()

    with ThreadPoolExecutor() as pool:
        with write_lock(*state_of(repo)):
            journal = Journal(*state_of(repo))
            journal.begin([steps.Write("z.md", "z\n", "Z\n")])
            assert pool.submit(unfinished_write, *state_of(repo)).result() is None
            journal.end()
            pool.submit(enter)
            assert not entered.wait(0.2)
        assert entered.wait(30)


def test_a_change_of_case_works_where_the_disk_ignores_case(repo, monkeypatch):
    def is_at(tree, path):
        folder, name = os.path.split(tree.absolute(path))
        return os.path.isdir(folder) and name.lower() in map(str.lower, os.listdir(folder))

    monkeypatch.setattr(steps, "_is_at", is_at)
    tree = tree_of(repo)
    carry_out(tree, PlannedTree(tree), [("x.md", "X.md")])
    assert files(repo)["X.md"] == "x\n"


def test_a_request_to_terminate_undoes_the_write(repo, monkeypatch):
    before = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    after_step(monkeypatch, 6, lambda: signal.raise_signal(signal.SIGTERM))
    try:
        with pytest.raises(KeyboardInterrupt):
            carry_out(*planned(repo))
    finally:
        restored = signal.signal(signal.SIGTERM, before)
    assert (files(repo), restored) == (BEFORE, signal.SIG_IGN)


def test_a_symlink_that_became_a_file_meanwhile_is_kept(repo):
    with pytest.raises(steps.Conflict):
        steps.Retarget("z.md", "x.md", "y.md").run(tree_of(repo))
    assert not (repo.root / "z.md").is_symlink()


def test_what_a_kill_leaves_of_a_draft_or_a_journal_is_no_obstacle(repo):
    with write_lock(*state_of(repo)), open(Journal(*state_of(repo)).file, "w") as journal:
        journal.write('[["Write", "z.m')
    repo.write({".sphinx-dynamo-draft": "half"})
    assert unfinished_write(*state_of(repo)) is None
    carry_out(*planned(repo))
    assert files(repo) == AFTER


def test_nothing_is_written_outside_the_repository(repo):
    repo.symlink("out.md", "../outside.md")
    with pytest.raises(UsageError, match="outside the repository"):
        PlannedTree(tree_of(repo)).write("out.md", "text")


def test_a_file_saved_between_reading_and_planning_is_kept(repo):
    tree = tree_of(repo)
    text = tree.read_text("z.md")
    repo.write({"z.md": "m\n"})
    plan = PlannedTree(tree)
    plan.write("z.md", text.upper())
    with pytest.raises(UsageError, match=r"z\.md has changed since it was read"):
        carry_out(tree, plan)
    assert repo.read("z.md") == "m\n"

"""`check --fix` traces moves that were made without `mv`, over several commits."""

from moving import TEXT, git_mv
from repos import faults


def test_the_newest_move_decides(repo):
    repo.write(
        {"tut/index.md": "Tutorial\n", "guides/index.md": "Guides\n", "tut/p.md": TEXT}
    ).commit()
    git_mv(repo, "tut/p.md", "guides/p.md")
    repo.commit()
    repo.write({"guides/p.md": TEXT + "[t](index.md)\n"}).commit()
    git_mv(repo, "guides/index.md", "guides.md")
    assert repo.check("--fix") == []
    assert "[t](../guides.md)" in repo.read("guides/p.md")


def test_a_target_that_moved_before_the_page_did(repo):
    repo.write({"a.md": TEXT, "b.md": "See [t](a.md).\n"}).commit()
    for old, new in (("a.md", "g/a.md"), ("b.md", "h/b.md"), ("g/a.md", "g/z.md")):
        git_mv(repo, old, new)
        repo.commit()
    assert repo.check("--fix") == []
    assert repo.read("h/b.md") == "See [t](../g/z.md).\n"


def test_an_empty_marker_file_moves_only_with_its_neighbours(repo):
    files = {"one/__init__.py": "", "two/py.typed": "", "two/code.py": TEXT}
    repo.write({**files, "README.md": "[t](one/__init__.py) [t](two/py.typed)\n"}).commit()
    git_mv(repo, "one", "unrelated")
    git_mv(repo, "two", "three")
    repo.check("--fix")
    assert repo.read("README.md") == "[t](one/__init__.py) [t](three/py.typed)\n"


def test_a_fresh_mistake_is_not_blamed_on_old_moves(repo):
    repo.write({"a/README.md": TEXT, "a/p.md": TEXT.upper().strip()}).commit()
    for old, new in (("a/README.md", "c/old.md"), ("a/p.md", "b/p.md")):
        git_mv(repo, old, new)
        repo.commit()
    repo.write({"b/p.md": TEXT.upper().strip() + "[t](README.md)\n"})
    assert faults(repo.check("--fix")) == [("link-missing", "b/p.md", 1)]


def test_a_rename_made_in_a_merge_commit(repo):
    repo.write({"README.md": "[t](old.md)\n", "old.md": TEXT}).commit()
    repo.git("checkout", "--quiet", "-b", "topic")
    repo.write({"topic.txt": "T\n"}).commit()
    repo.git("checkout", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "--no-commit", "topic")
    git_mv(repo, "old.md", "new.md")
    repo.commit()
    assert (repo.check("--fix"), repo.read("README.md")) == ([], "[t](new.md)\n")

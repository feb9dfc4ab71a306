"""Moves of files whose name or kind needs care: escapes, suffixes, symlinks, submodules."""

import pytest
from catalog.samples import edit
from repos import Repo, site


def test_names_that_a_link_must_escape(repo):
    repo.write({"README.md": "[t](a.md) [t](<a.md>) <a href='a.md'>\n", "a.md": "", "[x].md": ""})
    assert repo.run("mv", "a.md", "[x].md", "my (new) 100% é#/").status == 0
    escaped = "my%20%28new%29%20100%25%20é%23/a.md"
    assert repo.read("README.md") == f"[t]({escaped}) [t](<{escaped}>) <a href='{escaped}'>\n"
    assert repo.check() == []


@pytest.mark.parametrize("name", ["c#.md", "self.md", "100%.md"])
def test_page_names_that_mean_something_else(repo, name):
    repo.write(site("a.md")).write({"docs/index.md": "# H\n\n```{toctree}\na\n```\n"})
    assert repo.run("mv", "docs/a.md", f"docs/{name}").status == 0
    assert repo.check() == []


@pytest.mark.parametrize("suffix", [".Rst", ".rst.txt"])
def test_a_sites_own_source_suffix(repo, suffix):
    conf = f'source_suffix = {{"{suffix}": "restructuredtext"}}\n'
    repo.write(site(conf=conf)).write({"docs/index.md": "# H\n\n```{toctree}\na\n```\n"})
    repo.write({f"docs/a{suffix}": "A\n=\n"}).commit()
    assert repo.run("mv", f"docs/a{suffix}", f"docs/b{suffix}").status == 0
    assert repo.check("--since", "HEAD") == []
    build = repo.build("-W")
    assert build.log == "" and "b.html" in build.read("a.html")


def test_a_symlinked_page(repo, move):
    repo.write(site("l.md")).write({"lib/README.md": "# Lib\n"})
    (repo.root / "docs/l.md").unlink()
    repo.symlink("docs/l.md", "../lib/README.md")
    edit(repo, "docs/index.md", "l.md", "l")
    move("docs/l.md", "docs/g/l.md")
    assert repo.read("docs/redirects.yaml") == "l.md: g/l.md\n"
    assert "\ng/l\n" in repo.read("docs/index.md")


def test_pages_behind_a_moved_folder_symlink_are_redirected(repo):
    repo.write(site(**{"docs/index.md": "# H\n\n```{toctree}\nm/a\n```\n", "lib/a.md": "# A\n"}))
    repo.symlink("docs/m", "../lib")
    repo.commit()
    assert repo.run("mv", "docs/m", "docs/n").status == 0
    assert repo.read("docs/redirects.yaml") == "m/a.md: n/a.md\n"


def test_a_move_leaves_the_pages_of_a_submodule_alone(repo, tmp_path):
    module = Repo(tmp_path / "module").write({"lib.md": "# Lib\n"})
    module.commit()
    repo.add_submodule(module, "docs/m")
    repo.write(site("a.md", **{"docs/a.md": "# A\n\n```{toctree}\nm/lib\n```\n"})).commit()
    run = repo.run("mv", "docs/a.md", "docs/g/")
    assert (run.status, repo.read("docs/redirects.yaml")) == (0, "a.md: g/a.md\n")
    assert repo.check("--since", "HEAD") == []


def test_a_link_that_cannot_hold_the_new_name_is_left_and_reported(repo):
    files = {
        "a.txt": "A\n",
        "README.md": "[t](a.txt)\n",
        "docs/r.rst": "R\n=\n\n:download:`../a.txt`\n",
    }
    run = repo.write(site("r.rst", **files)).run("mv", "a.txt", "a`b.txt")
    assert (run.status, repo.read("docs/r.rst")) == (1, files["docs/r.rst"])
    assert "docs/r.rst:4:12: the edit would break or change `../a.txt`" in run.out
    assert repo.read("README.md") == "[t](a%60b.txt)\n"

"""What a build copies into the site, and what it keeps out."""

import re

from repos import CONF, URL, Repo, site

MAKE_REPORT = """
from pathlib import Path
report = Path(__file__).parent.parent / "report.csv"
report.exists() or report.write_text("made")
"""


def copied(build):
    folders = (build.folder / name for name in ("_downloads", "_images"))
    return sorted(file.name for folder in folders for file in folder.rglob("*") if file.is_file())


def test_an_ignored_file_is_published_only_with_a_sign_that_it_is_for_readers(repo):
    page = """
        # A

        [t](../.env)
        <a href="token.txt">t</a>
        ![t](../.env)
        <img src="../key.pem">
        [t](alias.cfg)
        [t](../.git/config)
        [t](made/.netrc)

        [t](../report.csv) [t](made/data.csv) ![t](plot.png) {download}`meant.txt`
    """
    ignored = [".env", "docs/token.txt", "key.pem", "docs/made/.netrc"]
    ignored += ["docs/made/data.csv", "docs/plot.png", "docs/meant.txt"]
    repo.write(dict.fromkeys(ignored, "x") | site("a.md", conf=MAKE_REPORT))
    repo.write({"docs/a.md": page, ".gitignore": "\n".join([*ignored, "report.csv"])})
    repo.symlink("docs/alias.cfg", "../key.pem")
    for build in (repo.build(), repo.build()):
        refused = [line for rule, _, line, _ in build.findings if rule == "link-unpublished"]
        assert refused == [3, 4, 5, 6, 7, 8, 9]
        assert copied(build) == ["data.csv", "meant.txt", "plot.png", "report.csv"]


def test_without_an_address_source_files_stay_out_with_one_warning(tmp_path):
    repo = Repo(tmp_path / "plain", git=False)
    repo.write(site("a.md") | dict.fromkeys(["x.py", "docs/data.csv", "docs/.env"], "1"))
    repo.write({"docs/a.md": "# A\n\n[t](../x.py) [t](..) [t](data.csv)\n\n[t](.env)\n"})
    build = repo.build()
    assert [finding[::2] for finding in build.findings] == [
        ("link-unpublished", 3),
        ("link-unpublished", 5),
    ]
    assert "WARNING: ../x.py is shown as plain text, like 1 more" in build.log
    assert copied(build) == ["data.csv"]


def test_links_to_a_submodule_a_picture_and_lines_of_markdown(repo):
    page = "# A\n\n[t](../lib/README.md#use) [![t](a.png)](a.png) [t](../notes.md#L1)\n"
    modules = '[submodule "the lib"]\npath = lib\nurl = ../lib.git\n'
    repo.write(site("a.md") | {"docs/a.png": "x", "notes.md": "x", ".gitmodules": modules})
    head = repo.write({"docs/a.md": page}).commit()
    (repo.root / "lib").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'a' * 40},lib")
    build = repo.build("-W")
    html = build.read("a.html")
    assert build.status == 0
    assert f'href="https://github.com/acme/lib/blob/{"a" * 40}/README.md#use"' in html
    assert f'href="{URL}/blob/{head}/notes.md?plain=1#L1"' in html
    assert " download=" not in re.search(r'<a [^>]*a\.png"[^>]*>', html)[0]


def test_only_the_redirects_of_today_have_pages(repo):
    redirects = "kept.md: a.md\ndropped.md: a.md\nreused.md: a.md\nguides/*: a.md\n"
    first = repo.write(site("a.md") | {"docs/redirects.yaml": redirects}).build()
    assert first.findings == [("yaml-invalid", "docs/redirects.yaml", 4, 1)]
    assert (first.folder / "dropped.html").exists()
    repo.write(site("a.md", "reused.md") | {"docs/redirects.yaml": "kept.md: a.md\n"}).build()
    names = {file.stem for file in first.folder.rglob("*.html")} - {"index", "search", "genindex"}
    assert names == {"a", "kept", "reused"}


def test_a_restructuredtext_site_publishes_only_the_markdown_that_it_asks_for(repo):
    index = "Home\n====\n\n.. toctree::\n   :glob:\n\n   a/README\n   */GUIDE\n   *\n"
    names = ["AGENTS", "LOCAL", "README", "a/README", "a/GUIDE", "usage"]
    repo.write({f"docs/{name}.md": "# Title\n" for name in names})
    repo.write({"docs/conf.py": CONF, "docs/index.rst": index, ".gitignore": "LOCAL.md\n"})
    build = repo.build("-W")
    published = [name for name in names if (build.folder / f"{name}.html").exists()]
    assert (build.status, published) == (0, ["a/README", "a/GUIDE", "usage"])
    assert [name for name in names if f"docs/{name}.md" in repo.run("urls").out] == published
    assert repo.check() == []
    assert "0 added, 0 changed" in repo.build().progress

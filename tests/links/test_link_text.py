"""Link text that spells its target follows the target."""

import pytest
from repos import URL

TEXT = "Some text that git can follow.\n"


@pytest.mark.parametrize("command", ["mv", "--fix"])
def test_text_follows_a_move(repo, command):
    links = "[docs/old/a.md](docs/old/a.md) [`a.md`](docs/old/a.md#top) [old/a.md](./docs/old/a.md) [a](docs/old/a.md)\n"
    repo.write({"README.md": links, "docs/old/a.md": TEXT, "docs/new/keep": ""}).commit()
    if command == "mv":
        repo.run("mv", "docs/old/a.md", "docs/new/b.md")
    else:
        repo.git("mv", "docs/old/a.md", "docs/new/b.md")
        repo.run("check", "--fix")
    assert repo.read("README.md") == (
        "[docs/new/b.md](docs/new/b.md) [`b.md`](docs/new/b.md#top) [new/b.md](./docs/new/b.md) [a](docs/new/b.md)\n"
    )


def test_text_from_the_repositorys_root_stays_when_only_the_page_moves(repo):
    repo.write({"docs/a.md": "[src/app.py](../src/app.py)\n", "src/app.py": TEXT}).commit()
    repo.run("mv", "docs/a.md", "docs/deep/a.md")
    assert repo.read("docs/deep/a.md") == "[src/app.py](../../src/app.py)\n"


def test_text_stays_a_path_when_the_target_becomes_a_url(repo):
    page = "[src/app.py](../src/app.py) [../src/app.py](../src/app.py)\n"
    docs = "navigation:\n- {page: A, path: a.mdx}\n"
    repo.write({"fern/docs.yml": docs, "fern/a.mdx": page, "src/app.py": TEXT}).commit()
    repo.run("check", "--fix")
    url = f"{URL}/blob/main/src/app.py"
    assert repo.read("fern/a.mdx") == f"[src/app.py]({url}) [../src/app.py]({url})\n"


def test_a_space_in_a_fragment_is_mended_to_the_headings_id(repo):
    repo.write({"README.md": "[t](#Quick start)\n\n## Quick start\n"}).run("check", "--fix")
    assert repo.read("README.md").startswith("[t](#quick-start)")

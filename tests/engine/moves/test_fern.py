"""Moves in a Fern site."""

from moving import TEXT, errors, fern


def test_the_assets_of_a_fern_site(repo, move):
    config = "favicon: ./img/l.png\nnavigation:\n- page: P\n  path: p.mdx\n"
    repo.write({"fern/docs.yml": config, "fern/p.mdx": "P\n", "fern/img/l.png": TEXT})
    move("fern/img", "fern/images")
    assert repo.read("fern/docs.yml") == config.replace("img", "images")


def test_all_that_a_moved_fern_page_names_is_mended(repo):
    page = """
        ---
        image: ../i.svg
        ---
        import { C } from "../components/C"

        <Card icon="../i.svg" /> {true && <a href="./b.mdx">x</a>} [t](./b)
        """
    fern(repo, **{"fern/g/a.mdx": page, "fern/i.svg": "", "fern/components/C.tsx": ""})
    before = repo.read("fern/g/a.mdx")
    assert repo.run("mv", "fern/g/a.mdx", "fern/g/sub/").status == 0
    assert repo.read("fern/g/sub/a.mdx") == before.replace("../", "../../").replace("./b", "../b")


def test_a_shared_snippet_keeps_working_for_every_page(repo):
    include = '<Markdown src="/s.mdx" />\n'
    fern(
        repo,
        **{"fern/g/a.mdx": include, "fern/g/c.mdx": include + "C", "fern/s.mdx": "[t](./b.mdx)\n"},
    )
    (repo.root / "fern/g/sub").mkdir()
    repo.git("mv", "fern/g/a.mdx", "fern/g/sub")
    assert (errors(repo, "--fix"), repo.read("fern/s.mdx")) == ([], "[t](/g/b.mdx)\n")
    repo.git("reset", "--hard")
    repo.run("mv", "fern/g/a.mdx", "fern/g/sub/")
    assert repo.read("fern/s.mdx") == "[t](/g/b.mdx)\n"


def test_changelog_entries_of_one_day_share_their_page(repo):
    entries = {"fern/log/2026-01-02-a.mdx": "## One\n", "fern/log/2026-01-02-b.mdx": "## Two\n"}
    link = "[t](/changelog/2026/1/2#one)\n"
    fern(repo, "- changelog: log\n", **entries, **{"fern/g/a.mdx": link})
    assert errors(repo) == []
    repo.run("mv", "fern/log/2026-01-02-b.mdx", "fern/log/2026-01-03.mdx")
    assert repo.read("fern/g/a.mdx") == link

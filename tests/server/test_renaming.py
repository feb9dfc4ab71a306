"""Renaming a file or a heading in the editor."""

import shutil

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from repos import Repo, site

pytestmark = pytest.mark.asyncio(loop_scope="session")

FILES = site("a.md", "b.md", "c.rst", conf='extensions += ["sphinx.ext.autosectionlabel"]\n') | {
    "docs/a.md": "# A\n\n[t](b.md#set-up) [t](b.md#set-up-1) {ref}`Old title`\n",
    "docs/b.md": "# B\n\n## Set up\n\nOne 🚀 [t](a.md) [t](#set-up)\n\n## Set up\n\nTwo\n",
    "docs/c.rst": "C\n=\n\nOld title\n---------\n\nText.\n",
    "README.md": "🚀 [t](docs/b.md#set-up) [t](docs/c.rst#old-title)",
}


def contents(repo):
    return {path: repo.read(path) for path in repo.git("ls-files").splitlines()}


async def will_rename(editor, old, new):
    params = types.RenameFilesParams([types.FileRename(editor.uri(old), editor.uri(new))])
    return await editor.client.workspace_will_rename_files_async(params)


async def rename(editor, path, text, new):
    params = types.RenameParams(new_name=new, **editor.at(path, text))
    editor.apply(await editor.client.text_document_rename_async(params))


@pytest.mark.parametrize("how", ["in the file tree", "on a link"])
async def test_renaming_a_file_does_what_mv_does(editor, tmp_path, how):
    editor.start(FILES)
    twin = Repo(shutil.copytree(editor.repo.root, tmp_path / "twin"))
    assert twin.run("mv", "docs/b.md", "docs/guide/new.md").status == 0
    if how == "on a link":
        await rename(editor, "docs/a.md", "b.md", "docs/guide/new.md")
    else:
        editor.apply(await will_rename(editor, "docs/b.md", "docs/guide/new.md"))
        editor.rename("docs/b.md", "docs/guide/new.md")
    editor.repo.commit()
    twin.commit()
    assert contents(editor.repo) == contents(twin)
    assert "b.md: guide/new.md" in twin.read("docs/redirects.yaml")


async def test_unsaved_links_are_mended_too(editor):
    editor.start(FILES)
    editor.type("README.md", "New text.\n\n[t](docs/a.md)\n")
    editor.apply(await will_rename(editor, "docs/a.md", "docs/z.md"))
    assert editor.text("README.md") == "New text.\n\n[t](docs/z.md)\n"


async def test_a_move_that_cannot_be_planned_says_why(editor):
    editor.start(FILES)
    assert await will_rename(editor, "docs/a.md", "docs/b.md") is None
    assert [each.message for each in editor.client.messages] == [
        "sphinx-dynamo: no links were mended: docs/b.md exists, and would be overwritten by docs/a.md"
    ]


async def test_renaming_a_heading_mends_its_links_and_those_of_its_namesake(editor):
    editor.start(FILES)
    params = types.PrepareRenameParams(**editor.at("docs/b.md", "Set up"))
    offer = await editor.client.text_document_prepare_rename_async(params)
    assert (str(offer.range), offer.placeholder) == ("2:3-2:9", "Set up")
    await rename(editor, "docs/b.md", "Set up", "Install `it`")
    assert editor.text("docs/b.md").startswith(
        "# B\n\n## Install `it`\n\nOne 🚀 [t](a.md) [t](#install-it)\n"
    )
    assert "[t](b.md#install-it) [t](b.md#set-up) " in editor.text("docs/a.md")
    assert "(docs/b.md#install-it)" in editor.text("README.md")


async def test_a_restructuredtext_title_keeps_its_underline_and_its_label(editor):
    editor.start(FILES)
    await rename(editor, "docs/c.rst", "Old title", "A much longer title")
    assert "A much longer title\n-------------------\n" in editor.text("docs/c.rst")
    await rename(editor, "docs/c.rst", "C\n", "Sea")
    assert editor.text("docs/c.rst").startswith("Sea\n===\n")
    assert "{ref}`A much longer title`" in editor.text("docs/a.md")
    assert editor.repo.check() == []


async def test_the_old_id_is_redirected_however_often_the_heading_is_renamed(editor):
    editor.start(site("b.md") | {"docs/b.md": "# B\n\n## One\n\nText.\n"})
    await rename(editor, "docs/b.md", "One", "Two")
    await rename(editor, "docs/b.md", "Two", "Three")
    assert editor.text("docs/redirects.yaml") == "b.md#one: b.md#two\nb.md#two: b.md#three\n"
    await rename(editor, "docs/b.md", "Three", "One")
    assert editor.repo.check("--since", "HEAD") == []


async def test_on_fern_the_old_id_stays_in_the_page(editor):
    navigation = "instances: [{url: x.example.org}]\nnavigation:\n- page: P\n  path: p.mdx\n"
    editor.start({"fern/docs.yml": navigation, "fern/p.mdx": "[t](/p#old)\n\n## Old\n"})
    await rename(editor, "fern/p.mdx", "Old", "New")
    assert editor.text("fern/p.mdx") == '[t](/p#new)\n\n<span id="old" />\n\n## New\n'


async def test_a_heading_cannot_be_renamed_to_nothing(editor):
    editor.start(FILES)
    with pytest.raises(JsonRpcException, match="a heading needs one line of text"):
        await rename(editor, "docs/b.md", "Set up", " ")

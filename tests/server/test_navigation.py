"""Going to a link's target, finding what links here, and seeing what a manifest says."""

import pytest
from lsprotocol import types
from repos import site

pytestmark = pytest.mark.asyncio(loop_scope="session")

RECIPE = "catalog/recipes/one.yaml"
FILES = site("a.md", "b.md") | {
    "docs/a.md": """
        # A

        [first](b.md#notes) [second](b.md#notes-1)
        [included](b.md#inner)
        {ref}`speed`
        [code](../tool.py#L2)
        [folder](../lib)
        {recipe}`one`
        [dead](gone.md)
        """,
    "docs/b.md": "# B\n\n## Notes\n\n## Notes\n\n(speed)=\nText.\n\n```{include} part.txt\n```\n",
    "docs/part.txt": "Text.\n\n## Inner\n",
    "lib/README.md": "[t](../docs/b.md#notes)\n",
    "tool.py": "one = 1\ntwo = 2\n",
    "catalog/index.yaml": "recipes: [one]\n",
    RECIPE: """
        id: one
        title: One
        targets:
          - id: x
            hardware: {gpu: H100, count: 4}
            deploy: {asset: run.sh}
        """,
    "run.sh": "#!/bin/sh\nvllm serve acme/heron --tensor-parallel-size 2\n",
}
TARGETS = {
    "first": ("docs/b.md", 3),
    "notes-1": ("docs/b.md", 5),
    "included": ("docs/part.txt", 3),
    "speed": ("docs/b.md", 7),
    "tool.py": ("tool.py", 2),
    "folder": ("lib/README.md", 1),
    "`one": (RECIPE, 1),
    "gone.md": None,
}


async def test_going_to_a_target(editor):
    editor.start(FILES)
    found = {}
    for text in TARGETS:
        params = types.DefinitionParams(**editor.at("docs/a.md", text))
        location = await editor.client.text_document_definition_async(params)
        found[text] = location and editor.places([location])[0]
    assert found == TARGETS


async def test_what_links_here(editor):
    async def references(path, text):
        params = types.ReferenceParams(types.ReferenceContext(False), **editor.at(path, text))
        return editor.places(await editor.client.text_document_references_async(params))

    editor.start(FILES)
    assert await references("docs/b.md", "Notes") == [("docs/a.md", 3), ("lib/README.md", 1)]
    assert await references("docs/part.txt", "Inner") == [("docs/a.md", 4)]
    to_page = await references("docs/b.md", "# B")
    assert [path for path, _ in to_page] == [*["docs/a.md"] * 4, "docs/index.md", "lib/README.md"]
    assert await references("run.sh", "vllm") == [(RECIPE, 6)]
    assert await references(RECIPE, "title") == [("docs/a.md", 8)]


async def test_hovering_on_a_claim(editor):
    async def hover(text):
        params = types.HoverParams(**editor.at(RECIPE, text))
        found = await editor.client.text_document_hover_async(params)
        return found and found.contents.value

    editor.start(FILES)
    assert (await hover("count")).startswith("target x: hardware.count differs\nrun.sh:2: 2 (")
    assert await hover("H100") == (
        "target x: hardware.gpu is not checked: run.sh requires no particular GPU"
    )
    assert await hover("title") is None

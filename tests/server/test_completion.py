"""What the editor offers at the cursor."""

import pytest
from repos import site

pytestmark = pytest.mark.asyncio(loop_scope="session")

RECIPE = "catalog/recipes/one.yaml"
TARGET = "id: one\ntitle: One\ntargets:\n  - id: x\n"
MATRIX = "statuses: {soon: Soon}\nnotes: {slow: Slow.}\ncolumns: {arm: ARM, x86: x86}\nrows:\n"
FILES = site("a.md", "guide/b.md", "c.rst") | {
    "docs/guide/b.md": "# B\n\n(speed)=\n## Tuning v1.2\n\n## Notes\n\n## Notes\n",
    "docs/index.md": "# Home\n\n```{support-matrix} m.yaml\n```\n",
    "docs/m.yaml": MATRIX,
    "docs/my logo.png": "",
    "README.md": "# Read me\n",
    "fern/docs.yml": "instances: [{url: x.example.org}]\nnavigation:\n- page: One\n  path: p.mdx\n- page: Two\n  path: q.mdx\n",
    "fern/p.mdx": "Text\n",
    "fern/q.mdx": "## Part [#own]\n",
    "catalog/index.yaml": "recipes: [one, two]\n",
    RECIPE: TARGET,
    "catalog/recipes/two.yaml": "id: two\ntitle: Two\ntargets:\n- {id: big, workload: {type: chat}}\n",
    "deploy/one.yaml": "",
}
OFFERED = [
    ("docs/a.md", "[t](‸", "[t](guide/b.md"),
    ("docs/a.md", "🚀 [t](gu‸) and (more)", "🚀 [t](guide/b.md) and (more)"),
    ("docs/a.md", "[t](/gu‸)", "[t](/guide/b.md)"),
    ("docs/a.md", "[t](../‸)", "[t](../README.md)"),
    ("docs/a.md", "[t](guide/b.md#tu‸)", "[t](guide/b.md#tuning-v12)"),
    ("docs/a.md", "[t](guide/b.md#‸)", "[t](guide/b.md#notes-1)"),
    ("docs/a.md", "# Own\n[t](#‸", "[t](#own"),
    ("docs/a.md", "[t](#sp‸)", "[t](#speed)"),
    ("docs/a.md", "![t](‸)", "![t](my%20logo.png)"),
    ("docs/a.md", "{ref}`‸", "{ref}`speed"),
    ("docs/a.md", "{doc}`text <‸>`", "{doc}`text <guide/b>`"),
    ("docs/a.md", "```{toctree}\ngu‸\n```", "guide/b"),
    ("docs/a.md", "```{literalinclude} ../deploy/‸\n```", "```{literalinclude} ../deploy/one.yaml"),
    ("docs/a.md", "```{recipe} ‸\n```", "```{recipe} two"),
    ("docs/a.md", "{recipe}`two#‸`", "{recipe}`two#big`"),
    ("docs/a.md", "```{support-matrix} ‸\n```", "```{support-matrix} m.yaml"),
    ("docs/c.rst", "See :ref:`sp‸", "See :ref:`speed"),
    ("docs/c.rst", ".. recipe:: t‸", ".. recipe:: two"),
    ("docs/c.rst", "`t <guide/b.html#‸>`_", "`t <guide/b.html#tuning-v1-2>`_"),
    ("README.md", "[t](docs/guide/b.md#‸)", "[t](docs/guide/b.md#tuning-v12)"),
    ("README.md", '<img src="docs/‸', '<img src="docs/my%20logo.png'),
    ("README.md", "<!-- sphinx-dynamo: recipe ‸ -->", "<!-- sphinx-dynamo: recipe one -->"),
    ("fern/p.mdx", "[t](‸)", "[t](q.mdx)"),
    ("fern/p.mdx", '<Card href="/‸" />', '<Card href="/two" />'),
    ("fern/p.mdx", "[t](/two#‸)", "[t](/two#own)"),
    (RECIPE, TARGET + "    top‸\n", "    topology: "),
    (RECIPE, TARGET + "    top‸: aggregated\n", "    topology: aggregated"),
    (RECIPE, TARGET + "    topology: ‸\nbroken: [\n", "    topology: disaggregated"),
    (RECIPE, TARGET + "    recommended: ‸\n", "    recommended: true"),
    (RECIPE, TARGET + "    hardware:\n      ‸\n", "      gpu: "),
    (RECIPE, TARGET + "    hardware: {gpu: H‸\n", "    hardware: {gpu: H200"),
    (RECIPE, TARGET + "    workload: {type: ‸}\n", "    workload: {type: chat}"),
    (RECIPE, TARGET + "    techniques:\n      - ‸\n", "      - kv-aware-routing"),
    (RECIPE, TARGET + "    deploy:\n      asset: deploy/‸\n", "      asset: deploy/one.yaml"),
    ("catalog/index.yaml", "recipes: [one, ‸]\n", "recipes: [one, two]"),
    ("docs/m.yaml", MATRIX + "  r:\n    cells: {arm: yes, ‸}\n", "    cells: {arm: yes, x86: }"),
    ("docs/m.yaml", MATRIX + "  r:\n    cells:\n      arm: ‸\n", "      arm: partial"),
    ("docs/m.yaml", MATRIX + "  r:\n    cells:\n      arm: {status: ‸}\n", "      arm: {status: soon}"),
    ("docs/m.yaml", MATRIX + "  r: {note: ‸}\n", "  r: {note: slow}"),
    ("docs/m.yaml", MATRIX + "  r: {link: ‸}\n", "  r: {link: a.md}"),
]  # fmt: skip
NOTHING = [
    ("docs/a.md", "Prose (in brackets‸"),
    ("docs/a.md", "```\n[t](‸)\n```"),
    ("docs/a.md", "[t](https://example.org/‸)"),
    ("docs/a.md", "[t](gone.md#‸)"),
    ("deploy/one.yaml", "‸"),
    (RECIPE, TARGET + "description: ‸"),
    (RECIPE, TARGET + "# a comment ‸"),
]


async def test_what_is_offered(editor):
    editor.start(FILES)
    missed = []
    for path, typed, line in OFFERED:
        if line not in (offered := await editor.completions(path, typed)):
            missed.append((typed, offered))
        editor.close(path)
    assert missed == []


async def test_where_nothing_is_offered(editor):
    editor.start(FILES)
    assert [case for case in NOTHING if await editor.completions(*case)] == []


async def test_a_key_is_offered_once(editor):
    editor.start(FILES)
    offered = await editor.completions(RECIPE, TARGET + "‸\n")
    assert "status: " in offered and "title: " not in offered

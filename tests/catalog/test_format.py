"""Faults in a catalog's files are found at their line, and harmless variety is not."""

import pytest
from catalog.samples import AGG, CATALOG, HERON, INDEX, ROUTING, WREN, edit, findings, line_of
from hypothesis import given, settings
from hypothesis import strategies as st
from repos import Repo, open_project

from sphinx_dynamo.catalog.format.discovery import has_catalog
from sphinx_dynamo.catalog.format.loading import catalog_near
from sphinx_dynamo.catalog.format.paths import catalog_paths
from sphinx_dynamo.catalog.views.directives import catalog_view
from sphinx_dynamo.model.document import Use

INVALID, SUSPECT = "catalog-invalid", "yaml-suspect"

# The file, the text replaced, its replacement, the rule, the text on the line reported, the message.
PLANTED = [
    (HERON, "status: validated", "status: validated\ntitle: Again", "yaml-invalid", "title: Again", "duplicate key title, first given on line 2"),
    (HERON, "  name: Heron", "\tname: Heron", "yaml-invalid", "\tname", "indent with spaces"),
    (HERON, "PRIVATE note", "Lands in PR #12 soon", SUSPECT, "PR #12", "drops the rest of this text as a comment: #12 soon"),
    (HERON, "PRIVATE note", "Note: this", INVALID, "Note:", "put text that holds ': ' in quotes"),
    (HERON, "id: disagg", "id: agg # again", INVALID, "# again", "the target id agg is taken, on line 10"),
    (HERON, "id: heron", "id: egret", INVALID, "egret", "id is egret, but the file is named heron.yaml"),
    (HERON, "title: Heron 70B\n", "", INVALID, "id: heron", "this file needs title"),
    (HERON, "  deploy:\n    asset: deploy/agg/deploy.yaml\n", "", INVALID, "id: agg", "entry 1 of targets needs deploy"),
    (HERON, "  deploy:\n    asset: deploy/agg/deploy.yaml\n", "  deploy: {}\n", INVALID, "deploy: {}", "deploy needs asset"),
    (HERON, "    framework:", "    framewrok:", INVALID, "framewrok", "unknown key framewrok; did you mean framework?"),
    (HERON, "    count: 8", "    cuont: 8", SUSPECT, "cuont", "unknown key cuont; did you mean count?"),
    (HERON, "traffic:", "trafic:", SUSPECT, "trafic", "unknown key trafic; did you mean traffic?"),
    (HERON, "count: 8", "count: no", INVALID, "count: no", "hardware.count must be a whole number, not no"),
    (HERON, "count: 8", "count: 1.10", INVALID, "1.10", "must be a whole number, not 1.10"),
    (HERON, "recommended: false", "recommended: maybe", INVALID, "maybe", "must be true or false"),
    (HERON, "validated", "validatd", INVALID, "validatd", "did you mean validated?"),
    (HERON, "topology: aggregated", "topology: flat", INVALID, "flat", "must be aggregated or disaggregated, not flat"),
    (WREN, "H100/H200", "H100/H2000", SUSPECT, "H2000", "unknown gpu H2000; did you mean H200?"),
    (WREN, "vllm", "vlml", SUSPECT, "vlml", "unknown engine vlml; did you mean vllm?"),
    (HERON, "nvidia", "nvidai", SUSPECT, "nvidai", "unknown provider nvidai; did you mean nvidia?"),
    (HERON, "kv-routing", "kv-routng", SUSPECT, "kv-routng", "did you mean kv-routing?"),
    (HERON, "    summary: 540 tokens/s per GPU\n", "", INVALID, "available: true", "true, but there is no summary"),
    (HERON, "status:", "page: gone.md\nstatus:", INVALID, "gone.md", "the page gone.md does not exist"),
    (HERON, "- routing", "- routin", INVALID, "- routin", "no benchmark has the id routin; did you mean routing?"),
    (HERON, "status:", "slug: ../../x\nstatus:", INVALID, "slug", "slug must be letters and digits"),
    (HERON, "status:", "slug: wren\nstatus:", INVALID, "slug", "heron and wren would share the page name wren"),
    (HERON, "status:", "links: [{title: x, url: 'javascript:alert(1)'}]\nstatus:", INVALID, "links", "url must be a web address"),
    (HERON, AGG, "deploy/none.yaml", INVALID, "none.yaml", "deploy/none.yaml does not exist"),
    (HERON, AGG, "Deploy/agg/deploy.yaml", INVALID, "Deploy/", "does not exist"),
    (HERON, AGG, "deploy/agg/README.md", INVALID, "README", "is a page of text"),
    (HERON, AGG, "../deploy.yaml", INVALID, "../", "lies outside the repository"),
    (HERON, AGG, "/srv/deploy.yaml", INVALID, "/srv", "must be a path from the repository's root"),
    (INDEX, "- wren", "- wren\n- egret", INVALID, "egret", "egret has no file recipes/egret.yaml"),
    (INDEX, "- stealth", "- stealth\n- wren # again", INVALID, "# again", "listed twice, first on line 4"),
    (INDEX, "deferred_recipes:\n", "", INVALID, "stealth", "stealth has a deferred_reason"),
    (INDEX, "schema_version: 1", "labels: {gpus: {x: X}}", SUSPECT, "labels", "labels names gpus, which is no facet"),
    (ROUTING, "[stealth]", "[egret]", INVALID, "egret", "no recipe has the id egret"),
    (ROUTING, "id: stealth", "id: wren", INVALID, "wren", "deferred_recipe_id is wren, which is not deferred"),
    (ROUTING, "4-16", "many", INVALID, "many", "must be a number or a range such as 4-16, not many"),
]  # fmt: skip


def test_the_sample_is_sound(catalog):
    assert findings(catalog) == []


@pytest.mark.parametrize(("path", "old", "new", "rule", "marker", "message"), PLANTED)
def test_a_planted_error_is_found_once_at_its_line(catalog, path, old, new, rule, marker, message):
    edit(catalog, path, old, new)
    [finding] = findings(catalog)
    assert finding[:3] == (rule, path, line_of(catalog, path, marker))
    assert message in finding.message


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("status:", "release: 1.10\nregion: no\nstatus:"),
        ("  topology: aggregated\n", ""),
        (", count: 1", ""),
        ("{asset: deploy/wren.sh}", "{command: make serve}"),
        ("provider: qwen", "provider: brand-new-lab"),
        ("H100/H200", "B400"),
        ("H100/H200", "H100 or GB200, single node"),
        ("H100/H200", "Gaudi 3"),
        ("framework: vllm", "framework: llama.cpp"),
        ("title: Wren 8B", "title: Wren 8B # a comment"),
        ("status: experimental", "status: experimental #soon"),
        ("status:", "gaps:\nrelated_benchmarks:\nstatus:"),
    ],
)
def test_variety_is_no_fault(catalog, old, new):
    edit(catalog, WREN, old, new)
    assert findings(catalog) == []


def test_all_faults_come_at_once_with_their_columns(catalog):
    edit(catalog, HERON, "validated", "ready")
    edit(catalog, HERON, "count: 8", "count: 4")
    edit(catalog, HERON, "deploy/agg/perf.yaml", '"deploy/gone.yaml"')
    catalog.write({WREN: b"id: [wren\n", "catalog/recipes/egret.yml": CATALOG[WREN]})
    assert [finding[:4] for finding in findings(catalog)] == [
        (INVALID, "catalog/recipes/egret.yml", 1, 5),
        (INVALID, "catalog/recipes/egret.yml", 1, 5),
        (INVALID, HERON, 8, 9),
        ("catalog-drift", HERON, 14, 12),
        (INVALID, HERON, 28, 13),
        ("yaml-invalid", WREN, 2, 1),
    ]


@pytest.mark.parametrize("content", [b"", b"\n \n", b"# To do\n---\n"])
def test_an_empty_manifest(catalog, content):
    catalog.write({"deploy/disagg/deploy.yaml": content})
    assert [f.message for f in findings(catalog)] == ["deploy/disagg/deploy.yaml is empty"]


def test_a_symlink_does_not_lead_outside(catalog, tmp_path):
    (tmp_path / "elsewhere.yaml").write_text(CATALOG[AGG])
    catalog.symlink("deploy/link.yaml", "../../elsewhere.yaml")
    edit(catalog, HERON, AGG, "deploy/link.yaml")
    assert [f.message for f in findings(catalog)] == [
        "deploy/link.yaml lies outside the repository"
    ]


def test_another_recipes_page(catalog):
    catalog.write({"docs/conf.py": "", "docs/models/wren.md": "# Wren\n"})
    for path in (HERON, WREN):
        edit(catalog, path, "status:", "page: models/wren.md\nstatus:")
    assert [(f.path, f.message) for f in findings(catalog)] == [
        (HERON, "models/wren.md is the page of wren")
    ]


def test_a_broken_index_is_one_finding(catalog):
    edit(catalog, INDEX, "- wren", "- [wren")
    use = Use("recipe", "wren", frozendict(), "page.md", 1, 1)
    assert [finding[:2] for finding in findings(catalog, [use])] == [("yaml-invalid", INDEX)]


def test_a_list_of_providers_names_orders_and_limits_them(catalog):
    providers = "ranked: [qwen]\nproviders: {qwen: {name: Qwen Team}, lg: {name: LG AI Research}}\n"
    catalog.write({"catalog/providers.yaml": providers})
    assert [f.message for f in findings(catalog)] == [
        "the provider nvidia is not in catalog/providers.yaml"
    ]
    edit(catalog, HERON, "nvidia", "lg-ai-research")
    assert findings(catalog) == []
    choices = catalog_near(open_project(str(catalog.root)), "").choices("provider")
    assert choices == [("qwen", "Qwen Team"), ("lg", "LG AI Research")]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.rstrip("\n"),
    ],
)
def test_files_as_people_save_them(catalog, save):
    edit(catalog, HERON, "count: 8", "count: 4")
    edit(catalog, HERON, "acme/Heron-FP8", "acme/Other")
    edit(catalog, HERON, "PRIVATE note", "Voilà 模型 #12")
    expected = findings(catalog)
    assert len(expected) == 3
    catalog.write({path: save(catalog.read(path)).encode() for path in CATALOG})
    assert findings(catalog) == expected


def test_yml_files_anchors_and_merge_keys(catalog):
    edit(catalog, WREN, "- id: only", "- &base\n  id: only")
    catalog.write({WREN: catalog.read(WREN) + "- <<: *base\n  id: other\n"})
    for path in (INDEX, WREN):
        (catalog.root / path).rename(catalog.root / path.replace(".yaml", ".yml"))
    assert findings(catalog) == []
    project = open_project(str(catalog.root))
    targets = catalog_near(project, "").recipes.active["wren"].targets
    assert [(target.id, target.gpu_count) for target in targets] == [("only", 1), ("other", 1)]
    assert sum(path.endswith("wren.yml") for path, _ in catalog_paths(project)) == 1


def test_another_encoding_is_named(catalog):
    catalog.write({INDEX: CATALOG[INDEX].encode("utf-16")})
    assert [f.message for f in findings(catalog)] == [
        f"{INDEX} is not UTF-8 text; save it as UTF-8"
    ]


def test_other_index_files_are_no_catalog(repo):
    repo.write(
        {
            "charts/index.yaml": "apiVersion: v1\nentries: {}\n",
            "cookbook/index.yaml": "recipes: [soup]\n",
            "cookbook/recipes/soup.yaml": "serves: 4\n",
            **{f"tests/{path}": text for path, text in CATALOG.items()},
        }
    )
    assert not has_catalog(open_project(str(repo.root)))


def test_a_setting_that_names_no_catalog(repo):
    repo.write({"sphinx-dynamo.toml": 'catalog = "nowhere"\n'})
    assert [f.message for f in findings(repo)] == [
        "the setting catalog names a folder that has no index.yaml"
    ]


def test_each_page_uses_the_closest_of_several_catalogs(catalog):
    entry = "id: tea\ntitle: Tea\ntargets: [{id: cup}]\n"
    catalog.write({"shop/data/index.yaml": "recipes: [tea]\n", "shop/data/recipes/tea.yaml": entry})
    uses = [
        Use("recipe", "tea", frozendict(), path, 1, 1) for path in ("shop/README.md", "README.md")
    ]
    assert [finding.path for finding in findings(catalog, uses)] == ["README.md"]


def test_paths_are_listed_where_their_text_stands(catalog):
    catalog.write({"docs/conf.py": "", "docs/heron.md": "# Heron\n"})
    edit(catalog, HERON, "status:", "page: 'heron.md'\nstatus:")
    listed = catalog_paths(open_project(str(catalog.root)))
    assert len(listed) == 8
    for path, link in listed:
        line = catalog.read(path).split("\n")[link.line - 1]
        assert line[link.column - 1 :].startswith(link.target)
        assert link.base == ("docs" if link.target == "heron.md" else "")


JUNK = [
    "",
    "[]",
    "{}",
    "[[a]]",
    "{a: b}",
    "-1",
    "1e999",
    "nan",
    "²",
    "' '",
    "$X",
    '"a\\0.yaml"',
    "x" * 300,
    "[{id: []}]",
    "{key: spec.services}",
    "{from: deploy/wren.sh, pattern: '('}",
]


@pytest.fixture(scope="module")
def reused(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("junk"))


@settings(max_examples=120)
@given(st.data())
def test_junk_in_any_value_gives_findings_and_a_view(reused, data):
    path = data.draw(st.sampled_from([p for p in CATALOG if p.endswith(".yaml")]))
    lines = CATALOG[path].split("\n")
    number = data.draw(st.sampled_from([n for n, line in enumerate(lines) if ":" in line]))
    key, end = lines[number].partition(":")[0], number + 1
    depth = len(key) - len(key.lstrip(" -"))
    while lines[end].startswith((" " * (depth + 1), " " * depth + "- ")):
        end += 1
    lines[number:end] = [f"{key}: {data.draw(st.sampled_from(JUNK))}"]
    reused.write({**CATALOG, path: "\n".join(lines), "sphinx-dynamo.toml": 'catalog = "catalog"'})
    assert all(f.line <= reused.read(f.path).count("\n") + 1 for f in findings(reused))
    project = open_project(str(reused.root))
    shown = catalog_near(project, "")
    for entry in (*shown.recipes.active.values(), *shown.benchmarks.active.values()):
        assert catalog_view(project, Use(entry.kind, entry.id, frozendict(), "page.md", 1, 1))

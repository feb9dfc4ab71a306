"""The catalog from the command line: regions, moves and the cache."""

from catalog.samples import AGG, DISAGG, HERON, INDEX, ROUTING, WREN, edit

REGION = """
    # Quick start

    <!-- sphinx-dynamo: recipe heron target=disagg sections=commands -->
    <!-- /sphinx-dynamo -->
    """


def rules(repo):
    cached = repo.check()
    assert cached == repo.check("--no-cache")
    return [finding["rule"] for finding in cached]


def test_a_readme_quick_start_follows_its_manifest(catalog):
    assert catalog.write({"README.md": REGION}).run("generate").status == 0
    assert "svc/heron-disagg-gateway" in catalog.read("README.md")
    assert rules(catalog) == []
    edit(catalog, DISAGG, "heron-chat", "heron-bf16")
    assert rules(catalog) == ["generated-stale"]
    catalog.run("generate")
    assert '"model": "heron-bf16"' in catalog.read("README.md")


def test_a_move_mends_the_catalog(catalog):
    catalog.commit()
    assert catalog.run("mv", "deploy/agg", "deploy/single").status == 0
    assert "asset: deploy/single/deploy.yaml" in catalog.read(HERON)
    assert "perf: deploy/single/perf.yaml}" in catalog.read(ROUTING)
    assert rules(catalog) == []


def test_the_cache_follows_every_kind_of_change(catalog):
    assert rules(catalog) == []
    edit(catalog, AGG, "replicas: 2", "replicas: 3")
    assert rules(catalog) == ["catalog-drift"]
    edit(catalog, HERON, "count: 8", "count: 12")
    assert rules(catalog) == []
    catalog.write({"catalog/providers.yaml": "providers: {qwen: {name: Qwen}}\n"})
    assert rules(catalog) == ["yaml-suspect"]
    catalog.write({"deploy/wren.sh": b""})
    assert rules(catalog).count("catalog-invalid") == 2
    (catalog.root / WREN).unlink()
    edit(catalog, INDEX, "- wren\n", "")
    assert rules(catalog).count("catalog-invalid") == 1


def test_new_recipe_takes_paths_from_the_current_folder(catalog):
    run = catalog.run("new", "recipe", "egret", "--from", "agg/deploy.yaml", cwd="deploy")
    assert run.status == 0, run.err
    assert f"asset: {AGG}" in catalog.read("catalog/recipes/egret.yaml")
    assert rules(catalog) == []

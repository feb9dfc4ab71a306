"""`catalog.json`: what a site publishes about its catalog, for programs."""

import json
from collections.abc import Callable

from sphinx_dynamo.catalog.assets.reading import read_asset
from sphinx_dynamo.catalog.format.entries import Benchmark, Entry, Fields, Recipe, Target
from sphinx_dynamo.catalog.format.loading import Catalog, catalog_near
from sphinx_dynamo.catalog.pages import Page
from sphinx_dynamo.catalog.views.tables import MEASURES
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import stored

type Locate = Callable[[Entry, Target | None], str | None]


@stored
def catalog_json(project: Project, site_root: str, pages: frozendict[str, Page]) -> str:
    """`pages` hold URLs. Only named fields go out, so `gaps` and the like stay private."""

    def url(entry: Entry, target: Target | None) -> str | None:
        page = pages.get(entry.path)
        if page and target and page.has_targets:
            return f"{page.path.partition('#')[0]}#{target.anchor}"
        return page.path if page else None

    catalog = catalog_near(project, site_root)
    benchmarks = [b for b in catalog.benchmarks.active.values() if url(b, None)]
    data = {
        "schema_version": 1,
        "labels": {f: dict(catalog.choices(f)) for f in (*catalog.vocabulary.filters, "technique")},
        "recipes": [_recipe(project, catalog, r, url) for r in catalog.recipes.active.values()],
        "benchmarks": [_benchmark(catalog, benchmark, url) for benchmark in benchmarks],
    }
    return json.dumps(data, ensure_ascii=False) + "\n"


def _texts(fields: Fields, *keys: str) -> dict[str, str | None]:
    return {key.rpartition(".")[2]: fields.text(key) or None for key in keys}


def _entry(catalog: Catalog, entry: Entry, url: Locate) -> dict[str, object]:
    return {
        "id": entry.id,
        "title": entry.title,
        "url": url(entry, None),
        "model": _texts(entry, "model.name", "model.hf_id", "model.precision"),
        "related": [other.id for other in catalog.related(entry)],
    }


def _recipe(project: Project, catalog: Catalog, recipe: Recipe, url: Locate) -> dict[str, object]:
    return {
        **_entry(catalog, recipe, url),
        **_texts(recipe, "provider", "status", "description"),
        "targets": [_target(project, catalog, target, url) for target in recipe.targets],
    }


def _target(project: Project, catalog: Catalog, target: Target, url: Locate) -> dict[str, object]:
    facets = (*catalog.vocabulary.filters, "technique")
    return {
        "id": target.id,
        "url": url(target.recipe, target),
        "recommended": target.is_recommended,
        "facets": {facet: [term.key for term in catalog.terms(target, facet)] for facet in facets},
        "gpu_count": target.gpu_count,
        "hf_id": target.hf_id and target.hf_id.text,
        "served_model": read_asset(project.tree, target.text("deploy.asset")).model_to_request,
        "precision": catalog.label(target, "precision") or None,
        **_texts(target, "variant", "badge", "runtime.image", "workload.traffic", "workload.sla"),
        "deploy": target.text("deploy.asset") or None,
        "benchmark": target.text("benchmark.asset") or None,
        "results": target.result or None,
        "points": [{key: point.number(key) for key in MEASURES} for point in target.points],
    }


def _benchmark(catalog: Catalog, benchmark: Benchmark, url: Locate) -> dict[str, object]:
    return {
        **_entry(catalog, benchmark, url),
        **_texts(benchmark, "claim", "subtype", "traffic"),
        "features": benchmark.texts("features"),
        "hardware": _texts(benchmark, "hardware.gpu", "hardware.count"),
        "arms": [_texts(a, "role", "name", "deploy", "perf") for a in benchmark.records("arms")],
        "results": benchmark.result or None,
    }

"""Every finding about the catalogs, and about the directives that show them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from sphinx_dynamo.catalog.assets.reading import read_asset
from sphinx_dynamo.catalog.checks.claims import check_claims
from sphinx_dynamo.catalog.checks.typos import typos
from sphinx_dynamo.catalog.format.discovery import BENCHMARKS, RECIPES, has_catalog
from sphinx_dynamo.catalog.format.entries import Entry, Fields, Recipe, Value
from sphinx_dynamo.catalog.format.loading import Catalog, Listing, all_catalogs
from sphinx_dynamo.catalog.format.templates import template_faults
from sphinx_dynamo.catalog.pages import stated_page
from sphinx_dynamo.catalog.uses import (
    OPTIONS,
    ROLE,
    catalog_of,
    condition,
    entry_named,
    role_parts,
    sections_of,
    target_named,
)
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.model.spelling import did_you_mean
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.catalog.views.recipe_matrix import grid_axes

_PAGE_SUFFIXES = (".md", ".mdx", ".rst")
_NOT_A_RELATIVE_PATH = re.compile(r"[/\\~]|[A-Za-z][\w+.-]*:")
_YAML_CONTENT = re.compile(rb"(?:^|\r)[ \t]*(?!---|#)\S", re.M)


def check_catalogs(project: Project, uses: Sequence[Use]) -> list[Finding]:
    findings = list(_file_findings(project)) if has_catalog(project) else []
    by_page: dict[str, list[Use]] = {}
    for use in uses:
        if use.name in OPTIONS or use.name == "recipe-matrix":
            by_page.setdefault(use.page or use.path, []).append(use)
    for neighbours in by_page.values():
        for use in neighbours:
            try:
                _check_use(project, use, neighbours)
            except InputError as error:
                findings += error.findings
    return list(dict.fromkeys(findings))


def _check_use(project: Project, use: Use, neighbours: list[Use]) -> None:
    if use.name == "recipe-matrix":
        grid_axes(project, use)
        return
    catalog = catalog_of(project, use)
    if use.name == "recipe-when":
        condition(catalog, use, neighbours)
    elif use.name == ROLE:
        role_parts(catalog, use)
    else:
        if use.name == "recipe-benchmark":
            entry_named(catalog.benchmarks, use.argument, use)
        elif use.name == "recipe":
            recipe = entry_named(catalog.recipes, use.argument, use)
            if "target" in use.options:
                target_named(recipe, use.options["target"], use)
        sections_of(use)


@stored
def _file_findings(project: Project) -> list[Finding]:
    findings: list[Finding] = []
    fault_of = cache(partial(asset_fault, project.tree))  # targets share their benchmark jobs
    for catalog in all_catalogs(project):
        findings += [*catalog.problems, *typos(catalog), *_relations(catalog)]
        findings += _index_faults(project, catalog.recipes)
        findings += _index_faults(project, catalog.benchmarks)
        entries: list[Entry] = [*catalog.recipes.entries.values()]
        entries += catalog.benchmarks.entries.values()
        findings += _pages(project, entries)
        for entry in entries:
            findings += _results(entry, "results")
            for asset, is_deployed in entry.assets:
                if complaint := fault_of(asset.text, is_deployed):
                    findings.append(asset.finding(f"{asset.text} {complaint}"))
        for recipe in catalog.recipes.entries.values():
            findings += _targets(recipe)
        findings += template_faults(catalog)
    findings += [result for result in check_claims(project) if isinstance(result, Finding)]
    return sorted(dict.fromkeys(findings), key=lambda finding: finding[1:4])


def _index_faults[E: Entry](project: Project, listing: Listing[E]) -> Iterator[Finding]:
    """Where an index and the files beside it disagree."""
    index, kind = listing.index, listing.kind
    if index.path and not project.tree.kind(index.path):
        setting = "catalog" if kind == RECIPES else BENCHMARKS
        message = f"the setting {setting} names a folder that has no index.yaml"
        yield Place(index.path).finding("catalog-invalid", message, index.path)
        return
    yield from listing.problems
    active = index.values(kind)
    listed: dict[str, Value] = {}
    names = [*active, *index.values(f"deferred_{kind}")]
    unlisted = listing.entries.keys() - {name.text for name in names}
    for name in sorted(names, key=lambda name: name.place):
        if (first := listed.setdefault(name.text, name)) is not name:
            yield name.finding(f"{name.text} is listed twice, first on line {first.place.line}")
        elif name.text not in listing.entries:
            hint = did_you_mean(name.text, unlisted)
            yield name.finding(f"{name.text} has no file {kind}/{name.text}.yaml{hint}")
    for name in active:
        if name.text in listing.entries and listing.entries[name.text].text("deferred_reason"):
            yield name.finding(
                f"{name.text} has a deferred_reason; list it under deferred_{kind}, or drop that"
            )
    slugs: dict[str, Entry] = {}
    for entry in listing.entries.values():
        stated = entry.value("id")
        if stated and stated.text != entry.id:
            message = f"id is {stated.text}, but the file is named {paths.name(entry.path)}"
            yield stated.finding(message, fix=entry.id)
        if entry.id in unlisted and listing.is_readable:
            message = f"{entry.id} is not listed in {index.path}"
            yield Value(entry.id, stated.place if stated else Place(entry.path)).finding(message)
        other = slugs.setdefault(entry.slug.casefold(), entry)
        if other is not entry and (slug := entry.value("slug") or other.value("slug") or stated):
            yield slug.finding(f"{other.id} and {entry.id} would share the page name {entry.slug}")


def _relations(catalog: Catalog) -> Iterator[Finding]:
    recipes, benchmarks = catalog.recipes, catalog.benchmarks
    for recipe in recipes.entries.values():
        yield from _references(recipe.values("related_benchmarks"), benchmarks)
    for benchmark in benchmarks.entries.values():
        candidates = benchmark.values("promotion_candidate.deferred_recipe_id")
        yield from _references(benchmark.values("related_recipes") + candidates, recipes)
        for name in candidates:
            if name.text in recipes.active:
                yield name.finding(f"deferred_recipe_id is {name.text}, which is not deferred")


def _references[E: Entry](names: list[Value], listing: Listing[E]) -> Iterator[Finding]:
    for name in names:
        if name.text not in listing.entries:
            hint = did_you_mean(name.text, listing.entries)
            hint += "" if listing.index.path else f"; no catalog of {listing.kind} was found"
            yield name.finding(f"no {listing.kind.removesuffix('s')} has the id {name.text}{hint}")


def _pages(project: Project, entries: list[Entry]) -> Iterator[Finding]:
    owners: dict[str, Entry] = {}
    recipe_ids = {entry.id for entry in entries if isinstance(entry, Recipe)}

    def stem(entry: Entry) -> str:
        return paths.without_suffix(paths.name(entry.text("page")))

    # Of two entries with one page, the one that the page is named after is right.
    for entry in sorted(entries, key=lambda entry: stem(entry) not in (entry.id, entry.slug)):
        page, path = entry.value("page"), stated_page(project, entry)
        if not page or path is None:
            continue
        owner = owners.setdefault(path, entry).id
        if isinstance(entry, Recipe) and stem(entry) in recipe_ids and stem(entry) != entry.slug:
            owner = stem(entry)
        if paths.is_outside(path):
            yield page.finding(f"{page.text} lies outside the repository")
        elif project.tree.kind(path) != "file":
            yield page.finding(f"the page {page.text} does not exist (looked for {path})")
        elif owner != entry.id:
            yield page.finding(f"{page.text} is the page of {owner}")


def _targets(recipe: Recipe) -> Iterator[Finding]:
    first: dict[str, Value] = {}
    for target in recipe.written_targets:
        name = target.value("id")
        if name and (other := first.setdefault(target.anchor, name)) is not name:
            yield name.finding(f"the target id {name.text} is taken, on line {other.place.line}")
        yield from _results(target, "expected_performance")


def _results(fields: Fields, key: str) -> Iterator[Finding]:
    has_content = fields.flat.get(f"{key}.summary") or fields.flat.get(f"{key}.points")
    if fields.is_true(f"{key}.available") and not has_content:
        for flag in fields.values(f"{key}.available"):
            yield flag.finding(f"{key}.available is true, but there is no summary")


def asset_fault(tree: Tree, asset: str, is_deployed: bool) -> str | None:
    """What is wrong with a path that an entry names, as the end of a sentence."""
    path = paths.join("", asset)
    if _NOT_A_RELATIVE_PATH.match(asset):
        return "must be a path from the repository's root"
    if paths.is_outside(tree.real(path)):
        return "lies outside the repository"
    kind = tree.kind(path)
    if kind is None:
        hint = "; write paths with /" if "\\" in asset else ""
        return None if tree.in_submodule(path) else f"does not exist{hint}"
    if is_deployed and (paths.suffix(path) in _PAGE_SUFFIXES or paths.name(path) == "README"):
        return "is a page of text, not something to deploy"
    if kind == "folder" or (is_deployed and read_asset(tree, asset).kind):
        return None
    try:
        content = tree.read_bytes(path).removeprefix(b"\xef\xbb\xbf")
    except InputError:  # too large to be empty, or left out of a sparse checkout
        return None
    is_manifest = is_deployed and paths.suffix(path) in YAML_SUFFIXES
    return (
        None if (_YAML_CONTENT.search(content) if is_manifest else content.strip()) else "is empty"
    )

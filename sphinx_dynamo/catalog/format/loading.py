"""Reads a catalog: its index, its recipes, and the benchmarks that go with them."""

from collections.abc import Iterator
from functools import cached_property

from sphinx_dynamo.catalog.format.discovery import (
    BENCHMARKS,
    RECIPES,
    closest,
    entry_files,
    index_files,
)
from sphinx_dynamo.catalog.format.entries import (
    Benchmark,
    Entry,
    Fields,
    Recipe,
    Target,
)
from sphinx_dynamo.catalog.format.files import ParsedFile, parse_file
from sphinx_dynamo.catalog.format.vocabulary import (
    FACETS,
    Term,
    Vocabulary,
    key_of,
    natural_order,
    written,
)
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Finding, Place
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import query


class Listing[E: Entry]:
    """One index, and the entries of one kind in the folder beside it."""

    def __init__(self, project: Project, index: str, kind: str, entry_type: type[E]) -> None:
        self.kind = kind
        self.problems: list[Finding] = []
        self.index = Fields(
            index, _read(project, index, "Index", self.problems).flat if index else {}
        )
        self.is_readable = not index or bool(self.index.flat) or not self.problems
        self.entries: dict[str, E] = {}
        for path in entry_files(project, index, kind) if index else ():
            parsed = _read(project, path, entry_type.__name__, self.problems)
            entry = entry_type(path, parsed.flat, parsed.sources)
            if (first := self.entries.setdefault(entry.id, entry)) is not entry:
                message = f"{paths.name(first.path)} has the same id; keep one of the two files"
                self.problems.append(Place(path).finding("catalog-invalid", message, entry.id))
        self.deferred = set(self.index.texts(f"deferred_{kind}"))
        self.deferred.update(e.id for e in self.entries.values() if e.text("deferred_reason"))
        self.active = {
            name: self.entries[name]
            for name in self.index.texts(kind)
            if name in self.entries and name not in self.deferred
        }


class Catalog:
    def __init__(self, project: Project, recipe_index: str, benchmark_index: str) -> None:
        """Either index may be "", for none."""
        self.recipes = Listing(project, recipe_index, RECIPES, Recipe)
        self.benchmarks = Listing(project, benchmark_index, BENCHMARKS, Benchmark)
        self.problems: list[Finding] = []
        beside = (paths.join(paths.parent(recipe_index), "providers" + s) for s in YAML_SUFFIXES)
        path = next(filter(project.tree.kind, beside), "") if recipe_index else ""
        providers = _read(project, path, "Providers", self.problems).flat if path else {}
        self.providers = Fields(path, providers)
        self.vocabulary = Vocabulary(self.recipes.index, self.providers)
        self._labels: dict[str, dict[str, str]] = {}

    @cached_property
    def targets(self) -> list[Target]:
        """The published targets, in the index's order."""
        return [target for recipe in self.recipes.active.values() for target in recipe.targets]

    @cached_property
    def facets(self) -> list[str]:
        """The names by which a directive can choose targets: also any key that an entry has."""
        keys = {
            key: None
            for target in self.targets
            for fields in (target, target.recipe)
            for key in fields.flat
        }
        unpublished = ("gaps", "targets", "maintainer", "expected_performance.", "commands.")
        own = (key for key in keys if not key.startswith(unpublished))
        return list(dict.fromkeys([*FACETS, *self.vocabulary.filters, *own]))

    @cached_property
    def measured(self) -> dict[str, dict[str, None]]:
        """The assets that each benchmark job is run against, in recipes and in benchmarks."""
        recipes, benchmarks = self.recipes.entries.values(), self.benchmarks.entries.values()
        pairs = [
            (t.text("benchmark.asset"), t.text("deploy.asset")) for r in recipes for t in r.targets
        ]
        pairs += [(a.text("perf"), a.text("deploy")) for b in benchmarks for a in b.records("arms")]
        measured: dict[str, dict[str, None]] = {}
        for job, asset in pairs:
            measured.setdefault(job, {})[asset] = None
        return measured

    def labels(self, facet: str) -> dict[str, str]:
        """The published values of a facet, by key. The first spelling of one labels them all."""
        if facet not in self._labels:
            labels = self._labels[facet] = {}
            for target in self.targets:
                for key, label in self._as_spelt(target, facet):
                    labels.setdefault(key, label)
        return self._labels[facet]

    def choices(self, facet: str) -> list[Term]:
        """The published values of a facet, in the order in which to offer them."""
        terms = [Term(*item) for item in self.labels(facet).items()]
        if facet in ("model", "recipe"):
            return terms
        ranked = self.providers.texts("ranked") if facet == "provider" else []
        ranks = {key_of(name): rank for rank, name in enumerate(ranked)}
        return sorted(terms, key=lambda t: (ranks.get(t.key, len(ranks)), natural_order(t.label)))

    def terms(self, target: Target, facet: str) -> list[Term]:
        labels = self.labels(facet)
        spelt = dict(self._as_spelt(target, facet))
        return [Term(key, labels.get(key, label)) for key, label in spelt.items()]

    def label(self, target: Target, facet: str) -> str:
        return " / ".join(term.label for term in self.terms(target, facet))

    def related(self, entry: Entry) -> list[Entry]:
        """A recipe's published benchmarks, or the reverse. Either side may state the link."""
        return list(self._relations.get(entry.path, {}).values())

    @cached_property
    def _relations(self) -> dict[str, dict[str, Entry]]:
        recipes, benchmarks = self.recipes.active, self.benchmarks.active
        pairs = [(r.id, name) for r in recipes.values() for name in r.texts("related_benchmarks")]
        pairs += [(name, b.id) for b in benchmarks.values() for name in b.texts("related_recipes")]
        relations: dict[str, dict[str, Entry]] = {}
        for recipe, benchmark in pairs:
            if recipe in recipes and benchmark in benchmarks:
                relations.setdefault(recipes[recipe].path, {})[benchmark] = benchmarks[benchmark]
                relations.setdefault(benchmarks[benchmark].path, {})[recipe] = recipes[recipe]
        return relations

    def _as_spelt(self, target: Target, facet: str) -> Iterator[Term]:
        for value in written(target, facet):
            yield from self.vocabulary.terms(facet, value.text)


@query
def catalog_near(project: Project, path: str) -> Catalog:
    """The catalog that a page at `path` means: in a repository with several, the closest."""
    recipes = _recipes_near(project, path)
    own = [i for i in index_files(project, BENCHMARKS) if _recipes_near(project, i) == recipes]
    return _catalog(project, recipes, closest(own, recipes or path) or "")


def all_catalogs(project: Project) -> list[Catalog]:
    catalogs = [catalog_near(project, index) for index in index_files(project, RECIPES)]
    paired = {catalog.benchmarks.index.path for catalog in catalogs}
    return catalogs + [
        _catalog(project, _recipes_near(project, index), index)
        for index in index_files(project, BENCHMARKS)
        if index not in paired
    ]


def _recipes_near(project: Project, path: str) -> str:
    return closest(index_files(project, RECIPES), path) or ""


@query
def _catalog(project: Project, recipe_index: str, benchmark_index: str) -> Catalog:
    return Catalog(project, recipe_index, benchmark_index)


def _read(project: Project, path: str, model: str, problems: list[Finding]) -> ParsedFile:
    parsed = parse_file(project.tree, project.tree.real(path), model)
    problems += parsed.problems
    return parsed

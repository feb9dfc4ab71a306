"""Refuses data from which a region would come out wrong or incomplete.

A built page may show a gap for one build. A region is committed, so its gap would stay.
"""

from collections.abc import Iterable, Iterator, Set

from sphinx_dynamo.matrix.reader import read_matrix
from sphinx_dynamo.matrix.uses import require_file
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import ERROR, Finding, InputError
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES
from sphinx_dynamo.project import Project
from sphinx_dynamo.regions.marks import INVALID
from sphinx_dynamo.workspace.cache import query
from sphinx_dynamo.workspace.tree import Tree
from sphinx_dynamo.workspace.working_tree import WorkingTree
lazy from sphinx_dynamo.catalog.assets.reading import read_asset
lazy from sphinx_dynamo.catalog.format.entries import Entry
lazy from sphinx_dynamo.catalog.format.loading import Catalog, catalog_near
lazy from sphinx_dynamo.catalog.uses import catalog_of


def require_sound_matrix(project: Project, use: Use) -> None:
    """Raises InputError with the errors of the matrix that `use` shows."""
    _refuse(_errors(read_matrix(project, require_file(project, use)).findings))


def require_sound_catalog(project: Project, use: Use) -> None:
    """Raises InputError unless the catalog, and the assets that `use` shows, can all be read."""
    catalog = catalog_of(project, use)
    _refuse(_catalog_errors(project, paths.parent(use.path)))
    listing = catalog.benchmarks if use.name == "recipe-benchmark" else catalog.recipes
    shows_one = use.name in ("recipe", "recipe-benchmark")
    shown: list[Entry | None] = [listing.active.get(use.argument)]
    for entry in filter(None, shown if shows_one else listing.active.values()):
        _refuse(_asset_faults(project.tree, entry, use))


def not_checked_out(use: Use, path: str) -> Finding:
    message = (
        f"this region needs {path}, which is not checked out; "
        "add it with git sparse-checkout add, or git submodule update --init"
    )
    return use.place.finding("file-unreadable", message, path)


def _refuse(findings: Iterable[Finding]) -> None:
    if found := list(findings):
        raise InputError(*found)


def _errors(findings: Iterable[Finding]) -> list[Finding]:
    """The findings that are errors by default: no setting makes broken data fit to be written."""
    return [
        finding
        for finding in findings
        if (finding.level or ERROR) == ERROR and finding.rule != "yaml-suspect"
    ]


@query
def _catalog_errors(project: Project, folder: str) -> list[Finding]:
    """Any published entry can show in any region, as a related one."""
    catalog: Catalog = catalog_near(project, paths.join(folder, "page"))
    findings = list(catalog.problems)
    for listing in (catalog.recipes, catalog.benchmarks):
        published = {listing.index.path, *(entry.path for entry in listing.active.values())}
        published |= set(map(project.tree.real, published))
        findings += (finding for finding in listing.problems if finding.path in published)
        for name in listing.index.values(listing.kind):
            if name.text not in listing.entries:
                findings.append(name.finding(f"{name.text} has no file"))
    return _errors(findings)


def _asset_faults(tree: Tree, entry: Entry, use: Use) -> Iterator[Finding]:
    for asset, _ in entry.assets:
        path = tree.real(paths.join("", asset.text))
        if tree.kind(path) is None:
            is_absent = tree.in_submodule(path)
            missing = asset.finding(f"{asset.text} does not exist")
            yield not_checked_out(use, path) if is_absent else missing
        elif path in _absent(tree):
            yield not_checked_out(use, path)
        elif neighbour := _absent_yaml(tree).get(path.partition("/")[0]):
            yield not_checked_out(use, neighbour)  # an asset may build on the files near it
        else:
            for fault in read_asset(tree, asset.text).faults:
                message = f"this region cannot be filled: {path}:{fault.line} has {fault.text}"
                yield use.place.finding(INVALID, message, path)


@query
def _absent_yaml(tree: Tree) -> dict[str, str]:
    """For each top-level folder, a YAML file in it that a sparse checkout leaves out."""
    absent = sorted(path for path in _absent(tree) if path.endswith(YAML_SUFFIXES))
    return {path.partition("/")[0]: path for path in reversed(absent)}


def _absent(tree: Tree) -> Set[str]:
    return tree.absent if isinstance(tree, WorkingTree) else frozenset()

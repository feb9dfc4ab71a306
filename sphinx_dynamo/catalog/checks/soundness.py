"""Whether the data that a directive shows is whole, as it must be for a committed copy."""

from collections.abc import Iterator

from sphinx_dynamo.catalog.assets.manifest import read_manifest
from sphinx_dynamo.catalog.format.entries import Entry
from sphinx_dynamo.catalog.uses import catalog_of
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import Finding, InputError
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.tree import Tree


def require_sound_catalog(project: Project, use: Use) -> None:
    """Raises InputError if a file that the use shows is broken, absent or unreadable."""
    catalog = catalog_of(project, use)
    listing = catalog.benchmarks if use.name == "recipe-benchmark" else catalog.recipes
    shows_one = use.name in ("recipe", "recipe-benchmark")
    listed = listing.index.values(listing.kind)
    names = [name for name in listed if not shows_one or name.text == use.argument]
    entries = [listing.entries[name.text] for name in names if name.text in listing.entries]
    files = {listing.index.path, catalog.providers.path, *(entry.path for entry in entries)}
    files = set(map(project.tree.real, files))
    problems = (*catalog.problems, *listing.problems)
    faults = [found for found in problems if found.path in files and found.rule != "yaml-suspect"]
    faults += [
        name.finding(f"{name.text} has no file {listing.kind}/{name.text}.yaml")
        for name in names
        if name.text not in listing.entries
    ]
    for entry in entries if shows_one else ():
        faults += _asset_faults(project.tree, entry)
    if faults:
        raise InputError(*faults)


def _asset_faults(tree: Tree, entry: Entry) -> Iterator[Finding]:
    for asset, _ in entry.assets():
        path = paths.join("", asset.text)
        kind = tree.kind(path)
        if kind is None:
            yield asset.finding(f"{asset.text} does not exist")
            continue
        try:
            for file in tree.files_under(tree.real(path)) if kind == "folder" else [path]:
                if paths.suffix(file) in (".yaml", ".yml") or file == path:
                    tree.read_bytes(file)
        except InputError as error:
            yield asset.finding(error.findings[0].message)
        for fault in read_manifest(tree, asset.text).faults:
            yield asset.finding(f"{asset.text}:{fault.line} has {fault.text}")

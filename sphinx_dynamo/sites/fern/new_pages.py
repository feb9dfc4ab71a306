"""Adds a page to a Fern site's navigation."""

from collections.abc import Collection, Iterator

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import LinkKind
from sphinx_dynamo.model.finding import Edit, UsageError
from sphinx_dynamo.parsing.yaml.editing import insert_mapping, scalar
from sphinx_dynamo.parsing.yaml.loader import Items, Table, load_yaml
from sphinx_dynamo.sites.fern.sources import FernSources

_LISTS = ("navigation", "layout", "variants", "contents")


def navigation_entry(
    site: FernSources, page: str, title: str, siblings: Collection[str]
) -> list[Edit]:
    """List a page after the last of `siblings`, or else at the end of the first navigation."""
    files = [file for file, link in site.walk().links if link.kind == LinkKind.TOCTREE]
    for file in dict.fromkeys([*files, site.config_file]):
        root, folder = load_yaml(site.project.tree, file), paths.parent(file)
        entries = [
            (items, n, e)
            for items in _page_lists(root)
            for n, e in enumerate(items)
            if isinstance(e, Table)
        ]
        if any(
            e.text("folder") and paths.is_under(page, paths.join(folder, e.text("folder") or ""))
            for *_, e in entries
        ):
            return []  # a folder node lists whatever it holds
        beside = [x for x in entries if paths.join(folder, x[2].text("path") or "") in siblings]
        beside.sort(key=lambda x: ("page" in x[2], x[2].place))
        outermost = min(entries, key=lambda x: (x[2].place.column, -x[2].place.line), default=None)
        if neighbour := (beside[-1] if beside else outermost):
            fields = {"page": scalar(title), "path": scalar(paths.relative(page, folder))}
            return [
                insert_mapping(
                    site.project.tree.read_text(file), neighbour[0], neighbour[1] + 1, fields
                )
            ]
    raise UsageError(f"{site.config_file} has no navigation in which to list {page}")


def _page_lists(node: object) -> Iterator[Items]:
    """The lists that may hold a page: not those of tabs or variants."""
    for key in _LISTS:
        items = node.get(key) if isinstance(node, Table) else None
        if isinstance(items, Items):
            if not any(
                isinstance(item, Table) and ("tab" in item or key == "variants") for item in items
            ):
                yield items
            for item in items:
                yield from _page_lists(item)

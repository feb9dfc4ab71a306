"""Finds the versions that a pin governs."""

import re
from bisect import bisect_right
from typing import NamedTuple

from sphinx_dynamo.catalog.format.discovery import has_catalog
from sphinx_dynamo.links.sources import site_sources, summary
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import NOTEBOOK
from sphinx_dynamo.model.finding import InputError, Place
from sphinx_dynamo.model.pins import VERSION, Pin, longest_literal, occurrences
from sphinx_dynamo.model.settings import SETTINGS_FILE
from sphinx_dynamo.parsing import past
from sphinx_dynamo.parsing.documents import document
from sphinx_dynamo.parsing.markup.scan import dialect_of
from sphinx_dynamo.parsing.settings import setting_place
from sphinx_dynamo.parsing.values.sources import Source, read_value
from sphinx_dynamo.regions.lines import is_generated
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.search import files_holding
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.catalog.format.loading import all_catalogs


class PinnedVersion(NamedTuple):
    place: Place
    text: str
    word: str
    """All that the pattern matched."""
    pattern: str


class NotAVersion(Exception):
    """A pin's value is one that `{}` could not find again once it was written."""


def pin_value(tree: Tree, pin: Pin) -> str:
    """A pin's version, perhaps with a `v` before it. Raises SourceError and NotAVersion."""
    value = read_value(tree, Source(*pin.source)).text if pin.source else pin.value or ""
    if not re.fullmatch(f"v?{VERSION}", value := value.strip()):
        raise NotAVersion(
            f"the pin {pin.name} has the value {value}, which is not a version such as 1.3.0 or "
            "1.3.0rc2, so nothing is compared with it"
        )
    return value


def pin_place(docs: Docs, pin: Pin, text: str) -> Place:
    """The line of the settings where a text of a pin stands, or else its name."""
    tree = docs.project.tree
    confs = (site.config_file for site in docs.sites if site.config_file.endswith(".py"))
    start = setting_place("pins", tree, next(confs, ""))
    lines = tree.read_text(start.path).split("\n") if tree.kind(start.path) else []
    name = re.compile(rf"""name["']?\s*[=:]\s*["']{re.escape(pin.name)}["']""")
    numbers = range(start.line, len(lines) + 1)
    named = next((n for n in numbers if name.search(lines[n - 1])), start.line)
    holding = (n for n in range(named, len(lines) + 1) if text in lines[n - 1])
    return Place(start.path, next(holding, named))


def pinned_files(docs: Docs, pin: Pin) -> dict[str, str | None]:
    """The files that may hold a pin's patterns, each with its dialect if it is markup."""
    project, pages = docs.project, _pages(docs)
    if pin.files is None:
        files = set(pages)
    else:
        literals = tuple(map(longest_literal, pin.patterns))
        listed = files_holding(project.disk, literals) if project.disk.git else project.tree.files
        files = {file for file in (*listed, *pages) if paths.matches(file, pin.files)}
    groups = _catalog_groups(docs) if pin.files else []
    for group in groups:
        if any(paths.matches(file, pin.excepted) for file in group):
            files -= group
        elif any(paths.matches(file, pin.files or ()) for file in group):
            files |= group
    files -= {SETTINGS_FILE, project.settings.baseline, *(s.settings.baseline for s in docs.sites)}
    return {
        file: pages.get(file) or dialect_of(file)
        for file in sorted(files)
        if file not in project.tree.symlinks
        and not paths.matches(file, pin.excepted + project.settings.exclude)
        and not past.is_release_record(file)
    }


@stored
def pinned_versions(
    tree: Tree, file: str, dialect: str | None, patterns: tuple[str, ...], value: str
) -> list[PinnedVersion]:
    """What the patterns find in a file, outside its generated regions and its release notes."""
    try:
        text = re.sub(r"\r\n?", "\n", tree.read_text(file))
    except InputError:
        return []  # the link rules report an unreadable page, and other files may be binary
    matches = [
        (each, pattern) for pattern in patterns for each in occurrences(pattern, text, value)
    ]
    if not matches:
        return []
    starts, found = [0, *(match.end() for match in re.finditer("\n", text))], []
    page = document(tree, file, dialect) if dialect and dialect != NOTEBOOK else None
    for (offset, version, word), pattern in matches:
        line = bisect_right(starts, offset)
        if page is None or not (
            is_generated(page, line)
            or any(map(past.is_release_title, past.titles_above(page.headings, line)))
        ):
            place = Place(file, line, offset - starts[line - 1] + 1)
            found.append(PinnedVersion(place, version, word, pattern))
    return found


@stored
def _pages(docs: Docs) -> dict[str, str | None]:
    """The dialect of each page and README. A build finds the same files as `check`."""
    pages: dict[str, str | None] = {file: dialect_of(file) for file in docs.host.drafts()}
    for adapter in docs.adapters:
        for source in site_sources(docs, adapter):
            excerpts = summary(docs, source).excerpts
            pages.update((part.file, part.dialect or None) for part in excerpts)
    return {file: dialect for file, dialect in pages.items() if docs.project.tree.is_listed(file)}


@stored
def _catalog_groups(docs: Docs) -> list[set[str]]:
    """The sets of recipes and manifests that must name the same images."""
    tree, groups = docs.project.tree, dict[str, set[str]]()
    for catalog in all_catalogs(docs.project) if has_catalog(docs.project) else ():
        for recipe in catalog.recipes.entries.values():
            assets = (paths.join("", asset.text) for asset, is_run in recipe.assets if is_run)
            own = {recipe.path, *(f for a in assets for f in tree.files_under(a) or [a] if a)}
            group = own.union(*(groups.get(file, ()) for file in own))
            groups.update(dict.fromkeys(group, group))
    return list({min(group): group for group in groups.values()}.values())

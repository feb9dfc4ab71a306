"""What stands at the cursor, where it leads, and what leads to it."""

import re
from typing import NamedTuple

from sphinx_dynamo.catalog.format.loading import catalog_near
from sphinx_dynamo.engine.all_links import all_links
from sphinx_dynamo.links.lookup import INDEX_NAMES
from sphinx_dynamo.links.outcome import FILE, FOLDER, PAGE, Outcome, Resolved
from sphinx_dynamo.links.sources import all_sources, all_uses, summary
from sphinx_dynamo.matrix.uses import files_named
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Heading, LinkKind, Use
from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.model.site_index import Anchors, Origin, SiteIndex
from sphinx_dynamo.parsing.markup.scan import dialect_of
from sphinx_dynamo.parsing.markup.slugs import Numbering, docutils_id, github_slug
from sphinx_dynamo.server.positions import Positions
from sphinx_dynamo.sites.docs import Docs


class Context(NamedTuple):
    """How a file is read: on the first page that shows it, or else on the repository's host."""

    origin: Origin
    site: SiteIndex
    dialect: str


class Section(NamedTuple):
    file: str
    heading: Heading
    fragments: list[str]
    """Each one that leads to the heading. The first is the one to write."""


def context_of(docs: Docs, path: str) -> Context | None:
    """None for a file that is not markup."""
    for source in all_sources(docs):
        for excerpt in summary(docs, source).excerpts:
            if excerpt.file == path:
                site = source.adapter.site_index()
                return Context(Origin(path, source.page, site), site, excerpt.dialect)
    dialect = dialect_of(path)
    return Context(Origin(path, "", docs.host), docs.host, dialect) if dialect else None


def link_place(resolved: Resolved) -> Place:
    return Place(resolved.origin.file, resolved.link.line, resolved.link.column)


def link_at(docs: Docs, place: Place) -> Resolved | None:
    """The link whose target holds the cursor, or else the next one on its line."""
    on_line = [
        resolved
        for resolved in all_links(docs)
        if resolved.origin.file == place.path
        and resolved.link.line <= place.line
        and place[1:] <= link_place(resolved).after(resolved.link.target)
    ]
    return min(on_line, key=link_place, default=None)


def site_showing(docs: Docs, outcome: Outcome) -> SiteIndex:
    """The site whose ids a link's fragment is looked up in."""
    sites = docs.sites if outcome.kind == PAGE else ()
    return next((site for site in sites if outcome.path in site.pages), docs.host)


def sections(docs: Docs, site: SiteIndex, page: str) -> list[Section]:
    """The headings that a page shows, with those of the files that it includes."""
    real = docs.project.tree.real(page)
    source = next((s for s in site.sources() if s.page == page), None)
    if source:
        parts = [
            (part.file, heading)
            for part in site.read(source).excerpts
            for heading in docs.project.document(part.file, part.dialect).headings
            if part.holds(heading.line)
        ]
    else:
        dialect = dialect_of(real)
        parts = (
            [(real, h) for h in docs.project.document(real, dialect).headings] if dialect else []
        )
    return _with_fragments(parts, site.anchors(page))


def _with_fragments(headings: list[tuple[str, Heading]], anchors: Anchors) -> list[Section]:
    spellings: dict[str, list[str]] = {}
    for fragment, name in anchors.ids.items():
        spellings.setdefault(name, []).append(fragment)
    found, numbering, taken = [], Numbering(), set[str]()
    for file, heading in headings:
        own = heading.explicit_id, numbering.unique(github_slug(heading.text))
        own_ids = [name for name in (*own, docutils_id(heading.text)) if name in anchors.ids]
        aliases = [alias for name in own_ids for alias in spellings[anchors.ids[name]]]
        # A repeated title shares its id with the first, but has a numbered slug of its own.
        unnumbered = [a for a in aliases if not re.fullmatch(rf"{re.escape(own[1])}-\d+", a)]
        fragments = [name for name in dict.fromkeys(own_ids + unnumbered) if name not in taken]
        taken.update(fragments)
        found.append(Section(file, heading, fragments))
    return found


def section_of(found: list[Section], resolved: Resolved) -> Section | None:
    """The section that a link leads to, among those of the page that it names."""
    address = resolved.outcome.address
    for fragment in (address.fragment if address else "", resolved.outcome.fragment):
        for section in found:
            if fragment in section.fragments:
                return section
    return None


def definition(docs: Docs, positions: Positions, place: Place) -> Place | None:
    """Where the link, recipe or matrix that is named at a place stands."""
    resolved = link_at(docs, place)
    if resolved is None:
        uses = (use for use in all_uses(docs) if use.place[:2] == place[:2])
        return next((Place(file) for use in uses if (file := _data_file(docs, use))), None)
    outcome, tree = resolved.outcome, docs.project.tree
    path = tree.real(outcome.path)
    if outcome.kind == FOLDER:
        path = next(filter(tree.kind, (paths.join(path, name) for name in INDEX_NAMES)), path)
    if outcome.kind not in (PAGE, FILE, FOLDER) or tree.kind(path) != "file":
        return None
    if not outcome.fragment:
        return Place(path)
    page = outcome.path if outcome.kind == PAGE else path
    if section := section_of(sections(docs, site_showing(docs, outcome), page), resolved):
        return Place(section.file, section.heading.line)
    if outcome.kind == FILE and (lines := re.match(r"L(\d{1,9})", outcome.fragment)):
        return Place(path, int(lines[1]))
    return Place(path, _line_of_id(positions.lines(path), outcome.fragment))


def _line_of_id(lines: list[str], name: str) -> int:
    """The line that defines a label or an HTML id. The scanners keep no place for those."""
    defined = re.compile(r"""^\s*\((.+)\)=|^\s*\.\. _(.+):|\b(?:id|name)(?:=["']|: )([^"']+)""")
    for number, line in enumerate(lines, 1):
        for match in defined.finditer(line):
            if name in (text := match[match.lastindex or 0], docutils_id(text)):
                return number
    return 1


def _data_file(docs: Docs, use: Use) -> str | None:
    """The YAML file that a directive or role shows."""
    for _, file in files_named(docs.project, [use]):
        return file.path
    if "recipe" not in use.name:
        return None
    catalog = catalog_near(docs.project, use.site or use.path)
    listing = catalog.benchmarks if use.name == "recipe-benchmark" else catalog.recipes
    entry = listing.entries.get(use.argument.rpartition("<")[2].rstrip(">").partition("#")[0])
    return entry.path if entry else listing.index.path or None


def links_to(docs: Docs, path: str) -> list[Resolved]:
    real = docs.project.tree.real
    return [
        resolved
        for resolved in all_links(docs)
        if resolved.outcome.kind in (PAGE, FILE)
        and resolved.link.kind != LinkKind.REFERENCE
        and real(resolved.outcome.path) == path
    ]


def references(docs: Docs, place: Place) -> list[tuple[Place, str]]:
    """The place and text of each link to the heading on a line; on any other, to its file."""
    links, context = links_to(docs, place.path), context_of(docs, place.path)
    headings = docs.project.document(place.path, context.dialect).headings if context else []
    is_titled = bool(headings) and headings[0].level == 1  # the title stands for the page
    if any(heading.line == place.line for heading in headings[is_titled:]):
        links = [link for link, _ in links_to_heading(docs, place)]
    found = {link_place(resolved): resolved.link.target for resolved in links}
    if not headings:
        found |= {use.place: "" for use in all_uses(docs) if _data_file(docs, use) == place.path}
    return sorted(found.items())


def links_to_heading(docs: Docs, place: Place) -> list[tuple[Resolved, Section]]:
    """The links to the heading on a line, through any page that shows it."""
    return [
        (resolved, section)
        for resolved, section in links_to_sections(docs, place.path)
        if (section.file, section.heading.line) == place[:2]
    ]


def pages_showing(docs: Docs, path: str) -> set[str]:
    return {
        source.page
        for source in all_sources(docs)
        if any(part.file == path for part in summary(docs, source).excerpts)
    }


def links_to_sections(docs: Docs, path: str) -> list[tuple[Resolved, Section]]:
    """Each link to a heading of a page that shows the file, with that heading's section."""
    pages = {path} | pages_showing(docs, path)
    outlines: dict[tuple[SiteIndex, str], list[Section]] = {}
    found = []
    for resolved in all_links(docs):
        outcome = resolved.outcome
        if outcome.fragment and outcome.path in pages and outcome.finding is None:
            key = site_showing(docs, outcome), outcome.path
            if key not in outlines:
                outlines[key] = sections(docs, *key)
            if section := section_of(outlines[key], resolved):
                found.append((resolved, section))
    return found

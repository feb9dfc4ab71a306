"""Every link of a repository, each in the context where a reader meets it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Self

from sphinx_dynamo.engine.loose_files import (
    is_rendered_by_others,
    is_written_for_sphinx,
    loose_files,
)
from sphinx_dynamo.engine.toctree_entries import entry_of, glob_entries
from sphinx_dynamo.links.displaced import unless_displaced
from sphinx_dynamo.links.outcome import PAGE, Outcome, fault
from sphinx_dynamo.links.resolver import Resolver
from sphinx_dynamo.links.symlinks import check_symlinks
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import GITHUB, Link, LinkKind, Use
from sphinx_dynamo.model.finding import END_OF_FILE, Finding, restore_findings
from sphinx_dynamo.parsing.markup.scan import dialect_of
from sphinx_dynamo.project import Project, is_fixture
from sphinx_dynamo.rules.navigation import Entry, Graph, Standing
from sphinx_dynamo.sites.site import Origin, Piece, Site


class Report(NamedTuple):
    """What one page, or one file outside the sites, contributes."""

    findings: list[Finding]
    linked: list[str]
    entries: list[Entry]
    uses: list[Use]
    pieces: list[Piece]

    @classmethod
    def restore(cls, data: Any) -> Self:
        if isinstance(data, cls):
            return data
        findings, linked, entries, uses, pieces = data
        return cls(
            restore_findings(findings),
            linked,
            [Entry(*entry) for entry in entries],
            [Use(*use) for use in uses],
            [Piece(*piece) for piece in pieces],
        )


class Reading(NamedTuple):
    origin: Origin
    shown: tuple[Piece, ...] = ()
    """For a file outside the sites, the parts that a site shows, and so checks."""

    @property
    def name(self) -> str:
        file, page, site = self.origin
        return f"{site and site.root}:{page}:{file}:{self.shown or ''}"


class Survey:
    is_fixing = False

    def __init__(
        self, project: Project, sites: Sequence[Site], on_file: Callable[[], None] | None = None
    ) -> None:
        self.project, self.sites, self.on_file = project, sites, on_file
        project.cache.depend("world")  # now that the settings are known, and before files change
        self.resolver = Resolver(project, sites)
        self._reports: dict[Reading, Report] = {}

    def site_readings(self, site: Site) -> list[Reading]:
        return site.once("readings", lambda: [Reading(origin) for origin in site.readings()])

    def other_readings(self) -> list[Reading]:
        """The files, and parts of files, that no site shows."""
        return self.project.cache.once("other-readings", self._other_readings)

    def _other_readings(self) -> list[Reading]:
        shown: dict[str, list[Piece]] = {}
        for site in self.sites:
            for reading in self.site_readings(site):
                for piece in self.report(reading).pieces:
                    shown.setdefault(piece.file, []).append(piece)
        drafts = {origin.file: origin for site in self.sites for origin in site.drafts()}
        return _docstring_readings(self.sites) + [
            Reading(drafts.get(file, Origin(file)), tuple(shown.get(file, ())))
            for file in loose_files(self.project)
            if not any(p.first == 1 and p.last == END_OF_FILE for p in shown.get(file, ()))
        ]

    def readings(self) -> list[Reading]:
        on_sites = [reading for site in self.sites for reading in self.site_readings(site)]
        return on_sites + self.other_readings()

    def links(self, reading: Reading) -> Iterator[tuple[Origin, Link]]:
        origin = reading.origin
        if origin.site and origin.page:
            yield from origin.site.links(origin)
            return
        links = self.project.library.document(*self._whole(origin)[:2]).links
        # In a draft, or a page of another generator, only what a move surely broke is a fault.
        is_foreign = (
            origin.site
            or is_rendered_by_others(self.project, origin.file)
            or is_written_for_sphinx(origin.file, links)
        )
        for link in links:
            if not any(piece.first <= link.line <= piece.last for piece in reading.shown):
                is_site_url = origin.file.endswith(".mdx") and not paths.suffix(link.target)
                yield origin, link._replace(tentative=True) if is_foreign or is_site_url else link

    def resolved(self, reading: Reading) -> list[tuple[Link, Origin, Outcome]]:
        def resolve() -> Iterator[tuple[Link, Origin, Outcome]]:
            for origin, link in self.links(reading):
                outcome = self.resolver.resolve(link, origin)
                if outcome.route and outcome.route.beside:
                    outcome = unless_displaced(self.project, link, origin, outcome)
                yield link, origin, outcome

        return self.project.cache.once(f"resolved:{reading.name}", lambda: list(resolve()))

    def report(self, reading: Reading) -> Report:
        if reading not in self._reports:
            site = reading.origin.site
            if site and site.is_built:
                report = self._examine(reading)
            else:
                name = f"report:{reading.name}"
                report = Report.restore(
                    self.project.cache.stored(name, lambda: self._examine(reading))
                )
            self._reports[reading] = report
            if self.on_file:
                self.on_file()
        return self._reports[reading]

    def uses(self) -> list[Use]:
        return [use for reading in self.readings() for use in self.report(reading).uses]

    def dangling_symlinks(self) -> list[Finding]:
        symlinks = [path for path in self.project.tree.symlinks if not is_fixture(path)]
        found = self.project.cache.stored(
            "symlinks", lambda: list(check_symlinks(self.resolver, symlinks))
        )
        return restore_findings(found)

    def standing(self, site: Site) -> Standing:
        graph = Graph({}, {}, set())
        for reading in self.site_readings(site):
            page, report = reading.origin.page, self.report(reading)
            graph.entries.setdefault(page, []).extend(report.entries)
            graph.links.setdefault(page, []).extend(report.linked)
            own = reading.origin.file
            graph.fragments.update(piece.file for piece in report.pieces if piece.file != own)
        return Standing(site, graph)

    def _whole(self, origin: Origin) -> Piece:
        dialect = origin.site.dialect(origin.file) if origin.site else dialect_of(origin.file)
        return Piece(origin.file, dialect or GITHUB)

    def _examine(self, reading: Reading) -> Report:
        origin, library = reading.origin, self.project.library
        site = origin.site
        if site and origin.page:
            pieces, uses = site.pieces(origin), site.uses(origin)
        else:
            pieces = [self._whole(origin)]
            uses = [use for use in library.document(*pieces[0][:2]).uses if use.name == "mark"]
        report = Report([], [], [], uses, pieces)
        if not (site and site.is_built):
            report.findings.extend(f for piece in pieces for f in library.problems(*piece[:2]))
        for file, link, _ in site.circular_includes(origin) if site and origin.page else ():
            message = f"{link.target} comes to include itself; remove this include"
            report.findings.append(fault("nav-cycle", link, Origin(file), message))
        for link, written_in, outcome in self.resolved(reading):
            if link.kind == LinkKind.GLOB:
                entries, finding = glob_entries(self.resolver, link, written_in, report.entries)
                report.entries.extend(entries)
                report.findings.extend(filter(None, [finding]))
            else:
                _note(report, link, written_in, outcome)
        return report._replace(linked=list(dict.fromkeys(report.linked)))


def _docstring_readings(sites: Sequence[Site]) -> list[Reading]:
    """Each source file goes with the site nearest to it, or with none if that is unclear."""
    claims: dict[str, dict[int, list[Site]]] = {}
    for site in sites:
        for file in site.docstring_files():
            nearness = paths.shared_segments(file, site.root)
            claims.setdefault(file, {}).setdefault(nearness, []).append(site)
    nearest = {file: by_nearness[max(by_nearness)] for file, by_nearness in claims.items()}
    return [Reading(Origin(file, "", near[0])) for file, near in nearest.items() if len(near) == 1]


def _note(report: Report, link: Link, origin: Origin, outcome: Outcome) -> None:
    if outcome.finding:
        report.findings.append(outcome.finding)
    # A page that only a moved link fails to reach is not reported as lost too.
    page = outcome.path if outcome.kind == PAGE or outcome.finding else ""
    if page and origin.site and (page := origin.site.page_at(page) or ""):
        if link.kind == LinkKind.TOCTREE and "://" not in link.target:
            report.entries.append(entry_of(page, link, origin))
        else:
            report.linked.append(page)

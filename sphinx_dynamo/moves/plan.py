"""Plans a move: every link that names a moved file, or stands in one, and the redirects."""

from __future__ import annotations

import re
from collections.abc import Iterator

from sphinx_dynamo.checking.baseline import baseline_text, read_baseline, renamed
from sphinx_dynamo.checking.data import data_links, with_regions
from sphinx_dynamo.checking.survey import Survey
from sphinx_dynamo.findings.finding import Edit, InputError, Place
from sphinx_dynamo.links.outcome import FOLDER, PAGE, Outcome
from sphinx_dynamo.links.repairs import respell
from sphinx_dynamo.links.resolver import INDEX_NAMES
from sphinx_dynamo.links.symlinks import symlink_link
from sphinx_dynamo.markup.document import Link, LinkKind
from sphinx_dynamo.moves.requests import Moves
from sphinx_dynamo.moves.rst_layout import with_layout
from sphinx_dynamo.redirects.rules import RedirectCheck, unreadable_definitions
from sphinx_dynamo.repository import paths
from sphinx_dynamo.repository.planned_tree import PlannedTree
from sphinx_dynamo.sites.addresses import Address
from sphinx_dynamo.sites.site import Origin, Site
from sphinx_dynamo.yaml_files.editing import replace_scalar


class Plan:
    def __init__(self, survey: Survey, moves: Moves) -> None:
        for site in survey.sites:
            if unread := unreadable_definitions(site):
                raise InputError(*unread)
        self._survey, self._moves, self._base = survey, moves, survey.project.tree
        self.tree = PlannedTree(self._base, moves.files)
        self.links = self.redirects = 0
        resolved = list(self._resolve_all())
        # A Fern site's URLs follow from its navigation, so a first pass mends that alone.
        draft = PlannedTree(self._base, moves.files)
        self._sites = {site: site.in_tree(draft) for site in survey.sites}
        edits = [self._edit(*item, self._new_path(*item)) for item in resolved]
        defining = {
            moves.after(file) for site in survey.sites for file, _ in site.definition_links()
        }
        draft.apply(edit for edit in edits if edit and (edit.path in defining or not edit.line))
        self._sites = {site: site.in_tree(draft) for site in survey.sites}
        edits += [self._edit(*item, self._new_url(*item)) for item in resolved if item[2].url]
        by_place = {edit[:3]: edit for edit in reversed(edits) if edit}
        self.links = len(by_place)
        self.tree.apply(with_layout(self.tree, by_place.values()))
        for site in survey.sites:
            self._redirect(site)
        self._rename_in_baselines()

    def _resolve_all(self) -> Iterator[tuple[Origin, Link, Outcome]]:
        survey = self._survey
        for reading in survey.readings():
            yield from (
                (origin, link, outcome) for link, origin, outcome in survey.resolved(reading)
            )
        for origin, link in (
            *(
                (Origin(f, "", site), x)
                for site in survey.sites
                for f, x in site.definition_links()
            ),
            *data_links(survey, with_regions(survey.uses())),
            *(symlink_link(self._base, path) for path in self._base.symlinks),
        ):
            yield origin, link, survey.resolver.resolve(link, origin)

    def _edit(self, origin: Origin, link: Link, outcome: Outcome, new: str | None) -> Edit | None:
        if new is None or new == link.target:
            return None
        place = Place(self._moves.after(origin.file), link.line, link.column)
        is_scalar = link.kind in (LinkKind.PATH, LinkKind.TOCTREE) and link.line > 0
        if is_scalar and paths.suffix(origin.file) in (".yml", ".yaml"):
            return replace_scalar(self._base.read_text(origin.file), place, link.target, new)
        return Edit(*place, link.target, new)

    def _new_path(self, origin: Origin, link: Link, outcome: Outcome) -> str | None:
        if link.kind == LinkKind.GLOB:
            return self._new_glob(origin, link)
        after, old_route, address = self._moves.after, outcome.route, outcome.address
        if old_route is None or address is None or outcome.named is None:
            return None
        if old_route.beside:
            route = old_route.after(after(old_route.beside))
        else:
            is_url = "://" in old_route.prefix
            route = old_route if is_url else old_route._replace(base=self._new_base(old_route.base))
        target = self._new_target(link, outcome, outcome.named)
        if target in route.candidates(address.path):
            return None
        site = origin.site or next((s for s in self._sites if s.page_at(outcome.path)), None)
        planned = site and self._sites[site]
        is_page = (
            planned is None or bool(planned.page_at(target)) or bool(site and site.page_at(target))
        )
        moved_origin = Origin(after(origin.file), origin.page and after(origin.page))
        return respell(link, moved_origin, address, route, target, is_page)

    def _new_base(self, folder: str) -> str:
        """A site's or catalog's own folder moves only when it is moved as a whole."""
        is_moved = not self._moves.pairs.keys().isdisjoint((folder, *paths.ancestors(folder)))
        return self._moves.after(folder) if is_moved else folder

    def _new_target(self, link: Link, outcome: Outcome, named: str) -> str:
        """A link to a folder shows its README, so it follows that file."""
        after = self._moves.after
        if link.kind in (LinkKind.PATH, LinkKind.TOCTREE) or outcome.kind not in (FOLDER, PAGE):
            return after(named)
        if self._base.kind(named) != "folder":
            return after(named)
        indexes = (paths.join(named, name) for name in INDEX_NAMES)
        index = next((path for path in indexes if self._base.kind(path)), None)
        is_shown = index and (outcome.kind == PAGE or outcome.fragment)
        if index and is_shown and after(index) != paths.join(after(named), paths.name(index)):
            return after(index)
        return after(named)

    def _new_glob(self, origin: Origin, link: Link) -> str | None:
        site, after = origin.site, self._moves.after
        if site is None or not origin.page:
            return None
        written, pattern = re.split(r"/?(?=[^/]*[*?\[])", link.target, maxsplit=1)
        is_rooted = link.target.startswith("/")
        base = site.root if is_rooted else paths.parent(origin.page)
        new_base = self._new_base(base) if is_rooted else paths.parent(after(origin.page))
        folder = after(paths.join(base, written))
        if folder == paths.join(new_base, written):
            return None
        return "/" * is_rooted + paths.join(paths.relative(folder, new_base), pattern)

    def _new_url(self, origin: Origin, link: Link, outcome: Outcome) -> str | None:
        """A link by URL keeps the start that its author wrote: host, base, version or none."""
        site = next((s for s in self._sites if (outcome.path, outcome.url) in s.listings()), None)
        planned = site and self._sites[site]
        url = planned and planned.redirects.spell_destination(
            self._moves.after(outcome.path), outcome.url
        )
        if not url or url == outcome.url:
            return None
        address = outcome.address or Address.parse(link.kind, link.target)
        shared = paths.shared_segments(outcome.url, url)
        old_tail, new_tail = ("/".join(u.split("/")[shared:]) for u in (outcome.url, url))
        path = address.path.rstrip("/")
        if old_tail and ("/" + path).endswith("/" + old_tail):
            return address.with_path(path.removesuffix(old_tail) + new_tail)
        return address.with_path(url)

    def _redirect(self, site: Site) -> None:
        planned = site.in_tree(self.tree)
        if planned is None:
            return
        published = [listing for listing in site.listings() if self._base.kind(listing.page)]
        check = RedirectCheck(planned, published, self._moves.trace)
        findings = [finding for finding in check.findings() if finding.edits]
        self.redirects += sum(finding.rule == "redirect-missing" for finding in findings)
        self.tree.apply(edit for finding in findings for edit in finding.edits)

    def _rename_in_baselines(self) -> None:
        settings = [self._survey.project.settings, *(site.settings for site in self._sites)]
        for path in {each.baseline for each in settings}:
            entries = read_baseline(self._base, path)
            if (moved := renamed(entries, self._moves.after)) != entries:
                self.tree.write(self._moves.after(path), baseline_text(moved))

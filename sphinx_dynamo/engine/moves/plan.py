"""Plans a move: every link that names a moved file, or stands in one, and the redirects."""

from collections.abc import Callable, Iterator

from sphinx_dynamo.engine.baseline import baseline_text, read_baseline, renamed
from sphinx_dynamo.engine.data import data_links, with_regions
from sphinx_dynamo.engine.edits.apply import apply_edits, link_edit
from sphinx_dynamo.engine.moves.ignore_rules import ignore_rule_edits, require_still_ignored
from sphinx_dynamo.engine.moves.page_settings import page_setting_edits
from sphinx_dynamo.engine.moves.regions import refresh_regions
from sphinx_dynamo.engine.moves.relinking import Respelling
from sphinx_dynamo.engine.moves.requests import Moves
from sphinx_dynamo.engine.moves.settings_paths import is_followed, settings_links
from sphinx_dynamo.engine.policy import levelled
from sphinx_dynamo.engine.survey import Survey
from sphinx_dynamo.links.outcome import Outcome
from sphinx_dynamo.links.symlinks import symlink_link
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Link
from sphinx_dynamo.model.finding import Edit, Finding, InputError
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES
from sphinx_dynamo.rules.redirects import RedirectCheck, unreadable_definitions
from sphinx_dynamo.sites.site import Origin, Site
from sphinx_dynamo.sites.sphinx.site import SphinxSite
from sphinx_dynamo.workspace.planned_tree import PlannedTree

Resolved = tuple[Origin, Link, Outcome]


class Plan:
    def __init__(self, survey: Survey, moves: Moves) -> None:
        for site in survey.sites:
            if unread := unreadable_definitions(site):
                raise InputError(*unread)
        self._survey, self._moves, self._base = survey, moves, survey.project.tree
        self.tree = PlannedTree(self._base, moves.files)
        self.lost: list[Finding] = []
        """Pages that the move unpublishes, with nowhere to redirect them to."""
        edits = self._link_edits()
        self.links, self.redirects = len(edits), 0
        for site in survey.sites:
            edits += page_setting_edits(site, moves) if isinstance(site, SphinxSite) else []
        apply_edits(self.tree, [*edits, *ignore_rule_edits(self._base, moves)])
        require_still_ignored(self._base, moves, self.tree)
        for site in survey.sites:
            self._redirect(site)
        self._rename_in_baselines()
        self.touches_data = any(
            path.endswith(YAML_SUFFIXES) and paths.name(path) != "redirects.yaml"
            for path in (*moves.files, *self.tree.changed())
        )
        if self.touches_data:
            refresh_regions(survey, moves, self.tree)

    def _link_edits(self) -> list[Edit]:
        sites, resolved = self._survey.sites, list(self._resolve_all())
        draft = PlannedTree(self._base, self._moves.files)
        # A symlink is a page only while its target is there, so symlinks are mended first.
        symlinks = [r for r in resolved if not r[1].line]
        draft.apply(self._edits(symlinks, self._respelling(draft).of_path))
        edits = self._edits(resolved, self._respelling(draft).of_path)
        # A Fern site's URLs follow from its navigation, so that is mended next.
        defining = {
            self._moves.after(file) for site in sites for file, _ in site.definition_links()
        }
        draft.apply(edit for edit in edits if edit.path in defining)
        edits += self._edits([r for r in resolved if r[2].url], self._respelling(draft).of_url)
        return list({edit[:3]: edit for edit in reversed(edits)}.values())

    def _respelling(self, draft: PlannedTree) -> Respelling:
        planned = {site: site.in_tree(draft) for site in self._survey.sites}
        return Respelling(self._base, self._moves, planned)

    def _edits(self, resolved: list[Resolved], spell: Callable[..., str | None]) -> list[Edit]:
        return [
            link_edit(self._base, origin.file, link, new)._replace(
                path=self._moves.after(origin.file)
            )
            for origin, link, outcome in resolved
            if (new := spell(origin, link, outcome)) and new != link.target
        ]

    def _resolve_all(self) -> Iterator[Resolved]:
        survey = self._survey
        for reading in survey.readings():
            for link, origin, outcome in survey.resolved(reading):
                yield origin, link, outcome
        others = list(data_links(survey, with_regions(survey.uses())))
        others += [symlink_link(self._base, path) for path in self._base.symlinks]
        for site in survey.sites:
            others += [(Origin(file, "", site), link) for file, link in site.definition_links()]
        for origin, link in others:
            yield origin, link, survey.resolver.resolve(link, origin)
        for origin, link in settings_links(survey.project):
            outcome = survey.resolver.resolve(link, origin)
            if is_followed(link, outcome, self._moves):
                yield origin, link, outcome

    def _redirect(self, site: Site) -> None:
        planned = site.in_tree(self.tree)
        if planned is None:
            return
        published = [listing for listing in site.listings() if self._base.kind(listing.page)]
        findings = list(RedirectCheck(planned, published, self._moves.trace).findings())
        missing = [finding for finding in findings if finding.rule == "redirect-missing"]
        self.redirects += sum(bool(finding.edits) for finding in missing)
        self.lost += levelled((finding for finding in missing if not finding.edits), site.settings)
        apply_edits(self.tree, (edit for finding in findings for edit in finding.edits))

    def _rename_in_baselines(self) -> None:
        settings = [self._survey.project.settings, *(site.settings for site in self._survey.sites)]
        for path in {each.baseline for each in settings}:
            entries = read_baseline(self._base, path)
            if (moved := renamed(entries, self._moves.after)) != entries:
                self.tree.write(self._moves.after(path), baseline_text(moved))

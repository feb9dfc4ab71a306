"""Plans a move: every link that names a moved file, or stands in one, and the redirects."""

from collections.abc import Callable, Iterator

from sphinx_dynamo.engine.all_links import all_links
from sphinx_dynamo.engine.baseline import baseline_text, read_baseline, renamed
from sphinx_dynamo.engine.edits.apply import apply_edits, apply_fixes, link_edit
from sphinx_dynamo.engine.moves.code_paths import code_path_edits
from sphinx_dynamo.engine.moves.extlinks import extlinks
from sphinx_dynamo.engine.moves.ignore_rules import ignore_rule_edits, require_still_ignored
from sphinx_dynamo.engine.moves.page_settings import page_setting_edits
from sphinx_dynamo.engine.moves.redirects import displaced_redirect_edits
from sphinx_dynamo.engine.moves.regions import refresh_regions
from sphinx_dynamo.engine.moves.relinking import Relinker
from sphinx_dynamo.engine.moves.requests import Moves
from sphinx_dynamo.engine.moves.settings_paths import is_followed, settings_links
from sphinx_dynamo.engine.moves.sparse import require_checked_out
from sphinx_dynamo.engine.policy import apply_settings
from sphinx_dynamo.links.outcome import Resolved, text_edits
from sphinx_dynamo.links.resolver import Resolver
from sphinx_dynamo.links.source_urls import links_in_source_files
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Edit, Finding, InputError
from sphinx_dynamo.model.site_index import SiteIndex
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES
from sphinx_dynamo.rules.redirects import RedirectCheck, unreadable_configuration
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.sphinx.adapter import SphinxAdapter
from sphinx_dynamo.workspace.planned_tree import PlannedTree


class Plan:
    """All the edits of a move, applied to `tree`. Nothing is written."""

    def __init__(self, docs: Docs, moves: Moves) -> None:
        for site in docs.sites:
            if unread := unreadable_configuration(site):
                raise InputError(*unread)
        self._docs, self._moves, self._base = docs, moves, docs.project.disk
        self._sphinx_sites = [each for each in docs.adapters if isinstance(each, SphinxAdapter)]
        require_checked_out(self._base, moves)
        self.tree = PlannedTree(self._base, moves.files)
        self.left_out: list[str] = []
        """A message for each link that cannot be rewritten safely."""
        self.lost: list[Finding] = []
        """Pages that the move unpublishes, with nowhere to redirect them to."""
        edits = self._link_edits() + code_path_edits(docs, moves)
        others = [edit for site in self._sphinx_sites for edit in page_setting_edits(site, moves)]
        others += ignore_rule_edits(self._base, moves)
        skipped = apply_fixes(self.tree, ((edit,) for edit in edits + others))
        self.left_out += (f"{each.reason}; write {each.fix[0].new} by hand" for each in skipped)
        self.links, self.redirects = len({*edits} - {each.fix[0] for each in skipped}), 0
        require_still_ignored(self._base, moves, self.tree)
        for site in docs.sites:
            self._redirect(site)
        self._rename_in_baselines(edits)
        self.touches_data = any(
            path.endswith(YAML_SUFFIXES) and paths.name(path) != "redirects.yaml"
            for path in (*moves.files, *self.tree.changed())
        )
        if self.touches_data:
            refresh_regions(docs, moves, self.tree)

    def _link_edits(self) -> list[Edit]:
        sites, resolved = self._docs.sites, list(self._resolve_all())
        draft = PlannedTree(self._base, self._moves.files)
        # A symlink is a page only while its target is there, so symlinks are mended first.
        symlinks = [r for r in resolved if not r.link.line]
        draft.apply(self._edits(symlinks, self._relinker(draft).of_path))
        edits = self._edits(resolved, self._relinker(draft).of_path)
        # A Fern site's URLs follow from its navigation, so that is mended next.
        defining = {
            self._moves.after(file) for site in sites for file, _ in site.configuration().links
        }
        draft.apply(edit for edit in edits if edit.path in defining)
        relinker = self._relinker(draft)
        edits += self._edits([r for r in resolved if r.outcome.url], relinker.of_url)
        edits += self._extlink_edits(relinker)
        return list({edit[:3]: edit for edit in reversed(edits)}.values())

    def _extlink_edits(self, relinker: Relinker) -> Iterator[Edit]:
        resolver = Resolver(self._docs)
        for role in (r for site in self._sphinx_sites for r in extlinks(self._docs, site)):
            origin, link, file = role.origin, role.expanded(), self._moves.after(role.origin.file)
            outcome = resolver.resolve(link, origin)
            url = (relinker.of_url if outcome.url else relinker.of_path)(origin, link, outcome)
            if url in (None, link.target):
                continue
            if target := role.target_for(url or ""):
                yield Edit(file, link.line, link.column, role.link.target, target)
            else:
                self.left_out.append(
                    f"{file}:{link.line}:{link.column}: this role cannot give {url}"
                )

    def _relinker(self, draft: PlannedTree) -> Relinker:
        planned = {site: _site_in(draft, site) for site in self._docs.sites}
        return Relinker(self._base, self._moves, planned)

    def _edits(self, resolved: list[Resolved], spell: Callable[..., str | None]) -> list[Edit]:
        edits = []
        for link, origin, outcome in resolved:
            if (new := spell(origin, link, outcome)) and new != link.target:
                edits += [
                    link_edit(self._base, origin.file, link, new),
                    *text_edits(link, origin.file, new),
                ]
        return [edit._replace(path=self._moves.after(edit.path)) for edit in edits]

    def _resolve_all(self) -> Iterator[Resolved]:
        docs, resolver = self._docs, Resolver(self._docs)
        yield from all_links(docs)
        for origin, link in links_in_source_files(docs, search_now=True):
            yield Resolved(link, origin, resolver.resolve(link, origin))
        conf_files = dict.fromkeys(site.sources.conf.path for site in self._sphinx_sites)
        for origin, link in settings_links(self._base, conf_files):
            outcome = resolver.resolve(link, origin)
            if is_followed(link, outcome, self._moves):
                yield Resolved(link, origin, outcome)

    def _redirect(self, site: SiteIndex) -> None:
        planned = _site_in(self.tree, site)
        if planned is None:
            return
        published = [listing for listing in site.urls.listings() if self._base.kind(listing.page)]
        findings = list(RedirectCheck(self.tree, planned, published, self._moves.trace).findings())
        # Where a new redirect goes in the file depends on which ones stay, so those come first.
        first = [edit for f in findings if f.rule == "redirect-shadow" for edit in f.edits]
        if first := [*first, *displaced_redirect_edits(self.tree, site, planned, self._moves)]:
            apply_edits(self.tree, first)
            planned = _site_in(self.tree, site) or planned
            check = RedirectCheck(self.tree, planned, published, self._moves.trace)
            findings = list(check.findings())
        missing = [finding for finding in findings if finding.rule == "redirect-missing"]
        self.redirects += sum(bool(finding.edits) for finding in missing)
        self.lost += apply_settings(
            (finding for finding in missing if not finding.edits), site.settings
        )
        apply_edits(self.tree, (edit for finding in findings for edit in finding.edits))

    def _rename_in_baselines(self, edits: list[Edit]) -> None:
        targets = {(edit.path, edit.old): edit.new for edit in edits}
        settings = [self._docs.project.settings, *(site.settings for site in self._docs.sites)]
        for path in {each.baseline for each in settings}:
            entries = read_baseline(self._base, path)
            moved = [
                entry._replace(target=targets.get((entry.path, entry.target), entry.target))
                for entry in renamed(entries, self._moves.after)
            ]
            if moved != entries:
                self.tree.write(self._moves.after(path), baseline_text(moved))


def _site_in(tree: PlannedTree, site: SiteIndex) -> SiteIndex | None:
    adapter = site.adapter.at(tree)
    return adapter.site_index() if adapter else None

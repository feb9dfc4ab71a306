"""Decides what it means that a link's target is missing, and what to write in its place."""

import re
from typing import NamedTuple

from sphinx_dynamo.links import doubts
from sphinx_dynamo.links.faults import local_path, no_label, unless, unresolved_name
from sphinx_dynamo.links.outcome import (
    ELSEWHERE,
    LEFT_ALONE,
    LEFT_TO_SPHINX,
    NOWHERE,
    Outcome,
    fault,
)
from sphinx_dynamo.links.repairs import (
    Repair,
    find_repair,
    respell,
    route_for_every_page,
    similar_name,
)
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import URL_KINDS, Address, Route
from sphinx_dynamo.model.document import CLICKABLE, Link, LinkKind
from sphinx_dynamo.model.finding import Doubt, Finding
from sphinx_dynamo.model.hosting import HOST_PAGE
from sphinx_dynamo.model.site_index import Origin, SiteIndex, label_key
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.model.unknown import Unknown, Unlikely
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.pages import generated_file

_HOST = re.compile(r"www\.[\w-]+\.|(?:[a-z\d-]+\.)+(?:com|org|net|io)/")
_PLACEHOLDER = Unlikely("it may stand for a link that the reader fills in")
_BETWEEN_SITES = Unknown("it leads to another site, and their places on the host are not known")
_MAIL_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.(?!md$|png$|svg$|jpe?g$)[a-z]{2,}")


def missing(
    docs: Docs,
    link: Link,
    address: Address,
    origin: Origin,
    routes: list[Route],
    site: SiteIndex,
    prefix: str = "",
) -> Outcome:
    """The outcome of a link whose routes name nothing on `site`.

    `prefix` is the site's own address, where the link starts with it.
    """
    if link.kind == LinkKind.TOCTREE and site.syntax.is_built_in(link, address.path):
        return LEFT_TO_SPHINX  # `self` is in most sites, and needs no look at the history
    files = [path for route in routes for path in route.candidates(address.path)]
    return _MissingTarget(docs, link, address, origin, routes, site, prefix, files).outcome()


class _MissingTarget(NamedTuple):
    docs: Docs
    link: Link
    address: Address
    origin: Origin
    routes: list[Route]
    site: SiteIndex
    prefix: str
    files: list[str]
    """Every file that the link could name."""

    def outcome(self) -> Outcome:
        """The evidence counts in this order: a move, whatever else may provide the target, a
        script that names it, and last a likeness to some other file."""
        tree, syntax = self.docs.project.tree, self.site.syntax
        unpublished = next((path for path in self.files if tree.kind(path) == "file"), None)
        repair = None if unpublished else find_repair(self.docs, self.routes, self.address)
        if self.link.kind == LinkKind.TOCTREE and len(self.site.pages) == 1 and self._doubt():
            repair = None  # a script puts this site together, around its root page
        if repair and self._is_url_of_another_site(repair):
            return Outcome(ELSEWHERE, unknown=_BETWEEN_SITES)
        if repair and repair.is_move and repair.certain and not self._is_generated_instead(repair):
            return self._repaired(repair, None) or self._fault(None, None)
        if (
            other := self._address_without_scheme()
            or self._name(repair)
            or self._provided_elsewhere()
        ):
            return other
        if unpublished and syntax.tolerates_unpublished(self.link):
            return LEFT_ALONE
        if local := local_path(self.docs.project, self.link, self.address, self.origin):
            return local
        reasons = () if unpublished else (self._doubt(), self._unseen_step(repair))
        doubt = min(filter(None, reasons), key=lambda each: each.fewest_targets, default=None)
        if repair and not (doubt and doubt.fewest_targets == 1):
            return self._repaired(repair, doubt) or self._fault(unpublished, doubt)
        outcome = self._redirected_away() or self._fault(unpublished, doubt)
        return unless(_PLACEHOLDER, outcome) if self._may_be_placeholder() else outcome

    def _is_url_of_another_site(self, repair: Repair) -> bool:
        """Whether a relative URL seems meant for a page of another site of the repository."""
        if self.prefix or self.site is self.docs.host or not self.address.path.endswith(".html"):
            return False
        is_page = any(site.page_at(repair.target) for site in self.docs.sites)
        return repair.page_moved and is_page and not self.site.page_at(repair.target)

    def _doubt(self) -> Doubt | None:
        return self.site.syntax.doubt(self.address, self.prefix, self.files)

    def _unseen_step(self, repair: Repair | None) -> Doubt | None:
        """Why a target that git never saw may exist for readers all the same."""
        docs, files = self.docs, self.files
        if self.prefix or (repair and repair.is_move) or self._was_deleted():
            return None
        if self.origin.site == docs.host:
            if self._may_be_placeholder():
                return None
            return doubts.on_host(docs, self.address, self.origin, files, repair)
        if repair and repair.certain and paths.parent(repair.target) in map(paths.parent, files):
            return None  # a mistyped name
        return doubts.in_site(docs, self.site, self.link, self.address, self.origin, files)

    def _may_be_placeholder(self) -> bool:
        """Whether the link is like `[text](url)`, in a file that no build reads."""
        is_word = re.fullmatch(r"[a-z]+|\.\.\.|…", self.link.target) is not None
        return is_word and self.site is self.docs.host and not self._was_deleted()

    @property
    def _rule(self) -> str:
        return "nav-missing" if self.link.kind == LinkKind.TOCTREE else "link-missing"

    def _finding(self, problem: str, fix: str | None = None, certain: bool = False) -> Finding:
        message, (file, page, _) = f"{' '.join(self.link.target.split())} {problem}", self.origin
        if (
            self.link.kind == LinkKind.TOCTREE
            and page
            and self.docs.project.tree.real(page) != file
        ):
            message += f" (Sphinx reads it from {page}, which includes this file)"
        return fault(self._rule, self.link, self.origin, message, fix, certain)

    def _is_generated_instead(self, repair: Repair) -> bool:
        """Whether a build makes the file at the link's path, whatever once moved away from it."""
        tree = self.docs.project.tree
        if tree.kind(repair.target) if repair.page_moved else tree.is_ignored(repair.target):
            return False
        return any(map(self.site.unknown.path, repair.route.candidates(self.address.path)))

    def _address_without_scheme(self) -> Outcome | None:
        target = self.link.target
        is_mail = _MAIL_ADDRESS.fullmatch(target)
        if self.link.kind not in CLICKABLE or not (is_mail or _HOST.match(target)):
            return None
        scheme = "mailto:" if is_mail else "https://"
        finding = self._finding(f"is read as a file, as it lacks {scheme}", scheme + target, True)
        return Outcome(NOWHERE, finding=finding)

    def _name(self, repair: Repair | None) -> Outcome | None:
        """The link may be a name that a build resolves, unless git shows a page that was there."""
        link, site, name = self.link, self.site, self.address.path + self.address.tail
        outcome = None if self.prefix else unresolved_name(site, link, name, self.origin)
        if not (outcome and outcome.unknown):
            return outcome
        if link.kind in (LinkKind.DOC, LinkKind.TOCTREE):
            return None if self._was_deleted() else outcome
        if not site.unknown.placeholders or label_key(name) in site.labels_outside_pages():
            return outcome  # a build has resolved it, or will
        is_namesake = repair and "." not in name and f"/{paths.name(name)}." in repair.target
        if repair and is_namesake and site.page_at(repair.target):
            return unless(outcome.unknown, self._repaired(repair, None) or outcome)
        if self._was_deleted() and paths.suffix(name):
            return None
        if isinstance(outcome.unknown, Unlikely) or self._was_deleted():
            return unless(outcome.unknown, self._fault(None, None))
        return no_label(self.docs.project, link, name, self.origin, site, "")

    def _was_deleted(self) -> bool:
        return any(self.docs.project.history.last_deleted(file) is not None for file in self.files)

    def _provided_elsewhere(self) -> Outcome | None:
        """The target may be the host's, a submodule's or a build's, though it is not ours."""
        for route in self.routes:
            for path in route.candidates(self.address.path):
                if outcome := self._provider_of(path):
                    return outcome._replace(named=path, route=route, address=self.address)
        return None

    def _provider_of(self, path: str) -> Outcome | None:
        tree, site = self.docs.project.tree, self.site
        hosting = self.docs.project.hosting
        # The host shows a file below `blob/BRANCH/`, so a link may climb out and come back.
        again = path.removeprefix(f"../{hosting.branch}/") if hosting else path
        comes_back = again != path and site is self.docs.host and tree.is_listed(again)
        if HOST_PAGE.fullmatch(path) or comes_back:
            return LEFT_ALONE
        real = tree.real(path)
        submodule = next((top for top in tree.submodules if paths.is_under(real, top)), None)
        if submodule and not tree.files_on_disk(submodule):
            unknown: Unknown | None = Unknown(f"the submodule {submodule} is not checked out")
        elif site is not self.docs.host:
            unknown = site.unknown.path(path)
        elif self.link.kind in URL_KINDS and tree.is_ignored(path):
            message = f"git ignores {path}, so readers do not get it; commit it, or drop the link"
            return Outcome(ELSEWHERE, finding=fault(self._rule, self.link, self.origin, message))
        else:
            unknown = generated_file(tree, site.settings, path)
        return Outcome(ELSEWHERE, unknown=unknown) if unknown else None

    def _repaired(self, repair: Repair, doubt: Doubt | None) -> Outcome | None:
        fix = self._spell(repair)
        if not (fix or repair.is_move):
            return None
        # A release does not have the page at its new URL yet.
        is_early = repair.is_move and self.site.urls.is_release(self.prefix)
        finding = self._finding(repair.reason, fix, repair.certain and not is_early)
        if repair.is_move and finding.rule == "link-missing":
            finding = finding._replace(rule="link-moved")
        if repair.certain:
            # Another site's URLs are told by their number, though each fits a file.
            doubt = doubt if self.origin.site == self.docs.host else None
            return Outcome(NOWHERE, repair.target, finding=finding._replace(doubt=doubt))
        return Outcome(NOWHERE, finding=finding._replace(doubt=doubt))

    def _spell(self, repair: Repair) -> str | None:
        link, address, site, route = self.link, self.address, self.site, repair.route
        if repair.fragment and not address.fragment and address.is_url:
            address = address._replace(tail=f"{address.tail}#{repair.fragment}")
        page, tree = site.page_at(repair.target), self.docs.project.tree
        if site.syntax.reads_as_url(link, address) and not page:
            return None
        if repair.page_moved or not repair.is_move:
            route = route_for_every_page(tree, route, link, self.origin, site.root) or route
        return respell(link, self.origin, address, route, repair.target, bool(page))

    def _redirected_away(self) -> Outcome | None:
        """A page that now lives on another site: its redirect names the URL to link to."""
        for url in filter(None, map(self.site.urls.of_path, self.files)):
            hops = self.site.redirects.follow(url).hops
            if hops and "://" in (new := hops[-1].written_destination):
                place, is_url = hops[0].place, self.link.kind in CLICKABLE
                fix = new + ("" if "#" in new else self.address.tail) if is_url else None
                problem = f"moved to {new}, says {place.path}:{place.line}"
                return Outcome(NOWHERE, finding=self._finding(problem, fix, certain=True))
        return None

    def _fault(self, unpublished: str | None, doubt: Doubt | None) -> Outcome:
        link, address, syntax = self.link, self.address, self.site.syntax
        if not (self.prefix or syntax.reads_as_url(link, address)):
            finding = self._finding(self._why_no_file(unpublished))
        elif near := syntax.similar_url(link, address, self.origin, self.prefix):
            host = "".join(re.findall(r"^\w+://[^/]+", self.prefix))
            fix = host + near + ("" if "#" in near else address.tail)
            finding = self._finding(f"is no URL of the site; did you mean {near}?", fix)
            if not self.prefix and nearest(address.path.lstrip("/").split("/")[0], near.split("/")):
                doubt = None  # so near a miss is meant for this site
        else:
            finding = self._finding("is no URL of the site")
        return Outcome(NOWHERE, finding=finding._replace(doubt=doubt))

    def _why_no_file(self, unpublished: str | None) -> str:
        tree, files = self.docs.project.tree, self.files
        if paths.is_outside(tree.real(files[0])):
            return "leads out of the repository"
        if unpublished:
            return f"names {unpublished}, which is not a page of the site"
        if symlink := next((path for path in files if path in tree.symlinks), None):
            return f"names the symlink {symlink}, whose target is gone"
        near = next(filter(None, (similar_name(tree, path) for path in files)), None)
        is_plain = len(files) == 1 and files[0] != " ".join(self.link.target.split())
        problem = f"does not exist (no {files[0]})" if is_plain else "does not exist"
        return f"{problem}; did you mean {near}?" if near else problem

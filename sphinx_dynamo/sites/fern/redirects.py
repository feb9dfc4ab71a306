"""The redirect table of a Fern site."""

import re
lazy from html import escape

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Edit, Finding, Place
from sphinx_dynamo.model.urls import Listing, Redirect, RedirectTable, Urls
from sphinx_dynamo.sites.fern import redirect_rules
from sphinx_dynamo.sites.fern.redirect_rules import Rules, is_pattern
from sphinx_dynamo.sites.fern.sources import FernSources
from sphinx_dynamo.sites.pages import pages_of
from sphinx_dynamo.workspace.cache import query, stored


class FernRedirects(RedirectTable):
    __slots__ = ("_site",)

    advice_for_moved_heading = (
        "Fern cannot forward a fragment to another page, so keep the old heading and link from it"
    )

    def __init__(self, site: FernSources, urls: Urls) -> None:
        super().__init__(urls)
        self._site = site

    def entries(self) -> list[Redirect]:
        return redirect_entries(self._site)[0]

    def matching(self, url: str) -> Redirect | None:
        return _first_match(self._site, url)

    def has_wildcards(self, url: str | None) -> bool:
        return is_pattern(url or "")

    def as_prefix(self, redirect: Redirect) -> tuple[str, str | None, bool] | None:
        found = re.fullmatch(r"([^:(]*/)(:\w+)[*+]", redirect.source)
        if found is None:
            return None
        target = redirect.external_url or redirect.destination or ""
        rest = re.fullmatch(rf"(.*/){found[2]}[*+]?", target)
        target = rest[1] if rest else target
        return None if re.search(r":[a-z_]", target, re.I) else (found[1], target, bool(rest))

    def page_hidden_by(self, redirect: Redirect) -> str | None:
        for page, url, rule in _live_urls_by_rule(self._site).get(redirect.place, ()):
            arrives = rule.destination and self._urls.served(rule.destination)
            if not (arrives and arrives.url == url):
                return page
        return None

    def spell_destination(self, path: str, old_url: str) -> str | None:
        """Of a page's several URLs, the one in the same version and section."""
        urls = _urls_by_page(self._site).get(pages_of(self._site).at(path) or "", [])
        return max(urls, key=lambda url: paths.shared_segments(url, old_url), default=None)

    def add(self, lost: Listing, destination: str) -> list[Edit]:
        if lost.url.lower() == destination.lower():
            return []  # Fern's rules ignore case, so this one would lead to itself
        if is_pattern(lost.url):
            return []  # it would be read as one
        tree, before = self._site.project.tree, self.matching(lost.url)
        return redirect_rules.insert_rule(tree, _rules(self._site), lost.url, destination, before)

    def add_heading(
        self, old: Listing, old_id: str, page: str, new_id: str, heading: Place
    ) -> list[Edit]:
        """Fern's rules never see a fragment, so only an id in the page itself can serve."""
        served = self.follow(old.url).served
        if not (served and served.page == page and heading.path.endswith((".md", ".mdx"))):
            return []
        lines = ["", *self._site.project.tree.read_text(heading.path).split("\n")]
        found = re.match(r"([ \t]*)#", lines[heading.line]) if heading.line < len(lines) else None
        if found is None:
            return []
        gap = "\n" if lines[heading.line - 1].strip() else ""
        anchor = f'{gap}{found[1]}<span id="{escape(old_id)}" />\n\n'
        return [Edit(heading.path, heading.line, 1, "", anchor)]

    def remove(self, redirect: Redirect) -> list[Edit]:
        if is_pattern(redirect.source):
            return []
        text = self._site.project.tree.read_text(redirect.place.path)
        return redirect_rules.remove_rule(_rules(self._site), redirect, text)


@query
def _rules(site: FernSources) -> Rules:
    address, config = site.address(), site.config()[0]
    if not config:
        return Rules([], [], [])
    return redirect_rules.read_rules(site.project.tree, config, address.base, address.prefixes)


@stored
def redirect_entries(site: FernSources) -> tuple[list[Redirect], list[Finding]]:
    """The redirects, and the faults in their files."""
    return _rules(site).redirects, _rules(site).problems


@query
def _index(site: FernSources) -> tuple[dict[str, int], list[tuple[int, str]]]:
    """The first rule for each literal URL, and each pattern's number and literal start."""
    sources = list(enumerate(rule.source.lower() for rule in redirect_entries(site)[0]))
    starts = [(n, re.split("/?[:(]", source)[0]) for n, source in sources if is_pattern(source)]
    return {source: number for number, source in reversed(sources)}, starts


def _first_match(site: FernSources, url: str) -> Redirect | None:
    rules, lower, (literal, patterns) = redirect_entries(site)[0], url.lower(), _index(site)
    first = literal.get(lower, len(rules))
    for number, start in patterns:
        if number > first or not lower.startswith(start):
            continue
        if match := redirect_rules.source_pattern(rules[number].source).fullmatch(url):
            return redirect_rules.filled_in(rules[number], match)
    return rules[first] if first < len(rules) else None


@query
def _live_urls_by_rule(site: FernSources) -> dict[Place, list[tuple[str, str, Redirect]]]:
    matched: dict[Place, list[tuple[str, str, Redirect]]] = {}
    for page, url in site.listings():
        if rule := _first_match(site, url):
            matched.setdefault(rule.place, []).append((page, url, rule))
    return matched


@query
def _urls_by_page(site: FernSources) -> dict[str, list[str]]:
    urls: dict[str, list[str]] = {}
    for page, url in site.listings():
        urls.setdefault(page, []).append(url)
    return urls

"""The redirect table of a Fern site."""

import re
from collections.abc import Callable
from typing import Any

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Edit, Finding, Place
from sphinx_dynamo.model.urls import Listing, Redirect, RedirectTable
from sphinx_dynamo.sites.fern import redirect_rules
from sphinx_dynamo.sites.fern.redirect_rules import Rules, is_pattern
from sphinx_dynamo.sites.site import Site


class FernRedirects(RedirectTable):
    def __init__(self, site: Site, read_rules: Callable[[], Rules]) -> None:
        super().__init__(site.served)
        self._site, self._read_rules = site, read_rules

    def _rules(self) -> Rules:
        return self._site.once("rules", self._read_rules)

    def entries(self) -> list[Redirect]:
        def restore(row: Any) -> Redirect:
            return Redirect(*row)._replace(place=Place(*row[3]), destination_place=Place(*row[6]))

        def read() -> list[Redirect]:
            return list(map(restore, self._site.stored("rules", lambda: self._rules().redirects)))

        return self._site.once("redirects", read)

    def problems(self) -> list[Finding]:
        return self._rules().problems

    def _index(self) -> tuple[dict[str, int], list[tuple[int, str]]]:
        """The first rule for each literal URL, and each pattern's number and literal start."""
        sources = list(enumerate(rule.source.lower() for rule in self.entries()))
        starts = [(n, re.split("/?[:(]", source)[0]) for n, source in sources if is_pattern(source)]
        return {source: number for number, source in reversed(sources)}, starts

    def matching(self, url: str) -> Redirect | None:
        """The first rule that matches wins."""
        rules, lower = self.entries(), url.lower()
        literal, patterns = self._site.once("redirect-index", self._index)
        first = literal.get(lower, len(rules))
        for number, start in patterns:
            if number > first or not lower.startswith(start):
                continue
            if match := redirect_rules.source_pattern(rules[number].source).fullmatch(url):
                return redirect_rules.filled_in(rules[number], match)
        return rules[first] if first < len(rules) else None

    def has_wildcards(self, url: str | None) -> bool:
        return is_pattern(url or "")

    def page_hidden_by(self, redirect: Redirect) -> str | None:
        def by_rule() -> dict[Place, str]:
            hidden: dict[Place, str] = {}
            for page, url in self._site.listings():
                rule = self.matching(url)
                arrives = rule and rule.destination and self._site.served(rule.destination)
                if rule and not (arrives and arrives.url == url):
                    hidden.setdefault(rule.place, page)
            return hidden

        return self._site.once("hidden", by_rule).get(redirect.place)

    def spell_source(self, lost: Listing) -> str:
        return lost.url

    def spell_destination(self, path: str, old_url: str) -> str | None:
        def by_page() -> dict[str | None, list[str]]:
            urls: dict[str | None, list[str]] = {}
            for page, url in self._site.listings():
                urls.setdefault(page, []).append(url)
            return urls

        # Of a page's several URLs, the one in the same version and section.
        urls = self._site.once("urls", by_page).get(self._site.page_at(path), [])
        return max(urls, key=lambda url: paths.shared_segments(url, old_url), default=None)

    def add(self, lost: Listing, destination: str) -> list[Edit]:
        if lost.url.lower() == destination.lower():
            return []  # Fern's rules ignore case, so this one would lead to itself
        before = self.matching(lost.url)
        return redirect_rules.insert_rule(
            self._site.tree, self._rules(), lost.url, destination, before
        )

    def remove(self, redirect: Redirect) -> list[Edit]:
        text = self._site.tree.read_text(redirect.place.path)
        return (
            []
            if is_pattern(redirect.source)
            else redirect_rules.remove_rule(self._rules(), redirect, text)
        )

"""A site's URLs: what is served at them, and the table that redirects the old ones."""

import re
from typing import NamedTuple

from sphinx_dynamo.model.finding import Edit, Place
from sphinx_dynamo.model.unknown import Unknown

MAX_HOPS = 1000
VERSION_SEGMENT = re.compile(
    r"(?:v-?|version-|release-)?\d+(?:[.-]\w+)*|latest|stable|next|nightly|dev|main|master", re.I
)


class Listing(NamedTuple):
    """A page and one URL at which it is served."""

    page: str
    url: str


class Served(NamedTuple):
    """The answer to a URL that works, or may. With no page, nothing more can be checked."""

    page: str = ""
    url: str = ""
    unknown: Unknown | None = None
    """Why it is not sure that the URL works."""


class Urls:
    """The URLs of a site. The defaults are those of one that has none."""

    __slots__ = ()

    def listings(self) -> list[Listing]:
        """Each URL at which a page is served."""
        return []

    def served(self, url: str) -> Served | None:
        """What is at a URL, redirects aside."""
        return None

    def public(self, url: str) -> str:
        """The path that a visitor sees."""
        return url

    def canonical(self, url: str) -> str:
        """The form in which `listings` gives a URL that has several."""
        return url

    def short(self, url: str) -> str | None:
        """Another URL that serves the same, as in a default version."""
        return None

    def of_path(self, path: str) -> str | None:
        """The URL that a file would have, where its path alone decides that."""
        return None


class Redirect(NamedTuple):
    source: str
    destination: str | None
    """A URL of this site; None if it leads off the site, or the page is marked as gone."""
    fragment: str
    place: Place
    written_source: str
    written_destination: str
    destination_place: Place | None = None
    """Set where the destination may be edited."""


class Chain(NamedTuple):
    """The redirects that a visitor follows, and where they end."""

    hops: list[Redirect]
    served: Served | None
    """None if the chain ends nowhere, or never."""
    loops: bool = False

    @property
    def fragment(self) -> str:
        """A browser keeps the last fragment that it was given."""
        return next((hop.fragment for hop in reversed(self.hops) if hop.fragment), "")


class RedirectTable:
    """A site's redirects, and how to write them. The defaults are those of one that has none."""

    __slots__ = ("_urls",)

    advice_for_lost_page = "add a redirect"

    def __init__(self, urls: Urls) -> None:
        self._urls = urls

    def entries(self) -> list[Redirect]:
        return []

    def matching(self, url: str) -> Redirect | None:
        """The redirect that a URL meets, with any wildcards filled in."""
        return None

    def has_wildcards(self, url: str | None) -> bool:
        return False

    def page_hidden_by(self, redirect: Redirect) -> str | None:
        """A live page that the redirect takes the place of."""
        return None

    def spell_source(self, lost: Listing) -> str:
        """How to name an old URL in a redirect."""
        return lost.url

    def spell_destination(self, path: str, old_url: str) -> str | None:
        """How to name a file as the new home of an old URL, if it can be named."""
        return None

    def add(self, lost: Listing, destination: str) -> list[Edit]:
        """The edits that add a redirect."""
        return []

    def remove(self, redirect: Redirect) -> list[Edit]:
        """The edits that remove a redirect, if it can be removed."""
        return []

    def follow(self, url: str) -> Chain:
        """Where a visitor arrives. A live page ends the chain: hiding one is a fault of its own."""
        return self._follow(url, [])

    def follow_from(self, redirect: Redirect) -> Chain:
        return self._follow(redirect.destination, [redirect])

    def _follow(self, url: str | None, chain: list[Redirect]) -> Chain:
        seen = {redirect.source for redirect in chain}
        while url is not None:
            served, redirect = self._urls.served(url), self.matching(url)
            if redirect is None or (served and served.page):
                return Chain(chain, served)
            if url in seen or len(chain) == MAX_HOPS:
                return Chain(chain, None, loops=True)
            seen.add(url)
            chain.append(redirect)
            url = redirect.destination
        return Chain(chain, Served())


NO_REDIRECTS = RedirectTable(Urls())

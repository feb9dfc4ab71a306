"""A site's URLs: what is served at them, and the table that redirects the old ones."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from sphinx_dynamo.model.finding import Edit, Finding, Place

MAX_HOPS = 100


class Listing(NamedTuple):
    page: str
    url: str


class Served(NamedTuple):
    """The answer to a URL that works. With no page, nothing more can be checked."""

    page: str = ""
    url: str = ""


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


class Arrival(NamedTuple):
    chain: list[Redirect]
    served: Served | None
    """None if the chain ends nowhere, or never."""
    loops: bool = False

    @property
    def fragment(self) -> str:
        """A browser keeps the last fragment that it was given."""
        return next((hop.fragment for hop in reversed(self.chain) if hop.fragment), "")


class RedirectTable(ABC):
    advice_for_lost_page = "add a redirect"
    is_known = True
    """False if settings that only a build can compute decide what it holds."""

    def __init__(self, served: Callable[[str], Served | None]) -> None:
        self._served = served

    @abstractmethod
    def entries(self) -> list[Redirect]: ...

    @abstractmethod
    def problems(self) -> list[Finding]: ...

    @abstractmethod
    def matching(self, url: str) -> Redirect | None:
        """The redirect that a URL meets, with any wildcards filled in."""

    def has_wildcards(self, url: str | None) -> bool:
        return False

    @abstractmethod
    def page_hidden_by(self, redirect: Redirect) -> str | None:
        """A live page that the redirect takes the place of."""

    @abstractmethod
    def spell_source(self, lost: Listing) -> str: ...

    @abstractmethod
    def spell_destination(self, path: str, old_url: str) -> str | None:
        """How to name a file as the new home of an old URL, if it can be named."""

    @abstractmethod
    def add(self, lost: Listing, destination: str) -> list[Edit]: ...

    @abstractmethod
    def remove(self, redirect: Redirect) -> list[Edit]: ...

    def follow(self, url: str) -> Arrival:
        """Where a visitor arrives. A live page ends the chain: hiding one is a fault of its own."""
        return self._follow(url, [])

    def follow_from(self, redirect: Redirect) -> Arrival:
        return self._follow(redirect.destination, [redirect])

    def _follow(self, url: str | None, chain: list[Redirect]) -> Arrival:
        seen = {redirect.source for redirect in chain}
        while url is not None:
            served, redirect = self._served(url), self.matching(url)
            if redirect is None or (served and served.page):
                return Arrival(chain, served)
            if url in seen or len(chain) == MAX_HOPS:
                return Arrival(chain, None, loops=True)
            seen.add(url)
            chain.append(redirect)
            url = redirect.destination
        return Arrival(chain, Served())

"""Following a URL through a site's redirects."""

from __future__ import annotations

from typing import NamedTuple

from sphinx_dynamo.sites.site import Redirect, Served, Site

MAX_HOPS = 100


class Arrival(NamedTuple):
    chain: list[Redirect]
    served: Served | None
    """None if the chain ends nowhere, or never."""
    loops: bool = False

    @property
    def fragment(self) -> str:
        """A browser keeps the last fragment that it was given."""
        return next((hop.fragment for hop in reversed(self.chain) if hop.fragment), "")


def follow(site: Site, url: str, first: Redirect | None = None) -> Arrival:
    """Where a visitor to `url` arrives. A live page ends the chain: hiding it is its own fault."""
    chain: list[Redirect] = []
    seen = set()
    while True:
        served = None if first and not chain else site.served(url)
        redirect = first if first and not chain else site.redirect_for(url)
        if redirect is None or (served and served.page):
            return Arrival(chain, served)
        if url in seen or len(chain) == MAX_HOPS:
            return Arrival(chain, None, loops=True)
        seen.add(url)
        chain.append(redirect)
        if redirect.destination is None:
            return Arrival(chain, Served())
        url = redirect.destination

"""A site's URLs: what is served at them, and the table that redirects the old ones."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sphinx_dynamo.model.document import Heading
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


class Successor(NamedTuple):
    """The file that has taken a lost page's place."""

    path: str
    reason: str
    certain: bool
    fragment: str = ""
    """The section that the old page became, if it was merged into another."""


class SiteAddress(NamedTuple):
    """Where a site is served."""

    hosts: tuple[str, ...] = ()
    """The usual one first. Empty where the repository does not say."""
    base: str = ""
    """The path of the site's root, with no slash at its end."""

    def __str__(self) -> str:
        return f"https://{self.hosts[0]}{self.base}" if self.hosts else self.base

    def holds(self, other: SiteAddress) -> bool:
        """Whether every URL at the other address reaches this site."""
        is_below = f"{other.base}/".startswith(f"{self.base}/")
        return is_below and not set(self.hosts).isdisjoint(other.hosts)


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

    def public_folder(self, url: str) -> str:
        """The same, where each page is built as a folder."""
        return url

    def visited(self, url: str) -> str:
        """Whichever of those two the repository shows to be in use."""
        return url

    def locate(self, path: str) -> list[str]:
        """The URLs that could answer a path below the base. A new redirect takes the first."""
        return []

    def address(self) -> SiteAddress:
        return SiteAddress()

    def is_release(self, address: str) -> bool:
        """Whether one of the site's addresses shows a release, which lacks today's changes."""
        return False

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        """The id of each heading of a page; empty for one that gets no lasting id."""
        return [""] * len(headings)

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
    source_fragment: str = ""
    """Set for the redirect of a heading."""

    @property
    def external_url(self) -> str | None:
        is_web_url = self.written_destination.lower().startswith(("http://", "https://"))
        return self.written_destination if is_web_url and self.destination is None else None


class Chain(NamedTuple):
    """The redirects that a visitor follows, and where they end."""

    hops: list[Redirect]
    served: Served | None
    """None if the chain ends nowhere, or never."""
    loops: bool = False
    fragment: str = ""
    """The fragment with which the visitor arrives."""


type HasId = Callable[[str, str], bool]
"""Whether a page has an id."""


class RedirectTable:
    """A site's redirects, and how to write them. The defaults are those of one that has none."""

    __slots__ = ("_urls",)

    advice_for_lost_page = "add a redirect"
    advice_for_moved_heading = ""
    """What to do about a heading that `add_heading` cannot redirect."""

    def __init__(self, urls: Urls) -> None:
        self._urls = urls

    def entries(self) -> list[Redirect]:
        """The redirects of pages and of headings, as they are written."""
        return []

    def expand(self, redirect: Redirect) -> list[Redirect] | None:
        """A redirect for each URL that a folder's redirect serves. None for any other entry."""
        return None

    def of_heading(self, url: str, fragment: str) -> Redirect | None:
        """The redirect of a heading that was at a URL, or on a page that has moved there."""
        return None

    def as_prefix(self, redirect: Redirect) -> tuple[str, str | None, bool] | None:
        """For a wildcard that takes all below one path: that path, where it leads, and whether
        the rest of the URL goes along."""
        return None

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

    def add_heading(
        self, old: Listing, old_id: str, page: str, new_id: str, heading: Place
    ) -> list[Edit]:
        """The edits that send the visitors of an old id to a heading, if the site can."""
        return []

    def remove(self, redirect: Redirect) -> list[Edit]:
        """The edits that remove a redirect, if it can be removed."""
        return []

    def follow(self, url: str, fragment: str = "", has_id: HasId | None = None) -> Chain:
        """Where a visitor arrives. A live page ends the chain: hiding one is a fault of its own.

        With `has_id`, the redirects of the headings that a page lacks are followed too.
        """
        return self._follow(url, fragment, [], has_id)

    def follow_from(self, redirect: Redirect, has_id: HasId | None = None) -> Chain:
        return self._follow(redirect.destination, redirect.fragment, [redirect], has_id)

    def _follow(
        self, url: str | None, fragment: str, hops: list[Redirect], has_id: HasId | None
    ) -> Chain:
        seen = {(hop.source, hop.source_fragment) for hop in hops}
        # As on a redirect page, the visitor's own fragment wins over that of a page's redirect.
        is_own = bool(fragment) and all(hop.source_fragment for hop in hops)
        while url is not None:
            served, hop = self._urls.served(url), None
            page = served.page if served else ""
            if has_id and fragment and not (page and has_id(page, fragment)):
                hop = self.of_heading(url, fragment)
            if hop and hop.source != url and hop in hops:
                hop = None  # it has led here already, from the page's old URL
            hop = hop or (None if page else self.matching(url))
            if hop is None:
                return Chain(hops, served, fragment=fragment)
            key = (url, hop.source_fragment)
            if key in seen or len(hops) == MAX_HOPS:
                return Chain(hops, None, loops=True)
            seen.add(key)
            hops.append(hop)
            if hop.source_fragment:
                fragment, is_own = hop.fragment, bool(hop.fragment)
            elif hop.fragment and not is_own:
                fragment = hop.fragment
            url = hop.destination
        return Chain(hops, Served(), fragment=fragment)


NO_REDIRECTS = RedirectTable(Urls())

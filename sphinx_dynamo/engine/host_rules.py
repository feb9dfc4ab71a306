"""A site's redirects as a web host needs them: by public path, with every chain flattened."""

from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from sphinx_dynamo.comparison.headings import has_id_on
from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.model.site_index import SiteIndex
from sphinx_dynamo.model.urls import Chain, Redirect

_URL_SYNTAX = "%/:?#[]@!$&'()*+,;="


class HostRule(NamedTuple):
    source: str
    """A path, not encoded."""
    destination: str | None
    """A path or a full URL, encoded. None for a page that is gone."""
    is_prefix: bool = False
    """Whether it takes all below the source, which then ends in a slash."""
    keeps_rest: bool = False
    """Whether what follows that prefix is added to the destination."""


def host_rules(site: SiteIndex, builder: str | None) -> tuple[list[HostRule], list[str]]:
    """The rules, prefixes last, and a note on each redirect that is left out.

    A host never sees a fragment, so the pages themselves serve the redirects of headings.
    """
    urls, table = site.urls, site.redirects
    public = {"html": urls.public, "dirhtml": urls.public_folder}.get(builder or "", urls.visited)
    live = {_bare(public(listing.url)) for listing in urls.listings()}
    rules: dict[str, HostRule] = {}
    notes = []

    def leave_out(redirect: Redirect, why: str) -> None:
        path, line, _ = redirect.place
        notes.append(f"{path}:{line}: {redirect.written_source} is left out: {why}")

    for entry in (entry for entry in table.entries() if not entry.source_fragment):
        expanded = table.expand(entry)
        if expanded is None and table.has_wildcards(entry.source):
            if found := table.as_prefix(entry):
                source, target, keeps_rest = found
                target = target and quote(target, _URL_SYNTAX)
                rules.setdefault(source + "*", HostRule(source, target, True, keeps_rest))
            else:
                leave_out(entry, "no rule for all below one path can stand for it")
            continue
        for redirect in [entry] if expanded is None else expanded:
            chain = table.follow(redirect.source, "", has_id_on(site))
            if chain.served and chain.hops and _bare(public(redirect.source)) not in live:
                destination = _destination(site, chain, public)
                if destination == "":
                    leave_out(entry, "its destination is no page and no full URL")
                for path in _spellings(public(redirect.source)) if destination != "" else ():
                    rules.setdefault(path, HostRule(path, destination))
            elif expanded is None:
                leave_out(entry, "a page has its URL" if chain.served else "it leads to no page")
    return sorted(rules.values(), key=lambda rule: rule.is_prefix), notes


def old_address_rule(site: SiteIndex, old_address: str) -> HostRule:
    """The rule that sends all of an address that the site has left to the one that it has now."""
    parts, address = urlsplit(old_address), site.urls.address()
    if not address.hosts:
        raise UsageError(f"{site.config_file} does not say where the site is served now")
    source = unquote(parts.path).rstrip("/") + "/"
    if not source.startswith("/"):
        raise UsageError("give --old-address as a URL, such as https://example.org/docs")
    is_same_host = not parts.netloc or parts.netloc in address.hosts
    if is_same_host and f"{address.base}/".startswith(source):
        raise UsageError(f"the site is below {source} now, so that rule would never end")
    target = address.base if is_same_host else str(address)
    return HostRule(source, quote(target, _URL_SYNTAX) + "/", True, True)


def _destination(site: SiteIndex, chain: Chain, public: Callable[[str], str]) -> str | None:
    """None for a page that is gone; empty where the destination cannot be told."""
    last = chain.hops[-1]
    if last.destination is None:
        if last.external_url:
            return quote(last.external_url, _URL_SYNTAX)
        return None if last.written_destination.lower() == "gone" else ""
    page, fragment = chain.served.page if chain.served else "", chain.fragment
    fragment = site.anchors(page).ids.get(fragment, fragment) if page and fragment else fragment
    return f"{quote(public(last.destination))}#{quote(fragment)}".removesuffix("#")


def _bare(path: str) -> str:
    return path.removesuffix("/index.html").rstrip("/")


def _spellings(path: str) -> Iterator[str]:
    """A folder's page is asked for in three ways."""
    yield path
    if path.endswith(("/", "/index.html")):
        forms = (_bare(path) + ending for ending in ("/", "", "/index.html"))
        yield from (form for form in forms if form and form != path)

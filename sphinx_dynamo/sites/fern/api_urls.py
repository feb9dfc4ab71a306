"""The URLs of an API reference: its endpoints, where its layout puts them."""

import re
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.sites.fern.api_specs import Endpoint, endpoints, package_slug
from sphinx_dynamo.sites.fern.navigation import ApiReference, Placement
from sphinx_dynamo.sites.fern.slugs import join_url
from sphinx_dynamo.sites.fern.sources import FernSources
from sphinx_dynamo.workspace.cache import stored


class ApiUrls(NamedTuple):
    """Each without its first slash. Any other URL is not the reference's."""

    served: set[str]
    possible: set[str]
    """Those that depend on the release of Fern, or on its audiences."""
    open: dict[str, Unknown]
    """Those below which anything may be served."""


@stored
def api_urls(site: FernSources, api: ApiReference) -> ApiUrls:
    folder = _folder(site, api)
    found = endpoints(site.project, folder) if isinstance(folder, str) else folder
    if isinstance(found, Unknown):
        return ApiUrls(set(), set(), dict.fromkeys(api.roots, found))
    lister = _Lister(api, found)
    if site.project.tree.kind(paths.join(str(folder), "changelog")):
        lister.urls.open[join_url(api.url, "changelog")] = Unknown("it is the API's changelog")
    for segment in ("types", "schemas") if api.shows_types else ():
        lister.urls.open[join_url(api.url, segment)] = Unknown("the API's types are not listed")
    return lister.list_all()


def _folder(site: FernSources, api: ApiReference) -> str | Unknown:
    if api.has_own_specs:
        return Unknown("specs that the navigation names are not read")
    apis = paths.join(site.root, "apis")
    below = [paths.relative(file, apis) for file in site.project.tree.files_under(apis)]
    names = {api.name} if api.name else {name.split("/")[0] for name in below if "/" in name}
    if len(names) > 1:
        return Unknown("the navigation does not say which API it shows")
    return paths.join(apis, names.pop()) if names else site.root


class _Lister:
    def __init__(self, api: ApiReference, found: list[Endpoint]) -> None:
        self._api, self._endpoints = api, found
        self._packages = {e.package[:n] for e in found for n in range(len(e.package) + 1)}
        self._homes: dict[tuple[str, ...], list[str]] = {(): [api.url]}
        self._moved: set[Endpoint] = set()
        self.urls = ApiUrls(set(), set(), {})

    def list_all(self) -> ApiUrls:
        for placement in self._api.layout:
            self._place(placement)
        # What the layout does not name stays in its package, wherever that has gone.
        for endpoint in self._endpoints:
            package = endpoint.package
            depth = max(n for n in range(len(package) + 1) if package[:n] in self._homes)
            for home in self._homes[package[:depth]]:
                folders = [join_url(home, *package[depth:n]) for n in range(len(package) + 1)]
                if endpoint in self._moved:
                    self.urls.possible.update(folders)  # the page of a tag's description stays
                else:
                    self._set_for(endpoint).update(folders)
                    self._add(endpoint, folders[-1])
        return self.urls

    def _place(self, placement: Placement) -> None:
        kind, name, url, slug, _ = placement
        package = self._package(name) if kind != "endpoint" else None
        if package is not None:
            home = url if kind == "package" else join_url(url, *package[-1:])
            self._homes.setdefault(package, []).append(home)
            self.urls.served.add(home)
            return
        matches, is_exact = self._matches(placement) if kind != "package" else ([], False)
        if is_exact:
            self._moved.update(matches)
        if slug is not None:
            self.urls.served.add(join_url(url, slug))
        elif matches:
            for endpoint in matches:
                self._add(endpoint, url)
        elif kind != "package" or re.search("[./]", name):  # else Fern makes a plain section
            reason = Unknown(f"the API's layout names {name}, which was not found in its spec")
            self.urls.open[paths.parent(url) if kind == "package" else url] = reason

    def _package(self, name: str) -> tuple[str, ...] | None:
        name = name.removeprefix("subpackage_").removesuffix(".yml")
        forms: list[tuple[str, ...]] = [() if name == "__package__" else (package_slug(name),)]
        if re.fullmatch(r"[\w-]+(?:[./][a-z][a-zA-Z0-9]*)+", name):  # Fern knows no other spelling
            forms.insert(0, _segments(name))
        return next((form for form in forms if form in self._packages), None)

    def _matches(self, placement: Placement) -> tuple[list[Endpoint], bool]:
        """The endpoints that a layout may mean, and whether Fern surely takes just those."""
        name, everything = placement.name, self._endpoints
        if request := re.fullmatch(r"[A-Z]+ (/.*)", name):
            if exact := [e for e in everything if e.request == name]:
                return exact, len(exact) == 1
            # Parameters have two spellings, and a server's base path may stand in front.
            path = _without_parameters(request[1])
            ends = [(e, _without_parameters(e.request.partition(" ")[2])) for e in everything]
            return [e for e, end in ends if path.endswith(end) or end.endswith(path)], False
        segments = _segments(name.removeprefix("subpackage_"))
        package = self._package(placement.package or "__package__")
        for wanted in ((*(package or ()), *segments), segments):
            if exact := [e for e in everything if (*e.package, e.slug) == wanted]:
                return exact, len(exact) == 1
        return [], False

    def _add(self, endpoint: Endpoint, folder: str) -> None:
        self._set_for(endpoint).add(join_url(folder, endpoint.slug))
        self.urls.possible.update(join_url(folder, slug) for slug in endpoint.other_slugs)

    def _set_for(self, endpoint: Endpoint) -> set[str]:
        wanted, own = self._api.audiences, endpoint.audiences
        is_left_out = wanted and own and {*wanted}.isdisjoint(own)
        return self.urls.possible if is_left_out else self.urls.served


def _segments(name: str) -> tuple[str, ...]:
    return tuple(map(package_slug, re.split("[./]", name)))


def _without_parameters(path: str) -> str:
    return re.sub(r"\{[^}]*\}|(?<=/):[\w-]+", "*", path).rstrip("/")

"""How Sphinx and MyST read the target of a link."""

import re
from collections.abc import Callable, Sequence
from urllib.parse import urlsplit

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import Address, Route
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import Doubt
from sphinx_dynamo.model.site_index import LinkSyntax, Origin
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.model.urls import RedirectTable, Served
from sphinx_dynamo.sites.scripts import doubt_about_files
from sphinx_dynamo.sites.sphinx import outputs
from sphinx_dynamo.sites.sphinx.addresses import address_of, read_the_docs_file
from sphinx_dynamo.sites.sphinx.external_toc import toc_file
from sphinx_dynamo.sites.sphinx.likely_addresses import likely_prefix
from sphinx_dynamo.sites.sphinx.sources import SphinxSources
from sphinx_dynamo.sites.sphinx.unknowns import lists_generated_pages

_SCHEMES_WITHOUT_HOST = frozenset((
    "about", "bitcoin", "blob", "callto", "chrome", "command", "cursor", "data", "doi", "facetime",
    "file", "geo", "http", "https", "inv", "javascript", "magnet", "mailto", "matrix", "news",
    "sip", "skype", "sms", "spotify", "tel", "urn", "vbscript", "view-source", "vscode",
    "vscode-insiders", "xmpp",
))  # fmt: skip
_REFERENCE_TYPES: dict[str, tuple[str, str]] = {
    LinkKind.REF: ("std:ref", "ref"),
    LinkKind.DOC: ("std:doc", "doc"),
}
_BESIDE_THE_SITE = re.compile(r"(?:_|projects|page|[a-z]{2}(?:[-_]\w{2})?/[^/]+)/")
"""On Read the Docs: downloads, subprojects, and other languages and versions."""
_TEMPLATE_FIELD = re.compile(r"\{\{\s*(uri|scheme|netloc|path|params|query|fragment)\s*\}\}")


class SphinxSyntax(LinkSyntax):
    __slots__ = ("_other_output", "_redirects", "_site")

    file_schemes = ("project", "path")

    def __init__(
        self,
        site: SphinxSources,
        redirects: RedirectTable,
        other_output: Callable[[str], Served | None],
    ) -> None:
        """`other_output` says whether the build writes something other than a page at a path."""
        self._site, self._redirects, self._other_output = site, redirects, other_output

    def routes(self, kind: str, path: str, origin: Origin) -> list[Route]:
        site = self._site
        if not origin.page and origin.file == toc_file(site.project.tree, site.conf, site.root):
            origin = origin._replace(file=paths.join(site.root, paths.name(origin.file)))
        return site.routes(kind, path, origin)

    def own_prefix(self, url: str) -> str | None:
        found = address_of(self._site, url)
        prefixes = (found and found[0], likely_prefix(self._site, url))
        return max(filter(None, prefixes), key=len, default=None)

    def unsure_prefix(self, prefix: str) -> Unknown | None:
        found = address_of(self._site, prefix)
        is_stated = found and found[0] == prefix
        return None if is_stated else Unknown(f"{prefix} may be another site", "html_baseurl")

    def doubt(self, address: Address, prefix: str, files: Sequence[str]) -> Doubt | None:
        site, history = self._site, self._site.project.history
        found = address_of(site, prefix) if prefix else None
        if prefix and any(history.last_deleted(file) is not None for file in files):
            return None
        if found and found[0] == prefix and found[1].stated_in:
            reason = f"{found[1].stated_in} points to this site there, but the host may serve more"
            return Doubt(address.path, reason)
        top, slash, rest = address.path[len(prefix) :].partition("/")
        folder, is_folder = paths.join(site.root, top), prefix and slash and not paths.suffix(rest)
        if is_folder and not (site.project.tree.kind(folder) or history.had_folder(folder)):
            reason = f"the site never had {top}, so the host may serve another site there"
            advice = f'if so, add {{target = "{prefix}{top}/*"}} to the setting ignore'
            return Doubt(prefix + top, f"{reason}; {advice}")
        if site.build_cache:
            return None
        doubt = doubt_about_files(site.project, paths.parent(site.conf.path), list(files))
        is_bare = "/" not in address.path and address.is_url and address.path.endswith(".md")
        if doubt or not is_bare or any(history.last_deleted(file) is not None for file in files):
            return doubt
        reason = "so many may be labels of the pages that a build generates"
        return Doubt(f"labels of {site.root}", reason, 8) if lists_generated_pages(site) else None

    def url_routes(self, prefix: str, path: str) -> list[Route]:
        ending = next((end for end in self._site.page_endings if end and path.endswith(end)), "/")
        return [Route(self._site.root, prefix, ending, self._site.suffixes)]

    def serve(self, link: Link, address: Address, origin: Origin, prefix: str) -> Served | None:
        site = self._site
        if link.kind == LinkKind.IMAGE and not (prefix or site.build_cache):
            return None  # Sphinx reads the file itself
        url = outputs.output_path(address.path, prefix, site.base_url, origin, site.root)
        if url is None:
            unknown = Unknown("it leads out of the site, perhaps to a neighbour on the same host")
            return Served(unknown=unknown) if outputs.may_be_elsewhere(address.path) else None
        if (suffix := site.page_endings[-1]) and url.endswith(suffix):
            url = url.removesuffix(suffix) + ".html"  # as the redirects and indexes are known
        name = url.removesuffix(".html")
        if prefix and any(map(self._is_redirected, (name, paths.join(name, "index")))):
            return Served()
        if prefix and _BESIDE_THE_SITE.match(url) and read_the_docs_file(site.project.tree):
            return Served(unknown=Unknown("Read the Docs serves it beside the site"))
        if prefix and outputs.is_other_version(url, site.project.tree, site.root):
            return Served(unknown=Unknown("it leads to another version of the site"))
        return self._other_output(url)

    def _is_redirected(self, url: str) -> bool:
        """A dead redirect is reported where it stands, but a folder's serves only some URLs."""
        hops, served, *_ = self._redirects.follow(url)
        return bool(hops) and bool(served or not self._redirects.has_wildcards(hops[0].source))

    def is_built_in(self, link: Link, name: str) -> bool:
        """Sphinx's own indexes, and references that the site has told Sphinx to pass over."""
        kind = link.kind
        is_index = re.sub(r"^(?:\.\./|/)+", "", name) in outputs.INDEXES
        if is_index or (kind == LinkKind.TOCTREE and name == "self"):
            return True
        types = _REFERENCE_TYPES.get(kind, ("myst", "any"))
        for setting, same in (("nitpick_ignore", str.__eq__), ("nitpick_ignore_regex", _matches)):
            for entry in self._site.conf.get(setting, (list, tuple, set), ()):
                match entry:
                    case (str(ignored_type), str(target)):
                        if same(target, name) and any(same(ignored_type, t) for t in types):
                            return True
        return False

    def is_url(self, target: str) -> bool:
        conf, (scheme, _, rest) = self._site.conf, target.partition(":")
        return (
            rest.startswith("/")
            or scheme.lower() in _SCHEMES_WITHOUT_HOST
            or scheme in conf.get("myst_url_schemes", (dict, list, tuple), ())
            or conf.get("myst_all_links_external", bool, False)
            or not conf.knows("myst_url_schemes")
            or ("setup" in conf.functions and f"{scheme}:" in conf.words)  # it rewrites them
        )

    def expand_scheme(self, url: str) -> tuple[str, str] | None:
        template = self._site.conf.get("myst_url_schemes", dict, {}).get(url.partition(":")[0])
        template = template.get("url") if isinstance(template, dict) else template
        if not isinstance(template, str):
            return None
        try:
            parts = {**urlsplit(url)._asdict(), "uri": url, "params": ""}
        except ValueError:
            return None
        expanded = _TEMPLATE_FIELD.sub(lambda field: parts[field[1]], template)
        return expanded, _TEMPLATE_FIELD.split(template)[0]

    def tolerates_unpublished(self, link: Link) -> bool:
        is_excused = "toc.excluded" in self._site.conf.strings("suppress_warnings")
        return link.kind == LinkKind.TOCTREE and is_excused


def _matches(pattern: str, text: str) -> bool:
    try:
        return re.fullmatch(pattern, text) is not None
    except re.error:
        return False

"""The site index: all that the rules know about a site, whatever generates it.

An adapter makes one from Sphinx sources, a Sphinx build, Fern sources or the plain repository. It
is immutable. Its large parts are mappings and functions that are computed on first use.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from sphinx_dynamo.model.addresses import Address, Route
from sphinx_dynamo.model.document import Ignore, Link, Use
from sphinx_dynamo.model.finding import END_OF_FILE, Doubt, Finding
from sphinx_dynamo.model.settings import Settings
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.model.urls import NO_REDIRECTS, RedirectTable, Served, Urls


class Adapter(Protocol):
    """A plain value that names one site and makes its index. Cache keys hold it, not the index."""

    def site_index(self) -> SiteIndex: ...

    def for_cache(self) -> Adapter:
        """An adapter for the same site that can be kept between runs, as a build's cannot."""

    def at(self, tree: Any, root: str | None = None) -> Adapter | None:
        """The same site in another tree, if it exists there. `root` is the folder of its
        configuration file there, where that differs from today's."""


class Excerpt(NamedTuple):
    """The lines of one file that a page shows."""

    file: str
    dialect: str
    first: int = 1
    last: int = END_OF_FILE

    def holds(self, line: int) -> bool:
        return self.first <= line <= self.last


class Source(NamedTuple):
    """A file whose links are checked, and the site by whose rules it is read."""

    adapter: Adapter
    file: str
    page: str = ""
    """The page that it gives. Empty for a file that the site does not publish."""
    shown: tuple[Excerpt, ...] = ()
    """For such a file, the parts that some page includes, and that are checked there."""


class Origin(NamedTuple):
    """Where a link stands."""

    file: str
    """The real file that it is written in."""
    page: str = ""
    """The page that shows it; differs from `file` for an included or symlinked one."""
    site: SiteIndex | None = None
    """None for a file that is read on the repository's host."""


class Content(NamedTuple):
    """What one source holds, with all that it includes."""

    excerpts: list[Excerpt]
    links: list[tuple[str, Link]]
    """Each with the file that it is written in."""
    uses: list[Use]
    problems: list[Finding]
    """Files that cannot be read, and includes that go round in a circle."""
    ignores: Sequence[tuple[str, Ignore]] = ()
    """The comments that silence findings, each with its file."""
    doubt: str = ""
    """Why readers may not be shown this text as it stands, so that its faults only warn."""


class Anchors(NamedTuple):
    """The fragments that work on a page."""

    ids: Mapping[str, str]
    """Each fragment that a link may use, and the id that it stands for."""
    unknown: Unknown | None = None
    """Why the page may have further ids."""
    has_numbered: bool = False
    """Whether `id1`, `id2`, … may exist too, as docutils makes them."""
    ignores_case: bool = False
    html_ids: Collection[str] | None = None
    """The fragments that work in a full URL, which nothing rewrites. None if all do."""


class Label(NamedTuple):
    """Where a name that works from any page leads."""

    page: str
    id: str


def label_key(name: str) -> str:
    """The form in which `SiteIndex.labels` holds a name."""
    return " ".join(name.lower().split())


def _nothing(*_: object) -> Any:
    return None


def _empty(*_: object) -> Any:
    return ()


class Navigation(NamedTuple):
    """How readers find a site's pages, apart from the toctrees and links on those pages."""

    roots: Sequence[str] | None = None
    """The pages where the navigation starts. None if that cannot be told."""
    hidden: Collection[str] = ()
    """Pages that the site publishes on purpose, but keeps out of the navigation."""
    unpublished: Sequence[str] = ()
    """Files that look like pages, but are not served."""
    orphan_level: str = ""
    """The level of `nav-orphan`, where it differs from the rule's default."""
    shows_hidden: bool = True
    """Whether the sidebar shows the entries of hidden toctrees."""
    is_standalone: Callable[[str], bool] = _nothing
    """Whether a page is meant to be neither listed nor linked."""
    other_links: Callable[[str], Iterable[str]] = _empty
    """The pages that a page reaches by references that Sphinx alone judges."""


class Unknowns(NamedTuple):
    """What only a build or the publisher knows. Each gives the reason, or None if all is known."""

    path: Callable[[str], Unknown | None] = _nothing
    """Whether a missing file may be made before it is needed."""
    name: Callable[[Link, str, Origin], Unknown | None] = _nothing
    """Whether a name that is no page or label may still resolve, as a code object does."""
    listing: Callable[[str], Unknown | None] = _nothing
    """Whether something that is not read here may list a page."""
    references: Callable[[str], Unknown | None] = _nothing
    """Whether references that are not read here may lead to a page."""
    code: Callable[[], str] | None = None
    """A clause that names code of the build which may write files, or nothing. None where the
    site's files are all known."""
    links_to_files: Callable[[], Unknown | None] = _nothing
    """Whether a publishing step may turn links to unpublished files into URLs."""
    placeholders: Unknown | None = Unknown("something fills in part of the link")
    navigation: Unknown | None = None
    redirects: Unknown | None = None
    policy: Unknown | None = None
    """The settings that say which findings count."""


class Configuration(NamedTuple):
    """What the files that define a site say."""

    problems: Sequence[Finding] = ()
    links: Sequence[tuple[str, Link]] = ()
    """The paths and URLs in those files, each with its file."""
    symlinks: Sequence[str] = ()
    """The symlinks that are pages, or would be if their targets existed."""


class LinkSyntax:
    """How a site reads the target of a link. The defaults are those of a repository's host."""

    __slots__ = ()

    unread_kinds: Collection[str] = ()
    """The kinds of link that mean nothing here."""
    file_schemes: Collection[str] = ()
    """URL schemes that are followed by a path, such as MyST's `project:`."""

    def routes(self, kind: str, path: str, origin: Origin) -> list[Route]:
        """The ways in which a path in a link can name a file, best first."""
        return [Route("", "/") if path.startswith("/") else Route.from_file(origin.file)]

    def own_prefix(self, url: str) -> str | None:
        """The start of `url`, if that is this site's own address."""
        return None

    def unsure_prefix(self, prefix: str) -> Unknown | None:
        """Why an address from `own_prefix` may not be this site's after all."""
        return None

    def url_routes(self, prefix: str, path: str) -> list[Route]:
        """The ways in which a URL of this site can name a page's file."""
        return []

    def serve(self, link: Link, address: Address, origin: Origin, prefix: str) -> Served | None:
        """What answers a link that names no file. `prefix` is from `own_prefix`, or empty."""
        return None

    def reads_as_url(self, link: Link, address: Address) -> bool:
        """Whether the author surely meant a URL of the site, not a file."""
        return False

    def similar_url(self, link: Link, address: Address, origin: Origin, prefix: str) -> str | None:
        """A working URL that is nearly the one that a link asks for."""
        return None

    def doubt(self, address: Address, prefix: str, files: Sequence[str]) -> Doubt | None:
        """Why a missing target may still be published. `files` are those that it could name."""
        return None

    def is_built_in(self, link: Link, name: str) -> bool:
        """Whether the generator accepts a name that is no page or label, as a toctree's `self`."""
        return False

    def is_url(self, target: str) -> bool:
        """Whether a Markdown link with a colon is a URL, not a name such as `howto:proxy`."""
        return True

    def expand_scheme(self, url: str) -> tuple[str, str] | None:
        """For a URL scheme of the site's own: the full URL, and the part before the path."""
        return None

    def publishes(self, link: Link, address: Address, page: str | None) -> bool:
        """Whether a link that names an existing file works once the site is published."""
        return True

    def tolerates_unpublished(self, link: Link) -> bool:
        """Whether a link that must name a page may name a file that is left out on purpose."""
        return False


class SiteIndex(NamedTuple):
    """One site. Every path is a repository path."""

    adapter: Adapter
    root: str
    """The folder of its sources."""
    config_file: str
    settings: Settings
    read: Callable[[Source], Content]
    anchors: Callable[[str], Anchors]
    """Of a page, or of the file of a page's translation."""
    pages: Mapping[str, str] = frozendict()
    """Each page's first URL."""
    page_at: Callable[[str], str | None] = _nothing
    """The page that a path names: directly, or as either end of a symlink."""
    sources: Callable[[], Sequence[Source]] = _empty
    """The pages and their translations."""
    drafts: Callable[[], Sequence[str]] = _empty
    """Files that no page shows, but that are written for this site."""
    docstring_files: Callable[[], Sequence[str]] = _empty
    """Source code that refers to pages, and whose docstrings the site may show."""
    labels_outside_pages: Callable[[], Collection[str]] = _empty
    """The `label_key` of each label in a docstring, or in a part that a build may include."""
    translated_page: Callable[[str], str | None] = _nothing
    """The page that a file is a translation of."""
    companions: Callable[[str, str], Sequence[tuple[str, str]]] = _empty
    """The further moves that the move of a page calls for, such as of its translations."""
    labels: Mapping[str, Label] = frozendict()
    headings: Mapping[str, list[str]] = frozendict()
    """The pages that have a heading with each id."""
    navigation: Callable[[], Navigation] = Navigation
    configuration: Callable[[], Configuration] = Configuration
    syntax: LinkSyntax = LinkSyntax()
    urls: Urls = Urls()
    redirects: RedirectTable = NO_REDIRECTS
    unknown: Unknowns = Unknowns()

    def label(self, name: str) -> Label | None:
        return self.labels.get(label_key(name))

    def __hash__(self) -> int:
        return hash(self.adapter)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SiteIndex) and self.adapter == other.adapter

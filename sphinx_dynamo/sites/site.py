"""What every kind of site offers. Link, navigation and redirect rules know only this."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import Address, Route
from sphinx_dynamo.model.document import HTML, INCLUDE_KINDS, Link, LinkKind, Use
from sphinx_dynamo.model.finding import END_OF_FILE, Finding
from sphinx_dynamo.model.settings import Settings
from sphinx_dynamo.model.urls import Listing, RedirectTable, Served
from sphinx_dynamo.parsing.documents import Library
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import Cache
from sphinx_dynamo.workspace.tree import Tree

VERSION_SEGMENT = re.compile(
    r"(?:v-?|version-|release-)?\d+(?:[.-]\w+)*|latest|stable|next|nightly|dev|main|master", re.I
)


def is_for_contributors(path: str) -> bool:
    """README.md, CONTRIBUTING.md and the like, which are read on the repository's host."""
    return re.fullmatch(r"[A-Z_-]+\.md", paths.name(path)) is not None


class Origin(NamedTuple):
    """Where a link stands."""

    file: str
    """The real file that it is written in."""
    page: str = ""
    """The page that shows it; differs from `file` for an included or symlinked one."""
    site: Site | None = None
    """None for a file that is read on the repository's host."""


class Piece(NamedTuple):
    """The lines of one file that a page shows."""

    file: str
    dialect: str
    first: int = 1
    last: int = END_OF_FILE


class Anchors(NamedTuple):
    ids: Mapping[str, str]
    """Each fragment that a link may use, and the id that it stands for."""
    complete: bool = True
    has_numbered: bool = False
    """Whether `id1`, `id2`, … may exist too, as docutils makes them."""


class Site(ABC):
    redirects: RedirectTable
    conf_path: str
    """The file that makes its folder a site."""
    orphan_level = ""
    """The level of `nav-orphan`, where it differs from the rule's default."""
    is_left_to_build = False
    """Whether the settings that say which findings count are known only to a build."""
    is_built = False
    """Whether a build is running, so that nothing is left for one to decide."""

    def __init__(
        self, project: Project, root: str, settings: Settings, tree: Tree | None = None
    ) -> None:
        """Given a `tree`, this is the site as it is there, not in the working tree."""
        self.project, self.root, self.settings = project, root, settings
        self.tree = tree or project.tree
        self.cache = project.cache if tree is None else Cache()
        self.library = project.library if tree is None else Library(tree, self.cache)

    def once[T](self, name: str, compute: Callable[[], T]) -> T:
        return self.cache.once(f"site:{self.root}:{name}", compute)

    def text(self, file: str) -> str:
        """Read once in a run. Raises InputError."""
        return self.once(f"text:{file}", lambda: self.tree.read_text(file))

    def stored(self, name: str, compute: Callable[[], Any]) -> Any:
        return self.cache.stored(f"site:{self.root}:stored:{name}", compute)

    @abstractmethod
    def in_tree(self, tree: Tree, root: str | None = None) -> Site | None:
        """The same site in a commit or after a planned move, if it exists there.

        `root` is the folder of its defining file, where that differs from today's.
        """

    @abstractmethod
    def problems(self) -> list[Finding]:
        """Faults in the files that define the site."""

    def limits_of_check(self) -> str:
        """A sentence on what only a build can judge here, or nothing."""
        return ""

    # Pages

    @abstractmethod
    def listings(self) -> list[Listing]:
        """Each URL at which a page is served."""

    @abstractmethod
    def dialect(self, path: str) -> str | None:
        """How a file is read here; None if only a build can read it."""

    @abstractmethod
    def anchors(self, page: str) -> Anchors: ...

    def anchors_seen_from(self, origin: Origin, page: str) -> Anchors:
        return self.anchors(page)

    def would_be_page(self, symlink: str) -> bool:
        """Whether a symlink would be a page if its target existed."""
        return False

    def pages(self) -> dict[str, str]:
        """Each page's first URL."""

        def first_urls() -> dict[str, str]:
            urls: dict[str, str] = {}
            for page, url in self.listings():
                urls.setdefault(page, url)
            return urls

        return self.once("pages", first_urls)

    def listing_set(self) -> set[Listing]:
        return self.once("listing-set", lambda: set(self.listings()))

    def page_at(self, path: str) -> str | None:
        """The page that a path names: directly, or as either end of a symlink."""
        pages = self.pages()
        if path in pages:
            return path
        by_real_path = self.once("real", lambda: {self.tree.real(p): p for p in reversed(pages)})
        real = self.tree.real(path)
        return real if real in pages else by_real_path.get(real)

    def public_url(self, url: str) -> str:
        """The path that a visitor sees."""
        return url

    def readings(self) -> list[Origin]:
        """Every text whose links are read by this site's rules."""
        return [Origin(self.tree.real(page), page, self) for page in self.pages()]

    def drafts(self) -> list[Origin]:
        """Texts that no page shows, but that are written for this site."""
        return []

    def docstring_files(self) -> list[str]:
        """Source files that refer to pages, and whose docstrings the site may show."""
        return []

    def pieces(self, origin: Origin) -> list[Piece]:
        """The file, and everything that it includes."""
        return self._includes(origin)[0]

    def circular_includes(self, origin: Origin) -> list[tuple[str, Link, str]]:
        """Each include that closes a circle, between its own file and the file that it names."""
        return self._includes(origin)[1]

    def _includes(self, origin: Origin) -> tuple[list[Piece], list[tuple[str, Link, str]]]:
        def walk() -> tuple[list[Piece], list[tuple[str, Link, str]]]:
            dialect = self.dialect(origin.page or origin.file)
            if dialect is None or self.tree.kind(origin.file) != "file":
                return [], []
            pieces, circles = [Piece(origin.file, dialect)], []
            trails = {pieces[0]: {pieces[0]}}
            for piece in pieces if self.may_include(origin) else ():
                for link in self.library.outline(piece.file, piece.dialect).links:
                    if link.kind not in INCLUDE_KINDS or not self._shows(piece, link):
                        continue
                    included = self._included(link, origin._replace(file=piece.file), piece.dialect)
                    if included and included in trails[piece]:
                        self.library.document(piece.file, piece.dialect)  # its line now matters
                        circles.append((piece.file, link, included.file))
                    elif included and included not in trails:
                        trails[included] = trails[piece] | {included}
                        pieces.append(included)
            return pieces, circles

        return self.once(f"includes:{origin.page}:{origin.file}", walk)

    def may_include(self, origin: Origin) -> bool:
        return True

    def _shows(self, piece: Piece, link: Link) -> bool:
        return piece.first <= link.line <= piece.last

    def _included(self, link: Link, origin: Origin, dialect: str) -> Piece | None:
        address = Address.parse(link.kind, link.target)
        for route in self.routes(link.kind, address.path, origin):
            path = self.tree.real(route.candidates(address.path)[0])
            if self.tree.kind(path) == "file" and not paths.is_outside(path):
                if link.kind == LinkKind.RAW_HTML:
                    return Piece(path, HTML)
                return self.included_piece(path, dialect, link.options)
        return None

    def included_piece(self, path: str, dialect: str, options: Mapping[str, str]) -> Piece | None:
        return Piece(path, dialect)

    def links(self, origin: Origin) -> Iterable[tuple[Origin, Link]]:
        return self.scanned_links(origin)

    def scanned_links(self, origin: Origin) -> Iterable[tuple[Origin, Link]]:
        for piece in self.pieces(origin):
            written_in = origin._replace(file=piece.file)
            for link in self.library.document(piece.file, piece.dialect).links:
                if self._shows(piece, link):
                    yield written_in, link

    def uses(self, origin: Origin) -> list[Use]:
        """This product's directives, roles and region marks on a page."""
        return self.scanned_uses(origin)

    def scanned_uses(self, origin: Origin) -> list[Use]:
        return [
            use if use.name == "mark" else use._replace(page=origin.page, site=self.root)
            for piece in self.pieces(origin)
            for use in self.library.document(piece.file, piece.dialect).uses
            if use.name == "mark" or piece.first <= use.line <= piece.last
        ]

    def definition_links(self) -> list[tuple[str, Link]]:
        """The paths and URLs in the files that define the site, with the file of each."""
        return []

    def companions(self, old: str, new: str) -> list[tuple[str, str]]:
        """Further moves that the move of a page calls for."""
        return []

    # Links

    @abstractmethod
    def routes(self, kind: str, path: str, origin: Origin) -> list[Route]:
        """The ways in which a path in a link can name a file, best first."""

    @abstractmethod
    def own_prefix(self, url: str) -> str | None:
        """The start of `url`, if that is this site's own address."""

    def url_routes(self, prefix: str, path: str) -> list[Route]:
        """The ways in which a URL of this site can name a page's file."""
        return []

    @abstractmethod
    def serve(self, link: Link, address: Address, origin: Origin, prefix: str) -> Served | None:
        """What answers a link that names no file. `prefix` is from `own_prefix`, or empty."""

    def reads_as_url(self, link: Link, address: Address) -> bool:
        """Whether the author surely meant a URL of the site, not a file."""
        return False

    def similar_url(self, link: Link, address: Address, origin: Origin, prefix: str) -> str | None:
        """A working URL that is nearly the one that a link asks for."""
        return None

    def label(self, name: str) -> tuple[str, str] | None:
        """The page and id of a site-wide label."""
        return None

    def labels(self) -> Iterable[str]:
        return ()

    def may_know(self, link: Link, name: str, origin: Origin) -> bool:
        """Whether a name that is no page or label may still resolve, as a code object does."""
        return False

    def is_always_known(self, link: Link, name: str) -> bool:
        """The part of `may_know` that is certain, such as a toctree's `self`."""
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

    def is_generated(self, path: str) -> bool:
        """Whether a build may create this missing file."""
        return not self.is_built and self.project.tree.is_ignored(path)

    # Navigation

    @abstractmethod
    def navigation_roots(self) -> list[str] | None:
        """The pages where the navigation starts; None if only a build can tell."""

    def hidden_pages(self) -> Iterable[str]:
        """Pages that the site lists, but keeps out of the navigation."""
        return ()

    def unpublished(self) -> Iterable[str]:
        """Files that look like pages, but are not served."""
        return ()

    def stands_apart(self, page: str) -> bool:
        """Whether a page is meant to be neither listed nor linked."""
        return False

    def is_page_by_accident(self, page: str) -> bool:
        """Whether a page that nothing lists was never meant to be one."""
        return False

    def may_be_listed(self, page: str) -> bool:
        """Whether something that only a build runs may list this page."""
        return False

    def may_be_linked(self, page: str) -> bool:
        """Whether references that only a build resolves may lead to this page."""
        return False

    def further_links(self, page: str) -> Iterable[str]:
        """Pages reached by links that this product does not judge."""
        return ()

    # URLs

    @abstractmethod
    def served(self, url: str) -> Served | None:
        """What is at a URL, redirects aside."""

    def canonical_url(self, url: str) -> str:
        """The form in which `listings` gives a URL that has several."""
        return url

    def short_url(self, url: str) -> str | None:
        """Another URL that serves the same, as in a default version."""
        return None

    def former_url(self, path: str) -> str | None:
        """The URL that a file would have, where its path alone decides that."""
        return None

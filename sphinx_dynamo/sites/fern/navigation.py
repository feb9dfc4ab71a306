"""Walks a Fern site's navigation to the URL of every node, as Fern does."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import IMAGE_SUFFIXES, MODULE_SUFFIXES
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.parsing.markup.front_matter import front_matter
from sphinx_dynamo.parsing.yaml.loader import Node, Table, Text, load_yaml
from sphinx_dynamo.sites.fern.slugs import Scope, file_slug, join_url, title_slug
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.tree import Tree

PAGE_SUFFIXES = (".md", ".mdx")
_ASSET_SUFFIXES = (*IMAGE_SUFFIXES, *MODULE_SUFFIXES, ".ico", ".css", ".woff", ".woff2", ".ttf")
_DATE = re.compile(
    r"(?P<y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)|(?P<m2>\d\d?)-(?P<d2>\d\d?)-(?P<y2>\d{4}|\d\d(?!\d))"
)


class NavigationNode(NamedTuple):
    url: str
    page: str
    """Empty for a node that only forwards to a page below it."""
    hidden: bool
    is_open: bool
    """Whether URLs below it come from sources that are not read here, as for a library."""
    version: str | None
    """The URL of its version."""
    place: Place | None
    """None for a changelog entry, which shares its URL with others of its day."""
    audiences: tuple[str, ...] = ()
    """Of its product or version. With none, everybody gets it."""

    def shares_readers_with(self, other: NavigationNode) -> bool:
        """Whether some instance of the site may publish both nodes."""
        return not (
            self.audiences and other.audiences and {*self.audiences}.isdisjoint(other.audiences)
        )


class Placement(NamedTuple):
    """An entry of an API's layout that names a part of the API."""

    kind: Literal["package", "endpoint", "either"]
    name: str
    url: str
    """For a package, where its content goes. Else the URL above the entry."""
    slug: str | None = None
    package: str = ""
    """The package in whose contents it stands."""


class ApiReference(NamedTuple):
    """An `api` entry of the navigation. Its URLs have no first slash."""

    url: str
    name: str
    audiences: tuple[str, ...]
    has_own_specs: bool
    shows_types: bool
    layout: tuple[Placement, ...]

    @property
    def roots(self) -> set[str]:
        """All its URLs lie below these. The slug of a summary can take a section anywhere."""
        return {self.url} | {p.url for p in self.layout if not paths.is_under(p.url, self.url)}


class Walk(NamedTuple):
    """What a walk through the navigation finds."""

    nodes: list[NavigationNode]
    default_versions: list[tuple[str, str]]
    """The URL of each default version, and the shorter one that serves the same pages."""
    links: list[tuple[str, Link]]
    problems: list[Finding]
    apis: list[ApiReference]


class _Position(NamedTuple):
    url: str
    scope: Scope
    hidden: bool = False
    audiences: tuple[str, ...] = ()


def entry_date(file: str) -> str | None:
    """The day, as `YYYY-MM-DD`, that the name of a changelog entry starts with."""
    date = _DATE.match(paths.name(file))
    if date is None:
        return None
    year, month, day = (int(date[part] or date[part + "2"]) for part in "ymd")
    return f"{year + 2000 if year < 100 else year}-{month:02}-{day:02}"


def is_true(table: Table, key: str) -> bool:
    return (table.text(key) or "").lower() == "true"


class _FrontMatter(NamedTuple):
    slug: str | None
    hidden: bool
    position: float | None


@stored
def _front_matter(tree: Tree, path: str) -> _FrontMatter:
    """The front matter that bears on the navigation."""
    try:
        table = front_matter(tree.read_bytes(path), path, "slug", "hidden", "position")
    except InputError:
        table = Table()
    slug, position = table.text("slug"), table.text("position") or ""
    if slug and not slug.style and re.fullmatch(r"[-+]?[\d.]+|true|false", slug):
        slug = None  # Fern takes only a string
    is_usable = slug and slug.strip() and not re.match(r"https?://", slug)
    order = float(position) if re.fullmatch(r"-?\d+(\.\d+)?", position) else None
    return _FrontMatter(
        slug.strip() if slug and is_usable else None, is_true(table, "hidden"), order
    )


class Walker:
    """Collects the nodes of a navigation, and the paths and faults in its files."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.found = Walk([], [], [], [], [])
        self._libraries: list[str] = []

    def site(self, config: Table, base: str) -> Walk:
        top = _Position(base, Scope(base))
        self._libraries = list(config.table("libraries"))
        self._add(top, "", config.place)
        if "versions" in config:
            self._versions(config.sequence("versions"), top)
        else:
            self._layout_file(config, top)
        for product in _tables(config.sequence("products")):
            if "href" in product:
                self._link(product)
                continue
            position = self._step(product, "display-name", top)
            position = position._replace(scope=Scope(base, position.url))
            if "versions" in product:
                self._add(position, "", product.place)
                self._path(product, "path")
                self._versions(product.sequence("versions"), position)
            else:
                self._nested_file(product, position)
        if "products" in config and (changelog := config.table("changelog")):
            self._item(changelog, top)
        self._other_paths(config)
        return self.found

    def _other_paths(self, config: Table) -> None:
        """Logos, style sheets, redirect files: Fern checks them, and moves must mend them."""
        walked = ("navigation", "tabs", "versions", "products", "landing-page", "changelog")
        pending = [value for key, value in config.items() if key not in walked]
        for node in pending:
            if not isinstance(node, Text):
                pending += node.values() if isinstance(node, Table) else node
            elif self._may_be_path(node):
                self._note(LinkKind.PATH, node)

    def _may_be_path(self, text: Text) -> bool:
        if text.startswith("/"):
            return False  # a URL, as in a redirect
        if paths.suffix(text) in _ASSET_SUFFIXES and ":" not in text:
            return True
        is_listed = self._tree.is_listed(paths.join(paths.parent(text.path), text))
        return is_listed and bool(paths.suffix(text) or "/" in text.strip("/"))

    def _versions(self, versions: list[Node], above: _Position) -> None:
        for number, version in enumerate(_tables(versions)):
            position = self._step(version, "display-name", above)
            # A hidden version is a whole site kept out of the version menu, not lost pages.
            scope = above.scope._replace(version=position.url)
            if number == 0:
                self.found.default_versions.append((position.url, above.url))
            self._nested_file(version, position._replace(scope=scope, hidden=False))

    def _nested_file(self, entry: Table, position: _Position) -> None:
        file, layout = self._path(entry, "path"), None
        try:
            layout = load_yaml(self._tree, file, self.found.problems) if file else None
        except InputError as error:
            self.found.problems.extend(error.findings)
        self._add(position, "", entry.place, is_open=not isinstance(layout, Table))
        if isinstance(layout, Table):
            self._layout_file(layout, position)

    def _layout_file(self, file: Table, position: _Position) -> None:
        if landing := file.table("landing-page"):
            self._item(landing, position)
        for item in _tables(file.sequence("navigation")):
            if name := item.text("tab"):
                self._tab(item, name, file.table("tabs"), position)
            else:
                self._item(item, position)

    def _tab(self, item: Table, name: Text, tabs: Table, above: _Position) -> None:
        tab = tabs.table(name)
        if not tab:
            message = f"the tab {name} is not defined under tabs"
            self.found.problems.append(name.place.finding("nav-missing", message, name))
        elif "href" in tab:
            self._link(tab)
        elif "changelog" in tab:
            self._changelog(tab, "changelog", self._step(tab, "display-name", above))
        else:
            position = self._step(tab, "display-name", above)
            self._add(position, "", tab.place)
            self._items(item.sequence("layout"), position)
            for variant in _tables(item.sequence("variants")):
                inner = self._step(variant, "title", position)
                self._add(inner, "", variant.place)
                self._items(variant.sequence("layout"), inner)

    def _items(self, items: list[Node], position: _Position) -> None:
        for item in _tables(items):
            self._item(item, position)

    def _item(self, item: Table, above: _Position) -> None:
        if "page" in item or "section" in item:
            page = self._path(item, "path")
            position = self._step(item, "page" if "page" in item else "section", above)
            own = self._add_page(position, page, item.place)
            self._items(item.sequence("contents"), position if is_true(item, "skip-slug") else own)
        elif "link" in item:
            self._link(item)
        elif "folder" in item:
            self._folder_item(item, above)
        elif key := next((key for key in ("changelog", "blog") if key in item), None):
            self._changelog(item, key, self._step(item, "title", above, key))
        elif "api" in item:
            self._api(item, self._step(item, "api", above))
        elif "library" in item:
            position = self._step(item, "title", above, "library-reference")
            self._add(position, "", item.place, is_open=True)

    def _folder_item(self, item: Table, above: _Position) -> None:
        folder, written = self._path(item, "folder", "folder"), item.text("folder") or ""
        position = self._step(item, "", above, file_slug(paths.name(folder or written.rstrip("/"))))
        if folder and self._tree.files_under(self._tree.real(folder)):
            self._folder(folder, position, item.place, is_true(item, "skip-slug"))
            return
        # It is generated, as a library's pages are, whose slugs start with the library's name.
        for url in (position.url, *map(above.scope.full_url, self._libraries)):
            self._add(position._replace(url=url), "", item.place, is_open=True)

    def _api(self, item: Table, position: _Position) -> None:
        position = self._add_page(position, self._path(item, "summary"), item.place)
        layout = tuple(self._api_layout(item.sequence("layout"), position, position.url))
        name, has_own_specs = str(item.text("api-name") or ""), "specs" in item or "openrpc" in item
        api = ApiReference(
            position.url, name, _audiences(item), has_own_specs, is_true(item, "types"), layout
        )
        self.found.apis.append(api)

    def _api_layout(
        self, layout: list[Node], above: _Position, api_url: str, package: str = ""
    ) -> Iterator[Placement]:
        """An API layout mixes pages and sections with endpoints and packages."""
        for item in layout:
            if isinstance(item, Text):
                yield Placement("either", item.strip(), above.url, None, package)
            elif not isinstance(item, Table):
                continue
            elif item.text("page") or item.text("link"):
                self._item(item, above)
            elif item.text("section"):
                position = self._step(item, "section", above)
                position = self._add_page(position, self._path(item, "summary"), item.place)
                for referenced in item.sequence("referenced-packages"):
                    yield Placement("package", str(referenced), position.url)
                yield from self._api_layout(item.sequence("contents"), position, api_url)
            elif endpoint := item.text("endpoint") or item.text("operation"):
                slug = item.text("slug")
                yield Placement("endpoint", str(endpoint), above.url, slug and str(slug), package)
            else:
                for name in map(str, item):
                    details = item.table(name)
                    last = re.split("[./]", name.removesuffix(".yml"))[-1]
                    own = paths.name(api_url) if name == "__package__" else title_slug(last)
                    position = self._step(details, "", above, own)
                    position = self._add_page(position, self._path(details, "summary"), item.place)
                    yield Placement("package", name, position.url)
                    contents = details.sequence("contents") or item.sequence(name)
                    yield from self._api_layout(contents, position, api_url, name)

    def _folder(self, folder: str, position: _Position, place: Place, skips: bool = False) -> None:
        below = self._tree.files_under(self._tree.real(folder))
        prefix = len(self._tree.real(folder)) + 1
        names = {f[prefix:].partition("/")[0] for f in below if f.endswith(PAGE_SUFFIXES)}
        index = next((n for n in sorted(names) if re.fullmatch(r"(?i:index)\.mdx?", n)), "")
        own = self._add_page(position, index and paths.join(folder, index), place)
        position = position if skips else own
        for name in sorted(names - {index}, key=lambda name: self._order(paths.join(folder, name))):
            path = paths.join(folder, name)
            child = position._replace(url=join_url(position.url, file_slug(name)))
            if name.startswith("_"):
                continue
            if self._tree.kind(path) == "folder":
                self._folder(path, child, place)
            else:
                hidden = child.hidden or _front_matter(self._tree, path).hidden
                self._add_page(child._replace(hidden=hidden), path, Place(path))

    def _order(self, path: str) -> tuple[bool, float, str]:
        position = (
            _front_matter(self._tree, path).position if self._tree.kind(path) == "file" else None
        )
        return position is None, position or 0, path.lower()

    def _changelog(self, item: Table, key: str, position: _Position) -> None:
        folder = self._path(item, key, "folder")
        files = self._tree.files_under(folder) if folder else []
        pages = [file for file in reversed(files) if file.endswith(PAGE_SUFFIXES)]
        own = [
            p
            for p in pages
            if paths.without_suffix(paths.name(p)) in ("overview", "index", "summary")
        ]
        self._add_page(position, own[0] if own else "", item.place)
        for page in pages:
            if day := entry_date(page):
                url = join_url(position.url, *(str(int(part)) for part in day.split("-")))
                # Entries of one day share a page, so their URLs do not collide.
                self._add_page(position._replace(url=url), page, None)

    def _step(self, item: Table, title_key: str, above: _Position, fallback: str = "") -> _Position:
        """The position of a node below its parent."""
        if (icon := item.text("icon")) and paths.suffix(icon):
            self._note(LinkKind.PATH, icon)
        url, slug, title = above.url, item.text("slug"), item.text(title_key)
        if is_true(item, "skip-slug"):
            pass
        elif slug is None:
            url = join_url(url, title_slug(title) if title else fallback)
        elif url == above.scope.innermost and above.scope.is_repeated_by(slug.lstrip("/")):
            url = above.scope.full_url(slug)
        else:
            url = join_url(url, slug)
        audiences = _audiences(item) or above.audiences
        return _Position(url, above.scope, above.hidden or is_true(item, "hidden"), audiences)

    def _add_page(self, position: _Position, page: str, place: Place | None) -> _Position:
        if page and (slug := _front_matter(self._tree, page).slug):
            position = position._replace(url=position.scope.full_url(slug))
        self._add(position, page, place)
        return position

    def _add(self, at: _Position, page: str, place: Place | None, is_open: bool = False) -> None:
        version = None if at.scope.version is None else f"/{at.scope.version}"
        node = NavigationNode(f"/{at.url}", page, at.hidden, is_open, version, place, at.audiences)
        self.found.nodes.append(node)

    def _path(self, item: Table, key: str, kind: str = "file") -> str:
        """The path that an entry names, or nothing if it is not there; the link rules say why."""
        written = item.text(key)
        if written is None:
            return ""
        self._note(LinkKind.TOCTREE, written)
        path = paths.join(paths.parent(written.path), written)
        return path if self._tree.kind(path) == kind else ""

    def _link(self, item: Table) -> None:
        if href := item.text("href"):
            self._note(LinkKind.URL, href)

    def _note(self, kind: str, text: Text) -> None:
        path, line, column = text.content_place
        self.found.links.append((path, Link(kind, str(text), line, column)))


def _audiences(item: Table) -> tuple[str, ...]:
    return tuple(map(str, item.sequence("audiences") or filter(None, [item.text("audiences")])))


def _tables(items: list[Node]) -> list[Table]:
    return [item for item in items if isinstance(item, Table)]

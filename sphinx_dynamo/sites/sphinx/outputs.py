"""The output of a Sphinx build: which URLs are its own, and what it holds besides pages."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Heading
from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.model.urls import VERSION_SEGMENT, Listing, Served, SiteAddress, Urls
from sphinx_dynamo.parsing.conf import Conf
from sphinx_dynamo.parsing.markup.slugs import docutils_id
from sphinx_dynamo.sites.pages import PageLister, Pages, generated_file, pages_of
from sphinx_dynamo.sites.sphinx.read_the_docs import builds_folders, is_release
from sphinx_dynamo.sites.sphinx.sources import SphinxSources
from sphinx_dynamo.workspace.tree import Tree

INDEXES = ("genindex", "modindex", "py-modindex", "search")
_OUTPUT = re.compile(
    r"_(?:static|images|downloads|modules|sources)(?:/.*)?|objects\.inv|catalog\.json|sitemap\.xml"
    r"|llms(?:-full)?\.txt|(?:genindex(?:-\w+)?|\w+-(?:modindex|routingtable)|search)(?:\.html)?"
)


def output_path(path: str, prefix: str, base_url: str, origin: Origin, root: str) -> str | None:
    """The path in the output folder that a browser would ask for; None if it is outside."""
    if prefix:
        return paths.join("", path[len(prefix) :])
    if path.startswith("/"):
        base = urlsplit(base_url).path.rstrip("/") + "/"
        return paths.join("", path[len(base) :]) if path.startswith(base) else None
    page = paths.relative(origin.page or origin.file, root)
    url = paths.join(paths.parent(page), path)
    as_folder = paths.join(paths.without_suffix(page), path)
    if paths.is_outside(url) and is_built_in_output(as_folder):
        return as_folder
    return None if paths.is_outside(url) else url


def may_be_elsewhere(path: str) -> bool:
    """Whether a link that leaves the site may lead to a neighbour on the same host."""
    return path.endswith(".html") or (path.startswith("/") and not paths.suffix(path))


class SphinxUrls(Urls):
    """The URLs of a Sphinx site. Here a URL is a document name."""

    __slots__ = ("_lister", "_pages", "_site")

    def __init__(self, site: SphinxSources, lister: PageLister) -> None:
        self._site, self._lister, self._pages = site, lister, pages_of(lister)

    def listings(self) -> list[Listing]:
        return self._lister.listings()

    def served(self, url: str) -> Served | None:
        if page := self._pages.by_url.get(url):
            return Served(page, url)
        if is_built_in_output(url + ".html"):
            return Served()
        site = self._site
        unknown = generated_path(site, paths.join(site.root, url + site.suffixes[0]))
        return Served(unknown=unknown) if unknown else None

    def public(self, url: str) -> str:
        site = self._site
        return f"{urlsplit(site.base_url).path.rstrip('/')}/{url}{site.page_endings[0]}"

    def of_path(self, path: str) -> str | None:
        site = self._site
        is_source = path.endswith(site.suffixes) and paths.is_under(path, site.root)
        return site.docname(path) if is_source else None

    def public_folder(self, url: str) -> str:
        folder = paths.parent(url) if paths.name(url) == "index" else url
        return f"{self.address().base}/{folder}".removesuffix("/") + "/"

    def visited(self, url: str) -> str:
        is_folder = builds_folders(self._site.project.tree)
        return self.public_folder(url) if is_folder else self.public(url)

    def locate(self, path: str) -> list[str]:
        name, ending = path.strip("/"), self.public("").rpartition("/")[2]
        if ending and name.endswith(ending):
            stem = name.removesuffix(ending)
            return [stem, paths.parent(stem)] if stem.endswith("/index") else [stem]
        # A final slash shows that the pages were built as folders, whatever the repository says.
        is_folder = path.endswith("/") or not ending or builds_folders(self._site.project.tree)
        return [paths.join(name, "index"), *([name] if name and is_folder else [])]

    def address(self) -> SiteAddress:
        host, _, base = self._site.base_url.rpartition("://")[2].partition("/")
        return SiteAddress((host,) if host else (), f"/{base}".rstrip("/"))

    def is_release(self, address: str) -> bool:
        return is_release(self._site.project.tree, address)

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        """docutils numbers a repeated title's id by its place among all such ids of the page."""
        ids = [docutils_id(heading.explicit_id or heading.text) for heading in headings]
        first = {name: number for number, name in reversed(list(enumerate(ids)))}
        return [name if first[name] == number else "" for number, name in enumerate(ids)]


def is_other_version(url: str, tree: Tree, root: str) -> bool:
    first, *rest = url.split("/")
    is_version = VERSION_SEGMENT.fullmatch(first) or (
        rest
        and re.fullmatch("[a-z]{2}(?:[-_][A-Za-z]{2})?", first)
        and VERSION_SEGMENT.fullmatch(rest[0])
    )
    return bool(is_version) and not tree.kind(paths.join(root, first))


def is_built_in_output(url: str) -> bool:
    return _OUTPUT.fullmatch(url) is not None


def generated_path(site: SphinxSources, path: str) -> Unknown | None:
    """Why a build may create a missing file. Once one is running, it has done so."""
    if site.build_cache:
        return None
    if any(paths.is_under(path, paths.join(site.root, f)) for f in _generated_folders(site.conf)):
        return Unknown(f"an extension writes {paths.parent(path)}")
    if " (links)." in path and site.conf.has_extension("rst.linker"):
        return Unknown("rst.linker writes it")
    return generated_file(site.project.tree, site.settings, path)


def writes_pages(conf: Conf) -> bool:
    """Whether a well-known extension writes pages into the source folder."""
    return any(_generated_folders(conf))


def _generated_folders(conf: Conf) -> Iterator[str]:
    """Where well-known extensions write pages, whether or not git ignores them."""
    if conf.has_extension("autoapi.extension"):
        yield conf.get("autoapi_root", str, "autoapi")
    if conf.has_extension("autodoc2"):
        yield conf.get("autodoc2_output_dir", str, "apidocs")
    galleries = conf.get("sphinx_gallery_conf", dict, {}).get("gallery_dirs", "auto_examples")
    if conf.has_extension("sphinx_gallery.gen_gallery"):
        yield from map(str, galleries if isinstance(galleries, list | tuple) else [galleries])
    for module in conf.get("apidoc_modules", (list, tuple), ()):
        if isinstance(module, dict) and isinstance(module.get("destination"), str):
            yield module["destination"]


def other_output(site: SphinxSources, url: str) -> Served | None:
    """Whether a build writes something other than a page at a path of its output."""
    if _is_moved_static_file(site, url):
        return None
    return Served() if is_built_in_output(url) else extra_output(site, url)


def extra_output(site: SphinxSources, url: str) -> Served | None:
    """Whether `conf.py` asks for a file at a path of the output."""
    conf, tree, name = site.conf, site.project.tree, url.removesuffix(".html")
    for folder in conf.strings("html_extra_path"):
        extra = paths.join(paths.parent(conf.path), folder)
        is_that_file = paths.name(extra) == url and tree.kind(extra) == "file"
        if is_that_file or tree.kind(paths.join(extra, url)):
            return Served()
        if unknown := generated_path(site, extra):
            return Served(unknown=unknown)
    if name in conf.get("html_additional_pages", dict, {}):
        return Served()
    if conf.has_extension("ablog") and paths.is_under(name, conf.get("blog_path", str, "blog")):
        return Served(unknown=Unknown("ablog writes the pages of the blog"))
    if conf.knows("html_extra_path", "html_additional_pages") or url.endswith((".md", ".rst")):
        return None
    return Served(unknown=Unknown(f"{conf.path} computes its extra files", "html_extra_path"))


def _is_moved_static_file(site: SphinxSources, url: str) -> bool:
    """Any other URL below `_static` may be a theme's file."""
    project, (top, _, name) = site.project, url.partition("/")
    folders = site.conf.strings("html_static_path") if top == "_static" else ()
    files = [paths.join(paths.parent(site.conf.path), f"{folder}/{name}") for folder in folders]
    return not any(map(project.tree.kind, files)) and any(map(project.history.trace, files))


def url_collisions(site: SphinxSources, pages: Pages) -> Iterator[Finding]:
    """The pages that are lost because another source, or Sphinx itself, takes their URL."""
    tree = site.project.tree
    for file in site.files():
        page = pages.by_url.get(site.docname(file))
        if page and page != file and tree.kind(file) and not _is_paired(tree, file):
            message = f"has the same URL as {page}, and Sphinx publishes only one of them"
            yield Place(file).finding("url-collision", message, page)
    for name in ("search", "genindex"):
        if (page := pages.by_url.get(name)) and not _is_placeholder(tree, page):
            message = f"Sphinx writes its own {name}.html over this page; give it another name"
            yield Place(page).finding("url-collision", message, name)


def _is_paired(tree: Tree, file: str) -> bool:
    """Whether a file is Jupytext's copy of the notebook beside it, so that nothing is lost."""
    with contextlib.suppress(InputError):
        has_notebook = tree.kind(paths.without_suffix(file) + ".ipynb")
        return bool(has_notebook) and b"jupytext" in tree.read_bytes(file)
    return False


def _is_placeholder(tree: Tree, page: str) -> bool:
    """A page with only a title is the usual way to list one of Sphinx's own in a toctree."""
    try:
        text = tree.read_text(page)
    except InputError:
        return True
    prose = [line for line in text.splitlines() if line[:1].isalpha()]
    is_title_alone = len(prose) <= (not page.endswith(".md"))
    return is_title_alone or bool(re.search("(?i)placeholder|replace|overwrit|generated", text))

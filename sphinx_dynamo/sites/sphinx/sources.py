"""Which files are the pages of a Sphinx site, and which lines of a file an include takes."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import Route
from sphinx_dynamo.model.document import (
    DOCSTRINGS,
    MYST,
    NOTEBOOK,
    ORPHAN,
    ROLE_KINDS,
    RST,
    LinkKind,
)
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.settings import CATALOG_INDEX_NAMES, Settings
from sphinx_dynamo.model.site_index import Content, Excerpt, Origin
from sphinx_dynamo.model.urls import Listing
from sphinx_dynamo.parsing.conf import Conf
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.includes import read_page
from sphinx_dynamo.sites.pages import is_for_contributors
from sphinx_dynamo.sites.sphinx.routes import routes
from sphinx_dynamo.workspace.cache import Cache, query, stored
from sphinx_dynamo.workspace.tree import Tree

MARKDOWN_EXTENSIONS = ("myst_parser", "myst_nb", "recommonmark", "m2r", "m2r2", "sphinx_mdinclude")
_NOTEBOOK_FORMATS = ("nb_custom_formats", "nbsphinx_custom_formats")
SUFFIX_SETTINGS = ("source_suffix", *_NOTEBOOK_FORMATS)
PAGE_SETTINGS = ("exclude_patterns", "include_patterns", *SUFFIX_SETTINGS)
_SOURCE_FOLDERS = ("source", "src", "content", "pages", "docs", "doc", "rst")
_POSSIBLE_ENTRY = re.compile(r"^(?:[^<\n]*+<|[ \t~]*+)([\w./-]++)>?[ \t\r]*$", re.M)
"""A line that a directive such as `toctree` or `autosummary` could take for a page."""
_NEVER_PAGES = (
    "**/_sources",
    ".#*",
    "**/.#*",
    "*.lproj/**",
    ".ipynb_checkpoints",
    "**/.ipynb_checkpoints",
)


type PageGenerator = Callable[[SphinxSources], dict[str, str]]
"""Gives the document names that a build adds to a site, each with the page that lists it."""


class SphinxSources(NamedTuple):
    """A Sphinx source folder, with the values of its `conf.py`."""

    project: Project
    root: str
    conf: Conf
    settings: Settings
    generate_pages: PageGenerator | None = None
    build_cache: Cache | None = None
    """Set where `conf` holds the live values of a build, which cannot be kept between runs."""

    @property
    def cache(self) -> Cache:
        return self.build_cache or self.project.cache

    @property
    @query
    def dialects(self) -> dict[str, str | None]:
        return source_dialects(self.conf)

    @property
    def suffixes(self) -> tuple[str, ...]:
        return tuple(self.dialects)

    @property
    def base_url(self) -> str:
        return self.conf.get("html_baseurl", str, "") if self.conf.knows("html_baseurl") else ""

    @property
    def page_endings(self) -> tuple[str, ...]:
        """How the URL of a page may end, the usual way first."""
        file_suffix = self.conf.get("html_file_suffix", str, ".html")
        return self.conf.get("html_link_suffix", str, file_suffix), file_suffix

    @property
    @stored
    def own_folder(self) -> str:
        """Where the site's own files are kept: beside `conf.py`, unless other sites share that."""
        home = paths.parent(self.conf.path)
        is_shared = self.root != home and len(source_folders(self.project.tree, self.conf)) > 1
        return self.root if is_shared else home

    def docname(self, page: str) -> str:
        return paths.without_suffix(paths.relative(page, self.root), self.suffixes)

    @stored
    def files(self) -> list[str]:
        """The source files, with dangling symlinks."""
        files = list(source_files(self.project.tree, self.root, self.conf, self.suffixes))
        unmeant = unmeant_pages(self, files)
        return [file for file in files if file not in unmeant]

    @stored
    def generated_pages(self) -> dict[str, str]:
        return self.generate_pages(self) if self.generate_pages else {}

    @stored
    def listings(self) -> list[Listing]:
        """Each page with its document name, which stands for its URL."""
        pages: dict[str, str] = {}
        for file in self.files():
            if self.project.tree.kind(file) == "file":
                pages.setdefault(self.docname(file), file)
        for name in self.generated_pages():
            pages.setdefault(name, paths.join(self.root, name + ".md"))
        return [Listing(page, name) for name, page in pages.items()]

    def dialect(self, path: str) -> str | None:
        other = DOCSTRINGS if path.endswith(".py") else None
        return next((d for suffix, d in self.dialects.items() if path.endswith(suffix)), other)

    def routes(self, kind: str, path: str, origin: Origin) -> list[Route]:
        return routes(kind, path, origin, self.root, self.suffixes, self.page_endings)

    def excerpt(self, path: str, dialect: str, options: Mapping[str, str]) -> Excerpt:
        if parser := options.get("parser"):
            dialect = RST if parser.lower() in ("rst", "restructuredtext") else MYST
        elif paths.suffix(path) == ".rst":  # from `eval-rst` in a MyST page
            dialect = RST
        if not options.keys().isdisjoint(("start-line", "end-line", "start-after", "end-before")):
            with contextlib.suppress(InputError):
                lines = included_lines(self.project.tree.read_text(path), options)
                return Excerpt(path, dialect, *lines)
        return Excerpt(path, dialect)

    def scan(self, file: str, page: str) -> Content:
        """What the scanners find on a page and in all that it includes."""
        content, default_role = read_page(self, file, page), self.conf.get("default_role", str, "")
        if content.uses and self._has_other_recipes():
            content.uses[:] = [use for use in content.uses if "recipe" not in use.name]
        for number, (written_in, link) in enumerate(content.links):
            if link.kind == LinkKind.DEFAULT_ROLE and default_role in ROLE_KINDS:
                content.links[number] = written_in, link._replace(kind=default_role)
            elif link.is_named_target and written_in != file and "://" not in link.target:
                # Other pages include it too, and this one may never use it.
                content.links[number] = written_in, link._replace(tentative=True)
        return content

    def _has_other_recipes(self) -> bool:
        """Whether `recipe` is another extension's: ours is not listed, and has no catalog."""
        listed = self.conf.strings("extensions") if self.conf.knows("extensions") else ()
        has_data = self.settings.catalog or self.project.tree.named(*CATALOG_INDEX_NAMES)
        return bool(listed) and "sphinx_dynamo" not in listed and not (self.build_cache or has_data)


def entry_words(texts: Iterable[str]) -> set[str]:
    """The words of each line that a directive could take for a page's name."""
    entries = {entry for text in texts for entry in _POSSIBLE_ENTRY.findall(text)}
    return {word for entry in entries for word in re.split("[./]", entry)}


def source_dialects(conf: Conf) -> dict[str, str | None]:
    """Each source suffix with its dialect, or with None if only a build can read it."""
    stated = conf.get("source_suffix", (str, list, tuple, dict), ".rst")
    parsers = stated if isinstance(stated, dict) else dict.fromkeys(_as_list(stated))
    parsers = {suffix: parser for suffix, parser in parsers.items() if isinstance(suffix, str)}
    if conf.has_extension("sphinx_dynamo", *MARKDOWN_EXTENSIONS) or not conf.knows("extensions"):
        parsers.setdefault(".md", None)
    if conf.has_extension("myst_nb", "nbsphinx"):
        parsers.setdefault(".ipynb", None)
        for setting in _NOTEBOOK_FORMATS:
            parsers |= dict.fromkeys(map(str, conf.get(setting, dict, {})), "notebook")
    if conf.has_extension("nbsphinx_link"):
        parsers.setdefault(".nblink", "notebook")
    return {suffix: _dialect(suffix, parser) for suffix, parser in parsers.items()}


def _as_list(value: str | list[str] | tuple[str, ...]) -> list[str]:
    return [value] if isinstance(value, str) else list(value)


def _dialect(suffix: str, parser: object) -> str | None:
    if suffix in (".md", ".Rmd") or parser == "markdown":
        return MYST
    if suffix == ".ipynb":
        return NOTEBOOK
    return RST if parser in (None, "restructuredtext") else None


def root_doc(conf: Conf) -> str:
    name: str = conf.get("root_doc", str, conf.get("master_doc", str, "index"))
    return name


def with_implied_markdown(tree: Tree, conf: Conf) -> Conf:
    """A company's own extension often loads MyST or myst-nb, and only the files show that."""
    listed, home = conf.strings("extensions"), paths.parent(conf.path)
    if all(name.startswith("sphinx.") or name == "sphinx_dynamo" for name in listed):
        return conf
    suffixes, root = source_dialects(conf), paths.join(home, root_doc(conf))
    for suffix, extension in ((".ipynb", "myst_nb"), (".md", "myst_parser")):
        if suffix not in suffixes and _root_lists_suffix(tree, home, root, suffix):
            return conf._replace(values={**conf.values, "extensions": [*listed, extension]})
    return conf


def _root_lists_suffix(tree: Tree, home: str, root: str, suffix: str) -> bool:
    """Whether the root page, or one that it lists, exists only with this suffix."""
    files = tree.files_under(home)  # wherever a move has put them
    own = {paths.name(file).removesuffix(suffix) for file in files if file.endswith(suffix)}
    own -= {paths.name(file).removesuffix(".rst") for file in files if file.endswith(".rst")}
    if suffix != ".md":  # then Markdown is read too
        own -= {paths.name(file).removesuffix(".md") for file in files if file.endswith(".md")}
    entries = []
    for page in filter(tree.kind, (root + ".rst", root + ".md")) if own else ():
        with contextlib.suppress(InputError):
            entries += _POSSIBLE_ENTRY.findall(tree.read_text(page))
    is_root = bool(tree.kind(root + suffix)) and not tree.kind(root + ".rst")
    return is_root or any(paths.name(entry).removesuffix(suffix) in own for entry in entries)


def enclosing_sites(tree: Tree, conf_path: str) -> list[str]:
    """The folders above that of a `conf.py` which have one too."""
    above = paths.ancestors(paths.parent(conf_path))
    return [folder for folder in above if tree.kind(paths.join(folder, "conf.py"))]


def source_folders(tree: Tree, conf: Conf) -> list[str]:
    """With `sphinx-build -c`, the sources lie apart from `conf.py`, which may then serve several
    sites, such as one for each language. The root pages show where."""
    home, name = paths.parent(conf.path), root_doc(conf)
    suffixes = tuple(source_dialects(conf))

    def has_root_page(folder: str) -> bool:
        return any(tree.kind(paths.join(folder, name + suffix)) for suffix in suffixes)

    if has_root_page(home) or not conf.knows("root_doc", "master_doc"):
        return [home]
    usual = [paths.join(home, folder) for folder in _SOURCE_FOLDERS]
    if found := next(filter(has_root_page, usual), None):
        return [found]
    if "/" in name and has_root_page(paths.parent(home)):
        return [paths.parent(home)]
    sources = [
        file for file in source_files(tree, home, conf, suffixes) if not is_for_contributors(file)
    ]
    holders = set(map(paths.parent, sources))
    outermost = [folder for folder in holders if holders.isdisjoint(paths.ancestors(folder))]
    roots = sorted(filter(has_root_page, outermost))
    return [root for root in roots if not tree.kind(f"{root}/conf.py")] if roots else [home]


def source_files(tree: Tree, root: str, conf: Conf, suffixes: tuple[str, ...]) -> Iterator[str]:
    """The pages that Sphinx would find, git-ignored ones aside, with dangling symlinks."""
    folders = ("templates_path", "html_static_path", "html_extra_path")
    excluded = conf.strings("exclude_patterns") + _NEVER_PAGES
    excluded += tuple(paths.join("", folder) for name in folders for folder in conf.strings(name))
    is_partial = "include_patterns" in conf.unknown
    stated = () if is_partial else conf.strings("include_patterns")
    included = paths.sphinx_pattern(stated or ("**",))
    for path in _files_through_symlinks(tree, root, (tree.real(root),)):
        if path.endswith(suffixes):
            name = paths.relative(path, root)
            if included.fullmatch(name) and not paths.sphinx_pattern(excluded, True).fullmatch(
                name
            ):
                yield path


def _files_through_symlinks(tree: Tree, folder: str, entered: tuple[str, ...]) -> Iterator[str]:
    real = entered[-1]
    files = tree.files_under(real)
    inside = [m for m in sorted(tree.submodules) if paths.is_under(m, real)]
    for submodule in inside or ([real] if tree.in_submodule(real) else []):
        files = files + tree.files_on_disk(submodule)
    for file in files:
        path = file if real == folder else paths.join(folder, paths.relative(file, real))
        if file not in tree.symlinks or tree.kind(file) != "folder":
            yield path
        elif not any(paths.is_under(above, tree.real(file)) for above in entered):
            yield from _files_through_symlinks(tree, path, (*entered, tree.real(file)))


def included_lines(text: str, options: Mapping[str, str]) -> tuple[int, int]:
    """The first and last line that an include with these options takes."""
    lines = text.split("\n")
    numbers = [options.get(name, "") for name in ("start-line", "end-line")]
    limits = slice(*(int(n) if n.removeprefix("-").isdecimal() else None for n in numbers))
    start, stop, _ = limits.indices(len(lines) - (lines[-1] == ""))
    first, part = start + 1, "\n".join(lines[start:stop])
    if (marker := options.get("start-after")) and marker in part:
        before, _, part = part.partition(marker)
        first += before.count("\n")
        rest_of_line, _, below = part.partition("\n")
        if not rest_of_line.strip():
            first, part = first + 1, below
    if (marker := options.get("end-before")) and marker in part:
        part = part.partition(marker)[0]
    return first, first + part.rstrip("\r\n").count("\n")


def loads_markdown_by_accident(conf: Conf) -> bool:
    """Whether Markdown is read only because MyST comes with this extension."""
    is_stated = ".md" in conf.get("source_suffix", (str, list, tuple, dict), ())
    return not (is_stated or conf.has_extension(*MARKDOWN_EXTENSIONS, "sphinx_external_toc"))


def unmeant_pages(site: SphinxSources, files: list[str]) -> set[str]:
    """The files such as AGENTS.md in a reStructuredText site that nothing asks for as a page."""
    project, root_page = site.project, paths.join(site.root, root_doc(site.conf) + ".md")
    if not loads_markdown_by_accident(site.conf) or root_page in files:
        return set()
    unmeant = {
        file
        for file in filter(is_for_contributors, files)
        if not paths.matches(file, site.settings.unlisted)
        and ORPHAN not in project.document(file, MYST).traits
    }
    for file in files if unmeant else ():
        dialect = site.dialect(file)
        for link in project.document(file, dialect).links if dialect else ():
            if link.kind == LinkKind.GLOB:  # as `*/README` asks for them, and `*` does not
                name = paths.name(link.target).removesuffix(".md") + ".md"
                unmeant -= {other for other in unmeant if paths.name(other) == name}
            elif link.kind in (LinkKind.TOCTREE, LinkKind.DOC):
                for route in site.routes(link.kind, link.target, Origin(file, file)):
                    unmeant.difference_update(route.candidates(link.target))
    return unmeant

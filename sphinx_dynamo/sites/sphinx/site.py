"""A Sphinx site as its sources and the literal values of its `conf.py` describe it."""

import contextlib
from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import Address, Route
from sphinx_dynamo.model.document import (
    DOCSTRINGS,
    MYST,
    ORPHAN,
    ROLE_KINDS,
    RST,
    Link,
    LinkKind,
    Toctree,
)
from sphinx_dynamo.model.finding import OFF, Finding, InputError, Place
from sphinx_dynamo.model.rules import RULES
from sphinx_dynamo.model.settings import Settings
from sphinx_dynamo.model.urls import Listing, Served
from sphinx_dynamo.parsing.conf import Conf, read_conf_or_nothing
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.site import Anchors, Origin, Piece, Site, is_for_contributors
from sphinx_dynamo.sites.sphinx import link_forms, names, outputs
from sphinx_dynamo.sites.sphinx.docstrings import Docstrings
from sphinx_dynamo.sites.sphinx.external_toc import toc_file, toc_links
from sphinx_dynamo.sites.sphinx.outlines import Outlines
from sphinx_dynamo.sites.sphinx.recipe_pages import generated_recipe_pages
from sphinx_dynamo.sites.sphinx.redirects import SphinxRedirects
from sphinx_dynamo.sites.sphinx.sources import (
    MARKDOWN_EXTENSIONS,
    PAGE_SETTINGS,
    included_lines,
    root_doc,
    source_dialects,
    source_files,
    source_folders,
    with_implied_markdown,
)
from sphinx_dynamo.workspace.tree import Tree

_POLICY_SETTINGS = ("dynamo_levels", "dynamo_ignore", "dynamo_exclude", "dynamo_baseline")
_NAVIGATION_SETTINGS = ("root_doc", "master_doc", "dynamo_unlisted", *PAGE_SETTINGS)


class SphinxSite(Site):
    redirects: SphinxRedirects

    def __init__(
        self, project: Project, root: str, settings: Settings, conf: Conf, tree: Tree | None = None
    ) -> None:
        super().__init__(project, root, _with_suppressed_rules(settings, conf), tree)
        self.is_left_to_build = not conf.unknown.isdisjoint(_POLICY_SETTINGS)
        self.conf = conf
        self.conf_path = conf.path
        self.redirects, self._outlines = SphinxRedirects(self, conf), Outlines(self, conf)
        self._unseen = names.UnseenNames(self, conf, self._outlines)
        self._docstrings = Docstrings(self, conf)
        self._toc = toc_file(self.tree, conf, root)
        self.dialects = source_dialects(conf)
        self.suffixes = tuple(self.dialects)
        self.base_url = conf.get("html_baseurl", str, "") if conf.knows("html_baseurl") else ""

    def in_tree(self, tree: Tree, root: str | None = None) -> Site | None:
        path = self.conf_path if root is None else paths.join(root, "conf.py")
        if tree.kind(path) != "file":
            return None
        conf = with_implied_markdown(tree, read_conf_or_nothing(tree, path))
        folders = [self.root] if root is None else source_folders(tree, conf)
        if len(folders) > 1:
            folders = [folder for folder in folders if paths.name(folder) == paths.name(self.root)]
        return SphinxSite(self.project, folders[0], self.settings, conf, tree) if folders else None

    def problems(self) -> list[Finding]:
        problems = list(self.redirects.problems())
        for file in self._source_files():
            page = self.served(self.docname(file))
            if page and page.page != file and self.tree.kind(file) and not self._is_paired(file):
                message = f"has the same URL as {page.page}, and Sphinx publishes only one of them"
                problems.append(Place(file).finding("url-collision", message, page.page))
        return problems + list(outputs.overwritten_pages(self))

    def _is_paired(self, file: str) -> bool:
        """Jupytext keeps a notebook's text beside it, so no content is lost."""
        notebook = paths.without_suffix(file) + ".ipynb"
        with contextlib.suppress(InputError):
            return bool(self.tree.kind(notebook)) and b"jupytext" in self.tree.read_bytes(file)
        return False

    def limits_of_check(self) -> str:
        unread = {
            "navigation": not self.conf.knows(*_NAVIGATION_SETTINGS),
            "redirects": not self.redirects.is_known,
        }
        what = "pages" if self.is_left_to_build else " and ".join(filter(unread.get, unread))
        return (
            what and f"{self.conf_path} computes some settings, so only a build checks its {what}."
        )

    # Pages

    def docname(self, page: str) -> str:
        return paths.without_suffix(paths.relative(page, self.root), self.suffixes)

    def _source_files(self) -> list[str]:
        return self.once(
            "files", lambda: list(source_files(self.tree, self.root, self.conf, self.suffixes))
        )

    def would_be_page(self, symlink: str) -> bool:
        return symlink in self.once("file-set", lambda: set(self._source_files()))

    def drafts(self) -> list[Origin]:
        """Excluded reStructuredText, such as a template, is still written for Sphinx."""
        files = self.tree.files_under(self.root)
        return [Origin(file, "", self) for file in files if self.root and file.endswith(".rst")]

    def docstring_files(self) -> list[str]:
        return self._docstrings.files_with_links()

    def listings(self) -> list[Listing]:
        def find() -> list[Listing]:
            pages: dict[str, str] = {}
            for file in self._source_files():
                if self.tree.kind(file) == "file":
                    pages.setdefault(self.docname(file), file)
            for name in self.recipe_pages():
                pages.setdefault(name, paths.join(self.root, name + ".md"))
            return [Listing(page, name) for name, page in pages.items()]

        return self.once("listings", find)

    def recipe_pages(self) -> dict[str, str]:
        """The document names that a build generates, each with the page that lists it."""
        return self.once("recipe-pages", lambda: generated_recipe_pages(self, self._source_files()))

    def scanned_links(self, origin: Origin) -> Iterable[tuple[Origin, Link]]:
        default_role = self.conf.get("default_role", str, "")
        for written_in, link in super().scanned_links(origin):
            is_shared_target = link.is_named_target and written_in.file != origin.file
            if link.kind == LinkKind.DEFAULT_ROLE and default_role in ROLE_KINDS:
                yield written_in, link._replace(kind=default_role)
            elif is_shared_target and "://" not in link.target:
                yield written_in, link._replace(tentative=True)  # this page may never use it
            else:
                yield written_in, link

    def links(self, origin: Origin) -> Iterable[tuple[Origin, Link]]:
        yield from super().links(origin)
        for name, parent in self.recipe_pages().items():
            if parent == origin.page:
                yield (
                    origin,
                    Link(
                        LinkKind.TOCTREE, f"/{name}", 1, 1, tentative=True, toctree=Toctree(0, True)
                    ),
                )

    def public_url(self, url: str) -> str:
        return f"{urlsplit(self.base_url).path.rstrip('/')}/{url}.html"

    def dialect(self, path: str) -> str | None:
        other = DOCSTRINGS if path.endswith(".py") else None
        return next((d for suffix, d in self.dialects.items() if path.endswith(suffix)), other)

    def included_piece(self, path: str, dialect: str, options: Mapping[str, str]) -> Piece | None:
        if parser := options.get("parser"):
            dialect = RST if parser.lower() in ("rst", "restructuredtext") else MYST
        elif paths.suffix(path) == ".rst":  # from `eval-rst` in a MyST page
            dialect = RST
        if options.keys().isdisjoint(("start-line", "end-line", "start-after", "end-before")):
            return Piece(path, dialect)
        try:
            return Piece(path, dialect, *included_lines(self.tree.read_text(path), options))
        except InputError:
            return Piece(path, dialect)

    def definition_links(self) -> list[tuple[str, Link]]:
        toc = self._toc
        return [(toc, link) for link in toc_links(self.tree, toc)] if toc else []

    def anchors(self, page: str) -> Anchors:
        return self._outlines.anchors(page)

    # Links

    def routes(self, kind: str, path: str, origin: Origin) -> list[Route]:
        if origin.file == self._toc:
            origin = origin._replace(file=paths.join(self.root, paths.name(origin.file)))
        return link_forms.routes(kind, path, origin, self.root, self.suffixes)

    def own_prefix(self, url: str) -> str | None:
        return outputs.own_prefix(self.base_url, url)

    def url_routes(self, prefix: str, path: str) -> list[Route]:
        ending = ".html" if path.endswith(".html") else "/"
        return [Route(self.root, prefix, ending, self.suffixes)]

    def serve(self, link: Link, address: Address, origin: Origin, prefix: str) -> Served | None:
        if link.kind == LinkKind.IMAGE and not (prefix or self.is_built):
            return None  # Sphinx reads the file itself
        url = outputs.output_path(address.path, prefix, self.base_url, origin, self.root)
        if url is None:
            return Served() if outputs.may_be_elsewhere(address.path) else None
        name = url.removesuffix(".html")
        if prefix and (any(map(self.redirects.matching, (name, paths.join(name, "index"))))):
            return Served()
        if prefix and outputs.is_other_version(url, self.tree, self.root):
            return Served()
        return Served() if self.has_output(url) else None

    def has_output(self, url: str) -> bool:
        """Whether a build writes something other than a page at a path of its output."""
        if outputs.is_moved_static_file(self, self.conf, url):
            return False
        return outputs.is_built_in_output(url) or outputs.has_extra_file(self, self.conf, url)

    def label(self, name: str) -> tuple[str, str] | None:
        return self._outlines.labels().get(" ".join(name.lower().split()))

    def labels(self) -> Iterable[str]:
        return self._outlines.labels()

    def is_always_known(self, link: Link, name: str) -> bool:
        return names.is_always_known(link.kind, name, self.conf)

    def is_url(self, target: str) -> bool:
        return link_forms.is_url(target, self.conf)

    def may_know(self, link: Link, name: str, origin: Origin) -> bool:
        return self.is_always_known(link, name) or self._unseen.may_include(link.kind, name)

    def expand_scheme(self, url: str) -> tuple[str, str] | None:
        return link_forms.expand_scheme(url, self.conf.get("myst_url_schemes", dict, {}))

    def tolerates_unpublished(self, link: Link) -> bool:
        is_excused = "toc.excluded" in self.conf.strings("suppress_warnings")
        return link.kind == LinkKind.TOCTREE and is_excused

    def is_generated(self, path: str) -> bool:
        if self.is_built:
            return False
        folders = outputs.generated_folders(self.conf)
        return super().is_generated(path) or any(
            paths.is_under(path, paths.join(self.root, folder)) for folder in folders
        )

    # Navigation

    def navigation_roots(self) -> list[str] | None:
        conf = self.conf
        root = self.served(root_doc(conf))
        if not root or not conf.knows(*_NAVIGATION_SETTINGS) or self._toc:
            return None
        return [root.page]

    def stands_apart(self, page: str) -> bool:
        """Hosts show the page `404` for any missing URL."""
        return self.pages()[page] == "404" or self.is_marked_apart(page)

    def is_marked_apart(self, page: str) -> bool:
        return ORPHAN in self._outlines.of(page).traits

    def is_page_by_accident(self, page: str) -> bool:
        """In a reStructuredText site, a README.md is a page only because MyST comes with us."""
        roots = self.navigation_roots() or [""]
        return (
            is_for_contributors(page)
            and not roots[0].endswith(".md")
            and not self.conf.has_extension(*MARKDOWN_EXTENSIONS)
        )

    def may_be_listed(self, page: str) -> bool:
        if self.conf.has_extension("ablog"):  # its posts are marked in several ways
            return True
        name = paths.name(self.docname(page)).rpartition(".")[2]
        return (
            name in self._outlines.possible_entries()
            or bool(self._outlines.possible_globs().fullmatch(paths.without_suffix(page)))
            or name in self._docstrings.possible_entries()
        )

    def may_be_linked(self, page: str) -> bool:
        return self._outlines.has_unseen_ids(page)

    # URLs

    def served(self, url: str) -> Served | None:
        page = self.once("by-name", lambda: {name: p for p, name in self.listings()}).get(url)
        if page is not None:
            return Served(page, url)
        file = paths.join(self.root, url + self.suffixes[0])
        is_made = outputs.is_built_in_output(url + ".html") or self.is_generated(file)
        return Served() if is_made else None

    def former_url(self, path: str) -> str | None:
        is_source = path.endswith(self.suffixes) and paths.is_under(path, self.root)
        return self.docname(path) if is_source else None


def _with_suppressed_rules(settings: Settings, conf: Conf) -> Settings:
    suppressed = set(conf.strings("suppress_warnings"))
    rules = [rule for rule in RULES if suppressed & {"dynamo", "dynamo.*", f"dynamo.{rule}"}]
    return settings._replace(levels={**settings.levels, **dict.fromkeys(rules, OFF)})

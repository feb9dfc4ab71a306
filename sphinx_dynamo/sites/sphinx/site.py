"""A Sphinx site as its sources and the literal values of its `conf.py` describe it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from sphinx_dynamo.findings.finding import END_OF_FILE, Edit, Finding, InputError, Place
from sphinx_dynamo.findings.rules import OFF, RULES
from sphinx_dynamo.markup.document import MYST, OPAQUE, ORPHAN, RST, Document, Link, LinkKind
from sphinx_dynamo.markup.slugs import docutils_id, heading_aliases
from sphinx_dynamo.project import Project
from sphinx_dynamo.repository import paths
from sphinx_dynamo.repository.tree import Tree
from sphinx_dynamo.settings import Settings
from sphinx_dynamo.sites.addresses import Address, Route
from sphinx_dynamo.sites.site import (
    Anchors,
    Listing,
    Origin,
    Piece,
    Redirect,
    Served,
    Site,
    is_for_contributors,
)
from sphinx_dynamo.sites.sphinx import link_forms
from sphinx_dynamo.sites.sphinx.conf import Conf, read_conf_or_nothing
from sphinx_dynamo.sites.sphinx.redirect_files import GONE, foreign_redirects, read_redirect_file
from sphinx_dynamo.sites.sphinx.sources import (
    MARKDOWN_EXTENSIONS,
    included_lines,
    source_dialects,
    source_files,
)
from sphinx_dynamo.yaml_files.editing import remove_lines, scalar

_PAGE_SETTINGS = ("exclude_patterns", "include_patterns", "source_suffix")
_POLICY_SETTINGS = ("dynamo_levels", "dynamo_ignore", "dynamo_exclude", "dynamo_baseline")
_GENERATORS = ("autoapi.extension", "sphinx.ext.apidoc", "autodoc2", "sphinx_gallery.gen_gallery")
_IMAGE_SETTING = re.compile(r"(?:html_logo|html_favicon|latex_logo) *= *[\"']([^\"']+)[\"']")
_POSSIBLE_ENTRY = re.compile(r"^(?:[^<\n]*+<|[ \t~]*+)([\w./-]++)>?[ \t\r]*$", re.M)
"""A line that a directive such as `autosummary` could take for a page."""


class SphinxSite(Site):
    advice_for_lost_page = "in redirects.yaml, give it a destination or the word gone"

    def __init__(
        self, project: Project, root: str, settings: Settings, conf: Conf, tree: Tree | None = None
    ) -> None:
        super().__init__(project, root, _with_suppressed_rules(settings, conf), tree)
        self.is_left_to_build = not conf.unknown.isdisjoint(_POLICY_SETTINGS)
        self.conf = conf
        self.conf_path = paths.join(root, "conf.py")
        self.dialects = source_dialects(conf)
        self.suffixes = tuple(self.dialects)
        self.base_url = conf.get("html_baseurl", str, "") if conf.knows("html_baseurl") else ""

    def in_tree(self, tree: Tree) -> Site | None:
        if tree.kind(self.conf_path) != "file":
            return None
        conf = read_conf_or_nothing(tree, self.conf_path)
        return SphinxSite(self.project, self.root, self.settings, conf, tree)

    def problems(self) -> list[Finding]:
        problems = list(self._redirects()[1])
        for file in self._source_files():
            page = self.served(self.docname(file))
            if page and page.page != file and self.tree.kind(file):
                message = f"has the same URL as {page.page}, and Sphinx publishes only one of them"
                problems.append(Place(file).finding("url-collision", message, page.page))
        return problems

    # Pages

    def docname(self, page: str) -> str:
        name = paths.relative(page, self.root)
        return next((name[: -len(s)] for s in self.suffixes if name.endswith(s)), name)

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
        from sphinx_dynamo.catalog.discovery import has_catalog

        def generated() -> dict[str, str]:
            from sphinx_dynamo.catalog.pages import generated_pages

            authored = [file for file in self._source_files() if self.tree.kind(file)]
            origins = (Origin(self.tree.real(page), page, self) for page in authored)
            uses = [use for origin in origins for use in self.uses(origin)]
            return generated_pages(
                self.project, self.root, self.settings.recipe_pages, uses, authored
            )

        if self.tree is not self.project.tree or not has_catalog(self.project):
            return {}
        pages: dict[str, str] = self.stored("recipe-pages", generated)
        return pages

    def links(self, origin: Origin) -> Iterable[tuple[Origin, Link]]:
        yield from super().links(origin)
        for name, parent in self.recipe_pages().items():
            if parent == origin.page:
                yield origin, Link(LinkKind.TOCTREE, f"/{name}", 1, 1, "", [0, True], True)

    def public_url(self, url: str) -> str:
        return f"{urlsplit(self.base_url).path.rstrip('/')}/{url}.html"

    def dialect(self, path: str) -> str | None:
        return next((d for suffix, d in self.dialects.items() if path.endswith(suffix)), None)

    def included_piece(self, path: str, dialect: str, options: dict[str, str]) -> Piece | None:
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

    def _outline(self, page: str) -> Document:
        """The headings, ids, labels and traits of a page and all that it includes."""

        def merge() -> Document:
            pieces = self.pieces(Origin(self.tree.real(page), page, self))
            whole = Document([], [], [], [], [], [] if pieces else [OPAQUE])
            for piece in pieces:
                part = self.library.outline(piece.file, piece.dialect)
                whole.headings.extend(
                    h for h in part.headings if piece.first <= h.line <= piece.last
                )
                whole.ids.extend(part.ids)
                whole.labels.extend(part.labels)
                whole.traits.extend(t for t in part.traits if t != ORPHAN or piece is pieces[0])
            return whole

        return self.once(f"outline:{page}", merge)

    def anchors(self, page: str) -> Anchors:
        def collect() -> Anchors:
            outline = self._outline(page)
            headings = [(heading.text, docutils_id(heading.text)) for heading in outline.headings]
            ids = heading_aliases(headings)
            ids.update({name: docutils_id(name) for name in outline.labels})
            ids.update({name.lower(): docutils_id(name) for name in outline.labels})
            ids.update({name: name for name in (*ids.values(), *outline.ids)})
            has_own_slugs = "myst_heading_slug_func" in {*self.conf.values, *self.conf.unknown}
            return Anchors(ids, OPAQUE not in outline.traits and not has_own_slugs)

        return self.once(f"anchors:{page}", collect)

    def definition_links(self) -> list[tuple[str, Link]]:
        lines = self.tree.read_bytes(self.conf_path).decode(errors="replace").split("\n")
        return [
            (self.conf_path, Link(LinkKind.PATH, match[1], number, match.start(1) + 1))
            for number, line in enumerate(lines, 1)
            if (match := _IMAGE_SETTING.match(line))
        ]

    # Links

    def routes(self, kind: str, path: str, origin: Origin) -> list[Route]:
        return link_forms.routes(kind, path, origin, self.root, self.suffixes)

    def own_prefix(self, url: str) -> str | None:
        return link_forms.own_prefix(self.base_url, url)

    def url_routes(self, prefix: str, path: str) -> list[Route]:
        ending = ".html" if path.endswith(".html") else "/"
        return [Route(self.root, prefix, ending, self.suffixes)]

    def serve(self, link: Link, address: Address, origin: Origin, prefix: str) -> Served | None:
        url = link_forms.output_path(address.path, prefix, self.base_url, origin, self.root)
        if url is None:
            return Served() if link_forms.may_be_elsewhere(address.path, self.base_url) else None
        name = url.removesuffix(".html")
        if prefix and (self.redirect_for(name) or self.redirect_for(paths.join(name, "index"))):
            return Served()
        if prefix and link_forms.is_other_version(url, self.tree, self.root):
            return Served()
        return Served() if self.has_output(url) else None

    def has_output(self, url: str) -> bool:
        """Whether a build writes something other than a page at a path of its output."""
        for folder in self.conf.strings("html_extra_path"):
            extra = paths.join(self.root, folder)
            if self.tree.kind(paths.join(extra, url)) or self.is_generated(extra):
                return True
            if paths.name(extra) == url and self.tree.kind(extra) == "file":
                return True
        return link_forms.is_built_in_output(url) or (
            not self.conf.knows("html_extra_path", "html_additional_pages")
            or url.removesuffix(".html") in self.conf.get("html_additional_pages", dict, {})
        )

    def _labels(self) -> dict[str, tuple[str, str]]:
        def collect() -> dict[str, tuple[str, str]]:
            by_title = self.conf.has_extension("sphinx.ext.autosectionlabel")
            found = {}
            for page, name in self.pages().items():
                outline = self._outline(page)
                names = [(label, label) for label in outline.labels]
                if by_title:
                    titles = [heading.text for heading in outline.headings]
                    names += [(prefix + t, t) for t in titles for prefix in ("", f"{name}:")]
                for label, text in names:
                    found[" ".join(label.lower().split())] = (page, docutils_id(text))
            return found

        return self.once("labels", collect)

    def label(self, name: str) -> tuple[str, str] | None:
        return self._labels().get(" ".join(name.lower().split()))

    def labels(self) -> Iterable[str]:
        return self._labels()

    def may_know(self, link: Link, name: str, origin: Origin) -> bool:
        if link_forms.is_always_known(link.kind, name, self.conf):
            return True
        if link.kind in (LinkKind.DOC, LinkKind.TOCTREE):
            return ":" in name or not self.conf.knows("source_suffix")
        return link_forms.may_be_object(link.kind, name) and self._has_unseen_names()

    def _has_unseen_names(self) -> bool:
        conf = self.conf
        return self.once(
            "unseen",
            lambda: (
                conf.has_extension("sphinx.ext.intersphinx", *_GENERATORS)
                or not conf.knows("extensions", "rst_epilog", "rst_prolog")
                or any(OPAQUE in self._outline(page).traits for page in self.pages())
                or self._lists_generated_pages()
            ),
        )

    def _lists_generated_pages(self) -> bool:
        return any(
            self.is_generated(candidate)
            for reading in self.readings()
            for origin, link in self.links(reading)
            if link.kind in (LinkKind.TOCTREE, LinkKind.GLOB)
            for route in self.routes(LinkKind.TOCTREE, link.target, origin)
            if not any(map(self.tree.kind, candidates := route.candidates(link.target)))
            for candidate in candidates
        )

    def expand_scheme(self, url: str) -> tuple[str, str] | None:
        return link_forms.expand_scheme(url, self.conf.get("myst_url_schemes", dict, {}))

    def tolerates_unpublished(self, link: Link) -> bool:
        is_excused = "toc.excluded" in self.conf.strings("suppress_warnings")
        return link.kind == LinkKind.TOCTREE and is_excused

    def is_generated(self, path: str) -> bool:
        if self.is_built:
            return False
        folders = link_forms.generated_folders(self.conf)
        return super().is_generated(path) or any(
            paths.is_under(path, paths.join(self.root, folder)) for folder in folders
        )

    # Navigation

    def navigation_roots(self) -> list[str] | None:
        conf = self.conf
        name = conf.get("root_doc", str, conf.get("master_doc", str, "index"))
        root = self.served(name)
        settings = ("root_doc", "master_doc", "dynamo_unlisted", *_PAGE_SETTINGS)
        if not root or not conf.knows(*settings) or conf.has_extension("sphinx_external_toc"):
            return None
        return [root.page]

    def stands_apart(self, page: str) -> bool:
        return ORPHAN in self._outline(page).traits

    def is_page_by_accident(self, page: str) -> bool:
        """In a reStructuredText site, a README.md is a page only because MyST comes with us."""
        roots = self.navigation_roots() or [""]
        return (
            is_for_contributors(page)
            and not roots[0].endswith(".md")
            and not self.conf.has_extension(*MARKDOWN_EXTENSIONS)
        )

    def may_be_listed(self, page: str) -> bool:
        def names_on_opaque_pages() -> set[str]:
            return {
                name
                for reading in self.readings()
                if OPAQUE in self._outline(reading.page).traits
                for piece in self.pieces(reading)
                if not self.library.problems(piece.file, piece.dialect)
                for entry in _POSSIBLE_ENTRY.findall(self.tree.read_text(piece.file))
                for name in re.split("[./]", entry)
            }

        name = paths.name(self.docname(page)).rpartition(".")[2]
        return name in self.once("opaque-names", names_on_opaque_pages)

    def may_be_linked(self, page: str) -> bool:
        return OPAQUE in self._outline(page).traits

    # Redirects

    @property
    def redirect_file(self) -> str:
        if self.settings.redirects:
            return self.settings.redirects
        file = paths.join(paths.parent(self.conf_path), "redirects.y")
        return file + ("ml" if self.tree.kind(file + "ml") else "aml")

    def _redirects(self) -> tuple[list[Redirect], list[Finding]]:
        def read() -> tuple[list[Redirect], list[Finding]]:
            own, problems = read_redirect_file(self.tree, self.redirect_file, self.suffixes)
            try:
                own += foreign_redirects(
                    self.tree, self.conf, self.conf_path, self.root, self.suffixes
                )
            except InputError as error:
                problems += error.findings
            return own, problems

        return self.once("redirects", read)

    def redirects(self) -> list[Redirect] | None:
        settings = ("redirects", "rediraffe_redirects", "dynamo_redirects", *_PAGE_SETTINGS)
        return self._redirects()[0] if self.conf.knows(*settings) else None

    def redirect_for(self, url: str) -> Redirect | None:
        redirects = self._redirects()[0]
        return self.once("sources", lambda: {r.source: r for r in reversed(redirects)}).get(url)

    def served(self, url: str) -> Served | None:
        page = self.once("by-name", lambda: {name: p for p, name in self.listings()}).get(url)
        if page is not None:
            return Served(page, url)
        file = paths.join(self.root, url + self.suffixes[0])
        is_made = link_forms.is_built_in_output(url + ".html") or self.is_generated(file)
        return Served() if is_made else None

    def former_url(self, path: str) -> str | None:
        is_source = path.endswith(self.suffixes) and paths.is_under(path, self.root)
        return self.docname(path) if is_source else None

    def hidden_by(self, redirect: Redirect) -> Served | None:
        served = self.served(redirect.source)
        return served if served and served.page else None

    def redirect_destination(self, path: str, old_url: str) -> str | None:
        if page := self.page_at(path):
            return paths.relative(page, self.root)
        hosting = self.project.hosting
        return hosting.file_url(path, ref=hosting.branch) if hosting else GONE

    def redirect_source(self, listing: Listing) -> str:
        return paths.relative(listing.page, self.root)

    def add_redirect(self, listing: Listing, destination: str) -> list[Edit]:
        line = f"{scalar(self.redirect_source(listing))}: {scalar(destination)}\n"
        return [Edit(self.redirect_file, END_OF_FILE, 1, "", line)]

    def remove_redirect(self, redirect: Redirect) -> list[Edit]:
        if redirect.destination_place is None:
            return []
        text, first = self.tree.read_text(self.redirect_file), redirect.place.line
        return [remove_lines(text, self.redirect_file, first, redirect.destination_place.line)]


def _with_suppressed_rules(settings: Settings, conf: Conf) -> Settings:
    suppressed = set(conf.strings("suppress_warnings"))
    rules = [rule for rule in RULES if suppressed & {"dynamo", "dynamo.*", f"dynamo.{rule}"}]
    return settings._replace(levels={**settings.levels, **dict.fromkeys(rules, OFF)})

"""Takes each page's links and ids from its doctree, as Sphinx reads it."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.directives.other import TocTree

from sphinx_dynamo.extension.garbage_collection import collector_paused
from sphinx_dynamo.extension.links.built_site import BuiltSite, built_site
from sphinx_dynamo.extension.links.headings import ReadHeadings, ReadUntranslatedHeadings
from sphinx_dynamo.extension.links.positions import Key, Positions, text_key
from sphinx_dynamo.extension.links.publishing import is_private
from sphinx_dynamo.extension.sphinx_internals import registered_directive
from sphinx_dynamo.extension.state import (
    LINK_NUMBERS,
    REPOSITORY_PATH,
    WRITTEN_AT,
    Conditions,
    current_record,
)
from sphinx_dynamo.links.resolver import is_template
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import SCHEME, Address, Route, unescaped
from sphinx_dynamo.model.document import INCLUDE_KINDS, READ_KINDS, Link, LinkKind, Toctree
from sphinx_dynamo.parsing.markup.directives import is_glob_entry
from sphinx_dynamo.parsing.markup.html import read_html
from sphinx_dynamo.parsing.markup.slugs import docutils_id
from sphinx_dynamo.sites.includes import includes
from sphinx_dynamo.sites.sphinx.anchors import page_outline

_ENTRIES = "dynamo_entries"
_UNSHOWN = ("comment", "substitution_definition", "system_message")
_ROLE_KINDS = {
    "doc": LinkKind.DOC,
    "ref": LinkKind.REF,
    "numref": LinkKind.REF,
    "any": LinkKind.ANY,
}
_NOT_IN_DOCTREE = (LinkKind.DEFINITION, LinkKind.SYNTAX, *READ_KINDS)


class RecordingTocTree(TocTree):
    """Sphinx drops the entries that it cannot find, so they are noted first."""

    def parse_content(self, toctree: addnodes.toctree) -> None:
        super().parse_content(toctree)
        toctree[_ENTRIES] = [entry.strip() for entry in self.content if entry.strip()]


class _PageReader:
    def __init__(self, site: BuiltSite) -> None:
        self.site, self.env = site, site.env
        self.docname, self.record = site.env.docname, current_record(site.env)
        self.origin = site.origin_of(self.docname)
        self.positions = Positions(site, self.origin)
        self.file, self.line = self.origin.file, 1
        self.conditions: Conditions = ()

    def read(self, doctree: nodes.document) -> None:
        anchors = self.record.anchors
        pending: list[tuple[Any, str | None, int, Conditions]] = [(doctree, None, 1, ())]
        while pending:
            node, source, line, conditions = pending.pop()
            if node.tagname in _UNSHOWN:
                if node.next_node(addnodes.pending_xref):
                    node.clear()  # a definition's copies are judged; Sphinx would warn of it again
                continue
            source, line = node.source or source, node.line or line
            if node.tagname in ("only", "ifconfig"):
                conditions += ((node.tagname, node["expr"]),)
            for name in node.attributes["ids"]:
                anchors[name] = name
                if conditions:
                    self.record.conditional_ids[name] = conditions
            for child in reversed(node.children):
                if not isinstance(child, str):
                    pending.append((child, source, line, conditions))
            handler = _HANDLERS.get(node.tagname)
            if handler and (file := self.site.file_of(source, self.origin)):
                self.file, self.line, self.conditions = file, line, conditions
                handler(self, node)
        for label in page_outline(self.site.sources, self.origin.page).labels:
            if docutils_id(label) in anchors:  # Sphinx keeps only its lower case
                anchors.setdefault(label, docutils_id(label))
        scanned = self.positions.scanned.links
        self.record.ignores += self.positions.scanned.ignores
        self.record.may_include = any(link.kind in INCLUDE_KINDS for _, link in scanned)
        self.record.uses += [u for u in self.positions.scanned.uses if u.name == "mark"]
        for file, link in scanned:
            is_bare_url = link.kind == LinkKind.URL and link.target.startswith("http")
            if (link.kind in _NOT_IN_DOCTREE or is_bare_url) and not self.positions.is_claimed(
                link
            ):
                unsure = link.tentative or is_template(link)
                self.record.links.append((file, link._replace(tentative=unsure)))

    def _add(self, node: nodes.Element, link: Link, file: str | None = None) -> Link:
        number = len(self.record.links)
        node.attributes.setdefault(LINK_NUMBERS, [self.docname]).append(number)
        self.record.shown_links[number] = self.conditions
        self.record.links.append((file or self.file, link))
        return link

    def _written(self, kind: str, target: str, *keys: Key) -> Link:
        """The link as its author wrote it, or failing that, as the node has it."""
        for key in (*keys, text_key(kind, target)):
            if link := self.positions.claim(self.file, key):
                is_as_scanned = kind == LinkKind.URL and link.kind != LinkKind.REFERENCE
                return link._replace(kind=link.kind if is_as_scanned else kind, tentative=False)
        return Link(kind, target, *self.positions.locate(self.file, target, self.line))

    def cross_reference(self, node: addnodes.pending_xref) -> None:
        kind, target = _ROLE_KINDS.get(node["reftype"]), node["reftarget"]
        if node["reftype"] == "myst":
            self._myst_link(node)
        elif kind and node.get("refdomain") in ("std", "", None) and "intersphinx" not in node:
            scope = {name: value for name, value in node.attributes.items() if ":" in name}
            self._add(node, self._written(kind, target)._replace(options=frozendict(scope)))
        else:
            self.record.references.add(target)

    def _myst_link(self, node: nodes.Element) -> None:
        target, file_key = node["reftarget"], self.positions.file_key
        if node.get("refdomain") == "doc":
            files, fragment = self.site.files_named(target), node["reftargetid"] or ""
            path, keys = files[0], [file_key(file, fragment, "") for file in files]
            target = quote(paths.relative(path, paths.parent(self.file)))
            target += f"#{fragment}" if fragment else ""
        elif isinstance(node, addnodes.download_reference):
            keys = [file_key(target, None)]
        elif "myst_link_uri" in node or "myst" not in node[0].get("classes", ()):  # type: ignore[attr-defined]
            path, _, fragment = target.partition("#")
            keys = [text_key(LinkKind.LINK, target), file_key(path, fragment)]
        else:
            self._add(node, self._written(LinkKind.LINK, "#" + target))
            return
        link = self._written(LinkKind.LINK, target, *keys)
        # MyST has judged the link by the files of this moment. Undo that, so that the page need
        # not be read again when they change.
        neutral = addnodes.pending_xref("", *node.children, **node.attributes)
        neutral.source, neutral.line = node.source, node.line
        neutral["refdomain"], neutral["reftarget"] = None, unquote(unescaped(link.target))
        neutral.setdefault("refdoc", self.docname)
        node.parent.replace(node, neutral)
        self._add(neutral, link)

    def download(self, node: addnodes.download_reference) -> None:
        if node.get("reftype") == "myst":
            self._myst_link(node)

    def reference(self, node: nodes.Element) -> None:
        uri = node.get("refuri")
        if REPOSITORY_PATH in node:
            like = Address.parse(LinkKind.LINK, uri or "")
            target = Route.from_file(self.origin.file).spell(node[REPOSITORY_PATH], like) or ""
            self._add(node, Link(LinkKind.LINK, target, 1, 1, tentative=True), self.origin.file)
        elif uri and WRITTEN_AT in node:
            file, line, column = node[WRITTEN_AT]
            self._add(node, Link(LinkKind.LINK, uri, line, column), file)
        elif uri and not node.get("internal"):
            is_external = "external" in node["classes"] and "://" not in uri
            self._add(node, self._written(LinkKind.URL, uri)._replace(tentative=is_external))

    def target(self, node: nodes.target) -> None:
        """A target that no reference uses is in the doctree only as itself."""
        if "refuri" in node and not isinstance(node.parent, nodes.TextElement):
            link = self.positions.claim(self.file, text_key(LinkKind.URL, node["refuri"]))
            if link:
                self.record.links.append((self.file, link))

    def image(self, node: nodes.image) -> None:
        uri = node["uri"]
        link = self.positions.claim(self.file, text_key(LinkKind.IMAGE, uri), is_image=True)
        link = link or self.positions.claim(
            self.file, self.positions.file_key(unquote(uri), None), is_image=True
        )
        if link is None:  # a directive made it, and Sphinx checks it
            return
        link = link._replace(kind=LinkKind.IMAGE, tentative=False)
        self.record.links.append((self.file, link))
        if SCHEME.match(uri) or uri.startswith("//") or uri.endswith(".*"):
            return
        site, path = self.site, Address.parse(link.kind, link.target).path
        for route in site.sources.routes(link.kind, path, self.origin._replace(file=self.file)):
            file = route.candidates(path)[0]
            self.env.note_dependency(site.tree.absolute(file))
            if site.tree.kind(file) == "file":
                node["uri"] = "/" + paths.relative(file, site.root)
                if is_private(site, site.tree.real(file), link.kind):
                    node.parent.replace(node, nodes.inline("", node.get("alt", "")))
                    self.env.note_reread()  # git may come to track the file
                return

    def raw(self, node: nodes.raw) -> None:
        if "html" not in node.get("format", "").split():
            return
        found = read_html(node.astext())
        self.record.anchors.update({name: name for name in found.ids})
        file = ("source" in node and self.site.file_of(node["source"], self.origin)) or self.file
        for link in found.links:
            key, is_image = text_key(link.kind, link.target), link.kind == LinkKind.EMBED
            written = self.positions.claim(file, key, is_image)
            if written:
                self._add(node, link._replace(line=written.line, column=written.column), file)
            else:  # a directive made it, for the output as it is
                self._add(node, link._replace(line=self.line, tentative=True))

    def toctree(self, node: addnodes.toctree) -> None:
        toctree = Toctree(self.line, bool(node.get("hidden")))
        for entry in node.attributes.get(_ENTRIES, ()):
            titled = re.search(r".<([^<>]*)>$", entry)
            is_glob = node["glob"] and not titled and is_glob_entry(entry)
            kind = LinkKind.GLOB if is_glob else LinkKind.TOCTREE
            link = self._written(kind, titled[1] if titled else entry)
            self.record.links.append((self.file, link._replace(toctree=toctree)))
        for name in () if _ENTRIES in node else node.attributes.get("includefiles", ()):
            link = Link(
                LinkKind.TOCTREE,
                "/" + name,
                self.line,
                1,
                tentative=True,
                toctree=toctree._replace(line=0),
            )
            self.record.links.append((self.file, link))


_HANDLERS: dict[str, Any] = {
    "pending_xref": _PageReader.cross_reference,
    "download_reference": _PageReader.download,
    "reference": _PageReader.reference,
    "target": _PageReader.target,
    "image": _PageReader.image,
    "raw": _PageReader.raw,
    "toctree": _PageReader.toctree,
}


@collector_paused()
def _scan_pages(app: Sphinx, env: Any, docnames: list[str]) -> None:
    """Scanning all pages in a row takes a third of the time that it takes between Sphinx's work."""
    site = built_site(app)
    for origin in map(site.origin_of, env.found_docs.intersection(docnames)):
        page_outline(site.sources, origin.page)


def _read_page(app: Sphinx, doctree: nodes.document) -> None:
    _PageReader(built_site(app)).read(doctree)


def _stop_circular_include(app: Sphinx, path: Path, parent: str, content: list[str]) -> None:
    """MyST would include a file in itself until Python's stack ran out."""
    site = built_site(app)
    origin, file = (
        site.origin_of(app.env.docname),
        site.tree.real(site.tree.path_of(app.srcdir / path)),
    )
    if any(
        file == cycle.included for cycle in includes(site.sources, origin.file, origin.page).cycles
    ):
        seen: Any = app.env.current_document.setdefault("dynamo_included", {origin.file})
        if file in seen:
            content[0] = ""
        seen.add(file)


def _pages_listing_removed_ones(
    app: Sphinx, env: Any, added: set[str], changed: set[str], removed: set[str]
) -> list[str]:
    """Sphinx would keep their toctrees as they were."""
    return [page for page, listed in env.toctree_includes.items() if not removed.isdisjoint(listed)]


def _record_toctrees(app: Sphinx, config: Config) -> None:
    """Extend the `toctree` directive in use, which another extension may have replaced."""
    current = registered_directive("toctree")
    if current and issubclass(current, TocTree) and not issubclass(current, RecordingTocTree):
        bases = (RecordingTocTree,) if current is TocTree else (current, RecordingTocTree)
        app.add_directive("toctree", type(current.__name__, bases, {}), override=True)


def setup_reading(app: Sphinx) -> None:
    app.connect("config-inited", _record_toctrees, priority=900)
    app.add_transform(ReadUntranslatedHeadings)
    app.add_transform(ReadHeadings)
    app.connect("env-before-read-docs", _scan_pages, priority=950)
    app.connect("doctree-read", _read_page, priority=400)  # before images and downloads are taken
    app.connect("include-read", _stop_circular_include)
    app.connect("env-get-outdated", _pages_listing_removed_ones, priority=900)

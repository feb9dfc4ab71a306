"""Points each link of a doctree at its destination, just before Sphinx resolves the rest."""

import html
from typing import Any
from urllib.parse import quote

from docutils import nodes
from sphinx import addnodes
from sphinx.errors import NoUri
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import make_refnode
from sphinx.util.osutil import relative_uri

from sphinx_dynamo.extension.state import LINK_NUMBERS, Destination, app_of, records
from sphinx_dynamo.parsing.markup.html import read_html


class RewriteLinks(SphinxPostTransform):
    default_priority = 8  # MyST and intersphinx resolve at 9, Sphinx at 10

    def run(self, **kwargs: Any) -> None:
        self.builder: Any = app_of(self.env).builder
        for node in _nodes_with_links(self.document):
            docname, *numbers = node.attributes.pop(LINK_NUMBERS)
            known = records(self.env)[docname].destinations
            destinations = [known[number] for number in numbers if number < len(known)]
            if self.builder.name in ("html", "dirhtml"):
                docname = self.env.docname  # `todolist` shows one page's nodes on another
            if isinstance(node, nodes.raw):
                self._rewrite_html(node, docname, destinations)
            elif destinations and destinations[-1]:
                self._rewrite(node, docname, destinations[-1])

    def _rewrite(self, node: nodes.Element, docname: str, destination: Destination) -> None:
        kind, target, fragment, title, _ = destination
        if node.get("reftype") in ("doc", "any") and kind == "page":
            node["reftarget"] = "/" + target
            return
        content = list(node.children)
        label = content[0] if isinstance(node, addnodes.pending_xref) and content else None
        if isinstance(label, nodes.Element) and node["reftype"] == "myst":
            page_classes = ["std", "std-ref" if fragment else "std-doc"]
            if "myst" in label["classes"] and kind != "download":
                label["classes"] = page_classes if kind == "page" else []
            if not label.children:
                label += nodes.Text(title) if title else nodes.literal("", node["reftarget"])
        try:
            new = self._node_for(destination, docname, content)
        except NoUri:
            new = nodes.inline("", "", *content)
        for attribute in ("reftitle", "target", "rel", "name"):
            if attribute in node and isinstance(new, nodes.reference):
                new[attribute] = node[attribute]
        node.replace_self(new)

    def _node_for(
        self, destination: Destination, docname: str, content: list[Any]
    ) -> nodes.Element:
        kind, target, fragment, _, query = destination
        is_for_browser = self.builder.name in ("html", "dirhtml")
        is_opened = kind == "download" and (fragment or any(map(_shows_image, content)))
        if is_for_browser and (query or is_opened):
            return nodes.reference("", "", *content, refuri=self._href(destination, docname))
        if kind == "page":
            if fragment and self.builder.name == "singlehtml":  # or the URL gets two fragments
                docname = target
            return make_refnode(self.builder, docname, target, fragment, content)
        if kind == "download":
            filename = self.env.dlfiles.add_file(docname, target).as_posix()
            return addnodes.download_reference(
                "", "", *content, reftarget=target, filename=filename
            )
        if kind == "source" and self.builder.name == "linkcheck":
            raise NoUri  # we have checked it, and the commit in its URL may not be pushed yet
        if kind == "text" or (kind == "output" and self.builder.format != "html"):
            raise NoUri
        return nodes.reference("", "", *content, refuri=self._href(destination, docname))

    def _href(self, destination: Destination, docname: str) -> str:
        kind, target, fragment, _, query = destination
        if kind in ("url", "source"):
            return target
        if kind == "page":
            page = self.builder.get_relative_uri(docname, target)
            page, _, start = page.partition("#")  # as singlehtml gives it
            fragment = fragment or start
            return f"{page}{query}#{fragment}" if fragment else page + query or "#"
        if kind == "download":
            target = f"_downloads/{self.env.dlfiles.add_file(docname, target).as_posix()}"
        elif kind == "image":
            self.builder.images[target] = name = self.env.images.add_file(docname, target)
            target = f"{self.builder.imagedir}/{name}"
        return relative_uri(self.builder.get_target_uri(docname), quote(target)) + fragment

    def _rewrite_html(
        self, node: nodes.raw, docname: str, destinations: list[Destination | None]
    ) -> None:
        if self.builder.format != "html" or not any(destinations):
            return
        lines = node.astext().split("\n")
        found = read_html(node.astext()).links
        for link, destination in reversed(list(zip(found, destinations, strict=False))):
            if destination and destination.kind != "text" and "\n" not in link.target:
                line, start = lines[link.line - 1], link.column - 1
                href = html.escape(self._href(destination, docname))
                lines[link.line - 1] = line[:start] + href + line[start + len(link.target) :]
        node[:] = [nodes.Text("\n".join(lines))]


def _shows_image(node: nodes.Node) -> bool:
    """A link around a picture shows it in full size, so the browser must not save the file."""
    return node.next_node(nodes.image, include_self=True) is not None or (
        isinstance(node, nodes.raw) and "<img" in node.astext()
    )


def _nodes_with_links(document: nodes.document) -> list[nodes.Element]:
    """Inner nodes come first, as a link may hold raw HTML with an image."""
    elements: list[Any] = [document]
    for element in elements:
        for child in element.children:
            if not isinstance(child, str):
                elements.append(child)
    return [element for element in reversed(elements) if LINK_NUMBERS in element.attributes]

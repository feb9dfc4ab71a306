"""Finds the text behind a doctree's link: nodes have no column, and MyST alters targets."""

import re
from collections import deque
from collections.abc import Iterator
from urllib.parse import unquote

from sphinx_dynamo.extension.links.built_site import BuiltSite
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import SCHEME, URL_KINDS, Address, unescaped
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import InputError, position_in
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.workspace.cache import query

Key = tuple[str, str, str | None]

_FAMILIES = {
    **dict.fromkeys((*URL_KINDS, LinkKind.REFERENCE), LinkKind.LINK),
    LinkKind.GLOB: LinkKind.TOCTREE,
}


def text_key(kind: str, target: str) -> Key:
    family = _FAMILIES.get(kind, kind)
    text = unquote(unescaped(target)) if family == LinkKind.LINK else target
    return family, "".join((text.lower() if kind == LinkKind.REF else text).split()), ""


class Positions:
    """The scanned links of one page and its includes, to be claimed by the page's nodes."""

    def __init__(self, site: BuiltSite, origin: Origin) -> None:
        self._site, self._origin = site, origin
        self.scanned = site.sources.scan(origin.file, origin.page)
        self._unclaimed: dict[tuple[str, Key, bool], deque[Link]] = {}
        self._last: dict[tuple[str, Key, bool], Link] = {}
        self._located: dict[tuple[str, str], int] = {}
        self._definitions: dict[tuple[str, Key], Link] = {}
        self._claimed: set[int] = set()
        for file, link in self.scanned.links:
            for key in dict.fromkeys(self._keys(link, file)):
                if link.kind == LinkKind.DEFINITION:
                    self._definitions.setdefault((file, key), link)
                    continue
                is_image = link.kind in (LinkKind.IMAGE, LinkKind.EMBED)
                for role in (True, False) if link.kind == LinkKind.REFERENCE else (is_image,):
                    self._unclaimed.setdefault((file, key, role), deque()).append(link)

    def file_key(self, path: str, fragment: str | None, folder: str | None = None) -> Key:
        """For a path as MyST reads it. A download's fragment is lost, and given as None."""
        if path.startswith("/"):
            folder = self._site.root
        joined = paths.join(paths.parent(self._origin.page) if folder is None else folder, path)
        return "file", self._site.tree.real(joined), fragment

    def claim(self, file: str, key: Key, is_image: bool = False) -> Link | None:
        """The file's next link with this key. One text, such as a definition, can give many."""
        waiting = self._unclaimed.get((file, key, is_image), deque())
        while waiting and id(waiting[0]) in self._claimed:
            waiting.popleft()
        link = waiting.popleft() if waiting else None
        link = link or self._definitions.get((file, key)) or self._last.get((file, key, is_image))
        if link is None:
            return None
        self._last[file, key, is_image] = link
        self._claimed.add(id(link))
        if link.kind == LinkKind.REFERENCE:
            link = self._definitions.get((file, text_key(link.kind, link.target)), link)
            self._claimed.add(id(link))
        return link

    def is_claimed(self, link: Link) -> bool:
        return id(link) in self._claimed

    def locate(self, file: str, text: str, line: int) -> tuple[int, int]:
        """For a link that no scanner saw, as in a docstring: where its text stands, if it does."""
        try:
            content = _text(self._site, file)
        except InputError:
            return line, 1
        enclosed = re.compile(rf"(?<=[`<(]){re.escape(text)}(?=[`>)])", re.I)
        found = enclosed.search(content, self._located.get((file, text), 0)) or enclosed.search(
            content
        )
        if found is None:
            return min(line, content.count("\n") + 1), 1
        offset, self._located[file, text] = found.span()
        return position_in(content, offset)

    def _keys(self, link: Link, file: str) -> Iterator[Key]:
        if link.kind == LinkKind.SYNTAX:
            return
        yield text_key(link.kind, link.target)
        if _FAMILIES.get(link.kind) != LinkKind.LINK:
            return
        target = link.target.removeprefix("project:").removeprefix("path:")
        if SCHEME.match(target):
            if expansion := self._site.site_index().syntax.expand_scheme(target):
                yield text_key(link.kind, expansion[0])
            return
        address = Address.parse(LinkKind.LINK, target)
        yield text_key(link.kind, target)
        # `:relative-docs:` and `:relative-images:` make MyST read it from the included file.
        for folder in dict.fromkeys((paths.parent(self._origin.page), paths.parent(file))):
            for fragment in (address.fragment, None) if address.path else ():
                yield self.file_key(address.path + address.query, fragment, folder)


@query
def _text(site: BuiltSite, file: str) -> str:
    return site.tree.read_text(file)

"""Reads the parts that rows, columns and cells share: Markdown, links and notes."""

import re
from functools import cached_property

from sphinx_dynamo.matrix.uses import RULE
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import Finding, Place
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.parsing.markup.inline import Destination, parse_inline
from sphinx_dynamo.parsing.values.sources import SELECTORS, Source
from sphinx_dynamo.parsing.yaml.loader import Items, Node, Table, Text
from sphinx_dynamo.parsing.yaml.positions import ScalarPlaces
from sphinx_dynamo.views.blocks import Code, Inline, WrittenLink, is_script_link
from sphinx_dynamo.workspace.tree import Tree

ROW = "{row}"
"""In a column's `each`, it stands for the id of each row."""


def text_of(node: Node | None) -> Text | None:
    return node if isinstance(node, Text) and not node.is_null else None


def entries(table: Table) -> list[tuple[Text, Node]]:
    return [(key, node) for key, node in table.items() if isinstance(key, Text)]


class FieldReader:
    """Treats a field of the wrong type as absent, since validation has reported it."""

    def __init__(self, tree: Tree, path: str, shared_notes: Table, problems: list[Finding]) -> None:
        self.tree, self._path, self._problems = tree, path, problems
        self.links: list[Link] = []
        self._parsed: dict[int, Inline] = {}
        self._notes = {key: self.markdown(text_of(node)) for key, node in entries(shared_notes)}
        self._unused = {str(key): key for key in self._notes}

    def fault(self, at: Text, message: str, fix: str | None = None, rule: str = RULE) -> None:
        self._problems.append(at.place.finding(rule, message, at, fix))

    def markdown(self, text: Text | None) -> Inline:
        if text is None:
            return ()
        places: list[ScalarPlaces] = []

        def make_link(content: Inline, destination: Destination) -> Inline:
            if not places:
                places.append(ScalarPlaces(text, self._lines))
            link = self._link(content, destination, places[0].at(destination.offset))
            return (link,) if link else content

        if id(text) not in self._parsed:  # an alias gives the same node again
            self._parsed[id(text)] = parse_inline(text, make_link)
        return self._parsed[id(text)]

    def link(self, table: Table) -> WrittenLink | None:
        text = table.text("link")
        if text is None or not text.strip():
            return None
        target = text.strip()
        return self._link((), Destination(target, target, 0), self.place(text))

    def source(self, table: Table, file: str) -> Source:
        return Source(file, *(text and str(text) for text in map(table.text, SELECTORS)))

    def add_path(self, text: Text, is_glob: bool = False) -> None:
        """Let moves mend a path, or the folder before its first wildcard."""
        is_open = is_glob or ROW in text
        if path := paths.fixed_folder(text.replace(ROW, "*")) if is_open else str(text):
            _, line, column = self.place(text)
            self.links.append(Link(LinkKind.PATH, path, line, column, base=""))

    def place(self, text: Text) -> Place:
        """Where the scalar's own characters start."""
        return ScalarPlaces(text, self._lines).at(0) if text.strip() else text.place

    def notes(self, table: Table) -> tuple[Inline, ...]:
        node = table.get("note")
        texts = map(text_of, node if isinstance(node, Items) else [node])
        return tuple(filter(None, (self._note(text) for text in texts if text)))

    def report_unused_notes(self) -> None:
        for key in self._unused.values():
            self.fault(key, f"nothing uses the note {key}; use it as `note: {key}` or remove it")

    def _note(self, text: Text) -> Inline:
        if text in self._notes:
            self._unused.pop(text, None)
            return self._notes[text]
        if self._notes and re.fullmatch(r"[\w-]+", text) and (near := nearest(text, self._notes)):
            message = f"{text} names no note, so it is shown as one; did you mean {near}?"
            self.fault(text, message, str(near), "yaml-suspect")
        return self.markdown(text)

    def _link(self, content: Inline, destination: Destination, place: Place) -> WrittenLink | None:
        url, written, _ = destination
        if is_script_link(url):
            message = "a link may not hold a script or inline data"
            self._problems.append(place.finding(RULE, message, written))
            return None
        if not url:
            return None
        code = content[0].text if len(content) == 1 and isinstance(content[0], Code) else ""
        self.links.append(Link(LinkKind.LINK, written, place.line, place.column, code))
        return WrittenLink(content, url, place)

    @cached_property
    def _lines(self) -> list[str]:
        return re.split("\r\n|[\n\r\x85\u2028\u2029]", self.tree.read_text(self._path))

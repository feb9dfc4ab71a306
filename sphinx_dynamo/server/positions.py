"""Converts between our places and the protocol's, which count from 0 in the editor's units."""

from functools import cache

from lsprotocol import types
from pygls.workspace import PositionCodec

from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.server.session import Session


class Positions:
    """Serves one request, during which no file changes."""

    def __init__(self, session: Session, codec: PositionCodec) -> None:
        self.session, self._codec = session, codec
        self.lines = cache(session.lines)

    def line(self, place: Place) -> str:
        """The text of a place's line; empty past the end of the file."""
        return "".join(self.lines(place.path)[place.line - 1 : place.line])

    def place(self, path: str, position: types.Position) -> Place:
        # The codec takes a column past the end for the line's last character: the line feed.
        text = self.line(Place(path, position.line + 1)) + "\n"
        within = types.Position(0, position.character)
        column = self._codec.position_from_client_units([text], within).character
        return Place(path, position.line + 1, min(column + 1, len(text)))

    def range(self, start: Place, end: tuple[int, int] | None = None) -> types.Range:
        """Without an end, it reaches to the end of the line."""
        start = start._replace(line=min(max(start.line, 1), len(self.lines(start.path))))
        stop = Place(start.path, *(end or (start.line, len(self.line(start)) + 1)))
        return types.Range(self._position(start), self._position(max(start, stop)))

    def location(self, start: Place, text: str = "") -> types.Location:
        """Where `text` stands, if it starts at a place."""
        return types.Location(self.session.uri_of(start.path), self.range(start, start.after(text)))

    def _position(self, place: Place) -> types.Position:
        before = self.line(place)[: max(place.column - 1, 0)]
        return types.Position(place.line - 1, self._codec.client_num_units(before))

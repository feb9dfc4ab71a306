"""The YAML block at the top of a Markdown page."""

import re

from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.parsing.yaml.loader import Table, parse_yaml

FRONT_MATTER = re.compile(rb"(?:\xef\xbb\xbf)?(-{3,}[ \t]*\r?\n(?:.*+\n)*?)-{3,}[ \t]*(?:\r?\n|\Z)")


def front_matter(data: bytes, path: str, *keys: str) -> Table:
    """The front matter, or nothing if it is bad. It is parsed only if it states a wanted key."""
    match = FRONT_MATTER.match(data)
    if match and re.search(rf"(?:{'|'.join(keys)})[\"']? *:".encode(), match[1]):
        try:
            text = "---" + match[1].decode(errors="replace").lstrip("-")
            table = parse_yaml(text, path, [])[0]
        except InputError:
            return Table()  # Fern reports it itself
        if isinstance(table, Table):
            return table
    return Table()

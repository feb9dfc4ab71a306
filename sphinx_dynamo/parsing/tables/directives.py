"""The `csv-table`, `list-table` and `table` directives, in reStructuredText and MyST."""

import csv
import re
from textwrap import dedent

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.workspace.tree import Tree

DIRECTIVE = re.compile(
    r"(?P<indent>\s*+)(?:\.\. |(?P<fence>`{3,}+|~{3,}+|:{3,}+) ?\{)"
    r"(?P<name>(?:csv-|list-)?table)(?(fence)\}|::)(?P<title>.*)"
)
_OPTION = re.compile(r"\s*:?([\w-]+):(?:\s+(.*))?")
_ROW_START = re.compile(r"[-*+](?:\s|$)")

type Rows = list[list[str]]


def end_of(directive: re.Match[str], lines: list[str], first: int) -> int:
    """The index of the line after the directive that opens on the line `first`."""
    for number in range(first + 1, len(lines)):
        if directive["fence"] and lines[number].strip().startswith(directive["fence"]):
            return number + 1
        if not directive["fence"] and lines[number][: len(directive["indent"]) + 1].strip():
            return number
    return len(lines)


def options_and_content(
    directive: re.Match[str], block: list[str]
) -> tuple[dict[str, str], list[str]]:
    is_closed = directive["fence"] and block[-1].strip().startswith(directive["fence"])
    return _split_options(dedent("\n".join(block[1 : -1 if is_closed else None])).split("\n"))


def header_and_body(
    tree: Tree, page: str, name: str, options: dict[str, str], content: list[str]
) -> tuple[Rows, Rows]:
    """The rows of a `csv-table` or `list-table`."""
    if name == "list-table":
        rows = [[" ".join(cell).strip() for cell in _items(row)] for row in _items(content)]
        header = []
    else:
        if file := options.get("file"):
            content = tree.read_text(paths.join(paths.parent(page), file)).splitlines()
        rows, header = _csv(content, options), _csv([options.get("header", "")], options)
        if header and len(header[0]) == 1:  # older docutils read the header with commas
            header = _csv([options["header"]], {})
    count = int(number) if (number := options.get("header-rows", "")).isdecimal() else 0
    return header + rows[:count], rows[count:]


def _split_options(lines: list[str]) -> tuple[dict[str, str], list[str]]:
    options: dict[str, str] = {}
    is_yaml = lines[0].strip() == "---"
    name = ""
    for index, line in enumerate(lines[is_yaml:], is_yaml):
        if (is_yaml or line.startswith(":")) and (option := _OPTION.fullmatch(line.rstrip())):
            name = option[1]
            options[name] = option[2] or ""
        elif name and line[:1].isspace() and line.strip():
            options[name] += " " + line.strip()
        else:
            return options, lines[index + is_yaml :]
    return options, []


def _items(lines: list[str]) -> list[list[str]]:
    """The lines of each item of a bullet list."""
    items: list[list[str]] = []
    for line in dedent("\n".join(lines)).split("\n"):
        if _ROW_START.match(line):
            items.append([" " + line[1:]])
        elif items:
            items[-1].append(line)
    return items


def _csv(lines: list[str], options: dict[str, str]) -> Rows:
    delimiter = options.get("delim") or ","
    try:
        reader = csv.reader(
            (line + "\n" for line in lines),
            delimiter={"tab": "\t", "space": " "}.get(delimiter, delimiter),
            quotechar=options.get("quote") or '"',
            escapechar=options.get("escape") or None,
            skipinitialspace=True,
        )
        return [[cell.strip() for cell in row] for row in reader if row]
    except (csv.Error, TypeError, ValueError) as error:
        raise UsageError(f"the csv-table cannot be read: {error}") from error

"""The `sphinx-dynamo: ignore` comment, and the block that it covers."""

import re

from sphinx_dynamo.model.document import Ignore

IGNORE = re.compile(
    rb"(?:<!--|\{\s*/\*|%|\.\.)\s*+sphinx-dynamo\s*+:\s*+ignore(?![\w-])(.*?)(?:-->|\*/\s*\}|\Z)",
    re.S,
)
_LEAD = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d+[.)])[ \t]++)?")
_ITEM = re.compile(r"(?:[-*+]|(?:\d+|#)[.)])[ \t]")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}+(?=\S| \S|$)|:{3,}+")
_HEADING = re.compile(r"#{1,6} ")
_ELEMENT = re.compile(r"<([A-Za-z][\w.]*+)(?!.*(?:/>|</\1>))")
_SIMPLE_TABLE = re.compile(r"=+(?: +=+)+")


def rule_names(comment: re.Match[bytes]) -> tuple[str, ...]:
    """The rules that a match of IGNORE names. A reason may follow them, after ` -- `."""
    names = re.split(rb"\s--\s", comment[1])[0]
    return tuple(names.decode(errors="replace").replace(",", " ").split())


def with_blocks(comments: list[Ignore], text: str, is_rst: bool) -> tuple[Ignore, ...]:
    """Takes comments that cover their own lines, and makes each cover the next block.

    A comment that shares its line with other text, as in a table's row, keeps that line.
    """
    lines, found = text.split("\n"), list[Ignore]()
    alone = {comment.line for comment in comments if _stands_alone(comment, lines)}
    blocks: dict[int, tuple[int, int]] = {}
    for comment in sorted(comments, key=lambda comment: -comment.line):
        if comment.line in alone:
            rest = range(comment.last_line, len(lines))
            first = next((n for n in rest if lines[n].strip(" \t>")), None)
            if first is None:
                blocks[comment.line] = (comment.line, comment.line)
            else:  # comments in a row share one block
                is_outdented = _indent(lines[first]) < comment.column - 1
                blocks[comment.line] = blocks.get(first + 1) or (
                    first + 1,
                    _block_end(lines, first, is_rst, whole_list=not is_outdented, comments=alone),
                )
            first_line, last_line = blocks[comment.line]
            comment = comment._replace(first_line=first_line, last_line=last_line)
        found.append(comment)
    return tuple(reversed(found))


def _stands_alone(comment: Ignore, lines: list[str]) -> bool:
    line = lines[comment.line - 1]
    after = re.search(r"(?:-->|\*/\s*\})(.*)", lines[comment.last_line - 1])
    return bool(_LEAD.fullmatch(line, 0, comment.column - 1)) and not (after and after[1].strip())


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t>"))


def _block_end(
    lines: list[str], first: int, is_rst: bool, whole_list: bool, comments: set[int]
) -> int:
    """The number of the last line of the block that starts at the index `first`."""
    indent = _indent(lines[first])
    opening = lines[first][indent:].rstrip()
    if not is_rst and _HEADING.match(opening):
        return first + 1
    if closing := _closing_line(opening, is_rst):
        for number in range(first + 1, len(lines)):
            if _closes(closing, lines, number, indent):
                return number + 1
            if number + 1 in comments and _indent(lines[number]) <= indent and opening[0] != ":":
                break  # it is never closed
    is_list, last = bool(_ITEM.match(opening)), first
    for number in range(first + 1, len(lines)):
        depth = _indent(line := lines[number])
        if not line[depth:].strip():
            continue
        if depth <= indent:
            is_item = bool(_ITEM.match(line, depth))
            interrupts = not is_rst and (_FENCE.match(line, depth) or _HEADING.match(line, depth))
            if is_list and is_item:
                if depth < indent or not whole_list:
                    break
            elif number > last + 1 or interrupts or number + 1 in comments:
                break
        last = number
    return last + 1


def _closing_line(opening: str, is_rst: bool) -> str | None:
    """A pattern for the last line of a block that may hold blank lines at its own indent."""
    if _SIMPLE_TABLE.fullmatch(opening):
        return re.escape(opening)
    if is_rst:
        return None
    if fence := _FENCE.match(opening):
        return f"{fence[0]}{fence[0][0]}*"
    element = _ELEMENT.match(opening[:500])
    is_container = element and (element[1][0].isupper() or element[1] in ("details", "table"))
    return rf"</{re.escape(element[1])}>|/>" if element and is_container else None


def _closes(closing: str, lines: list[str], number: int, indent: int) -> bool:
    line = lines[number].strip(" \t>") + (">" if lines[number].rstrip().endswith(">") else "")
    is_header_rule = line.startswith("=") and "".join(lines[number + 1 : number + 2]).strip()
    is_nested = _indent(lines[number]) > indent + (0 if line.endswith(">") else 3)
    return bool(re.fullmatch(closing, line)) and not is_header_rule and not is_nested

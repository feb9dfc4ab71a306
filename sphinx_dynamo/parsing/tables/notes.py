"""The notes that a page has for one of its tables, and the marks that point at them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sphinx_dynamo.parsing.tables.pages import PageTable

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_MARKS = (
    r"<sup>(?P<sup>[^<>]{1,12})</sup>|\[\^(?P<footnote>[^\[\]\s]++)\]"
    rf"|(?P<sign>[{RAISED_DIGITS}]++|[†‡§]++)"
    r"|(?P<bracketed>\(\d{1,2}\)|\\?\[\d{1,2}\\?\](?![(\[:]))"
)
MARK = re.compile(_MARKS)
_STARS = r"(?P<stars>(?:\\\*){1,3}|\*{1,3}(?=\s|[^*]*$))"
_NOTE_START = re.compile(
    rf"[\s>]*+(?:[-*+] )?(?:{_MARKS}|{_STARS}|(?P<number>\d{{1,2}})[.)](?= )"
    r"|\.\. \[(?P<rst>[#*\w-]+)\])(?P<colon>:)?\s*"
)
_BULLET = re.compile(r"[\s>]*+[-+] ")
_INTRODUCTION = re.compile(r"[\s>*_]*+(?:\[!|\.\. rubric:: )?(?:foot)?notes?[\s:*_\]]*", re.I)
_OTHER_BLOCK = re.compile(r"[#|]|```|:::|\.\. |\{/\*|\[[^\]]+\]:|<(?!(?:a|b|i|em|strong|code)\b)")
_HEADING = re.compile(r"""#+ .*|([-=~^"'+#])\1{2,}\s*""")
# The whole note in small print, as in `<sup>**1** Text.</sup>`.
_SMALL_PRINT = re.compile(r"<(su[pb]|small)>\**(\d{1,2}|[†‡§])\**[.:)]? (.{8,})</\1>")


class PageNote(NamedTuple):
    label: str
    """Empty for an item of a list headed "Notes"."""
    markdown: str
    lines: range
    is_footnote: bool
    """Whether it is a real footnote, which any part of the page may point at."""
    is_list_item: bool
    """Whether only a number or a bullet marks it, as in any other list."""


class TableNotes(NamedTuple):
    by_label: dict[str, PageNote]
    """Those that a mark in the table may point at."""
    below: list[PageNote]
    """The unbroken run of notes just below the table."""
    introduction: int | None
    """The index of a line such as "Notes:" above that run."""
    shared: set[str]
    """The labels that other parts of the page point at."""


def labels(mark: re.Match[str]) -> list[str]:
    written = next(filter(None, mark.groups())).replace("\\", "")
    written = written.translate(str.maketrans(RAISED_DIGITS, "0123456789"))
    return [label.strip(" *") or label.strip() for label in written.split(",")]


def notes_of(lines: list[str], table: PageTable) -> TableNotes:
    """Numbers and signs count up to the next heading; real footnotes count anywhere."""
    headings = [n for n, line in enumerate(lines) if _HEADING.fullmatch(line)]
    start = max([0, *(n for n in headings if n < table.lines.start)])
    end = min([len(lines), *(n for n in headings if n >= table.lines.stop)])
    notes = [note for note in _notes(lines, table) if note.lines.start not in table.lines]
    by_label = {note.label: note for note in notes if note.is_footnote}
    by_label |= {n.label: n for n in reversed(notes) if table.lines.stop <= n.lines.start < end}
    starts = {note.lines.start: note for note in notes}
    below: list[PageNote] = []
    introduction, number = None, table.lines.stop
    while number < end:
        if (note := starts.get(number)) and (note.label or introduction is not None):
            below.append(note)
            number = note.lines.stop - 1
        elif not below and _INTRODUCTION.fullmatch(lines[number]):
            introduction = number
        elif lines[number].strip(" \t>"):
            break
        number += 1
    # Tables above this one may share its notes, unless they have their own in between.
    own = (n.lines.stop for n in notes if not n.is_list_item and not n.is_footnote)
    start = max([start, *(stop for stop in own if stop <= table.lines.start)])
    end = below[0].lines.start if below else end
    shared = set()
    for number, line in enumerate(lines):
        if number not in table.lines and number not in starts:
            in_table = start <= number < end and "|" in line
            marks = MARK.finditer(table.markup.as_markdown(line) if "[" in line else line)
            shared |= {x for mark in marks if in_table or mark["footnote"] for x in labels(mark)}
            shared |= set(re.findall(r"(?<![\w*])\*+(?= *\|)", line) if in_table else ())
    return TableNotes(by_label, below, introduction, shared)


def _notes(lines: list[str], table: PageTable) -> Iterator[PageNote]:
    lines = [_SMALL_PRINT.sub(r"<sup>\2</sup> \3", line) for line in lines]
    starts = [_NOTE_START.match(line) or _BULLET.match(line) for line in lines]
    for first, start in enumerate(starts):
        if start is None:
            continue
        is_labelled = start.re is _NOTE_START
        is_footnote = is_labelled and bool(start["rst"] or (start["footnote"] and start["colon"]))
        texts, end = [lines[first][start.end() :]], first + 1
        for number in range(first + 1, len(lines)):
            more = lines[number].strip(" \t>")
            is_indented = is_footnote and lines[number].startswith("   ")
            is_next = (
                number == end and not _OTHER_BLOCK.match(more) and not _HEADING.fullmatch(more)
            )
            if more and not starts[number] and (is_indented or is_next):
                texts.append(more)
                end = number + 1
            elif more or not is_footnote:
                break
        label = labels(start)[0] if is_labelled else ""
        markdown = table.markup.as_markdown(" ".join(texts))
        is_item = not is_labelled or bool(start["number"]) or start[0].lstrip(" \t>") == "* "
        yield PageNote(label, markdown, range(first, end), is_footnote, is_item)

"""Finds the regions that differ from their data, and the edits that refresh them."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import accumulate

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import GITHUB, MDX, Use
from sphinx_dynamo.model.finding import Edit, Finding, InputError, Place, Unchecked
from sphinx_dynamo.project import Project
from sphinx_dynamo.regions import marks as marking
from sphinx_dynamo.regions.content import block_content, cell_content
from sphinx_dynamo.regions.marks import Region, invalid, is_mdx
from sphinx_dynamo.views.blocks import PathLink, WrittenLink
from sphinx_dynamo.views.markdown_spans import SpanPrinter
from sphinx_dynamo.workspace.text_edits import with_line_feeds

LinkFor = Callable[[str, PathLink | WrittenLink], str | None]
STALE = "generated-stale"

_CONTAINERS = re.compile(r"(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t])*+")
_TOP_LEVEL = 2
_CODE = re.compile(r"(?<![`\\])(`++)(?s:.+?)(?<!`)\1(?!`)")
_COMMENT = re.compile(r"(?<!\\)(?:<!\s*[-–—]|\{\s*/\*).*\w.*")
_LIKE_A_MARK = re.compile(r"^[ \t>]*+([<{][^\w\n]*+sphinx.?dynamo.*)", re.M | re.I)
_PADDING = re.compile(r" *+(\|)(?: *+(:?-)-*+(?=:? *\|)| *+)")
_TABLE_ROW = re.compile(r"^[ \t>]*\|.*", re.M)


def check_regions(
    project: Project, marks: Sequence[Use], link_for: LinkFor
) -> list[Finding | Unchecked]:
    """The stale and invalid regions. Other rules report faults in the data."""
    return [
        f
        if f.rule in (STALE, marking.INVALID)
        else Unchecked(marking.NOUN, Place(*f[1:4]), f.message)
        for f in region_findings(project, marks, link_for)
    ]


def render_region(project: Project, use: Use, link_for: LinkFor) -> str:
    """A whole region for a new page at `use.path`; a `.mdx` file gets MDX.

    `use` may also be an opening mark, whose own delimiters then decide.
    """
    if use.name == "mark":
        mdx, opening, use = is_mdx(use), use.argument, marking.parse_mark(use)
    else:
        mdx = paths.suffix(use.path) == ".mdx"
        opening = marking.opening_mark(use, mdx)
    use = use._replace(page="", site=None)
    body = _block(project, use, link_for, mdx, _TOP_LEVEL, indent="")
    return f"{opening}{body}{marking.comment('/sphinx-dynamo', mdx)}\n"


def region_findings(project: Project, marks: Sequence[Use], link_for: LinkFor) -> list[Finding]:
    """Every reason why a region is not known to be fresh, faults in its data included."""
    findings: list[Finding] = []
    for path, own in marking.by_file(marks).items():
        findings += _MarkedFile(project, path, own, link_for).findings()
    return list(dict.fromkeys(findings))


def _block(
    project: Project, use: Use, link_for: LinkFor, mdx: bool, heading_level: int, indent: str
) -> str:
    """Everything between two marks that stand on their own lines."""
    spans = SpanPrinter(partial(link_for, use.path))
    lines = ["", *block_content(project, use, spans, mdx, heading_level).split("\n"), ""]
    indented = (indent + line if line else indent.rstrip() for line in lines)
    return "\n".join(["", *indented, indent])


def _stray_comment(old: str, new: str) -> str | None:
    """A comment that refreshing would delete.

    If a closing mark and the next opening one are both misspelt, the two regions read as one,
    with the author's prose inside. Generated text has no comments, so they give it away.
    """
    found = [*_COMMENT.findall(_CODE.sub("", old)), *_LIKE_A_MARK.findall(old)]
    return next((comment.strip() for comment in found if comment not in new), None)


def _without_padding(text: str) -> str:
    """The text without the spaces and dashes that a formatter adds to align a table."""
    return _TABLE_ROW.sub(lambda row: _PADDING.sub(r"\1\2", row[0]), text)


class _MarkedFile:
    """The regions of one file."""

    def __init__(self, project: Project, path: str, marks: list[Use], link_for: LinkFor) -> None:
        self._project, self._path, self._marks, self._link_for = project, path, marks, link_for

    def findings(self) -> list[Finding]:
        regions, findings = marking.pair_marks(self._marks)
        # While marks are amiss, a region may span text that its author means to keep.
        is_safe = not findings
        for region in regions:
            try:
                edit = self._edit(region)
            except InputError as error:
                # The catalog gives no findings for faults that its own check reports.
                message = "the catalog has errors; sphinx-dynamo check lists them"
                findings += error.findings or [region.use.place.finding("catalog-invalid", message)]
                continue
            if _without_padding(edit.old) != _without_padding(edit.new):
                what = " ".join(filter(None, (region.use.name, region.use.argument)))
                message = "this region differs from its data; run sphinx-dynamo generate"
                stale = region.opening.place.finding(STALE, message, what.removeprefix("role:"))
                findings.append(stale._replace(edits=(edit,) if is_safe else ()))
        return findings

    @cached_property
    def _text(self) -> str:
        return with_line_feeds(self._project.tree.read_text(self._path))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self._text.split("\n"))]

    def _offset(self, mark: Use) -> int:
        return self._line_starts[mark.line - 1] + mark.column - 1

    def _before(self, mark: Use) -> str:
        return self._text[self._line_starts[mark.line - 1] : self._offset(mark)]

    def _after(self, mark: Use) -> str:
        return self._text[self._offset(mark) + len(mark.argument) : self._line_starts[mark.line]]

    def _edit(self, region: Region) -> Edit:
        opening, closing, use = region
        if paths.suffix(self._path) == ".mdx" and not (is_mdx(opening) and is_mdx(closing)):
            raise invalid(opening, "MDX has no HTML comments; write the marks as {/* … */}")
        old = self._text[self._offset(opening) + len(opening.argument) : self._offset(closing)]
        if opening.line == closing.line and use.name == "role:support":
            new = self._inline(region)
        else:
            before = self._before(opening)
            if not _CONTAINERS.fullmatch(before) or self._after(closing).strip():
                raise invalid(opening, "the marks of this region need lines of their own")
            indent = re.sub(r"[^>\s]", " ", before)
            level = self._heading_level(opening)
            new = _block(self._project, use, self._link_for, is_mdx(opening), level, indent)
        if comment := _stray_comment(old, new):
            message = (
                f"this region holds {comment}, which may be a misspelt mark; "
                "mend it, or move it out of the region"
            )
            raise invalid(opening, message)
        return Edit(self._path, opening.line, opening.column + len(opening.argument), old, new)

    def _inline(self, region: Region) -> str:
        before = self._before(region.opening)
        if _CONTAINERS.fullmatch(before) and not is_mdx(region.opening):
            message = "Markdown reads a line that starts with a comment as HTML; put a word first"
            raise invalid(region.opening, message)
        in_table = before.lstrip(" \t>").startswith("|")
        spans = SpanPrinter(partial(self._link_for, self._path), in_table)
        return spans.line(cell_content(self._project, region.use))

    def _heading_level(self, opening: Use) -> int:
        """The level of a region's headings: one below the last heading outside any region."""
        index = bisect_left(self._own_headings, (opening.line, 0))
        return min(self._own_headings[index - 1][1] + 1, 6) if index else _TOP_LEVEL

    @cached_property
    def _own_headings(self) -> list[tuple[int, int]]:
        """The line and level of each heading outside the regions."""
        dialect = MDX if is_mdx(self._marks[0]) else GITHUB
        document = self._project.document(self._path, dialect)
        lines = [mark.line for mark in self._marks]

        def is_outside(line: int) -> bool:
            index = bisect_left(lines, line)
            return not index or marking.is_closing(self._marks[index - 1])

        return [
            (heading.line, heading.level)
            for heading in document.headings
            if heading.level and is_outside(heading.line)  # a component's title has no level
        ]

"""Markdown that was meant as a link and is shown as text."""

import re
from collections.abc import Callable
from typing import NamedTuple

from sphinx_dynamo.parsing.markup.collector import Collector, Span

_SUFFIX = rb"\.(?:mdx?|rst|html|ipynb|pdf|png|jpe?g|svg|gif)"
_IN_URL = rb"[^\s()\[\]<>\"`]"
_DESTINATION = (
    rb"(?:https?://\w%b{0,2000}+|\.\.?/[\w.]%b{0,300}+|[\w/.-]{1,300}%b(?:\#[\w-]++)?(?![\w/]))"
    % (_IN_URL, _IN_URL, _SUFFIX)
)
"""Text that can hardly be anything but a link's destination."""
_AFTER_TEXT = re.compile(
    rb"""\](?:\((?P<spaced>[^()\[\]<>"\n]{1,300}%b(?:\#[\w -]+)?
        | \#[A-Za-z\x80-\xff][\w \x80-\xff-]{1,200})\)
    | \((?P<unclosed>%b)
    | [ ]\((?P<gap>%b)\)
    | \[(?P<bracketed>%b)\]
    | \[(?P<label>[A-Za-z][\w -]{2,60}|\d{1,3}|)\](?![\[(:]))"""
    % (_SUFFIX, _DESTINATION, _DESTINATION, _DESTINATION),
    re.X,
)
_AFTER_OTHER_TEXT = re.compile(rb"\[(?<=[)`]\[)(%b)\](?![\[(])" % _DESTINATION)
_REST_OF_DESTINATION = re.compile(rb"[^()]*+\)")
_TEXT = re.compile(rb"(?<![^\s(*_!|])\[([^\[\]\n]*)\Z")
_ANY_TEXT = re.compile(rb"(?<![\w\]])\[([^\[\]\n]*)\Z")
_OTHER_TEXT = re.compile(rb"(?<![^\s(*_|])(?:\(([^()\n]+)\)|(`[^`\n]+`))\Z")
_WORDS = re.compile(rb"[A-Za-z][A-Za-z -]{2,60}")
_LINE_START = re.compile(rb"(?:\A|\n)[\s>#*+-]*\Z")
_LONGEST_TEXT = 200


class Reference(NamedTuple):
    """Text in the form of a reference link, which the parser found no definition for."""

    whole: Span
    label: Span


def find_mistakes(
    out: Collector, data: bytes, base: int, is_running_text: Callable[[int], bool]
) -> list[Reference]:
    """Record the broken links in text that starts at the offset `base` of the file.

    References are returned instead, since another part of the file may define them.
    """
    references = []
    for match in _AFTER_TEXT.finditer(data):
        if is_running_text(base + match.start()) and (found := _after_text(out, match, base)):
            references.append(found)
    for match in _AFTER_OTHER_TEXT.finditer(data) if b")[" in data or b"`[" in data else ():
        start = match.start()
        text = _OTHER_TEXT.search(data, max(start - _LONGEST_TEXT, 0), start)
        if text and is_running_text(base + start):
            title = out.text(*_shift(text.span(text.lastindex or 0), base))
            whole, target = _shift((text.start(), match.end()), base), _shift(match.span(1), base)
            problem = "is shown as text: a link is written [text](destination)"
            out.mistake(whole, target, f"[{title}]({out.text(*target)})", problem)
    return references


def _shift(span: Span, base: int) -> Span:
    return base + span[0], base + span[1]


def _after_text(out: Collector, match: re.Match[bytes], base: int) -> Reference | None:
    """Judge what follows a `]` in running text."""
    data, close = match.string, match.start()
    opening = data.rfind(b"[", max(close - _LONGEST_TEXT, 0), close)
    group = match.lastgroup or ""
    text = (_ANY_TEXT if group == "spaced" else _TEXT).match(data, max(opening, 0), close)
    if text is None:
        return None
    whole, target = _shift((opening, match.end()), base), _shift(match.span(group), base)
    written = out.text(*target)
    if group == "label":
        label = target if written else _shift(text.span(1), base)
        return Reference(whole, label) if _is_surely_a_reference(text, match["label"]) else None
    right = f"[{out.text(*_shift(text.span(1), base))}]({written})"
    if group == "spaced":
        problem = "is shown as text: a destination cannot hold a space"
        encoded = written.strip().replace(" ", "%20")
        # A formatter escapes the brackets of what it finds to be no link.
        if " " in written and data[opening - 1 : opening] == b"\\":
            title = out.text(*_shift(text.span(1), base)).removesuffix("\\")
            out.mistake((whole[0] - 1, whole[1]), target, f"[{title}]({encoded})", problem, False)
        elif " " in written:
            out.mistake(target, target, encoded, problem)
    elif group == "unclosed":
        rest = data[match.end() : match.end() + _LONGEST_TEXT].partition(b"\n")[0]
        if not (closed := _REST_OF_DESTINATION.match(rest)):
            is_certain = written[-1] not in ".,:;!?*_" and not rest.startswith((b"(", b"]"))
            problem = "is shown as text: no parenthesis closes its destination"
            out.mistake(whole, target, right, problem, is_certain)
        elif closed[0].strip() != b")" and b"{" not in match[0] + closed[0]:  # not a template
            whole = (whole[0], whole[1] + closed.end())
            problem = "is shown as text: only a quoted title may follow its destination"
            out.mistake(whole, target, right, problem, certain=False)
    elif re.search(rb"[^\W\d]{2}|[\x80-\xff]", text[1]):  # not a citation or a check box
        cause = "a space parts its brackets" if group == "gap" else "a destination needs ( and )"
        out.mistake(whole, target, right, f"is shown as text: {cause}")
    return None


def _is_surely_a_reference(text: re.Match[bytes], label: bytes) -> bool:
    """True for `[the guide][guide]`; false for `[a-z][0-9]`, `[INFO][main]`, `[fix][core] A`."""
    following = text.end() + len(label) + 3
    after = text.string[following : following + 1]
    if not (label and text[1]):  # unlike a type, such as `[][]int` or `[][size]int`
        return bool(_WORDS.fullmatch(label or text[1])) and not after.isalnum()
    if re.fullmatch(rb"(?:\w-\w)+[\w-]?", label) or text[1].isdigit():
        return False
    if b" " in text[1].strip() and not text[1][:1].isdigit() and label[:1].islower():
        return True
    line_start = _LINE_START.search(text.string[max(text.start() - 20, 0) : text.start()])
    is_tag = line_start and after == b" "
    if label.isdigit():
        return b" " in text[1].strip() and text[1].replace(b" ", b"").isalpha()
    return label.islower() and text[1].isalpha() and not text[1].isupper() and not is_tag

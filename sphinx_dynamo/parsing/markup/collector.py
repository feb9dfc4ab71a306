"""Gathers a scanner's results. Scanners work on UTF-8 bytes; this turns offsets into positions."""

import re
from collections.abc import Callable
from typing import Any

from sphinx_dynamo.model.document import (
    TEMPLATE,
    Code,
    Document,
    Heading,
    Ignore,
    Link,
    LinkKind,
    Mistake,
    PathText,
    Use,
)
from sphinx_dynamo.parsing.markup.ignores import IGNORE, rule_names, with_blocks

type Span = tuple[int, int]

_WIDE_PUNCTUATION = re.compile("|".join("。、，；：！？（）「」【】").encode())
"""Chinese and Japanese put no space between a URL and the rest of the sentence."""
BARE_URL = rb"https?://[^\s<>\"'`\\|\x00-\x1f]++"
_SENTENCE_END = b".,:;!?*_~"
_SPACES = bytes(10 if byte == 10 else 32 for byte in range(256))
_MARK = re.compile(rb"(?:<!--|\{/\*)[\s/\\]*+sphinx[-_ .]?dynamo\s*+(?::|/?-->|\*/\})", re.I)
"""A region mark. Near misses count, so that they are refused and not passed over."""
_TEMPLATE = re.compile(
    rb"\{(?:\{(?<![\w}^\\]\{\{)[-<%\s]*+[\w.$][^{}\n]{0,200}+\}\}|%-?\s*+[a-z][^{}\n]{0,200}%\})"
)
_PATH_TEXT = re.compile(rb"[`*]*+([^\s`*<>\[\]./]*+[./][^\s`*<>\[\]]*+)[`*]*+")
_QUOTE_MARKS = re.compile(rb"^[ \t]*+>", re.M)


def link_name(name: str) -> str:
    """A reference's name as Markdown and reStructuredText compare it."""
    return " ".join(name.lower().split())


def _bare_path(target: str) -> str:
    """`/a/b` for `../a/b/#part`."""
    return "/" + target.partition("#")[0].lstrip("./").rstrip("/")


def blanked(part: bytes) -> bytes:
    """Replace everything but line ends with spaces, which keeps all offsets."""
    return part.translate(_SPACES)


class Collector:
    def __init__(self, text: str, path: str, with_code: bool = False) -> None:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.data = text.encode()
        self.path = path
        self.url_roles: tuple[str, ...] = ()
        """Further roles to record as links, such as those of `extlinks`."""
        self.document = Document.empty()
        self.tentative = False
        self.with_code = with_code
        self.code: list[Code] = []
        self.link_names: set[str] = set()
        self.rst_references: list[tuple[Span, Span]] = []
        """The whole of each `name`_, and its name."""
        self.rst_targets: dict[tuple[int, int], list[str]] = {}
        """The names of each named target, by the position of its URL."""
        self._ignores: list[Ignore] = []
        self._last = (0, 1, 1)

    def text(self, start: int, end: int) -> str:
        return self.data[start:end].decode("utf-8", "ignore")

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset. Counting starts at the last offset asked for."""
        data, (start, line, column) = self.data, self._last
        if offset < start:
            line -= data.count(b"\n", offset, start)
            start, column = data.rfind(b"\n", 0, offset) + 1, 1
        elif crossed := data.count(b"\n", start, offset):
            line += crossed
            start, column = data.rfind(b"\n", start, offset) + 1, 1
        column += len(data[start:offset].decode("utf-8", "ignore"))
        self._last = (offset, line, column)
        return line, column

    def link(self, kind: str, start: int, end: int, text: str = "") -> None:
        line, column = self.position(start)
        self.document.links.append(
            Link(kind, self.text(start, end), line, column, text, self.tentative)
        )

    def amend_link(self, **fields: Any) -> None:
        """Set further fields of the link that was recorded last."""
        self.document.links[-1] = self.document.links[-1]._replace(**fields)

    def link_text(self, start: int, end: int) -> bool:
        """Record the text of the last link if it spells the target. Returns whether it does."""
        if not (match := _PATH_TEXT.fullmatch(self.data, start, end)):
            return False
        text = self.text(*match.span(1))
        shown, target = _bare_path(text), _bare_path(self.document.links[-1].target)
        if "/" in (shown, target) or not (target.endswith(shown) or shown.endswith(target)):
            return False
        self.amend_link(path_text=PathText(text, *self.position(match.start(1))))
        return True

    def tentative_link(self, kind: str, start: int, end: int) -> None:
        """Record text that probably names a file. It is not checked, but `mv` mends it."""
        self.link(kind, start, end)
        self.amend_link(tentative=True)

    def bare_url(self, start: int, end: int) -> None:
        """Record a URL in prose, without the sentence's punctuation after it."""
        data = self.data
        if stop := _WIDE_PUNCTUATION.search(data, start, end):
            end = stop.start()
        excess = {
            close: data.count(close, start, end) - data.count(opening, start, end)
            for opening, close in (b"()", b"[]")
        }
        while (last := data[end - 1]) in _SENTENCE_END or excess.get(last, 0) > 0:
            excess[last] = excess.get(last, 0) - 1
            end -= 1
        self.link(LinkKind.URL, start, end)

    def mistake(
        self, whole: Span, target: Span, right: str | None, problem: str, certain: bool = True
    ) -> None:
        """Record broken link markup. `right` is what to write in place of `whole`."""
        mistake = Mistake(*self.position(whole[0]), right, certain, problem)
        self.link(LinkKind.SYNTAX, *target, self.text(*whole))
        self.amend_link(mistake=mistake)

    def heading(self, level: int, text: str, offset: int, explicit_id: str = "") -> None:
        self.document.headings.append(Heading(level, text, self.position(offset)[0], explicit_id))

    def use(self, name: str, start: int, end: int, options: dict[str, str]) -> None:
        use = Use(
            name, self.text(start, end), frozendict(options), self.path, *self.position(start)
        )
        self.document.uses.append(use)

    def comment(self, start: int, end: int) -> None:
        """Record a comment if it is an `ignore` comment or a region mark."""
        if ignore := IGNORE.match(self.data, start, end):
            line, column = self.position(start)
            last = line + ignore[0].rstrip().count(b"\n")
            self._ignores.append(Ignore(line, column, rule_names(ignore), line, last))
        elif _MARK.match(self.data, start, end):
            self.use("mark", start, end, {})

    def inline_code(self, start: int, end: int) -> None:
        """Record the content of a code span. Most are plain names, which nothing checks."""
        if self.with_code and (b"/" in (content := self.data[start:end]) or b"." in content):
            self.code.append(Code(content.decode("utf-8", "ignore"), *self.position(start), None))

    def code_block(self, start: int, end: int, language: str) -> None:
        """Record the content of a code block, from the first character of its first line."""
        if not self.with_code:
            return
        content = self.data[start:end]
        for _ in range(self.data.count(b">", self.data.rfind(b"\n", 0, start) + 1, start)):
            content = _QUOTE_MARKS.sub(lambda marks: blanked(marks[0]), content)
        if content.strip():
            text = content.decode("utf-8", "ignore")
            self.code.append(Code(text, *self.position(start), language.lower()))

    def template_markup(self, data: bytes, is_prose: Callable[[int], bool]) -> None:
        """Set TEMPLATE if such markup stands at an offset of `data` that `is_prose` accepts."""
        if any(is_prose(match.start()) for match in _TEMPLATE.finditer(data)):
            self.trait(TEMPLATE)

    def trait(self, trait: str) -> None:
        if trait not in self.document.traits:
            self.document.traits.append(trait)

    def finish(self, is_rst: bool = False) -> Document:
        self.document.links.sort(key=lambda link: (link.line, link.column))
        self.document.headings.sort(key=lambda heading: heading.line)
        self.document.uses.sort(key=lambda use: (use.line, use.column))
        return self.document._replace(
            ignores=with_blocks(self._ignores, self.data.decode(), is_rst) if self._ignores else (),
            code=tuple(sorted(self.code, key=lambda code: (code.line, code.column))),
            link_names=frozenset(self.link_names),
        )

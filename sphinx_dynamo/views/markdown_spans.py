"""Prints inline content as Markdown that GitHub, MyST and MDX read alike."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby

from sphinx_dynamo.views import blocks as view
from sphinx_dynamo.views.escaping import backtick_fence, escape_text, escape_url, one_line

LinkSpeller = Callable[[view.PathLink | view.WrittenLink], str | None]
"""Gives a link's address from the file being written, or None to show its text alone."""

_MAY_FOLLOW_EMPHASIS = ("", " ", ".", ",", ";", ":", ")", "<")


@dataclass(frozen=True)
class SpanPrinter:
    address: LinkSpeller
    in_table: bool = False
    allows_html: bool = True
    """Without it, a style that Markdown cannot spell at that place is dropped."""

    def line(self, content: view.Inline) -> str:
        return self._inline(content).strip(" ")

    def url(self, link: view.PathLink | view.WrittenLink) -> str | None:
        if isinstance(link, view.WrittenLink) and view.is_script_link(link.target):
            return None
        return self.address(link)

    def _inline(self, content: view.Inline) -> str:
        spans = self._merged(content)
        parts = [self._span(span) for span in spans]
        before = ""
        for index, span in enumerate(spans):
            if isinstance(span, view.Code):
                parts[index] = self._code(span.text, before)
            elif isinstance(span, (view.Strong, view.Emphasis)):
                following = spans[index + 1] if index + 1 < len(spans) else ""
                is_known = isinstance(following, (str, view.NoteMark, view.LineBreak))
                after = self._span(following)[:1] if is_known else "*"
                parts[index] = self._emphasised(span, parts[index], before, after)
            before = parts[index][-1:] or before
        return "".join(parts)

    def _merged(self, content: view.Inline) -> list[str | view.Span]:
        """Neighbouring texts as one, since markup could form across their border."""
        merged: list[str | view.Span] = []
        for is_text, run in groupby(self._shown(content), lambda span: isinstance(span, str)):
            spans = list(run)
            merged += ["".join(map(str, spans))] if is_text else spans
        return merged

    def _shown(self, content: view.Inline) -> list[str | view.Span]:
        shown: list[str | view.Span] = []
        for span in content:
            if isinstance(span, (view.PathLink, view.WrittenLink)):
                url = self.url(span)
                shown += self._shown(span.content) if url is None else [_Link(span.content, url)]
            elif isinstance(span, view.Status):
                shown.append(f"{span.emoji} {span.label}")
            elif isinstance(span, view.NoteMark) or view.plain_text((span,)):
                shown.append(span)
        return shown

    def _span(self, span: str | view.Span) -> str:
        """Emphasis comes without its delimiters, and code not at all: both need neighbours."""
        if isinstance(span, str):
            return escape_text(span)
        if isinstance(span, _Link):
            return f"[{self._inline(span.content)}]({escape_url(span.url)})"
        if isinstance(span, view.LineBreak):
            return "<br />"
        if isinstance(span, view.NoteMark):
            return f"<sup>{','.join(map(str, span.numbers))}</sup>"
        if isinstance(span, (view.Strong, view.Emphasis)):
            return self._inline(span.content)
        if isinstance(span, view.Code):
            return ""
        raise TypeError(f"no Markdown for {type(span).__name__}")

    def _code(self, text: str, before: str) -> str:
        text = one_line(text)
        # Parsers disagree on `\|` in a cell, and two code spans in a row would run together.
        if before == "`" or not text.strip() or (self.in_table and "\\|" in text):
            return self._tagged("code", escape_text(text))
        fence = backtick_fence(text, 1)
        padding = " " if "`" in text[0] + text[-1] or text[0] == text[-1] == " " else ""
        shown = text.replace("|", "\\|") if self.in_table else text
        return f"{fence}{padding}{shown}{padding}{fence}"

    def _emphasised(
        self, span: view.Strong | view.Emphasis, inner: str, before: str, after: str
    ) -> str:
        """Asterisks only where they are sure to count as delimiters; HTML elsewhere."""
        asterisks, tag = ("**", "strong") if isinstance(span, view.Strong) else ("*", "em")
        edges = inner[:1] + inner[-1:]
        if (
            edges
            and not any(map(str.isspace, edges))
            and "*" not in inner
            and before in ("", " ")
            and after in _MAY_FOLLOW_EMPHASIS
        ):
            return f"{asterisks}{inner}{asterisks}"
        return self._tagged(tag, inner)

    def _tagged(self, tag: str, inner: str) -> str:
        return f"<{tag}>{inner}</{tag}>" if self.allows_html else inner

    @property
    def for_cells(self) -> SpanPrinter:
        return replace(self, in_table=True)


@dataclass(frozen=True)
class _Link(view.Span):
    content: view.Inline
    url: str

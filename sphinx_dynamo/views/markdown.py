"""Prints a view as GitHub Markdown. A subclass of a block is printed as that block."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sphinx_dynamo.views import blocks as view
from sphinx_dynamo.views.escaping import backtick_fence, escape_html, escape_line_start
from sphinx_dynamo.views.markdown_spans import SpanPrinter

DEEPEST_HEADING = 6


@dataclass(frozen=True)
class MarkdownPrinter:
    spans: SpanPrinter
    heading_level: int = 2

    def blocks(self, blocks: Iterable[view.Block]) -> str:
        return paragraphs(*map(self.block, blocks))

    def block(self, block: view.Block) -> str:
        match block:
            case view.Paragraph():
                return self.paragraph(block.content)
            case view.Group():
                return self.blocks(block.blocks)
            case view.Section():
                return self.section(block)
            case view.Bullets():
                return "\n".join(f"- {self.paragraph(item)}".rstrip() for item in block.items)
            case view.CodeBlock():
                return _code_block(block)
            case view.Table():
                return self.table(block)
            case view.Grid():
                return self.grid(block)
            case view.Cards():
                return self.cards(block)
            case view.Choice():
                return self.choice(block)
        raise TypeError(f"no Markdown for {type(block).__name__}")

    def paragraph(self, content: view.Inline) -> str:
        return escape_line_start(self.spans.line(content))

    def section(self, block: view.Section) -> str:
        title = self.spans.line((block.title,)).replace("#", "\\#")
        inner = replace(self, heading_level=min(self.heading_level + 1, DEEPEST_HEADING))
        return paragraphs(f"{'#' * self.heading_level} {title}", inner.blocks(block.blocks))

    def table(self, block: view.Table) -> str:
        if not block.rows:
            return ""
        header = block.header or ((),) * len(block.rows[0])
        table = self._pipe_table(header, block.rows, [False] * len(header))
        return paragraphs(
            self._caption(block.caption), self.framed(table, searchable=block.searchable)
        )

    def grid(self, block: view.Grid) -> str:
        rows: list[tuple[view.Inline, ...]] = []
        for group in block.groups:
            if group.title:
                rows.append(((view.Strong(group.title),), *[()] * (len(block.header) - 1)))
            rows += group.rows
        table = self._pipe_table(block.header, rows, block.centred)
        return paragraphs(
            self._caption(block.caption),
            self.framed(table, sticky=True),
            self.paragraph(view.joined(block.legend, " · ")),
            "\n".join(f"{n}. {self.paragraph(note)}" for n, note in enumerate(block.notes, 1)),
            *map(self.paragraph, block.remarks),
        )

    def framed(self, table: str, *, sticky: bool = False, searchable: bool = False) -> str:
        return table

    def cards(self, block: view.Cards) -> str:
        return paragraphs(*map(self._card, block.cards))

    def choice(self, block: view.Choice) -> str:
        if len(block.options) == 1:
            (option,) = block.options
            return paragraphs(self._caption(option.label), self.blocks(option.blocks))
        return self.alternatives(block)

    def alternatives(self, block: view.Choice) -> str:
        return paragraphs(
            *(
                paragraphs(
                    f"<details{' open' if option.id == block.default else ''}>\n"
                    f"<summary>{escape_html(option.label)}</summary>",
                    self.blocks(option.blocks),
                    "</details>",
                )
                for option in block.options
            )
        )

    def _card(self, card: view.Card) -> str:
        title = replace(card.link, content=(card.title,)) if card.link else card.title
        return paragraphs(self.paragraph((view.Strong((title,)),)), self.blocks(card.blocks))

    def _caption(self, caption: str) -> str:
        return self.paragraph((view.Strong((caption,)),))

    def _pipe_table(
        self,
        header: Sequence[view.Inline],
        rows: Iterable[Sequence[view.Inline]],
        centred: Sequence[bool],
    ) -> str:
        line = self.spans.for_cells.line
        rule = [":---:" if is_centred else "---" for is_centred in centred]
        lines = [map(line, header), rule, *(map(line, row) for row in rows)]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _code_block(block: view.CodeBlock) -> str:
    text = re.sub(r"\r\n?", "\n", block.text).rstrip("\n")
    fence = backtick_fence(text, 3)
    language = re.sub(r"[^\w+#-]", "", block.language)
    return f"{fence}{language}\n{text}\n{fence}"

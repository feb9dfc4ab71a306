"""Prints a view as MDX, with only the components that every Fern site has."""

from sphinx_dynamo.views import blocks as view
from sphinx_dynamo.views.escaping import escape_html
from sphinx_dynamo.views.markdown import MarkdownPrinter, paragraphs

MOST_TABS = 4
"""More alternatives than fit side by side go into a drop-down."""


class MdxPrinter(MarkdownPrinter):
    def framed(self, table: str, *, sticky: bool = False, searchable: bool = False) -> str:
        if not sticky and not searchable:
            return table
        return _element(f"{'Sticky' * sticky}{'Searchable' * searchable}Table", "", table)

    def cards(self, block: view.Cards) -> str:
        cards = [
            _element(
                "Card",
                _attributes(
                    title=card.title, href=self.spans.url(card.link) if card.link else None
                ),
                self.blocks(card.blocks),
            )
            for card in block.cards
        ]
        return _element("CardGroup", " cols={2}", *cards) if cards else ""

    def alternatives(self, block: view.Choice) -> str:
        if len(block.options) > MOST_TABS:
            versions = [
                _element(
                    "Version",
                    _attributes(version=option.id, title=option.label)
                    + " default" * (option.id == block.default),
                    self.blocks(option.blocks),
                )
                for option in block.options
            ]
            return _element("Versions", _attributes(paramName="target"), *versions)
        # Fern opens the first tab.
        options = sorted(block.options, key=lambda option: option.id != block.default)
        tabs = [
            _element("Tab", _attributes(title=option.label), self.blocks(option.blocks))
            for option in options
        ]
        return _element("Tabs", "", *tabs) if tabs else ""


def _attributes(**values: str | None) -> str:
    return "".join(
        f' {name}="{escape_html(value)}"' for name, value in values.items() if value is not None
    )


def _element(name: str, attributes: str, *children: str) -> str:
    return paragraphs(f"<{name}{attributes}>", *children, f"</{name}>")

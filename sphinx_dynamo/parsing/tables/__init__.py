"""The tables of a page, in any of its syntaxes, with their cells as Markdown."""

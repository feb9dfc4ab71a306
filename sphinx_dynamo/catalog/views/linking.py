"""Links from a view to entries, their targets and their files."""

from collections.abc import Mapping

from sphinx_dynamo.catalog.format.entries import WEB_ADDRESS, Entry, Target
from sphinx_dynamo.catalog.pages import Page, written_page
from sphinx_dynamo.model import paths
from sphinx_dynamo.project import Project
from sphinx_dynamo.views.blocks import Code, Inline, PathLink, Span, WrittenLink


class Linker:
    def __init__(self, project: Project, pages: Mapping[str, Page] | None) -> None:
        """`pages` are those of the Sphinx site being built, if one is."""
        self.project, self._pages = project, pages

    def page(self, entry: Entry) -> Page:
        if self._pages and entry.path in self._pages:
            return self._pages[entry.path]
        # Without a page, text links to the entry's file. Sphinx might publish that as a download,
        # gaps and all, so there the link names nothing and stays text.
        last_resort = entry.path if self._pages is None else paths.join(entry.path, "no-page")
        return Page(written_page(self.project, entry) or last_resort)

    def link(self, text: str, entry: Entry, target: Target | None = None) -> PathLink:
        page = self.page(entry)
        return PathLink((text,), page.path, target.anchor if target and page.has_targets else "")

    def file(self, asset: str, text: str = "") -> str | Span:
        """A missing file is reported where the catalog names it, so here it gets no link."""
        path, content = paths.join("", asset), text or Code(asset)
        return PathLink((content,), path) if self.project.tree.is_listed(path) else content

    def with_claim(self, entry: Entry) -> Inline:
        """A link to the entry, followed by its claim if it is a benchmark."""
        link, claim = self.link(entry.title, entry), entry.text("claim")
        return (link, f": {claim}") if claim else (link,)

    def further_reading(self, entry: Entry, related: list[Entry]) -> list[Inline]:
        items = list(map(self.with_claim, related))
        for link in entry.records("links"):
            if (url := link.value("url")) and WEB_ADDRESS.fullmatch(url.text):
                items.append((WrittenLink((link.text("title") or url.text,), *url),))
        return items

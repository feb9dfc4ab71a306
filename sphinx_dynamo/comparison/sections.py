"""A page cut into its sections, each with its text in a form that no markup language changes."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from sphinx_dynamo.model.document import NOTEBOOK, Heading
from sphinx_dynamo.model.finding import InputError, Place
from sphinx_dynamo.model.site_index import Excerpt, SiteIndex, Source
from sphinx_dynamo.parsing.documents import document
from sphinx_dynamo.sites.published import OldSite
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.text_edits import with_line_feeds
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.parsing.markup.front_matter import FRONT_MATTER, front_matter

type Phrases = frozenset[int]
"""The hash of each run of three words in a text. It holds for one process only."""

# Chinese and Japanese have no spaces, so there each character counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_MARKUP = re.compile(r"\]\([^()\s]*\)|<[^<>\s]*>|\.\. [\w:-]+::|:[a-z:]++(?=`)|\{[\w:-]+\}")
"""The targets of links, and the names of directives and roles."""


class Section(NamedTuple):
    """A heading and the text down to the next one. The first of a page is its top, of level 0."""

    level: int
    title: str
    id: str
    place: Place
    text: str
    """Its words in lower case, with a space between them."""


class OldPage(NamedTuple):
    sections: list[Section]
    fragments: dict[str, str]
    """Each fragment that a link could use, and the id that it stood for."""


def words(text: str) -> list[str]:
    return _WORD.findall(_MARKUP.sub(" ", text).lower())


def phrases(sections: Iterable[Section]) -> Phrases:
    runs = (section.text.split() for section in sections)
    triples = (zip(run, run[1:], run[2:], strict=False) for run in runs)
    return frozenset(map(hash, chain.from_iterable(triples)))


def likeness(one: str, other: str) -> float:
    """The share of their words that two titles have in common."""
    first, second = set(words(one)), set(words(other))
    return len(first & second) / (len(first | second) or 1)


def read_sections(tree: Tree, site: SiteIndex, page: str) -> list[Section]:
    """Included files follow the page's own. A heading that opens the page is its top."""
    excerpts = site.read(Source(site.adapter, tree.real(page), page)).excerpts
    parts = [part for excerpt in excerpts for part in _parts(tree, excerpt)]
    headed = [(heading, place, text) for heading, place, text in parts if heading]
    ids = site.urls.heading_ids([heading for heading, _, _ in headed])
    sections = [
        Section(heading.level, heading.text, name, place, text)
        for (heading, place, text), name in zip(headed, ids, strict=True)
    ]
    title = _stated_title(tree, page)
    if sections and sections[0].level == 1 and all(s.level > 1 for s in sections[1:] if title):
        return [sections[0]._replace(level=0), *sections[1:]]
    opening = " ".join(text for heading, _, text in parts if heading is None)
    return [Section(0, title, "", Place(page), opening), *sections]


@stored
def old_page(old: OldSite, page: str) -> OldPage | None:
    """A page as it was, if it was one."""
    with old.open() as (tree, site):
        if site is None or page not in site.pages or not tree.kind(page):
            return None
        return OldPage(read_sections(tree, site, page), dict(site.anchors(page).ids))


def _parts(tree: Tree, excerpt: Excerpt) -> Iterator[tuple[Heading | None, Place, str]]:
    """The text above the first heading, then that below each."""
    file, dialect, first, last = excerpt
    if dialect == NOTEBOOK or not dialect:
        return
    with contextlib.suppress(InputError):
        lines = with_line_feeds(tree.read_text(file)).split("\n")
        if matter := FRONT_MATTER.match(tree.read_bytes(file)):
            first = max(first, matter[0].count(b"\n") + 1)
        headings = [h for h in document(tree, file, dialect).headings if excerpt.holds(h.line)]
        starts = [first - 1, *(heading.line for heading in headings)]
        ends = [*(heading.line - 1 for heading in headings), last]
        for heading, start, end in zip([None, *headings], starts, ends, strict=True):
            yield heading, Place(file, start or 1), " ".join(words("\n".join(lines[start:end])))


def _stated_title(tree: Tree, page: str) -> str:
    with contextlib.suppress(InputError):
        return str(front_matter(tree.read_bytes(page), page, "title").text("title") or "")
    return ""

"""What a scanner finds in one file. Every part is plain data, so that it can be cached."""

from typing import Final, NamedTuple, Self

from sphinx_dynamo.model.finding import Place

GITHUB: Final = "github"
MYST: Final = "myst"
MDX: Final = "mdx"
RST: Final = "rst"
NOTEBOOK: Final = "notebook"
DOCSTRINGS: Final = "docstrings"
HTML: Final = "html"


class LinkKind:
    LINK: Final = "link"
    """A Markdown link. In MyST it may also name a label, a document or an object."""
    DEFINITION: Final = "definition"
    """The same, in a reference definition."""
    REFERENCE: Final = "reference"
    """A use of a definition, with that definition's target. Only the definition is judged."""
    URL: Final = "url"
    """An HTML attribute, a reStructuredText URL or a bare URL, which Sphinx does not resolve."""
    IMAGE: Final = "image"
    EMBED: Final = "embed"
    """The `src` of an HTML or JSX element."""
    DOC: Final = "doc"
    REF: Final = "ref"
    ANY: Final = "any"
    DEFAULT_ROLE: Final = "default role"
    """Text in single backticks: one of the three above, if the site's `default_role` says so."""
    TOCTREE: Final = "toctree"
    GLOB: Final = "glob"
    """A toctree entry with wildcards."""
    INCLUDE: Final = "include"
    """A file whose markup becomes part of the page: `include`, or a Fern snippet."""
    RAW_HTML: Final = "raw html"
    """A file that `raw` puts into the page."""
    DATA: Final = "data"
    """Any other `:file:` of `raw` or `csv-table`."""
    FILE: Final = "file"
    """Any other file that a directive or role reads: `literalinclude`, `download`."""
    MODULE: Final = "module"
    """A JavaScript import in MDX."""
    PATH: Final = "path"
    """A path that its owner checks, such as a catalog asset. Moves mend it."""
    SYNTAX: Final = "syntax"
    """Meant as a link, shown as text."""


CLICKABLE = (LinkKind.LINK, LinkKind.DEFINITION, LinkKind.URL)
ROLE_KINDS = (LinkKind.DOC, LinkKind.REF, LinkKind.ANY)
"""The kinds that a Sphinx role gives."""
INCLUDE_KINDS = (LinkKind.INCLUDE, LinkKind.RAW_HTML)
"""The kinds that bring another file's links and ids into the page."""
READ_KINDS = (*INCLUDE_KINDS, LinkKind.DATA, LinkKind.FILE)
"""The kinds that name a file for the build to read."""


class Toctree(NamedTuple):
    """The toctree that holds an entry."""

    line: int
    """0 where no author wrote the entry."""
    hidden: bool


class Mistake(NamedTuple):
    """Broken link markup: where it starts, and how to write it."""

    line: int
    column: int
    right: str | None
    """What to write in place of `Link.text`. None for an undefined or empty destination."""
    certain: bool
    problem: str = ""
    """What is wrong, as the rest of a sentence that starts with `Link.text`."""


class PathText(NamedTuple):
    """A link's text that spells its target, or the end of it, as in `[a/b.md](../a/b.md)`."""

    text: str
    line: int
    column: int


class Link(NamedTuple):
    """Text that names a page, file, label or URL. The position is that of the target."""

    kind: str
    target: str
    """Exactly as written, so that an edit can replace it."""
    line: int
    column: int
    text: str = ""
    """The link's text, with any backticks, if it may be code. For SYNTAX, the whole mistake."""
    tentative: bool = False
    """Whether only a build can tell that it is a link, as in an unknown directive."""
    base: str | None = None
    """For PATH, the folder that it is relative to, if not its file's own."""
    toctree: Toctree | None = None
    """For TOCTREE and GLOB."""
    options: frozendict[str, str] = frozendict()
    """The options of the directive that reads the file, or the scope of a role."""
    mistake: Mistake | None = None
    """For SYNTAX."""
    is_named_target: bool = False
    """Whether it is the URL in `.. _name: URL`."""
    is_unused: bool = False
    """Whether it is a definition or a named target that nothing in its own file uses."""
    path_text: PathText | None = None


class Heading(NamedTuple):
    level: int
    text: str
    line: int
    explicit_id: str = ""


class Use(NamedTuple):
    """One of this product's directives, roles or region marks, as an author wrote it."""

    name: str
    """`support-matrix`, `recipe`, … for a directive; `role:support` for a role; `mark`."""
    argument: str
    """For a mark, the whole comment, delimiters included. A mark stands on one line."""
    options: frozendict[str, str]
    path: str
    line: int
    column: int
    page: str = ""
    """The Sphinx page that shows it, which differs from `path` in an included file."""
    site: str | None = None
    """That page's source folder, where a FILE argument that starts with `/` begins."""

    @property
    def place(self) -> Place:
        return Place(self.path, self.line, self.column)


class Code(NamedTuple):
    """A code block, or inline code that may hold a path."""

    text: str
    """As in the file, with its indent. Spaces stand in for the `>` of a quote around it."""
    line: int
    column: int
    language: str | None
    """None for inline code; empty for a block that names no language."""


class Ignore(NamedTuple):
    """A `sphinx-dynamo: ignore` comment, and the lines that it covers."""

    line: int
    column: int
    rules: tuple[str, ...]
    """As written, so they may be misspelt. None at all stands for every rule."""
    first_line: int
    last_line: int

    def covers(self, rule: str, line: int) -> bool:
        return self.first_line <= line <= self.last_line and (not self.rules or rule in self.rules)


class Document(NamedTuple):
    links: list[Link]
    headings: list[Heading]
    ids: list[str]
    """Anchors other than headings, as they appear in the HTML."""
    labels: list[str]
    """Names that `:ref:` finds from any page."""
    uses: list[Use]
    traits: list[str]
    """ORPHAN, OPAQUE, OBJECTS and TEMPLATE."""
    ignores: tuple[Ignore, ...] = ()
    code: tuple[Code, ...] = ()
    """Empty unless the scan asked for it."""
    link_names: frozenset[str] = frozenset()
    """What a reStructuredText `name`_ may refer to, but for headings. In lower case."""

    @classmethod
    def empty(cls) -> Self:
        return cls([], [], [], [], [], [])


ORPHAN: Final = "orphan"
"""The page says that it needs no navigation entry."""
OPAQUE: Final = "opaque"
"""The page holds something, such as autodoc, whose ids and labels only a build knows."""
TEMPLATE: Final = "template"
"""Outside code, the text holds markup such as `{{ name }}` or `{% if %}` for a program to fill."""
OBJECTS: Final = "objects"
"""The page describes functions, terms or the like, each with an id that Sphinx makes."""

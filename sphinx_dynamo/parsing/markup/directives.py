"""What Sphinx's directives and roles link to, whether written in MyST or reStructuredText."""

import re
from enum import Enum
from typing import NamedTuple

from sphinx_dynamo.model.document import OBJECTS, OPAQUE, LinkKind, Toctree
from sphinx_dynamo.parsing.markup.collector import Collector, Span, link_name
from sphinx_dynamo.parsing.markup.html import scan_html
from sphinx_dynamo.parsing.markup.slugs import docutils_id


class Body(Enum):
    """How a directive's content is read."""

    PROSE = "prose"
    CODE = "code"
    UNKNOWN = "unknown"


class Directive(NamedTuple):
    name: str
    start: int
    argument: Span
    options: dict[str, Span]


OWN_DIRECTIVES = frozenset((
    "recipe", "recipe-catalog", "recipe-when", "recipe-benchmark", "recipe-matrix",
    "support-matrix",
))  # fmt: skip
TOCTREES = ("toctree", "nbgallery")
_CODE_BLOCKS = ("code", "code-block", "sourcecode", "code-cell", "code-tab", "prompt")
_CODE = frozenset((
    *_CODE_BLOCKS, "literalinclude", "highlight",
    "math", "raw", *TOCTREES, "include", "mermaid", "graphviz", "digraph", "graph", "uml",
    "plantuml", "tikz", "doctest", "testcode", "testsetup", "testoutput", "testcleanup", "ipython",
    "jupyter-execute", "plot", "meta", "index", "image", "role", "default-role", "contents",
    "sectnum", "currentmodule", "py:currentmodule", "tabularcolumns", "unicode", "date", "title",
    "youtube", "codeauthor", "sectionauthor", "moduleauthor", "tableofcontents",
))  # fmt: skip
_PROSE = frozenset((
    "admonition", "attention", "caution", "danger", "error", "hint", "important", "note", "tip",
    "warning", "seealso", "todo", "versionadded", "versionchanged", "versionremoved", "deprecated",
    "version-added", "version-changed", "version-removed", "version-deprecated", "topic", "sidebar",
    "margin", "rubric", "epigraph", "highlights", "pull-quote", "compound", "container", "div",
    "rst-class", "cssclass", "only", "ifconfig", "centered", "hlist", "figure", "figure-md",
    "table", "list-table", "csv-table", "parsed-literal", "line-block", "replace", "card",
    "card-carousel", "card-header", "card-footer", "grid", "grid-item", "grid-item-card",
    "dropdown", "tab-set", "tab-item", "tab-set-code", "tabs", "tab", "group-tab", "button-link",
    "button-ref", "article-info", "toggle", "eval-rst",
))  # fmt: skip
_OBJECTS = frozenset((
    "glossary", "module", "function", "class", "method", "attribute", "property", "data",
    "exception", "decorator", "option", "program", "envvar", "confval", "describe", "object",
))  # fmt: skip
_DOMAINS = ("py:", "c:", "cpp:", "js:", "rst:", "std:")
_FILE_ARGUMENTS = {
    "image": LinkKind.IMAGE,
    "figure": LinkKind.IMAGE,
    "literalinclude": LinkKind.FILE,
    "button-link": LinkKind.URL,
}
_REFERENCE_TYPES = {
    "url": LinkKind.URL,
    "doc": LinkKind.DOC,
    "ref": LinkKind.REF,
    "any": LinkKind.ANY,
    "myst": LinkKind.LINK,
}
CODE_ROLES = (b"file", b"samp", b"code", b"command", b"literal")
DEFAULT_ROLE = ""
_ROLES = {
    DEFAULT_ROLE: LinkKind.DEFAULT_ROLE,
    "doc": LinkKind.DOC,
    "ref": LinkKind.REF,
    "numref": LinkKind.REF,
    "any": LinkKind.ANY,
    "download": LinkKind.FILE,
}
_PROSE_OPTIONS = {
    **dict.fromkeys(
        ("code-block", "sourcecode", "literalinclude", "graphviz", "mermaid"), "caption"
    ),
    "csv-table": "header",
    "sidebar": "subtitle",
}
_DIAGRAMS = ("graphviz", "mermaid", "uml", "plantuml", "plot", "jupyter-execute")
_FILE_PATH = re.compile(
    rb"[^\s:]+\.(?:json|ya?ml|toml|xml|[ct]sv|txt|md|rst|py|ipynb|dot|gv|mmd|p?uml|drawio|bib|svg|png"
    rb"|jpe?g|gif|pdf|mp4|webm|cast|html)"
)
_TITLED = re.compile(rb"<([^<>]*+)>\Z")
_ENTRY = re.compile(rb"\S(?:[^\n]*\S)?")


def body_kind_of(name: str) -> Body:
    if name in _CODE:
        return Body.CODE
    return Body.PROSE if name in _PROSE or _makes_ids(name) else Body.UNKNOWN


def _makes_ids(name: str) -> bool:
    return name in _OBJECTS or name in OWN_DIRECTIVES or name.startswith(_DOMAINS)


def record_directive(out: Collector, directive: Directive) -> None:
    """Record the links and labels in a directive's argument and options."""
    name, _, argument, spans = directive
    options = {option: out.text(*span) for option, span in spans.items()}
    if name in OWN_DIRECTIVES:
        out.use(name, *argument, options)
    if body_kind_of(name) is Body.UNKNOWN:
        out.trait(OPAQUE)
        out.document.labels.extend(filter(None, [options.get("label")]))
    elif name == "contents":
        out.document.ids.append(docutils_id(out.text(*argument) or name))
    elif _makes_ids(name) and name not in _CODE:
        out.trait(OBJECTS)
    if label := options.get("name") or (out.text(*argument) if name == "figure-md" else ""):
        out.document.labels.append(label)
        out.link_names.add(link_name(label))
    if name == "math" and (label := options.get("label") or label):
        record_equation(out, label)
    if argument[0] < argument[1] and (kind := _argument_kind(name, options)):
        out.link(kind, *argument)
        if kind in (LinkKind.INCLUDE, LinkKind.FILE):
            out.amend_link(options=frozendict(options))
    elif _may_read_file(name) and _FILE_PATH.fullmatch(out.data, *argument):
        out.tentative_link(LinkKind.FILE, *argument)
    for option, span in spans.items():
        if options[option] and (kind := _option_kind(name, option, options)):
            is_html = kind == LinkKind.DATA and _is_raw_html(out, directive)
            out.link(LinkKind.RAW_HTML if is_html else kind, *span)


def _is_raw_html(out: Collector, directive: Directive) -> bool:
    return directive.name == "raw" and "html" in out.text(*directive.argument).lower().split()


def record_equation(out: Collector, label: str) -> None:
    """Record both names of an equation: `ref` uses its id, and a Markdown link its label."""
    out.document.labels.extend((f"equation-{label}", label))


def _may_read_file(name: str) -> bool:
    return name in _DIAGRAMS or (body_kind_of(name) is Body.UNKNOWN and not name.startswith("auto"))


def _argument_kind(name: str, options: dict[str, str]) -> str | None:
    if name == "include":
        return LinkKind.FILE if "literal" in options or "code" in options else LinkKind.INCLUDE
    if name == "button-ref":
        return _REFERENCE_TYPES.get(options.get("ref-type", "any"))
    return _FILE_ARGUMENTS.get(name)


def _option_kind(name: str, option: str, options: dict[str, str]) -> str | None:
    if name in ("image", "figure") and option == "target":
        return None if options[option].endswith("_") else LinkKind.URL
    if name in ("card", "grid-item-card"):
        if option == "link":
            return _REFERENCE_TYPES.get(options.get("link-type", "url"))
        if option in ("img-top", "img-bottom", "img-background"):
            return LinkKind.IMAGE
    if name in ("csv-table", "raw") and option == "file":
        return LinkKind.DATA
    return LinkKind.FILE if (name, option) == ("literalinclude", "diff") else None


def prose_options(directive: Directive) -> list[Span]:
    """The options that are read as markup, so that they may hold links."""
    option = _PROSE_OPTIONS.get(directive.name, "")
    return [directive.options[option]] if option in directive.options else []


def record_code_body(out: Collector, directive: Directive, body: bytes, base: int) -> None:
    """Record the links in content that is not prose. `body` starts at the offset `base`."""
    if _is_raw_html(out, directive):
        scan_html(out, body, base)
    elif directive.name in TOCTREES:
        toctree = Toctree(out.position(directive.start)[0], "hidden" in directive.options)
        for entry in _ENTRY.finditer(body):
            start, end = _target_span(body, *entry.span())
            is_glob = start == entry.start() and is_glob_entry(entry[0].decode(errors="ignore"))
            kind = LinkKind.GLOB if is_glob and "glob" in directive.options else LinkKind.TOCTREE
            out.link(kind, base + start, base + end)
            out.amend_link(toctree=toctree)


def code_language(out: Collector, directive: Directive) -> str | None:
    """The language of a directive that shows its content as code. None for any other."""
    if directive.name not in _CODE_BLOCKS:
        return None
    return "".join(out.text(*directive.argument).split()[:1])


def is_glob_entry(entry: str) -> bool:
    return "://" not in entry and not {"*", "?", "["}.isdisjoint(entry)


def record_role(out: Collector, name: str, start: int, end: int) -> None:
    """Record a role whose content lies between two offsets."""
    name = name.removeprefix("std:")
    if name in ("recipe", "support"):
        out.use(f"role:{name}", start, end, {})
    elif name.startswith(("bdg-link", "bdg-ref")):
        tooltip = out.data.find(b" ; ", start, end)
        kind = LinkKind.URL if name.startswith("bdg-link") else LinkKind.ANY
        out.link(kind, *_target_span(out.data, start, end if tooltip < 0 else tooltip))
    elif name in out.url_roles:
        out.tentative_link(LinkKind.URL, *_target_span(out.data, start, end))
        out.amend_link(options=frozendict(role=name))
    elif name in _ROLES and not out.data.startswith(b"!", start):
        target = _target_span(out.data, start, end)
        out.link(_ROLES[name], *target)
        if target[0] > start:
            out.link_text(start, start + len(out.data[start : target[0] - 1].rstrip()))


def _target_span(data: bytes, start: int, end: int) -> Span:
    """The target in `Title <target>`, or all of it."""
    titled = _TITLED.search(data, start + 1, end)
    return titled.span(1) if titled else (start, end)

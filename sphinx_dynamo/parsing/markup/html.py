"""Links and ids in raw HTML."""

import re
from collections.abc import Iterator

from sphinx_dynamo.model.document import Document, LinkKind
from sphinx_dynamo.parsing.markup.collector import Collector, Span

_TOKEN = re.compile(
    rb"""(?P<comment><!--.*?(?:-->|\Z))
    | <(?P<code>script|style|textarea)\b.*?(?:</(?P=code)|\Z)
    | <(?P<tag>[a-z][\w-]*+)(?P<attributes>(?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)>
      (?:(?<=[^/]>)(?=(?P<content>[^<]{1,300}+)</h[1-6]>))?""",
    re.S | re.I | re.X,
)
_ATTRIBUTE = re.compile(rb"""([^\s="'/]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++)))?""")
_SRCSET_URL = re.compile(rb"([^\s,]\S*+)(?<!,)[^,]*+")
_MEDIA_ATTRIBUTES = {
    **dict.fromkeys((b"img", b"source", b"audio", b"track", b"iframe", b"embed"), (b"src",)),
    b"video": (b"src", b"poster"),
    b"object": (b"data",),
}


def scan_html(out: Collector, html: bytes, base: int, *, headings: bool = False) -> None:
    """Scan text that starts at the offset `base` of the file.

    With `headings`, plain `<h2>` elements count as headings, as they do on GitHub.
    """
    for token in _TOKEN.finditer(html):
        if token["comment"]:
            out.comment(base + token.start(), base + token.end())
        elif token["tag"]:
            tag = token["tag"].lower()
            for name, value in _attributes(token["attributes"], base + token.start("attributes")):
                _record_attribute(out, tag, name, value)
            if headings and token["content"] and re.fullmatch(rb"h[1-6]", tag):
                title = token["content"].decode(errors="ignore").strip()
                out.heading(int(tag[1:]), title, base + token.start())


def read_html(text: str) -> Document:
    out = Collector(text, "")
    scan_html(out, out.data, 0)
    return out.finish()


def _attributes(text: bytes, base: int) -> Iterator[tuple[bytes, Span]]:
    for match in _ATTRIBUTE.finditer(text):
        if match.lastindex and match.lastindex > 1:
            yield (
                match[1].lower(),
                (base + match.start(match.lastindex), base + match.end(match.lastindex)),
            )


def _record_attribute(out: Collector, tag: bytes, name: bytes, value: Span) -> None:
    if name == b"id" or (name == b"name" and tag == b"a"):
        out.document.ids.append(out.text(*value))
    elif name == b"href" and tag in (b"a", b"area"):
        out.link(LinkKind.URL, *value)
    elif name in _MEDIA_ATTRIBUTES.get(tag, ()):
        out.link(LinkKind.URL if tag == b"iframe" else LinkKind.EMBED, *value)
    elif name == b"srcset" and not out.data.startswith(b"data:", value[0]):
        for url in _SRCSET_URL.finditer(out.data, *value):
            out.link(LinkKind.EMBED, *url.span(1))

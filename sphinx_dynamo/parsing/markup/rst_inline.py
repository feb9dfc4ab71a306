"""The links, roles and code in reStructuredText's prose, and its broken link markup."""

import re

from sphinx_dynamo.model.document import LinkKind
from sphinx_dynamo.parsing.markup.collector import BARE_URL, Collector, Span, link_name
from sphinx_dynamo.parsing.markup.directives import CODE_ROLES, DEFAULT_ROLE, record_role

_WITHIN_PARAGRAPH = rb"(?:[^`\n\\]++|\\.|\n(?![ \t]*+\n))++"
INLINE = re.compile(
    rb"(?=[`:_\[!h])(?:"  # passing over most characters at once makes it four times as fast
    rb"""(?<![^\s\-:/'"<(\[{|\x80-\xff])(?:"""  # what may stand before inline markup
    rb"``(?=\S)(?P<code>(?:[^`\n]++|`(?!`(?!`))|\n(?![ \t]*+\n))*+)(?:``)?"
    rb"|(?::(?P<role>[\w.+-]{1,40}+(?::[\w.+-]{1,40}+){0,3}):|(?P<target>_))?"
    rb"`(?=\S)(?P<content>" + _WITHIN_PARAGRAPH + rb")(?<=\S)`(?P<after>__?|:[\w-]+:)?"
    rb"|(?P<url>" + BARE_URL + rb"))"
    rb"|(?<![\w\]\\])(?P<image>!)?\[(?P<text>[^\[\]\n]{0,300}+(?:\n[^\[\]\n]{1,300}+)?)\]"
    rb"""\((?P<destination>(?:[^\s()]|\([^\s()]{0,99}+\)){1,500}+)(?: "[^"\n]{0,300}+")?\))"""
)
_EMBEDDED = re.compile(rb"(?:\A|(?<=\s))<([^<>]++)>\Z")
_MISWRITTEN = re.compile(rb"([^<>]*+)<(https?://[^<>\s]++|[^<>\s]+\.html(?:#[\w-]*+)?)>_{0,2}")
_PATH_LIKE = re.compile(rb"https?://|\.{0,2}/\w|\.\./|#[\w-]+\Z|[^#]*\.(?:mdx?|rst|html)(?:#|\Z)")
_UNDERSCORES = re.compile(rb" ?__?(?!\w)")
_AFTER_CODE = re.compile(rb"[^`<\n]{0,99}+<([^<>\s]++)>`__?")
_NO_CODE_IN_LINK = "is shown as text: a link's text cannot hold code"
_SHOWN_AS_TEXT = "is shown as text: a link is written `text <URL>`__"


def is_url(target: bytes) -> bool:
    """Whether a target is a URL, and not another target's name or an e-mail address."""
    return b"/" in target or not (target.endswith(b"_") or b"@" in target)


def record_inline(out: Collector, match: re.Match[bytes], base: int) -> None:
    """Record a match of INLINE in text that starts at the offset `base` of the file."""
    if match["url"]:
        out.bare_url(*_span(match, "url", base))
    elif match["destination"]:
        _markdown_link(out, match, base)
    elif match["code"] is not None:
        is_link = match.string.startswith(b"_", match.end())
        if match["code"].startswith(b"`") and (
            rest := _AFTER_CODE.match(match.string, match.end())
        ):
            right = f"`{(match['code'][1:] + rest[0]).decode(errors='ignore')}"
            whole, problem = (base + match.start(), base + rest.end()), _NO_CODE_IN_LINK
            out.mistake(whole, _span(rest, 1, base), right, problem, certain=False)
        elif not (is_link and _miswritten_link(out, match, "code", base)):
            out.inline_code(*_span(match, "code", base))
    elif match["target"]:
        out.document.labels.append(name := out.text(*_span(match, "content", base)))
        out.link_names.add(link_name(name))
    elif role := match["role"] or (match["after"] or b"")[1:-1]:
        record_role(out, role.decode().lower(), *_span(match, "content", base))
        if role in CODE_ROLES:
            out.inline_code(*_span(match, "content", base))
    elif match["after"]:
        _reference(out, match, base)
    elif not _miswritten_link(out, match, "content", base):
        record_role(out, DEFAULT_ROLE, *_span(match, "content", base))
        out.inline_code(*_span(match, "content", base))


def _span(match: re.Match[bytes], group: str | int, base: int) -> Span:
    return base + match.start(group), base + match.end(group)


def _reference(out: Collector, match: re.Match[bytes], base: int) -> None:
    """Record `text <URL>`_, `text <name_>`_ or `name`_."""
    start, end = _span(match, "content", base)
    embedded, is_named = _EMBEDDED.search(match["content"]), match["after"] == b"_"
    if embedded is None:
        if not _miswritten_link(out, match, "content", base) and is_named:
            out.rst_references.append((_span(match, 0, base), (start, end)))
        return
    target = (start + embedded.start(1), start + embedded.end(1))
    title = match["content"][: embedded.start()].rstrip()
    if is_named:
        out.link_names.add(link_name((title or embedded[1]).decode(errors="ignore")))
    if is_url(embedded[1]):
        is_code = re.fullmatch(rb"\w+(?:_\w+|\(\))", title[:200])
        out.link(LinkKind.URL, *target, title.decode() if is_code and title.isascii() else "")
        out.link_text(start, start + len(title))
    elif embedded[1].endswith(b"_"):
        out.rst_references.append((_span(match, 0, base), (target[0], target[1] - 1)))


def _miswritten_link(out: Collector, match: re.Match[bytes], group: str, base: int) -> bool:
    """Record quoted text that ends in `<URL>` and is no link. Returns whether it does."""
    link = _MISWRITTEN.fullmatch(match[group]) if b"<" in match[group] else None
    if link is None or (link[1].rstrip().endswith(b":") and match[0].endswith(b">`")):
        return False  # the latter quotes a header field, as in `Link: <URL>`
    start, offset = base + match.start(), base + match.start(group)
    stray = None if match["after"] else _UNDERSCORES.match(match.string, match.end())
    end = stray.end() if stray else match.end()
    title = link[1].decode(errors="ignore")
    gap = "" if not title or title[-1].isspace() else " "
    right = f"`{title}{gap}<{link[2].decode(errors='ignore')}>`{(match['after'] or b'__').decode()}"
    is_certain = not re.match(rb"[\w*`]", match.string[end : end + 1])
    out.mistake((start, base + end), _span(link, 2, offset), right, _SHOWN_AS_TEXT, is_certain)
    return True


def _markdown_link(out: Collector, match: re.Match[bytes], base: int) -> None:
    whole, target = _span(match, 0, base), _span(match, "destination", base)
    problem = "is shown as text: it is Markdown, not reStructuredText"
    if match["image"]:
        out.mistake(whole, target, f".. image:: {out.text(*target)}", problem, certain=False)
    elif _PATH_LIKE.match(match["destination"]):
        title = re.sub("[`*]", "", out.text(*_span(match, "text", base)))  # no markup in a link
        right = f"`{title} <{out.text(*target)}>`__".replace("` <", "`<")
        start, end = match.span()
        around = match.string[max(start - 1, 0) : start] + match.string[end : end + 1]
        out.mistake(whole, target, right, problem, not re.search(rb"[\w*`]", around))

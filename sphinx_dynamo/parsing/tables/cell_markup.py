"""Respells the HTML, roles and reStructuredText in a cell as plain Markdown."""

import re

SHORTCODES = {
    ":white_check_mark:": "✅",
    ":heavy_check_mark:": "✅",
    ":warning:": "⚠",
    ":construction:": "🚧",
    ":x:": "❌",
    ":question:": "❓",
}
DOCUMENT_SCHEME = "doc:"
"""Stands before the target of a `doc` role, which lacks its file's suffix."""

_ROLE_OR_CODE = re.compile(
    r"(?:\{(?P<myst>[\w:-]++)\}|(?<!\w):(?P<rst>[\w-]++(?::[\w-]++)?):)?"
    r"(?<!`)(?P<ticks>`++)(?P<text>.+?)(?<!`)(?P=ticks)(?!`)(?P<link>__?(?!\w))?"
)
_TITLED = re.compile(r"(.*?)<([^<>]*+)>")
_HTML = [
    (re.compile(pattern, re.I), replacement)
    for pattern, replacement in (
        (
            r"""<a\s[^<>]*?href=["']([^"'<>]*+)["'][^<>]*+>((?:(?!</?a[\s>]).)*+)</a>""",
            r"[\2](<\1>)",
        ),
        (r"(</(?:span|div|p|Badge)>)(?=<)", r"\1 "),
        (r"</?(?:b|strong)>", "**"),
        (r"</?(?:i|em)>", "*"),
        (r"</?code>", "`"),
        (r"<br\s*/?>", " "),
        (r"</?(?:span|div|p|abbr|nobr|small|center|Badge)(?:\s[^<>]*+)?>", ""),
    )
]


def as_markdown(cell: str, is_rst: bool) -> str:
    cell = " ".join(cell.split())
    parts, done = [], 0
    for match in _ROLE_OR_CODE.finditer(cell):
        parts += [_prose(cell[done : match.start()], is_rst), _role(match, is_rst)]
        done = match.end()
    return "".join([*parts, _prose(cell[done:], is_rst)]).strip()


def _prose(text: str, is_rst: bool) -> str:
    for shortcode, emoji in SHORTCODES.items():
        text = text.replace(shortcode, emoji)
    if is_rst:
        return re.sub(r"\[([#\w-]+)\]_", r"[^\1]", text).replace("\\ ", "")
    for pattern, replacement in _HTML:
        text = pattern.sub(replacement, text)
    return text


def _role(match: re.Match[str], is_rst: bool) -> str:
    role, text = match["myst"] or match["rst"], match["text"]
    titled = _TITLED.fullmatch(text)
    title, target = (titled[1].strip() or titled[2], titled[2]) if titled else (text, text)
    if role == "doc":
        return f"[{title}](<{DOCUMENT_SCHEME}{target}>)"
    if role in ("ref", "download") or (is_rst and match["link"] and titled):
        return f"[{title}](<{target}>)"
    if role in ("sup", "superscript"):
        return f"<sup>{text}</sup>"
    if is_rst and match["link"]:
        return text
    return f"{match['ticks']}{text}{match['ticks']}{match['link'] or ''}"

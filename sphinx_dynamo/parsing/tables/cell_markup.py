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
DOCUMENT_SCHEME, LABEL_SCHEME = "doc:", "ref:"
"""Stand before the target of a `doc` role, which lacks its file's suffix, and of a `ref`."""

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
        (r"""<(abbr|span)\s[^<>]*?title=(["'])([^<>]+?)\2[^<>]*+>([^<>]*+)</\1>""", r"\4 (\3)"),
        (r"""<img\s[^<>]*?alt=(["'])([^<>]*?)\1[^<>]*+>""", r"\2"),
        (r"(</(?:span|div|p|li|Badge)>)(?=<)", r"\1 "),
        (r"</?(?:b|strong)>", "**"),
        (r"</?(?:i|em)>", "*"),
        (r"</?code>", "`"),
        (r"</?br\s*/?>", " "),
        (r"</?(?:span|div|p|ul|li|abbr|nobr|small|sub|center|Badge)(?:\s[^<>]*+)?>", ""),
    )
]
_MARKDOWN_DEFINITION = re.compile(r"\s*+\[([^\]^][^\]]*+)\]:\s*+<?([^\s>]+)")
_RST_TARGET = re.compile(r"^ *\.\. _`?([^:`\n]+)`?:\s+(\S*[/.]\S*[^\s.]|\S+/)$", re.M)
_SUBSTITUTION = re.compile(r"^ *\.\. \|([^|\n]+)\| +(replace|unicode):: +(.+)", re.M)
_CODE_POINT = re.compile(r"(?:U\+|0x|\\u|&#x)([\da-f]{1,5});? ?", re.I)


class CellMarkup:
    def __init__(self, lines: list[str], is_rst: bool) -> None:
        """`lines` are the page's, whose definitions a cell may use."""
        self.is_rst, text = is_rst, "\n".join(lines)
        found = [match.groups() for match in map(_MARKDOWN_DEFINITION.match, lines) if match]
        self.definitions: dict[str, str] = {
            label.lower(): url for label, url in reversed([*found, *_RST_TARGET.findall(text)])
        }
        """URLs by lower-case label."""
        self._substitutions = {
            f"|{name}|": value if kind == "replace" else _characters(value)
            for name, kind, value in _SUBSTITUTION.findall(text)
        }

    def substituted(self, text: str) -> str:
        for use, value in self._substitutions.items():
            text = text.replace(use, value)
        return text

    def as_markdown(self, cell: str) -> str:
        cell = self.substituted(" ".join(cell.split()))
        parts, done = [], 0
        for match in _ROLE_OR_CODE.finditer(cell):
            parts += [self._prose(cell[done : match.start()]), self._role(match)]
            done = match.end()
        return "".join([*parts, self._prose(cell[done:])]).strip()

    def _prose(self, text: str) -> str:
        for shortcode, emoji in SHORTCODES.items():
            text = text.replace(shortcode, emoji)
        if self.is_rst:
            text = re.sub(r"\[([#*\w-]+)\]_", r"[^\1]", text).replace("\\ ", "")
            return re.sub(r"(?<![\w.-])([\w.-]+)_\b", lambda use: self._named(use[1], use[0]), text)
        for pattern, replacement in _HTML:
            text = pattern.sub(replacement, text)
        return text

    def _named(self, name: str, otherwise: str) -> str:
        url = self.definitions.get(name.lower())
        return f"[{name}](<{url}>)" if url else otherwise

    def _role(self, match: re.Match[str]) -> str:
        role, text = match["myst"] or match["rst"], match["text"]
        titled = _TITLED.fullmatch(text)
        title, target = (titled[1].strip() or titled[2], titled[2]) if titled else (text, text)
        is_link = self.is_rst and match["link"]
        if role in ("doc", "ref"):
            return f"[{title}](<{DOCUMENT_SCHEME if role == 'doc' else LABEL_SCHEME}{target}>)"
        if role == "download" or (is_link and titled):
            return f"[{title}](<{target}>)"
        if role in ("sup", "superscript"):
            return f"<sup>{text}</sup>"
        if is_link:
            return self._named(text, text)
        return f"{match['ticks']}{text}{match['ticks']}{match['link'] or ''}"


def _characters(codes: str) -> str:
    """The text of a `unicode` directive."""
    return _CODE_POINT.sub(lambda code: chr(int(code[1], 16)), codes.partition(" .. ")[0]).strip()

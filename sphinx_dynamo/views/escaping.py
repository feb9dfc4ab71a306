"""Spells data so that GitHub, MyST and MDX all show it as the text that it is."""

import re
from urllib.parse import quote

_BLANKS = re.compile(r"[\x00-\x20\x7f\x85\u2028\u2029]+")
_ENTITY_START = r"&(?=#?\w*(?:;|\Z))"
_MARKUP = re.compile(
    rf"[\\`*\[\]{{}}|~$<]|{_ENTITY_START}|(?<![^\W_])_|_(?![^\W_])|!\Z|\A\^"
    r"|:(?=//)|(?<=www)\.",  # a bare URL would swallow the escapes and markup that follow it
    re.I,
)
_BLOCK_START = re.compile(r"\A(?:\d{1,9}(?=[.)](?: |\Z))|(?=[-#>+=:%]|\(.*\)=\Z))")
_ATTRIBUTE = {ord(character): f"&#{ord(character)};" for character in "{}|"} | {
    ord("&"): "&amp;",
    ord("<"): "&lt;",
    ord(">"): "&gt;",
    ord('"'): "&quot;",
}


def one_line(text: str) -> str:
    return _BLANKS.sub(" ", text)


def escape_text(text: str) -> str:
    # Not `\<`: Fern finds `<Markdown src=…>` by text search, whatever stands before it.
    return _MARKUP.sub(lambda match: "&lt;" if match[0] == "<" else "\\" + match[0], one_line(text))


def escape_line_start(line: str) -> str:
    """Keep a printed line from becoming a heading, list, quote, MyST comment or MDX import."""
    if line.startswith(("import", "export")) and not line[6:7].isalnum():
        return f"&#{ord(line[0])};{line[1:]}"
    return _BLOCK_START.sub(r"\g<0>\\", line)


def escape_html(text: str) -> str:
    """For an attribute in double quotes, or the content of a raw HTML block."""
    return one_line(text).translate(_ATTRIBUTE)


def escape_url(url: str) -> str:
    encoded = re.sub(r"[\x00-\x20\x7f()<>{}|\\\"`]", lambda match: quote(match[0]), url)
    return re.sub(r"&(?=#?\w+;)", "&amp;", encoded)


def backtick_fence(code: str, shortest: int) -> str:
    """A run of backticks longer than any in `code`."""
    longest = max(map(len, re.findall("`+", code)), default=0)
    return "`" * max(shortest, longest + 1)

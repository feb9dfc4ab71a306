"""Prints redirect rules in the format of each host. Whatever a path holds stays text."""

import json
import re
from collections.abc import Callable, Sequence
from urllib.parse import quote

from sphinx_dynamo.engine.host_rules import HostRule
from sphinx_dynamo.model.spelling import count_of

type Printed = tuple[str, list[str]]
"""The text, and notes on what the host cannot do."""

_CLOUDFLARE_LIMIT, _READ_THE_DOCS_LIMIT = 2000, 100


def as_netlify(rules: Sequence[HostRule], base: str) -> Printed:
    """`!` puts a rule before the redirect page that the build leaves at the same path."""
    lines = [
        f"{_splat_source(rule)} {_splat_destination(rule)} 301!\n"
        if rule.destination
        else f"{_splat_source(rule)} {quote(base)}/404.html 410!\n"
        for rule in _one_spelling(rules)
    ]
    return "".join(lines), []


def as_cloudflare(rules: Sequence[HostRule], base: str) -> Printed:
    """Netlify's file, but every rule comes before the files, and none can answer 410."""
    moved, notes = _without_gone(rules, "Cloudflare Pages")
    if len(moved) > _CLOUDFLARE_LIMIT:
        notes.append(f"Cloudflare Pages reads only {_CLOUDFLARE_LIMIT} of these rules")
    return "".join(f"{_splat_source(r)} {_splat_destination(r)} 301\n" for r in moved), notes


def as_nginx(rules: Sequence[HostRule], base: str) -> Printed:
    """For a `server` block. nginx decodes a path before it compares it."""
    lines, notes = [], []
    for source, destination, is_prefix, keeps_rest in rules:
        if not source.isprintable():
            notes.append(f"{source} is left out: it holds a control character")
            continue
        if destination is None:
            action = "return 410;"
        else:
            # In a destination, `$` would start a variable.
            url, mark, fragment = destination.replace("$", "%24").partition("#")
            if keeps_rest:
                # The URI as sent, since a decoded one may hold a line break.
                pattern = _quoted(f"^/(?:[^/?]*/){{{source.count('/') - 1}}}(.*)$")
                action = f"if ($request_uri ~ {pattern}) {{ return 301 {_quoted(url + '$1')}; }}"
            else:
                query = "" if "?" in url else "$is_args$args"
                action = f"return 301 {_quoted(url + query + mark + fragment)};"
        lines.append(f"location {'^~' if is_prefix else '='} {_quoted(source)} {{ {action} }}\n")
    return "".join(lines), notes


def as_read_the_docs(rules: Sequence[HostRule], base: str) -> Printed:
    """The bodies for its API. A `page` rule holds for every version, so it must not be forced:
    older versions still have the page."""
    moved, notes = _without_gone(_one_spelling(rules), "Read the Docs")
    if len(moved) > _READ_THE_DOCS_LIMIT:
        notes.append(f"Read the Docs Community takes only {_READ_THE_DOCS_LIMIT} redirects")
    rows = []
    for rule in moved:
        is_exact = bool(base) or rule.keeps_rest
        rows.append(
            {
                "type": "exact" if is_exact else "page",
                "from_url": rule.source.replace("*", "%2A") + ("*" if rule.is_prefix else ""),
                "to_url": _splat_destination(rule),
                "http_status": 301,
                "force": is_exact,
            }
        )
    return json.dumps(rows, indent=2, ensure_ascii=False) + "\n", notes


def as_fern(rules: Sequence[HostRule], base: str) -> Printed:
    """The `redirects` of `docs.yml`, which are permanent by default."""
    moved, notes = _without_gone(_one_spelling(rules), "Fern")
    lines = ["redirects:\n" if moved else "redirects: []\n"]
    for source, destination, is_prefix, keeps_rest in moved:
        pattern = quote(source) + (":rest*" if is_prefix else "")
        target = _without_patterns(destination or "") + (":rest*" if keeps_rest else "")
        lines.append(f"  - source: {json.dumps(pattern)}\n    destination: {json.dumps(target)}\n")
    return "".join(lines), notes


def _splat_source(rule: HostRule) -> str:
    return quote(rule.source) + ("*" if rule.is_prefix else "")


def _splat_destination(rule: HostRule) -> str:
    return _without_patterns(rule.destination or "") + (":splat" if rule.keeps_rest else "")


def _without_patterns(url: str) -> str:
    """A colon before a name would be a placeholder."""
    return re.sub(r":(?=[A-Za-z_])|[*()]", lambda match: quote(match[0], safe=""), url)


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _one_spelling(rules: Sequence[HostRule]) -> list[HostRule]:
    """For a host that takes a path with and without its final slash for the same."""
    folders = {rule.source for rule in rules if not rule.is_prefix}
    return [rule for rule in rules if rule.source + "/" not in folders]


def _without_gone(rules: Sequence[HostRule], host: str) -> tuple[list[HostRule], list[str]]:
    moved = [rule for rule in rules if rule.destination]
    gone = count_of(len(rules) - len(moved), "URL")
    note = f"{host} has no status 410, so it will answer 404 for {gone} marked as gone"
    return moved, [note] if len(moved) < len(rules) else []


HOST_FORMATS: dict[str, Callable[[Sequence[HostRule], str], Printed]] = {
    "netlify": as_netlify,
    "cloudflare": as_cloudflare,
    "nginx": as_nginx,
    "readthedocs": as_read_the_docs,
    "fern": as_fern,
}

"""Fern's redirects: reading them, matching their patterns, and adding to their list."""

import re
from typing import NamedTuple
lazy from urllib.parse import unquote, urlsplit

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import END_OF_FILE, Edit, Finding, InputError
from sphinx_dynamo.model.urls import Redirect
from sphinx_dynamo.parsing.yaml.editing import (
    clear,
    insert_mapping,
    is_bare,
    remove_flow_entry,
    remove_lines,
    scalar,
)
from sphinx_dynamo.parsing.yaml.loader import Items, Node, Table, Text, load_yaml
from sphinx_dynamo.workspace.tree import Tree

_PARAMETER = re.compile(r"(/?)(?::(\w+)(?:\(([^()]*)\))?|\(([^()]*)\))([*+?]?)")


class Rules(NamedTuple):
    redirects: list[Redirect]
    holders: list[Table]
    """The mappings that have, or would have, a `redirects` list of rules."""
    problems: list[Finding]


def is_pattern(url: str) -> bool:
    return ":" in url or "(" in url


def normal_url(url: str) -> str:
    return "/" + "/".join(filter(None, url.split("/")))


def read_rules(tree: Tree, config: Table, base: str, prefixes: list[str]) -> Rules:
    rules = Rules([], [], [])
    single = config.text("redirects")
    files = [single] if single else [x for x in config.sequence("redirects") if isinstance(x, Text)]
    for file in files:
        try:
            path = paths.join(paths.parent(config.path), file)
            holder = load_yaml(tree, path, rules.problems)
            if not isinstance(holder, Table):
                holder = Table()
                holder.path = path
            rules.holders.append(holder)
        except InputError as error:
            rules.problems.extend(error.findings)
    if not files:
        rules.holders.append(config)
    for holder in rules.holders:
        for entry in holder.sequence("redirects"):
            try:
                rules.redirects.append(_rule(entry, base, prefixes))
            except (ValueError, re.error) as error:
                rules.problems.append(
                    entry.place.finding("yaml-invalid", f"bad redirect: {error}", "redirects")
                )
    return rules


def _rule(entry: Node, base: str, prefixes: list[str]) -> Redirect:
    table = entry if isinstance(entry, Table) else Table()
    source, written = table.text("source"), table.text("destination")
    if source is None or written is None:
        raise ValueError("it needs a source and a destination")
    url = normal_url(unquote(source))
    url = url if url.startswith(base.rstrip("/")) else normal_url(base + url)
    if is_pattern(url):
        source_pattern(url)
    parts = urlsplit(written)
    # The site's host may serve other things beside the site's own path.
    is_ours = any(paths.is_under(parts.netloc + parts.path, prefix) for prefix in prefixes)
    destination = normal_url(unquote(parts.path)) if is_ours or not parts.netloc else None
    return Redirect(
        url,
        destination,
        unquote(parts.fragment),
        source.place,
        str(source),
        str(written),
        written.content_place,
    )


def source_pattern(source: str) -> re.Pattern[str]:
    pattern, at, unnamed = "", 0, 0
    for parameter in _PARAMETER.finditer(source):
        slash, name, inner, bare, repeat = parameter.groups()
        unnamed += name is None
        one = f"(?:{inner or bare or '[^/]+'})"
        many = f"{one}(?:/{one})*" if repeat in ("*", "+") and not (inner or bare) else one
        group = f"(?:{slash}(?P<p{name or unnamed - 1}>{many}))"
        pattern += re.escape(source[at : parameter.start()]) + group
        pattern += "?" if repeat in ("*", "?") else ""
        at = parameter.end()
    return re.compile(pattern + re.escape(source[at:]) + "/?", re.I)


def filled_in(redirect: Redirect, match: re.Match[str]) -> Redirect:
    if redirect.destination is None:
        return redirect
    values = match.groupdict()
    destination = _PARAMETER.sub(
        lambda p: p[1] + value if (value := values.get(f"p{p[2]}")) else "", redirect.destination
    )
    return redirect._replace(destination=normal_url(destination))


def insert_rule(
    tree: Tree, rules: Rules, source: str, destination: str, before: Redirect | None
) -> list[Edit]:
    """Add a rule at the end of the list, or before a pattern that would otherwise match first."""
    holder = next((h for h in rules.holders if before and h.path == before.place.path), None)
    holder = holder or rules.holders[-1]
    entries = holder.get("redirects")
    last = next(reversed(holder.sequence("redirects")), None)
    sample = last.text("source") if isinstance(last, Table) else None
    is_quoted = bool(sample and sample.style)
    fields = {"source": scalar(source, is_quoted), "destination": scalar(destination, is_quoted)}
    if isinstance(entries, Items) and (holder.is_flow or not is_bare(entries)):
        index = entries.index(_entry_at(rules, before)[1]) if before else len(entries)
        return [insert_mapping(tree.read_text(holder.path), entries, index, fields)]
    rule = f"  - source: {fields['source']}\n    destination: {fields['destination']}\n"
    if entries is not None:
        return [clear(entries), Edit(holder.path, entries.end_place.line + 1, 1, "", rule)]
    line, heading = (
        (holder.last_line + 1, "\nredirects:\n") if holder else (END_OF_FILE, "redirects:\n")
    )
    return [Edit(holder.path, line, 1, "", text) for text in (heading, rule)]


def remove_rule(rules: Rules, redirect: Redirect, text: str) -> list[Edit]:
    entries, entry = _entry_at(rules, redirect)
    if entries.is_flow:
        return [remove_flow_entry(text, entry.place, entry.end_place)]
    return [remove_lines(text, entry.path, entry.place.line, entry.last_line)]


def _entry_at(rules: Rules, redirect: Redirect) -> tuple[Items, Table]:
    return next(
        (entries, entry)
        for holder in rules.holders
        if isinstance(entries := holder.get("redirects"), Items)
        for entry in entries
        if isinstance(entry, Table)
        and "source" in entry
        and entry["source"].place == redirect.place
    )

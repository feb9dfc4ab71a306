"""Reads a Sphinx site's redirects: its own file, and the settings of two other extensions."""

import fnmatch
import re
from collections.abc import Iterator
from urllib.parse import unquote
lazy from string import Template

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import SCHEME
from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.model.urls import Redirect
from sphinx_dynamo.parsing.conf import Conf, string_literals
from sphinx_dynamo.parsing.yaml.loader import Node, Table, Text, load_yaml
from sphinx_dynamo.workspace.tree import Tree

GONE = "gone"
_WILDCARD = re.compile(r"[*?\[\]]")
_WEB_URL = re.compile(r"https?://[^\s/]\S*", re.I)


def docname_of(path: str, suffixes: tuple[str, ...]) -> str:
    is_page = path.endswith((*suffixes, ".md", ".rst", ".html"))
    return paths.join("", paths.without_suffix(path, suffixes) if is_page else path)


def read_redirect_file(
    tree: Tree, path: str, suffixes: tuple[str, ...]
) -> tuple[list[Redirect], list[Finding]]:
    problems: list[Finding] = []
    try:
        table = load_yaml(tree, path, problems) if tree.kind(path) else None
    except InputError as error:
        return [], list(error.findings)
    if table is None:
        return [], []
    if not isinstance(table, Table):
        return [], [table.place.finding("yaml-invalid", "write one `old.md: new.md` on each line")]
    redirects: dict[tuple[str, str], Redirect] = {}
    for key, value in table.items():
        assert isinstance(key, Text)
        try:
            redirect = _redirect(key, value, suffixes)
            first = redirects.setdefault((redirect.source, redirect.source_fragment), redirect)
            if first is not redirect:
                raise ValueError(f"has the same URL as line {first.place.line}")
        except ValueError as error:
            problems.append(key.place.finding("yaml-invalid", f"{key} {error}", key))
    return list(redirects.values()), problems


def _redirect(key: Text, value: Node, suffixes: tuple[str, ...]) -> Redirect:
    """One line of the file. The source and destination of a folder's end in a slash."""
    path, old_id = key.replace("\\", "/"), ""
    if "#" in path and not path.endswith((*suffixes, ".html")):  # a file's name may hold a `#`
        path, _, old_id = path.rpartition("#")
        # docutils writes an id into the page as it is.
        if not re.fullmatch(r'[^\s"<>&]+', unquote(old_id)):
            raise ValueError("needs the id of a heading after the #")
    source = docname_of(path, suffixes)
    if not isinstance(value, Text) or value.is_null:
        raise ValueError("needs a destination: a page, a URL, or the word gone")
    if not source or paths.is_outside(source) or SCHEME.match(path):
        raise ValueError("is not the path of a page inside the site")
    if "*" in path:
        raise ValueError("has a wildcard; to redirect a folder, write `old/: new/`")
    if SCHEME.match(value) and not _WEB_URL.fullmatch(value):
        raise ValueError("must lead to a page, or to an http or https URL")
    target, _, fragment = value.replace("\\", "/").partition("#")
    is_gone = value.lower() == GONE
    destination = None
    if not (is_gone or _WEB_URL.fullmatch(value)):
        destination = source if old_id and not target else docname_of(unquote(target), suffixes)
    leads_to_folder = destination is not None and value.endswith(("/", "\\"))
    if path.endswith("/") and not old_id and (is_gone or leads_to_folder):
        source, destination = f"{source}/", None if is_gone else f"{destination}/"
    return Redirect(
        source,
        destination,
        unquote(fragment),
        key.place,
        str(key),
        str(value),
        value.content_place,
        unquote(old_id),
    )


def foreign_redirects(
    tree: Tree, conf: Conf, root: str, suffixes: tuple[str, ...]
) -> Iterator[Redirect]:
    """What sphinx-reredirects and rediraffe serve."""
    # A wildcard matches only pages that still exist, and replaces them on purpose.
    yield from (r for r in _reredirects(tree, conf) if not _WILDCARD.search(r.source))
    stated = conf.get("rediraffe_redirects", dict, {})
    lines = _key_lines(tree, conf) if stated else {}
    pairs = [(a, b, Place(conf.path, lines.get(a, 1))) for a, b in stated.items()]
    file = paths.join(root, conf.get("rediraffe_redirects", str, ""))
    if tree.kind(file) == "file":
        for number, line in enumerate(tree.read_text(file).splitlines(), 1):
            words = [word.strip("\"'") for word in re.findall(r"\"[^\"]*\"|'[^']*'|\S+", line)]
            if len(words) == 2 and not line.lstrip().startswith("#"):
                pairs.append((words[0], words[1], Place(file, number)))
    for source, target, place in pairs:
        old, new = (docname_of(str(path), suffixes) for path in (source, target))
        # Under dirhtml a folder stands for its index page.
        is_page = any(tree.kind(paths.join(root, new + suffix)) for suffix in suffixes)
        if not (is_page or str(target).endswith(suffixes)) and tree.kind(paths.join(root, new)):
            new = paths.join(new, "index")
        yield Redirect(old, new, "", place, str(source), str(target))


def wildcard_loops(tree: Tree, conf: Conf, docnames: list[str]) -> Iterator[Finding]:
    """Each wildcard of sphinx-reredirects that replaces the page to which it leads."""
    by_page: dict[str, Redirect] = {}
    for redirect in _reredirects(tree, conf):  # a later entry wins
        for name in fnmatch.filter(docnames, redirect.source):
            url = Template(redirect.written_destination).safe_substitute(source=name)
            by_page[name] = redirect._replace(destination=_page_at_url(name, url.partition("#")[0]))
    reported = set()
    for start, first in by_page.items():
        trail, end = {start: None}, first.destination
        while end in by_page and end not in trail:
            trail[end], end = None, by_page[end].destination
        if end == start and _WILDCARD.search(first.source) and first.place not in reported:
            reported.add(first.place)
            message = (
                f"{first.source} matches {start} too, so this redirect never ends: "
                f"{' > '.join([*trail, start])}"
            )
            yield first.place.finding("redirect-loop", message, first.source)


def _reredirects(tree: Tree, conf: Conf) -> Iterator[Redirect]:
    stated = conf.get("redirects", dict, {})
    lines = _key_lines(tree, conf) if stated else {}
    for source, target in stated.items():
        if isinstance(source, str) and isinstance(target, str) and target:
            url, _, fragment = target.partition("#")
            place = Place(conf.path, lines.get(source, 1))
            name = source.removesuffix(".html").rstrip("/") or "index"
            yield Redirect(name, _page_at_url(name, url), fragment, place, source, target)


def _key_lines(tree: Tree, conf: Conf) -> dict[str, int]:
    return {
        literal.text: literal.place.line
        for literal in reversed(string_literals(tree, conf.path))
        if literal.name.endswith("redirects") and literal.steps == ("key",)
    }


def _page_at_url(source: str, url: str) -> str | None:
    """sphinx-reredirects copies its target into the page, so it is relative to the old URL."""
    if SCHEME.match(url) or url.startswith("/") or "$" in url or not url.endswith(".html"):
        return None
    name = paths.join(paths.parent(source), url).removesuffix(".html")
    return None if paths.is_outside(name) else name

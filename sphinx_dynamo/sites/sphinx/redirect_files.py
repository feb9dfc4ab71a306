"""Reads a Sphinx site's redirects: its own file, and the settings of two other extensions."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import SCHEME
from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.model.urls import Redirect
from sphinx_dynamo.parsing.conf import Conf, string_literals
from sphinx_dynamo.parsing.yaml.loader import Table, Text, load_yaml
from sphinx_dynamo.workspace.tree import Tree

GONE = "gone"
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
    redirects: dict[str, Redirect] = {}
    for key, value in table.items():
        assert isinstance(key, Text)
        source = docname_of(key.replace("\\", "/"), suffixes)
        if not isinstance(value, Text) or value.is_null:
            problem = f"{key} needs a destination: a page, a URL, or the word gone"
        elif (
            not source
            or paths.is_outside(source)
            or SCHEME.match(key)
            or ("#" in key and not key.endswith(suffixes))
        ):
            problem = f"{key} is not the path of a page inside the site"
        elif "*" in key:
            problem = f"{key} has a wildcard, which a static site cannot serve; list each page"
        elif SCHEME.match(value) and not _WEB_URL.fullmatch(value):
            problem = f"{key} must lead to a page, or to an http or https URL"
        elif source in redirects:
            problem = f"{key} has the same URL as line {redirects[source].place.line}"
        else:
            target, _, fragment = value.replace("\\", "/").partition("#")
            leaves = value.lower() == GONE or _WEB_URL.fullmatch(value)
            destination = None if leaves else docname_of(unquote(target), suffixes)
            redirects[source] = Redirect(
                source,
                destination,
                unquote(fragment),
                key.place,
                str(key),
                str(value),
                value.content_place,
            )
            continue
        problems.append(key.place.finding("yaml-invalid", problem, key))
    return list(redirects.values()), problems


def foreign_redirects(
    tree: Tree, conf: Conf, root: str, suffixes: tuple[str, ...]
) -> Iterator[Redirect]:
    """What sphinx-reredirects and rediraffe serve."""
    stated = conf.get("redirects", dict, {}), conf.get("rediraffe_redirects", dict, {})
    literals = string_literals(tree, conf.path) if any(stated) else []
    lines = {
        s.text: s.place.line
        for s in reversed(literals)
        if s.name.endswith("redirects") and s.steps == ("key",)
    }
    for source, target in stated[0].items():
        # A wildcard matches only pages that still exist, and replaces them on purpose.
        if isinstance(source, str) and isinstance(target, str) and target and "*" not in source:
            url, _, fragment = target.partition("#")
            place = Place(conf.path, lines.get(source, 1))
            name = source.removesuffix(".html")
            yield Redirect(name, _page_at_url(name, url), fragment, place, source, target)
    pairs = [(a, b, Place(conf.path, lines.get(a, 1))) for a, b in stated[1].items()]
    file = paths.join(root, conf.get("rediraffe_redirects", str, ""))
    if tree.kind(file) == "file":
        for number, line in enumerate(tree.read_text(file).splitlines(), 1):
            words = [word.strip("\"'") for word in re.findall(r"\"[^\"]*\"|'[^']*'|\S+", line)]
            if len(words) == 2 and not line.lstrip().startswith("#"):
                pairs.append((words[0], words[1], Place(file, number)))
    for source, target, place in pairs:
        names = (docname_of(str(path), suffixes) for path in (source, target))
        yield Redirect(next(names), next(names), "", place, str(source), str(target))


def _page_at_url(source: str, url: str) -> str | None:
    """sphinx-reredirects copies its target into the page, so it is relative to the old URL."""
    if SCHEME.match(url) or url.startswith("/") or "$" in url or not url.endswith(".html"):
        return None
    name = paths.join(paths.parent(source), url).removesuffix(".html")
    return None if paths.is_outside(name) else name

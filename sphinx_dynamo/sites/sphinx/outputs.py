"""The output of a Sphinx build: which URLs are its own, and what it holds besides pages."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Finding, InputError, Place
from sphinx_dynamo.parsing.conf import Conf
from sphinx_dynamo.sites.site import VERSION_SEGMENT, Origin, Site
from sphinx_dynamo.workspace.tree import Tree

INDEXES = ("genindex", "modindex", "py-modindex", "search")
_OUTPUT = re.compile(
    r"_(?:static|images|downloads|modules|sources)(?:/.*)?|objects\.inv|catalog\.json|sitemap\.xml"
    r"|llms(?:-full)?\.txt|(?:genindex(?:-\w+)?|\w+-(?:modindex|routingtable)|search)(?:\.html)?"
)


def own_prefix(base_url: str, url: str) -> str | None:
    base = base_url.partition("://")[2].rstrip("/") + "/"
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{base}" if len(base) > 1 and (rest + "/").startswith(base) else None


def output_path(path: str, prefix: str, base_url: str, origin: Origin, root: str) -> str | None:
    """The path in the output folder that a browser would ask for; None if it is outside."""
    if prefix:
        return paths.join("", path[len(prefix) :])
    if path.startswith("/"):
        base = urlsplit(base_url).path.rstrip("/") + "/"
        return paths.join("", path[len(base) :]) if path.startswith(base) else None
    page = paths.relative(origin.page or origin.file, root)
    url = paths.join(paths.parent(page), path)
    as_folder = paths.join(paths.without_suffix(page), path)
    if paths.is_outside(url) and is_built_in_output(as_folder):
        return as_folder
    return None if paths.is_outside(url) else url


def may_be_elsewhere(path: str) -> bool:
    """Whether a link that leaves the site may lead to a neighbour on the same host."""
    return path.endswith(".html") or (path.startswith("/") and not paths.suffix(path))


def is_other_version(url: str, tree: Tree, root: str) -> bool:
    first, *rest = url.split("/")
    is_version = VERSION_SEGMENT.fullmatch(first) or (
        rest
        and re.fullmatch("[a-z]{2}(?:[-_][A-Za-z]{2})?", first)
        and VERSION_SEGMENT.fullmatch(rest[0])
    )
    return bool(is_version) and not tree.kind(paths.join(root, first))


def is_built_in_output(url: str) -> bool:
    return _OUTPUT.fullmatch(url) is not None


def generated_folders(conf: Conf) -> Iterator[str]:
    """Where well-known extensions write pages, whether or not git ignores them."""
    if conf.has_extension("autoapi.extension"):
        yield conf.get("autoapi_root", str, "autoapi")
    if conf.has_extension("autodoc2"):
        yield conf.get("autodoc2_output_dir", str, "apidocs")
    for module in conf.get("apidoc_modules", (list, tuple), ()):
        if isinstance(module, dict) and isinstance(module.get("destination"), str):
            yield module["destination"]


def has_extra_file(site: Site, conf: Conf, url: str) -> bool:
    for folder in conf.strings("html_extra_path"):
        extra = paths.join(paths.parent(conf.path), folder)
        if site.tree.kind(paths.join(extra, url)) or site.is_generated(extra):
            return True
        if paths.name(extra) == url and site.tree.kind(extra) == "file":
            return True
    name, names_source = url.removesuffix(".html"), url.endswith((".md", ".rst"))
    return (
        name in conf.get("html_additional_pages", dict, {})
        or (
            conf.has_extension("ablog") and paths.is_under(name, conf.get("blog_path", str, "blog"))
        )
        or not (conf.knows("html_extra_path", "html_additional_pages") or names_source)
    )


def is_moved_static_file(site: Site, conf: Conf, url: str) -> bool:
    """Any other URL below `_static` may be a theme's file."""
    top, _, name = url.partition("/")
    folders = conf.strings("html_static_path") if top == "_static" else ()
    files = [paths.join(paths.parent(conf.path), f"{folder}/{name}") for folder in folders]
    return not any(map(site.tree.kind, files)) and any(map(site.project.history.trace, files))


def overwritten_pages(site: Site) -> Iterator[Finding]:
    for name in ("search", "genindex"):
        served = site.served(name)
        if served and served.page and not _is_placeholder(site.tree, served.page):
            message = f"Sphinx writes its own {name}.html over this page; give it another name"
            yield Place(served.page).finding("url-collision", message, name)


def _is_placeholder(tree: Tree, page: str) -> bool:
    """A page with only a title is the usual way to list one of Sphinx's own in a toctree."""
    try:
        text = tree.read_text(page)
    except InputError:
        return True
    prose = [line for line in text.splitlines() if line[:1].isalpha()]
    is_title_alone = len(prose) <= (not page.endswith(".md"))
    return is_title_alone or bool(re.search("(?i)placeholder|replace|overwrit|generated", text))

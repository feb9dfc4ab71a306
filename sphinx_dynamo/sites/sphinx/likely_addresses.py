"""Recognises a URL of a Sphinx site by its form, where no file states that address."""

import contextlib
import re

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.sites.pages import pages_of
from sphinx_dynamo.sites.sphinx.addresses import project_metadata, read_the_docs_file
from sphinx_dynamo.sites.sphinx.sources import SphinxSources
from sphinx_dynamo.workspace.cache import query, stored


def likely_prefix(site: SphinxSources, url: str) -> str | None:
    """The start of a URL that has the project's name, if the rest is a page that it has or had.

    Below a version, as in `/en/latest/`, any path counts: only documentation is published so.
    """
    pattern = _pattern(site)
    match = pattern and pattern.match(url)
    if not match:
        return None
    name = re.split("[?#]", url[match.end() :])[0].removesuffix(".html").rstrip("/")
    if match["version"]:
        return match[0] if name or "index" in pages_of(site).by_url else None
    if name in ("", "index"):
        return None  # it may be a page that leads to the versions
    if any(page in pages_of(site).by_url for page in (name, f"{name}/index")):
        return match[0]
    files = (paths.join(site.root, name + suffix) for suffix in site.suffixes)
    was_page = any(site.project.history.last_deleted(file) is not None for file in files)
    return match[0] if was_page else None


@query
def _pattern(site: SphinxSources) -> re.Pattern[str] | None:
    if not (names := _names(site)):
        return None
    hosting, name = site.project.hosting, f"(?:{'|'.join(map(re.escape, names))})"
    language = re.escape(site.conf.get("language", str, "en").replace("_", "-"))
    branch = re.escape(hosting.branch if hosting else "main")
    version = f"(?:{language}/)?(?:latest|{branch})/"
    hosts = (
        rf"(?:docs?\.{name}|{name}\.(?:readthedocs|github))\.[a-z]+/",
        rf"(?:docs?\.[\w-]+|[\w-]+\.(?:readthedocs|github))\.[a-z]+/(?:projects/)?{name}/",
        rf"(?:www\.)?{name}\.[a-z]+/(?:docs?/|(?={version}))",
    )
    return re.compile(rf"https?://(?:{'|'.join(hosts)})(?P<version>{version})?", re.I)


@stored
def _names(site: SphinxSources) -> list[str]:
    """What the project is called in a URL. Nothing, if another site may be the one published."""
    project, hosting = site.project, site.project.hosting
    if len(project.discover("conf.py", "docs.yml")) != 1 and not _is_on_read_the_docs(site):
        return []
    names = (project_metadata(project.tree)[0], paths.name(hosting.url) if hosting else "")
    slugs = {re.sub(r"[\W_]+", sign, name.lower()) for name in names for sign in ("-", "_", "")}
    return sorted(slugs - {"", "doc", "docs"})  # those stand in every project's address


def _is_on_read_the_docs(site: SphinxSources) -> bool:
    with contextlib.suppress(InputError):
        if file := read_the_docs_file(site.project.tree):
            return site.conf.path in site.project.tree.read_text(file)
    return False

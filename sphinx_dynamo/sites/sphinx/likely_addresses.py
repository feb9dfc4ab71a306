"""Recognises a URL of a Sphinx site by its form, where no file states that address."""

import contextlib
import re

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.sites.pages import pages_of
from sphinx_dynamo.sites.sphinx.addresses import is_only_site, project_metadata, read_the_docs_file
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
    is_page = any(page in pages_of(site).by_url for page in (name, paths.join(name, "index")))
    if not is_page and paths.join(site.root, name) in site.project.tree.folders:
        return None  # the start of a URL that goes on in the next line, more likely
    if not _is_the_published_site(site):  # then only its language can tell it from the others
        is_own = name not in ("", "index") and match["language"]
        return match[0] if is_own else None
    if match["version"]:
        return match[0]
    if name in ("", "index"):
        return None  # it may be a page that leads to the versions
    files = (paths.join(site.root, name + suffix) for suffix in site.suffixes)
    was_page = any(site.project.history.last_deleted(file) is not None for file in files)
    return match[0] if is_page or was_page else None


@query
def _pattern(site: SphinxSources) -> re.Pattern[str] | None:
    if not (names := _names(site)):
        return None
    hosting, name = site.project.hosting, f"(?:{'|'.join(map(re.escape, names))})"
    language = re.escape(site.conf.get("language", str, "en").replace("_", "-"))
    branch = re.escape(hosting.branch if hosting else "main")
    has_dev_folder = paths.join(site.root, "dev") in site.project.tree.folders
    version = f"(?:latest|stable|{branch}{'' if has_dev_folder else '|dev'})/"
    hosts = (
        rf"(?:docs?\.{name}|{name}\.(?:readthedocs(?:-hosted)?|github))\.[a-z]+/",
        rf"(?:docs?\.[\w-]+|[\w-]+\.(?:readthedocs|github))\.[a-z]+/(?:projects/)?{name}/",
        rf"(?:www\.|docs?\.)?{name}\.[\w.-]+/(?:docs?/|(?=(?:{language}/)?{version}))",
    )
    below = f"(?P<version>(?P<language>{language}/)?{version})?"
    return re.compile(rf"https?://(?:{'|'.join(hosts)}){below}", re.I)


@stored
def _names(site: SphinxSources) -> list[str]:
    """What the project is called in a URL."""
    project, hosting = site.project, site.project.hosting
    names = [project_metadata(project.tree)[0]]
    if hosting:
        names += [paths.name(hosting.url), "-".join(hosting.url.split("/")[-2:])]
    names += [re.sub(r"(?i)[-_.]docs?$", "", name) for name in names]
    slugs = {re.sub(r"[\W_]+", sign, name.lower()) for name in names for sign in ("-", "_", "")}
    return sorted(slugs - {"", "doc", "docs"})  # those stand in every project's address


@stored
def _is_the_published_site(site: SphinxSources) -> bool:
    """Whether it is the only site, or the one that Read the Docs builds."""
    if is_only_site(site):
        return True
    with contextlib.suppress(InputError):
        if file := read_the_docs_file(site.project.tree):
            return site.conf.path in site.project.tree.read_text(file)
    return False

"""The web addresses at which a Sphinx site is published."""

import contextlib
import re
from typing import NamedTuple
lazy import tomllib

from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.sites.sphinx.sources import SphinxSources
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.tree import Tree

_READ_THE_DOCS_FILES = (".readthedocs.yaml", ".readthedocs.yml")
_VERSION_AND_PAGE = re.compile(
    r"(?:/[a-z]{2}(?:[-_]\w{2})?/(?:latest|stable)\b.*|/[^/]*\.html?)?/*$"
)


class WebAddress(NamedTuple):
    start: str
    """The host without `www.`, and the path, ending in a slash."""
    stated_in: str = ""
    """The file from which it is inferred. Empty for `html_baseurl`, which is sure."""


@stored
def web_addresses(site: SphinxSources) -> list[WebAddress]:
    """The longest first. On Read the Docs, `/en/latest/` is built from the default branch."""
    tree, found = site.project.tree, []
    if site.base_url:
        found.append(WebAddress(_start(site.base_url)))
    elif is_only_site(site):
        name, url = project_metadata(tree)
        hosting = site.project.hosting
        if url and not (hosting and _start(url).startswith(_start(hosting.url))):
            found.append(WebAddress(_start(_VERSION_AND_PAGE.sub("", url, 1)), "pyproject.toml"))
        elif name and (file := read_the_docs_file(tree)):
            found.append(
                WebAddress(f"{re.sub(r'[\W_]+', '-', name.lower())}.readthedocs.io/", file)
            )
    if found and (file := read_the_docs_file(tree)) and found[0].start.count("/") == 1:
        language = site.conf.get("language", str, "en").lower().replace("_", "-")
        # Its dashboard may hold redirects that the repository does not show.
        found.insert(
            0, WebAddress(f"{found[0].start}{language}/latest/", found[0].stated_in or file)
        )
    return found


def address_of(site: SphinxSources, url: str) -> tuple[str, WebAddress] | None:
    """The address that a URL starts with: as the URL spells it, and as the site has it."""
    addresses = web_addresses(site)
    scheme, _, rest = url.partition("://")
    www = "www." if rest.startswith("www.") else ""
    for address in addresses:
        if (rest.removeprefix(www) + "/").startswith(address.start):
            return f"{scheme}://{www}{address.start}", address
    return None


def is_only_site(site: SphinxSources) -> bool:
    return len(site.project.discover("conf.py", "docs.yml")) == 1


def read_the_docs_file(tree: Tree) -> str | None:
    return next(filter(tree.is_listed, _READ_THE_DOCS_FILES), None)


def _start(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.").rstrip("/") + "/"


def project_metadata(tree: Tree) -> tuple[str, str]:
    """The project's name and the URL of its documentation, where `pyproject.toml` has them."""
    if tree.kind("pyproject.toml") == "file":
        with contextlib.suppress(
            InputError, tomllib.TOMLDecodeError, AttributeError, RecursionError
        ):
            data = tomllib.loads(tree.read_text("pyproject.toml"))
            project = data.get("project") or data.get("tool", {}).get("poetry", {})
            urls = {key.lower(): url for key, url in (project | project.get("urls", {})).items()}
            url = str(urls.get("documentation") or urls.get("docs") or "")
            return str(project.get("name", "")), url if url.startswith("http") else ""
    return "", ""

"""What the docstrings that a site may show say about its pages. The code is never imported."""

import contextlib
import re

from sphinx_dynamo.model.document import DOCSTRINGS
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.site_index import label_key
from sphinx_dynamo.project import is_fixture
from sphinx_dynamo.sites.sphinx.sources import SphinxSources, entry_words
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.tree import Tree

_AUTODOC = (
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "autoapi.extension",
    "numpydoc",
    "autodoc2",
    "sphinx_gallery.gen_gallery",
)
_DEFINITION = re.compile(r"\n(?: *+(?:class|def|async def) (\w++)|(?: {4})?(\w++) ?[:=])")


@stored
def python_files(site: SphinxSources) -> list[str]:
    """The files whose docstrings the site may show."""
    project = site.project
    may_show = site.conf.has_extension(*_AUTODOC) or not site.conf.knows("extensions")
    return [
        file
        for file in (project.tree.files_under("") if may_show else ())
        if file.endswith(".py") and not (is_fixture(file) or project.is_excluded(file))
    ]


@stored
def files_with_links(site: SphinxSources) -> list[str]:
    return [file for file in python_files(site) if site.project.document(file, DOCSTRINGS).links]


@stored
def possible_entries(site: SphinxSources) -> set[str]:
    """The words that a `toctree` or `autosummary` in a docstring may list."""
    return entry_words(_text_with_toctree(site.project.tree, file) for file in python_files(site))


def _text_with_toctree(tree: Tree, file: str) -> str:
    with contextlib.suppress(InputError):
        text = tree.read_text(file)
        return text if "toctree:" in text else ""
    return ""


@stored
def defined_names(site: SphinxSources) -> set[str]:
    """The modules, classes, functions and variables that the site may describe."""
    tree, files = site.project.tree, python_files(site)
    names = {name for file in files for name in file.removesuffix(".py").split("/")}
    return names.union(*(_names_in(tree, file) for file in files))


@stored
def _names_in(tree: Tree, file: str) -> set[str]:
    with contextlib.suppress(InputError):
        return {a or b for a, b in _DEFINITION.findall(tree.read_text(file))}
    return set()


@stored
def labels(site: SphinxSources) -> set[str]:
    """The labels in docstrings and in the text of example scripts."""
    documents = (site.project.document(file, DOCSTRINGS) for file in python_files(site))
    return {label_key(label) for document in documents for label in document.labels}

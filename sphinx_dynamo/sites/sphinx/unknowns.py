"""What the sources of a Sphinx site leave for a build to decide."""

import contextlib
import re
from collections.abc import Iterator
from functools import partial

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import MYST, NOTEBOOK, OBJECTS, OPAQUE, RST, Link, LinkKind
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.site_index import Excerpt, Origin, Unknowns, label_key
from sphinx_dynamo.model.unknown import Unknown, Unlikely
from sphinx_dynamo.parsing.documents import outline, scan_problems
from sphinx_dynamo.parsing.markup.front_matter import front_matter
from sphinx_dynamo.sites.includes import includes
from sphinx_dynamo.sites.pages import pages_of
from sphinx_dynamo.sites.sphinx import docstrings
from sphinx_dynamo.sites.sphinx.anchors import page_outline, unseen_ids
from sphinx_dynamo.sites.sphinx.build_steps import is_standard, unread_code
from sphinx_dynamo.sites.sphinx.outputs import INDEXES, generated_path, writes_pages
from sphinx_dynamo.sites.sphinx.sources import (
    PAGE_SETTINGS,
    SUFFIX_SETTINGS,
    SphinxSources,
    entry_words,
)
from sphinx_dynamo.workspace.cache import stored

_FILE_NAME = re.compile(r"/|\.(?:mdx?|rst|html?|txt|ya?ml|json|toml|png|svg|jpg|pdf|ipynb|py|sh)$")
_POSSIBLE_GLOB = re.compile(r"^[ \t]*+([\w./-]*+[*?\[][\w./*?\[\]!-]*+)[ \t\r]*+$", re.M)
_DESCRIBED = re.compile(
    r"(?:\w::|[`:]\{[\w:-]+\}) ++(.*\S)|^[ \t]*+(\w.{0,60}+)(?=\r?\n[ \t:]+\S)", re.M
)
"""The argument of a directive, or a term of a glossary."""
_POLICY_SETTINGS = ("dynamo_levels", "dynamo_ignore", "dynamo_exclude", "dynamo_baseline")
_NAVIGATION_SETTINGS = ("root_doc", "master_doc", "dynamo_unlisted", *PAGE_SETTINGS)
_REDIRECT_SETTINGS = ("redirects", "rediraffe_redirects", "dynamo_redirects", *PAGE_SETTINGS)


def unknowns(site: SphinxSources) -> Unknowns:
    conf = site.conf
    return Unknowns(
        path=partial(generated_path, site),
        name=partial(_unseen_name, site),
        listing=partial(_unseen_listing, site),
        references=partial(unseen_ids, site),
        code=partial(unread_code, site),
        navigation=_computed(site, *_NAVIGATION_SETTINGS),
        redirects=_computed(site, *_REDIRECT_SETTINGS),
        policy=_computed(site, *(name for name in _POLICY_SETTINGS if name in conf.unknown)),
    )


def _computed(site: SphinxSources, *settings: str) -> Unknown | None:
    name = next((name for name in settings if not site.conf.knows(name)), None)
    return Unknown(f"{site.conf.path} computes {name}", name) if name else None


def _unseen_name(site: SphinxSources, link: Link, name: str, origin: Origin) -> Unknown | None:
    kind, is_markdown = link.kind, link.kind in (LinkKind.LINK, LinkKind.DEFINITION)
    is_document = kind in (LinkKind.DOC, LinkKind.TOCTREE)
    if (is_document and ":" in name) or (kind == LinkKind.DOC and _borrows(site, "doc")):
        return Unknown("it may be a page of another project")
    if is_document:
        return _computed(site, *SUFFIX_SETTINGS)
    if is_markdown and ":" in name and _has_own_schemes(site, origin.page):
        return Unknown("the page's front matter sets url_schemes")
    if is_markdown and _FILE_NAME.search(re.split("[?#]", name)[0]):
        may_be_label = "/" not in name and lists_generated_pages(site)
        is_label = may_be_label and name.lower() in _generated_labels(site)
        return Unknown("it is a label of a generated page") if is_label else None
    if kind != LinkKind.REF and not (is_markdown or kind == LinkKind.ANY):
        return None
    if kind == LinkKind.REF:
        return _unseen_label(site, name)
    is_object = "-" not in name and _has_trait(site, OBJECTS)
    unknown = Unknown("it may name a documented object") if is_object else _unseen_label(site, name)
    # Authors nearly always mean a heading by `#name`, and a file or nothing by a plain word.
    is_word = name.isalpha() and not lists_generated_pages(site)
    is_plain = is_markdown and (link.target.startswith("#") or is_word)
    if unknown and is_plain and not (re.search("[.:]", name) or _is_defined(site, name)):
        return Unlikely(*unknown)
    return unknown


def _has_own_schemes(site: SphinxSources, page: str) -> bool:
    with contextlib.suppress(InputError):
        matter = front_matter(site.project.tree.read_bytes(page), page, "url_schemes")
        return "url_schemes" in matter.table("myst")
    return False


def _is_defined(site: SphinxSources, name: str) -> bool:
    """Whether the code, or a directive that only a build runs, has something of that name."""
    if label_key(name) in docstrings.labels(site) or name.lower() in _described_names(site):
        return True
    return name.isidentifier() and name in docstrings.defined_names(site)


@stored
def _described_names(site: SphinxSources) -> set[str]:
    lines = (a or b for _, text in _opaque_texts(site) for a, b in _DESCRIBED.findall(text))
    return {
        name
        for line in map(str.lower, lines)
        for name in (paths.name(line), *re.findall(r"[\w-]+", line))
    }


def _borrows(site: SphinxSources, kind: str) -> bool:
    """Whether intersphinx looks for a `doc` or `label` that has no project's name before it."""
    conf, setting = site.conf, "intersphinx_disabled_reftypes"
    disabled = conf.strings(setting) if setting in conf.names else ("std:doc",)
    return _has_intersphinx(site) and {"*", "std:*", f"std:{kind}"}.isdisjoint(disabled)


def _has_intersphinx(site: SphinxSources) -> bool:
    conf = site.conf
    is_named = any(name.startswith("intersphinx_") for name in conf.names)
    return is_named or conf.has_extension("sphinx.ext.intersphinx")


def _unseen_label(site: SphinxSources, label: str) -> Unknown | None:
    conf = site.conf
    if _borrows(site, "label") or (":" in label and _has_intersphinx(site)):
        return Unknown("it may be a label of another project")
    if computed := _computed(site, "extensions", "rst_epilog", "rst_prolog"):
        return computed
    # Sphinx's own extensions take their labels from docstrings alone, and those can be read.
    has_own_code = "setup" in conf.functions or not all(
        map(is_standard, conf.strings("extensions"))
    )
    if lists_generated_pages(site) and not conf.has_extension("sphinx.ext.autosummary"):
        return Unknown("it may be a label of a generated page")
    if not (_has_trait(site, OPAQUE) or lists_generated_pages(site) or writes_pages(conf)):
        return None
    if (
        has_own_code
        or conf.has_extension("sphinx.ext.autosectionlabel")
        or not docstrings.python_files(site)
    ):
        return Unknown("it may be a label in content that a build generates")
    return (
        Unknown("it is a label in a docstring")
        if label_key(label) in docstrings.labels(site)
        else None
    )


@stored
def _has_trait(site: SphinxSources, trait: str) -> bool:
    return any(trait in page_outline(site, page).traits for page in pages_of(site).urls)


@stored
def lists_generated_pages(site: SphinxSources) -> bool:
    pages = pages_of(site)
    for page in pages.urls:
        for file, link in site.scan(pages.tree.real(page), page).links:
            is_entry = link.kind in (LinkKind.TOCTREE, LinkKind.GLOB)
            if is_entry and link.target.lstrip("./") not in (*INDEXES, "self"):
                for route in site.routes(LinkKind.TOCTREE, link.target, Origin(file, page)):
                    files = route.candidates(link.target)
                    if not any(map(pages.at, files)) and any(
                        generated_path(site, f) for f in files
                    ):
                        return True
    return False


@stored
def labels_outside_pages(site: SphinxSources) -> set[str]:
    """The labels in docstrings, and in excluded files that a generated page may include."""
    tree, pages = site.project.tree, pages_of(site).urls
    files = tree.files_under(site.root) if lists_generated_pages(site) else []
    parts = (Excerpt(file, RST) for file in files if file.endswith(".rst") and file not in pages)
    labels = {label_key(label) for part in parts for label in outline(tree, part).labels}
    return labels | docstrings.labels(site)


@stored
def _generated_labels(site: SphinxSources) -> set[str]:
    """The labels of the git-ignored pages that an earlier build has left on disk."""
    tree = site.project.tree
    return {
        label.lower()
        for file in tree.files_on_disk(site.root)
        if file.endswith(".md") and not tree.is_listed(file)
        for label in outline(tree, Excerpt(file, MYST)).labels
    }


def _unseen_listing(site: SphinxSources, page: str) -> Unknown | None:
    if site.conf.has_extension("ablog"):
        return Unknown("it may be a blog post")
    name = paths.name(site.docname(page)).rpartition(".")[2]
    words, globs = _possible_entries(site)
    is_named = name in words or paths.name(page).lower() in _described_names(site)
    if is_named or paths.sphinx_pattern(globs).fullmatch(paths.without_suffix(page)):
        return Unknown("a directive that only a build runs may list it")
    return Unknown("a docstring may list it") if name in docstrings.possible_entries(site) else None


@stored
def _possible_entries(site: SphinxSources) -> tuple[set[str], tuple[str, ...]]:
    """The words, and the globs of paths without a suffix, that unknown directives may list."""
    texts = list(_opaque_texts(site))
    globs = (
        paths.join(site.root if glob.startswith("/") else paths.parent(page), glob.lstrip("/"))
        for page, text in texts
        if ":glob:" in text
        for glob in _POSSIBLE_GLOB.findall(text)
    )
    return entry_words({text for _, text in texts}), tuple(globs)


def _opaque_texts(site: SphinxSources) -> Iterator[tuple[str, str]]:
    tree = site.project.tree
    for page in pages_of(site).urls:
        if unseen_ids(site, page):
            for file, dialect, *_ in includes(site, tree.real(page), page).excerpts:
                if dialect != NOTEBOOK and not scan_problems(tree, file, dialect):
                    yield page, tree.read_text(file)

"""Which names that are no page or label here a build may still resolve."""

import re
from collections.abc import Iterator

from sphinx_dynamo.model.document import OBJECTS, OPAQUE, LinkKind
from sphinx_dynamo.parsing.conf import Conf
from sphinx_dynamo.sites.site import Site
from sphinx_dynamo.sites.sphinx.outlines import Outlines
from sphinx_dynamo.sites.sphinx.outputs import INDEXES
from sphinx_dynamo.sites.sphinx.sources import SUFFIX_SETTINGS

_FILE_NAME = re.compile(r"/|\.(?:mdx?|rst|html?|txt|ya?ml|json|toml|png|svg|jpg|pdf|ipynb|py|sh)$")
_GENERATORS = ("autoapi.extension", "sphinx.ext.apidoc", "autodoc2", "sphinx_gallery.gen_gallery")


def is_always_known(kind: str, name: str, conf: Conf) -> bool:
    """Sphinx's own indexes, and references that the site has told Sphinx to pass over."""
    if name.lstrip("/") in INDEXES or (kind == LinkKind.TOCTREE and name == "self"):
        return True
    types = {LinkKind.REF: ("std:ref", "ref"), LinkKind.DOC: ("std:doc", "doc")}.get(
        kind, ("myst", "any")
    )
    for setting, same in (("nitpick_ignore", str.__eq__), ("nitpick_ignore_regex", _matches)):
        for entry in conf.get(setting, (list, tuple, set), ()):
            match entry:
                case (str(ignored_type), str(target)):
                    if same(target, name) and any(same(ignored_type, t) for t in types):
                        return True
    return False


def _matches(pattern: str, text: str) -> bool:
    try:
        return re.fullmatch(pattern, text) is not None
    except re.error:
        return False


class UnseenNames:
    def __init__(self, site: Site, conf: Conf, outlines: Outlines) -> None:
        self._site, self._conf, self._outlines = site, conf, outlines

    def may_include(self, kind: str, name: str) -> bool:
        if kind == LinkKind.DOC and self._looks_up_docs_elsewhere():
            return True
        if kind in (LinkKind.DOC, LinkKind.TOCTREE):
            return ":" in name or not self._conf.knows(*SUFFIX_SETTINGS)
        if kind not in (LinkKind.REF, LinkKind.ANY, LinkKind.LINK, LinkKind.DEFINITION):
            return False
        if kind in (LinkKind.LINK, LinkKind.DEFINITION) and _FILE_NAME.search(name):
            may_be_label = "/" not in name and self._lists_generated_pages()
            return may_be_label and name.lower() in self._outlines.generated_labels()
        may_be_object = kind != LinkKind.REF and self._outlines.anywhere(OBJECTS)
        return (may_be_object and "-" not in name) or self._has_unseen_labels()

    def _looks_up_docs_elsewhere(self) -> bool:
        """By default intersphinx leaves a `:doc:` with no project's name alone."""
        disabled = self._conf.strings(setting := "intersphinx_disabled_reftypes")
        return setting in self._conf.names and {"*", "std:*", "std:doc"}.isdisjoint(disabled)

    def _has_unseen_labels(self) -> bool:
        conf = self._conf
        return (
            conf.has_extension("sphinx.ext.intersphinx", *_GENERATORS)
            or any(name.startswith("intersphinx_") for name in conf.names)
            or not conf.knows("extensions", "rst_epilog", "rst_prolog")
            or self._outlines.anywhere(OPAQUE)
            or self._lists_generated_pages()
        )

    def _lists_generated_pages(self) -> bool:
        site = self._site

        def unmatched_entries() -> Iterator[str]:
            for origin, link in (pair for page in site.readings() for pair in site.links(page)):
                is_entry = link.kind in (LinkKind.TOCTREE, LinkKind.GLOB)
                if is_entry and not site.is_always_known(link, link.target):
                    for route in site.routes(LinkKind.TOCTREE, link.target, origin):
                        candidates = route.candidates(link.target)
                        yield from () if any(map(site.page_at, candidates)) else candidates

        return site.once(
            "lists-generated", lambda: any(map(site.is_generated, unmatched_entries()))
        )

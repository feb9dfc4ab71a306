"""A Sphinx site as its running build knows it: the doctrees are the truth."""

import contextlib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.errors import NoUri
from sphinx.util import logging

from sphinx_dynamo.extension.state import PageRecord, project_of, records, site_root
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import ROLE_KINDS, Link, LinkKind, Use
from sphinx_dynamo.model.finding import Finding, Place
from sphinx_dynamo.model.urls import Listing
from sphinx_dynamo.parsing.conf import Conf
from sphinx_dynamo.sites.site import Anchors, Origin
from sphinx_dynamo.sites.sphinx import outputs
from sphinx_dynamo.sites.sphinx.site import SphinxSite

_LOOKED_UP_BY_SPHINX = (LinkKind.LINK, LinkKind.DEFINITION, *ROLE_KINDS)


class BuiltSite(SphinxSite):
    is_built = True

    def __init__(self, app: Sphinx) -> None:
        self.app, self.env = app, app.env
        project = project_of(app.env)
        values = {option.name: option.value for option in app.config}
        values["extensions"] = list(app.config.extensions)
        conf = Conf(paths.join(project.tree.path_of(app.confdir), "conf.py"), values)
        super().__init__(project, site_root(app.env), project.settings, conf)
        self._files: dict[str | None, str] = {}

    def problems(self) -> list[Finding]:
        problems, holders = super().problems(), dict[str, str]()
        for page, name in self.listings() if self.app.builder.name == "dirhtml" else ():
            holder = holders.setdefault(self.app.builder.get_target_uri(name), page)
            if holder != page:
                message = f"has the same URL as {holder} under dirhtml, so one of them is lost"
                problems.append(Place(page).finding("url-collision", message, holder))
        return problems

    def page_path(self, docname: str) -> str:
        """A generated page, whose source is elsewhere, has the path that its name implies."""
        source = self.env.doc2path(docname, False).as_posix()
        return paths.join(self.root, source if source.startswith(docname) else f"{docname}.md")

    def origin_of(self, docname: str) -> Origin:
        page = self.page_path(docname)
        return Origin(self.tree.real(page), page, self)

    def files_named(self, docname: str) -> list[str]:
        """MyST gives a document name to any source file, also one excluded or outside the site."""
        if docname in self.env.found_docs:
            return [self.page_path(docname)]
        stem = self.project.tree.path_of(self.env.srcdir / docname)
        return sorted(
            (stem + suffix for suffix in self.suffixes), key=lambda f: not self.tree.kind(f)
        )

    def file_of(self, source: str | None, origin: Origin) -> str | None:
        """The repository file behind a node's source; None for another project's docstring."""
        if source not in self._files:
            location = re.sub(r":docstring of .*", "", str(source))
            is_file = os.path.isfile(location)
            self._files[source] = (
                self.tree.real(self.project.tree.path_of(location)) if is_file else ""
            )
        file = self._files[source]
        if "docstring of " in str(source) and not self.tree.is_listed(file):
            return None
        return file if file and self.tree.kind(origin.file) else origin.file

    def record(self, page: str) -> PageRecord:
        return records(self.env).get(self.pages().get(page, "")) or PageRecord()

    def listings(self) -> list[Listing]:
        return self.once(
            "built", lambda: [Listing(self.page_path(n), n) for n in sorted(self.env.found_docs)]
        )

    def links(self, origin: Origin) -> Iterable[tuple[Origin, Link]]:
        return [(origin._replace(file=file), link) for file, link in self.record(origin.page).links]

    def may_include(self, origin: Origin) -> bool:
        return self.record(origin.page).may_include

    def uses(self, origin: Origin) -> list[Use]:
        return self.record(origin.page).uses

    def anchors(self, page: str) -> Anchors:
        def collect() -> Anchors:
            by_page = self.once("labels-by-page", self._labels_by_page)
            return Anchors(by_page.get(self.pages().get(page, ""), {}) | self.record(page).anchors)

        return self.once(f"built-anchors:{page}", collect)

    def _labels_by_page(self) -> dict[str, dict[str, str]]:
        pages: dict[str, dict[str, str]] = {}
        for name, (docname, label_id) in self.env.domains.standard_domain.anonlabels.items():
            pages.setdefault(docname, {})[name] = label_id
        return pages

    def label(self, name: str) -> tuple[str, str] | None:
        std, name = self.env.domains.standard_domain, " ".join(name.lower().split())
        docname, label_id, *_ = std.anonlabels.get(name) or std.labels.get(name) or ("", "")
        return (self.page_path(docname), label_id) if docname in self.env.found_docs else None

    def labels(self) -> Iterable[str]:
        return self.env.domains.standard_domain.anonlabels

    def may_know(self, link: Link, name: str, origin: Origin) -> bool:
        if self.is_always_known(link, name) or self._may_be_in_unloaded_inventory(link, name):
            return True
        if link.kind not in _LOOKED_UP_BY_SPHINX:
            return False
        with logging.suppress_logging(), contextlib.suppress(NoUri):
            return self._sphinx_resolves(link, name, self.pages().get(origin.page, ""))
        return True

    def _may_be_in_unloaded_inventory(self, link: Link, name: str) -> bool:
        """Another host's outage is no fault here. Sphinx warns of it, and of such references."""
        loaded = getattr(self.env, "intersphinx_named_inventory", {})
        unloaded = self.conf.get("intersphinx_mapping", dict, {}).keys() - loaded.keys()
        is_named = name.partition(":")[0] in unloaded and ":" in name
        return is_named or (bool(unloaded) and link.kind in (LinkKind.REF, LinkKind.ANY))

    def _sphinx_resolves(self, link: Link, name: str, docname: str) -> bool:
        """Ask the domains, then intersphinx and any other extension, as Sphinx itself would."""
        is_std = link.kind in (LinkKind.DOC, LinkKind.REF)
        text = nodes.inline(name, name)
        probe = addnodes.pending_xref(
            "",
            text,
            refdomain="std" if is_std else "",
            reftype=link.kind if is_std else "any",
            reftarget=name.lower() if link.kind == LinkKind.REF else name,
            refdoc=docname,
            refexplicit=True,
            **link.options,
        )
        for domain in () if is_std else self.env.domains.sorted():
            with contextlib.suppress(NotImplementedError):
                if domain.resolve_any_xref(self.env, docname, self.app.builder, name, probe, text):
                    return True
        answer = self.app.emit_firstresult(
            "missing-reference", self.env, probe, text, allowed_exceptions=(NoUri,)
        )
        return answer is not None

    def output_of(self, file: str) -> str | None:
        """Where Sphinx copies a static or extra file to."""
        for setting, prefix in (("html_static_path", "_static"), ("html_extra_path", "")):
            for folder in self._folders(setting):
                if paths.is_under(file, folder):
                    inside = paths.name(file) if file == folder else paths.relative(file, folder)
                    return paths.join(prefix, inside)
        return None

    def _folders(self, setting: str) -> list[str]:
        locations = (self.app.confdir / entry for entry in self.app.config[setting])
        return self.once(setting, lambda: [self.project.tree.path_of(at) for at in locations])

    def has_output(self, url: str) -> bool:
        theme: Any = getattr(self.app.builder, "theme", None)
        if not theme or not outputs.is_built_in_output(url):
            return super().has_output(url)
        top, _, name = url.partition("/")
        if top != "_static":
            return self._builds(top, name) or outputs.has_extra_file(self, self.conf, url)
        folders = [os.path.join(folder, "static") for folder in theme.get_theme_dirs()]
        folders += map(self.project.tree.absolute, self._folders("html_static_path"))
        return any(
            os.path.exists(os.path.join(folder, name + template))
            for folder in folders
            for template in ("", "_t", ".jinja")
        )

    def _builds(self, top: str, name: str) -> bool:
        """Whether this build has one of the files that some builds have."""
        env = self.env
        if top in ("_images", "_downloads"):
            copies = env.images if top == "_images" else env.dlfiles
            return any(Path(copy).as_posix() == name for _, copy in copies.values())
        if top == "_sources":
            return bool(self.page_at(paths.join(self.root, name.removesuffix(".txt"))))
        if top.startswith(("py-modindex", "modindex")):
            return bool(env.domains.python_domain.modules)
        maker = {"_modules": "viewcode", "llms": "llm", "sitemap": "sitemap"}.get(
            re.split("[.-]", top)[0]
        )
        return maker is None or any(maker in extension for extension in self.app.extensions)

    def navigation_roots(self) -> list[str]:
        return [self.page_path(self.app.config.root_doc)]

    def is_marked_apart(self, page: str) -> bool:
        docname = self.pages()[page]
        included = self.once("included", lambda: set().union(*self.env.included.values()))
        mark = self.env.metadata.get(docname, {}).get("orphan", "false")
        return docname in included or str(mark).lower() not in ("false", "no")

    def may_be_listed(self, page: str) -> bool:
        return False

    def may_be_linked(self, page: str) -> bool:
        return False

    def further_links(self, page: str) -> Iterable[str]:
        def pages_by_short_name() -> dict[str, list[tuple[str, str]]]:
            found: dict[str, list[tuple[str, str]]] = {}
            for domain in self.env.domains.sorted():
                for name, _, kind, docname, _, _ in domain.get_objects():
                    if kind not in ("doc", "label") and docname in self.env.found_docs:
                        found.setdefault(_short(name), []).append((name.lower(), docname))
            return found

        return [
            self.page_path(docname)
            for target in self.record(page).references
            for name, docname in self.once("objects", pages_by_short_name).get(_short(target), ())
            if name.endswith(target.lower().lstrip("."))
        ]


def _short(name: str) -> str:
    return re.split(r"[.:]", name.lower())[-1]


def built_site(app: Sphinx) -> BuiltSite:
    """One site serves a whole build; nothing asks for its pages until all are read."""
    return project_of(app.env).cache.once("built-site", lambda: BuiltSite(app))

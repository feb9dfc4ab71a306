"""What the running build writes besides pages: static files, copies and indexes."""

import os
import re
from pathlib import Path

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.urls import Served
from sphinx_dynamo.sites.sphinx import outputs
from sphinx_dynamo.workspace.cache import query
lazy from sphinx_dynamo.extension.links.built_site import BuiltSite


def output_of(site: BuiltSite, file: str) -> str | None:
    """Where Sphinx copies a static or extra file to."""
    for setting, prefix in (("html_static_path", "_static"), ("html_extra_path", "")):
        for folder in _folders(site, setting):
            if paths.is_under(file, folder):
                inside = paths.name(file) if file == folder else paths.relative(file, folder)
                return paths.join(prefix, inside)
    return None


@query
def _folders(site: BuiltSite, setting: str) -> list[str]:
    return [site.tree.path_of(site.app.confdir / entry) for entry in site.app.config[setting]]


def served(site: BuiltSite, url: str) -> Served | None:
    """Whether the build writes something other than a page at a path of its output."""
    theme = getattr(site.app.builder, "theme", None)
    if not theme or not outputs.is_built_in_output(url):
        return outputs.other_output(site.sources, url)
    top, _, name = url.partition("/")
    if top != "_static":
        return Served() if _builds(site, top, name) else outputs.extra_output(site.sources, url)
    folders = [os.path.join(folder, "static") for folder in theme.get_theme_dirs()]
    folders += map(site.tree.absolute, _folders(site, "html_static_path"))
    files = (os.path.join(folder, name + end) for folder in folders for end in ("", "_t", ".jinja"))
    return Served() if any(map(os.path.exists, files)) else None


def _builds(site: BuiltSite, top: str, name: str) -> bool:
    """Whether this build has one of the files that some builds have."""
    env = site.env
    if top in ("_images", "_downloads"):
        copies = env.images if top == "_images" else env.dlfiles
        return any(Path(copy).as_posix() == name for _, copy in copies.values())
    if top == "_sources":
        return bool(site.site_index().page_at(paths.join(site.root, name.removesuffix(".txt"))))
    if top.startswith(("py-modindex", "modindex")):
        return bool(env.domains.python_domain.modules)
    maker = {"_modules": "viewcode", "llms": "llm", "sitemap": "sitemap"}.get(
        re.split("[.-]", top)[0]
    )
    return maker is None or any(maker in extension for extension in site.app.extensions)

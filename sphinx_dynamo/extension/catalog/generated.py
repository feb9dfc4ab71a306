"""Generated pages: documents of the site whose one-line sources lie in the build's own folder."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.builders.text import TextBuilder
from sphinx.environment import BuildEnvironment
from sphinx.project import Project as Sources

from sphinx_dynamo.catalog.pages import GeneratedPage, Page, generated_path, plan_site
from sphinx_dynamo.extension.state import project_of, site_root
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.parsing.conf import Conf
from sphinx_dynamo.sites.sphinx.sources import SphinxSources

_STUBS = {"restructuredtext": ".. {}:: {}\n", "markdown": "```{{{}}} {}\n```\n"}


class Layout(NamedTuple):
    """Where the site shows its catalog. It is known before Sphinx reads any page."""

    pages: frozendict[str, Page] = frozendict()
    """By the path of the entry's file."""
    generated: frozendict[str, GeneratedPage] = frozendict()
    """By document name, in the order of the navigation."""
    uses: frozendict[str, tuple[Use, ...]] = frozendict()
    """This product's directives on each of the author's pages."""


class SourcesWithRecipes(Sources):
    """Sphinx's list of documents, with the generated pages added to those on disk."""

    def __init__(self, env: BuildEnvironment, folder: Path) -> None:
        super().__init__(env.srcdir, env.config.source_suffix)
        self.restore(env.project)
        self._env, self.folder = env, folder
        parsers = env.config.source_suffix.items()
        self.suffix, parser = next(pair for pair in parsers if pair[1] in _STUBS)
        self._template = _STUBS[parser]
        self.layout = Layout()

    def discover(
        self, exclude_paths: Iterable[str] = (), include_paths: Iterable[str] = ("**",)
    ) -> set[str]:
        self.layout = Layout()
        super().discover(exclude_paths, include_paths)
        env = self._env
        project, root = project_of(env), site_root(env)
        pages = [project.disk.path_of(self.doc2path(name, True)) for name in sorted(self.docnames)]
        uses = _scan_uses(env, pages)
        every_use = [use for own in uses.values() for use in own]
        plan = plan_site(project, root, project.settings.recipe_pages, every_use, pages)
        self.layout = Layout(frozendict(plan.pages), frozendict(plan.generated), frozendict(uses))
        for docname, page in self.layout.generated.items():
            stub, text = self.stub(docname), self._template.format(page.directive, page.entry_id)
            if not stub.is_file() or stub.read_text(encoding="utf-8") != text:
                stub.parent.mkdir(parents=True, exist_ok=True)
                stub.write_text(text, encoding="utf-8")
        self.docnames.update(self.layout.generated)
        return self.docnames

    def doc2path(self, docname: str, absolute: bool) -> Path:  # type: ignore[override]
        if docname not in self.layout.generated:
            return super().doc2path(docname, absolute)
        # Sphinx 9 gives other extensions a subclass of Path that also acts as a string.
        return type(self.srcdir)(self.stub(docname) if absolute else generated_path("", docname))

    def stub(self, docname: str) -> Path:
        return Path(self.folder, docname + self.suffix)


def _scan_uses(env: BuildEnvironment, pages: list[str]) -> dict[str, tuple[Use, ...]]:
    """This product's directives on each page that has any, with those of its included files."""
    project = project_of(env)
    conf = Conf("", {"source_suffix": dict(env.config.source_suffix)})
    site = SphinxSources(project, site_root(env), conf, project.settings)
    found = {page: site.scan(project.tree.real(page), page).uses for page in pages}
    return {page: tuple(uses) for page, uses in found.items() if uses}


def site_plan(env: BuildEnvironment) -> Layout:
    return env.project.layout if isinstance(env.project, SourcesWithRecipes) else Layout()


def add_generated_pages(app: Sphinx, folder: Path) -> None:
    app.project = app.env.project = SourcesWithRecipes(app.env, folder)
    # Sphinx asks which outputs are missing before it looks for documents again.
    app.env.find_files(app.config, app.builder)
    _remove_stale_output(app, folder)
    app.connect("env-get-outdated", _pages_with_another_source)
    app.connect("html-page-context", _hide_source_links, priority=100)


def _pages_with_another_source(app: Sphinx, env: BuildEnvironment, *_: object) -> set[str]:
    """Pages that were generated and are now the author's, or the reverse. File times miss that."""
    before: set[str] = vars(env).get("dynamo_generated", set())
    now = vars(env)["dynamo_generated"] = set(site_plan(env).generated)
    return (before ^ now) & env.all_docs.keys()


def _remove_stale_output(app: Sphinx, folder: Path) -> None:
    """Sphinx leaves a removed page's output. The stubs stay, as the record for other builders."""
    builder = app.builder
    for stub in filter(Path.is_file, folder.rglob("*")):
        docname = os.path.splitext(stub.relative_to(folder).as_posix())[0]
        if docname not in app.env.found_docs:
            if isinstance(builder, StandaloneHTMLBuilder):
                builder.get_output_path(docname).unlink(missing_ok=True)
            elif isinstance(builder, TextBuilder):
                Path(app.outdir, docname + builder.out_suffix).unlink(missing_ok=True)


def _hide_source_links(
    app: Sphinx, page: str, _: str, context: dict[str, object], *__: object
) -> None:
    """Themes would offer to show and to edit a file that the repository does not have."""
    if page in site_plan(app.env).generated:
        context.update(sourcename="", page_source_suffix="", theme_use_edit_page_button=False)

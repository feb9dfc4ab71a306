"""Connects the catalog to Sphinx. A site without one imports no more than this."""

from collections.abc import Iterable
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
lazy import sphinx_copybutton  # type: ignore[import-untyped]

from sphinx_dynamo.catalog.format.discovery import has_catalog
from sphinx_dynamo.extension.catalog.directives import (
    Recipe,
    RecipeBenchmark,
    RecipeCatalog,
    RecipeMatrix,
    RecipeRole,
    RecipeWhen,
)
from sphinx_dynamo.extension.catalog.elements import setup_elements
from sphinx_dynamo.extension.state import project_of, records
from sphinx_dynamo.extension.view_directive import add_assets
lazy from sphinx_dynamo.extension.catalog.export import write_export
lazy from sphinx_dynamo.extension.catalog.generated import add_generated_pages
lazy from sphinx_dynamo.extension.catalog.incremental import (
    outdated_pages,
    pages_with_stale_sidebars,
    remember_pages,
)

_STUB_FOLDER = "dynamo-recipes"
_DIRECTIVES = (RecipeCatalog, Recipe, RecipeBenchmark, RecipeMatrix, RecipeWhen)
_STATIC = Path(__file__).with_name("static")


def _pages_with_catalog_uses(env: BuildEnvironment) -> list[str]:
    return [
        docname
        for docname, record in records(env).items()
        if docname in env.found_docs and any("recipe" in use.name for use in record.uses)
    ]


def _builder_inited(app: Sphinx) -> None:
    stubs = Path(app.doctreedir, _STUB_FOLDER)
    if has_catalog(project_of(app.env)) or stubs.exists():
        add_generated_pages(app, stubs)
        app.connect("env-updated", lambda app, _: pages_with_stale_sidebars(app))
        if _is_web_site(app) and "sphinx_copybutton" not in app.extensions:
            _add_copy_buttons(app)


def _add_copy_buttons(app: Sphinx) -> None:
    """Only on the catalog's commands. A site that lists the extension itself keeps its choices."""
    app.setup_extension("sphinx_copybutton")
    app.config.copybutton_selector = ".dynamo-step div.highlight pre"
    # Whether there is a catalog is known only now, after the events that run these two.
    sphinx_copybutton.add_to_context(app, app.config)
    sphinx_copybutton.scb_static_path(app)


def _is_web_site(app: Sphinx) -> bool:
    return app.builder.format == "html" and app.builder.name != "epub"


def _env_get_outdated(
    app: Sphinx, env: BuildEnvironment, added: set[str], changed: set[str], removed: set[str]
) -> Iterable[str]:
    if not (docnames := _pages_with_catalog_uses(env)):
        return ()
    return outdated_pages(env, docnames, added | changed)


def _env_updated(app: Sphinx, env: BuildEnvironment) -> None:
    if docnames := _pages_with_catalog_uses(env):
        remember_pages(env, docnames)


def _build_finished(app: Sphinx, error: Exception | None) -> None:
    is_site = _is_web_site(app)
    if (
        is_site
        and not error
        and _pages_with_catalog_uses(app.env)
        and has_catalog(project_of(app.env))
    ):
        write_export(app)


def setup_catalog(app: Sphinx) -> None:
    for directive in _DIRECTIVES:
        app.add_directive(directive.use_name, directive)
    app.add_role("recipe", RecipeRole())
    setup_elements(app)
    add_assets(app, [d.use_name for d in _DIRECTIVES], _STATIC / "dynamo-catalog.css")
    with_tables = [RecipeCatalog.use_name, Recipe.use_name, RecipeBenchmark.use_name]
    add_assets(app, with_tables, _STATIC / "dynamo-controls.js")
    add_assets(
        app, [RecipeCatalog.use_name], _STATIC / "dynamo-search.js", _STATIC / "dynamo-finder.js"
    )
    add_assets(app, [Recipe.use_name], _STATIC / "dynamo-picker.js")
    app.connect("builder-inited", _builder_inited, priority=950)
    app.connect("env-get-outdated", _env_get_outdated)
    app.connect("env-updated", _env_updated)
    app.connect("build-finished", _build_finished)

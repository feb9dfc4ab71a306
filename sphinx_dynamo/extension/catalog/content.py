"""What each use shows. A page is read again exactly when that differs from the last build."""

import json
from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from sphinx_dynamo.catalog.format.entries import Entry, Target
from sphinx_dynamo.catalog.format.loading import catalog_near
from sphinx_dynamo.catalog.pages import generated_path
from sphinx_dynamo.catalog.uses import OPTIONS, ROLE, catalog_of, condition
from sphinx_dynamo.catalog.views.directives import catalog_view, recipe_link
from sphinx_dynamo.catalog.views.export import export
from sphinx_dynamo.catalog.views.grid import grid_axes, recipe_grid
from sphinx_dynamo.extension.catalog.generated import site_plan, uses_on
from sphinx_dynamo.extension.state import project_of, records, site_root
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.views.blocks import Block, Inline, Section


class Scope(NamedTuple):
    """The targets that a `recipe-when` is for."""

    recipe: str
    anchors: tuple[str, ...]
    words: str


class Content(NamedTuple):
    blocks: tuple[Block, ...] = ()
    inline: Inline = ()
    scope: Scope | None = None
    listed: tuple[str, ...] = ()
    """The generated pages that it puts in the navigation."""


def placed(env: BuildEnvironment, docname: str, use: Use) -> Use:
    """On a generated page, the use as that page's links name it, not as the stub's."""
    if docname not in site_plan(env).generated:
        return use
    path = generated_path(site_root(env), docname)
    return use._replace(path=path, page=path, line=1, column=1)


def content(env: BuildEnvironment, docname: str, use: Use) -> Content:
    """Nothing, for a bad use."""
    try:
        return _content(env, docname, use)
    except InputError:
        return Content()


def _content(env: BuildEnvironment, docname: str, use: Use) -> Content:
    project, plan = project_of(env), site_plan(env)
    catalog = catalog_of(project, use)
    if use.name == ROLE:
        return Content(inline=(recipe_link(project, use, plan.pages),))
    if use.name == "recipe-when":
        recipe, targets, words = condition(catalog, use, uses_on(env, use.page))
        return Content(scope=Scope(recipe.id, tuple(target.anchor for target in targets), words))
    blocks = catalog_view(project, use, plan.pages)
    if docname in plan.generated:
        shelf = catalog.recipes if use.name == "recipe" else catalog.benchmarks
        return Content((Section(shelf.active[use.argument].title, blocks),))
    lines = [other.line for other in uses_on(env, use.page) if other.name == "recipe-catalog"]
    if use.name != "recipe-catalog" or use.line in lines[1:]:
        return Content(blocks)
    listed = (name for name, page in plan.generated.items() if page.landing_page == use.page)
    return Content(blocks, listed=tuple(listed))


def _digest(env: BuildEnvironment, docname: str) -> str:
    digest = blake2b(digest_size=16)
    for use in records(env)[docname].uses:
        if use.name in OPTIONS:
            digest.update(ascii(content(env, docname, use)).encode())
        elif use.name == "recipe-matrix":
            digest.update(_grid_text(env, use).encode())
    return digest.hexdigest()


def _grid_text(env: BuildEnvironment, use: Use) -> str:
    project = project_of(env)
    try:
        axes = grid_axes(project, use)
    except InputError:
        return ""
    return ascii(recipe_grid(project, *axes, site_root(env), site_plan(env).pages))


def _stored(env: BuildEnvironment, inputs: object, compute: Callable[[], Any]) -> Any:
    """The cache notes the files that are read; the site's plan and `inputs` go in the name."""
    key = blake2b(ascii((site_plan(env), inputs)).encode(), digest_size=16).hexdigest()
    return project_of(env).cache.stored(f"catalog-site:{key}", compute)


def _current_digests(env: BuildEnvironment, docnames: list[str]) -> dict[str, str]:
    uses = {name: records(env)[name].uses for name in sorted(docnames)}
    scanned = [uses_on(env, own[0].page) for own in uses.values()]
    return dict(_stored(env, (uses, scanned), lambda: {name: _digest(env, name) for name in uses}))


def _digests(env: BuildEnvironment) -> dict[str, str]:
    digests: dict[str, str] = vars(env).setdefault("dynamo_catalog_digests", {})
    return digests


def outdated_pages(env: BuildEnvironment, docnames: list[str], edited: set[str]) -> list[str]:
    """The pages, besides the edited ones, that would show something else now."""
    digests = _digests(env)
    current = _current_digests(env, [name for name in docnames if name not in edited])
    outdated = [name for name, digest in current.items() if digests.get(name) != digest]
    digests.clear()
    digests.update(current)
    return outdated


def remember_pages(env: BuildEnvironment, docnames: list[str]) -> None:
    """Note what the pages that were just read show."""
    digests = _digests(env)
    digests.update(_current_digests(env, [name for name in docnames if name not in digests]))


def write_export(app: Sphinx) -> None:
    env = app.env
    project, root, plan = project_of(env), site_root(env), site_plan(env)

    def url(entry: Entry, target: Target | None) -> str | None:
        page = plan.pages.get(entry.path)
        if page is None:
            return None
        address = app.builder.get_target_uri(paths.without_suffix(paths.relative(page.path, root)))
        if target and page.has_targets:
            return f"{address.partition('#')[0]}#{target.anchor}"
        return address

    def as_json() -> str:
        data = export(project, catalog_near(project, root), url)
        return json.dumps(data, ensure_ascii=False) + "\n"

    text = _stored(env, app.builder.get_target_uri("any/page"), as_json)
    Path(app.outdir, "catalog.json").write_text(text, encoding="utf-8")

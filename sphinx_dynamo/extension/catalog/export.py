"""Writes `catalog.json` into an HTML build."""

from pathlib import Path

from sphinx.application import Sphinx

from sphinx_dynamo.catalog.views.export import catalog_json
from sphinx_dynamo.extension.catalog.generated import site_plan
from sphinx_dynamo.extension.state import project_of, site_root
from sphinx_dynamo.model import paths


def write_export(app: Sphinx) -> None:
    root = site_root(app.env)

    def url(path: str) -> str:
        return app.builder.get_target_uri(paths.without_suffix(paths.relative(path, root)))

    pages = site_plan(app.env).pages.items()
    urls = frozendict({entry: page._replace(path=url(page.path)) for entry, page in pages})
    text = catalog_json(project_of(app.env), root, urls)
    Path(app.outdir, "catalog.json").write_text(text, encoding="utf-8")

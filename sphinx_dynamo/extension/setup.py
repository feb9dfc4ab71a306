"""Connects every part of the extension to Sphinx."""

from sphinx.application import Sphinx
from sphinx.config import Config

from sphinx_dynamo.extension.catalog.setup import setup_catalog
from sphinx_dynamo.extension.configuration import setup_configuration
from sphinx_dynamo.extension.links.checking import setup_checking
from sphinx_dynamo.extension.links.heading_redirects import setup_heading_redirects
from sphinx_dynamo.extension.links.reading import setup_reading
from sphinx_dynamo.extension.matrix.setup import setup_matrix
from sphinx_dynamo.extension.state import setup_state
from sphinx_dynamo.extension.translation import setup_translation
from sphinx_dynamo.sites.sphinx.sources import MARKDOWN_EXTENSIONS


def setup_extension(app: Sphinx) -> None:
    # Only one extension may claim `.md` files.
    if not {*app.config.extensions, *app.extensions} & (set(MARKDOWN_EXTENSIONS) - {"myst_parser"}):
        app.setup_extension("myst_parser")
    app.setup_extension("sphinx_design")
    setup_configuration(app)
    setup_state(app)
    setup_reading(app)
    setup_checking(app)
    setup_heading_redirects(app)
    setup_catalog(app)
    setup_matrix(app)
    setup_translation(app)
    app.connect("config-inited", _show_alerts_as_notes)


def _show_alerts_as_notes(app: Sphinx, config: Config) -> None:
    """A page reads alike on GitHub and on the site, where `> [!NOTE]` would be a quotation."""
    enabled = getattr(config, "myst_enable_extensions", None)
    if isinstance(enabled, set | frozenset | list | tuple):
        config.myst_enable_extensions = {*enabled, "alert"}

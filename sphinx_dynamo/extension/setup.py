"""Connects every part of the extension to Sphinx."""

from sphinx.application import Sphinx

from sphinx_dynamo.extension.catalog.setup import setup_catalog
from sphinx_dynamo.extension.configuration import setup_configuration
from sphinx_dynamo.extension.matrix.setup import setup_matrix
from sphinx_dynamo.extension.state import setup_state


def setup_extension(app: Sphinx) -> None:
    if "myst_nb" not in app.config.extensions:  # it sets MyST up itself, and refuses a second go
        app.setup_extension("myst_parser")
    app.setup_extension("sphinx_design")
    setup_configuration(app)
    setup_state(app)
    setup_catalog(app)
    setup_matrix(app)

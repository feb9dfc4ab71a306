"""Docs integrity for Sphinx and Fern sites: a Sphinx extension and a command line."""

lazy from sphinx.application import Sphinx
lazy from sphinx.util.typing import ExtensionMetadata

lazy from sphinx_dynamo.extension.setup import setup_extension

__version__ = "0.2.0"


def setup(app: Sphinx) -> ExtensionMetadata:
    setup_extension(app)
    return {
        "version": __version__,
        "env_version": 5,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }

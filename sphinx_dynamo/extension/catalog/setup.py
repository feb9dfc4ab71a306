from sphinx.application import Sphinx


def setup_catalog(app: Sphinx) -> None:
    pass

from sphinx.application import Sphinx


def setup_matrix(app: Sphinx) -> None:
    pass

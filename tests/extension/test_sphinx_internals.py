"""What we rely on that Sphinx and docutils do not promise."""

import ast
import io
import logging
from pathlib import Path
from types import SimpleNamespace

import pytest
from docutils import nodes
from sphinx.config import Config
from sphinx.directives.other import TocTree
from sphinx.util import logging as sphinx_logging
from sphinx.util.docutils import docutils_namespace, register_directive

import sphinx_dynamo
from sphinx_dynamo.extension import sphinx_internals
from sphinx_dynamo.model.finding import Place


@pytest.fixture
def warn(monkeypatch):
    """Logs a warning through Sphinx's handlers, and returns what a filter of ours saw."""
    logger, seen = logging.getLogger("sphinx"), []
    monkeypatch.setattr(logger, "handlers", [])
    app = SimpleNamespace(verbosity=0, messagelog=[], _warncount=0, _exception_on_warning=False)
    sphinx_logging.setup(app, io.StringIO(), io.StringIO())
    sphinx_internals.filter_warnings_first(seen.append)

    def log(module, **details):
        sphinx_logging.getLogger(module).warning("text", **details)
        assert app._warncount == 0  # a dropped warning does not count for -W
        return seen.pop()

    return log


def test_unregistered_values():
    config = Config({"project": "Widgets", "dynamo_typo": 1})
    assert sphinx_internals.unregistered_values(config) == {"dynamo_typo": 1}


def test_registered_directive():
    with docutils_namespace():
        register_directive("toctree", TocTree)
        assert sphinx_internals.registered_directive("toctree") is TocTree


def test_is_logged_by_sphinx(warn):
    assert sphinx_internals.is_logged_by_sphinx(warn("sphinx.project"))
    assert not sphinx_internals.is_logged_by_sphinx(warn("sphinx_design"))


def test_warning_type(warn):
    assert sphinx_internals.warning_type(warn("a", type="toc", subtype="x")) == "toc.x"


def test_warning_location(warn):
    node = nodes.paragraph()
    node.source, node.line = str(Path("a.md").absolute()), 3
    for location, text in ((node, f"{node.source}:3"), (("a", 3), "a"), ("a", "a"), (None, "")):
        assert sphinx_internals.warning_location(warn("a", location=location)) == text


def test_no_other_module_uses_a_private_name():
    def private_names(file):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and not node.module.startswith("sphinx_dynamo"):
                yield from (*node.module.split("."), *(alias.name for alias in node.names))
            elif isinstance(node, ast.Attribute) and "extension" in file.parts:
                is_ours = ast.unparse(node.value) == "self" or hasattr(Place, node.attr)
                yield "" if is_ours else node.attr

    files = Path(sphinx_dynamo.__file__).parent.rglob("*.py")
    assert [
        (file.name, name)
        for file in files
        for name in private_names(file)
        if name.startswith("_") and not name.endswith("__") and file.stem != "sphinx_internals"
    ] == []

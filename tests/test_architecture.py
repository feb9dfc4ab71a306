import ast
from graphlib import TopologicalSorter
from pathlib import Path

import sphinx_dynamo

PACKAGE = Path(sphinx_dynamo.__file__).parent


def imports():
    """Each module with all that it imports, at its top or inside a function."""
    for file in PACKAGE.rglob("*.py"):
        names = set()
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        if file != PACKAGE / "__init__.py":  # Sphinx's entry point
            yield ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts), names


def test_only_the_extension_imports_sphinx():
    fronts = ("sphinx.", "sphinx_design.", "sphinx_dynamo.extension.")
    offenders = [
        (module, name)
        for module, names in imports()
        for name in names
        if f"{name}.".startswith(fronts) and not module.startswith("sphinx_dynamo.extension.")
    ]
    assert offenders == []


def no_module_or_folder_imports_in_a_circle():
    modules = dict(imports())
    folders = {}
    for module, names in modules.items():
        own = module.split(".")[1]
        used = {name.split(".")[1] for name in names if name.startswith("sphinx_dynamo.")}
        folders.setdefault(own, set()).update(used - {own})
    for graph in (modules, folders):
        assert set(TopologicalSorter(graph).static_order()) >= graph.keys()

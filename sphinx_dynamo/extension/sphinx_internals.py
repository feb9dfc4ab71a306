"""Every use of a private or undocumented part of Sphinx, docutils or MyST.

Each has a test in tests/extension/test_sphinx_internals.py, which an upgrade may break.
"""

import logging
from typing import Any

from docutils import nodes
from docutils.parsers.rst import Directive, directives
from docutils.parsers.rst.languages import en
from docutils.utils import new_document
from sphinx.config import Config
from sphinx.util.logging import NAMESPACE, get_node_location


def unregistered_values(config: Config) -> dict[str, Any]:
    """The names in `conf.py` that no extension declares, such as a misspelt setting."""
    return {name: value for name, value in config._raw_config.items() if name not in config}


def registered_directive(name: str) -> type[Directive] | None:
    """The class that a directive's name stands for now."""
    return directives.directive(name, en, new_document(""))[0]  # type: ignore[arg-type]


def filter_warnings_first(log_filter: logging.Filter) -> None:
    """Install a filter ahead of the one that counts warnings for `-W`."""
    for handler in logging.getLogger(NAMESPACE).handlers:
        if handler.level >= logging.WARNING:
            handler.filters.insert(0, log_filter)


def is_logged_by_sphinx(record: logging.LogRecord) -> bool:
    """Whether Sphinx itself logged a record, for docutils or MyST too, and not an extension."""
    return record.name.startswith(f"{NAMESPACE}.sphinx.")


def warning_type(record: logging.LogRecord) -> str:
    """A warning's name as `suppress_warnings` spells it, such as `toc.circular`."""
    return ".".join(filter(None, (getattr(record, "type", ""), getattr(record, "subtype", ""))))


def warning_location(record: logging.LogRecord) -> str:
    """The path or document name that a warning points at, perhaps followed by `:LINE`."""
    location = getattr(record, "location", None)
    if isinstance(location, nodes.Node):
        return get_node_location(location) or ""
    return str((location[0] if isinstance(location, tuple) else location) or "")

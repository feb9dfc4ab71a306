"""What `server` and `check --watch` share."""

import gc
from importlib.util import find_spec

from sphinx_dynamo.model.finding import UsageError


def prepare_to_stay(command: str, *libraries: str) -> None:
    """Require the extra, and switch on the garbage collector, which short commands do without."""
    if not all(map(find_spec, libraries)):
        raise UsageError(f"{command} needs an extra: pip install 'sphinx-dynamo[editor]'")
    gc.enable()

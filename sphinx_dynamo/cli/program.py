"""The `sphinx-dynamo` process. It is short and keeps most of its memory, so it never tidies up."""

import contextlib
import gc
import os
import sys
from typing import NoReturn

from sphinx_dynamo.workspace.git import Git
lazy from sphinx_dynamo.cli.main import main


def program() -> NoReturn:
    gc.disable()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them is slow
    git = Git.find(".")  # it lists the files while the rest of the code loads
    status = main(sys.argv[1:], git)
    with contextlib.suppress(OSError):  # what was printed before a failure
        sys.stdout.flush()
    os._exit(status)

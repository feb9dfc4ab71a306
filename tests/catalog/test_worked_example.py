"""The manual's catalog for a speech toolkit does what the page says."""

import re
import shlex
from html import unescape

from repos import CONF
from test_manual import DOCS, blocks


def test_the_worked_example(repo):
    repo.write({"docs/conf.py": CONF, "docs/index.md": "# Home\n"})
    for name, language, text in blocks(DOCS / "catalog-example.md"):
        if name:
            repo.write({name: text})
        elif language == "console":
            command, _, output = text.partition("\n")
            assert repo.run(*shlex.split(command)[2:]).out == output
    build = repo.build()
    lark, accents = (
        unescape(re.sub("<[^>]+>", "", build.read(f"recipes/{name}.html")))
        for name in ("lark", "accents")
    )
    assert "bash scripts/serve.sh" in lark and "localhost:9000/v1/chat" in lark
    assert "lark train --config train/accents.yaml --gpus 8" in accents

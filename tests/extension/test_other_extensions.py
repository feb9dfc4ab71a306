"""Other extensions keep their directives and their warnings."""

import pytest
from repos import site

NEIGHBOUR = """
from docutils import nodes
from sphinx.directives.other import TocTree
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

class Announced(TocTree):
    def run(self):
        return [nodes.paragraph(text="Chapters follow"), *super().run()]

class Sample(SphinxDirective):
    def run(self):
        logging.getLogger(__name__).warning("own words: a", type="toc", subtype="not_readable")
        message = self.state.document.reporter.warning("[Errno 2] No such file: 'other/x.py'")
        return [message, nodes.image(uri="other/logo.png")]

def setup(app):
    app.add_directive("toctree", Announced, override=True)
    app.add_directive("sample", Sample)
"""


@pytest.mark.parametrize("place", [0, 1], ids=["earlier", "later"])
def test_a_neighbour_keeps_its_toctree_and_its_warnings(repo, place):
    repo.write(site("a.md", "b.md", "gone.md", conf=f"extensions.insert({place}, 'neighbour')\n"))
    (repo.root / "docs/gone.md").unlink()
    repo.write({"neighbour.py": NEIGHBOUR, "docs/x.py": "1", "docs/logo.png": "x"})
    repo.write({"docs/a.md": "# A\n\n```{sample}\n```\n\n```{literalinclude} x.py\n```\n"})
    build = repo.write({"docs/b.md": "# B\n\n![t](logo.png)\n"}).build()
    assert "Chapters follow" in build.read("index.html")
    assert build.findings == [("nav-missing", "docs/index.md", 6, 1)]
    assert "nonexisting document" not in build.log
    for warning in ("own words", "[Errno 2]", "not readable: other/logo.png"):
        assert warning in build.log


def test_sphinx_still_warns_of_a_missing_file_that_we_do_not_judge(repo):
    reader = """
        from sphinx.directives.code import LiteralInclude

        class Example(LiteralInclude):
            def run(self):
                self.arguments = ["examples/gone.py"]
                return super().run()

        def setup(app):
            app.add_directive("example", Example)
    """
    repo.write(site("a.md", conf="extensions.append('reader')\n")).write({"reader.py": reader})
    build = repo.write({"docs/a.md": "# A\n\n```{example} first\n```\n"}).build("-W")
    assert (build.status, build.findings) == (1, [])
    assert "gone.py" in build.log

import pytest
from repos import Repo, open_project

from sphinx_dynamo.matrix.checks import check_matrices
from sphinx_dynamo.matrix.links import matrix_links
from sphinx_dynamo.matrix.views import cell_view, table_view
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.views.blocks import plain_text
from sphinx_dynamo.views.markdown import MarkdownPrinter
from sphinx_dynamo.views.markdown_spans import SpanPrinter


class MatrixRepo(Repo):
    """A repository whose `docs/index.md` uses `docs/m.yaml`."""

    def matrix(self, content):
        return self.write({"docs/m.yaml": content})

    @property
    def project(self):
        return open_project(str(self.root))

    def use(self, argument="m.yaml", name="support-matrix", **options):
        return Use(
            name, argument, frozendict(options), "docs/index.md", 3, 21, "docs/index.md", "docs"
        )

    def findings(self, *uses):
        return check_matrices(self.project, uses or [self.use()])

    def faults(self, *uses):
        return [f"{f.line}:{f.column} {f.message}" for f in self.findings(*uses)]

    def links(self, *uses):
        return matrix_links(self.project, uses or [self.use()])

    def table(self, **options):
        """The lines of the view in Markdown, less blank lines and the table's rule."""
        grid = table_view(self.project, self.use(**options))
        printed = MarkdownPrinter(SpanPrinter(lambda link: link.target)).block(grid)
        return [line for line in printed.split("\n") if line and not line.startswith("| ---")]

    def cell(self, row, column):
        use = self.use(f"m.yaml:{row}:{column}", "role:support")
        return plain_text(cell_view(self.project, use))


@pytest.fixture
def repo(tmp_path):
    (tmp_path / "pyproject.toml").touch()  # marks the root; these tests need no history
    return MatrixRepo(tmp_path, git=False)

"""Shows that the time for a matrix grows linearly with its cells, up to 500 by 50.

Run `python benchmarks/matrix.py`. It fails if a cell costs over twice as much in the largest
matrix as in the smallest, which has an eighth of the cells.
"""

import io
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from sphinx_dynamo.matrix.checks import check_matrices
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.project import open_tree, project_in
from sphinx_dynamo.regions.generate import render_region

SIZES = [(125, 25), (250, 25), (250, 50), (500, 50)]
WORST_GROWTH = 2
USE = Use("support-matrix", "docs/m.yaml", frozendict(), "README.md", 1, 1)


def write_repository(root: Path, rows: int, columns: int) -> None:
    """Every cell is written out, and every tenth has a note of its own with a link."""
    lines = ["columns:", *(f"  c{column}: Column {column}" for column in range(columns)), "rows:"]
    for row in range(rows):
        lines += [f"  r{row}:", f"    label: Feature {row}", "    cells:"]
        for column in range(columns):
            noted = f"{{status: partial, note: 'Case {row}.{column}, see [home](index.md).'}}"
            cell = ("yes", "no")[column % 2] if (row + column) % 10 else noted
            lines.append(f"      c{column}: {cell}")
    (root / "docs").mkdir()
    (root / "pyproject.toml").touch()
    (root / "docs/m.yaml").write_text("\n".join(lines))
    (root / "docs/conf.py").write_text('extensions = ["sphinx_dynamo"]')
    (root / "docs/index.md").write_text("# Home\n\n```{support-matrix} m.yaml\n```\n")


def check(root: Path) -> None:
    assert check_matrices(project_in(open_tree(str(root))), [USE]) == []


def generate(root: Path) -> None:
    render_region(project_in(open_tree(str(root))), USE, lambda file, link: "docs/index.md")


def build(root: Path) -> None:
    docs, log = root / "docs", io.StringIO()
    with tempfile.TemporaryDirectory() as out, docutils_namespace():
        Sphinx(docs, docs, out, Path(out, ".doctrees"), "html", status=None, warning=log).build()
    assert not log.getvalue(), log.getvalue()


def cpu_seconds(work: Callable[[Path], None], rows: int, columns: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        write_repository(Path(folder), rows, columns)
        times = []
        for _ in range(2):
            start = time.process_time()
            work(Path(folder))
            times.append(time.process_time() - start)
    return min(times)


def main() -> int:
    print(f"{'work':<10}{'size':>10}{'CPU s':>8}{'µs a cell':>11}")
    is_linear = True
    for work in (check, generate, build):
        overhead = cpu_seconds(work, 1, 1)
        costs = []
        for rows, columns in SIZES:
            seconds = cpu_seconds(work, rows, columns)
            costs.append((seconds - overhead) / (rows * columns) * 1e6)
            print(
                f"{work.__name__:<10}{f'{rows} x {columns}':>10}{seconds:>8.2f}{costs[-1]:>11.1f}"
            )
        is_linear &= costs[-1] <= WORST_GROWTH * costs[0]
    return 0 if is_linear else 1


if __name__ == "__main__":
    sys.exit(main())

"""Matrices, catalogs and generated regions follow a move."""

from catalog.samples import CATALOG
from fern.sites import PRODUCTS
from moving import errors
from repos import site

MATRIX = "columns: {a: A}\nrows:\n  r: {cells: {a: {status: yes, link: a.md}}}\n"
CLOSE = "<!-- /sphinx-dynamo -->\n"


def test_matrices_and_marks_take_awkward_names(repo):
    marks = f"<!-- sphinx-dynamo: support-matrix m.yaml -->\n{CLOSE}\nA <!-- sphinx-dynamo: support m.yaml:r:a -->{CLOSE}"
    repo.write({"m.yaml": MATRIX, "a.md": "", "README.md": marks}).run("generate")
    repo.commit()
    assert repo.run("mv", "a.md", "a,b.md").status == 0
    assert repo.run("mv", "m.yaml", "my data/m.yaml").status == 0
    assert repo.check() == []


def test_fix_follows_a_moved_matrix(repo):
    page = "# A\n\n```{support-matrix} m.yaml\n```\n\n{support}`m.yaml:r:a`\n"
    repo.write(site("a.md")).write({"docs/m.yaml": MATRIX, "docs/a.md": page}).commit()
    repo.git("mv", "docs/m.yaml", "docs/other.yaml")
    assert (repo.check("--fix"), repo.read("docs/a.md")) == (
        [],
        page.replace("m.yaml", "other.yaml"),
    )


def test_regions_and_generated_pages_follow_a_move(repo):
    landing = "{/* sphinx-dynamo: recipe-catalog */}\n{/* /sphinx-dynamo */}\n"
    repo.write(PRODUCTS | CATALOG | {"fern/a.mdx": landing}).run("generate")
    repo.commit()
    assert repo.run("mv", "deploy", "k8s").status == 0
    assert repo.run("mv", "fern/recipes/heron.mdx", "fern/models/").status == 0
    assert "apply -f k8s/" in repo.read("fern/models/heron.mdx")
    assert (repo.run("generate", "--check").status, errors(repo)) == (0, [])


def test_a_dry_run_shows_the_regions_that_change(repo):
    landing = "{/* sphinx-dynamo: recipe-catalog */}\n{/* /sphinx-dynamo */}\n"
    repo.write(PRODUCTS | CATALOG | {"fern/a.mdx": landing}).run("generate")
    repo.commit()
    patch = repo.root.parent / "move.patch"
    patch.write_text(repo.run("mv", "deploy", "k8s", "--dry-run").out, encoding="utf-8")
    repo.git("apply", str(patch))
    assert "apply -f k8s/" in repo.read("fern/recipes/heron.mdx")
    assert (repo.run("generate", "--check").status, errors(repo)) == (0, [])

"""Checks generated catalogs of 100 and 1,000 recipes, and counts the pages that an edit rebuilds.

Run `python benchmarks/catalog.py`. It exits with 1 if a target is missed.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLE = Path(__file__).parent.parent / "docs/examples/catalog"
MOST_MEGABYTES, MOST_GROWTH = 300, 11
MEASURE = """
import resource, sys
from sphinx_dynamo.cli.main import main
status = main(sys.argv[1:])
usage = resource.getrusage(resource.RUSAGE_SELF)
unit = 2**20 if sys.platform == "darwin" else 2**10
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)
sys.exit(status)
"""


def generate(root: Path, size: int) -> Path:
    """`size` copies of the manual's largest recipe, each with three manifests of its own."""
    recipe = (EXAMPLE / "recipes/heron-70b.yaml").read_text()
    manifests = {
        name: (EXAMPLE / name).read_text() for name in re.findall(r"manifests/[\w.-]+", recipe)
    }
    files = {
        "catalog/index.yaml": "recipes:\n" + "".join(f"- r{n}\n" for n in range(size)),
        "docs/conf.py": 'extensions = ["sphinx_dynamo"]\nhtml_sidebars = {"**": []}\n',
        "docs/index.md": "# Recipes\n\n```{recipe-catalog}\n```\n",
    }
    for n in range(size):
        own = recipe.replace("heron-70b", f"r{n}").replace("docs/examples/catalog", f"deploy/r{n}")
        files[f"catalog/recipes/r{n}.yaml"] = own
        files |= {f"deploy/r{n}/{name}": text for name, text in manifests.items()}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    subprocess.run(["git", "init", "--quiet", root], check=True)
    return root


def python(root: Path, *arguments: str) -> str:
    return subprocess.check_output([sys.executable, *arguments], cwd=root, text=True)


def check(root: Path, *options: str) -> tuple[float, float]:
    """The least CPU seconds and peak megabytes of three runs."""
    outputs = (python(root, "-c", MEASURE, "check", *options) for _ in range(3))
    runs = [output.split()[-2:] for output in outputs]
    return min((float(seconds), float(megabytes)) for seconds, megabytes in runs)


def pages_read(root: Path) -> list[str]:
    output = python(root, "-m", "sphinx", "-v", "docs", f"{root}-html")
    return re.findall(r"^reading sources\.\.\. \[.*?\] (\S+)", output, re.M)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        small, large = (generate(Path(folder, str(size)), size) for size in (100, 1000))
        small_seconds, _ = check(small, "--no-cache")
        seconds, megabytes = check(large, "--no-cache")
        growth = seconds / small_seconds
        print(f"cold check, 100 recipes:    {small_seconds:.2f} s CPU")
        print(
            f"cold check, 1,000 recipes:  {seconds:.2f} s CPU ({growth:.1f}x), {megabytes:.0f} MB"
        )
        print(f"warm check, 1,000 recipes:  {check(large)[0]:.2f} s CPU")
        is_met = growth <= MOST_GROWTH and megabytes < MOST_MEGABYTES
        print(f"pages in a clean build of 100 recipes: {len(pages_read(small))}")
        for name, old, new, expected in (
            ("deploy/r7/manifests/heron-agg-h200.yaml", "heron-agg", "egret-agg", ["recipes/r7"]),
            ("catalog/recipes/r8.yaml", "type: chat", "type: agentic", ["index", "recipes/r8"]),
        ):
            (small / name).write_text((small / name).read_text().replace(old, new))
            read = pages_read(small)
            print(f"pages read after editing {name}: {', '.join(read)}")
            is_met &= read == expected
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())

"""A generated repository: half a Sphinx site, half READMEs, each file about 9 kB with ten links."""

import random
import subprocess
from pathlib import Path

FOLDER_SIZE = 25
PROSE = (
    "The router sends each **request** to the worker whose `cache` holds most of its prefix. " * 4
)
SECTION = f"""
## Section {{n}}

{PROSE}See [that part]({{link}}#section-{{n}}), or [the notes](https://example.org/{{n}}).

- One `option`, with what it does
- Another, with *its* default

```bash
serve --workers {{n}} --router kv
```

| Name | Meaning |
|---|---|
| `size` | How many blocks the cache holds |

{PROSE}
"""
MATRIX = "columns: {a: Alpha}\nrows:\n  r: {link: part-0/page-1.md, cells: {a: yes}}\n"
REGION = "<!-- sphinx-dynamo: support-matrix docs/features.yaml -->\n<!-- /sphinx-dynamo -->\n"


def page(number: int, root: str = "docs") -> str:
    return f"{root}/part-{number // FOLDER_SIZE}/page-{number}.md"


def moves(count: int) -> str:
    return "".join(
        f"{page(n)}\t{page(n).replace('page-', 'moved/')}\n" for n in range(0, count * 9, 9)
    )


def generate(root: Path, size: int) -> Path:
    """The tag `first` has ten pages that have since moved."""
    rng, half = random.Random(size), size // 2
    entries = "".join(f"{page(n)[5:]}\n" for n in range(half))
    files = {
        "docs/conf.py": 'project = "Large"\nextensions = ["sphinx_dynamo"]\n',
        "docs/index.md": f"# Home\n\n```{{toctree}}\n{entries}```\n",
        "docs/features.yaml": MATRIX,
    }
    for folder in ("docs", "src"):
        for number in range(half):
            links = (f"../../{page(rng.randrange(half), folder)}" for _ in range(10))
            sections = (SECTION.format(n=n, link=link) for n, link in enumerate(links))
            files[page(number, folder)] = f"# Page {number}\n" + "".join(sections)
    files |= {f"src/part-{n}/README.md": REGION for n in range(size // 100)}
    files |= {f"docs/old/{n}.md": f"---\norphan: true\n---\n# Old {n}\n" for n in range(10)}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    commit = "-c user.name=Benchmark -c user.email=benchmark@example.org commit --quiet -m Pages"
    for command in ("init --quiet", "add .", commit, "tag first", "mv docs/old docs/new", commit):
        subprocess.run(["git", *command.split()], cwd=root, check=True)
    return root


def break_links(root: Path, count: int) -> None:
    """Wrong depth, wrong case, a misspelt name and a misspelt anchor, in equal parts."""
    slips = ("../{}", "{}X.md", "{}#sectoin-1", "../../DOCS/{}")
    lines = []
    for n in range(count):
        target = page(n // 4)[5:]
        lines.append(
            f"[t]({slips[n % 4].format(target.removesuffix('.md') if n % 4 == 1 else target)})\n"
        )
    (root / "docs/broken.md").write_text("---\norphan: true\n---\n# Broken\n\n" + "\n".join(lines))

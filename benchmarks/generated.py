"""Repositories of any size, for the benchmarks."""

import random
import subprocess
from pathlib import Path

CONF = 'project = "Large"\nextensions = ["sphinx_dynamo"]\n'
_COMMIT = "-c user.name=Benchmark -c user.email=benchmark@example.org commit --quiet -m Pages"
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


def repository(root: Path, size: int) -> Path:
    """Half a Sphinx site, half READMEs, each file about 9 kB with ten links.

    The tag `first` has ten pages that have since moved.
    """
    rng, half = random.Random(size), size // 2
    entries = "".join(f"{page(n)[5:]}\n" for n in range(half))
    files = {
        "docs/conf.py": CONF,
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
    _commit(root, files)
    for command in ("tag first", "mv docs/old docs/new", _COMMIT):
        _git(root, command)
    return root


def small_pages(root: Path, size: int) -> Path:
    """A Sphinx site with a toctree in each folder, whose pages link to two others."""
    rng, folders = random.Random(size), range(size // FOLDER_SIZE)
    files = {
        # With no sidebar, the theme's time does not hide the extension's.
        "docs/conf.py": CONF + 'myst_heading_anchors = 2\nhtml_sidebars = {"**": []}\n',
        "docs/index.md": _index("Home", [f"part-{n}/index" for n in folders]),
    }
    for n in folders:
        names = [f"page-{n * FOLDER_SIZE + each}" for each in range(FOLDER_SIZE)]
        files[f"docs/part-{n}/index.md"] = _index(f"Part {n}", names)
    for number in range(size):
        one, other = (f"../{page(rng.randrange(size))[5:]}" for _ in range(2))
        text = f"See [one]({one}) and [its use]({other}#use) for the {number}th time."
        files[page(number)] = f"# Page {number}\n\n{PROSE}\n\n## Use\n\n{text}\n"
    return _commit(root, files)


def move_folder(root: Path) -> None:
    """Move half of the small pages one level down, as `git mv` alone does it."""
    folders = sorted(folder.name for folder in (root / "docs").glob("part-*"))
    (root / "docs/moved").mkdir()
    _git(root / "docs", f"mv {' '.join(folders[::2])} moved")


def dead_anchors(root: Path, count: int) -> Path:
    """One page with so many headings, and a misspelt link to each."""
    sections = (f"\n## Option {n}\n\nSee [this](#optoin-{n}).\n" for n in range(count))
    return _commit(root, {"docs/conf.py": CONF, "docs/index.md": "# Home\n" + "".join(sections)})


def _index(title: str, entries: list[str]) -> str:
    return f"# {title}\n\n```{{toctree}}\n:maxdepth: 1\n{'\n'.join(entries)}\n```\n"


def _commit(root: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    for command in ("init --quiet", "add .", _COMMIT):
        _git(root, command)
    return root


def _git(root: Path, command: str) -> None:
    subprocess.run(["git", *command.split()], cwd=root, check=True)

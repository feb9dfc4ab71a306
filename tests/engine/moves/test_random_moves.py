"""Random moves in random repositories: every link still leads to the same content."""

import posixpath
import random
import re
from urllib.parse import quote, unquote

import pytest
from repos import CONF, URL, Repo

FOLDERS = ["docs", "docs/a", "docs/a/b", "docs/é x", "docs/c", "src", "src/deep/er"]
LINK = re.compile(r"(?<=\]\()[^)#]+|(?<=href=\")[^\"#]+|(?<=^\[d\]: )[^#\s]+", re.M)
BLOB = URL + "/blob/main/"


def spell(rng, source, target):
    relative = quote(posixpath.relpath(target, posixpath.dirname(source)), safe="/é")
    return rng.choice(
        [relative, relative, "./" + relative, "/" + quote(target), BLOB + quote(target)]
    )


def generate(rng):
    names = [f"{rng.choice(FOLDERS)}/f{n}.{rng.choice(['md', 'md', 'py'])}" for n in range(12)]
    files = {}
    for name in names:
        a, b, c = (spell(rng, name, rng.choice(names)) for _ in range(3))
        text = f'# File {name}\n\n[t]({a}#top) `[t]({a}` <a href="{b}">t</a>\n\n[d]: {c}\n'
        text = text.replace(f"`[t]({a}`", "`f1.md`") if name.endswith(".md") else f"# {name}\n"
        files[name] = (
            rng.choice(["", "\ufeff"]) + text.replace("\n", rng.choice(["\n", "\r\n"]))
        ).encode()
    pages = "".join(f"{name[5:]}\n" for name in names if re.fullmatch(r"docs/.*\.md", name))
    return names, files | {
        "docs/conf.py": CONF,
        "docs/index.md": f"# Home\n\n```{{toctree}}\n{pages}```\n",
    }


def first_lines_behind_links(repo, path):
    """Resolves each link without the product, and reads what it finds."""
    found = []
    for link in map(unquote, LINK.findall(repo.read(path))):
        is_rooted = link.startswith(("/", BLOB))
        folder = "" if is_rooted else posixpath.dirname(path)
        target = posixpath.normpath(posixpath.join(folder, link.removeprefix(BLOB).lstrip("/")))
        found.append(repo.read(target).splitlines()[0])
    return found


def random_moves(rng, names):
    moves = {}
    for old in rng.sample(names, 5):
        folders = [folder for folder in FOLDERS if folder[:3] == old[:3]]
        moves[old] = (
            f"{rng.choice(folders)}/{rng.choice(['', 'new/', 'm-'])}{posixpath.basename(old)}"
        )
    return {old: new for old, new in moves.items() if old != new}


def move(repo, moves):
    listing = repo.root.parent / "moves.tsv"
    listing.write_text("".join(f"{old}\t{new}\n" for old, new in moves.items()), encoding="utf-8")
    run = repo.run("mv", "--from", listing)
    assert run.status == 0, run


@pytest.mark.parametrize("seed", range(12))
def test_links_keep_their_targets_and_moving_back_restores_the_pages(tmp_path, seed):
    rng = random.Random(seed)
    names, files = generate(rng)
    repo = Repo(tmp_path / "repo").write(files)
    base = repo.commit()
    before = {name: (repo.read(name), first_lines_behind_links(repo, name)) for name in names}
    moves = random_moves(rng, names)

    move(repo, moves)
    for name, (_, contents) in before.items():
        assert first_lines_behind_links(repo, moves.get(name, name)) == contents
    assert repo.check("--since", base) == []

    by_hand = Repo(tmp_path / "by-hand").write(files)
    base = by_hand.commit()
    for old, new in moves.items():
        (by_hand.root / new).parent.mkdir(parents=True, exist_ok=True)
        by_hand.git("mv", old, new)
    assert by_hand.check("--fix", "--since", base) == []
    for name in repo.git("-c", "core.quotePath=false", "ls-files", "-co").splitlines():
        assert by_hand.read(name) == repo.read(name)

    move(repo, {new: old for old, new in moves.items()})
    for name, (text, contents) in before.items():
        assert first_lines_behind_links(repo, name) == contents
        assert LINK.sub("", repo.read(name)) == LINK.sub("", text)

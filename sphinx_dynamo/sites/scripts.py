"""What a repository's build scripts name. A file that one of them names may be made by it.

No script is run or understood: only the words that look like paths are read.
"""

import contextlib
import re
from itertools import pairwise
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Doubt, InputError
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import query, stored

_SCRIPT = re.compile(
    r"\.(?:py|sh|bat|ps1|mk|cmake|toml|cfg|ini|txt|[mc]?js|jinja2?|j2)$"
    r"|/(?:Makefile|[Jj]ustfile)$|/\..*\.ya?ml$"
)
"""YAML counts only where CI keeps it. Elsewhere it lists pages, and makes none."""
_WORD = re.compile(r"[\w.+/-]+")
_MARKUP = re.compile(r"\][(:]|^\.\. |>`_", re.M)
_LARGEST_SCRIPT = 200_000
_LONG_AGO = 10
"""In commits that deleted files."""
_MANY_TARGETS = 3
_PAGE_SUFFIXES = (".md", ".rst", ".ipynb")


class _Mentions(NamedTuple):
    """What a group of scripts names."""

    names: dict[str, str]
    """The first script with each name, alone and after the name of its folder."""
    listed_folders: set[str]
    """The folders whose files are named one by one."""
    siblings: set[str]
    """The folders that are named as `../NAME`."""


def doubt_about_files(project: Project, home: str, files: list[str]) -> Doubt | None:
    """Why a step before the build may make one of these missing files.

    `home` is the folder of the site's configuration. A file that was lately deleted is never in
    doubt; a page that is long gone, and still linked, may be generated now.
    """
    tree = project.tree
    files = [file for file in files if not paths.is_outside(file)]
    steps = [step for step in map(project.history.last_deleted, files) if step is not None]
    if not files or min(steps, default=_LONG_AGO) < _LONG_AGO:
        return None
    own, shared = _mentions(project, home), _mentions(project, None)
    for file in (file for file in files if not steps or file.endswith(_PAGE_SUFFIXES)):
        name, in_folder = paths.name(file), "/".join(file.split("/")[-2:])
        script = own.names.get(in_folder) or shared.names.get(in_folder)
        if not script and tree.is_listed(paths.parent(file)) and not name.startswith("index."):
            script = own.names.get(name)
        if script:
            return _declarable(file, f"{script} names it, so a build may make it")
        if twin := _copied_from_sibling(project, home, file, own):
            return _declarable(file, f"{twin[0]} may copy it from {twin[1]}")
    absent = [folder for folder in paths.ancestors(files[0]) if not tree.kind(folder)]
    if not absent or steps or project.history.had_folder(absent[-1]):
        return None
    folder, name = absent[-1], paths.name(absent[-1])
    for mentions in (own, shared):
        if name in mentions.names and name not in own.listed_folders | shared.listed_folders:
            return _declarable(
                folder, f"{mentions.names[name]} names {name}, so a build may fill it"
            )
    reason = "that folder was never in the repository, so a build may fill it"
    return _declarable(folder, reason)._replace(fewest_targets=_MANY_TARGETS)


def _copied_from_sibling(
    project: Project, home: str, file: str, own: _Mentions
) -> tuple[str, str] | None:
    """A script, and the same file in a folder beside the site which that script names."""
    for name in sorted(own.siblings) if home and paths.is_under(file, home) else ():
        twin = paths.join(paths.parent(home), name + file.removeprefix(home))
        if twin in project.tree.files:
            return own.names[name], twin
    return None


@stored
def script_naming(project: Project, path: str) -> str | None:
    """A script at the top of the repository, or in its CI, that names a file or folder."""
    name = "/".join(path.split("/")[-2:])
    whole_name = re.compile(rf"{re.escape(name)}(?<![\w.+-]{re.escape(name)})(?![\w.+-])")
    return next((script for script, text in _texts(project, None) if whole_name.search(text)), None)


@stored
def link_rewriter(project: Project, tool: str) -> Unknown | None:
    """A script for a publishing tool that writes URLs to the repository's files."""
    if not (hosting := project.hosting):
        return None
    # A quote or a variable after the branch shows that a program adds the path.
    start = re.escape(hosting.file_url("", ref=hosting.branch))
    url_start = re.compile(rf"""{start}/?["'`{{$]""".encode())
    for script in project.tree.files_under(""):
        if tool in script.lower() and script.endswith((".py", ".sh", ".js", ".mjs")):
            with contextlib.suppress(InputError):
                if url_start.search(project.tree.read_bytes(script)):
                    return Unknown(f"{script} may turn it into a URL on publishing")
    return None


def _declarable(place: str, reason: str) -> Doubt:
    return Doubt(place, f"{reason}; if so, add {place} to the setting generated")


@stored
def _mentions(project: Project, home: str | None) -> _Mentions:
    found = _Mentions({}, set(), set())
    for script, text in _texts(project, home):
        for word in set(_WORD.findall(text)):
            parts = [part for part in word.split("/") if part.strip(".")]
            for name in (*parts, *map("/".join, pairwise(parts))):
                found.names.setdefault(name, script)
            if parts and word.startswith(f"../{parts[0]}"):
                found.siblings.add(parts[0])
            if len(parts) > 1 and paths.suffix(parts[-1]):
                found.listed_folders.add(parts[-2])
    return found


@query
def _texts(project: Project, home: str | None) -> list[tuple[str, str]]:
    """Each script, with its text."""
    texts = []
    for script in scripts_of(project, home):
        with contextlib.suppress(InputError):
            content = project.tree.read_bytes(script)
            text = content.decode(errors="replace") if len(content) <= _LARGEST_SCRIPT else ""
            if not (script.endswith(".txt") and _MARKUP.search(text)):  # a page, or part of one
                texts.append((script, text))
    return texts


@stored
def scripts_of(project: Project, home: str | None) -> list[str]:
    """The scripts in and beside a site's folder; with None, those for the whole project."""

    def is_for_the_build(file: str) -> bool:
        folder = paths.parent(file)
        if home is None:
            return (
                not folder
                or file.startswith(".")
                or ("doc" in paths.name(file) and file.count("/") < 3)
            )
        is_beside = folder == paths.parent(home) and bool(folder)
        is_helper = paths.parent(folder) == home and not file.endswith(".txt")
        return folder == home or is_helper or is_beside

    files = project.tree.files_under(paths.parent(home or ""))
    return [
        file
        for file in files
        if _SCRIPT.search("/" + file) and is_for_the_build(file) and "redirects" not in file
    ]

"""Tells a fault from a gap in what we know, where git has never seen the target.

People break links one at a time, and mend what Sphinx warns of. So a site that has been published
with a missing entry, or with many links that fail in one way, more likely has a step that we
cannot see.
"""

import contextlib
from collections.abc import Sequence

from sphinx_dynamo.links.repairs import Repair
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import Address
from sphinx_dynamo.model.document import READ_KINDS, Link, LinkKind
from sphinx_dynamo.model.finding import Doubt, InputError
from sphinx_dynamo.model.site_index import Origin, SiteIndex
from sphinx_dynamo.parsing.markup.front_matter import FRONT_MATTER
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.published import base_if_any
from sphinx_dynamo.workspace.cache import query
from sphinx_dynamo.workspace.history import History, head
from sphinx_dynamo.workspace.tree import Tree

_MANY_LINKS = 8
_NEEDED_TO_BUILD = (LinkKind.TOCTREE, *READ_KINDS)


def in_site(
    docs: Docs, site: SiteIndex, link: Link, address: Address, origin: Origin, files: Sequence[str]
) -> Doubt | None:
    """Why a published link of a site may work. `files` are those that it could name."""
    if not (files and site.unknown.code):
        return None
    if link.target.encode() not in published_text(docs, site, origin.file):
        return None
    path, file = address.path, paths.without_suffix(files[0])
    if path.endswith(".html") and (path.startswith("/") or _is_in_unknown_folder(docs, files)):
        reason = (
            "git has no trace of it, and the host may serve more than this site; "
            "if so, add that target to the setting ignore"
        )
        return Doubt(origin.file, reason, where="in")
    if not (code := site.unknown.code()):
        return None
    absent = [folder for folder in paths.ancestors(file) if not _ever_had(docs, folder)]
    folder, is_needed = absent[-1] if absent else paths.parent(file), link.kind in _NEEDED_TO_BUILD
    reason = (
        f"git has no trace of it, and {code}, so a build may make it; "
        "if so, add it to the setting generated"
    )
    place = file if folder == site.root and is_needed else folder
    return Doubt(place, reason, 1 if is_needed else _MANY_LINKS, file)


def on_host(
    docs: Docs, address: Address, origin: Origin, files: Sequence[str], repair: Repair | None
) -> Doubt | None:
    """Why a link outside our sites may be read somewhere else than on the repository's host."""
    path, tree = address.path, docs.project.tree
    top, slash, _ = origin.file.partition("/")
    if "://" in path or not slash or paths.name(origin.file).lower().startswith("readme."):
        return None
    first = path.lstrip("/").partition("/")[0]
    has_other_root = path.startswith("/") and not _ever_had(docs, first)
    is_page_url, advice = path.endswith(".html"), "if so, add its folder to the setting exclude"
    if is_page_url or has_other_root or path.endswith("/") or not paths.suffix(path):
        fits_other_root = has_other_root and repair and repair.target.endswith(path)
        is_likely = is_page_url or fits_other_root or _has_front_matter(tree, origin.file)
        reason = f"it is written as a URL, perhaps for a site that another tool builds; {advice}"
        return Doubt(f"{top}/", reason, 1 if is_likely else _MANY_LINKS, where="in")
    if repair or not _is_in_unknown_folder(docs, files):
        return None
    reason = f"git never had their folders, so a program may have written the page; {advice}"
    return Doubt(paths.parent(origin.file), reason, _MANY_LINKS, where="in")


def _is_in_unknown_folder(docs: Docs, files: Sequence[str]) -> bool:
    return not all(_ever_had(docs, paths.parent(file)) for file in files)


def _ever_had(docs: Docs, path: str) -> bool:
    project, is_inside = docs.project, path and not paths.is_outside(path)
    return bool(not is_inside or project.tree.kind(path) or project.history.had_folder(path))


@query
def _has_front_matter(tree: Tree, file: str) -> bool:
    with contextlib.suppress(InputError):
        return FRONT_MATTER.match(tree.read_bytes(file)) is not None
    return False


def published_commit(docs: Docs, site: SiteIndex) -> str:
    """Empty for a shallow clone of a change, where nothing tells the old from the new."""
    commit, shallow_ends = head(docs.project.disk)
    return base_if_any(docs, site) or ("" if shallow_ends else commit)


def published_text(docs: Docs, site: SiteIndex, file: str) -> bytes:
    """A file as it was published, under its present name or an earlier one."""
    base = published_commit(docs, site)
    return _text_at(docs.project.history, base, file) if base else b""


@query
def _text_at(history: History, base: str, file: str) -> bytes:
    text = history.blob(base, file)
    for earlier, _, _ in () if text else history.earlier_paths(file):
        text = text or history.blob(base, earlier)
    return text

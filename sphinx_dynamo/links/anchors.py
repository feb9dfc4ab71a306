"""Fragments: the ids of a file as its host renders it, and what to say of a missing one."""

import re
import unicodedata

from sphinx_dynamo.links.outcome import fault
from sphinx_dynamo.model.document import GITHUB, OPAQUE, RST, Link
from sphinx_dynamo.model.finding import Finding
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.parsing.markup.scan import dialect_of
from sphinx_dynamo.parsing.markup.slugs import Numbering, docutils_id, github_slug
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.site import Anchors, Origin


def host_anchors(project: Project, path: str) -> Anchors | None:
    """The ids that GitHub or GitLab gives a file; None if it does not render it."""
    dialect = dialect_of(path)
    if dialect is None or project.is_excluded(path):
        return None

    def collect() -> Anchors:
        outline = project.library.outline(path, dialect)
        numbering = Numbering()
        ids = ["readme", *outline.ids, *map(str.lower, outline.ids)]
        for heading in outline.headings:
            ids += [numbering.unique(github_slug(heading.text)), heading.explicit_id]
            if dialect == RST:
                ids.append(docutils_id(heading.text))
        ids += map(docutils_id, outline.labels)
        if project.hosting and project.hosting.is_gitlab:
            ids += [re.sub("-+", "-", name) for name in ids]
        is_readable = dialect != GITHUB or OPAQUE not in outline.traits
        return Anchors({name: name for name in ids if name}, is_readable)

    return project.cache.once(f"host-anchors:{path}", collect)


def find_anchor(anchors: Anchors, fragment: str, on_host: bool) -> str | None:
    """The id that a fragment leads to, or None if there is surely none."""
    name = fragment.partition(":~:")[0]
    if on_host and name not in anchors.ids:
        name = name.removeprefix("user-content-").lower()
    if name in anchors.ids:
        return anchors.ids[name]
    is_numbered = anchors.has_numbered and re.fullmatch(r"id\d+", name)
    return fragment if name.lower() in ("", "top") or is_numbered or not anchors.complete else None


def missing_anchor(
    anchors: Anchors, fragment: str, path: str, link: Link, origin: Origin
) -> Finding:
    where = "this page" if path in (origin.file, origin.page) else path
    message = f"{where} has no heading or id #{fragment}"
    letters = _letters(fragment)
    names = sorted(name for name in anchors.ids if " " not in name)  # a label may hold spaces
    alike = [name for name in names if letters and _letters(name) == letters]
    if len({anchors.ids[name] for name in alike}) == 1:
        same = [name for name in alike if name.lower() == fragment.lower()]
        # The slug that GitHub also knows is preferred to the id that only Sphinx does.
        best = (same or sorted(alike, key=lambda name: anchors.ids[name] == name))[0]
        fix = f"{link.target.partition('#')[0]}#{best}"
        return fault("link-anchor", link, origin, message, fix, certain=bool(same))
    if near := nearest(fragment, names, cutoff=70):
        message += f"; did you mean #{near}?"
    return fault("link-anchor", link, origin, message)


def _letters(fragment: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", fragment).lower())

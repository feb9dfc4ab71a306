"""What the extension remembers: the project for one build, and a record per page across builds."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from sphinx_dynamo.model.document import Ignore, Link, Use
from sphinx_dynamo.model.finding import Finding
from sphinx_dynamo.model.site_index import Adapter
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache_file import CacheFile

WRITTEN_AT = "dynamo_written_at"
"""Set to a `Place` on a `reference` node whose `refuri` was written in another file, such as a
matrix. The link is then resolved from that file, checked, and reported at that place."""
REPOSITORY_PATH = "dynamo_path"
"""Set to a repository path on a `reference` node whose `refuri` is "" or "#fragment". It then
leads to that page or file. It is never reported, and becomes plain text if nothing is there."""


LINK_NUMBERS = "dynamo_links"
"""Set on each node that holds links: its document's name, and their numbers in the record."""


Conditions = tuple[tuple[str, str], ...]
"""The name and the expression of each `only` and `ifconfig` around a node."""


class Destination(NamedTuple):
    kind: Literal["page", "url", "source", "download", "image", "output", "text"]
    target: str = ""
    """A document name, a URL, a path from the source folder, or a path in the output."""
    fragment: str = ""
    title: str = ""
    query: str = ""


@dataclass(slots=True)
class PageRecord:
    """What one page holds, taken from its doctree."""

    uses: list[Use] = field(default_factory=list)
    """Each directive and role of this product appends itself."""
    links: list[tuple[str, Link]] = field(default_factory=list)
    """Each link, with the file it is written in."""
    anchors: dict[str, str] = field(default_factory=dict)
    """Each fragment that a link may use, and the id it stands for."""
    shown_links: dict[int, Conditions] = field(default_factory=dict)
    """The number of each link that a reader can meet, and when."""
    conditional_ids: dict[str, Conditions] = field(default_factory=dict)
    titles: dict[str, str] = field(default_factory=dict)
    """The title of each section, by id."""
    references: set[str] = field(default_factory=set)
    """The targets of cross-references that Sphinx alone judges, such as `:py:class:`."""
    ignores: list[tuple[str, Ignore]] = field(default_factory=list)
    """Each comment that silences findings, with its file."""
    may_include: bool = True
    """False once the page is known to include no file, which spares later builds its scan."""
    destinations: list[Destination | None] = field(default_factory=list)
    """What each link becomes in the output; None leaves it to Sphinx."""
    written: dict[str, list[Destination | None]] = field(default_factory=dict)
    """The destinations with which the page was last written, by output folder."""


@dataclass
class Build:
    """One run of Sphinx over the repository."""

    app: Sphinx
    project: Project
    conf_path: str
    """With the settings of `conf.py` applied."""
    problems: list[Finding]
    """Those of the settings, and of git."""
    cache_file: CacheFile
    is_finished: bool = False
    site: Adapter | None = None
    """The adapter for this build's doctrees, once it is made."""

    def finish(self) -> None:
        self.is_finished = True
        self.cache_file.save()
        if git := self.project.disk.git:
            git.close()
        self.project.cache.clear()  # now is much quicker than when Python exits


builds: WeakKeyDictionary[BuildEnvironment, Build] = WeakKeyDictionary()


def project_of(env: BuildEnvironment) -> Project:
    """The repository being built."""
    return builds[env].project


def app_of(env: BuildEnvironment) -> Sphinx:
    return builds[env].app


def site_root(env: BuildEnvironment) -> str:
    """The repository path of the source folder."""
    return project_of(env).disk.path_of(env.srcdir)


def records(env: BuildEnvironment) -> dict[str, PageRecord]:
    pages: dict[str, PageRecord] = vars(env).setdefault("dynamo_pages", {})
    return pages


def current_record(env: BuildEnvironment) -> PageRecord:
    """The record of the page being read."""
    pages = records(env)
    return pages.get(env.docname) or pages.setdefault(env.docname, PageRecord())


def _purge(app: Sphinx, env: BuildEnvironment, docname: str) -> None:
    records(env).pop(docname, None)


def _merge(app: Sphinx, env: BuildEnvironment, docnames: set[str], other: BuildEnvironment) -> None:
    records(env).update(
        {name: record for name, record in records(other).items() if name in docnames}
    )


def setup_state(app: Sphinx) -> None:
    app.connect("env-purge-doc", _purge)
    app.connect("env-merge-info", _merge)

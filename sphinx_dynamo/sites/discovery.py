"""Finds the sites of a repository, and applies each `conf.py` to the settings."""

import contextlib
from typing import NamedTuple

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Finding, InputError
from sphinx_dynamo.model.settings import Settings
from sphinx_dynamo.model.site_index import Adapter
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.github import has_other_generator
from sphinx_dynamo.workspace.cache import stored
lazy from sphinx_dynamo.parsing.conf import Conf, is_template, read_conf
lazy from sphinx_dynamo.parsing.settings import setting_place, with_conf
lazy from sphinx_dynamo.sites.fern.adapter import FernAdapter
lazy from sphinx_dynamo.sites.fern.sources import FernSources
lazy from sphinx_dynamo.sites.sphinx.adapter import SphinxAdapter
lazy from sphinx_dynamo.sites.sphinx.sources import (
    PageGenerator,
    SphinxSources,
    enclosing_sites,
    source_folders,
    with_implied_markdown,
)

SPHINX_FILE, FERN_FILE = "conf.py", "docs.yml"


class Discovery(NamedTuple):
    project: Project
    """With the settings of an only `conf.py`, so that those hold for READMEs too."""
    adapters: tuple[Adapter, ...]
    problems: list[Finding]


@stored
def find_sites(project: Project, generate_pages: PageGenerator) -> Discovery:
    """`generate_pages` gives the pages that a build adds to a Sphinx site."""
    problems: list[Finding] = []
    files = _config_files(project, problems)
    confs: dict[Conf, Settings] = {}
    for file in files:
        if paths.name(file) == SPHINX_FILE and (conf := _sphinx_conf(project, file, problems)):
            confs[conf], found = with_conf(project.settings, conf, project.tree)
            problems += found
    if len(confs) == 1:
        project = project._replace(settings=next(iter(confs.values())))
    adapters: list[Adapter] = [
        SphinxAdapter(SphinxSources(project, folder, conf, settings, generate_pages))
        for conf, settings in confs.items()
        for folder in source_folders(project.tree, conf)
    ]
    for file in files:
        if paths.name(file) == FERN_FILE:
            adapters.append(FernAdapter(FernSources(project, paths.parent(file))))
    return Discovery(project, tuple(adapters), problems)


def _config_files(project: Project, problems: list[Finding]) -> list[str]:
    if project.settings.sites is None:
        return [
            file
            for file in project.discover(SPHINX_FILE, FERN_FILE)
            if "{{" not in file
            and (paths.name(file) == SPHINX_FILE or _is_fern_folder(project, paths.parent(file)))
        ]
    files = []
    for folder in project.settings.sites:
        conf, fern = (paths.join(folder, name) for name in (SPHINX_FILE, FERN_FILE))
        found = [conf] if project.tree.kind(conf) else []
        if project.tree.kind(fern) and (not found or _is_fern_folder(project, folder)):
            found.append(fern)
        if not found:
            message = f"sites names {folder or '.'}, which holds neither conf.py nor docs.yml"
            place = setting_place("sites", project.tree)
            problems.append(place.finding("setting-invalid", message, folder))
        files += found
    return files


def _is_fern_folder(project: Project, folder: str) -> bool:
    if project.tree.is_listed(paths.join(folder, "fern.config.json")):
        return True
    # The titles of a translation stand in `translations/LANGUAGE/fern/docs.yml`.
    is_translation = paths.name(paths.parent(paths.parent(folder))) == "translations"
    return paths.name(folder) == "fern" and not is_translation


def _sphinx_conf(project: Project, path: str, problems: list[Finding]) -> Conf | None:
    """The values of a `conf.py`, unless it belongs to something other than Sphinx."""
    tree, root, is_stated = project.tree, paths.parent(path), project.settings.sites is not None
    if not (is_stated or any(f.endswith((".rst", ".md", ".txt")) for f in tree.files_under(root))):
        return None
    try:
        conf = with_implied_markdown(tree, read_conf(tree, path))
    except InputError as error:
        has_index = any(tree.kind(paths.join(root, f"index.{end}")) for end in ("md", "rst"))
        is_inner = enclosing_sites(tree, path)  # left over from when it was built alone
        if is_stated or (has_index and not (is_inner or is_template(tree, error.findings[0]))):
            problems += error.findings
        return None
    is_live = conf.is_for_sphinx and not _is_left_over(project, conf)
    return conf if is_stated or is_live else None


def _is_left_over(project: Project, conf: Conf) -> bool:
    """Whether another generator has taken the folder over: its root page lists nothing."""
    tree, index = project.tree, paths.join(paths.parent(conf.path), "index.md")
    if conf.has_extension("sphinx_dynamo", "sphinx_external_toc") or tree.kind(index) != "file":
        return False
    with contextlib.suppress(InputError):
        return b"toctree" not in tree.read_bytes(index) and has_other_generator(tree, index)
    return False

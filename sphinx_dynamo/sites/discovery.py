"""Finds the sites of a repository, and applies each `conf.py` to the settings."""

import contextlib

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import Finding, InputError
from sphinx_dynamo.model.settings import setting_place
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.site import Site
lazy from sphinx_dynamo.parsing.conf import read_conf, with_conf
lazy from sphinx_dynamo.sites.fern.site import FernSite
lazy from sphinx_dynamo.sites.sphinx.site import SphinxSite
lazy from sphinx_dynamo.sites.sphinx.sources import source_folders, with_implied_markdown

SPHINX_FILE, FERN_FILE = "conf.py", "docs.yml"


def find_sites(project: Project) -> list[Site]:
    """Bad settings are added to the project's `setting_problems`.

    The settings of an only `conf.py` become the project's, so they hold for READMEs too.
    """
    tree, stated = project.tree, project.settings.sites
    if stated is None:
        files = [
            file
            for file in project.discover(SPHINX_FILE, FERN_FILE)
            if "{{" not in file
            and (paths.name(file) == SPHINX_FILE or _is_fern_folder(project, paths.parent(file)))
        ]
    else:
        files = []
        for folder in stated:
            names = (paths.join(folder, name) for name in (SPHINX_FILE, FERN_FILE))
            files += [name for name in names if tree.kind(name)][:1] or _no_site(project, folder)
    confs = [file for file in files if paths.name(file) == SPHINX_FILE]
    project.conf_files += confs
    sites = [site for file in confs for site in _sphinx_sites(project, file, stated is not None)]
    if len({site.conf_path for site in sites}) == 1:
        project.settings = sites[0].settings
    for file in files:
        if paths.name(file) == FERN_FILE:
            sites.append(FernSite(project, paths.parent(file), project.settings))
    return sites


def _is_fern_folder(project: Project, folder: str) -> bool:
    config = paths.join(folder, "fern.config.json")
    return paths.name(folder) == "fern" or project.tree.is_listed(config)


def _is_template_mark(project: Project, fault: Finding) -> bool:
    """The `conf.py` in a template for new projects, such as copier's, is not Python yet."""
    with contextlib.suppress(InputError, IndexError):
        line = project.tree.read_bytes(fault.path).splitlines()[fault.line - 1]
        return b"{{" in line or b"{%" in line
    return False


def _no_site(project: Project, folder: str) -> list[str]:
    message = f"sites names {folder or '.'}, which holds neither conf.py nor docs.yml"
    place = setting_place("sites", project.tree)
    project.setting_problems.append(place.finding("setting-invalid", message, folder))
    return []


def _sphinx_sites(project: Project, conf_path: str, is_stated: bool) -> list[Site]:
    root = paths.parent(conf_path)
    has_pages = any(f.endswith((".rst", ".md", ".txt")) for f in project.tree.files_under(root))
    if not (is_stated or has_pages):
        return []
    try:
        conf = with_implied_markdown(project.tree, read_conf(project.tree, conf_path))
    except InputError as error:
        has_index = any(project.tree.kind(f"{root}/index.{end}") for end in ("md", "rst"))
        if is_stated or (has_index and not _is_template_mark(project, error.findings[0])):
            project.setting_problems += error.findings
        return []
    if not (is_stated or conf.is_for_sphinx):
        return []
    settings, problems = with_conf(project.settings, conf, project.tree)
    project.setting_problems += problems
    folders = source_folders(project.tree, conf)
    return [SphinxSite(project, folder, settings, conf) for folder in folders]

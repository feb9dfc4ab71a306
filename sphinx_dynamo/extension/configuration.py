"""The `dynamo_*` values of `conf.py`, and the project that they configure."""

import glob
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.project import EXCLUDE_PATHS
from sphinx.util.matching import get_matching_files

from sphinx_dynamo.engine.policy import unknown_rules
from sphinx_dynamo.extension.exported_sources import find_export
from sphinx_dynamo.extension.garbage_collection import collector_paused
from sphinx_dynamo.extension.sphinx_internals import unregistered_values
from sphinx_dynamo.extension.state import Build, builds, project_of
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.settings import ABOUT, CATALOG_SETTINGS, CONF_PREFIX
from sphinx_dynamo.parsing.conf import Conf
from sphinx_dynamo.parsing.settings import overlay, read_settings
from sphinx_dynamo.project import open_tree, project_in
from sphinx_dynamo.sites.sphinx.sources import (
    SphinxSources,
    loads_markdown_by_accident,
    unmeant_pages,
)
from sphinx_dynamo.workspace.cache import Cache, digest
from sphinx_dynamo.workspace.cache_file import CacheFile
from sphinx_dynamo.workspace.git import git_problems
from sphinx_dynamo.workspace.working_tree import WorkingTree

UPDATE_BASELINE = CONF_PREFIX + "update_baseline"
_LISTS = (CONF_PREFIX + "unlisted", CONF_PREFIX + "exclude")


def _new_build(app: Sphinx) -> Build:
    export = find_export(app)
    tree = WorkingTree(str(export.root), None, False) if export else open_tree(str(app.srcdir))
    conf_path = export.conf_path if export else paths.join(tree.path_of(app.confdir), "conf.py")
    cache_file = CacheFile(tree, f"build-{digest(str(app.srcdir))[:8]}")  # before any read
    project = project_in(tree)
    settings, problems = overlay(
        project.settings, _stated_values(app), tree, conf_path, CONF_PREFIX
    )
    problems += [*read_settings(tree)[1], *unknown_rules(settings, tree, conf_path)]
    problems += [] if tree.git or export else git_problems(tree.root)
    if export:
        settings = export.settings(settings)
        export.git.close()
    return Build(app, project._replace(settings=settings), conf_path, problems, cache_file)


@collector_paused()
def _start_build(app: Sphinx) -> None:
    builds[app.env] = _new_build(app)


def _exclude_unmeant_pages(app: Sphinx, config: Config) -> None:
    """Loading MyST must not publish the AGENTS.md of a reStructuredText site."""
    names = ("extensions", "source_suffix", "root_doc", "exclude_patterns")
    conf = Conf("", {name: config[name] for name in names})
    if not loads_markdown_by_accident(conf) or (app.srcdir / f"{config.root_doc}.md").exists():
        return
    project = _new_build(app).project
    tree, root = project.disk, project.disk.path_of(app.srcdir)
    conf.values["extensions"] = ["sphinx_dynamo"]  # another extension may have loaded this one
    site = SphinxSources(project, root, conf, project.settings, None, Cache())
    excluded = [*config.exclude_patterns, *config.templates_path, *EXCLUDE_PATHS]
    found = get_matching_files(app.srcdir, config.include_patterns, excluded)  # ignored ones too
    files = [paths.join(root, name) for name in found if name.endswith(site.suffixes)]
    unmeant = sorted(glob.escape(paths.relative(f, root)) for f in unmeant_pages(site, files))
    config.exclude_patterns = [*config.exclude_patterns, *unmeant]
    if tree.git:
        tree.git.close()


def _start_another_build(app: Sphinx, *_: Any) -> list[str]:
    """One application may build several times, and files change in between."""
    if builds[app.env].is_finished:
        _start_build(app)
    return []


def _notice_made_files(app: Sphinx, *_: Any) -> None:
    """Other extensions write files as the build goes on."""
    project_of(app.env).disk.refresh_files()


def _stated_values(app: Sphinx) -> dict[str, Any]:
    config = app.config
    unknown = unregistered_values(config)
    known = {CONF_PREFIX + name: config[CONF_PREFIX + name] for name in ABOUT}
    for name in _LISTS:
        if isinstance(config.overrides.get(name), str):  # as in -D dynamo_unlisted=a,b
            known[name] = config.overrides[name].split(",")
    return {
        name.removeprefix(CONF_PREFIX): value
        for name, value in (unknown | known).items()
        if name.startswith(CONF_PREFIX) and value is not None
    }


def setup_configuration(app: Sphinx) -> None:
    for name in ABOUT:
        shapes_pages = name in CATALOG_SETTINGS
        app.add_config_value(CONF_PREFIX + name, None, "env" if shapes_pages else "", types=Any)
    app.add_config_value(UPDATE_BASELINE, False, "", types=bool)
    app.connect("config-inited", _exclude_unmeant_pages, priority=790)  # suffixes merge at 800
    app.connect("builder-inited", _start_build, priority=900)
    app.connect("env-get-outdated", _start_another_build, priority=1)
    for event in ("env-before-read-docs", "env-updated"):
        app.connect(event, _notice_made_files, priority=899)

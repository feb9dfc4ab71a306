"""The `dynamo_*` values of `conf.py`, and the project that they configure."""

from typing import Any

from sphinx.application import Sphinx

from sphinx_dynamo.engine.policy import unknown_rules
from sphinx_dynamo.extension.sphinx_internals import unregistered_values
from sphinx_dynamo.extension.state import Build, builds, project_of
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.settings import ABOUT, CATALOG_SETTINGS, CONF_PREFIX
from sphinx_dynamo.parsing.settings import overlay, read_settings
from sphinx_dynamo.project import open_tree, project_in
from sphinx_dynamo.workspace.cache import digest
from sphinx_dynamo.workspace.cache_file import CacheFile
from sphinx_dynamo.workspace.git import git_problems

UPDATE_BASELINE = CONF_PREFIX + "update_baseline"
_LISTS = (CONF_PREFIX + "unlisted", CONF_PREFIX + "exclude")


def _start_build(app: Sphinx) -> None:
    tree = open_tree(str(app.srcdir))
    cache_file = CacheFile(tree, f"build-{digest(str(app.srcdir))[:8]}")
    project, conf_path = project_in(tree), paths.join(tree.path_of(app.confdir), "conf.py")
    settings, problems = overlay(
        project.settings, _stated_values(app), tree, conf_path, CONF_PREFIX
    )
    problems += [*read_settings(tree)[1], *unknown_rules(settings, tree, conf_path)]
    problems += [] if tree.git else git_problems(tree.root)
    builds[app.env] = Build(app, project._replace(settings=settings), problems, cache_file)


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
    app.connect("builder-inited", _start_build, priority=900)
    app.connect("env-get-outdated", _start_another_build, priority=1)
    for event in ("env-before-read-docs", "env-updated"):
        app.connect(event, _notice_made_files, priority=899)

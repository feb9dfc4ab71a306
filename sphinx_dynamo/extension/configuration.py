"""The `dynamo_*` values of `conf.py`, and the project that they configure."""

from typing import Any

from sphinx.application import Sphinx

from sphinx_dynamo.extension.sphinx_internals import unregistered_values
from sphinx_dynamo.extension.state import project_of, set_project
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.settings import ABOUT, CATALOG_SETTINGS, CONF_PREFIX, overlay
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import digest

UPDATE_BASELINE = CONF_PREFIX + "update_baseline"
_LISTS = (CONF_PREFIX + "unlisted", CONF_PREFIX + "exclude")


def open_project(app: Sphinx) -> None:
    project = Project(str(app.srcdir), cache_name=f"build-{digest(str(app.srcdir))[:8]}")
    conf_path = paths.join(project.tree.path_of(app.confdir), "conf.py")
    project.settings, problems = overlay(
        project.settings, _stated_values(app), project.tree, conf_path, CONF_PREFIX
    )
    project.setting_problems += problems
    project.conf_files.append(conf_path)
    set_project(app, project)


def _reopen_project(app: Sphinx, *_: Any) -> list[str]:
    """One application may build several times, and files change in between."""
    if project_of(app.env).is_closed:
        open_project(app)
    return []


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
    app.connect("builder-inited", open_project, priority=900)
    app.connect("env-get-outdated", _reopen_project, priority=1)

import os
import shutil

import pytest
from hypothesis import HealthCheck, settings
from repos import Repo

from sphinx_dynamo.workspace.cache_file import CacheFile
from sphinx_dynamo.workspace.git import Git

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_SYSTEM=os.devnull, NO_COLOR="1")


@pytest.fixture(autouse=True)
def close_git(monkeypatch):
    """Ends the git processes of the projects that a test opens without a checker."""
    opened, initialise = [], Git.__init__
    monkeypatch.setattr(Git, "__init__", lambda *call: opened.append(call[0]) or initialise(*call))
    yield
    for git in opened:
        git.close()


@pytest.fixture(autouse=True)
def caches_load_again(monkeypatch):
    """Whatever a test stores in a cache file, the next run must be able to read."""
    export = CacheFile.export

    def export_and_load(cache_file):
        content = export(cache_file)
        for packed in cache_file.unpack(content).packed.values():
            cache_file.unpack(packed)
        return content

    monkeypatch.setattr(CacheFile, "export", export_and_load)


@pytest.fixture
def repo(tmp_path):
    """An empty git repository whose origin is https://github.com/acme/widgets."""
    return Repo(tmp_path / "repo")


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(executable_path=path)

"""Tells Sphinx which pages a change in the catalog makes it read or write again."""

from hashlib import blake2b

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from sphinx_dynamo.extension.catalog.content import content
from sphinx_dynamo.extension.catalog.generated import Layout, site_plan
from sphinx_dynamo.extension.state import project_of, records
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import stored


def outdated_pages(env: BuildEnvironment, docnames: list[str], edited: set[str]) -> list[str]:
    """The pages, besides the edited ones, that would show something else now."""
    digests = _last_digests(env)
    current = _current_digests(env, [name for name in docnames if name not in edited])
    outdated = [name for name, digest in current.items() if digests.get(name) != digest]
    digests.clear()
    digests.update(current)
    return outdated


def remember_pages(env: BuildEnvironment, docnames: list[str]) -> None:
    """Note what the pages that were just read show."""
    digests = _last_digests(env)
    digests.update(_current_digests(env, [name for name in docnames if name not in digests]))


def pages_with_stale_sidebars(app: Sphinx) -> set[str]:
    """Every page, if a generated one was added, removed, moved or renamed since the last build.

    Sphinx itself writes again only the page whose toctree changed.
    """
    env = app.env
    navigation = [(name, env.titles[name].astext()) for name in site_plan(env).generated]
    by_output = vars(env).setdefault("dynamo_catalog_navigation", {})
    before, by_output[str(app.outdir)] = by_output.get(str(app.outdir), []), navigation
    return set(env.found_docs) if navigation != before else set()


def _last_digests(env: BuildEnvironment) -> dict[str, str]:
    digests: dict[str, str] = vars(env).setdefault("dynamo_catalog_digests", {})
    return digests


def _current_digests(env: BuildEnvironment, docnames: list[str]) -> dict[str, str]:
    uses = frozendict({name: tuple(records(env)[name].uses) for name in sorted(docnames)})
    return _digests(project_of(env), site_plan(env), uses)


@stored
def _digests(
    project: Project, layout: Layout, uses: frozendict[str, tuple[Use, ...]]
) -> dict[str, str]:
    def digest(docname: str) -> str:
        own = (use for use in uses[docname] if "recipe" in use.name)
        shown = [content(project, layout, docname, use) for use in own]
        return blake2b(ascii(shown).encode(), digest_size=16).hexdigest()

    return {docname: digest(docname) for docname in uses}

"""Tells Sphinx which pages to read again: those whose content differs from the last build's."""

from hashlib import blake2b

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

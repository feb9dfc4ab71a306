"""Files that cannot be read, or that do not mean what they seem to. Their readers find these."""

from collections.abc import Sequence

from sphinx_dynamo.links.sources import ResolvedSource
from sphinx_dynamo.model.finding import ERROR, WARNING, Finding
from sphinx_dynamo.model.site_index import SiteIndex
from sphinx_dynamo.rules.registry import declare, each_site, each_source
from sphinx_dynamo.sites.docs import Docs

declare(
    "file-unreadable",
    ERROR,
    "A file that is not UTF-8, is too large, or cannot be opened.",
    example="A page saved as UTF-16.",
    fix="Save it as UTF-8, or name it in the `exclude` setting.",
)
declare(
    "yaml-invalid",
    ERROR,
    "Bad YAML, or a redirect or navigation file of the wrong shape.",
    example="`title: Note: fast`, with a second colon and no quotes.",
    fix="Correct the line that the finding names.",
)
declare(
    "yaml-suspect",
    WARNING,
    "Probably not what was meant: text cut by a comment, or a near miss of a known name.",
    example='`note: See issue #12`, which YAML reads as "See issue".',
    fix="Put the text in quotes, or correct the name.",
)
declare(
    "setting-invalid",
    ERROR,
    "An unknown setting, or a value of the wrong kind.",
    example='`dynamo_unlsited = ["faq.md"]`',
    fix="Correct the name or the value.",
)
declare(
    "baseline-stale",
    WARNING,
    "A baseline entry that is no longer needed.",
    example="The baseline still lists a link that has been mended.",
    fix="Run `sphinx-dynamo check --prune-baseline`.",
)
declare(
    "ignore-unused",
    WARNING,
    "An `ignore` entry or comment that silences nothing.",
    example="An `ignore` comment above a link that has since been mended.",
    fix="Remove it.",
)


@each_source
def faults_in_sources(docs: Docs, source: ResolvedSource) -> Sequence[Finding]:
    return source.content.problems


@each_site
def faults_in_configuration(docs: Docs, site: SiteIndex) -> Sequence[Finding]:
    return site.configuration().problems

"""Links into an `only` or `ifconfig` block. Sphinx resolves them, and then drops their targets."""

from collections.abc import Iterator
from functools import cache, partial

from docutils import nodes
from docutils.utils import new_document
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.ext.ifconfig import ifconfig, process_ifconfig_nodes
from sphinx.util import logging
from sphinx.util.nodes import process_only_nodes

from sphinx_dynamo.extension.links.built_site import BuiltSite
from sphinx_dynamo.extension.state import Conditions, records
from sphinx_dynamo.links.outcome import PAGE, fault
from sphinx_dynamo.links.sources import resolve_source, site_sources
from sphinx_dynamo.model.finding import Finding


def links_into_omitted_content(site: BuiltSite) -> Iterator[Finding]:
    if site.app.builder.format != "html":
        return  # `dummy` and `linkcheck` leave out every `only:: html`, and publish nothing
    if not any(record.conditional_ids for record in records(site.env).values()):
        return
    holds = cache(partial(_holds, site.app))

    def unmet(conditions: Conditions) -> str | None:
        return next((text for name, text in conditions if not holds(name, text)), None)

    for source in site_sources(site.docs, site):
        resolved = resolve_source(site.docs, source).links
        for number, conditions in site.record(source.page).shown_links.items():
            link, origin, outcome = resolved[number]
            if outcome.kind != PAGE or not outcome.fragment:
                continue
            lacking = unmet(site.record(outcome.path).conditional_ids.get(outcome.fragment, ()))
            if lacking and not unmet(conditions):
                message = (
                    f"{outcome.path} has #{outcome.fragment} only if `{lacking}`, so this build "
                    "leaves it out; put the link under the same condition"
                )
                yield fault("link-anchor", link, origin, message)


def _holds(app: Sphinx, directive: str, expression: str) -> bool:
    """Has Sphinx filter a probe, so that the answer is its own."""
    probe, content = new_document(""), nodes.transition()
    probe.reporter.report_level = probe.reporter.SEVERE_LEVEL
    probe += (addnodes.only if directive == "only" else ifconfig)("", content, expr=expression)
    with logging.suppress_logging():  # Sphinx has reported a bad expression already
        process_only_nodes(probe, app.tags)
        process_ifconfig_nodes(app, probe, "")
    return probe.next_node(nodes.transition) is not None

"""Links that lead nowhere. The resolver makes these findings, as it knows where targets went."""

from collections.abc import Iterator

from sphinx_dynamo.comparison.link_fixes import with_traced_fix
from sphinx_dynamo.links.outcome import Resolved
from sphinx_dynamo.links.resolver import Resolver
from sphinx_dynamo.links.sources import ResolvedSource
from sphinx_dynamo.links.symlinks import check_symlinks
from sphinx_dynamo.model.document import LinkKind
from sphinx_dynamo.model.finding import ERROR, WARNING, Finding, Place, Unchecked
from sphinx_dynamo.model.site_index import Origin, SiteIndex
from sphinx_dynamo.rules.registry import Result, declare, each_site, each_source
from sphinx_dynamo.sites.docs import Docs

declare(
    "link-missing",
    ERROR,
    "No such page, file, label or site URL.",
    example="`[Setup](setpu.md)`, where the page is `setup.md`.",
    fix="Correct the target, or remove the link.",
)
declare(
    "link-moved",
    ERROR,
    "The target, or the linking page, moved.",
    example="`[Setup](setup.md)` after `git mv setup.md guides/`.",
    fix="Run `sphinx-dynamo check --fix`. Next time, move with `sphinx-dynamo mv`.",
)
declare(
    "link-anchor",
    ERROR,
    "No such heading or id.",
    example='`[Install](setup.md#install)`, where the heading is "Installing".',
    fix="Link to a heading that the page has.",
)
declare(
    "link-syntax",
    ERROR,
    "Surely meant as a link, but shown as text.",
    example="`[Setup](setup.md)` in a reStructuredText page.",
    fix="Write the link in the page's own markup; the finding shows how.",
)
declare(
    "link-local-path",
    ERROR,
    "A path on the author's computer.",
    example="`[Notes](/home/me/project/notes.md)`",
    fix="Use a path relative to the page.",
)
declare(
    "link-unpublished",
    ERROR,
    "A link to a file that the site does not publish.",
    example="On Fern, a link to `../src/app.py`. On Sphinx, a link to an ignored `.env`.",
    fix="Link to the file on the repository's host, or remove the link.",
    is_occasional=True,
)
declare(
    "source-lines",
    ERROR,
    "A line range that the file does not have. A warning where its lines have moved.",
    example="`app.py#L40-L52`, where the file has 30 lines.",
    fix="Correct the range, or name the function: `source:app.py#main`.",
    is_occasional=True,
)
declare(
    "source-symbol",
    ERROR,
    "A named symbol that the file does not define.",
    example="`source:app.py#Server.stop`, after `stop` was renamed.",
    fix="Name a class, function or variable of that file.",
)
declare(
    "source-name",
    WARNING,
    "Link text is an identifier that the linked source file lacks.",
    example="A link with the text `load_model()` to a file that has no `load_model`.",
    fix="Link to the file that defines it now.",
)
declare(
    "symlink-dangling",
    ERROR,
    "A symlinked page whose target is gone.",
    example="`docs/setup.md` is a symlink to a deleted `../SETUP.md`.",
    fix="Point the symlink at the file, or delete it.",
)


@each_source
def broken_links(docs: Docs, source: ResolvedSource) -> Iterator[Result]:
    own_file = source.content.excerpts[0].file if source.content.excerpts else ""
    for link, origin, outcome in source.links:
        if finding := outcome.finding:
            finding = with_traced_fix(docs, Resolved(link, origin, outcome), finding)
            # A definition in an included file may be used by the page that includes it.
            is_unused = link.is_unused and origin.file == own_file
            if doubt := "nothing uses this definition" if is_unused else source.content.doubt:
                finding = finding._replace(message=f"{finding.message} ({doubt})", level=WARNING)
            yield finding
        elif unknown := outcome.unknown:
            yield Unchecked(
                "link", Place(origin.file, link.line, link.column), *unknown, link.target
            )


@each_site
def broken_links_in_configuration(docs: Docs, site: SiteIndex) -> Iterator[Finding]:
    resolver, configuration = Resolver(docs), site.configuration()
    for file, link in configuration.links:
        finding = resolver.resolve(link, Origin(file, "", site)).finding
        # Fern reports a missing asset itself, but cannot say where it went.
        if finding and (link.kind != LinkKind.PATH or finding.edits):
            yield finding
    yield from check_symlinks(resolver, configuration.symlinks)

"""Images whose URL is a web page about the file, not the file."""

import re
from collections.abc import Iterator

from sphinx_dynamo.links.outcome import fault
from sphinx_dynamo.links.sources import ResolvedSource
from sphinx_dynamo.model.document import LinkKind
from sphinx_dynamo.model.finding import ERROR, Finding
from sphinx_dynamo.rules.registry import declare, each_source
from sphinx_dynamo.sites.docs import Docs

NOT_RAW = declare(
    "image-not-raw",
    ERROR,
    "An image whose URL is GitHub's page for the file. It shows on GitHub, but not on a site.",
    example="`![Logo](https://github.com/acme/widgets/blob/main/logo.png)` on a page of a site.",
    fix="Write `raw` in place of `blob` or `tree`, or use a relative path.",
)
_FILE_PAGE = re.compile(
    r"(https://github\.com/[^/]+/[^/]+)/(?:blob|tree)(/[^?#]+\.(?i:png|jpe?g|gif|svg|webp))"
)


@each_source
def images_of_web_pages(docs: Docs, source: ResolvedSource) -> Iterator[Finding]:
    for link, origin, outcome in source.links:
        is_shown = link.kind in (LinkKind.IMAGE, LinkKind.EMBED) and not link.tentative
        is_live = origin.page and not outcome.finding
        if is_shown and is_live and (url := _FILE_PAGE.fullmatch(link.target)):
            message = f"{link.target} is a web page, so the site shows no image"
            yield fault(NOT_RAW, link, origin, message, url.expand(r"\1/raw\2"), certain=True)

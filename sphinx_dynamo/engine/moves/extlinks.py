"""The roles of `sphinx.ext.extlinks`, each read as the URL that it stands for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sphinx_dynamo.links.sources import site_sources, summary
from sphinx_dynamo.model.document import Link
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.parsing.markup.scan import scan
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.sphinx.adapter import SphinxAdapter


class Extlink(NamedTuple):
    """A use of a role whose URL is `prefix`, the link's target, then `suffix`."""

    origin: Origin
    link: Link
    prefix: str
    suffix: str

    def expanded(self) -> Link:
        return self.link._replace(target=self.prefix + self.link.target + self.suffix)

    def target_for(self, url: str) -> str | None:
        """What the role must hold to give `url`; None if it cannot."""
        match = re.fullmatch(f"{re.escape(self.prefix)}(.+){re.escape(self.suffix)}", url)
        return match[1] if match else None


def extlinks(docs: Docs, adapter: SphinxAdapter) -> Iterator[Extlink]:
    """Each use of such a role in a site's pages."""
    templates = {
        str(name).lower(): [part.replace("%%", "%") for part in value[0].split("%s")]
        for name, value in adapter.sources.conf.get("extlinks", dict, {}).items()
        if isinstance(value, list | tuple) and value and str(value[0]).count("%s") == 1
    }
    if not templates:
        return
    any_role = re.compile(rf"[:{{](?:{'|'.join(map(re.escape, templates))})[:}}]", re.I)
    excerpts = (e for source in site_sources(docs, adapter) for e in summary(docs, source).excerpts)
    for file, dialect in dict.fromkeys(excerpt[:2] for excerpt in excerpts):
        try:
            text = docs.project.tree.read_text(file)
        except InputError:  # `mv` reports it with the other unreadable files
            continue
        if any_role.search(text):
            for link in scan(text, file, dialect, url_roles=tuple(templates)).links:
                if template := templates.get(link.options.get("role", "")):
                    yield Extlink(Origin(file, "", adapter.site_index()), link, *template)

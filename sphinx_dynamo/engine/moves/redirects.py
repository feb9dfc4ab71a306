"""Keeps older redirects with their page when another page takes its name."""

import re
from collections.abc import Iterator

from sphinx_dynamo.engine.moves.requests import Moves
from sphinx_dynamo.model.finding import Edit
from sphinx_dynamo.model.site_index import SiteIndex
from sphinx_dynamo.parsing.yaml.editing import replace_scalar
from sphinx_dynamo.workspace.tree import Tree


def displaced_redirect_edits(
    plan: Tree, site: SiteIndex, planned: SiteIndex, moves: Moves
) -> Iterator[Edit]:
    """No rule finds these, since their destination still answers, but with the wrong page."""
    arrivals = set(moves.files.values())
    for redirect in planned.redirects.entries():
        url, place = redirect.destination, redirect.destination_place
        before, after = (url and each.urls.served(url) for each in (site, planned))
        if not (url and place and before and after and before.page and after.page):
            continue
        page = moves.after(before.page)
        # A page that leaves a shared URL, such as one day of a changelog, displaces nothing.
        if page in (before.page, after.page) or after.page not in arrivals:
            continue
        if planned.redirects.page_hidden_by(redirect) == page:
            yield from planned.redirects.remove(redirect)
        elif destination := planned.redirects.spell_destination(page, url):
            written = redirect.written_destination
            host = "" if "://" in destination else "".join(re.findall(r"^https?://[^/]+", written))
            new = host + destination + "".join(re.findall(r"[?#].*", written))
            yield replace_scalar(plan.read_text(place.path), place, written, new)

"""Writes a page at each old URL that sends its visitor on."""

import html
import json
from pathlib import Path
from typing import Any

from sphinx_dynamo.comparison.headings import visit
from sphinx_dynamo.extension.links.built_site import BuiltSite
from sphinx_dynamo.extension.links.heading_redirects import as_script, forwarded_ids, relative_url
from sphinx_dynamo.model.urls import Chain
from sphinx_dynamo.sites.sphinx.redirects import redirect_file
from sphinx_dynamo.workspace.cache import digest

_TITLE = "<title>This page has moved</title>"
_PAGE = """\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
{title}
<link rel="canonical" href="{canonical}">
<script>
const id = new URLSearchParams("id=" + location.hash.slice(1)).get("id");
const heading = new Map({headings}).get(id);
const to = new URL(heading ?? {script_url}, location.href);
if (location.search) to.search += (to.search ? "&" : "") + location.search.slice(1);
if (location.hash && !heading) to.hash = location.hash;
location.replace(to);
</script>
<noscript><meta http-equiv="refresh" content="0; url={url}"></noscript>
</head>
<body><p>This page has moved to <a href="{url}">{canonical}</a>.</p></body>
</html>
"""


def write_redirect_pages(site: BuiltSite) -> None:
    builder: Any = site.app.builder
    if builder.name not in ("html", "dirhtml"):
        return
    pages = _pages(site)
    # Sphinx never tidies its output, so we list what we wrote to each output folder.
    record = site.app.doctreedir / f"dynamo-redirects-{digest(str(site.app.outdir))[:8]}.json"
    for name in json.loads(record.read_bytes()) if record.is_file() else ():
        file = Path(name)
        if file not in pages and file.is_file() and _TITLE.encode() in file.read_bytes():
            file.unlink()
    for file, page in pages.items():
        if page is None:
            file.unlink(missing_ok=True)
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(page, encoding="utf-8")
    if pages or record.is_file():
        record.write_text(json.dumps(list(map(str, pages))), encoding="utf-8")


def _pages(site: BuiltSite) -> dict[Path, str | None]:
    """The HTML for the file of each old URL; None for a page that is gone."""
    builder: Any = site.app.builder
    index, own_file = site.site_index(), redirect_file(site.sources)
    entries = [r for r in index.redirects.entries() if r.place.path == own_file]
    if not entries:
        return {}
    old_ids: dict[str, list[str]] = {}
    sources: dict[str, None] = {}
    for entry in entries:
        if entry.source_fragment:
            old_ids.setdefault(entry.source, []).append(entry.source_fragment)
        elif not index.redirects.has_wildcards(entry.source):
            sources[entry.source] = None
        else:
            sources |= {each.source: None for each in index.redirects.expand(entry) or ()}
    # Under dirhtml `a` and `a/index` are one file, and so are `A` and `a` on some systems.
    live = {_identity(Path(builder.get_outfilename(name))) for name in site.env.found_docs}
    pages: dict[Path, str | None] = {}
    for source in sources:
        file = Path(builder.get_outfilename(source))
        if index.urls.served(source) or (file.exists() and _identity(file) in live):
            continue
        chain, pages[file] = visit(index, source), None
        if url := relative_url(site, source, chain):
            # Scripts alone see a fragment, so one page serves all the headings of an old URL.
            moved = forwarded_ids(site, source, old_ids.get(source, ()))
            pages[file] = _PAGE.format(
                title=_TITLE,
                url=html.escape(url),
                canonical=html.escape(_canonical(site, chain, url)),
                script_url=as_script(url),
                headings=as_script(list(moved.items())),
            )
    return pages


def _identity(file: Path) -> tuple[int, int] | None:
    return (file.stat().st_dev, file.stat().st_ino) if file.exists() else None


def _canonical(site: BuiltSite, chain: Chain, url: str) -> str:
    base, name = site.sources.base_url.rstrip("/"), chain.hops[-1].destination
    if base and name is not None:
        return f"{base}/{site.app.builder.get_target_uri(name)}"
    return url.partition("#")[0]

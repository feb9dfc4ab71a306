"""Writes a page at each old URL that sends its visitor on."""

import html
import json
from pathlib import Path
from typing import Any

from sphinx_dynamo.extension.links.built_site import BuiltSite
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
const to = new URL({script_url}, location.href);
if (location.search) to.search += (to.search ? "&" : "") + location.search.slice(1);
if (location.hash) to.hash = location.hash;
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
    redirects = [
        r
        for r in site.site_index().redirects.entries()
        if r.place.path == redirect_file(site.sources)
    ]
    if not redirects:
        return {}
    # Under dirhtml `a` and `a/index` are one file, and so are `A` and `a` on some systems.
    live = {_identity(Path(builder.get_outfilename(name))) for name in site.env.found_docs}
    pages: dict[Path, str | None] = {}
    for redirect in redirects:
        file = Path(builder.get_outfilename(redirect.source))
        if site.site_index().urls.served(redirect.source) or (
            file.exists() and _identity(file) in live
        ):
            continue
        urls = _urls(site, redirect.source, site.site_index().redirects.follow(redirect.source))
        pages[file] = (
            None
            if urls is None
            else _PAGE.format(
                title=_TITLE,
                url=html.escape(urls[0]),
                canonical=html.escape(urls[1]),
                script_url=json.dumps(urls[0]).replace("<", "\\u003c"),
            )
        )
    return pages


def _identity(file: Path) -> tuple[int, int] | None:
    return (file.stat().st_dev, file.stat().st_ino) if file.exists() else None


def _urls(site: BuiltSite, source: str, chain: Chain) -> tuple[str, str] | None:
    """Where to send a visitor, and the canonical URL; None if the page is gone."""
    last, builder = chain.hops[-1], site.app.builder
    if chain.served is None:
        return None
    if last.destination is None:
        url = last.written_destination
        return (
            (url, url.partition("#")[0])
            if url.lower().startswith(("http://", "https://"))
            else None
        )
    url = builder.get_relative_uri(source, last.destination) or "./"
    base = site.sources.base_url.rstrip("/")
    canonical = f"{base}/{builder.get_target_uri(last.destination)}" if base else url
    ids = site.site_index().anchors(chain.served.page).ids
    fragment = chain.fragment and "#" + ids.get(chain.fragment, chain.fragment)
    return url + fragment, canonical

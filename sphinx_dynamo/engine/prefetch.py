"""Fills an empty cache. A second process does a share of the work, where there is a second core.

It only saves time: whatever that process fails to deliver is computed as usual.
"""

import contextlib
import os
import sys
from collections.abc import Callable
from itertools import takewhile
lazy import multiprocessing
lazy from multiprocessing.connection import Connection

from sphinx_dynamo.catalog.format.discovery import has_catalog
from sphinx_dynamo.engine.results import source_results
from sphinx_dynamo.links.source_urls import SEARCH_TRACKED
from sphinx_dynamo.links.sources import other_sources, site_sources, summary
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.site_index import Source
from sphinx_dynamo.rules.catalog import links_in_catalogs
from sphinx_dynamo.sites.docs import Docs
from sphinx_dynamo.sites.published import base_commit, earlier_self
from sphinx_dynamo.workspace.cache_file import CacheFile
from sphinx_dynamo.workspace.git import STATUS
from sphinx_dynamo.workspace.git_log import READ_HISTORY
lazy from sphinx_dynamo.catalog.checks.entries import check_catalogs

_FEWEST_FILES = 300
"""With fewer, a second process shortens the wait by little, and adds a quarter to the CPU time."""


def prefetch(docs: Docs, cache_file: CacheFile, on_file: Callable[[], None]) -> None:
    """`on_file` is called after each file that this process reads."""
    if (git := docs.project.disk.git) and git.head:
        for command in (READ_HISTORY, SEARCH_TRACKED, STATUS):
            git.start_long(*command)
    pages = [source for adapter in docs.adapters for source in site_sources(docs, adapter)]
    for page in takewhile(lambda _: git and git.is_running(*READ_HISTORY), pages):
        page.adapter.site_index().read(page)  # the rules would wait for the history
    # This loads the code and the history, so that two processes do not each do it.
    _read(docs, pages[:1], on_file)
    files, roots = docs.host.drafts(), [site.root for site in docs.sites]
    if len(files) < _FEWEST_FILES or not _can_fork():
        _read(docs, pages[1:], on_file)
        _read(docs, other_sources(docs), on_file)
        return
    docs.project.disk.unstaged_files()  # both processes need git's status
    outside = [f for f in files if not any(paths.is_under(f, root) for root in roots)]
    sources, half = [Source(docs.host.adapter, file) for file in outside], len(files) // 2
    receiver, sender = multiprocessing.Pipe(duplex=False)
    worker = multiprocessing.get_context("fork").Process(
        target=_work, args=(docs, sources[:half], cache_file, sender), daemon=True
    )
    worker.start()
    sender.close()
    try:
        _read(docs, pages[1:] + sources[half:], on_file)
        with contextlib.suppress(EOFError):
            cache_file.adopt(receiver.recv_bytes())
    finally:
        worker.kill()
        worker.join()


def _can_fork() -> bool:
    """Without a fork a new process imports everything again, which takes longer than it saves."""
    has_cores = sys.platform == "linux" and (os.process_cpu_count() or 1) > 1
    return has_cores and len(os.listdir("/proc/self/task")) == 1  # a fork copies one thread


def _read(docs: Docs, sources: list[Source], on_file: Callable[[], None]) -> None:
    for source in sources:
        source_results(docs, source)
        summary(docs, source)
        on_file()


def _work(docs: Docs, sources: list[Source], cache_file: CacheFile, sender: Connection) -> None:
    with contextlib.suppress(BaseException):  # the first process meets any fault itself
        if has_catalog(docs.project):
            check_catalogs(docs.project, [])
            links_in_catalogs(docs)
        for site in docs.sites:
            if (base := base_commit(docs, site)) and docs.project.disk.differing_files(base):
                earlier_self(docs, site, base).published()
        _read(docs, sources, lambda: None)
        sender.send_bytes(cache_file.export())

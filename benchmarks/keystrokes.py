"""Times the language server as an editor sees it: from a keystroke until its finding arrives."""

import asyncio
import statistics
import time
from pathlib import Path
from typing import Self

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from timing import Cost

_KEYSTROKES = 15


class Typist:
    """Types a dead link at the end of a page, letter by letter."""

    def __init__(self, command: list[str], root: Path, page: str) -> None:
        self._runner, self._client = asyncio.Runner(), LanguageClient("benchmark", "1")
        self._uri, self._text, self._version = (root / page).as_uri(), (root / page).read_text(), 0
        self._published: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()
        self._client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self._published.put_nowait(params)
        )
        self._runner.run(self._start(command, root))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._runner:
            self._runner.run(self._stop())

    def cost(self) -> Cost:
        """That of the median keystroke."""
        typed = "no-page-of-this-name"
        waits = [self._runner.run(self._type(typed[: n + 1])) for n in range(_KEYSTROKES)]
        return Cost(statistics.median(waits), float("nan"))

    async def _start(self, command: list[str], root: Path) -> None:
        await self._client.start_io(*command, cwd=root)
        abilities = types.ClientCapabilities()
        await self._client.initialize_async(
            types.InitializeParams(abilities, root_uri=root.as_uri())
        )
        self._client.initialized(types.InitializedParams())
        document = types.TextDocumentItem(self._uri, "markdown", 0, self._text)
        self._client.text_document_did_open(types.DidOpenTextDocumentParams(document))

    async def _type(self, name: str) -> float:
        self._version += 1
        target, start = f"{name}{self._version}.mdx", time.perf_counter()
        change = types.TextDocumentContentChangeWholeDocument(f"{self._text}\n[text]({target})\n")
        document = types.VersionedTextDocumentIdentifier(self._version, self._uri)
        self._client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        async with asyncio.timeout(60):
            while not any(target in d.message for d in (await self._published.get()).diagnostics):
                pass
        return time.perf_counter() - start

    async def _stop(self) -> None:
        await self._client.shutdown_async(None)
        self._client.exit(None)
        await self._client.stop()

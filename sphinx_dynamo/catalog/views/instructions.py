"""The steps that run a target or a benchmark's arm, and what the reader must bring to them."""

import re
from collections.abc import Iterator

from sphinx_dynamo.catalog.commands import Instructions, Step
from sphinx_dynamo.catalog.views.blocks import Callout, StepGroup
from sphinx_dynamo.catalog.views.linking import Linker
from sphinx_dynamo.views.blocks import (
    Block,
    Bullets,
    Code,
    CodeBlock,
    Inline,
    Paragraph,
    Span,
    Strong,
    joined,
)


def to_supply(linker: Linker, instructions: Instructions) -> Iterator[Block]:
    """A list of what no step provides and of the placeholders to fill in, if there are any."""
    items: list[Inline] = [
        joined([(f"{kind} ", Code(name)), _prose(linker, note)], ": ")
        for kind, name, note in instructions.requirements
    ]
    by_file: dict[str, dict[str, int]] = {}
    for text, path, line in instructions.placeholders:
        by_file.setdefault(path, {}).setdefault(text, line)
    for path, lines in by_file.items():
        places = joined(((Code(text), f" (line {line})") for text, line in lines.items()), ", ")
        items.append(("Fill in ", *places, " in ", linker.file(path), "."))
    if items:
        yield Callout((Paragraph((Strong(("What you must supply",)),)), Bullets(tuple(items))))


def step_block(linker: Linker, step: Step, number: int | None) -> Block:
    """A step that stands alone has no number, and no title either: its section's says it."""
    blocks: list[Block] = [Paragraph((Strong((f"{number}. {step.title}",)),))] if number else []
    if step.lead:
        blocks.append(Paragraph(_prose(linker, step.lead)))
    if step.script:
        blocks.append(CodeBlock(step.script, "bash"))
    elif step.asset:
        blocks.append(Paragraph((linker.file(step.asset),)))
    return StepGroup(tuple(blocks), number, step.title)


def _prose(linker: Linker, text: str) -> Inline:
    """Names between backticks become code, with a link if they are files of the repository."""
    parts = enumerate(re.split("`([^`]+)`", text))
    return tuple(_name(linker, part) if number % 2 else part for number, part in parts if part)


def _name(linker: Linker, name: str) -> str | Span:
    return linker.file(name) if "/" in name else Code(name)

"""Versions that differ from their pin."""

from collections.abc import Iterator

from sphinx_dynamo.model.finding import ERROR, WARNING, Edit, Verified
from sphinx_dynamo.model.pins import Pin
from sphinx_dynamo.rules.registry import Result, declare, whole_project
from sphinx_dynamo.sites.docs import Docs
lazy from sphinx_dynamo.parsing.values.sources import SourceError
lazy from sphinx_dynamo.pins.versions import (
    NotAVersion,
    PinnedVersion,
    pin_place,
    pin_value,
    pinned_files,
    pinned_versions,
)

PIN_STALE = declare(
    "pin-stale",
    ERROR,
    "A version that differs from its pin.",
    example="`pip install tool==1.2.0`, where `pyproject.toml` says 1.3.0.",
    fix="Run `sphinx-dynamo check --fix`.",
)
PIN_UNUSED = declare(
    "pin-unused",
    WARNING,
    "A pattern of a pin that matches nothing, or a pin whose value is no plain version.",
    example='`in = ["tool=={}"]`, where the pages say `acme-tool==1.2.0`.',
    fix="Correct the pattern, or remove it.",
)


@whole_project
def pins(docs: Docs) -> Iterator[Result]:
    claimed: set[object] = set()
    for pin in docs.project.settings.pins:
        try:
            value = pin_value(docs.project.tree, pin)
        except SourceError as error:
            place = pin_place(docs, pin, f"{error.field} =")
            yield place.finding("setting-invalid", f"the pin {pin.name}: {error}", pin.name)
            continue
        except NotAVersion as error:
            yield pin_place(docs, pin, "").finding(PIN_UNUSED, str(error), pin.name)
            continue
        found = [
            version
            for file, dialect in pinned_files(docs, pin).items()
            for version in pinned_versions(docs.project.tree, file, dialect, pin.patterns, value)
        ]
        matched = {version.pattern for version in found}
        for pattern in (pattern for pattern in pin.patterns if pattern not in matched):
            message = f"the pattern {pattern} of the pin {pin.name} matches nothing"
            yield pin_place(docs, pin, pattern).finding(PIN_UNUSED, message, pattern)
        before = len(claimed)
        for version in found:
            if version.place not in claimed and version.text != value.removeprefix("v"):
                yield _stale(pin, version, value.removeprefix("v"))
            claimed.add(version.place)
        yield Verified("version", len(claimed) - before)


def _stale(pin: Pin, version: PinnedVersion, value: str) -> Result:
    place, source = version.place, f" in {pin.source[0]}" if pin.source else ""
    message = f"{version.word} differs from the pin {pin.name}, which is {value}{source}"
    finding = place.finding(PIN_STALE, message, version.word, value)
    edit = Edit(*place, version.text, value)
    return finding._replace(edits=(edit,), end=place.after(version.text))

"""The lines of a file that `generate` writes."""

from sphinx_dynamo.model.document import Document
lazy from sphinx_dynamo.regions.marks import pair_marks


def is_generated(document: Document, line: int) -> bool:
    """Whether a line lies in a region, so that only its source may be corrected."""
    marks = [use for use in document.uses if use.name == "mark"]
    regions = pair_marks(marks)[0] if marks else []
    return any(region.opening.line <= line <= region.closing.line for region in regions)

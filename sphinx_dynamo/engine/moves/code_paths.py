"""The edits that a move calls for in the code blocks and inline code of pages."""

from sphinx_dynamo.engine.moves.requests import Moves
from sphinx_dynamo.links.sources import all_sources, summary
from sphinx_dynamo.links.stale_paths import path_edits
from sphinx_dynamo.model.finding import Edit
from sphinx_dynamo.regions.lines import is_generated
from sphinx_dynamo.sites.docs import Docs


def code_path_edits(docs: Docs, moves: Moves) -> list[Edit]:
    """Each names its file by the new path. A generated region follows its source instead."""
    project = docs.project
    excerpts = (part for source in all_sources(docs) for part in summary(docs, source).excerpts)
    dialects = {part.file: part.dialect for part in excerpts if project.tree.is_listed(part.file)}
    return [
        edit._replace(path=moves.after(edit.path))
        for edit in path_edits(project, dialects.items(), moves.after)
        if not is_generated(project.document(edit.path, dialects[edit.path]), edit.line)
    ]

"""Findings as diagnostics, and their fixes as code actions."""

from collections.abc import Iterator

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from sphinx_dynamo.engine.edits.apply import Fix, apply_fixes
from sphinx_dynamo.engine.formats import one_line
from sphinx_dynamo.model.finding import ERROR, Finding, Place
from sphinx_dynamo.server.positions import Positions
from sphinx_dynamo.server.workspace_edits import workspace_edit
from sphinx_dynamo.workspace.planned_tree import PlannedTree

FIX_ALL = "source.fixAll.sphinx-dynamo"
_MOST_QUICK_FIXES = 20
"""Each is tried by parsing its file again, and a selection may hold thousands of findings."""


def diagnostic(positions: Positions, finding: Finding) -> types.Diagnostic:
    severity = types.DiagnosticSeverity
    fix = f"\nfix: {one_line(finding.fix)}" if finding.fix else ""
    return types.Diagnostic(
        positions.range(Place(*finding[1:4]), finding.end),
        one_line(finding.message) + fix,
        severity=severity.Error if finding.level == ERROR else severity.Warning,
        code=finding.rule,
        source="sphinx-dynamo",
    )


def code_actions(
    server: LanguageServer, positions: Positions, path: str, params: types.CodeActionParams
) -> Iterator[types.CodeAction]:
    """A fix for each finding on the chosen lines, and one for all that is certain in the file."""
    session, wanted = positions.session, params.context.only
    findings = session.findings.get(path, [])

    def offer(
        title: str, kind: str, fixes: list[Fix], finding: Finding | None = None
    ) -> Iterator[types.CodeAction]:
        if fixes and (not wanted or any(f"{kind}.".startswith(f"{name}.") for name in wanted)):
            plan = PlannedTree(session.tree)
            apply_fixes(plan, fixes)
            if plan.contents:
                yield types.CodeAction(
                    title,
                    kind,
                    diagnostics=finding and [diagnostic(positions, finding)],
                    is_preferred=finding and bool(finding.edits),
                    edit=workspace_edit(server, session, plan),
                )

    first, last = params.range.start.line + 1, params.range.end.line + 1
    chosen = [f for f in findings if f.line <= last and first <= (f.end or (f.line,))[0]]
    for finding in [f for f in chosen if f.edits or f.unsafe_edits][:_MOST_QUICK_FIXES]:
        fix = finding.edits or finding.unsafe_edits
        yield from offer(_title(finding), types.CodeActionKind.QuickFix.value, [fix], finding)
    certain = [finding.edits for finding in findings if finding.edits]
    yield from offer("Apply the certain fixes in this file", FIX_ALL, certain)


def _title(finding: Finding) -> str:
    what = "remove it" if finding.fix == "" else finding.fix or "generate it again"
    return f"{'Fix' if finding.edits else 'Guess'} for {finding.rule}: {one_line(what)}"

"""The mends that diagnostics suggest, as edits."""

from __future__ import annotations

import re

from lsprotocol import types as lsp

from shaderlang.diagnostics import Diagnostic
from shaderlang.editor.server.diagnostics import converted
from shaderlang.editor.server.positions import offset_of, range_of
from shaderlang.editor.server.workspace import Workspace
from shaderlang.modules.index import header_of
from shaderlang.source import Span
from shaderlang.syntax import ast


def quick_fixes(workspace: Workspace, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    snapshot = workspace.snapshot(params.text_document)
    source = snapshot.source
    first, last = (offset_of(source.text, each) for each in (params.range.start, params.range.end))
    # Some editors ask with the cursor alone, and the diagnostics of its line.
    shown = [each.range for each in params.context.diagnostics]
    actions = []
    for each in snapshot.analysis.diagnostics:
        span = each.span
        is_here = span.source is source and ((span.start <= last and first <= span.end) or range_of(span) in shown)
        if is_here and (mend := _mend(each, snapshot.module.file)):
            title, replaced, text = mend
            edit = lsp.WorkspaceEdit({params.text_document.uri: [lsp.TextEdit(range_of(replaced), text)]})
            actions.append(
                lsp.CodeAction(
                    title, lsp.CodeActionKind.QuickFix, [converted(workspace, each)], is_preferred=True, edit=edit
                )
            )
    return actions


def _mend(diagnostic: Diagnostic, file: ast.File) -> tuple[str, Span, str] | None:
    span, text = diagnostic.span, diagnostic.replacement
    if text is not None:
        title = f"Change to `{text}`" if span.spelling else f"Insert `{text.strip()}`"
        return title if text else f"Remove `{span.spelling}`", span, text
    if advice := re.fullmatch(r"add `(import [^`]+;)`", diagnostic.help or ""):
        earlier = [each for each in file.declarations if isinstance(each, ast.Import)]
        if last := earlier[-1] if earlier else header_of(file):
            return f"Add `{advice[1]}`", Span(file.source, last.end, last.end), f"\n{advice[1]}"
        return f"Add `{advice[1]}`", Span(file.source, 0, 0), f"{advice[1]}\n"
    return None

"""`shc fmt` in the editor."""

from __future__ import annotations

from difflib import SequenceMatcher

from lsprotocol import types as lsp

from shaderlang.diagnostics import CompileError
from shaderlang.editor.server.workspace import Workspace
from shaderlang.source import Span
from shaderlang.syntax.format import format_source


def formatting(workspace: Workspace, params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
    """Only the lines that change are edited, so that cursors and marks stay where they are."""
    source = workspace.snapshot(params.text_document).source
    try:
        after = _lines(format_source(source))
    except CompileError:
        return None
    starts = [*source.line_starts[:-1], len(source.text)]
    return [
        workspace.edit(Span(source, starts[first], starts[end]), "".join(after[new_first:new_end]))
        for change, first, end, new_first, new_end in SequenceMatcher(None, _lines(source.text), after).get_opcodes()
        if change != "equal"
    ]


def _lines(text: str) -> list[str]:
    *ended, last = text.split("\n")
    return [*(f"{line}\n" for line in ended), last]

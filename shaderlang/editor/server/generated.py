"""The commands behind "show the generated code"."""

from __future__ import annotations

import os

from pygls.exceptions import JsonRpcInvalidParams

from shaderlang.compiler import select
from shaderlang.diagnostics import CompileError
from shaderlang.diagnostics.wording import quoted
from shaderlang.editor.server.workspace import Workspace, path_of
from shaderlang.targets import TARGETS, Settings

_TEXT_TARGETS = [name for name in TARGETS if name != "spv"]


def targets(workspace: Workspace) -> list[str]:
    return _TEXT_TARGETS


def generate(workspace: Workspace, uri: object = None, target: object = None) -> list[dict[str, str]]:
    """The name and text of each output for a file as it is in the editor, or of the errors that keep it from any."""
    if not isinstance(uri, str) or not isinstance(target, str) or target not in _TEXT_TARGETS:
        raise JsonRpcInvalidParams(f"the arguments are a file's URI and a target: {quoted(_TEXT_TARGETS, 'or')}")
    snapshot = workspace.resolver(path_of(uri)).snapshot
    stem, program = os.path.splitext(snapshot.source.name)[0], snapshot.analysis.program
    try:
        if program is None:
            raise CompileError(snapshot.analysis.diagnostics)
        entries = select(program, None, None)
        return [
            {
                "name": TARGETS[target].file_name(stem, group[0]),
                "text": str(snapshot.driver.emit(program, group, target, Settings())),
            }
            for group in ([[entry] for entry in entries] if TARGETS[target].is_per_entry else [entries])
        ]
    except CompileError as error:
        return [{"name": f"{stem}.errors.txt", "text": f"{error}\n"}]

"""The variants that are not shown: their errors, and the commands that switch to one."""

from __future__ import annotations

import asyncio
import json
import sys
from collections.abc import AsyncGenerator, Mapping, Sequence
from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from shaderlang.check.declarations.options import ANY_TYPE, spell
from shaderlang.diagnostics import Diagnostic
from shaderlang.diagnostics.wording import quoted
from shaderlang.editor.server.workspace import Workspace, path_of
from shaderlang.editor.snapshot import Snapshot
from shaderlang.editor.sweep import Order, Subject
from shaderlang.modules.index import declared_options
from shaderlang.option_text import option_texts
from shaderlang.project.causes import merge
from shaderlang.source import Source, Span

SWITCH = "shaderlang.variant"
#: A line of the sweep's output holds the text of each file that has an error.
_LONGEST_LINE = 2**30


def options(workspace: Workspace, uri: object = None) -> list[dict[str, object]]:
    """Each option of a file, with its value in the variant that is shown and the values that can be listed."""
    path = _path_of_argument(uri)
    snapshot = workspace.resolver(path).snapshot
    space, linked = workspace.option_space(path), snapshot.analysis.linked
    values = {each.name: spell(each.value) for each in (linked.options if linked else ())}
    return [
        {
            "name": name,
            "value": None if snapshot.options.get(name) == ANY_TYPE else values.get(name),
            "values": space.get(name),
        }
        for name in declared_options(snapshot.module)
    ]


def definitions(workspace: Workspace, uri: object = None) -> list[str]:
    """What `-D` must be given for the variant that is shown."""
    shown = workspace.resolver(_path_of_argument(uri)).snapshot.options
    return [f"{name}={text}" for name, text in shown.items() if text != ANY_TYPE]


def _path_of_argument(uri: object) -> str:
    if not isinstance(uri, str):
        raise JsonRpcInvalidParams("the argument is a file's URI")
    return path_of(uri)


def switch(workspace: Workspace, uri: object = None, chosen: object = None) -> list[dict[str, object]]:
    """Show a file with these options, until it is closed. Without any, the settings count again."""
    if not isinstance(uri, str) or not isinstance(chosen or {}, dict) or path_of(uri) not in workspace.documents:
        raise JsonRpcInvalidParams('the arguments are an open file\'s URI and its options, such as `{"Fog": true}`')
    given = {name: value for name, value in chosen.items() if value is not None} if isinstance(chosen, dict) else {}
    declared = declared_options(workspace.resolver(path_of(uri)).snapshot.module)
    if unknown := [name for name in given if name not in declared]:
        raise JsonRpcInvalidParams(f"this file has no option {quoted(unknown, 'or')}")
    workspace.documents[path_of(uri)].options = option_texts(given)
    return options(workspace, uri)


def subject_of(workspace: Workspace, path: str, snapshot: Snapshot) -> Subject | None:
    """`None` if other variants, or a profile, could add nothing to the errors that are shown."""
    membership = workspace.projects.membership(path)
    project, tables = membership.project, membership.tables
    has_settings = any(table.recipe.settings or table.recipe.target_settings for table in tables)
    if any(each.file.errors for each in snapshot.unit.load.modules):
        return None
    if not has_settings and not declared_options(snapshot.module):
        return None
    numbers = [project.shaders.index(table) for table in tables] if project else []
    file = project.document.path if project else None
    return Subject(
        path=path, include=workspace.include(path), options=dict(snapshot.options), project=file, tables=numbers
    )


async def sweep(order: Order, snapshots: Mapping[str, Snapshot]) -> AsyncGenerator[tuple[str, list[Diagnostic]], None]:
    """The errors of each subject, from a process that is killed when this is closed."""
    pipe = asyncio.subprocess.PIPE
    # `-P` keeps the workspace's own Python files from being imported.
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", "shaderlang.editor.sweep", stdin=pipe, stdout=pipe, limit=_LONGEST_LINE
    )
    assert process.stdin and process.stdout
    try:
        process.stdin.write(json.dumps(order).encode())
        process.stdin.close()
        async for line in process.stdout:
            path, errors = json.loads(line)
            yield path, _unpacked(errors, snapshots[path])
        if status := await process.wait():
            raise ChildProcessError(f"the check of all variants ended with status {status}")
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()


def _unpacked(errors: Sequence[Any], snapshot: Snapshot) -> list[Diagnostic]:
    """In the snapshot's own sources, so that quick fixes and failed imports are found as for its own errors."""
    found = merge([("", [(_frozen(each), None) for each in errors])], str)
    sources: dict[tuple[str, str], Source] = {
        (module.file.source.path, module.file.source.text): module.file.source for module in snapshot.unit.load.modules
    }
    for each in found:
        source = each.span.source
        each.span = Span(sources.get((source.path, source.text), source), each.span.start, each.span.end)
    return found


def _frozen(data: Any) -> Any:
    return tuple(map(_frozen, data)) if isinstance(data, list) else data

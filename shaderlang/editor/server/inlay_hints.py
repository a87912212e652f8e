"""What the compiler worked out and the text does not say: types, locations and bindings."""

from __future__ import annotations

from collections.abc import Iterator

from lsprotocol import types as lsp

from shaderlang.check.origins import BlockVariable
from shaderlang.editor.server.positions import offset_of, position_of
from shaderlang.editor.server.workspace import Workspace
from shaderlang.editor.snapshot import Snapshot
from shaderlang.ir.attributes import BINDING, LOCATION, SET
from shaderlang.ir.tree import Value, Variable
from shaderlang.link.program import Program
from shaderlang.source import Span
from shaderlang.syntax import ast


def inlay_hints(workspace: Workspace, params: lsp.InlayHintParams) -> list[lsp.InlayHint]:
    snapshot = workspace.snapshot(params.text_document)
    source, program = snapshot.source, snapshot.analysis.linked
    first, last = (offset_of(source.text, each) for each in (params.range.start, params.range.end))
    hints = [
        lsp.InlayHint(position_of(source, offset), label, lsp.InlayHintKind.Type)
        for offset, label in _types(snapshot, first, last)
    ]
    hints += [
        lsp.InlayHint(position_of(source, span.start), label, padding_right=True)
        for span, label in ([*_locations(snapshot, program), *_bindings(snapshot, program)] if program else [])
        if span.source is source and first <= span.start <= last
    ]
    return sorted(hints, key=lambda hint: hint.position)


def _types(snapshot: Snapshot, first: int, last: int) -> Iterator[tuple[int, str]]:
    for symbol in snapshot.outline().symbols:
        node, end = symbol.node, symbol.name.end
        is_inferred = isinstance(node, ast.For) or (isinstance(node, (ast.Let, ast.Const)) and not node.type)
        # In a generic, the type of one use would be wrong for the next.
        if is_inferred and first <= end <= last and not symbol.scope.is_generic:
            types = {each.type for each in snapshot.declared(symbol) if isinstance(each, (Value, Variable))}
            if len(types) == 1:
                yield end, f": {types.pop()}"


def _locations(snapshot: Snapshot, program: Program) -> Iterator[tuple[Span, str]]:
    numbers: dict[Span, set[int]] = {}
    for entry in program.entry_points:
        for each in (*entry.io.inputs, *entry.io.outputs):
            if each.location is not None and LOCATION not in each.attributes:
                # A bare result is known by the name of its function.
                symbol = snapshot.outline().symbol_at(each.span.start) if each.span.source is snapshot.source else None
                span = getattr(symbol and symbol.node, "result", None) or each.span
                numbers.setdefault(span, set()).add(each.location)
    for span, found in numbers.items():
        yield span, f"[location({' | '.join(map(str, sorted(found)))})]"


def _bindings(snapshot: Snapshot, program: Program) -> Iterator[tuple[Span, str]]:
    for symbol in snapshot.outline().symbols:
        for variable in snapshot.declared(symbol)[:1] if symbol.kind == "external" else ():
            # A block is known by the binding of its first part.
            first = variable.parts[:1] if isinstance(variable, BlockVariable) else [variable]
            for resource in [program.resources[each] for each in first if each in program.resources]:
                numbers = {SET: resource.set, BINDING: resource.binding}
                if resource.binding is not None and BINDING not in variable.attributes:
                    unwritten = [
                        f"{row}({number})" for row, number in numbers.items() if row not in variable.attributes
                    ]
                    yield symbol.name, f"[{', '.join(unwritten)}]"

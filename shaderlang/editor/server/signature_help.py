"""The parameters of the call that is being typed."""

from __future__ import annotations

from collections.abc import Iterator

import attrs
from lsprotocol import types as lsp

from shaderlang.editor import descriptions
from shaderlang.editor.cursor import Cursor
from shaderlang.editor.descriptions import Prototype
from shaderlang.editor.resolver import Resolver
from shaderlang.editor.scopes import Scope, Symbol
from shaderlang.editor.server.completion import typed_methods
from shaderlang.editor.server.positions import width
from shaderlang.editor.server.workspace import Workspace
from shaderlang.ir.operation import Operation
from shaderlang.syntax import ast

_LABEL_OFFSETS = "text_document.signature_help.signature_information.parameter_information.label_offset_support"


def signature_help(workspace: Workspace, params: lsp.SignatureHelpParams) -> lsp.SignatureHelp | None:
    spot = workspace.spot(params.text_document, params.position)
    cursor = Cursor(spot.snapshot.source.text, spot.offset)
    scope = spot.outline.scope_at(spot.offset)
    takes_offsets = workspace.client_can(_LABEL_OFFSETS)
    for opener in reversed(cursor.opened):
        is_call = cursor.kinds[opener] == "(" and cursor.kinds[max(opener - 2, 0)] != "fn"
        callee = cursor.operand_before(opener) if is_call else None
        if callee and (prototypes := list(_prototypes(spot.resolver, callee, scope))):
            signatures = [_information(each, _active(cursor, opener, each), takes_offsets) for each in prototypes]
            return lsp.SignatureHelp(signatures, 0, signatures[0].active_parameter)
    return None


def _prototypes(resolver: Resolver, callee: ast.Expression, scope: Scope) -> Iterator[Prototype]:
    snapshot = resolver.snapshot
    plain = callee.base if isinstance(callee, ast.Index) else callee
    symbols = resolver.named(callee, scope)
    is_on_type = False
    if isinstance(plain, ast.Member):
        owners = resolver.named(plain.base, scope)
        is_on_type = any(each.kind in ("struct", "enum", "generic", "option") for each in owners)
        for method, type in snapshot.builtin_methods(plain, scope):
            yield descriptions.intrinsic_prototype(method, type)
            return
        for type in snapshot.receivers(plain.base, scope):
            symbols = symbols or [
                each for each in typed_methods(snapshot, type, scope) if each.name.text == plain.name.text
            ]
    for symbol in symbols:
        yield from _declared(symbol, has_receiver=isinstance(plain, ast.Member) and not is_on_type)
    for resolved in [] if symbols else snapshot.resolutions(callee, scope):
        if isinstance(resolved, Operation):
            yield descriptions.intrinsic_prototype(resolved)
    for type in [] if symbols else snapshot.ask(scope, lambda checker: checker.type(callee), callee):
        yield from descriptions.constructor_prototypes(type)


def _declared(symbol: Symbol, has_receiver: bool) -> Iterator[Prototype]:
    node = symbol.node
    if isinstance(node, ast.Struct):
        fields = [descriptions.one_line(each) for each in node.fields]
        yield Prototype(node.name.text, fields, "", descriptions.documentation(symbol))
    elif isinstance(node, ast.Function):
        prototype = descriptions.function_prototype(symbol, node)
        takes_receiver = has_receiver and any(each.name.text == "self" for each in node.parameters[:1])
        yield attrs.evolve(prototype, parameters=prototype.parameters[takes_receiver:])


def _active(cursor: Cursor, opener: int, prototype: Prototype) -> int:
    starts = cursor.arguments_after(opener)
    if cursor.kinds[starts[-1] + 1 : starts[-1] + 2] == [":"]:
        names = [each.partition(":")[0] for each in prototype.parameters]
        if cursor.texts[starts[-1]] in names:
            return names.index(cursor.texts[starts[-1]])
    return len(starts) - 1


def _information(prototype: Prototype, active: int, takes_offsets: bool) -> lsp.SignatureInformation:
    parameters = []
    start = len(prototype.head) + len("(")
    for text in prototype.parameters:
        parameters.append(lsp.ParameterInformation((start, start + width(text)) if takes_offsets else text))
        start += width(text) + len(", ")
    text = prototype.documentation
    documentation = lsp.MarkupContent(lsp.MarkupKind.Markdown, text) if text else None
    return lsp.SignatureInformation(str(prototype), documentation, parameters, active)

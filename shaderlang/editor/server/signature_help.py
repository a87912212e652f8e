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
from shaderlang.editor.server.positions import width
from shaderlang.editor.server.workspace import Spot, Workspace
from shaderlang.ir.operation import Operation
from shaderlang.syntax import ast

_LABEL_OFFSETS = "text_document.signature_help.signature_information.parameter_information.label_offset_support"


def signature_help(workspace: Workspace, params: lsp.SignatureHelpParams) -> lsp.SignatureHelp | None:
    spot = workspace.live_spot(params.text_document, params.position)
    cursor = Cursor(spot.snapshot.source.text, spot.offset)
    scope = spot.outline.scope_at(spot.offset)
    takes_offsets = workspace.client_can(_LABEL_OFFSETS)
    for opener in reversed(cursor.opened):
        is_call = cursor.kinds[opener] == "(" and cursor.kinds[max(opener - 2, 0)] != "fn"
        callee = cursor.operand_before(opener) if is_call else None
        if callee and (
            prototypes := list({str(each): each for each in _prototypes(spot.resolver, callee, scope)}.values())
        ):
            signatures = [_information(each, _active(cursor, opener, each), takes_offsets) for each in prototypes]
            likeliest = _likeliest(spot, cursor, opener, prototypes)
            return lsp.SignatureHelp(signatures, likeliest, signatures[likeliest].active_parameter)
    return None


def _likeliest(spot: Spot, cursor: Cursor, opener: int, prototypes: list[Prototype]) -> int:
    """Of the overloads with room for the arguments so far, the one that the call resolves to as it stands."""
    mention = spot.outline.mention_at(cursor.starts[opener - 1])
    meant = [each.node for each in spot.resolver.current(mention)] if mention and len(prototypes) > 1 else []
    starts = cursor.arguments_after(opener)
    given = {cursor.texts[index] for index in starts if cursor.kinds[index + 1 : index + 2] == [":"]}

    def rank(index: int) -> tuple[bool, bool]:
        each = prototypes[index]
        return len(starts) <= max(len(each.parameters), 1) and given <= set(_names(each)), each.node in meant

    return max(range(len(prototypes)), key=rank)


def _names(prototype: Prototype) -> list[str]:
    return [each.partition(":")[0].rpartition(" ")[2] for each in prototype.parameters]


def _prototypes(resolver: Resolver, callee: ast.Expression, scope: Scope) -> Iterator[Prototype]:
    snapshot = resolver.snapshot
    plain = callee.base if isinstance(callee, ast.Index) else callee
    symbols = resolver.named(callee, scope)
    if isinstance(plain, ast.Member):
        for method, type in snapshot.builtin_methods(plain, scope):
            yield descriptions.intrinsic_prototype(method, type)
            return
    for symbol in symbols:
        yield from _declared(symbol, resolver.has_receiver(callee, scope))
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
        names = _names(prototype)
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

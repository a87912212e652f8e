"""What a name is: its declaration and type, its value, its place in a buffer, and its documentation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from lsprotocol import types as lsp

from shaderlang.check.origins import Archetype, BlockVariable
from shaderlang.check.predeclared import PREDECLARED
from shaderlang.check.resolutions import ConstantGroup
from shaderlang.diagnostics.wording import count, quoted
from shaderlang.editor import descriptions
from shaderlang.editor.resolver import Resolver
from shaderlang.editor.scopes import Mention, Symbol
from shaderlang.editor.server.positions import range_of
from shaderlang.editor.server.workspace import Workspace
from shaderlang.editor.snapshot import Snapshot
from shaderlang.editor.vocabulary import predeclared_kind
from shaderlang.ir.attributes import BUILTIN, OPERATOR, SPIRV
from shaderlang.ir.evaluate.evaluator import show
from shaderlang.ir.layout import Layout, layout_of
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Constant, Value, Variable
from shaderlang.ir.types import Enum, Field, Struct, Type
from shaderlang.modules.index import find_attribute
from shaderlang.syntax import ast

_MOST_MEMBERS = 24


def hover(workspace: Workspace, params: lsp.HoverParams) -> lsp.Hover | None:
    spot = workspace.live_spot(params.text_document, params.position)
    mention = spot.likely_mention
    if mention is None:
        return None
    resolver = spot.resolver
    targets = resolver.current(mention)
    parts = [*(_declaration(resolver, targets, mention) if targets else _built_in(spot.snapshot, mention))]
    if spot.changes and any(parts):
        changes = quoted(f"{name}={value}" for name, value in spot.changes.items())
        parts.append(f"Removed under the current options. This is with {changes}.")
    text = "\n\n".join(filter(None, parts))
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, text), range_of(mention.name)) if text else None


def _code(text: str) -> str:
    return f"```sl\n{text}\n```"


def _either(texts: Iterable[object]) -> str:
    """A generic has one for each use."""
    return " | ".join(dict.fromkeys(map(str, texts)))


def _declaration(resolver: Resolver, targets: list[Symbol], mention: Mention) -> Iterator[str]:
    symbol, context = targets[0], mention.context
    snapshot, node = resolver.snapshot, symbol.node
    resolutions = snapshot.declared(symbol)
    if symbol.is_associated and isinstance(context, ast.Member):
        resolutions = snapshot.resolutions(context, mention.scope)  # Each type has its own.
    text = descriptions.heading(symbol)
    if symbol.kind in ("variable", "constant", "parameter") and not getattr(node, "type", None):
        types = _either(each.type for each in resolutions if isinstance(each, (Value, Variable)))
        text += types and f": {types}"
    if values := _either(_values(snapshot, symbol, resolutions)):
        text += f" = {values}"
    elif isinstance(node, (ast.Field, ast.Const)) and node.value:
        text += f" = {descriptions.one_line(node.value)}"
    if isinstance(node, (ast.Struct, ast.Enum)):
        members = [descriptions.one_line(each) for each in node.children() if _is_member(each)]
        lines = [f"    {each}," for each in members[:_MOST_MEMBERS]]
        lines += ["    ..."] if len(members) > _MOST_MEMBERS else []
        text = "\n".join([text, "{", *lines, "}"])
    if isinstance(node, ast.Function):
        # An import, or a call in doubt, stands for several overloads.
        overloads = [each for each in targets if each.owner is symbol.owner and isinstance(each.node, ast.Function)]
        text = "\n".join(dict.fromkeys(map(_function_heading, overloads[:_MOST_MEMBERS])))
    yield _code(text)
    yield from _places(snapshot, symbol, resolutions)
    if symbol.item and not resolver.exists(symbol):
        yield "Removed under the current options."
    # A member that says nothing of its own keeps its interface's word.
    yield next(filter(None, map(descriptions.documentation, [symbol, *resolver.requirements(symbol)])), "")


def _function_heading(symbol: Symbol) -> str:
    telling = filter(None, (find_attribute(symbol.node, each.name) for each in (SPIRV, OPERATOR)))
    return "".join(f"[{descriptions.one_line(each)}] " for each in telling) + descriptions.heading(symbol)


def _is_member(node: object) -> bool:
    return isinstance(node, (ast.Field, ast.Enumerator))


def _owner_types(snapshot: Snapshot, symbol: Symbol) -> list[Type]:
    """The types that a field or an enum's member belongs to."""
    if not isinstance(symbol.owner, (ast.Struct, ast.Enum)):
        return []
    owner = snapshot.symbol_at(symbol.owner.name)
    return [each for each in (snapshot.declared(owner) if owner else ()) if isinstance(each, Type)]


def _values(snapshot: Snapshot, symbol: Symbol, resolutions: Iterable[Any]) -> Iterator[object]:
    for each in resolutions:
        if isinstance(each, Constant):
            yield show(each.type, each.data)
        elif symbol.kind == "option" and not isinstance(each, Archetype):
            yield show(each.type, each.initial) if isinstance(each, Variable) else each
    for owner in _owner_types(snapshot, symbol):
        if isinstance(owner, Enum) and symbol.name.text in owner.members:
            yield owner.members[symbol.name.text]


def _places(snapshot: Snapshot, symbol: Symbol, resolutions: Iterable[Any]) -> Iterator[str]:
    program = snapshot.analysis.linked
    if symbol.kind == "external" and program:
        for variable in resolutions:
            is_block = isinstance(variable, BlockVariable)
            for part in variable.parts if is_block else [variable]:
                if resource := program.resources.get(part):
                    facts = [] if resource.binding is None else [f"set {resource.set}, binding {resource.binding}"]
                    facts += [_size(part.layout)] if part.layout else []
                    yield (f"`{part.name}`: " if is_block else "") + "; ".join(facts)
    elif isinstance(struct := symbol.node if symbol.kind == "struct" else symbol.owner, ast.Struct):
        known = resolutions if symbol.kind == "struct" else _owner_types(snapshot, symbol)
        for layout in _layouts(snapshot, struct, [each for each in known if isinstance(each, Struct)]):
            fields = layout.type.fields if isinstance(layout.type, Struct) else ()
            if symbol.kind == "struct":
                yield _size(layout)
            yield from (_field_place(layout, each) for each in fields if each.span is symbol.name)


def _layouts(snapshot: Snapshot, node: ast.Struct, known: list[Struct]) -> list[Layout]:
    """Those that the struct has in this shader's buffers and behind their pointers; or else those it could have."""
    program = snapshot.analysis.linked
    outermost = [*[each.layout for each in program.resources], *program.pointees.values()] if program else []
    layouts = list(dict.fromkeys(filter(None, outermost)))
    seen = set(layouts)
    for layout in layouts:
        layouts += [each for each in dict.fromkeys(layout.members) if each not in seen]
        seen.update(layout.members)
    if used := [each for each in layouts if isinstance(each.type, Struct) and each.type.span is node.name]:
        return used
    entries = program.entry_points if program else ()
    passed = {step for entry in entries for each in (*entry.io.inputs, *entry.io.outputs) for step in each.path}
    return [
        layout
        for struct in known
        if not struct.is_resource and passed.isdisjoint(struct.fields)
        for layout in dict.fromkeys(
            layout_of(struct, struct.mode.struct_layout or rule) for rule in ("std140", "std430")
        )
    ]


def _size(layout: Layout) -> str:
    return f"{layout.rule}: size {layout.size}, alignment {layout.alignment}"


def _field_place(layout: Layout, field: Field) -> str:
    offset, member = layout.offsets[field.index], layout.members[field.index]
    facts = [f"offset {offset}", *([] if field.type.is_unsized else [f"size {member.size}"])]
    facts += [f"stride {member.stride}"] if member.stride else []
    if padding := max(layout.room_of(field.index) - member.size, 0):
        facts.append(f"then {count(padding, 'byte')} of padding")
    return f"{layout.rule}: {', '.join(facts)}"


def _built_in(snapshot: Snapshot, mention: Mention) -> Iterator[str]:
    context, name = mention.context, mention.name.text
    if isinstance(context, ast.Attribute):
        is_builtin = context.name.text == BUILTIN.name and mention.name is not context.name
        yield _code(f"[{descriptions.one_line(context)}]")
        yield descriptions.builtin_help(name) if is_builtin else descriptions.attribute_help(context.name.text)
    elif isinstance(context, ast.Import):
        yield _code(f"module {name}") if name == context.path.text else ""
    elif isinstance(context, ast.Call):
        for method, type in snapshot.builtin_methods(context.callee, mention.scope)[:1]:
            if text := descriptions.named_parameters(method, type).get(name):
                yield from (_code(text), f"An argument of `{method.word}` that may be left out.")
    elif isinstance(context, (ast.Name, ast.Member)):
        found: list[tuple[Operation, Type | None]] = [*snapshot.builtin_methods(context, mention.scope)]
        resolutions = snapshot.resolutions(context, mention.scope)
        for intrinsic, receiver in (found or [(each, None) for each in resolutions if isinstance(each, Operation)])[:1]:
            prototype = descriptions.intrinsic_prototype(intrinsic, receiver)
            yield from (_code(str(prototype)), prototype.documentation)
            return
        if groups := [each for each in resolutions if isinstance(each, ConstantGroup)]:
            yield from (_code(name), f"Its members are `u32` constants: {quoted(groups[0].members)}.")
        elif isinstance(context, ast.Name) and name in PREDECLARED:
            types = snapshot.ask(mention.scope, lambda checker: checker.type(context))
            yield from (_code(_either(types) or name), f"A built-in {predeclared_kind(PREDECLARED[name])}.")
        elif values := [each for each in resolutions if isinstance(each, Value)]:
            shown = _either(show(each.type, each.data) for each in values if isinstance(each, Constant))
            yield _code(f"{name}: {_either(each.type for each in values)}{shown and f' = {shown}'}")
        elif types := [each for each in resolutions if isinstance(each, Type)]:
            yield _code(_either(types))

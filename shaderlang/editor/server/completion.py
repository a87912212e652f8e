"""What may be typed at the cursor."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

from lsprotocol import types as lsp
from lsprotocol.types import CompletionItem as Item
from lsprotocol.types import CompletionItemKind as Kind

from shaderlang import bundled
from shaderlang.check import names
from shaderlang.check.expressions import methods
from shaderlang.check.predeclared import PREDECLARED, TYPE_CONSTANTS
from shaderlang.check.resolutions import ConstantGroup
from shaderlang.diagnostics.wording import count
from shaderlang.editor import descriptions
from shaderlang.editor.attribute_places import attributes_at, selectable_words, strings_at, words_at
from shaderlang.editor.checked import associated
from shaderlang.editor.cursor import Cursor
from shaderlang.editor.resolver import Resolver
from shaderlang.editor.scopes import Scope, Symbol
from shaderlang.editor.server.kinds import KINDS
from shaderlang.editor.server.positions import range_of
from shaderlang.editor.server.workspace import Spot, Workspace
from shaderlang.editor.vocabulary import predeclared_kind
from shaderlang.files import list_sources, read_file
from shaderlang.ir.attribute_forms import Blend
from shaderlang.ir.attributes import BLEND, BUILTIN
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Value, Variable
from shaderlang.ir.types import F32, U32, MeshOutput, Scalar, Type, scalar_of, vector
from shaderlang.modules.index import declared_name
from shaderlang.source import Source, Span
from shaderlang.syntax import ast
from shaderlang.syntax.lexer import KEYWORDS
from shaderlang.syntax.parser import parse

TRIGGERS = [".", "[", "(", '"']
_SWIZZLE_LETTERS = ("xyzw", "rgba", "stpq")
#: After these comes a new name, which nothing can suggest.
_DECLARERS = frozenset("alias as enum fn interface let module pipeline struct".split())


def completion(workspace: Workspace, params: lsp.CompletionParams) -> lsp.CompletionList:
    spot = workspace.live_spot(params.text_document, params.position)
    cursor = Cursor(spot.snapshot.source.text, spot.offset)
    trigger = params.context.trigger_character if params.context else None
    candidates: Iterable[Item] = [_item(name, Kind.Value) for name in strings_at(cursor)]
    if cursor.is_in_code and not cursor.is_in_number and trigger != '"':
        candidates = _candidates(workspace, spot, cursor, is_asked=trigger not in ("[", "("))
    items: dict[str, Item] = {}
    for item in candidates:
        # The nearer a name is declared, the earlier it comes, and it hides the others.
        item.sort_text = f"{len(items):04}"
        items.setdefault(item.label, item)
    # The swizzles on offer grow with what is typed.
    is_incomplete = any(item.kind == Kind.Property for item in items.values())
    return lsp.CompletionList(is_incomplete, list(items.values()))


def _candidates(workspace: Workspace, spot: Spot, cursor: Cursor, is_asked: bool) -> Iterable[Item]:
    resolver, scope = spot.resolver, spot.outline.scope_at(spot.offset)
    kinds, opened = cursor.kinds, cursor.opened
    typed = cursor.text[cursor.word_start : cursor.offset]
    is_in_blend = any(cursor.starts_attributes(a) and cursor.texts[b - 1] == BLEND.name for a, b in pairwise(opened))
    if kinds[-1:] == ["option"] and cursor.texts[-2:-1] != ["."]:
        return _settable(resolver, scope)
    if kinds and kinds[-1] in _DECLARERS and cursor.texts[-2:-1] != ["."]:
        return ()
    if "import" in kinds[cursor.statement :]:
        return _imports(workspace, spot, cursor)
    if kinds[-1:] == ["."]:
        base = cursor.operand_before(len(kinds) - 1)
        if is_in_blend and isinstance(base, ast.Name) and base.text in Blend.inputs:
            return _swizzle_items(vector(F32, 4), typed)
        return _members(resolver, base, scope, typed) if base else ()
    if opened and cursor.starts_attributes(opened[-1]):
        return (_item(name, Kind.Keyword, None, descriptions.attribute_help(name)) for name in attributes_at(cursor))
    if len(opened) > 1 and cursor.starts_attributes(opened[-2]) and (words := words_at(cursor)):
        explain = descriptions.builtin_help if cursor.texts[opened[-1] - 1] == BUILTIN.name else lambda _: None
        return (_item(word, Kind.EnumMember, None, explain(word)) for word in words)
    inputs = [_item(name, Kind.Variable) for name in Blend.inputs if is_in_blend]
    inputs += [_item(word, Kind.EnumMember) for word in selectable_words(cursor)]
    return [*inputs, *_argument_names(resolver, cursor, scope), *_in_scope(resolver, scope)] if is_asked else ()


def _item(label: str, kind: Kind, detail: str | None = None, documentation: str | None = None) -> Item:
    content = lsp.MarkupContent(lsp.MarkupKind.Markdown, documentation) if documentation else None
    return Item(label, kind=kind, detail=detail, documentation=content)


def _symbol(resolver: Resolver, symbol: Symbol) -> Item:
    meant = (resolver.followed([symbol]) or [symbol])[0] if symbol.kind == "renaming" else symbol
    detail = descriptions.heading(meant)
    if meant.kind in ("variable", "constant") and not getattr(meant.node, "type", None):
        types = [each.type for each in resolver.snapshot.declared(meant) if isinstance(each, (Value, Variable))]
        detail += f": {types[0]}" if types else ""
    return _item(symbol.name.text, KINDS[meant.kind].completion, detail, descriptions.documentation(meant))


def _distinct(resolver: Resolver, symbols: Iterable[Symbol]) -> Iterator[Item]:
    """One for each name, which tells of its overloads."""
    by_name: dict[str, list[Symbol]] = {}
    for symbol in symbols:
        by_name.setdefault(symbol.name.text, []).append(symbol)
    for named in by_name.values():
        item = _symbol(resolver, named[0])
        headings = {descriptions.heading(each) for each in named if isinstance(each.node, ast.Function)}
        if len(headings) > 1:
            item.detail = f"{item.detail} (+{count(len(headings) - 1, 'overload')})"
        yield item


def _intrinsic(name: str, intrinsic: Operation, receiver: Type | None = None) -> Item:
    prototype = descriptions.intrinsic_prototype(intrinsic, receiver)
    return _item(name, Kind.Method if receiver else Kind.Function, str(prototype), prototype.documentation)


def _in_scope(resolver: Resolver, scope: Scope) -> Iterator[Item]:
    yield from (_symbol(resolver, symbol) for symbols in scope.links() for symbol in symbols)
    for name in dict.fromkeys(names.visible_names(scope.namespace)):
        yield from _distinct(resolver, resolver.top_level(scope.namespace, name))
    yield from (_item(word, Kind.Keyword) for word in sorted(KEYWORDS | ({"Self"} if scope.owner else set())))
    for name, resolved in PREDECLARED.items():
        kind = KINDS[predeclared_kind(resolved)].completion
        yield _intrinsic(name, resolved) if isinstance(resolved, Operation) else _item(name, kind)


def _settable(resolver: Resolver, scope: Scope) -> Iterator[Item]:
    """The options of the imports, for `option Name = value;`."""
    for symbol in resolver.options(scope.namespace):
        if symbol.scope.namespace is not scope.namespace:
            yield _symbol(resolver, symbol)


def _argument_names(resolver: Resolver, cursor: Cursor, scope: Scope) -> Iterator[Item]:
    """At the start of an argument, the names not yet given: a struct's fields, or a function's parameters."""
    if not cursor.opened or cursor.kinds[opener := cursor.opened[-1]] != "(":
        return
    *earlier, current = cursor.arguments_after(opener)
    if current == len(cursor.kinds) and (callee := cursor.operand_before(opener)):
        given = {cursor.texts[index] for index in earlier if cursor.kinds[index + 1 : index + 2] == [":"]}
        positional = len(earlier) - len(given)
        symbols = [
            each
            for function in resolver.callees(callee, scope)
            for each in resolver.parameters(function, resolver.has_receiver(callee, scope))[positional:]
        ]
        items = [_symbol(resolver, each) for each in symbols]
        for method, receiver in resolver.snapshot.builtin_methods(callee, scope):
            named = descriptions.named_parameters(method, receiver)
            if len(earlier) + len(named) >= len(descriptions.intrinsic_prototype(method, receiver).parameters):
                items += [_item(name, Kind.Variable, text) for name, text in named.items()]
        for item in items:
            if (name := item.label) not in given:
                item.label, item.filter_text, item.insert_text = f"{name}:", name, f"{name}: "
                yield item


# After a dot


def _members(resolver: Resolver, base: ast.Expression, scope: Scope, typed: str) -> Iterator[Item]:
    snapshot = resolver.snapshot
    types = snapshot.receivers(base, scope)
    is_value = bool(types or resolver.types(base, scope))
    is_value &= all(each.kind != "option" for each in resolver.named(base, scope))
    symbols = [*resolver.members(base, scope), *(each for t in types for each in associated(snapshot, t, scope))]
    yield from _distinct(resolver, [each for each in symbols if not (is_value and _needs_the_type(each))])
    for type in types:
        if isinstance(type, MeshOutput):
            yield from (_item(name, Kind.Field, field.type.name) for name, field in type.by_name.items())
        yield from (_intrinsic(name, method, type) for name, method in methods.builtin_methods(type).items())
        if type.scalar and type.size and (type.scalar.is_number or type.scalar.kind == "bool"):
            yield from _swizzle_items(type, typed)
    for resolved in snapshot.resolutions(base, scope):
        if isinstance(resolved, Scalar):
            yield from (_item(name, Kind.Constant, resolved.name) for name in TYPE_CONSTANTS.get(resolved, ()))
        elif isinstance(resolved, ConstantGroup):
            yield from (_item(name, Kind.Constant, f"{U32} = {value}") for name, value in resolved.members.items())


def _needs_the_type(symbol: Symbol) -> bool:
    """Whether it is a member that no value leads to."""
    return symbol.is_associated and [each.name.text for each in getattr(symbol.node, "parameters", ())[:1]] != ["self"]


def _swizzle_items(type: Type, typed: str) -> Iterator[Item]:
    return (_item(each, Kind.Property, vector(scalar_of(type), len(each)).name) for each in _swizzles(type, typed))


def _swizzles(type: Type, typed: str) -> Iterator[str]:
    """The usual ones, and those one letter longer than what is typed."""
    alphabets = [letters[: type.size] for letters in _SWIZZLE_LETTERS]
    for letters in alphabets[:2]:
        yield from letters
        yield from (letters[:length] for length in range(2, type.size + 1))
    for letters in alphabets:
        if 0 < len(typed) <= 4 and set(typed) <= set(letters):
            yield from [typed, *(typed + letter for letter in letters if len(typed) < 4)]


# In an import


def _imports(workspace: Workspace, spot: Spot, cursor: Cursor) -> Iterator[Item]:
    path = spot.outline.path
    first = max(index for index, kind in enumerate(cursor.kinds) if kind in ("import", "from")) + 1
    later = re.match(r"[\w\s,*]*?\bfrom\s+([\w.]+)", cursor.text[cursor.offset :])
    if later and cursor.kinds[first - 1] == "import" and "\nimport" not in later[0]:
        # The statement need not parse yet, so its module is reached through one that does.
        resolver = workspace.resolver(path, {path: f"import {later[1]};"})
        for symbol in resolver.snapshot.outline().symbols:
            if isinstance(symbol.node, ast.Import):
                exports = resolver.exports(symbol.scope.imported(symbol.node))
                yield from _distinct(resolver, [each for each in exports if each.name.text not in cursor.texts[first:]])
    elif first == len(cursor.kinds) or cursor.kinds[-1] == ".":
        start = cursor.starts[first] if first < len(cursor.kinds) else cursor.word_start
        replaced = range_of(Span(spot.snapshot.source, start, cursor.offset))
        for name in _module_names(workspace, path):
            yield Item(name, kind=Kind.Module, text_edit=lsp.TextEdit(replaced, name))
    elif cursor.kinds[-1] != ",":
        yield from (_item(word, Kind.Keyword) for word in ("from", "as"))


def _module_names(workspace: Workspace, importer: str) -> Iterator[str]:
    include = workspace.include(importer)
    for folder in [os.path.dirname(importer), *include, bundled.STANDARD_LIBRARY]:
        for path in list_sources(folder, recursive=True):
            if os.path.realpath(path) == importer or not os.path.isfile(path):
                continue
            by_path = os.path.splitext(os.path.relpath(path, folder))[0].split(os.sep)
            with suppress(OSError):
                declared = declared_name(parse(Source(path, read_file(path))))
                if declared and (folder in include or len(by_path) == 1 or declared.split(".") == by_path):
                    yield declared
                elif not declared and all(map(str.isidentifier, by_path)):
                    yield ".".join(by_path)

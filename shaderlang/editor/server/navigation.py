"""From a name to its declaration, and to its other uses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import attrs
from lsprotocol import types as lsp

from shaderlang.editor.resolver import Resolver
from shaderlang.editor.scopes import Key, Mention, Outline, Scope, Symbol
from shaderlang.editor.server.positions import range_of
from shaderlang.editor.server.workspace import Spot, Workspace
from shaderlang.source import Span
from shaderlang.syntax import ast


@attrs.frozen
class Use:
    path: str
    mention: Mention
    #: The declarations that must keep one name for this to go on meaning what it does.
    keys: frozenset[Key]


def definition(workspace: Workspace, params: lsp.DefinitionParams) -> list[lsp.Location] | None:
    spot = workspace.spot(params.text_document, params.position)
    mention = spot.likely_mention
    if mention is None:
        return None
    spans: list[Span] = []
    for symbol in spot.resolver.current(mention):
        spans += _module_start(symbol.node, symbol.scope) if isinstance(symbol.node, ast.Import) else [symbol.name]
    if isinstance(mention.context, ast.Import) and mention.name.start == mention.context.path.start:
        spans = _module_start(mention.context, mention.scope)
    return [workspace.location(span) for span in spans] or None


def _module_start(node: ast.Import, scope: Scope) -> list[Span]:
    namespace = scope.imported(node)
    if namespace is None:
        return []
    return [(namespace.header and namespace.header.path) or Span(namespace.module.file.source, 0, 0)]


def references(workspace: Workspace, params: lsp.ReferenceParams) -> list[lsp.Location]:
    return [
        workspace.location(use.mention.name)
        for use in uses(workspace, workspace.spot(params.text_document, params.position))
        if params.context.include_declaration or not isinstance(use.mention.context, Symbol)
    ]


def highlights(workspace: Workspace, params: lsp.DocumentHighlightParams) -> list[lsp.DocumentHighlight]:
    spot = workspace.spot(params.text_document, params.position)
    if spot.mention is None:
        return []
    found = _connected(spot, list(uses_in(spot.resolver, spot.outline, spot.mention.name.text)))
    return [lsp.DocumentHighlight(range_of(use.mention.name)) for use in found]


def uses(workspace: Workspace, spot: Spot) -> list[Use]:
    """Every mention of what is at a spot, in all the files around."""
    mention = spot.mention
    targets = spot.resolver.targets(mention) if mention else []
    if not mention or not targets:
        return []
    name = mention.name.text
    resolvers = [spot.resolver]
    if not all(each.is_local or each.kind == "renaming" for each in targets):
        word = re.compile(rf"\b{re.escape(name)}\b")
        for path, text in workspace.texts(spot.outline.path):
            if path != spot.outline.path and word.search(text):
                with suppress(OSError):
                    resolvers.append(workspace.resolver(path))
    # An import is looked at through each of its importers, since they decide what its generics are used with.
    found = [
        use
        for resolver in resolvers
        for module in resolver.snapshot.unit.load.modules
        if name in module.file.occurrences
        for use in uses_in(resolver, resolver.snapshot.outline(module), name)
    ]
    return _connected(spot, found)


def uses_in(resolver: Resolver, outline: Outline, name: str) -> Iterator[Use]:
    for mention in outline.mentions:
        if mention.name.text == name:
            targets = resolver.targets(mention)
            keys = frozenset(each.key for target in targets for each in (target, *_namesakes(resolver, target)))
            yield Use(outline.path, mention, keys)


def _namesakes(resolver: Resolver, symbol: Symbol) -> Iterable[Symbol]:
    """A method goes by the name that its interface gives it, and one option may be declared in several modules."""
    name = symbol.name.text
    if symbol.kind == "method" and symbol.scope.owner:
        return [each for each in resolver.required(symbol.scope.owner) if each.name.text == name]
    if symbol.kind == "option":
        modules = resolver.snapshot.unit.load.modules
        declared = [each for module in modules for each in resolver.top_level(module.namespace, name)]
        return [each for each in declared if each.kind == "option"]
    return []


def _connected(spot: Spot, candidates: list[Use]) -> list[Use]:
    """Those that share a declaration with the name at the spot, or with one that does."""
    mention = spot.mention
    keys = {key for use in candidates if use.mention is mention for key in use.keys}
    while more := [use.keys for use in candidates if not use.keys <= keys and not keys.isdisjoint(use.keys)]:
        keys.update(*more)
    found = {(use.path, use.mention.name.start): use for use in candidates if not keys.isdisjoint(use.keys)}
    return [found[key] for key in sorted(found)]

"""From a name to its declaration, and to its other uses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import attrs
from lsprotocol import types as lsp

from shaderlang.check.declarations.members import operator_of
from shaderlang.editor.outline import Outline
from shaderlang.editor.resolver import Resolver
from shaderlang.editor.scopes import Key, Mention, Scope, Symbol
from shaderlang.editor.server.positions import range_of
from shaderlang.editor.server.workspace import Spot, Workspace
from shaderlang.ir.attributes import EXPORT
from shaderlang.modules.index import SourceModule
from shaderlang.source import Span
from shaderlang.syntax import ast


@attrs.frozen
class Use:
    path: str
    mention: Mention
    #: The declarations that must keep one name for this to go on meaning what it does.
    keys: frozenset[Key]
    #: Whether it may mean overloads that are otherwise unrelated: it is an import, or a call that is in doubt.
    is_open: bool
    resolver: Resolver

    @property
    def is_import(self) -> bool:
        return isinstance(self.mention.context, ast.Import)


def definition(workspace: Workspace, params: lsp.DefinitionParams) -> list[lsp.Location] | None:
    spot = workspace.live_spot(params.text_document, params.position)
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


def implementations(workspace: Workspace, params: lsp.ImplementationParams) -> list[lsp.Location] | None:
    """The `impl`s of an interface or a type, what they give for a member, or the instances of a pipeline."""
    spot = workspace.spot(params.text_document, params.position)
    resolver, mention = spot.resolver, spot.mention
    targets = resolver.followed(resolver.targets(mention)) if mention else []
    if targets and all(isinstance(each.owner, ast.Impl) for each in targets):
        return [workspace.location(each.name) for each in targets]
    spans: list[Span] = []
    # A type option stands for its interface.
    for symbol in resolver.bounded([each for each in targets if each.kind == "option"]) or targets:
        own = Mention(symbol.name, symbol, symbol.scope)
        found = _related(list(_candidates(workspace, spot, own)), own)
        spans += [span for use in found if (span := _implementing(use, symbol))]
    locations = {(span.source.path, span.start): workspace.location(span) for span in spans}
    return list(locations.values()) or None


def _implementing(use: Use, symbol: Symbol) -> Span | None:
    context, name, scope = use.mention.context, use.mention.name, use.mention.scope
    if isinstance(context, Symbol):
        return name if isinstance(context.owner, ast.Impl) else None
    if symbol.kind == "pipeline":
        nodes = [item.node for item in scope.namespace.items if isinstance(item.node, ast.PipelineInstance)]
        return next((each.name for each in nodes if each.start < name.start < each.end), None)
    impl = scope.owner.node if scope.owner else None
    if not isinstance(impl, ast.Impl):
        return None
    heads = [impl.interface, impl.target.base if isinstance(impl.target, ast.Index) else impl.target]
    return impl.target if context in heads else None


def references(workspace: Workspace, params: lsp.ReferenceParams) -> list[lsp.Location]:
    spot = workspace.spot(params.text_document, params.position)
    mention = _named_at(spot)
    found = _related(list(_candidates(workspace, spot, mention, with_operators=True)), mention) if mention else []
    return [
        workspace.location(use.mention.name)
        for use in found
        if params.context.include_declaration or not isinstance(use.mention.context, Symbol)
    ]


def _named_at(spot: Spot) -> Mention | None:
    """For an operator, the name of its method."""
    if not spot.mention and (operator := spot.outline.operator_at(spot.offset)):
        return next((Mention(each.name, each, each.scope) for each in spot.resolver.current(operator)), None)
    return spot.mention


def highlights(workspace: Workspace, params: lsp.DocumentHighlightParams) -> list[lsp.DocumentHighlight]:
    spot = workspace.spot(params.text_document, params.position)
    if spot.mention is None:
        return []
    mentions = spot.outline.mentions_of(spot.mention.name.text)
    found = _related(list(_uses(spot.resolver, spot.outline, mentions)), spot.mention)
    return [lsp.DocumentHighlight(range_of(use.mention.name)) for use in found]


def namings(workspace: Workspace, spot: Spot, mention: Mention) -> tuple[list[Use], set[Key]]:
    """Every mention of its word in the files around, and the declarations that must change their name with it."""
    candidates = list(_candidates(workspace, spot, mention))
    binding = [use for use in candidates if not (use.is_open and use.is_import)]
    return candidates, _grown(_keys_at(candidates, mention), binding)


def _candidates(workspace: Workspace, spot: Spot, mention: Mention, with_operators: bool = False) -> Iterator[Use]:
    targets, name = spot.resolver.targets(mention), mention.name.text
    operators = {each for target in targets for each in _operators_of(spot.resolver, target) if with_operators}
    resolvers = [spot.resolver] if targets else []
    if not all(map(_stays_in_its_file, targets)):
        # A parameter is only named before a `:`, or before a comment and then that.
        after = r"\s*[:/]" if all(each.kind == "parameter" for each in targets) else r"\b"
        word = re.compile(r"\bimport\b" if operators else rf"\b{re.escape(name)}{after}")
        latest = None
        for path, text in workspace.texts(spot.outline.path):
            if path != spot.outline.path and (operators or name in text) and word.search(text):
                with suppress(OSError):
                    resolvers.append(workspace.resolver(path, like=latest))
                    latest = resolvers[-1].snapshot.unit
    seen: set[SourceModule] = set()
    for resolver in resolvers:
        for module in resolver.snapshot.unit.load.modules:
            outline = resolver.snapshot.outline(module)
            mentions = outline.mentions_of(name) if name in module.file.occurrences else []
            mentions += [each for each in outline.operators if each.name.text in operators] if operators else []
            # Generics are looked at through each importer, since those decide what they are used with.
            yield from _uses(resolver, outline, [m for m in mentions if module not in seen or m.scope.is_generic])
            seen.add(module)


def _stays_in_its_file(symbol: Symbol) -> bool:
    if symbol.kind == "renaming":
        return not (symbol.item and symbol.item.export)
    if symbol.kind == "parameter":
        words = symbol.scope.namespace.module.file.occurrences
        return symbol.name.text == "self" or not (EXPORT.name in words or symbol.scope.owner)
    return symbol.is_local


def _operators_of(resolver: Resolver, symbol: Symbol) -> list[str]:
    items = [each.item for each in (symbol, *resolver.requirements(symbol)) if each.item]
    marks = [mark for item in items if (mark := operator_of(item))]
    return [*marks, "!="] if "==" in marks else marks


def _uses(resolver: Resolver, outline: Outline, mentions: Iterable[Mention]) -> Iterator[Use]:
    for mention in mentions:
        is_operator = isinstance(mention.context, (ast.Unary, ast.Binary))
        targets = resolver.current(mention) if is_operator else resolver.targets(mention)
        keys = frozenset(each.key for target in targets for each in (target, *_namesakes(resolver, target)))
        yield Use(outline.path, mention, keys, _are_overloads(resolver, targets), resolver)


def _are_overloads(resolver: Resolver, symbols: Sequence[Symbol]) -> bool:
    """Twins under `cond` are not: no variant has two of them."""
    meant = {each for symbol in symbols for each in resolver.through_import(symbol)} if len(symbols) > 1 else ()
    functions = [each for each in meant if isinstance(each.node, ast.Function)]
    return len(functions) > 1 and sum(map(resolver.exists, functions)) > 1


def _namesakes(resolver: Resolver, symbol: Symbol) -> Iterable[Symbol]:
    """A member goes by the name that its interface gives it, and one option may be declared in several modules."""
    if symbol.kind == "option":
        return [
            each for each in resolver.options(resolver.snapshot.module.namespace) if each.name.text == symbol.name.text
        ]
    return resolver.requirements(symbol)


def _place(mention: Mention) -> tuple[object, int]:
    return mention.name.source, mention.name.start


def _keys_at(candidates: Sequence[Use], mention: Mention) -> set[Key]:
    return {key for use in candidates if _place(use.mention) == _place(mention) for key in use.keys}


def _grown(keys: set[Key], binding: Sequence[Use]) -> set[Key]:
    """With the declarations that share a use with one of them, or with one that does."""
    while more := [use.keys for use in binding if not use.keys <= keys and not keys.isdisjoint(use.keys)]:
        keys.update(*more)
    return keys


def _related(candidates: Sequence[Use], mention: Mention) -> list[Use]:
    keys = _grown(_keys_at(candidates, mention), [use for use in candidates if not use.is_open])
    return touching(candidates, keys)


def touching(candidates: Iterable[Use], keys: set[Key]) -> list[Use]:
    """Each use that may mean one of these declarations, once, in order."""
    found = {(use.path, use.mention.name.start): use for use in candidates if not keys.isdisjoint(use.keys)}
    return [found[key] for key in sorted(found)]

"""Colours by meaning. Code that the options turn off is given as a comment, which every theme dims."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from lsprotocol import types as lsp

from shaderlang.check.predeclared import PREDECLARED
from shaderlang.editor.inactive import unchecked
from shaderlang.editor.resolver import Resolver
from shaderlang.editor.scopes import Mention, Symbol
from shaderlang.editor.server.kinds import KINDS
from shaderlang.editor.server.positions import position_of, width
from shaderlang.editor.server.workspace import Workspace, is_standard, path_of
from shaderlang.editor.vocabulary import SELVES, predeclared_kind
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Constant
from shaderlang.source import Span
from shaderlang.syntax import ast

_TYPES = sorted({kind.token for kind in KINDS.values()} | {"comment", "decorator"})
_MODIFIERS = ["declaration", "readonly", "defaultLibrary", "inactive"]
LEGEND = lsp.SemanticTokensLegend(_TYPES, _MODIFIERS)

#: A type and its modifiers.
Colour = tuple[str, Sequence[str]]


def semantic_tokens(workspace: Workspace, params: lsp.SemanticTokensParams) -> lsp.SemanticTokens:
    resolver = workspace.resolver(path_of(params.text_document.uri))
    source = resolver.snapshot.source
    tokens: list[tuple[int, int, Colour | Mention]] = [
        (start, end, ("comment", ["inactive"])) for span in _turned_off(resolver) for start, end in _lines(span)
    ]
    tokens += [(each.name.start, each.name.end, each) for each in resolver.snapshot.outline().mentions]
    data: list[int] = []
    previous, reached = lsp.Position(0, 0), 0
    for start, end, what in sorted(tokens, key=lambda token: (token[0], -token[1])):
        text = source.text[start:end]
        if start < reached or "\n" in text:
            continue
        if colour := _colour(resolver, what) if isinstance(what, Mention) else what:
            position = position_of(source, start)
            lines = position.line - previous.line
            data += [lines, position.character - (0 if lines else previous.character), width(text)]
            data += [_TYPES.index(colour[0]), sum(1 << _MODIFIERS.index(each) for each in colour[1])]
            previous, reached = position, end
    return lsp.SemanticTokens(data)


def _colour(resolver: Resolver, mention: Mention) -> Colour | None:
    context, name = mention.context, mention.name.text
    if name in SELVES:
        return None
    if isinstance(context, ast.Attribute):
        return "decorator" if mention.name is context.name else "enumMember", []
    if targets := resolver.current(mention) or resolver.targets(mention):
        symbol = (resolver.followed(targets) or targets)[0]
        holds = [isinstance(context, Symbol), symbol.kind in ("constant", "option"), is_standard(symbol.key[0])]
        return KINDS[symbol.kind].token, [word for word, is_so in zip(_MODIFIERS, holds) if is_so]
    if isinstance(context, ast.Import):
        return ("namespace", []) if mention.name.start == context.path.start else None
    if isinstance(context, ast.Call) and resolver.snapshot.builtin_methods(context.callee, mention.scope):
        return "parameter", ["defaultLibrary"]
    if isinstance(context, ast.Name) and name in PREDECLARED:
        kind = predeclared_kind(PREDECLARED[name])
        return KINDS[kind].token, ["defaultLibrary", "readonly"] if kind == "constant" else ["defaultLibrary"]
    if isinstance(context, ast.Member) and (resolutions := resolver.snapshot.observed.get(context)):
        return "method" if isinstance(resolutions[0], Operation) else "property", ["defaultLibrary"]
    return None


def _turned_off(resolver: Resolver) -> Iterator[Span]:
    snapshot = resolver.snapshot
    yield from unchecked(resolver)
    for node in snapshot.outline().conditionals:
        conditions = snapshot.observed.get(node.condition, ())
        values = {each.data if isinstance(each, Constant) else None for each in conditions}
        if values == {False}:
            yield node.then
        elif values == {True} and node.otherwise:
            yield node.otherwise


def _lines(span: Span) -> Iterator[tuple[int, int]]:
    """A token cannot go on over a line end."""
    start = span.start
    for line in span.spelling.split("\n"):
        if line.strip():
            yield start + len(line) - len(line.lstrip()), start + len(line)
        start += len(line) + 1

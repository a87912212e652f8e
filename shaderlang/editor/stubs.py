"""Writes the members that an `impl` lacks, so that it compiles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shaderlang.editor import descriptions
from shaderlang.editor.resolver import Resolver
from shaderlang.editor.scopes import Scope, Symbol
from shaderlang.ir.evaluate.evaluator import show
from shaderlang.ir.types import Array, Enum, Matrix, Scalar, Vector, scalar_of
from shaderlang.modules.index import SourceModule
from shaderlang.source import Span
from shaderlang.syntax import ast

_INDENT = "    "


def insertion(resolver: Resolver, impl: ast.Impl, missing: Sequence[Symbol]) -> tuple[Span, str]:
    """The blanks before the `impl`'s closing brace, and the text to take their place."""
    source, closer = impl.source, impl.end - 1
    line = source.line(source.position(impl.start)[0])
    margin = line[: len(line) - len(line.lstrip())]
    lines: list[str] = []
    for previous, symbol in zip(
        [impl.members[-1] if impl.members else None, *[each.node for each in missing]], missing
    ):
        # A blank line parts a function from its neighbours.
        if previous and (isinstance(previous, ast.Function) or isinstance(symbol.node, ast.Function)):
            lines.append("")
        lines += _lines(resolver, symbol)
    text = "".join(f"\n{margin}{_INDENT}{each}" if each else "\n" for each in lines) + f"\n{margin}"
    if source.text[impl.target.end : closer].strip() == "{":
        return Span(source, impl.target.end, closer), f"\n{margin}{{{text}"
    return Span(source, len(source.text[:closer].rstrip()), closer), text


def imports(resolver: Resolver, scope: Scope, missing: Sequence[Symbol]) -> list[str]:
    """The statements for the names that those members use, and that the `impl` does not see."""
    found = []
    for symbol in missing:
        for mention in resolver.snapshot.outline(symbol.scope.namespace.module).mentions_in(symbol.node):
            word = mention.name.text
            if mention.context is mention.name and not resolver.top_level(scope.namespace, word):
                found += _import_of(resolver, scope, word, resolver.targets(mention))[:1]
    return list(dict.fromkeys(found))


def _import_of(resolver: Resolver, scope: Scope, word: str, targets: Sequence[Symbol]) -> list[str]:
    modules = [scope.namespace.module, *resolver.snapshot.unit.load.modules]
    return [
        f"import {word} from {path};"
        for importer in modules
        for path, module in importer.imports.items()
        if isinstance(module, SourceModule) and set(targets) & set(resolver.exported(module.namespace, word))
    ]


def _lines(resolver: Resolver, symbol: Symbol) -> Iterator[str]:
    node = symbol.node
    if isinstance(node, ast.Function):
        result = node.result and node.result.type
        yield from (descriptions.heading(symbol), "{")
        if result:
            yield from (f"{_INDENT}let result: {descriptions.one_line(result)};", f"{_INDENT}return result;")
        yield "}"
    elif isinstance(node, ast.Const) and node.type:
        yield f"{descriptions.heading(symbol)} = {_zero(resolver, node.type, symbol.scope)};"
    else:
        yield f"alias {symbol.name.text} = f32;"


def _zero(resolver: Resolver, node: ast.Expression, scope: Scope) -> str:
    written = descriptions.one_line(node)
    for type in resolver.snapshot.types_named(node, scope):
        if isinstance(type, Enum):
            return f"{written}.{next(iter(type.members))}"
        if isinstance(type, Scalar):
            return "0" if type.is_number else "false"
        if isinstance(type, (Vector, Matrix)):
            return f"{written}({'0' if scalar_of(type).is_number else 'false'})"
        if isinstance(type, Array):
            return show(type, type.default)
    return f"{written}()"

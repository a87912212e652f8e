"""The outline of a file, and the search for a declaration by name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from lsprotocol import types as lsp

from shaderlang.editor import descriptions
from shaderlang.editor.outline import Outline
from shaderlang.editor.server.kinds import KINDS
from shaderlang.editor.server.positions import range_of
from shaderlang.editor.server.workspace import Workspace
from shaderlang.modules.index import SourceModule
from shaderlang.source import Source, Span
from shaderlang.syntax import ast
from shaderlang.syntax.parser import parse

_MOST_RESULTS = 500


def document_symbols(
    workspace: Workspace, params: lsp.DocumentSymbolParams
) -> list[lsp.DocumentSymbol] | list[lsp.SymbolInformation]:
    outline = workspace.snapshot(params.text_document).outline()
    symbols = _nested(outline, outline.module.file.declarations)
    if workspace.client_can("text_document.document_symbol.hierarchical_document_symbol_support"):
        return symbols
    return list(_flat(symbols, params.text_document.uri))


def _flat(symbols: Iterable[lsp.DocumentSymbol], uri: str, owner: str | None = None) -> Iterator[lsp.SymbolInformation]:
    for each in symbols:
        yield lsp.SymbolInformation(lsp.Location(uri, each.range), each.name, each.kind, container_name=owner)
        yield from _flat(each.children or (), uri, each.name)


def _nested(outline: Outline, nodes: Iterable[Span]) -> list[lsp.DocumentSymbol]:
    found = []
    for node in nodes:
        if isinstance(node, (ast.Import, ast.Parameter, ast.TypeParameter, ast.ValueParameter)):
            continue
        if not isinstance(node, ast.Statement):
            continue
        children = [] if isinstance(node, ast.Function) else _nested(outline, node.children())
        name = node.path if isinstance(node, ast.ModuleDeclaration) else getattr(node, "name", None)
        if name and (symbol := outline.symbol_at(name.start)):
            kind, detail = KINDS[symbol.kind].symbol, descriptions.heading(symbol)
            found.append(lsp.DocumentSymbol(name.text, kind, range_of(node), range_of(name), detail, children=children))
        elif isinstance(node, ast.Function):
            found.append(lsp.DocumentSymbol(node.name.text, lsp.SymbolKind.Method, range_of(node), range_of(node.name)))
        elif isinstance(node, ast.Setting):
            kind, detail = KINDS["option"].symbol, descriptions.one_line(node).removesuffix(";")
            found.append(lsp.DocumentSymbol(node.name.text, kind, range_of(node), range_of(node.name), detail))
        elif isinstance(node, ast.Impl):
            title, kind = descriptions.one_line(node, node.target.end), lsp.SymbolKind.Object
            found.append(lsp.DocumentSymbol(title, kind, range_of(node), range_of(node.target), children=children))
        else:
            found += children
    return found


def workspace_symbols(workspace: Workspace, params: lsp.WorkspaceSymbolParams) -> list[lsp.SymbolInformation]:
    """Those that have the letters of the query, in order."""
    pattern = re.compile("".join(f"[^{letter}]*+{letter}" for letter in map(re.escape, params.query.lower())))
    found: list[lsp.SymbolInformation] = []
    for path, text in workspace.texts():
        module = SourceModule(parse(Source(path, text)), {})
        for symbol in Outline(module).symbols:
            is_declared_here = not symbol.is_local and not isinstance(symbol.node, (ast.Import, ast.ImportItem))
            if is_declared_here and pattern.match(symbol.name.text.lower()):
                owner, kind = getattr(symbol.owner, "name", None), KINDS[symbol.kind].symbol
                location, container = workspace.location(symbol.name), owner and owner.text
                found.append(lsp.SymbolInformation(location, symbol.name.text, kind, container_name=container))
    return sorted(found, key=lambda each: len(each.name))[:_MOST_RESULTS]

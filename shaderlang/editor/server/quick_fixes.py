"""The mends that diagnostics suggest, as edits; and the switch to a variant that has the code at the cursor."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from lsprotocol import types as lsp

from shaderlang.diagnostics import Diagnostic
from shaderlang.diagnostics.wording import quoted
from shaderlang.editor import stubs
from shaderlang.editor.resolver import Resolver
from shaderlang.editor.server.diagnostics import converted
from shaderlang.editor.server.positions import offset_of, range_of
from shaderlang.editor.server.variants import SWITCH
from shaderlang.editor.server.workspace import Workspace, path_of
from shaderlang.modules.index import header_of
from shaderlang.source import Span
from shaderlang.syntax import ast

#: A title, and each piece of the file with the text to take its place.
Mend = tuple[str, list[tuple[Span, str]]]


def quick_fixes(workspace: Workspace, params: lsp.CodeActionParams) -> list[lsp.CodeAction | lsp.Command]:
    uri = params.text_document.uri
    resolver, document = workspace.resolver(path_of(uri)), workspace.documents.get(path_of(uri))
    source = resolver.snapshot.source
    first, last = (offset_of(source.text, each) for each in (params.range.start, params.range.end))
    # Some editors ask with the cursor alone, and the diagnostics of its line.
    shown = [each.range for each in params.context.diagnostics]
    found = [*resolver.snapshot.analysis.diagnostics, *(document.further_errors if document else ())]
    actions: list[lsp.CodeAction | lsp.Command] = []
    for each in found:
        span = each.span
        is_here = span.source is source and ((span.start <= last and first <= span.end) or range_of(span) in shown)
        if is_here and (mend := _mend(each, resolver)):
            edit = lsp.WorkspaceEdit({uri: [workspace.edit(*change) for change in mend[1]]})
            actions.append(
                lsp.CodeAction(
                    mend[0], lsp.CodeActionKind.QuickFix, [converted(workspace, each)], is_preferred=True, edit=edit
                )
            )
    if document and (changes := workspace.live_spot(params.text_document, params.range.start).changes):
        title = f"Show the variant with {quoted(f'{name}={value}' for name, value in changes.items())}"
        actions.append(lsp.Command(title, SWITCH, arguments=[uri, {**document.options, **changes}]))
    return actions


def _mend(diagnostic: Diagnostic, resolver: Resolver) -> Mend | None:
    span, text = diagnostic.span, diagnostic.replacement
    if text is not None:
        title = f"Change to `{text}`" if span.spelling else f"Insert `{text.strip()}`"
        return title if text else f"Remove `{span.spelling}`", [(span, text)]
    if advice := re.fullmatch(r"add `(import [^`]+;)`", diagnostic.help or ""):
        return f"Add `{advice[1]}`", [*_imports(resolver.snapshot.module.file, [advice[1]])]
    return _missing_members(diagnostic, resolver) if diagnostic.code == "invalid-impl" else None


def _imports(file: ast.File, statements: Sequence[str]) -> Iterator[tuple[Span, str]]:
    earlier = [each for each in file.declarations if isinstance(each, ast.Import)]
    if statements and (last := earlier[-1] if earlier else header_of(file)):
        yield Span(file.source, last.end, last.end), "".join(f"\n{each}" for each in statements)
    elif statements:
        yield Span(file.source, 0, 0), "".join(f"{each}\n" for each in statements)


def _missing_members(diagnostic: Diagnostic, resolver: Resolver) -> Mend | None:
    snapshot = resolver.snapshot
    scope = snapshot.outline().scope_at(diagnostic.span.start + 1)
    impl = scope.owner and scope.owner.node
    if not isinstance(impl, ast.Impl) or impl.start != diagnostic.span.start or not impl.spelling.endswith("}"):
        return None
    places = [(span.source.path, span.start) for span, _ in diagnostic.related]
    assert scope.owner
    missing = [each for each in resolver.required(scope.owner) if (each.name.source.path, each.name.start) in places]
    if not missing:
        return None
    edits = [*_imports(snapshot.module.file, stubs.imports(resolver, scope, missing))]
    title = f"Write {quoted(dict.fromkeys(each.name.text for each in missing))}"
    return title, [*edits, stubs.insertion(resolver, impl, missing)]

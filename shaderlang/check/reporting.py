"""Puts the diagnostics of a run in order, less those that repeat, follow from a syntax error, or are allowed."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence

from shaderlang import limits
from shaderlang.check.attributes import warning_code
from shaderlang.check.modules import Module, header_of
from shaderlang.diagnostics import Diagnostic
from shaderlang.records import changed
from shaderlang.source import Source, Span
from shaderlang.syntax import ast

_LONGEST_IMPORT_CHAIN = 8


def finish(
    diagnostics: Iterable[Diagnostic], modules: Sequence[Module], importers: Mapping[Source, Span]
) -> list[Diagnostic]:
    files = {module.file.source: module.file for module in modules}
    order = {source: index for index, source in enumerate(files)}
    distinct: dict[tuple[object, ...], Diagnostic] = {}
    for each in diagnostics:
        file = files.get(each.span.source)
        if file is None or not (_follows_syntax_error(each, file) or _is_allowed(each, file)):
            distinct.setdefault((each.span.source, each.span.start, each.span.end, each.code, each.message), each)
    errors = [each for each in distinct.values() if each.severity == "error"]
    warnings = [each for each in distinct.values() if each.severity == "warning"][: limits.ERRORS]
    ordered = sorted(errors + warnings, key=lambda each: (order.get(each.span.source, 0), each.span.start))
    return [_with_import_chain(each, importers) for each in ordered]


def _follows_syntax_error(diagnostic: Diagnostic, file: ast.File) -> bool:
    """What the parser made of a declaration with a syntax error is a guess."""
    if not file.errors or diagnostic in file.errors:
        return False
    if diagnostic.severity == "warning":
        return True
    index = bisect_left(file.declarations, diagnostic.span.start, key=lambda declaration: declaration.end)
    return any(
        each.start <= error.span.start <= each.end
        for each in file.declarations[index : index + 1]
        for error in file.errors
    )


def _is_allowed(diagnostic: Diagnostic, file: ast.File) -> bool:
    if diagnostic.severity != "warning" or "allow" not in file.occurrences:
        return False
    offset = diagnostic.span.start
    around: list[Span | None] = [header_of(file)]
    nodes: Iterable[Span] = file.declarations
    while inner := next((node for node in nodes if node.start <= offset < node.end), None):
        around.append(inner)
        nodes = ast.children(inner)
    return any(
        attribute.name.text == "allow" and diagnostic.code in map(warning_code, attribute.arguments)
        for node in around
        for attribute in getattr(node, "attributes", ())
    )


def _with_import_chain(diagnostic: Diagnostic, importers: Mapping[Source, Span]) -> Diagnostic:
    notes: list[str] = []
    source = diagnostic.span.source
    while source in importers and len(notes) < _LONGEST_IMPORT_CHAIN:
        statement = importers[source]
        line, column = statement.source.position(statement.start)
        notes.append(f"`{source.name}` is imported at {statement.source.path}:{line}:{column}")
        source = statement.source
    return changed(diagnostic, notes=(*diagnostic.notes, *notes)) if notes else diagnostic

"""Puts the diagnostics of a run in order, less those that repeat, follow from a syntax error, or are allowed."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from shaderlang import limits
from shaderlang.check.attributes import warning_code
from shaderlang.diagnostics import Diagnostic
from shaderlang.modules.index import SourceModule, header_of, written_attributes, written_start
from shaderlang.source import Source, Span
from shaderlang.syntax import ast

_LONGEST_IMPORT_CHAIN = 8


def finish(
    diagnostics: Iterable[Diagnostic], modules: Sequence[SourceModule], importers: Mapping[Source, Span]
) -> list[Diagnostic]:
    files = {module.file.source: module.file for module in modules}
    order = {source: index for index, source in enumerate(files)}
    allowances = cache(_allowances)

    def is_allowed(each: Diagnostic, file: ast.File) -> bool:
        return (
            each.severity == "warning" and bisect_right(allowances(file).get(each.code, ()), each.span.start) % 2 == 1
        )

    distinct: dict[tuple[object, ...], Diagnostic] = {}
    for each in diagnostics:
        file = files.get(each.span.source)
        if file is None or not (_follows_syntax_error(each, file) or is_allowed(each, file)):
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
    places = {(error.span.source, error.line) for error in file.errors}
    if any((span.source, span.source.position(span.start)[0]) in places for span, _ in diagnostic.related):
        return True
    index = bisect_left(file.declarations, diagnostic.span.start, key=lambda declaration: declaration.end)
    return any(
        written_start(each) <= error.span.start <= each.end
        for each in file.declarations[index : index + 1]
        for error in file.errors
    )


def _allowances(file: ast.File) -> dict[str, list[int]]:
    """For each warning, the offsets at which `[allow]` starts and stops holding, in turn."""
    bounds: dict[str, list[int]] = {}
    header = header_of(file)
    waiting: list[ast.Node] = list(reversed(file.declarations)) if "allow" in file.occurrences else []
    while waiting:
        node = waiting.pop()
        for attribute in written_attributes(node):
            for code in map(warning_code, attribute.arguments if attribute.name.text == "allow" else ()):
                offsets = bounds.setdefault(code, [])
                start, end = (0, len(file.source.text) + 1) if node is header else (attribute.start, node.end)
                if not offsets or offsets[-1] <= start:
                    offsets += [start, end]
        waiting += reversed([child for child in node.children() if not isinstance(child, ast.Expression)])
    return bounds


def _with_import_chain(diagnostic: Diagnostic, importers: Mapping[Source, Span]) -> Diagnostic:
    notes: list[str] = []
    source = diagnostic.span.source
    while source in importers and len(notes) < _LONGEST_IMPORT_CHAIN:
        statement = importers[source]
        line, column = statement.source.position(statement.start)
        notes.append(f"`{source.name}` is imported at {statement.source.path}:{line}:{column}")
        source = statement.source
    return diagnostic.replace(notes=(*diagnostic.notes, *notes)) if notes else diagnostic

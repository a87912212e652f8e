"""Errors and warnings, as they are typed."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Sequence

from lsprotocol import types as lsp

from shaderlang.diagnostics import Diagnostic
from shaderlang.editor.server.positions import range_of
from shaderlang.editor.server.workspace import Workspace
from shaderlang.editor.shown import without_stand_ins
from shaderlang.editor.snapshot import Snapshot
from shaderlang.modules.index import SourceModule, imports_of
from shaderlang.project.discovery import include_folders
from shaderlang.project.mistakes import ProjectError
from shaderlang.source import Source, Span

_FADED = ("unreachable-code", "unused-name")
_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}

ByPath = dict[str, list[lsp.Diagnostic]]


def converted(workspace: Workspace, diagnostic: Diagnostic) -> lsp.Diagnostic:
    lines = [f"{diagnostic.message}: {diagnostic.label}" if diagnostic.label else diagnostic.message]
    lines += [f"note: {note}" for note in diagnostic.notes if " is imported at " not in note]
    lines += [f"help: {diagnostic.help}"] if diagnostic.help else []
    related = [lsp.DiagnosticRelatedInformation(workspace.location(span), text) for span, text in diagnostic.related]
    return lsp.Diagnostic(
        range_of(diagnostic.span),
        "\n".join(lines),
        severity=_SEVERITIES[diagnostic.severity],
        code=diagnostic.code,
        source="shc",
        tags=[lsp.DiagnosticTag.Unnecessary] if diagnostic.code in _FADED else None,
        related_information=related or None,
    )


def diagnostics_of(snapshot: Snapshot) -> list[Diagnostic]:
    return without_stand_ins(snapshot.analysis.diagnostics, snapshot.options)


def _fingerprint(snapshot: Snapshot) -> object:
    """Equal for two snapshots that have the same diagnostics. Unlike them, it holds nothing that was worked out."""
    modules = snapshot.unit.load.modules
    lost = [str(each) for module in modules for each in module.imports.values() if not isinstance(each, SourceModule)]
    return [module.file for module in modules], lost, snapshot.options


class Board:
    """What each checked file has to say about itself and about its imports, and what the client has been told."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._findings: dict[str, ByPath] = {}
        #: What each file's findings were made from.
        self._fingerprints: dict[str, object] = {}
        #: The open files whose other variants have been looked at.
        self._swept: set[str] = set()
        self._shown: ByPath = {}

    def outdate(self, path: str) -> None:
        """What is known of an edited file is for other text."""
        self._fingerprints.pop(path, None)
        for other, findings in self._findings.items():
            if findings.pop(path, None):
                self._fingerprints.pop(other, None)

    def sweep_again(self) -> None:
        """After a change that may have given files other variants."""
        self._swept.clear()

    def unswept(self) -> list[str]:
        return [path for path in self.workspace.documents if path in self._fingerprints and path not in self._swept]

    def remove(self, path: str) -> Iterator[lsp.PublishDiagnosticsParams]:
        self._fingerprints.pop(path, None)
        self._findings.pop(path, None)
        return self._news(path)

    def keep(self, closed: Collection[str]) -> Iterator[lsp.PublishDiagnosticsParams]:
        """Forget what all other closed files said."""
        kept = {*closed, *self.workspace.documents}
        self._findings = {path: found for path, found in self._findings.items() if path in kept}
        self._fingerprints = {path: each for path, each in self._fingerprints.items() if path in kept}
        return self._news(None)

    def check_closed(self, path: str) -> Iterator[lsp.PublishDiagnosticsParams]:
        """Only its errors show: what an edit elsewhere broke."""
        try:
            snapshot = self.workspace.resolver(path).snapshot
        except OSError:
            self._fingerprints.pop(path, None)
            self._note(path, [])
        else:
            if self._is_new(path, snapshot):
                self._note(path, [each for each in diagnostics_of(snapshot) if each.severity == "error"])
        return self._news(None)

    def check(self, path: str) -> Iterator[lsp.PublishDiagnosticsParams]:
        snapshot, document = self.workspace.resolver(path).snapshot, self.workspace.documents[path]
        if is_new := self._is_new(path, snapshot):
            document.further_errors = []
            self._swept.discard(path)
        found = [*diagnostics_of(snapshot), *document.further_errors]
        self._note(path, [*_project_errors(path), *found, *_failed_imports(snapshot, found)])
        return self._news(path if is_new else None)

    def add_swept(self, path: str, snapshot: Snapshot, errors: Sequence[Diagnostic]) -> None:
        """Take the errors of all variants, less those that the shown one has."""
        shown = {(each.code, each.span.source, each.span.start) for each in snapshot.analysis.diagnostics}
        further = [each for each in errors if (each.code, each.span.source, each.span.start) not in shown]
        self.workspace.documents[path].further_errors = further
        self._swept.add(path)

    def add_fault(self, path: str, error: Exception) -> None:
        """In place of the errors of other variants."""
        self.workspace.documents[path].further_errors = [_fault(path, error)]
        self._swept.add(path)

    def _is_new(self, path: str, snapshot: Snapshot) -> bool:
        earlier, self._fingerprints[path] = self._fingerprints.get(path), _fingerprint(snapshot)
        return earlier != self._fingerprints[path]

    def _note(self, path: str, diagnostics: Iterable[Diagnostic]) -> None:
        findings = self._findings[path] = {}
        for each in diagnostics:
            findings.setdefault(os.path.realpath(each.span.source.path), []).append(converted(self.workspace, each))

    def fail(self, path: str, error: Exception) -> Iterator[lsp.PublishDiagnosticsParams]:
        """Stale diagnostics, or none, would say that all is well."""
        self._fingerprints.pop(path, None)
        self._note(path, [_fault(path, error)])
        return self._news(path)

    def _news(self, always: str | None) -> Iterator[lsp.PublishDiagnosticsParams]:
        merged: dict[str, dict[object, lsp.Diagnostic]] = {always: {}} if always else {}
        for findings in self._findings.values():
            for path, found in findings.items():
                merged.setdefault(path, {}).update({(repr(each.range), each.message): each for each in found})
        for path in dict.fromkeys([*merged, *self._shown]):
            found = list(merged.get(path, {}).values())
            if path == always or found != self._shown.get(path, []):
                self._shown[path] = found
                document = self.workspace.documents.get(path)
                yield lsp.PublishDiagnosticsParams(
                    self.workspace.uri(path), found, document.version if document else None
                )


def _fault(path: str, error: Exception) -> Diagnostic:
    message = f"a fault of the compiler ({type(error).__name__}); please report it, with the server's log"
    return Diagnostic("error", "compiler-fault", message, Span(Source(path, ""), 0, 0))


def _project_errors(path: str) -> list[Diagnostic]:
    try:
        include_folders(os.path.dirname(path))
    except ProjectError as error:
        return [error.diagnostic()]
    except OSError as error:
        message = f"cannot read `{error.filename}`: {error.strerror}"
        return [Diagnostic("error", "unreadable-file", message, Span(Source(path, ""), 0, 0))]
    return []


def _failed_imports(snapshot: Snapshot, diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    """An error in another file shows at the import that leads there too, or this file would look fine."""
    errors = [each for each in diagnostics if each.severity == "error"]
    if all(each.span.source is snapshot.source for each in errors):
        return
    seen = {snapshot.module}
    for node in imports_of(snapshot.module.file.declarations):
        waiting, sources = [snapshot.module.imports[node.path.text]], set()
        for module in waiting:
            if isinstance(module, SourceModule) and module not in seen:
                seen.add(module)
                sources.add(module.file.source)
                waiting += module.imports.values()
        if inside := [each for each in errors if each.span.source in sources]:
            first = inside[0]
            message = f"in `{first.span.source.name}`: {first.message}"
            related = tuple((each.span, each.message) for each in inside)
            yield Diagnostic(
                first.severity, first.code, message, node.path, related=related, replacement=first.replacement
            )

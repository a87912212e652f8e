"""What the compiler has to say about a program, as data."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from shaderlang.native import mypyc_attr
from shaderlang.source import Span

Severity = Literal["error", "warning"]
Label = tuple[Span, str]

#: The codes of all warnings.
WARNINGS = (
    "divergent-barrier",
    "integer-division",
    "never-compiled",
    "option-defaults-differ",
    "stage-mismatch",
    "unreachable-code",
    "unused-name",
    "unused-value",
    "unused-write",
)


@mypyc_attr(serializable=True)
class Diagnostic:
    """An error or a warning. `str()` gives the form that `shc` prints."""

    def __init__(
        self,
        severity: Severity,
        code: str,
        message: str,
        span: Span,
        label: str = "",
        related: tuple[Label, ...] = (),
        notes: tuple[str, ...] = (),
        help: str | None = None,
        replacement: str | None = None,
    ) -> None:
        self.severity = severity
        self.code = code
        self.message = message
        self.span = span
        #: The words beside the caret.
        self.label = label
        #: Other places that explain it.
        self.related = related
        self.notes = notes
        self.help = help
        #: The text that would mend it, in place of the span's.
        self.replacement = replacement

    def replace(
        self,
        *,
        severity: Severity | None = None,
        code: str | None = None,
        message: str | None = None,
        related: tuple[Label, ...] | None = None,
        notes: tuple[str, ...] | None = None,
    ) -> Diagnostic:
        """A copy with some fields changed. It is no part of the public API."""
        return Diagnostic(
            severity or self.severity,
            code or self.code,
            message or self.message,
            self.span,
            self.label,
            self.related if related is None else related,
            self.notes if notes is None else notes,
            self.help,
            self.replacement,
        )

    @property
    def path(self) -> str:
        return self.span.source.path

    @property
    def line(self) -> int:
        return self.span.source.position(self.span.start)[0]

    @property
    def column(self) -> int:
        return self.span.source.position(self.span.start)[1]

    def __str__(self) -> str:
        from shaderlang.diagnostics.render import human

        return human(self)

    def __repr__(self) -> str:
        return f"<{self.severity}[{self.code}] {self.path}:{self.line}:{self.column}: {self.message}>"


class Blame:
    """Points the errors within a library's code at the user's line that they follow from, then at their own place."""

    def __init__(self, within: Span, cause: Span, label: str) -> None:
        self.within = within
        self.cause = cause
        self.label = label

    def __call__(self, each: Diagnostic) -> Diagnostic:
        # A name that is unknown is the library's own fault.
        if not self.within.holds(each.span) or each.severity != "error" or each.code == "unknown-name":
            return each
        related = ((each.span, each.label or "it goes wrong here"), *each.related)
        return Diagnostic("error", each.code, each.message, self.cause, self.label, related, each.notes, each.help)


class CompileError(Exception):
    """A shader has errors. `diagnostics` holds them all, and its warnings."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class Reported(Exception):
    """Abandons a piece of the program whose error is already in the report, so that it causes no second one."""


@mypyc_attr(allow_interpreted_subclasses=True)
class Report:
    """Collects diagnostics."""

    __slots__ = ("diagnostics",)

    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []

    def add(self, diagnostic: Diagnostic) -> None:
        self.diagnostics.append(diagnostic)

    def error(
        self,
        code: str,
        message: str,
        span: Span,
        label: str = "",
        *,
        related: Iterable[Label] = (),
        note: str | None = None,
        help: str | None = None,
        replacement: str | None = None,
    ) -> Reported:
        """Add an error. Raise the result where checking cannot go on."""
        if replacement and not help and span.end > span.start:
            help = f"did you mean `{replacement}`?"
        notes = (note,) if note else ()
        self.add(Diagnostic("error", code, message, span, label, tuple(related), notes, help, replacement))
        return Reported()

    def warning(
        self,
        code: str,
        message: str,
        span: Span,
        label: str = "",
        *,
        related: Iterable[Label] = (),
        help: str | None = None,
    ) -> None:
        self.add(Diagnostic("warning", code, message, span, label, tuple(related), (), help))

    def over_limit(self, subject: str, limit: int | str, span: Span) -> Reported:
        """Add the error for a limit; `subject` reads on into "the limit of 128"."""
        amount = f"{limit:,}" if isinstance(limit, int) else limit
        return self.error("limit-exceeded", f"{subject} the limit of {amount}", span)


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.severity == "error" for diagnostic in diagnostics)

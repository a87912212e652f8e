"""Why a piece of GLSL cannot be converted."""

from __future__ import annotations

from shaderlang.diagnostics import Diagnostic
from shaderlang.glsl import limits
from shaderlang.source import Span


def error(code: str, message: str, at: Span, note: str = "", help: str | None = None) -> Diagnostic:
    return Diagnostic("error", code, message, Span(at.source, at.start, at.end), notes=(note,) * bool(note), help=help)


def warning(code: str, message: str, at: Span, note: str = "") -> Diagnostic:
    return error(code, message, at, note).replace(severity="warning")


class Problem(Exception):
    """Abandons a side of a conditional, a function or a declaration. Whether that is an error is decided later."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic.message)
        self.diagnostic = diagnostic

    @property
    def is_unsupported(self) -> bool:
        return self.diagnostic.code == "unsupported-glsl"


class OverLimit(Exception):
    """Abandons the whole file, on whichever side it is."""

    def __init__(self, subject: str, limit: int, at: Span) -> None:
        message = f"{subject} the limit of {limit:,}"
        super().__init__(message)
        self.diagnostic = error("limit-exceeded", message, at)


class Retry(Exception):
    """Starts an entry file again, with less of its structure kept. The arguments are the decisions to add."""


def invalid(message: str, at: Span) -> Problem:
    return Problem(error("invalid-glsl", message, at))


def unsupported(feature: str, at: Span) -> Problem:
    return Problem(error("unsupported-glsl", f"SL has no equivalent of {feature}", at))


def note(message: str, at: Span) -> Diagnostic:
    """The warning for something that the result has otherwise than the GLSL."""
    return warning("glsl-changed", message, at)


class Budget:
    """Counts work that the size of the input does not bound."""

    def __init__(self, subject: str, limit: int) -> None:
        self._subject = subject
        self._limit = self._left = limit

    def grant(self, tokens: int) -> None:
        """For so many tokens of source."""
        self._limit += tokens * limits.REPEATED_PER_TOKEN
        self._left += tokens * limits.REPEATED_PER_TOKEN

    def spend(self, amount: int, at: Span) -> None:
        self._left -= amount
        if self._left < 0:
            raise OverLimit(self._subject, self._limit, at)

"""What came of a test."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from shaderlang.diagnostics import Diagnostic
from shaderlang.ir.evaluate.evaluator import Failure
from shaderlang.ir.tree import Signature

_CALLS_AT_EACH_END = 4


@attrs.frozen
class Outcome:
    test: Signature
    #: `None` if it passed.
    failure: Diagnostic | None = None
    #: The lines of `debug_print`.
    printed: Sequence[str] = ()


def diagnostic_of(failure: Failure) -> Diagnostic:
    calls = failure.calls
    if len(calls) > 2 * _CALLS_AT_EACH_END:
        calls = calls[:_CALLS_AT_EACH_END] + calls[-_CALLS_AT_EACH_END:]
    related = tuple((call.span, f"in this call of `{call.callee.name}`") for call in calls)
    return Diagnostic(
        "error", failure.code, failure.message, failure.span, failure.label, related, failure.notes, failure.help
    )

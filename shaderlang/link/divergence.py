"""Warns of barriers that some invocations of a workgroup may skip."""

from __future__ import annotations

from shaderlang.diagnostics import Report
from shaderlang.ir.analysis.uniformity import Uniformity
from shaderlang.link.program import EntryPoint
from shaderlang.source import Span

CAUSE = "this can differ between invocations"
HELP = "every invocation of the workgroup must reach it; move it out of the condition"


def divergent_barriers(entry: EntryPoint) -> dict[Span, Span]:
    """Each with the condition that parts the invocations."""
    inputs = [each for each in entry.io.inputs if not (each.builtin and each.builtin.is_uniform)]
    analysis = Uniformity(entry.functions, [(each.parameter, each.path) for each in inputs if each.parameter])
    analysis.run(entry.function)
    return analysis.barriers


def warn_of_divergent_barriers(report: Report, entry: EntryPoint) -> None:
    for barrier, cause in divergent_barriers(entry).items():
        message = f"some invocations may skip this {'barrier' if 'barrier' in barrier.spelling else 'call'}"
        report.warning("divergent-barrier", message, barrier, related=[(cause, CAUSE)], help=HELP)

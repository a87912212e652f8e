"""Decides which of the things that could not be converted fail an entry file, and which only warn."""

from __future__ import annotations

from collections.abc import Mapping

from shaderlang.diagnostics import Diagnostic
from shaderlang.glsl.ir.symbols import Module
from shaderlang.glsl.preprocess.conditions import NEVER
from shaderlang.glsl.problems import Problem, warning
from shaderlang.glsl.program.entries import Entry
from shaderlang.glsl.write.context import Written


def diagnostics_of(entry: Entry, written: Mapping[Module, Written]) -> list[Diagnostic]:
    """An error is on a side that the defaults take; in a function of a header, one that the entry point reaches."""
    errors: dict[Problem, Diagnostic] = {}
    warnings: dict[Problem, Diagnostic] = {}
    notes: list[Diagnostic] = []
    for module, outer in entry.modules.items():
        notes += [*module.unit.notes, *module.notes]
        for where, problem, function in written[module].failures:
            is_needed = function is None or module is entry.module or entry.holds(entry.reach.get(function, NEVER))
            if entry.holds(outer & where) and is_needed:
                errors[problem] = problem.diagnostic
            else:
                warnings[problem] = _lost(problem, "a variant that reaches this stops at a `const_assert`")
        warnings |= {each: _lost(each, "this declaration is left out") for each in written[module].left_out}
    return [*errors.values(), *[each for problem, each in warnings.items() if problem not in errors], *notes]


def _lost(problem: Problem, consequence: str) -> Diagnostic:
    return warning("glsl-side-lost", problem.diagnostic.message, problem.diagnostic.span, consequence)

"""Turns a checked program into a linked one."""

from __future__ import annotations

from contextlib import suppress

from shaderlang.check.program import CheckedProgram
from shaderlang.check.queries import Session, query
from shaderlang.diagnostics import Reported
from shaderlang.ir.stages import STAGES
from shaderlang.ir.tree import Function, Variable
from shaderlang.link import bindings, call_graph, interface, matching, stage_rules, usage
from shaderlang.link.program import EntryPoint, Program
from shaderlang.source import Span


def link(session: Session, checked: CheckedProgram, joins_stages: bool = False) -> Program:
    """Errors are left in the session. Works on a program that already has some, to find the rest."""
    call_graph.check_recursion(session, checked.functions)
    entry_points: dict[tuple[str, str], EntryPoint] = {}
    for signature in checked.entry_points:
        if signature not in checked.functions:
            continue
        with suppress(Reported):
            entry = entry_point(session, tuple(call_graph.reached_from(signature, checked.functions)))
            first = entry_points.setdefault((entry.name, entry.stage), entry)
            if first is not entry:
                message = f"there are two {STAGES[entry.stage]} entry points named `{entry.name}`"
                related = [(first.function.signature.span, "the first is here")]
                session.error("duplicate-name", message, signature.span, related=related)
    entries = list(entry_points.values())
    matching.check_neighbours(session, entries)
    resources = bindings.assign(session, tuple(checked.blocks)).by_variable
    return Program(checked.root.file.source, entries, resources, checked.options, checked.functions, checked.tests)


@query
def entry_point(session: Session, functions: tuple[Function, ...]) -> EntryPoint:
    """The entry point that is the last of these functions, which are all that it reaches."""
    function = functions[-1]
    signature = function.signature
    variables: dict[Variable, Span] = {}
    operations: dict[str, Span] = {}
    for each in functions:
        variables |= each.summary.globals
        operations |= each.summary.operations
    ports = interface.interface_of(session, signature)
    inputs = usage.read_inputs(functions, ports.inputs)
    stage = signature.attributes["entry"]
    entry = EntryPoint(
        signature.name, stage, function, functions, ports, inputs, tuple(ports.outputs), variables, operations
    )
    stage_rules.check(session, entry)
    if "workgroup_barrier" in operations or "storage_barrier" in operations:
        from shaderlang.link.divergence import warn_of_divergent_barriers

        warn_of_divergent_barriers(session, entry)
    return entry

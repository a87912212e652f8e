"""Turns a checked program into a linked one."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext, suppress

from shaderlang.diagnostics import Reported, has_errors
from shaderlang.ir import operations as ops
from shaderlang.ir.analysis import call_graph, usage
from shaderlang.ir.attributes import BLAME, ENTRY, INTERLOCK, PIPELINE
from shaderlang.ir.operation import Operation
from shaderlang.ir.program import UnlinkedProgram
from shaderlang.ir.stages import Stage
from shaderlang.ir.tree import Function, Signature, Variable
from shaderlang.ir.types import Field
from shaderlang.link import bindings, interface, matching, recursion, stage_rules
from shaderlang.link.program import EntryPoint, Program, StageIo, StageVariable
from shaderlang.query import Session, query
from shaderlang.source import Span


def link(session: Session, checked: UnlinkedProgram, joins_stages: bool = False) -> Program:
    """Errors are left in the session. Works on a program that already has some, to find the rest.

    With `joins_stages`, an input that is not fed is an error, and outputs that the next stage does not read go.
    """
    reached = recursion.check_recursion(session, checked.functions, checked.entry_points)
    if checked.host:
        from shaderlang.link import host_rules

        host_rules.check(session, checked.host, checked.functions)
    entry_points: dict[tuple[str, Stage], EntryPoint] = {}
    for signature, functions in reached.items():
        blame = signature.attributes.get(BLAME)
        with suppress(Reported), session.rewording(blame.within, blame) if blame else nullcontext():
            entry = entry_point(session, tuple(functions))
            check_entry_name(session, entry_points.setdefault((entry.name, entry.stage), entry), entry)

    pairs = matching.neighbours(list(entry_points.values()))
    for before, after in pairs:
        matching.check(session, (before.name, before.io), after.inputs, joins_stages)
        if before.stage.is_meshing and after.stage.is_meshing:
            matching.check_payloads(session, before, after, joins_stages)
    if joins_stages and not has_errors(session.collected()):
        # From the last stage back, since one that writes less may read less.
        for before, after in reversed(pairs):
            read = frozenset(each.location for each in entry_points[after.name, after.stage].inputs)
            entry_points[before.name, before.stage] = _feeding(session, before, read, None)

    wasteful = [key for key, entry in entry_points.items() if _may_have_dead_calls(session, entry)]
    if wasteful and not has_errors(session.collected()):
        for key in wasteful:
            entry_points[key] = _without_dead_calls(session, entry_points[key])
        _drop_dead_varyings(session, entry_points, joins_stages)

    bound = bindings.assign(session, tuple(checked.blocks))
    resources = bound.by_variable
    bindings.check_stage_flags(session, entry_points.values(), bound.fixed)
    if bound.has_aliases:
        from shaderlang.link import aliases

        aliases.check(session, list(entry_points.values()), resources)
    return Program(
        checked.source,
        list(entry_points.values()),
        resources,
        checked.options,
        checked.functions,
        checked.tests,
        checked.pointees,
        checked.host,
    )


def _drop_dead_varyings(
    session: Session, entry_points: dict[tuple[str, Stage], EntryPoint], joins_stages: bool
) -> None:
    """Where stages are joined, as those of a pipeline always are, drop the outputs that only dead calls read."""
    entries = list(entry_points.values())
    for before, after in reversed(matching.pipelines(entries) + (matching.neighbours(entries) if joins_stages else [])):
        reader = entry_points[after.name, after.stage]
        if reader.inputs != reader.as_written.inputs:
            read = frozenset(each.location for each in reader.inputs)
            entry_points[before.name, before.stage] = _feeding(session, before, read, before.as_written)


def check_entry_name(session: Session, first: EntryPoint, entry: EntryPoint) -> None:
    """`first` is the first entry point with that name and stage."""
    if first is not entry:
        message = f"there are two {entry.stage.title} entry points named `{entry.name}`"
        related = [(first.function.signature.span, "the first is here")]
        session.error("duplicate-name", message, entry.function.signature.span, related=related)


def _gathered(
    functions: Sequence[Function], io: StageIo, outputs: Sequence[StageVariable], as_written: EntryPoint | None = None
) -> EntryPoint:
    """The entry point that is the last of these functions, which are all that it reaches."""
    function = functions[-1]
    variables: dict[Variable, Span] = {}
    operations: dict[Operation, Span] = {}
    for each in functions:
        variables |= each.summary.globals
        operations |= each.summary.operations
    reads = usage.parts_read(function, {each.signature: each for each in functions}.get)
    inputs = [
        each
        for each in io.inputs
        if each.parameter
        and usage.overlaps((None, *each.path) if each.is_in_vertex_array else each.path, reads[each.parameter])
    ]
    name, stage = function.signature.name, function.signature.attributes[ENTRY]
    return EntryPoint(
        name, stage, function, functions, io, tuple(inputs), tuple(outputs), variables, operations, as_written
    )


@query
def entry_point(session: Session, functions: tuple[Function, ...]) -> EntryPoint:
    io = interface.io_of(session, functions[-1].signature)
    entry = _gathered(functions, io, io.outputs)
    stage_rules.check(session, entry)
    if (
        entry.stage.is_meshing
        or entry.stage.is_ray
        or INTERLOCK in entry.settings
        or ops.END_INTERLOCK in entry.operations
    ):
        from shaderlang.link import protocols

        protocols.check(session, entry)
    if any(operation.is_convergent for operation in entry.operations):
        from shaderlang.link.divergence import warn_of_divergent_barriers

        warn_of_divergent_barriers(session, entry)
    return entry


@query
def _may_have_dead_calls(session: Session, entry: EntryPoint) -> bool:
    """A cheap guess from the summaries, which spares most programs the search and the import of its modules."""
    unread: set[Field | int] = set()
    # The callees so far that name nothing outside themselves, and so may give a constant.
    closed: set[Signature] = set()
    # Their parameters that are never read, or are passed on to one that is not.
    idle: set[Variable] = set()
    for function in entry.functions:
        summary = function.summary
        if summary.seems_wasteful:
            return True
        if not closed.isdisjoint(summary.called_with_constants):
            return True
        if idle:
            if not idle.isdisjoint(summary.computed_arguments):
                return True
            idle.update([place.root for place, _, receiver in summary.parameter_passes if receiver in idle])
        idle.update(summary.unread_parameters)
        if not summary.globals:
            closed.add(function.signature)
        unread |= summary.fields_stored
    if len(entry.functions) > 1 and (ops.DISCARD in entry.operations or PIPELINE in entry.attributes):
        from shaderlang.link.assembly import may_need_only_parts

        if may_need_only_parts(session, entry):
            return True
    if unread:
        unread.difference_update(entry.io.skipped, *[output.path for output in entry.io.outputs])
    return bool(unread) and bool(unread.difference(*[each.summary.fields_read for each in entry.functions]))


@query
def _without_dead_calls(session: Session, entry: EntryPoint) -> EntryPoint:
    from shaderlang.link.dead_calls import without_dead_calls

    functions = without_dead_calls(session, entry.functions)
    return _gathered(functions, entry.io, entry.outputs, entry) if functions else entry


@query
def _feeding(
    session: Session, entry: EntryPoint, locations: frozenset[int | None], as_written: EntryPoint | None
) -> EntryPoint:
    """The entry point with only its builtins and the outputs at these locations."""
    from shaderlang.link.dead_outputs import DeadOutputEliminator
    from shaderlang.link.pruning import leading_fields

    outputs = [each for each in entry.outputs if each.builtin or each.location in locations]
    if len(outputs) == len(entry.outputs):
        return entry
    if entry.stage.is_meshing:  # It has no result to prune. Its targets drop the writes.
        return _gathered(entry.functions, entry.io, outputs, as_written)
    demand = frozenset(leading_fields(each.path) for each in outputs)
    eliminator = DeadOutputEliminator(entry.functions, demand)
    pruned = eliminator.pruned(entry.function.signature, demand)
    return _gathered(call_graph.reached_from(pruned.signature, eliminator.functions), entry.io, outputs, as_written)

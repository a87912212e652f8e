"""Suspects of `link.protocols`: the order and the arguments of mesh outputs, reported hits and interlocks.

Those rules follow the flow of a whole entry point. So a suspect here names every place that has a say, and the search
ranges over the options that lead to those places, and over no others.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

import attrs

from shaderlang.check.expressions.handovers import as_assignment
from shaderlang.diagnostics import Report
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attributes import ENTRY, INTERLOCK
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.stages import FRAGMENT, INTERSECTION, MESH
from shaderlang.ir.tree import Signature
from shaderlang.ir.types import Type
from shaderlang.link import protocols
from shaderlang.link.program import EntryPoint, StageIo
from shaderlang.link.protocols import hit_attribute
from shaderlang.source import Span
from shaderlang.syntax import ast
from shaderlang.variants.exploration import Exploration
from shaderlang.variants.fields import SHAPE
from shaderlang.variants.suspects import Suspect, distinct, reached
from shaderlang.variants.tasks import Site, Task


@attrs.define(eq=False)
class _Use:
    """A statement that does something which a protocol is about, as one run saw it."""

    statement: tree.Assign | tree.Evaluate
    site: Site


def protocols_broken(exploration: Exploration) -> Iterator[Suspect]:
    seen: set[object] = set()
    for signature, body, _ in distinct(exploration.entry_points):
        find = _BY_STAGE.get(signature.attributes[ENTRY])
        for suspect in find(exploration, signature, body) if find else ():
            if suspect.cube is None:
                continue
            # The fields of structs have no say in these rules, so one shape's suspect stands for those of all.
            sites = [_without_shape(site) for site in suspect.sites]
            places = [(site.unit and site.unit.span, frozenset(site.cube.items())) for site in sites]
            if (identity := (signature.span, suspect.code, suspect.span, *places)) not in seen:
                seen.add(identity)
                yield attrs.evolve(suspect, sites=sites, ignores_shapes=True)


def _without_shape(site: Site) -> Site:
    return attrs.evolve(site, cube={name: value for name, value in site.cube.items() if name != SHAPE})


def _applications(tasks: Iterable[Task], *operations: Operation) -> list[tuple[tree.Apply, Site]]:
    return [
        (resolved, task.site(run, span))
        for task in tasks
        for run, span, resolved in task.observed()
        if isinstance(resolved, tree.Apply) and resolved.operation in operations
    ]


def _interlock(_: Exploration, signature: Signature, body: Task) -> Iterator[Suspect]:
    calls = [site for _, site in _applications(reached(body), ops.BEGIN_INTERLOCK, ops.END_INTERLOCK)]
    if calls or INTERLOCK in signature.attributes:
        yield Suspect("invalid-stage-call", None, [Site(body, None, body.cube)], calls)


def _hit_attributes(_: Exploration, signature: Signature, body: Task) -> Iterator[Suspect]:
    by_type: dict[Type, dict[object, Site]] = defaultdict(dict)
    for report, site in _applications(reached(body), ops.REPORT_HIT):
        if attribute := hit_attribute(report):
            by_type[attribute.type][site.task, site.unit, frozenset(site.cube.items())] = site
    for first, second in combinations(by_type.values(), 2):
        yield from (Suspect("invalid-stage-call", None, pair) for pair in product(first.values(), second.values()))


def _mesh(exploration: Exploration, signature: Signature, body: Task) -> Iterator[Suspect]:
    uses = {task: list(_mesh_uses(task)) for task in reached(body)}
    entry = Site(body, None, body.cube)
    for use in [use for each in uses.values() for use in each]:
        for code in _codes_alone(signature, use.statement):
            yield Suspect(code, use.statement.span, [use.site, entry])
    counts = [use for each in uses.values() for use in each if isinstance(use.statement, tree.Evaluate)]
    deciders = [use.site for use in counts]
    for write in _early_writes(body, uses):
        yield Suspect("invalid-stage-call", write.statement.span, [write.site, entry], deciders)
    for task in uses:
        ways = _ways_to(counts, task, exploration)
        for (one, first), (other, second) in combinations(ways, 2):
            if one is not other:
                yield Suspect("invalid-stage-call", None, [first, second], deciders)


def _mesh_uses(task: Task) -> Iterator[_Use]:
    """A write is an `Assign`, and `SetCounts` an `Evaluate`."""
    for run, span, resolved in task.observed():
        if isinstance(resolved, tree.Apply) and resolved.operation.family is Family.MESH:
            is_write = resolved.operation is not ops.SET_COUNTS
            yield _Use(as_assignment(resolved) if is_write else tree.Evaluate(span, resolved), task.site(run, span))
        elif isinstance(resolved, tree.Place) and resolved.root.space == "stream" and len(resolved.path) > 1:
            unit = task.units.at(span)
            if unit and isinstance(unit.span, ast.Assign) and span is unit.span.target:
                yield _Use(tree.Assign(span, resolved, tree.Undefined(resolved.type)), task.site(run, span))


def _codes_alone(signature: Signature, statement: tree.Statement) -> list[str]:
    """What the linker has against the arguments of a statement, which it is shown as all of the entry point."""
    function, report = tree.Function(signature, [statement]), Report()
    no_io = StageIo((), (), (), (), {})
    protocols.check(report, EntryPoint(signature.name, MESH, function, [function], no_io, (), (), {}, {}))
    return [each.code for each in report.diagnostics if each.code != "invalid-stage-call"]


def _early_writes(body: Task, uses: dict[Task, list[_Use]]) -> Iterator[_Use]:
    """The writes that no unconditional `SetCounts` stands before, in their function or in its callers."""
    waiting = [body]
    for task in waiting:
        counted = [use.site.unit for use in uses[task] if isinstance(use.statement, tree.Evaluate)]
        certain = [
            unit.span.start
            for unit in dict.fromkeys(counted)
            if unit and not unit.guards and not unit.conditions and counted.count(unit) == len(task.runs)
        ]
        end = min(certain, default=task.span.end)
        yield from (
            use for use in uses[task] if isinstance(use.statement, tree.Assign) and use.statement.span.start < end
        )
        for callee in task.callees:
            calls = [site.unit for site in callee.users if site.task is task]
            if callee not in waiting and any(not unit or unit.span.start <= end for unit in calls):
                waiting.append(callee)


def _ways_to(counts: Sequence[_Use], task: Task, exploration: Exploration) -> list[tuple[Span, Site]]:
    """The expressions of a task that are one of these calls of `SetCounts`, or that call their way to one."""
    setters = {use.site.task for use in counts}
    callees = {exploration.bodies[callee] for callee in task.callees if not setters.isdisjoint(reached(callee))}
    found = [(use.statement.span, use.site) for use in counts if use.site.task is task]
    found += [
        (span, task.site(run, span))
        for run, span, resolved in task.observed()
        if isinstance(resolved, tree.Call) and resolved.callee in callees
    ]
    return list({(span, frozenset(site.cube.items())): (span, site) for span, site in found}.values())


_BY_STAGE = {FRAGMENT: _interlock, INTERSECTION: _hit_attributes, MESH: _mesh}

"""Everything that may be wrong in some variant, judging by all that may happen in any.

Each function here is the counterpart of a check in `variants.rules`, and must miss nothing. It may suspect too much:
every suspect is then looked for in real variants.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import combinations, islice, pairwise, product
from typing import Any

import attrs

from shaderlang import limits
from shaderlang.check.declarations import functions
from shaderlang.check.declarations.options import DeclaredOption, defaults_differ
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attributes import (
    CONSTANT_ID,
    DERIVATIVES,
    ENTRY,
    PIPELINE,
    STAGE_FLAGS,
)
from shaderlang.ir.program import ExternalBlock
from shaderlang.ir.stages import MESH, MESH_DRAW, TASK, VERTEX_DRAW, Ability, Stage
from shaderlang.ir.tree import UNBOUND_SPACES, Signature
from shaderlang.ir.types import Field
from shaderlang.link import stage_rules
from shaderlang.link.program import StageIo, StageVariable
from shaderlang.modules.index import SourceModule
from shaderlang.source import Span
from shaderlang.syntax import ast
from shaderlang.variants.exploration import Exploration
from shaderlang.variants.space import Cube, joined
from shaderlang.variants.tasks import Site, Task
from shaderlang.variants.telling_shapes import lacks_named_field

_MOST_PAIRS = 100_000
_MOST_TRIES = 4


class Search(Enum):
    """How hard a suspect is looked for in real variants."""

    #: In all that may show it. If they are too many, the proof fails.
    COMPLETE = auto()
    #: For a warning, which must not make the proof fail: in all if they are few, and else in the likeliest.
    BOUNDED = auto()
    #: For a warning that its own places decide.
    ONCE = auto()


@attrs.define(eq=False)
class Suspect:
    code: str
    #: Where the error would be reported, if that can be told.
    span: Span | None
    #: The one or two places that must be in the program, under the options of each.
    sites: Sequence[Site]
    #: Other places that have a say.
    others: Sequence[Site] = ()
    search: Search = Search.COMPLETE
    #: All the options of the run that showed it, which a warning about a whole function may need.
    seen_under: Cube | None = None
    #: Whether the fields of structs have no say, even where its places depend on them.
    ignores_shapes: bool = False

    @property
    def place(self) -> Span:
        return self.span or self.sites[0].task.span

    @property
    def cube(self) -> Cube | None:
        """The options under which all its places exist. `None` if they exclude each other."""
        first, *others = self.sites
        return joined(first.cube, others[0].cube) if others else first.cube


def distinct(entry_points: Sequence[tuple[Signature, Task, Task]]) -> Iterable[tuple[Signature, Task, Task]]:
    """A pipeline has a new signature in every run, and one is as good as the next."""
    return {(signature.span, body): (signature, body, io) for signature, body, io in entry_points}.values()


def values_of(task: Task) -> Iterator[tuple[Any, Site]]:
    return ((run.answer.value, task.site(run, task.span)) for run in task.runs)


def seen_in_exploration(exploration: Exploration) -> Iterator[Suspect]:
    members = {task: member for member, task in exploration.externals}
    holders = _pointer_holders(exploration)
    for task in exploration.tasks.values():
        others = exploration.block_uses(members[task]) if task in members else []
        others = holders if task in exploration.pointees else others
        for run in task.runs:
            for each in run.answer.diagnostics:
                search = Search.ONCE if each.severity == "warning" else Search.COMPLETE
                for site in task.causes(run, each.span):
                    # The shape that lacks only that field has the error too, wherever a variant can have it.
                    if not lacks_named_field(site, each):
                        yield Suspect(each.code, each.span, [site], others, search, run.options)


def _pointer_holders(exploration: Exploration) -> list[Site]:
    """The uses of the externals that hold pointers, which decide whether the program has what those point at."""
    users = {site.task for task in exploration.pointees for site in task.users}
    members = [member for member, task in exploration.externals if task in users]
    return [site for member in members for site in exploration.block_uses(member)]


def reached(start: Task) -> list[Task]:
    found = {start: None}
    waiting = [start]
    while waiting:
        new = [callee for callee in waiting.pop().callees if callee not in found]
        found |= dict.fromkeys(new)
        waiting += new
    return list(found)


def recursion(exploration: Exploration) -> Iterator[Suspect]:
    tasks = exploration.tasks.values()
    # What is left when functions that call nothing are taken away, again and again, is on a cycle or above one.
    callers = {task: [site.task for site in task.users if task in site.task.callees] for task in tasks}
    remaining = {task: set(task.callees) for task in tasks}
    leaves = [task for task in tasks if not task.callees]
    while leaves:
        leaf = leaves.pop()
        del remaining[leaf]
        for caller in dict.fromkeys(callers[leaf]):
            remaining[caller].discard(leaf)
            leaves += [] if remaining[caller] else [caller]
    for task in remaining:
        for site in task.users:
            if site.task in remaining and task in site.task.callees and site.task in reached(task):
                yield Suspect("recursion", None, [site])


def deep_generics(exploration: Exploration) -> Iterator[Suspect]:
    """The generic functions at the end of a chain of as many generic uses as the limit allows."""
    generic = {task for task, each in exploration.bodies.items() if functions.instance_of(each).item.function.generics}
    ends = set(generic)
    for _ in range(limits.NESTING - 1):
        ends = {callee for task in ends for callee in task.callees if callee in generic}
    # A cycle is such a chain too, but `recursion` suspects that already.
    for task in exploration.bodies if len(generic) >= limits.NESTING else ():
        if task in ends:
            yield from (Suspect("limit-exceeded", None, [site]) for callee in task.callees for site in callee.users)


def deep_pointers(exploration: Exploration) -> Iterator[Suspect]:
    """The ways to generic structs, where pointers lead to more of them than a chain may have."""
    generic = [task for task, depth in exploration.pointees.items() if depth]
    if len({task.key for task in generic}) > limits.NESTING:
        holders = _pointer_holders(exploration)
        yield from (Suspect("limit-exceeded", None, [site], holders) for task in generic[::-1] for site in task.users)


def stage_rules_broken(exploration: Exploration) -> Iterator[Suspect]:
    for signature, body, io in distinct(exploration.entry_points):
        yield from _stage_rules(signature, body, io)


def _stage_rules(signature: Signature, body: Task, io: Task) -> Iterator[Suspect]:
    stage = signature.attributes[ENTRY]
    skipped = {field.span for value, _ in values_of(io) if isinstance(value, StageIo) for field in value.skipped}
    given = [Ability.DERIVATIVES] if DERIVATIVES in signature.attributes else []
    unbound: dict[str, dict[tuple[Span, Task, object, frozenset[tuple[str, str]]], Site]] = defaultdict(dict)
    for task in reached(body):
        for run, span, resolved in task.observed():
            if task is body and not _is_in_stage(task, signature, span):
                continue
            is_wrong = False
            if isinstance(resolved, tree.Apply) and resolved.operation.needs not in given:
                is_wrong = not stage_rules.allows_operation(stage, resolved.operation)
            elif isinstance(resolved, tree.Place):
                is_wrong = not stage_rules.allows_variable(stage, resolved.root)
                is_wrong |= any(isinstance(step, Field) and step.span in skipped for step in resolved.path)
                if (root := resolved.root).space in UNBOUND_SPACES:
                    site = task.site(run, span)
                    unbound[root.space][root.span, task, site.unit, frozenset(site.cube.items())] = site
            if is_wrong:
                yield Suspect("wrong-stage", span, [task.site(run, span)])
        for jump in () if stage_rules.allows_operation(stage, ops.DISCARD) else discards(task):
            if task is not body or _is_in_stage(task, signature, jump):
                runs = [run for run in task.runs if not run.skips(jump)]
                yield from (Suspect("wrong-stage", jump, [task.site(run, jump)]) for run in runs)
    for uses in unbound.values():
        for (first, one), (second, other) in combinations(uses.items(), 2):
            if first[0] is not second[0]:
                yield Suspect("invalid-external", None, [one, other])


def _is_in_stage(task: Task, signature: Signature, span: Span) -> bool:
    """The task of a pipeline holds both its stages."""
    stages = task.span.stages if isinstance(task.span, ast.Pipeline) else ()
    return not any(stage.start <= span.start < stage.end and stage.name is not signature.span for stage in stages)


def discards(task: Task) -> list[Span]:
    return [unit.span for unit in task.units.all if isinstance(unit.span, ast.Jump) and unit.span.keyword == "discard"]


def stages_left_out(exploration: Exploration) -> Iterator[Suspect]:
    """The uses of externals, in stages that their blocks may not have."""
    flags: dict[Span, list[tuple[Sequence[Stage], Site]]] = defaultdict(list)
    for _, task in exploration.externals:
        for block, site in values_of(task):
            if isinstance(block, ExternalBlock) and STAGE_FLAGS in block.attributes:
                for variable in [each for external in block.externals for each in external.variables]:
                    flags[variable.span].append((block.attributes[STAGE_FLAGS], site))
    for signature, body, _ in distinct(exploration.entry_points) if flags else ():
        for task in reached(body):
            for run, span, resolved in task.observed():
                if isinstance(resolved, tree.Place) and (task is not body or _is_in_stage(task, signature, span)):
                    for stages, site in flags.get(resolved.root.span, ()):
                        if signature.attributes[ENTRY] not in stages:
                            yield Suspect("wrong-stage", None, [task.site(run, span), site])


def entry_names(exploration: Exploration) -> Iterator[Suspect]:
    by_name: dict[tuple[str, Stage], list[tuple[Span, Site]]] = defaultdict(list)
    for signature, body, _ in distinct(exploration.entry_points):
        by_name[signature.name, signature.attributes[ENTRY]].append((signature.span, Site(body, None, body.cube)))
    for group in by_name.values():
        yield from (
            Suspect("duplicate-name", None, [a, b])
            for (one, a), (other, b) in combinations(group, 2)
            if one is not other
        )


def stage_mismatches(exploration: Exploration) -> Iterator[Suspect]:
    """Inputs that the stage before may not feed. That is only a warning, so a few tries for each input will do."""
    by_stage: dict[Stage, list[tuple[StageIo, Site]]] = defaultdict(list)
    for signature, _, io in exploration.entry_points:
        if PIPELINE not in signature.attributes and signature.attributes[ENTRY].is_graphics:
            by_stage[signature.attributes[ENTRY]] += [each for each in values_of(io) if isinstance(each[0], StageIo)]
    for draw in (VERTEX_DRAW, MESH_DRAW):
        for stages in pairwise(by_stage[stage] for stage in draw if stage in by_stage):
            yield from _unfed_inputs(*stages)


def _unfed_inputs(
    feeders: Sequence[tuple[StageIo, Site]], readers: Sequence[tuple[StageIo, Site]]
) -> Iterator[Suspect]:
    tries: Counter[Span] = Counter()
    for (before, one), (after, other) in islice(product(feeders, readers), _MOST_PAIRS):
        if joined(one.cube, other.cube) is not None:
            written = set(map(_as_matched, before.outputs))
            for each in after.inputs:
                if not each.builtin and _as_matched(each) not in written:
                    tries[each.span] += 1
                    if tries[each.span] <= _MOST_TRIES:
                        yield Suspect("stage-mismatch", each.span, [one, other], search=Search.ONCE)


def _as_matched(variable: StageVariable) -> tuple[object, ...]:
    return variable.position, variable.name, variable.located_type, variable.is_patch, variable.is_per_primitive


def payload_mismatches(exploration: Exploration) -> Iterator[Suspect]:
    tasks, meshes = [
        [
            (signature.task_payload, Site(body, None, body.cube))
            for signature, body, _ in exploration.entry_points
            if signature.attributes[ENTRY] is stage
        ]
        for stage in (TASK, MESH)
    ]
    for (given, one), (taken, other) in islice(product(tasks, meshes), _MOST_PAIRS):
        if taken and (given is None or given.type is not taken.type):
            yield Suspect("stage-mismatch", taken.span, [one, other], search=Search.BOUNDED)


def ambiguous_modules(exploration: Exploration) -> Iterator[Suspect]:
    by_name: dict[str, dict[SourceModule, Site]] = defaultdict(dict)
    for task in exploration.children:
        for children, site in values_of(task):
            for namespace, node in children:
                if isinstance(node, ast.Import):
                    # The search ranges over the options of every import, so the place needs none.
                    by_name[node.path.text].setdefault(namespace.module, attrs.evolve(site, cube={}))
    for sites in by_name.values():
        yield from (Suspect("ambiguous-module", None, pair) for pair in combinations(sites.values(), 2))


def option_conflicts(exploration: Exploration) -> Iterator[Suspect]:
    by_name_or_id: dict[str | int, list[tuple[DeclaredOption, Site]]] = defaultdict(list)
    for task in exploration.options:
        for option, site in values_of(task):
            if isinstance(option, DeclaredOption):
                by_name_or_id[option.name].append((option, site))
                if CONSTANT_ID in option.attributes:
                    by_name_or_id[option.attributes[CONSTANT_ID]].append((option, site))
    for group in by_name_or_id.values():
        for (first, one), (second, other) in combinations(group, 2):
            if first.item is second.item:
                continue
            if first.name != second.name or first.declared is not second.declared:
                yield Suspect("option-conflict", None, [one, other])
            elif defaults_differ(first, second):
                for option in (first, second):
                    yield Suspect("option-defaults-differ", option.item.name, [one, other], search=Search.BOUNDED)

"""Everything that may be wrong in some variant, judging by all that may happen in any.

Each rule of the linker has its counterpart here, which must miss nothing. It may suspect too much: every suspect is
then looked for in real variants.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, pairwise, product
from typing import Any

import attrs

from shaderlang.check.declarations.options import DeclaredOption
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attributes import AUTO_BINDING, BINDING, CONSTANT_ID, ENTRY, PIPELINE
from shaderlang.ir.program import External, ExternalBlock
from shaderlang.ir.stages import STAGES, Stage
from shaderlang.ir.tree import Signature
from shaderlang.link import bindings, stage_rules
from shaderlang.link.program import StageIo
from shaderlang.modules.index import Item
from shaderlang.source import Span
from shaderlang.syntax import ast
from shaderlang.variants.exploration import Exploration, Run, Site, Task, is_skipped
from shaderlang.variants.space import Cube, joined

_MOST_PAIRS = 100_000
_MOST_TRIES = 4


@attrs.define(eq=False)
class Suspect:
    code: str
    #: Where the error would be reported, if that can be told.
    span: Span | None
    #: The one or two places that must be in the program, under the options of each.
    sites: Sequence[Site]
    #: Other places that have a say.
    others: Sequence[Site] = ()
    is_warning: bool = False

    @property
    def cube(self) -> Cube | None:
        """`None` if its places exclude each other."""
        first, *others = self.sites
        return joined(first.cube, others[0].cube) if others else first.cube


def suspects(exploration: Exploration) -> Iterator[Suspect]:
    tasks = list(exploration.tasks.values())
    uses = _uses_of_externals(tasks)
    yield from _local(tasks, exploration.externals, uses)
    yield from _recursion(tasks)
    for signature, body, io in _distinct(exploration.entry_points):
        yield from _stage_rules(signature, body, io)
    yield from _entry_names(exploration.entry_points)
    yield from _mismatches(exploration.entry_points)
    yield from _options(exploration.options)
    yield from _bindings(exploration.externals, uses)


def _distinct(entry_points: Sequence[tuple[Signature, Task, Task]]) -> Iterable[tuple[Signature, Task, Task]]:
    """A pipeline has a new signature in every run, and one is as good as the next."""
    return {(signature.span, body): (signature, body, io) for signature, body, io in entry_points}.values()


def _values(task: Task) -> Iterator[tuple[Any, Site]]:
    return ((run.answer.value, task.site(run, task.span)) for run in task.runs)


def _uses_of_externals(tasks: Sequence[Task]) -> dict[Span, list[Site]]:
    uses: dict[Span, list[Site]] = defaultdict(list)
    for task in tasks:
        for run, span, resolved in task.observed():
            if isinstance(resolved, tree.Place) and resolved.root.space != "function":
                uses[resolved.root.span].append(task.site(run, span))
    return uses


def _block_uses(member: Item, uses: dict[Span, list[Site]]) -> list[Site]:
    """An imported external takes its number if it is used, or one of an exported block beside it."""
    assert member.owner
    return [site for each in member.owner.members for site in uses.get(each.name, ())]


def _local(
    tasks: Sequence[Task], externals: Sequence[tuple[Item, Task]], uses: dict[Span, list[Site]]
) -> Iterator[Suspect]:
    members = {task: member for member, task in externals}
    for task in tasks:
        others = _block_uses(members[task], uses) if task in members else ()
        for run in task.runs:
            for each in run.answer.diagnostics:
                for site in _causes(task, run, each.span):
                    yield Suspect(each.code, each.span, [site], others, each.severity == "warning")


def _causes(task: Task, run: Run, span: Span) -> Iterable[Site]:
    """An error outside the task's own text came with something that one of its pieces asked about."""
    if task.units.at(span) or not task.units.all:
        return [task.site(run, span)]
    sites = [task.site(run, unit.span) for unit in task.units.all] + [task.site(run, task.span)]
    return {frozenset(site.cube.items()): site for site in reversed(sites)}.values()


def _reached(start: Task) -> list[Task]:
    found = {start: None}
    waiting = [start]
    while waiting:
        new = [callee for callee in waiting.pop().callees if callee not in found]
        found |= dict.fromkeys(new)
        waiting += new
    return list(found)


def _recursion(tasks: Sequence[Task]) -> Iterator[Suspect]:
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
            if site.task in remaining and task in site.task.callees and site.task in _reached(task):
                yield Suspect("recursion", None, [site])


def _stage_rules(signature: Signature, body: Task, io: Task) -> Iterator[Suspect]:
    stage = signature.attributes[ENTRY]
    skipped = {field.span for value, _ in _values(io) if isinstance(value, StageIo) for field in value.skipped}
    pushed: dict[tuple[Span, Task, object, frozenset[tuple[str, str]]], Site] = {}
    for task in _reached(body):
        for run, span, resolved in task.observed():
            if task is body and not _is_in_stage(task, signature, span):
                continue
            is_wrong = isinstance(resolved, tree.Apply) and not stage_rules.allows_operation(stage, resolved.operation)
            if isinstance(resolved, tree.Place):
                is_wrong = not stage_rules.allows_variable(stage, resolved.root)
                is_wrong |= any(getattr(step, "span", None) in skipped for step in resolved.path)
                if resolved.root.space == "push_constant":
                    site = task.site(run, span)
                    pushed[resolved.root.span, task, site.unit, frozenset(site.cube.items())] = site
            if is_wrong:
                yield Suspect("wrong-stage", span, [task.site(run, span)])
        for jump in () if stage_rules.allows_operation(stage, ops.DISCARD) else _discards(task):
            if task is not body or _is_in_stage(task, signature, jump):
                runs = [run for run in task.runs if not is_skipped(run, jump)]
                yield from (Suspect("wrong-stage", jump, [task.site(run, jump)]) for run in runs)
    for (first, one), (second, other) in combinations(pushed.items(), 2):
        if first[0] is not second[0]:
            yield Suspect("invalid-external", None, [one, other])


def _is_in_stage(task: Task, signature: Signature, span: Span) -> bool:
    """The task of a pipeline holds both its stages."""
    stages = task.span.stages if isinstance(task.span, ast.Pipeline) else ()
    return not any(stage.start <= span.start < stage.end and stage.name is not signature.span for stage in stages)


def _discards(task: Task) -> list[Span]:
    return [unit.span for unit in task.units.all if isinstance(unit.span, ast.Jump) and unit.span.keyword == "discard"]


def _entry_names(entry_points: Sequence[tuple[Signature, Task, Task]]) -> Iterator[Suspect]:
    by_name: dict[tuple[str, Stage], list[tuple[Span, Site]]] = defaultdict(list)
    for signature, body, _ in _distinct(entry_points):
        by_name[signature.name, signature.attributes[ENTRY]].append((signature.span, Site(body, None, body.cube)))
    for group in by_name.values():
        yield from (
            Suspect("duplicate-name", None, [a, b])
            for (one, a), (other, b) in combinations(group, 2)
            if one is not other
        )


def _mismatches(entry_points: Sequence[tuple[Signature, Task, Task]]) -> Iterator[Suspect]:
    """Only a warning, and only of inputs that are read, so a few tries for each input will do."""
    by_stage: dict[Stage, list[tuple[StageIo, Site]]] = defaultdict(list)
    for signature, _, io in entry_points:
        if PIPELINE not in signature.attributes and signature.attributes[ENTRY].is_graphics:
            by_stage[signature.attributes[ENTRY]] += [each for each in _values(io) if isinstance(each[0], StageIo)]
    tries: Counter[Span] = Counter()
    for stages in pairwise(by_stage[stage] for stage in STAGES.values() if stage in by_stage):
        for (before, one), (after, other) in islice(product(*stages), _MOST_PAIRS):
            if joined(one.cube, other.cube) is not None:
                written = {(each.location, each.name, each.type) for each in before.outputs}
                for each in after.inputs:
                    if not each.builtin and (each.location, each.name, each.type) not in written:
                        tries[each.span] += 1
                        if tries[each.span] <= _MOST_TRIES:
                            yield Suspect("stage-mismatch", each.span, [one, other], is_warning=True)


def _options(tasks: Sequence[Task]) -> Iterator[Suspect]:
    groups: dict[object, list[tuple[DeclaredOption, Site]]] = defaultdict(list)
    for task in tasks:
        for option, site in _values(task):
            if isinstance(option, DeclaredOption):
                groups[option.name].append((option, site))
                groups[option.attributes[CONSTANT_ID] if CONSTANT_ID in option.attributes else option].append(
                    (option, site)
                )
    for group in groups.values():
        for (first, one), (second, other) in combinations(group, 2):
            if first.item is not second.item and (first.name != second.name or first.declared is not second.declared):
                yield Suspect("option-conflict", None, [one, other])


@attrs.define(eq=False)
class _Claim:
    member: Item
    external: External
    site: Site
    set: int
    count: int
    binding: int | None


def _bindings(externals: Sequence[tuple[Item, Task]], uses: dict[Span, list[Site]]) -> Iterator[Suspect]:
    by_set: dict[int, list[_Claim]] = defaultdict(list)
    by_name: dict[str, list[_Claim]] = defaultdict(list)
    for member, task in externals:
        for block, site in _values(task):
            for external in block.externals if isinstance(block, ExternalBlock) else ():
                assert isinstance(block, ExternalBlock)
                claim = _Claim(
                    member, external, site, *bindings.demand(block, external), external.attributes.get(BINDING)
                )
                if external.variable:
                    by_name[external.variable.name].append(claim)
                if claim.count and (external.variable or claim.binding is None):
                    by_set[claim.set].append(claim)
                if (
                    claim.count
                    and external.variable
                    and claim.binding is None
                    and not block.attributes.get(AUTO_BINDING, True)
                ):
                    yield Suspect("invalid-external", external.span, [site], _block_uses(member, uses))

    def around(claims: Iterable[_Claim]) -> list[Site]:
        return [site for claim in claims for site in (claim.site, *_block_uses(claim.member, uses))]

    for claims in by_name.values():
        for pair in combinations(claims, 2):
            if pair[0].member is not pair[1].member:
                yield Suspect("duplicate-name", None, [claim.site for claim in pair], around(pair))
    for claims in by_set.values():
        explicit = [(claim.binding, claim) for claim in claims if claim.binding is not None]
        for (start, first), (other, second) in combinations(explicit, 2):
            if first.member is not second.member and start < other + second.count and other < start + first.count:
                yield Suspect("binding-collision", None, [first.site, second.site], around([first, second]))
        for start, claim in explicit:
            earlier = [other for other in claims if _may_come_before(other.member, claim.member)]
            # Each automatic run may skip a gap that is just too small for it, before every number that is taken.
            widest = max((other.count for other in earlier if other.binding is None), default=0)
            if start < widest * sum(
                {other.member: other.count for other in sorted(earlier, key=lambda each: each.count)}.values()
            ):
                yield Suspect(
                    "binding-collision",
                    claim.external.attributes.spans[BINDING],
                    [claim.site],
                    around([claim, *earlier]),
                )


def _may_come_before(first: Item, second: Item) -> bool:
    """Whether the block of one external may be numbered before that of another."""
    if first.namespace.items is second.namespace.items:
        return first.owner is not second.owner and first.node.start < second.node.start
    return True

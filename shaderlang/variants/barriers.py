"""Suspects of `divergent-barrier`: the barriers that depend, in any variant, on what differs between invocations.

It takes a backward slice from each barrier, through conditions, variables and calls, with no regard for order. A slice
that holds nothing divergent proves its barrier safe. Any other tells which options have a say.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from shaderlang.ir import tree
from shaderlang.ir.attributes import BUILTIN
from shaderlang.ir.types import VOID
from shaderlang.source import Span
from shaderlang.syntax import ast
from shaderlang.variants.exploration import Exploration
from shaderlang.variants.suspects import Search, Suspect
from shaderlang.variants.tasks import Site, Task
from shaderlang.variants.units import Unit

Piece = tuple[Task, Unit | None]
#: A piece of a body; a variable, by its declaration; or a task, for whether all invocations get through its body.
Node = Piece | Span | Task


def divergent_barriers(exploration: Exploration) -> Iterator[Suspect]:
    barriers = [
        (span, task.site(run, span))
        for task in exploration.tasks.values()
        for run, span, resolved in task.observed()
        if isinstance(resolved, tree.Apply) and resolved.operation.is_convergent and resolved.span is span
    ]
    if not barriers:
        return
    graph = _DependenceGraph(exploration)
    deciders: dict[Piece, list[Site]] = {}
    for span, site in barriers:
        piece = (site.task, site.unit)
        if piece not in deciders:
            deciders[piece] = graph.divergent_slice(piece)
        if deciders[piece]:
            yield Suspect("divergent-barrier", span, [site], deciders[piece], Search.BOUNDED)


class _DependenceGraph:
    def __init__(self, exploration: Exploration) -> None:
        self._bodies = exploration.bodies
        self._inputs: defaultdict[Node, dict[Node, None]] = defaultdict(dict)
        self._sites: defaultdict[Node, dict[frozenset[tuple[str, str]], Site]] = defaultdict(dict)
        #: What differs between invocations by itself.
        self._sources: set[Node] = {
            parameter.span
            for signature, _, _ in exploration.entry_points
            for parameter in signature.parameters
            if not (BUILTIN in parameter.attributes and parameter.attributes[BUILTIN].is_uniform)
        }
        for task in exploration.tasks.values():
            self._add(task, *[(task, unit) for unit in task.units.flow])
            for unit in task.units.all:
                self._add((task, unit), task, *[(task, each) for each in (*unit.guards, *unit.conditions)])
            sites: dict[Site, None] = {}
            for run, span, resolved in task.observed():
                site = task.site(run, span)
                sites[site] = None
                self._add_observation((task, site.unit), span, resolved)
            for site in sites:
                self._sites[task, site.unit].setdefault(frozenset(site.cube.items()), site)

    def _add(self, node: Node, *inputs: Node) -> None:
        self._inputs[node] |= dict.fromkeys(inputs)

    def _add_observation(self, piece: Piece, span: Span, resolved: object) -> None:
        task, unit = piece
        if isinstance(resolved, tree.Variable) and unit:
            self._add(resolved.span, piece)
        elif isinstance(resolved, tree.Place) and resolved.root.space in ("function", "private"):
            self._add(piece, resolved.root.span)
            if unit and isinstance(unit.span, ast.Assign) and span is unit.span.target:
                self._add(resolved.root.span, piece)
        elif isinstance(resolved, tree.Apply):
            operation = resolved.operation
            if not operation.is_uniform and resolved.type is not VOID:
                self._sources.add(piece)
            for index in operation.writes:
                self._add(tree.as_place(resolved.arguments[index]).root.span, piece)
        elif isinstance(resolved, tree.Call):
            for place in resolved.written_arguments():
                self._add(place.root.span, piece)
            for parameter in resolved.callee.parameters:
                self._add(parameter.span, piece)
                if parameter.mode != "in":
                    self._add(piece, parameter.span)
            for callee in [each for each in task.callees if self._bodies[each] is resolved.callee]:
                self._add(callee, piece)
                self._add(piece, *[(callee, each) for each in callee.units.all if isinstance(each.span, ast.Return)])

    def divergent_slice(self, start: Piece) -> list[Site]:
        """The places that a piece depends on, or none if nothing among them can diverge."""
        found: dict[Node, None] = {start: None}
        waiting: list[Node] = [start]
        while waiting:
            new = [node for node in self._inputs[waiting.pop()] if node not in found]
            found |= dict.fromkeys(new)
            waiting += new
        if self._sources.isdisjoint(found):
            return []
        return [site for node in found for site in self._sites[node].values()]

"""Removes the statements of a function that no needed value depends on.

It works field by field, but knows no order: a variable that is needed anywhere keeps all its assignments.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence

from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import Effects
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Body, Constant, Function, Place, Statement, Value, Variable
from shaderlang.ir.types import Field, Struct

#: The parts of a value that are needed, each by the fields that lead to it.
Demand = frozenset[tuple[Field, ...]]

ALL: Demand = frozenset([()])
NOTHING: Demand = frozenset()


def leading_fields(path: Iterable[object]) -> tuple[Field, ...]:
    fields = []
    for step in path:
        if not isinstance(step, Field):
            break
        fields.append(step)
    return tuple(fields)


def _within(demand: Demand, fields: tuple[Field, ...]) -> Demand:
    """What a demand on a value asks of one part of it."""
    paths = frozenset(path[len(fields) :] for path in demand if path[: len(fields)] == fields[: len(path)])
    return ALL if () in paths else paths


class Pruner(Rewriter):
    """Rewrites a body again and again, each time with more known to be needed, until that stops growing."""

    def __init__(self, effects: Effects, result: Demand) -> None:
        self.effects = effects
        self.result = result
        self.needed: dict[Variable, Demand] = {}

    def run(self, function: Function) -> Body:
        while True:
            before = dict(self.needed)
            body = self.body(function.body)
            if self.needed == before:
                return body

    def body(self, statements: Body) -> list[Statement]:
        # Backwards, so that one round mostly does.
        return [new for kept in reversed([self.statement(each) for each in reversed(statements)]) for new in kept]

    def _has_effects(self, value: Value) -> bool:
        return bool(self.effects.writes(value))

    def _need(self, place: Place, demand: Demand) -> None:
        fields = leading_fields(place.path)
        inner = demand if len(fields) == len(place.path) else ALL
        self.needed[place.root] = self.needed.get(place.root, NOTHING) | {fields + path for path in inner}

    def _demanded(self, value: Value, demand: Demand) -> Value:
        if not demand and not self._has_effects(value):
            return Constant(value.type, value.type.zero)
        if demand != ALL and isinstance(value.type, Struct):
            if isinstance(value, Place):
                self._need(value, demand)
                return super().place(value)
            if isinstance(value, tree.Construct):
                parts = [
                    self._demanded(part, _within(demand, (field,)))
                    for field, part in zip(value.type.fields, value.arguments)
                ]
                return tree.Construct(value.type, parts, value.order)
            if isinstance(value, tree.Call):
                return self._partial_call(value, demand)
        return self.value(value)

    @abstractmethod
    def _partial_call(self, node: tree.Call, demand: Demand) -> Value:
        """A call that gives at least these parts of its struct."""

    def place(self, node: Place) -> Place:
        self._need(node, ALL)
        return super().place(node)

    def _effects_of(self, value: Value, node: Statement) -> Body:
        return [tree.Evaluate(node.span, self.value(value))] if self._has_effects(value) else []

    def visit_declare(self, node: tree.Declare) -> Body:
        if demand := self.needed.get(node.variable):
            return [tree.Declare(node.span, node.variable, self._demanded(node.value, demand))]
        return self._effects_of(node.value, node)

    def visit_assign(self, node: tree.Assign) -> Body:
        place, fields = node.place, leading_fields(node.place.path)
        if place.root.space != "function" or place.root.mode != "in" or self._has_effects(place):
            return super().visit_assign(node)
        if demand := _within(self.needed.get(place.root, NOTHING), fields):
            value = self._demanded(node.value, demand if len(fields) == len(place.path) else ALL)
            return [tree.Assign(node.span, super().place(place), value)]
        return self._effects_of(node.value, node)

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        return self._effects_of(node.value, node)

    def _is_idle(self, bodies: Sequence[Body], conditions: Sequence[Value]) -> bool:
        return not any(bodies) and not any(map(self._has_effects, conditions))

    def visit_if(self, node: tree.If) -> Body:
        conditions, bodies = [condition for condition, _ in node.arms], [self.body(body) for _, body in node.arms]
        otherwise = self.body(node.otherwise)
        if self._is_idle([*bodies, otherwise], conditions):
            return []
        return [tree.If(node.span, list(zip(map(self.value, conditions), bodies)), otherwise)]

    def visit_switch(self, node: tree.Switch) -> Body:
        cases, default = [(labels, self.body(body)) for labels, body in node.cases], self.body(node.default)
        if self._is_idle([*(body for _, body in cases), default], [node.selector]):
            return []
        return [tree.Switch(node.span, self.value(node.selector), cases, default)]

    def visit_loop(self, node: tree.Loop) -> Body:
        body = self.body(node.body)
        if node.condition and self._is_idle([body], [node.condition]):
            return []
        step = node.step and tree.Assign(node.step.span, self.place(node.step.place), self.value(node.step.value))
        return [tree.Loop(node.span, node.condition and self.value(node.condition), body, step, node.unroll)]

    def visit_block(self, node: tree.Block) -> Body:
        return [tree.Block(node.span, body)] if (body := self.body(node.body)) else []

    def visit_return(self, node: tree.Return) -> Body:
        return [tree.Return(node.span, node.value and self._demanded(node.value, self.result))]

"""Removes the statements of a function that no needed value depends on.

It works field by field, and in vectors of floats component by component. It knows no order: a variable that is needed
anywhere keeps all its assignments.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from itertools import accumulate

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import Effects
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Body, Constant, Function, Place, Statement, Value, Variable
from shaderlang.ir.types import Field, Struct, Type, Vector

#: The fields that lead to a part of a value, and then perhaps a component.
Path = tuple[Field | int, ...]
#: The parts of a value that are needed.
Demand = frozenset[Path]
#: The `out` and `inout` parameters of which the caller needs only some parts.
Written = tuple[tuple[Variable, Demand], ...]

ALL: Demand = frozenset([()])
NOTHING: Demand = frozenset()

#: No operand of these is an error to a target's compiler for being 0.
_BY_COMPONENT = (ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.LERP)


def leading_fields(path: Iterable[object]) -> tuple[Field, ...]:
    fields = []
    for step in path:
        if not isinstance(step, Field):
            break
        fields.append(step)
    return tuple(fields)


def _within(demand: Demand, fields: Path) -> Demand:
    """What a demand on a value asks of one part of it."""
    paths = frozenset(path[len(fields) :] for path in demand if path[: len(fields)] == fields[: len(path)])
    return ALL if () in paths else paths


def _has_components(type: Type) -> bool:
    return isinstance(type, Vector) and type.element.is_float


def _of_vector(demand: Demand, components: Sequence[int], size: int) -> Demand:
    """What a demand on some components of a vector asks of the vector."""
    paths = frozenset((component,) for index, component in enumerate(components) if _within(demand, (index,)))
    return ALL if len(paths) == size else paths


def _of_components(demand: Demand, components: Sequence[int]) -> Demand:
    """What a demand on a vector asks of some of its components."""
    paths = frozenset((index,) for index, component in enumerate(components) if _within(demand, (component,)))
    return ALL if len(paths) == len(components) else paths


def _of_arguments(demand: Demand, node: tree.Construct) -> list[Demand]:
    if isinstance(node.type, Struct):
        return [_within(demand, (field,)) for field in node.type.fields]
    if len(node.arguments) == 1:
        return [ALL]
    ends = list(accumulate([_size(each.type) for each in node.arguments]))
    return [_of_components(demand, range(start, end)) for start, end in zip([0, *ends], ends)]


def _ends_at(place: Place, fields: tuple[Field, ...]) -> bool:
    return len(fields) == len(place.path) and not place.swizzle


def _size(type: Type) -> int:
    return type.size if isinstance(type, Vector) else 1


def _picked(place: Place, fields: tuple[Field, ...]) -> tuple[Sequence[int], int]:
    """The components that a place takes of the vector of floats at `fields`, if that is what it does, and its size."""
    type, rest = fields[-1].type if fields else place.root.type, place.path[len(fields) :]
    if not _has_components(type):
        return (), 0
    return [step.data for step in rest if isinstance(step, Constant)] if rest else place.swizzle or (), _size(type)


class Pruner(Rewriter):
    """Rewrites a body again and again, each time with more known to be needed, until that stops growing."""

    def __init__(self, effects: Effects, result: Demand, written: Written = ()) -> None:
        self.effects = effects
        self.result = result
        self._written = dict(written)
        self.needed: dict[Variable, Demand] = dict(written)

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

    def _is_local(self, variable: Variable) -> bool:
        """Whether `needed` has all that is ever read of it."""
        return variable.space == "function" and (variable.mode == "in" or variable in self._written)

    def _demand_on(self, place: Place) -> Demand:
        """What is needed of a value that is stored in a local."""
        fields = leading_fields(place.path)
        demand = _within(self.needed.get(place.root, NOTHING), fields)
        if components := _picked(place, fields)[0]:
            return _of_components(demand, components)
        return demand if not demand or _ends_at(place, fields) else ALL

    def _need(self, place: Place, demand: Demand) -> None:
        fields = leading_fields(place.path)
        components, size = _picked(place, fields)
        inner = _of_vector(demand, components, size) if components else demand if _ends_at(place, fields) else ALL
        self.needed[place.root] = self.needed.get(place.root, NOTHING) | {fields + path for path in inner}

    def _demanded(self, value: Value, demand: Demand) -> Value:
        if not demand and not self._has_effects(value):
            return Constant(value.type, value.type.zero)
        if isinstance(value, tree.Swizzle) and _has_components(value.base.type):
            base = self._demanded(value.base, _of_vector(demand, value.components, _size(value.base.type)))
            return tree.Swizzle(value.type, base, value.components)
        if () in demand or not (isinstance(value.type, Struct) or _has_components(value.type)):
            return self.value(value)
        if isinstance(value, Place):
            self._need(value, demand)
            return super().place(value)
        if isinstance(value, tree.Construct):
            parts = list(map(self._demanded, value.arguments, _of_arguments(demand, value)))
            return tree.Construct(value.type, parts, value.order)
        if isinstance(value, tree.Apply) and value.operation in _BY_COMPONENT:
            return value.with_arguments(
                [self._demanded(each, demand if each.type is value.type else ALL) for each in value.arguments]
            )
        return self._partial_call(value, demand) if isinstance(value, tree.Call) else self.value(value)

    def visit_swizzle(self, node: tree.Swizzle) -> Value:
        return self._demanded(node, ALL) if _has_components(node.base.type) else super().visit_swizzle(node)

    @abstractmethod
    def _partial_call(self, node: tree.Call, demand: Demand) -> Value:
        """A call that gives at least these parts of its result."""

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
        place = node.place
        if not self._is_local(place.root) or self._has_effects(place):
            return super().visit_assign(node)
        if demand := self._demand_on(place):
            return [tree.Assign(node.span, super().place(place), self._demanded(node.value, demand))]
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

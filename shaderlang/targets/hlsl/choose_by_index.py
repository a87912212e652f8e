"""Replace the run-time indices that FXC cannot address.

It can index only an array that is a variable of its own. It refuses any other store, and reads by a dot product, which
gives NaN beside an infinity. For a vector of integers, its read can be invalid bytecode.

    x = v[i];  ->  x = i == 0 ? v.x : v.y;        v[i] = x;  ->  if (i == 0) v.x = x; else v.y = x;

An array in a struct goes through a copy. Runs after `decompose_access`, and after `hoist_side_effects` has put copies
in the place of such `out` arguments.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.inventory import inventory
from shaderlang.ir.build import (
    NOWHERE,
    apply,
    assign,
    components,
    converted,
    declare,
    local,
    part,
    returning,
    type_word,
)
from shaderlang.ir.tree import Body, Constant, Function, Place, Signature, Statement, Step, Value, as_place, step_type
from shaderlang.ir.types import BOOL, U32, Array, Field, Struct, Type, Vector, indexable
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter
from shaderlang.targets.hlsl.compilers import UNDER_FXC

#: The spaces whose variables FXC keeps in registers.
_IN_REGISTERS = ("function", "private")


def choose_by_index(module: Module) -> None:
    _Chooser(module).run_keeping()


def _is_run_time(step: Step) -> bool:
    return not isinstance(step, (Field, Constant))


@lru_cache(maxsize=256)
def _has_floats(type: Type) -> bool:
    if isinstance(type, Struct):
        return any(_has_floats(field.type) for field in type.fields)
    return _has_floats(type.element) if isinstance(type, Array) else bool(type.scalar and type.scalar.is_float)


def _is_at(index: Value, number: int) -> Value:
    return apply(ops.EQUAL, index, Constant(index.type, number), type=BOOL)


def _at(base: Value, number: int) -> Value:
    return components(base, [number]) if isinstance(base.type, Vector) else part(base, number)


def _is_unaddressable(base: Value) -> bool:
    """Whether FXC cannot address the elements of a vector, matrix or array."""
    if not isinstance(base.type, Array):
        return True
    if not isinstance(base, Place):
        return not isinstance(base, Constant)
    is_in_struct = any(isinstance(step, Field) for step in base.path) and not any(map(_is_run_time, base.steps()))
    return is_in_struct and base.root.space in _IN_REGISTERS


class _Chooser(ModuleRewriter):
    def concerns(self, function: Function) -> bool:
        return inventory(function).has_run_time_index

    # Loads

    def visit_place(self, node: Place) -> Value:
        if node.is_at_offset or not node.type.is_plain or not any(map(_is_run_time, node.steps())):
            return self.place(node)
        value: Value = tree.whole(node.root, node.span)
        for step in self.steps(node):
            value = self._load(value, step)
        return components(value, node.swizzle) if node.swizzle else value

    def visit_extract(self, node: tree.Extract) -> Value:
        return self._load(self.value(node.base), self.step(node.step))

    def _load(self, base: Value, step: Step) -> Value:
        type = base.type
        is_misread = isinstance(type, Vector) or (type.is_plain and _has_floats(type))
        if isinstance(step, (Field, Constant)) or not (is_misread and _is_unaddressable(base)):
            return part(base, step)
        return self.module.call(self.helper(type, lambda: self._reader(type)), base, converted(U32, step))

    def _reader(self, type: Type) -> Signature:
        whole, index, last = local("whole", type), local("index", U32), indexable(type).length - 1
        value = part(whole, index) if isinstance(type, Array) else _at(whole, last)
        for number in () if isinstance(type, Array) else reversed(range(last)):
            value = tree.Conditional(value.type, _is_at(index, number), _at(whole, number), value)
        return self.module.define(
            f"part_of_{type_word(type)}", [whole.root, index.root], value.type, [returning(value)]
        )

    # Stores

    def visit_assign(self, node: tree.Assign) -> Body:
        place, value = self.place(node.place), self.value(node.value)
        if place.root.space not in _IN_REGISTERS or self._first_fault(place) is None:
            return [tree.Assign(node.span, place, value)]
        before: list[Statement] = []

        def kept(value: Value, name: str) -> Value:
            is_other = isinstance(value, Place) and not value.path and value.root is not place.root
            if isinstance(value, Constant) or is_other:
                return value
            before.append(declare(temporary := local(name, value.type), value))
            return temporary

        place = place.with_operands([kept(index, "index") for index in place.operands()])
        store = self._store(place, kept(value, "value"))
        return [*before, store]

    def _first_fault(self, place: Place) -> tuple[Place, Value, Sequence[Step]] | None:
        """What FXC cannot index on the way to a place, the index, and the steps after it."""
        steps, type = place.steps(), place.root.type
        for at, step in enumerate(steps):
            base = Place(type, place.root, tuple(steps[:at]), None, NOWHERE)
            if isinstance(step, Value) and _is_run_time(step) and _is_unaddressable(base):
                return base, step, steps[at + 1 :]
            type = step_type(type, step)
        return None

    def _store(self, place: Place, value: Value) -> Statement:
        fault = self._first_fault(place)
        if fault is None:
            return assign(place, value)
        base, index, rest = fault
        if isinstance(base.type, Array):
            copy = local("elements", base.type)
            by_copy = [
                declare(copy, base),
                self._store(place.moved(copy.root, [index, *rest]), value),
                assign(base, copy),
            ]
            return tree.If(NOWHERE, [(UNDER_FXC, by_copy)], [assign(place, value)])
        starts = [as_place(_at(base, number)) for number in range(indexable(base.type).length)]
        *stores, last = [
            self._store(place.moved(base.root, [*start.path, *rest]) if rest or not start.swizzle else start, value)
            for start in starts
        ]
        return tree.If(NOWHERE, [(_is_at(index, number), [each]) for number, each in enumerate(stores)], [last])

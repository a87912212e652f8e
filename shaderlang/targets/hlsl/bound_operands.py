"""Keep run-time indices within their arrays, and integer divisors from zero.

FXC and DXC unroll and inline, and then refuse a constant index that is out of range or a constant divisor of zero, even
in code that never runs.

    i > 0 ? weights[i - 1] : 0  ->  i > 0 ? weights[min(u32(i - 1), 3)] : 0        a / b  ->  a / max(b, 1)

What comes from outside the shader never becomes a constant, and is left alone. So is the counter of a loop that plainly
stays within the array. Runs after `recover_for_loops`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.inventory import inventory
from shaderlang.ir.analysis.loops import counter_values
from shaderlang.ir.build import apply, converted, filled, local, returning, type_word
from shaderlang.ir.tree import Apply, Body, Constant, Function, Place, Signature, Step, Value, Variable, step_type
from shaderlang.ir.types import BOOL, U32, Array, Field, SpecializedArray, Type, indexable, scalar_of, with_scalar
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter

_FROM_OUTSIDE = ("uniform", "storage", "push_constant", "workgroup")


def bound_operands(module: Module) -> None:
    _Bounder(module).run_keeping()


def _is_from_outside(value: Value) -> bool:
    if isinstance(value, Place):
        return value.root.space in _FROM_OUTSIDE
    return not isinstance(value, tree.Call) and any(map(_is_from_outside, value.operands()))


def _divides_integers(node: Apply) -> bool:
    return node.operation in (ops.DIVIDE, ops.REMAINDER) and scalar_of(node.type).is_integer


class _Bounder(ModuleRewriter):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._counters: dict[Variable, range] = {}

    def concerns(self, function: Function) -> bool:
        return inventory(function).has_run_time_index or any(map(_divides_integers, inventory(function).applications))

    def visit_loop(self, node: tree.Loop) -> Body:
        if node.start and (values := counter_values(node, self.current)):
            self._counters[node.start.variable] = values
        return super().visit_loop(node)

    def _values_of(self, value: Value) -> range | None:
        return self._counters.get(value.root) if isinstance(value, Place) else None

    def _index(self, container: Type, step: Step) -> Step:
        if isinstance(step, (Field, Constant)):
            return step
        index, length, values = self.value(step), indexable(container).length, self._values_of(step)
        if isinstance(container, SpecializedArray):
            last = apply(ops.SUBTRACT, container.extent, Constant(U32, 1))
            return index if _is_from_outside(step) else apply(ops.MIN, converted(U32, index), last)
        if values and values[0] in range(length) and values[-1] in range(length):
            return index
        # An image's index may carry `non_uniform`, which must stay outermost.
        if _is_from_outside(step) or (isinstance(container, Array) and container.is_resource):
            return index
        return apply(ops.MIN, converted(U32, index), Constant(U32, length - 1))

    def place(self, node: Place) -> Place:
        if node.is_at_offset:
            return super().place(node)
        path, type = [], node.root.type
        for step in node.steps():
            path.append(self._index(type, step))
            type = step_type(type, step)
        return node.moved(node.root, path)

    def visit_extract(self, node: tree.Extract) -> Value:
        return tree.Extract(node.type, self.value(node.base), self._index(node.base.type, node.step), node.span)

    def visit_apply(self, node: Apply) -> Value:
        arguments = [self.value(each) for each in node.arguments]
        if _divides_integers(node):
            written, divisor = node.arguments[1], arguments[1]
            values = self._values_of(written)
            if not (isinstance(written, Constant) or _is_from_outside(written) or (values and 0 not in values)):
                arguments[1] = self._never_zero(divisor)
        return node.with_arguments(arguments)

    def _never_zero(self, divisor: Value) -> Value:
        if not scalar_of(divisor.type).is_signed:
            return apply(ops.MAX, divisor, filled(divisor.type, 1))
        return self.module.call(self.helper(divisor.type, lambda: self._never_zero_function(divisor.type)), divisor)

    def _never_zero_function(self, type: Type) -> Signature:
        divisor = local("divisor", type)
        is_zero = apply(ops.EQUAL, divisor, filled(type, 0), type=with_scalar(type, BOOL))
        body = [returning(apply(ops.OR, divisor, converted(type, is_zero)))]
        return self.module.define(f"never_zero_{type_word(type)}", [divisor.root], type, body)

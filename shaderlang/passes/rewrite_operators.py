"""Say SL's operators with those that a target has.

    x << n  ->  x << (n & 31)        -u  ->  0 - u        saturate(x)  ->  clamp(x, 0, 1)

A target lists the rules that it needs. None names an operand twice. Runs after `polyfill`, whose code needs it too.
Leaves no `debug_print`, which only SPIR-V has.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.analysis.inventory import inventory
from shaderlang.ir.build import apply, converted, filled
from shaderlang.ir.evaluate.arithmetic import tanh_limit
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.tree import Apply, Body, Constant, Function, Value
from shaderlang.ir.types import (
    BOOL,
    F32,
    I32,
    U32,
    Matrix,
    Type,
    bit_width,
    is_integer,
    scalar_of,
    with_scalar,
    without_sign,
)
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter

#: Gives another way to say an operation, or `None` if it has no quarrel with it.
Rule = Callable[[Apply], Value | None]

#: GLSL's own forms of these, which give `int`s whatever they are given.
SIGNED_BIT_QUERIES = {
    operation: Operation(f"signed_{operation.name}", Family.BITS, "x: T -> I", "integer")
    for operation in (ops.COUNT_ONES, ops.FIRST_LEADING_BIT, ops.FIRST_TRAILING_BIT)
}
_OVERFLOWING = (ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.NEGATE, ops.SHIFT_LEFT)
_PROMOTING = (Family.ARITHMETIC, Family.BITWISE, Family.SHIFT)


def rewrite_operators(module: Module, rules: Sequence[Rule]) -> None:
    _Operators(module, rules).run_keeping(*rules)


def mask_shift_counts(node: Apply) -> Value | None:
    """A count past the width of the type is undefined in C's relatives."""
    if node.operation.family is not Family.SHIFT or isinstance(count := node.arguments[1], Constant):
        return None
    scalar = tree.splatted(count)
    masked: Value = apply(ops.AND, scalar or count, filled((scalar or count).type, scalar_of(node.type).bits - 1))
    return node.with_arguments([node.arguments[0], tree.Construct(count.type, [masked]) if scalar else masked])


def unsigned_shift_counts(node: Apply) -> Value | None:
    return _with_count(node, with_scalar(node.type, U32)) if node.operation.family is Family.SHIFT else None


def matching_shift_counts(node: Apply) -> Value | None:
    """HLSL would bring both operands to one type, and so shift an `int` as if it had no sign."""
    return _with_count(node, node.type) if node.operation.family is Family.SHIFT else None


def narrow_shift_counts(node: Apply) -> Value | None:
    """Mesa takes no count of 64 bits."""
    is_wide = node.operation.family is Family.SHIFT and scalar_of(node.arguments[1].type).bits == 64
    return unsigned_shift_counts(node) if is_wide else None


def _with_count(node: Apply, type: Type) -> Value:
    return node.with_arguments([node.arguments[0], converted(type, node.arguments[1])])


def signed_bit_queries(node: Apply) -> Value | None:
    if node.operation not in SIGNED_BIT_QUERIES or scalar_of(node.type).is_signed:
        return None
    signed = Apply(with_scalar(node.type, I32), SIGNED_BIT_QUERIES[node.operation], node.arguments, node.span)
    return tree.Convert(node.type, signed)


def clamp_for_saturate(node: Apply) -> Value | None:
    if node.operation is not ops.SATURATE:
        return None
    return apply(ops.CLAMP, node.arguments[0], filled(node.type, 0.0), filled(node.type, 1.0))


def clamp_for_tanh(node: Apply) -> Value | None:
    """A driver may work it out from `exp`, which overflows, and then gives NaN."""
    if node.operation is not ops.TANH:
        return None
    limit = tanh_limit(scalar_of(node.type))
    return node.with_arguments([apply(ops.CLAMP, *node.arguments, filled(node.type, -limit), filled(node.type, limit))])


def negate_by_arithmetic(node: Apply) -> Value | None:
    """For what only has a binary minus."""
    if node.operation is not ops.NEGATE or not node.type.scalar:
        return None
    if isinstance(node.type, Matrix):
        return apply(ops.MATRIX_TIMES_SCALAR, node.arguments[0], Constant(node.type.scalar, -1.0))
    return apply(ops.SUBTRACT, filled(node.type, 0), node.arguments[0]) if node.type.scalar.kind == "uint" else None


def unordered_inequality(node: Apply) -> Value | None:
    """`x != x` must be true for NaN, where the target's own `!=` may say false."""
    scalar = node.arguments[0].type.scalar if node.operation is ops.NOT_EQUAL else None
    return (
        apply(ops.NOT, Apply(node.type, ops.EQUAL, node.arguments, node.span)) if scalar and scalar.is_float else None
    )


def wrap_signed_integers(node: Apply) -> Value | None:
    """In C++ their overflow is undefined, and optimisers rely on that."""
    if node.operation not in _OVERFLOWING or not scalar_of(node.type).is_signed:
        return None
    unsigned = without_sign(node.type)

    def unsigned_operand(value: Value) -> Value:
        if isinstance(value, tree.Convert) and value.operand.type is unsigned:
            return value.operand
        scalar = None if isinstance(value, Constant) else tree.splatted(value)
        return (
            tree.Construct(unsigned, [converted(scalar_of(unsigned), scalar)]) if scalar else converted(unsigned, value)
        )

    return tree.Convert(node.type, apply(node.operation, *map(unsigned_operand, node.arguments)))


def widen_narrow_scalars(node: Apply) -> Value | None:
    """C++ computes with them as `int`s: the result keeps its high bits, and a product can overflow."""
    type = node.type
    if node.operation.family not in _PROMOTING or not (is_integer(type) and bit_width(type) < 32):
        return None
    wide = I32 if scalar_of(type).is_signed and node.operation not in _OVERFLOWING else U32
    return tree.Convert(type, apply(node.operation, *[converted(wide, each) for each in node.arguments]))


def numeric_subgroup_exchanges(node: Apply) -> Value | None:
    """For a target that passes no `bool` between invocations."""
    passes_value = node.operation.family is Family.SUBGROUP and node.operation.prototype.result == "T"
    if not passes_value or node.type.scalar is not BOOL:
        return None
    words = converted(with_scalar(node.type, U32), node.arguments[0])
    return tree.Convert(node.type, apply(node.operation, words, *node.arguments[1:]))


def single_precision_derivatives(node: Apply) -> Value | None:
    if node.operation.family is not Family.DERIVATIVE or node.type.scalar is F32:
        return None
    return tree.Convert(node.type, apply(node.operation, converted(with_scalar(node.type, F32), node.arguments[0])))


class _Operators(ModuleRewriter):
    def __init__(self, module: Module, rules: Sequence[Rule]) -> None:
        super().__init__(module)
        self._rules = [single_precision_derivatives, *rules]

    def concerns(self, function: Function) -> bool:
        if ops.DEBUG_PRINT in function.summary.operations:
            return True
        return any(any(map(rule, inventory(function).applications)) for rule in self._rules)

    def visit_apply(self, node: Apply) -> Value:
        value = super().visit_apply(node)
        for rule in self._rules:
            value = (isinstance(value, Apply) and rule(value)) or value
        return value

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        if isinstance(node.value, Apply) and node.value.operation is ops.DEBUG_PRINT:
            kept = filter(may_have_effects, node.value.arguments)
            return [tree.Evaluate(node.span, self.value(argument)) for argument in kept]
        return super().visit_evaluate(node)

    def visit_loop(self, node: tree.Loop) -> Body:
        # Counting by one towards a bound does not overflow, and reads better as it was written.
        step = node.step and node.step.value
        if not (isinstance(step, Apply) and isinstance(step.arguments[1], Constant) and step.arguments[1].data == 1):
            return super().visit_loop(node)
        condition = node.condition and self.value(node.condition)
        return [tree.Loop(node.span, condition, self.body(node.body), node.step, node.unroll)]

"""Say SL's operators with those that a target has.

    x << n  ->  x << (n & 31)        -u  ->  0 - u        saturate(x)  ->  clamp(x, 0, 1)

A target lists the rules that it needs. None names an operand twice. Runs after `polyfills`, whose code needs it too.
Leaves no `debug_print`, which only SPIR-V has.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shaderlang.ir import tree
from shaderlang.ir.effects import may_have_effects
from shaderlang.ir.tree import Body, Constant, Operation, Value
from shaderlang.ir.types import BOOL, F32, I32, U32, Matrix, Type, with_scalar
from shaderlang.passes.building import apply, converted, filled
from shaderlang.passes.module import Module, Pass
from shaderlang.records import changed

#: Gives another way to say an operation, or `None` if it has no quarrel with it.
Rule = Callable[[Operation], Value | None]

_SHIFTS = ("<<", ">>")


def rewrite_operators(module: Module, rules: Sequence[Rule]) -> None:
    _Operators(module, rules).run()


def mask_shift_counts(node: Operation) -> Value | None:
    """A count past 31 is undefined in C's relatives."""
    if node.name not in _SHIFTS or isinstance(count := node.arguments[1], Constant):
        return None
    scalar = tree.splatted(count)
    masked: Value = apply("&", scalar or count, filled((scalar or count).type, 31))
    return changed(node, arguments=[node.arguments[0], tree.Construct(count.type, [masked]) if scalar else masked])


def unsigned_shift_counts(node: Operation) -> Value | None:
    return _with_count(node, with_scalar(node.type, U32)) if node.name in _SHIFTS else None


def matching_shift_counts(node: Operation) -> Value | None:
    """HLSL would bring both operands to one type, and so shift an `int` as if it had no sign."""
    return _with_count(node, node.type) if node.name in _SHIFTS else None


def _with_count(node: Operation, type: Type) -> Value:
    return changed(node, arguments=[node.arguments[0], converted(type, node.arguments[1])])


def signed_bit_queries(node: Operation) -> Value | None:
    """In GLSL these give `int`s, whatever they are given."""
    if node.name not in ("count_ones", "first_leading_bit", "first_trailing_bit") or node.type.scalar is I32:
        return None
    return tree.Convert(node.type, changed(node, type=with_scalar(node.type, I32)))


def clamp_for_saturate(node: Operation) -> Value | None:
    if node.name != "saturate":
        return None
    return apply("clamp", node.arguments[0], filled(node.type, 0.0), filled(node.type, 1.0))


def negate_by_arithmetic(node: Operation) -> Value | None:
    """For what only has a binary minus."""
    if node.name != "negate" or not node.type.scalar:
        return None
    if isinstance(node.type, Matrix):
        return apply("matrix*scalar", node.arguments[0], Constant(node.type.scalar, -1.0))
    return apply("-", filled(node.type, 0), node.arguments[0]) if node.type.scalar is U32 else None


def unordered_inequality(node: Operation) -> Value | None:
    """`x != x` must be true for NaN, where the target's own `!=` may say false."""
    scalar = node.arguments[0].type.scalar if node.name == "!=" else None
    return apply("not", changed(node, name="==")) if scalar and scalar.is_float else None


def wrap_signed_integers(node: Operation) -> Value | None:
    """In C++ their overflow is undefined, and optimisers rely on that."""
    if node.type.scalar is not I32 or node.name not in ("+", "-", "*", "negate", "<<"):
        return None
    unsigned = with_scalar(node.type, U32)

    def without_sign(value: Value) -> Value:
        if isinstance(value, tree.Convert) and value.operand.type is unsigned:
            return value.operand
        scalar = None if isinstance(value, Constant) else tree.splatted(value)
        return tree.Construct(unsigned, [converted(U32, scalar)]) if scalar else converted(unsigned, value)

    return tree.Convert(node.type, apply(node.name, *map(without_sign, node.arguments)))


def numeric_subgroup_exchanges(node: Operation) -> Value | None:
    """For a target that passes no `bool` between invocations."""
    if node.type.scalar is not BOOL or not node.name.startswith(("subgroup_broadcast", "subgroup_shuffle")):
        return None
    words = converted(with_scalar(node.type, U32), node.arguments[0])
    return tree.Convert(node.type, apply(node.name, words, *node.arguments[1:]))


def single_precision_derivatives(node: Operation) -> Value | None:
    if not node.name.startswith(("ddx", "ddy", "fwidth")) or node.type.scalar is F32:
        return None
    return tree.Convert(node.type, apply(node.name, converted(with_scalar(node.type, F32), node.arguments[0])))


class _Operators(Pass):
    def __init__(self, module: Module, rules: Sequence[Rule]) -> None:
        super().__init__(module)
        self._rules = [single_precision_derivatives, *rules]

    def operation(self, node: Operation) -> Value:
        value = super().operation(node)
        for rule in self._rules:
            value = (isinstance(value, Operation) and rule(value)) or value
        return value

    def evaluate(self, node: tree.Evaluate) -> Body:
        if isinstance(node.value, Operation) and node.value.name == "debug_print":
            kept = filter(may_have_effects, node.value.arguments)
            return [tree.Evaluate(node.span, self.value(argument)) for argument in kept]
        return super().evaluate(node)

    def loop(self, node: tree.Loop) -> Body:
        (loop,) = super().loop(node)
        assert isinstance(loop, tree.Loop)
        # Counting by one towards a bound does not overflow, and reads better as it was written.
        step = node.step and node.step.value
        is_unit = (
            isinstance(step, Operation) and isinstance(step.arguments[1], Constant) and step.arguments[1].data == 1
        )
        return [changed(loop, step=node.step) if is_unit else loop]

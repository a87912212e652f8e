"""Pass through a function the constant arguments that WGSL would refuse.

It checks them even in a branch that never runs, which is where an option tends to leave them.

    clamp(x, 0, -1)  ->  clamp(x, 0, at_run_time_i32(-1))

Runs after `rewrite_operators`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir.analysis.inventory import inventory
from shaderlang.ir.build import apply
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Apply, Constant, Function, Value
from shaderlang.ir.types import F16
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter

_SHUFFLE, _BROADCAST = ops.FUNCTIONS["subgroup_shuffle"], ops.FUNCTIONS["subgroup_broadcast"]
_RELATIVE_SHUFFLES = [ops.FUNCTIONS[f"subgroup_shuffle_{way}"] for way in ("xor", "up", "down")]
_LANES = range(128)

#: The arguments that WGSL checks if all are constants, and whether it refuses one component of each for a result type.
_CHECKED: dict[Operation, tuple[Sequence[int], Callable[..., bool]]] = {
    ops.CLAMP: ((1, 2), lambda _, low, high: low > high),
    ops.FUNCTIONS["smoothstep"]: ((0, 1), lambda _, low, high: low >= high),
    ops.FUNCTIONS["ldexp"]: ((1,), lambda type, exponent: exponent > (16 if type.scalar is F16 else 128)),
    **dict.fromkeys([_SHUFFLE, _BROADCAST, *_RELATIVE_SHUFFLES], ((1,), lambda _, lane: lane not in _LANES)),
}


def hide_constants(module: Module) -> None:
    _Hider(module).run_keeping()


def _is_refused(node: Apply) -> bool:
    if node.operation not in _CHECKED:
        return False
    indices, refuses = _CHECKED[node.operation]
    checked = [node.arguments[index] for index in indices]
    numbers = [each.data if each.type.size > 1 else [each.data] for each in checked if isinstance(each, Constant)]
    return len(numbers) == len(checked) and any(refuses(node.type, *each) for each in zip(*numbers))


class _Hider(ModuleRewriter):
    def concerns(self, function: Function) -> bool:
        return any(map(_is_refused, inventory(function).applications))

    def visit_apply(self, node: Apply) -> Value:
        arguments = [self.value(each) for each in node.arguments]
        if not _is_refused(node):
            return node.with_arguments(arguments)
        index = _CHECKED[node.operation][0][-1]
        arguments[index] = self.at_run_time(arguments[index])
        # A broadcast takes only a constant.
        return apply(_SHUFFLE if node.operation is _BROADCAST else node.operation, *arguments, type=node.type)

"""Repeat a compare-and-exchange until it succeeds, or meets another value than the expected one.

WGSL has only the weak form, which may fail for no reason. It gives a struct.

    let old = a.CompareExchange(x, y);
    ->  let old; loop { let attempt = a.CompareExchangeWeak(x, y); old = attempt.old_value; if (...) break; }

Runs after `hoist_side_effects`, which makes an exchange stand alone and its arguments repeatable.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import NOWHERE, apply, assign, declare, local, part, when
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import Apply, Body, Place, Statement
from shaderlang.ir.types import BOOL, I32, U32, Field, Struct, Type
from shaderlang.passes.module import Module
from shaderlang.targets.text.lowering import expand_operations

#: The structs that WGSL predeclares for the result of an attempt, by the type in the atomic.
ATTEMPTS: dict[Type, Struct] = {
    scalar: Struct(
        f"__atomic_compare_exchange_result_{scalar}",
        [Field("old_value", scalar, 0, NOWHERE), Field("exchanged", BOOL, 1, NOWHERE)],
        NOWHERE,
    )
    for scalar in (I32, U32)
}


def retry_exchanges(module: Module) -> None:
    expand_operations(module, {ops.COMPARE_EXCHANGE: _loop})


def _loop(node: Apply, result: Place | None) -> Body:
    struct, expected = ATTEMPTS[node.type], node.arguments[1]
    types = [*[argument.type for argument in node.arguments], struct]
    weak = Operation(
        "atomic.CompareExchangeWeak", Family.ATOMIC, "expected, desired", purity=Purity.EFFECT, types=types
    )
    attempt = local("attempt", struct)
    old, is_exchanged = [part(attempt, field) for field in struct.fields]
    is_decided = tree.Conditional(BOOL, is_exchanged, tree.TRUE, apply(ops.NOT_EQUAL, old, expected, type=BOOL))
    body: list[Statement] = [
        declare(attempt, apply(weak, *node.arguments, type=struct)),
        *([assign(result, old)] if result else []),
        when(is_decided, [tree.Jump(NOWHERE, "break")]),
    ]
    loop = tree.Loop(NOWHERE, None, body, is_retry=True)
    return [declare(result), loop] if result else [loop]

"""Whether control can reach the end of a body, as a target's compiler would judge it."""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.tree import Body, Statement


def can_complete(body: Body) -> bool:
    """Whether its end seems to be reachable, to a compiler that does not look into loops and switches."""
    last = body[-1] if body else None
    if isinstance(last, tree.Block):
        return can_complete(last.body)
    if isinstance(last, tree.If):
        return can_complete(last.otherwise) or any(can_complete(arm) for _, arm in last.arms)
    if isinstance(last, tree.Evaluate):
        return not isinstance(last.value, tree.Apply) or last.value.operation.returns
    return not isinstance(last, tree.Return) and not (isinstance(last, tree.Jump) and last.keyword != "discard")


def exits_of(body: Body) -> set[str]:
    """The ways out of a body: `next` for its end, and `break`, `continue` and `return`. A `discard` is none.

    This is WGSL's analysis of behaviours: it follows every statement, and looks into no condition, not even `true`.
    """
    exits = {"next"}
    for statement in body:
        if "next" in exits:
            exits = exits - {"next"} | _exits_of(statement)
    return exits


def _exits_of(node: Statement) -> set[str]:
    if isinstance(node, tree.Block):
        return exits_of(node.body)
    if isinstance(node, tree.If):
        return exits_of(node.otherwise).union(*[exits_of(body) for _, body in node.arms])
    if isinstance(node, tree.Switch):
        inner = exits_of(node.default).union(*[exits_of(body) for _, body in node.cases])
        return {"next" if each == "break" else each for each in inner}
    if isinstance(node, tree.Loop):
        return exits_of(node.body) & {"return"} | {"next"}
    if isinstance(node, tree.Jump) and node.keyword != "discard":
        return {node.keyword}
    return {"return" if isinstance(node, tree.Return) else "next"}

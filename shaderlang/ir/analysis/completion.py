"""Whether control can reach the end of a body, as a target's compiler would judge it."""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.tree import Body


def can_complete(body: Body) -> bool:
    """Whether its end seems to be reachable, to a compiler that does not look into loops and switches."""
    last = body[-1] if body else None
    if isinstance(last, tree.Block):
        return can_complete(last.body)
    if isinstance(last, tree.If):
        return can_complete(last.otherwise) or any(can_complete(arm) for _, arm in last.arms)
    return not isinstance(last, tree.Return) and not (isinstance(last, tree.Jump) and last.keyword != "discard")

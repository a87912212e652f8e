"""What a piece of code holds once every call is inlined, which is how FXC sees it."""

from __future__ import annotations

from shaderlang.ir.analysis.call_graph import reached_from
from shaderlang.ir.analysis.summary import Summary
from shaderlang.ir.tree import Body, Function
from shaderlang.passes.module import Module


def summaries_within(body: Body, owner: Function, module: Module) -> list[Summary]:
    """That of a body in `owner`, and then those of the functions that it reaches."""
    own = Function(owner.signature, body).summary
    return [own, *[each.summary for callee in own.callees for each in reached_from(callee, module.functions)]]

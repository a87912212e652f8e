"""Refuses functions that call themselves, and describes chains of calls for messages."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from itertools import pairwise

from shaderlang.diagnostics import Label, Report
from shaderlang.ir.analysis.call_graph import Functions, callees_first
from shaderlang.ir.tree import Function, Signature


def _call(caller: Signature, callee: Signature) -> str:
    """By the names in the source: a signature's own also tells its type and resources."""
    return f"`{caller.span.spelling}` calls `{callee.span.spelling}`"


def check_recursion(
    report: Report, functions: Functions, starts: Sequence[Signature]
) -> dict[Signature, list[Function]]:
    """Gives all that each start reaches, callees first. In most programs those walks leave little else to search."""
    cycles: list[list[Signature]] = []
    reached = {each: callees_first([each], functions, cycles.append) for each in starts if each in functions}
    seen = {function.signature for each in reached.values() for function in each}
    rest = {signature: function for signature, function in functions.items() if signature not in seen}
    callees_first(rest, rest, cycles.append)
    if cycles:
        _refuse_cycles(report, functions)
    return reached


def _refuse_cycles(report: Report, functions: Functions) -> None:
    def refuse(cycle: list[Signature]) -> None:
        calls = [(functions[a].summary.callees[b], _call(a, b)) for a, b in pairwise(cycle[:6])]
        closing = functions[cycle[-1]].summary.callees[cycle[0]]
        note = "a GPU has no call stack; write a loop instead"
        report.error("recursion", f"`{cycle[0].span.spelling}` calls itself", closing, related=calls, note=note)

    callees_first(functions, functions, refuse)


def call_chain(functions: Sequence[Function], target: Function) -> list[Label]:
    """The calls by which the last of these functions gets to the target, by the shortest way."""
    by_signature = {function.signature: function for function in functions}
    callers: dict[Signature, Function | None] = {functions[-1].signature: None}
    waiting = deque([functions[-1]])
    while waiting:
        caller = waiting.popleft()
        for callee in caller.summary.callees:
            if callee in by_signature and callee not in callers:
                callers[callee] = caller
                waiting.append(by_signature[callee])
    chain: list[Label] = []
    step = target.signature
    while above := callers[step]:
        chain.append((above.summary.callees[step], f"{_call(above.signature, step)} here"))
        step = above.signature
    return chain if len(chain) <= 4 else [*chain[:2], *chain[-2:]]

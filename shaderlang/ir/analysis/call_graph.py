"""Walks over who calls whom. Chains of calls can be long, so none of these recurses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from shaderlang.ir.tree import Function, Signature

Functions = Mapping[Signature, Function]


def callees_first(
    starts: Iterable[Signature], functions: Functions, on_cycle: Callable[[list[Signature]], None]
) -> list[Function]:
    finished: dict[Signature, Function] = {}
    for start in starts:
        if start in finished:
            continue
        path = {start: iter(functions[start].summary.callees)}
        stack = [start]
        while stack:
            for callee in path[stack[-1]]:
                if callee in path:
                    on_cycle(stack[stack.index(callee) :])
                elif callee not in finished and callee in functions:
                    function = functions[callee]
                    if callees := function.summary.callees:
                        path[callee] = iter(callees)
                        stack.append(callee)
                        break
                    finished[callee] = function
            else:
                signature = stack.pop()
                del path[signature]
                finished[signature] = functions[signature]
    return list(finished.values())


def reached_from(start: Signature, functions: Functions) -> list[Function]:
    """A function and all that it calls, callees first."""
    return callees_first([start], functions, lambda _: None)

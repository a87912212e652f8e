"""End with a `return` wherever a target could think that control runs on.

Targets know less than the checker about where control cannot get to, and in most it goes on past `discard`.

    while (true) { if (x) return 1; }  ->  while (true) { if (x) return 1; } return 0;

Runs after `hoist_side_effects` and `simplify_switches`, which both hide that a chain of statements always returns.
"""

from __future__ import annotations

from collections.abc import Callable

from shaderlang.ir.analysis.completion import can_complete
from shaderlang.ir.build import declare, local, returning
from shaderlang.ir.tree import Body, Constant, Function, Statement
from shaderlang.ir.types import VOID, Type
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter


def add_returns(module: Module, completes: Callable[[Body], bool] = can_complete, initialises: bool = False) -> None:
    """`completes` is the target's own rule. `initialises`: it refuses to return a variable that has no value."""
    _Ender(module, completes, initialises).run_keeping(completes, initialises)


class _Ender(ModuleRewriter):
    def __init__(self, module: Module, completes: Callable[[Body], bool], initialises: bool) -> None:
        super().__init__(module)
        self._completes = completes
        self._initialises = initialises

    def concerns(self, function: Function) -> bool:
        return function.signature.result is not VOID and self._completes(function.body)

    def function(self, function: Function) -> list[Statement]:
        return [*function.body, *_leaving(function.signature.result, self._initialises)]


def _leaving(type: Type, initialises: bool) -> list[Statement]:
    if type.scalar:
        return [returning(Constant(type, type.zero))]
    unused = local("unreached", type)
    return [declare(unused, Constant(type, type.zero) if initialises else None), returning(unused)]

"""Runs a target's list of passes over a module, and shows the tree after each to whoever asks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Concatenate, ParamSpec, TypeAlias

from shaderlang.passes.module import Module

P = ParamSpec("P")

#: Is given the name of a pass, and the module as that pass has left it.
Observer: TypeAlias = Callable[[str, Module], None]

#: The name under which observers are shown a module before its first pass.
START = "link"


class Pass:
    """A function that rewrites a module, with the target's arguments for it."""

    def __init__(
        self, rewrite: Callable[Concatenate[Module, P], None], *arguments: P.args, **options: P.kwargs
    ) -> None:
        self.name = rewrite.__name__
        self.run: Callable[[Module], None] = lambda module: rewrite(module, *arguments, **options)


def run_passes(module: Module, passes: Sequence[Pass], observers: Sequence[Observer]) -> None:
    for observe in observers:
        observe(START, module)
    for each in passes:
        each.run(module)
        for observe in observers:
            observe(each.name, module)

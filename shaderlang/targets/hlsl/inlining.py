"""What a piece of code holds once every call is inlined, which is how FXC sees it."""

from __future__ import annotations

from collections.abc import Callable

from shaderlang.ir.analysis.summary import Summary
from shaderlang.ir.tree import Signature
from shaderlang.passes.module import Module


class Inlined:
    """Tells whether code has some property, itself or in a function that it reaches."""

    def __init__(self, module: Module, has_it: Callable[[Summary], bool]) -> None:
        self._has_it = has_it
        self._reaching: set[Signature] = set()
        for function in module.reached():
            if self.holds_in(function.summary):
                self._reaching.add(function.signature)

    def holds_in(self, summary: Summary) -> bool:
        return self._has_it(summary) or not self._reaching.isdisjoint(summary.callees)

"""The runner's two observers: one validates the tree after each pass, and one prints it."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from shaderlang.ir.dump import dump
from shaderlang.ir.tree import Function
from shaderlang.ir.validate import InvalidTree, validate
from shaderlang.passes.module import Module
from shaderlang.passes.runner import START

#: Past this many functions the validator forgets which it has seen, so that a long-lived one stays within bounds.
_MOST_REMEMBERED = 2000


class Validator:
    """Raises `InvalidTree`, naming the pass that broke the tree. A function never changes, so each is checked once."""

    def __init__(self) -> None:
        self._valid: set[Function] = set()

    def __call__(self, name: str, module: Module) -> None:
        functions = module.reached()
        for function in functions:
            for callee in function.summary.callees:
                if callee not in module.functions:
                    raise InvalidTree(
                        f"after `{name}`: `{function.signature.name}` calls `{callee.name}`, which is gone"
                    )
        self.check(name, functions)

    def check(self, name: str, functions: Iterable[Function]) -> None:
        if len(self._valid) > _MOST_REMEMBERED:
            self._valid.clear()
        for function in functions:
            if function not in self._valid:
                try:
                    validate(function)
                except InvalidTree as fault:
                    raise InvalidTree(f"after `{name}`: {fault}") from None
                self._valid.add(function)


class Dumper:
    """Writes the tree under a heading for each pass. A pass that changes nothing gets the heading alone."""

    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write
        self._latest = ""

    def __call__(self, name: str, module: Module) -> None:
        text = module_text(module)
        if text == self._latest and name != START:
            self._write(f"// after {name}: no change\n\n")
        else:
            self._write(f"// after {name}\n\n{text}\n")
        self._latest = text


def module_text(module: Module) -> str:
    return dump(module.reached(), {part: str(io) for part, io in module.io_variables.items()})

"""The sizes past which the compiler refuses a program, and the stack that they call for."""

import sys
from _thread import allocate_lock
from functools import wraps

from shaderlang import stack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import ParamSpec, TypeVar

    P = ParamSpec("P")
    R = TypeVar("R")

SOURCE_BYTES = 4 * 2**20
NESTING = 128
CHAIN_LINKS = 20_000
EVALUATION_STEPS = 1_000_000
TYPE_BYTES = 2 * 2**30
CONSTANT_BYTES = 2**20
TYPE_PARTS = 65_536
INSTANCES = 10_000
LOCATIONS = 1024
SYNTAX_ERRORS = 50
ERRORS = 1000
VARIANT_CHECKS = 10_000
#: How many variants are searched for one warning that depends on the whole program.
WARNING_CHECKS = 256

# What SPIR-V can encode.
ARRAY_ELEMENTS = 65_532
FIELDS = 16_383
PARAMETERS = 255
SWITCH_LABELS = 16_383

_FRAMES = 25 * CHAIN_LINKS


class _DeepStack:
    """Lifts Python's recursion limit while any thread is compiling, and puts it back after the last."""

    def __init__(self) -> None:
        self._lock = allocate_lock()
        self._users = 0
        self._previous = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._previous = sys.getrecursionlimit()
                sys.setrecursionlimit(max(self._previous, _FRAMES))
            self._users += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                sys.setrecursionlimit(self._previous)


deep_stack = _DeepStack()


def on_deep_stack(function: "Callable[P, R]") -> "Callable[P, R]":
    """Gives a function, which is no generator, the stack for any walk that the limits above allow."""

    @wraps(function)
    def call(*arguments: "P.args", **keywords: "P.kwargs") -> "R":
        with deep_stack:
            return stack.call(function, arguments, keywords)

    return call

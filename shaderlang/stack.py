"""The C stack, which only compiled code spends. The compiled build replaces this module by `stack.c`."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    R = TypeVar("R")

IS_COMPILED = False


def call(function: "Callable[..., R]", arguments: "tuple[Any, ...]", keywords: "dict[str, Any]") -> "R":
    """Call a function in this thread, on a C stack that has room for any walk within the limits."""
    return function(*arguments, **keywords)


def check() -> None:
    """Do for compiled code what the interpreter does by itself: raise `RecursionError` or `KeyboardInterrupt`.

    It belongs where one deep walk can start from the bottom of another, so that no single limit bounds the two.
    """

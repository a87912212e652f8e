"""Which parameter each argument of a call is for, whatever their types."""

from __future__ import annotations

from shaderlang.check.expressions.arguments import Mismatch, arranged
from shaderlang.check.resolutions import Callee
from shaderlang.editor.scopes import Symbol
from shaderlang.ir.tree import Undefined
from shaderlang.ir.types import VOID
from shaderlang.syntax import ast


def pairs_for(
    function: Symbol, call: ast.Call, has_receiver: bool
) -> list[tuple[ast.Parameter, ast.Expression]] | None:
    """`None` if the number, the names or the modes of the arguments do not suit the function."""
    if function.item is None:
        return None
    indices = arranged(Callee(function.item), Undefined(VOID) if has_receiver else None, call)
    if isinstance(indices, Mismatch):
        return None
    pairs = []
    for index, argument in zip(indices, call.arguments):
        parameter = function.item.function.parameters[index]
        mode, value = (argument.mode, argument.value) if isinstance(argument, ast.Argument) else (None, argument)
        if parameter.mode != (mode or "in"):
            return None
        pairs.append((parameter, value))
    return pairs

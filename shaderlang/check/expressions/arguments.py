"""Which parameter of a user's function each argument of a call is for."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.check.resolutions import Callee
from shaderlang.diagnostics.wording import count, nearest, quoted
from shaderlang.ir.tree import Value
from shaderlang.source import Span
from shaderlang.syntax import ast


class Given:
    """An argument, or the receiver, with the index of its parameter."""

    def __init__(self, index: int, value: Value | None, node: ast.Expression) -> None:
        self.index = index
        #: Not read yet, since it may be a resource or a place to write. `None` if it has an error.
        self.value = value
        self.node = node


class Mismatch:
    """Why a call's arguments cannot be those of a function, whatever their types are."""

    def __init__(
        self, code: str, message: str, span: Span, help: str | None = None, replacement: str | None = None
    ) -> None:
        self.code = code
        self.message = message
        self.span = span
        self.help = help
        self.replacement = replacement


def arranged(callee: Callee, receiver: Value | None, node: ast.Call) -> Sequence[int] | Mismatch:
    """The index of each argument's parameter. Those that are left have defaults."""
    declaration = callee.declaration.function
    name, parameters, first = declaration.name.text, declaration.parameters, int(receiver is not None)
    if receiver and not (parameters and parameters[0].name.text == "self"):
        help = f"call it on the type: `{receiver.type}.{name}(...)`"
        return Mismatch("not-callable", f"`{name}` has no `self`", node.callee, help)
    labels = [each.name if isinstance(each, ast.Argument) else None for each in node.arguments]
    has_names = any(labels)
    if not has_names and len(labels) == len(parameters) - first:
        return range(first, len(parameters))
    if len(labels) > len(parameters) - first and not has_names:
        return _miscounted(name, parameters[first:], node)
    by_name = {each.name.text: index for index, each in enumerate(parameters)}
    indices: list[int] = []
    for position, (argument, label) in enumerate(zip(node.arguments, labels)):
        if label is None:
            if position and labels[position - 1]:
                return Mismatch("invalid-argument", "the named arguments come last", argument)
            if first + position >= len(parameters):
                return _miscounted(name, parameters[first:], node)
        elif label.text not in by_name:
            known = list(by_name)[first:]
            guess = nearest(label.text, known)
            listing = f"its parameters are {quoted(known)}" if known and not guess else None
            return Mismatch("invalid-argument", f"`{name}` has no parameter `{label.text}`", label, listing, guess)
        elif by_name[label.text] in indices or by_name[label.text] < first:
            return Mismatch("invalid-argument", f"`{label.text}` is given twice", label)
        indices.append(by_name[label.text] if label else first + position)
    missing = [
        each for index, each in enumerate(parameters) if index >= first and index not in indices and not each.default
    ]
    if missing and not has_names:
        return _miscounted(name, parameters[first:], node)
    if missing:
        return Mismatch("argument-count", f"`{name}` is not given {quoted(each.name.text for each in missing)}", node)
    return indices


def _miscounted(name: str, parameters: Sequence[ast.Parameter], node: ast.Call) -> Mismatch:
    least = max([position for position, each in enumerate(parameters, 1) if not each.default], default=0)
    wanted = f"{least} to " * (least < len(parameters)) + count(len(parameters), "argument")
    return Mismatch("argument-count", f"`{name}` takes {wanted}, but is given {len(node.arguments)}", node)

"""What is constant, and the values of scalars that are."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.symbols import Storage, Variable
from shaderlang.glsl.ir.tree import Value
from shaderlang.glsl.ir.types import Array, Numeric, wrapped
from shaderlang.glsl.preprocess.formulas import BINARY

_CONSTANT_STORAGE = (Storage.CONSTANT, Storage.OPTION, Storage.SPECIALIZATION)
_FUNCTIONS: dict[str, Callable[..., int]] = {"min({0}, {1})": min, "max({0}, {1})": max, "abs({0})": abs}


def is_constant(value: Value) -> bool:
    """Specialisation constants count."""
    waiting = [value]
    while waiting:
        part = waiting.pop()
        if isinstance(part, tree.Length) and isinstance(array := part.operands[0].type, Array) and array.size:
            continue
        waiting += part.operands
        if isinstance(part, tree.Reference):
            if part.variable.storage not in _CONSTANT_STORAGE:
                return False
        elif isinstance(part, tree.Intrinsic):
            if part.nature is not tree.Nature.PURE or part.writes:
                return False
        elif isinstance(part, tree.Call):
            if not part.function.is_constant:
                return False
        elif isinstance(part, (tree.Assign, tree.Atomic, tree.Comma, tree.Bind)):
            return False
    return True


def is_specialized(value: Value) -> bool:
    return any(
        "constant_id" in part.variable.qualifiers for part in tree.parts_of(value) if isinstance(part, tree.Reference)
    )


def without_locals(value: Value) -> Value:
    """With each local made of specialisation constants written out, since to SL it is no constant."""
    if isinstance(value, tree.Reference) and value.variable.storage is Storage.LOCAL:
        return value.variable.value or value
    return tree.with_operands(value, [without_locals(each) for each in value.operands])


def integer_of(value: Value, defaults: Mapping[str, int] | None = None) -> int | None:
    """The value of an integer or a `bool`, if all variants agree on it. With `defaults`, that in the default one."""
    return _Evaluator(defaults).integer(value)


def exact_integer_of(value: Value) -> int | None:
    """The same without wrapping, as SL computes with literals."""
    return _Evaluator(None, wraps=False).integer(value)


class _Evaluator:
    def __init__(self, defaults: Mapping[str, int] | None, wraps: bool = True) -> None:
        self._defaults = defaults
        self._wraps = wraps
        self._known: dict[Variable, int | None] = {}

    def integer(self, value: Value) -> int | None:
        type = value.type
        if not isinstance(type, Numeric) or type.components > 1 or type.is_float:
            return None
        result = self._unwrapped(value)
        if result is None or not type.is_integer:
            return result and 1
        return wrapped(result, type) if self._wraps else result

    def _unwrapped(self, value: Value) -> int | None:
        if isinstance(value, tree.Literal):
            return int(value.value)
        if isinstance(value, tree.Reference):
            return None if value.is_ambiguous and self._defaults is None else self._variable(value.variable)
        if isinstance(value, tree.Length):
            array = value.operands[0]
            is_ambiguous = isinstance(array, tree.Reference) and array.is_ambiguous
            return array.type.length if isinstance(array.type, Array) and not is_ambiguous else None
        if isinstance(value, tree.Convert) and isinstance(literal := value.operands[0], tree.Literal):
            return int(literal.value) if math.isfinite(literal.value) else None
        if isinstance(value, tree.Swizzle) and isinstance(whole := value.operands[0], tree.Reference):
            vector = (
                None if whole.is_ambiguous or whole.variable.storage is not Storage.CONSTANT else whole.variable.value
            )
            if isinstance(vector, tree.Construct) and isinstance(vector.type, Numeric):
                if len(vector.operands) == vector.type.size:
                    return self.integer(vector.operands[component_index(value.letters)])
        operands = []
        for operand in value.operands:
            if (number := self.integer(operand)) is None:
                return None
            operands.append(number)
        if isinstance(value, tree.Convert):
            return operands[0]
        if isinstance(value, tree.Call) and value.function.is_constant and value.function.body:
            inner = _Evaluator(self._defaults)
            inner._known.update(zip(value.function.parameters, operands))
            return inner.integer(tree.own_values(value.function.body[0])[0])
        if isinstance(value, tree.Choice):
            return operands[1] if operands[0] else operands[2]
        if isinstance(value, tree.Operator) and len(operands) == 2:
            return int(BINARY[value.operator](*operands))
        if isinstance(value, tree.Operator):
            return {"-": -operands[0], "~": ~operands[0], "!": int(not operands[0])}.get(value.operator, operands[0])
        if isinstance(value, tree.Intrinsic) and value.template in _FUNCTIONS:
            return _FUNCTIONS[value.template](*operands)
        return None

    def _variable(self, variable: Variable) -> int | None:
        if variable not in self._known:
            is_open = variable.storage in (Storage.OPTION, Storage.SPECIALIZATION)
            if is_open and self._defaults is not None and variable.name in self._defaults:
                return self._defaults[variable.name]
            is_known = variable.storage is Storage.CONSTANT or (is_open and self._defaults is not None)
            self._known[variable] = self.integer(variable.value) if is_known and variable.value else None
        return self._known[variable]


def component_index(letter: str) -> int:
    return "xyzwrgbastpq".index(letter) % 4

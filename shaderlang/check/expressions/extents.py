"""What specialisation constants can give besides values: constants, lengths of arrays and sizes of workgroups."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from shaderlang import limits
from shaderlang.check.expressions import folding, matching
from shaderlang.ir import build, tree
from shaderlang.ir.analysis.specialization import can_size, is_specialized, options_in
from shaderlang.ir.attributes import CAPPED
from shaderlang.ir.evaluate.evaluator import Evaluator, Failure
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Apply, Constant, Function, Place, Signature, Statement, Value
from shaderlang.ir.types import U32, Array, Block, SpecializedArray, Struct, Type
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker

#: A `const` is written out at each use, and could double at each step.
_MOST_NODES: Final = 256


def is_open(checker: Checker, value: Value, span: Span) -> bool:
    """Whether a value that is no constant is made of specialisation constants."""
    if not is_specialized(value) or not options_in(value):
        return False
    if _size(value) > _MOST_NODES:
        raise checker.session.over_limit("this has more operations on specialisation constants than", _MOST_NODES, span)
    return True


def _size(value: Value) -> int:
    return 1 + sum(map(_size, value.operands()))


class UsedAt(Rewriter):
    """Copies the value of such a `const`, so that an error points at its use."""

    def __init__(self, checker: Checker, span: Span) -> None:
        self._checker = checker
        self._span = span

    def visit_place(self, node: Place) -> Value:
        self._checker.mentions.setdefault(node.root, self._span)
        return tree.whole(node.root, self._span)


def extent(checker: Checker, value: Value, node: ast.Expression) -> tuple[int, Value]:
    """The number that the options' defaults give an open value, and the value as a `u32`."""
    value = matching.integer(checker, value, node)
    if not can_size(value):
        note = "it takes the operators, `?:`, `min` and `max`, on `i32`, `u32` and `bool`"
        raise checker.error("not-constant", "a size can only be integer arithmetic on options", node, note=note)
    evaluator = Evaluator(_no_function)
    evaluator.locals = {option: option.initial for option in options_in(value)}
    try:
        number: int = evaluator.value(value)
    except Failure as failure:
        raise checker.error(failure.code, f"{failure.message}, with the options' defaults", node) from None
    if number < 1:
        raise checker.error("invalid-argument", f"this must be at least 1, but is {number} by default", node)
    return number, folding.convert(U32, value)


def _no_function(signature: Signature) -> Function:
    raise TypeError("a size calls no function")


def array(checker: Checker, element: Type, value: Value, node: ast.Expression) -> Array:
    if isinstance(element, Block):
        help = "use a `dyn_array`, whose length the host gives"
        raise checker.error("not-constant", "an array of blocks needs a constant length", node, help=help)
    length, value = extent(checker, value, node)
    if element.is_resource and length > limits.ARRAY_ELEMENTS:
        raise checker.session.over_limit("this array has more resources than", limits.ARRAY_ELEMENTS, node)
    made: Array = element.derived.setdefault(_key(value), SpecializedArray(element, length, value, node.spelling))
    return made


def _key(value: Value) -> object:
    """The same for values that are written alike."""
    own = value.root if isinstance(value, Place) else value.data if isinstance(value, Constant) else None
    return value.type, value.operation if isinstance(value, Apply) else own, *map(_key, value.operands())


def check_buffer(checker: Checker, content: Type, node: Span) -> None:
    """Nothing in a buffer may follow such an array, unless that is `capped`, since it could grow over what does."""
    parts = _uncapped(content)
    is_last = not isinstance(content, Struct) or CAPPED not in content.fields[-1].attributes
    if is_last and isinstance(last := parts[-1], SpecializedArray):
        parts[-1] = last.element
    if any(map(may_grow, parts)):
        message = "only the last array of a buffer can take its length from a specialisation constant"
        help = "mark any other `[capped]`, if the host never makes it longer than its default"
        raise checker.error("invalid-type", message, node, help=help)


def _uncapped(type: Type) -> list[Type]:
    return [each.type for each in type.fields if CAPPED not in each.attributes] if isinstance(type, Struct) else [type]


def may_grow(type: Type) -> bool:
    """Whether the options can make it larger than its layout says."""
    if not type.is_specialized or isinstance(type, SpecializedArray):
        return type.is_specialized
    return may_grow(type.element) if isinstance(type, Array) else any(map(may_grow, set(_uncapped(type))))


def set_to_default(place: Value) -> Statement:
    """For a local that holds such an array, and so cannot be assigned whole."""
    type = place.type
    if type.is_plain:
        return build.assign(place, Constant(type, type.default))
    if not isinstance(type, Struct):
        return build.counting(build.length_of(tree.as_place(place)), lambda i: set_to_default(build.part(place, i)))
    parts = [
        set_to_default(build.part(place, field))
        if field.default is None
        else build.assign(build.part(place, field), Constant(field.type, field.default))
        for field in type.fields
    ]
    return tree.Block(build.NOWHERE, parts)

"""GLSL's implicit conversions, and its constructors."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.symbols import Struct
from shaderlang.glsl.ir.tree import Value
from shaderlang.glsl.ir.types import Array, Numeric, Pointer, Type, is_same, numeric
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.problems import invalid

#: What each scalar converts to by itself, the best first.
_WIDER = {
    "bool": "",
    "i8": "i32 u8 i16 u16 u32 i64 u64 f16 f32 f64",
    "u8": "i32 i16 u16 u32 i64 u64 f16 f32 f64",
    "i16": "i32 u16 u32 i64 u64 f16 f32 f64",
    "u16": "i32 u32 i64 u64 f16 f32 f64",
    "i32": "u32 i64 u64 f32 f64",
    "u32": "i64 u64 f32 f64",
    "i64": "u64 f64",
    "u64": "f64",
    "f16": "f32 f64",
    "f32": "f64",
    "f64": "",
}
#: Where no operand's scalar will do: 64-bit integers need an extension, so `abs(1u)` is a float.
_FALLBACKS = "i8 u8 i16 u16 i32 u32 f16 f32 i64 u64 f64".split()
_COSTS = {
    source: {target: cost for cost, target in enumerate([source, *wider.split()])} for source, wider in _WIDER.items()
}


def cost(source: Type, target: Type) -> int | None:
    """0 for the same type, and `None` if there is no implicit conversion."""
    if isinstance(source, Numeric) and isinstance(target, Numeric):
        return _COSTS[source.scalar].get(target.scalar) if source.of(target.scalar) is target else None
    return 0 if is_same(source, target) else None


def common_scalar(scalars: Sequence[str], allowed: Sequence[str] = tuple(_WIDER)) -> str | None:
    """The scalar that all convert to: one of them, or else the narrowest."""
    return next(
        (each for each in [*scalars, *_FALLBACKS] if each in allowed and all(each in _COSTS[s] for s in scalars)), None
    )


def implicit(value: Value, type: Type, at: Token) -> Value:
    if value.type is type:
        return value
    if cost(value.type, type) is None:
        raise invalid(f"expected `{type}`, found `{value.type}`", at)
    return build.convert(value, type.scalar) if isinstance(type, Numeric) else value


def construct(type: Type, arguments: Sequence[Value], at: Token) -> Value:
    if not arguments:
        raise invalid(f"a `{type}` cannot be made of nothing", at)
    if isinstance(type, Array):
        if type.length not in (None, len(arguments)):
            raise invalid(f"a `{type}` cannot be made of {len(arguments)} elements", at)
        element = arguments[0].type if isinstance(type.element, Array) and not type.element.size else type.element
        sized = Array(element, type.size or build.number(len(arguments)), len(arguments))
        return tree.Construct(sized, [implicit(each, element, at) for each in arguments])
    if isinstance(type, Struct):
        raise AssertionError("a struct's fields depend on the side")
    if isinstance(type, Pointer) or isinstance(arguments[0].type, Pointer):
        return _address(type, arguments, at)
    if not isinstance(type, Numeric) or not all(isinstance(each.type, Numeric) for each in arguments):
        raise invalid(f"a `{type}` cannot be made of these", at)
    first = build.shape_of(arguments[0])
    if len(arguments) == 1 and first.of(type.scalar) is type:
        return build.convert(arguments[0], type.scalar)
    if len(arguments) == 1 and (first.components == 1 or (first.is_matrix and type.is_matrix)):
        return tree.Construct(type, [build.convert(arguments[0], type.scalar)])
    sizes = [build.shape_of(each).components for each in arguments]
    if not sum(sizes[:-1]) < type.components <= sum(sizes):
        raise invalid(f"a `{type}` has {type.components} components, and these are {sum(sizes)}", at)
    is_columns = all(build.shape_of(each).size == each_size == type.size for each, each_size in zip(arguments, sizes))
    if any(build.shape_of(each).is_matrix for each in arguments) or (
        type.is_matrix and not is_columns and max(sizes) > 1
    ):
        return build.sharing_all(arguments, "part", at, lambda parts: _joined(type, _pieces(parts, type)))
    return _joined(type, arguments)


def _pieces(arguments: Sequence[Value], type: Numeric) -> list[Value]:
    """Vectors for a vector, and scalars for a matrix."""
    pieces: list[Value] = []
    for each in arguments:
        shape = build.shape_of(each)
        column = numeric(shape.scalar, shape.size)
        columns = [tree.Index(column, [each, build.number(index)]) for index in range(shape.columns)]
        for vector in columns if shape.is_matrix else [each]:
            pieces += (
                [build.components(vector, index, 1) for index in range(shape.size)] if type.is_matrix else [vector]
            )
    return pieces


def _joined(type: Numeric, arguments: Sequence[Value]) -> Value:
    """GLSL drops the components that are too many."""
    operands = []
    room = type.components
    for each in arguments:
        if room > 0:
            size = min(room, build.shape_of(each).size)
            operands.append(build.convert(build.swizzle(each, "xyzw"[:size]), type.scalar))
            room -= size
    return operands[0] if len(operands) == 1 else tree.Construct(type, operands)


def _address(type: Type, arguments: Sequence[Value], at: Token) -> Value:
    addresses = (numeric("u64"), numeric("u32", 2))
    value = arguments[0]
    if isinstance(value.type, Numeric) and value.type.is_integer and value.type.size == 1:
        value = build.convert(value, "u64")
    if len(arguments) > 1 or not all(isinstance(each, Pointer) or each in addresses for each in (type, value.type)):
        raise invalid(f"a `{type}` cannot be made of a `{value.type}`", at)
    return value if value.type == type else tree.Convert(type, [value])

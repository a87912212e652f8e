"""Reads the signatures and domains of the intrinsic table."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from shaderlang.ir.types import BOOL, F32, F64, U32, VOID, Matrix, Scalar, Type, vector

_COMPONENTS: dict[str, tuple[Callable[[Scalar], bool], str]] = {
    "any": (lambda scalar: True, ""),
    "bool": (lambda scalar: scalar is BOOL, "`bool`"),
    "number": (lambda scalar: scalar.is_number, "numbers"),
    "integer": (lambda scalar: scalar.is_integer, "integers"),
    "signed": (lambda scalar: scalar.is_float or scalar.kind == "int", "floats or `i32`"),
    "float": (lambda scalar: scalar.is_float, "floats"),
    "short-float": (lambda scalar: scalar.is_float and scalar is not F64, "`f32` or `f16`"),
    "f32": (lambda scalar: scalar is F32, "`f32`"),
}
_SHAPES: dict[str, tuple[Callable[[Type], bool], str]] = {
    "": (lambda type: type.size > 0, "a scalar or vector"),
    "scalar": (lambda type: type.size == 1, "a scalar"),
    "vector": (lambda type: type.size > 1, "a vector"),
    "vec3": (lambda type: type.size == 3, "a `vec3`"),
    "matrix": (lambda type: isinstance(type, Matrix), "a matrix"),
    "square": (lambda type: isinstance(type, Matrix) and type.columns == type.rows, "a square matrix"),
}

#: The types that signatures name outright.
FIXED_TYPES: dict[str, Type] = {
    "()": VOID,
    **{scalar.name: scalar for scalar in (BOOL, U32, F64)},
    **{f"{prefix}vec{size}": vector(scalar, size) for prefix, scalar in (("", F32), ("u", U32)) for size in (2, 4)},
}


def admits(components: str, scalar: Scalar) -> bool:
    return _COMPONENTS[components][0](scalar)


def in_domain(domain: str, type: Type) -> bool:
    components, _, shape = domain.partition(" ")
    return type.scalar is not None and admits(components, type.scalar) and _SHAPES[shape][0](type)


def describe_domain(domain: str) -> str:
    components, _, shape = domain.partition(" ")
    return " of ".join(filter(None, [_SHAPES[shape][1], _COMPONENTS[components][1]]))


@cache
def parse_signature(signature: str) -> tuple[tuple[tuple[str, str], ...], str]:
    """The mode and the type code of each parameter, and the code of the result."""
    parameters, _, result = signature.partition(" -> ")
    parts = [part.split(": ") for part in parameters.split(", ") if part]
    return tuple(("out" if name.startswith("out ") else "in", code) for name, code in parts), result

"""The notation in which the table of operations gives parameters and types.

A prototype such as `x: T, out e: I -> T` is written over one type variable, which ranges over a `Domain`:

    T      that type                      T|S    that type, or in source its scalar
    S      its scalar                     B, I   `bool` or `i32`, in its shape
    N      any integer, in its shape      transposed   its transpose
    count  a `u32`; in source any integer lane   the same, and constant
    P      any plain type, apart from `T`  cluster  a lane that is a power of two
    query  a `ray_query`                  corners  an array of three `vec3`

One that only names its parameters, such as `point, bias`, is typed by its receiver or by a rule of its own.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Final, Literal

from shaderlang.ir.types import (
    BOOL,
    F32,
    F64,
    I32,
    RAY_QUERY,
    U32,
    VOID,
    Matrix,
    Scalar,
    Type,
    array,
    matrix,
    scalar_of,
    vector,
)

_COMPONENTS: Final[dict[str, tuple[Callable[[Scalar], bool], str]]] = {
    "any": (lambda scalar: True, ""),
    "bool": (lambda scalar: scalar is BOOL, "`bool`"),
    "number": (lambda scalar: scalar.is_number, "numbers"),
    "integer": (lambda scalar: scalar.is_integer, "integers"),
    "signed": (lambda scalar: scalar.is_float or scalar.is_signed, "floats or signed integers"),
    "unsigned": (lambda scalar: scalar.is_integer and not scalar.is_signed, "unsigned integers"),
    "bits": (lambda scalar: scalar.is_integer or scalar is BOOL, "integers or `bool`"),
    "float": (lambda scalar: scalar.is_float, "floats"),
    "short-float": (lambda scalar: scalar.is_float and scalar is not F64, "`f32` or `f16`"),
    "f32": (lambda scalar: scalar is F32, "`f32`"),
}
_SHAPES: Final[dict[str, tuple[Callable[[Type], bool], str]]] = {
    "": (lambda type: type.size > 0, "a scalar or vector"),
    "scalar": (lambda type: type.size == 1, "a scalar"),
    "vector": (lambda type: type.size > 1, "a vector"),
    "vec3": (lambda type: type.size == 3, "a `vec3`"),
    "matrix": (lambda type: isinstance(type, Matrix), "a matrix"),
    "square": (lambda type: isinstance(type, Matrix) and type.columns == type.rows, "a square matrix"),
    "any": (lambda type: True, "a scalar, vector or matrix"),
}

#: The codes that name a type outright.
_FIXED_TYPES: Final[dict[str, Type]] = {
    "()": VOID,
    "bool": BOOL,
    "u32": U32,
    "f64": F64,
    "vec2": vector(F32, 2),
    "vec4": vector(F32, 4),
    "uvec2": vector(U32, 2),
    "uvec4": vector(U32, 4),
    "count": U32,
    "lane": U32,
    "cluster": U32,
    "f32": F32,
    "vec3": vector(F32, 3),
    "uvec3": vector(U32, 3),
    "mat4x3": matrix(F32, 4, 3),
    "corners": array(vector(F32, 3), 3),
    "query": RAY_QUERY,
}
_MODES: Final[dict[str, Literal["in", "out", "inout"]]] = {"": "in", "out": "out", "inout": "inout"}
_GENERIC_CODES: Final = ("T", "T|S", "S", "B", "I", "N", "P", "transposed")


class Domain:
    """The types that `T` may be, written as its components and then its shape: `float vector`."""

    def __init__(self, text: str) -> None:
        self.text = text
        components, _, shape = text.partition(" ")
        self._admits, self._components = _COMPONENTS[components]
        self._has_shape, self._shape = _SHAPES[shape]

    def admits(self, scalar: Scalar) -> bool:
        return self._admits(scalar)

    def __contains__(self, type: Type) -> bool:
        return type.scalar is not None and self._admits(type.scalar) and self._has_shape(type)

    def __str__(self) -> str:
        return f"{self._shape} of {self._components}" if self._components else self._shape


class Parameter:
    def __init__(self, text: str) -> None:
        #: As the prototype has it: `out e: I`.
        self.text = text
        head, _, code = text.partition(": ")
        mode, _, self.name = head.rpartition(" ")
        self.mode = _MODES[mode]
        #: Empty in a prototype without types.
        self.code = _known(code)


class Prototype:
    def __init__(self, text: str) -> None:
        self.text = text
        parameters, _, result = text.partition(" -> ")
        self.parameters = [Parameter(each) for each in parameters.split(", ") if each]
        self.names = [parameter.name for parameter in self.parameters]
        #: The code of the result's type. Empty in a prototype without types.
        self.result = _known(result)


def _known(code: str) -> str:
    if code and code not in _FIXED_TYPES and code not in _GENERIC_CODES:
        raise ValueError(f"`{code}` is no type of a prototype")
    return code


@cache
def domain_of(text: str) -> Domain:
    return Domain(text)


@cache
def prototype_of(text: str) -> Prototype:
    return Prototype(text)


def type_of(code: str, generic: Type) -> Type:
    """The type that a code stands for in the tree, where `T` is `generic`. For `N` it is the one of `T`'s own sign."""
    if code in _FIXED_TYPES:
        return _FIXED_TYPES[code]
    if code == "transposed" and isinstance(generic, Matrix):
        return matrix(generic.scalar, generic.rows, generic.columns)
    if code in ("B", "I"):
        return vector(BOOL if code == "B" else I32, generic.size)
    return scalar_of(generic) if code == "S" else generic

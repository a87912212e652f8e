"""GLSL's types, by the names that their parts have in SL. Structs are among the symbols."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import attrs

if TYPE_CHECKING:
    from shaderlang.glsl.ir.symbols import Struct
    from shaderlang.glsl.ir.tree import Value


class Type:
    __slots__ = ()


@attrs.frozen(eq=False)
class Numeric(Type):
    """A scalar, a vector or a matrix. Interned."""

    scalar: str
    size: int
    columns: int

    @property
    def is_float(self) -> bool:
        return self.scalar[0] == "f"

    @property
    def is_integer(self) -> bool:
        return self.scalar[0] in "iu"

    @property
    def is_matrix(self) -> bool:
        return self.columns > 1

    @property
    def components(self) -> int:
        return self.size * self.columns

    @property
    def bits(self) -> int:
        return 32 if self.scalar == "bool" else int(self.scalar[1:])

    def of(self, scalar: str) -> Numeric:
        return numeric(scalar, self.size, self.columns)

    def __str__(self) -> str:
        if self.components == 1:
            return self.scalar
        shape = f"vec{self.size}" if self.columns == 1 else f"mat{self.columns}x{self.size}"
        shape = shape[:4] if self.columns == self.size else shape
        prefix = {"f32": "", "i32": "i", "u32": "u", "bool": "b"}.get(self.scalar)
        return f"{shape}[{self.scalar}]" if prefix is None else prefix + shape


_interned = cache(Numeric)


def numeric(scalar: str, size: int = 1, columns: int = 1) -> Numeric:
    return _interned(scalar, size, columns)


@attrs.frozen
class Array(Type):
    element: Type
    #: As written. `None` for `[]`.
    size: Value | None = attrs.field(eq=False)
    #: `None` too where options or the host decide.
    length: int | None = attrs.field(eq=False)

    def __str__(self) -> str:
        return f"{self.element}[{self.length or ''}]"


@attrs.frozen
class Pointer(Type):
    target: Struct

    def __str__(self) -> str:
        return self.target.name


@attrs.frozen
class Image(Type):
    #: `sampler`, `sampled` or `texture`, as SL's types begin.
    kind: str
    #: `1D`, `2D`, `3D`, `_cube`, `buffer` or `attachment`.
    dimension: str
    is_arrayed: bool
    is_multisampled: bool
    scalar: str
    is_shadow: bool

    @property
    def axes(self) -> int:
        return {"1D": 1, "buffer": 1, "3D": 3, "_cube": 3}.get(self.dimension, 2)

    def __str__(self) -> str:
        return f"{self.kind}{self.dimension}"


@attrs.frozen
class Opaque(Type):
    name: str

    def __str__(self) -> str:
        return self.name


BOOL, INT, UINT, FLOAT = numeric("bool"), numeric("i32"), numeric("u32"), numeric("f32")
VOID, STRING = Opaque("void"), Opaque("string")
SAMPLER, COMPARISON = Opaque("sampler_state"), Opaque("comparison_state")
#: OpenGL's atomic counter, which becomes a field of a buffer.
COUNTER = Opaque("atomic_uint")
SCENE, RAY_QUERY = Opaque("acceleration_structure"), Opaque("ray_query")

#: For each scalar: GLSL's names of it, and the prefixes of its vectors and matrices.
_SCALARS = {
    "bool": ("bool", "b"),
    "i32": ("int int32_t", "i i32"),
    "u32": ("uint uint32_t", "u u32"),
    "f32": ("float float32_t", " f32"),
    "f64": ("double float64_t", "d f64"),
    "f16": ("float16_t", "f16"),
    **{f"i{bits}": (f"int{bits}_t", f"i{bits}") for bits in (8, 16, 64)},
    **{f"u{bits}": (f"uint{bits}_t", f"u{bits}") for bits in (8, 16, 64)},
}
_IMAGE_SHAPES = {
    "1D": ("1D", False, False),
    "1DArray": ("1D", True, False),
    "2D": ("2D", False, False),
    "2DArray": ("2D", True, False),
    "2DMS": ("2D", False, True),
    "2DMSArray": ("2D", True, True),
    "3D": ("3D", False, False),
    "Cube": ("_cube", False, False),
    "CubeArray": ("_cube", True, False),
    "Buffer": ("buffer", False, False),
}


def _named_types() -> dict[str, Type]:
    types: dict[str, Type] = {"void": VOID, "sampler": SAMPLER, "samplerShadow": COMPARISON}
    types["atomic_uint"] = COUNTER
    types |= {"accelerationStructureEXT": SCENE, "rayQueryEXT": RAY_QUERY}
    for scalar, (names, prefixes) in _SCALARS.items():
        types |= dict.fromkeys(names.split(), numeric(scalar))
        for prefix in prefixes.split(" "):
            for size in (2, 3, 4):
                types[f"{prefix}vec{size}"] = numeric(scalar, size)
                if scalar[0] == "f":
                    types[f"{prefix}mat{size}"] = numeric(scalar, size, size)
                    types |= {f"{prefix}mat{size}x{rows}": numeric(scalar, rows, size) for rows in (2, 3, 4)}
    for prefix, scalar in (("", "f32"), ("i", "i32"), ("u", "u32")):
        for name, shape in _IMAGE_SHAPES.items():
            for word, kind in (("sampler", "sampler"), ("texture", "sampled"), ("image", "texture")):
                types[f"{prefix}{word}{name}"] = Image(kind, *shape, scalar, False)
            types[f"sampler{name}Shadow"] = Image("sampler", *shape, "f32", True)
        types[f"{prefix}subpassInput"] = Image("sampled", "attachment", False, False, scalar, False)
        types[f"{prefix}subpassInputMS"] = Image("sampled", "attachment", False, True, scalar, False)
    return types


NAMED_TYPES = _named_types()


def innermost(type: Type) -> Type:
    while isinstance(type, Array):
        type = type.element
    return type


def is_resource(type: Type) -> bool:
    inner = innermost(type)
    return isinstance(inner, Image) or inner in (SAMPLER, COMPARISON, SCENE)


def is_same(first: Type, second: Type) -> bool:
    """Whether they are one type, in every variant that has lengths for both."""
    if isinstance(first, Array) and isinstance(second, Array):
        lengths = {first.length, second.length} - {None}
        return len(lengths) < 2 and is_same(first.element, second.element)
    return first == second


def wrapped(value: int, type: Numeric) -> int:
    """An integer as the type holds it."""
    least = -(1 << type.bits - 1) if type.scalar[0] == "i" else 0
    return (value - least) % (1 << type.bits) + least

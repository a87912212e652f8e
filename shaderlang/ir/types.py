"""The types of SL. They are interned, so `is` compares them. A value's type carries no buffer layout."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any, Literal

from shaderlang.records import record
from shaderlang.source import Span

if TYPE_CHECKING:
    from shaderlang.ir.layout import Layout

#: A value known to the compiler: a `bool`, `int` or `float`, or a tuple of components, columns, elements or fields.
Data = Any
Kind = Literal["bool", "int", "uint", "float"]
Access = Literal["readonly", "readwrite", "writeonly"]

_LONGEST_NAME = 200


class Attributes(dict[str, Any]):
    """The evaluated attributes of an item, by name, and where each was written."""

    __slots__ = ("spans",)

    def __init__(self) -> None:
        self.spans: dict[str, Span] = {}

    # Never changed once read, and compared by identity like the items that hold them.
    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__


NO_ATTRIBUTES = Attributes()


class Repeated:
    """The data of an array whose elements are all the same, which may be far too many to spell out."""

    __slots__ = ("element", "length")

    def __init__(self, element: Data, length: int) -> None:
        self.element = element
        self.length = length

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Data:
        return self.element

    def __iter__(self) -> Iterator[Data]:
        return repeat(self.element, self.length)


class Type:
    #: The component type of a scalar, vector or matrix.
    scalar: Scalar | None = None
    #: The number of components of a scalar or vector, else 0.
    size = 0
    #: Whether values of it can be made, copied and kept in variables.
    is_plain = False
    #: Whether it is bound from outside and only ever named: images, samplers, views, streams and arrays of them.
    is_resource = False
    #: Whether it ends in a `dyn_array`.
    is_unsized = False
    has_atomics = False
    #: Whether it is made of literals that have not met their context yet. None outlives the checker.
    is_literal = False
    #: How deeply other types nest in it.
    depth = 0
    #: How many types it takes to write it out in full.
    parts = 1
    #: All zeros. Compare with `is` to learn cheaply that a huge constant is zero.
    zero: Data = None
    #: What a variable starts at; `zero` itself unless some field says otherwise.
    default: Data = None

    def __init__(self, name: str) -> None:
        # Generic arguments can double a name at each level.
        self.name = name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}...]"
        self.derived: dict[object, Any] = {}
        self.layouts: dict[str, Layout] = {}

    def __repr__(self) -> str:
        return self.name


class Scalar(Type):
    scalar: Scalar
    size = 1
    is_plain = True

    def __init__(self, name: str, kind: Kind, bits: int, is_literal: bool = False) -> None:
        super().__init__(name)
        self.scalar = self
        self.kind = kind
        self.bits = bits
        self.is_literal = is_literal
        self.is_float = kind == "float"
        self.is_integer = kind in ("int", "uint")
        self.is_number = kind != "bool"
        self.zero = self.default = {"bool": False, "float": 0.0}.get(kind, 0)


class Enum(Scalar):
    """To every target, a `u32`."""

    def __init__(self, name: str, members: dict[str, int], origin: object) -> None:
        super().__init__(name, "uint", 32)
        self.is_integer = self.is_number = False
        self.members = members
        self.origin = origin


class Vector(Type):
    scalar: Scalar
    is_plain = True

    def __init__(self, scalar: Scalar, size: int) -> None:
        super().__init__(f"vec{size}[{scalar}]")
        self.scalar = self.element = scalar
        self.size = self.length = size
        self.is_literal = scalar.is_literal
        self.zero = self.default = (scalar.zero,) * size


class Matrix(Type):
    scalar: Scalar
    is_plain = True

    def __init__(self, scalar: Scalar, columns: int, rows: int) -> None:
        super().__init__(f"mat{columns}[{scalar}]" if columns == rows else f"mat{columns}x{rows}[{scalar}]")
        self.scalar = scalar
        self.columns = self.length = columns
        self.rows = rows
        self.is_literal = scalar.is_literal
        self.element = vector(scalar, rows)
        self.zero = self.default = (self.element.zero,) * columns


class Array(Type):
    def __init__(self, element: Type, length: int) -> None:
        super().__init__(f"array[{element}, {length}]" if length else f"dyn_array[{element}]")
        self.element = element
        #: 0 for a `dyn_array`.
        self.length = length
        self.is_plain = element.is_plain and length > 0
        self.is_resource = element.is_resource
        self.is_unsized = not length
        self.is_literal = element.is_literal
        self.has_atomics = element.has_atomics
        self.depth = element.depth + 1
        self.parts = element.parts + 1
        self.zero = Repeated(element.zero, length)
        self.default = self.zero if element.default is element.zero else Repeated(element.default, length)


@record
class Field:
    name: str
    type: Type
    index: int
    span: Span
    #: The default that was written for it, if any.
    default: Data = None
    attributes: Attributes = NO_ATTRIBUTES


class Struct(Type):
    """Nominal: each declaration, and each use of a generic one with other arguments, is its own type."""

    def __init__(
        self,
        name: str,
        fields: Sequence[Field],
        span: Span,
        attributes: Attributes = NO_ATTRIBUTES,
        mode: Mode | None = None,
        origin: object = None,
    ) -> None:
        super().__init__(name)
        self.fields = fields
        self.by_name = {field.name: field for field in fields}
        self.span = span
        self.attributes = attributes
        self.mode = mode or SL_MODE
        #: What the checker made it from.
        self.origin = origin
        members = [field.type for field in fields]
        self.is_plain = all([member.is_plain for member in members])  # noqa: C419
        self.is_unsized = bool(members) and members[-1].is_unsized
        self.has_atomics = not self.is_plain and any(member.has_atomics for member in members)
        self.depth = 1 + max([member.depth for member in members], default=0)
        self.parts = 1 + sum([member.parts for member in members])
        self.zero = self.default = tuple([member.zero for member in members])
        defaults = tuple([field.type.default if field.default is None else field.default for field in fields])
        if any(default is not zero for default, zero in zip(defaults, self.zero)):
            self.default = defaults


class Atomic(Type):
    has_atomics = True
    zero = default = 0

    def __init__(self, element: Scalar) -> None:
        super().__init__(f"atomic[{element}]")
        self.element = element


@record
class Shape:
    """The geometry of an image."""

    #: As it stands in type names.
    suffix: str
    dimension: Literal["1D", "2D", "3D", "cube"]
    #: How many numbers give the size of one layer.
    extents: int
    is_arrayed: bool = False
    is_multisampled: bool = False

    @property
    def axes(self) -> int:
        """How many numbers address a point of one layer."""
        return 3 if self.dimension == "cube" else self.extents


SHAPES = [
    Shape("1D", "1D", 1),
    Shape("1D_array", "1D", 1, is_arrayed=True),
    Shape("2D", "2D", 2),
    Shape("2D_array", "2D", 2, is_arrayed=True),
    Shape("2D_ms", "2D", 2, is_multisampled=True),
    Shape("3D", "3D", 3),
    Shape("_cube", "cube", 2),
    Shape("_cube_array", "cube", 2, is_arrayed=True),
]

#: An image with its sampler, one that needs a sampler, or a storage image.
ImageKind = Literal["sampler", "sampled", "texture"]


class Image(Type):
    is_resource = True

    def __init__(
        self,
        kind: ImageKind,
        shape: Shape,
        is_depth: bool,
        component: Scalar,
        access: Access | None,
        format: str | None,
    ) -> None:
        arguments = ", ".join(filter(None, [component.name, access, format]))
        super().__init__(f"{'depth_' if is_depth else ''}{kind}{shape.suffix}[{arguments}]")
        self.kind = kind
        self.shape = shape
        self.is_depth = is_depth
        self.component = component
        self.access = access
        self.format = format


class Sampler(Type):
    is_resource = True


class View(Type):
    """`uniform[T]` and its kin, as written. A variable declared with one has the type `T`, in that space."""

    is_resource = True

    def __init__(self, space: Literal["uniform", "storage", "push_constant"], content: Type, access: Access) -> None:
        has_word = space == "storage" and access != "readwrite"
        super().__init__(f"{space}[{content}, {access}]" if has_word else f"{space}[{content}]")
        self.space = space
        self.content = content
        self.access = access


class Stream(Type):
    is_resource = True

    def __init__(self, vertex: Type) -> None:
        super().__init__(f"stream[{vertex}]")
        self.vertex = vertex


@record
class Mode:
    """Everything in which a module with `nzsl_version` differs from one without."""

    #: Whether a bare `vec3(...)` takes its type from its arguments, rather than being `f32`.
    infers_constructors: bool
    #: Whether a literal is an `i32` or an `f32` from the start.
    types_literals: bool
    #: The layout of a struct that names none and is in no other; `None` leaves it to the view.
    struct_layout: str | None
    #: Whether an interface field without `location` or `builtin` is numbered, rather than ignored.
    numbers_fields: bool
    #: Whether an array of N images takes N binding numbers, rather than one.
    spreads_arrays: bool


SL_MODE = Mode(False, False, None, True, False)
NZSL_1_0_MODE = Mode(True, True, "std140", False, True)
NZSL_1_1_MODE = Mode(True, False, "std140", False, True)


def _interned(owner: Type, kind: type[Type], *arguments: object) -> Any:
    """A type lives in the table of the one that it is made from, and so dies with it."""
    key = (kind, *arguments)
    return owner.derived.get(key) or owner.derived.setdefault(key, kind(*arguments))  # type: ignore[arg-type]


def vector(scalar: Scalar, size: int) -> Scalar | Vector:
    """The vector, or for a size of 1 the scalar itself."""
    if size == 1:
        return scalar
    found: Vector = scalar.derived.get(size) or scalar.derived.setdefault(size, Vector(scalar, size))
    return found


def matrix(scalar: Scalar, columns: int, rows: int) -> Matrix:
    found: Matrix = _interned(scalar, Matrix, scalar, columns, rows)
    return found


def array(element: Type, length: int) -> Array:
    found: Array = _interned(element, Array, element, length)
    return found


def atomic(element: Scalar) -> Atomic:
    found: Atomic = _interned(element, Atomic, element)
    return found


def image(
    kind: ImageKind,
    shape: Shape,
    is_depth: bool,
    component: Scalar,
    access: Access | None = None,
    format: str | None = None,
) -> Image:
    found: Image = _interned(component, Image, kind, shape, is_depth, component, access, format)
    return found


def view(space: str, content: Type, access: Access) -> View:
    found: View = _interned(content, View, space, content, access)
    return found


def stream(vertex: Type) -> Stream:
    found: Stream = _interned(vertex, Stream, vertex)
    return found


def with_scalar(shape: Type, scalar: Scalar) -> Type:
    """The scalar, vector or matrix of that shape, or array of them, with other components."""
    if isinstance(shape, Array):
        return array(with_scalar(shape.element, scalar), shape.length)
    return matrix(scalar, shape.columns, shape.rows) if isinstance(shape, Matrix) else vector(scalar, shape.size)


def innermost(type: Type) -> Type:
    """What is left of a type under all its arrays."""
    while isinstance(type, Array):
        type = type.element
    return type


VOID = Type("()")
#: Of the format of `debug_print`.
STRING = Type("string")
BOOL = Scalar("bool", "bool", 32)
I32 = Scalar("i32", "int", 32)
U32 = Scalar("u32", "uint", 32)
F16 = Scalar("f16", "float", 16)
F32 = Scalar("f32", "float", 32)
F64 = Scalar("f64", "float", 64)
INT_LITERAL = Scalar("{integer}", "int", 64, is_literal=True)
FLOAT_LITERAL = Scalar("{float}", "float", 64, is_literal=True)
SCALARS = [BOOL, I32, U32, F16, F32, F64]
SAMPLER_STATE = Sampler("sampler_state")
COMPARISON_STATE = Sampler("comparison_state")

#: The formats of storage images, and the type of their components.
IMAGE_FORMATS = {
    **dict.fromkeys(
        "rgba32f rgba16f r32f rgba8 rgba8_snorm rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 rg16 rg8 "
        "r16 r8 rgba16_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm".split(),
        F32,
    ),
    **dict.fromkeys("rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i r8i".split(), I32),
    **dict.fromkeys("rgba32ui rgba16ui rgba8ui r32ui rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui".split(), U32),
}

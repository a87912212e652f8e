"""The types of SL. They are interned, so `is` compares them. A type carries no buffer layout."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any, Final, Literal, TypeAlias

from shaderlang.ir.attribute_values import NO_ATTRIBUTES, Attributes
from shaderlang.ir.features import Feature
from shaderlang.source import Span

if TYPE_CHECKING:
    from shaderlang.ir.layout import Layout
    from shaderlang.ir.tree import Value

#: A value known to the compiler: a `bool`, `int` or `float`, or a tuple of components, columns, elements or fields.
Data: TypeAlias = Any
Kind = Literal["bool", "int", "uint", "float"]
Access = Literal["readonly", "readwrite", "writeonly"]
BufferSpace = Literal["uniform", "storage", "push_constant", "shader_record", "task_payload"]
BUFFER_SPACES: Final = ("uniform", "storage", "push_constant", "shader_record", "task_payload")

#: A parameter may also be a view of `shared` memory.
ViewSpace = Literal[BufferSpace, "workgroup"]

_LONGEST_NAME: Final = 200
#: The two words of a null pointer. It is compared by identity, which mypyc would not keep for a `tuple[int, int]`.
_NULL: Final[Data] = (0, 0)


class Repeated:
    """The data of an array whose elements are all the same, which may be far too many to spell out."""

    def __init__(self, element: Data, length: int) -> None:
        self.element = element
        self.length = length

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Data:
        return self.element

    def __iter__(self) -> Iterator[Data]:
        return repeat(self.element, self.length)


class _Type:
    """The facts that every member of `Type` has."""

    def __init__(self, name: str) -> None:
        # Generic arguments can double a name at each level.
        self.name = name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}...]"
        #: The number of components of a scalar or vector, else 0.
        self.size = 0
        #: Whether values of the type can be made, copied and kept in variables.
        self.is_plain = False
        #: Whether it is bound from outside and only ever named: images, samplers, views, streams and arrays of them.
        self.is_resource = False
        #: Whether it ends in a `dyn_array`.
        self.is_unsized = False
        self.has_atomics = False
        self.has_pointers = False
        #: Whether it holds an array whose length comes from specialisation constants.
        self.is_specialized = False
        #: Whether it is made of literals that have not met their context yet. None outlives the checker.
        self.is_literal = False
        #: How deeply other types nest in it.
        self.depth = 0
        #: How many types it takes to write it out in full.
        self.parts = 1
        #: All zeros. Compare with `is` to learn cheaply that a huge constant is zero.
        self.zero: Data = None
        #: What a variable starts at; `zero` itself unless some field says otherwise.
        self.default: Data = None
        #: The interned types that are made from this one, which so die with it.
        self.derived: dict[object, Any] = {}
        self.layouts: dict[str, Layout] = {}

    def __repr__(self) -> str:
        return self.name


class _WithoutScalar(_Type):
    """Any type but a scalar, vector or matrix. So `if type.scalar` tells those three apart, to mypy too."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.scalar: None = None


class Pseudo(_WithoutScalar):
    """A type that no variable can have: `VOID` and `STRING`."""


class Scalar(_Type):
    def __init__(
        self, name: str, kind: Kind, bits: int, feature: Feature | None = None, is_literal: bool = False
    ) -> None:
        super().__init__(name)
        self.scalar: Scalar = self
        self.size = 1
        self.is_plain = True
        self.is_literal = is_literal
        self.kind = kind
        self.bits = bits
        #: What a target must have to use the type.
        self.feature = feature
        self.is_float = kind == "float"
        self.is_integer = kind in ("int", "uint")
        self.is_number = kind != "bool"
        #: Whether it is an integer with a sign.
        self.is_signed = kind == "int"
        #: Of an integer: its range, and the number that has all its bits set. A literal spans `i64` and `u64`.
        self.least: int = -(1 << bits - 1) if self.is_signed else 0
        self.greatest: int = (0 if is_literal else self.least) + (1 << bits) - 1
        self.mask: int = (1 << bits) - 1
        self.zero = self.default = _ZEROS[kind]


_ZEROS: Final[dict[Kind, object]] = {"bool": False, "int": 0, "uint": 0, "float": 0.0}


class Enum(Scalar):
    """A set of named numbers. To every target it is a `u32`."""

    def __init__(self, name: str, members: dict[str, int], doc: str, member_docs: Sequence[str]) -> None:
        super().__init__(name, "uint", 32)
        self.is_integer = self.is_number = False
        self.members = members
        self.doc = doc
        #: In the order of `members`.
        self.member_docs = member_docs


class Vector(_Type):
    def __init__(self, scalar: Scalar, size: int) -> None:
        super().__init__(f"vec{size}[{scalar}]")
        self.scalar = self.element = scalar
        self.size = self.length = size
        self.is_plain = True
        self.is_literal = scalar.is_literal
        self.zero = self.default = (scalar.zero,) * size


class Matrix(_Type):
    def __init__(self, scalar: Scalar, columns: int, rows: int) -> None:
        super().__init__(f"mat{columns}[{scalar}]" if columns == rows else f"mat{columns}x{rows}[{scalar}]")
        self.scalar = scalar
        self.columns = self.length = columns
        self.rows = rows
        self.is_plain = True
        self.is_literal = scalar.is_literal
        self.element = vector(scalar, rows)
        self.zero = self.default = (self.element.zero,) * columns


class Array(_WithoutScalar):
    def __init__(self, element: Type, length: int, name: str = "") -> None:
        super().__init__(name or (f"array[{element}, {length}]" if length else f"dyn_array[{element}]"))
        self.element: Type = element
        #: 0 for a `dyn_array`.
        self.length = length
        self.is_plain = element.is_plain and length > 0
        self.is_resource = element.is_resource
        self.is_unsized = not length
        self.is_literal = element.is_literal
        self.has_atomics = element.has_atomics
        self.has_pointers = element.has_pointers
        self.is_specialized = element.is_specialized
        self.depth = element.depth + 1
        self.parts = element.parts + 1
        self.zero = Repeated(element.zero, length)
        self.default = self.zero if element.default is element.zero else Repeated(element.default, length)


class SpecializedArray(Array):
    """An array whose length the host may set. Its `length` is what the options' defaults give."""

    def __init__(self, element: Type, length: int, extent: Value, spelling: str) -> None:
        super().__init__(element, length, f"array[{element}, {spelling}]")
        #: The length as a `u32`, made of specialisation constants.
        self.extent = extent
        self.is_plain = False
        self.is_specialized = True


class BufferArray(Array):
    """The type of a variable that is declared as an array of buffers. Its elements are their contents."""

    def __init__(self, declared: Array, content: Type) -> None:
        super().__init__(content, declared.length, declared.name)
        #: The array of `View`s.
        self.declared = declared
        self.is_plain = False
        self.is_resource = True


def extent_of(type: Type) -> Value | None:
    """The length of an array, if that is made of specialisation constants."""
    declared = type.declared if isinstance(type, BufferArray) else type
    return declared.extent if isinstance(declared, SpecializedArray) else None


class Field:
    def __init__(
        self,
        name: str,
        type: Type,
        index: int,
        span: Span,
        default: Data = None,
        attributes: Attributes = NO_ATTRIBUTES,
    ) -> None:
        self.name = name
        self.type = type
        self.index = index
        self.span = span
        #: The default that was written for it, if any.
        self.default = default
        self.attributes = attributes

    def moved_to(self, index: int) -> Field:
        return Field(self.name, self.type, index, self.span, self.default, self.attributes)


class Struct(_WithoutScalar):
    """A nominal type: each declaration, and each use of a generic one with other arguments, is its own type."""

    def __init__(
        self,
        name: str,
        fields: Sequence[Field],
        span: Span,
        attributes: Attributes = NO_ATTRIBUTES,
        mode: Mode | None = None,
        doc: str = "",
        places_fields: bool = False,
    ) -> None:
        super().__init__(name)
        self.fields = fields
        self.by_name = {field.name: field for field in fields}
        self.span = span
        self.attributes = attributes
        self.mode = mode or SL_MODE
        self.doc = doc
        #: Whether some field has an `offset` that holds in buffers. Those of a vertex hold in its vertex buffer alone.
        self.places_fields = places_fields
        members = [field.type for field in fields]
        self.is_plain = all([member.is_plain for member in members])  # noqa: C419
        # A struct that holds resources is only ever the content of a `Block`.
        self.is_resource = not self.is_plain and any(member.is_resource for member in members)
        self.is_unsized = bool(members) and members[-1].is_unsized and not self.is_resource
        self.has_atomics = not self.is_plain and any(member.has_atomics for member in members)
        self.is_specialized = not self.is_plain and any(member.is_specialized for member in members)
        self.has_pointers = any([member.has_pointers for member in members])  # noqa: C419
        #: Whether it holds nothing but empty structs.
        self.is_empty: bool = self.is_plain and all(isinstance(each, Struct) and each.is_empty for each in members)
        self.depth = 1 + max([member.depth for member in members], default=0)
        self.parts = 1 + sum([member.parts for member in members])
        self.zero = self.default = tuple([member.zero for member in members])
        defaults = tuple([field.type.default if field.default is None else field.default for field in fields])
        if any(default is not zero for default, zero in zip(defaults, self.zero)):
            self.default = defaults


class Atomic(_WithoutScalar):
    def __init__(self, element: Scalar) -> None:
        super().__init__(f"atomic[{element}]")
        self.has_atomics = True
        self.zero = self.default = element.zero
        self.element = element


class Pointer(_WithoutScalar):
    """A buffer device address. Its data is two words, the low one first.

    It does not hold its target, which may be the struct that it is a field of. A place that it leads to has the type.
    """

    def __init__(self, target: str, access: Access, is_coherent: bool) -> None:
        words = [target, *["readonly"] * (access == "readonly"), *["coherent"] * is_coherent]
        super().__init__(f"ptr[{', '.join(words)}]")
        self.access = access
        self.is_coherent = is_coherent
        self.is_plain = self.has_pointers = True
        self.zero = self.default = _NULL


class RayQuery(_WithoutScalar):
    """`ray_query`, which lives in a local variable and is never copied."""


class Shape:
    """The geometry of an image."""

    def __init__(
        self,
        suffix: str,
        dimension: Literal["1D", "2D", "3D", "cube", "buffer", "attachment"],
        extents: int,
        is_arrayed: bool = False,
        is_multisampled: bool = False,
    ) -> None:
        #: As it stands in type names.
        self.suffix = suffix
        self.dimension = dimension
        #: How many numbers give the size of one layer.
        self.extents = extents
        self.is_arrayed = is_arrayed
        self.is_multisampled = is_multisampled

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
    Shape("2D_ms_array", "2D", 2, is_arrayed=True, is_multisampled=True),
    Shape("3D", "3D", 3),
    Shape("_cube", "cube", 2),
    Shape("_cube_array", "cube", 2, is_arrayed=True),
]

#: These have no sampler and no levels, and names of their own.
TEXEL_BUFFER: Final = Shape("texel_buffer", "buffer", 1)
ATTACHMENT: Final = Shape("input_attachment", "attachment", 2)
ATTACHMENT_MS: Final = Shape("input_attachment_ms", "attachment", 2, is_multisampled=True)

#: An image with its sampler, one that needs a sampler, or a storage image.
ImageKind = Literal["sampler", "sampled", "texture"]


def image_word(kind: ImageKind, shape: Shape, is_depth: bool) -> str:
    """The name of an image type, less its arguments."""
    if shape not in SHAPES:
        return f"{'storage_' * (kind == 'texture')}{shape.suffix}"
    return f"{'depth_' * is_depth}{kind}{shape.suffix}"


class _Resource(_WithoutScalar):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.is_resource = True


class Image(_Resource):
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
        super().__init__(f"{image_word(kind, shape, is_depth)}[{arguments}]")
        self.kind = kind
        self.shape = shape
        self.is_depth = is_depth
        self.component = component
        self.access = access
        self.format = format


class Sampler(_Resource):
    """`sampler_state` or `comparison_state`."""


class AccelerationStructure(_Resource):
    """`acceleration_structure`."""


def view_word(space: ViewSpace) -> str:
    return "shared" if space == "workgroup" else space


class View(_Resource):
    """`uniform[T]` and its kin, as written. A variable declared with one has the type `T`, in that space."""

    def __init__(self, space: ViewSpace, content: Type, access: Access) -> None:
        has_word = space == "storage" and access != "readwrite"
        super().__init__(f"{view_word(space)}[{content}{f', {access}' * has_word}]")
        self.space = space
        self.content: Type = content
        self.access = access


class Block(Struct):
    """`block[T]`: resources that travel together. The checker resolves each use of one to the variable of a part."""

    def __init__(self, content: Struct) -> None:
        fields = [
            Field(each.name, block(each.type), each.index, each.span, None, each.attributes)
            if isinstance(each.type, Struct) and (each.type.is_resource or each.type.is_empty)
            else each
            for each in content.fields
        ]
        super().__init__(f"block[{content}]", fields, content.span)
        self.content = content
        self.is_plain = False
        self.is_resource = True


class Stream(_Resource):
    def __init__(self, vertex: Type) -> None:
        super().__init__(f"stream[{vertex}]")
        self.vertex: Type = vertex


class MeshOutput(Struct):
    """What a mesh stage writes, as arrays. A shader names `vertices` and `primitives`, and sets indices by a method."""

    def __init__(self, vertex: Type, primitive: Type | None, span: Span) -> None:
        elements = {name: vector(U32, size) for name, size in MESH_PRIMITIVES.items()} | {"vertices": vertex}
        named = elements | ({"primitives": primitive} if primitive else {})
        fields = [Field(name, array(each, 0), index, span) for index, (name, each) in enumerate(named.items())]
        super().__init__(f"mesh_output[{vertex}{f', {primitive}' if primitive else ''}]", fields, span)
        self.vertex: Type = vertex
        self.primitive: Type | None = primitive
        #: The indices of primitives, by the word of `output`.
        self.indices = {name: self.by_name.pop(name) for name in MESH_PRIMITIVES}
        self.is_unsized = False
        self.is_resource = True


#: How many vertices make each primitive of a mesh stage.
MESH_PRIMITIVES: Final = {"points": 1, "lines": 2, "triangles": 3}

#: Every type. The union is short, since mypyc tests for each of its members wherever a field is read. So mypy cannot
#: tell that a reader has missed a kind of type: one that takes them one by one must end by raising.
Type: TypeAlias = Scalar | Vector | Matrix | _WithoutScalar
#: The types that have an `element` and a `length`.
Indexable: TypeAlias = Vector | Matrix | Array


class Mode:
    """Everything in which a module with `nzsl_version` differs from one without."""

    def __init__(
        self,
        infers_constructors: bool,
        types_literals: bool,
        wraps_elements: bool,
        struct_layout: str | None,
        numbers_fields: bool,
        spreads_arrays: bool,
    ) -> None:
        #: Whether a bare `vec3(...)` takes its type from its arguments, rather than being `f32`.
        self.infers_constructors = infers_constructors
        #: Whether a literal is an `i32` or an `f32` from the start.
        self.types_literals = types_literals
        #: Whether an array's constructor takes any integer literal of its elements' width, and keeps its bits.
        self.wraps_elements = wraps_elements
        #: The layout of a struct that names none and is in no other; `None` leaves it to the view.
        self.struct_layout = struct_layout
        #: Whether an interface field without `location` or `builtin` is numbered, rather than ignored.
        self.numbers_fields = numbers_fields
        #: Whether an array of N images takes N binding numbers, rather than one.
        self.spreads_arrays = spreads_arrays


SL_MODE = Mode(False, False, False, None, True, False)
NZSL_1_0_MODE = Mode(True, True, False, "std140", False, True)
NZSL_1_1_MODE = Mode(True, False, True, "std140", False, True)


def vector(scalar: Scalar, size: int) -> Scalar | Vector:
    """The vector, or for a size of 1 the scalar itself."""
    if size == 1:
        return scalar
    found: Vector = scalar.derived.get(size) or scalar.derived.setdefault(size, Vector(scalar, size))
    return found


def matrix(scalar: Scalar, columns: int, rows: int) -> Matrix:
    key = ("matrix", columns, rows)
    found: Matrix = scalar.derived.get(key) or scalar.derived.setdefault(key, Matrix(scalar, columns, rows))
    return found


def array(element: Type, length: int) -> Array:
    key = ("array", length)
    found: Array = element.derived.get(key) or element.derived.setdefault(key, Array(element, length))
    return found


def atomic(element: Scalar) -> Atomic:
    found: Atomic = element.derived.setdefault("atomic", Atomic(element))
    return found


def image(
    kind: ImageKind,
    shape: Shape,
    is_depth: bool,
    component: Scalar,
    access: Access | None = None,
    format: str | None = None,
) -> Image:
    key = (kind, shape, is_depth, access, format)
    found: Image = component.derived.setdefault(key, Image(kind, shape, is_depth, component, access, format))
    return found


def view(space: ViewSpace, content: Type, access: Access) -> View:
    found: View = content.derived.setdefault((space, access), View(space, content, access))
    return found


def block(content: Struct) -> Block:
    found: Block = content.derived.get("block") or content.derived.setdefault("block", Block(content))
    return found


def buffer_array(declared: Array, content: Type) -> BufferArray:
    found: BufferArray = declared.derived.setdefault("buffers", BufferArray(declared, content))
    return found


def stream(vertex: Type) -> Stream:
    found: Stream = vertex.derived.setdefault("stream", Stream(vertex))
    return found


def is_integer(type: Type) -> bool:
    """Whether it is an integer scalar of some width: no vector, no enum and no literal."""
    return isinstance(type, Scalar) and type.is_integer and not type.is_literal


def scalar_of(type: Type) -> Scalar:
    """The components of a type that the tree's invariants make a scalar, vector or matrix."""
    if type.scalar is None:
        raise TypeError(f"`{type}` has no components")
    return type.scalar


def indexable(type: Type) -> Indexable:
    """A type that the tree's invariants make a vector, matrix or array."""
    if not isinstance(type, (Vector, Matrix, Array)):
        raise TypeError(f"`{type}` has no elements")
    return type


def atomic_element(type: Type) -> Scalar:
    """What is held by a type that the tree's invariants make an atomic."""
    if not isinstance(type, Atomic):
        raise TypeError(f"`{type}` is no atomic")
    return type.element


def bit_width(type: Type) -> int:
    """The bits of a number or a vector of numbers, which `bitcast` keeps. 0 for any other type."""
    return type.size * type.scalar.bits if type.scalar and type.scalar.is_number else 0


def part_types(type: Type) -> list[Type]:
    """The type of each field, element, column or component. A long array repeats one object."""
    if isinstance(type, Struct):
        return [field.type for field in type.fields]
    if isinstance(type, Pointer):
        return [U32, U32]
    container = indexable(type)
    return [container.element] * container.length


def with_scalar(shape: Type, scalar: Scalar) -> Type:
    """The scalar, vector or matrix of that shape, or array of them, with other components."""
    if isinstance(shape, Array):
        return array(with_scalar(shape.element, scalar), shape.length)
    return matrix(scalar, shape.columns, shape.rows) if isinstance(shape, Matrix) else vector(scalar, shape.size)


def widened(type: Type) -> Type:
    """The vector of four that starts with a scalar or vector. No vector holds enums."""
    return vector(U32 if isinstance(type, Enum) else scalar_of(type), 4)


def without_sign(type: Type) -> Type:
    """The scalar or vector of unsigned integers that has this one's shape and width."""
    bits = scalar_of(type).bits
    return with_scalar(type, next(each for each in SCALARS if each.kind == "uint" and each.bits == bits))


def product_type(left: Type, right: Type) -> Type | None:
    """The type of a matrix times a matrix or a vector, or of a vector times a matrix. `None` if they do not fit."""
    if isinstance(left, Matrix) and isinstance(right, Matrix) and left.columns == right.rows:
        return matrix(left.scalar, right.columns, left.rows)
    if isinstance(left, Matrix) and isinstance(right, Vector) and left.columns == right.size:
        return left.element
    if isinstance(left, Vector) and isinstance(right, Matrix) and left.size == right.rows:
        return vector(left.scalar, right.columns)
    return None


def innermost(type: Type) -> Type:
    """What is left of a type under all its arrays."""
    while isinstance(type, Array):
        type = type.element
    return type


VOID: Final = Pseudo("()")
#: Of the format of `debug_print`.
STRING: Final = Pseudo("string")
INT_LITERAL: Final = Scalar("{integer}", "int", 64, is_literal=True)
FLOAT_LITERAL: Final = Scalar("{float}", "float", 64, is_literal=True)

#: The scalar types that a shader can name.
SCALARS: Final[list[Scalar]] = []


def _scalar(name: str, kind: Kind, bits: int, feature: Feature | None = None) -> Scalar:
    SCALARS.append(Scalar(name, kind, bits, feature))
    return SCALARS[-1]


BOOL: Final = _scalar("bool", "bool", 32)
I32: Final = _scalar("i32", "int", 32)
U32: Final = _scalar("u32", "uint", 32)
I8: Final = _scalar("i8", "int", 8, Feature.INT8)
U8: Final = _scalar("u8", "uint", 8, Feature.INT8)
I16: Final = _scalar("i16", "int", 16, Feature.INT16)
U16: Final = _scalar("u16", "uint", 16, Feature.INT16)
I64: Final = _scalar("i64", "int", 64, Feature.INT64)
U64: Final = _scalar("u64", "uint", 64, Feature.INT64)
F16: Final = _scalar("f16", "float", 16, Feature.F16)
F32: Final = _scalar("f32", "float", 32)
F64: Final = _scalar("f64", "float", 64, Feature.F64)

SAMPLER_STATE = Sampler("sampler_state")
COMPARISON_STATE = Sampler("comparison_state")
ACCELERATION_STRUCTURE: Final = AccelerationStructure("acceleration_structure")
RAY_QUERY: Final = RayQuery("ray_query")

#: What an `atomic` may hold, and what a target must have for that.
ATOMIC_SCALARS: Final = {
    I32: None,
    U32: None,
    I64: Feature.INT64_ATOMICS,
    U64: Feature.INT64_ATOMICS,
    F32: Feature.FLOAT_ATOMICS,
}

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

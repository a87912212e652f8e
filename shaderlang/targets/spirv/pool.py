"""The types, constants and variables that functions share. Each is made once, for any number of modules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import assert_never

from shaderlang import limits
from shaderlang.ir import types
from shaderlang.ir.attributes import CONSTANT_ID
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.layout import Layout
from shaderlang.ir.tree import Signature, Variable
from shaderlang.ir.types import (
    BOOL,
    F16,
    F32,
    F64,
    I32,
    U32,
    VOID,
    Array,
    Atomic,
    Data,
    Enum,
    Image,
    Matrix,
    Pseudo,
    Sampler,
    Scalar,
    Stream,
    Struct,
    Type,
    Vector,
    View,
    part_types,
    scalar_of,
)
from shaderlang.source import Source
from shaderlang.targets.spirv.instructions import Global, TooLarge, Word, encode, string
from shaderlang.targets.spirv.spec import (
    IMAGE_FORMATS,
    Capability,
    Decoration,
    Dim,
    ImageFormat,
    Op,
    StorageClass,
    StorageClassSince,
)

GLSL_SET = "GLSL.std.450"

#: Every scalar type that the target spells, with the capabilities that it takes.
SCALAR_CAPABILITIES: dict[Scalar, tuple[int, ...]] = {
    BOOL: (),
    I32: (),
    U32: (),
    F16: (Capability.Float16,),
    F32: (),
    F64: (Capability.Float64,),
}

_STORAGE_CLASSES = {
    "function": StorageClass.Function,
    "private": StorageClass.Private,
    "workgroup": StorageClass.Workgroup,
    "uniform": StorageClass.Uniform,
    "storage": StorageClass.StorageBuffer,
    "push_constant": StorageClass.PushConstant,
    "handle": StorageClass.UniformConstant,
    "input": StorageClass.Input,
    "output": StorageClass.Output,
}
#: By the space of a variable and the width of a number in it that is narrower than a word.
_NARROW_ACCESS = {
    "uniform": {16: Capability.UniformAndStorageBuffer16BitAccess},
    "storage": {16: Capability.StorageBuffer16BitAccess},
    "push_constant": {16: Capability.StoragePushConstant16},
    "input": {16: Capability.StorageInputOutput16},
    "output": {16: Capability.StorageInputOutput16},
}
_DIMENSIONS = {"1D": Dim.Dim1D, "2D": Dim.Dim2D, "3D": Dim.Dim3D, "cube": Dim.Cube}
#: The `Sampled` operand of an image type.
_FOR_SAMPLING, _FOR_STORAGE = 1, 2
_LONGEST_NAME = 1024


def name_words(target: Word, name: str) -> list[Word]:
    return encode(Op.Name, target, *string(name[:_LONGEST_NAME]))


class Pool:
    def __init__(self, version: int, debug: bool) -> None:
        self.version = version
        self.debug = debug
        self._shared: dict[tuple[object, ...], Global] = {}
        self._types: dict[Type | Layout, Global] = {}
        self._variables: dict[Variable, Global] = {}
        self._functions: dict[Signature, Global] = {}
        #: By its `OpString`, each file that debug information names.
        self.sources: dict[Global, Source] = {}
        self.void = self.shared(Op.TypeVoid, None)
        self.glsl = self.shared(Op.ExtInstImport, None, *string(GLSL_SET))

    def shared(self, op: int, type: Global | None, *operands: Word, needs: Iterable[int] = ()) -> Global:
        key = (op, type, *operands)
        return self._shared.get(key) or self._shared.setdefault(key, Global(op, type, operands, needs))

    # Types

    def type(self, type: Type) -> Global:
        return self._types.get(type) or self._types.setdefault(type, self._value_type(type))

    def pointer(self, storage: int, pointee: Global) -> Global:
        return self.shared(Op.TypePointer, None, storage, pointee)

    def _value_type(self, type: Type) -> Global:
        if isinstance(type, Scalar):
            op, *operands = scalar_declaration(type)
            return self.shared(op, None, *operands, needs=SCALAR_CAPABILITIES[U32 if isinstance(type, Enum) else type])
        if isinstance(type, (Vector, Matrix)):
            return self.shared(
                Op.TypeVector if type.size else Op.TypeMatrix, None, self.type(type.element), type.length
            )
        if isinstance(type, Array) and type.length:
            return self.shared(Op.TypeArray, None, self.type(type.element), self.constant(U32, type.length))
        if isinstance(type, Array):
            return self.shared(
                Op.TypeRuntimeArray, None, self.type(type.element), needs=[Capability.RuntimeDescriptorArray]
            )
        if isinstance(type, Struct):
            # Mesa refuses a function that gives a struct without members. Such a value is only ever a null constant.
            members = [field.type for field in type.fields] or [U32]
            return self._named(Global(Op.TypeStruct, None, [self.type(member) for member in members]), type)
        if isinstance(type, Atomic):
            return self.type(type.element)
        if isinstance(type, Image):
            return self.sampled_image(type) if type.kind == "sampler" else self.image(type)
        if isinstance(type, Sampler):
            return self.shared(Op.TypeSampler, None)
        if type is VOID:
            return self.void
        if isinstance(type, (Pseudo, View, Stream)):
            raise TypeError(f"no value has the type `{type}`")
        assert_never(type)

    def image(self, image: Image) -> Global:
        shape, is_storage = image.shape, image.kind == "texture"
        needs = []
        if shape.dimension == "1D":
            needs.append(Capability.Image1D if is_storage else Capability.Sampled1D)
        if shape.dimension == "cube" and shape.is_arrayed:
            needs.append(Capability.ImageCubeArray if is_storage else Capability.SampledCubeArray)
        format = ImageFormat.Unknown
        if image.format:
            format, capability = IMAGE_FORMATS[image.format]
            needs.append(capability)
        flags = map(int, (image.is_depth, shape.is_arrayed, shape.is_multisampled))
        component, use = self.type(image.component), _FOR_STORAGE if is_storage else _FOR_SAMPLING
        return self.shared(
            Op.TypeImage, None, component, _DIMENSIONS[shape.dimension], *flags, use, format, needs=needs
        )

    def sampled_image(self, image: Image) -> Global:
        return self.shared(Op.TypeSampledImage, None, self.image(image))

    def _named(self, made: Global, struct: Struct) -> Global:
        if self.debug:
            made.names += name_words(made, struct.name)
            for field in struct.fields:
                made.names += encode(Op.MemberName, made, field.index, *string(field.name[:_LONGEST_NAME]))
        return made

    def stored_type(self, layout: Layout) -> Global:
        """The type that a value has in a buffer: with its offsets and strides, and `u32` for `bool`."""
        type = layout.type
        if not isinstance(type, (Array, Struct)):
            return self.type(types.with_scalar(type, U32) if type.scalar is BOOL else type)
        if layout not in self._types:
            if isinstance(type, Struct):
                made = self._named(self._stored_struct(layout.members, layout.offsets), type)
            else:
                element = self.stored_type(layout.members[0])
                length = [self.constant(U32, type.length)] if type.length else []
                made = Global(Op.TypeArray if length else Op.TypeRuntimeArray, None, [element, *length])
                made.annotations += encode(Op.Decorate, made, Decoration.ArrayStride, layout.stride)
            self._types[layout] = made
        return self._types[layout]

    def _stored_struct(self, members: Sequence[Layout], offsets: Sequence[int]) -> Global:
        made = Global(Op.TypeStruct, None, [self.stored_type(member) for member in members])
        for index, (member, offset) in enumerate(zip(members, offsets)):
            made.annotations += encode(Op.MemberDecorate, made, index, Decoration.Offset, offset)
            while isinstance(member.type, Array):
                member = member.members[0]
            if isinstance(member.type, Matrix):
                made.annotations += encode(Op.MemberDecorate, made, index, Decoration.ColMajor)
                made.annotations += encode(Op.MemberDecorate, made, index, Decoration.MatrixStride, member.stride)
        return made

    # Constants

    def constant(self, type: Type, data: Data) -> Global:
        spirv_type = self.type(type)
        if isinstance(type, Scalar):
            if type is BOOL:
                return self.shared(Op.ConstantTrue if data else Op.ConstantFalse, spirv_type)
            return self.shared(Op.Constant, spirv_type, *literal(type, data))
        if data is type.zero and not type.scalar:
            return self.null(spirv_type)
        if len(data) > limits.ARRAY_ELEMENTS:
            raise TooLarge
        # Nested defaults share their data, and would otherwise be walked once for each way down to them.
        if data is type.default and (known := self._shared.get((type,))):
            return known
        parts = [self.constant(part_type, part) for part_type, part in zip(part_types(type), data)]
        made = self.shared(Op.ConstantComposite, spirv_type, *parts)
        return self._shared.setdefault((type,), made) if data is type.default else made

    def null(self, type: Global) -> Global:
        return self.shared(Op.ConstantNull, type)

    def unsigned(self, number: int) -> Global:
        return self.shared(Op.Constant, self.type(U32), number)

    # Variables and functions

    def storage_class(self, variable: Variable) -> int:
        is_old_style = variable.space == "storage" and self.version < StorageClassSince.StorageBuffer
        return StorageClass.Uniform if is_old_style else _STORAGE_CLASSES[variable.space]

    def variable(self, variable: Variable) -> Global:
        """The declaration of a global, without its set, binding or location, which belong to the program."""
        if variable not in self._variables:
            made = self._specialization(variable) if variable.space == "specialization" else self._variable(variable)
            made.names += name_words(made, variable.name) if self.debug else []
            self._variables[variable] = made
        return self._variables[variable]

    def _specialization(self, variable: Variable) -> Global:
        type = scalar_of(variable.type)
        if type is BOOL:
            made = Global(Op.SpecConstantTrue if variable.initial else Op.SpecConstantFalse, self.type(type), [])
        else:
            made = Global(Op.SpecConstant, self.type(type), literal(type, variable.initial))
        made.annotations += encode(Op.Decorate, made, Decoration.SpecId, variable.attributes[CONSTANT_ID])
        return made

    def _variable(self, variable: Variable) -> Global:
        storage = self.storage_class(variable)
        pointee = self._block(variable, variable.layout) if variable.layout else self.type(variable.type)
        initial = [self.constant(variable.type, variable.initial)] if variable.space == "private" else []
        needs = []
        if variable.space in _NARROW_ACCESS:
            widths = [each.operands[0] for each in pointee.closure if each.op in (Op.TypeInt, Op.TypeFloat)]
            needs = [_NARROW_ACCESS[variable.space][bits] for bits in widths if bits < 32]
        made = Global(Op.Variable, self.pointer(storage, pointee), [storage, *initial], needs)
        access = variable.host_access
        if access in ("readonly", "writeonly"):
            made.annotations += encode(
                Op.Decorate, made, Decoration.NonWritable if access == "readonly" else Decoration.NonReadable
            )
        return made

    def _block(self, variable: Variable, layout: Layout) -> Global:
        """The block type of a buffer: a struct of its own, which wraps the content if that is no struct."""
        if isinstance(layout.type, Struct):
            made = self._named(self._stored_struct(layout.members, layout.offsets), layout.type)
        else:
            made = self._stored_struct([layout], [0])
        is_old_style = variable.space == "storage" and self.version < StorageClassSince.StorageBuffer
        made.annotations += encode(Op.Decorate, made, Decoration.BufferBlock if is_old_style else Decoration.Block)
        return made

    def function(self, signature: Signature) -> Global:
        """Stands for the function's id. Its code declares it, so this declares nothing."""
        if signature not in self._functions:
            made = self._functions[signature] = Global(Op.Function, None, [])
            made.words = []
            made.names += name_words(made, signature.name) if self.debug else []
        return self._functions[signature]

    def file(self, source: Source) -> Global:
        key = (Op.String, source)
        if key not in self._shared:
            made = self._shared[key] = Global(Op.String, None, string(source.name[:_LONGEST_NAME]))
            self.sources[made] = source
        return self._shared[key]


def scalar_declaration(scalar: Scalar) -> tuple[int, ...]:
    """The opcode and operands that declare a scalar type."""
    if scalar is BOOL:
        return (Op.TypeBool,)
    return (Op.TypeFloat, scalar.bits) if scalar.is_float else (Op.TypeInt, scalar.bits, int(scalar.is_signed))


def literal(scalar: Scalar, number: Data) -> list[int]:
    """The words of a number, the low one first. A negative integer that is narrower than a word is sign-extended."""
    bits = int.from_bytes(arithmetic.to_bytes(scalar, [number]), "little") if scalar.is_float else number
    return [bits & 0xFFFFFFFF] if scalar.bits <= 32 else [bits & 0xFFFFFFFF, bits >> 32 & 0xFFFFFFFF]

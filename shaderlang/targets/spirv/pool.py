"""The types, constants and variables that functions share. Each is made once, for any number of modules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from shaderlang import limits
from shaderlang.ir import types
from shaderlang.ir.attributes import ALIASED, ATTACHMENT_INDEX, CONSTANT_ID, MEDIUMP
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.layout import Layout
from shaderlang.ir.tree import Signature, Variable
from shaderlang.ir.types import (
    BOOL,
    F16,
    F32,
    F64,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    VOID,
    AccelerationStructure,
    Array,
    Atomic,
    BufferArray,
    Data,
    Enum,
    Field,
    Image,
    Matrix,
    Pointer,
    RayQuery,
    Sampler,
    Scalar,
    SpecializedArray,
    Struct,
    Type,
    Vector,
    part_types,
    scalar_of,
)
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
DEBUG_INFO_SET = "NonSemantic.Shader.DebugInfo.100"

#: Every scalar type that the target spells, with the capabilities that computing with it takes.
SCALAR_CAPABILITIES: dict[Scalar, tuple[int, ...]] = {
    BOOL: (),
    I32: (),
    U32: (),
    I64: (Capability.Int64,),
    U64: (Capability.Int64,),
    **dict.fromkeys([I8, U8], (Capability.Int8,)),
    **dict.fromkeys([I16, U16], (Capability.Int16,)),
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
    "shader_record": StorageClass.ShaderRecordBufferKHR,
    "task_payload": StorageClass.TaskPayloadWorkgroupEXT,
    "device": StorageClass.PhysicalStorageBuffer,
    "ray_payload": StorageClass.IncomingRayPayloadKHR,
    "callable_data": StorageClass.IncomingCallableDataKHR,
    "hit_attribute": StorageClass.HitAttributeKHR,
}
_DIMENSIONS = {
    "1D": Dim.Dim1D,
    "2D": Dim.Dim2D,
    "3D": Dim.Dim3D,
    "cube": Dim.Cube,
    "buffer": Dim.Buffer,
    "attachment": Dim.SubpassData,
}
#: The `Sampled` operand of an image type.
_FOR_SAMPLING, _FOR_STORAGE = 1, 2
LONGEST_NAME = 1024


def name_words(target: Word, name: str) -> list[Word]:
    return encode(Op.Name, target, *string(name[:LONGEST_NAME]))


class Pool:
    def __init__(self, version: int, debug: bool) -> None:
        self.version = version
        self.debug = debug
        self._shared: dict[tuple[object, ...], Global] = {}
        self._types: dict[Type | Layout, Global] = {}
        self._scalars: dict[tuple[Scalar, Data], Global] = {}
        #: Arrays and structs, by the identity of their data. Holding the data keeps that unique.
        self._aggregates: dict[tuple[Type, int], tuple[Global, Data]] = {}
        self._variables: dict[Variable, Global] = {}
        self._blocks: dict[Variable, Global] = {}
        self._device_pointers: dict[tuple[Layout, bool], Global] = {}
        #: The block that each pointer without `coherent` leads to.
        self.incoherent: set[Global] = set()
        #: The types of fewer than 32 bits so far, with the capability to compute with each. See `narrow`.
        self.narrow: dict[Global, int] = {}
        #: Whether any variable or field so far is `mediump`, so that a load need not look.
        self.has_mediump = False
        self._functions: dict[Signature, Global] = {}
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
            needs = SCALAR_CAPABILITIES[U32 if isinstance(type, Enum) else type]
            made = self.shared(op, None, *operands, needs=needs if type.bits >= 32 else ())
            self.narrow |= {made: needs[0]} if type.bits < 32 else {}
            return made
        if isinstance(type, (Vector, Matrix)):
            return self.shared(
                Op.TypeVector if type.size else Op.TypeMatrix, None, self.type(type.element), type.length
            )
        if isinstance(type, Array) and type.length:
            return self.shared(Op.TypeArray, None, self.type(type.element), self._length(type))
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
        if isinstance(type, Pointer):
            # It is one of SPIR-V's pointers only where it is followed. So no type refers to itself, or to `u64`.
            return self.type(types.vector(U32, 2))
        if isinstance(type, AccelerationStructure):
            return self.shared(Op.TypeAccelerationStructureKHR, None)
        if isinstance(type, RayQuery):
            return self.shared(Op.TypeRayQueryKHR, None, needs=[Capability.RayQueryKHR])
        if type is VOID:
            return self.void
        raise TypeError(f"no value has the type `{type}`")

    def _length(self, type: Array) -> Global:
        if not isinstance(type, SpecializedArray):
            return self.unsigned(type.length)
        from shaderlang.targets.spirv.specialization import specialized

        return specialized(self, type.extent)

    def image(self, image: Image) -> Global:
        shape, is_storage = image.shape, image.kind == "texture"
        needs = []
        if shape.dimension == "1D":
            needs.append(Capability.Image1D if is_storage else Capability.Sampled1D)
        if shape.dimension == "cube" and shape.is_arrayed:
            needs.append(Capability.ImageCubeArray if is_storage else Capability.SampledCubeArray)
        if shape.dimension == "buffer":
            needs.append(Capability.ImageBuffer if is_storage else Capability.SampledBuffer)
        if is_storage and shape.is_multisampled:
            needs += [Capability.StorageImageMultisample, *[Capability.ImageMSArray] * shape.is_arrayed]
        if shape.dimension == "attachment":
            needs.append(Capability.InputAttachment)
            is_storage = True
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
        for field in struct.fields:
            if field.attributes.spans and self._relaxes(field):
                made.annotations += encode(Op.MemberDecorate, made, field.index, Decoration.RelaxedPrecision)
        if self.debug:
            made.names += name_words(made, struct.name)
            for field in struct.fields:
                made.names += encode(Op.MemberName, made, field.index, *string(field.name[:LONGEST_NAME]))
        return made

    def _relaxes(self, declared: Variable | Field) -> bool:
        self.has_mediump |= (is_marked := MEDIUMP in declared.attributes)
        return is_marked and can_relax(declared.type)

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
                length = [self._length(type)] if type.length else []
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
                made.annotations += encode(
                    Op.MemberDecorate, made, index, Decoration.RowMajor if member.is_row_major else Decoration.ColMajor
                )
                made.annotations += encode(Op.MemberDecorate, made, index, Decoration.MatrixStride, member.stride)
        return made

    # Constants

    def constant(self, type: Type, data: Data) -> Global:
        if isinstance(type, Scalar):
            # The two zeros of a float are equal, but spelled apart.
            scalar = (type, data or str(data))
            return self._scalars.get(scalar) or self._scalars.setdefault(scalar, self._scalar(type, data))
        if type.scalar:
            return self._composite(type, data)
        if data is type.zero:
            return self.null(self.type(type))
        # All uses of a table share its data, as nested defaults do, and it is walked only for the first.
        key = (type, id(data))
        if key not in self._aggregates:
            self._aggregates[key] = self._composite(type, data), data
        return self._aggregates[key][0]

    def in_rows(self, type: Array, data: Data) -> Global:
        """A flat table as an array of arrays. Copies of its first element fill the last row."""
        key, width = (type, id(data)), types.indexable(type.element).length
        if key not in self._aggregates:
            flat = [*data, *[data[0]] * (type.length * width - len(data))]
            rows = tuple([tuple(flat[start : start + width]) for start in range(0, len(flat), width)])
            self._aggregates[key] = self._composite(type, rows), data
        return self._aggregates[key][0]

    def _scalar(self, type: Scalar, number: Data) -> Global:
        if type is BOOL:
            return self.shared(Op.ConstantTrue if number else Op.ConstantFalse, self.type(type))
        return self.shared(Op.Constant, self.type(type), *literal(type, number))

    def _composite(self, type: Type, data: Data) -> Global:
        if len(data) > limits.ARRAY_ELEMENTS:
            raise TooLarge
        parts = [self.constant(part_type, part) for part_type, part in zip(part_types(type), data)]
        return self.shared(Op.ConstantComposite, self.type(type), *parts)

    def null(self, type: Global) -> Global:
        return self.shared(Op.ConstantNull, type)

    def unsigned(self, number: int) -> Global:
        return self.constant(U32, number)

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
        pointee = self._buffer(variable, variable.layout) if variable.layout else self.type(variable.type)
        initial = [self.constant(variable.type, variable.initial)] if variable.space == "private" else []
        made = Global(Op.Variable, self.pointer(storage, pointee), [storage, *initial])
        written = variable.attributes
        if ALIASED in written and variable.host_access:
            made.annotations += encode(Op.Decorate, made, Decoration.Aliased)
        if ATTACHMENT_INDEX in written:
            made.annotations += encode(Op.Decorate, made, Decoration.InputAttachmentIndex, written[ATTACHMENT_INDEX])
        if self._relaxes(variable):
            made.annotations += encode(Op.Decorate, made, Decoration.RelaxedPrecision)
        access = variable.host_access
        if access in ("readonly", "writeonly"):
            made.annotations += encode(
                Op.Decorate, made, Decoration.NonWritable if access == "readonly" else Decoration.NonReadable
            )
        return made

    def _buffer(self, variable: Variable, layout: Layout) -> Global:
        type = variable.type
        if not isinstance(type, BufferArray):
            return self._block(layout, self._block_decoration(variable))
        if type.length:
            return self.shared(Op.TypeArray, None, self.block_of(variable), self._length(type.declared))
        return self.shared(
            Op.TypeRuntimeArray, None, self.block_of(variable), needs=[Capability.RuntimeDescriptorArray]
        )

    def _block_decoration(self, variable: Variable) -> int:
        is_old_style = variable.space == "storage" and self.storage_class(variable) == StorageClass.Uniform
        return Decoration.BufferBlock if is_old_style else Decoration.Block

    def block_of(self, buffers: Variable) -> Global:
        """The type of each element of an array of buffers."""
        assert buffers.layout
        if buffers not in self._blocks:
            self._blocks[buffers] = self._block(buffers.layout, self._block_decoration(buffers))
        return self._blocks[buffers]

    def device_pointer(self, layout: Layout, is_coherent: bool) -> Global:
        """The type that an address is cast to where it is followed."""
        if (layout, is_coherent) not in self._device_pointers:
            block, storage = self._block(layout, Decoration.Block), StorageClass.PhysicalStorageBuffer
            if is_coherent:
                block.annotations += coherent_members(block)
            else:
                self.incoherent.add(block)
            made = self._device_pointers[layout, is_coherent] = Global(Op.TypePointer, None, [storage, block])
            # Without this, the validator takes the cast for arithmetic on any narrow numbers in the block.
            made.words[:0] = encode(Op.TypeForwardPointer, made, storage)
        return self._device_pointers[layout, is_coherent]

    def _block(self, layout: Layout, decoration: int) -> Global:
        """The block type of a buffer: a struct of its own, which wraps the content if that is no struct."""
        if isinstance(layout.type, Struct):
            made = self._named(self._stored_struct(layout.members, layout.offsets), layout.type)
        else:
            made = self._stored_struct([layout], [0])
        made.annotations += encode(Op.Decorate, made, decoration)
        return made

    def exchange(self, storage: int, type: Type) -> Global:
        """The variable through which a ray stage hands a value of that type to another."""
        return self.shared(Op.Variable, self.pointer(storage, self.type(type)), storage)

    def function(self, signature: Signature) -> Global:
        """Stands for the function's id. Its code declares it, so this declares nothing."""
        if signature not in self._functions:
            made = self._functions[signature] = Global(Op.Function, None, [])
            made.words = []
            made.names += name_words(made, signature.name) if self.debug else []
        return self._functions[signature]


def coherent_members(block: Global) -> list[Word]:
    members = range(len(block.operands))
    return [word for index in members for word in encode(Op.MemberDecorate, block, index, Decoration.Coherent)]


def can_relax(type: Type) -> bool:
    """Whether `RelaxedPrecision` means anything for it."""
    inner = types.innermost(type)
    return isinstance(inner, Image) or inner.scalar in (F32, I32, U32)


def scalar_declaration(scalar: Scalar) -> tuple[int, ...]:
    """The opcode and operands that declare a scalar type."""
    if scalar is BOOL:
        return (Op.TypeBool,)
    return (Op.TypeFloat, scalar.bits) if scalar.is_float else (Op.TypeInt, scalar.bits, int(scalar.is_signed))


def literal(scalar: Scalar, number: Data) -> list[int]:
    """The words of a number, the low one first. A negative integer that is narrower than a word is sign-extended."""
    bits = int.from_bytes(arithmetic.to_bytes(scalar, [number]), "little") if scalar.is_float else number
    return [bits & 0xFFFFFFFF] if scalar.bits <= 32 else [bits & 0xFFFFFFFF, bits >> 32 & 0xFFFFFFFF]

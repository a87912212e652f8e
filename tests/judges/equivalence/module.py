"""Reads the declarations of a SPIR-V module with one entry point. Enumerants have the names of Khronos's grammar."""

import functools
import hashlib
import json
import struct
from collections import defaultdict
from typing import NamedTuple

import attrs
import numpy as np

from ..installation import installed
from ..spirv import HEADER_WORDS, entry_points

#: Instructions of a function that take a variable, and where it is among their operands.
POINTER_OPERANDS = {
    **dict.fromkeys(["OpLoad", "OpAccessChain", "OpInBoundsAccessChain", "OpArrayLength"], slice(2, 3)),
    **dict.fromkeys(["OpImageTexelPointer", "OpCopyObject", "OpAtomicLoad"], slice(2, 3)),
    **dict.fromkeys(["OpStore", "OpAtomicStore"], slice(0, 1)),
    "OpCopyMemory": slice(0, 2),
    "OpFunctionCall": slice(2, None),
    "OpExtInst": slice(4, None),
    "OpTraceRayKHR": slice(10, 11),
    "OpExecuteCallableKHR": slice(1, 2),
    "OpEmitMeshTasksEXT": slice(3, 4),
}
#: Instructions that may give a device address, other than that of a part of something.
ADDRESS_SOURCES = {
    *("OpLoad", "OpConvertUToPtr", "OpBitcast", "OpCompositeExtract"),
    *("OpFunctionCall", "OpFunctionParameter", "OpPhi", "OpSelect"),
}


@functools.cache
def _grammar():
    grammar = json.loads(installed("include/spirv/unified1/spirv.core.grammar.json").read_bytes())
    names = {
        kind["kind"]: {each["value"]: each["enumerant"] for each in kind.get("enumerants", ())}
        for kind in grammar["operand_kinds"]
    }
    return names | {"Op": {each["opcode"]: each["opname"] for each in grammar["instructions"]}}


def name_of(kind, value):
    """`name_of("BuiltIn", 0)` is "Position"."""
    return _grammar()[kind][value]


@attrs.define(eq=False)
class Type:
    """`kind` is the instruction's name without `OpType`."""

    id: int
    kind: str
    decorations: dict
    name: str = ""
    dtype: np.dtype | None = None  # of a scalar, or of a vector's components
    element: "Type | None" = None  # also a matrix's column, a pointer's target, and an image's sampled type
    count: int | None = None
    members: "list[Member]" = attrs.Factory(list)
    storage: str = ""
    image: "ImageTraits | None" = None

    @property
    def is_array(self):
        return self.kind in ("Array", "RuntimeArray")

    @property
    def spelling(self):
        """Of a scalar or a vector: "float32x3"."""
        return f"{self.dtype}x{self.count}" if self.kind == "Vector" else str(self.dtype)


class Member(NamedTuple):
    type: Type
    decorations: dict
    name: str


class ImageTraits(NamedTuple):
    dim: str
    is_depth: bool
    is_arrayed: bool
    is_multisampled: bool
    is_storage: bool
    format: str


class Constant(NamedTuple):
    """`value` is a number, or a tuple of constants. It is `None` where it is computed from specialisation constants."""

    type: Type
    value: object
    decorations: dict


class Variable(NamedTuple):
    id: int
    name: str
    storage: str
    type: Type
    decorations: dict


def instructions(code):
    """The name, the operands, and the index of the first operand's word, of each instruction."""
    words = struct.unpack(f"<{len(code) // 4}I", code)
    names = _grammar()["Op"]
    at = HEADER_WORDS
    while at < len(words):
        end = at + max(1, words[at] >> 16)
        yield names[words[at] & 0xFFFF], words[at + 1 : end], at + 1
        at = end


def _string(words):
    return struct.pack(f"<{len(words)}I", *words).partition(b"\0")[0].decode(errors="replace")


class Module:
    """Decorations are mappings from a name to the first operand, or to `True` if there is none."""

    def __init__(self, code):
        self.code = code
        ((self.stage, self.entry),) = entry_points(code)
        self.capabilities = set()
        self.modes = {}
        self.types = {}
        self.constants = {}
        self.variables = []
        #: The types that the code reaches into by a device address.
        self.pointees = set()
        self._addresses = {}
        self._names = defaultdict(str)
        self._decorations = defaultdict(dict)
        self._uses = defaultdict(set)  # by function: ids, and (variable, member) for an access to one member
        for name, operands, _ in instructions(code):
            self._read(name, operands)
        self._used = self._reached_from(self._main)

    def __repr__(self):
        return f"Module({hashlib.sha256(self.code).hexdigest()})"

    def uses(self, variable, member=None):
        """Whether the entry point, or a function that it calls, names the variable, or that member of it."""
        if member is None:
            return variable.id in self._used
        return (variable.id, member) in self._used or (variable.id, None) in self._used

    def _reached_from(self, function):
        found, waiting = set(), [function]
        while waiting:
            new = self._uses[waiting.pop()] - found
            found |= new
            waiting += new & self._uses.keys()
        return found

    def _read(self, name, operands):
        match name, *operands:
            case "OpCapability", capability:
                self.capabilities.add(name_of("Capability", capability))
            case "OpEntryPoint", _, function, *_:
                self._main = function
            case (("OpExecutionMode" | "OpExecutionModeId"), _, mode, *values):
                self.modes[name_of("ExecutionMode", mode)] = tuple(values)
            case "OpName", target, *text:
                self._names[target] = _string(text)
            case "OpMemberName", target, index, *text:
                self._names[target, index] = _string(text)
            case "OpDecorate", target, decoration, *values:
                self._decorations[target][name_of("Decoration", decoration)] = values[0] if values else True
            case "OpMemberDecorate", target, index, decoration, *values:
                self._decorations[target, index][name_of("Decoration", decoration)] = values[0] if values else True
            case "OpTypeForwardPointer", result, _:
                self.types[result] = Type(result, "Pointer", self._decorations[result])
            case "OpVariable", pointer, result, storage, *_ if name_of("StorageClass", storage) != "Function":
                type = self.types[pointer]
                self.variables.append(
                    Variable(result, self._names[result], type.storage, type.element, self._decorations[result])
                )
            case "OpFunction", _, result, *_:
                self._current = self._uses[result]
            case _, type, result, *_ if name in ADDRESS_SOURCES and self.types[type].storage == "PhysicalStorageBuffer":
                self._addresses[result] = self.types[type].element
                if name == "OpLoad":
                    self._read_use(name, operands)
            case _ if name.startswith("OpType"):
                self._read_type(name.removeprefix("OpType"), *operands)
            case _ if name.startswith(("OpConstant", "OpSpecConstant")):
                self._read_constant(name, *operands)
            case _ if self._uses and (name in POINTER_OPERANDS or name.startswith("OpAtomic")):
                self._read_use(name, operands)

    def _read_use(self, name, operands):
        pointers = operands[POINTER_OPERANDS.get(name, slice(2, 3))]
        self._current.update(pointers)
        self.pointees.update(self._addresses[each] for each in pointers if each in self._addresses)
        if name.endswith("AccessChain"):
            variable = next((each for each in self.variables if each.id == operands[2]), None)
            indices = operands[3 + variable.type.is_array :] if variable else ()
            if indices and indices[0] in self.constants:
                self._current.add((variable.id, self.constants[indices[0]].value))
                return
        self._current.update((each, None) for each in pointers)

    def _read_type(self, kind, result, *operands):
        type = self.types.setdefault(result, Type(result, kind, self._decorations[result], self._names[result]))
        match kind, *operands:
            case ("Bool",):
                type.dtype = np.dtype(bool)
            case "Int", bits, is_signed:
                type.dtype = np.dtype(f"{'int' if is_signed else 'uint'}{bits}")
            case "Float", bits, *_:
                type.dtype = np.dtype(f"float{bits}")
            case (("Vector" | "Matrix"), element, count):
                type.element, type.count = self.types[element], count
                type.dtype = type.element.dtype
            case "Array", element, length:
                type.element, type.count = self.types[element], self.constants[length].value
            case (("RuntimeArray" | "SampledImage"), element):
                type.element = self.types[element]
            case "Struct", *members:
                type.members = [
                    Member(self.types[each], self._decorations[result, index], self._names[result, index])
                    for index, each in enumerate(members)
                ]
            case "Pointer", storage, element:
                type.storage, type.element = name_of("StorageClass", storage), self.types[element]
            case "Image", element, dim, depth, arrayed, multisampled, sampled, format, *_:
                type.element = self.types[element]
                flags = depth == 1, arrayed == 1, multisampled == 1, sampled == 2
                type.image = ImageTraits(name_of("Dim", dim), *flags, name_of("ImageFormat", format))

    def _only_changes_sign(self, opcode, *operands):
        """A specialisation constant is converted by adding 0 to it."""
        if name_of("Op", opcode) != "OpIAdd":
            return False
        addend = self.constants[operands[1]]
        return addend.value == 0 and "SpecId" not in addend.decorations

    def _read_constant(self, name, type, result, *words):
        type = self.types[type]
        if name == "OpSpecConstantOp" and self._only_changes_sign(*words):
            self.constants[result] = self.constants[words[1]]
            return
        match name.removeprefix("Op").removeprefix("Spec").removeprefix("Constant"):
            case "":
                value = np.frombuffer(struct.pack(f"<{len(words)}I", *words), type.dtype)[0].item()
            case "True" | "False" as word:
                value = word == "True"
            case "Composite":
                value = tuple(self.constants.get(each) for each in words)
            case _:
                value = None
        self.constants[result] = Constant(type, value, self._decorations[result])

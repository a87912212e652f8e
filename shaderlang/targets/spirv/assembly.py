"""SPIR-V as the text that `spirv-as` reads."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from shaderlang.diagnostics import Report
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.types import F16, F32, F64, I32, U32, Scalar
from shaderlang.link.program import EntryPoint, Program
from shaderlang.targets.spirv import spec
from shaderlang.targets.spirv.instructions import to_bytes
from shaderlang.targets.spirv.module import Binary


def _names(enumeration: type) -> dict[int, str]:
    return {number: name.removeprefix("Dim") for name, number in vars(enumeration).items() if name[0].isupper()}


_OPS = _names(spec.Op)
_FORMAT_NAMES = {"r11f_g11f_b10f": "R11fG11fB10f", "rgb10_a2": "Rgb10A2", "rgb10_a2ui": "Rgb10a2ui"}
_FORMATS = {number: name.capitalize().replace("_snorm", "Snorm") for name, number in spec.IMAGE_FORMATS.items()}
_FORMATS |= {spec.IMAGE_FORMATS[name]: spelling for name, spelling in _FORMAT_NAMES.items()}
_WORDS = {
    **{name: _names(each) for name, each in vars(spec).items() if isinstance(each, type)},
    "ImageFormat": _FORMATS,
    "Addressing": {0: "Logical"},
    "Memory": {1: "GLSL450"},
    "Language": {0: "Unknown"},
    "Control": {0: "None"},
}
_MASKS = ("ImageOperands", "LoopControl")

#: The operands, after any result, of the instructions that take more than ids. The last kind repeats.
_OPERANDS = {
    "Capability": "Capability",
    **dict.fromkeys(["Extension", "ExtInstImport", "String", "SourceContinued"], "text"),
    "MemoryModel": "Addressing Memory",
    "EntryPoint": "ExecutionModel id text id",
    "ExecutionMode": "id ExecutionMode number",
    "Source": "Language number id text",
    "Name": "id text",
    "MemberName": "id number text",
    "Decorate": "id Decoration number",
    "MemberDecorate": "id number Decoration number",
    **dict.fromkeys(["TypeInt", "TypeFloat"], "number"),
    **dict.fromkeys(["TypeVector", "TypeMatrix", "CompositeExtract", "ArrayLength", "Line"], "id number"),
    "TypeImage": "id Dim number number number number ImageFormat",
    **dict.fromkeys(["TypePointer", "Variable"], "StorageClass id"),
    **dict.fromkeys(["Constant", "SpecConstant"], "value"),
    "Function": "Control id",
    "ExtInst": "id instruction id",
    **dict.fromkeys(["CompositeInsert", "VectorShuffle"], "id id number"),
    "SelectionMerge": "id Control",
    "LoopMerge": "id id LoopControl",
    "Switch": "id id case",
    **dict.fromkeys(["ImageSampleImplicitLod", "ImageSampleExplicitLod", "ImageFetch"], "id id ImageOperands id"),
    **dict.fromkeys(
        ["ImageSampleDrefImplicitLod", "ImageSampleDrefExplicitLod", "ImageGather"], "id id id ImageOperands id"
    ),
    **{
        name: "id GroupOperation id"
        for name in _OPS.values()
        if name.startswith("Group") and name[-3:] in "Add Mul Min Max"
    },
}
_WITHOUT_RESULT = frozenset(
    "Capability Extension MemoryModel EntryPoint ExecutionMode Source SourceContinued Name MemberName Line Decorate "
    "MemberDecorate FunctionEnd Store AtomicStore ImageWrite ControlBarrier EmitVertex EndPrimitive SelectionMerge "
    "LoopMerge Branch BranchConditional Switch Return ReturnValue Kill TerminateInvocation Unreachable".split()
)
_WITHOUT_TYPE = ("Type", "Label", "String", "ExtInstImport")
_FLOATS = {16: (F16, 10), 32: (F32, 23), 64: (F64, 52)}


class Assembly(Binary):
    def emit(self, program: Program, entry_points: Sequence[EntryPoint], report: Report) -> str:
        return "".join(f"{line}\n" for line in _Disassembler().lines(self.words(program, entry_points, report)))


class _Disassembler:
    def __init__(self) -> None:
        #: The type of each scalar type and value, by id.
        self.scalars: dict[int, Scalar] = {}
        self.glsl = 0

    def lines(self, words: list[int]) -> Iterator[str]:
        yield from ["; SPIR-V", f"; Version: {words[1] >> 16}.{words[1] >> 8 & 0xFF}", f"; Bound: {words[3]}"]
        position = 5
        while position < len(words):
            length, name = words[position] >> 16, _OPS[words[position] & 0xFFFF]
            operands = words[position + 1 : position + length]
            position += length
            type = None if name in _WITHOUT_RESULT or name.startswith(_WITHOUT_TYPE) else operands.pop(0)
            result = None if name in _WITHOUT_RESULT else operands.pop(0)
            if result:
                self._note(name, type, result, operands)
            parts = [f"Op{name}", *([f"%{type}"] if type else []), *self._operands(name, type, operands)]
            yield f"{f'%{result} =' if result else '':>8} {' '.join(parts)}"

    def _note(self, name: str, type: int | None, result: int, operands: list[int]) -> None:
        if name in ("TypeInt", "TypeFloat"):
            self.scalars[result] = _FLOATS[operands[0]][0] if name == "TypeFloat" else I32 if operands[1] else U32
        elif type in self.scalars:
            self.scalars[result] = self.scalars[type]
        elif name == "ExtInstImport" and to_bytes(operands).startswith(b"GLSL"):
            self.glsl = result

    def _operands(self, name: str, type: int | None, words: list[int]) -> Iterator[str]:
        kinds = _OPERANDS.get(name, "id").split()
        position = 0
        while position < len(words):
            kind, word, length = kinds.pop(0) if len(kinds) > 1 else kinds[0], words[position], 1
            if kind == "text":
                data = to_bytes(words[position:]).partition(b"\0")[0]
                length = len(data) // 4 + 1
                yield '"' + data.decode().replace("\\", "\\\\").replace('"', '\\"') + '"'
            elif kind in ("value", "case"):
                length = len(words) if kind == "value" else 2
                number = _number(self.scalars[type or words[0]], words if kind == "value" else [word])
                yield number if kind == "value" else f"{number} %{words[position + 1]}"
            elif kind == "instruction":
                yield _WORDS["Glsl"][word] if words[0] == self.glsl else str(word)
            elif kind in _MASKS:
                yield "|".join(text for bit, text in _WORDS[kind].items() if word & bit) or "None"
            elif kind in _WORDS:
                kinds = ["BuiltIn"] if kind == "Decoration" and word == spec.Decoration.BuiltIn else kinds
                yield _WORDS[kind][word]
            else:
                yield f"%{word}" if kind == "id" else str(word)
            position += length


def _number(scalar: Scalar, words: Sequence[int]) -> str:
    data = to_bytes(words)[: scalar.bits // 8]
    (number,) = arithmetic.from_bytes(scalar, data)
    if math.isfinite(number):
        # The assembler rounds decimal halves towards zero, and refuses the least decimal numbers of any width.
        return number.hex() if scalar is F16 or 0 < abs(number) < 1e-30 else arithmetic.spell(scalar, number)
    # Infinities and NaNs are written as the hexadecimal float that has their bits.
    bits, width = int.from_bytes(data, "little"), _FLOATS[scalar.bits][1]
    fraction = f"{bits % 2**width << -width % 4:0{-(-width // 4)}x}"
    return f"{'-' * (bits >> scalar.bits - 1)}0x1.{fraction}p+{2 ** (scalar.bits - width - 2)}"

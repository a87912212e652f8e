"""The `spv-asm` target: disassembles a module into the text that `spirv-as` reads."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from struct import iter_unpack

from shaderlang.diagnostics import Report
from shaderlang.ir import spirv_grammar as grammar
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.types import Scalar
from shaderlang.link.program import EntryPoint, Program
from shaderlang.targets.spirv.backend import Binary
from shaderlang.targets.spirv.instructions import HEADER_WORDS, string, to_bytes
from shaderlang.targets.spirv.pool import DEBUG_INFO_SET, GLSL_SET, SCALAR_CAPABILITIES, scalar_declaration
from shaderlang.targets.spirv.spec import Op

#: By the opcode and operands that declare it.
_SCALARS = {scalar_declaration(scalar): scalar for scalar in SCALAR_CAPABILITIES}
_SETS = {tuple(string(GLSL_SET)): "Glsl", tuple(string(DEBUG_INFO_SET)): "DebugInfo"}


class Assembly(Binary):
    def emit(self, program: Program, entry_points: Sequence[EntryPoint], report: Report) -> str:
        words = [word for (word,) in iter_unpack("<I", self.binary(program, entry_points, report))]
        return "".join(f"{line}\n" for line in _Disassembler().lines(words))


class _Disassembler:
    def __init__(self) -> None:
        #: The type of each scalar type and value, by id.
        self.scalars: dict[int, Scalar] = {}
        #: By the id of its import, the name of an instruction set in the grammar.
        self.sets: dict[int, str] = {}

    def lines(self, words: list[int]) -> Iterator[str]:
        _, version, _, bound, _ = words[:HEADER_WORDS]
        yield from ["; SPIR-V", f"; Version: {version >> 16}.{version >> 8 & 0xFF}", f"; Bound: {bound}"]
        position = HEADER_WORDS
        while position < len(words):
            length, op = divmod(words[position], 1 << 16)
            yield self._instruction(op, words[position + 1 : position + length])
            position += length

    def _instruction(self, op: int, words: list[int]) -> str:
        name, _, kinds, *_ = grammar.by_number("Op")[op]
        type = words.pop(0) if "type" in kinds else None
        result = words.pop(0) if "result" in kinds else None
        if result:
            self._note(op, type, result, words)
        operands = self._operands([kind for kind in kinds if kind not in ("type", "result")], type, words)
        parts = [name, *([f"%{type}"] if type else []), *operands]
        return f"{f'%{result} =' if result else '':>8} {' '.join(parts)}"

    def _note(self, op: int, type: int | None, result: int, operands: list[int]) -> None:
        if op in (Op.TypeInt, Op.TypeFloat):
            self.scalars[result] = _SCALARS[op, *operands]
        elif type in self.scalars:
            self.scalars[result] = self.scalars[type]
        elif op == Op.ExtInstImport and tuple(operands) in _SETS:
            self.sets[result] = _SETS[tuple(operands)]

    def _operands(self, kinds: list[str], type: int | None, words: list[int]) -> Iterator[str]:
        position = 0
        while position < len(words):
            kind = (kinds[0] if kinds[0].endswith("*") else kinds.pop(0)).rstrip("?*")
            word, length = words[position], 1
            if kind in ("id", "constant"):
                yield f"%{word}"
            elif kind == "number":
                yield str(word)
            elif kind == "text":
                data = to_bytes(words[position:]).partition(b"\0")[0]
                length = len(data) // 4 + 1
                yield '"' + data.decode().replace("\\", "\\\\").replace('"', '\\"') + '"'
            elif kind == "value":
                assert type
                length = len(words)
                yield _number(self.scalars[type], words)
            elif kind == "case":
                selector = self.scalars[words[0]]
                length = math.ceil(selector.bits / 32) + 1
                *label, block = words[position : position + length]
                yield f"{_number(selector, label)} %{block}"
            elif kind == "opcode":
                instruction = grammar.by_number("Op")[word]
                kinds[:] = instruction.operands[2:]
                yield instruction.name.removeprefix("Op")
            elif kind == "instruction":
                yield grammar.by_number(self.sets[words[0]])[word].name if words[0] in self.sets else str(word)
            else:
                members = grammar.enumerants(kind, word)
                assert members
                kinds[:0] = [operand for member in members for operand in member.operands]
                yield "|".join(member.name for member in members)
            position += length


def _number(scalar: Scalar, words: Sequence[int]) -> str:
    data = to_bytes(words)[: scalar.bits // 8]
    (number,) = arithmetic.from_bytes(scalar, data)
    if not scalar.is_float:
        return str(number)
    if math.isfinite(number):
        # The assembler rounds decimal halves towards zero, and refuses the least decimal numbers of any width.
        return number.hex() if scalar.bits == 16 or 0 < abs(number) < 1e-30 else arithmetic.spell(scalar, number)
    # Infinities and NaNs are written as the hexadecimal float that has their bits.
    bits, width = int.from_bytes(data, "little"), arithmetic.FRACTION_BITS[scalar.bits]
    fraction = f"{bits % 2**width << -width % 4:0{-(-width // 4)}x}"
    return f"{'-' * (bits >> scalar.bits - 1)}0x1.{fraction}p+{2 ** (scalar.bits - width - 2)}"

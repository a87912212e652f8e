"""`precise` and `mediump`, which spread from the values that carry them to the instructions around."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from shaderlang.targets.spirv.instructions import Code, Global, Instruction, Words, encode
from shaderlang.targets.spirv.spec import Decoration, Op, StorageClass

_ARITHMETIC = frozenset(
    [
        Op.FAdd,
        Op.FSub,
        Op.FMul,
        Op.FDiv,
        Op.FMod,
        Op.FNegate,
        Op.Dot,
        Op.OuterProduct,
        Op.VectorTimesScalar,
        Op.MatrixTimesScalar,
        Op.VectorTimesMatrix,
        Op.MatrixTimesVector,
        Op.MatrixTimesMatrix,
        Op.ExtInst,
    ]
)
_REARRANGING = frozenset([Op.CompositeConstruct, Op.CompositeExtract, Op.CompositeInsert, Op.VectorShuffle, Op.Select])
_LOCAL = (StorageClass.Function, StorageClass.Private)


def _float_bits(type: Global | None) -> int:
    while type and type.op in (Op.TypeVector, Op.TypeMatrix):
        type = type.operands[0]
    return int(type.operands[0]) if type and type.op == Op.TypeFloat else 0


def relaxed(code: Code, marked: Iterable[Instruction]) -> Words:
    """As in GLSL ES, an operation has the highest precision of its operands. Constants have none."""
    found = dict.fromkeys(marked)
    for instruction in code.results:
        if instruction.op in _ARITHMETIC | _REARRANGING and _float_bits(instruction.type) == 32:
            operands = [each for each in instruction.operands if type(each) is Instruction and _float_bits(each.type)]
            if operands and all(each in found for each in operands):
                found[instruction] = None
    return [word for each in found for word in encode(Op.Decorate, each, Decoration.RelaxedPrecision)]


def uncontracted(codes: Collection[Code]) -> Words:
    """All that computes a precise value. That is a whole function if it is called, or its memory holds the value."""
    by_id = {code.id: code for code in codes}
    found: dict[Instruction, None] = {}
    whole: set[Code] = set()
    waiting = [(code, each) for code in codes for each in code.precise]
    while waiting:
        code, instruction = waiting.pop()
        if instruction in found:
            continue
        found[instruction] = None
        waiting += [(code, each) for each in instruction.operands if type(each) is Instruction]
        reached = by_id[instruction.operands[0]] if instruction.op == Op.FunctionCall else None
        if instruction.op == Op.Load and instruction.operands[0].type.operands[0] in _LOCAL:
            reached = code
        if reached and reached not in whole:
            whole.add(reached)
            waiting += [(reached, each) for each in reached.results]
    exact = [each for each in found if each.op in _ARITHMETIC and _float_bits(each.type)]
    return [word for each in exact for word in encode(Op.Decorate, each, Decoration.NoContraction)]

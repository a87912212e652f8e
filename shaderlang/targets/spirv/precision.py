"""`precise` and `mediump`, which spread from the values that carry them to the instructions around."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from shaderlang.targets.spirv.instructions import Code, Global, Instruction, Words, encode
from shaderlang.targets.spirv.spec import Decoration, Op, StorageClass
from shaderlang.targets.spirv.ssa import Block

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
    exact = [each for each in _Slice(codes).found if each.op in _ARITHMETIC and _float_bits(each.type)]
    return [word for each in exact for word in encode(Op.Decorate, each, Decoration.NoContraction)]


class _Slice:
    """All that computes the precise values of a module: through calls, parameters, variables and branches."""

    def __init__(self, codes: Collection[Code]) -> None:
        #: These and the conditions are each taken once, however many calls or phis lead to them.
        self._results = {code.id: code.results for code in codes}
        self._owners = {each: code for code in codes for each in code.results}
        #: By variable, the stores to it and the calls that it is lent to.
        self._writes: dict[Instruction, list[Instruction]] = defaultdict(list)
        self._arguments: dict[Instruction, list[Instruction]] = defaultdict(list)
        self._conditions: dict[Code, list[Instruction]] = defaultdict(list)
        for code in codes:
            for instruction in [each for block in code.results if isinstance(block, Block) for each in block.code]:
                self._note(code, instruction)
        self.found: dict[Instruction, None] = {}
        waiting = [each for code in codes for each in code.precise]
        while waiting:
            if (instruction := waiting.pop()) not in self.found:
                self.found[instruction] = None
                waiting += self._sources(instruction)

    def _note(self, code: Code, instruction: Instruction) -> None:
        if instruction.op in (Op.BranchConditional, Op.Switch):
            self._conditions[code].append(instruction.operands[0])
        elif instruction.op == Op.Store:
            self._owners[instruction] = code
            self._writes[_root(instruction.operands[0])].append(instruction)
        elif instruction.op == Op.FunctionCall:
            callee, *arguments = instruction.operands
            # A function's results start with its parameters.
            for parameter, argument in zip(self._results[callee], arguments):
                self._arguments[parameter].append(argument)
                if _is_local_pointer(argument):
                    self._writes[argument].append(instruction)

    def _sources(self, instruction: Instruction) -> Iterator[Instruction]:
        if _is_local_pointer(instruction):
            yield from self._writes.get(instruction, ())
        if isinstance(instruction, Global):
            return
        yield from (each for each in instruction.operands if type(each) in (Instruction, Global))
        yield from self._arguments.get(instruction, ())
        if instruction.op == Op.FunctionCall:
            yield from self._results.pop(instruction.operands[0], ())
        elif instruction.op in (Op.Phi, Op.Store):
            yield from self._conditions.pop(self._owners[instruction], ())


def _root(pointer: Instruction) -> Instruction:
    base: Instruction = pointer.operands[0] if pointer.op == Op.AccessChain else pointer
    return base


def _is_local_pointer(value: Instruction) -> bool:
    return value.type is not None and value.type.op == Op.TypePointer and value.type.operands[0] in _LOCAL

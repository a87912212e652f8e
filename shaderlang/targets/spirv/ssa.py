"""Builds one function in SSA form, reusing equal values as it goes and dropping dead ones at the end."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from shaderlang.source import Span
from shaderlang.targets.spirv.environments import Need
from shaderlang.targets.spirv.instructions import MOST_WORDS, Code, Global, Instruction, TooLarge, Word, encode
from shaderlang.targets.spirv.pool import Pool, name_words
from shaderlang.targets.spirv.spec import Decoration, Op, StorageClass


class Block(Instruction):
    """A label, and the instructions after it."""

    __slots__ = ("code",)

    def __init__(self) -> None:
        super().__init__(Op.Label, None, ())
        self.code: list[Instruction] = []


class Join:
    """A block that several ways lead to, and what each of them has assigned since they parted."""

    __slots__ = ("arrivals", "block", "mark")

    def __init__(self, mark: tuple[int, int]) -> None:
        self.block = Block()
        self.mark = mark
        self.arrivals: list[tuple[Block, dict[Hashable, Instruction]]] = []


class Builder:
    def __init__(self, pool: Pool, span: Span) -> None:
        self.pool = pool
        #: What is being emitted.
        self.span = span
        #: `None` where no way leads.
        self.block: Block | None = Block()
        self.blocks = [self.block]
        #: The current value of each variable that is not in memory.
        self.values: dict[Hashable, Instruction] = {}
        self._assignments: list[tuple[Hashable, Instruction | None]] = []
        #: The reusable values of the blocks that dominate this one, oldest first.
        self._available: dict[tuple[Word, ...], Instruction] = {}
        self._variables: list[Instruction] = []
        self._effects: list[Instruction] = []
        self._needs: list[tuple[Instruction, Need, Span]] = []
        self._non_uniform: list[Instruction] = []
        #: The values that are marked `precise`, and `mediump`.
        self.precise: list[Instruction] = []
        self.relaxed: list[Instruction] = []
        self._names: dict[Instruction, str] = {}

    # Instructions

    def add(self, op: int, type: Global | None, operands: Sequence[Word]) -> Instruction:
        """An instruction that is kept only if its result is used."""
        instruction = Instruction(op, type, operands)
        assert self.block
        self.block.code.append(instruction)
        return instruction

    def pure(self, op: int, type: Global, *operands: Word) -> Instruction:
        """Like `add`, for an instruction whose result follows from its operands: an equal one is reused."""
        key = (op, type, *operands)
        found = self._available.get(key)
        if found is None:
            found = self._available[key] = self.add(op, type, operands)
        return found

    def effect(self, op: int, type: Global | None, *operands: Word) -> Instruction:
        instruction = self.add(op, type, operands)
        self._effects.append(instruction)
        return instruction

    def variable(self, type: Global, initial: Global | None = None) -> Instruction:
        pointer = self.pool.pointer(StorageClass.Function, type)
        self._variables.append(
            Instruction(Op.Variable, pointer, [StorageClass.Function, *([initial] if initial else [])])
        )
        return self._variables[-1]

    def needing(self, instruction: Instruction, *capabilities: Need, span: Span | None = None) -> Instruction:
        """`span` is where to complain if the environment lacks one; by default, the statement."""
        self._needs += [(instruction, capability, span or self.span) for capability in capabilities]
        return instruction

    def mark_non_uniform(self, instruction: Instruction) -> None:
        self._non_uniform.append(instruction)

    def name(self, instruction: Instruction, name: str) -> None:
        if not self.pool.debug or isinstance(instruction, Global):
            return
        # To the validator, even a name is a use that a narrow number which is only stored may not have.
        type = instruction.type
        if type and (type.op == Op.TypePointer or self.pool.narrow.keys().isdisjoint(type.closure)):
            self._names.setdefault(instruction, name)

    # Variables and control flow

    def assign(self, variable: Hashable, value: Instruction) -> None:
        self._assignments.append((variable, self.values.get(variable)))
        self.values[variable] = value

    def mark(self) -> tuple[int, int]:
        return len(self._assignments), len(self._available)

    def rewind(self, mark: tuple[int, int]) -> None:
        """Forget what has been assigned and computed since a mark, to take another way from there."""
        assignments, available = mark
        while len(self._assignments) > assignments:
            variable, old = self._assignments.pop()
            if old is None:
                del self.values[variable]
            else:
                self.values[variable] = old
        while len(self._available) > available:
            self._available.popitem()

    def start(self, block: Block) -> None:
        self.block = block
        self.blocks.append(block)

    def end(self, op: int, *operands: Word) -> None:
        self.effect(op, None, *operands)
        self.block = None

    def join(self) -> Join:
        return Join(self.mark())

    def arrive(self, join: Join) -> None:
        """Note that the current block will branch to a join."""
        assert self.block
        changes = {variable: self.values[variable] for variable, _ in self._assignments[join.mark[0] :]}
        join.arrivals.append((self.block, changes))

    def leave_for(self, join: Join) -> None:
        if self.block:
            self.arrive(join)
            self.end(Op.Branch, join.block)

    def enter(self, join: Join) -> None:
        """Go on in a join's block, with a phi for each variable that the ways there disagree on."""
        self.rewind(join.mark)
        self.start(join.block)
        for variable in dict.fromkeys([variable for _, changes in join.arrivals for variable in changes]):
            if before := self.values.get(variable):
                values = [changes.get(variable, before) for _, changes in join.arrivals]
                if values.count(values[0]) < len(values):
                    pairs = [word for value, (block, _) in zip(values, join.arrivals) for word in (value, block)]
                    values[0] = self.add(Op.Phi, before.type, pairs)
                self.assign(variable, values[0])

    def merge(self, join: Join) -> None:
        self.enter(join)
        if not join.arrivals:
            self.end(Op.Unreachable)

    # The end

    def finish(self, header: Sequence[Word], parameters: Sequence[Instruction]) -> Code:
        """`header` is the operands of the `OpFunction`."""
        live = self._live()
        code = Code(header[1])
        words = code.words = encode(Op.Function, *header)
        results = code.results = [*parameters, *self.blocks]
        for parameter in parameters:
            words += encode(Op.FunctionParameter, parameter.type, parameter)
        self.blocks[0].code[:0] = self._variables
        for block in self.blocks:
            words += (2 << 16 | Op.Label, block)
            for instruction in block.code:
                if instruction not in live:
                    continue
                # This is `encode`, written out for the back end's hottest loop.
                operands = instruction.operands
                if instruction.type:
                    length = len(operands) + 3
                    words += (length << 16 | instruction.op, instruction.type, instruction)
                    results.append(instruction)
                else:
                    length = len(operands) + 1
                    words.append(length << 16 | instruction.op)
                if length > MOST_WORDS:
                    raise TooLarge
                words += operands
        words += encode(Op.FunctionEnd)

        for word in dict.fromkeys(words):
            if type(word) is Global and word not in code.globals:
                code.globals.update(word.closure)
        code.capabilities = {capability: span for instruction, capability, span in self._needs if instruction in live}
        for instruction in dict.fromkeys(self._non_uniform):
            code.annotations += encode(Op.Decorate, instruction, Decoration.NonUniform) if instruction in live else []
        code.precise = [each for each in self.precise if each in live]
        if self.relaxed:
            from shaderlang.targets.spirv.precision import relaxed

            code.annotations += relaxed(code, [each for each in self.relaxed if each in live])
        for instruction, name in self._names.items():
            code.names += name_words(instruction, name) if instruction in live or instruction in parameters else []
        return code

    def _live(self) -> set[Instruction]:
        live = set(self._effects)
        waiting = list(live)
        while waiting:
            for operand in waiting.pop().operands:
                if type(operand) is Instruction and operand not in live:
                    live.add(operand)
                    waiting.append(operand)
        return live

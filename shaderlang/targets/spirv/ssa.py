"""Builds one function in SSA form, reusing equal values as it goes and dropping dead ones at the end."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from shaderlang.source import Span
from shaderlang.targets.spirv.environments import Need
from shaderlang.targets.spirv.instructions import MOST_WORDS, Code, Global, Instruction, TooLarge, Word, encode
from shaderlang.targets.spirv.pool import Pool, name_words
from shaderlang.targets.spirv.spec import Decoration, Op, StorageClass

#: In declarations.
_LARGE_CONSTANT = 64


class Block(Instruction):
    """A label, and the instructions after it."""

    __slots__ = ("code",)

    def __init__(self) -> None:
        super().__init__(Op.Label, None, ())
        self.code: list[Instruction] = []


class Join:
    """A block that several ways lead to, and what each of them has assigned since they parted."""

    __slots__ = ("arrivals", "available", "block", "depth")

    def __init__(self, depth: int, available: int) -> None:
        self.block = Block()
        #: How many joins were open, and how many values were reusable, where the ways parted.
        self.depth = depth
        self.available = available
        self.arrivals: list[tuple[Block, dict[Hashable, Instruction]]] = []


class TooManyMoves(Exception):
    """SSA form would grow faster than the function's source."""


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
        #: How many joins were open where each of those variables was defined.
        self._depths: dict[Hashable, int] = {}
        #: For each open join, the variables from outside it that the current way has assigned, with their old values.
        self._overwritten: list[dict[Hashable, Instruction]] = []
        #: How many more values may be carried along an edge, as an operand of a phi is.
        self.spare_moves = 0
        #: By variable and address, what has been loaded or stored since the last effect of any other kind.
        self._contents: dict[Instruction, dict[Instruction, Instruction]] = {}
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
        self._contents.clear()
        return instruction

    def forget_contents(self) -> None:
        self._contents.clear()

    def store(self, variable: Instruction, address: Instruction, value: Instruction, access: Sequence[int]) -> None:
        self._effects.append(self.add(Op.Store, None, (address, value, *access)))
        self._contents[variable] = {address: value}

    def load_once(self, type: Global, variable: Instruction, address: Instruction) -> Instruction:
        """A load from a variable that nothing else overlaps and no other invocation writes.

        It is reused only within the block, as a load of an image must be.
        """
        known = self._contents.setdefault(variable, {})
        return known.get(address) or known.setdefault(address, self.add(Op.Load, type, (address,)))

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
        if type and (type.op == Op.TypePointer or not self.has_narrow(type)):
            self._names.setdefault(instruction, name)

    def has_narrow(self, type: Global) -> bool:
        return not self.pool.narrow.keys().isdisjoint(type.closure)

    # Variables and control flow

    def define(self, variable: Hashable, value: Instruction) -> None:
        """Give a variable its first value. It goes out of scope at the innermost open join."""
        self._depths[variable] = len(self._overwritten)
        self.assign(variable, value)

    def assign(self, variable: Hashable, value: Instruction) -> None:
        if self._depths[variable] < len(self._overwritten):
            self._overwritten[-1].setdefault(variable, self.values[variable])
        self.values[variable] = value

    def count_moves(self, count: int) -> None:
        self.spare_moves -= count
        if self.spare_moves < 0:
            raise TooManyMoves

    def rewind(self, join: Join) -> None:
        """Forget what has been assigned and computed since the innermost open join's ways parted."""
        overwritten = self._overwritten[join.depth]
        self.values.update(overwritten)
        overwritten.clear()
        while len(self._available) > join.available:
            self._available.popitem()

    def start(self, block: Block) -> None:
        self.block = block
        self.blocks.append(block)

    def end(self, op: int, *operands: Word) -> None:
        self.effect(op, None, *operands)
        self.block = None

    def join(self) -> Join:
        """Open a join where its ways part. Joins nest: `enter` closes the innermost."""
        self._overwritten.append({})
        return Join(len(self._overwritten) - 1, len(self._available))

    def arrive(self, join: Join) -> None:
        """Note that the current block will branch to a join."""
        assert self.block
        changes = {}
        for overwritten in self._overwritten[join.depth :]:
            for variable in overwritten:
                changes[variable] = self.values[variable]
        self.count_moves(len(changes))
        join.arrivals.append((self.block, changes))

    def leave_for(self, join: Join) -> None:
        if self.block:
            self.arrive(join)
            self.end(Op.Branch, join.block)

    def enter(self, join: Join) -> None:
        """Go on in a join's block, with a phi for each variable that the ways there disagree on."""
        self.rewind(join)
        self._overwritten.pop()
        self.start(join.block)
        for variable in dict.fromkeys([variable for _, changes in join.arrivals for variable in changes]):
            if self._depths[variable] > join.depth:
                continue
            self.count_moves(len(join.arrivals))
            before = self.values[variable]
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
            if type(word) is not Global or word in code.globals:
                continue
            if word.op == Op.ConstantComposite and len(word.closure) > _LARGE_CONSTANT:
                code.tables.append(word)
            else:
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

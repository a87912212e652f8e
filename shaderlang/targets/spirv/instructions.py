"""Instructions, which refer to each other directly until a module gives them their ids."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterable, Sequence
from typing import Any

from shaderlang.source import Span
from shaderlang.targets.spirv.environments import Need
from shaderlang.targets.spirv.spec import Op

#: A literal word, or an instruction that stands for its id.
Word = Any
Words = list[Word]

#: Of one instruction.
MOST_WORDS = 0xFFFF
HEADER_WORDS = 5
_UNCOUNTED = (Op.Function, Op.FunctionParameter, Op.FunctionEnd, Op.Label)


class TooLarge(Exception):
    """Something has more parts than one instruction can list."""


class Instruction:
    """An instruction in a function. It has a result id if it has a type, or is a label."""

    __slots__ = ("op", "operands", "type")

    def __init__(self, op: int, type: Global | None, operands: Sequence[Word]) -> None:
        self.op = op
        self.type = type
        self.operands = operands


class Global(Instruction):
    """A type, constant or variable, with all that a module needs to say if it uses it. Never changed once shared."""

    __slots__ = ("annotations", "capabilities", "closure", "names", "words")

    def __init__(
        self, op: int, type: Global | None, operands: Sequence[Word], capabilities: Iterable[int] = ()
    ) -> None:
        super().__init__(op, type, operands)
        self.words = encode(op, *([type] if type else []), self, *operands)
        self.annotations: Words = []
        self.names: Words = []
        self.capabilities = tuple(capabilities)
        #: Itself, after all that it is made from and before any instruction that continues it.
        self.closure: dict[Global, None] = {}
        for word in self.words:
            if word is not self and isinstance(word, Global):
                self.closure.update(word.closure)
        self.closure[self] = None


class Code:
    """A finished function."""

    __slots__ = (
        "annotations",
        "capabilities",
        "description",
        "globals",
        "id",
        "names",
        "precise",
        "results",
        "tables",
        "words",
    )

    def __init__(self, id: Global) -> None:
        self.id = id
        #: Its `DebugFunction`, under `-g`.
        self.description: Global | None = None
        #: The values that are marked `precise`.
        self.precise: Sequence[Instruction] = ()
        self.words: Words = []
        #: Its instructions that need an id.
        self.results: list[Instruction] = []
        self.globals: dict[Global, None] = {}
        #: Its large constants, whose parts are left out of `globals`, since many functions may share them.
        self.tables: list[Global] = []
        #: Each with a place that needs it.
        self.capabilities: dict[Need, Span] = {}
        self.annotations: Words = []
        self.names: Words = []


def encode(op: int, *operands: Word) -> Words:
    if len(operands) >= MOST_WORDS:
        raise TooLarge
    return [len(operands) + 1 << 16 | op, *operands]


def string(text: str) -> Words:
    data = text.replace("\0", "\ufffd").encode("utf-8", "replace")
    return [int.from_bytes(data[start : start + 4], "little") for start in range(0, len(data) + 1, 4)]


def count_instructions(code: bytes) -> int:
    """Those in the blocks of a module's functions, less labels and what only debuggers read."""
    words = array("I", code)
    if sys.byteorder == "big":
        words.byteswap()
    position, count, is_in_function, debug_sets = HEADER_WORDS, 0, False, set()
    while position < len(words):
        length, op = divmod(words[position], 1 << 16)
        if op == Op.ExtInstImport and code.startswith(b"NonSemantic.", 4 * (position + 2)):
            debug_sets.add(words[position + 1])
        is_in_function |= op == Op.Function
        is_debug = op == Op.ExtInst and words[position + 3] in debug_sets
        count += is_in_function and op not in _UNCOUNTED and not is_debug
        position += length
    return count


def to_bytes(words: Iterable[int]) -> bytes:
    packed = array("I", words)
    if sys.byteorder == "big":
        packed.byteswap()
    return packed.tobytes()

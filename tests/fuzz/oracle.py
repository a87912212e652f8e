"""What a batch must compute, by the evaluator.

The evaluator runs the checker's tree and takes the compiler's layouts, so this judges what comes after those.
"""

import random
from pathlib import Path

from shaderlang import limits
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.evaluate.evaluator import Evaluator, Failure
from shaderlang.ir.types import BOOL, F32, I32, U32, Atomic, Enum, Scalar, Struct, Vector
from tests.support.cases import Case, Word
from tests.support.tree import program_of

#: Sums of four products of whole numbers up to this are exact in an `f32`.
LARGEST_FLOAT = 2000
STEPS = 200_000


class Unspecified(Exception):
    """The program has no one right output."""


class Memory(dict):
    def __missing__(self, variable):
        raise Unspecified(f"`{variable.name}` is used before it is written whole")


class Machine(Evaluator):
    """An evaluator with buffers, and with variables outside functions."""

    def __init__(self, program, memory):
        super().__init__(program.functions.__getitem__, STEPS)
        self.memory = memory

    def variables_of(self, place):
        return self.locals if place.root.space == "function" else self.memory

    def write(self, address, new):
        place = address[0]
        if place.root.space == "workgroup" and not place.path and not place.swizzle:
            self.memory[place.root] = new
        super().write(address, new)

    def impure(self, node):
        address = self.address(node.arguments[0])
        operands = [self.value(argument) for argument in node.arguments[1:]]
        old = self.read(address)
        self.write(address, node.operation.result_of(U32, U32, [old, *operands]))
        return old

    def value(self, node):
        data = super().value(node)
        if node.type.scalar is F32:
            arithmetic.each(_expect_small, data)
        return data


def _expect_small(number):
    if abs(number) > LARGEST_FLOAT:
        raise Unspecified("a float has grown too large to be exact")


def _members(layout):
    """The layout and offset of each part."""
    type = layout.type
    if isinstance(type, Struct):
        return list(zip(layout.members, layout.offsets))
    return [(layout.members[0], index * layout.stride) for index in range(type.length)]


def _leaves(layout, data, offset=0):
    """The offset, type and value of each scalar."""
    type = layout.type
    if isinstance(type, Scalar | Atomic):
        yield offset, type, data
    elif isinstance(type, Vector):
        yield from ((offset + 4 * index, type.scalar, number) for index, number in enumerate(data))
    else:
        for (member, start), part in zip(_members(layout), data):
            yield from _leaves(member, part, offset + start)


def _random(type, rng):
    if isinstance(type, Struct):
        return tuple(_random(field.type, rng) for field in type.fields)
    if not isinstance(type, Scalar):
        return tuple(_random(type.element, rng) for _ in range(type.length))
    if isinstance(type, Enum):
        return rng.choice(list(type.members.values()))
    number = rng.randint(-7, 9) if type is F32 or rng.random() < 0.5 else rng.getrandbits(32)
    return number % 2 == 0 if type is BOOL else arithmetic.narrow(type, number)


def _words(layout, data, true=1):
    words = ["_"] * (layout.size // 4)
    for offset, type, number in _leaves(layout, data):
        words[offset // 4] = repr(number) if type in (F32, I32) else f"{number * (true if type is BOOL else 1)}u"
    return words


def case_of(batch):
    """The run case of a batch. Its source has the headers, and so can be kept as a file."""
    source = batch.text
    program = program_of(source, batch.options)
    (entry,) = program.entry_points
    args, res = program.resources
    given = tuple(_random(field.type, random.Random(f"{batch.seed} {field.name}")) for field in args.type.fields)
    memory = Memory({each: each.initial for each in entry.globals if each.space == "private"})
    memory |= {args: given, res: res.type.zero}
    try:
        with limits.deep_stack:
            Machine(program, memory).run(entry.function, {})
    except Failure as failure:
        raise Unspecified(failure.message) from None

    # Any word but 0 is true.
    inputs, outputs = _words(args.layout, given, true=6), _words(res.layout, memory[res])
    headers = {
        "options": [f"{name}={value}" for name, value in batch.options.items()],
        "input-kind": [batch.input_kind],
        "input": inputs,
        "output": outputs,
    }
    source = "".join(f"// {key}: {' '.join(words)}\n" for key, words in headers.items()) + "\n" + source
    data = b"".join(Word.parse(word).pack() for word in inputs)
    name, expected = f"fuzz-{batch.seed}", list(map(Word.parse, outputs))
    return Case(Path(f"{name}.sl"), name, source, "run", batch.options, data, batch.input_kind, expected, {}, [])

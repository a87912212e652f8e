"""What a batch must compute, by the evaluator.

The evaluator runs the checker's tree and takes the compiler's layouts, so this judges what comes after those.
"""

import math
import random
from pathlib import Path

import attrs
import numpy as np

from shaderlang import limits
from shaderlang.ir.attributes import WORKGROUP
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.evaluate.evaluator import Failure
from shaderlang.ir.types import BOOL, F32, I32, Atomic, Enum, Scalar, Struct, Vector
from shaderlang.link.program import Program
from tests.support.cases import Case, Word
from tests.support.operations import DTYPES
from tests.support.targets import analyse

from .images import WRITTEN
from .lockstep import Unspecified
from .machine import Invocation, World


@attrs.frozen
class Trial:
    """A case, with what the format of cases cannot say."""

    #: Its source has the headers, and so can be kept as a file.
    case: Case
    program: Program
    #: The values that the host gives to specialisation constants, by their variables.
    overrides: dict
    #: The scalars of the output buffer that are less than a word: their types and values, by their offsets.
    narrow: dict[int, tuple[Scalar, float]]
    #: The texels of each image that may be written.
    images: dict[str, np.ndarray]

    def check(self, output, pixels, images):
        """Fail unless a run has left these values: the output buffer's bytes, the target, and texels by name."""
        if self.case.pixels:
            self.case.check_pixels(pixels)
        if self.case.expected:
            self.case.check_output(output)
        for offset, (type, expected) in self.narrow.items():
            (actual,) = np.frombuffer(output, DTYPES[type.name], 1, offset).tolist()
            self._expect(actual == expected, f"{type} at byte {offset}: expected {expected}, got {actual}")
        for name, expected in self.images.items():
            for at in map(tuple, np.argwhere(images[name] != expected).tolist()):
                self._expect(False, f"texel {at} of `{name}`: expected {expected[at]}, got {images[name][at]}")

    def _expect(self, holds, message):
        assert holds, f"{self.case.name} gave wrong values:\n  {message}"


def trial_of(batch):
    """Raises `Unspecified` where SL leaves the results open."""
    source = batch.text
    program = analyse(source, batch.options)
    # Before the linker drops dead calls, so that this is judged too.
    entry = program.entry_points[-1].as_written
    buffers = {each.name: each for each in program.resources}
    args, res = buffers["args"], buffers.get("res")
    given = tuple(_random(field.type, random.Random(f"{batch.seed} {field.name}")) for field in args.type.fields)
    constants = [each for each in entry.globals if each.space == "specialization"]
    overrides = {each: batch.overrides[each.name] for each in constants if each.name in batch.overrides}
    memory = {each: each.initial for each in constants} | overrides | {args: given}
    world, pixels = _run(program, entry, memory | ({res: res.type.zero} if res else {}))

    stored = list(_leaves(res.layout, world.memory[res])) if res else []
    # Any word but 0 is true.
    inputs = _input_words(args.layout.size, list(_leaves(args.layout, given)), true=6)
    outputs = _words(res.layout.size, stored) if res else []
    headers = {
        "options": [f"{name}={value}" for name, value in batch.options.items()],
        "overrides": [f"{each.name}={value}" for each, value in overrides.items()],
        "input-kind": [batch.input_kind],
        "input": inputs,
        "output": outputs,
        **{f"pixel {x} {y}": [f"{each:g}" for each in color] for (x, y), color in pixels.items()},
    }
    source = "".join(f"// {key}: {' '.join(words)}\n" for key, words in headers.items() if words) + "\n" + source
    data = b"".join(Word.parse(word).pack() for word in inputs)
    name, kind, expected = f"fuzz-{batch.seed}", "draw" if pixels else "run", list(map(Word.parse, outputs))
    case = Case(Path(f"{name}.sl"), name, source, kind, batch.options, data, batch.input_kind, expected, pixels, [])
    narrow = {offset: (type, number) for offset, type, number in stored if type.bits < 32}
    return Trial(case, program, overrides, narrow, {key: each for key, each in world.images.items() if key in WRITTEN})


def _run(program, entry, memory):
    """The world after a dispatch of one workgroup or a draw of one quad, and the colours of that quad."""
    is_draw = entry.stage.is_graphics
    world = World(entry, memory, 4 if is_draw else math.prod(entry.settings[WORKGROUP]))
    pixels = {}

    def invoke(lane):
        row, column = divmod(lane, 2)
        builtin = (column + 0.5, row + 0.5, 0.0, 1.0) if is_draw else lane
        invocation = Invocation(program, entry, world, lane)
        color = invocation.run(entry.function, dict.fromkeys(entry.function.signature.parameters, builtin))
        if is_draw:
            pixels[column, row] = (0.0,) * 4 if invocation.is_helper else color

    try:
        with limits.deep_stack:
            world.lockstep.run(invoke, world.after_meeting)
    except Failure as failure:
        raise Unspecified(failure.message) from None
    return world, pixels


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
        yield offset, type.element if isinstance(type, Atomic) else type, data
    elif isinstance(type, Vector):
        yield from ((offset + type.scalar.bits // 8 * index, type.scalar, number) for index, number in enumerate(data))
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
    number = rng.randint(-7, 9) if type.is_float or rng.random() < 0.5 else rng.getrandbits(max(32, type.bits))
    return number % 2 == 0 if type is BOOL else arithmetic.narrow(type, number)


def _words(size, leaves, true=1):
    """The words of a buffer, without its narrow scalars: these lie beside padding, and a half's 0 has either sign."""
    words = ["_"] * math.ceil(size / 4)
    for offset, type, number in leaves:
        if type.bits == 64:
            words[offset // 4 : offset // 4 + 2] = [f"0x{number >> shift & 0xFFFFFFFF:08X}u" for shift in (0, 32)]
        elif type.bits == 32:
            words[offset // 4] = repr(number) if type in (F32, I32) else f"{number * (true if type is BOOL else 1)}u"
    return words


def _input_words(size, leaves, true):
    words, packed = _words(size, leaves, true), np.zeros(math.ceil(size / 4), np.uint32)
    for offset, type, number in leaves:
        if type.bits < 32:
            packed.view(DTYPES[type.name])[offset * 8 // type.bits] = number
            words[offset // 4] = f"0x{packed[offset // 4]:08X}u"
    return words

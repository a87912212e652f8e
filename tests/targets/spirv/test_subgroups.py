"""Every subgroup operation on every scalar type, in a subgroup of eight whose first invocation is not active."""

import functools
import math

import numpy as np
import pytest

from shaderlang.ir.operation import Family
from shaderlang.ir.operations import of_family
from tests.judges.vulkan import Buffer
from tests.support.operations import DTYPES, FLOATS, INTEGERS, Type, domain, wrapped
from tests.targets.spirv.running import computed

ACTIVE = range(1, 8)
#: A row for each invocation. Sums and products of these are exact in every precision.
SMALL = np.array([[9, 2, 1, -2, 3, 1, 2, -1], [9, 1, 0, 2, 1, 3, 1, 1], [9, -1, 2, 2, 1, 1, 3, 2], [9] + [1] * 7]).T
#: Integers differ in every byte, and in their sign at every width. One component is odd, so that products are not 0.
LARGE = np.random.default_rng(1).integers(0, 2**64, (8, 4), np.uint64) | np.array([1, 0, 0, 0], np.uint64)

COMBINATIONS = {"add": np.add, "mul": np.multiply, "min": np.minimum, "max": np.maximum}
COMBINATIONS |= {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor}
#: The further arguments, and the invocations that one combines.
SPANS = {
    "": ("", lambda lane: range(8)),
    "inclusive_": ("", lambda lane: range(lane + 1)),
    "exclusive_": ("", range),
    "clustered_": (", 4", lambda lane: range(lane & 4, (lane & 4) + 4)),
}
#: The further arguments, and the invocation that one reads.
MOVES = {
    "broadcast": (", 3", lambda lane: 3),
    "broadcast_first": ("", lambda lane: 1),
    "shuffle": (", 8 - lane", lambda lane: 8 - lane),
    "shuffle_xor": (", 5", lambda lane: lane ^ 5),
    "shuffle_up": (", 2", lambda lane: lane - 2),
    "shuffle_down": (", 3", lambda lane: lane + 3),
    "quad_broadcast": (", 2", lambda lane: lane & 4 | 2),
    "quad_swap_horizontal": ("", lambda lane: lane ^ 1),
    "quad_swap_vertical": ("", lambda lane: lane ^ 2),
    "quad_swap_diagonal": ("", lambda lane: lane ^ 3),
}
#: The bits past the subgroup's size do not count.
BALLOT, SET = "uvec4(0x356, 1, 0, 0)", [1, 2, 4, 6]
#: The arguments of some calls, each with the value in an invocation.
VOTES = {
    "all": {"lane > 0": lambda lane: True, "lane > 1": lambda lane: False},
    "any": {"lane == 0": lambda lane: False, "lane == 5": lambda lane: True},
    "elect": {"": lambda lane: lane == 1},
    "ballot": {"lane % 3 == 0": lambda lane: [0b1001000, 0, 0, 0]},
    "inverse_ballot": {BALLOT: lambda lane: lane in SET},
    "ballot_bit_extract": {f"{BALLOT}, 7 - lane": lambda lane: 7 - lane in SET},
    "ballot_bit_count": {BALLOT: lambda lane: len(SET)},
    "ballot_inclusive_bit_count": {BALLOT: lambda lane: sum(each <= lane for each in SET)},
    "ballot_exclusive_bit_count": {BALLOT: lambda lane: sum(each < lane for each in SET)},
    "ballot_find_lsb": {BALLOT: lambda lane: SET[0]},
    "ballot_find_msb": {BALLOT: lambda lane: SET[-1]},
}
REDUCTIONS = {span + word: (word, *SPANS[span]) for span in SPANS for word in COMBINATIONS}
NAMES = [name.removeprefix("subgroup_") for name in of_family(Family.SUBGROUP)]


def operand(type):
    """An expression of a type, and its value in each invocation."""
    size = math.prod(type.shape)
    if type.scalar in INTEGERS:
        return f"{type}(large[lane].{'xyzw'[:size]})", wrapped(type.scalar, LARGE[:, :size])
    return f"{type}(small[lane].{'xyzw'[:size]})", SMALL[:, :size].astype(DTYPES[type.scalar])


def identity(word, scalar):
    if word in ("min", "max"):
        least, most = (
            (-np.inf, np.inf) if scalar in FLOATS else (np.iinfo(DTYPES[scalar]).min, np.iinfo(DTYPES[scalar]).max)
        )
        return DTYPES[scalar](most if word == "min" else least)
    return np.array(COMBINATIONS[word].identity).astype(DTYPES[scalar])


def calls(name):
    """Each call with its type, and its value in each active invocation, or `None` where that is undefined."""
    for arguments, known in VOTES.get(name, {}).items():
        yield f"subgroup_{name}({arguments})", Type("u32", np.shape(known(1))), list(map(known, ACTIVE))
    types = [] if name in VOTES else domain(f"subgroup_{name}")
    # Each scalar has one of its four shapes, and the next operation gives it the next.
    for number in range(len(types) // 4):
        type = types[4 * number + (number + NAMES.index(name)) % 4]
        text, values = operand(type)
        if name == "all_equal":
            yield f"subgroup_all_equal({text})", Type("bool"), [False] * 7
            yield f"subgroup_all_equal({text.replace('lane', 'min(lane, 1)')})", Type("bool"), [True] * 7
        elif name in MOVES:
            arguments, source = MOVES[name]
            moved = [values[source(lane)] if source(lane) in ACTIVE else None for lane in ACTIVE]
            yield f"subgroup_{name}({text}{arguments})", type, moved
        else:
            word, arguments, span = REDUCTIONS[name]
            parts = [[values[each] for each in span(lane) if each in ACTIVE] for lane in ACTIVE]
            combined = [functools.reduce(COMBINATIONS[word], each, identity(word, type.scalar)) for each in parts]
            yield f"subgroup_{name}({text}{arguments})", type, combined


@pytest.mark.parametrize("name", NAMES)
def test_subgroup_operations_on_every_type(name):
    results, stores = list(calls(name)), ""
    for row, (call, type, _) in enumerate(results):
        bank, wide = ("floats", "f64") if type.scalar in FLOATS else ("words", "u64")
        stores += f"res[{row}][lane].{bank}.{'xyzw'[: math.prod(type.shape)]} = {Type(wide, type.shape)}({call});\n"
    source = f"""
    struct Result {{ floats: vec4[f64], words: vec4[u64] }}
    external {{ res: storage[dyn_array[array[Result, 8]]] }}
    external {{ small: storage[array[ivec4, 8], readonly], large: storage[array[vec4[u64], 8], readonly] }}
    [entry(comp), workgroup(8)]
    fn main([builtin(subgroup_invocation_index)] lane: u32) {{ if (lane > 0) {{ {stores} }} }}"""
    given = {(0, 1): Buffer(SMALL.astype(np.int32, order="C")), (0, 2): Buffer(LARGE)}
    found = computed(source, np.uint64, (len(results), 8, 2, 4), given)
    for (call, type, values), row in zip(results, found):
        size = math.prod(type.shape)
        actual = (
            row[:, 0, :size].view(np.float64) if type.scalar in FLOATS else row[:, 1, :size].astype(DTYPES[type.scalar])
        )
        expected = {
            lane: np.broadcast_to(each, size).tolist() for lane, each in zip(ACTIVE, values) if each is not None
        }
        assert {lane: actual[lane].tolist() for lane in expected} == expected, call

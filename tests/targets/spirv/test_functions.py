"""Shapes of control flow and data flow that a builder of SSA can get wrong."""

import numpy as np
import pytest

from tests.judges.vulkan import Buffer
from tests.targets.spirv.running import computed, listing

PRELUDE = """
struct Empty { }
struct Holder { nothing: Empty, n: i32 }
external { res: storage[array[i32, 4]], wide: storage[array[i32, 40]] }
fn Set(i: i32, value: i32) { res[i] = value; }
fn Next(inout n: i32) -> i32 { n += 1; return n; }
fn Last(a: array[i32, 40]) -> i32 { return a[39]; }
"""


def run(functions, body):
    source = f"{PRELUDE} {functions} [entry(comp), workgroup(1)] fn main() {{ let zero = res[0]; {body} }}"
    return computed(source, np.int32, 4, {(0, 1): Buffer(bytes(160))}).tolist()


def chain(count, arm):
    return " else ".join(f"if (zero + 70 == {i}) {{ {arm.format(i)} }}" for i in range(count))


PROGRAMS = {
    "values swap in a loop": (
        "",
        "let a = 1; let b = 2; for i in 0 -> zero + 3 { let t = a; a = b; b = t; } res = array(a, b, 0, 0);",
        [2, 1, 0, 0],
    ),
    "a loop that only a return ends": (
        "fn F(n: i32) -> i32 { while (true) { if (n > 4) return n; n += 2; } }",
        "res[0] = F(zero);",
        [6, 0, 0, 0],
    ),
    "a condition with effects": (
        "",
        "let n = zero; while (Next(inout n) < 3 || Next(inout n) < 5) res[1] += 1; res[0] = n;",
        [6, 3, 0, 0],
    ),
    "a condition that copies in a loop": ("", "while (Last(wide) < 3) wide[39] += 1; res[0] = wide[39];", [3, 0, 0, 0]),
    "a load is not reused past a call": ("", "let a = res[1]; Set(1, 5); res[0] = a + res[1];", [5, 5, 0, 0]),
    "a value of one arm is not reused": ("", "if (zero > 0) res[1] = zero + 7; res[0] = zero + 7;", [7, 0, 0, 0]),
    "a long chain in a loop": (
        "",
        f"let n = 0; for k in 0 -> 2 {{ {chain(80, 'n += {}; if (k == 1) break;')} n += 1; }} res[0] = n;",
        [141, 0, 0, 0],
    ),
    "a long chain of returns": (
        f"fn F(zero: i32) -> i32 {{ {chain(80, 'return {};')} else return -1; }}",
        "res[0] = F(zero); res[1] = F(zero + 99);",
        [70, -1, 0, 0],
    ),
    "a long chain of choices": (
        "",
        "res[0] = " + " ".join(f"zero + 70 == {i} ? res[1] + {i} :" for i in range(80)) + " 1;",
        [70, 0, 0, 0],
    ),
    "empty structs": (
        "fn F(e: Empty) -> Empty { return e; }",
        "let h = Holder(F(Empty()), zero + 2); res[0] = h.n;",
        [2, 0, 0, 0],
    ),
    "a value is indexed at run time": (
        "fn F(n: i32) -> array[i32, 2] { return array(n, n + 1); }",
        "for i in 0 -> 2 res[i] = F(10 * i + 5)[i];",
        [5, 16, 0, 0],
    ),
    "a constant table is copied before it changes": (
        "",
        "for i in 0 -> 2 { let t = array(1, 2); t[i] += 10; res[i] = t[0] + 2 * t[1]; }",
        [15, 25, 0, 0],
    ),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_gives_the_right_values(name):
    functions, body, expected = PROGRAMS[name]
    assert run(functions, body) == expected


def test_equal_values_are_reused_and_dead_ones_dropped():
    text = listing("""
    struct Pair { a: f32, b: f32 }
    [entry(frag)] fn F(x: f32) -> vec4
    {
        let pair: Pair;
        pair.a = sin(x);
        pair.b = cos(x);
        return vec4(pair.a + sin(x));
    }""")
    assert [text.count(word) for word in (" Sin ", " Cos ", "OpTypeStruct", "OpVariable")] == [1, 0, 0, 2]


@pytest.mark.parametrize(
    ("attribute", "control"), [("", "None"), ("unroll", "Unroll"), ("unroll(never)", "DontUnroll")]
)
def test_unrolling_is_passed_on(attribute, control):
    text = listing(f"{PRELUDE} [entry(frag)] fn F() {{ [{attribute}] for i in 0 -> 4 res[i] = i; }}")
    assert [line.split()[-1] for line in text.splitlines() if "OpLoopMerge" in line] == [control]

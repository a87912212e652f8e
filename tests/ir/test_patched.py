"""Long tables that a function fills at compile time."""

import random

import pytest

import shaderlang
from shaderlang.ir.evaluate.patched import Unpatcher, replaced


@pytest.mark.parametrize("length", [63, 64, 65, 1024, 1025])
def test_every_version_keeps_its_parts(length):
    chance = random.Random(length)
    versions = [(tuple(range(length)), list(range(length)))]
    for _ in range(60):
        data, parts = chance.choice(versions[-5:])
        index, part = chance.choice([0, length - 1, chance.randrange(length)]), chance.choice([None, chance.random()])
        versions.append((replaced(data, index, part), [*parts[:index], part, *parts[index + 1 :]]))
    for data, parts in versions:
        assert list(data) == parts
        assert Unpatcher(length).plain(data) == tuple(parts)


FILLED = """
struct Tables { rows: array[array[u32, 8192], 2], last: u32 }
fn Store(inout t: Tables, i: u32) { t.rows[1][i] = Before(t, i) + 1; }
fn Before(t: Tables, i: u32) -> u32 { return i == 0 ? 0 : t.rows[1][i - 1]; }
fn Fill() -> Tables
{
    let t: Tables;
    for i in 0u -> 8192 { Store(inout t, i); }
    let copy = t;
    t.rows[1][7] = 99;
    t.last = copy.rows[1][7];
    return t;
}
const Filled = Fill();
const_assert(Filled.rows[1][8191] == 8192 && Filled.rows[0][8191] == 0 && Filled.rows[1][7] == 99 && Filled.last == 8);
[entry(frag)] fn Main(x: f32) -> f32 { return f32(Filled.rows[1][u32(x)]); }
"""


def test_a_store_takes_the_same_few_steps_in_a_table_of_any_length():
    code = shaderlang.compile_source(FILLED, target="wgsl").code
    assert "8190,8191,8192" in "".join(code.split()).replace("u", "")


HUGE = "fn F() -> array[u32, 400_000_000] { let t: array[u32, 400_000_000]; t[5] = 1; return t; }"


def test_a_huge_table_is_refused_before_it_is_spelled_out():
    with pytest.raises(shaderlang.CompileError, match="limit of 1,000,000 steps"):
        shaderlang.compile_source(f"{HUGE} const T = F();")


def test_the_first_part_without_a_value_is_named():
    fill = "fn F() -> array[u32, 99] { [uninitialized] let t: array[u32, 99]; for i in 0 -> 70 t[i] = 1; return t; }"
    with pytest.raises(shaderlang.CompileError, match=r"its `\[70\]` has no value yet"):
        shaderlang.compile_source(f"{fill} const T = F();")

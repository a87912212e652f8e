"""What a shader promises or permits, where the values alone cannot show that it has reached the code."""

import re

import numpy as np
import pytest

import shaderlang
from tests.judges.vulkan import Address, Buffer, dispatch
from tests.targets.spirv.running import compiled, computed, listing

MAIN = "[entry(comp), workgroup(1)] fn main()"
GIVEN = "external { res: storage[vec4], v: uniform[vec4] }"


def decorated(text, decoration):
    """The opcodes of the instructions that have it, in order."""
    marked = re.findall(rf"OpDecorate (%\w+) {decoration}", text)
    return [op for id, op in re.findall(r"(%\w+) = Op(\w+)", text) if id in marked]


@pytest.mark.parametrize(
    ("helpers", "body", "exact"),
    [
        ("", "let p = v.x * v.y; [precise] let s = p + v.z; res.x = s / v.w;", "FMul FAdd"),
        ("", "[precise] let s = 0.0; for i in 0 -> 3 s += v[i] * v.w; res.x = s - 1;", "FMul FAdd"),
        ("fn P() -> f32 { return v.x * v.y; }", "[precise] let s = P() + v.z; res.x = s - 1;", "FMul FAdd"),
        ("[precise] fn P(out s: f32) { s = v.x * v.y + v.z; }", "P(out res.x); res.y = v.x - 1;", "FMul FAdd"),
        ("", "let a = array(v.x * v.y, 0); [precise] let s = a[i32(v.x) - 2] + v.z; res.x = s;", "FMul FAdd"),
        ("[precise] fn P() { if (v.x * v.y > 0) res.x = 1; }", "P(); res.y = v.x - 1;", "FMul"),
        ("fn H() { res.x = v.x * v.y; } [precise] fn P() { H(); }", "P(); res.y = v.x - 1;", "FMul"),
        ("fn P(x: f32) { [precise] let s = x + 1; res.x = s; }", "P(v.x * v.y); res.y = v.x - 1;", "FAdd FMul"),
        ("let g = 0.0; fn P() { [precise] let s = g + 1; res.x = s; }", "g = v.x * v.y; P(); res.y -= 1;", "FAdd FMul"),
        ("fn H(out x: f32) { x = v.x * v.y; }", "let a = 0.0; H(out a); [precise] let s = a; res.x = s - 1;", "FMul"),
        ("", "let k = 0.0; if (v.x * v.y > 0) k = 1; [precise] let s = k; res.x = s - 1;", "FMul"),
        ("", "res.x = v.x * v.y + v.z;", ""),
    ],
)
def test_precise_reaches_what_computes_the_value(helpers, body, exact):
    assert decorated(listing(f"{GIVEN} {helpers} {MAIN} {{ {body} }}"), "NoContraction") == exact.split()


def test_a_precise_sum_keeps_its_rounding_error():
    source = f"{GIVEN} {MAIN} {{ [precise] let lost = (v.x + v.y) - v.x; res.x = lost; }}"
    given = Buffer(np.float32([2**25, 1, 0, 0]), "uniform")
    assert computed(source, np.float32, 4, {(0, 1): given}, validate=True)[0] == 0


def test_mediump_relaxes_only_what_has_no_precise_operand():
    source = f"""
    struct Given {{ [mediump] low: f32, high: f32 }}
    external {{ res: storage[vec4], v: uniform[Given] }}
    fn Less([mediump] x: f32) -> f32 {{ return x - 1; }}
    {MAIN} {{ [mediump] let h = v.high; res = vec4(v.low * h, v.low + v.high, Less(v.high), v.high / 8); }}"""
    text = listing(source)
    assert [op for op in decorated(text, "RelaxedPrecision") if op != "CopyObject"] == ["FSub", "FMul"]
    assert re.search(r"OpMemberDecorate %\w+ 0 RelaxedPrecision", text)
    given = Buffer(np.float32([1.5, 4]), "uniform")
    assert computed(source, np.float32, 4, {(0, 1): given}, validate=True).tolist() == [6, 5.5, 3, 0.5]


def test_an_uninitialized_array_is_not_cleared():
    source = f"{GIVEN} {MAIN} {{ MARK let a: array[f32, 64]; for i in 0 -> 4 a[i] = f32(i); res.x = a[i32(v.x)]; }}"
    marked = source.replace("MARK", "[uninitialized]")
    assert (listing(marked).count("OpStore"), listing(source.replace("MARK", "")).count("OpStore")) == (2, 3)
    assert computed(marked, np.float32, 4, {(0, 1): Buffer(np.float32([3, 0, 0, 0]), "uniform")})[0] == 3


def test_each_access_through_a_pointer_claims_just_the_alignment_of_its_type():
    source = f"""
    [layout(scalar)] struct Tight {{ a: f32, v: vec4 }}
    struct Wide {{ v: vec3, byte: u8, [row_major] m: mat2, next: ptr[Tight] }}
    external {{ res: storage[vec4], p: push_constant[ptr[Wide]] }}
    {MAIN} {{ res.xyz = p.v; res.x = p.v[p.byte]; res.xy = p.m[1]; res.xy = p.m * res.xy; p.next.v = res; }}"""
    assert re.findall(r"Aligned (\d+)", listing(source)) == ["16", "1", "4", "4", "8", "8", "4"]


def test_a_pointer_carries_into_its_high_word_by_any_kind_of_index():
    steps = {"u8": 200, "i8": -100, "u16": 60000, "i16": -3, "u32": 2**32 - 1, "i32": -(2**31), "i64": -(2**33)}
    steps["u64"] = 2**40 + 1
    lines = [f"res[{i}] = uvec2(p + {type}(steps[{i}]));" for i, type in enumerate(steps)]
    source = f"""external {{ res: storage[array[uvec2, 8]], steps: storage[array[i64, 8]] }}
    {MAIN} {{ let p = ptr[array[vec4, 20]](uvec2(0xFFFFFFF0, 0x7000)); {" ".join(lines)} }}"""
    found = computed(source, np.uint64, 8, {(0, 1): Buffer(np.int64(list(steps.values())))}, validate=True)
    assert found.tolist() == [0x7000_FFFFFFF0 + 320 * step for step in steps.values()]


def test_wide_and_float_atomics_through_pointers():
    source = """
    struct Sums { wide: atomic[u64], least: atomic[i64], real: atomic[f32], count: atomic[u32] }
    external { p: push_constant[ptr[Sums]] }
    [entry(comp), workgroup(8)] fn main([builtin(local_invocation_index)] i: u32)
    {
        p[1].wide.Add(u64(i) << 32);
        p[1].least.Min(-i64(i) << 40);
        p[1].real.Add(0.5);
        p[1].count.Add(1);
    }"""
    sums = Buffer(bytes(48))
    dispatch(compiled(source), "main", {}, (2, 1, 1), push=Buffer(bytes(8), addresses={0: Address(sums)}))
    assert np.frombuffer(sums.data, "u8, i8, f4, u4").tolist() == [(0, 0, 0, 0), (56 << 32, -7 << 40, 8, 16)]


SPECIALISED = """
[constant_id(0)] option N: u32 = 2;
[constant_id(1)] option Shift: i32 = 1;
[constant_id(2)] option Twice: bool = false;
const Length = u32(max(Shift % 4, 1) << 1) + (Twice ? N * 2 : N) / 2;
struct Out { sizes: uvec4, items: array[u32, N + 1] }
external { res: storage[Out] }
shared tile: array[u32, N];
[entry(comp), workgroup(N, 1, 1)]
fn main([builtin(local_invocation_index)] i: u32, [builtin(workgroup_size)] size: uvec3)
{
    let own: array[u32, Length];
    own[Length - 1] = i + 1;
    let sum = 0u;
    for each in own
        sum += each;
    tile[i] = sum;
    res.items[i + 1] = workgroup_uniform_load(tile[N - 1]) * 10 + tile[0];
    res.sizes = uvec4(size.x, own.Size(), tile.Size(), res.items.Size());
}"""


@pytest.mark.parametrize("environment", ["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3"])
def test_the_host_sets_sizes_and_lengths(environment):
    assert computed(SPECIALISED, np.uint32, 7, None, environment, validate=True).tolist() == [2, 3, 2, 3, 0, 21, 21]
    chosen = {0: np.uint32([5]), 1: np.int32([7]), 2: np.uint32([1])}
    found = computed(SPECIALISED, np.uint32, 10, None, environment, specialization=chosen, validate=True)
    assert found.tolist() == [5, 11, 5, 6, 0, *[51] * 5]


def test_a_specialised_shift_takes_its_count_modulo_32():
    source = f"""[constant_id(0)] option N: u32 = 33; external {{ res: storage[u32] }} shared a: array[u32, 1u << N];
    {MAIN} {{ a[1] = 5; res = a[1] + a.Size(); }}"""
    assert re.search(
        r"(%\w+) = OpSpecConstantOp %uint BitwiseAnd %\w+ %uint_31\n.*ShiftLeftLogical %uint_1 \1", listing(source)
    )
    assert computed(source, np.uint32, 1, specialization={0: np.uint32([34])}, validate=True) == 9


def test_only_vulkan_1_3_specialises_one_of_two_workgroups():
    source = (
        SPECIALISED
        + "[entry(comp), workgroup(3)] fn other([builtin(local_invocation_index)] i: u32) { res.sizes[i] = 9; }"
    )
    result = Buffer(bytes(64))
    dispatch(
        compiled(source, "vulkan1.3"), "other", {(0, 0): result}, specialization={0: np.uint32([1])}, validate=True
    )
    assert np.frombuffer(result.data, np.uint32)[:4].tolist() == [9, 9, 9, 0]
    with pytest.raises(shaderlang.CompileError, match="all entry points in a module"):
        compiled(source, "vulkan1.2")


def test_the_clock_is_read_anew_and_goes_forwards():
    source = f"""external {{ res: storage[array[uvec2, 3]] }}
    {MAIN} {{ res[0] = clock(); for i in 0u -> 20000 res[2][i & 1] += i; res[1] = clock(); }}"""
    before, after, _ = computed(source, np.uint64, 3, validate=True)
    assert before < after

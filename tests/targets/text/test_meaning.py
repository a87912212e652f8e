"""Where a target's own rules are not SL's."""

import struct

import numpy as np
import pytest

from tests.judges.vulkan import Buffer, Target
from tests.support.targets import TEXT_TARGETS, Shader
from tests.support.vendors import VettedShader
from tests.targets.spirv.test_functions import PRELUDE, PROGRAMS
from tests.targets.text.running import MAIN, OLDEST_GLSL, computed, drawn

HELPERS = """
let counter: i32 = 0;
let table: array[i32, 3] = array(10, 20, 30);
fn Tick() -> i32 { counter += 1; return counter; }
fn Scramble() -> i32 { table[1] = 7; return 1; }
fn Pair(a: i32, b: i32) -> i32 { return a * 10 + b; }
fn Both(inout a: i32, inout b: i32) { a += 1; b += 10; }
fn Add(inout a: i32, b: i32) { a += b + counter; }
struct Two { a: i32, b: i32 }
"""
ORDER = {
    "operands": (
        "res = array(counter + Tick() * 10 + counter * 100, Pair(Tick(), Tick()), counter, 0);",
        [110, 23, 3, 0],
    ),
    "an index before its array": ("res[0] = table[Scramble()]; res[Tick()] = Tick();", [7, 2, 0, 0]),
    "named fields": (
        "let t = Two(b: Tick(), a: Tick()); res = array(t.a, t.b, Two(Tick(), Tick()).b, 0);",
        [2, 1, 4, 0],
    ),
    "aliased inout": (
        "let x = zero; Both(inout x, inout x); Add(inout counter, Tick()); res[0] = x; res[1] = counter;",
        [10, 2, 0, 0],
    ),
    "inout at a moving index": (
        "let a = array(1, 2); let i = zero; Both(inout a[i], inout i); res = array(a[0], a[1], i, 0);",
        [2, 2, 10, 0],
    ),
    "inout components": (
        "let v = ivec3(zero); Both(inout v.z, inout v[zero]); res = array(v.x, v.y, v.z, 0);",
        [10, 0, 1, 0],
    ),
    "lazy choices": (
        "res[0] = zero > 0 ? Tick() : zero < 0 ? Tick() : 5; res[1] = Tick() == 1 ? counter : 9;"
        "res[2] = i32(Tick() == 2 && counter == 2); res[3] = (zero == 0 ? Two(Tick(), 0) : Two(0, Tick())).a;",
        [5, 1, 1, 3],
    ),
    "select evaluates both": ("res[0] = select(zero == 0, 4, Tick()); res[1] = counter;", [4, 1, 0, 0]),
    "a loop's condition": (
        "while (counter + Tick() < 6 || Tick() < 0) { if (counter == 1) continue; res[0] += counter; }"
        "res[1] = counter;",
        [5, 5, 0, 0],
    ),
    "continue in nested switches": (
        "for i in zero -> 4 { switch (i) {"
        "case 1, 2: { switch (i) { default: { if (i == 1) continue; } } res[0] += 10; }"
        "default: { } } res[1] += 1; }",
        [10, 3, 0, 0],
    ),
    "integers wrap": (
        "let least = i32.Min + zero;"
        "res = array(least - 1, -least, i32(least - 1 > 0), (least >> u32(zero + 63)) - -(-zero));",
        [2**31 - 1, -(2**31), 1, -1],
    ),
    "comparisons as arguments": (
        "let one = zero + 1; let b = bvec2(zero < one, one > zero); res[0] = i32(all(b)) + i32(zero < one >> zero);",
        [2, 0, 0, 0],
    ),
    "long chains": (
        f"res[0] = zero{' + 1' * 300}; res[1] = {''.join(f'zero + 90 == {i} ? {i} : ' for i in range(130))} 0;",
        [300, 90, 0, 0],
    ),
    "printing is dropped": ('debug_print("{}", Tick()); res[0] = counter;', [1, 0, 0, 0]),
}


@pytest.mark.parametrize("target", ["spv", *TEXT_TARGETS])
def test_evaluation_is_in_order(target):
    source = f"external {{ res: storage[array[i32, 4]], rows: storage[dyn_array[array[i32, 4]]] }} {HELPERS}"
    source += "fn Keep(row: i32) { rows[row] = res; res = array(0, 0, 0, 0); counter = 0; table[1] = 20; }"
    source += "".join(f"fn Row{i}() {{ let zero = res[0]; {body} }}" for i, (body, _) in enumerate(ORDER.values()))
    source += f"{MAIN} {{ {''.join(f'Row{i}(); Keep({i});' for i in range(len(ORDER)))} }}"
    rows = Buffer(bytes(16 * len(ORDER)))
    computed(source, target, np.int32, 4, {"rows": rows})
    found = np.frombuffer(rows.data, np.int32).reshape(-1, 4).tolist()
    assert dict(zip(ORDER, found)) == {name: expected for name, (_, expected) in ORDER.items()}


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize("target", ["hlsl", "wgsl"])  # which have the fewest expressions, and so the most rewriting
def test_control_and_data_flow(target, name):
    functions, body, expected = PROGRAMS[name]
    source = f"{PRELUDE} {functions} {MAIN} {{ let zero = res[0]; {body} }}"
    assert computed(source, target, np.int32, 4, {"wide": Buffer(bytes(160))}).tolist() == expected


@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_constants_keep_their_bits(target):
    numbers = np.float32([0.1, 1 / 3, 16777215, 1e-20, 3.4028235e38, -1.1754944e-38, np.inf, -np.inf])
    listed = ", ".join([*map(str, map(float, numbers[:-2])), "f32.Infinity", "-f32.Infinity"])
    source = f"""external {{ res: storage[array[f32, 9]] }}
    const Numbers = array[f32]({listed});
    struct Slot {{ far: f32 = f32.Infinity, n: f32 = 2 }}
    let slots: array[array[Slot, 20], 2];
    {MAIN} {{ for i in 0 -> 8 res[i] = Numbers[i]; res[8] = min(slots[1][i32(res[8]) + 19].far, slots[0][3].n); }}"""
    assert computed(source, target, np.uint32, 9).tolist() == np.float32([*numbers, 2]).view(np.uint32).tolist()


@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_a_huge_array_makes_small_text(target):
    source = f"""struct Slot {{ n: i32 = 3 }} external {{ res: storage[i32] }}
    {MAIN} {{ let a: array[i32, 1000000]; let b: array[Slot, 1000000]; res = a[res] + b[res].n; }}"""
    assert len(Shader(source, target).text) < 1500


@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_specialisation_constants_have_their_defaults(target):
    source = f"""[constant_id(0)] option Flag: bool = true; [constant_id(3)] option Count: u32 = 8;
    external {{ res: storage[uvec2] }} {MAIN} {{ res = uvec2(u32(Flag), Count * 2); }}"""
    assert computed(source, target, np.uint32, 2).tolist() == [1, 16]


def test_arithmetic_on_an_override_wraps_and_may_be_guarded():
    source = f"""[constant_id(0)] option Count: u32 = 0; [constant_id(1)] option Flag: bool = false;
    external {{ res: storage[uvec3] }}
    {MAIN} {{ res = uvec3(Count - 1, Count > 0 ? 6 / Count : 7, u32(Flag) - 2); }}"""
    assert computed(source, "wgsl", np.int32, 3).tolist() == [-1, 7, -2]


def test_a_guarded_index_or_a_shift_count_may_be_known_to_be_out_of_range():
    source = f"""external {{ res: storage[array[i32, 2]] }}
    {MAIN}
    {{
        let far = 5; let same = far; let count = 33u; let other = 34u; let counts = uvec2(other, 1);
        if (far < 2) res[same] = 1; else res[1] = i32(1 << count);
        res[0] = (ivec2(res[1]) << counts).x;
    }}"""
    assert computed(source, "wgsl", np.int32, 2).tolist() == [8, 2]


def test_specialisation_constants_can_be_set():
    source = f"[constant_id(3)] option Count: u32 = 8; external {{ res: storage[u32] }} {MAIN} {{ res = Count * 2; }}"
    assert computed(source, "wgsl", np.uint32, 1, constants={3: 5}).tolist() == [10]
    for target in ("glsl", "hlsl"):
        shader, output = VettedShader(source, target), Buffer(bytes(4))
        shader.codes = {
            it: code.replace("#ifndef", "#define SL_CONSTANT_3 5u\n#ifndef") for it, code in shader.codes.items()
        }
        shader.dispatch({"res": output})
        assert output.data == struct.pack("<I", 10)


POLYFILLS = [
    "count_ones(u)",
    "uvec4(count_ones(i))",
    "reverse_bits(u)",
    "first_leading_bit(u)",
    "uvec4(first_leading_bit(i))",
    "uvec4(first_trailing_bit(i))",
    "uvec4(extract_bits(i, u.w, 9))",
    "insert_bits(u, u.yzwx, 28, u.w)",
    "uvec4(select(i > 0, i, i % 7))",
    "uvec4(pack_unorm4x8(f), pack_snorm4x8(f), pack_unorm2x16(f.xy), pack_snorm2x16(f.zw))",
    "uvec4(pack_half2x16(f.xy), pack_half2x16(f.zw * 1e-5), pack_half2x16(f.zw * 1e9), 0)",
    "bitcast[uvec4](vec4(unpack_half2x16(u.x & 0xBFFFBFFF), unpack_half2x16(u.w | 0x7C000000)))",
    "uvec4(ivec4(round(unpack_unorm4x8(u.x) * 999 + unpack_snorm4x8(u.y) * 99999)))",
    "uvec4(ivec4(round(vec4(unpack_unorm2x16(u.x), unpack_snorm2x16(u.y)) * 9999)))",
    "bitcast[uvec4](ldexp(f, i % 90))",
    "uvec4(ivec4(round(fma(f, f.yzwx, nmax(f, 0)) * 99)))",
]


@pytest.mark.parametrize(("target", "version"), OLDEST_GLSL)
def test_the_oldest_glsl_computes_what_vulkan_does(target, version):
    cases = "".join(f"case {index}: {{ return {each}; }}" for index, each in enumerate(POLYFILLS))
    source = f"""struct Row {{ u: uvec4, f: vec4 }} external {{ rows: uniform[array[Row, 4]] }}
    [entry(frag)] fn F([builtin(frag_coord)] p: vec4) -> uvec4
    {{
        let u = rows[i32(p.y)].u; let i = ivec4(u); let f = rows[i32(p.y)].f;
        switch (i32(p.x)) {{ {cases} default: {{ return uvec4(0); }} }}
    }}"""
    rng = np.random.default_rng(5)
    words = np.uint32(
        [[*rng.integers(2**32, size=2), edge, shift] for edge, shift in [(0, 0), (2**32 - 1, 5), (2**31, 27), (1, 40)]]
    )
    rows = {"rows": Buffer(np.hstack([words, np.float32(rng.uniform(-1.2, 1.2, (4, 4))).view(np.uint32)]), "uniform")}
    expected = drawn(source, "spv", rows, size=(len(POLYFILLS), 4), targets={0: Target("rgba32ui")}).color
    found = drawn(source, target, rows, version, size=(len(POLYFILLS), 4), targets={0: "rgba32ui"}).color
    assert dict(zip(POLYFILLS, found.swapaxes(0, 1).tolist())) == dict(zip(POLYFILLS, expected.swapaxes(0, 1).tolist()))

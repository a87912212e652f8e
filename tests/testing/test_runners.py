"""The CPU and the device must come to the same verdicts, in the same words."""

import pytest

from shaderlang.compiler import Driver
from shaderlang.targets import Settings
from shaderlang.testing.on_cpu import run_test
from shaderlang.testing.on_device import BINDING, SET, as_compute
from tests.judges import spirv
from tests.judges.vulkan import Buffer, dispatch

PRELUDE = """
[allow(unused_name)] module;
enum Kind { Point, Spot = 4 }
struct Light { kind: Kind, on: bool, taps: array[vec2, 2], power: f32 = 3 }
struct Counters { hits: array[atomic[u32], 2], scale: f32 = 2, steps: array[u32, 2] = array(3, 4) }
struct Totals { wide: atomic[u64], least: atomic[i64], sum: atomic[f32] }
struct Node { value: u32, next: ptr[Node], weight: f32 }
struct Placed { tag: u8, [offset(32), row_major] m: mat2x3 = mat2x3(1, 2, 3, 4, 5, 6) }
struct Weights { scale: f32 = 2, taps: array[f32, Samples] }
[constant_id(0)] option Samples: u32 = 8;
const Slots = Samples * 2 + 1;
external
{
    light: uniform[Light],
    saved: storage[Light],
    counters: storage[Counters],
    list: storage[dyn_array[f32]],
    image: sampler2D,
    totals: storage[Totals],
    head: uniform[Node],
    [coherent] placed: storage[Placed],
    weights: storage[Weights],
    lights: array[storage[Light], 2],
    texels: storage_texel_buffer[u32, readwrite, r32ui],
    scene: acceleration_structure,
    record: shader_record[Light],
    power: uniform[vec2] = vec2(light.power * twice, f32(Next())),
    twice: uniform[f32] = light.power * 2,
    share: uniform[u32] = 1 / head.value,
    [aliased, binding(20)] words: storage[uvec2],
    [aliased, binding(20)] wide: storage[u64],
}
shared cells: array[u32, Slots];
let seed: u32 = 5;
shared tile: array[f32, 4];
shared least: atomic[i32];
fn Next() -> u32 { seed += 1; return seed; }
fn Same[T](x: T) -> T { return x; }
fn Fill(inout all: array[i32, 2]) { all[0] = 1; all[1] = all[0] + 1; }
fn Peek(inout all: array[i32, 2]) -> i32 { return all[1]; }
[spirv("OpIAdd"), pure] fn Plus(a: u32, b: u32) -> u32;
[spirv("OpReadClockKHR")] fn DeviceClock(scope: u32) -> uvec2;
fn Hits(inout query: ray_query) -> bool { return query.HasHit(); }
fn ExpectSmall(x: i32) { assert(x < 3); }
"""

#: A body, and what its failure says; `None` if it passes.
VERDICTS = {
    "assert_eq(Next(), 6); assert_eq(Next(), 7);": None,
    "assert_eq(Next(), 6); assert_eq(Samples, 8);": None,
    "assert_eq(light.power, 3); saved.taps[1].y += 2; assert_eq(saved.taps[1], vec2(0, 2));": None,
    "counters.hits[1].Sub(1); assert_eq(counters.hits[1].Load(), 0xFFFFFFFF); assert_eq(counters.scale, 2);": None,
    "assert_eq(counters.steps, array[u32](3, 4));": None,
    "tile[2] = 1; workgroup_barrier(); assert_eq(tile, array(0.0, 0.0, 1.0, 0.0));": None,
    "least.Min(-4); assert_eq(least.CompareExchange(-4, 9), -4); assert_eq(least.Load(), 9);": None,
    "assert_eq(subgroup_add(Next()), 6); assert_eq(subgroup_exclusive_add(seed), 0); assert(subgroup_elect());": None,
    "assert_near(Same(f32.Infinity), f32.Infinity, 0); assert_near(1, 1.5, 0.5); assert_eq(0.0, -0.0);": None,
    "assert_eq(Next(), 6); assert_eq(power, vec2(18, 6)); assert_eq(Next(), 7);": None,
    "assert_eq(share, 0);": ["division by zero", "1 / head.value"],
    "assert(Same(false));": ["the condition is false"],
    "assert_eq(-1, 2); assert_eq(3, 4);": ["`left == right` is false", "left: -1", "right: 2"],
    "assert(Next() >= 7);": ["`left >= right` is false", "left: 6", "right: 7"],
    "assert(all(Same(uvec2(1, 5)) < 3));": ["at `.y` they are 5 and 3"],
    "for i in 0 -> 9 ExpectSmall(i);": ["left: 3", "assert(x < 3)"],
    "assert(Same(false)); while (true) {}": ["the condition is false"],
    "assert_eq(light, Light(kind: Kind.Spot));": ["at `.kind` they are Kind.Point and Kind.Spot"],
    "assert_eq(light, Light(on: true));": ["on: true, taps: array(vec2(0.0, 0.0), vec2(0.0, 0.0)), power: 3.0)"],
    "assert_near(mat2(1), mat2(1, 0, 0.25, 1), 0.1);": ["not within 0.1", "off by 0.25 at `[1].x`"],
    "assert_near(Same(f32.NaN), 0, 1e9);": ["left: nan"],
    "assert_eq(f64(0.1), f64(1) / 3);": ["right: 0.3333333333333333"],
    "assert_eq(f16(0.5), f16(2));": ["left: 0.5", "right: 2.0"],
    "assert_eq(Same(u8(200)) + 100, 44); assert_eq(Same(i64.Min) >> 63, -1); assert(Same(u64.Max) > 1 << 63);": None,
    "assert_eq(Same(i8(-128)), 127);": ["left: -128", "right: 127"],
    "assert(Same(u16.Max) < 7);": ["left: 65535"],
    "assert_eq(vec2[i16](1, -2), vec2[i16](1, 2));": ["at `.y` they are -2 and 2"],
    "assert_eq(Same(u64.Max), u64.Max - (1 << 32));": ["left: 18446744073709551615", "right: 18446744069414584319"],
    "assert(Same(i64.Min) > -(1 << 53) - 1);": ["left: -9223372036854775808", "right: -9007199254740993"],
    "totals.wide.Sub(1); totals.least.Min(-(1 << 40)); assert_eq(totals.wide.Load(), u64.Max);"
    "assert_eq(totals.least.CompareExchange(-(1 << 40), 1), -(1 << 40)); assert_eq(totals.least.Load(), 1);": None,
    "totals.sum.Add(16777216); totals.sum.Add(1); assert_eq(totals.sum.Exchange(0.5), 0);": ["left: 16777216.0"],
    "let over = u32.Max; assert_eq(add_carry(over, 3, out over), 2); assert_eq(sub_borrow(0u, over, out seed), ~0u);"
    "assert_eq(seed, 1); let high: i64; mul_extended(i64.Min, 6, out high); assert_eq(high, -3);": None,
    "assert_eq(subgroup_exclusive_min(Same(i8(3))), 127); assert_eq(subgroup_exclusive_and(Same(u64(3))), u64.Max);"
    "assert_eq(subgroup_exclusive_max(light.power), -f32.Infinity); assert(subgroup_exclusive_and(light.on));"
    "assert_eq(subgroup_exclusive_mul(seed), 1); assert_eq(subgroup_clustered_xor(seed, 1), 5);"
    "assert_eq(subgroup_inclusive_or(seed), 5); assert_eq(subgroup_shuffle_xor(seed, 0), 5);": None,
    "let bits = subgroup_ballot(seed == 5); assert(subgroup_inverse_ballot(bits) && subgroup_all_equal(seed));"
    "assert_eq(subgroup_ballot_bit_count(bits), 1); assert_eq(subgroup_ballot_exclusive_bit_count(bits), 0);"
    "assert_eq(subgroup_ballot_find_msb(bits), 0); assert(!subgroup_ballot_bit_extract(bits, 1));": None,
    "tile[1] = 4; memory_fence(); workgroup_fence(); subgroup_barrier();"
    "assert_eq(workgroup_uniform_load(tile[1]), 4);": None,
    "[uninitialized] let a: array[i32, 2]; Fill(inout a); assert_eq(a, array(1, 2));": None,
    "[uninitialized] let a: Light; a.taps[1].y = 2; assert_eq(a.taps[1].yy, vec2(2));": None,
    "assert_eq(head.next, ptr[Node]()); let p = ptr[Node](u64(0xFFFFFFF8)) + Same(2);"
    "assert_eq(uvec2(p), uvec2(40, 1)); assert_eq(u64(p + Same(i8(-3))), 0xFFFFFFE0);"
    "assert(p != head.next); assert(ptr[u8](p) + 24 == ptr[u8](p + 1));": None,
    "assert_eq(head, Node(next: ptr[Node](uvec2(16, 2))));": [
        "at `.next` they are ptr[Node](0x0) and ptr[Node](0x200000010)"
    ],
    "assert(head.next + 1 == head.next);": ["left: ptr[Node](0x18)", "right: ptr[Node](0x0)"],
    "assert_eq(placed.m[1], vec3(4, 5, 6)); placed.tag -= 1; assert_eq(placed.tag, 255);": None,
    "cells[Slots - 1] = 3; let sum = 0u; for each in cells sum += each + 1; assert_eq(sum, 20);"
    "let own: array[Light, Samples]; assert_eq(own[Samples - 1].power, 3); assert_eq(own.Size(), 8);"
    "weights.taps[7] += weights.scale; assert_eq(weights.taps[7], 2);": None,
    "assert_eq(head.next.value, 0);": ["no memory for a pointer", "^" * len("head.next.value")],
    "head.next[2].weight = 1;": ["no memory for a pointer"],
    "ptr[Totals](head.next).wide.Add(1);": ["no memory for a pointer"],
    "words.x = 1; assert_eq(wide, 1);": ["`words` is `aliased`"],
    "assert(lights[1].on);": ["nothing is bound to `lights`"],
    "assert(record.on);": ["nothing is bound to `record`"],
    "texels.AtomicAdd(0, 1);": ["nothing is bound to `texels`"],
    "let query = scene.Query(vec3(0), vec3(1), 0, 1); assert(query.Proceed());": ["nothing is bound to `scene`"],
    "scene.Trace(vec3(0), vec3(1), 0, 1, inout seed);": ["nothing is bound to `scene`"],
    "let query: ray_query; assert(Hits(inout query));": ["`HasHit` needs a scene"],
    "assert_eq(subgroup_quad_swap_diagonal(seed), 5);": ["needs a quad"],
    "assert_eq(clock().x, 0);": ["`clock` has a value only on a GPU"],
    "assert_eq(Plus(1, seed), 6);": ["has a value only on a GPU"],
    "DeviceClock(1);": ["has a value only on a GPU"],
    "begin_interlock(); end_interlock();": ["`begin_interlock` needs a draw"],
    "launch_meshes(uvec3(1));": ["`launch_meshes` needs a mesh or ray pipeline"],
    "call_shader(0, inout seed);": ["`call_shader` needs a mesh or ray pipeline"],
    "ignore_hit();": ["`ignore_hit` needs a mesh or ray pipeline"],
    "assert_eq(list[0], 0);": ["nothing is bound to `list`"],
    "assert_eq(image.Size().x, 0);": ["nothing is bound to `image`"],
    "assert_eq(ddx(Same(1.0)), 0);": ["`ddx` needs a draw"],
    "discard;": ["`discard` needs a draw"],
}


def analysed(bodies, **options):
    driver = Driver()
    text = PRELUDE + "".join(f"[test] fn Test{number}() {{ {body} }}\n" for number, body in enumerate(bodies))
    analysis = driver.analyse(driver.load("tests.sl", content=text), options)
    assert analysis.program, "\n".join(map(str, analysis.diagnostics))
    return driver, analysis.program


@pytest.fixture(scope="module", params=["cpu", "device"])
def outcomes(request):
    driver, program = analysed(VERDICTS)
    if request.param == "cpu":
        return dict(zip(VERDICTS, [run_test(program, test) for test in program.tests]))
    tests = as_compute(program)
    code = driver.emit(tests.program, [tests.entry_point], "spv", Settings())
    spirv.validate(code)
    verdicts = Buffer(bytes(tests.size))
    dispatch(code, tests.entry_point.name, {(SET, BINDING): verdicts}, tests.workgroups)
    return dict(zip(VERDICTS, tests.read(bytes(verdicts.data))))


@pytest.mark.parametrize("body", VERDICTS)
def test_verdict(outcomes, body):
    failure = outcomes[body].failure
    assert (failure is None) == (VERDICTS[body] is None), str(failure)
    for words in VERDICTS[body] or []:
        assert words in str(failure)


def test_a_device_that_wrote_nothing_passes_nothing():
    tests = as_compute(analysed(["assert(true);"])[1])
    (outcome,) = tests.read(bytes(tests.size))
    assert outcome.failure.message == "the device did not finish this test"


@pytest.mark.parametrize(
    ("body", "code", "spelling"),
    [
        ("tile[Next()] = 1;", "index-out-of-range", "tile[Next()]"),
        ("assert_eq(Same(vec2(1))[Same(-1)], 1);", "index-out-of-range", "Same(vec2(1))[Same(-1)]"),
        ("assert_eq(1 / Same(0), 1);", "division-by-zero", "1 / Same(0)"),
        ("cells[Slots] = 1;", "index-out-of-range", "cells[Slots]"),
        ("tile[Same(i8(-1))] = 1;", "index-out-of-range", "tile[Same(i8(-1))]"),
        ("seed %= Same(0u);", "division-by-zero", "seed %= Same(0u);"),
        ("for k in 0 -> 2 while (seed > 0) { for i in 0 -> 9 seed |= 1; }", "limit-exceeded", "while (seed > 0)"),
    ],
)
def test_what_a_gpu_leaves_undefined_is_a_located_failure(body, code, spelling, monkeypatch):
    monkeypatch.setattr("shaderlang.testing.on_cpu._STEPS", 10_000)
    _, program = analysed([body])
    failure = run_test(program, program.tests[0]).failure
    assert failure.code == code
    assert failure.span.spelling.startswith(spelling.rstrip(";"))


@pytest.mark.parametrize(
    ("type", "body", "spelling", "label"),
    [
        ("u32", "a += 1;", "a", "this has no value yet"),
        ("ptr[Node]", "Same(a);", "a", "this has no value yet"),
        ("array[i32, 2]", "a[0] = 1; Same(a[0] + a[1]);", "a[1]", "this has no value yet"),
        ("array[i32, 2]", "a[0] = 1; Peek(inout a);", "all[1]", "this has no value yet"),
        ("array[i32, 2]", "a[1] = 1; Peek(inout a); Same(a);", "a", "its `[0]` has no value yet"),
        ("array[i32, Samples]", "a[0] = 1; for each in a Same(each);", "a", "this has no value yet"),
        ("vec3", "a.zx = vec2(1); Same(a.xxy);", "a", "its `.z` has no value yet"),
        ("mat2", "a[0] = vec2(1); a[1].x = 1; Same(a);", "a", "its `[1].y` has no value yet"),
        ("Light", "a.kind = Kind.Spot; a.on = true; Same(a);", "a", "its `.taps[0].x` has no value yet"),
        ("Light", "a.on = true; Same(a.power);", "a.power", "this has no value yet"),
        ("u32", "if (turn == 0) a = 1; Same(a);", "a", "this has no value yet"),
    ],
)
def test_a_read_of_what_is_uninitialized_fails(type, body, spelling, label):
    _, program = analysed([f"for turn in 0 -> 2 {{ [uninitialized] let a: {type}; {body} }}"])
    failure = run_test(program, program.tests[0]).failure
    assert (failure.code, failure.span.spelling, failure.label) == ("uninitialized-read", spelling, label)


def test_an_option_that_is_set_gives_the_specialised_lengths():
    _, program = analysed(["cells[40] = 1; assert_eq(cells.Size(), 41); weights.taps[Same(20)] = 1;"], Samples="20")
    failure = run_test(program, program.tests[0]).failure
    assert (failure.code, failure.span.spelling) == ("index-out-of-range", "weights.taps[Same(20)]")


def test_integers_of_every_width_are_printed():
    _, program = analysed(['debug_print("{} {} {}", i8.Min, vec2[u16](1, 65535), u64.Max);'])
    assert run_test(program, program.tests[0]).printed == ["-128 vec2(1, 65535) 18446744073709551615"]


def test_a_failure_names_the_calls_that_led_to_it():
    _, program = analysed(["ExpectSmall(1); ExpectSmall(7);"])
    failure = run_test(program, program.tests[0]).failure
    assert [(span.spelling, text) for span, text in failure.related] == [
        ("ExpectSmall(7)", "in this call of `ExpectSmall`")
    ]

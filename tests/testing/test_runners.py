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
struct Counters { hits: array[atomic[u32], 2], scale: f32 = 2 }
[constant_id(0)] option Samples: u32 = 8;
external
{
    light: uniform[Light],
    saved: storage[Light],
    counters: storage[Counters],
    list: storage[dyn_array[f32]],
    image: sampler2D,
}
let seed: u32 = 5;
shared tile: array[f32, 4];
shared least: atomic[i32];
fn Next() -> u32 { seed += 1; return seed; }
fn Same[T](x: T) -> T { return x; }
fn ExpectSmall(x: i32) { assert(x < 3); }
"""

#: A body, and what its failure says; `None` if it passes.
VERDICTS = {
    "assert_eq(Next(), 6); assert_eq(Next(), 7);": None,
    "assert_eq(Next(), 6); assert_eq(Samples, 8);": None,
    "assert_eq(light.power, 3); saved.taps[1].y += 2; assert_eq(saved.taps[1], vec2(0, 2));": None,
    "counters.hits[1].Sub(1); assert_eq(counters.hits[1].Load(), 0xFFFFFFFF); assert_eq(counters.scale, 2);": None,
    "tile[2] = 1; workgroup_barrier(); assert_eq(tile, array(0.0, 0.0, 1.0, 0.0));": None,
    "least.Min(-4); assert_eq(least.CompareExchange(-4, 9), -4); assert_eq(least.Load(), 9);": None,
    "assert_eq(subgroup_add(Next()), 6); assert_eq(subgroup_exclusive_add(seed), 0); assert(subgroup_elect());": None,
    "assert_near(Same(f32.Infinity), f32.Infinity, 0); assert_near(1, 1.5, 0.5); assert_eq(0.0, -0.0);": None,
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
    "assert_eq(list[0], 0);": ["nothing is bound to `list`"],
    "assert_eq(image.Size().x, 0);": ["nothing is bound to `image`"],
    "assert_eq(ddx(Same(1.0)), 0);": ["`ddx` needs a draw"],
    "discard;": ["`discard` needs a draw"],
}


def analysed(bodies):
    driver = Driver()
    text = PRELUDE + "".join(f"[test] fn Test{number}() {{ {body} }}\n" for number, body in enumerate(bodies))
    analysis = driver.analyse(driver.load("tests.sl", content=text), {})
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


def test_a_failure_names_the_calls_that_led_to_it():
    _, program = analysed(["ExpectSmall(1); ExpectSmall(7);"])
    failure = run_test(program, program.tests[0]).failure
    assert [(span.spelling, text) for span, text in failure.related] == [
        ("ExpectSmall(7)", "in this call of `ExpectSmall`")
    ]

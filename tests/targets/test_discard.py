"""`discard` means one thing on every target: derivatives after it stay defined, and nothing is stored after it.

Each shader is drawn into one row of four pixels, which is two quads. `x` is the column.
"""

import functools
from itertools import product

import numpy as np
import pytest

from shaderlang.targets import Settings
from tests.judges import spirv
from tests.judges.vulkan import Buffer, Image
from tests.support.targets import DRIVER, TEXT_TARGETS, Shader, analyse
from tests.support.vendors import shader_for

#: Vulkan 1.1 can only kill a pixel, and 1.3 can demote it.
STORING_JUDGES = ["vulkan1.1", "vulkan1.3", "glsl", "wgsl", "tint", "fxc", "dxc"]
JUDGES = [*STORING_JUDGES, "angle"]
#: What a discarded pixel leaves in the target.
GONE = 0

FRAME = """
external { res: storage[Results], detail: sampler2D, canvas: texture2D[u32, readwrite, r32ui] }
struct Results { count: atomic[i32], lock: atomic[i32], cells: array[i32, 4] }

/// 1 in the left quad, and 5 in the right one.
fn Slope(x: i32) -> i32 { return i32(ddx(f32(x * x))); }
fn Clip(isOut: bool) { if (isOut) discard; }
/// Does not end for a stride of 0.
fn Steps(stride: i32) -> i32 { let steps = 0; let at = 0; while (at < 12) { at += stride; steps += 1; } return steps; }

[entry(vert)] fn Cover([builtin(vertex_index)] i: i32) -> vec4
{
    return vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0.5, 1);
}
[entry(frag)] fn Pixel([builtin(frag_coord)] at: vec4) -> vec4 { return vec4(f32(Shade(i32(at.x)))); }
"""


def source_of(body, helpers=""):
    return f"{FRAME}{helpers}\nfn Shade(x: i32) -> i32 {{ {body} }}"


def early(source):
    return source.replace("[entry(frag)]", "[entry(frag), early_discard]")


linked = functools.cache(analyse)


def draw(source, judge):
    """The row of pixels, the words of `res`, and the texels of `canvas`."""
    if judge.startswith("vulkan"):
        shader = Shader(linked(source), "spv", target_env=judge)
        shader.validate()
    else:
        shader = shader_for(judge, linked(source))
    resources = {
        "res": Buffer(bytes(24)),
        "canvas": Image(np.zeros((1, 4), np.uint32), kind="storage"),
        # Each level holds its own number, plus one.
        "detail": Image(np.ones((4, 4, 4), "f"), mips=[np.full((2, 2, 4), 2, "f"), np.full((1, 1, 4), 3, "f")]),
    }
    options = {"seconds": 20} if judge in ("tint", "angle") else {}
    pixels = shader.draw(resources, size=(4, 1), **options).color[0, :, 0]
    return pixels.tolist(), np.frombuffer(resources["res"].data, np.int32).tolist(), resources["canvas"].data.ravel()


def pixel_code(source, target):
    shader = Shader(linked(source), target)
    return shader.codes[shader.entries[-1]]


PICTURES = {
    "a derivative and a sample": (
        source_of("Clip(x == 1 || x == 2); return Slope(x) * 10 + i32(detail.Sample(vec2(f32(x) / 2, 0)).x);"),
        [12, GONE, GONE, 52],
    ),
    "one helper before and after the last derivative": (
        source_of("Clip(x == 1); let slope = Slope(x); Clip(x == 2); return slope;"),
        [1, GONE, GONE, 5],
    ),
    "a helper that ends in discard": (
        source_of("return Kept(x) + Slope(x);", "fn Kept(x: i32) -> i32 { if (x % 3 == 0) return 10; discard; }"),
        [11, GONE, GONE, 15],
    ),
    "a derivative in the next pass of a loop": (
        source_of("let sum = 0; for i in 0 -> 3 { sum += Slope(x + i); if (x == i * 3) discard; } return sum;"),
        [GONE, 9, 21, GONE],
    ),
    "switches": (
        source_of("""let n = x;
            switch (x) { case 0: { discard; } case 1: { n = 2; } default: { if (x == 2) break; Clip(true); n = 4; } }
            let slope = Slope(n);
            switch (slope) { case 12: { Clip(x == 0); } default: { return slope; } }
            return slope + 100;"""),
        [GONE, 4, 112, GONE],
    ),
}


# naga compiles WGSL's `discard` to a kill, so under it a helper takes no branch of its own.
@pytest.mark.parametrize(
    ("name", "judge"), [each for each in product(PICTURES, JUDGES) if each != ("switches", "wgsl")]
)
def test_the_other_pixels_keep_their_values(name, judge):
    source, expected = PICTURES[name]
    assert draw(source, judge)[0] == expected


#: The pixel in column 0 would never leave the loop of `Steps`.
OPEN_LOOPS = {
    "after the last derivative": (
        source_of("if (x == 0) discard; let slope = Slope(x); return Steps(x) * 10 + slope;"),
        [GONE, 121, 65, 45],
    ),
    "in the statement of the last derivative": (
        source_of("if (x == 0) discard; return Steps(x * Slope(x));"),
        [GONE, 12, 2, 1],
    ),
    "in the operand after the last derivative": (
        source_of("Clip(x == 0); return Slope(x) + Steps(x) * 10;"),
        [GONE, 121, 65, 45],
    ),
    "in the statement of the discard": (
        source_of(
            "let steps = 0; Count(Checked(x), out steps); return steps;",
            """fn Checked(x: i32) -> i32 { Clip(x == 0); return x; }
            fn Count(stride: i32, out steps: i32) { steps = Steps(stride); }""",
        ),
        [GONE, 12, 6, 4],
    ),
    "with no derivative": (
        source_of("Clip(x == 0); return Steps(x);"),
        [GONE, 12, 6, 4],
    ),
}


# Mesa ends any loop by itself, so only the browser can hang. The others show that the code is valid.
@pytest.mark.parametrize("judge", ["tint", "angle", "vulkan1.1", "vulkan1.3", "fxc"])
@pytest.mark.parametrize("name", OPEN_LOOPS)
def test_a_discarded_pixel_stays_out_of_a_loop(name, judge):
    source, expected = OPEN_LOOPS[name]
    assert draw(source, judge)[0] == expected


#: The pixels, and then `count`, `lock` and `cells`.
STORES = {
    "assignments": (
        source_of(
            """res.cells[x] = 1; Clip(x == 1); res.cells[Next(x)] += 10 * Slope(x); res.cells[x] += 100;
            return calls;""",
            "let calls = 0; fn Next(x: i32) -> i32 { calls += 1; return x; }",
        ),
        [1, GONE, 1, 1],
        [0, 0, 111, 1, 151, 151],
    ),
    "atomics": (
        source_of("""res.count.Add(1); Clip(x != 2); res.count.Add(10 * Slope(x));
            return res.lock.CompareExchange(0, 7 + x) + Slope(x);"""),
        [GONE, GONE, 5, GONE],
        [54, 9, 0, 0, 0, 0],
    ),
    "out arguments": (
        source_of(
            "let own = x; Set(out res.cells[x], inout own); Raise(inout res.cells[x]); return Slope(own);",
            """fn Set(out cell: i32, inout own: i32) { cell = 3; Clip(own == 3); own += 1; }
            fn Raise(inout cell: i32) { cell += 10; }""",
        ),
        [3, 3, 7, GONE],
        [0, 0, 13, 13, 13, 0],
    ),
    "a store in the next pass of a loop": (
        source_of("for i in 0 -> 3 { res.cells[x] += 1; if (x == i) discard; } return 1;"),
        [GONE, GONE, GONE, 1],
        [0, 0, 1, 2, 3, 3],
    ),
    "a store and a derivative in the next pass of a loop": (
        source_of("for i in 0 -> 3 { res.cells[x] += Slope(x); Clip(x == i); } return 1;"),
        [GONE, GONE, GONE, 1],
        [0, 0, 1, 2, 15, 15],
    ),
}


@pytest.mark.parametrize("judge", STORING_JUDGES)
@pytest.mark.parametrize("name", STORES)
def test_a_discarded_pixel_stores_nothing(name, judge):
    source, *expected = STORES[name]
    assert list(draw(source, judge)[:2]) == expected


@pytest.mark.parametrize("judge", STORING_JUDGES)
def test_a_discarded_pixel_writes_no_texel(judge):
    source = source_of("Clip(x == 2); canvas.Write(ivec2(x, 0), uvec4(u32(Slope(x)))); return Slope(x);")
    pixels, _, texels = draw(source, judge)
    assert pixels == texels.tolist() == [1, 1, GONE, 5]


@pytest.mark.parametrize("name", STORES)
def test_metal_takes_the_guarded_stores(name):
    shader = Shader(linked(STORES[name][0]), "msl")
    assert "!is_discarded" in shader.text
    shader.validate()


def test_stages_that_share_a_storing_helper_guard_it_once():
    stages = [f"[entry(frag)] fn {name}(x: f32) -> vec4 {{ Clip(x < 0); Count(); return vec4(x); }}" for name in "AB"]
    source = """external { count: storage[atomic[i32]] }
        fn Clip(isOut: bool) { if (isOut) discard; }
        fn Count() { count.Add(1); }
        [entry(comp), workgroup(1)] fn Kernel() { Count(); }"""
    program = analyse(source + "".join(stages))
    for target in ("msl", "wgsl"):
        shader = Shader(program, target)
        shader.validate()
        assert shader.text.count("!is_discarded") == 1
    # From SPIR-V 1.4 on, an entry point lists its private variables.
    spirv.validate(DRIVER.emit(program, program.entry_points, "spv", Settings(target_env="vulkan1.2")), "vulkan1.2")


EARLY = source_of("res.count.Add(1); if (x < 2) discard; res.cells[x] = Slope(x); return 2;")


@pytest.mark.parametrize("judge", STORING_JUDGES)
def test_an_early_discard_of_a_whole_quad_gives_the_same_values(judge):
    assert draw(early(EARLY), judge)[:2] == ([GONE, GONE, 2, 2], [4, 0, 0, 0, 5, 5])


@pytest.mark.parametrize("target", ["glsl", "glsl-es"])
def test_the_kill_comes_after_the_derivative_unless_it_is_early(target):
    def is_kill_first(source):
        shade = pixel_code(source, target).partition("int Shade(")[2]
        return shade.index("discard;") < shade.index("Slope(")

    assert is_kill_first(early(EARLY))
    assert not is_kill_first(EARLY)


@pytest.mark.parametrize(("target_env", "word"), [("vulkan1.1", b"is_discarded"), ("vulkan1.3", b"\x04\x15\x01\x00")])
def test_spirv_puts_the_kill_off_unless_it_is_early(target_env, word):
    """By a flag, or by `OpDemoteToHelperInvocation`."""

    def code(source):
        return list(Shader(linked(source), "spv", target_env=target_env, debug=True).codes.values())[-1]

    assert word in code(EARLY)
    assert word not in code(early(EARLY))


NO_DERIVATIVE_FOLLOWS = {
    "a last-line alpha test": "let a = detail.Sample(vec2(f32(x))).a; if (a < 0.5) discard; return 1;",
    "the same in a helper": "Clip(detail.Sample(vec2(f32(x))).a < 0.5); return 1;",
    "a derivative in the other branch": "if (x > 8) Clip(x == 9); else return Slope(x); return 1;",
    "a return before the derivative": "if (x > 8) { Clip(x == 9); return 2; } return Slope(x);",
    "returns on every way": "if (x > 8) { Clip(x == 9); if (x > 20) return 2; else return 3; } return Slope(x);",
    "a derivative in an earlier operand": "return Slope(x) + Checked(x);",
    "a sample at a given level": "Clip(x == 1); return i32(detail.SampleLevel(vec2(0), 0).x);",
}


@pytest.mark.parametrize("name", NO_DERIVATIVE_FOLLOWS)
def test_a_discard_that_no_derivative_can_follow_adds_no_flag(name):
    source = source_of(NO_DERIVATIVE_FOLLOWS[name], "fn Checked(x: i32) -> i32 { Clip(x == 0); return x; }")
    assert b"is_discarded" not in list(Shader(linked(source), "spv", debug=True).codes.values())[-1]
    for target in TEXT_TARGETS:
        assert "is_discarded" not in pixel_code(source, target)

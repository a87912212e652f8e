"""`blend(e)` against the state that it is turned into."""

import random

import numpy as np
import pytest

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Target, draw

SRC, SRC1, DST, CONSTANT = (
    np.array(v) for v in [(0.9, 0.2, 0.6, 0.35), (0.15, 0.8, 0.45, 0.7), (0.3, 0.55, 0.1, 0.8), (0.25, 0.65, 0.95, 0.4)]
)


def source(expression, type="vec4", prelude=""):
    second = ", [location(0), blend_index(1)] second: vec4" * ("src1" in expression)
    values = f"{type}(vec4{tuple(SRC.tolist())}{'.xyz' * (type == 'vec3')})" + f", vec4{tuple(SRC1.tolist())}" * bool(
        second
    )
    return f"""{prelude}
    struct Targets {{ [location(0), blend({expression})] color: {type}{second} }}
    [entry(vert)] fn Vertex([builtin(vertex_index)] i: i32) -> vec4
    {{ return vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1); }}
    [entry(frag)] fn Fragment() -> Targets {{ return Targets({values}); }}"""


def state_of(shader):
    return shader.reflection["entry_points"][1]["outputs"][0]["blend"]


def blended(state):
    """What the Vulkan specification says that a state computes."""

    def factor(name, channel):
        if name.startswith("one_minus_"):
            return 1 - factor(name.removeprefix("one_minus_"), channel)
        if name == "src_alpha_saturate":
            return 1 if channel == 3 else min(SRC[3], 1 - DST[3])
        input, _, part = name.partition("_")
        values = {"src": SRC, "src1": SRC1, "dst": DST, "constant": CONSTANT, "one": [1] * 4, "zero": [0] * 4}[input]
        return values[3 if part == "alpha" else channel]

    def result(channel):
        equation = state["alpha" if channel == 3 else "color"]
        s, d = SRC[channel] * factor(equation["src"], channel), DST[channel] * factor(equation["dst"], channel)
        extremes = {"min": min(SRC[channel], DST[channel]), "max": max(SRC[channel], DST[channel])}
        return {"add": s + d, "subtract": s - d, "reverse_subtract": d - s, **extremes}[equation["op"]]

    return [result(channel) if letter in state["write_mask"] else DST[channel] for channel, letter in enumerate("rgba")]


def evaluated(expression):
    """The same text, as numpy."""

    class Vector(np.ndarray):
        def __getattr__(self, letters):
            if not set(letters) <= set("rgba"):
                raise AttributeError(letters)
            return self[["rgba".index(letter) for letter in letters]]

    names = {"src": SRC, "src1": SRC1, "dst": DST, "blend_constant": CONSTANT}
    functions = {"min": np.minimum, "max": np.maximum, "lerp": lambda a, b, t: a + (b - a) * t}
    functions["vec4"] = lambda *parts: np.resize(np.hstack(parts), 4).view(Vector)
    functions["Over"] = lambda top, bottom: top + bottom * (1 - top.a)
    return list(eval(expression, functions | {name: value.view(Vector) for name, value in names.items()}))


OVER = """fn Over(top: vec4, bottom: vec4) -> vec4
{ let rest = 1.0; rest -= top.a; for i in 0 -> 4 { top[i] += bottom[i] * rest; } return top; }"""
USUAL = {
    "src": "add one zero",
    "src * src.a + dst * (1 - src.a)": "add src_alpha one_minus_src_alpha",
    "lerp(dst, src, src.a)": "add src_alpha one_minus_src_alpha",
    "Over(src, dst)": "add one one_minus_src_alpha",
    "dst + src": "add one one",
    "src * dst": "add dst_color zero",
    "2 * src * dst": "add dst_color src_color",
    "src + dst - src * dst": "add one one_minus_src_color",
    "1 - (1 - src) * (1 - dst)": "add one one_minus_src_color",
    "src - dst": "subtract one one",
    "dst - src * src.a": "reverse_subtract src_alpha one",
    "min(dst, src)": "min one one",
    "max(src, dst)": "max one one",
    "vec4(lerp(dst.rgb, src.rgb, src.a), max(src.a, dst.a))": "add src_alpha one_minus_src_alpha",
    "vec4(src.r + dst.r, dst.g, src.b + dst.b, dst.a)": "add one one",
    "lerp(dst, src, blend_constant)": "add constant_color one_minus_constant_color",
    "vec4(src.rgb * min(1 - dst.a, src.a), src.a) + dst": "add src_alpha_saturate one",
    "src + dst * (1 - src1)": "add one one_minus_src1_color",
    "(src * 0.3 + src * 0.7) / 2 * 2 + dst * src1.a": "add one src1_alpha",
}


@pytest.mark.parametrize("expression", USUAL)
def test_the_usual_modes_draw_what_they_say(expression):
    shader = shaderlang.compile_source(source(expression, prelude=OVER))
    state = state_of(shader)
    assert " ".join(state["color"].values()) == USUAL[expression]
    spirv.validate(shader.code)
    stages = {"vert": (shader.code, "Vertex"), "frag": (shader.code, "Fragment")}
    frame = draw(stages, targets={0: Target(clear=tuple(DST), blend=state)}, blend_constant=tuple(CONSTANT))
    assert list(frame.color[1, 1]) == pytest.approx(evaluated(expression), abs=1e-5)


def random_expression(rng):
    """A state in one of many spellings, at times with something added that may or may not fit."""
    inputs = ["src", "dst", "src1", "blend_constant"]

    def term(input):
        factor = rng.choice(inputs) + rng.choice(["", ".a"])
        forms = [
            "{x}",
            "{x} * 0",
            "{x} * {f}",
            "{f} * {x}",
            "{x} * (1 - {f})",
            "({x} - {f} * {x})",
            "lerp({x}, vec4(0), {f})",
        ]
        return rng.choice(forms).format(x=input, f=factor)

    def equation():
        s, d = term("src"), term("dst")
        forms = [
            f"{s} + {d}",
            f"{d} + {s}",
            f"{s} - {d}",
            f"-{s} + {d}",
            f"({s} * 2 + {d} + {d}) / 2",
            "min(src, dst)",
            "max(dst, src)",
        ]
        noise = [f" + {term(rng.choice(inputs))}", f" * {rng.choice(inputs)}", " + 0.5", " + dst.gbra"]
        return f"({rng.choice(forms)}{rng.choice(noise) if rng.random() < 0.25 else ''})"

    colour, alpha = equation(), equation()
    return rng.choice([colour, f"vec4({colour}.rgb, {alpha}.a)", f"vec4(dst.r, {colour}.gb, dst.a)"])


def test_random_expressions_compute_what_their_state_does():
    compiler, accepted = shaderlang.Compiler(), 0
    for seed in range(150):
        expression = random_expression(random.Random(seed))
        try:
            state = state_of(compiler.compile_source(source(expression)))
        except shaderlang.CompileError as error:
            assert [each.code for each in error.diagnostics] == ["blend-not-fixed-function"], expression
            continue
        assert blended(state) == pytest.approx(evaluated(expression)), expression
        accepted += 1
    assert 100 < accepted < 150


@pytest.mark.parametrize(
    ("expression", "type", "part", "words"),
    [
        ("src + sqrt(dst)", "vec4", "sqrt(dst)", "`sqrt` cannot be applied to `dst`"),
        ("src / dst", "vec4", "src / dst", "`/` cannot be applied"),
        ("src + dst * 0.5", "vec4", "dst * 0.5", "no blend state"),
        ("src + dst * src.a * src.a", "vec4", "dst * src.a * src.a", "no blend state"),
        ("src * src.r + dst", "vec4", "src * src.r", "`g` channel"),
        ("dst + min(src * 2, dst)", "vec4", "min(src * 2, dst)", "no blend state"),
        ("src.a > 0.5 ? src : dst", "vec4", "src.a > 0.5", "`>` cannot be applied to `src`"),
        ("vec4(src.r + dst.r, src.gba)", "vec4", None, "blended differently"),
        ("vec4(ivec4(src))", "vec4", None, "cannot be converted"),
        ("src + Bend(dst)", "vec4", "abs(x)", "`abs` cannot be applied to `dst`"),
        ("src * gain", "vec4", "gain", "not a constant"),
        ("src + dst", "uvec4", None, "integer target"),
    ],
)
def test_refuses_at_the_offending_part(expression, type, part, words):
    prelude = "external { gain: uniform[f32] } [export] fn Bend(x: vec4) -> vec4 { return abs(x); }"
    with pytest.raises(shaderlang.CompileError) as caught:
        shaderlang.compile_source(source(expression, type, prelude))
    (error,) = caught.value.diagnostics
    assert (error.code, error.span.spelling) == ("blend-not-fixed-function", part or error.span.spelling)
    assert words in error.message


def test_src1_needs_a_second_output():
    with pytest.raises(shaderlang.CompileError, match="there is no second source"):
        shaderlang.compile_source("[entry(frag)] fn Main() -> [blend(src * src1)] vec4 { return vec4(1); }")


@pytest.mark.parametrize(
    ("expression", "type", "mask"),
    [("dst", "vec4", ""), ("uvec4(src.r, dst.gb, src.a)", "uvec4", "ra"), ("src + dst", "vec3", "rgb")],
)
def test_write_masks(expression, type, mask):
    assert state_of(shaderlang.compile_source(source(expression, type)))["write_mask"] == mask


def test_an_option_chooses_the_blend_of_each_variant():
    source = """
    option Glow: bool = false;
    struct Targets { [blend(Glow ? src + dst : src)] color: vec4 }
    [entry(frag)] fn Main() -> Targets { return Targets(); }"""
    compiler = shaderlang.Compiler()
    shaders = [compiler.compile_source(source, options={"Glow": glow}) for glow in (False, True, False)]
    blends = [each.reflection["entry_points"][0]["outputs"][0]["blend"] for each in shaders]
    assert [each["color"]["dst"] for each in blends] == ["zero", "one", "zero"]

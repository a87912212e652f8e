"""Variants share what passes have made of their functions, and still have the text of a fresh compile."""

import random
from itertools import product

import pytest

import shaderlang
from shaderlang.passes import kept
from shaderlang.passes.rewriters import ModuleRewriter

TARGETS = ["glsl", "glsl-es", "hlsl", "msl", "wgsl"]

# `Sum` is one function in all variants, but needs a temporary only where `Next` writes. The helpers, the table and the
# late variable are first needed by `First` in some variants, and by `Second` in others.
SOURCE = """
option Writes: bool = false;
option HasFirst: bool = false;
option HasBins: bool = false;

external { albedo: sampler2D[f32] }

const Kernel = array(1.0, 4.0, 6.0);
const Weights = array(1.0, 4.0, 6.0);
let count = 0;
let bins: array[i32, 64];

fn Next() -> i32 { const if (Writes) { count += 1; } return count; }
fn Sum() -> i32 { return count + Next(); }
fn First(i: i32, v: vec4) -> f32 { return Kernel[i % count] + v[i] + mat2(v.x)[i].x; }
fn Second(i: i32, v: vec4) -> f32 { return Weights[i] + f32(i % count) + v[i] + mat2(v.y)[i].x; }
fn Third(i: i32) -> i32 { let own: array[i32, 64]; own[i] = count; return own[count] % i; }
fn Bin(i: i32) -> i32 { bins[i] += 1; return bins[count]; }
fn Colour(uv: vec2) -> vec4 { return albedo.Sample(uv); }

[entry(frag)]
fn Main(uv: vec2) -> vec4
{
    count = i32(uv.x);
    let colour = Colour(uv);
    const if (HasFirst) { colour.x += First(Sum(), colour); }
    const if (HasBins) { colour.y += f32(Bin(Sum())); }
    return colour * Second(Third(Sum()), colour);
}
"""
VARIANTS = [dict(zip(["Writes", "HasFirst", "HasBins"], values)) for values in product([True, False], repeat=3)]


@pytest.mark.parametrize("target", TARGETS)
def test_variants_have_the_text_of_a_fresh_compile(target):
    fresh = [shaderlang.compile_source(SOURCE, options=each, target=target).code for each in VARIANTS]
    assert len(set(fresh)) == len(VARIANTS)
    for order in (1, -1):
        compiler = shaderlang.Compiler()
        shared = [compiler.compile_source(SOURCE, options=each, target=target).code for each in VARIANTS[::order]]
        assert shared == fresh[::order]


@pytest.mark.parametrize("target", TARGETS)
def test_a_second_variant_rewrites_only_what_differs(target, monkeypatch):
    compiler, rewritten, rewrite = shaderlang.Compiler(), set(), ModuleRewriter._rewritten
    compiler.compile_source(SOURCE, options={"HasFirst": True}, target=target)
    monkeypatch.setattr(
        ModuleRewriter, "_rewritten", lambda self, each: rewritten.add(each.signature.name) or rewrite(self, each)
    )
    compiler.compile_source(SOURCE, target=target)
    assert "Main" in rewritten and rewritten.isdisjoint(["Next", "Sum", "Third", "Colour"])


# Each option changes something outside `Shade`: a slot, a name that it would take, or what feeds it.
PAIR = """
option HasEarlier: bool = false;
option TakesName: bool = false;
option GivesMore: bool = false;
option Bends: bool = false;

struct Out { [builtin(position)] at: vec4, uv: vec2, [cond(GivesMore)] more: vec4 }
struct In { uv: vec2, [builtin(primitive_index)] primitive: u32 }

external
{
    [cond(HasEarlier), set(1)] heights: sampler2D[f32],
    [set(2)] albedo: sampler2D[f32],
    [cond(TakesName), set(3)] tint: uniform[vec4],
}

[entry(vert)]
fn Place(at: vec4) -> Out
{
    let result: Out;
    result.at = at;
    const if (Bends) { result.at.x += at.y; }
    const if (TakesName) { result.at += tint; }
    return result;
}

fn Shaded(uv: vec2) -> vec4 { let _tint = albedo.Sample(uv); return _tint * _tint; }

[entry(frag)]
fn Shade(given: In) -> vec4 { return Shaded(given.uv) * f32(given.primitive); }
"""


@pytest.mark.parametrize("target", ["glsl", "hlsl", "msl", "wgsl"])
@pytest.mark.parametrize("option", ["HasEarlier", "TakesName", "GivesMore", "Bends"])
def test_a_stage_follows_what_it_sees_of_the_rest_of_its_program(target, option):
    source = PAIR if target == "hlsl" else PAIR.replace("[builtin(primitive_index)] ", "")
    compiler = shaderlang.Compiler()
    for value in (False, True, False):
        arguments = {"options": {option: value}, "target": target, "stage": "frag"}
        assert compiler.compile_source(source, **arguments).code == shaderlang.compile_source(source, **arguments).code


@pytest.mark.parametrize("target", TARGETS)
def test_a_stage_is_not_made_again_for_a_change_that_it_does_not_see(target):
    source, compiler = PAIR.replace("[builtin(primitive_index)] ", ""), shaderlang.Compiler()
    first, second = (
        compiler.compile_source(source, options={"Bends": value}, target=target, stage="frag").code
        for value in (False, True)
    )
    assert first is second


# The library's functions and structs are the same objects throughout. All that is around them changes.
LIBRARY = """
module Library;

[export] enum Kind { Flat, Round }
[export] struct Light { on: bool, pose: mat2, at: vec3 }
[export] struct In
{
    uv: vec2, [interp(flat), cond(IsFlat)] tone: f32, [interp(smooth, centroid), cond(!IsFlat)] tone: f32
}
[export] option IsFlat: bool = false;
[export] option Counts: bool = false;

external { [set(1)] sun: uniform[Light], [set(1)] moon: storage[Light, readonly], [set(1)] albedo: sampler2D }
external { [set(2)] gains: storage[dyn_array[f32], readonly] }

const Kernel = array(1.0, 4.0, 6.0);
const Weights = array(1.0, 4.0, 6.0);
let count = 0;
let bins: array[i32, 64];

fn Next() -> i32 { const if (Counts) { count += 1; } return count; }
[export] fn Lit(light: Light) -> f32 { let tint = light.pose[0].x; { let tint_1 = tint; return tint_1 * light.at.y; } }
[export] fn Made(x: f32) -> f32 { let Light_std140 = x; return Lit(Light(true, mat2(x), vec3(Light_std140))); }
[export] fn Sun(x: f32) -> f32 { return Lit(sun) * x; }
[export] fn Moon(x: f32) -> f32 { return Lit(moon) * x; }
[export] fn Gain(x: f32) -> f32 { return gains[gains.Size() - 1] * x; }
[export] fn Blur(x: f32) -> f32 { return Kernel[i32(x) % 3]; }
[export] fn Weigh(x: f32) -> f32 { let Kernel_1 = x; return Weights[count + Next()] * Kernel_1; }
[export] fn Bin(x: f32) -> f32 { bins[i32(x)] += 1; return f32(bins[count]); }
[export] fn Far(x: f32) -> f32 { let float_from_bits = x; return min(float_from_bits, f32.Infinity); }
[export] fn Pick(x: f32) -> f32 { let Kind_Flat = x > 0 ? Kind.Flat : Kind.Round; return f32(Kind_Flat == Kind.Flat); }
[export] fn Cut(x: f32) -> f32 { if (x < 0) discard; while (x > 1 && count < 9) { Next(); } return x; }
[export] fn Tint(x: f32) -> f32 { let tint = albedo.Sample(vec2(x)); return tint.x; }
"""
CALLED = ["Made", "Sun", "Moon", "Gain", "Blur", "Weigh", "Bin", "Far", "Pick", "Cut", "Tint"]
TAKEN = ["tint", "tint_1", "light", "Kernel", "albedo_sampler", "Lit", "count", "value", "Kind_Round"]


def edited(choose):
    """A main file that calls some of the library, and whose externals take some of its names."""
    externals = [f"_{name}: uniform[vec4]" for name in choose.sample(TAKEN, choose.randrange(3))]
    called = choose.sample(CALLED, choose.randrange(3, 8))
    return f"""import In, {", ".join(called)} from Library;
    option Turns: bool = false;
    external {{ {", ".join(externals)} }}
    struct Out {{ [builtin(position)] at: vec4, uv: vec2, tone: f32 }}
    [entry(vert)] fn Place(at: vec4) -> Out {{ return Out(at, at.xy, at.z); }}
    [entry(frag)] fn Shade(given: In) -> vec4
    {{
        let x = given.tone;
        {" ".join(f"x = {each}(x);" for each in called[1:])}
        const if (Turns) {{ x = {called[0]}(x); }}
        return vec4(given.uv, x, 1);
    }}"""


@pytest.mark.parametrize("target", TARGETS)
def test_shuffled_variants_and_edits_have_the_text_of_a_fresh_compile(target, tmp_path):
    (tmp_path / "Library.sl").write_text(LIBRARY)
    choose, compiler, main = random.Random(target), shaderlang.Compiler(), tmp_path / "main.sl"
    for _ in range(4):
        main.write_text(edited(choose))
        for _ in range(3):
            options = {name: choose.random() < 0.5 for name in ("IsFlat", "Counts", "Turns")}
            stage = choose.choice(["vert", "frag", "frag"] if "glsl" in target else ["vert", "frag", None, None])
            arguments = {"options": options, "target": target, "stage": stage}
            assert compiler.compile_file(main, **arguments).code == shaderlang.compile_file(main, **arguments).code


def test_what_is_kept_is_bounded(monkeypatch):
    sizes, make_room, compiler = [], kept.Kept.make_room, shaderlang.Compiler()
    monkeypatch.setattr(kept, "_MOST_RESULTS", 1)
    monkeypatch.setattr(kept.Kept, "make_room", lambda self: make_room(self) or sizes.append(self._size))
    for number in range(36):
        source = f"[entry(frag)] fn Main(x: f32) -> f32 {{ return x % {number + 1}; }}"
        assert compiler.compile_source(source, target="wgsl").code.count("fn FlooredMod") == 1
    assert sizes.count(0) > 1 and max(sizes) <= 16 * sizes[1]

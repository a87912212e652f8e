"""`--all-variants` follows instances, imported pipelines, operators and blocks, without trying every variant."""

import pytest

from shaderlang.compiler import Driver
from tests.variants.test_proof import MANY_OPTIONS, CountingDriver, brute_force, check, each_of_many, errors

STEPS = each_of_many("const if (O#) x *= M.Gain;")
PASSES = f"""
{MANY_OPTIONS}
[export] interface Material {{ const Gain: f32 = 2; const Taps: u32 = 1; fn Bend(x: f32) -> f32 {{ return x; }} }}
[export] pipeline Forward[M: Material](x: f32)
{{
    vert
    {{
        {STEPS}
        const if (O7) x = M.Bend(x);
        const if (O3 && O9) {{ let _taps: array[f32, M.Taps]; }}
        return vec4(x);
    }}
    frag {{ return vec4(x); }}
}}
"""
OVER_AN_OPTION = PASSES.replace("[M: Material]", "") + "option M: Material;"
USES = {"instance": (PASSES, "pipeline Lit = Forward[Brick];"), "setting": (OVER_AN_OPTION, "option M = Brick;")}


def checked_material(use, members):
    library, line = USES[use]
    driver = CountingDriver({"Passes.sl": library}.get)
    found = check(
        f"import * from Passes;\nstruct Brick {{ }}\nimpl Material for Brick {{ {members} }}\n{line}", {}, driver
    )
    assert driver.analysed < 200
    return [(each.code, each.path, each.line, each.message.partition(", with ")[2]) for each in found]


@pytest.mark.parametrize("use", USES)
def test_a_sound_material_passes_under_forty_options(use):
    assert checked_material(use, "") == []


@pytest.mark.parametrize("use", USES)
def test_a_fault_in_one_variant_of_a_pass_is_found_at_the_material(use):
    assert checked_material(use, "const Taps: u32 = 0;") == [
        ("invalid-argument", "shader.sl", 4, "`O3=true` and `O9=true`")
    ]
    assert checked_material(use, "fn Bend(x: f32) -> f32 { return ddx(x); }") == [
        ("wrong-stage", "shader.sl", 3, "`O7=true`")
    ]


OPTIONS = "option A: bool = false; option B: bool = false;\n"
SMALL = {
    "an operator": """
        struct V { x: f32 }
        impl V { [operator("-")] fn Neg(self) -> V { const if (A) return V(ddx(self.x)); return self; } }
        [entry(vert)] fn Main(x: f32) -> vec4 { const if (B) x = (-V(x)).x; return vec4(x); }""",
    "an `==` within an array": """
        struct V { x: f32 }
        impl V { [operator("==")] fn Is(self, b: V) -> bool { const if (A) return ddx(self.x) == b.x; return true; } }
        [entry(vert)] fn Main(x: f32) -> vec4 { const if (B) x = f32(array(V(x)) != array(V(1))); return vec4(x); }""",
    "reordered arguments": """
        fn G(a: f32, b: f32) -> f32 { const if (A) a = ddx(a); return a + b; }
        fn H(x: f32) -> f32 { return x; }
        [entry(vert)] fn Main(x: f32) -> vec4 { const if (B) x = G(b: H(x), a: H(x)); return vec4(x); }""",
    "an overload under a condition": """
        [cond(A)] fn G(x: u32) { }
        [cond(B)] fn G(x: f32) { }
        fn G(x: bool) { }
        [entry(frag)] fn Main() { const if (A || B) G(1); }""",
    "a parameter under a condition": """
        pipeline P([location(0), cond(A)] a: f32, [location(0), cond(B)] b: f32) { vert { return vec4(1); } }""",
    "a block that grows into a binding": """
        struct Layer { albedo: sampler2D, [cond(A)] normal: sampler2D, [cond(B)] tint: vec4 }
        external { [binding(0)] grass: block[Layer], [binding(2)] sky: sampler2D }""",
    "a part of a block with the name of an external": """
        struct Layer { albedo: sampler2D, [cond(A)] normal: sampler2D }
        external { grass: block[Layer], [cond(B)] grass_normal: sampler2D }""",
    "a constant of a type": """
        struct S { }
        impl S { const N = const_select(A, 0, 1); }
        [export] fn F() { const if (B) { let _a: array[f32, S.N]; } }""",
}


@pytest.mark.parametrize("name", SMALL)
def test_agrees_with_brute_force(name):
    source = OPTIONS + SMALL[name]
    expected = brute_force(source)
    assert expected
    assert not errors(Driver().analyse(Driver().load("shader.sl", content=source), {}).diagnostics)
    assert {(each.code, each.line, each.column) for each in errors(check(source))} == expected


def test_a_block_with_many_optional_resources_is_held_to_its_neighbours():
    fields = "".join(f"[cond(O{i})] t{i}: sampler2D, " for i in range(7))
    source = f"{MANY_OPTIONS} struct L {{ x: f32, {fields} }}"
    source += "external { [binding(0)] l: block[L], [binding(7)] s: sampler2D }"
    assert [each.code for each in errors(check(source))] == ["binding-collision"]


def test_an_option_that_the_file_sets_does_not_vary():
    driver = Driver({"Lib.sl": "option A: bool = false; option B: bool = false;"}.get)
    unit = driver.load("shader.sl", content="import * from Lib; option A = true;")
    assert driver.option_space(unit, {}) == {"B": ["false", "true"]}

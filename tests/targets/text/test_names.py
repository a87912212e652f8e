"""Names and slots, and text that depends on nothing but the shader."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import shaderlang
from shaderlang.syntax.lexer import KEYWORDS
from shaderlang.targets.glsl import tables as glsl
from shaderlang.targets.hlsl import tables as hlsl
from shaderlang.targets.msl import tables as msl
from shaderlang.targets.wgsl import tables as wgsl
from tests.support.targets import TEXT_TARGETS
from tests.support.vendors import VettedShader
from tests.targets.text.running import MAIN, computed

SAMPLES = Path(__file__).parents[3] / "samples"
ODD_NAMES = """
_ __ _1 _A a__b a_ a_1 gl_Position GL_ES SV_Target M_PI_F FLT_MAX vec3f float3x3 ivec2 texture2D texelFetch dFdx uint3
value result index inputs outputs padding res_block buffer_sizes FlooredMod_i32 varying_0 Texture2D atomicAdd half4
"""
#: The words of all targets, since each table may have missed one that another has.
WORDS = sorted(
    {word for each in (glsl, hlsl, msl, wgsl) for word in each.RESERVED.keywords | each.RESERVED.predeclared}
    - {*KEYWORDS, "i32", "main", "self", "Self"}
    | {*ODD_NAMES.split(), "x" * 2000, "x" * 2001}
)


@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_any_name_can_be_a_field_a_variable_or_a_function(target):
    fields = ", ".join(f"{word}: i32" for word in WORDS)
    steps = "".join(f"let {word} = all_.{word} + sum_; sum_ = {word} + 1;" for word in WORDS)
    source = f"""struct All_ {{ {fields} }} external {{ res: storage[array[i32, 2]] }}
    fn Sum_(all_: All_) -> i32 {{ let sum_ = res[0] % 5; {steps} return sum_; }}
    {MAIN} {{ let a: All_; res[0] = Sum_(a); }}"""
    assert computed(source, target, np.int32, 2)[0] == len(WORDS)
    functions = "".join(
        f"fn {word}(n_: i32) -> i32 {{ return n_; }}" for word in WORDS if word not in ("storage", "array")
    )
    calls = "".join(f"n_ = {word}(n_);" for word in WORDS if word not in ("storage", "array"))
    VettedShader(f"{functions} {MAIN} {{ let n_ = 1; {calls} }}", target).validate()


@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_the_text_keeps_the_names_and_adds_nothing(target):
    source = f"""external {{ res: storage[i32] }}
    enum Kind {{ Point, Spot }} const Weights = array(1.0, 4.0, 6.0);
    fn Blend(amount: f32, kind: Kind) -> f32
    {{
        let total = 0.0;
        for tap in 0 -> 3
            total += (amount + Weights[tap]) * amount - (amount * 0.1);
        return kind == Kind.Spot ? total : -total;
    }}
    {MAIN} {{ res = i32(Blend(f32(res), Kind(res))); }}"""
    text = re.sub(r"(?<=\d)f\b", "", VettedShader(source, target).text)
    assert (
        "tap = 0; tap < 3; tap++) {\n        total += (amount + Weights[tap]) * amount - amount * 0.1;\n    }" in text
    )
    assert "kind == Kind_Spot" in text


RESOURCES = """
external { [binding(2)] camera: uniform[mat4], [binding(5)] albedo: sampler2D, pushed: push_constant[vec4] }
[set(1)] external { lights: storage[dyn_array[vec4], readonly], normals: sampler2D, [binding(7)] unused: uniform[f32] }
[entry(frag)] fn main(uv: vec2) -> vec4
    { return camera * albedo.Sample(uv) * normals.Sample(uv) + lights[lights.Size() - 1] + pushed; }
"""
SLOTS = {
    "glsl": ([2, 5, 1, 0, 0, 0], None, "layout(binding = 0) uniform sampler2D normals;"),
    "hlsl": ([2, 5, 0, 0, 1, 7], [5, 1], "SamplerState normals_sampler : register(s1, space1);"),
    "msl": ([2, 5, 3, 0, 0, 1], [5, 0], "constant uint* buffer_sizes [[buffer(4)]]"),
    "wgsl": ([2, 5, 7, 0, 1, 7], [6, 8], "@group(1) @binding(8) var normals_sampler: sampler;"),
}


@pytest.mark.parametrize("target", SLOTS)
def test_slots_are_as_the_manual_says(target):
    slots, samplers, line = SLOTS[target]
    shader = shaderlang.compile_source(RESOURCES, target=target)
    by_name = {each["name"]: each for each in shader.reflection["resources"]}
    assert [
        by_name[name]["slot"][target] for name in ("camera", "albedo", "pushed", "lights", "normals", "unused")
    ] == slots
    assert not samplers or [by_name[name]["sampler_slot"][target] for name in ("albedo", "normals")] == samplers
    assert line in shader.code
    assert f" {shader.reflection['entry_points'][0]['emitted_name'][target]}(" in shader.code


def test_the_text_depends_neither_on_the_hash_seed_nor_on_what_came_before(tmp_path):
    flags = [word for target in TEXT_TARGETS for word in ("-t", target)]
    for seed, earlier in [("1", []), ("2", [SAMPLES / "sprites.sl", SAMPLES / "raymarch.sl"])]:
        command = [sys.executable, "-m", "shaderlang", "compile", *earlier, SAMPLES / "material.sl", *flags]
        subprocess.run([*command, "-o", f"{tmp_path / seed}/"], env={**os.environ, "PYTHONHASHSEED": seed}, check=True)
    first = {path.name: path.read_text() for path in (tmp_path / "1").iterdir()}
    assert len(first) == 7
    assert first == {name: (tmp_path / "2" / name).read_text() for name in first}


def test_spirv_loads_no_text_target():
    script = f"import sys, shaderlang; shaderlang.compile_file({str(SAMPLES / 'material.sl')!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    passes = {"module", "kept", "runner", "observers", "discarding", "lower_stage_io"}
    assert set(re.findall(r"shaderlang\.(?:targets|passes)\.(\w+)", loaded)) - {"settings", "support"} == {
        "spirv",
        *passes,
    }

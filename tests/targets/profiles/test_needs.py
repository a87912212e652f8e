"""The `needs` of the reflection, against what the outputs and the judges say."""

import re
import xml.etree.ElementTree as ElementTree

import pytest

import shaderlang
from shaderlang.cli import main
from shaderlang.diagnostics import CompileError
from shaderlang.targets import Settings
from shaderlang.targets.spirv import needs as vulkan
from shaderlang.targets.spirv.spec import Capability
from tests.judges import spirv
from tests.judges.chromium import Refused
from tests.judges.direct3d import DXC, FXC
from tests.support.browser import BrowserShader
from tests.support.targets import DRIVER, analyse

REGISTRY = "/usr/share/vulkan/registry/vk.xml"


def fragment(body, declarations="", parameters=""):
    return f"{declarations}\n[entry(frag)] fn Main(x: f32, {parameters}) -> vec4\n{{\n{body}\n}}"


def compute(body, declarations=""):
    return f"{declarations} external {{ word: storage[u32] }}\n[entry(comp), workgroup(1)] fn Main()\n{{\n{body}\n}}"


def vertex(state):
    return f"[entry(vert), {state}] fn Main() -> vec4 {{ return vec4(1); }}"


def image(format):
    declaration = f"external {{ image: texture2D[f32, readwrite, {format}] }}"
    return compute("image.Write(ivec2(0), image.Read(ivec2(1)));", declaration)


HALF = fragment("return vec4(f32(f16(x) * f16(x)));")
DOUBLE = fragment("return vec4(f32(f64(x) * f64(x)));")
SUM = compute("word = subgroup_add(word);")
VERTEX_STORE = "external { word: storage[u32] } [entry(vert)] fn Main() -> vec4 { word = 1u; return vec4(1); }"
SHADERS = [
    fragment("return vec4(x);"),
    HALF,
    DOUBLE,
    SUM,
    VERTEX_STORE,
    image("r32f"),
    image("rgba16f"),
    fragment("return vec4(f32(f64(x) / f64(x + 1)));"),
    fragment("return vec4(f32(u32(f64(x) * f64(x))));"),
    fragment("return color;", "[set(1)] external { color: uniform[vec4] }"),
    fragment("word = 1u; return vec4(x);", "external { word: storage[u32] }"),
    fragment("return images[u32(x)].Sample(vec2(x));", "external { images: array[sampler2D, 4] }"),
    fragment("return vec4(f32(index));", parameters="[builtin(primitive_index)] index: u32"),
    fragment("return vec4(f32(view));", parameters="[builtin(view_index)] view: u32"),
    fragment("return vec4(f32(helps));", parameters="[builtin(helper_invocation)] helps: bool"),
    compute("word = u32((u64(word) * 5000000000) >> 32);"),
    "struct Out { [builtin(position)] at: vec4, [builtin(layer)] layer: u32 } "
    "[entry(vert)] fn Main() -> Out { let o: Out; return o; }",
]
#: What the compilers' listings call each feature.
DIRECT3D_NOTES = {
    "DoublePrecisionFloatShaderOps": "Double-precision floating point",
    "ExtendedDoublesShaderInstructions": "Double-precision extensions for 11.1",
    "TypedUAVLoadAdditionalFormats": "Typed UAV Load Additional Formats",
    "D3D_FEATURE_LEVEL_11_1": "UAVs at every shader stage",
    "VPAndRTArrayIndexFromAnyShaderFeedingRasterizer": "from any shader feeding rasterizer",
    "WaveOps": "Wave level operations",
    "Int64ShaderOps": "64-Bit integer",
    "ViewInstancingTier": "View Instancing",
    "Native16BitShaderOpsSupported": "Use native low precision",
}


def needs(source, target, **settings):
    shader = shaderlang.compile_source(source, target=target, **settings)
    return shader.code, shader.reflection["entry_points"][0]["needs"][target]


@pytest.mark.parametrize("source", SHADERS)
def test_direct3d_needs_what_its_compilers_say(source):
    code, found = needs(source, "hlsl")
    stage = re.search(r"entry\((\w+)", source)[1]
    assert found["version"] == (FXC.least_model(code, stage) or DXC.least_model(code, stage))
    listing = (FXC if found["version"] < "6" else DXC).validate(code, "Main", stage, model=found["version"]).disassembly
    assert found["features"] == sorted(name for name, note in DIRECT3D_NOTES.items() if note in listing)


@pytest.mark.parametrize("target", ["wgsl", "glsl"])
def test_a_text_needs_what_it_asks_for(target):
    asked = 0
    for source in SHADERS:
        try:
            code, found = needs(source, target)
        except CompileError:
            continue
        enabled = {name.replace("_", "-").replace("f16", "shader-f16") for name in re.findall(r"enable (\w+);", code)}
        assert set(found["features"]) - {"texture-formats-tier2"} == enabled
        assert target == "wgsl" or found["extensions"] == sorted(re.findall(r"#extension (\w+)", code))
        asked += bool(found["features"] or found["extensions"])
    assert asked > 2


def test_webgpu_needs_a_feature_to_read_and_write_a_wide_format():
    assert needs(image("r32f"), "wgsl", profile="webgpu")[1]["features"] == []
    assert needs(image("rgba16f"), "wgsl")[1]["features"] == ["texture-formats-tier2"]
    BrowserShader(image("r32f"), "wgsl").validate()
    with pytest.raises(Refused):
        BrowserShader(image("rgba16f"), "wgsl").validate()


def test_vulkan_has_every_name_and_each_capability_its_feature():
    registry = ElementTree.parse(REGISTRY).getroot()
    enables = {each.get("name"): {way.get("feature") for way in each} for each in registry.iter("spirvcapability")}
    for name, number in vars(Capability).items():
        feature = vulkan._CAPABILITIES[number] if name[0].isupper() else None
        if feature and enables.get(name, {None}) != {None}:
            assert feature in enables[name]
    # The registry is older than these.
    newer = {"rayTracingPositionFetch", "VK_KHR_ray_tracing_position_fetch", "VK_KHR_compute_shader_derivatives"}
    words = {each.text for each in registry.iter("name")} | {each.get("name") for each in registry.iter()}
    assert {*vulkan.NAMES, *vulkan._EXTENSIONS.values()} - words <= newer


@pytest.mark.parametrize("environment", ["vulkan1.0", "vulkan1.1"])
@pytest.mark.parametrize("space", ["uniform", "storage"])
@pytest.mark.parametrize("rule", ["std140", "std430", "scalar"])
@pytest.mark.parametrize("fields", ["a: vec4", "a: f32, b: vec3", "a: vec2, b: vec3", "a: array[f32, 2]", "a: mat3"])
def test_a_layout_needs_a_feature_where_the_validator_says_so(environment, space, rule, fields):
    declarations = f"[layout({rule})] struct S {{ {fields}, z: f32 }} external {{ s: {space}[S] }}"
    code, found = needs(compute("word = u32(s.z);", declarations), "spv", target_env=environment)
    try:
        spirv.validate(code)
    except AssertionError:
        assert found["features"] in (["scalarBlockLayout"], ["uniformBufferStandardLayout"])
    else:
        assert found["features"] == []


@pytest.mark.parametrize(
    ("source", "profile", "feature", "line"),
    [
        (HALF, "vulkan1.1", "shaderFloat16", 4),
        (HALF, "webgpu", "shader-f16", 4),
        (HALF, "d3d12", "Native16BitShaderOpsSupported", 4),
        (DOUBLE, "d3d11", "DoublePrecisionFloatShaderOps", 4),
        (SUM, "vulkan1.3", "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT", 4),
        (SUM, "webgpu", "subgroups", 4),
        (SUM, "metal2.3", "MTLGPUFamilyApple7", 4),
        (VERTEX_STORE, "vulkan1.0", "vertexPipelineStoresAndAtomics", 1),
        (image("rgba8"), "webgpu", "texture-formats-tier2", 1),
        (image("rg16f"), "vulkan1.2", "shaderStorageImageExtendedFormats", 1),
        (compute("memory_fence();"), "metal2.3", "MTLLanguageVersion3_2", 4),
        (vertex("depth_clamp"), "webgpu", "depth-clip-control", 1),
        (vertex("depth_clamp"), "webgl2", "GL_EXT_depth_clamp", 1),
        (vertex("polygon_mode(line)"), "vulkan1.0", "fillModeNonSolid", 1),
    ],
)
def test_a_profile_takes_a_feature_only_if_it_is_named(source, profile, feature, line):
    with pytest.raises(CompileError) as refusal:
        shaderlang.compile_source(source, profile=profile)
    errors = refusal.value.diagnostics
    assert {(each.code, each.line) for each in errors} == {("exceeds-profile", line)}
    assert any(f"`--feature {feature}`" in each.help for each in errors)
    assert shaderlang.compile_source(source, profile=profile, features=[feature]).code


@pytest.mark.parametrize(
    ("source", "profile", "code", "message"),
    [
        (SUM, "d3d11", "exceeds-profile", "takes version 6.0, and it has 5.0"),
        (SUM, "vulkan1.0", "exceeds-profile", "`vulkan1.0` has no subgroups"),
        (SUM, "webgl2", "exceeds-profile", "GLSL ES 300 has no"),
        (image("rgba8_snorm"), "webgpu", "exceeds-profile", "`readwrite` images of `rgba8_snorm`"),
        (vertex("topology(triangle_fan)"), "webgpu", "exceeds-profile", "triangle_fan"),
        (DOUBLE, "webgpu", "unsupported-by-target", "WGSL has no `f64`"),
    ],
)
def test_no_feature_brings_what_no_such_device_has(source, profile, code, message):
    with pytest.raises(CompileError, match=re.escape(message)) as refusal:
        shaderlang.compile_source(source, profile=profile, features=["WaveOps", "texture-formats-tier2"])
    assert {each.code for each in refusal.value.diagnostics} == {code}


def test_an_extension_is_needed_until_vulkan_takes_it_in():
    old = {"version": "1.1", "features": ["shaderFloat16"], "extensions": ["VK_KHR_shader_float16_int8"]}
    assert needs(HALF, "spv")[1] == old
    assert needs(HALF, "spv", target_env="vulkan1.2")[1] == old | {"version": "1.2", "extensions": []}


def test_each_entry_point_has_its_own_needs_and_its_own_filtering():
    program = analyse(
        """
        external { smooth: sampler2D, exact: sampler2D, depths: depth_sampled2D, nearest: sampler_state }
        [entry(vert)] fn Vertex() -> vec4 { return smooth.Fetch(ivec2(0), 0) + exact.Fetch(ivec2(0), 0); }
        [entry(frag)] fn Main(x: f32) -> vec4
        {
            return smooth.Sample(vec2(f32(f16(x)))) + depths.Sample(nearest, vec2(x));
        }"""
    )
    whole, first = (
        DRIVER.reflection(program, entries, ["spv", "wgsl"], Settings())
        for entries in (program.entry_points, program.entry_points[:1])
    )
    assert [each["needs"]["wgsl"]["features"] for each in whole["entry_points"]] == [[], ["shader-f16"]]
    assert [each["needs"]["spv"]["features"] for each in whole["entry_points"]] == [[], ["shaderFloat16"]]
    assert [each["image"]["filtered"] for each in whole["resources"][:3]] == [True, False, True]
    assert [each["image"]["filtered"] for each in first["resources"][:3]] == [False, False, False]
    assert whole["resources"][3]["filters"] is False


def test_the_commands_take_a_profile(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "half.sl").write_text(HALF)
    for command in ("compile", "reflect"):
        assert main([command, "half.sl", "--profile", "webgpu"]) == 1
        assert main([command, "half.sl", "--profile", "webgpu", "--feature", "shader-f61"]) == 2
        assert main([command, "half.sl", "--profile", "webgpu", "--feature", "shader-f16"]) == 0
    assert (tmp_path / "half.wgsl").exists()
    assert '"features": ["shader-f16"]' in capsys.readouterr().out
    assert main(["reflect", "half.sl", "-t", "hlsl", "-t", "msl"]) == 0
    assert re.findall(r'"version": "(.*?)"', capsys.readouterr().out) == ["6.2", "2.3"]
    assert main(["reflect", "half.sl", "-t", "glsl"]) == 1

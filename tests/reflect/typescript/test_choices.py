"""Picking entry points and constants, and the features that they take. The device is a stand-in."""

import pytest

from shaderlang.cli import main
from tests.reflect.typescript import tools

SOURCE = """
    struct Dual { [blend(src + dst * (1 - src1))] color: vec4, [location(0), blend_index(1)] weight: vec4 }
    external { counts: texture2D[f32, readwrite, rgba8], half: uniform[f16] }
    [constant_id(7)] option Gain: f32 = 1;
    pipeline Lit() { vert { return vec4(Gain); } frag -> Dual { return Dual(vec4(f32(half)), vec4(1)); } }
    [depth_clamp] pipeline Shadow() { vert { return vec4(1); } }
    [entry(vert)] fn Cover() -> vec4 { return vec4(1); }
    [entry(frag)] fn Red() -> vec4 { return vec4(1, 0, 0, 1); }
    [entry(frag)] fn Count() -> vec4 { return counts.Read(ivec2(0)); }
"""
SCRIPT = """
    import { variant } from "./choices.js";
    const { webgpu } = await variant().load("wgsl", async () => readFileSync("choices.wgsl"));
    const device = { createShaderModule: () => ({}) };
    const describe = (choice) => webgpu.renderPipeline(device, { layout: "auto", formats: ["rgba8unorm"], ...choice });
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Has what the command line gives without a project."""
    folder = tmp_path_factory.mktemp("choices")
    (source := folder / "choices.sl").write_text(SOURCE)
    for command, suffix in [(["compile"], ".wgsl"), (["reflect", "--format", "typescript"], ".ts")]:
        assert main([*command, str(source), "-t", "wgsl", "-o", str(source.with_suffix(suffix))]) == 0
    assert tools.compile_all(folder) == ""
    return folder


def test_a_choice_gives_its_entry_points_or_says_what_is_wrong(folder):
    script = """
        const names = ({ vertex, fragment }) => `${vertex.entryPoint} ${fragment?.entryPoint}`;
        print(given.map((choice) => thrown(() => describe(choice)) ?? names(describe(choice))));
    """
    choices = [
        ({"pipeline": "Lit"}, "Lit_vert Lit_frag"),
        ({"vertex": "Lit_vert"}, "Lit_vert Lit_frag"),
        ({"pipeline": "Lit", "fragment": None}, "Lit_vert undefined"),
        ({"pipeline": "Shadow"}, "Shadow_vert undefined"),
        ({"vertex": "Cover", "fragment": "Red"}, "Cover Red"),
        ({"vertex": "Cover"}, "Error: there are several `frag` entry points, such as `Red` and `Count`: name one"),
        ({"pipeline": "lit"}, "Error: there is no pipeline `lit`"),
        ({"vertex": "Red"}, "Error: there is no `vert` entry point `Red`"),
        ({"pipeline": "Lit", "constants": {"gain": 1}}, "Error: there is no specialisation constant `gain`"),
    ]
    assert tools.run(folder, SCRIPT + script, [choice for choice, _ in choices]) == [found for _, found in choices]


def test_optional_features_are_named(folder):
    script = """
        const { vertex, fragment } = describe({ pipeline: "Lit", constants: { Gain: 2 } });
        print([webgpu.requiredFeatures, vertex.constants, fragment.targets[0].blend.color.dstFactor]);
    """
    features = ["depth-clip-control", "dual-source-blending", "shader-f16", "texture-formats-tier2"]
    assert tools.run(folder, SCRIPT + script) == [features, {"7": 2}, "one-minus-src1"]


def test_what_is_missing_is_named(folder):
    script = """
        const unloaded = () => variant().webgpu.renderPipeline(device, { pipeline: "Lit" });
        print([unloaded, () => variant().webgl].map(thrown));
    """
    assert tools.run(folder, SCRIPT + script) == [
        "Error: the code of `Lit_vert` is not here: embed it, use a pack, or call `load`",
        "Error: the shader was not built for the target `glsl-es`",
    ]

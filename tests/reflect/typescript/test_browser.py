"""Chromium takes the bindings' layouts and pipelines, and draws what their state says, on WebGPU and on WebGL 2."""

import io
import re
import shutil
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from shaderlang.cli import main
from shaderlang.ir.vertex_formats import VERTEX_FORMATS
from tests.judges.chromium import browser
from tests.reflect import hosts, sprite_scene
from tests.reflect.typescript import tools
from tests.support import projects

HERE = Path(__file__).parent
SAMPLES = hosts.ROOT / "samples"
APIS = ["webgpu", "webgl"]
TARGETS = '[target.wgsl]\nflip_y = true\n[target.glsl-es]\ndepth_range = "gl"\n'


def page_in(folder):
    """Puts `page/` beside the bindings that a build has written."""
    assert tools.compile_all(folder / "out") == ""
    shutil.copytree(HERE / "page", folder / "out", dirs_exist_ok=True)
    return folder / "out"


def call(tab, module, function, *arguments):
    script = "async ([module, name, given]) => (await import(`./${module}.js`))[name](...given)"
    return tab.evaluate(script, [module, function, arguments])


# The sample


def canvases(tab):
    """As the screen shows them, where a pixel is 4 wide."""
    tab.wait_for_function("document.getElementById('status').value")
    screen = np.asarray(Image.open(io.BytesIO(tab.screenshot())).convert("RGB"))
    boxes = tab.evaluate(
        "[...document.querySelectorAll('canvas')].map((each) => each.getBoundingClientRect().toJSON())"
    )
    return [screen[round(box["y"]) + 2 :: 4, round(box["x"]) + 2 :: 4][:64, :64] for box in boxes]


def test_the_sample_draws_the_picture_of_the_native_hosts_and_reloads(tmp_path):
    for folder in ["web", "game"]:
        shutil.copytree(SAMPLES / folder, tmp_path / folder, ignore=shutil.ignore_patterns("build"))
    web = tmp_path / "web"
    build = ["build", str(web / "shc.toml"), "-j", "1"]
    assert main(build) == 0
    assert tools.tsc("-p", web, "--strict") == ""
    bindings = (web / "build/shaders/shaders.ts").read_bytes()

    with browser.visit(web, "index.html") as tab:

        def expect(status="Drawn.", **scene):
            pictures = canvases(tab)
            assert tab.text_content("#status") == status
            np.testing.assert_allclose(pictures, [sprite_scene.picture(**scene)] * 2, atol=1)

        expect()
        tab.check("#additive")
        expect(additive=True)
        tab.uncheck("#textured")
        expect(additive=True, textured=False)

        projects.edit(tmp_path / "game/sprites/sprite.sl", "screen.light", "screen.light * 0.5")
        assert main(build) == 0
        assert (web / "build/shaders/shaders.ts").read_bytes() == bindings
        tab.click("#reload")
        expect(additive=True, textured=False, light=0.5)

        pack = web / "build/shaders/shaders.pak"
        pack.write_bytes(pack.read_bytes().replace(b"0.5", b"0.4"))
        tab.click("#reload")
        expect("ShcPackError: the pack's checksum is wrong", additive=True, textured=False, light=0.5)
        assert tab.complaints == []


# State


def draw(pipeline, reference=0, more=(), **quad):
    return {"pipeline": pipeline, "reference": reference, "quad": quad, **dict(more)}


NOTHING, WHITE, RED = [0] * 4, [255] * 4, [255, 0, 0, 255]
PACKED = {"whole": [1, -40], "signed": [0, 0, -127, 0], "half": [0, 0.2], "tight": 409 << 10}
#: A list of draws, and the pixel that it leaves in the first target, or in both.
DRAWS = {
    "dynamic offsets": ([draw("Plain"), draw("Plain", color=[1, 0, 0, 1])], RED),
    "a back face": ([draw("Culled")], NOTHING),
    "a front face": ([draw("Culled", mirrored=True)], WHITE),
    "depth alone": ([draw("DepthOnly", depth=0.4), draw("Tested")], NOTHING),
    "nearer": ([draw("DepthOnly", depth=0.6), draw("Tested")], WHITE),
    "no test": ([draw("DepthOnly", depth=0.4), draw("Plain")], WHITE),
    "no store": ([draw("DepthOnly", depth=0.4), draw("Behind", depth=0.9), draw("Behind", color=[1, 0, 0, 1])], RED),
    "bias": ([draw("DepthOnly"), draw("Biased")], WHITE),
    "no bias": ([draw("DepthOnly"), draw("Tested")], NOTHING),
    "bias is no slope": ([draw("DepthOnly", depth=0.49), draw("Biased")], NOTHING),
    "clamp": ([draw("Clamped", depth=2)], WHITE),
    "no clamp": ([draw("Plain", depth=2)], NOTHING),
    "stencil passes": ([draw("Mark", 7), draw("Marked", 7)], WHITE),
    "stencil differs": ([draw("Mark", 7), draw("Marked", 6)], NOTHING),
    "stencil fails": ([draw("Mark", 7), draw("Mark", 7, depth=0.1), draw("Marked", 248)], WHITE),
    "depth fails": ([draw("Mark", 7), draw("Mark", 1, depth=0.9), draw("Marked", 6)], WHITE),
    "stencil of the back": ([draw("Mark", 7, mirrored=True), draw("Marked", 1)], WHITE),
    "blend": ([draw("Plain", color=[1, 1, 1, 0.2]), draw("Tint", color=[0.1, 0.2, 0, 0.4])], [41, 82, 153, 102]),
    "two blends": ([draw("Both", more={"outputs": 2}, color=[0.2] * 4)] * 2, [102] * 4 + [51, 0, 51, 0]),
    "one blend again": ([draw("Plain", color=[0.2] * 4)] * 2, [51] * 4),
    "default constants": ([draw("Special")], [51, 0, 0, 0]),
    "constants": ([draw("Special", more={"constants": {"Gain": 2, "Shift": 9 << 28, "Unread": True}})], [102, 9, 0, 0]),
    "rows": ([draw("Row")], [102] * 4),
    "textures": ([draw("Sampled")], [10, 20, 70, 80]),
    "vertex formats": ([draw("Formats", more={"vertices": [{}, PACKED]})], [40, 255, 51, 102]),
}


#: The same shader as a canvas wants it, and with other slots.
TURNED = '[[shader]]\nsource = "state.sl"\nname = "turned"\norigin = "bottom-left"\nbinding_model = "stable"'
ADVICE = "GPU stall due to ReadPixels|low support on mobile devices"
AGAIN_WHEN_TURNED = ["a back face", "a front face", "stencil of the back", "rows", "textures"]


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    folder = tmp_path_factory.mktemp("state")
    tools.build(folder, {"state.sl": (HERE / "state.sl").read_text()}, f"embed = true\n{TARGETS}", TURNED)
    return page_in(folder)


@pytest.mark.parametrize("api", APIS)
def test_state_does_what_it_says(state, api):
    with browser.visit(state, "index.html") as tab:
        found = {name: call(tab, "draws", api, "state", draws) for name, (draws, _) in DRAWS.items()}
        turned = {name: call(tab, "draws", api, "turned", DRAWS[name][0]) for name in AGAIN_WHEN_TURNED}
        if api == "webgl":
            edges = [call(tab, "draws", api, "state", [draw(name)])[:4] for name in ("Edges", "Plain")]
            assert edges == [NOTHING, WHITE]
        assert [each for each in tab.complaints if not re.search(ADVICE, each)] == []
    wanted = {name: pytest.approx([*pixel, *NOTHING][:8], abs=1) for name, (_, pixel) in DRAWS.items()}
    assert found == wanted
    assert turned == {name: wanted[name] for name in turned}


# Layouts and pipelines

ON_BOTH = "brdf material postprocess sprites game/materials/lit game/materials/water game/sprites/sprite"
ON_WEBGPU = "light_culling prefix_sum game/effects/particles"
ONLY_FOR_WEBGPU = """
    struct List { count: u32, items: dyn_array[vec4] }
    [stages(vert, frag, comp), sealed, set(1)]
    external Frame { list: storage[List], [dynamic] time: uniform[f32], noise: sampler2D }
    external
    {
        result: texture2D[f32, writeonly, rgba16f],
        counts: texture2D[u32, readwrite, r32ui],
        samples: sampled2D_ms,
        ids: sampler2D[i32],
    }
    [entry(comp), workgroup(1)] fn Main()
    {
        result.Write(ivec2(0), Frame.list.items[0] * samples.Fetch(ivec2(0), 0) + vec4(ids.Gather(vec2(0), 0)));
        counts.Write(ivec2(0), counts.Read(ivec2(1)));
    }
    pipeline Pulled() { vert { return vec4(Frame.time); } }
"""
ONLY_FOR_WEBGL = """
    external { tiles: array[sampler2D, 3], one: array[sampler2D, 1], parts: array[uniform[vec4], 2], fade: f32 }
    [topology(triangle_fan)]
    pipeline Fan([per_instance(3)] at: vec2)
    {
        vert { return parts[0] + parts[1]; }
        frag { return (tiles[0].Sample(at) + tiles[2].Sample(at) + one[0].Sample(at)) * fade; }
    }
"""
COMPARISONS = "never less equal less_or_equal greater not_equal greater_or_equal always"
OPERATIONS = "keep zero replace increment_and_clamp decrement_and_clamp invert increment_and_wrap decrement_and_wrap"
TOPOLOGIES = "point_list line_list line_strip triangle_list triangle_strip"
FACTORS = "src dst src.a dst.a blend_constant"
FORMATS = [name for name in VERTEX_FORMATS if not name.startswith("float64") and not name.endswith("bgra")]


def type_for(format):
    row = VERTEX_FORMATS[format]
    scalar = {"uint": "u32", "sint": "i32"}.get(row.encoding, "f32")
    return f"vec{row.components}[{scalar}]" if row.components > 1 else scalar


def every_word():
    """A shader whose few pipelines have, between them, each word of state that both APIs can say."""
    lines = []
    words = zip(COMPARISONS.split(), OPERATIONS.split(), cycle(TOPOLOGIES.split()), cycle(FACTORS.split()))
    for n, (comparison, operation, topology, factor) in enumerate(words):
        inputs = [f"[format({each})] {each}: {type_for(each)}" for each in FORMATS[n::8]]
        blend = f"src * {factor} {'+-'[n % 2]} dst * (1 - {factor})" if n < 6 else f"{['min', 'max'][n % 2]}(src, dst)"
        lines += [
            f"struct Target{n} {{ [blend({blend})] color: vec4 }}",
            f"[depth_test({comparison}), stencil({comparison}, {operation}, keep, keep), depth_bias(1.5, 2)]",
            f"[topology({topology})] pipeline P{n}({', '.join(inputs)})",
            f"{{ vert {{ return vec4(1); }} frag -> Target{n} {{ return Target{n}(vec4(1)); }} }}",
        ]
    return "\n".join(lines)


LACKING = """
    struct Faded { [blend(src * blend_constant.a + dst * blend_constant)] color: vec4 }
    [topology(triangle_fan), polygon_mode(point)] pipeline Dots() { vert { return vec4(1); } }
    pipeline Fade() { vert { return vec4(1); } frag -> Faded { return Faded(vec4(1)); } }
    pipeline Steps([per_instance(2), format(unorm8x4_bgra)] at: vec4) { vert { return at; } }
"""
REFUSALS = {
    "webgpu": {
        "Dots": "the polygon mode `point`, the topology `triangle_fan`",
        "Fade": "the blend factor `constant_alpha`",
        "Steps": "`per_instance(2)`",
    },
    "webgl": {
        "Dots": "the polygon mode `point`",
        "Fade": "the colour and the alpha of `blend_constant` in one equation",
        "Steps": "the vertex format `unorm8x4_bgra`",
    },
}


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    folder = tmp_path_factory.mktemp("everything")
    shutil.copytree(SAMPLES, folder / "samples", ignore=shutil.ignore_patterns("build"))
    groups = {
        '["wgsl", "glsl-es"]': [f"samples/{name}.sl" for name in ON_BOTH.split()],
        '["wgsl"]': [f"samples/{name}.sl" for name in ON_WEBGPU.split()] + ["gpu/compute.sl"],
        '["glsl-es"]': ["gl/arrays.sl"],
    }
    tables = "".join(
        f'[[shader]]\nsource = "{path}"\ntargets = {to}\n' for to, paths in groups.items() for path in paths
    )
    shaders = {"kinds.sl": (HERE / "kinds.sl").read_text(), "lacking.sl": LACKING, "words.sl": every_word()}
    shaders |= {"gpu/compute.sl": ONLY_FOR_WEBGPU, "gl/arrays.sl": ONLY_FOR_WEBGL}
    tools.build(folder, shaders, 'pack = "shaders.pak"\ninclude = ["samples/game/modules"]', tables)
    return page_in(folder)


@pytest.mark.parametrize("api", APIS)
def test_the_browser_makes_every_pipeline_of_the_samples(everything, api):
    with browser.visit(everything, "index.html") as tab:
        attempts = call(tab, "pipelines", api)
        assert tab.complaints == []
    own = [*ON_WEBGPU.split(), "compute"] if api == "webgpu" else ["arrays"]
    assert {shader for shader, _, _ in attempts} >= {
        Path(name).name for name in [*ON_BOTH.split(), *own, "kinds", "words"]
    }
    faults = {name: fault.partition("needs what this API lacks: ")[2] or fault for _, name, fault in attempts if fault}
    assert faults == REFUSALS[api]


def test_a_sealed_set_has_one_layout_that_its_shaders_pipelines_take(everything):
    script = """async () => {
        const shaders = await import("./shaders.js");
        const pack = shaders.shc_pack_open(await (await fetch("shaders.pak")).arrayBuffer());
        const { webgpu } = shaders.compute_variant(pack);
        const device = await (await navigator.gpu.requestAdapter()).requestDevice();
        const bindGroupLayouts = webgpu.createLayouts(device).groups;
        bindGroupLayouts[shaders.FRAME_SET] = device.createBindGroupLayout(shaders.FRAME_SET_LAYOUT);
        const layout = device.createPipelineLayout({ bindGroupLayouts });
        await device.createComputePipelineAsync(webgpu.computePipeline(device, { layout }));
        const unfilterable = webgpu.bindGroupLayouts({ unfilterable: ["Frame_noise"] })[1].entries.slice(2);
        return [shaders.FRAME_SET_LAYOUT, webgpu.bindGroupLayouts()[1], unfilterable, webgpu.sizeOf("Frame_list")];
    }"""
    with browser.visit(everything, "index.html") as tab:
        named, own, (texture, sampler), size = tab.evaluate(script)
        assert tab.complaints == []
    assert named == own
    assert [entry["visibility"] for entry in named["entries"]] == [6, 7, 7, 7]
    assert (texture["texture"]["sampleType"], sampler["sampler"]["type"]) == ("unfilterable-float", "non-filtering")
    assert size == 32

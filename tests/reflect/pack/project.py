"""A project whose shaders use every table of a pack, and a way to build any project."""

import json

from shaderlang.project.builder import build
from tests.support import projects

FRAME = """
    struct Camera { view: mat4 }
    struct Push { scale: f32 }
    [export, set(0), sealed, stages(vert, frag)] external Frame { [dynamic] camera: uniform[Camera], sky: sampler_cube }
    [export] external { push: push_constant[Push] }
"""
LIT = """
    import * from Frame;
    option Fog: bool = false;
    [values(-1, 2)] option Steps: i32 = 2;
    struct Layer { albedo: sampler2D, tint: vec4 = vec4(1) }
    [set(1)] external { grass: block[Layer], [cond(Fog)] haze: uniform[vec4] }
    struct Vertex { place: vec3, spare: mat2, [format(unorm8x4)] color: vec4 }
    struct Targets { [blend(src * src.a + dst * (1 - src.a))] color: vec4, [location(2)] extra: vec2 }

    [cull(back), depth_test(less), depth_bias(1.25, -2), depth_clamp, alpha_to_coverage, polygon_mode(line)]
    [stencil(equal, replace, zero, invert), stencil_back(less, keep, increment_and_wrap, decrement_and_clamp)]
    pipeline Lit(v: Vertex, [per_instance(3)] offset: vec3)
    {
        vert { return Frame.camera.view * vec4(v.place + offset, 1); }
        frag -> Targets
        {
            let color = grass.albedo.Sample(v.color.xy) * grass.tint * f32(Steps) * const_select(Fog, haze, vec4(0.5));
            return Targets(color, vec2(push.scale));
        }
    }
"""
#: What only Vulkan has.
EXOTIC = """
    external { [set(2)] table: dyn_array[sampler2D], [set(2)] counts: storage[array[u32, 4]] }
    [entry(comp), workgroup(4, 2)] fn Count() { counts[0] = u32(table[counts[1]].Size(0).x); }
    struct Point { at: vec4 }
    [entry(tess_control), output_vertices(3)] fn Divide(points: array[Point, 4]) -> Point { return points[0]; }
    [entry(mesh), workgroup(1), output(triangles), max_vertices(3), max_primitives(1), cull(front)]
    fn Expand(mesh: mesh_output[vec4]) { mesh.SetCounts(0, 0); }
"""
SHADERS = """
    [[shader]]
    source = "lit.sl"
    targets = ["spv", "hlsl", "msl", "glsl"]
    variants = "all"
    [[shader]]
    source = "exotic.sl"
    target_env = "vulkan1.3"
    name = "é */ \\"\\\\ ??/"
"""
EXOTIC_NAME = 'é */ "\\ ??/'
FILES = {"Frame.sl": FRAME, "lit.sl": LIT, "exotic.sl": EXOTIC}
PACKED = 'pack = "shaders.pak"'


def built(folder, settings, shaders=SHADERS, files=FILES, languages=("c", "rust", "python")):
    """The folder of the outputs. `settings` is text for `[build]`."""
    head = f'[build]\nout = "out"\ninclude = ["."]\nbindings = {json.dumps(languages)}\n{settings}\n'
    projects.write(folder, {**files, "shc.toml": head + shaders})
    build(folder / "shc.toml")
    return folder / "out"


def manifest(out):
    return json.loads((out / "manifest.json").read_text())

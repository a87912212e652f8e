import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

from shaderlang.cli import main
from shaderlang.gpu import conventions, roles
from tests.judges.vulkan.worker import driver_environment

ROOT = Path(__file__).parents[2]
BACKGROUND = np.array(conventions.BACKGROUND[:3]) * 255

MESH = """[entry(mesh), workgroup(1), output(triangles), max_vertices(3), max_primitives(1)]
fn Expand(mesh: mesh_output[vec4]) { mesh.SetCounts(0, 0); }
"""
TEXTURED = """
external { albedo: sampler2D }
[entry(frag)] fn Main(uv: vec2) -> vec4 { return albedo.Sample(uv); }
"""
NORMALS = """
external { viewProj: uniform[mat4] }
[cull(back)] pipeline Show(position: vec3, normal: vec3)
{
    vert { return viewProj * vec4(position, 1); }
    frag { return vec4(normalize(normal) * 0.5 + 0.5, 1); }
}
"""
VALUES = """
enum Mode { Off, On = 7 }
struct Part { gain: f32 = 0.2, on: bool }
struct Values { tint: vec3 = vec3(1, 0.6, 0), mode: Mode, parts: array[Part, 2], turn: mat2, count: u32, gain: f32 }
external { values: uniform[Values] }
[entry(frag)] fn Main() -> vec4
{
    let extra = vec3(f32(values.mode == Mode.On), f32(values.parts[1].on), values.turn[1].x);
    return vec4(values.tint * values.parts[1].gain + extra * 0.4, 1);
}
"""


def near(pixels, expected, tolerance=1.5):
    np.testing.assert_allclose(pixels, np.broadcast_to(expected, np.shape(pixels)), atol=tolerance)


def covered(pixels):
    return (abs(pixels - BACKGROUND) > 2).any(2)


@pytest.mark.parametrize(
    "vertex",
    [
        "",
        "import Vertex from Std.Fullscreen;",
        """struct Out { [builtin(position)] at: vec4, uv: vec2 }
        [entry(vert), cull(back)] fn V(a_position: vec2, texCoord: vec2) -> Out
        { return Out(vec4(a_position, 0, 1), texCoord); }""",
    ],
)
def test_an_effect_covers_the_image_from_the_top_left(preview, vertex):
    source = """
        external { u_resolution: uniform[vec2] }
        [entry(frag)] fn Main(uv: vec2, [builtin(frag_coord)] at: vec4) -> vec4
        { return vec4(uv, at.y / u_resolution.y, 1); }
    """
    rows, columns = np.mgrid[:6, :10] + 0.5
    near(preview(vertex + source, size="10x6"), np.dstack([columns / 10, rows / 6, rows / 6]) * 255)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], (0.2, 0.12, 0)),
        (["--set", "tint=0.5", "--set", "values.parts[1].gain=1"], (0.5, 0.5, 0.5)),
        (["--set", "tint=vec3(0, 0, 1)", "--set", "mode=On"], (0.4, 0, 0.2)),
        (["--set", "parts[1].on=true", "--set", "turn=0,0,2,0"], (0.2, 0.52, 0.8)),
    ],
)
def test_defaults_and_set(preview, flags, expected):
    near(preview(VALUES, *flags), np.array(expected) * 255)


def test_roles_by_name_owner_and_meta(preview):
    source = """
        struct Sun { direction: vec3, intensity: f32 = 0.25 }
        struct Frame { [meta(preview: "time")] clock: f32, [meta(preview: "none")] seconds: f32, view: vec2 }
        external Scene { lights: storage[dyn_array[Sun], readonly], frame: push_constant[Frame], aspect: uniform[f32] }
        [entry(frag)] fn Main() -> vec4
        {
            let sun = Scene.lights[0];
            let frame = Scene.frame;
            return vec4(length(sun.direction) * sun.intensity, frame.clock / 2 + frame.seconds + frame.view.x,
                Scene.aspect / 10 * f32(Scene.lights.Size()), 1);
        }
    """
    near(preview(source, size="8x4"), np.array([0.25, 0.5, 0.2]) * 255)


def test_a_texture_is_upright_and_as_stored_unless_marked_srgb(preview):
    texels = np.random.default_rng(0).integers(256, size=(4, 6, 3), dtype=np.uint8)
    Image.fromarray(texels).save("in put.png")
    flags = ["--texture", "albedo=in put.png"]
    near(preview(TEXTURED, *flags, size="6x4"), texels)
    decoded = np.where(texels > 10, ((texels / 255 + 0.055) / 1.055) ** 2.4 * 255, texels / 12.92)
    near(preview(TEXTURED.replace("albedo:", "[meta(srgb: true)] albedo:"), *flags, size="6x4"), decoded, 2)
    near(preview(TEXTURED, *flags, size="1x1"), texels.mean((0, 1)), 12)


def test_a_panorama_fills_a_cube(preview):
    panorama = np.zeros((16, 32, 3), np.uint8)
    panorama[:4, :, 0], panorama[:, 14:18, 1], panorama[:, 22:26, 2] = 255, 255, 255
    Image.fromarray(panorama).save("around.png")
    source = """
        external { sky: sampler_cube }
        [entry(frag)] fn Main() -> vec4
        { return vec4(sky.Sample(vec3(0, 1, 0)).r, sky.Sample(vec3(0, 0, -1)).g, sky.Sample(vec3(1, 0, 0)).b, 1); }
    """
    near(preview(source, "--texture", "sky=around.png"), 255)


@pytest.mark.parametrize(
    ("externals", "color", "expected"),
    [
        ("[set(2)] t: sampler2D", "t.Sample(vec2(0))", 255),
        ("normal_map: sampler2D_array", "normal_map.Sample(vec3(0))", (128, 128, 255)),
        ("emissiveTex: sampled3D, s: sampler_state", "emissiveTex.Sample(s, vec3(0))", 0),
        ("t: depth_sampler2D", "vec4(t.SampleDepthComp(vec2(0), 0.9))", 255),
        ("t: depth_sampled_cube, s: comparison_state", "vec4(t.SampleDepthComp(s, vec3(1), 0.9))", 255),
        ("t: sampled2D[u32]", "vec4(t.Fetch(ivec2(0), 0))", 0),
        ("t: sampler2D[i32]", "vec4(t.Gather(vec2(0), 0))", 0),
        ("t: sampled2D_ms", "t.Fetch(ivec2(0), 1)", 0),
        ("t: sampler1D", "t.Sample(0.5)", 255),
        ("t: texture2D[f32, readonly, rgba16f]", "t.Read(ivec2(0))", 0),
    ],
)
def test_stand_ins(preview, externals, color, expected):
    near(preview(f"external {{ {externals} }} [entry(frag)] fn Main() -> vec4 {{ return {color}; }}"), expected)


@pytest.mark.parametrize(
    ("result", "value", "expected"),
    [
        ("f32", "0.2", 51),
        ("vec2", "vec2(0.2, 1)", (51, 255, 0)),
        ("vec3", "vec3(0.2)", 51),
        ("[location(2)] vec4", "vec4(0.2)", 51),
        ("[blend(src * 0.0 + dst)] vec4", "vec4(1)", BACKGROUND),
        ("[blend(max(src, dst))] vec4", "vec4(1, 0, 0, 1)", (255, *BACKGROUND[1:])),
        ("[blend(lerp(dst, src, src.a))] vec4", "vec4(1, 1, 1, 0.2)", BACKGROUND * 0.8 + 51),
        ("[blend(src * blend_constant.a - dst)] vec4", "vec4(1)", 127.5 - BACKGROUND),
    ],
)
def test_targets_and_blending(preview, result, value, expected):
    near(preview(f"[entry(frag)] fn Main() -> {result} {{ return {value}; }}"), expected, 2)


@pytest.mark.parametrize(
    "state", ["cull(back)", "cull(back), front_face(cw)", "depth_test(greater)", "topology(triangle_strip)"]
)
def test_the_near_side_of_the_sphere_shows_whatever_the_state(preview, state):
    pixels = preview(NORMALS.replace("cull(back)", state), size="33x33")
    near(pixels[16, 16], (np.array([0.469, 0.338, 0.816]) * 0.5 + 0.5) * 255, 3)
    assert pixels[5, 16, 1] > pixels[27, 16, 1] + 100
    assert 0.5 < covered(pixels).mean() < 0.7


def test_an_unknown_vector_is_taken_for_the_position(preview):
    near(preview(NORMALS.replace("position", "where")), preview(NORMALS), 0)


def test_a_dark_image_names_what_was_left_at_zero(preview, capsys):
    preview(VALUES)
    assert capsys.readouterr().err == ""
    preview(VALUES, "--set", "tint=0", "--set", "count=0")
    assert "`values.mode`, `values.parts[0].on`, `values.parts[1].on` and `values.gain`" in capsys.readouterr().err


def test_a_lone_fragment_stage_with_a_normal_gets_the_sphere(preview):
    source = "[entry(frag)] fn Main(normal: vec3) -> vec4 { return vec4(normalize(normal) * 0.5 + 0.5, 1); }"
    near(preview(source), preview(NORMALS))


@pytest.mark.parametrize("mesh", ["cube", "box.stl", "box.obj", "box.glb", "box.ply"])
def test_cubes_show_three_faces(preview, mesh):
    box = trimesh.creation.box((30, 30, 30)).apply_translation((500, 0, 0))
    box.unmerge_vertices()
    if mesh != "cube":
        box.export(mesh)
    pixels = preview(NORMALS, "--mesh", mesh)
    near(pixels[[9, 18, 18], [16, 12, 22]], [(128, 255, 128), (128, 128, 255), (255, 128, 128)])


def test_instances_and_vertices_are_counted(preview):
    source = """
        struct Out { [blend(src + dst)] color: vec4 }
        pipeline Layers(
            [builtin(vertex_index), meta(preview_count: 6)] i: u32,
            [builtin(instance_index), meta(preview_count: 5)] _layer: u32)
        {
            vert { return vec4(f32(i % 3 == 1) * 4 - 1, f32(i % 3 == 2) * 4 - 1, 0, 1); }
            frag -> Out { return Out(vec4(10.0 / 255)); }
        }
    """
    near(preview(source), BACKGROUND + 100)


def test_entry_picks_a_pipeline(preview):
    source = "".join(
        f"pipeline {name}(position: vec2) {{ vert {{ let c = vec4({level}) + position.x * 0; "
        "return vec4(position, 0, 1); } frag { return c; } }"
        for name, level in [("Dark", 0.2), ("Bright", 0.8)]
    )
    near(preview(source), 51)
    near(preview(source, "--entry", "Bright"), 204)
    near(preview(source, "--entry", "Bright_frag"), 204)


@pytest.mark.parametrize(
    ("source", "flags", "status", "message"),
    [
        (VALUES, ["--size", "512"], 2, "`--size` takes a width and a height from 1 to 4096"),
        (VALUES, ["--size", "0x9"], 2, "`--size` takes"),
        (VALUES, ["--size", "99999x9"], 2, "`--size` takes"),
        (VALUES, ["--set", "tint"], 2, "`--set` takes NAME=VALUE"),
        (VALUES, ["--set", "tnit=1"], 2, "did you mean `tint`?"),
        (VALUES, ["--set", "gain=1"], 2, "the name fits `values.parts[0].gain`"),
        (VALUES, ["--set", "parts=1"], 2, "such as `values.parts[0].gain`"),
        (VALUES, ["--set", "tint=1,2"], 2, "takes 3 `f32` values"),
        (VALUES, ["--set", "tint=red"], 2, "not `red`"),
        (VALUES, ["--set", "tint=1e99"], 2, "not `1e99`"),
        (VALUES, ["--set", "count=-1"], 2, "takes 1 `u32` value, not `-1`"),
        (VALUES, ["--set", "mode=Of"], 2, "takes `Off` or `On`"),
        (VALUES, ["-o", "shader.sl"], 2, "would overwrite an input"),
        (VALUES, ["-o", "shader.jpg"], 2, "should end in `.png`"),
        (VALUES, ["--entry", "Mian"], 1, "did you mean `Main`?"),
        (TEXTURED, ["--texture", "albeda=cut.png"], 2, "did you mean `albedo`?"),
        (TEXTURED, ["--texture", "albedo=none.png"], 2, "cannot read the image `none.png`: No such file"),
        (TEXTURED, ["--texture", "albedo=junk.obj"], 2, "`junk.obj` is not an image"),
        (TEXTURED, ["--texture", "albedo=cut.png"], 2, "cannot read the image `cut.png`"),
        (TEXTURED, ["--texture", "albedo=shader.png"], 2, "would overwrite an input"),
        (NORMALS, ["--mesh", "spere"], 2, "did you mean `sphere`?"),
        (NORMALS, ["--mesh", "junk.obj"], 2, "`junk.obj` has no triangles"),
        (NORMALS, ["--mesh", "cut.png"], 2, "cannot read the mesh `cut.png`"),
        (NORMALS, ["--mesh", "junk.glb"], 2, "cannot read the mesh `junk.glb`"),
        (NORMALS, ["--mesh", "stray.ply"], 2, "the mesh `stray.ply`"),
        (NORMALS, ["--mesh", "nan.obj"], 2, "`nan.obj` has no finite size"),
        (NORMALS.replace("viewProj:", '[meta(preview: "veiw")] viewProj:'), [], 2, "did you mean `view`?"),
        (NORMALS.replace("viewProj:", '[meta(preview: "time")] viewProj:'), [], 2, "`time` is a number"),
        (NORMALS.replace("cull(back)", "topology(triangle_fan)"), [], 2, "lacks the topology `triangle_fan`"),
        ((ROOT / "samples/terrain.sl").read_text(), [], 2, "no tessellation control or tessellation"),
        ("[entry(frag)] fn Main() -> u32 { return 1; }", [], 2, "nothing to show"),
        ("[entry(comp), workgroup(1)] fn Main() {}", [], 1, "no fragment entry point"),
        (MESH + TEXTURED, [], 1, "a preview cannot run the mesh stage\n --> shader.sl:1:2"),
        (MESH + NORMALS, ["--entry", "Expand"], 1, "cannot run the mesh stage"),
        ("[entry(miss)] fn Sky() {}", [], 1, "a preview cannot run the miss stage\n --> shader.sl:1:2"),
        ("fn Main(", [], 1, "shader.sl:1:"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_bad_input_is_explained_and_keeps_the_last_image(folder, capsys, source, flags, status, message):
    (folder / "shader.sl").write_text(source)
    (folder / "shader.png").write_text("earlier")
    (folder / "junk.obj").write_text("no mesh")
    (folder / "junk.glb").write_text("no mesh")
    (folder / "nan.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n")
    trimesh.Trimesh(np.eye(3), [[0, 1, 9]], process=False).export("stray.ply", vertex_normal=False)
    (folder / "cut.png").write_bytes((ROOT / "docs/images/material.png").read_bytes()[:200])
    assert main(["preview", "shader.sl", *flags]) == status
    assert message in capsys.readouterr().err
    assert (folder / "shader.png").read_text() == "earlier"


@pytest.mark.parametrize(
    ("external", "colour"),
    [
        ("x: push_constant[ptr[vec4]]", "x[0]"),
        ("x: uniform[u64]", "vec4(f32(x))"),
        ("x: texel_buffer[f32]", "x.Fetch(0)"),
        ("[attachment_index(0)] x: input_attachment[f32]", "x.Read()"),
        ("x: array[uniform[vec4], 2]", "x[1]"),
        ("[aliased, binding(0)] x: uniform[vec4], [aliased, binding(0)] y: uniform[f32]", "x * y"),
    ],
)
def test_what_webgpu_lacks_is_refused_at_its_place(folder, capsys, external, colour):
    (folder / "a.sl").write_text(f"external {{ {external} }} [entry(frag)] fn Main() -> vec4 {{ return {colour}; }}")
    assert main(["preview", "a.sl"]) == 1
    assert re.match(r"error\[unsupported-by-target\]: .*\n --> a.sl:1:", capsys.readouterr().err)


def test_a_row_major_matrix_takes_its_default_and_its_value_by_columns(preview):
    source = """
        struct Look { [offset(32), row_major] colors: mat2x3 = mat2x3(0, 0, 0, 1, 0.2, 0) }
        external { look: uniform[Look] }
        [entry(frag)] fn Main() -> vec4 { return vec4(look.colors[1], 1); }
    """
    assert preview(source)[0, 0].tolist() == [255, 51, 0]
    assert preview(source, "--set", "colors=1,1,1,0,0.4,1")[0, 0].tolist() == [0, 102, 255]


def test_depth_can_be_sampled_without_a_comparison(preview):
    source = """
        external { plain: depth_sampler2D, shadow: depth_sampler2D, apart: depth_sampled2D, state: sampler_state }
        [entry(frag)] fn Main(uv: vec2) -> vec4
        {
            return vec4(plain.Sample(uv).x + 0.2, shadow.SampleDepthComp(uv, 0.5), apart.Sample(state, uv).x + 0.4, 1);
        }
    """
    assert preview(source)[0, 0].tolist() == [51, 255, 102]


def test_what_the_drawn_stages_do_not_use_is_no_obstacle(preview):
    source = """
        struct Other { resolution: vec2[u8], far: i8, next: ptr[Other], id: u64 = u64.Max }
        external { others: array[storage[Other], 2], scene: acceleration_structure, texels: texel_buffer[f32] }
        [entry(ray_gen)] fn Camera() { others[0].far = 1; }
        [entry(vert)] fn Vertex(position: vec2) -> vec4 { return vec4(position, 0, 1); }
        [entry(frag)] fn Main() -> vec4 { return vec4(0, 1, 0, 1); }
    """
    assert preview(MESH + source, size="300x2")[1, 150].tolist() == [0, 255, 0]


@pytest.mark.parametrize("command", [["preview"], ["test", "--gpu"]])
def test_without_a_device_it_says_what_to_install(folder, command):
    (folder / "shader.sl").write_text(VALUES + "[test] fn Fine() { assert(true); }")
    no_drivers = dict.fromkeys(["VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"], "none.json")
    environment = os.environ | no_drivers | {"PYTHONPATH": str(ROOT)}
    words = [sys.executable, "-m", "shaderlang", *command, "shader.sl"]
    result = subprocess.run(words, env=environment, capture_output=True, text=True)
    assert result.returncode == 2
    assert result.stderr.startswith("shc: error: found no GPU") and "mesa-vulkan-drivers" in result.stderr


def test_runs_on_a_server_with_a_current_lavapipe(folder):
    (folder / "shader.sl").write_text("[test] fn Fine() { assert(true); }")
    environment = driver_environment() | {"PYTHONPATH": str(ROOT)}
    environment.pop("XDG_RUNTIME_DIR", None)
    words = [sys.executable, "-m", "shaderlang", "test", "--gpu", "shader.sl"]
    result = subprocess.run(words, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_the_manual_lists_every_role():
    rows = re.findall(r"^\| `(\w+)` \|([^|]*)\|", (ROOT / "docs/preview.md").read_text(), re.MULTILINE)
    tables = [roles.UNIFORMS, roles.VERTICES, roles.INSTANCES, roles.TEXTURES]
    listed = [(role, re.findall(r"\w+", names)) for role, names in rows]
    assert listed == [entry for table in tables for entry in table.aliases.items()]
    for table in tables:
        assert all(table.named(name) == role for role, names in table.aliases.items() for name in [role, *names])


def test_without_the_extra_it_says_how_to_get_it(folder):
    (folder / "shader.sl").write_text(VALUES)
    script = "import sys; sys.modules['wgpu'] = None; from shaderlang.cli import run; run()"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    words = [sys.executable, "-c", script, "preview", "shader.sl"]
    result = subprocess.run(words, env=environment, capture_output=True, text=True)
    assert result.returncode == 2 and "`wgpu`, from the `gpu` extra" in result.stderr


DERIVED = """
struct Camera { view: mat4, projection: mat4 }
struct Look { [row_major] turn: mat2x3 = mat2x3(0, 0, 0, 1, 0.2, 0), is_on: bool = true, gain: f32 = 0.5 }
struct Draw { clip: mat4, color: vec3 }
external
{
    camera: uniform[Camera],
    look: uniform[Look],
    draw: push_constant[Draw] = Draw(camera.projection * camera.view, tint * look.gain),
    tint: uniform[vec3] = look.is_on ? look.turn[1] : vec3(0, 0, 1),
}
pipeline Show(position: vec3) { vert { return draw.clip * vec4(position, 1); } frag { return vec4(draw.color, 1); } }
"""


def test_derived_buffers_are_computed_from_the_scene_and_from_set_values(preview, capsys):
    pixels = preview(DERIVED)
    np.testing.assert_array_equal(covered(pixels), covered(preview(NORMALS)))
    near(pixels[16, 16], [127.5, 25.5, 0])
    near(preview(DERIVED, "--set", "is_on=false", "--set", "gain=0.8")[16, 16], [0, 0, 204])
    assert main(["preview", "shader.sl", "--set", "draw.color=1"]) != 0
    assert "`draw` is derived; set a value in `camera`, `look` or `tint`" in capsys.readouterr().err


def test_a_derivation_that_has_no_value_is_an_error_at_its_place(folder, capsys):
    source = "external { n: uniform[u32], share: uniform[f32] = f32(12 / n) }"
    source += "[entry(frag)] fn F() -> f32 { return share; }"
    (folder / "shader.sl").write_text(source)
    assert main(["preview", "shader.sl"]) != 0
    assert re.search(r"division-by-zero.*shader.sl:1:", capsys.readouterr().err, re.S)


def test_an_instance_of_a_generic_pipeline_draws_with_blocks(preview, folder, capsys):
    source = """
        interface Material { fn Color(uv: vec2) -> vec4; }
        struct Layer { albedo: sampler2D, tint: vec4 = vec4(1, 0.4, 1, 1) }
        external { grass: block[Layer] }
        pipeline Depth[M: Material](position: vec2) { vert { return vec4(position, 0, 1); } }
        pipeline Masked[M: Material](position: vec2) { vert { return vec4(position, 0, 1); } frag -> () { } }
        pipeline Forward[M: Material](position: vec2, uv: vec2)
        { vert { return vec4(position, 0, 1); } frag { return M.Color(uv); } }
        struct Grass { }
        impl Material for Grass { fn Color(uv: vec2) -> vec4 { return grass.albedo.Sample(uv) * grass.tint; } }
        pipeline Shadow = Depth[Grass];
        pipeline Early = Masked[Grass];
        pipeline Lit = Forward[Grass];
    """
    Image.new("RGB", (2, 2), (200, 100, 50)).save(folder / "grass.png")
    near(preview(source), [255, 102, 255])
    near(preview(source, "--entry", "Lit", "--texture", "grass_albedo=grass.png", "--set", "tint=0.5"), [100, 50, 25])
    assert main(["preview", "shader.sl", "--entry", "Shadow"]) != 0
    assert "`Shadow` has no fragment stage" in capsys.readouterr().err


def two_layers(state, depth=0.5):
    """A red square, and then a green one at the same depth."""
    return f"""
        [{state}] pipeline Show(position: vec2, [builtin(instance_index), meta(preview_count: 2)] layer: u32)
        {{
            vert {{ let color = vec4(1 - f32(layer), f32(layer), 0, 0.5); return vec4(position, {depth}, 1); }}
            frag {{ return color; }}
        }}
    """


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (two_layers("cull(none)"), [0, 255, 0]),
        (two_layers("stencil(equal, increment_and_clamp, keep, keep)"), [255, 0, 0]),
        (two_layers("depth_test(less)", depth=1), BACKGROUND),
        (two_layers("depth_test(less), depth_bias(-100, 0)", depth=1), [255, 0, 0]),
        (two_layers("alpha_to_coverage"), (BACKGROUND + np.array([0, 255, 0])) / 2),
        (two_layers("stencil(never, keep, keep, keep), stencil_back(always, keep, keep, keep)"), BACKGROUND),
    ],
    ids=["plain", "stencil", "unbiased", "depth_bias", "alpha_to_coverage", "stencil_back"],
)
def test_the_state_of_a_pipeline_applies(preview, source, expected):
    near(preview(source)[16, 10], expected)


def test_state_that_wgpu_lacks_gets_a_note(preview, capsys):
    near(preview(two_layers("polygon_mode(line), depth_clamp"))[16, 10], [0, 255, 0])
    assert "has no `polygon_mode` or `depth_clamp`" in capsys.readouterr().err


def test_a_sealed_block_with_fixed_stages_draws_beside_a_push_constant(preview):
    source = """
        [sealed, set(0), stages(vert, frag, comp)] external { red: uniform[f32], idle: uniform[f32] }
        external { green: push_constant[f32] }
        [entry(frag)] fn Main() -> vec4 { return vec4(red, green, 0, 1); }
    """
    near(preview(source, "--set", "red=1", "--set", "green=0.4"), [255, 102, 0])

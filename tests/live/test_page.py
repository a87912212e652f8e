"""Drives the page as a user does. The still preview, which draws through wgpu on another device, judges its picture."""

import re
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image

import shaderlang
from shaderlang.gpu.roles import UNIFORMS
from tests.support.live import HEIGHT, WIDTH, eventually, named, serving

SAMPLES = Path(__file__).parents[2] / "samples"

TINTED = """
import Shade from Shades;
struct Paint { tint: vec3 = vec3(1, 0.5, 0.25), gain: f32 = 1 }
external { paint: uniform[Paint] }
[entry(frag)] fn Main(normal: vec3, toView: vec3) -> vec4
{
    return vec4(Shade(normalize(normal), toView) * paint.tint * paint.gain, 1);
}
"""
SHADES = "[export] fn Shade(normal: vec3, toView: vec3) -> vec3 { return %s; }"
CONTROLLED = """
enum Mode { Off, On = 7 }
/// Swaps <b>red</b> and blue.
option Swap: bool = false;
option Bias: Mode = Mode.Off;
option Steps: i32 = 1;
struct Look
{
    [meta(widget: "color")] base: vec3 = vec3(0.5, 0.25, 0),
    /// How <img src=x> much.
    [meta(min: 0.5, max: 2.5, step: 0.5)] gain: f32 = 1,
    mode: Mode,
    on: bool,
    count: u32 = 2,
    turn: mat2,
    parts: array[f32, 2],
    time: f32 = 0.25,
}
external { look: uniform[Look] }
[entry(frag)] fn Main(uv: vec2) -> vec4
{
    let extras = vec3(f32(look.mode == Mode.On), f32(look.on), f32(look.count) * 0.1 + look.turn[1].x + look.parts[1]);
    let options = vec3(f32(Bias == Mode.On), f32(Steps) * 0.1, fract(look.time));
    let color = uv.x < 0.33 ? look.base * look.gain : uv.x < 0.66 ? extras : options;
    return vec4(Swap ? color.bgr : color, 1);
}
[entry(frag)] fn Other() -> vec4 { return vec4(0, 1, 0, 1); }
"""
PRINTING = """
enum Side { Left, Right }
external { zero: uniform[f32], viewProjection: uniform[mat4] }
fn Twice(x: i32) -> i32 { debug_print("twice {}", x); return 2 * x; }
struct Out { id: u32, color: vec4, [builtin(frag_depth)] depth: f32 }
[entry(frag)] fn Main([builtin(frag_coord)] at: vec4) -> Out
{
    if (at.y > 28) discard;
    for i in 0 -> 2 { debug_print("<b>{}</b>: {}", i, Twice(i - 3)); }
    debug_print("{} {} {} {}", at.xy, at.x < 24 ? Side.Left : Side.Right, ddx(at.x * 0.1) > 0, u32(at.y));
    let odd = at.x < 8 ? bitcast[f32](bitcast[u32](zero) | 0x7FC00000) : at.x < 16 ? 1 / zero : 0.5;
    return Out(1, vec4(at.x, -0.25, odd, 1), 0.5);
}
"""
#: Each draws something that the page's two devices must get right.
KINDS = {
    "derived buffers, in a pipeline that culls": """
        struct Camera { view: mat4, projection: mat4 }
        struct Draw { clip: mat4, gain: f32 }
        external
        {
            camera: uniform[Camera],
            [dynamic] model: uniform[mat4],
            both: uniform[mat4] = camera.projection * camera.view,
            draw: push_constant[Draw] = Draw(both * model, 0.5),
        }
        [host] fn Half(x: f32) -> f32 { return x / 2; }
        [cull(back), depth_test(greater)] pipeline Show(position: vec3, normal: vec3)
        {
            vert { return draw.clip * vec4(position, 1); }
            frag { return vec4(normalize(normal) * draw.gain + 0.5, 1); }
        }
    """,
    "a light that shines the other way": """
        external { lightDirection: uniform[vec3] }
        [entry(frag)] fn Main(normal: vec3) -> vec3 { return vec3(saturate(dot(normalize(normal), -lightDirection))); }
    """,
    "stand-in images, and samplers of their own": """
        external { sky: sampler_cube, scene: sampler2D, shadow: depth_sampler2D, ids: sampler2D[u32] }
        external { plain: sampled2D, by: sampler_state }
        [entry(frag)] fn Main(uv: vec2) -> vec4
        {
            let lit = shadow.SampleDepthComp(uv, 0.5) * f32(ids.Fetch(ivec2(0), 0).x + 1) * plain.Sample(by, uv).x;
            return lit * (sky.Sample(vec3(0.3, 1 - 2 * uv.y, 1)) + scene.SampleLevel(uv, 4)) / 2;
        }
    """,
    "one channel, of flat inputs": """
        struct Out { [builtin(position)] at: vec4, [interp(flat)] shade: f32 }
        [entry(vert)] fn V([builtin(vertex_index)] i: u32) -> Out
        { return Out(vec4(f32(i & 2) - 1, f32(i & 1) * 2 - 1, 0, 1), 0.3 + 0.3 * f32(i)); }
        [entry(frag)] fn F(input: Out) -> f32 { return input.shade; }
    """,
    "blended instances": (SAMPLES / "sprites.sl").read_text(),
}


def drag(page, right, down):
    box = page.evaluate("() => document.querySelector('canvas').getBoundingClientRect().toJSON()")
    x, y = box["x"], box["y"]
    page.mouse_move(x + 10, y + 10)
    page.mouse_down()
    page.mouse_move(x + 10 + right, y + 10 + down, steps=2)
    page.mouse_up()


def differ(one, other):
    return np.mean(abs(one - other).max(2) > 12) > 0.15


def test_a_save_shows_and_keeps_the_camera_and_the_values(server, either_api):
    server.save("", "shader.sl")
    (server.folder / "Shades.sl").unlink(missing_ok=True)
    server.save(TINTED)
    with server.page(either_api) as page:
        page.says("#problems", "Shades")
        server.save(SHADES % "normal * 0.5 + 0.5", "Shades.sl")
        page.shows(first := page.still())
        assert page.is_hidden("#problems")

        drag(page, 300, -100)
        page.hover("canvas")
        page.mouse_wheel(0, -100)
        page.fill(named("paint.gain"), "1.5")
        moved = page.shows_its_command("--camera 284.887,-15.", ",3.818", "--set paint.gain=1.5")
        assert differ(first, moved)
        command = page.command()

        server.save(SHADES % "toView * 0.5 + 0.5 * normal.y * normal.y + 0.3", "Shades.sl")
        edited = page.shows_its_command(command)
        assert differ(moved, edited)

        server.save(TINTED.replace("gain, 1);", "gian, 1); // <script>"))
        page.says("#problems", "shader.sl:7:", "paint.gian, 1); // <script>", "^^^^", "did you mean")
        assert page.inner_text("#status") == "1 error"
        page.fill(named("paint.gain"), "0")
        page.fill(named("paint.gain"), "1.5")
        page.shows(edited)

        server.save(TINTED.replace("{ tint", "{ first: vec4, tint").replace("0.25", "1"))
        page.says("#controls", "First")
        assert differ(edited, page.shows_its_command(command)) and page.is_hidden("#problems")


def test_each_value_and_option_has_a_control(server, either_api):
    server.save(CONTROLLED)
    with server.page(either_api) as page:
        page.says("#controls", "Swaps <b>red</b> and blue.", "How <img src=x> much.", "from the clock")
        slider = named("look.gain slider")
        assert [page.get_attribute(slider, key) for key in ("min", "max", "step")] == ["0.5", "2.5", "0.5"]
        assert page.input_value(named("look.base")) == "#bc8900"
        page.shows(usual := page.still())

        page.fill(named("look.base"), "#0080ff")
        page.press(slider, "ArrowRight")
        page.select_option(named("look.mode"), label="On")
        page.press(named("look.on"), "Space")
        page.fill(named("look.count"), "-4")
        page.fill(named("look.turn[1][0]"), "0.25")
        page.press(named("look.parts[1]"), "Shift+ArrowUp")
        page.check(named("Swap"))
        page.select_option(named("Bias"), "On")
        page.fill(named("Steps"), "6")
        page.keyboard_press("Enter")
        values = ["base=0,0.216,1", "gain=1.5", "mode=On", "on=true", "count=0", "turn=1,0,0.25,1", "parts[1]=0.1"]
        changed = page.shows_its_command("-D Swap=true -D Bias=On -D Steps=6", *values)
        np.testing.assert_allclose(changed[0, [0, 24, 47]], [[255, 83, 0], [89, 255, 255], [64, 153, 255]], atol=1)

        page.click(named("Reset look.base"))
        page.click(named("Reset Swap"))
        assert not re.search("base|Swap", page.command())
        eventually(lambda: np.testing.assert_allclose(page.picture()[0, 0], 1.5 * usual[0, 0], atol=2))

        # An option that was set may go.
        server.save(CONTROLLED.replace("option Steps", "const Steps"))
        eventually(lambda: np.testing.assert_allclose(page.picture()[0, 47, 1], 25.5, atol=1))
        page.select_option(named("Entry point"), "Other")
        assert page.shows_its_command("--entry Other")[0, 0].tolist() == [0, 255, 0]
        server.save(CONTROLLED.replace("Other", "Another"))
        page.says("#controls", "Another")
        assert "--entry" not in page.command()


def test_time_runs_pauses_and_scrubs(server, either_api):
    server.save(CONTROLLED)
    with server.page(either_api) as page:
        assert page.input_value("#time") == "0.25"
        page.click(named("Play"))
        eventually(lambda: np.testing.assert_(page.picture()[0, 47, 2] > 100))
        server.save(CONTROLLED.replace("time", "tide"))
        page.says("#controls", "Tide")
        server.save(CONTROLLED)
        page.says("#controls", "from the clock")
        page.press("canvas", "Space")
        assert page.is_visible(named("Play"))
        page.shows_its_command(f"look.time={float(page.input_value('#time')):g}")
        page.fill("#scrub", "3.75")
        assert page.shows_its_command("look.time=3.75")[0, 47, 2] == 191


def test_images_and_meshes_are_dropped(server, api):
    server.save("""
        external { [meta(srgb: true)] albedo: sampler2D, detail: sampler2D }
        [entry(frag)] fn Main(normal: vec3, uv: vec2) -> vec4
        { return vec4(albedo.Sample(uv).rg, detail.Sample(uv).b * abs(normal.y), 1); }
    """)
    image, other, mesh, junk = (server.folder / name for name in ["it's a.png", "b.png", "box.ply", "<i>.obj"])
    Image.fromarray(np.uint8([[[255, 0, 0], [0, 128, 0]]] * 2)).save(image)
    Image.new("RGB", (3, 5), (0, 0, 90)).save(other)
    trimesh.creation.box([1, 2, 1]).export(mesh)
    junk.write_text("no mesh")
    with server.page(api) as page:
        page.drop("canvas", image, "image/png")
        page.says("#controls", image.name)
        page.drop(named("detail"), other, "image/png")
        page.says("#controls", other.name)
        textured = page.shows_its_command("a.png", "--texture detail=b.png")
        page.drop("canvas", mesh)
        page.says("#controls", mesh.name)
        boxed = page.shows_its_command("--mesh box.ply")
        assert differ(textured, boxed)
        page.drop("canvas", junk)
        page.says("#problems", "<i>.obj has no triangles")
        page.shows(boxed)
        page.select_option(named("Mesh"), "plane")
        assert differ(boxed, page.shows_its_command("--mesh plane"))
        # A vertex stage without inputs has no use for the mesh.
        server.save(KINDS["one channel, of flat inputs"])
        page.shows(page.still())
        assert "--mesh" not in page.command()


def test_a_pixel_tells_its_value_and_what_was_printed(server, api, capsys):
    server.save(PRINTING)
    with server.page(api) as page:
        page.click("canvas", position={"x": 30.5, "y": 5.5})
        page.says("#inspector", "Pixel 30, 5")
        assert page.inner_text("#inspector dl").split() == "R 30.5 G -0.25 B 0.5 A 1".split()
        assert page.inner_text("#inspector ol").split("\n") == [
            *["twice -3", "shader.sl:4", "<b>0</b>: -6", "shader.sl:9"],
            *["twice -2", "shader.sl:4", "<b>1</b>: -4", "shader.sl:9"],
            *["vec2(30.5, 5.5) Side.Right true 5", "shader.sl:10"],
        ]
        for key, place, text in [
            ("Shift+ArrowLeft", "20, 5", "Side.Left"),
            ("Shift+ArrowLeft", "10, 5", "inf"),
            ("Shift+ArrowLeft", "0, 5", "NaN"),
            ("ArrowDown", "0, 6", "vec2(0.5, 6.5)"),
        ]:
            page.press("canvas", key)
            page.says("#inspector", f"Pixel {place}", text)
        page.click("canvas", position={"x": 30, "y": 30})
        page.says("#inspector", "Nothing is drawn")
        page.press("canvas", "Escape")
        page.press("#marks", "Enter")
        expected = page.still()
        expected[:29, :8], expected[:29, 8:16] = (255, 0, 255), (0, 255, 255)
        expected[28] = expected[31]
        eventually(lambda: np.testing.assert_allclose(page.picture(), expected, atol=1))
        assert page.is_hidden("#inspector")
        warnings = capsys.readouterr().err
        assert (
            "NaN to 224 pixels, first at (0, 0)" in warnings and "infinity to 224 pixels, first at (8, 0)" in warnings
        )

        server.save(PRINTING.replace("0 -> 2", "0 -> 500").replace("-0.25", "7"))
        page.press("canvas", "Enter")
        page.says("#inspector", "Pixel 24, 16", "7", "<b>203</b>: 400", "More was printed")


def test_each_kind_of_shader_draws_as_in_the_still_preview(server, api):
    server.save("")
    with server.page(api) as page:
        for kind, source in KINDS.items():
            server.save(source)
            expected = page.still()
            assert np.mean(expected.max(2) > 60) > 0.1, kind
            page.shows(expected)
            page.press("canvas", "Enter")
            page.says("#inspector", "Pixel 24, 16")
            page.press("canvas", "Escape")
            assert page.inner_text("#status") == "Up to date", kind


def test_every_role_has_the_still_previews_value_from_another_side(server, either_api):
    """Each pixel shows one number."""
    vectors = "cameraPosition resolution texelSize lightDirection lightPosition lightColor".split()
    matrices = [role for role in UNIFORMS.aliases if re.search("model|view|projection|matrix", role, re.I)]
    scalars = [role for role in UNIFORMS.aliases if role not in vectors + matrices]
    types = dict.fromkeys(vectors, "vec4") | dict.fromkeys(matrices, "mat4") | dict.fromkeys(scalars, "f32")
    columns = [f"s.{role}[{index}]" for role in matrices for index in range(4)]
    columns += [f"vec4(s.{role})" for role in vectors + scalars]
    server.save(f"""
        struct Scene {{ {", ".join(f"{role}: {type}" for role, type in types.items())} }}
        external {{ s: uniform[Scene] }}
        [entry(frag)] fn Main([builtin(frag_coord)] at: vec4) -> vec4
        {{
            let columns = array({", ".join(columns)});
            let number = columns[(i32(at.x) + i32(at.y) / 16 * {WIDTH}) % {len(columns)}][i32(at.y) % 4];
            return vec4(sin(number * vec3(0.03, 1, 20)) * 0.5 + 0.5, 1);
        }}
    """)
    with server.page(either_api) as page:
        for key in ["ArrowLeft", "ArrowLeft", "ArrowUp", "-"]:
            page.press("canvas", key)
        expected = page.shows_its_command("--camera 39.887,14.", ",4.62")
        np.testing.assert_allclose(page.picture(), expected, atol=2)
        page.press("canvas", "Home")
        assert "--camera" not in page.command()


def test_the_sample_starts_as_the_command_line_says(tmp_path, monkeypatch, either_api):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shader.sl").write_text((SAMPLES / "material.sl").read_text())
    Image.new("RGB", (2, 2), "orange").save("paint.png")
    flags = ["--mesh", "cube", "--set", "baseColor=0.9", "-D", "ClearCoat=false", "--texture", "baseColorMap=paint.png"]
    flags += ["--camera", "100,-10,3", "--set", "inlayWidth=0"]
    with serving(tmp_path, "--size", f"{WIDTH}x{HEIGHT}", *flags) as server, server.page(either_api) as page:
        page.shows(before := page.still(*flags))
        Image.new("RGB", (2, 2), "blue").save("new.png")
        Path("new.png").replace("paint.png")
        assert differ(before, page.shows_its_command("material.baseColor=0.9,0.9,0.9,0.9", "--mesh cube"))


def test_tabs_show_each_targets_code_and_the_layouts(server, either_api):
    server.save(CONTROLLED)
    with server.page(either_api) as page:
        page.check(named("Swap"))
        page.focus("[role=tab]")
        for target in ["wgsl", "glsl", "glsl-es", "hlsl", "msl", "spv-asm"]:
            page.keyboard_press("ArrowRight")
            shader = shaderlang.compile_file(
                "shader.sl", target=target, options={"Swap": True}, entry="Main" if "glsl" in target else None
            )
            page.says("#listing", shader.code.strip())
        page.keyboard_press("End")
        page.says("#listing", "look: uniform[Look]", "std140", "(padding)")
        server.save(CONTROLLED.replace("count", "tally"))
        page.says("#listing", "tally")


def test_without_webgpu_it_takes_webgl_and_fills_the_window(tmp_path):
    (tmp_path / "shader.sl").write_text(CONTROLLED)
    with serving(tmp_path) as server, server.page("webgl") as page:
        page.add_init_script("delete Navigator.prototype.gpu")
        page.set_viewport_size({"width": 360, "height": 300})
        page.emulate_media(reduced_motion="no-preference")
        page.goto(server.address)
        page.click(named("Pause"))
        assert page.input_value("#api") == "webgl"
        eventually(lambda: np.testing.assert_equal(page.picture().shape[1], 360))
        assert page.evaluate("() => document.documentElement.scrollWidth") == 360
        loaded = page.evaluate("() => performance.getEntriesByType('resource').map((each) => each.name)")
        assert len(loaded) > 10 and all(each.startswith(server.address) for each in loaded)


def test_what_an_api_lacks_is_an_error_over_the_last_picture(server):
    server.save(CONTROLLED)
    with server.page("webgl") as page:
        page.shows(before := page.still())
        server.save("external { b: storage[vec4, readonly] } [entry(frag)] fn Main() -> vec4 { return b; }")
        page.says("#problems", "GLSL ES 310")
        page.shows(before)

"""Slots that stay put, Direct3D 11's registers, and SDL's."""

import random
import re
import struct

import numpy as np
import pytest

import shaderlang
from shaderlang.diagnostics import CompileError
from tests.judges import metal, spirv, vulkan
from tests.judges.direct3d import DXC, FXC
from tests.judges.vulkan import Buffer, Image
from tests.support.browser import BrowserShader
from tests.support.direct3d import Direct3DShader
from tests.support.targets import TEXT_TARGETS, Shader

PLACES = ("set", "binding", "slot", "sampler_slot", "space", "register_class", "group")
SETTINGS = [*[{"target": each} for each in ("spv", *TEXT_TARGETS)], {"profile": "d3d11"}]
#: Each with a `vec4` that is read from it.
KINDS = {
    "uniform[vec4]": "#",
    "storage[vec4, readonly]": "#",
    "sampler2D": "#.Sample(vec2(0))",
    "sampled2D": "#.Fetch(ivec2(0), 0)",
    "block[Layer]": "#.tint + #.albedo.Sample(vec2(0))",
}
LAYER = "struct Layer { tint: vec4, [cond(B)] extra: sampler2D, albedo: sampler2D }"
OPTIONS = "[export] option A: bool = false; [export] option B: bool = false;"


def places(files, path, options, settings):
    compiler = shaderlang.Compiler(loader=files.get)
    reflection = compiler.compile_file(path, options=options, **settings).reflection
    return {each["name"]: [each.get(key) for key in PLACES] for each in reflection["resources"]}


def random_block(chance, name, attributes):
    """Its text, and the statements that read it."""
    members, reads = [], []
    for index in range(chance.randint(1, 3)):
        type, read = chance.choice(list(KINDS.items()))
        exists, is_read = chance.choice(["true", "A", "!B"]), chance.choice(["true", "true", "B"])
        members.append(f"[cond({exists})] {name}{index}: {type}")
        reads.append(f"const if ({exists} && {is_read}) c += {read.replace('#', f'{name}{index}')};")
    return f"[{attributes}] external {{ {', '.join(members)} }}", " ".join(reads)


def random_project(seed):
    """Two shaders that share two blocks, each with a private import and blocks of its own around them."""
    chance = random.Random(seed)
    files = {"Common.sl": f"{OPTIONS} [export] {LAYER}"}
    for name, attributes in [("Frame", "export, set(0)"), ("Pass", "export, set(2), sealed"), ("Fog", "set(1)")]:
        block, reads = random_block(chance, name.lower(), attributes)
        function = f"[export] fn {name}Color() -> vec4 {{ let c = vec4(0); {reads} return c; }}"
        files[f"{name}.sl"] = f"import * from Common; {block} {function}"
    for shader, modules in [("one", ["Fog", "Frame", "Pass"]), ("two", ["Pass", "Frame"])]:
        own = [random_block(chance, f"{shader}_{set}_", f"set({set})") for set in chance.sample([0, 1], 2)]
        files[f"{shader}.sl"] = f"""
            import * from Common; {" ".join(f"import {each};" for each in modules)}
            {" ".join(block for block, _ in own)} external {{ {shader}_draw: push_constant[vec4] }}
            [entry(frag)] fn Main() -> vec4
            {{
                let c = {shader}_draw; {" ".join(reads for _, reads in own)}
                const if (A) c += {modules[0]}.{modules[0]}Color();
                return c + {" + ".join(f"{each}.{each}Color()" for each in modules[1:])};
            }}"""
    return files


def moved(files, settings):
    seen, found = {}, set()
    for path in ("one.sl", "two.sl"):
        for options in [{"A": a, "B": b} for a in (False, True) for b in (False, True)]:
            here = places(files, path, options, settings)
            found |= {name for name, place in here.items() if seen.setdefault(name, place) != place}
    return found


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_no_slot_moves_under_the_stable_model(settings):
    projects = [random_project(seed) for seed in range(3)]
    assert any(moved(files, settings) for files in projects)
    assert not any(moved(files, settings | {"binding_model": "stable"}) for files in projects)


@pytest.mark.parametrize("target", ["glsl", "hlsl", "msl"])
@pytest.mark.parametrize("values", ["[values(1, 3)]", ""])
def test_nothing_moves_with_the_length_of_an_array_or_a_type_that_is_not_there(target, values):
    source = f"""
        {values} option N: u32 = 1;
        [cond(N > 1)] struct Extra {{ x: vec4 }}
        external
        {{
            maps: array[sampler2D, N], [cond(N > 1)] extra: uniform[Extra], last: sampler2D, tint: uniform[vec4],
        }}
        [entry(frag)] fn Main() -> vec4 {{ return maps[0].Sample(vec2(0)) + last.Sample(vec2(0)) + tint; }}"""
    settings = {"target": target, "binding_model": "stable"}
    few, many = (places({"a.sl": source}, "a.sl", {"N": count}, settings) for count in (1, 3))
    assert few.items() < many.items()


def test_a_push_constant_keeps_its_group_where_a_sealed_block_comes_and_goes():
    source = """option A: bool = false;
        [cond(A), sealed] external { sky: uniform[vec4] } external { draw: push_constant[vec4] }
        [entry(frag)] fn Main() -> vec4 { return draw; }"""
    settings = {"target": "wgsl", "binding_model": "stable"}
    without, beside = (places({"a.sl": source}, "a.sl", {"A": each}, settings)["draw"] for each in (False, True))
    assert without == beside
    assert {"wgsl": 1} in beside


def test_two_exported_blocks_that_want_one_number_are_refused():
    files = {f"{name}.sl": f"[export] external {name} {{ color: uniform[vec4] }}" for name in ("Sun", "Moon")}
    files["a.sl"] = """import Sun from Sun; import Moon from Moon;
        [entry(frag)] fn Main() -> vec4 { return Sun.color + Moon.color; }"""
    assert len(places(files, "a.sl", {}, {})) == 2
    with pytest.raises(CompileError, match="binding 0 of set 0 is already in use"):
        places(files, "a.sl", {}, {"binding_model": "stable"})


SPREAD = """
    [set(1)] external { [binding(7)] scale: uniform[vec4], image: sampler2D }
    [set(2)] external { offset: uniform[vec4] }
    [set(3)] external { [binding(20)] result: storage[vec4] }
    [entry(comp), workgroup(1)] fn Main() { result = image.SampleLevel(vec2(0.5), 0) * scale + offset; }"""


def floats(*numbers):
    return struct.pack(f"{len(numbers)}f", *numbers)


def pixel(kind):
    return Image(np.full((1, 1, 4), 2, np.float32), kind=kind)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Direct3DShader(SPREAD, FXC, profile="d3d11"),
        lambda: Direct3DShader(SPREAD, FXC, profile="d3d11", binding_model="stable"),
        lambda: Direct3DShader(SPREAD, FXC, binding_model="stable"),
        lambda: Shader(SPREAD, "glsl", binding_model="stable"),
        lambda: BrowserShader(SPREAD, "wgsl", binding_model="stable"),
    ],
)
def test_a_shader_finds_its_resources_at_the_slots_of_the_reflection(make):
    result = Buffer(bytes(16))
    scale, offset = Buffer(floats(1, 2, 3, 4), "uniform"), Buffer(floats(10, 20, 30, 40), "uniform")
    make().dispatch({"scale": scale, "offset": offset, "image": pixel("combined"), "result": result})
    assert bytes(result.data) == floats(12, 24, 36, 48)


def registers(source, **settings):
    code = shaderlang.compile_source(source, **settings).code
    return dict(re.findall(r"(\w+)\s*:\s*register\((.*?)\)", code))


def test_direct3d_11_packs_each_class_and_puts_writes_after_the_targets():
    assert registers(SPREAD, profile="d3d11") == {
        "scale_block": "b0",
        "offset_block": "b1",
        "image": "t0",
        "image_sampler": "s0",
        "result": "u0",
    }
    source = """struct Out { a: vec4, [location(2)] b: vec4 } external { count: storage[u32] }
        [entry(frag)] fn Main() -> Out { count = 1u; let o: Out; return o; }"""
    assert registers(source, profile="d3d11") == {"count": "u3"}
    Direct3DShader(source, FXC, profile="d3d11").validate(model="5.0")


def test_the_stages_of_direct3d_11_share_registers_where_they_must():
    sums = [" + ".join(f"{name}{at}" for at in range(10)) for name in "vf"]
    source = f"""external {{ {", ".join(f"{name}{at}: uniform[vec4]" for name in "vf" for at in range(10))} }}
        [entry(vert)] fn Vertex() -> vec4 {{ return {sums[0]}; }}
        [entry(frag)] fn Main() -> vec4 {{ return {sums[1]} + v0; }}"""
    Direct3DShader(source, FXC, profile="d3d11").validate(model="5.0")


def test_a_block_tells_its_layout_to_the_reflection():
    files = {
        "Frame.sl": """[export, sealed, stages(vert, frag)]
            external Frame { [dynamic] view: uniform[vec4], sky: sampler2D, draw: push_constant[vec4] }""",
        "a.sl": """import Frame from Frame; external { own: push_constant[vec4] }
            [entry(frag)] fn Main() -> vec4 { return Frame.view + own; }""",
    }
    view, sky, draw, own = (
        shaderlang.Compiler(loader=files.get).compile_file("a.sl", target="wgsl").reflection["resources"]
    )
    assert (
        view.items() >= {"stages": ["vert", "frag"], "fixed_stages": True, "sealed": "Frame", "dynamic": True}.items()
    )
    assert (sky["used"], sky["stages"], "dynamic" in sky) == (False, ["vert", "frag"], False)
    assert (draw["used"], draw["in_layout"], "in_layout" in own) == (False, True, False)
    assert ("group" in draw, own["group"]) == (False, {"wgsl": 1})


@pytest.mark.parametrize(
    ("blocks", "code", "line"),
    [
        ("[sealed] external { a: uniform[vec4] }\nexternal { b: sampler2D }", "binding-collision", 2),
        ("[set(1)] external { a: uniform[vec4] }\n[sealed] external { [set(1)] b: sampler2D }", "binding-collision", 1),
        ("[stages(vert)]\nexternal { a: uniform[vec4] }", "wrong-stage", 3),
    ],
)
def test_a_block_keeps_others_out_of_its_set_and_its_stages(blocks, code, line):
    with pytest.raises(CompileError) as refusal:
        shaderlang.compile_source(f"{blocks}\n[entry(frag)] fn Main() -> vec4 {{ return a; }}")
    assert [(each.code, each.line) for each in refusal.value.diagnostics] == [(code, line)]


DRAWN = """
    external
    {
        unused: sampler2D,
        lights: storage[vec4],
        heights: texture2D[f32, readonly, rgba32f],
        screen: uniform[vec4],
        albedo: sampler2D,
        draw: push_constant[vec4],
    }
    fn Scale() -> vec4 { return screen; }
    fn Scaled(v: vec4) -> vec4 { return v * Scale(); }
    [entry(vert)] fn Vertex([builtin(vertex_index)] index: u32) -> vec4
    {
        return Scaled(vec4(f32(index & 1u) * 4 - 1, f32(index & 2u) * 2 - 1, 0, 1)) * draw;
    }
    [entry(frag)] fn Main() -> vec4
    {
        return Scaled(albedo.Sample(vec2(0.5))) + heights.Read(ivec2(heights.Size()) - 1) * lights;
    }"""
COMPUTED = """
    external
    {
        scale: uniform[vec4], result: storage[vec4], canvas: texture2D[f32, writeonly, rgba8],
        data: storage[vec4, readonly], exact: sampled2D, smooth: sampler2D,
    }
    [entry(comp), workgroup(1)] fn Main()
    {
        result = scale * data + exact.Fetch(ivec2(0), 0) + smooth.SampleLevel(vec2(0), 0);
        canvas.Write(ivec2(0), scale);
    }"""


def sdl(source, target="spv"):
    shader = shaderlang.compile_source(source, target=target, binding_model="sdl3")
    return shader.code, [each["sdl3"] for each in shader.reflection["entry_points"]]


def test_each_stage_draws_with_the_sets_that_sdl_gives_it():
    code, (vertex, fragment) = sdl(DRAWN)
    assert [value for key, value in vertex.items() if key != "resources"] == [0, 0, 0, 2]
    assert [tuple(each.values()) for each in fragment["resources"]] == [
        ("albedo", "sampler", 0, 2, 0),
        ("heights", "storage_texture", 0, 2, 1),
        ("lights", "storage_buffer", 0, 2, 2),
        ("screen", "uniform_buffer", 0, 3, 0),
    ]
    spirv.validate(code)
    resources = {
        **{(1, binding): Buffer(floats(1, 1, 1, 1), "uniform") for binding in (0, 1)},
        (2, 0): pixel("combined"),
        (2, 1): pixel("sampled"),
        (2, 2): Buffer(floats(10, 20, 30, 40)),
        (3, 0): Buffer(floats(1, 2, 3, 4), "uniform"),
    }
    frame = vulkan.draw({"vert": (code, "Vertex"), "frag": (code, "Main")}, resources)
    assert frame.color[1, 1].tolist() == [22, 44, 66, 88]


def test_direct3d_and_metal_have_the_order_of_sdl():
    assert registers(COMPUTED, target="hlsl", binding_model="sdl3") == {
        "smooth": "t0",
        "smooth_sampler": "s0",
        "exact": "t1",
        "data": "t2",
        "canvas": "u0, space1",
        "result": "u1, space1",
        "scale_block": "b0, space2",
    }
    code, (counts,) = sdl(COMPUTED, "msl")
    assert sorted(re.findall(r"(\w+) \[\[(\w+\(\d+\))", code), key=lambda each: each[1]) == [
        *[("scale", "buffer(0)"), ("data", "buffer(1)"), ("result", "buffer(2)"), ("smooth_sampler", "sampler(0)")],
        *[("smooth", "texture(0)"), ("exact", "texture(1)"), ("canvas", "texture(2)")],
    ]
    assert counts["num_readwrite_storage_textures"] == counts["num_readonly_storage_buffers"] == 1
    metal.validate(sdl(DRAWN, "msl")[0])
    code = sdl(DRAWN, "hlsl")[0]
    for judge in (FXC, DXC):
        judge.link({"vert": (code, "Vertex"), "frag": (code, "Main")})


@pytest.mark.parametrize(
    ("externals", "color", "message"),
    [
        ("a: sampled2D, b: sampler_state", "a.Sample(b, vec2(0))", "samplers without an image"),
        ("a: array[sampler2D, 2]", "a[0].Sample(vec2(0))", "arrays of resources"),
        ("a: storage[atomic[u32]]", "vec4(f32(a.Add(1u)))", "writable resources in the fragment stage"),
        ("a: push_constant[array[f32, 2]]", "vec4(a[1])", "`std430` layout"),
        (
            ", ".join(f"{name}: uniform[vec4]" for name in "abcde"),
            "a + b + c + d + e",
            "uniform buffers.*: 5, where SDL allows 4",
        ),
    ],
)
def test_what_sdl_cannot_bind_is_refused(externals, color, message):
    with pytest.raises(CompileError, match=message):
        sdl(f"external {{ {externals} }} [entry(frag)] fn Main() -> vec4 {{ return {color}; }}")

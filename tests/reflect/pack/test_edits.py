"""What an edit changes in the bindings and the pack, and what it makes again."""

import shutil

import pytest

from shaderlang.project.builder import build
from shaderlang.reflect import bindings
from shaderlang.reflect.languages import LANGUAGES
from shaderlang.reflect.pack import section
from shaderlang.reflect.pack.reader import shc_pack_open
from tests.reflect import hosts
from tests.reflect.pack import project
from tests.support import projects

ENGINE = """
    [export, set(0), sealed] external Engine { eye: uniform[vec4], noise: sampler2D, shadow: depth_sampler2D }
    [export, set(2)] external { sun: uniform[vec4] }
    [export] fn Sun() -> vec4 { return sun; }
"""
BRICK = """
    import * from Engine;
    option Wet: bool = false;
    struct Params { tint: vec4 }
    [set(1)] external {
        params: uniform[Params], first: sampler2D, second: sampler2D, depths: depth_sampler2D, push: push_constant[vec4]
    }
    struct Vertex { place: vec4, uv: vec2 }
    pipeline Brick(v: Vertex)
    {
        vert { let more = vec4(0); return v.place + more; }
        frag { return params.tint * 0.5; }
    }
"""
BODIES = [
    ("0.5", "0.4"),
    ("params.tint", "second.Sample(v.uv) * Engine.noise.Sample(v.uv) * push"),
    ("second.Sample(v.uv)", "first.Fetch(ivec2(0), 0) * Sun() * depths.SampleDepthComp(v.uv, 1)"),
    ("vec4(0)", "Engine.eye * params.tint * second.SampleLevel(v.uv, 0)"),
    ("frag { return", "frag { if (more.x > 0) discard; return"),
]
RAYS = """
    struct Small { x: f32 }  struct Large { x: vec4 }
    external { scene: acceleration_structure, address: push_constant[u64], result: storage[f32] }
    [entry(ray_gen)] fn Main() { let hit: Small; TRACE }
"""


def texts(out):
    return {extension: (out / f"shaders.{extension}").read_text() for extension in LANGUAGES.values()}


@pytest.mark.parametrize(
    "settings",
    [
        'targets = ["spv", "hlsl", "msl", "wgsl", "glsl", "glsl-es"]',
        'targets = ["spv", "hlsl", "msl", "wgsl"]\nbinding_model = "stable"',
        'targets = ["spv", "hlsl", "msl"]\nbinding_model = "sdl3"',
    ],
    ids=["usual", "stable", "sdl3"],
)
def test_with_a_pack_no_edit_of_a_body_changes_the_bindings(settings, tmp_path):
    shaders, files = '[[shader]]\nsource = "brick.sl"', {"Engine.sl": ENGINE, "brick.sl": BRICK}
    out = project.built(tmp_path, f"{project.PACKED}\n{settings}", shaders, files, list(LANGUAGES))
    before, packs = texts(out), {(out / "shaders.pak").read_bytes()}
    for old, new in BODIES:
        projects.edit(tmp_path / "brick.sl", old, new)
        assert not [name for name in build(tmp_path).written if name.startswith("shaders.") and name != "shaders.pak"]
        assert texts(out) == before
        packs.add((out / "shaders.pak").read_bytes())
    assert len(packs) == 1 + len(BODIES)
    assert len({shc_pack_open(pack)["brick"].interface for pack in packs}) == 1


def test_nor_does_a_body_that_follows_a_pointer_or_traces_a_ray(tmp_path):
    body = "let far: Large; scene.Trace(vec3(0), vec3(1), 0, 1, inout far); result = ptr[Large](address).x.y;"
    found = []
    for trace in ["", body]:
        files = {"rays.sl": RAYS.replace("TRACE", trace)}
        settings = f'{project.PACKED}\ntarget_env = "vulkan1.2"'
        out = project.built(tmp_path, settings, '[[shader]]\nsource = "rays.sl"', files, list(LANGUAGES))
        [variant] = shc_pack_open((out / "shaders.pak").read_bytes())["rays"].variants()
        found.append((texts(out), variant.entry_points[0].payload_size))
    assert found[0][0] == found[1][0] and [size for _, size in found] == [0, 16]


@pytest.mark.parametrize("settings", ["", "embed = true", project.PACKED])
def test_an_edit_makes_only_its_own_pieces_again_and_gives_what_a_cold_build_does(settings, tmp_path, monkeypatch):
    files = {"Engine.sl": ENGINE, **{f"s/{name}.sl": BRICK for name in "abc"}}
    out = project.built(tmp_path, settings, '[[shader]]\nsource = "s/*.sl"\nvariants = "all"', files, ["c"])
    made = []

    def watch(module, name, describe):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *arguments: made.append(describe(arguments)) or real(*arguments))

    watch(bindings, "frame", lambda arguments: "frame")
    watch(bindings, "tables", lambda arguments: arguments[3].name)
    watch(section, "section", lambda arguments: arguments[0].name)

    for (old, new), expected in [
        # The files that it shared with the others move to the folder of the next.
        (("0.5", "0.4"), ["a"]),
        # The others' layouts must now let the vertex stage see it too.
        (("vec4(0)", "params.tint"), ["a", "b", "c"]),
        (("tint: vec4", "tint: vec4, rough: f32"), ["a", "frame"]),
    ]:
        projects.edit(tmp_path / "s/a.sl", old, new)
        made.clear()
        build(tmp_path)
        assert sorted(made) == expected
        build(tmp_path, out=tmp_path / "cold", cache=False)
        assert projects.contents(tmp_path / "cold") == projects.contents(out)
        shutil.rmtree(tmp_path / "cold")


def test_a_shader_has_its_own_names_whatever_others_there_are(tmp_path):
    source = """
        enum Mode {{ {} }}
        struct Params {{ {}: f32 = 2, mode: Mode, rest: dyn_array[f32] }}
        external {{ params: storage[Params] }}
        [entry(frag)] fn Main() -> f32 {{ return params.rest[0]; }}
    """
    brick, stone = source.format("Dry, Wet", "rough"), source.format("Cut, Raw, Wet", "grain")
    program = """
        #include <stdio.h>
        #include "shaders.h"
        int main(void) {
            shaders_brick_Params params;
            shaders_brick_Params_init(&params);
            shaders_brick_Mode mode = SHADERS_BRICK_MODE_WET;
            return !printf("%g %u %zu", params.rough, mode, sizeof(shaders_brick_Params_rest_Element));
        }
    """
    files = {}
    for name, text in [("brick", brick), ("stone", stone), ("adobe", brick)]:
        files[f"s/{name}.sl"] = text
        out = project.built(tmp_path, "", '[[shader]]\nsource = "s/*.sl"', files)
        assert hosts.run_c(out, program) == "2 1 4"
        assert hosts.load_python((out / "shaders.py").read_text()).brick_Params_default()["rough"] == 2
    rust = 'include!(env!("BINDINGS")); fn main() { print!("{} {}", brick_Params::default().rough, brick_Mode::Wet.0) }'
    assert hosts.run_rust(tmp_path, rust, (out / "shaders.rs").read_text()) == "2 1"


OPTIONS = """
    enum Pass { Depth, Forward }
    /// Which one.
    option Which: Pass = Pass.Depth;
    option Steps: u32 = 1;
    option Gain: f32 = 0.5;
    [host] const Cells: u32 = 4;
    struct Node { weight: f32, kind: u32 }
    external { first: push_constant[ptr[Node]] }
    [entry(frag)] fn Main() -> f32 { return first.weight * Gain * f32(Steps) * f32(Which == Pass.Depth); }
"""


@pytest.mark.parametrize(
    ("file", "old", "new", "fits"),
    [
        ("a.sl", "Depth, Forward", "Forward, Depth", False),
        ("a.sl", "0.5", "0.4", False),
        ("a.sl", "option Gain", "option Loud: bool = false; option Gain", False),
        ("a.sl", "weight: f32, kind: u32", "kind: u32, weight: f32", False),
        ("a.sl", "u32 = 4", "u32 = 5", False),
        ("a.sl", "Which one", "The pass", True),
        ("shc.toml", "[1, 2]", "[1, 2, 3]", True),
    ],
)
def test_the_interface_tells_whether_a_host_that_was_compiled_earlier_still_fits(file, old, new, fits, tmp_path):
    shaders = '[[shader]]\nsource = "a.sl"\nvariants = { Which = ["Depth", "Forward"], Steps = [1, 2] }'
    out = project.built(tmp_path, project.PACKED, shaders, {"a.sl": OPTIONS}, ["python"])
    host = hosts.load_python((out / "shaders.py").read_text())
    assert shc_pack_open((out / "shaders.pak").read_bytes())["a"].interface == host.A_INTERFACE
    projects.edit(tmp_path / file, old, new)
    build(tmp_path)
    assert (shc_pack_open((out / "shaders.pak").read_bytes())["a"].interface == host.A_INTERFACE) == fits


def test_a_field_of_a_constant_counts_in_the_interface_whatever_its_name(tmp_path):
    def interface(number):
        source = f"struct Kind {{ tag: u32 }} [export] const Own = Kind({number}); [entry(frag)] fn Main() {{}}"
        out = project.built(tmp_path, project.PACKED, '[[shader]]\nsource = "a.sl"', {"a.sl": source}, [])
        return shc_pack_open((out / "shaders.pak").read_bytes())["a"].interface

    assert interface(1) != interface(2)


def test_the_python_bindings_do_not_depend_on_what_a_shell_adds_to_the_builtins(tmp_path, monkeypatch):
    monkeypatch.setattr("builtins.display", print, raising=False)
    files = {"a.sl": "option display: bool = false; option len: u32 = 1; [entry(frag)] fn Main() {}"}
    shaders = '[[shader]]\nsource = "a.sl"\nvariants = { display = [false, true], len = [1] }'
    out = project.built(tmp_path, project.PACKED, shaders, files, ["python"])
    host = hosts.load_python((out / "shaders.py").read_text())
    assert host.a_variant(host.shc_pack_open((out / "shaders.pak").read_bytes()), display=True, len_=1)


def test_a_slot_that_no_word_holds_is_no_number(tmp_path):
    files = {"a.sl": "external { [set(2147483647)] all: dyn_array[sampled2D] } [entry(frag)] fn Main() {}"}
    settings = f'{project.PACKED}\ntargets = ["hlsl"]\nbinding_model = "stable"'
    out = project.built(tmp_path, settings, '[[shader]]\nsource = "a.sl"', files, [])
    [variant] = shc_pack_open((out / "shaders.pak").read_bytes())["a"].variants()
    assert variant.slot("all", "hlsl", "space").number == 0xFFFFFFFF


def test_a_name_that_two_shaders_would_spell_alike_means_neither(tmp_path):
    source = "struct {0} {{ a: {1} }} external {{ p: uniform[{0}] }} [entry(frag)] fn Main() {{}}"
    files = {"s/brick_wall.sl": source.format("Params", "f32"), "s/brick.sl": source.format("wall_Params", "vec4")}
    out = project.built(tmp_path, "", '[[shader]]\nsource = "s/*.sl"', files, ["c"])
    header = (out / "shaders.h").read_text()
    assert "shaders_wall_Params;" in header and "shaders_brick_wall_Params" not in header

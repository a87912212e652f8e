"""What blocks, instances and settings give the host, and what they compute on every target."""

import numpy as np
import pytest

import shaderlang
from shaderlang.cli import main
from tests.judges.vulkan import Buffer, Image
from tests.support.targets import Shader

LAYERS = """
struct Detail { mask: sampler2D, scale: f32 = 8 }
struct Layer { albedo: sampler2D, detail: Detail, normal: sampler2D, tint: vec4 = vec4(1) }
struct Bare { image: sampler2D }
"""


def reflection(source, **arguments):
    return shaderlang.compile_source(source, **arguments).reflection


def bindings(externals):
    resources = reflection(f"{LAYERS} {externals} [entry(frag)] fn Main() {{ }}")["resources"]
    return {each["name"]: each["binding"] for each in resources}


def test_a_block_takes_a_run_of_numbers_with_its_buffer_first():
    assert bindings(
        "external { first: sampler2D, [binding(3)] bare: block[Bare], grass: block[Layer], last: sampler2D }"
    ) == {
        "first": 0,
        "bare_image": 3,
        "grass": 4,
        "grass_albedo": 5,
        "grass_detail_mask": 6,
        "grass_normal": 7,
        "last": 1,
    }


def test_a_removed_block_keeps_its_numbers():
    assert bindings("external Set { [cond(false)] grass: block[Layer], bare: block[Bare] }") == {"Set_bare_image": 4}


def test_the_buffer_of_a_block_has_its_plain_fields_with_their_defaults():
    buffer = reflection(f"{LAYERS} external {{ grass: block[Layer] }} [entry(frag)] fn Main() {{ }}")["resources"][0]
    assert (buffer["kind"], buffer["type"], buffer["size"]) == ("uniform", "Layer", 32)
    detail, tint = buffer["members"]
    assert (detail["name"], [each["name"] for each in detail["members"]]) == ("detail", ["scale"])
    assert (tint["name"], tint["offset"], tint["default"]) == ("tint", 16, [1, 1, 1, 1])


def texel(value):
    return Image(np.full((1, 1, 4), value, np.float32))


def layer(name, base):
    values = np.array([base, 0, 0, 0, *[base + 1] * 4], np.float32)
    images = {f"{name}_{part}": texel(base + 2 + i) for i, part in enumerate(["albedo", "detail_mask", "normal"])}
    return {name: Buffer(values.tobytes(), kind="uniform"), **images}


@pytest.mark.parametrize("target", ["spv", "glsl", "hlsl", "wgsl"])
def test_each_block_reaches_its_own_parts(target):
    source = f"""{LAYERS}
    impl Detail {{ fn At(self) -> f32 {{ return self.mask.Fetch(ivec2(0), 0).r * 100 + self.scale; }} }}
    external {{ grass: block[Layer], rock: block[Layer], res: storage[array[vec4, 2]] }}
    fn Read(layer: block[Layer]) -> vec4
    {{
        let image = layer.albedo;
        return vec4(image.Fetch(ivec2(0), 0).r, layer.detail.At(), layer.normal.Fetch(ivec2(0), 0).r, layer.tint.a);
    }}
    [entry(comp), workgroup(1)] fn Main() {{ res = array(Read(grass), Read(rock)); }}"""
    result = Buffer(bytes(32))
    Shader(source, target).dispatch({**layer("grass", 10), **layer("rock", 20), "res": result})
    assert np.frombuffer(result.data, np.float32).tolist() == [12, 1310, 14, 11, 22, 2320, 24, 21]


def test_a_name_for_an_element_of_a_table_reads_its_index_once():
    source = """
    struct Layer { image: sampler2D, gain: f32 }
    external { layers: array[block[Layer], 2], res: storage[vec2] }
    fn Level(layer: block[Layer]) -> f32 { return layer.image.Fetch(ivec2(0), 0).r * layer.gain; }
    [entry(comp), workgroup(1)]
    fn Main()
    {
        let id = i32(res.x);
        let layer = layers[non_uniform(id)];
        id += 1;
        let image = layers[id].image;
        id += 1;
        res = vec2(Level(layer), image.Fetch(ivec2(0), 0).r);
    }"""
    gains = [Buffer(np.float32([gain] * 4).tobytes(), kind="uniform") for gain in (10, 100)]
    result = Buffer(bytes(8))
    Shader(source, "spv").dispatch({"layers": gains, "layers_image": [texel(2), texel(3)], "res": result})
    assert np.frombuffer(result.data, np.float32).tolist() == [20, 3]


def test_frag_sees_an_image_that_vert_has_named():
    source = """
    external { table: array[sampler2D, 2] }
    pipeline P()
    {
        vert([builtin(vertex_index)] i: i32)
        {
            let image = table[non_uniform(1 - i / 3)];
            return vec4(vec2(i & 1, i >> 1) * 4 - 1, 0, 1);
        }
        frag { return image.Fetch(ivec2(0), 0); }
    }"""
    assert Shader(source, "spv").draw({"table": [texel(2), texel(3)]}).color[0, 0].tolist() == [3] * 4


PASSES = """
[export] interface Material { const TwoSided: bool = false; }
[export] option Skinned: bool = false;
struct Vertex { position: vec3 }
struct Skin { weights: vec4 }
struct Instance { shift: vec3 }

[export, cull(const_select(M.TwoSided, none, back)), depth_bias(1.25, 0.1), depth_clamp]
[stencil(equal, replace, keep, invert), stencil_back(less_equal, zero, keep, keep)]
pipeline Shadow[M: Material](v: Vertex, [cond(Skinned)] skin: Skin, [per_instance] i: Instance)
{
    vert { return vec4(v.position + i.shift, 1); }
}
"""
MATERIAL = """
import * from Passes;
struct Leaf { }
impl Material for Leaf { const TwoSided: bool = true; }
pipeline Cast = Shadow[Leaf];
[export, cull(front), polygon_mode(line), alpha_to_coverage] pipeline Wire = Shadow[Leaf];
"""


def entry_points(source, options=None):
    compiler = shaderlang.Compiler(loader={"Passes.sl": PASSES, "Leaf.sl": MATERIAL}.get)
    return {each["name"]: each for each in compiler.compile_source(source, options=options).reflection["entry_points"]}


def test_an_instance_has_the_state_of_its_generic_under_its_own():
    found = entry_points(MATERIAL)
    assert list(found) == ["Cast_vert", "Wire_vert"]
    cast, wire = found.values()
    assert (cast["cull"], wire["cull"], wire["polygon_mode"], wire["alpha_to_coverage"]) == (
        "none",
        "front",
        "line",
        True,
    )
    assert wire["depth_bias"] == {"constant": 1.25, "slope": 0.1}
    assert wire["stencil"] == {"compare": "equal", "pass": "replace", "fail": "keep", "depth_fail": "invert"}
    assert (wire["stencil_back"]["compare"], wire["depth_clamp"]) == ("less_or_equal", True)


def test_an_instance_does_not_inherit_export():
    assert list(entry_points("import * from Leaf;")) == ["Wire_vert"]


@pytest.mark.parametrize(
    ("setting", "options", "buffers"),
    [
        ("", None, "v i"),
        ("option Skinned = true;", None, "v skin i"),
        ("option Skinned = true;", {"Skinned": False}, "v i"),
    ],
)
def test_a_removed_parameter_takes_no_location_and_no_vertex_buffer(setting, options, buffers):
    entry = entry_points(MATERIAL + setting, options)["Cast_vert"]
    assert [each["name"] for each in entry["vertex_buffers"]] == buffers.split()
    assert [each["location"] for each in entry["inputs"]] == list(range(len(buffers.split())))


def test_one_compiler_keeps_the_settings_of_two_materials_apart():
    library = """
    [export] interface Material { const Id: f32; }
    option Surface: Material;
    [export] pipeline Pass() { vert { return vec4(Surface.Id); } }"""
    compiler = shaderlang.Compiler(loader={"Lib.sl": library}.get)

    def text(number, how):
        source = f"import * from Lib; struct M {{ }} impl Material for M {{ const Id: f32 = {number}; }}"
        options = {"Surface": "M"} if how == "-D" else None
        return compiler.compile_source(
            source + "option Surface = M;" * (not options), target="wgsl", options=options
        ).code

    for how in ("-D", "setting"):
        assert ["17.0" in text(17, how), "17.0" in text(18, how), "18.0" in text(18, how)] == [True, False, True]


def test_a_refusal_of_a_target_in_a_generic_pipeline_points_at_the_instance():
    source = "pipeline Bare[V](v: V) { vert { return vec4(v); } }\npipeline Wide = Bare[f64];"
    with pytest.raises(shaderlang.CompileError) as raised:
        shaderlang.compile_source(source, target="wgsl")
    assert {(each.code, each.line) for each in raised.value.diagnostics} == {("unsupported-by-target", 2)}


@pytest.mark.parametrize("flags", [[], ["--all-variants"]])
@pytest.mark.parametrize(("member", "status"), [("Id", 0), ("Missing", 1)])
def test_a_library_over_a_type_option_can_be_checked_alone(tmp_path, capsys, flags, member, status):
    library = "interface Material { const Id: f32; } option Surface: Material;"
    (tmp_path / "Lib.sl").write_text(f"{library} pipeline P() {{ vert {{ return vec4(Surface.{member}); }} }}")
    assert main(["check", str(tmp_path / "Lib.sl"), *flags]) == status
    assert "has no value" not in capsys.readouterr().err

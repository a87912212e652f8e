"""Which edits tell a watching host to lay out or to bind its data anew."""

import pytest

from shaderlang.project.builder import Builder, Request
from shaderlang.project.changes import changes
from tests.support.projects import edit, write

SOURCE = """
[constant_id(0)] option Count: u32 = 2;
struct Node { weight: f32, turn: mat4 }
struct Scene { first: ptr[Node], items: array[f32, Count + 2] }
external { scene: storage[Scene, readonly], [attachment_index(1)] albedo: input_attachment[f32] }
[entry(vert), cull(back)] fn Place(place: vec4) -> vec4 { return place; }
[entry(frag)] fn Main() -> vec4 { return albedo.Read() * scene.first.weight; }
"""


@pytest.mark.parametrize(
    ("old", "new", "layout", "bindings"),
    [
        ("Read() *", "Read() +", False, False),
        ("weight: f32", "weight: f32, more: f32", True, False),
        ("turn:", "[row_major] turn:", True, False),
        ("attachment_index(1)", "attachment_index(2)", False, True),
        ("cull(back)", "cull(front)", False, False),
        ("cull(back)", "cull(back), depth_test(less)", False, False),
        ("entry(frag)", "entry(frag), early_fragment_tests(true)", False, False),
    ],
)
def test_an_edit(tmp_path, old, new, layout, bindings):
    write(tmp_path, {"shc.toml": '[[shader]]\nsource = "a.sl"', "a.sl": SOURCE})
    builder = Builder(Request(str(tmp_path), None, {}, debug=False, cache=False, jobs=1))
    builder.run()
    before = builder.outputs
    edit(tmp_path / "a.sl", old, new)
    builder.run()
    [found] = changes(before, builder.outputs)["changed_variants"]
    assert (found["layout_changed"], found["bindings_changed"]) == (layout, bindings)
    assert found["state_changed"] == (not layout and not bindings and "Read" not in old)
    assert found["key"] == builder.outputs.shaders[0]["variants"][0]["key"]


@pytest.mark.parametrize(
    ("old", "new", "flag"),
    [
        ("a.Sample(near, uv) + b.Sample(far, uv)", "a.Sample(far, uv) + b.Sample(near, uv)", "bindings_changed"),
        ("Dry, Wet", "Wet, Dry", "layout_changed"),
    ],
)
def test_an_edit_that_moves_no_number(tmp_path, old, new, flag):
    source = """
        enum Mode { Dry, Wet }
        struct Params { mode: Mode }
        external { params: uniform[Params], a: sampled2D, b: sampled2D, near: sampler_state, far: sampler_state }
        [entry(frag)] fn Main(uv: vec2) -> vec4 { return a.Sample(near, uv) + b.Sample(far, uv); }
    """
    write(tmp_path, {"shc.toml": '[[shader]]\nsource = "a.sl"\ntargets = ["glsl"]', "a.sl": source})
    builder = Builder(Request(str(tmp_path), None, {}, debug=False, cache=False, jobs=1))
    builder.run()
    before = builder.outputs
    edit(tmp_path / "a.sl", old, new)
    builder.run()
    assert [key for key, value in changes(before, builder.outputs).items() if value is True] == [flag]


def test_a_variant_that_keeps_its_key_is_not_removed_and_names_no_file_that_is_not_written(tmp_path):
    source = "option Fog: bool = false; [entry(frag)] fn Main() -> f32 { return f32(Fog); }"
    write(tmp_path, {"shc.toml": '[[shader]]\nsource = "a.sl"\nreflection = false\nvariants = [{}]', "a.sl": source})
    builder = Builder(Request(str(tmp_path), None, {}, debug=False, cache=False, jobs=1))
    builder.run()
    before = builder.outputs
    edit(tmp_path / "shc.toml", "[{}]", "[{}, { Fog = true }]")
    made = builder.run()
    found = changes(before, builder.outputs)
    kept, new = found["changed_variants"]
    assert (found["removed_variants"], kept["files"], kept["layout_changed"]) == ([], [], False)
    assert [*new["files"], "manifest.json"] == made.written

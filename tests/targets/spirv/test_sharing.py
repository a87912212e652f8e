"""Bindings and locations that are shared, and lengths that the host sets, under the validation layer."""

import re

import numpy as np
import pytest

import shaderlang
from shaderlang.reflect import stage_flags, vulkan
from shaderlang.reflect.host.records import descriptor_set
from tests.judges.vulkan import Buffer, Image
from tests.targets.spirv.running import assert_close, computed, drawn, listing

MAIN = "[entry(comp), workgroup(1)] fn main()"
VIEWS = """external
{
    res: storage[vec4],
    [aliased(any), binding(1)] many: dyn_array[storage[vec4]], [aliased(any), binding(1)] one: uniform[vec4],
    [aliased(any), binding(1)] bare: sampled2D, [aliased(any), binding(1)] state: sampler_state,
    [aliased(any), binding(1)] both: sampler2D,
}"""
COLOR = np.float32([1, 2, 3, 4])
TEXELS = np.tile(COLOR, (2, 2, 1))
#: A use of the views, what is bound for it, and the type and count of the descriptor.
USES = [
    ("many[0]", [Buffer(COLOR)], "storage_buffer", True),
    ("one", Buffer(COLOR, kind="uniform"), "uniform_buffer", False),
    ("bare.Fetch(ivec2(0), 0)", Image(TEXELS), "combined_image_sampler", False),
    (
        "min(bare.SampleLevel(state, vec2(0.5), 0), both.Fetch(ivec2(1), 0))",
        Image(TEXELS),
        "combined_image_sampler",
        False,
    ),
]


@pytest.mark.parametrize("environment", ["vulkan1.1", "vulkan1.3"])
@pytest.mark.parametrize(("use", "resource"), [each[:2] for each in USES])
def test_one_kind_of_the_views_of_a_binding_is_used(use, resource, environment):
    source = f"{VIEWS} {MAIN} {{ res = {use}; }}"
    assert_close(computed(source, np.float32, 4, {(0, 1): resource}, environment, validate=True), COLOR)


@pytest.mark.parametrize(("use", "_", "descriptor", "is_bindless"), USES)
def test_the_layout_follows_the_views_that_are_used(use, _, descriptor, is_bindless):
    reflection = shaderlang.compile_source(f"{VIEWS} {MAIN} {{ res = {use}; }}").reflection
    stages = stage_flags.stages_by(stage_flags.uses_in([reflection]))
    _, found = descriptor_set(reflection["resources"], stages).descriptors
    assert (found.descriptor_type, found.bindless) == (vulkan.DESCRIPTOR_TYPE[descriptor], is_bindless)


@pytest.mark.parametrize(("count", "debug"), [(2, False), (3, True)])
def test_the_host_sets_the_length_of_arrays_of_resources(count, debug):
    source = f"""[constant_id(4)] option N: u32 = 2;
    external {{ res: storage[vec4], images: array[sampler2D, N], gains: array[storage[f32, readonly], N + 1] }}
    fn Sum(all: array[sampler2D, N]) -> f32
    {{
        let sum = 0.0;
        for i in 0 -> all.Size() sum += all[i].Fetch(ivec2(0), 0).y;
        return sum;
    }}
    {MAIN} {{ res = vec4(Sum(images), gains[gains.Size() - 1], f32(gains.Size()), N > 2 ? gains[3] : 0); }}"""
    resources = {
        (0, 1): [Image(TEXELS * (i + 1)) for i in range(count)],
        (0, 2): [Buffer(np.float32([10 * i])) for i in range(count + 1)],
    }
    found = computed(source, np.float32, 4, resources, specialization={4: np.uint32(count)})
    assert_close(found, [count * (count + 1), 10 * count, count + 1, 30 * (count > 2)])
    arrays = re.findall(r"OpTypeArray \S+ (\S+)", text := listing(source, debug=debug))
    assert len(arrays) == 2 and all(f"{each} = OpSpecConstant" in text for each in arrays)
    _, images, gains = shaderlang.compile_source(source).reflection["resources"]
    assert (images["count"], images["specialized_count"]["constant_id"]) == (2, 4)
    assert (gains["count"], gains["specialized_count"]["expression"]) == (3, "N + 1u")


@pytest.mark.parametrize("count", [1, 3])
def test_a_capped_array_keeps_the_room_of_its_default(count):
    source = f"""[constant_id(0)] option N: u32 = 3;
    struct Row {{ [capped] cells: array[f32, N], end: f32 }}
    struct Table {{ rows: array[Row, 2], [offset(32)] last: f32 }}
    external {{ res: storage[vec4], table: storage[Table, readonly] }}
    {MAIN}
    {{
        for x in table.rows[1].cells res.x += x;
        res.yzw = vec3(table.rows[0].end, table.rows[1].end, table.last);
    }}"""
    table = {(0, 1): Buffer(np.arange(9, dtype=np.float32))}
    found = computed(source, np.float32, 4, table, specialization={0: np.uint32(count)})
    assert_close(found, [sum([4, 5, 6][:count]), 3, 7, 8])


def test_components_share_a_location():
    source = """
    struct Out
    {
        [builtin(position)] position: vec4, other: f32,
        [location(0), component(3)] last: array[f32, 2], [location(0)] pair: vec2,
        [location(1), component(1)] mid: vec2,
    }
    [entry(vert)] fn V([builtin(vertex_index)] i: i32) -> Out
    {
        return Out(vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1), 7, array(1.0, 2.0), vec2(3, 4), vec2(5, 6));
    }
    [entry(frag)] fn F(input: Out) -> vec4
    {
        return vec4(input.last[0] + 10 * input.last[1], input.pair.y, input.mid.x, input.other);
    }"""
    assert_close(drawn(source, validate=True).color, [21, 4, 5, 7])
    outputs = shaderlang.compile_source(source).reflection["entry_points"][0]["outputs"]
    assert [(each["location"], each.get("component")) for each in outputs] == [(2, None), (0, 3), (0, None), (1, 1)]

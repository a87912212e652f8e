"""The reflection says what SPIRV-Cross finds in the code."""

import json
import math
import re
import subprocess

import pytest

from shaderlang.compiler import Driver
from shaderlang.reflect.model import Reflector
from shaderlang.targets import Settings
from tests.reflect import hosts

KINDS = {
    "ubos": {"uniform"},
    "ssbos": {"storage"},
    "push_constants": {"push_constant"},
    "textures": {"sampler"},
    "separate_images": {"sampled", "texel_buffer"},
    "images": {"texture", "storage_texel_buffer"},
    "separate_samplers": {"sampler_state", "comparison_state"},
    "subpass_inputs": {"input_attachment"},
    "acceleration_structures": {"acceleration_structure"},
}
SCALARS = {"f32": ("float", ""), "f64": ("double", "d"), "f16": ("float16_t", "f16"), "i32": ("int", "i")}
SCALARS |= {
    f"{s}{bits}": (f"{word}{bits}_t", f"{s}{bits}") for s, word in [("i", "int"), ("u", "uint")] for bits in (8, 16, 64)
}
IMAGES = """
struct Push { scale: vec2, index: u32 }
external
{
    push: push_constant[Push],
    [set(2)] layers: array[sampler2D_array, 3],
    [set(2)] table: dyn_array[sampler_cube],
    shadow: depth_sampled2D,
    compare: comparison_state,
    ids: sampled2D_ms[u32],
    volume: texture3D[f32, writeonly, rgba16f],
}
[entry(frag)]
fn Main(uv: vec3, [location(3)] m: mat2) -> [location(2)] vec4
{
    volume.Write(ivec3(0), vec4(shadow.SampleDepthComp(compare, m * push.scale, 0.5)));
    return layers[1].Sample(uv) + table[push.index].Sample(uv) + vec4(ids.Fetch(ivec2(0), 0));
}
"""
OTHERS = """
[constant_id(2)] option Count: u32 = 3;
struct Node { id: u8, [row_major] turns: array[mat3x2, 2], next: ptr[Node], [offset(256)] wide: vec3[i64], low: i16 }
struct List { count: u16, items: array[vec3, Count] }
external
{
    nodes: array[storage[Node], 3],
    tints: dyn_array[uniform[vec4]],
    list: storage[List],
    texels: texel_buffer[f32],
    counts: storage_texel_buffer[u32, readwrite, r32ui],
    [attachment_index(2)] albedo: input_attachment[f32],
    [attachment_index(3)] ids: input_attachment_ms[u32],
    scene: acceleration_structure,
    [aliased, coherent, set(1), binding(4)] words: storage[dyn_array[u32]],
    [aliased, set(1), binding(4)] halves: storage[dyn_array[vec2[u16]]],
}
[entry(frag)]
fn Main() -> vec4
{
    counts.Write(words[0], ids.Read(0) + u32(nodes[1].id) + u32(halves[0].x));
    let query = scene.Query(list.items[0], vec3(1), 0, 1);
    return query.Proceed() ? tints[1] + texels.Fetch(0) : albedo.Read();
}
"""


def glsl_type(described):
    if "pointer" in described:
        return "uvec2"  # The code holds an address as two words.
    name, prefix = SCALARS.get(described["scalar"], ("uint", "u"))
    if "columns" in described:
        columns, rows = described["columns"], described["rows"]
        return f"{prefix}mat{columns}" + (f"x{rows}" if rows != columns else "")
    return f"{prefix}vec{described['components']}" if "components" in described else name


def our_leaves(member, start=0, arrays=()):
    """The offset, type, matrix stride and order, and surrounding arrays of each scalar, vector or matrix."""
    start += member.get("offset", 0)
    if "array_lengths" in member:
        first, *others = member["array_lengths"]
        arrays += (([None if "specialized_length" in member else first, *others], member["array_stride"]),)
    if "struct" in member:
        return [leaf for inner in member["members"] for leaf in our_leaves(inner, start, arrays)]
    return [(start, glsl_type(member), member.get("matrix_stride"), member.get("row_major"), arrays)]


def their_leaves(types, member, start=0, arrays=()):
    start += member.get("offset", 0)
    if "array_stride" in member:
        lengths = [n if is_literal else None for n, is_literal in zip(member["array"], member["array_size_is_literal"])]
        arrays += ((lengths[::-1], member["array_stride"]),)
    if member["type"] in types:
        return [
            leaf for inner in types[member["type"]]["members"] for leaf in their_leaves(types, inner, start, arrays)
        ]
    return [(start, member["type"], member.get("matrix_stride"), member.get("row_major"), arrays)]


def compare_workgroups(ours, theirs):
    if "workgroup_size" not in theirs:
        assert "workgroup" not in ours or ours["stage"] in ("task", "mesh"), "SPIRV-Cross gives none for those two"
        return
    is_open = [extent is not None for extent in ours.get("specialized_workgroup", [None] * 3)]
    assert is_open == theirs["workgroup_size_is_spec_constant_id"]
    assert all(skip or a == b for skip, a, b in zip(is_open, ours["workgroup"], theirs["workgroup_size"]))


def is_same(resource, theirs, types):
    if resource["count"] != math.prod(theirs.get("array", [])):
        return False
    if "layout" in resource:
        return our_leaves(resource) == their_leaves(types, theirs)
    if resource["kind"] == "input_attachment":
        found = theirs["input_attachment_index"], theirs["type"].endswith("MS")
        return (resource["attachment_index"], resource["image"]["multisampled"]) == found
    if image := resource.get("image"):
        shape = image["dimension"].title() + "MS" * image["multisampled"] + "Array" * image["arrayed"]
        return theirs["type"].removesuffix("Shadow").endswith(shape) and image.get("format") == theirs.get("format")
    return True


def compare(driver, program, entry):
    code = driver.emit(program, [entry], "spv", Settings())
    text = subprocess.run(["spirv-cross", "-", "--reflect"], input=code, capture_output=True).stdout
    # The default of a specialisation constant may be no JSON, such as `inf.0`.
    theirs = json.loads(re.sub(rb'("default_value" :).*', rb"\1 null", text))
    ours = Reflector().data(program, [entry], {})
    [point] = ours["entry_points"]
    compare_workgroups(point, theirs["entryPoints"][0])
    for side in ("inputs", "outputs"):
        found = sorted((each["location"], each["type"]) for each in theirs.get(side, []) if "location" in each)
        assert sorted((each["location"], glsl_type(each)) for each in point[side] if each["used"]) == found

    for key, kinds in KINDS.items():
        used = [each for each in ours["resources"] if each["used"] and each["kind"] in kinds]
        found = theirs.get(key, [])
        assert len(used) == len(found)
        for resource in used:
            # Aliased resources share their place.
            place = resource["set"], resource["binding"]
            there = [each for each in found if (each.get("set"), each.get("binding")) == place]
            assert any(is_same(resource, each, theirs.get("types")) for each in there), (resource, there)


def test_every_case_and_sample():
    assert len(hosts.corpus()) > 40
    for name, (driver, program) in hosts.corpus().items():
        for entry in program.entry_points:
            try:
                compare(driver, program, entry)
            except AssertionError as error:
                pytest.fail(f"{name}, {entry.name}: {error}")


@pytest.mark.parametrize("source", [IMAGES, OTHERS], ids=["images", "others"])
def test_every_kind_of_resource(source):
    driver = Driver()
    program = hosts.link(source, driver=driver)
    compare(driver, program, program.entry_points[0])

"""The reflection says what SPIRV-Cross finds in the code."""

import json
import math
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
    "separate_images": {"sampled"},
    "images": {"texture"},
    "separate_samplers": {"sampler_state", "comparison_state"},
}
SCALARS = {"f32": ("float", ""), "f64": ("double", "d"), "f16": ("float16_t", "f16"), "i32": ("int", "i")}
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


def glsl_type(described):
    name, prefix = SCALARS.get(described["scalar"], ("uint", "u"))
    if "columns" in described:
        columns, rows = described["columns"], described["rows"]
        return f"{prefix}mat{columns}" + (f"x{rows}" if rows != columns else "")
    return f"{prefix}vec{described['components']}" if "components" in described else name


def our_leaves(member, start=0, arrays=()):
    """The offset, type, matrix stride and surrounding arrays of each scalar, vector or matrix."""
    start += member.get("offset", 0)
    if "array_lengths" in member:
        arrays += ((member["array_lengths"], member["array_stride"]),)
    if "struct" in member:
        return [leaf for inner in member["members"] for leaf in our_leaves(inner, start, arrays)]
    return [(start, glsl_type(member), member.get("matrix_stride"), arrays)]


def their_leaves(types, member, start=0, arrays=()):
    start += member.get("offset", 0)
    if "array" in member:
        arrays += ((member["array"][::-1], member["array_stride"]),)
    if member["type"] in types:
        return [
            leaf for inner in types[member["type"]]["members"] for leaf in their_leaves(types, inner, start, arrays)
        ]
    return [(start, member["type"], member.get("matrix_stride"), arrays)]


def compare(driver, program, entry):
    code = driver.emit(program, [entry], "spv", Settings())
    theirs = json.loads(subprocess.run(["spirv-cross", "-", "--reflect"], input=code, capture_output=True).stdout)
    ours = Reflector().data(program, [entry], {})
    [point] = ours["entry_points"]
    assert point.get("workgroup") == theirs["entryPoints"][0].get("workgroup_size")
    for side in ("inputs", "outputs"):
        found = sorted((each["location"], each["type"]) for each in theirs.get(side, []) if "location" in each)
        assert sorted((each["location"], glsl_type(each)) for each in point[side] if each["used"]) == found

    for key, kinds in KINDS.items():
        used = {(r["set"], r["binding"]): r for r in ours["resources"] if r["used"] and r["kind"] in kinds}
        found = {(each.get("set"), each.get("binding")): each for each in theirs.get(key, [])}
        assert used.keys() == found.keys()
        for place, resource in used.items():
            assert resource["count"] == math.prod(found[place].get("array", []))
            if "layout" in resource:
                assert our_leaves(resource) == their_leaves(theirs["types"], found[place])
            elif image := resource.get("image"):
                shape = image["dimension"].title() + "MS" * image["multisampled"] + "Array" * image["arrayed"]
                assert found[place]["type"].removesuffix("Shadow").endswith(shape)
                assert image.get("format") == found[place].get("format")


def test_every_case_and_sample():
    assert len(hosts.corpus()) > 40
    for name, (driver, program) in hosts.corpus().items():
        for entry in program.entry_points:
            try:
                compare(driver, program, entry)
            except AssertionError as error:
                pytest.fail(f"{name}, {entry.name}: {error}")


def test_images_and_push_constants():
    driver = Driver()
    program = hosts.link(IMAGES, driver=driver)
    compare(driver, program, program.entry_points[0])

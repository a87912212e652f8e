"""Each ability of the Vulkan judge, on GLSL, so that nothing here depends on our compiler."""

import os
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.judges import spirv
from tests.judges.vulkan import (
    Address,
    Boxes,
    Buffer,
    Depth,
    DriverCrash,
    HitGroup,
    Image,
    Instance,
    MultisampleImage,
    Scene,
    TexelBuffer,
    Triangles,
    dispatch,
    draw,
    trace,
)
from tests.judges.vulkan.worker import in_worker

COVERING = "vec4(gl_VertexIndex % 3 == 1 ? 3 : -1, gl_VertexIndex % 3 == 2 ? 3 : -1, 0, 1)"
COLOR = "layout(location = 0) out vec4 color;"
RESULTS = "layout(binding = 0) buffer Results { float results[]; };"
SCENE = "layout(binding = 1) uniform accelerationStructureEXT scene;"
#: Covers x, y >= 0 and x + y <= 8, at z = 1.
WALL = np.array([(0, 0, 1), (8, 0, 1), (0, 8, 1)])


def glsl(stage, declarations, body, extensions=""):
    lines = ["#version 460", *(f"#extension GL_{name} : require" for name in extensions.split())]
    return spirv.from_glsl("\n".join([*lines, declarations, f"void main() {{ {body} }}"]), stage), "main"


def ray(stage, declarations, body, extensions=""):
    return glsl(stage, declarations, body, f"EXT_ray_tracing {extensions}")


def shade(declarations, body, resources=None, extensions="", **options):
    """Draw a fragment shader over the whole target."""
    vertex = glsl("vert", "", f"gl_Position = {COVERING};")
    fragment = glsl("frag", COLOR + declarations, body, extensions)
    return draw({"vert": vertex, "frag": fragment}, resources, validate=True, **options)


def compute(count, declarations, body, resources=None, extensions="", **options):
    """The `count` floats that a compute shader leaves in `results`."""
    results = Buffer(bytes(4 * count))
    shader = glsl("comp", RESULTS + declarations, body, extensions)
    dispatch(*shader, {(0, 0): results, **(resources or {})}, validate=True, **options)
    return floats(results)


def floats(buffer):
    return np.frombuffer(buffer.data, np.float32).tolist()


def moved(x=0, z=0):
    return [(1, 0, 0, x), (0, 1, 0, 0), (0, 0, 1, z)]


def test_buffers_point_to_themselves_and_to_each_other():
    first = Buffer(struct.pack("<f4xQf4xQ", 1, 0, 2, 0))
    second = Buffer(struct.pack("<f4xQ", 3, 0), addresses={8: Address(first)})
    first.addresses = {8: Address(offset=16), 24: Address(second)}
    declarations = """
        layout(buffer_reference) buffer Node;
        layout(buffer_reference, buffer_reference_align = 8) buffer Node { float value; Node next; };
        layout(push_constant) uniform Push { Node head; };"""
    body = "Node at = head; for (int i = 0; i < 4; i++) { results[i] = at.value; at.value += 10; at = at.next; }"
    push = Buffer(bytes(8), addresses={0: Address(first)})
    assert compute(4, declarations, body, extensions="EXT_buffer_reference", push=push) == [1, 2, 3, 11]
    assert struct.unpack("<f4xQ", second.data) == (13, first.address)


def test_narrow_and_wide_numbers_and_their_atomics():
    numbers = Buffer(struct.pack("<QfHBx", 2**32 - 1, 0.5, 65535, 200))
    declarations = "layout(binding = 1) buffer Numbers { uint64_t wide; float real; uint16_t word; uint8_t byte; };"
    body = "atomicAdd(wide, 2ul); results[0] = atomicAdd(real, 2.0); word += uint16_t(3); byte *= uint8_t(2);"
    extensions = "EXT_shader_explicit_arithmetic_types EXT_shader_atomic_int64 EXT_shader_atomic_float"
    assert compute(1, declarations, body, {(0, 1): numbers}, extensions) == [0.5]
    assert struct.unpack("<QfHBx", numbers.data) == (2**32 + 1, 2.5, 2, 144)


def test_an_array_of_buffers_is_indexed_by_each_invocation():
    declarations = "layout(local_size_x = 3) in; layout(binding = 1) buffer Cell { float value; } cells[];"
    body = "uint i = gl_LocalInvocationIndex; results[i] = cells[nonuniformEXT(2 - i)].value++;"
    cells = [Buffer(np.float32(value)) for value in (5, 6, 7)]
    assert compute(3, declarations, body, {(0, 1): cells}, "EXT_nonuniform_qualifier") == [7, 6, 5]
    assert list(map(floats, cells)) == [[6], [7], [8]]


def test_variables_on_one_binding_share_its_resource():
    declarations = "layout(binding = 0) buffer Bits { uint bits[]; };"
    assert compute(2, declarations, "bits[0] = 0x40400000u; results[1] = 4;") == [3, 4]


def test_texel_buffers():
    colors = TexelBuffer([(0, 0, 0, 0), (255, 0, 51, 0)], "rgba8")
    counts = TexelBuffer(np.uint32([10, 20, 30]), kind="storage")
    declarations = """
        layout(binding = 1) uniform textureBuffer colors;
        layout(binding = 2, r32ui) uniform uimageBuffer counts;"""
    body = """
        results[0] = texelFetch(colors, 1).b; results[1] = imageAtomicAdd(counts, 1, 5u);
        imageStore(counts, 2, uvec4(textureSize(colors)));"""
    resources = {(0, 1): colors, (0, 2): counts}
    assert_allclose(compute(2, declarations, body, resources, "EXT_samplerless_texture_functions"), [0.2, 20], 1e-6)
    assert counts.data.tolist() == [10, 25, 2]


def test_input_attachments():
    colors, depths = np.arange(64.0).reshape(4, 4, 4), np.arange(16).reshape(4, 4) / 16
    declarations = """
        layout(binding = 0, input_attachment_index = 2) uniform subpassInput colors;
        layout(binding = 1, input_attachment_index = 0) uniform subpassInput depths;"""
    resources = {
        (0, 0): Image(colors, kind="input", attachment_index=2),
        (0, 1): Image(depths, format="depth32f", kind="input"),
    }
    frame = shade(declarations, "color = subpassLoad(colors) + subpassLoad(depths).x;", resources)
    assert_array_equal(frame.color, colors + depths[..., None])


@pytest.mark.parametrize(
    ("kind", "declaration", "read"),
    [
        ("input", "layout(input_attachment_index = 0) uniform subpassInputMS", "subpassLoad(image, 2)"),
        ("combined", "uniform sampler2DMS", "texelFetch(image, ivec2(gl_FragCoord), 2)"),
    ],
)
def test_the_samples_of_a_texel_differ(kind, declaration, read):
    samples = np.arange(128.0).reshape(2, 4, 4, 4)
    resources = {(0, 0): MultisampleImage(samples, kind)}
    frame = shade(f"layout(binding = 0) {declaration} image;", f"color = {read};", resources, size=(4, 2))
    assert_array_equal(frame.color, samples[:, :, 2])


def test_viewports():
    body = f"gl_Position = {COVERING}; gl_ViewportIndex = gl_InstanceIndex;"
    stages = {
        "vert": glsl("vert", "", body, "ARB_shader_viewport_layer_array"),
        "frag": glsl("frag", COLOR, "color = vec4(gl_ViewportIndex + 1);"),
    }
    frame = draw(stages, instances=2, viewports=[(0, 0, 1, 4), (2, 1, 2, 2)], validate=True)
    assert frame.color[..., 0].tolist() == [[1, 0, 0, 0], [1, 0, 2, 2], [1, 0, 2, 2], [1, 0, 0, 0]]


def test_stencil_values_come_from_the_shader_or_the_pipeline():
    body = "if (gl_FragCoord.x < 1) discard; color = vec4(1);"
    depth = Depth(stencil=9, stencil_reference=5)
    frame = shade("", body, depth=depth)
    assert (frame.stencil[0].tolist(), frame.depth[0].tolist()) == ([9, 5, 5, 5], [1, 0, 0, 0])
    body += "gl_FragStencilRefARB = int(gl_FragCoord.x) * 10;"
    assert shade("", body, extensions="ARB_shader_stencil_export", depth=depth).stencil[0].tolist() == [9, 10, 20, 30]


def test_interlock_keeps_the_order_of_primitives():
    digits = Buffer(bytes(64))
    declarations = "layout(pixel_interlock_ordered) in; layout(binding = 0) coherent buffer D { float digits[]; };"
    body = """
        int at = int(gl_FragCoord.y) * 4 + int(gl_FragCoord.x);
        beginInvocationInterlockARB(); digits[at] = digits[at] * 10 + gl_PrimitiveID + 1; endInvocationInterlockARB();
        color = vec4(0);"""
    shade(declarations, body, {(0, 0): digits}, "ARB_fragment_shader_interlock", vertices=9)
    assert floats(digits) == [123] * 16


def test_the_clocks_run():
    body = "results[0] = float(clock2x32ARB() != uvec2(0)); results[1] = float(clockRealtime2x32EXT() != uvec2(0));"
    assert compute(2, "", body, extensions="ARB_shader_clock EXT_shader_realtime_clock") == [1, 1]


@pytest.mark.parametrize(("group", "down"), [("quads", 4), ("linear", 2)])
def test_derivatives_in_compute(group, down):
    declarations = f"layout(local_size_x = 4, local_size_y = 2, derivative_group_{group}KHR) in;"
    body = "float i = gl_LocalInvocationIndex; results[gl_LocalInvocationIndex] = dFdx(i) * 10 + dFdy(i);"
    assert compute(8, declarations, body, extensions="KHR_compute_shader_derivatives") == [10 + down] * 8


@pytest.mark.parametrize("has_task", [False, True])
def test_mesh_draws(has_task):
    constant = "layout(constant_id = 1) const float base = 0;"
    payload = "taskPayloadSharedEXT float given;"
    mesh = f"""{constant} {payload if has_task else "const float given = 0;"}
        layout(triangles, max_vertices = 3, max_primitives = 1) out;
        layout(location = 0) perprimitiveEXT out float value[];"""
    # Each workgroup covers one column of pixels.
    body = """
        SetMeshOutputsEXT(3, 1);
        float left = gl_WorkGroupID.x * 0.5 - 1;
        gl_MeshVerticesEXT[0].gl_Position = vec4(left, -1, 0, 1);
        gl_MeshVerticesEXT[1].gl_Position = vec4(left + 0.5, -1, 0, 1);
        gl_MeshVerticesEXT[2].gl_Position = vec4(left, 9, 0, 1);
        gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
        value[0] = given + base + gl_WorkGroupID.x;"""
    inputs = "layout(location = 0) perprimitiveEXT in float value;"
    stages = {
        "mesh": glsl("mesh", mesh, body, "EXT_mesh_shader"),
        "frag": glsl("frag", COLOR + inputs, "color = vec4(value);", "EXT_mesh_shader"),
    }
    if has_task:
        stages["task"] = glsl(
            "task", constant + payload, "given = base * 10; EmitMeshTasksEXT(3, 1, 1);", "EXT_mesh_shader"
        )
    frame = draw(stages, groups=(1 if has_task else 2, 1, 1), specialization={1: np.float32(10)})
    assert frame.color[1, :, 0].tolist() == ([110, 111, 112, 0] if has_task else [10, 11, 0, 0])


def test_a_query_sees_transforms_masks_indices_and_positions():
    scene = Scene(
        [
            Instance(Triangles(WALL), mask=1, custom_index=7),
            Instance([Triangles(WALL + 50), Triangles([WALL + 50, WALL])], moved(-3, 4), 2, 0xABCDEF, record_offset=5),
        ]
    )
    body = """
        rayQueryEXT query;
        rayQueryInitializeEXT(query, scene, 0, 1 << int(gl_FragCoord.x), vec3(1, 1, 0), 0, vec3(0, 0, 1), 100);
        while (rayQueryProceedEXT(query)) {}
        color = vec4(-1);
        if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) return;
        vec3 corners[3];
        rayQueryGetIntersectionTriangleVertexPositionsEXT(query, true, corners);
        color = gl_FragCoord.y < 1
            ? vec4(rayQueryGetIntersectionTEXT(query, true), rayQueryGetIntersectionBarycentricsEXT(query, true).x,
                   rayQueryGetIntersectionInstanceCustomIndexEXT(query, true), corners[1].x)
            : vec4(rayQueryGetIntersectionInstanceIdEXT(query, true),
                   rayQueryGetIntersectionGeometryIndexEXT(query, true),
                   rayQueryGetIntersectionPrimitiveIndexEXT(query, true),
                   rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(query, true));"""
    frame = shade(SCENE, body, {(0, 1): scene}, "EXT_ray_query EXT_ray_tracing_position_fetch", size=(3, 2))
    assert frame.color.tolist() == [
        [[1, 0.125, 7, 8], [5, 0.5, 0xABCDEF, 8], [-1] * 4],
        [[0, 0, 0, 0], [1, 1, 1, 5], [-1] * 4],
    ]


def test_the_flags_of_an_instance():
    flags = [
        [],
        ["triangle_flip_facing"],
        ["triangle_flip_facing", "triangle_facing_cull_disable"],
        ["force_no_opaque"],
    ]
    scene = Scene([Instance(Triangles(WALL), moved(10 * at), flags=each) for at, each in enumerate(flags)])
    body = """
        rayQueryEXT query;
        vec3 origin = vec3(1 + 10 * gl_WorkGroupID.x, 1, 2);
        rayQueryInitializeEXT(query, scene, gl_RayFlagsCullBackFacingTrianglesEXT, 255, origin, 0, vec3(0, 0, -1), 9);
        while (rayQueryProceedEXT(query)) results[gl_WorkGroupID.x] += 10;
        results[gl_WorkGroupID.x] += rayQueryGetIntersectionTypeEXT(query, true);"""
    assert compute(4, SCENE, body, {(0, 1): scene}, "EXT_ray_query", groups=(4, 1, 1)) == [1, 0, 1, 10]


def test_a_query_finds_its_own_hit_in_a_box():
    body = """
        rayQueryEXT query;
        rayQueryInitializeEXT(query, scene, 0, 255, vec3(3, 1, 0), 0, vec3(0, 0, 1), 9);
        while (rayQueryProceedEXT(query)) rayQueryGenerateIntersectionEXT(query, 2.5);
        results[0] = rayQueryGetIntersectionTEXT(query, true);
        results[1] = rayQueryGetIntersectionPrimitiveIndexEXT(query, true);"""
    boxes = Boxes([[(-9, 0, 2), (-8, 2, 4)], [(2, 0, 2), (4, 2, 4)]])
    assert compute(2, SCENE, body, {(0, 1): Scene([Instance(boxes)])}, "EXT_ray_query") == [2.5, 1]


def test_all_six_ray_stages_and_their_records():
    record = "layout(shaderRecordEXT) buffer Record { float own; };"
    incoming = record + "layout(location = 0) rayPayloadInEXT float sum;"
    camera = ray(
        "ray_gen",
        RESULTS + SCENE + record + "layout(location = 0) rayPayloadEXT float sum;",
        """sum = own;
        traceRayEXT(scene, 0, 255, 0, 0, 1, vec3(1 + 10 * gl_LaunchIDEXT.x, 1, 0), 0, vec3(0, 0, 1), 100, 0);
        results[gl_LaunchIDEXT.x] = sum;""",
    )
    sky = ray("miss", incoming, "sum += own;")
    surface = ray(
        "closest_hit",
        incoming + "layout(location = 1) callableDataEXT float value;",
        "value = gl_HitTEXT; executeCallableEXT(1, 1); sum += value + own;",
    )
    cutout = ray("any_hit", incoming, "if (gl_PrimitiveID == 0) ignoreIntersectionEXT;")
    ball = ray("intersection", record, "reportIntersectionEXT(own / 100, 0);")
    scale = ray(
        "callable",
        record + "layout(location = 1) callableDataInEXT float value; layout(constant_id = 4) const float more = 0;",
        "value *= own + more;",
    )
    walls = Triangles([WALL, WALL * (1, 1, 2)], opaque=False)
    scene = Scene([Instance(walls), Instance(Boxes([(0, 0, 2), (2, 2, 4)]), moved(10), record_offset=1)])
    results = Buffer(bytes(12))
    trace(
        (*camera, np.float32(0.5)),
        {(0, 0): results, (0, 1): scene},
        (3, 1, 1),
        miss=[(*sky, np.float32(-1)), (*sky, np.float32(7))],
        hit=[HitGroup(surface, cutout, data=np.float32(100)), HitGroup(surface, None, ball, np.float32(300))],
        callable=[(*scale, np.float32(-1)), (*scale, np.float32(4))],
        specialization={4: np.float32(6)},
    )
    assert floats(results) == [120.5, 330.5, 7.5]


def test_rays_recurse_through_a_scene_whose_address_is_in_a_record():
    record = "layout(shaderRecordEXT) buffer Record { uvec2 scene; };"
    onward = "traceRayEXT(accelerationStructureEXT(scene), 0, 255, 0, 0, 0, vec3(1, 1, z), 0.5, vec3(0, 0, 1), 9, 0);"
    camera = ray(
        "ray_gen", f"{RESULTS} {record} layout(location = 0) rayPayloadEXT float z;", f"z = 0; {onward} results[0] = z;"
    )
    incoming = "layout(location = 0) rayPayloadInEXT float z;"
    step = "z = gl_HitTriangleVertexPositionsEXT[0].z;"
    surface = ray("closest_hit", record + incoming, step + onward, "EXT_ray_tracing_position_fetch")
    scene = Scene([Instance(Triangles([WALL, WALL * (1, 1, 3)]))])
    data, results = Buffer(bytes(8), addresses={0: Address(scene)}), Buffer(bytes(4))
    miss = [ray("miss", incoming, "z += 100;")]
    trace((*camera, data), {(0, 0): results}, miss=miss, hit=[HitGroup(surface, data=data)], depth=3)
    assert floats(results) == [103]


def test_the_validation_layer_fails_every_run_with_a_fault():
    shader = glsl("comp", RESULTS, "results[0] = 1;")
    for _ in range(12):  # by default, the layer says a thing ten times
        with pytest.raises(AssertionError, match="VUID-VkComputePipelineCreateInfo-layout"):
            dispatch(*shader, {(0, 0): TexelBuffer([1.0])})
    assert compute(1, "", "results[0] = 1;") == [1]


@in_worker
def crash():
    os.abort()


def test_a_crash_fails_only_its_own_run():
    with pytest.raises(DriverCrash, match="status -6"):
        crash()
    assert compute(1, "", "results[0] = 2;") == [2]

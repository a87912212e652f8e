"""The task and mesh stages. The validation layer checks every draw."""

import numpy as np
import pytest

from tests.judges.vulkan import Buffer, draw
from tests.targets.spirv.running import assert_close, compiled, drawn, listing

COMMON = """
struct Plain { [builtin(position)] position: vec4 }
fn Corner(i: u32) -> vec4 { return vec4(f32(i & 1) * 4 - 1, f32(i >> 1 & 1) * 4 - 1, 0.5, 1); }
fn Pixel(x: u32, y: u32) -> vec4 { return vec4((vec2(uvec2(x, y)) + 0.5) / 2 - 1, 0.5, 1); }
"""


def head(output, vertices, primitives, size=1):
    return f"[entry(mesh), workgroup({size}), output({output}), max_vertices({vertices}), max_primitives({primitives})]"


def meshed(source, resources=None, **arguments):
    return drawn(COMMON + source, resources, arguments.pop("target_env", "vulkan1.2"), **arguments)


@pytest.mark.parametrize(("field", "value", "width"), [("", "", 1), ("[builtin(point_size)] size: f32", "3", 3)])
def test_points_have_a_size(field, value, width):
    source = f"""struct Point {{ [builtin(position)] position: vec4, {field} }}
    {head("points", 2, 1)} fn M(mesh: mesh_output[Point])
    {{
        mesh.SetCounts(2, 1);
        mesh.SetVertex(0, Point(Pixel(3, 3), {value}));
        mesh.SetVertex(1, Point(Pixel(1, 1), {value}));
        mesh.SetIndices(0, 1);
    }}
    [entry(frag)] fn F() -> vec4 {{ return vec4(1); }}"""
    color = meshed(source).color[..., 0]
    assert (color[1, 1], color.sum()) == (1, width**2)


def test_lines_take_values_for_each_primitive():
    source = f"""
    struct Line {{ shade: vec2, [builtin(primitive_index)] id: u32, [builtin(cull_primitive)] culled: bool }}
    {head("lines", 8, 4, 4)} fn M(mesh: mesh_output[Plain, Line], [builtin(local_invocation_index)] i: u32)
    {{
        mesh.SetCounts(8, 4);
        mesh.vertices[i].position = Pixel(0, i) - vec4(0.2, 0, 0, 0);
        mesh.vertices[4 + i].position = Pixel(3, i) + vec4(0.25, 0, 0, 0);
        mesh.SetIndices(i, uvec2(i, 4 + i));
        mesh.SetPrimitive(i, Line(vec2(f32(i), 7), 20 + i, i == 2));
    }}
    [entry(frag)] fn F([per_primitive] shade: vec2, [builtin(primitive_index)] id: u32) -> vec4
    {{
        return vec4(shade, f32(id), 1);
    }}"""
    assert_close(meshed(source).color, [[[0, 7, 20, 1]], [[1, 7, 21, 1]], [[0, 0, 0, 0]], [[3, 7, 23, 1]]])


def test_a_primitive_picks_its_layer_and_viewport_and_vertices_clip_and_cull():
    source = f"""
    struct Vertex
    {{
        [builtin(position)] position: vec4,
        [builtin(clip_distance)] clip: array[f32, 1], [builtin(cull_distance)] cull: array[f32, 1],
    }}
    struct Face {{ [builtin(layer)] layer: u32, [builtin(viewport_index)] viewport: i32 }}
    {head("triangles", 3, 1)} fn M(mesh: mesh_output[Vertex, Face], [builtin(workgroup_indices)] group: uvec3)
    {{
        mesh.SetCounts(3, 1);
        for i in 0u -> 3
            mesh.SetVertex(i, Vertex(Corner(i), array(Corner(i).y), array(1.5 - f32(group.x))));
        mesh.SetIndices(0, uvec3(0, 1, 2));
        mesh.SetPrimitive(0, Face(group.x, 1 - i32(group.x & 1)));
    }}
    [entry(frag)] fn F(face: Face) -> vec4 {{ return vec4(f32(10 * face.layer) + f32(face.viewport) + 1); }}"""
    expected = np.zeros((3, 4, 4))
    expected[0, 2:, 2:], expected[1, 2:, :2] = 2, 11
    frame = meshed(source, groups=(3, 1, 1), layers=3, viewports=[(0, 0, 2, 4), (2, 0, 2, 4)])
    assert_close(frame.color[..., 0], expected)


PIECEMEAL = f"""
struct Light {{ color: vec2, kind: i32 }}
struct Vertex {{ [builtin(position)] position: vec4, unread: vec4, m: mat2, lights: array[Light, 2], w: array[f32, 2] }}
struct Face {{ unread: f32, tint: vec3 }}
struct Flat {{ [per_primitive] unread: f32, [per_primitive] tint: vec3 }}
external {{ one: uniform[u32] }}

fn Place(mesh: mesh_output[Vertex, Face], i: u32)
{{
    // Covers the top half.
    let p = Corner(i) * vec4(3, 1, 1, 1);
    p.y = i < 2 ? 0.0 : -9.0;
    if (i == 0)
        mesh.vertices[i].position = p;
    else if (i == 1)
    {{
        mesh.vertices[i].position.yx = p.yx;
        mesh.vertices[i].position.zw = p.zw;
    }}
    else
        for axis in 0 -> 4 mesh.vertices[i].position[axis] = p[axis];
}}
fn Fill(mesh: mesh_output[Vertex, Face], i: u32)
{{
    Place(mesh, i);
    mesh.vertices[i].unread = vec4(9);
    mesh.vertices[i].m = mat2(1, 2, 3, 4);
    mesh.vertices[i].m[one].y = 5;
    mesh.vertices[i].lights[1 - one] = Light(vec2(6, 7), 8);
    mesh.vertices[i].lights[one].color.yx = vec2(10, 20);
    mesh.vertices[i].lights[1].kind = 30;
    mesh.vertices[i].w[one] = 40;
    mesh.vertices[i].w[0] = 50;
}}
{head("triangles", 3, 1, 3)} fn M(mesh: mesh_output[Vertex, Face], [builtin(local_invocation_index)] i: u32)
{{
    mesh.SetCounts(3, 1);
    Fill(mesh, i);
    if (i > 0)
        return;
    mesh.SetIndices(0, uvec3(0, 1, 2));
    mesh.primitives[0].unread = 1;
    mesh.primitives[0].tint.xz = vec2(60, 70);
    mesh.primitives[0].tint[one] = 80;
}}
[entry(frag)] fn F(v: Vertex, face: Flat) -> vec4
{{
    switch (i32(v.position.x))
    {{
        case 0: {{ return vec4(v.m[0], v.m[1]); }}
        case 1: {{ return vec4(v.lights[0].color, v.lights[1].color); }}
        case 2: {{ return vec4(f32(v.lights[0].kind), f32(v.lights[1].kind), v.w[0], v.w[1]); }}
        default: {{ return vec4(face.tint, 1); }}
    }}
}}"""


@pytest.mark.parametrize("settings", [{}, {"flip_y": True}, {"link": True, "debug": True}], ids=str)
def test_helpers_write_single_fields(settings):
    color = meshed(PIECEMEAL, {(0, 0): Buffer(np.uint32([1]), "uniform")}, settings=settings).color
    top, bottom = np.split(color[::-1] if "flip_y" in settings else color, 2)
    assert_close(top, [[1, 2, 3, 5], [6, 7, 20, 10], [8, 30, 50, 40], [60, 80, 70, 1]])
    assert not bottom.any()


def test_linking_drops_the_outputs_that_no_fragment_reads():
    texts = [listing(COMMON + PIECEMEAL, target_env="vulkan1.2", debug=True, link=link) for link in (False, True)]
    assert [text.count("OpDecorate %unread") > 0 for text in texts] == [True, False]


TASKS = f"""
struct Batch {{ count: atomic[u32], rows: array[u8, 4], is_bright: bool }}
external {{ wanted: uniform[u32] }}
fn Launch(count: u32) {{ launch_meshes(uvec3(count, 1, 1)); }}
fn Maybe(count: u32) {{ if (wanted != 1) Launch(count); }}

[entry(task), workgroup(4)] fn Compact(batch: task_payload[Batch], [builtin(local_invocation_index)] i: u32)
{{
    if (wanted == 0)
        return;
    if (i == 0)
    {{
        batch.count.Store(0);
        batch.is_bright = true;
    }}
    workgroup_barrier();
    if (i % 2 == 1)
        batch.rows[batch.count.Add(1)] = u8(i);
    workgroup_barrier();
    Maybe(2);
}}
[entry(task), workgroup(1)] fn Bare() {{ Launch(3); }}

fn Dot(mesh: mesh_output[Plain], x: u32, y: u32)
{{
    mesh.SetCounts(1, 1);
    mesh.SetVertex(0, Plain(Pixel(x, y)));
    mesh.SetIndices(0, 0);
}}
{head("points", 1, 1)}
fn Rows(batch: task_payload[Batch], mesh: mesh_output[Plain], [builtin(workgroup_indices)] at: uvec3)
{{
    Dot(mesh, u32(batch.is_bright), u32(batch.rows[at.x]));
}}
{head("points", 1, 1)} fn Diagonal(mesh: mesh_output[Plain], [builtin(workgroup_indices)] at: uvec3)
{{
    Dot(mesh, at.x, at.x);
}}
[entry(frag)] fn F([builtin(frag_coord)] p: vec4) -> vec4 {{ if (p.x > 2) discard; return vec4(1); }}
"""


@pytest.mark.parametrize(
    ("task", "mesh", "wanted", "lit"),
    [
        ("Compact", "Rows", 0, []),
        ("Compact", "Rows", 1, []),
        ("Compact", "Rows", 2, [[1, 1], [3, 1]]),
        ("Bare", "Diagonal", 0, [[0, 0], [1, 1]]),
    ],
)
def test_tasks_of_one_module_launch_through_helpers_or_not_at_all(task, mesh, wanted, lit):
    code = compiled(COMMON + TASKS, "vulkan1.3")
    stages = {"task": (code, task), "mesh": (code, mesh), "frag": (code, "F")}
    frame = draw(stages, {(0, 0): Buffer(np.uint32([wanted]), "uniform")})
    assert np.argwhere(frame.color[..., 0]).tolist() == lit


def test_a_task_and_a_mesh_have_derivatives():
    source = f"""external {{ res: storage[vec2] }}
    [entry(task), workgroup(4), derivatives(linear)] fn T([builtin(local_invocation_index)] i: u32)
    {{
        res.x = ddy(f32(i) * 3);
        launch_meshes(uvec3(1));
    }}
    {head("points", 1, 1, "2, 2")} [derivatives(quads)]
    fn M(mesh: mesh_output[Plain], [builtin(local_invocation_index)] i: u32)
    {{
        mesh.SetCounts(0, 0);
        res.y = ddx(f32(i) * 5);
    }}"""
    result = Buffer(bytes(8))
    meshed(source, {(0, 0): result})
    assert np.frombuffer(result.data, np.float32).tolist() == [6, 5]


@pytest.mark.parametrize("environment", ["vulkan1.2", "vulkan1.3"])
def test_the_host_sets_the_size_of_a_mesh_workgroup(environment):
    source = f"""[constant_id(0)] option Size: u32 = 1;
    shared columns: array[u32, Size];
    {head("points", 4, 4, "Size")} fn M(mesh: mesh_output[Plain], [builtin(local_invocation_index)] i: u32)
    {{
        columns[i] = i;
        workgroup_barrier();
        mesh.SetCounts(Size, Size);
        mesh.SetVertex(i, Plain(Pixel(columns[Size - 1 - i], i)));
        mesh.SetIndices(i, i);
    }}
    [entry(frag)] fn F() -> vec4 {{ return vec4(1); }}"""
    frame = meshed(source, target_env=environment, specialization={0: np.uint32([3])})
    assert np.argwhere(frame.color[..., 0]).tolist() == [[0, 2], [1, 1], [2, 0]]

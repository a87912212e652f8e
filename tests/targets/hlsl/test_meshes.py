"""Amplification and mesh shaders: DXC validates and links them, and its SPIR-V draws."""

import numpy as np
import pytest

from tests.judges.vulkan import Buffer
from tests.support.vendors import shader_for
from tests.targets.hlsl.running import refusal

HEAD = "entry(mesh), workgroup(3), output(triangles), max_vertices(3), max_primitives(1)"
#: Each workgroup covers one column of four pixels.
COLUMNS = f"""
external {{ given: storage[uvec2, readonly], res: storage[array[u32, 3]] }}
struct Corner {{ [builtin(position)] position: vec4, [location(1)] turn: mat2, [location(3)] tint: vec3 }}
struct Face {{ [builtin(cull_primitive)] is_culled: bool, [location(4)] shade: f32,
    [builtin(primitive_index)] id: i32 }}

fn LaunchIf(count: u32) {{ for n in 1u -> 9u {{ if (n == count) launch_meshes(uvec3(n, 1, 1)); }} }}
[entry(task), workgroup(4)]
fn Choose(shades: task_payload[array[f32, 4]], [builtin(local_invocation_index)] lane: u32)
{{
    shades[lane] = f32(lane + 1) / 8;
    if (given.x == 9) return;
    res[0] = 1;
    LaunchIf(given.x);
    res[1] = 1;
}}

fn Paint(mesh: mesh_output[Corner, Face], lane: u32)
{{
    mesh.vertices[lane].turn[given.y][1] = 0.75;
    mesh.vertices[lane].tint.zx = vec2(1, 0.5);
}}
[{HEAD}]
fn Expand(shades: task_payload[array[f32, 4]], mesh: mesh_output[Corner, Face],
    [builtin(local_invocation_index)] lane: u32, [builtin(workgroup_indices)] group: uvec3)
{{
    if (group.x == 1) {{ mesh.SetCounts(0, 0); return; }}
    mesh.SetCounts(3, 1);
    let corner = vec2(f32(group.x) / 2 - 1 + f32(lane & 1) / 2, f32(lane >> 1) * 99 - 1);
    mesh.SetVertex(lane, Corner(vec4(corner, 0, 1), mat2(0.25), vec3(0)));
    Paint(mesh, lane);
    if (lane == 0)
    {{
        mesh.SetIndices(0, uvec3(0, 1, 2));
        mesh.SetPrimitive(0, Face(false, shades[group.x], 7));
    }}
}}

[entry(frag)]
fn Shade([location(1)] turn: mat2, [location(3)] tint: vec3, [per_primitive, location(4)] shade: f32) -> vec4
{{
    return vec4(turn[1].y, turn[0].x + tint.x - 0.25, tint.z, shade);
}}"""


@pytest.mark.parametrize(("count", "columns", "passed"), [(3, [0, 2], [1, 0]), (0, [], [1, 1]), (9, [], [0, 0])])
def test_a_task_launches_from_a_helper_and_its_meshes_write_parts_of_outputs(count, columns, passed):
    result = Buffer(bytes(12))
    frame = shader_for("dxc", COLUMNS).draw({"given": Buffer(np.uint32([count, 1])), "res": result})
    expected = np.zeros((4, 4, 4))
    for column in columns:
        expected[:, column] = 0.75, 0.5, 1, (column + 1) / 8
    np.testing.assert_allclose(frame.color, expected, atol=0.01)
    assert np.frombuffer(result.data, np.uint32)[:2].tolist() == passed


def mesh(body, outputs="vec4", declarations="", head=HEAD, more=""):
    entry = f"[{head}] fn M(m: mesh_output[{outputs}], {more}) {{ {body} }}"
    return f"external {{ n: storage[u32, readonly] }} {declarations} {entry}"


WRITE = "m.SetVertex(0, vec4(1));"
EVERY_BUILTIN = """
struct V { [builtin(position)] p: vec4, [builtin(clip_distance)] a: array[f32, 5],
    [builtin(cull_distance)] b: array[f32, 1] }
struct P { [builtin(layer)] l: i32, [builtin(viewport_index)] v: u32, [builtin(primitive_shading_rate)] r: u32,
    [builtin(primitive_index)] i: u32, kind: uvec2, other: i32 }
[entry(frag)] fn F([builtin(layer)] l: u32, [builtin(primitive_index)] i: u32,
    [builtin(cull_distance)] b: array[f32, 1],
    [per_primitive, location(1)] other: i32) -> vec4 { return vec4(b[0] + f32(l + i) + f32(other)); }"""
TAKEN = {
    "nothing": mesh(""),
    "no counts": mesh("m.SetCounts(0, 0);"),
    "no position": mesh("m.SetCounts(1, 0); m.vertices[0].uv = vec2(1);", "V", "struct V { uv: vec2 }"),
    "half a position": mesh("m.SetCounts(n, 0); m.vertices[0].xy = vec2(1); m.vertices[0][n] = 2;"),
    "counts in a branch": mesh(f"if (n > 1) m.SetCounts(n, 1); else return; {WRITE}"),
    "counts in a helper": mesh(f"Start(m); {WRITE}", "vec4", "fn Start(m: mesh_output[vec4]) { m.SetCounts(3, 1); }"),
    "builtins": mesh(
        "m.SetCounts(1, 1); m.SetVertex(0, V()); m.vertices[0].a[n] = 1; m.SetPrimitive(0, P());", "V, P", EVERY_BUILTIN
    ),
    "task without a payload": mesh("", "vec4", "[entry(task), workgroup(1)] fn T() { launch_meshes(uvec3(n)); }"),
    "names": mesh("let SetMeshOutputCounts = n; m.SetCounts(SetMeshOutputCounts, 0);"),
    "atomics in a payload": mesh(
        "m.SetCounts(b.first, 0);",
        declarations="struct B { count: atomic[u32], first: u32 } [entry(task), workgroup(8)] fn T(b: task_payload[B])"
        "{ b.first = b.count.Add(1); workgroup_barrier(); launch_meshes(uvec3(n)); }",
        more="b: task_payload[B]",
    ),
}


@pytest.mark.parametrize("name", TAKEN)
def test_dxc_takes_and_links(name):
    shader_for("dxc", TAKEN[name], flip_y=True).validate()


def test_a_payload_of_vectors_and_matrices_is_copied_and_read_in_a_helper():
    source = f"""struct Item {{ at: vec3, on: bvec2, turn: mat3x2 }}
    struct Batch {{ items: array[Item, 2], tint: vec2 }}
    external {{ n: storage[u32, readonly], res: storage[array[vec4, 2]] }}
    let calls = 0u;
    fn Next() -> u32 {{ calls += 1; return calls; }}
    fn Double(inout item: Item) {{ item.at *= 2; }}
    [entry(task), workgroup(1)] fn T(batch: task_payload[Batch])
    {{
        batch = Batch();
        batch.items[n] = Item(vec3(1, 2, 3), bvec2(false, true), mat3x2(1, 2, 3, 4, 5, 6));
        Double(inout batch.items[n]);
        batch.items[n].turn[n + 1].x = 9;
        batch.tint = batch.items[n].turn * vec3(0, 0, 1);
        batch.tint[n] += 1;
        launch_meshes(uvec3(1));
    }}
    fn Read(batch: task_payload[Batch]) -> vec4 {{ return vec4(batch.tint, batch.items[n].turn[n]); }}
    [{HEAD.replace("workgroup(3)", "workgroup(1)")}] fn M(batch: task_payload[Batch], mesh: mesh_output[vec4])
    {{
        mesh.SetCounts(1, 0);
        mesh.SetVertex(0, vec4(1));
        let item = batch.items[Next()];
        res = array(vec4(item.at, f32(item.on.y) + f32(calls)), Read(batch));
    }}
    [entry(frag)] fn F() -> vec4 {{ return vec4(1); }}"""
    result = Buffer(bytes(32))
    shader_for("dxc", source).draw({"n": Buffer(np.uint32([1])), "res": result})
    assert np.frombuffer(result.data, np.float32).tolist() == [2, 4, 6, 2, 9, 7, 3, 4]


def test_a_mesh_stage_that_reads_no_payload_declares_that_of_its_task():
    task = "[entry(task), workgroup(1)] fn T(p: task_payload[mat2]) { p = mat2(1); launch_meshes(uvec3(1)); }"
    shader = shader_for("dxc", mesh("", "vec4", task))
    assert "in payload wrapped_mat2_columns " in shader.text
    shader.validate()


LIMITS = [
    (mesh("", head=HEAD.replace("triangles", "points")), "mesh of points", "output(points)"),
    (mesh("", head=HEAD.replace("vertices(3)", "vertices(257)")), "`max_vertices` past 256", "max_vertices(257)"),
    (mesh("", head=HEAD.replace("workgroup(3)", "workgroup(129)")), "workgroup of 129", "workgroup(129)"),
    (
        mesh("", "V", "struct V { a: array[f32, 8] }", HEAD.replace("vertices(3)", "vertices(256)")),
        "room for a mesh",
        "m",
    ),
    (mesh("", more="p: task_payload[array[u32, 4097]]"), "task payload of more", "p"),
    (mesh("a[n] = 1;", "vec4", "shared a: array[u32, 7169];"), "room for 28,676", "a"),
    (mesh("if (n > 1) m.SetCounts(1, 1); else m.SetCounts(2, 1);"), "`SetCounts` in a loop", "m.SetCounts(2, 1)"),
    (mesh(f"if (n > 1) m.SetCounts(1, 1); if (n > 2) {WRITE}"), "write to a mesh outside", WRITE[:-1]),
    (
        "fn L() -> u32 { launch_meshes(uvec3(1)); return 1; } [entry(task), workgroup(1)] fn T() { L(); }",
        "`launch_meshes` within",
        "launch_meshes(uvec3(1))",
    ),
]


@pytest.mark.parametrize(("source", "subject", "place"), LIMITS, ids=[each[1] for each in LIMITS])
def test_a_limit_is_refused_at_its_place(source, subject, place):
    message, spelling = refusal(source)
    assert message.startswith(f"HLSL has no {subject}")
    assert spelling.rstrip(";") == place

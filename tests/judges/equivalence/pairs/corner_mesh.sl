struct Batch { meshlets: array[u32, 4] }
struct Corner { [builtin(position)] position: vec4, uv: vec2 }
struct Face { meshlet: u32 }

[entry(mesh), workgroup(3), output(triangles), max_vertices(3), max_primitives(1)]
fn main(batch: task_payload[Batch], mesh: mesh_output[Corner, Face], [builtin(local_invocation_index)] lane: u32)
{
    mesh.SetCounts(3, 1);
    mesh.SetVertex(lane, Corner(vec4(f32(lane)), vec2(f32(lane))));
    mesh.SetIndices(0, uvec3(0, 1, 2));
    mesh.SetPrimitive(0, Face(batch.meshlets[1]));
}

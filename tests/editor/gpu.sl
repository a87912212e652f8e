// Pointers, resources, and mesh and ray stages, for the tests of the language server and of the highlighters.

[constant_id(0)] option Lanes: u32 = 32;
const Slots = Lanes * 2;

struct Node { value: u32, next: ptr[Node], visits: atomic[u32] }
struct Box[T] { inner: T }
struct Batch { meshlets: array[u32, 32] }
struct Corner { [builtin(position)] position: vec4, uv: vec2 }
struct Face { [builtin(cull_primitive)] culled: bool, material: u32 }
struct Payload { color: vec3 }

impl Batch { fn First(self) -> u32 { return self.meshlets[0]; } }

[spirv("OpReadClockKHR"), capability("ShaderClockKHR"), extension("SPV_KHR_shader_clock")]
fn DeviceClock(scope: u32) -> uvec2;

shared tile: array[Payload, Slots];

external
{
    first: push_constant[ptr[Node]],
    scene: acceleration_structure,
    record: shader_record[Payload],
    batches: dyn_array[storage[Batch]],
    [coherent] counts: texture2D[u32, readwrite, r32ui],
    [attachment_index(0)] albedo: input_attachment,
    texels: texel_buffer[f32],
    shadows: depth_sampler2D,
}

[export]
fn Sum(boxes: ptr[Box[Batch], readonly]) -> u32
{
    let total = boxes.inner.First() + (boxes + 1).inner.meshlets[0] + batches[0].meshlets[1];
    let node = first;
    while (node != ptr[Node]())
    {
        total += node.value + node[1].next.value + node.visits.Add(1);
        node = node.next;
    }
    return total + ptr[Node](u64(node) + 64).value;
}

[entry(task), workgroup(Lanes)]
fn Cull(batch: task_payload[Batch], [builtin(local_invocation_index)] lane: u32)
{
    [precise] let shade = workgroup_uniform_load(tile[0]).color.x;
    batch.meshlets[lane] = u32(shade);
    launch_meshes(uvec3(32, 1, 1));
}

[entry(mesh), workgroup(3), output(triangles), max_vertices(3), max_primitives(1)]
fn Expand(batch: task_payload[Batch], mesh: mesh_output[Corner, Face], [builtin(local_invocation_index)] lane: u32)
{
    mesh.SetCounts(3, 1);
    mesh.vertices[lane].uv = vec2(0);
    mesh.primitives[0].material = batch.First();
    mesh.SetIndices(0, uvec3(0, 1, 2));
}

[entry(ray_gen)]
fn Camera([builtin(launch_indices)] pixel: uvec3, [builtin("SMIDNV")] core: u32)
{
    let payload = record;
    payload.color.x = f32(DeviceClock(1).x + core);
    scene.Trace(vec3(pixel), vec3(0, 0, 1), 0.001, 1000, inout payload, flags: ray_flags.Opaque, miss_index: 0);
}

[entry(closest_hit)]
fn Surface(inout payload: Payload, [hit_attribute] weights: vec2, [builtin(hit_distance)] t: f32)
{
    let query = scene.Query(vec3(weights, t), vec3(0, 1, 0), 0.001, 1000);
    while (query.Proceed()) { }
    payload.color = record.color * (query.HasHit() ? 0.2 : 1);
}

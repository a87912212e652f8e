[layout(scalar)] struct Vertex { position: vec3, color: vec3 }

external { scene: acceleration_structure, address: shader_record[u64] }

[entry(closest_hit)]
fn main(
    inout color: vec3,
    [hit_attribute] weights: vec2,
    [builtin(primitive_index)] primitive: i32,
    [builtin(world_ray_direction)] direction: vec3,
    [builtin(hit_distance)] t: f32
)
{
    let vertex = ptr[Vertex](address)[primitive];
    let isShadowed = true;
    scene.Trace(vertex.position, direction, 0.1, 9, inout isShadowed);
    color = isShadowed ? vec3(weights, t) : vertex.color;
}

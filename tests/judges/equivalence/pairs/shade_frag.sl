[constant_id(3)] option Gain: f32 = 1.5;

struct Surface { normal: vec3, [location(2)] uv: vec2, [location(3)] layer: i32 }
struct Targets { color: vec4, [location(2)] id: u32, [builtin(frag_depth)] depth: f32 }
struct Light { direction: vec3, bias: f32, turn: mat3 }
struct Push { [offset(16)] tint: vec4 }

external
{
    [set(1), binding(2)] light: uniform[Light],
    albedo: sampler2D_array,
    sky: sampler_cube,
    shadow: depth_sampler2D,
    push: push_constant[Push],
}

[entry(frag)]
fn main(surface: Surface, [builtin(frag_coord)] at: vec4, [builtin(front_facing)] front: bool) -> Targets
{
    let lit = dot(light.turn * surface.normal, light.direction) * shadow.SampleDepthComp(surface.uv, light.bias);
    let color = albedo.Sample(vec3(surface.uv, f32(surface.layer))) * lit * Gain
        + sky.Sample(surface.normal) * push.tint;
    if (at.y < 1)
        discard;
    return Targets(color, u32(at.x) + 2, front ? 0.25 : 0.5);
}

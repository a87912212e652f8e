struct Material { shine: f32 }
struct Uniforms { material: Material, tint: vec3 }

external { material_glow: sampler2D, material_diffuse: sampler2D, [binding(7)] uniforms: uniform[Uniforms] }

[entry(frag)]
fn main(detail: vec2, [location(4)] uv: vec2) -> vec4
{
    return material_diffuse.Sample(uv) * uniforms.material.shine
        - material_glow.Sample(detail) * vec4(uniforms.tint, 1);
}

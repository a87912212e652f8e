// A matt, textured surface.

import Game.Scene;
import DepthPass from Game.Scene;

option HasTexture: bool = true;

/// Cuts holes where the texture is clear.
[requires(HasTexture)]
option AlphaTest: bool = false;

struct Material
{
    tint: vec4 = vec4(1),
    alphaCutoff: f32 = 0.5,
}

external
{
    model: push_constant[mat4],
    [set(1), binding(0)] material: uniform[Material],
    [set(1), binding(1), cond(HasTexture)] albedoMap: sampler2D,
}

struct Vertex
{
    position: vec3,
    normal: vec3,
    uv: vec2,
}

struct Varyings
{
    [builtin(position)] clip: vec4,
    world: vec3,
    normal: vec3,
    uv: vec2,
}

[entry(vert)]
fn VertexMain(vertex: Vertex) -> Varyings
{
    let world = (model * vec4(vertex.position, 1)).xyz;
    return Varyings(Scene.Project(world), world, mat3(model) * vertex.normal, vertex.uv);
}

[entry(frag)]
fn FragmentMain(input: Varyings) -> vec4
{
    let albedo = material.tint;
    const if (HasTexture)
    {
        albedo *= albedoMap.Sample(input.uv);
    }
    if (AlphaTest && albedo.a < material.alphaCutoff)
        discard;
    if (DepthPass)
        return vec4(0);
    return vec4(Scene.Shade(albedo.rgb, input.world, normalize(input.normal)), albedo.a);
}

// An island from no data at all: a grid of patches, tessellated by their size on screen and raised by noise.
// Draw `4 * Patches * Patches` vertices, as patches of 4, with no vertex buffer.

import Std.Color;
import Pi from Std.Math;
import Std.Noise;

/// Along each side.
option Patches: u32 = 16;

struct Camera
{
    viewProjection: mat4,
    position: vec3,
    resolution: vec2,
}

struct Terrain
{
    halfSize: f32 = 0.85,
    height: f32 = 0.42,
    /// How long an edge of a triangle should be on screen.
    edgePixels: f32 = 3,
    toSun: vec3 = normalize(vec3(-0.7, 0.55, 0.45)),
}

external
{
    camera: uniform[Camera],
    terrain: uniform[Terrain],
}

/// From about -0.3 on the sea bed to 1 on a peak.
fn Elevation(ground: vec2, octaves: u32) -> f32
{
    let p = ground / terrain.halfSize;
    let ridges = 1 - 2 * abs(Noise.Fbm2D[Noise.Simplex](p * 0.9 + 3.1, octaves, 0.42));
    let island = smoothstep(0, 1, 1 - length(p));
    return island * (0.8 + 0.45 * ridges)
        + 0.1 * Noise.Fbm2D[Noise.Gradient](p * 3, octaves, 0.5) * sqrt(island)
        - 0.16;
}

fn Surface(ground: vec2, octaves: u32) -> vec3
{
    return vec3(ground.x, max(Elevation(ground, octaves), 0) * terrain.height, ground.y);
}

struct Corner
{
    ground: vec2,
}

[entry(vert)]
fn Vertex([builtin(vertex_index)] index: u32) -> Corner
{
    let patch = index / 4;
    let corner = uvec2(patch % Patches, patch / Patches) + ((index >> uvec2(0, 1)) & 1);
    return Corner((vec2(corner) * 2 / f32(Patches) - 1) * terrain.halfSize);
}

struct Control
{
    ground: vec2,
    [builtin(tess_level_outer)] outer: array[f32, 4],
    [builtin(tess_level_inner)] inner: array[f32, 2],
}

/// Depends on the edge alone, so that the two patches which share it agree and leave no crack.
fn Level(a: Corner, b: Corner) -> f32
{
    let middle = Surface((a.ground + b.ground) / 2, 2);
    let focal = length(transpose(camera.viewProjection)[1].xyz) * camera.resolution.y / 2;
    return clamp(focal * distance(a.ground, b.ground) / distance(middle, camera.position) / terrain.edgePixels, 1, 64);
}

[entry(tess_control), output_vertices(4)]
fn Hull(c: array[Corner, 4], [builtin(invocation_index)] i: u32) -> Control
{
    let outer = array(Level(c[0], c[2]), Level(c[0], c[1]), Level(c[1], c[3]), Level(c[2], c[3]));
    return Control(c[i].ground, outer, array(max(outer[1], outer[3]), max(outer[0], outer[2])));
}

struct Varyings
{
    [builtin(position)] clip: vec4,
    ground: vec2,
}

[entry(tess_eval), domain(quads), spacing(fractional_odd), winding(ccw)]
fn Domain(points: array[Control, 4], [builtin(tess_coord)] at: vec3) -> Varyings
{
    let ground = lerp(points[0].ground, points[3].ground, at.xy);
    return Varyings(camera.viewProjection * vec4(Surface(ground, 5), 1), ground);
}

/// How much of the sun a point sees over the ridges between them.
fn Sunlit(point: vec3) -> f32
{
    let seen = 1.0;
    for i in 1 -> 9
    {
        let travelled = 0.06 * terrain.halfSize * f32(i);
        let along = point + terrain.toSun * travelled;
        seen = min(seen, 0.6 + 5 * (along.y - Surface(along.xz, 3).y) / travelled);
    }
    return smoothstep(0, 1, seen);
}

[entry(frag)]
fn Fragment(input: Varyings) -> vec4
{
    let elevation = Elevation(input.ground, 7);
    let point = Surface(input.ground, 7);
    let nudge = vec2(0.003 * terrain.halfSize, 0);
    let normal = normalize(
        cross(Surface(input.ground + nudge.yx, 7) - point, Surface(input.ground + nudge, 7) - point)
    );

    let sea = lerp(vec3(0.01, 0.08, 0.2), vec3(0.08, 0.5, 0.5), smoothstep(-0.17, 0, elevation));
    let land = lerp(vec3(0.75, 0.62, 0.4), vec3(0.08, 0.2, 0.04), smoothstep(0.015, 0.06, elevation));
    land = lerp(land, vec3(0.24, 0.2, 0.18), smoothstep(-0.6, -0.35, 0.7 * elevation - normal.y));
    land = lerp(land, vec3(0.9), smoothstep(0.88, 0.96, elevation + 0.4 * normal.y));
    let albedo = lerp(sea, land, smoothstep(-0.008, 0, elevation));

    let sun = vec3(4, 3.4, 2.7) * saturate(dot(normal, terrain.toSun)) * Sunlit(point);
    let sky = vec3(0.6, 0.85, 1.3) * (0.5 + 0.5 * normal.y);
    return vec4(Color.LinearToSrgb(Color.ToneMapAces(albedo * (sun + sky) / Pi)), 1);
}

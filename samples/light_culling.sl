// Tiled light culling: a workgroup for each tile of the screen lists the lights that can reach what the tile shows.
//
//     shc test samples/light_culling.sl

import Std.Depth;

const TileSize = 16u;
option LightsPerTile: u32 = 63;

/// In view space.
struct Sphere
{
    center: vec3,
    radius: f32,
}

struct Box
{
    low: vec3,
    high: vec3,
}

struct Tile
{
    count: u32,
    /// Indices of `lights`, in no particular order.
    lights: array[u32, LightsPerTile],
}

external
{
    inverseProjection: uniform[mat4],
    depthBuffer: sampled2D,
    lights: storage[dyn_array[Sphere], readonly],
    /// Row by row.
    tiles: storage[dyn_array[Tile]],
}

// Depths are never negative, so their bits are in the same order as their values.
shared leastDepth: atomic[u32];
shared greatestDepth: atomic[u32];
shared found: atomic[u32];

/// The box in view space around a box of `uv` and depth.
fn Unproject(screen: Box, fromClip: mat4) -> Box
{
    let box = Box(vec3(f32.Max), vec3(f32.Min));
    for i in 0u -> 8
    {
        let corner = select((i & uvec3(1, 2, 4)) != 0, screen.high, screen.low);
        let point = Depth.Reconstruct(corner.xy, corner.z, fromClip);
        box = Box(min(box.low, point), max(box.high, point));
    }
    return box;
}

fn Touches(sphere: Sphere, box: Box) -> bool
{
    return distance(sphere.center, clamp(sphere.center, box.low, box.high)) <= sphere.radius;
}

[entry(comp), workgroup(TileSize, TileSize)]
fn Cull(
    [builtin(global_invocation_indices)] pixel: uvec3,
    [builtin(workgroup_indices)] tile: uvec3,
    [builtin(workgroup_count)] grid: uvec3,
    [builtin(local_invocation_index)] lane: u32
)
{
    if (lane == 0)
    {
        leastDepth.Store(u32.Max);
        greatestDepth.Store(0);
        found.Store(0);
    }
    workgroup_barrier();

    let size = depthBuffer.Size();
    let depth = bitcast[u32](depthBuffer.Fetch(min(pixel.xy, size - 1), 0).r);
    leastDepth.Min(depth);
    greatestDepth.Max(depth);
    workgroup_barrier();

    let low = vec3(vec2(tile.xy * TileSize) / vec2(size), bitcast[f32](leastDepth.Load()));
    let high = vec3(min(vec2((tile.xy + 1) * TileSize) / vec2(size), 1), bitcast[f32](greatestDepth.Load()));
    let bounds = Unproject(Box(low, high), inverseProjection);
    let index = tile.y * grid.x + tile.x;
    for light in lane -> lights.Size() : TileSize * TileSize
    {
        if (!Touches(lights[light], bounds))
            continue;
        let slot = found.Add(1);
        if (slot < LightsPerTile)
            tiles[index].lights[slot] = light;
    }
    workgroup_barrier();

    if (lane == 0)
        tiles[index].count = min(found.Load(), LightsPerTile);
}

[test]
fn SphereMustReachTheCorner()
{
    let box = Box(vec3(-1), vec3(1));
    assert(Touches(Sphere(vec3(4, 5, 0), 5.1), box));
    assert(!Touches(Sphere(vec3(4, 5, 0), 4.9), box));
}

[test]
fn ScreenSpansClipSpace()
{
    assert_eq(Unproject(Box(vec3(0), vec3(1)), mat4(1)), Box(vec3(-1, -1, 0), vec3(1)));
}

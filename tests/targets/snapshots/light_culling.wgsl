struct Sphere {
    center: vec3f,
    radius: f32,
}

struct Tile {
    count: u32,
    lights: array<u32, 63>,
}

struct Box {
    low: vec3f,
    high: vec3f,
}

@group(0) @binding(0) var<uniform> inverseProjection: mat4x4f;
@group(0) @binding(1) var depthBuffer: texture_2d<f32>;
@group(0) @binding(2) var<storage, read> lights: array<Sphere>;
@group(0) @binding(3) var<storage, read_write> tiles: array<Tile>;
var<workgroup> leastDepth: atomic<u32>;
var<workgroup> greatestDepth: atomic<u32>;
var<workgroup> found: atomic<u32>;

fn Reconstruct(uv: vec2f, depth: f32, fromClip: mat4x4f) -> vec3f {
    let point = fromClip * vec4f(uv * 2.0 - 1.0, depth, 1.0);
    return point.xyz / point.w;
}

fn Unproject(screen: Box, fromClip: mat4x4f) -> Box {
    var box = Box(vec3f(3.402823466e38), vec3f(-3.402823466e38));
    for (var i = 0u; i < 8u; i++) {
        let corner = select(screen.low, screen.high, (vec3u(i) & vec3u(1u, 2u, 4u)) != vec3u(0u));
        let point = Reconstruct(corner.xy, corner.z, fromClip);
        box = Box(min(box.low, point), max(box.high, point));
    }
    return box;
}

fn Touches(sphere: Sphere, box: Box) -> bool {
    return distance(sphere.center, clamp(sphere.center, box.low, box.high)) <= sphere.radius;
}

@compute @workgroup_size(16, 16, 1)
fn Cull(@builtin(global_invocation_id) pixel: vec3u, @builtin(workgroup_id) tile: vec3u,
    @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) lane: u32) {
    let pixel_1 = pixel;
    let tile_1 = tile;
    let grid_1 = grid;
    let lane_1 = lane;
    if (lane_1 == 0u) {
        atomicStore(&leastDepth, 0xFFFFFFFFu);
        atomicStore(&greatestDepth, 0u);
        atomicStore(&found, 0u);
    }
    workgroupBarrier();
    let size = textureDimensions(depthBuffer, 0);
    let depth = bitcast<u32>(textureLoad(depthBuffer, vec2i(min(pixel_1.xy, size - 1u)), 0).x);
    atomicMin(&leastDepth, depth);
    atomicMax(&greatestDepth, depth);
    workgroupBarrier();
    let low = vec3f(vec2f(tile_1.xy * 16u) / vec2f(size), bitcast<f32>(atomicLoad(&leastDepth)));
    let high = vec3f(min(vec2f((tile_1.xy + 1u) * 16u) / vec2f(size), vec2f(1.0)),
        bitcast<f32>(atomicLoad(&greatestDepth)));
    let bounds = Unproject(Box(low, high), inverseProjection);
    let index = tile_1.y * grid_1.x + tile_1.x;
    var light = lane_1;
    let end = arrayLength(&lights);
    for (; light < end; light += 256u) {
        if (!Touches(lights[light], bounds)) {
            continue;
        }
        let slot = atomicAdd(&found, 1u);
        if (slot < 63u) {
            tiles[index].lights[slot] = light;
        }
    }
    workgroupBarrier();
    if (lane_1 == 0u) {
        tiles[index].count = min(atomicLoad(&found), 63u);
    }
}

// Meshlets, culled twice. The task stage drops those that are out of view or face away, and the mesh stage drops
// triangles that face away or fall between the pixels. Nothing is bound: the push constant points to all the data.
// Launch a task workgroup for every `BatchSize` meshlets, with a depth test and back faces culled.

import Std.Color;
import Std.Culling;
import Std.Normal;
import Std.Workgroup;

/// Turning this off changes the time that a frame takes, and no pixel.
option Cull: bool = true;

const BatchSize = 32u;
const MaxVertices = 64u;
const MaxTriangles = 124u;

struct Vertex
{
    position: vec3,
    /// From `Normal.Pack`.
    normal: u32,
}

struct Meshlet
{
    /// The sphere around its vertices.
    center: vec3,
    radius: f32,
    /// The cone around the normals of its triangles, as `Culling.ConeFacesAway` takes it.
    coneAxis: vec3,
    coneCutoff: f32,
    /// Where its part of `Model.vertexIndices` starts.
    firstVertex: u32,
    /// Where its part of `Model.corners` starts.
    firstCorner: u32,
    vertexCount: u8,
    triangleCount: u8,
}

struct Model
{
    meshlets: ptr[Meshlet, readonly],
    vertices: ptr[Vertex, readonly],
    /// Indices of `vertices`, which neighbouring meshlets share.
    vertexIndices: ptr[u32, readonly],
    /// Three for each triangle, counted among the vertices of its meshlet.
    corners: ptr[u8, readonly],
    meshletCount: u32,
}

/// How many were left after culling.
struct Statistics
{
    meshlets: atomic[u32],
    triangles: atomic[u32],
}

/// `eye` and `toLight` are in the model's own space, so that its bounds need no transform.
struct Draw
{
    toClip: mat4,
    eye: vec3,
    toLight: vec3,
    resolution: vec2,
    model: ptr[Model, readonly],
    /// May be null.
    statistics: ptr[Statistics],
}

external
{
    draw: push_constant[Draw],
}

/// The meshlets that a task workgroup has kept.
struct Batch
{
    meshlets: array[u32, BatchSize],
}

fn IsHidden(meshlet: Meshlet) -> bool
{
    return Culling.Frustum.FromMatrix(draw.toClip).ExcludesSphere(meshlet.center, meshlet.radius)
        || Culling.ConeFacesAway(meshlet.center, meshlet.radius, meshlet.coneAxis, meshlet.coneCutoff, draw.eye);
}

[entry(task), workgroup(BatchSize)]
fn Select(
    batch: task_payload[Batch],
    [builtin(global_invocation_indices)] id: uvec3,
    [builtin(local_invocation_index)] lane: u32
)
{
    let keep = id.x < draw.model.meshletCount && !(Cull && IsHidden(draw.model.meshlets[id.x]));

    // A scan, unlike an atomic counter, keeps the meshlets in order, so that equal depths never flicker.
    let kept = Workgroup.PrefixSum(u32(keep), lane, BatchSize);
    if (keep)
        batch.meshlets[kept.exclusive] = id.x;
    if (lane == 0 && draw.statistics != ptr[Statistics]())
        draw.statistics.meshlets.Add(kept.total);
    launch_meshes(uvec3(kept.total, 1, 1));
}

struct Varyings
{
    [builtin(position)] position: vec4,
    normal: vec3,
}

struct Face
{
    [builtin(cull_primitive)] isCulled: bool,
    meshlet: u32,
}

// Outputs cannot be read, so the triangles find their corners here.
shared positions: array[vec4, MaxVertices];

fn DrawsNothing(a: vec4, b: vec4, c: vec4) -> bool
{
    return Culling.TriangleFacesAway(a, b, c) || Culling.TriangleMissesPixels(a, b, c, draw.resolution);
}

[entry(mesh), workgroup(MaxVertices), output(triangles), max_vertices(MaxVertices), max_primitives(MaxTriangles)]
fn Expand(
    batch: task_payload[Batch],
    mesh: mesh_output[Varyings, Face],
    [builtin(workgroup_indices)] group: uvec3,
    [builtin(local_invocation_index)] lane: u32
)
{
    let model = draw.model;
    let index = batch.meshlets[group.x];
    let meshlet = model.meshlets[index];
    mesh.SetCounts(u32(meshlet.vertexCount), u32(meshlet.triangleCount));

    if (lane < u32(meshlet.vertexCount))
    {
        let vertex = model.vertices[model.vertexIndices[meshlet.firstVertex + lane]];
        let position = draw.toClip * vec4(vertex.position, 1);
        positions[lane] = position;
        mesh.SetVertex(lane, Varyings(position, Normal.Unpack(vertex.normal)));
    }
    workgroup_barrier();

    for triangle in lane -> u32(meshlet.triangleCount) : MaxVertices
    {
        let bytes = model.corners + meshlet.firstCorner + 3 * triangle;
        let corners = uvec3(u32(bytes[0]), u32(bytes[1]), u32(bytes[2]));
        mesh.SetIndices(triangle, corners);
        let isCulled = Cull && DrawsNothing(positions[corners.x], positions[corners.y], positions[corners.z]);
        mesh.SetPrimitive(triangle, Face(isCulled, index));
        if (!isCulled && draw.statistics != ptr[Statistics]())
            draw.statistics.triangles.Add(1);
    }
}

/// Gives each meshlet a hue of its own.
[entry(frag)]
fn Shade(normal: vec3, [per_primitive] meshlet: u32) -> vec4
{
    let light = 0.2 + 0.8 * saturate(dot(normalize(normal), draw.toLight));
    return vec4(Color.HsvToRgb(vec3(f32(meshlet) * 0.618, 0.6, light)), 1);
}

import numpy as np

import shaderlang
from tests.judges.vulkan import Buffer, Instance, Scene, Triangles, dispatch

SOURCE = """
import Std.Random;
import Std.Rays;
struct Shape { corners: mat3, toWorld: mat4x3, hits: array[atomic[u32], 3] }
external { scene: acceleration_structure, shapes: storage[dyn_array[Shape]] }

fn Hits(origin: vec3, direction: vec3, instance: u32) -> u32
{
    let query = scene.Query(origin, direction, 0, 1e30, flags: ray_flags.NoOpaque);
    let hits = 0u;
    while (query.Proceed())
        hits += u32(query.CandidateInstanceIndex() == instance);
    return hits;
}

[entry(comp), workgroup(256)]
fn Main([builtin(workgroup_indices)] group: uvec3, [builtin(local_invocation_index)] lane: u32)
{
    let corners = shapes[group.x].corners;
    let toWorld = shapes[group.x].toWorld;
    let u = toWorld * vec4(corners[1] - corners[0], 0);
    let v = toWorld * vec4(corners[2] - corners[0], 0);
    let normal = normalize(cross(u, v));
    let extent = max(length(u), length(v));

    let random = Random.Pcg.New(lane);
    let weights = 0.2 + 0.2 * random.Next2D();
    let point = toWorld * vec4(corners * vec3(1 - weights.x - weights.y, weights), 1);
    let direction = Random.OnSphere(random.Next2D());
    let side = normal * sign(dot(normal, direction));
    let origin = Rays.OffsetOrigin(point, normal, direction, extent);
    shapes[group.x].hits[0].Add(Hits(point, direction, group.x));
    shapes[group.x].hits[1].Add(Hits(origin, direction, group.x));
    shapes[group.x].hits[2].Add(Hits(origin, -side, group.x));
}
"""
SHAPE = np.dtype([("corners", "(3,4)f4"), ("to_world", "(4,4)f4"), ("hits", "4u4")])


def test_an_offset_ray_leaves_its_triangle_at_any_scale():
    random = np.random.default_rng(3)
    places = [(size, size * away) for size in (1e-3, 1, 1e4) for away in (0, 1, 30, 1000) for _ in range(3)]
    shapes, instances = np.zeros(len(places), SHAPE), []
    for shape, (size, distance) in zip(shapes, places):
        turns = np.linalg.qr(random.normal(size=(2, 3, 3))).Q
        corners = (np.eye(3) - 1 / 3) @ turns[0] * size
        transform = np.column_stack([turns[1] * 1.7, random.normal(size=3) * distance])
        shape["corners"][:, :3], shape["to_world"][:, :3] = corners, transform.T
        instances.append(Instance(Triangles(corners), transform))
    buffer = Buffer(shapes.tobytes())
    code = shaderlang.compile_source(SOURCE).code
    dispatch(code, "Main", {(0, 0): Scene(instances), (0, 1): buffer}, (len(places), 1, 1))

    unmoved, onwards, backwards, _ = np.frombuffer(buffer.data, SHAPE)["hits"].T
    assert unmoved.sum() > 256 * len(places) / 4
    assert not onwards.any()
    assert (backwards == 256).all()

"""The passes of `Std.Surface` draw what a ray caster sees, with buffers that the Python bindings derived."""

import functools

import numpy as np
import pytest

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Attribute, Buffer, Depth, Image, Sampler, Target, VertexBuffer, draw
from tests.reflect import hosts
from tests.stdlib.ray_casting import Eye, cast, moved, reflected, turned, unit
from tests.support.targets import TEXT_TARGETS, Shader

SIZE = 24
MESHES = ["Static", "Skinned", "Instanced"]
MATERIALS = """
import * from Std.Surface;
import FromMap from Std.Normal;

option Surface = Tiles;

struct Maps { albedo: sampler2D, normal: sampler2D }
external { [set(1)] maps: block[Maps] }

struct Tiles { }
impl Material for Tiles
{
    fn Describe(point: Point) -> Look
    {
        let albedo = maps.albedo.Sample(point.uv).rgb;
        return Look(albedo: albedo, metallic: 0.25, roughness: 0.6, emission: vec3(0, 0, 0.125));
    }
}

struct Fence { }
impl Material for Fence
{
    const IsTwoSided = true;
    const AlphaCutoff = 0.5;
    fn Displace(point: Point) -> Point { point.position.y += view.time; return point; }
    fn Describe(point: Point) -> Look { let look = Tiles.Describe(point); look.alpha = point.uv.x; return look; }
    fn Normal(point: Point) -> vec3 { return point.FromTangentSpace(FromMap(maps.normal.Sample(point.uv).rgb, 1)); }
}
"""

RANDOM = np.random.default_rng(14)


def near_identity():
    return np.eye(4) + np.vstack([RANDOM.uniform(-0.25, 0.25, (3, 4)), np.zeros(4)])


EYE, TIME, TO_LIGHT = Eye(np.array([1.0, 2, 7]), 0.8), 0.5, unit(np.array([1.0, 2, 3]))
MODEL, INSTANCE, JOINTS = near_identity(), near_identity(), np.array([near_identity() for _ in range(256)])
POSITIONS = np.array([[-2.5, -2, 0], [2.5, -2, 0.5], [0, 2.5, 0]])
NORMALS = unit(np.array([[-0.3, 0, 1], [0.3, 0, 1], [0, 0.3, 1]]))
UVS = np.array([[0.0, 0], [1, 0], [0.5, 1]])
NAMED, WEIGHTS = RANDOM.integers(0, 256, (3, 4)), RANDOM.dirichlet(np.ones(4), 3)
ALBEDO, BUMP = np.array([0.8, 0.4, 0.2]), unit(np.array([0.3, -0.2, 1]))


@functools.cache
def compiled(material, mesh):
    shader = shaderlang.compile_source(MATERIALS, options={"Surface": material, "Mesh": mesh})
    assert not shader.warnings
    spirv.validate(shader.code)
    return shader


@functools.cache
def derived():
    bindings = hosts.load_python(hosts.bindings("python", MATERIALS))
    camera, model, sun = (np.zeros((), each) for each in (bindings.Camera, bindings.model_Buffer, bindings.Sun))
    view = np.eye(4)
    view[:3] = np.c_[EYE.axes, -EYE.axes @ EYE.position]
    focal, k = 1 / np.tan(EYE.angle / 2), EYE.far / (EYE.near - EYE.far)
    projection = np.array([[focal, 0, 0, 0], [0, -focal, 0, 0], [0, 0, k, k * EYE.near], [0, 0, -1, 0]])
    camera["view"], camera["projection"], camera["time"], model["value"] = view.T, projection.T, TIME, MODEL.T
    # The shadow map holds the world from x = -8 to 8, all at a depth of a half.
    sun["toShadow"] = np.array([[1 / 8, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0.5], [0, 0, 0, 1]]).T
    sun["toLight"], sun["color"], sun["ambient"] = TO_LIGHT, (3, 2, 1), 0.1
    return [each.tobytes() for each in (bindings.view_derive(camera), sun, bindings.placement_derive(model))]


def drawn(material, mesh, name, order=(0, 1, 2)):
    shader, (view, sun, placement), order = compiled(material, mesh), derived(), list(order)
    entries = {each["stage"]: each for each in shader.reflection["entry_points"] if each["pipeline"] == name}
    skin = np.zeros(3, [("joints", "u2", 4), ("weights", "f4", 4)])
    skin["joints"], skin["weights"] = NAMED, WEIGHTS
    streams = {
        "vertex": np.float32(np.c_[POSITIONS, NORMALS, [[1, 0, 0, 1]] * 3, UVS])[order],
        "skin": skin[order],
        "instance": np.float32(INSTANCE.T).copy(),
    }
    formats = {"float32x2": "r32g32", "float32x3": "r32g32b32", "float32x4": "r32g32b32a32"}
    formats = {key: f"{value}_sfloat" for key, value in formats.items()} | {"uint16x4": "r16g16b16a16_uint"}
    buffers = [
        VertexBuffer(
            streams[each["name"]].tobytes(),
            each["stride"],
            [Attribute(one["location"], one["offset"], formats[one["format"]]) for one in each["attributes"]],
            each["rate"],
        )
        for each in entries["vert"]["vertex_buffers"]
    ]
    shadow_map = np.float32(np.arange(256) >= 128).reshape(1, 256, 1)
    resources = {
        (0, 0): Buffer(view, "uniform"),
        (0, 1): Buffer(sun, "uniform"),
        (0, 2): Image(shadow_map, format="depth32f", sampler=Sampler(compare="less_or_equal")),
        (1, 0): Image(np.float32([[[*ALBEDO, 1]]])),
        (1, 1): Image(np.float32([[[*BUMP / 2 + 0.5, 1]]])),
        (2, 0): Buffer(np.float32(JOINTS.transpose(0, 2, 1)).tobytes(), "uniform"),
    }
    return draw(
        {stage: (shader.code, each["name"]) for stage, each in entries.items()},
        resources,
        size=(SIZE, SIZE),
        push=placement,
        vertex_buffers=buffers,
        cull=entries["vert"]["cull"],
        targets={each["location"]: Target() for each in entries.get("frag", {}).get("outputs", [])},
        depth=Depth(test=entries["vert"]["depth_test"]),
    )


class Seen:
    """What the ray through each pixel finds. Rays that graze an edge are neither `inside` nor `outside`."""

    def __init__(self, material, mesh, side=1):
        own = {
            "Static": [np.eye(4)] * 3,
            "Instanced": [INSTANCE] * 3,
            "Skinned": np.einsum("vj,vjab->vab", WEIGHTS, JOINTS[NAMED]),
        }
        matrices = MODEL @ np.array(own[mesh])
        corners = np.array(list(map(moved, matrices, POSITIONS)))
        corners[:, 1] += TIME * (material == "Fence")
        ahead, weights = cast(EYE.position, EYE.rays(SIZE), corners)
        self.depth, self.position = EYE.depth(ahead), weights @ corners
        self.normal = side * unit(weights @ np.array(list(map(turned, matrices, NORMALS))))
        margin, self.alpha = weights.min(-1), np.ones((SIZE, SIZE))
        if material == "Fence":
            self.alpha = (weights @ UVS)[..., 0]
            margin = np.minimum(margin, self.alpha - 0.5)
            bitangent = unit(np.cross(self.normal, weights @ matrices[:, :3, 0]))
            self.normal = BUMP[0] * np.cross(bitangent, self.normal) + BUMP[1] * bitangent + BUMP[2] * self.normal
        self.inside, self.outside = margin > 0.01, margin < -0.01
        assert self.inside.sum() > 30

    def check(self, actual, inside, outside=0, where=True):
        inside = np.broadcast_to(inside, actual.shape)
        np.testing.assert_allclose(actual[self.inside & where], inside[self.inside & where], atol=2e-3)
        np.testing.assert_array_equal(actual[self.outside], outside)


CASES = pytest.mark.parametrize(("material", "mesh"), [*(("Tiles", mesh) for mesh in MESHES), ("Fence", "Skinned")])


@CASES
def test_forward_is_lit_and_shadowed(material, mesh):
    seen = Seen(material, mesh)
    x = seen.position[..., :1]
    direct = reflected(ALBEDO, 0.25, 0.6, seen.normal, unit(EYE.position - seen.position), TO_LIGHT) * (3, 2, 1)
    color = direct * (x > 0) + ALBEDO * 0.1 + (0, 0, 0.125)
    seen.check(drawn(material, mesh, "Forward").color, np.dstack([color, seen.alpha]), where=abs(x[..., 0]) > 0.13)


def check_g_buffer(frame, seen):
    seen.check(frame.targets[0], [*ALBEDO, 0.25])
    seen.check(frame.targets[2], [0, 0, 0.125, 0])
    seen.check(frame.targets[1][..., 2], 0.6)
    flat = seen.normal[..., :2] / abs(seen.normal).sum(-1, keepdims=True)
    folded = np.where(seen.normal[..., 2:] < 0, (1 - abs(flat[..., ::-1])) * np.sign(flat), flat)
    seen.check(frame.targets[1][..., :2], folded / 2 + 0.5, where=abs(flat).min(-1) > 1e-3)


@CASES
def test_the_g_buffer_has_the_look_and_the_normal(material, mesh):
    check_g_buffer(drawn(material, mesh, "GBuffer"), Seen(material, mesh))


@CASES
def test_depth_is_the_same_in_every_pass(material, mesh):
    seen, depth = Seen(material, mesh), drawn(material, mesh, "Depth").depth
    seen.check(depth, seen.depth, 1)
    for name in ("Shadow", "Forward"):
        np.testing.assert_array_equal(drawn(material, mesh, name).depth, depth)


def test_only_a_two_sided_material_shows_its_back_and_with_the_normal_turned():
    assert (drawn("Tiles", "Static", "Depth", (0, 2, 1)).depth == 1).all()
    check_g_buffer(drawn("Fence", "Static", "GBuffer", (0, 2, 1)), Seen("Fence", "Static", side=-1))


def entry_points(material, mesh="Static"):
    return {each["name"]: each for each in compiled(material, mesh).reflection["entry_points"]}


def used(things):
    return [each["name"] for each in things if each["used"]]


def test_only_the_shadow_pass_has_a_bias():
    assert [name for name, each in entry_points("Tiles").items() if "depth_bias" in each] == ["Shadow_vert"]


@pytest.mark.parametrize("name", ["Depth", "Shadow"])
def test_a_depth_pass_reads_only_what_decides_depth(name):
    opaque, cut = entry_points("Tiles"), entry_points("Fence")
    assert f"{name}_frag" not in opaque
    assert (used(opaque[f"{name}_vert"]["inputs"]), opaque[f"{name}_vert"]["outputs"]) == (["position"], [])
    assert used(cut[f"{name}_vert"]["inputs"]) == ["position", "uv"]
    assert used(cut[f"{name}_vert"]["outputs"]) == used(cut[f"{name}_frag"]["inputs"]) == ["point_uv"]
    text = shaderlang.compile_source(MATERIALS, options={"Surface": "Fence"}, target="wgsl", entry=f"{name}_frag").code
    assert "discard" in text and "textureSample" not in text


@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_every_target_takes_the_passes(target):
    Shader(MATERIALS, target, {"Surface": "Fence", "Mesh": "Skinned"}).validate()

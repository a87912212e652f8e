"""Looks straight down at a floor, over which hang an opaque roof and a cut-out screen."""

import functools
import struct
from pathlib import Path

import numpy as np

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Attribute, Buffer, Image, Instance, Scene, Triangles, VertexBuffer, draw

SAMPLE = Path(__file__).parents[2] / "samples" / "ray_shadows.sl"
SIDE = 32
COLOR, IRRADIANCE, AMBIENT = np.array([[0.9, 0.6, 0.3], [3, 2, 1], [0.1, 0.2, 0.3]])
SQUARE = np.array([[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]])
SOLID = np.random.default_rng(2).random((4, 4)) < 0.5
#: The floor spans -1 to 1 in its own space. It is turned and far from the origin, so that its points are rounded.
TURN = np.array([[2, -1, 2], [2, 2, -1], [-1, 2, 2]]) / 3
TO_WORLD = np.block([[TURN, np.array([[31], [-17], [23]])], [np.eye(4)[3]]])
Y, X = (np.indices((SIDE, SIDE)) + 0.5) * 2 / SIDE - 1


def rectangle(low, high, height):
    return np.dstack([low + SQUARE * np.subtract(high, low), np.full((2, 3), height)])


@functools.cache
def code():
    code = shaderlang.compile_file(SAMPLE, options={"ShadowRays": 64}).code
    spirv.validate(code)
    return code


def sunlight(to_sun, size, *blockers):
    """The share of the sun that each pixel gets, weighted by its cosine. `to_sun` is in the floor's space."""
    floor = rectangle((-1, -1), (1, 1), 0)
    uvs = np.float32([np.zeros((3, 2)), *SQUARE])
    alphas = np.dstack([np.ones((4, 4, 3)), SOLID]).astype(np.float32)
    view_projection = np.diag([1, 1, 0, 1]) @ np.linalg.inv(TO_WORLD)
    resources = {
        (0, 0): Buffer(view_projection.T.astype(np.float32, order="C"), "uniform"),
        (0, 1): Buffer(struct.pack("<4f3f4x3f4x", *TURN @ to_sun, size, *IRRADIANCE, *AMBIENT), "uniform"),
        (0, 2): Scene([Instance(each, TO_WORLD[:3], custom_index=1) for each in (Triangles(floor), *blockers)]),
        (0, 3): Buffer(uvs),
        (0, 4): Image(alphas),
    }
    vertices = np.float32([[*corner, 0, 0, 1] for corner in floor.reshape(-1, 3)])
    attributes = [Attribute(0, 0, "r32g32b32_sfloat"), Attribute(1, 12, "r32g32b32_sfloat")]
    frame = draw(
        {"vert": (code(), "Vertex"), "frag": (code(), "Fragment")},
        resources,
        size=(SIDE, SIDE),
        push=struct.pack("<20f", *TO_WORLD.T.flat, *COLOR, 3),
        vertices=6,
        vertex_buffers=[VertexBuffer(vertices, 24, attributes)],
    )
    shares = (frame.color[..., :3] / COLOR - AMBIENT) * np.pi / IRRADIANCE
    np.testing.assert_allclose(shares, shares[..., [0, 0, 0]], atol=1e-5)
    return shares[..., 0]


def test_a_small_sun_casts_the_outlines_and_the_holes():
    roof = Triangles(rectangle((-0.5, -0.75), (0.25, -0.25), 0.5))
    screen = Triangles(rectangle((0.25, 0), (1.25, 1), 1), opaque=False)
    under_roof = (abs(X + 0.375 + 0.125) < 0.375) & (abs(Y + 0.5) < 0.25)
    u, v = X + 0.75 - 0.25, Y
    under_screen = (u > 0) & (u < 1) & (v > 0) & SOLID[(4 * v).astype(int) % 4, (4 * u).astype(int) % 4]
    assert under_roof.any() and under_screen.any()
    expected = 0.8 * ~(under_roof | under_screen)
    np.testing.assert_allclose(sunlight(np.array([0.6, 0, 0.8]), 1e-4, roof, screen), expected, atol=1e-3)


def test_an_edge_hides_a_segment_of_a_large_sun():
    size, height = 0.2, 3
    shares = sunlight(np.array([0, 0, 1]), size, Triangles(rectangle((-9, -9), (0, 9), height)))
    # Where the edge cuts the sun's disk, in radii from its centre.
    cut = np.clip(X[0] / height / np.tan(np.arcsin(size)), -1, 1)
    seen = 0.5 + (np.arcsin(cut) + cut * np.sqrt(1 - cut**2)) / np.pi
    np.testing.assert_allclose(shares.mean(0), seen * (1 + np.sqrt(1 - size**2)) / 2, atol=0.015)

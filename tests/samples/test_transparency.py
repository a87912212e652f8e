import functools
from pathlib import Path

import numpy as np
import pytest

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Attribute, Buffer, Depth, Image, Target, VertexBuffer, draw

SAMPLE = Path(__file__).parents[2] / "samples" / "transparency.sl"
SIDE, PANES, MAX_LAYERS = 16, 40, 16
BACKGROUND, OPAQUE_DEPTH = (0.1, 0.5, 0.9, 1), 0.8
NODE_BYTES = 12


@functools.cache
def panes():
    """For each: its rectangle in pixels, its depths at the left and right of the screen, and its colour in bytes."""
    random = np.random.default_rng(5)
    rectangles = np.hstack([random.integers(0, 7, (PANES, 2)), random.integers(9, SIDE + 1, (PANES, 2))])
    depths = random.uniform(0.1, 1, (PANES, 2))
    depths[:3] = 0.125  # Most panes pass through each other, and these coincide.
    return rectangles, depths, random.integers(10, [256, 256, 256, 90], (PANES, 4))


def expected_picture():
    """With the number of transparent fragments at each pixel."""
    picture, counts = np.tile(BACKGROUND, (SIDE, SIDE, 1)), np.zeros((SIDE, SIDE), int)
    for y, x in np.ndindex(SIDE, SIDE):
        layers = sorted(
            (depth, tuple(color[::-1]))
            for (left, top, right, bottom), depths, color in zip(*panes())
            if left <= x < right and top <= y < bottom
            if (depth := np.interp(x + 0.5, [0, SIDE], depths)) < OPAQUE_DEPTH
        )
        counts[y, x] = len(layers)
        for _, color in reversed(layers[:MAX_LAYERS]):
            *rgb, alpha = np.divide(color[::-1], 255)
            picture[y, x, :3] += alpha * (rgb - picture[y, x, :3])
    return picture, counts


@functools.cache
def drawn(seed, nodes=PANES * SIDE**2):
    """The picture with the panes in a random order, and how many nodes it asked for."""
    shader = shaderlang.compile_file(SAMPLE)
    spirv.validate(shader.code)
    entries = {entry["name"]: entry for entry in shader.reflection["entry_points"]}
    vertices = []
    for pane in np.random.default_rng(seed).permutation(PANES):
        (left, top, right, bottom), depths, color = (each[pane] for each in panes())
        for x, y in [(left, top), (right, top), (left, bottom), (left, bottom), (right, top), (right, bottom)]:
            vertices.append([2 * x / SIDE - 1, 2 * y / SIDE - 1, np.interp(x, [0, SIDE], depths), *color / 255])
    attributes = [Attribute(0, 0, "r32g32b32_sfloat"), Attribute(1, 12, "r32g32b32a32_sfloat")]
    pool = Buffer(bytes(4 + NODE_BYTES * nodes))
    resources = {
        (0, 0): Buffer(np.eye(4, dtype=np.float32), "uniform"),
        (0, 1): Image(np.zeros((SIDE, SIDE), np.uint32), kind="storage"),
        (0, 2): pool,
    }

    def run(pipeline, **settings):
        stages = {stage: (shader.code, f"{pipeline}_{stage}") for stage in ("vert", "frag")}
        state = entries[f"{pipeline}_vert"]
        depth = Depth(OPAQUE_DEPTH, state["depth_test"], state["depth_store"])
        return draw(stages, resources, size=(SIDE, SIDE), depth=depth, validate=True, **settings)

    buffers = [VertexBuffer(np.float32(vertices), 28, attributes)]
    run("Collect", vertices=len(vertices), vertex_buffers=buffers, targets={})
    frame = run("Resolve", targets={0: Target(clear=BACKGROUND, blend=entries["Resolve_frag"]["outputs"][0]["blend"])})
    return frame.color, int.from_bytes(pool.data[:4], "little")


def test_the_nearest_layers_are_blended_from_back_to_front():
    expected, counts = expected_picture()
    assert counts.min() < MAX_LAYERS < counts.max()
    picture, used = drawn(0)
    assert used == counts.sum()
    np.testing.assert_allclose(picture, expected, atol=1e-5)


@pytest.mark.parametrize("seed", [1, 2])
def test_any_order_gives_one_picture(seed):
    np.testing.assert_array_equal(drawn(seed)[0], drawn(0)[0])


def test_a_full_pool_loses_fragments_and_tells_how_many_it_needs():
    picture, used = drawn(0, nodes=5)
    assert used == drawn(0)[1]
    assert 1 <= (picture != np.float32(BACKGROUND)).any(2).sum() <= 5

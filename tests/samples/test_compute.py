from pathlib import Path

import numpy as np
import pytest

from shaderlang.compiler import select
from shaderlang.option_text import option_texts
from tests.judges.vulkan import Buffer, Image
from tests.support.run import with_entry_points
from tests.support.targets import analyse
from tests.support.vendors import VENDORS, shader_for

SAMPLES = Path(__file__).parents[2] / "samples"
#: Metal's judge runs no workgroup of more than one invocation.
JUDGES = ["spv", "glsl", "glsl-es", "hlsl", "wgsl", "fxc", "dxc", "tint"]


def run(name, judge, options, entry, resources, groups):
    program = analyse(None, option_texts(options), SAMPLES / name)
    shader = shader_for(judge, with_entry_points(program, select(program, entry, None)))
    shader.validate()
    shader.dispatch(resources, groups)


# The last has more blocks than one workgroup scans at once.
@pytest.mark.parametrize(("count", "block_size"), [(1, 256), (1000, 256), (64 * 64 * 2 + 5, 64)])
@pytest.mark.parametrize("judge", JUDGES)
def test_prefix_sum(judge, count, block_size):
    numbers = np.random.default_rng(count).integers(2**24, size=count, dtype=np.uint32)
    blocks = -(-count // block_size)
    resources = {(0, 0): Buffer(numbers), (0, 1): Buffer(bytes(4 * blocks))}
    for entry, groups in [("ScanBlocks", blocks), ("ScanTotals", 1), ("AddTotals", blocks)]:
        run("prefix_sum.sl", judge, {"BlockSize": block_size}, entry, resources, (groups, 1, 1))
    expected = np.cumsum(numbers, dtype=np.uint32) - numbers
    np.testing.assert_array_equal(np.frombuffer(resources[0, 0].data, np.uint32), expected)


@pytest.mark.parametrize("capacity", [63, 3])
@pytest.mark.parametrize(
    "judge", [each for each in JUDGES if VENDORS.get(each, each) != "hlsl"]
)  # No `workgroup_count`.
def test_light_culling(judge, capacity):
    width, height, near, far = 72, 40, 1, 50
    random = np.random.default_rng(7)
    rows, columns = np.mgrid[:height, :width]
    distances = 5 + 0.1 * columns + 0.2 * rows + random.random((height, width))
    depths = far * (distances - near) / (distances * (far - near))
    slope = far / (near - far)
    projection = np.array([[1, 0, 0, 0], [0, -1.8, 0, 0], [0, 0, slope, slope * near], [0, 0, -1, 0]])
    lights = random.uniform([-20, -12, -25, 0.5], [20, 12, 0, 3], (300, 4)).astype(np.float32)

    tiles = Buffer(bytes(15 * 4 * (1 + capacity)))
    resources = {
        (0, 0): Buffer(np.linalg.inv(projection).T.astype(np.float32, order="C"), "uniform"),
        (0, 1): Image(depths.astype(np.float32), kind="sampled"),
        (0, 2): Buffer(lights),
        (0, 3): tiles,
    }
    run("light_culling.sl", judge, {"LightsPerTile": capacity}, "Cull", resources, (5, 3, 1))

    total = 0
    for (row, column), (count, *listed) in zip(np.ndindex(3, 5), np.frombuffer(tiles.data, np.uint32).reshape(15, -1)):
        seen = distances[16 * row : 16 * row + 16, 16 * column : 16 * column + 16]
        z = np.array([seen.min(), seen.max()])
        x = np.outer(np.minimum([16 * column, 16 * column + 16], width) * 2 / width - 1, z)
        y = np.outer(np.minimum([16 * row, 16 * row + 16], height) * 2 / height - 1, z) / -1.8
        low, high = [x.min(), y.min(), -z[1]], [x.max(), y.max(), -z[0]]
        gaps = np.linalg.norm(lights[:, :3] - lights[:, :3].clip(low, high), axis=1)
        touching = set(np.flatnonzero(gaps <= lights[:, 3]))
        assert count == min(len(touching), capacity) == len(set(listed[:count]) & touching)
        total += len(touching)
    assert total > 50

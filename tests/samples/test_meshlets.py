"""Draws a torus that is partly out of view, and holds the picture to rays cast by numpy."""

import colorsys
import functools
import struct
from pathlib import Path

import numpy as np

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Address, Buffer, Depth, draw

SAMPLE = Path(__file__).parents[2] / "samples" / "meshlets.sl"
SIDE = 48
EYE, TO_LIGHT = np.array([0.9, 0.1, 2.3]), np.array([2, 3, 6]) / 7
FOCAL, NEAR, FAR = 2, 0.1, 10
#: The meshlets about the ring and about the tube, and the quads along a side of each.
AROUND, ACROSS, QUADS = 11, 7, 7
GRID = (AROUND * QUADS, ACROSS * QUADS)
TILT = np.array([[1, 0, 0], [0, 0.8, 0.6], [0, -0.6, 0.8]])
MESHLET = np.dtype(
    {"names": ["sphere", "cone", "firsts", "counts"], "formats": ["4f4", "4f4", "2u4", "2u1"], "itemsize": 48}
)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@functools.cache
def torus():
    """Positions, normals, and for each meshlet its vertices and its triangles among them."""
    ring, tube = (2 * np.pi * each.ravel() / each.shape[axis] for axis, each in enumerate(np.indices(GRID)))
    outwards = np.column_stack([np.cos(ring), np.sin(ring), 0 * ring])
    normals = outwards * np.cos(tube)[:, None] + np.outer(np.sin(tube), [0, 0, 1])
    positions = (outwards + 0.45 * normals) @ TILT.T
    row = QUADS + 1
    quads = np.array([i * row + j for i, j in np.ndindex(QUADS, QUADS)])
    triangles = (quads[:, None, None] + [[0, row, row + 1], [0, row + 1, 1]]).reshape(-1, 3)
    meshlets = []
    for start in np.ndindex(AROUND, ACROSS):
        cells = np.indices((row, row)).reshape(2, -1) + np.multiply(start, QUADS)[:, None]
        # Meshlets differ in size, which leaves a few holes.
        kept = triangles[: len(triangles) - len(meshlets) % 3]
        meshlets.append((np.ravel_multi_index(cells, GRID, mode="wrap"), kept))
    return positions, normals @ TILT.T, meshlets


def octahedral(normals):
    points = normals[:, :2] / abs(normals).sum(1, keepdims=True)
    folded = (1 - abs(points[:, ::-1])) * np.where(points < 0, -1, 1)
    return np.rint(np.where(normals[:, 2:] < 0, folded, points) * 32767).astype("<i2")


def model():
    positions, normals, meshlets = torus()
    rows, firsts = np.zeros(len(meshlets), MESHLET), np.zeros(2, int)
    for row, (vertices, triangles) in zip(rows, meshlets):
        points = positions[vertices]
        a, b, c = points[triangles].transpose(1, 0, 2)
        faces = unit(np.cross(b - a, c - a))
        center, axis = points.mean(0), unit(faces.mean(0))
        row["sphere"] = *center, np.linalg.norm(points - center, axis=1).max()
        row["cone"] = *axis, np.sqrt(1 - (faces @ axis).min() ** 2)
        row["firsts"], row["counts"] = firsts, (len(vertices), len(triangles))
        firsts += len(vertices), triangles.size
    parts = [
        rows.tobytes(),
        np.hstack([positions.astype("<f4").view("<i2"), octahedral(normals)]),
        np.concatenate([vertices for vertices, _ in meshlets]).astype("<u4"),
        np.concatenate([triangles for _, triangles in meshlets]).astype("u1"),
    ]
    addresses = {8 * index: Address(Buffer(part)) for index, part in enumerate(parts)}
    return Buffer(struct.pack("<32xI4x", len(meshlets)), addresses=addresses)


@functools.cache
def drawn(culls, is_counted=True):
    """The picture, and how many meshlets and triangles were left."""
    code = shaderlang.compile_file(SAMPLE, options={"Cull": culls}).code
    spirv.validate(code)
    slope = FAR / (NEAR - FAR)
    projection = np.array([[FOCAL, 0, 0, 0], [0, -FOCAL, 0, 0], [0, 0, slope, slope * NEAR], [0, 0, -1, 0]])
    view = np.eye(4)
    view[:3, 3] = -EYE
    statistics = Buffer(bytes(8))
    push = Buffer(
        struct.pack("<16f3f4x3f4x2f16x", *(projection @ view).T.flat, *EYE, *TO_LIGHT, SIDE, SIDE),
        addresses={104: Address(model())} | ({112: Address(statistics)} if is_counted else {}),
    )
    stages = {"task": (code, "Select"), "mesh": (code, "Expand"), "frag": (code, "Shade")}
    groups = (-(-AROUND * ACROSS // 32), 1, 1)
    frame = draw(stages, size=(SIDE, SIDE), push=push, groups=groups, cull="back", depth=Depth(test="less"))
    return frame.color, *np.frombuffer(statistics.data, np.uint32)


def ray_cast():
    """The picture, and the meshlet that each of its lit pixels shows."""
    positions, normals, meshlets = torus()
    y, x = (np.indices((SIDE, SIDE)).reshape(2, -1) + 0.5) * 2 / SIDE - 1
    rays = np.column_stack([x / FOCAL, -y / FOCAL, -np.ones_like(x)])
    picture, shown, nearest = np.zeros((len(rays), 4)), np.full(len(rays), -1), np.zeros(len(rays))
    for index, (vertices, triangles) in enumerate(meshlets):
        corners = vertices[triangles]
        edges = (positions[corners] - EYE).transpose(0, 2, 1)
        # A ray is a mix of the corners, by weights that are positive if it hits and that sum to 1 over the distance.
        weights = np.linalg.inv(edges) @ rays.T
        is_hit = (weights > 0).all(1) & (np.linalg.det(edges) < 0)[:, None]
        closeness = weights.sum(1) * is_hit
        for pixel in np.flatnonzero(closeness.max(0) > nearest):
            face = closeness[:, pixel].argmax()
            light = 0.2 + 0.8 * max(unit(weights[face, :, pixel] @ normals[corners[face]]) @ TO_LIGHT, 0)
            picture[pixel] = *colorsys.hsv_to_rgb(index * 0.618 % 1, 0.6, light), 1
            shown[pixel], nearest[pixel] = index, closeness[face, pixel]
    return picture.reshape(SIDE, SIDE, 4), shown[shown >= 0]


def test_the_picture_is_what_rays_see():
    expected, shown = ray_cast()
    picture, meshlets, _ = drawn(True)
    assert 0.3 < len(shown) / SIDE**2 < 0.9
    assert meshlets >= len(set(shown)) > 20
    # An edge may fall on the other side of a pixel's centre.
    assert (abs(picture - expected).max(2) > 0.002).mean() < 0.003


def test_culling_drops_much_and_changes_no_pixel():
    picture, meshlets, triangles = drawn(True)
    whole_picture, all_meshlets, all_triangles = drawn(False)
    np.testing.assert_array_equal(picture, whole_picture)
    assert (all_meshlets, all_triangles) == (AROUND * ACROSS, sum(len(each) for _, each in torus()[2]))
    assert meshlets < 0.6 * all_meshlets
    assert triangles / meshlets < 0.5 * all_triangles / all_meshlets


def test_the_statistics_may_be_null():
    np.testing.assert_array_equal(drawn(True, is_counted=False)[0], drawn(True)[0])

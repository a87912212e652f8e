"""The shapes that a preview draws. Each fits the unit sphere, and its triangles are counter-clockwise from outside."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from shaderlang.diagnostics.wording import nearest, quoted
from shaderlang.gpu import GpuError
from shaderlang.gpu.scene import EYE, Floats, unit

Indices = NDArray[np.uint32]


@attrs.frozen(eq=False)
class Mesh:
    positions: Floats
    normals: Floats
    #: (0, 0) is the top left of a texture.
    uvs: Floats
    triangles: Indices
    colors: Floats | None = None

    def values(self, eye: Floats = EYE) -> dict[str, Floats]:
        """For each of `roles.VERTICES`, four components a vertex."""

        def padded(part: Floats, last: float = 0) -> Floats:
            rows = np.zeros((len(part), 4))
            rows[:, 3] = last
            rows[:, : part.shape[1]] = part
            return rows

        tangents = self._tangents()
        return {
            "position": padded(self.positions, 1),
            "normal": padded(self.normals),
            "tangent": tangents,
            "bitangent": padded(np.cross(self.normals, tangents[:, :3]) * tangents[:, 3:]),
            "uv": padded(self.uvs),
            "color": np.ones_like(tangents) if self.colors is None else self.colors,
            "weights": padded(np.ones((len(tangents), 1))),
            "toView": padded(unit(eye - self.positions)),
        }

    def _tangents(self) -> Floats:
        """As in glTF: along u, with a sign that makes the bitangent point up the texture."""
        edges, steps = (
            each[self.triangles[:, 1:]] - each[self.triangles[:, :1]] for each in (self.positions, self.uvs)
        )
        (du1, dv1), (du2, dv2) = steps.transpose(1, 2, 0)[..., None]
        side = np.sign(du1 * dv2 - du2 * dv1)
        along_u = self.gathered(side * (edges[:, 0] * dv2 - edges[:, 1] * dv1))
        along_v = self.gathered(side * (edges[:, 1] * du1 - edges[:, 0] * du2))
        tangents = unit(along_u - self.normals * np.sum(along_u * self.normals, 1, keepdims=True))
        spare = unit(np.cross(np.eye(3)[np.abs(self.normals).argmin(1)], self.normals))
        tangents = np.where(np.linalg.norm(tangents, axis=1, keepdims=True) > 0.5, tangents, spare)
        return np.column_stack([tangents, np.where(np.sum(np.cross(self.normals, tangents) * along_v, 1) > 0, -1, 1)])

    def gathered(self, per_triangle: Floats) -> Floats:
        """For each vertex, the sum over its triangles."""
        sums = np.zeros_like(self.positions)
        np.add.at(sums, self.triangles, per_triangle[:, None])
        return sums


def _grid(columns: int, rows: int) -> tuple[Floats, Indices]:
    """Texture coordinates, and triangles that face a viewer who sees the texture upright."""
    uvs = np.dstack(np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))).reshape(-1, 2)
    corners = np.arange(len(uvs)).reshape(rows + 1, -1)[:-1, :-1].reshape(-1, 1)
    below = columns + 1
    return uvs, (corners + np.array([0, below, 1, 1, below, below + 1])).reshape(-1, 3).astype(np.uint32)


def sphere() -> Mesh:
    uvs, triangles = _grid(128, 64)
    longitude, colatitude = (uvs[:, 0] - 0.5) * 2 * np.pi, uvs[:, 1] * np.pi
    ring = np.sin(colatitude)
    points = np.column_stack([ring * np.sin(longitude), np.cos(colatitude), ring * np.cos(longitude)])
    return Mesh(points, points, uvs, triangles)


def square(cells: int = 1, half_size: float = 1) -> Mesh:
    """In the xy plane, facing +z."""
    uvs, triangles = _grid(cells, cells)
    points = np.column_stack([uvs * [2, -2] + [-1, 1], np.zeros(len(uvs))]) * half_size
    return Mesh(points, np.tile([0.0, 0.0, 1.0], (len(uvs), 1)), uvs, triangles)


def plane() -> Mesh:
    # With vertices to spare, for a shader that moves them.
    return square(64, 0.8)


def cube() -> Mesh:
    half_size = 0.62
    face = square(16, half_size)
    x, y, z = np.eye(3)
    axes = [(z, y), (x, y), (-z, y), (-x, y), (y, -z), (-y, z)]
    frames = [np.array([np.cross(up, normal), up, normal]) for normal, up in axes]
    return Mesh(
        np.vstack([(face.positions + half_size * z) @ frame for frame in frames]),
        np.vstack([face.normals @ frame for frame in frames]),
        np.vstack([face.uvs] * 6),
        np.vstack([face.triangles + side * len(face.uvs) for side in range(6)]),
    )


SHAPES: dict[str, Callable[[], Mesh]] = {"sphere": sphere, "cube": cube, "plane": plane}


def named(name: str) -> Mesh:
    """One of `SHAPES`, or else a file."""
    if name in SHAPES:
        return SHAPES[name]()
    if not os.path.isfile(name):
        guess = nearest(name, SHAPES)
        advice = f"did you mean `{guess}`?" if guess else f"the built-in shapes are {quoted(SHAPES)}"
        raise GpuError(f"there is no mesh file `{name}`; {advice}")
    import trimesh

    try:
        with warnings.catch_warnings(action="ignore"):
            scene: Any = trimesh.load_scene(name, process=False)
            placed = [(scene.geometry[key], matrix) for matrix, key in map(scene.graph.get, scene.graph.nodes_geometry)]
            parts = [_of_part(part, matrix) for part, matrix in placed if len(getattr(part, "faces", ()))]
    except Exception as error:  # Its readers let out whatever their input happens to cause.
        raise GpuError(f"cannot read the mesh `{name}`: {str(error) or 'it is damaged'}") from None
    if not parts:
        raise GpuError(f"the mesh `{name}` has no triangles")
    starts = np.cumsum([0, *(len(part.positions) for part in parts)])
    positions = np.vstack([part.positions for part in parts])
    if not np.isfinite(positions).all() or not np.ptp(positions, axis=0).any():
        raise GpuError(f"the mesh `{name}` has no finite size")
    positions -= (positions.min(0) + positions.max(0)) / 2
    return Mesh(
        positions / np.linalg.norm(positions, axis=1).max(),
        np.vstack([part.normals for part in parts]),
        np.vstack([part.uvs for part in parts]),
        np.vstack([part.triangles + start for part, start in zip(parts, starts)]).astype(np.uint32),
        np.vstack([np.ones((len(part.positions), 4)) if part.colors is None else part.colors for part in parts]),
    )


def _of_part(part: Any, transform: Floats) -> Mesh:
    turn = transform[:3, :3]
    positions = np.array(part.vertices, float) @ turn.T + transform[:3, 3]
    triangles = np.array(part.faces, np.uint32)[:, :: -1 if np.linalg.det(turn) < 0 else 1]
    uvs = getattr(part.visual, "uv", None)
    if uvs is not None and np.shape(uvs) == (len(positions), 2):
        uvs = np.array(uvs) * [1, -1] + [0, 1]
    else:
        x, y, z = unit(positions - positions.mean(0)).T
        uvs = np.column_stack([np.arctan2(x, z) / (2 * np.pi) + 0.5, np.arccos(y.clip(-1, 1)) / np.pi])
    colors = part.visual.vertex_colors / 255 if part.visual.kind == "vertex" else None
    mesh = Mesh(positions, positions, uvs, triangles, colors)
    # To make normals that the file lacks, trimesh wants scipy.
    a, b, c = positions[triangles].transpose(1, 0, 2)
    given = part._cache["vertex_normals"]
    normals = mesh.gathered(np.cross(b - a, c - a)) if given is None else given @ np.linalg.pinv(turn)
    return attrs.evolve(mesh, normals=unit(normals))

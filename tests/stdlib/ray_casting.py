"""What the passes of `Std.Surface` must draw, worked out with numpy alone. Matrices multiply column vectors."""

from typing import NamedTuple

import numpy as np


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def dot(a, b):
    return np.sum(a * b, axis=-1, keepdims=True)


def moved(matrix, points):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def turned(matrix, normals):
    return unit(normals @ np.linalg.inv(matrix[:3, :3]))


class Eye(NamedTuple):
    """A camera that is aimed at the origin, over a square target."""

    position: np.ndarray
    angle: float
    near: float = 2
    far: float = 40

    @property
    def axes(self):
        """Right, up and back, as rows."""
        back = unit(self.position)
        right = unit(np.cross([0, 1, 0], back))
        return np.array([right, np.cross(back, right), back])

    def rays(self, size):
        """Through the centres of the pixels. Each goes one unit ahead."""
        down, across = ((np.mgrid[:size, :size] + 0.5) / size * 2 - 1) * np.tan(self.angle / 2)
        return np.dstack([across, -down, -np.ones_like(down)]) @ self.axes

    def depth(self, ahead):
        return (1 / self.near - 1 / ahead) / (1 / self.near - 1 / self.far)


def cast(origins, directions, corners):
    """How far along each ray a triangle's plane lies, and the weights of its corners there."""
    a, b, c = corners
    system = np.stack(np.broadcast_arrays(-directions, b - a, c - a), axis=-1)
    solved = np.linalg.solve(system, np.broadcast_to(origins - a, system.shape[:-1])[..., None])[..., 0]
    return solved[..., 0], np.concatenate([1 - solved[..., 1:].sum(-1, keepdims=True), solved[..., 1:]], axis=-1)


def reflected(albedo, metallic, roughness, normal, to_eye, to_light):
    """glTF's BRDF times the cosine at the light."""
    half, squared = unit(to_eye + to_light), roughness**4
    at_light, at_eye = (np.clip(dot(normal, each), 1e-9, 1) for each in (to_light, to_eye))
    density = squared / (np.pi * (dot(normal, half) ** 2 * (squared - 1) + 1) ** 2)
    hidden = [(np.sqrt(1 + squared * (1 / cosine**2 - 1)) - 1) / 2 for cosine in (at_light, at_eye)]
    highlight = density / (1 + sum(hidden)) / (4 * at_light * at_eye)
    head_on = 0.04 * (1 - metallic) + albedo * metallic
    mirrored = head_on + (1 - head_on) * (1 - dot(to_eye, half)) ** 5
    return ((1 - mirrored) * albedo * (1 - metallic) / np.pi + mirrored * highlight) * at_light

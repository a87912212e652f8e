"""The camera, the light and the instances of a preview. Clip space is Vulkan's."""

from __future__ import annotations

import colorsys
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shaderlang.gpu.conventions import FAR, NEAR, VIEW_ANGLE

Floats = NDArray[np.float64]

_SECONDS = 1.0
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def unit(vectors: Floats) -> Floats:
    """Along the last axis. A zero vector stays as it is."""
    result: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)
    return result


#: Everything that is drawn fits the sphere of radius 1 about the origin.
EYE = 4.2 * unit(np.array([0.5, 0.36, 0.87]))
_TO_LIGHT = unit(np.array([-0.25, 0.7, 0.67]))


class Camera(NamedTuple):
    """It looks at the origin. Its angles are in degrees: about y from +z, and above the ground."""

    turn: float = math.degrees(math.atan2(EYE[0], EYE[2]))
    rise: float = math.degrees(math.asin(unit(EYE)[1]))
    distance: float = float(np.linalg.norm(EYE))

    @property
    def eye(self) -> Floats:
        turn, rise = math.radians(self.turn), math.radians(self.rise)
        back = [math.sin(turn) * math.cos(rise), math.sin(rise), math.cos(turn) * math.cos(rise)]
        return np.array([self.distance * each for each in back])


def uniform_values(width: int, height: int, reverses_depth: bool = False, eye: Floats = EYE) -> dict[str, Floats]:
    """The value of each of `roles.UNIFORMS`: a scalar, four components, or a matrix indexed by row."""
    back = unit(eye)
    right = unit(np.cross([0.0, 1.0, 0.0], back))
    camera, model = np.eye(4), np.eye(4)
    camera[:3] = np.column_stack([right, np.cross(back, right), back, eye])
    view = np.linalg.inv(camera)

    focal = min(width, height) / math.tan(math.radians(VIEW_ANGLE) / 2)
    near, far = (FAR, NEAR) if reverses_depth else (NEAR, FAR)
    slope = far / (near - far)
    projection = np.diag([focal / width, -focal / height, slope, 0])
    projection[2, 3], projection[3, 2] = slope * near, -1

    values = {
        "model": model,
        "normalMatrix": model,
        "view": view,
        "projection": projection,
        "modelView": view,
        "viewProjection": projection @ view,
        "modelViewProjection": projection @ view,
        "inverseView": camera,
        "inverseProjection": np.linalg.inv(projection),
        "inverseViewProjection": np.linalg.inv(projection @ view),
        "cameraPosition": [*eye, 1],
        "near": NEAR,
        "far": FAR,
        "resolution": [width, height, 1 / width, 1 / height],
        "texelSize": [1 / width, 1 / height, width, height],
        "aspect": width / height,
        "time": _SECONDS,
        "lightDirection": [*_TO_LIGHT, 0],
        "lightPosition": [*(3 * _TO_LIGHT), 1],
        "lightColor": [1, 0.96, 0.9, 1],
        "lightIntensity": 3,
        "lightRange": 10,
        "lightCount": 1,
    }
    return {role: np.array(value, float) for role, value in values.items()}


def instance_values(count: int) -> dict[str, Floats]:
    """For each of `roles.INSTANCES`, four components or four columns an instance. Several instances fill a ball."""
    index = np.arange(count)
    random = (index[:, None] * np.sqrt([2, 3, 7, 11]) + 0.5) % 1
    centres, sizes, colors = np.zeros((count, 3)), np.ones(count), np.ones((count, 4))
    if count > 1:
        height = 1 - (2 * index + 1) / count
        around = np.sqrt(1 - height**2) * np.exp(1j * _GOLDEN_ANGLE * index)
        sizes = (0.25 + 0.5 * random[:, 1] ** 2) / np.cbrt(count)
        centres = np.column_stack([around.real, height, around.imag]) * (np.cbrt(random[:, 0]) * (1 - sizes))[:, None]
        # Blending wants the farthest first.
        centres = centres[np.argsort(centres @ EYE, kind="stable")]
        colors[:, :3] = [colorsys.hsv_to_rgb(hue, 0.75, 1) for hue in random[:, 2]]
    models = np.eye(4) * sizes[:, None, None]
    models[:, 3] = positions = np.column_stack([centres, np.ones(count)])
    return {
        "model": models,
        "position": positions,
        "size": np.tile(sizes[:, None], 4),
        "angle": np.tile(_GOLDEN_ANGLE * index[:, None] % math.tau, 4),
        "color": colors,
        "random": random,
    }

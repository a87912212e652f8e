"""The host of samples/path_tracer.sl. `python -m tests.samples.path_tracing` renders the manual's picture anew."""

import functools
import itertools
import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np
import PIL.Image

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Boxes, Buffer, HitGroup, Image, Instance, Scene, Triangles, trace

ROOT = Path(__file__).parents[2]
PICTURE = ROOT / "docs" / "images" / "path_tracer.png"
MATTE, METAL, GLASS = range(3)


class Material(NamedTuple):
    color: tuple = (1, 1, 1)
    finish: int = MATTE
    emission: tuple = (0, 0, 0)
    roughness: float = 0
    ior: float = 1.5

    def record(self, first_vertex=0):
        fields = *self.color, self.finish, *self.emission, self.roughness, self.ior, first_vertex
        return struct.pack("<3fI5f12xI12x", *fields)


class Sphere(NamedTuple):
    center: tuple
    radius: float
    material: Material


class Mesh(NamedTuple):
    corners: np.ndarray
    material: Material
    transform: np.ndarray = np.eye(3, 4)


class Camera(NamedTuple):
    eye: tuple
    target: tuple
    angle: float


class Sky(NamedTuple):
    horizon: tuple = (0, 0, 0)
    zenith: tuple = (0, 0, 0)
    sun: tuple = (0, 0, 0)
    to_sun: tuple = (0, 1, 0)
    sun_size: float = 0.1


@functools.cache
def _code():
    code = shaderlang.compile_file(ROOT / "samples" / "path_tracer.sl").code
    spirv.validate(code)
    return code


def render(shapes, camera, sky, size, frames):
    """The linear picture and the one for display. `frames` has the number of paths that each launch adds."""
    code = _code()
    instances, groups, vertices = [], [], []
    for index, shape in enumerate(shapes):
        if isinstance(shape, Sphere):
            geometry = Boxes([(-1, -1, -1), (1, 1, 1)])
            transform = np.column_stack([np.eye(3) * shape.radius, shape.center])
            groups.append(HitGroup((code, "HitSphere"), None, (code, "IntersectSphere"), shape.material.record()))
        else:
            geometry, transform = Triangles(shape.corners), shape.transform
            groups.append(HitGroup((code, "HitTriangle"), data=shape.material.record(len(vertices))))
            vertices += [(*corner, 0) for corner in np.reshape(shape.corners, (-1, 3))]
        instances.append(Instance(geometry, transform, record_offset=index))

    width, height = size
    # A first frame must not read the image.
    mean = Image(np.full((height, width, 4), np.nan, np.float32), kind="storage")
    display = Image(np.zeros((height, width, 4), np.uint8), format="rgba8", kind="storage")
    light = struct.pack("<3f4x3f4x3f4x4f", *sky.horizon, *sky.zenith, *sky.sun, *sky.to_sun, sky.sun_size)
    resources = {
        (0, 0): Scene(instances),
        (0, 1): Buffer(np.float32(vertices or [0] * 4)),
        (0, 2): Buffer(struct.pack("<3f4x4f", *camera.eye, *camera.target, camera.angle), "uniform"),
        (0, 3): Buffer(light, "uniform"),
        (0, 4): mean,
        (0, 5): display,
    }
    misses = [(code, "Escape"), (code, "ReachSun")]
    for counts in zip(itertools.accumulate(frames, initial=0), frames):
        trace((code, "Render"), resources, (*size, 1), miss=misses, hit=groups, push=struct.pack("<2I", *counts))
    return mean.data[..., :3], display.data[..., :3]


def tiles(cells, side=1):
    """Squares of the floor, which face up."""
    square = np.array([[(0, 0, 0), (0, 0, 1), (1, 0, 1)], [(0, 0, 0), (1, 0, 1), (1, 0, 0)]])
    return np.concatenate([(square + np.array([x, 0, z])) * side for x, z in cells])


def block(center, half_size, turn, material):
    """A box, turned about y."""
    top = tiles([(-0.5, -0.5)], 2) + np.array([0, 1, 0])
    sides = [np.roll(side, axis, 2) for side in (top, -top[:, ::-1]) for axis in range(3)]
    rotation = [[np.cos(turn), 0, np.sin(turn)], [0, 1, 0], [-np.sin(turn), 0, np.cos(turn)]]
    return Mesh(np.concatenate(sides), material, np.column_stack([np.multiply(rotation, half_size), center]))


def still_life(size, frames):
    cells = list(itertools.product(range(-14, 10), repeat=2))
    shapes = [
        Mesh(tiles(cell for cell in cells if sum(cell) % 2), Material((0.62, 0.6, 0.56))),
        Mesh(tiles(cell for cell in cells if not sum(cell) % 2), Material((0.2, 0.23, 0.27))),
        block((-2.1, 0.3, -0.9), (0.75, 0.3, 0.75), 0.2, Material((0.06, 0.32, 0.4))),
        Sphere((-2.1, 1.25, -0.9), 0.65, Material((0.9, 0.9, 0.9), METAL)),
        Sphere((-0.1, 0.85, 0.6), 0.85, Material((0.93, 1, 0.97), GLASS)),
        Sphere((1.3, 0.95, -1.7), 0.95, Material((1, 0.72, 0.3), METAL, roughness=0.25)),
        Sphere((2.1, 0.45, 0.5), 0.45, Material((0.7, 0.09, 0.05))),
        Sphere((-1.5, 0.28, 1.7), 0.28, Material((0, 0, 0), emission=(3, 1.1, 0.2))),
    ]
    sky = Sky((0.62, 0.66, 0.72), (0.24, 0.38, 0.64), (5.8, 5, 4), (-2 / 3, 2 / 3, 1 / 3), 0.42)
    return render(shapes, Camera((2.4, 4, 7), (-0.05, 0.62, 0), 0.42), sky, size, frames)[1]


if __name__ == "__main__":
    PIL.Image.fromarray(still_life((480, 270), [90] * 4)).save(PICTURE, optimize=True)

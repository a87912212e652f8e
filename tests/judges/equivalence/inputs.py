"""Makes seeded buffers, images and vertices for all that a module uses.

Values are such as real shaders can work with: floats are near 1, matrices are near the identity, and integers are small
enough to be counts and indices.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .. import vulkan
from ..vulkan.formats import FORMATS
from .interface import DESCRIPTOR_STORAGE, binding_of, descriptor_kind, image_of, split_array

#: The width and the height of images and of targets. They differ, so that swapped axes show.
SIZE = (16, 8)
MIP_LEVELS = 3
#: Of an array without a length, in a buffer and of descriptors.
BUFFER_ELEMENTS = 256
DESCRIPTORS = 8
#: A long array of descriptors repeats this many resources.
DISTINCT_DESCRIPTORS = 4
#: Pointers that are further from a bound buffer than this lead back to the buffer that holds them.
POINTER_DEPTH = 3
#: The relative change that stands for another order of rounding.
NUDGE = 1e-6
#: The judge's shape and its axes, by dimension and by whether the image is an array.
SHAPES = {
    ("1D", False): ("1D", SIZE[:1]),
    ("1D", True): ("1D_array", (4, SIZE[0])),
    ("2D", False): ("2D", SIZE[::-1]),
    ("2D", True): ("2D_array", (4, *SIZE[::-1])),
    ("3D", False): ("3D", (4, *SIZE[::-1])),
    ("Cube", False): ("cube", (6, 8, 8)),
    ("Cube", True): ("cube_array", (12, 8, 8)),
    ("SubpassData", False): ("2D", SIZE[::-1]),
    ("Buffer", False): ("texels", (BUFFER_ELEMENTS,)),
}
PACKED_FORMATS = {"R11fG11fB10f": "r11f_g11f_b10f", "Rgb10A2": "rgb10_a2", "Rgb10a2ui": "rgb10_a2ui"}
#: The widths of the channels in a packed texel, from its lowest bit.
PACKED_WIDTHS = {"r11f_g11f_b10f": (11, 11, 10), "rgb10_a2": (10, 10, 10, 2)}


class Range(NamedTuple):
    """The share of floats that are negative, their greatest magnitude, and the least and the greatest integer."""

    negative: float
    scale: float
    least: int
    greatest: int


#: Seeds take these in turn.
RANGES = [Range(0.15, 1, 1, 3), Range(0, 1, 0, 2), Range(0.5, 3, 2, 7), Range(0, 0.3, 0, 1)]


class Watch(NamedTuple):
    """Something that a shader can write. `step` is 1 for integers that hold rounded floats."""

    read: Callable[[], np.ndarray]
    step: int = 0


class Unsupported(Exception):
    """The judge cannot run a shader of this kind."""


class Inputs:
    """The `resources`, `push` and `specialization` of one run.

    `watched` maps a label to a `Watch`. With `nudged`, every float is a few roundings away from what it otherwise is.
    """

    def __init__(self, module, seed, nudged=False):
        self._module = module
        self._random = np.random.default_rng(seed)
        self._nudges = np.random.default_rng(seed + 1) if nudged else None
        self._range = RANGES[seed % len(RANGES)]
        self.resources, self.push, self.watched = {}, b"", {}
        used = [each for each in module.variables if module.uses(each)]
        # A sampler on its own may meet a depth image.
        self._compares = any(each.type.image and each.type.image.is_depth for each in used)
        for variable in used:
            if variable.storage == "PushConstant":
                self.push = self._buffer(variable.type, "uniform", "push constants")
            elif variable.storage in DESCRIPTOR_STORAGE and binding_of(variable) not in self.resources:
                self.resources[binding_of(variable)] = self._descriptors(variable)
        # Integers keep their defaults, since they may be the lengths of arrays.
        self.specialization = {
            each.decorations["SpecId"]: np.uint32(not each.value)
            for each in module.constants.values()
            if seed % 2 and "SpecId" in each.decorations and each.type.kind == "Bool"
        }

    def numbers(self, dtype, shape):
        negative, scale, least, greatest = self._range
        if dtype.kind != "f":
            return self._random.integers(least, greatest, shape, endpoint=True).astype(dtype)
        signs = np.where(self._random.random(shape) < negative, -scale, scale)
        return self._floats(self._random.uniform(0.05, 1, shape) * signs, dtype)

    def _floats(self, values, dtype):
        if self._nudges:
            values = values * (1 + NUDGE * self._nudges.choice([-1, 1], values.shape))
        return values.astype(dtype)

    def _descriptors(self, variable):
        type, count = split_array(variable.type)
        count = 1 if count is None else count or DESCRIPTORS
        label = "set {} binding {}".format(*binding_of(variable))
        labels = [f"{label}[{index}]" for index in range(min(count, DISTINCT_DESCRIPTORS))] if count > 1 else [label]
        distinct = [self._descriptor(variable, type, each) for each in labels]
        return [distinct[index % len(distinct)] for index in range(count)]

    def _descriptor(self, variable, type, label):
        kind = descriptor_kind(variable)
        if type.kind == "Struct":
            return self._buffer(type, kind.split()[0], label)
        if image := image_of(type):
            return self._image(image, kind.split()[0], variable.decorations.get("InputAttachmentIndex", 0), label)
        if kind == "Sampler":
            return vulkan.Sampler("linear", "less" if self._compares else None, "repeat")
        if kind == "AccelerationStructureKHR":
            return vulkan.Scene([vulkan.Instance(vulkan.Triangles(self._random.uniform(-3, 3, (12, 3, 3))))])
        raise Unsupported(f"a descriptor of the kind {kind}")

    def _buffer(self, type, kind, label, depth=0):
        leaves = list(_leaves(type, {}, np.zeros(1, int)))
        data = np.zeros(-(-max(at.max() + _dtype(leaf).itemsize for leaf, at, _ in leaves) // 16) * 16, np.uint8)
        addresses, places = {}, defaultdict(list)
        for leaf, offsets, identity in leaves:
            if self._is_address(leaf):
                target = self._pointee(leaf, f"behind {label} +{offsets[0]}", depth)
                addresses |= dict.fromkeys(offsets.tolist(), vulkan.Address(target))
                continue
            values = self.numbers(leaf.dtype, len(offsets))
            if kind == "uniform" and leaf.kind == "Float" and self._range.negative < 0.5:
                values = abs(values)  # radii, exponents and the steps of loops
            if identity is not None:
                values = (identity + values / 3).astype(leaf.dtype)
            byte_indices = (offsets[:, None] + np.arange(leaf.dtype.itemsize)).ravel()
            data[byte_indices] = values.view(np.uint8)
            places[leaf.dtype].append(byte_indices)
        buffer = vulkan.Buffer(data, kind, addresses)
        if kind == "storage":
            for dtype, indices in places.items():
                self.watched[f"{label}, {dtype}"] = _watch_buffer(buffer, np.sort(np.concatenate(indices)), dtype)
        return buffer

    def _is_address(self, leaf):
        return leaf.kind == "Pointer" or bool(leaf.dtype == np.uint64 and self._module.pointees)

    def _pointee(self, leaf, label, depth):
        if leaf.kind != "Pointer":
            # Nothing says which type a plain address will be given, and small integers are safe as any.
            return vulkan.Buffer(self.numbers(np.dtype(np.uint32), 16 * BUFFER_ELEMENTS))
        return self._buffer(leaf.element, "storage", label, depth + 1) if depth < POINTER_DEPTH else None

    def _image(self, type, kind, attachment_index, label):
        traits, dtype = type.image, type.element.dtype
        format = "depth32f" if traits.is_depth else _format(traits.format, dtype)
        if (traits.dim, traits.is_arrayed) not in SHAPES or format not in FORMATS or dtype.itemsize != 4:
            raise Unsupported(f"a {traits.dim} image of {dtype} in the format {traits.format}")
        shape, axes = SHAPES[traits.dim, traits.is_arrayed]
        if traits.is_multisampled:
            if traits.is_arrayed or kind == "storage":
                raise Unsupported("a multisample array or storage image")
            return vulkan.MultisampleImage(self._texels(format, (*axes, 4)), kind, attachment_index)
        texels = self._texels(format, axes)
        if shape == "texels":
            image = vulkan.TexelBuffer(texels, format, kind)
        else:
            layers = int(traits.is_arrayed or traits.dim == "Cube")
            levels = range(1, MIP_LEVELS if kind in ("combined", "sampled") else 1)
            mips = [
                self._texels(format, (*axes[:layers], *(size >> each for size in axes[layers:]))) for each in levels
            ]
            filter = "linear" if dtype.kind == "f" else "nearest"
            sampler = vulkan.Sampler(filter, "less" if traits.is_depth else None, "repeat")
            image = vulkan.Image(texels, shape, format, kind, sampler, mips, attachment_index=attachment_index)
        if kind == "storage":
            self.watched[label] = _watch_image(image, format)
        return image

    def _texels(self, format, axes):
        format = FORMATS[format]
        dtype, shape = np.dtype(format.dtype), (*axes, format.channels)
        if dtype.kind == "f":
            return self._floats(self._random.uniform(0.05, 1, shape), dtype)
        if format.clear_as == "float32":  # normalised, or packed
            return self._random.integers(0, min(np.iinfo(dtype).max, 2**29), shape).astype(dtype)
        return self.numbers(dtype, shape)


def _format(name, dtype):
    """The judge's name for one of SPIR-V's formats."""
    if name == "Unknown":
        return {"f": "rgba32f", "i": "rgba32i", "u": "rgba32ui"}[dtype.kind]
    return PACKED_FORMATS.get(name) or re.sub("snorm$", "_snorm", name.lower())


def _dtype(leaf):
    return np.dtype(np.uint64) if leaf.kind == "Pointer" else leaf.dtype


def _watch_buffer(buffer, byte_indices, dtype):
    return Watch(lambda: np.frombuffer(buffer.data, np.uint8)[byte_indices].view(dtype))


def _watch_image(image, format):
    if format in PACKED_WIDTHS:
        widths = np.array(PACKED_WIDTHS[format])
        return Watch(lambda: image.data >> (widths.cumsum() - widths) & (2**widths - 1), step=1)
    return Watch(lambda: image.data, step=int(FORMATS[format].clear_as == "float32"))


def _leaves(type, decorations, starts):
    """Each vector, matrix, scalar or pointer in values that lie at `starts`, with the offsets of all its components.

    For a matrix, the third item has the identity's value at each offset.
    """

    def spread(steps):
        return (starts[:, None] + np.ravel(steps)).ravel()

    if type.kind == "Struct":
        for member in type.members:
            yield from _leaves(member.type, member.decorations, starts + member.decorations["Offset"])
    elif type.is_array:
        steps = np.arange(type.count or BUFFER_ELEMENTS) * type.decorations["ArrayStride"]
        yield from _leaves(type.element, decorations, spread(steps))
    elif type.kind == "Matrix":
        columns, rows = np.indices((type.count, type.element.count))
        major, minor = (rows, columns) if "RowMajor" in decorations else (columns, rows)
        steps = major * decorations["MatrixStride"] + minor * type.dtype.itemsize
        yield type, spread(steps), np.tile((columns == rows).ravel(), len(starts))
    else:
        yield type, spread(np.arange(type.count or 1) * _dtype(type).itemsize), None

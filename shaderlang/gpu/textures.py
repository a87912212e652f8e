"""The texels of a preview's images: from files, or stand-ins."""

from __future__ import annotations

import warnings

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from shaderlang.gpu import GpuError
from shaderlang.gpu.roles import TEXTURES, Json
from shaderlang.gpu.scene import Floats, unit
from shaderlang.reflect.scalars import HOST_SCALARS

#: By layer, row, column and channel.
Texels = NDArray[np.uint8]

_LONGEST_SIDE = 4096
_CUBE_SIDE = 256
_FLAT = {"black": (0, 0, 0, 255), "normal": (128, 128, 255, 255)}
_WHITE = (255, 255, 255, 255)
#: By the kind of a scalar.
_SAMPLED_FORMATS = {"float": "rgba8unorm", "int": "rgba8sint", "uint": "rgba8uint"}
_ENCODINGS = {"": "unorm", "_snorm": "snorm", "f": "float", "i": "sint", "ui": "uint"}
_PACKED_FORMATS = {"r11f_g11f_b10f": "rg11b10ufloat", "rgb10_a2": "rgb10a2unorm", "rgb10_a2ui": "rgb10a2uint"}


def read(path: str) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as opened:
            image = ImageOps.exif_transpose(opened)
            # Pillow would clip 16-bit grey, not scale it.
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)) if image.mode.startswith("I") else image
            image = image.convert("RGBA")
    except UnidentifiedImageError:
        raise GpuError(f"`{path}` is not an image in a format that Pillow reads") from None
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise GpuError(f"cannot read the image `{path}`: {getattr(error, 'strerror', None) or error}") from None
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return image


def takes_a_file(resource: Json) -> bool:
    image = resource.get("image")
    return bool(image and image["dimension"] in ("2D", "cube") and is_filled(resource))


def view_of(resource: Json) -> str:
    """WebGPU's word for the dimension of an image."""
    image = resource["image"]
    return str(image["dimension"].lower() + "-array" * image["arrayed"])


def format_of(resource: Json) -> str:
    """WebGPU's word for the format that a preview gives an image."""
    image = resource["image"]
    if resource["kind"] == "texture":
        suffix = image["format"].lstrip("rgba").lstrip("0123456789")
        return _PACKED_FORMATS.get(image["format"]) or str(image["format"].removesuffix(suffix) + _ENCODINGS[suffix])
    if image["depth"]:
        return "depth32float"
    is_srgb = is_filled(resource) and resource.get("meta", {}).get("srgb")
    return "rgba8unorm-srgb" if is_srgb else _SAMPLED_FORMATS[HOST_SCALARS[image["scalar"]].kind]


def is_filled(resource: Json) -> bool:
    """Whether its `levels` are copied into an image. The others stay zero."""
    image = resource["image"]
    is_plain = resource["kind"] != "texture" and not (image["depth"] or image["multisampled"])
    return is_plain and HOST_SCALARS[image["scalar"]].is_float


def levels(resource: Json, image: Image.Image | None) -> list[Texels]:
    """The mip levels of an image that is sampled. A cube is made from a panorama."""
    is_cube = resource["image"]["dimension"] == "cube"
    if image is None:
        role = TEXTURES.of(resource) or ("sky" if is_cube else "white")
        if role in ("sky", "picture") and takes_a_file(resource):
            image = _sky() if role == "sky" else _picture()
        else:
            return [np.full((6 if is_cube else 1, 1, 1, 4), _FLAT.get(role, _WHITE), np.uint8)]
    found = [_cube_faces(np.asarray(image)) if is_cube else np.asarray(image)[None]]
    while found[-1].shape[1:3] != (1, 1):
        found.append(np.array([_halved(layer) for layer in found[-1]]))
    return found


def _halved(layer: Texels) -> Texels:
    height, width, _ = layer.shape
    size = (max(width // 2, 1), max(height // 2, 1))
    # Channel by channel, since the fourth need not be opacity.
    channels = [each.resize(size, Image.Resampling.BOX) for each in Image.fromarray(layer).split()]
    return np.asarray(Image.merge("RGBA", channels))


def _cube_faces(panorama: Texels) -> Texels:
    s, t = np.meshgrid(*[(np.arange(_CUBE_SIDE) + 0.5) * 2 / _CUBE_SIDE - 1] * 2)
    one = np.ones_like(s)
    faces = np.array([(one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one)])
    x, y, z = np.moveaxis(unit(np.moveaxis(faces, 1, -1)), -1, 0)
    height, width, _ = panorama.shape
    rows, columns = np.arccos(y) / np.pi * height, (np.arctan2(x, -z) / (2 * np.pi) + 0.5) * width
    texels: Texels = panorama[rows.astype(int).clip(0, height - 1), columns.astype(int) % width]
    return texels


def _gradient(at: Floats, stops: dict[float, tuple[float, float, float]]) -> Floats:
    return np.stack([np.interp(at, list(stops), channel) for channel in zip(*stops.values())], -1)


def _image(colors: Floats) -> Image.Image:
    return Image.fromarray(np.round(colors.clip(0, 1) * 255).astype(np.uint8)).convert("RGBA")


def _sky() -> Image.Image:
    stops = {0: (0.35, 0.5, 0.8), 0.49: (0.9, 0.92, 0.95), 0.51: (0.4, 0.37, 0.33), 1: (0.2, 0.18, 0.16)}
    return _image(_gradient(np.linspace(0, 1, 128)[:, None], stops))


def _picture() -> Image.Image:
    """Ridges under a low sun: gradients, edges and a highlight, for an effect to work on."""
    side = 512
    y, x = np.mgrid[:side, :side] / side

    def paint(depth: Floats, color: Floats) -> None:
        colors[:] += (color - colors) * (depth * side + 0.5).clip(0, 1)[..., None]

    colors = _gradient(y, {0: (0.12, 0.16, 0.38), 0.3: (0.55, 0.3, 0.5), 0.55: (0.95, 0.6, 0.35)})
    paint(0.075 - np.hypot(x - 0.63, y - 0.42), np.array([1, 1, 0.92]))
    for ridge in range(4):
        waves = sum(np.sin(x[0] * 6.1 * 2.13**octave + ridge * (2.4 + octave)) / 2.2**octave for octave in range(5))
        top = 0.53 + 0.11 * ridge
        shade = _gradient(
            ridge / 4 - (y - top) * 0.9, {-0.2: (0.8, 0.45, 0.42), 0.3: (0.36, 0.2, 0.36), 0.8: (0.05, 0.06, 0.15)}
        )
        paint(y - top - 0.04 * waves, shade)
    return _image(colors)

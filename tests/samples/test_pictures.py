"""The pictures in the manual are the references. `python -m tests.samples.test_pictures` draws them anew."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import shaderlang
from shaderlang.cli import main
from shaderlang.gpu.plan import Request
from tests.samples.on_vulkan import picture

ROOT = Path(__file__).parents[2]
PREVIEWED = ["material", "raymarch", "sprites", "brdf", "postprocess"]
SIDE = 384


def reference(name):
    return ROOT / "docs/images" / f"{name}.png"


def previewed(name, output):
    assert main(["preview", str(ROOT / "samples" / f"{name}.sl"), "--size", f"{SIDE}x{SIDE}", "-o", str(output)]) == 0
    return np.asarray(Image.open(output))


def on_vulkan(name, **options):
    shader = shaderlang.compile_file(ROOT / "samples" / f"{name}.sl", options=options)
    patches = {"vertices": 4 * 16 * 16, "patch_size": 4, "cull": "back"} if name == "terrain" else {}
    return picture(shader, Request((SIDE, SIDE)), **patches)


def is_like(pixels, name):
    """Drivers round edges and sines differently, so a few pixels may be far off."""
    errors = abs(pixels.astype(int) - np.asarray(Image.open(reference(name)))).max(2)
    return errors.mean() < 1 and (errors > 16).mean() < 0.005


@pytest.mark.parametrize("name", PREVIEWED)
def test_preview(name, tmp_path):
    assert is_like(previewed(name, tmp_path / "preview.png"), name)


@pytest.mark.parametrize("name", [*PREVIEWED, "terrain"])
def test_spirv_draws_the_same(name):
    assert is_like(on_vulkan(name), name)


@pytest.mark.parametrize(
    ("name", "options"),
    [("material", {"ClearCoat": False}), *(("brdf", {"Model": model}) for model in ["Lambert", "Velvet", "Toon"])],
)
def test_another_variant_looks_different(name, options):
    assert not is_like(on_vulkan(name, **options), name)


if __name__ == "__main__":
    for name in PREVIEWED:
        previewed(name, reference(name))
    Image.fromarray(on_vulkan("terrain")).save(reference("terrain"))

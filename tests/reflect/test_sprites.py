"""The sample game makes its pipeline from the generated header alone, and draws on lavapipe."""

import glob
import os
import shutil
import subprocess
import sysconfig

import numpy as np
import pytest

from tests.reflect import hosts

GAME = hosts.ROOT / "samples/game"
SKY = (0, 0, 51)
#: Only the red sprite, on each half of the atlas; red under green; only green; blue alone; blue behind red; mirrored.
POINTS = [(8, 24), (28, 8), (28, 28), (44, 44), (2, 12), (6, 12), (58, 6), (60, 60)]
COLOURS = {
    "": [(255, 0, 0), (128, 0, 0), (64, 128, 0), (0, 64, 25), (0, 0, 255), (255, 0, 0), SKY, SKY],
    "--untextured": [(255, 0, 0), (255, 0, 0), (127, 128, 0), (0, 128, 25), (0, 0, 255), (255, 0, 0), SKY, SKY],
    "--additive": [(255, 0, 51), (128, 0, 51), (128, 128, 51), (0, 64, 51), (0, 0, 255), (255, 0, 255), SKY, SKY],
}


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    shutil.copytree(GAME, folder / "source", ignore=shutil.ignore_patterns("build"))
    environment = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    flags = f"-DCMAKE_C_FLAGS={' '.join(hosts.STRICT)}"
    hosts.run("cmake", "-S", folder / "source", "-B", folder / "build", "-G", "Ninja", flags, env=environment)
    hosts.run("ninja", "-C", folder / "build", env=environment)
    return folder / "build"


def draw(program, image, flags=""):
    """Under the validation layers, which print all that they object to."""
    drivers = os.environ.get("VK_ICD_FILENAMES") or os.pathsep.join(glob.glob("/usr/share/vulkan/icd.d/lvp_icd*.json"))
    settings = image.with_name("vk_layer_settings.txt")
    settings.write_text("khronos_validation.report_flags = error,warn,perf\n")
    environment = os.environ | {
        "VK_ICD_FILENAMES": drivers,
        "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
        "VK_LAYER_SETTINGS_PATH": str(settings),
        "XDG_CACHE_HOME": str(image.parent),
        "XDG_RUNTIME_DIR": str(image.parent),
    }
    return subprocess.run([program, image, *flags.split()], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("flags", COLOURS)
def test_draws_the_right_pixels_without_a_message(build, flags, tmp_path):
    result = draw(build / "sprites", tmp_path / "image.ppm", flags)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    image = np.frombuffer((tmp_path / "image.ppm").read_bytes()[-64 * 64 * 3 :], "u1").reshape(64, 64, 3)
    np.testing.assert_allclose([image[y, x].tolist() for x, y in POINTS], COLOURS[flags], atol=1)


def test_the_validation_layers_object_to_a_wrong_header(build, tmp_path):
    [header] = build.rglob("shaders.h")
    right = "{VK_SHADER_STAGE_FRAGMENT_BIT, 0, 4}"
    assert right in header.read_text()
    (tmp_path / "shaders.h").write_text(header.read_text().replace(right, "{VK_SHADER_STAGE_VERTEX_BIT, 0, 4}"))
    hosts.run("gcc", "-I", tmp_path, "-o", tmp_path / "sprites", *GAME.glob("src/*.c"), "-lvulkan")
    result = draw(tmp_path / "sprites", tmp_path / "image.ppm")
    assert "VUID-VkGraphicsPipelineCreateInfo-layout" in result.stdout + result.stderr

"""The sample game makes its pipelines from the generated header and the pack alone, and draws on lavapipe."""

import shutil
import subprocess
import zlib
from contextlib import contextmanager

import numpy as np
import pytest

from shaderlang.reflect.pack.reader import CHECKED_FROM, SCHEMA
from tests.judges import sdl
from tests.reflect import hosts
from tests.reflect.sprite_scene import SIZE, picture
from tests.support import projects

PROGRAMS = {"sprites": "sprite_shaders", "sprites_sdl": "sdl_shaders"}
FLAGS = {"": {}, "--untextured": {"textured": False}, "--additive": {"additive": True}}


def make(build, *targets):
    return hosts.run("ninja", "-C", build, *targets, env=projects.environment())


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    shutil.copytree(hosts.ROOT / "samples/game", folder / "source", ignore=shutil.ignore_patterns("build"))
    flags = [f"-DCMAKE_C_FLAGS={' '.join(hosts.STRICT)}", f"-DSDL3_ROOT={sdl.installed()}"]
    hosts.run("cmake", "-S", folder / "source", "-B", folder / "build", "-GNinja", *flags, env=projects.environment())
    make(folder / "build", *PROGRAMS)
    return folder / "build"


@contextmanager
def restoring(*paths):
    contents = [path.read_bytes() for path in paths]
    try:
        yield
    finally:
        for path, content in zip(paths, contents):
            path.write_bytes(content)


def start(program, image, *flags):
    """All that it and the validation layers print is on its `stdout`."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen([program, image, *flags], env=hosts.validated(image.parent), text=True, **pipes)


def pixels(image):
    return np.frombuffer(image.read_bytes()[-SIZE * SIZE * 3 :], "u1").reshape(SIZE, SIZE, 3).astype(int)


@pytest.mark.parametrize("flags", FLAGS)
def test_both_hosts_draw_the_right_pixels_without_a_message(build, flags, tmp_path):
    for program in PROGRAMS:
        process = start(build / program, tmp_path / program, *flags.split())
        assert (process.communicate(timeout=60)[0], process.returncode) == ("", 0)
    np.testing.assert_allclose(pixels(tmp_path / "sprites"), picture(**FLAGS[flags]), atol=1)
    np.testing.assert_array_equal(pixels(tmp_path / "sprites_sdl"), pixels(tmp_path / "sprites"))


@pytest.mark.parametrize("program", PROGRAMS)
def test_reloads_a_new_pack_while_it_runs(build, program, tmp_path):
    source, image = build.parent / "source/sprites/sprite.sl", tmp_path / "image.ppm"
    pack = build / PROGRAMS[program] / "shaders.pak"
    make(build, program)

    with restoring(source, pack), start(build / program, image, "--reload") as process:

        def reload():
            print(file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        assert process.stdout.readline() == "drawn\n"
        # The fragment stage stops using every resource but the push constant, which the vertex stage starts to use.
        projects.edit(source, "const_select(Textured, atlas.Sample(corner.at), vec4(1))", "vec4(1)")
        projects.edit(source, "screen.light", "0.5")
        projects.edit(source, "sprite.depth, 1)", "sprite.depth, layer.opacity)")
        log = make(build, program)
        assert "Building the shaders" in log and "Building C" not in log and "Linking" not in log
        assert reload() == "drawn"
        np.testing.assert_allclose(pixels(image), picture(textured=False, light=0.5), atol=1)

        good = pack.read_bytes()
        pack.write_bytes(good[:-20] + b"damage" + good[-14:])
        assert reload() == "the pack is damaged"
        projects.edit(source, "struct Layer {", "struct Layer { fade: f32,")
        make(build, f"{PROGRAMS[program]}_build")
        assert reload().endswith("must be built again")
        pack.write_bytes(good)
        assert reload() == "drawn"
        assert (process.communicate(timeout=60)[0], process.returncode) == ("", 0)


def test_the_validation_layers_object_to_a_wrong_pack(build, tmp_path):
    make(build, "sprites")
    pack = build / "sprite_shaders/shaders.pak"
    with restoring(pack):
        # The binding of `atlas`, for the fragment stage and then for the vertex stage.
        right, wrong = (SCHEMA["descriptor"].row.pack(1, 1, 1, 0, stages) for stages in (16, 1))
        assert right in pack.read_bytes()
        rest = pack.read_bytes()[CHECKED_FROM:].replace(right, wrong)
        pack.write_bytes(pack.read_bytes()[: CHECKED_FROM - 4] + zlib.crc32(rest).to_bytes(4, "little") + rest)
        printed = start(build / "sprites", tmp_path / "image.ppm").communicate(timeout=60)[0]
    assert "VUID-VkGraphicsPipelineCreateInfo-layout" in printed

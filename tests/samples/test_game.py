"""The sample game's materials have every pass on every kind of mesh, and its C program draws one of them."""

import shutil
import subprocess

import numpy as np
import pytest

import shaderlang
from tests.judges import spirv
from tests.reflect import hosts
from tests.stdlib.ray_casting import Eye, cast, moved, reflected, turned, unit

GAME = hosts.ROOT / "samples/game"
MATERIALS = sorted(GAME.glob("materials/*.sl"))
PASSES = {"Forward", "GBuffer", "Shadow", "Depth", "Indoors"}
STREAMS = {"Static": ["vertex"], "Skinned": ["vertex", "skin"], "Instanced": ["vertex", "instance"]}
SNOWY = """\
import * from Game.Passes;
import Lit from lit;

option Surface = Coated[Lit, Snow];

struct Snow { }

impl Coat for Snow
{
    fn Cover(point: Point, look: Look) -> Look
    {
        look.albedo = lerp(look.albedo, vec3(1), smoothstep(0.5, 0.8, point.normal.y));
        return look;
    }
}
"""
PICKING = """
struct Marked { }
impl Pass for Marked
{
    alias Targets = u32;
    fn Shade(_point: Point, _look: Look) -> u32 { return 7; }
}
[export] pipeline Picking = Draw[Surface, Marked];
"""


@pytest.fixture
def game(tmp_path):
    return shutil.copytree(GAME, tmp_path / "game", ignore=shutil.ignore_patterns("build"))


def vertex_stages(shader):
    spirv.validate(shader.code)
    assert not shader.warnings
    return {each["pipeline"]: each for each in shader.reflection["entry_points"] if each["stage"] == "vert"}


def test_every_material_is_under_20_lines():
    assert max(len(text.splitlines()) for text in [SNOWY, *(path.read_text() for path in MATERIALS)]) < 20


def test_a_new_material_has_all_passes_on_all_kinds_of_mesh(game):
    path, compiler = game / "materials/snowy.sl", shaderlang.Compiler(include=[game / "modules"])
    path.write_text(SNOWY)
    for mesh, streams in STREAMS.items():
        stages = vertex_stages(compiler.compile_file(path, options={"Mesh": mesh}))
        assert {
            name: [each["name"] for each in stage["vertex_buffers"]] for name, stage in stages.items()
        } == dict.fromkeys(PASSES, streams)


def test_a_new_pass_touches_no_material(game):
    with (game / "modules/Game/Passes.sl").open("a") as file:
        file.write(PICKING)
    compiler = shaderlang.Compiler(include=[game / "modules"])
    for path in MATERIALS:
        stages = vertex_stages(compiler.compile_file(game / "materials" / path.name))
        assert set(stages) == PASSES | {"Picking"}
        assert stages["Picking"]["cull"] == ("none" if path.stem == "leaves" else "back")


def expected_scene(size):
    """The colours that src/scene.c must draw, and for each pixel a number that changes at every edge."""
    eye, to_sun = Eye(np.array([0.0, 8, 6]), 0.8), np.array([0.6, 0.8, 0])
    ground = np.diag([4.0, 1, 4, 1])
    roof = np.array([[1.5, 0, 0, 0.5], [0.5, 1, 0, 2], [0, 0, 1, -1], [0, 0, 0, 1]])
    corners = np.array([[-1, 0, -1], [1, 0, -1], [-1, 0, 1]])

    def meet(model, origins, rays):
        along, weights = cast(origins, rays, moved(model, corners))
        return along[..., None], weights[..., 1:2], (abs(weights[..., 1:] - 0.5) < 0.5).all(-1)

    rays = eye.rays(size)
    colors, regions = np.full((size, size, 3), (0, 0, 0.2)), np.zeros((size, size), int)
    for number, model in enumerate([ground, roof], 1):
        along, u, is_hit = meet(model, eye.position, rays)
        points = eye.position + along * rays
        is_shadowed = meet(roof, points, to_sun * 15 - points)[2] & (model is ground)
        albedo = np.where(u < 0.5, (255, 128, 64), (64, 192, 255)) / 255
        direct = 3 * reflected(albedo, 0, 0.8, turned(model, np.array([0, 1, 0])), unit(-rays), to_sun)
        colors[is_hit] = (direct * ~is_shadowed[..., None] + 0.05 * albedo)[is_hit]
        regions[is_hit] = (4 * number + 2 * is_shadowed + (u[..., 0] < 0.5))[is_hit]
    return colors * 255, regions


def test_the_c_program_draws_with_derived_buffers_and_without_a_message(game, tmp_path):
    for path in MATERIALS:
        if path.stem != "lit":
            (game / "materials" / path.name).unlink()
    shaderlang.build(game / "shc.toml")
    sources = [game / "src/scene.c", game / "src/gpu.c"]
    hosts.run("gcc", *hosts.STRICT, "-I", game / "build/shaders", "-o", tmp_path / "scene", *sources, "-lvulkan", "-lm")
    command = [tmp_path / "scene", tmp_path / "image.ppm"]
    result = subprocess.run(command, env=hosts.validated(tmp_path), capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")

    image = np.frombuffer((tmp_path / "image.ppm").read_bytes()[-128 * 128 * 3 :], "u1").reshape(128, 128, 3)
    colors, regions = expected_scene(128)
    # The shadow's edge is filtered over a few pixels.
    around = np.lib.stride_tricks.sliding_window_view(np.pad(regions, 3, "edge"), (7, 7))
    is_clear = around.min((2, 3)) == around.max((2, 3))
    assert set(regions[is_clear]) == {0, 4, 5, 7, 8, 9} and is_clear.mean() > 0.7
    np.testing.assert_allclose(image[is_clear], colors[is_clear], atol=1)

"""The benchmark's material, imported from its GLSL."""

import subprocess

import numpy as np
import pytest

import shaderlang
from benchmarks import drawing
from benchmarks.processes import UBER
from shaderlang.cli import main


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uber")
    assert main(["import", str(UBER / "glsl"), "-o", str(folder), "-Werror"]) == 0
    return folder


def test_it_has_all_variants_in_about_as_many_lines(folder):
    def lines(root):
        return sum(len(path.read_text().splitlines()) for path in root.rglob("*.*"))

    assert lines(folder) <= 1.2 * lines(UBER / "glsl")
    for name in ("uber_vert.sl", "uber_frag.sl"):
        assert len(list(shaderlang.Compiler([folder]).variants(folder / name))) == 256
        assert main(["check", "--all-variants", str(folder / name), "-I", str(folder)]) == 0


@pytest.mark.parametrize("options", [{}, {"Parallax": 0, "ClearCoat": 0, "Skinning": 0}], ids=["all", "some"])
def test_it_draws_the_pixels_of_the_glsl(options, folder):
    flags = [f"-D{name}={value}" for name, value in options.items()]
    ours, theirs = {}, {}
    for stage in ("vert", "frag"):
        ours[stage] = (
            shaderlang.compile_file(folder / f"uber_{stage}.sl", include=[folder], options=options).code,
            "main",
        )
        theirs[stage] = subprocess.check_output(["glslc", *flags, UBER / "glsl" / f"uber.{stage}", "-o", "-"]), "main"
    reflection = shaderlang.compile_file(UBER / "sl" / "uber.sl", options=dict.fromkeys(options, False)).reflection
    picture = drawing.picture(ours, reflection)
    assert picture[..., :3].std() > 0.01
    np.testing.assert_allclose(picture, drawing.picture(theirs, reflection), atol=1e-4)

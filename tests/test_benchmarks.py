"""The benchmark compares like with like. Nothing here is timed."""

import subprocess

import numpy as np
import pytest

import shaderlang
from benchmarks import drawing, scaling
from benchmarks.peers import TWIN, Libshaderc
from benchmarks.processes import UBER
from shaderlang.cli import main
from tests.judges import spirv
from tests.judges.installation import installed


@pytest.mark.parametrize(
    "options", [{}, {"Parallax": False, "ClearCoat": False, "Skinning": False}], ids=["all", "some"]
)
def test_the_material_draws_the_pixels_of_its_glsl_twin(options):
    shader = shaderlang.compile_file(UBER / "sl" / "uber.sl", options=options)
    spirv.validate(shader.code)
    flags = [f"-D{name}={int(value)}" for name, value in options.items()]
    twin = {
        stage: (subprocess.check_output(["glslc", "-O", *flags, UBER / "glsl" / f"uber.{stage}", "-o", "-"]), "main")
        for stage in ("vert", "frag")
    }
    ours = drawing.picture(
        {"vert": (shader.code, "vertexMain"), "frag": (shader.code, "fragmentMain")}, shader.reflection
    )
    assert ours[..., 3].min() > 0
    assert ours[..., :3].std() > 0.01
    np.testing.assert_allclose(ours, drawing.picture(twin, shader.reflection), atol=1e-4)


def test_libshaderc_makes_of_each_variant_as_much_code_as_glslc(tmp_path):
    def glslc(*flags):
        return sum(len(subprocess.check_output([installed("bin/glslc"), *flags, path, "-o", "-"])) for path in TWIN)

    whole, less = Libshaderc(tmp_path).compile([{}, {"Parallax": False, "Skinning": False}])
    assert whole.size == glslc() > less.size == glslc("-DParallax=0", "-DSkinning=0")


def test_every_copy_of_the_grown_source_is_compiled(tmp_path):
    assert main([*map(str, scaling.copies(tmp_path, 3)), "-o", str(tmp_path / "all.spv")]) == 0
    assert len(spirv.entry_points((tmp_path / "all.spv").read_bytes())) == 6

from pathlib import Path

import pytest

import shaderlang
from shaderlang.cli import main
from tests.judges import spirv

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.glob("*.sl")))
def test_every_variant_is_valid_and_has_no_warning(name):
    compiler = shaderlang.Compiler()
    variants = list(compiler.variants(SAMPLES / name))
    assert variants
    for options in variants:
        shader = compiler.compile_file(SAMPLES / name, options=options, link=True)
        assert not shader.warnings
        spirv.validate(shader.code)


def test_the_tests_in_the_samples_pass():
    assert main(["test", *map(str, SAMPLES.glob("*.sl"))]) == 0

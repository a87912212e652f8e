"""Each header of a case reaches the run."""

import pytest

from tests.judges import spirv
from tests.support.cases import load_case
from tests.support.run import run_on_vulkan
from tests.support.targets import Shader, check_case

POINTING = """#version 460
#extension GL_EXT_buffer_reference : require
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
layout(constant_id = 3) const uint scale = 1;
layout(binding = 0) buffer Input { Word word; };
layout(binding = 1) buffer Output { uint result; };
void main() { result = word.value * scale; }
"""
PIPELINES = "".join(
    f"""
pipeline {name}()
{{
    vert([builtin(vertex_index)] i: i32) {{ return vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1); }}
    frag() {{ return vec4({value}); }}
}}"""
    for name, value in [("Dim", 0.25), ("Bright", 0.75)]
)


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "sample.sl").write_text(text)
        return load_case(tmp_path / "sample.sl")

    return read


def test_addresses_and_specialisation(read):
    case = read("// input: @12 5u 7u\n// specialize: 3=6u\n// lacks: Int64\n// output: 42u")
    run_on_vulkan(case, spirv.from_glsl(POINTING, "comp"))


def test_a_capability_that_should_be_lacking_fails(read):
    case = read("// lacks: Int64 PhysicalStorageBufferAddresses\n// output: 0u")
    with pytest.raises(AssertionError, match=r"declares PhysicalStorageBufferAddresses$"):
        run_on_vulkan(case, spirv.from_glsl(POINTING, "comp"))


@pytest.mark.parametrize("target", ["spv", "glsl", "hlsl", "wgsl"])
def test_only_the_named_pipeline_draws(read, target):
    shader = Shader(PIPELINES, target)
    check_case(shader, read("// pipeline: Dim\n// pixel 1 2: 0.25 0.25 0.25 0.25"))
    check_case(shader, read("// pipeline: Bright\n// pixel 1 2: 0.75 0.75 0.75 0.75"))
    with pytest.raises(AssertionError, match="no pipeline `Dark`"):
        check_case(shader, read("// pipeline: Dark\n// pixel 1 2: 0 0 0 0"))

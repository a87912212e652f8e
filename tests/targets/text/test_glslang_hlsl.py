"""HLSL through glslang, where it differs from Slang."""

import subprocess

import numpy as np

from tests.judges import spirv, vulkan
from tests.judges.vulkan import Buffer
from tests.support.targets import Shader
from tests.targets.text.running import MAIN, computed

SOURCE = f"""
struct Results {{ least: atomic[i32], most: atomic[i32], rest: dyn_array[i32] }}
external {{ res: storage[Results] }}
fn Next() -> i32 {{ res.rest[3] -= 5; return res.rest[3]; }}
{MAIN}
{{
    let VULKAN = i32(res.rest.Size());
    res.least.Min(Next());
    res.rest[0] = res.least.Min(VULKAN);
    res.most.Max(Next());
    res.rest[1] = res.most.Max(VULKAN);
    res.rest[2] = VULKAN;
}}"""
EXPECTED = [-5, 4, -5, 0, 4, -10]


def test_sizes_and_signed_atomics_are_right_under_both_compilers(tmp_path):
    (tmp_path / "shader.hlsl").write_text(Shader(SOURCE, "hlsl").text)
    command = "glslangValidator -D -V -e main -S comp shader.hlsl -o shader.spv"
    subprocess.run(command.split(), cwd=tmp_path, check=True)
    code, output = (tmp_path / "shader.spv").read_bytes(), Buffer(bytes(24))
    spirv.validate(code)
    vulkan.dispatch(code, "main", {(0, 0): output})
    assert np.frombuffer(output.data, np.int32).tolist() == EXPECTED
    assert computed(SOURCE, "hlsl", np.int32, 6).tolist() == EXPECTED

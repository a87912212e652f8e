"""Judges of SPIR-V modules that share no code with the compiler: Khronos's tools, and a reader of entry points."""

import functools
import re
import struct
import subprocess
import tempfile
from pathlib import Path

from .installation import installed

MAGIC = 0x07230203
HEADER_WORDS = 5
OP_ENTRY_POINT = 15
OP_FUNCTION = 54
STAGE_OF_EXECUTION_MODEL = {
    **dict(enumerate(["vert", "tess_control", "tess_eval", "geom", "frag", "comp"])),
    **dict(enumerate(["ray_gen", "intersection", "any_hit", "closest_hit", "miss", "callable"], 5313)),
    **dict(enumerate(["task", "mesh"], 5364)),
}
GLSLANG_STAGES = {
    "tess_control": "tesc",
    "tess_eval": "tese",
    "ray_gen": "rgen",
    "intersection": "rint",
    "any_hit": "rahit",
    "closest_hit": "rchit",
    "miss": "rmiss",
    "callable": "rcall",
}
#: The first environment that takes each minor version of SPIR-V.
ENVIRONMENTS = ["vulkan1.0", *["vulkan1.1"] * 3, "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3"]


def validate(code, target_env=None, scalar_layout=False):
    """Fail with spirv-val's message unless the module is valid, by default for the first Vulkan that takes it."""
    target_env = target_env or ENVIRONMENTS[code[5]]
    _run_tool(["spirv-val", "--target-env", target_env, *(["--scalar-block-layout"] if scalar_layout else [])], code)


def optimize(code, scalar_layout=False):
    """The module after `spirv-opt -O`."""
    return run_passes(code, ["-O", *(["--scalar-block-layout"] if scalar_layout else [])])


def run_passes(code, flags):
    """The module after `spirv-opt` with these flags."""
    return _run_tool(["spirv-opt", f"--target-env={ENVIRONMENTS[code[5]]}", *flags, "-o", "-"], code)


def disassemble(code):
    return _run_tool(["spirv-dis", "--no-color"], code).decode()


def assemble(text, target_env="vulkan1.1"):
    """The module for `text`, in which ids that are numbers keep them. `target_env` decides its version."""
    return _run_tool(["spirv-as", "--target-env", target_env, "--preserve-numeric-ids", "-o", "-"], text.encode())


@functools.cache
def from_glsl(source, stage, target_env="vulkan1.3"):
    """glslang's module for one stage, named as in SL. Its entry point is `main`."""
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder, "module.spv")
        options = ["--target-env", target_env, "-o", module, "--stdin", "-S", GLSLANG_STAGES.get(stage, stage)]
        _run_tool(["glslang", *options], source.encode(), input_argument=[])
        return module.read_bytes()


def capabilities(code):
    """The names of the capabilities that the module declares."""
    return set(re.findall(r"^ *OpCapability (\w+)", disassemble(code), re.M))


def entry_points(code):
    """The (stage, name) of each entry point, in the module's order."""
    assert len(code) % 4 == 0 and code[:4] == struct.pack("<I", MAGIC), "not a SPIR-V module"
    found = []
    at = 4 * HEADER_WORDS
    while at < len(code):
        opcode, word_count = struct.unpack_from("<HH", code, at)
        end = at + 4 * word_count
        assert at < end <= len(code), f"the instruction at byte {at} has a wrong length"
        if opcode == OP_FUNCTION:
            break
        if opcode == OP_ENTRY_POINT:
            (model,) = struct.unpack_from("<I", code, at + 4)
            name = code[at + 12 : end].partition(b"\0")[0]
            found.append((STAGE_OF_EXECUTION_MODEL[model], name.decode()))
        at = end
    return found


def _run_tool(command, data, input_argument=("-",)):
    result = subprocess.run(
        [installed(f"bin/{command[0]}"), *command[1:], *input_argument], input=data, capture_output=True
    )
    assert result.returncode == 0, f"{command[0]}: {(result.stderr + result.stdout).decode(errors='replace')}"
    return result.stdout

"""Compiles, validates and runs shaders that are written in a test."""

import re

import numpy as np

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Buffer, dispatch, draw

#: Covers the whole target, with `uv` from 0 to 1.
FULL_SCREEN = """
struct Screen { [builtin(position)] position: vec4, uv: vec2 }

[entry(vert)]
fn FullScreen([builtin(vertex_index)] i: i32) -> Screen
{
    let uv = vec2(f32(i & 1), f32(i >> 1)) * 2;
    return Screen(vec4(uv * 2 - 1, 0.5, 1), uv);
}
"""


def compiled(source, target_env="vulkan1.1", **arguments):
    code = shaderlang.compile_source(source, target_env=target_env, **arguments).code
    spirv.validate(code, target_env, scalar_layout="layout(scalar)" in source)
    return code


def listing(source, **arguments):
    return spirv.disassemble(compiled(source, **arguments))


def declared(text, what):
    """The capabilities or extensions in a listing."""
    return set(re.findall(rf'Op{what} "?(\w+)', text))


def computed(source, dtype, count, resources=None, target_env="vulkan1.1", **arguments):
    """What `main` leaves in the buffer at binding 0."""
    output = Buffer(np.zeros(count, dtype))
    dispatch(compiled(source, target_env), "main", {(0, 0): output, **(resources or {})}, **arguments)
    return np.frombuffer(output.data, dtype).reshape(count)


def drawn(source, resources=None, target_env="vulkan1.1", **arguments):
    """Draws with all the entry points, and with `FULL_SCREEN` if there is no vertex stage."""
    code = compiled(source if "entry(vert)" in source else source + FULL_SCREEN, target_env)
    return draw({stage: (code, name) for stage, name in spirv.entry_points(code)}, resources, **arguments)


def assert_close(actual, expected, tolerance=1e-4):
    np.testing.assert_allclose(actual, np.broadcast_to(expected, np.shape(actual)), tolerance, tolerance)

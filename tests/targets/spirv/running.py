"""Compiles, validates and runs shaders that are written in a test."""

import re

import numpy as np

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Buffer, dispatch, draw
from tests.support.cases import INCLUDE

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
    code = shaderlang.compile_source(source, include=INCLUDE, target_env=target_env, **arguments).code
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


def drawn(source, resources=None, target_env="vulkan1.1", settings=None, **arguments):
    """Draws with all the entry points, and with `FULL_SCREEN` if there is no vertex or mesh stage."""
    source += "" if "entry(vert)" in source or "entry(mesh)" in source else FULL_SCREEN
    code = compiled(source, target_env, **settings or {})
    return draw({stage: (code, name) for stage, name in spirv.entry_points(code)}, resources, **arguments)


class Probes:
    """Expressions with the values that they must have. A shader stores them in `res`, a `dyn_array[vec4]`."""

    def __init__(self):
        self._expected = {}
        self.buffer = Buffer(np.full((512, 4), np.nan, np.float32))

    def store(self, expected, where=""):
        """The statements for a table of expressions. A list of lists stands for a matrix or an array."""
        lines = []
        for expression, value in expected.items():
            if np.ndim(value) > 1:
                lines.append(self.store({f"{expression}[{i}]": part for i, part in enumerate(value)}, where))
                continue
            size = np.size(value)
            floats = f"{f'vec{size}' if size > 1 else 'f32'}({expression})"
            lines.append(f"res[{len(self._expected)}] = vec4({floats}{', 0' * (4 - size)});")
            assert (where, expression) not in self._expected
            self._expected[where, expression] = [*np.ravel(value).tolist(), 0, 0, 0][:4]
        return "\n".join(lines)

    def check(self):
        found = np.frombuffer(self.buffer.data, np.float32).reshape(-1, 4).tolist()
        wrong = {
            name: (value, expected)
            for (name, expected), value in zip(self._expected.items(), found)
            if not np.allclose(value, expected, 1e-4, 1e-4)
        }
        assert self._expected and not wrong, wrong


def assert_close(actual, expected, tolerance=1e-4):
    np.testing.assert_allclose(actual, np.broadcast_to(expected, np.shape(actual)), tolerance, tolerance)

"""What the tests of the text targets share."""

import numpy as np

from shaderlang import CompileError
from tests.judges.vulkan import Buffer
from tests.support.targets import is_refusal
from tests.support.vendors import VettedShader
from tests.targets.spirv.running import FULL_SCREEN

MAIN = "[entry(comp), workgroup(1)] fn main()"
#: Metal's judge only runs kernels.
DRAWING_TARGETS = ("glsl", "glsl-es", "hlsl", "wgsl")
OLDEST_GLSL = [("glsl", 330), ("glsl-es", 300)]


def unless_refused(source, target, options=None, **settings):
    """The shader, or the messages with which the target refuses it."""
    try:
        return VettedShader(source, target, options, **settings)
    except CompileError as error:
        assert is_refusal(error), str(error)
        return [each.message for each in error.diagnostics]


def computed(source, target, dtype, count, resources=None, **options):
    """What the compute stage leaves in `res`."""
    output = Buffer(np.zeros(count, dtype))
    VettedShader(source, target).dispatch({"res": output, **(resources or {})}, **options)
    return np.frombuffer(output.data, dtype).reshape(count)


def on_screen(source):
    return source if "entry(vert)" in source else source + FULL_SCREEN


def drawn(source, target, resources=None, glsl_version=None, **options):
    """The frame, or for Metal `None` once the text is found valid."""
    shader = VettedShader(on_screen(source), target, glsl_version=glsl_version)
    return shader.validate() if target == "msl" else shader.draw(resources, **options)

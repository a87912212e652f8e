"""What the tests of HLSL's later shader models share. SPIR-V, on the same driver, gives the values to compare with."""

import numpy as np
import pytest

from shaderlang import CompileError
from tests.judges.vulkan import Buffer
from tests.support.targets import Shader
from tests.support.vendors import shader_for


def computed(source, judge, dtype, count, resources=None):
    """What the compute stage leaves in `res`."""
    output = Buffer(np.zeros(count, dtype))
    shader_for(judge, source).dispatch({"res": output, **(resources or {})})
    return np.frombuffer(output.data, dtype).reshape(count).tolist()


def refusal(source):
    """The message and the spelling of the place, of the only error."""
    with pytest.raises(CompileError) as caught:
        Shader(source, "hlsl")
    (error,) = [each for each in caught.value.diagnostics if each.severity == "error"]
    assert error.code == "unsupported-by-target", error.message
    return error.message, error.span.spelling

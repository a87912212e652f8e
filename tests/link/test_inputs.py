"""Which inputs of a stage count as read."""

import numpy as np

import shaderlang
from tests.judges.vulkan import Buffer, trace


def test_an_input_that_is_only_handed_over_as_inout_is_read():
    source = """
    external { seen: storage[array[u32, 3]] }
    [entry(ray_gen)] fn Start([builtin(launch_indices)] pixel: uvec3) { call_shader(0, inout pixel); }
    [entry(callable)] fn Note(inout pixel: uvec3) { seen[pixel.x] = pixel.x + 1; }
    """
    code, seen = shaderlang.compile_source(source).code, Buffer(np.zeros(3, np.uint32))
    trace((code, "Start"), {(0, 0): seen}, (3, 1, 1), callable=[(code, "Note")])
    assert np.frombuffer(seen.data, np.uint32).tolist() == [1, 2, 3]

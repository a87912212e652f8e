"""A `[test]` is alone in its workgroup, so real workgroups run here."""

import math

import numpy as np
import pytest

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Buffer, dispatch
from tests.support.vendors import shader_for

SOURCE = """
import Std.Workgroup;
DECLARATIONS
struct Row { counts: ivec4, weights: vec4 }
external { given: storage[dyn_array[Row], readonly], results: storage[dyn_array[array[Row, 3]]] }

[entry(comp), workgroup(SHAPE)]
fn Main([builtin(local_invocation_index)] lane: u32, [builtin(workgroup_indices)] group: uvec3)
{
    let at = group.x * Size + lane;
    let row = given[at];
    let counts = Workgroup.PrefixSum(row.counts, lane, Size);
    let weights = Workgroup.PrefixSum(row.weights.x, lane, Size);
    let least = Workgroup.Min(row.weights.yzw, lane, Size);
    let greatest = Workgroup.Max(uvec2(row.counts.xy), lane, Size);
    let sum = Workgroup.Sum(row.counts.z, lane, Size);
    results[at][0] = Row(counts.exclusive, vec4(weights.exclusive, weights.inclusive, weights.total, 0));
    results[at][1] = Row(counts.inclusive, vec4(least, 0));
    results[at][2] = Row(ivec4(ivec2(greatest), sum, counts.total.w), vec4(0));
}
"""
ROW = np.dtype([("counts", "4i4"), ("weights", "4f4")])
GROUPS = 2


def source(declarations, shape):
    return SOURCE.replace("DECLARATIONS", declarations).replace("SHAPE", shape)


def check(size, run):
    random = np.random.default_rng(size)
    given = np.zeros((GROUPS, size), ROW)
    counts = given["counts"] = random.integers(-(2**31), 2**31, (GROUPS, size, 4), np.int32)
    # Sums of these are exact in any order, and none is 0, which a stray cell might hold.
    weights = given["weights"] = random.integers(1, 4096, (GROUPS, size, 4)) / np.float32([8, 8, -8, 8])
    output = Buffer(bytes(3 * given.nbytes))
    run({(0, 0): Buffer(given.tobytes()), (0, 1): output})

    expected = np.zeros((GROUPS, size, 3), ROW)
    running = counts.cumsum(1, np.int32)
    expected["counts"][:, :, 0] = running - counts
    expected["counts"][:, :, 1] = running
    expected["counts"][:, :, 2, :2] = counts[..., :2].view(np.uint32).max(1, keepdims=True).view(np.int32)
    expected["counts"][:, :, 2, 2:] = running[:, -1:, 2:]
    running = weights[..., 0].cumsum(1)
    expected["weights"][:, :, 0, 0] = running - weights[..., 0]
    expected["weights"][:, :, 0, 1] = running
    expected["weights"][:, :, 0, 2] = running[:, -1:]
    expected["weights"][:, :, 1, :3] = weights[..., 1:].min(1, keepdims=True)
    np.testing.assert_array_equal(np.frombuffer(output.data, ROW).reshape(expected.shape), expected)


# Less than a subgroup, just over a row of cells, and four batches of lanes.
@pytest.mark.parametrize("size", [2, 18, 1023])
def test_a_size_that_the_host_chooses(size):
    shader = shaderlang.compile_source(source("[constant_id(0)] option Size: u32 = 64;", "Size"))
    assert not shader.warnings
    spirv.validate(shader.code)
    sizes = {0: np.uint32(size)}
    check(size, lambda resources: dispatch(shader.code, "Main", resources, (GROUPS, 1, 1), specialization=sizes))


@pytest.mark.parametrize(
    ("judge", "shape"),
    # Metal's judge runs no workgroup of more than one invocation.
    [("spv", (7, 9, 5)), ("glsl-es", (16, 16)), ("tint", (35,)), ("fxc", (19, 15)), ("dxc", (35,)), ("msl", (1,))],
)
def test_a_fixed_size(judge, shape):
    size = math.prod(shape)
    shader = shader_for(judge, source(f"const Size = {size}u;", ", ".join(map(str, shape))))
    check(size, lambda resources: shader.dispatch(resources, (GROUPS, 1, 1)))


def test_another_type_is_refused():
    with pytest.raises(shaderlang.CompileError, match="a workgroup combines `f32`, `i32`, `u32` or vectors of them"):
        shaderlang.compile_source("""
            import Std.Workgroup;
            external { total: storage[f64] }
            [entry(comp), workgroup(1)] fn Main() { total = Workgroup.Sum(total, 0, 1); }
        """)

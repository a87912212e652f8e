"""The faults of the judges that docs/targets.md lists. When one is mended its test fails, and the entry can go."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.judges import hlsl, opengl, vulkan, webgpu
from tests.judges.vulkan import Buffer


def through_slang(body):
    source = f"RWByteAddressBuffer res : register(u0); [numthreads(1, 1, 1)] void main() {{ {body} }}"
    output = Buffer(np.int32([2, 0]))
    binding = hlsl.CLASSES.index("u") * hlsl.REGISTERS_PER_CLASS
    vulkan.dispatch(hlsl.to_spirv(source, "main", "comp", mends_atomics=False), "main", {(0, binding): output})
    return np.frombuffer(output.data, np.int32).tolist()


def apart(script):
    """For a fault that ends the process."""
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=Path(__file__).parents[3])


def test_slang_takes_the_minimum_of_a_raw_buffer_without_a_sign():
    assert through_slang("int old; res.InterlockedMin(0, int(-5), old);")[0] == 2


@pytest.mark.parametrize(
    "body",
    [
        "uint old; res.InterlockedExchange(0, 7u, old); res.Store(4, old);",
        "res.Store(0, uint(bool(double(res.Load(0)))));",
    ],
)
def test_slang_gives_invalid_spirv(body):
    with pytest.raises(AssertionError, match="spirv-val"):
        through_slang(body)


def test_slang_transposes_an_array_of_matrices():
    source = """cbuffer Block : register(b0) { row_major float4x4 m[1]; }; RWByteAddressBuffer res : register(u1);
    [numthreads(1, 1, 1)] void main() { res.Store4(0, asuint(m[0][0])); }"""
    output = Buffer(bytes(16))
    hlsl.dispatch(source, "main", {"b0": Buffer(np.arange(16, dtype=np.float32), "uniform"), "u1": output})
    assert np.frombuffer(output.data, np.float32).tolist() == [0, 4, 8, 12]


def test_slang_refuses_a_vector_of_clip_distances():
    with pytest.raises(AssertionError, match="not valid for system value semantic"):
        hlsl.validate("float3 main() : SV_ClipDistance0 { return 1; }", "main", "vert")


def test_mesa_loses_a_continue_in_nested_switches():
    source = """#version 430
    layout(local_size_x = 1) in; layout(std430, binding = 0) buffer Block { int passes; };
    void main() {
        for (int i = 0; i < 2; i++) {
            switch (passes / 9) {
                case 0: passes++; switch (i) { case 1: continue; default: break; } break;
                default: break;
            }
        }
    }"""
    output = Buffer(bytes(4))
    opengl.dispatch(source, {0: output})
    assert output.data == np.int32(3).tobytes()


def test_mesa_refuses_a_wide_shift_count():
    source = """#version 450 core
    #extension GL_ARB_gpu_shader_int64 : require
    layout(local_size_x = 1) in; layout(std430, binding = 0) buffer B { uint64_t n; };
    void main() { n = n << n; }"""
    opengl.validate(source, "comp")
    with pytest.raises(AssertionError, match="RHS of operator <<"):
        opengl.dispatch(source, {0: Buffer(bytes(8))})


def test_mesa_folds_an_index_into_a_wide_vector_to_zero():
    source = """#version 450 core
    #extension GL_ARB_gpu_shader_int64 : require
    layout(local_size_x = 1) in; layout(std430, binding = 0) buffer B { uint indexed; uint named; };
    uint Indexed(i64vec4 x) { return uint(x[1]); }
    uint Named(i64vec4 x) { return uint(x.y); }
    void main() { i64vec4 v = i64vec4(1l, 2l, 3l, 4l); indexed = Indexed(v); named = Named(v); }"""
    output = Buffer(bytes(8))
    opengl.dispatch(source, {0: output})
    assert output.data == np.uint32([0, 2]).tobytes()


def test_naga_refuses_to_enable_subgroups():
    with pytest.raises(AssertionError, match="not yet supported"):
        webgpu.validate("enable  subgroups;")  # with two spaces, which the judge leaves alone


def test_naga_takes_a_let_for_a_constant_index():
    with pytest.raises(AssertionError, match="bounds"):
        webgpu.validate("fn f() { var pair: array<i32, 2>; let far = 5; if (far < 2) { pair[far] = 1; } }")


def test_naga_does_not_reset_a_variable():
    source = """@group(0) @binding(0) var<storage, read_write> res: i32;
    @compute @workgroup_size(1) fn main() { for (var i = 0; i < 3; i++) { var n: i32; n++; res = n; } }"""
    output = Buffer(bytes(4))
    webgpu.dispatch(source, "main", {(0, 0): output})
    assert output.data == np.int32(3).tobytes()


def test_naga_aborts_on_a_matrix_of_two_rows_beside_a_struct():
    source = """struct Inner { m: mat3x3f } struct Outer { inner: Inner, m: mat2x2f }
    @group(0) @binding(0) var<uniform> given: Outer; @group(0) @binding(1) var<storage, read_write> res: Outer;
    @compute @workgroup_size(1) fn main() { res = given; }"""
    buffers = "{(0, 0): Buffer(bytes(64), 'uniform'), (0, 1): Buffer(bytes(64))}"
    assert "panicked" in apart(f"from tests.judges.webgpu import *; dispatch({source!r}, 'main', {buffers})").stderr


def test_slang_crashes_on_a_builtin_in_a_patch_function():
    source = """struct P { float outer[2] : SV_TessFactor; }; struct V { float4 p : SV_Position; };
    P Patch(InputPatch<V, 1> points, uint id : SV_PrimitiveID) { P p = { { id, 1 } }; return p; }
    [domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(1)]
    [patchconstantfunc("Patch")] V main(InputPatch<V, 1> points, uint id : SV_PrimitiveID) { return points[0]; }"""
    assert apart(f"from tests.judges.hlsl import *; validate({source!r}, 'main', 'tess_control')").returncode < 0

"""Functions that stand for an instruction, and builtins with SPIR-V's names."""

import numpy as np
import pytest

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Buffer, Image
from tests.targets.spirv.running import computed, drawn, listing

DOT = """
[spirv("OpSDot"), capability("DotProductInputAll"), pure] fn Dot16(a: vec4[i16], b: vec4[i16]) -> i32;
[spirv("OpReadClockKHR")] fn Clock(scope: u32) -> uvec2;
external { results: storage[array[i32, 8]] }
"""


def kernel(declarations, body, parameters=""):
    head = "[entry(comp), workgroup(4)] fn main([builtin(local_invocation_index)] i: u32"
    return f"{declarations} {head}{parameters}) {{ {body} }}"


@pytest.mark.parametrize("environment", ["vulkan1.1", "vulkan1.3"])
def test_an_instruction_computes_and_brings_what_the_environment_lacks(environment):
    source = kernel(DOT, "results[i] = Dot16(vec4[i16](i16(i), 300, -2, 1), vec4[i16](10, 300, 4, 0));")
    assert list(computed(source, np.int32, 8, target_env=environment))[:4] == [89992, 90002, 90012, 90022]
    assert ("SPV_KHR_integer_dot_product" in listing(source, target_env=environment)) == (environment == "vulkan1.1")


def test_only_pure_calls_are_merged_and_dropped():
    body = """let a = vec4[i16](i16(i)); let _unused = Dot16(a, a + 1); let _early = Clock(3);
              results[i] = Dot16(a, a) + Dot16(a, a) + i32(Clock(3).x - Clock(3).x);"""
    text = listing(kernel(DOT, body))
    assert (text.count("OpSDot"), text.count("OpReadClockKHR")) == (1, 3)


def test_an_enumeration_is_a_word_and_a_generic_function_has_each_type():
    declarations = """[spirv("OpGroupNonUniformIAdd")] fn Sum[T](scope: u32, operation: u32, x: T) -> T;
                      external { results: storage[array[u32, 8]] } const Inclusive = 1u;"""
    source = kernel(declarations, "results[i] = Sum(3, Inclusive, i + 1); results[4 + i] = Sum(3, 0, uvec2(i)).y;")
    assert list(computed(source, np.uint32, 8)) == [1, 3, 6, 10, 6, 6, 6, 6]
    assert (
        spirv.assemble(shaderlang.compile_source(source, target="spv-asm").code)[20:]
        == shaderlang.compile_source(source).code[20:]
    )


def test_a_pure_instruction_that_asks_about_the_invocation_is_not_merged():
    source = """[spirv("OpIsHelperInvocationEXT"), pure] fn Helps() -> bool;
    [entry(frag)] fn F(x: f32) -> f32 { let was = Helps(); if (x > 0) discard; return ddx(f32(was) - f32(Helps())); }"""
    assert listing(source, target_env="vulkan1.3").count("OpIsHelperInvocationEXT") == 2


def test_a_component_is_worked_on_in_place_and_a_bool_of_a_buffer_in_a_copy():
    declarations = """
        [spirv("OpAtomicIIncrement")] fn Bump(inout n: u32, scope: u32, semantics: u32) -> u32;
        [spirv("OpStore")] fn Set(out flag: bool, value: bool);
        struct Results { pair: uvec2, flag: bool } external { results: storage[Results] }"""
    source = kernel(declarations, "Bump(inout results.pair.y, 1, 0); Set(out results.flag, true);")
    assert list(computed(source, np.uint32, 4))[:3] == [0, 4, 1]


def test_an_inout_argument_is_a_pointer_to_its_place():
    declarations = """
        [spirv("OpAtomicIIncrement")] fn Bump(inout n: atomic[u32], scope: u32, semantics: u32) -> u32;
        [spirv("OpStore")] fn Put(out to: u32, value: u32);
        struct Results { count: atomic[u32], values: array[u32, 4] } external { results: storage[Results] }"""
    body = """let _old = Bump(inout results.count, 1, 0);
              let v = uvec2(1); Put(out v.y, i); Put(out results.values[i], v.x + v.y);"""
    assert list(computed(kernel(declarations, body), np.uint32, 5)) == [4, 1, 2, 3, 4]


def test_a_mask_brings_its_operands_and_an_image_is_its_handle():
    source = """
        [spirv("OpImageSampleExplicitLod"), pure] fn At(image: sampler2D, uv: vec2, operands: u32, level: f32) -> vec4;
        external { image: sampler2D } [entry(frag)] fn F() -> vec4 { return At(image, vec2(0.5), 2, 0); }"""
    image = Image(np.full((2, 2, 4), 0.25, np.float32))
    assert (drawn(source, {(0, 0): image}).color == 0.25).all()


def test_a_discarded_pixel_runs_no_instruction_that_writes():
    source = """
        [spirv("OpAtomicIIncrement")] fn Bump(inout n: atomic[u32], scope: u32, semantics: u32) -> u32;
        external { count: storage[atomic[u32]] }
        [entry(frag)] fn F([builtin(frag_coord)] p: vec4) -> vec4 {
            if (p.x < 1) discard;
            let _old = Bump(inout count, 1, 0);
            return vec4(ddx(p.x));
        }"""
    count = Buffer(bytes(4))
    color = drawn(source, {(0, 0): count}).color
    assert np.frombuffer(count.data, np.uint32)[0] == (color[..., 0] == 1).sum() == color[:, 1:, 0].size


def test_a_builtin_that_sl_has_is_the_same_variable():
    source = kernel(DOT, "results[i] = i32(i + j);", ', [builtin("LocalInvocationIndex")] j: u32')
    assert list(computed(source, np.int32, 8))[:4] == [0, 2, 4, 6]


def test_another_builtin_brings_its_capability_and_extension():
    source = '[entry(frag)] fn F([builtin("BaryCoordNoPerspKHR")] w: vec3) -> vec4 { return w.xyzz; }'
    spirv.validate(shaderlang.compile_source(source).code)
    assert "BuiltIn BaryCoordNoPerspKHR" in listing(source)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": "wgsl"}, "WGSL has no SPIR-V instructions or builtins"),
        ({"target": "glsl"}, "GLSL 450 has no SPIR-V instructions or builtins"),
        ({"target_env": "vulkan1.0"}, "`vulkan1.0` has no `OpGroupNonUniformElect`"),
    ],
)
def test_what_lacks_an_instruction_refuses_the_call(arguments, message):
    declarations = '[spirv("OpGroupNonUniformElect")] fn First(scope: u32) -> bool; external { n: storage[u32] }'
    with pytest.raises(shaderlang.CompileError) as caught:
        shaderlang.compile_source(kernel(declarations, "if (First(3)) n = i;"), **arguments)
    assert [(each.message, each.span.spelling) for each in caught.value.diagnostics] == [(message, "First(3)")]

"""Large shaders: the text grows no faster than the source, and still means the same."""

import pytest

import shaderlang

TARGETS = ["glsl", "hlsl", "msl", "wgsl"]


def each(count, template):
    return "\n".join(template.replace("#", str(index)).replace("@", str(index + 1)) for index in range(count))


def kernel(declarations, body):
    head = "external { res: storage[dyn_array[f32]] }"
    return f"{head}\n{declarations}\n[entry(comp), workgroup(1)] fn Main() {{ {body} }}"


def doubling(depth, place, start="= 1"):
    """Two structs at each level, so that no struct has twins."""
    structs = f"struct S0 {{ x: f32 {start} }} struct T0 {{ x: f32 {start} }}"
    structs += each(depth, "struct S@ { a: S#, b: T# } struct T@ { a: T#, b: S# }")
    variable = f"let s: S{depth};"
    body = f"s{'.a' * depth}.x += res[0]; res[0] = s{'.b' * depth}.x;"
    return kernel(structs + variable, body) if place == "global" else kernel(structs, variable + body)


def table(count, use):
    declarations = f"const T = array[f32]({each(count * 20, '#.5,')});"
    declarations += f"fn At(t: array[f32, {count * 20}], i: f32) -> f32 {{ return t[u32(i)]; }}"
    return kernel(declarations, each(count, use))


def continues(count):
    turn = each(count * 3, "let v# = v + 1; v = v#; if (v > #) continue;")
    return kernel("", f"let v = 0.0; while (v < 1000) {{ workgroup_barrier(); {turn} res[1] = v0; }} res[0] = v;")


KINDS = {
    "nested default": lambda size: doubling(size, "local"),
    "nested zero": lambda size: doubling(size, "local", ""),
    "nested global": lambda size: doubling(size, "global"),
    "table as an argument": lambda size: table(size, "res[#] = At(T, res[#]);"),
    "continues after a barrier": continues,
}


@pytest.mark.parametrize("kind", KINDS)
def test_twice_the_source_gives_about_twice_the_text(kind):
    compiler = shaderlang.Compiler()
    for target in TARGETS:
        small, large = [len(compiler.compile_source(KINDS[kind](size), target=target).code) for size in (10, 20)]
        assert large < 2.3 * small, target


@pytest.mark.parametrize(
    ("target", "externals", "message"),
    [
        ("wgsl", "[binding(4294967295)] t: sampler2D", "WGSL has no binding 4294967296, which `t` would take"),
        ("wgsl", "[binding(2147483647)] t: sampler2D", "WGSL has no binding 2147483648, which `t` would take"),
        ("wgsl", "[set(2147483648)] t: sampler2D", "WGSL has no group 2147483648, which `t` would take"),
        ("wgsl", "t: sampler2D, [binding(4294967295)] u: sampler2D", "no binding 4294967296, which `t` would take"),
        ("hlsl", "[binding(4294967295)] t: sampler2D", "HLSL has no register 4294967295, which `t` would take"),
        ("hlsl", "[set(4294967280)] t: sampler2D", "HLSL has no register space 4294967280, which `t` would take"),
        ("glsl", "[binding(2147483648)] t: sampler2D", "has no binding 2147483648, which `t` would take"),
        ("msl", "[binding(4294967295)] t: sampler2D", "MSL has no texture slot 4294967295, which `t` would take"),
    ],
)
def test_a_number_past_the_last_of_a_target_is_refused_at_its_external(target, externals, message):
    source = f"\nexternal {{ {externals} }}\n[entry(frag)] fn Main() -> vec4 {{ return t.Sample(vec2(0)); }}"
    with pytest.raises(shaderlang.CompileError, match=message) as caught:
        shaderlang.compile_source(source, target=target)
    assert "shader.sl:2:" in str(caught.value)

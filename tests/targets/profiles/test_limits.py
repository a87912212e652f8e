"""Each profile takes a shader that is at a limit and refuses one that is just past it, as its judge does."""

import re

import pytest

import shaderlang
from scripts import profile_table
from shaderlang.targets import LIMITS, PROFILE_TARGETS
from shaderlang.targets.profiles.table import PROFILES
from tests.judges.chromium import Refused
from tests.judges.direct3d import FXC
from tests.support.browser import BrowserShader
from tests.support.direct3d import Direct3DShader
from tests.support.targets import analyse

CORNER = "[entry(vert)] fn Vertex() -> vec4 { return vec4(1); }"


def each(count, template, separator=", "):
    return separator.join(template.replace("#", str(index)) for index in range(count))


def drawn(declarations, color):
    return f"{declarations}\n{CORNER}\n[entry(frag)] fn Main() -> vec4 {{ return {color}; }}"


def resources(type, use):
    return lambda count: drawn(f"external {{ {each(count, f'r#: {type}')} }}", each(count, use, " + "))


def computed(type, statement):
    head = "[entry(comp), workgroup(1)] fn Main()"
    return lambda count: f"external {{ {each(count, f'r#: {type}')} }}\n{head} {{ {each(count, statement, ' ')} }}"


def samplers(count):
    declarations = f"external {{ image: sampled2D, {each(count, 's#: sampler_state')} }}"
    return drawn(declarations, each(count, "image.Sample(s#, vec2(0.#))", " + "))


def varyings(count, more="", use="vec4(0)"):
    return f"""
        struct Out {{ [builtin(position)] at: vec4, {each(count, "v#: vec4")} }}
        struct In {{ {each(count, "v#: vec4")}, {more} }}
        [entry(vert)] fn Vertex(p: vec4) -> Out
        {{ let o: Out; o.at = p; {each(count, "o.v# = p * #.5;", " ")} return o; }}
        [entry(frag)] fn Main(i: In) -> vec4 {{ return {each(count, "i.v#", " + ")} + {use}; }}"""


def varyings_and_facing(count):
    return varyings(count - 1, "[builtin(front_facing)] front: bool", "vec4(f32(i.front))")


def attributes(count):
    return f"[entry(vert)] fn Vertex({each(count, 'a#: vec4')}) -> vec4 {{ return {each(count, 'a#', ' + ')}; }}"


def vertex_buffers(count):
    head = f"{each(count, 'struct S# { a#: vec4 }', ' ')} [entry(vert)] fn Vertex({each(count, 's#: S#')}) -> vec4"
    return f"{head} {{ return {each(count, 's#.a#', ' + ')}; }}"


def stride(size):
    return f"struct S {{ a: vec4 }} [entry(vert)] fn Vertex([stride({size})] s: S) -> vec4 {{ return s.a; }}"


def targets(count):
    head = f"struct Out {{ {each(count, 'c#: vec4')} }} {CORNER} [entry(frag)] fn Main() -> Out"
    return f"{head} {{ let o: Out; {each(count, 'o.c# = vec4(#);', ' ')} return o; }}"


def targets_and_buffers(count):
    head = f"external {{ {each(count - 1, 'r#: storage[u32]')} }} [entry(frag)] fn Main() -> vec4"
    return f"{head} {{ {each(count - 1, 'r# = 1u;', ' ')} return vec4(1); }}"


def workgroup(sizes):
    return lambda count: f"[entry(comp), workgroup({sizes.replace('#', str(count))})] fn Main() {{}}"


def shared(size):
    return f"""
        shared words: array[u32, {size // 4}];
        external {{ index: storage[u32] }}
        [entry(comp), workgroup(1)]
        fn Main() {{ words[index] = 1u; workgroup_barrier(); index = words[index + 1u]; }}"""


def shared_and_proof(size):
    """The condition of the barrier is read from a buffer, so the output takes 16 bytes to agree on it."""
    return shared(size - 16).replace("workgroup_barrier();", "if (index > 0u) workgroup_barrier();")


def buffer_of(space):
    return lambda size: drawn(f"external {{ rows: {space}[array[vec4, {size // 16}]] }}", f"rows[{size // 16 - 1}]")


def sets(count):
    return drawn(f"[set({count - 1})] external {{ color: uniform[vec4] }}", "color")


def bindings(count):
    return drawn(f"external {{ [binding({count - 1})] color: uniform[vec4] }}", "color")


def units(count):
    return drawn(f"external {{ [binding({count - 1})] image: sampler2D }}", "image.Sample(vec2(0))")


def emitted(components):
    return f"""
        struct Point {{ [builtin(position)] at: vec4 }}
        [entry(geom), input(points), output(points), max_vertices({components // 4})]
        fn Main(points: array[Point, 1], out_stream: stream[Point]) {{ out_stream.Emit(points[0]); }}"""


def dynamic(space):
    return lambda count: f"external {{ {each(count, f'[dynamic] r#: {space}[vec4]')} }} {CORNER}"


UNIFORMS = resources("uniform[vec4]", "r#")
IMAGES = resources("sampled2D", "r#.Fetch(ivec2(0), 0)")
COMBINED = resources("sampler2D", "r#.Sample(vec2(0))")
BUFFERS = computed("storage[u32]", "r# = 1u;")
STORAGE_IMAGES = computed("texture2D[f32, writeonly, rgba8]", "r#.Write(ivec2(0), vec4(1));")

#: The profile, a shader that takes a given amount, the most that is allowed, and the next that the shader can take.
JUDGED = [
    ("webgpu", UNIFORMS, 12, 13),
    ("webgpu", IMAGES, 16, 17),
    ("webgpu", samplers, 16, 17),
    ("webgpu", BUFFERS, 8, 9),
    ("webgpu", STORAGE_IMAGES, 4, 5),
    ("webgpu", sets, 4, 5),
    ("webgpu", bindings, 1000, 1001),
    ("webgpu", varyings, 16, 17),
    ("webgpu", varyings_and_facing, 16, 17),
    ("webgpu", attributes, 16, 17),
    ("webgpu", vertex_buffers, 8, 9),
    ("webgpu", stride, 2048, 2052),
    ("webgpu", targets, 8, None),
    ("webgpu", workgroup("#"), 256, 257),
    ("webgpu", workgroup("1, #"), 256, 257),
    ("webgpu", workgroup("1, 1, #"), 64, 65),
    ("webgpu", shared, 16384, 16400),
    ("webgpu", shared_and_proof, 16384, 16400),
    ("d3d11", UNIFORMS, 14, 15),
    ("d3d11", IMAGES, 128, 129),
    ("d3d11", samplers, 16, 17),
    ("d3d11", varyings, 31, 32),
    ("d3d11", varyings_and_facing, 31, 32),
    ("d3d11", workgroup("#"), 1024, 1025),
    ("d3d11", workgroup("1, 1, #"), 64, 65),
    ("d3d11", shared, 32768, 32772),
    ("d3d11", buffer_of("uniform"), 65536, 65552),
    ("d3d11", emitted, 1024, 1028),
]
#: The judge has more of these than every device has, or does not see them while it compiles.
ACCEPTED = [
    ("webgpu", buffer_of("uniform"), 65536, 65552),
    ("webgpu", buffer_of("push_constant"), 65536, 65552),
    ("d3d11", BUFFERS, 8, 9),
    ("d3d11", targets_and_buffers, 8, 9),
    ("d3d11", attributes, 31, 32),
    ("webgl2", UNIFORMS, 12, 13),
    ("webgl2", COMBINED, 16, 17),
    ("webgl2", units, 32, 33),
    ("webgl2", varyings, 15, 16),
    ("webgl2", attributes, 16, 17),
    ("webgl2", targets, 4, 5),
    ("webgl2", buffer_of("uniform"), 16384, 16400),
]
UNJUDGED = [
    ("vulkan1.0", buffer_of("push_constant"), 128, 144),
    ("vulkan1.3", BUFFERS, 4, 5),
    ("vulkan1.1", COMBINED, 16, 17),
    ("vulkan1.2", sets, 4, 5),
    ("vulkan1.0", dynamic("uniform"), 8, 9),
    ("webgpu", dynamic("storage"), 4, 5),
    ("webgl2", stride, 255, 256),
    ("gles3.1", STORAGE_IMAGES, 4, 5),
    ("gles3.1", workgroup("#"), 128, 129),
    ("d3d12", buffer_of("push_constant"), 256, 272),
    ("metal2.3", IMAGES, 31, 32),
    ("metal2.3", COMBINED, 16, 17),
]


def errors_of(source, **settings):
    compiler = shaderlang.Compiler(loader={"shader.sl": source}.get)
    return [each for each in compiler.check("shader.sl", **settings) if each.severity == "error"]


def judge(profile, source, **settings):
    if profile == "d3d11":
        Direct3DShader(source, FXC, profile=profile, **settings).validate(model="5.0")
    else:
        BrowserShader(source, PROFILE_TARGETS[profile], profile=profile, **settings).validate()


@pytest.mark.parametrize(("profile", "shader", "most", "past"), [*JUDGED, *ACCEPTED, *UNJUDGED])
def test_a_shader_past_a_limit_is_refused_with_both_numbers(profile, shader, most, past):
    assert errors_of(shader(most - most % 4 if shader is stride else most), profile=profile) == []
    for error in (errors := errors_of(shader(past), profile=profile) if past else []):
        assert error.code == "exceeds-profile"
        assert re.fullmatch(rf"too many .*: {past}, where `{profile}` allows {most}", error.message)
    assert errors or not past


@pytest.mark.parametrize(("profile", "shader", "most", "past"), [*JUDGED, *ACCEPTED])
def test_the_judge_takes_a_shader_at_a_limit(profile, shader, most, past):
    judge(profile, shader(most))


@pytest.mark.parametrize(("profile", "shader", "most", "past"), [row for row in JUDGED if row[3]])
def test_the_judge_refuses_a_shader_past_it(profile, shader, most, past, monkeypatch):
    monkeypatch.setattr("shaderlang.targets.hlsl.backend.exceeded_limits", lambda entry: ())
    program = analyse(shader(past))
    with pytest.raises((Refused, AssertionError), match=r"(?i)exceed|max|limit|greater|error X\d{4}"):
        judge(profile, program, limits=tuple((name, 10**6) for name in LIMITS))


LONG_ARRAY = "[entry(frag)] fn Main(i: u32) -> f32 { let a: array[f32, 65537]; a[i] = 1; return a[i + 1u]; }"
SKIPPED_BARRIER = """shared word: u32; external { result: storage[array[u32, 2]] } [entry(comp), workgroup(2)]
    fn Main([builtin(local_invocation_index)] i: u32)
    { if (i > 0u) { word = i; workgroup_barrier(); } result[i] = word; }"""


@pytest.mark.parametrize(
    ("profile", "source"), [("webgpu", LONG_ARRAY), ("d3d11", LONG_ARRAY), ("d3d11", SKIPPED_BARRIER)]
)
def test_what_the_compiler_of_a_profile_cannot_do_is_refused(profile, source, monkeypatch):
    assert [each.code for each in errors_of(source, profile=profile)] == ["exceeds-profile"]
    monkeypatch.setattr("shaderlang.targets.profiles.holding.refuse_unmet", lambda *_: None)
    with pytest.raises((Refused, AssertionError), match=r"65536|X3663"):
        judge(profile, source)


def test_the_table_names_only_limits_that_exist():
    assert PROFILES.keys() == PROFILE_TARGETS.keys()
    for profile in PROFILES.values():
        stages = [name for each in profile.stage_limits.values() for name in each]
        assert {*profile.limits, *stages, *profile.slots.values()} <= LIMITS.keys()


def test_the_manual_has_the_table():
    page = profile_table.PAGE.read_text(encoding="utf-8")
    assert profile_table.updated(page) == page


def test_the_error_stands_at_the_first_resource_past_the_limit():
    source = f"external\n{{\n{each(14, 'r#: uniform[vec4],', chr(10))}\n}}\n{drawn('', each(14, 'r#', ' + '))}"
    (error,) = errors_of(source, profile="webgpu")
    assert (error.line, error.message) == (15, "too many uniform buffers in a stage: 14, where `webgpu` allows 12")


def test_a_stage_counts_what_its_flags_bind_and_not_what_is_unused():
    block = f"external {{ {each(13, 'r#: uniform[vec4]')} }} {CORNER}"
    assert errors_of(block, profile="webgpu") == errors_of(f"[stages(frag)] {block}", profile="webgpu") == []
    assert [each.code for each in errors_of(f"[stages(vert)] {block}", profile="webgpu")] == ["exceeds-profile"]


def test_limits_stand_over_the_profile_and_without_one():
    source = buffer_of("push_constant")(256)
    assert errors_of(source, profile="vulkan1.0", limits={"push_constant_bytes": 256}) == []
    (error,) = errors_of(source, limits={"push_constant_bytes": 64})
    assert error.message == "too many bytes of push constants: 256, where `[limits]` allows 64"


def test_instructions_are_those_of_the_spirv():
    source = "[entry(frag)] fn Main(x: f32) -> f32 { return sin(x) * x; }"
    body = (
        shaderlang.compile_source(source, target="spv-asm").code.partition("OpLabel")[2].partition("OpFunctionEnd")[0]
    )
    count = len(re.findall(r"\bOp[A-Z]", body))
    assert shaderlang.compile_source(source, target="wgsl", debug=True, limits={"instructions": count}).code
    (error,) = errors_of(source, limits={"instructions": count - 1})
    assert error.message == f"too many instructions: {count}, where `[limits]` allows {count - 1}"


def test_a_profile_picks_its_target_and_version_unless_they_are_given():
    def code(**settings):
        return shaderlang.compile_source(CORNER, **settings).code

    assert code(profile="webgpu") == code(target="wgsl")
    assert code(profile="gles3.1").startswith("#version 310 es")
    assert code(profile="vulkan1.3") == code(target_env="vulkan1.3") != code()
    assert code(profile="vulkan1.3", target_env="vulkan1.1") == code(profile="webgl2", target="spv") == code()
    with pytest.raises(shaderlang.CompileError, match="`webgpu` allows 4"):
        shaderlang.compile_source(sets(5), profile="webgpu", target="spv")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"profile": "webgl"}, "`profile` is .*`webgl2`.*, not `webgl`"),
        ({"features": ["shader-f61"]}, "try `shader-f16`"),
        ({"limits": {"set": 1}}, "did you mean `sets`"),
        ({"limits": {"sets": "1"}}, "whole number"),
        ({"binding_model": "sdl"}, "`stable` or `sdl3`"),
    ],
)
def test_a_wrong_setting_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        shaderlang.compile_source(CORNER, **settings)

"""Stages and what passes between them. Vulkan's frame, which its own tests hold to known values, is the reference."""

import re

import numpy as np
import pytest

import shaderlang
from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.stages import STAGES
from shaderlang.targets import TARGETS, Settings
from tests.judges import hlsl, opengl
from tests.judges.vulkan import Buffer, Depth
from tests.support.examples import uses_of, using_builtin
from tests.support.targets import TEXT_TARGETS
from tests.support.vendors import VettedShader
from tests.targets.spirv.running import FULL_SCREEN, assert_close
from tests.targets.spirv.test_stages import CORNER
from tests.targets.text.running import DRAWING_TARGETS, OLDEST_GLSL, computed, drawn, unless_refused

VERSIONS = [*[(target, None) for target in TEXT_TARGETS], *OLDEST_GLSL]

VARYINGS = """
enum Kind { Near = 3, Far = 6 }
struct Inner { weights: array[f32, 2], id: Kind }
struct Varyings
{
    [builtin(position), invariant] position: vec4,
    [location(2)] m: mat2x3, unread: vec2, inner: array[Inner, 2], [interp(smooth, centroid)] uv: vec2,
}
"""
VERTEX = f"""{VARYINGS} {CORNER}
[entry(vert)] fn main([builtin(vertex_index)] i: i32, [builtin(instance_index)] instance: u32) -> Varyings
{{
    let inner = array(Inner(array(1.0, 2.0), Kind.Near), Inner(array(4.0, 5.0), Kind(6 + instance)));
    return Varyings(Corner(i) * f32(i + 1), mat2x3(1, 2, 3, 4, 5, f32(i)),
        vec2(9), inner, Corner(i).xy);
}}"""
FRAGMENT = f"""{VARYINGS}
[entry(frag)] fn main(input: Varyings, [builtin(front_facing)] front: bool) -> vec4
{{
    let i = i32(input.position.x) % 2;
    let inner = input.inner[i];
    return vec4(input.m[i].z + f32(front), inner.weights[i] + f32(u32(inner.id)) * 10,
        ddy(input.uv.y), input.position.w);
}}"""


def assert_same_frame(source, target, version=None, resources=None, **options):
    frame = drawn(source, target, resources, version, **options)
    if target != "msl":
        expected = drawn(source, "spv", resources, **options).color
        assert expected.any()
        assert_close(frame.color, expected)


@pytest.mark.parametrize(("target", "version"), VERSIONS)
def test_matrices_arrays_and_structs_pass_between_stages(target, version):
    assert_same_frame(VERTEX + FRAGMENT.removeprefix(VARYINGS), target, version, instances=2)


@pytest.mark.parametrize(("target", "version"), [("hlsl", None), ("glsl", None), *OLDEST_GLSL])
def test_stages_that_are_compiled_apart_meet_by_location(target, version):
    fragment = """[entry(frag)] fn main([location(3)] column: vec3, [location(8)] other: f32) -> vec4
        { return vec4(column, other); }"""
    vertex = f"""{CORNER}
    struct V {{ [builtin(position)] p: vec4, a: vec2, [location(2)] m: mat2x3, [location(8)] b: f32 }}
    [entry(vert)] fn main([builtin(vertex_index)] i: i32) -> V
        {{ return V(Corner(i), vec2(9), mat2x3(1, 2, 3, 4, 5, 6), 7); }}"""
    codes = {
        stage: VettedShader(source, target, glsl_version=version).text
        for stage, source in [("vert", vertex), ("frag", fragment)]
    }
    frame = (
        hlsl.draw({stage: (code, "main") for stage, code in codes.items()}) if target == "hlsl" else opengl.draw(codes)
    )
    assert_close(frame.color, [4, 5, 6, 7])
    if target == "hlsl":
        signatures = [re.findall(r"(\w+) \w+ : (SV_Position|TEXCOORD\d+)", code) for code in codes.values()]
        assert signatures[0] == signatures[1]


@pytest.mark.parametrize(("target", "version"), [("wgsl", None), *OLDEST_GLSL])
def test_stages_agree_on_interpolation_and_on_the_names_of_twins(target, version):
    source = f"""{CORNER} struct Switch {{ on: bool }} external {{ lamp: uniform[Switch] }}
    struct V {{ [builtin(position)] p: vec4, a: f32, [interp(flat)] b: f32, c: f32 }}
    fn Switch_std140() -> f32 {{ return f32(lamp.on); }}
    [entry(vert)] fn Vertex([builtin(vertex_index)] i: i32) -> V
        {{ return V(Corner(i), Switch_std140(), f32(i), f32(i)); }}
    [entry(frag)] fn Fragment([interp(flat)] a: f32, b: f32, [interp(smooth, centroid)] c: f32) -> vec4
        {{ return vec4(a, b, c, f32(lamp.on)); }}"""
    assert_same_frame(source, target, version, {"lamp": Buffer(np.uint32([1, 0, 0, 0]), "uniform")})


@pytest.mark.parametrize(("target", "version"), [("glsl", None), ("wgsl", None), *OLDEST_GLSL])
def test_a_matrix_attribute_takes_a_location_for_each_column(target, version):
    source = f"""{CORNER} struct V {{ [builtin(position)] p: vec4, color: vec4 }}
    [entry(vert)] fn Vertex([builtin(vertex_index)] i: i32, [location(3)] m: mat2) -> V
        {{ return V(Corner(i), vec4(m[0], m[1])); }}
    [entry(frag)] fn Fragment(color: vec4) -> vec4 {{ return color; }}"""
    shader = VettedShader(source, target, glsl_version=version)
    keys = [3, 4] if target == "wgsl" else ["in_m_0", "in_m_1"]
    assert target == "wgsl" or keys[0] in shader.naming.stage_variables.values()
    columns = [np.float32([[1, 2]] * 3), np.float32([[3, 4]] * 3)]
    assert_close(shader.draw(attributes=dict(zip(keys, columns))).color, [1, 2, 3, 4])


@pytest.mark.parametrize("target", ["glsl", "glsl-es", "wgsl"])
def test_targets_with_gaps_and_of_other_types(target):
    source = """enum Id { Seven = 7 } struct Targets { [location(1)] id: Id, [location(3)] pair: array[vec2, 1] }
    [entry(frag)] fn F() -> Targets { return Targets(Id.Seven, array(vec2(1, 2))); }"""
    frame = drawn(source, target, targets={1: "r32ui", 3: "rg32f"})
    assert_close(frame.targets[1], 7)
    assert_close(frame.targets[3], [1, 2])


@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_discard_ends_a_loop_that_nothing_else_does(target):
    source = """fn Wait(x: f32) -> vec2 { while (true) { if (x < 0.5) discard; if (x > 0.5) return vec2(x); } }
    [entry(frag), depth_write(greater)] fn F(screen: Screen) -> Out { return Out(Wait(screen.uv.x).xyxy, 0.75); }
    struct Out { color: vec4, [builtin(frag_depth)] depth: f32 }"""
    assert_same_frame(source, target, depth=Depth())


@pytest.mark.parametrize("target", ["glsl", "hlsl", "msl", "wgsl"])
def test_each_builtin_is_valid_or_refused(target):
    valid, lacks = 0, TARGETS[target].start(Settings()).support.lacks
    for name, builtin in BUILTINS.items():
        uses = [use for use in uses_of(builtin) if STAGES[use[0]].feature not in lacks]
        for stage, is_input in dict.fromkeys([*uses[:2], *uses[-2:]]):
            if (target, stage) == ("hlsl", "tess_control") and name in ("view_index", "primitive_index"):
                continue  # See test_judges.py.
            source = using_builtin(
                name, builtin.types[1 if name in ("clip_distance", "cull_distance") else -1], stage, is_input
            )
            source = source.replace("kept: storage[", "kept: uniform[") if not is_input else source
            source = re.sub(r"external \{ kept: storage\[(.*)\] \}", r"let kept: \1;", source)
            if stage == "tess_control":
                source += "[entry(tess_eval), domain(quads)] fn Domain() -> vec4 { return vec4(1); }"
            shader = unless_refused(source, target, glsl_version=460)
            if isinstance(shader, VettedShader):
                shader.validate()
                valid += 1
    assert valid >= 15


TESSELLATION = f"""{CORNER}
struct Point {{ [builtin(position)] position: vec4, tag: f32 }}
struct Control
{{
    [builtin(position)] position: vec4, tag: f32, [patch] bulge: vec2,
    [builtin(tess_level_outer)] outer: array[f32, 4], [builtin(tess_level_inner)] inner: array[f32, 2],
}}
struct Varyings {{ [builtin(position)] position: vec4, color: vec4 }}
[entry(vert)] fn Vertex([builtin(vertex_index)] i: i32) -> Point {{ return Point(Corner(i), f32(i)); }}
[entry(tess_control), output_vertices(3)]
fn Hull(points: array[Point, 3], [builtin(invocation_index)] i: u32) -> Control
{{
    return Control(points[i].position, points[2 - i].tag, vec2(f32(i) + 5, 1),
        array(2.0, 2.0, 2.0, 2.0), array(2.0, 2.0));
}}
[entry(tess_eval), domain(DOMAIN), winding(WINDING)]
fn Domain(points: array[Control, 3], [builtin(tess_coord)] at: vec3) -> Varyings
{{
    let position = points[0].position + (points[1].position - points[0].position) * at.x
        + (points[2].position - points[0].position) * at.y;
    return Varyings(position, vec4(at.xy, points[0].tag + points[0].bulge.x, points[0].outer[1]));
}}
[entry(frag)] fn Fragment(input: Varyings, [builtin(front_facing)] front: bool) -> vec4
    {{ return input.color + f32(front) * 100; }}
"""


@pytest.mark.parametrize(("domain", "winding"), [("triangles", "ccw"), ("quads", "cw")])
@pytest.mark.parametrize(("target", "version"), [("glsl", 400), ("glsl-es", 320), ("hlsl", None)])
def test_tessellation(target, version, domain, winding):
    assert_same_frame(TESSELLATION.replace("DOMAIN", domain).replace("WINDING", winding), target, version)


@pytest.mark.parametrize(("target", "version"), [("glsl", 400), ("glsl-es", 320), ("hlsl", None)])
def test_geometry_with_invocations_and_a_helper(target, version):
    source = """
    struct Varyings { [builtin(position)] position: vec4, color: vec2 }
    fn Put(strip: stream[Varyings], corner: Screen, n: i32)
        { strip.Emit(Varyings(corner.position * vec4(0.5, 0.5, 1, 1) + vec4(f32(n), 0, 0, 0), corner.uv + f32(n))); }
    [entry(geom), input(triangles), output(triangle_strip), max_vertices(3), invocations(2)]
    fn Twice(corners: array[Screen, 3], [builtin(invocation_index)] n: i32, strip: stream[Varyings])
    {
        for corner in corners
            Put(strip, corner, n);
        strip.EndPrimitive();
    }
    [entry(frag)] fn F(input: Varyings) -> vec4 { return input.color.xyxy; }"""
    assert_same_frame(source, target, version)
    plain, flipped = (
        VettedShader(source + FULL_SCREEN, target, glsl_version=version, flip_y=it) for it in (False, True)
    )
    assert_close(flipped.draw().color, plain.draw().color[::-1])


@pytest.mark.parametrize("target", ["spv", "glsl", "hlsl"])
def test_clip_space_can_be_changed(target):
    source = (
        FULL_SCREEN + "[entry(frag)] fn F(screen: Screen) -> vec4 { return vec4(screen.uv, screen.position.z, 1); }"
    )
    plain = VettedShader(source, target).draw().color
    assert_close(VettedShader(source, target, flip_y=True).draw().color, plain[::-1])
    widened = VettedShader(source.replace("0.5, 1)", "0.75, 1)"), target, depth_range="gl")
    assert_close(widened.draw().color[..., 2], 0.5)
    if target == "glsl":
        assert_close(widened.draw(depth_range="gl").color[..., 2], 0.75)


@pytest.mark.parametrize("target", DRAWING_TARGETS)
def test_compute_builtins_and_shared_memory(target):
    source = """
    external { res: storage[dyn_array[ivec4]] }
    shared total: atomic[i32];
    [entry(comp), workgroup(2, 2)]
    fn main([builtin(global_invocation_indices)] at: ivec3, [builtin(workgroup_indices)] group: uvec3,
        [builtin(local_invocation_index)] i: i32)
    {
        if (i == 0)
            total.Store(0);
        workgroup_barrier();
        total.Min(-i);
        total.CompareExchange(1, 9);
        workgroup_barrier();
        res[at.y * 4 + at.x] = ivec4(i, i32(group.x), total.Load(), i32(res.Size()));
    }"""
    expected = [[y * 2 + x % 2, x // 2, -3, 8] for y in range(2) for x in range(4)]
    assert computed(source, target, np.int32, (8, 4), groups=(2, 1, 1)).tolist() == expected


@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_subgroup_operations(target):
    source = """external { res: storage[array[array[ivec4, 3], 8]] }
    [entry(comp), workgroup(8)] fn main([builtin(subgroup_invocation_index)] i: i32, [builtin(subgroup_size)] size: i32)
    {
        res[i][0] = ivec4(subgroup_add(i), subgroup_mul(i % 2 + 1), subgroup_min(i - 3), subgroup_max(size));
        res[i][1] = ivec4(subgroup_inclusive_add(i), subgroup_exclusive_add(i),
            subgroup_shuffle(i, 7 - i), subgroup_broadcast(i, 2));
        let votes = bvec4(subgroup_all(i < 9), subgroup_any(i > 9), subgroup_elect(), subgroup_broadcast_first(i == 0));
        res[i][2] = ivec4(votes) + i32(subgroup_ballot(i > 5).x);
    }"""
    if target in ("hlsl", "wgsl"):
        found, expected = (computed(source, each, np.int32, 96).tolist() for each in (target, "spv"))
        assert found == expected
    else:
        VettedShader(source, target).validate()


@pytest.mark.parametrize(("target", "version"), OLDEST_GLSL)
def test_the_oldest_glsl_binds_everything_by_name(target, version):
    source = """
    [set(2)] external { sample: uniform[f32], gain: f32, offsets: array[vec2, 2], pushed: push_constant[vec2] }
    [entry(frag)] fn F() -> vec4 { return vec4(sample * gain, offsets[1].y, pushed); }"""
    names = {
        each["name"]: each["emitted_name"][target]
        for each in shaderlang.compile_source(source, target=target, glsl_version=version).reflection["resources"]
    }
    buffers = {
        "sample": Buffer(np.float32([2, 0, 0, 0]), "uniform"),
        "pushed": Buffer(np.float32([5, 6, 0, 0]), "uniform"),
    }
    frame = drawn(source, target, buffers, version, uniforms={names["gain"]: 1.5, names["offsets"]: [(0, 0), (0, 4)]})
    assert_close(frame.color, [3, 4, 5, 6])


def test_each_entry_point_has_its_own_bound_on_the_depth():
    source = "struct Targets { color: vec4, [builtin(frag_depth)] depth: f32 }"
    source += "[entry(vert)] fn Vertex(p: vec4) -> vec4 { return p; }"
    for word in ("greater", "replace", "less"):
        source += f"[entry(frag), depth_write({word})] fn {word.title()}([builtin(frag_coord)] at: vec4) -> Targets"
        source += "{ return Targets(at, at.z); }"

    def structs(target):
        code = shaderlang.compile_source(source, target=target).code
        return dict(re.findall(r"struct (\w+) \{(.*?)\}", code, re.S))

    in_hlsl, in_msl = structs("hlsl"), structs("msl")
    for name, semantic, bound in [
        ("Greater", "GreaterEqual", "greater"),
        ("Replace", "", "any"),
        ("Less", "LessEqual", "less"),
    ]:
        assert ("noperspective centroid" in in_hlsl[f"{name}Input"]) == bool(semantic)
        assert f": SV_Depth{semantic};" in in_hlsl[f"{name}Output"]
        assert f"[[depth({bound})]]" in in_msl[f"{name}Output"]


def test_glsl_culls_by_distance_and_knows_its_sample_and_helpers():
    source = """struct S { [builtin(position)] p: vec4, [builtin(cull_distance)] d: array[f32, 2] }
    [entry(vert)] fn V([builtin(vertex_index)] i: i32) -> S
    { return S(vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1), array(1.0, f32(i) - OFFSET)); }
    [entry(frag)] fn F([builtin(sample_position)] at: vec2, [builtin(helper_invocation)] is_helper: bool) -> vec4
    { return vec4(at, f32(is_helper), 1); }"""
    kept, culled = (drawn(source.replace("OFFSET", offset), "glsl").color for offset in ("1.5", "2.5"))
    assert (kept == [0.5, 0.5, 0, 1]).all() and not culled.any()

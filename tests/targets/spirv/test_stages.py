"""Each stage, builtin and way of passing values between stages."""

import re

import numpy as np
import pytest

import shaderlang
from shaderlang.ir.builtins import BUILTINS, WORKGROUP_SIZE
from shaderlang.ir.operations import FUNCTIONS
from shaderlang.ir.stages import INPUT_PRIMITIVES, STAGES
from tests.judges.vulkan import Attribute, Buffer, Depth, Image, Target, VertexBuffer, dispatch, draw
from tests.support.examples import uses_of, using_builtin
from tests.support.operations import domain
from tests.targets.spirv.running import FULL_SCREEN, Probes, assert_close, compiled, computed, drawn, listing

CORNER = "fn Corner(i: i32) -> vec4 { return vec4(f32(i & 1) * 4 - 1, f32(i >> 1 & 1) * 4 - 1, 0.5, 1); }\n"
CENTRES = np.stack(np.meshgrid(np.arange(4) + 0.5, np.arange(4) + 0.5), -1)


@pytest.mark.parametrize("name", BUILTINS)
def test_a_builtin_is_valid_in_each_of_its_stages(name):
    builtin = BUILTINS[name]
    for stage, is_input in uses_of(builtin):
        is_late = STAGES[stage].is_ray or STAGES[stage].is_meshing
        uses = [(builtin.types[0], "vulkan1.2" if is_late else "vulkan1.1"), (builtin.types[-1], "vulkan1.3")]
        for type, environment in uses:
            source = using_builtin(name, type, stage, is_input)
            compiled(source, environment)
            # The size of a workgroup is made of constants.
            text = shaderlang.compile_source(source, target="spv-asm", target_env=environment).code
            assert " BuiltIn " in text or builtin is WORKGROUP_SIZE


@pytest.mark.parametrize("scalar", ["u32", "i32"])
def test_compute_builtins(scalar):
    source = f"""
    alias V = vec4[{scalar}];
    external {{ res: storage[dyn_array[array[vec4[{scalar}], 4]]] }}
    [entry(comp), workgroup(2, 3, 2)]
    fn main(
        [builtin(global_invocation_indices)] global: vec3[{scalar}],
        [builtin(local_invocation_indices)] local: vec3[{scalar}],
        [builtin(workgroup_indices)] group: vec3[{scalar}],
        [builtin(workgroup_count)] count: vec3[{scalar}],
        [builtin(local_invocation_index)] index: {scalar},
    )
    {{
        res[(global.z * 3 + global.y) * 6 + global.x] = array(V(global, index), V(local, 0), V(group, 0), V(count, 0));
    }}
    """
    result = computed(source, np.int32, (4, 3, 6, 4, 4), groups=(3, 1, 2))
    for z, y, x in np.ndindex(4, 3, 6):
        index = (z % 2 * 3 + y) * 2 + x % 2
        expected = [[x, y, z, index], [x % 2, y, z % 2, 0], [x // 2, 0, z // 2, 0], [3, 1, 2, 0]]
        assert result[z, y, x].tolist() == expected


@pytest.mark.parametrize("stage", ["comp", "task", "mesh"])
def test_the_builtins_of_a_workgroup(stage):
    """As the invocation (1, 2, 0) of the workgroup (1, 0, 0) sees them, in subgroups of 8."""
    masks = {"eq": 0b10, "ge": 0xFE, "gt": 0xFC, "le": 0b11, "lt": 0b1}
    expected = {
        "global_invocation_indices": [5, 2, 0],
        "local_invocation_indices": [1, 2, 0],
        "workgroup_indices": [1, 0, 0],
        "workgroup_count": [2, 3, 1],
        "local_invocation_index": 9,
        "workgroup_size": [4, 3, 2],
        "subgroup_size": 8,
        "subgroup_invocation_index": 1,
        "subgroup_index": 1,
        "subgroup_count": 3,
        **{f"subgroup_{word}_mask": [bits, 0, 0, 0] for word, bits in masks.items()},
    }
    expected |= {} if stage == "comp" else {"draw_index": 0}
    # Lavapipe has no views in a mesh draw.
    assert set(expected) == {name for name, each in BUILTINS.items() if STAGES[stage] in each.input_of} - {"view_index"}
    parameters = "".join(f"[builtin({name})] {name}: {BUILTINS[name].types[-1]}, " for name in expected)
    probes = Probes()
    body = f"if (all(ivec3(global_invocation_indices) == ivec3(5, 2, 0))) {{ {probes.store(expected)} }}"
    mesh = "[entry(mesh), workgroup(4, 3, 2), output(points), max_vertices(1), max_primitives(1)] fn M"
    source = "external { res: storage[dyn_array[vec4]] } struct P { [builtin(position)] p: vec4 }"
    if stage == "mesh":
        source += f"{mesh}({parameters} m: mesh_output[P]) {{ m.SetCounts(0, 0); {body} }}"
    else:
        source += f"[entry({stage}), workgroup(4, 3, 2)] fn main({parameters}) {{ {body} }}"
    if stage == "comp":
        dispatch(compiled(source), "main", {(0, 0): probes.buffer}, (2, 3, 1), validate=True)
    else:
        source += f"{mesh}(m: mesh_output[P]) {{ m.SetCounts(0, 0); }}" * (stage == "task")
        # Apart, or the validation layer takes the task's `draw_index` for the mesh's.
        names = {"task": "main"} if stage == "task" else {}
        stages = {
            each: (compiled(source, "vulkan1.2", stage=each), name) for each, name in (names | {"mesh": "M"}).items()
        }
        draw(stages, {(0, 0): probes.buffer}, groups=(2, 3, 1))
    probes.check()


LEVELS = "[builtin(tess_level_outer)] outer: array[f32, 4], [builtin(tess_level_inner)] inner: array[f32, 2]"
#: By the last of them, stages that cover the target with the vertices of `Make`.
LAST_STAGES = {
    "vert": "[entry(vert)] fn V([builtin(vertex_index)] i: i32) -> Out { return Make(Corner(i)); }",
    "tess_eval": f"""struct Levels {{ {LEVELS} }}
        [entry(vert)] fn V() -> vec4 {{ return vec4(0); }}
        [entry(tess_control), output_vertices(1)] fn C() -> Levels
            {{ return Levels(array[f32](1, 1, 1, 1), array[f32](1, 1)); }}
        [entry(tess_eval), domain(triangles)] fn E([builtin(tess_coord)] at: vec3) -> Out
            {{ return Make(vec4(at.xy * 4 - 1, 0, 1)); }}""",
    "geom": """[entry(vert)] fn V() -> vec4 { return vec4(0); }
        [entry(geom), input(triangles), output(triangle_strip), max_vertices(3)] fn G(s: stream[Out])
            { for i in 0 -> 3 s.Emit(Make(Corner(i))); }""",
}


@pytest.mark.parametrize(
    ("stage", "environment"), [*[(each, "vulkan1.1") for each in LAST_STAGES], ("vert", "vulkan1.3")]
)
def test_the_last_stage_picks_a_viewport_and_culls(stage, environment):
    source = """
    [constant_id(0)] option Distance: f32 = 2;
    struct Out
    {
        [builtin(position)] position: vec4, [builtin(viewport_index)] viewport: u32,
        [builtin(cull_distance)] distances: array[f32, 2],
    }
    fn Make(position: vec4) -> Out { return Out(position, 1, array(3, Distance)); }
    [entry(frag)] fn F(o: Out) -> vec4 { return vec4(f32(o.viewport), o.distances[0], o.distances[1], 1); }
    """
    source = CORNER + source + LAST_STAGES[stage]
    arguments = {"target_env": environment, "viewports": [(0, 0, 2, 4), (2, 0, 2, 4)], "validate": True}
    assert_close(drawn(source, **arguments).color, [[0] * 4] * 2 + [[1, 3, 2, 1]] * 2)
    assert not drawn(source, specialization={0: np.float32([-1])}, **arguments).color.any()


def test_the_stages_of_a_patch_know_its_size_and_pass_distances_on():
    source = f"""
    external {{ res: storage[vec4] }}
    struct In {{ [builtin(position)] position: vec4, [builtin(cull_distance)] d: array[f32, 1] }}
    struct Control {{ point: In, {LEVELS} }}
    [entry(vert)] fn V([builtin(vertex_index)] i: i32) -> In {{ return In(vec4(0), array(f32(10 + i))); }}
    [entry(tess_control), output_vertices(2)] fn C(given: array[In, 5], [builtin(patch_vertices)] n: u32) -> Control
    {{
        return Control(In(vec4(f32(n)), array(given[4].d[0] + 1)), array[f32](1, 1, 1, 1), array[f32](1, 1));
    }}
    [entry(tess_eval), domain(triangles)] fn E(given: array[Control, 2], [builtin(patch_vertices)] n: i32) -> In
    {{
        res.xy = vec2(given[1].point.position.x, f32(n));
        return In(vec4(0), array(given[1].point.d[0] + 1));
    }}
    [entry(geom), input(triangles), output(triangle_strip), max_vertices(3)] fn G(given: array[In, 3], s: stream[vec4])
    {{
        res.z = given[2].d[0];
    }}
    [entry(frag)] fn F() -> vec4 {{ return vec4(1); }}
    """
    result = Buffer(bytes(16))
    drawn(source, {(0, 0): result}, vertices=5, validate=True)
    assert np.frombuffer(result.data, np.float32).tolist() == [5, 2, 16, 0]


@pytest.mark.parametrize("environment", ["vulkan1.1", "vulkan1.3"])
def test_a_pixel_knows_that_it_is_a_helper_and_sets_its_stencil(environment):
    """Only the pixel (0, 0) is covered, so the others of its quad are helpers."""
    source = """
    struct Out { color: vec4, [builtin(stencil_reference)] stencil: u32 }
    [entry(vert)] fn V([builtin(vertex_index)] i: i32) -> vec4 { return vec4((Corner(i).xy + 1) / 6 - 1, 0, 1); }
    [entry(frag)] fn F([builtin(helper_invocation)] helps: bool, [builtin(subgroup_size)] size: u32) -> Out
    {
        return Out(vec4(f32(helps), ddxfine(f32(helps)), f32(size), 1), 77);
    }"""
    frame = drawn(CORNER + source, target_env=environment, depth=Depth(stencil=3), validate=True)
    assert (frame.color[0, 0].tolist(), frame.stencil[0].tolist()) == ([0, 1, 8, 1], [77, 3, 3, 3])


def test_each_sample_has_its_standard_position():
    source = """external { res: storage[array[vec2, 4]] }
    [entry(frag)] fn F([builtin(sample_index)] i: u32, [builtin(sample_position)] at: vec2) -> vec4
        { res[i] = at; return vec4(1); }"""
    result = Buffer(bytes(32))
    drawn(source, {(0, 0): result}, samples=4, validate=True)
    assert (np.frombuffer(result.data, np.float32) * 8).tolist() == [3, 1, 7, 3, 1, 5, 5, 7]


@pytest.mark.parametrize(("grouping", "size", "below"), [("quads", "4, 2", 4), ("linear", "8", 2)])
def test_derivatives_in_compute(grouping, size, below):
    source = f"""
    external {{ res: storage[array[vec4, 8]], image: sampler1D }}
    [entry(comp), workgroup({size}), derivatives({grouping})] fn main([builtin(local_invocation_index)] i: u32)
    {{
        let x = f32(i) * 3;
        res[i] = vec4(ddx(x), ddyfine(x), fwidth(x), image.Sample(f32(i & 1) / 2).x);
    }}"""
    image = Image(np.float32([1] * 4), "1D", mips=[np.float32([2] * 2), np.float32([3])])
    found = computed(source, np.float32, (8, 4), {(0, 1): image}, validate=True)
    assert_close(found, [3, 3 * below, 3 + 3 * below, 2])


@pytest.mark.parametrize("mode", ["pixel_ordered", "pixel_unordered", "sample_ordered", "sample_unordered"])
def test_overlapping_fragments_take_turns_in_an_interlock(mode):
    source = f"""
    external {{ digits: storage[array[u32, 16]] }}
    [entry(vert)] fn V([builtin(vertex_index)] i: i32) -> vec4 {{ return Corner(i % 3); }}
    [entry(frag), interlock({mode})] fn F([builtin(frag_coord)] p: vec4, [builtin(primitive_index)] n: u32) -> vec4
    {{
        let at = u32(p.y) * 4 + u32(p.x);
        if (n == 1 && at < 8)
            discard;
        begin_interlock();
        digits[at] = digits[at] * 10 + n + 1;
        end_interlock();
        return p;
    }}"""
    digits = Buffer(bytes(64))
    drawn(CORNER + source, {(0, 0): digits}, vertices=9, validate=True)
    arrange = sorted if "unordered" in mode else list
    found = ["".join(arrange(str(each))) for each in np.frombuffer(digits.data, np.uint32)]
    assert found == ["13"] * 8 + ["123"] * 8


def test_inputs_of_each_vertex_are_arrays():
    """Lavapipe lacks these, so this reads the code."""
    source = """[entry(frag)] fn F([per_vertex] ids: array[i32, 3], after: f32, [builtin(barycentrics)] w: vec3) -> vec4
        { return vec4(w * after, f32(ids[2])); }"""
    found = set(re.findall(r"OpDecorate %(\w+) (.*)", listing(source, debug=True)))
    assert {("ids", "PerVertexKHR"), ("ids", "Location 0"), ("after", "Location 1")} <= found
    assert ("w", "BuiltIn BaryCoordKHR") in found


def test_vertex_builtins():
    source = """
    external { res: storage[array[array[array[i32, 5], 3], 2]] }
    struct Ids
    {
        [builtin(vertex_index)] vertex: u32, [builtin(instance_index)] instance: i32,
        [builtin(base_vertex)] baseVertex: i32, [builtin(base_instance)] baseInstance: i32,
        [builtin(draw_index)] draw: i32,
    }
    [entry(vert)] fn V(ids: Ids) -> vec4
    {
        let vertex = i32(ids.vertex);
        res[ids.instance - 7][vertex - 5] = array(vertex, ids.instance, ids.baseVertex, ids.baseInstance, ids.draw);
        return vec4(0, 0, 0, 1);
    }
    [entry(frag)] fn F() -> vec4 { return vec4(1); }
    """
    result = Buffer(np.full(30, -1, np.int32))
    drawn(source, {(0, 0): result}, instances=2, first_vertex=5, first_instance=7)
    expected = [[5 + vertex, 7 + instance, 5, 7, 0] for instance in range(2) for vertex in range(3)]
    assert np.frombuffer(result.data, np.int32).reshape(6, 5).tolist() == expected


@pytest.mark.parametrize(("front_face", "is_front"), [("cw", 1), ("ccw", 0)])
def test_coordinates_and_facing(front_face, is_front):
    source = """[entry(frag)] fn F(s: Screen, [builtin(frag_coord)] at: vec4, [builtin(front_facing)] front: bool)
        -> vec4 { return vec4(s.position.xy, at.z, f32(front)); }"""
    color = drawn(source, front_face=front_face).color
    assert_close(color[..., :2], CENTRES)
    assert_close(color[..., 2:], [0.5, is_front])


def test_points():
    source = """
    struct Point { [builtin(position), invariant] position: vec4, [builtin(point_size)] size: f32 }
    [entry(vert)] fn V() -> Point { return Point(vec4(0, 0, 0, 1), 4); }
    [entry(frag)] fn F([builtin(point_coord)] at: vec2) -> vec4 { return at.xyxy; }
    """
    assert_close(drawn(source, vertices=1, topology="point_list").color[..., :2], CENTRES / 4)
    assert listing(source).count("Invariant") == 1


def test_clip_distances_clip_and_reach_the_fragment():
    source = """
    struct Clipped { [builtin(position)] position: vec4, [builtin(clip_distance)] distances: array[f32, 2] }
    [entry(vert)] fn V([builtin(vertex_index)] i: i32) -> Clipped
    {
        return Clipped(Corner(i), array(Corner(i).x, 3));
    }
    [entry(frag)] fn F(c: Clipped) -> vec4 { return vec4(c.distances[0], c.distances[1], 0, 0); }
    """
    assert_close(drawn(CORNER + source).color[..., :2], [[0, 0], [0, 0], [0.25, 3], [0.75, 3]])


@pytest.mark.parametrize("environment", ["vulkan1.1", "vulkan1.2"])
def test_a_vertex_chooses_its_layer(environment):
    source = """
    struct Layered { [builtin(position)] position: vec4, [builtin(layer)] layer: u32 }
    [entry(vert)] fn V([builtin(vertex_index)] i: i32, [builtin(instance_index)] n: u32) -> Layered
    {
        return Layered(Corner(i), n);
    }
    [entry(frag)] fn F(l: Layered) -> vec4 { return vec4(f32(l.layer) + 10); }
    """
    color = drawn(CORNER + source, target_env=environment, layers=3, instances=3).color
    assert_close(color.T, [10, 11, 12])


def test_view_and_primitive_index():
    source = """
    struct Seen { [builtin(position)] position: vec4, view: i32 }
    [entry(vert)] fn V([builtin(vertex_index)] i: i32, [builtin(view_index)] view: i32) -> Seen
    {
        return Seen(Corner(i % 3), view);
    }
    [entry(frag)] fn F(s: Seen, [builtin(view_index)] view: u32, [builtin(primitive_index)] primitive: u32) -> vec4
    {
        return vec4(f32(s.view), f32(view), f32(primitive), 1);
    }
    """
    assert_close(drawn(CORNER + source, layers=3, view=2, vertices=6).color[2], [2, 2, 1, 1])


def test_sample_builtins():
    source = """
    struct Out { color: vec4, [builtin(sample_mask)] mask: u32 }
    [entry(frag)] fn F([builtin(sample_index)] sample: i32, [builtin(sample_mask)] mask: i32) -> Out
    {
        return Out(vec4(f32(sample), f32(mask >> sample & 1), 1, 0), 0b1010);
    }
    """
    assert_close(drawn(source, samples=4).color, [(1 + 3) / 4, 0.5, 0.5, 0])


def test_matrices_arrays_and_nested_structs_take_locations_in_order_and_index_at_run_time():
    source = """
    struct Light { color: vec2, kind: i32 }
    struct Inner { weights: array[f32, 2], lights: array[Light, 2] }
    struct Between { [builtin(position)] position: vec4, m: mat3x2, [location(1)] fixed: f32, inner: Inner }
    [entry(vert)] fn V([builtin(vertex_index)] i: i32, m: mat3x2, weights: array[f32, 2]) -> Between
    {
        return Between(Corner(i), m, 9, Inner(weights, array(Light(vec2(10, 11), -1), Light(vec2(12, 13), -2))));
    }
    [entry(frag)] fn F(b: Between) -> vec4
    {
        let x = i32(b.position.x);
        let y = i32(b.position.y) & 1;
        let light = b.inner.lights[y];
        return vec4(b.m[x % 3][y], b.inner.weights[x & 1] + b.fixed, light.color[x & 1], f32(light.kind));
    }
    """
    attributes = [Attribute(i, 8 * i, "r32g32_sfloat") for i in range(3)]
    attributes += [Attribute(3 + i, 24 + 4 * i, "r32_sfloat") for i in range(2)]
    vertices = VertexBuffer(np.tile(np.arange(1, 9, dtype=np.float32), 3), 32, attributes)
    color = drawn(CORNER + source, vertex_buffers=[vertices]).color
    for y, x in np.ndindex(2, 4):
        assert_close(color[y, x], [1 + x % 3 * 2 + y, 16 + x % 2, 10 + 2 * y + x % 2, -1 - y])
    located = re.findall(r"OpDecorate %(\w+) Location (\d+)", listing(CORNER + source, stage="frag", debug=True))
    assert [int(number) for _, number in located] == [2, 1, 5, 0, 7, 8, 9, 0]


def test_wide_varyings_take_two_locations():
    source = """
    struct Between { [builtin(position)] position: vec4, wide: vec3[f64], after: f32 }
    [entry(vert)] fn V([builtin(vertex_index)] i: i32) -> Between { return Between(Corner(i), vec3[f64](1, 2, 3), 4); }
    [entry(frag)] fn F(b: Between) -> vec4 { return vec4(vec3(b.wide), b.after); }
    """
    assert_close(drawn(CORNER + source).color, [1, 2, 3, 4])
    assert "OpDecorate %after Location 2" in listing(CORNER + source, stage="frag", debug=True)


def test_wide_integers_pass_between_stages():
    source = """
    struct Between { [builtin(position)] position: vec4, wide: vec3[u64], after: i64 }
    [entry(vert)] fn V([builtin(vertex_index)] i: i32) -> Between
        { return Between(Corner(i), vec3[u64](1, 2, 3) << 40, i64(-4) << 33); }
    [entry(frag)] fn F(b: Between) -> vec4 { return vec4(vec3(b.wide >> 40), f32(b.after >> 33)); }
    """
    assert_close(drawn(CORNER + source, validate=True).color, [1, 2, 3, -4])


def test_eight_targets():
    source = "[entry(frag)] fn F() -> array[vec4, 8] { let o: array[vec4, 8]; for i in 0 -> 8 o[i] = vec4(f32(i + 1));"
    frame = drawn(source + " return o; }", targets=dict.fromkeys(range(8), Target()))
    assert [frame.targets[i][2, 1, 3] for i in range(8)] == [1, 2, 3, 4, 5, 6, 7, 8]


def test_targets_with_gaps_and_of_other_types():
    source = """
    struct Out { [location(7)] last: ivec2, first: f32, [location(1)] fixed: uvec4, [location(4)] middle: vec2 }
    [entry(frag)] fn F() -> Out { return Out(ivec2(-7, 7), 0.5, uvec4(1, 2, 3, 0xFFFFFFFF), vec2(4, 5)); }
    """
    targets = {0: Target("r32f"), 1: Target("rgba32ui"), 4: Target("rg32f"), 7: Target("rg32i")}
    found = {at: image[1, 1].tolist() for at, image in drawn(source, targets=targets).targets.items()}
    assert found == {0: [0.5], 1: [1, 2, 3, 2**32 - 1], 4: [4, 5], 7: [-7, 7]}


def test_dual_source_blending():
    source = """
    struct Out { [location(0)] color: vec4, [location(0), blend_index(1)] factor: vec4 }
    [entry(frag)] fn F() -> Out { return Out(vec4(1), vec4(0.125, 0.25, 0.5, 0.75)); }
    """
    equation = {"src": "one", "dst": "src1_color"}
    target = Target(clear=8, blend={"color": equation, "alpha": equation})
    assert_close(drawn(source, targets={0: target}).color, [2, 3, 5, 7])


@pytest.mark.parametrize(
    ("attribute", "depth", "hints"),
    [
        ("", 0.125, []),
        ("depth_write(replace)", 0.875, []),
        ("depth_write(greater)", 0.75, ["DepthGreater"]),
        ("depth_write(less)", 0.25, ["DepthLess"]),
        ("depth_write(unchanged)", 0.5, ["DepthUnchanged"]),
    ],
)
def test_depth_modes(attribute, depth, hints):
    source = f"[entry(frag)] [{attribute}] fn F() -> [builtin(frag_depth)] f32 {{ return {depth}; }}"
    assert_close(drawn(source, depth=Depth(), targets={}).depth, depth)
    assert re.findall(r"OpExecutionMode %\w+ (Depth\w+)", listing(source)) == ["DepthReplacing", *hints]


@pytest.mark.parametrize(("is_early", "count"), [("true", 0), ("false", 16)])
def test_early_tests_keep_hidden_fragments_from_running(is_early, count):
    source = f"""external {{ runs: storage[atomic[u32]] }}
    [entry(frag), early_fragment_tests({is_early})] fn F() -> vec4 {{ runs.Add(1); return vec4(1); }}"""
    runs = Buffer(bytes(4))
    drawn(source, {(0, 0): runs}, depth=Depth(test="greater"))
    assert int.from_bytes(runs.data, "little") == count


def test_ways_of_interpolating():
    source = """
    struct Between
    {
        [builtin(position)] position: vec4,
        [interp(smooth)] smooth: f32, [interp(no_perspective)] linear: f32, [interp(flat)] flat: f32,
        [interp(no_perspective, centroid)] centroid: f32,
    }
    [entry(vert)] fn V([builtin(vertex_index)] i: i32) -> Between
    {
        let x = f32(i & 1);
        return Between(Corner(i) * (1 + x), x, x, f32(i) + 5, x);
    }
    [entry(frag)] fn F(b: Between) -> vec4 { return vec4(b.smooth, b.linear, b.flat, b.centroid); }
    """
    t = (np.arange(4) + 0.5) / 8
    assert_close(drawn(CORNER + source).color, np.stack([t / 2 / (1 - t / 2), t, np.full(4, 5), t], -1))
    assert "OpDecorate %centroid Centroid" in listing(CORNER + source, stage="frag", debug=True)


def test_sample_interpolation_runs_for_each_sample():
    source = """[entry(frag)] fn F([interp(smooth, sample)] uv: vec2) -> vec4
        { return abs(fract(uv * 4) - 0.5).xyxy; }"""
    assert_close(drawn(source, samples=4).color, 0.25, 1e-3)


INTERPOLATIONS = {
    "interpolate_at_centroid": ("", [0, 0]),
    # The second of Vulkan's four standard samples.
    "interpolate_at_sample": (", 1", [0.375, -0.125]),
    "interpolate_at_offset": (", vec2(0.25, -0.125)", [0.25, -0.125]),
}


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name.startswith("interpolate_at")])
def test_interpolating_elsewhere(name):
    more, offset = INTERPOLATIONS[name]
    source = f"""[entry(frag)] fn F(s: Screen) -> vec4
    {{
        return vec4({name}(s.uv{more}), {name}(s.uv.y{more}), {name}(s.uv[0]{more})) * 4;
    }}"""
    # Off the diagonal, along which lavapipe clips the triangle in two and so moves the centroids.
    assert_close(drawn(source, samples=4).color[0, 2], (CENTRES[0, 2] + offset)[[0, 1, 1, 0]], 1e-3)


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name.startswith(("ddx", "ddy", "fwidth"))])
def test_derivatives_of_every_type(name):
    slopes = {"ddx": [2, 0, -1, 4], "ddy": [-3, 1, 0, 4], "fwi": [5, 1, 1, 8]}[name[:3]]
    types = domain(name)
    lines = [
        f"res[{i}] = vec4(vec{size}({name}({type}(v.{'xyzw'[:size]}))){', 0' * (4 - size)});".replace("vec1", "f32")
        for i, type in enumerate(types)
        for size in type.shape or [1]
    ]
    source = f"""external {{ res: storage[dyn_array[vec4]] }}
    [entry(frag)] fn F([builtin(frag_coord)] p: vec4) -> vec4
    {{
        let v = vec4(2 * p.x - 3 * p.y, p.y, -p.x, 4 * (p.x + p.y));
        {" ".join(lines)}
        return v;
    }}"""
    result = Buffer(np.zeros((len(types), 4), np.float32))
    drawn(source, {(0, 0): result})
    expected = [[*slopes[:size], 0, 0, 0][:4] for type in types for size in type.shape or [1]]
    assert np.frombuffer(result.data, np.float32).reshape(-1, 4).tolist() == expected


def test_unused_inputs_and_externals_are_left_out_and_keep_their_numbers():
    source = """
    option Extra: bool = false;
    struct In { unused: vec4, folded: mat2, used: vec2, [builtin(sample_index)] sample: i32 }
    external { never: sampler2D, sometimes: uniform[vec4], always: uniform[vec4] }
    fn Pick(input: In) -> vec2 { return Extra ? input.folded[0] + sometimes.xy : input.used; }
    [entry(frag)] fn F(input: In) -> vec4 { return Pick(input).xyxy + always; }
    """
    found = re.findall(r"OpDecorate %(\w+) (?:Location|Binding|BuiltIn) (\w+)", listing(source, debug=True))
    assert dict(found) == {"used": "3", "result": "0", "always": "2"}


@pytest.mark.parametrize(
    ("domain", "spacing", "vertices"),
    [
        ("quads", "equal", {0, 1 / 3, 2 / 3, 1}),
        ("triangles", "equal", {0, 1 / 3, 2 / 3, 1}),
        ("isolines", "equal", {0, 1 / 3, 2 / 3, 1}),
        ("quads", "fractional_odd", {0, 1 / 3, 2 / 3, 1}),
        ("quads", "fractional_even", {0, 0.375, 0.5, 0.625, 1}),
    ],
)
def test_tessellation(domain, spacing, vertices):
    source = f"""
    struct Corner {{ [builtin(position)] position: vec4, id: i32 }}
    struct Control
    {{
        [builtin(position)] position: vec4, id: i32, [patch] first: array[i32, 2],
        [builtin(tess_level_outer)] outer: array[f32, 4], [builtin(tess_level_inner)] inner: array[f32, 2],
    }}
    struct Seen {{ at: vec4, ids: ivec4, more: vec4 }}
    external {{ count: storage[atomic[u32]], seen: storage[dyn_array[Seen]] }}

    [entry(vert)] fn V([builtin(vertex_index)] i: i32) -> Corner {{ return Corner(vec4(f32(i)), 10 * i); }}
    [entry(tess_control), output_vertices(2)]
    fn C(corners: array[Corner, 3], [builtin(invocation_index)] i: u32) -> Control
    {{
        let corner = corners[i + 1];
        return Control(corner.position, corner.id, array(7, corner.id), array[f32](3, 3, 3, 3), array[f32](3, 3));
    }}
    [entry(tess_eval), domain({domain}), spacing({spacing})]
    fn E(points: array[Control, 2], [builtin(tess_coord)] at: vec3, [builtin(primitive_index)] patch: i32) -> vec4
    {{
        let ids = ivec4(points[0].id, points[1].id, points[1].first[0], points[1].first[1]);
        let more = vec4(points[1].position.x, points[0].outer[1], f32(patch), 0);
        seen[count.Add(1)] = Seen(vec4(at, 0), ids, more);
        return vec4(at, 1);
    }}
    [entry(frag)] fn F() -> vec4 {{ return vec4(1); }}
    """
    count, seen = Buffer(bytes(4)), Buffer(bytes(48 * 256))
    drawn(source, {(0, 0): count, (0, 1): seen})
    records = np.frombuffer(seen.data, "4f4, 4i4, 4f4")[: int.from_bytes(count.data, "little")]
    assert_close(sorted({round(x, 3) for x, y, *_ in records["f0"].tolist() if y == 0}), sorted(vertices), 2e-3)
    assert any(records["f0"][:, 2]) == (domain == "triangles")
    assert_close(records["f1"], [10, 20, 7, 10])
    assert_close(records["f2"], [2, 3, 0, 0])


@pytest.mark.parametrize(("is_on", "lit"), [("true", 4), ("false", 9)])
def test_point_mode_draws_only_the_vertices(is_on, lit):
    source = f"""
    struct Levels {{ [builtin(tess_level_outer)] a: array[f32, 4], [builtin(tess_level_inner)] b: array[f32, 2] }}
    struct Point {{ [builtin(position)] position: vec4, [builtin(point_size)] size: f32 }}
    [entry(vert)] fn V() -> vec4 {{ return vec4(0); }}
    [entry(tess_control), output_vertices(1)] fn C() -> Levels
    {{
        return Levels(array[f32](1, 1, 1, 1), array[f32](1, 1));
    }}
    [entry(tess_eval), domain(quads), point_mode({is_on})] fn E([builtin(tess_coord)] at: vec3) -> Point
    {{
        return Point(vec4(at.xy * 1.5 - 0.7, 0, 1), 1);
    }}
    [entry(frag)] fn F() -> vec4 {{ return vec4(1); }}"""
    assert (drawn(source).color[..., 0] == 1).sum() == lit


def test_winding_decides_the_facing():
    source = """
    struct Levels { [builtin(tess_level_outer)] outer: array[f32, 4], [builtin(tess_level_inner)] inner: array[f32, 2] }
    [entry(vert)] fn V() -> vec4 { return vec4(0); }
    [entry(tess_control), output_vertices(1)] fn C() -> Levels
    {
        return Levels(array[f32](1, 1, 1, 1), array[f32](1, 1));
    }
    [entry(tess_eval), domain(quads), winding(WINDING)] fn E([builtin(tess_coord)] at: vec3) -> vec4
    {
        return vec4(at.xy * 2 - 1, 0, 1);
    }
    [entry(frag)] fn F([builtin(front_facing)] front: bool) -> vec4 { return vec4(front ? 1.0 : 2.0); }
    """
    assert_close(drawn(source.replace("WINDING", "ccw")).color, 1)
    assert_close(drawn(source.replace("WINDING", "cw")).color, 2)


TOPOLOGIES = {
    "points": "point_list",
    "lines": "line_list",
    "lines_adjacency": "line_list_with_adjacency",
    "triangles": "triangle_list",
    "triangles_adjacency": "triangle_list_with_adjacency",
}


@pytest.mark.parametrize(("primitive", "count"), INPUT_PRIMITIVES.items())
def test_geometry_with_invocations_layers_and_a_helper(primitive, count):
    source = f"""
    struct In {{ [builtin(position)] position: vec4, id: i32 }}
    struct Out
    {{
        [builtin(position)] position: vec4, sum: i32,
        [builtin(layer)] layer: i32, [builtin(primitive_index)] primitive: i32,
    }}
    [entry(vert)] fn V([builtin(vertex_index)] i: i32) -> In {{ return In(vec4(f32(i)), 100); }}
    fn Cover(strip: stream[Out], sum: i32, layer: i32)
    {{
        for i in 0 -> 3
            strip.Emit(Out(Corner(i), sum, layer, 40 + layer));
        strip.EndPrimitive();
    }}
    [entry(geom), input({primitive}), output(triangle_strip), max_vertices(3), invocations(2)]
    fn G(corners: array[In, {count}], [builtin(invocation_index)] n: i32, strip: stream[Out])
    {{
        let sum = 0;
        for corner in corners
            sum += corner.id + i32(corner.position.x);
        Cover(strip, sum, n);
    }}
    [entry(frag)] fn F(o: Out) -> vec4 {{ return vec4(f32(o.sum), f32(o.layer), f32(o.primitive), 0); }}
    """
    color = drawn(CORNER + source, vertices=count, topology=TOPOLOGIES[primitive], layers=2).color
    for layer in range(2):
        assert_close(color[layer], [100 * count + sum(range(count)), layer, 40 + layer, 0])


@pytest.mark.parametrize(("output", "row"), [("points", [1, 0, 0, 1]), ("line_strip", [1, 1, 1])])
def test_geometry_gives_points_or_lines(output, row):
    source = f"""
    struct Out {{ [builtin(position)] position: vec4, [builtin(point_size)] size: f32 }}
    [entry(vert)] fn V() -> vec4 {{ return vec4(0); }}
    [entry(geom), input(points), output({output}), max_vertices(2)] fn G(s: stream[Out])
    {{
        s.Emit(Out(vec4(-0.75, -0.25, 0, 1), 1));
        s.Emit(Out(vec4(0.75, -0.25, 0, 1), 1));
    }}
    [entry(frag)] fn F() -> vec4 {{ return vec4(1); }}
    """
    assert drawn(source, vertices=1, topology="point_list").color[1, : len(row), 0].tolist() == row


def test_entry_points_of_one_stage_share_a_module():
    source = """
    external { a: push_constant[vec4], b: push_constant[f32] }
    fn Half(x: vec4) -> vec4 { return x / 2; }
    [entry(frag)] fn First(s: Screen) -> vec4 { return Half(a) + s.uv.x; }
    [entry(frag)] fn Second(s: Screen) -> vec4 { return Half(vec4(b)) + s.uv.x; }
    """
    for environment in ("vulkan1.0", "vulkan1.3"):
        assert compiled(source + FULL_SCREEN, environment).count(b"Second") == 1
    assert listing(source + FULL_SCREEN).count(" OpFunction ") == 4

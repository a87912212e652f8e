"""The six ray stages, and ray queries. Expected values come from the scene's geometry."""

import struct

import numpy as np
import pytest

from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.operation import Family
from shaderlang.ir.operations import of_family
from shaderlang.ir.stages import STAGES
from tests.judges.vulkan import Address, Boxes, Buffer, HitGroup, Instance, Scene, Triangles, dispatch, trace
from tests.targets.spirv.running import Probes, compiled, drawn, listing

EXTERNALS = "external { res: storage[dyn_array[vec4]], scene: acceleration_structure }\n"
WALL = [(0, 0, 1), (4, 0, 1), (0, 4, 1)]
ASIDE = np.add(WALL, (50, 0, 0))
BOX = np.array([(0, 0, 0.5), (4, 4, 1.5)])
TRANSFORM = [(2, 0, 0, 1), (0, 1, 0, 0), (0, 0, 1, 1)]
#: `RAY` meets the wall under mask 1 and the box under mask 2. Each is primitive 2 of geometry 1, and is not opaque.
SCENE = Scene(
    [
        Instance(Triangles(ASIDE)),
        Instance([Triangles(ASIDE), Triangles([ASIDE, ASIDE, WALL], False)], TRANSFORM, 1, 7, 1),
        Instance([Boxes(BOX + 50), Boxes([BOX + 50, BOX + 60, BOX], False)], TRANSFORM, 2, 9, 3),
    ]
)
RAY = "vec3(3, 2, -1), vec3(0.5, 0, 1), 0.25, 100"
WEIGHTS = [0.4375, 0.5]
OBJECT_TO_WORLD = [[2, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1]]
WORLD_TO_OBJECT = [[0.5, 0, 0], [0, 1, 0], [0, 0, 1], [-0.5, 0, -1]]
CULL_OPAQUE, BACK_FACE = 64, 0xFF


def builtins_of(stage):
    """Lavapipe has no subgroups on rays."""
    return [name for name, each in BUILTINS.items() if STAGES[stage] in each.input_of and "subgroup" not in name]


def test_every_builtin_of_every_ray_stage():
    on_wall = {
        "launch_indices": [0, 2, 1],
        "launch_size": [1, 3, 2],
        "world_ray_origin": [3, 2, -1],
        "world_ray_direction": [0.5, 0, 1],
        "object_ray_origin": [1, 2, -2],
        "object_ray_direction": [0.25, 0, 1],
        "object_to_world": OBJECT_TO_WORLD,
        "world_to_object": WORLD_TO_OBJECT,
        "hit_triangle_vertex_positions": WALL,
        "ray_tmin": 0.25,
        "ray_tmax": 3,
        "hit_distance": 3,
        "incoming_ray_flags": CULL_OPAQUE,
        "instance_index": 1,
        "instance_custom_index": 7,
        "geometry_index": 1,
        "primitive_index": 2,
        "hit_kind": BACK_FACE,
    }
    unlike = {"miss": {"ray_tmax": 100}, "intersection": {"ray_tmax": 100, "instance_index": 2}}
    unlike["intersection"]["instance_custom_index"] = 9
    traces = f"for mask in array(1u, 2u, 4u) scene.Trace({RAY}, inout n, mask: mask, flags: ray_flags.CullOpaque);"
    probes, source = Probes(), EXTERNALS
    for stage in [name for name, each in STAGES.items() if each.is_ray]:
        names, values = builtins_of(stage), on_wall | unlike.get(stage, {})
        parameters = ", ".join(f"[builtin({name})] {name}: {BUILTINS[name].types[0]}" for name in names)
        body = probes.store({name: values[name] for name in names}, stage)
        if stage == "ray_gen":
            body = (
                f"if (all(launch_indices == uvec3(0, 2, 1))) {{ let n = 0; {traces} call_shader(0, inout n); {body} }}"
            )
        source += (
            f"[entry({stage})] fn {stage}({'inout n: i32, ' * STAGES[stage].takes_payload}{parameters}) {{ {body} }}\n"
        )
    code = compiled(source, "vulkan1.3", debug=True)
    wall, box = HitGroup((code, "closest_hit"), (code, "any_hit")), HitGroup(intersection=(code, "intersection"))
    tables = {"miss": [(code, "miss")], "hit": [wall, wall, wall, box], "callable": [(code, "callable")]}
    trace((code, "ray_gen"), {(0, 0): probes.buffer, (0, 1): SCENE}, (1, 3, 2), **tables)
    probes.check()


def test_payloads_attributes_callables_and_records():
    probes = Probes()
    source = f"""{EXTERNALS}
    struct Payload {{ weights: vec2, is_hit: bool, steps: array[u16, 3], shadow: f32 = -1 }}
    struct Ball {{ normal: vec3, id: u8 }}
    struct Record {{ scale: f32, next: ptr[f32, readonly] }}
    external {{ record: shader_record[Record], number: shader_record[u32] }}

    fn Shadow() -> f32
    {{
        let light = 0.0;
        scene.Trace({RAY}, inout light, mask: 4, miss_index: 1);
        return light;
    }}
    [entry(ray_gen)] fn Camera()
    {{
        let found: array[Payload, 3];
        found[0].steps[0] = 500;
        // The record is the instance's 1, and the geometry's 1 times the stride, and the offset.
        scene.Trace({RAY}, inout found[0], mask: 1, record_stride: 2, record_offset: 1);
        scene.Trace({RAY}, inout found[number - 40], mask: 2);
        scene.Trace({RAY}, inout found[2], mask: 1, flags: ray_flags.SkipTriangles);
        let pair = vec2(3, 4);
        call_shader(1, inout pair.y);
        {probes.store({"found[0].weights": WEIGHTS, "found[0].is_hit": 1, "found[0].shadow": 0.5 * 8})}
        {probes.store({"found[0].steps[0]": 500, "found[0].steps[2]": 501, "Shadow()": 0.5})}
        {probes.store({"found[1].weights": [2.75, 6], "found[1].steps[1]": 200, "found[1].steps[2]": 21})}
        {probes.store({"found[2].is_hit": 0, "found[2].shadow": (-1 + 100) * 2, "pair": [3, (4 + 100) * 2 + 1]})}
    }}
    [entry(closest_hit)] fn Wall(inout p: Payload, [hit_attribute] weights: vec2)
    {{
        p.weights = weights;
        p.shadow = Shadow() * record.scale * record.next[1];
        p.is_hit = true;
        p.steps[u32(record.scale)] = p.steps[0] + 1;
    }}
    [entry(intersection)] fn FindBall()
    {{
        let reports = ivec3(i32(report_hit(200, 20, Ball())), i32(report_hit(2.75, 21, Ball(vec3(4, 5, 6), 200))), 0);
        reports.z = i32(report_hit(3, 22, Ball(vec3(4, 5, 6), 200)));
        {probes.store({"reports": [0, 1, 0]})}
    }}
    [entry(closest_hit)]
    fn OnBall(
        inout p: Payload, [hit_attribute] ball: Ball, [builtin(hit_distance)] t: f32, [builtin(hit_kind)] kind: u32)
    {{
        p.weights = vec2(t, ball.normal.z);
        p.steps = array(0, u16(ball.id), u16(kind));
    }}
    [entry(miss)] fn Sky(inout p: Payload) {{ call_shader(0, inout p.shadow); }}
    [entry(miss)] fn Lit(inout light: f32) {{ light = record.scale; }}
    [entry(callable)] fn Double(inout x: f32) {{ x = (x + f32(number)) * 2; }}
    [entry(callable)] fn Nested(inout x: f32) {{ call_shader(0, inout x); x += 1; }}
    """
    code = compiled(source, "vulkan1.2")
    record = Buffer(struct.pack("<f12x", 2), addresses={8: Address(Buffer(np.float32([0, 4])))})
    none, ball = HitGroup(), HitGroup((code, "OnBall"), intersection=(code, "FindBall"))
    trace(
        (code, "Camera", np.uint32([41])),
        {(0, 0): probes.buffer, (0, 1): SCENE},
        miss=[(code, "Sky"), (code, "Lit", np.float32([0.5, 0, 0, 0]))],
        hit=[none, none, none, ball, HitGroup((code, "Wall"), data=record)],
        callable=[(code, "Double", np.uint32([100])), (code, "Nested")],
        depth=2,
    )
    probes.check()


def test_the_payload_survives_an_ending_in_a_nested_call():
    """Three walls lie behind each other, in any order for the search."""
    probes = Probes()
    source = f"""{EXTERNALS}
    struct Payload {{ verdict: i32, visits: i32, after: i32, ending: i32 }}
    fn Decide(verdict: i32) -> i32
    {{
        for i in 0 -> 3
        {{
            if (i == verdict && i == 1) ignore_hit();
            if (i == verdict && i == 2) accept_hit_and_end();
        }}
        return 1;
    }}
    fn Outer(verdict: i32) -> i32 {{ return Decide(verdict) + 1; }}
    [entry(any_hit)] fn Judge(inout p: Payload) {{ p.visits += 1; p.after += Outer(p.verdict); }}
    [entry(closest_hit)] fn Hit(inout p: Payload) {{ p.ending = 1; }}
    [entry(miss)] fn Miss(inout p: Payload) {{ p.ending = 2; }}
    fn Run(verdict: i32, tmax: f32, flags: u32) -> ivec3
    {{
        let p = Payload(verdict, 0, 0, 0);
        scene.Trace(vec3(1, 1, 0), vec3(0, 0, 1), 0, tmax, inout p, flags: flags);
        return ivec3(p.visits, p.after, p.ending);
    }}
    [entry(ray_gen)] fn Camera()
    {{
        {probes.store({"Run(0, 1.5, 0)": [1, 2, 1], "Run(1, 9, 0)": [3, 0, 2], "Run(2, 9, 0)": [1, 0, 1]})}
        {probes.store({"Run(1, 9, ray_flags.Opaque | ray_flags.SkipClosestHitShader)": [0, 0, 0]})}
    }}"""
    code = compiled(source, "vulkan1.2")
    scene = Scene([Instance(Triangles([np.add(WALL, (0, 0, z)) for z in range(3)], opaque=False))])
    hit = HitGroup((code, "Hit"), (code, "Judge"))
    trace((code, "Camera"), {(0, 0): probes.buffer, (0, 1): scene}, miss=[(code, "Miss")], hit=[hit])
    probes.check()


def test_every_method_of_a_query():
    in_either = {
        "GeometryIndex": 1,
        "PrimitiveIndex": 2,
        "ObjectRayOrigin": [1, 2, -2],
        "ObjectRayDirection": [0.25, 0, 1],
        "ObjectToWorld": OBJECT_TO_WORLD,
        "WorldToObject": WORLD_TO_OBJECT,
    }
    wall = in_either | {"IsTriangle": 1, "InstanceIndex": 1, "InstanceCustomIndex": 7, "RecordOffset": 1}
    wall |= {"Distance": 3, "Barycentrics": WEIGHTS, "IsFrontFace": 0, "TriangleVertexPositions": WALL}
    box = in_either | {"IsTriangle": 0, "InstanceIndex": 2, "InstanceCustomIndex": 9, "RecordOffset": 3}
    ray = {"TMin": 0.25, "Flags": CULL_OPAQUE, "WorldRayOrigin": [3, 2, -1], "WorldRayDirection": [0.5, 0, 1]}
    probes = Probes()

    def ask(where, answers, prefix=""):
        return probes.store({f"q.{prefix}{word}()": value for word, value in answers.items()}, where)

    source = f"""{EXTERNALS}
    fn Confirm(inout q: ray_query) {{ {ask("wall", wall, "Candidate")} q.ConfirmHit(); }}
    fn Search(inout q: ray_query) {{ while (q.Proceed()) Confirm(inout q); }}
    [entry(comp), workgroup(1)] fn main()
    {{
        let q = scene.Query({RAY}, mask: 1, flags: ray_flags.CullOpaque);
        {ask("start", ray | {"HasHit": 0})}
        Search(inout q);
        {ask("wall", wall | {"HasHit": 1})}

        q = scene.Query({RAY}, mask: 2);
        while (q.Proceed())
        {{
            {ask("box", box | {"IsOpaque": 0}, "Candidate")}
            q.GenerateHit(2.75);
        }}
        {ask("box", box | {"HasHit": 1, "Distance": 2.75})}

        q = scene.Query({RAY}, mask: 2, flags: ray_flags.Opaque);
        {ask("opaque", {"Proceed": 1, "CandidateIsOpaque": 1})}
        q = scene.Query({RAY});
        q.Proceed();
        q.Terminate();
        {ask("ended", {"Proceed": 0, "HasHit": 0})}
    }}"""
    assert [word for word in of_family(Family.RAY_QUERY) if f"q.{word}(" not in source] == []
    dispatch(compiled(source, "vulkan1.2"), "main", {(0, 0): probes.buffer, (0, 1): SCENE})
    probes.check()


@pytest.mark.parametrize(
    ("flags", "culls"),
    [
        ("skip", True),
        ("given > 0 ? skip : 0", True),
        ("given", True),
        ("given > 0 ? ray_flags.Opaque : 0", False),
        ("(given & 3) | ray_flags.CullOpaque", False),
    ],
)
def test_flags_that_may_skip_primitives_declare_it(flags, culls):
    source = f"""{EXTERNALS} external {{ given: uniform[u32] }}
    [entry(ray_gen)] fn G() {{ let skip = ray_flags.SkipAABBs; scene.Trace({RAY}, inout res[0], flags: {flags}); }}"""
    assert ("RayTraversalPrimitiveCullingKHR" in listing(source, target_env="vulkan1.2")) == culls


DISTANCE = f"""
fn Distance() -> f32
{{
    let q = scene.Query({RAY}, mask: 1, flags: ray_flags.Opaque);
    q.Proceed();
    return q.Distance();
}}"""
DRAWS = {
    "vertices": """
    struct Levels { [builtin(tess_level_outer)] outer: array[f32, 4], [builtin(tess_level_inner)] inner: array[f32, 2] }
    [entry(vert)] fn V() -> vec4 { QUERY return vec4(0); }
    [entry(tess_control), output_vertices(1)] fn C() -> Levels
        { QUERY return Levels(array[f32](1, 1, 1, 1), array[f32](1, 1)); }
    [entry(tess_eval), domain(triangles)] fn E() -> vec4 { QUERY return vec4(0); }
    [entry(geom), input(triangles), output(triangle_strip), max_vertices(3)] fn G(s: stream[vec4])
        { QUERY for i in 0 -> 3 s.Emit(vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1)); }
    [entry(frag)] fn F([builtin(frag_coord)] p: vec4) -> vec4 { if (p.x > 2) discard; QUERY return p; }""",
    "meshes": """
    struct P { [builtin(position)] p: vec4 }
    [entry(task), workgroup(1)] fn T() { QUERY launch_meshes(uvec3(1)); }
    [entry(mesh), workgroup(1), output(points), max_vertices(1), max_primitives(1)] fn M(m: mesh_output[P])
        { m.SetCounts(0, 0); QUERY }
    [entry(frag)] fn F() -> vec4 { return vec4(1); }""",
}


def with_queries(template, probes):
    first, *rest = template.split("QUERY")
    return EXTERNALS + DISTANCE + first + "".join(probes.store({"Distance()": 3}, i) + it for i, it in enumerate(rest))


@pytest.mark.parametrize("name", DRAWS)
def test_a_query_in_every_stage_of_a_draw(name):
    probes = Probes()
    drawn(with_queries(DRAWS[name], probes), {(0, 0): probes.buffer, (0, 1): SCENE}, "vulkan1.2")
    probes.check()


def test_a_hit_needs_no_attribute():
    probes = Probes()
    source = f"""{EXTERNALS}
    [entry(ray_gen)] fn G() {{ let n = 0; scene.Trace({RAY}, inout n, mask: 2); }}
    [entry(intersection)] fn I() {{ report_hit(2.5, 9); }}
    [entry(closest_hit)] fn H([builtin(hit_distance)] t: f32, [builtin(hit_kind)] kind: u32)
    {{
        {probes.store({"t": 2.5, "kind": 9})}
    }}"""
    code = compiled(source, "vulkan1.2")
    hit = [HitGroup((code, "H"), intersection=(code, "I"))] * 4
    trace((code, "G"), {(0, 0): probes.buffer, (0, 1): SCENE}, hit=hit)
    probes.check()
    assert "HitAttributeKHR" not in listing(source, target_env="vulkan1.2")


def test_a_query_in_every_ray_stage():
    template = f"""
    [entry(ray_gen)] fn G()
    {{
        let n = 0;
        for mask in array(2u, 4u) scene.Trace({RAY}, inout n, mask: mask);
        call_shader(0, inout n);
        QUERY
    }}
    [entry(intersection)] fn I() {{ QUERY report_hit(3, 0, 0.0); }}
    [entry(any_hit)] fn A() {{ QUERY }}
    [entry(closest_hit)] fn H() {{ QUERY }}
    [entry(miss)] fn M() {{ QUERY }}
    [entry(callable)] fn C() {{ QUERY }}"""
    probes = Probes()
    code = compiled(with_queries(template, probes), "vulkan1.2")
    tables = {
        "hit": [HitGroup(*[(code, name) for name in "HAI"])] * 4,
        "miss": [(code, "M")],
        "callable": [(code, "C")],
    }
    trace((code, "G"), {(0, 0): probes.buffer, (0, 1): SCENE}, **tables)
    probes.check()

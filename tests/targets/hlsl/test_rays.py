"""DXR libraries and inline ray queries: DXC validates them, and its SPIR-V gives what ours does."""

import numpy as np
import pytest

from shaderlang.ir import operations as ops
from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.features import Feature
from shaderlang.ir.prototypes import type_of
from shaderlang.ir.stages import CLOSEST_HIT
from tests.judges import vulkan
from tests.judges.vulkan import Boxes, Buffer, Instance, Scene, Triangles
from tests.support.targets import Shader
from tests.support.vendors import shader_for
from tests.targets.hlsl.running import computed, refusal

FAR = [(-9, -9, 1), (0.5, -9, 1), (0.5, 99, 1)]
#: A ray along z meets a triangle from x = 0, a box from x = 2, and nothing from x = 4.
SCENE = Scene(
    [
        Instance(Boxes([(1.5, -1, 2), (2.5, 1, 3)]), custom_index=5, record_offset=1, flags=["force_no_opaque"]),
        Instance(
            [Triangles([(50, 0, 0), (51, 0, 0), (50, 1, 0)]), Triangles([(60, 0, 0)] * 3 + FAR, opaque=False)],
            [(2, 0, 0.125, 0), (0, 1, 0, 0.5), (0, 0, 1, 3)],
            custom_index=7,
        ),
    ]
)


def as_vector(value, type):
    return (
        f"{value} * vec4(1, 10, 100, 1000)"
        if type.name.startswith("mat")
        else (f"vec3({value}, 0)" if type.size == 2 else f"vec3({value})" if type.size == 3 else f"vec3(f32({value}))")
    )


OF_HITS = [
    each
    for each in BUILTINS.values()
    if CLOSEST_HIT in each.input_of and each.feature is not Feature.POSITION_FETCH and "subgroup" not in each.name
]
ROWS = len(OF_HITS) + 4
PIPELINE = f"""
external {{ scene: acceleration_structure, res: storage[array[array[vec4, {ROWS}], 4]], record: shader_record[vec2] }}
struct Payload {{ seen: array[vec3, {len(OF_HITS)}], attribute: vec2, judged: u32, is_missed: bool }}

[entry(ray_gen)] fn Camera([builtin(launch_indices)] at: ivec3)
{{
    let payloads: array[Payload, 2];
    let i = at.x & 1;
    let origin = vec3(f32(max(at.x - 1, 0)) * 2, f32(at.x == 1) / 4, 0);
    scene.Trace(origin, vec3(0, 0, 1), 0.5, 50, inout payloads[i], flags: ray_flags.NoOpaque, miss_index: 1, mask: 3);
    let payload = payloads[i];
    let called = vec2(3, 4);
    call_shader(0, inout called.y);
    for row in 0 -> {len(OF_HITS)} res[at.x][row + 4] = vec4(payload.seen[row], 0);
    res[at.x][0] = vec4(payload.attribute, f32(payload.judged), f32(payload.is_missed));
    res[at.x][1] = called.xyxy;
}}
[entry(any_hit)] fn Judge(inout payload: Payload, [builtin(launch_indices)] at: uvec3)
{{
    payload.judged = 1;
    if (at.x == 1) ignore_hit();
    payload.judged = 2;
    if (at.x == 0) accept_hit_and_end();
    payload.judged = 3;
}}
[entry(intersection)] fn Ball([builtin(object_ray_origin)] origin: vec3)
{{
    if (!report_hit(99, 1, vec2(0))) report_hit(2.5, 6, origin.xy + 0.5);
}}
[entry(closest_hit)] fn Surface(inout payload: Payload, [hit_attribute] attribute: vec2,
    {", ".join(f"[builtin({each})] {each}: {each.types[0]}" for each in OF_HITS)})
{{
    payload.attribute = attribute;
    payload.seen = array({", ".join(as_vector(each.name, each.types[0]) for each in OF_HITS)});
}}
[entry(miss)] fn Idle() {{ }}
[entry(miss)] fn Sky(inout payload: Payload) {{ payload.is_missed = true; }}
[entry(callable)] fn Scale(inout x: f32) {{ x *= record.y; }}"""
HITS = [
    {"closest_hit": "Surface", "any_hit": "Judge"},
    {"closest_hit": "Surface", "any_hit": "Judge", "intersection": "Ball"},
]


def test_all_six_stages_pass_payloads_and_read_every_builtin():
    found, expected = Buffer(bytes(64 * ROWS)), Buffer(bytes(64 * ROWS))
    record = np.float32([0, 2.5, 0, 0]).tobytes()
    resources = {"scene": SCENE, "res": found, "record": Buffer(record, "uniform")}
    shader_for("dxc", PIPELINE).trace(resources, (4, 1, 1), miss=["Idle", "Sky"], hit=HITS, callable=["Scale"])

    own = {
        entry.name: (code, entry.name) for entry, code in Shader(PIPELINE, "spv", target_env="vulkan1.2").codes.items()
    }
    vulkan.trace(
        own["Camera"],
        {(0, 0): SCENE, (0, 1): expected},
        (4, 1, 1),
        miss=[own["Idle"], own["Sky"]],
        hit=[vulkan.HitGroup(**{stage: own[name] for stage, name in group.items()}) for group in HITS],
        callable=[(*own["Scale"], record)],
    )
    found, expected = (np.frombuffer(each.data, np.float32).reshape(4, ROWS, 4) for each in (found, expected))
    assert found[:, 0, 2:].tolist() == [[2, 0], [1, 1], [3, 0], [0, 1]]
    assert found[:, 1, 1].tolist() == [10] * 4
    np.testing.assert_allclose(found, expected, rtol=1e-5)


def asking(is_candidate):
    methods = [each for each, (_, of_candidate) in ops.HIT_QUERIES.items() if of_candidate == is_candidate]
    kept = [each for each in methods if Feature.POSITION_FETCH not in each.features]
    return [as_vector(f"query.{each.word}()", type_of(each.prototype.result, None)) for each in kept]


def test_a_query_has_every_method_and_may_be_passed_and_started_again():
    candidate, hit = asking(True), asking(False)
    source = f"""external {{ scenes: array[acceleration_structure, 1] }}
    external {{ res: storage[array[array[vec4, {len(hit)}], 3]] }}
    fn Keep(row: i32, values: array[vec3, {len(hit)}]) {{ for i in 0 -> {len(hit)} res[row][i] = vec4(values[i], 0); }}
    fn Search(inout query: ray_query)
    {{
        while (query.Proceed())
        {{
            if (query.CandidateIsTriangle()) {{ Keep(0, array({", ".join(candidate)})); query.ConfirmHit(); }}
            else if (!query.CandidateIsOpaque()) {{ query.GenerateHit(2.25); query.Terminate(); }}
        }}
    }}
    [entry(comp), workgroup(1)] fn main()
    {{
        let query = scenes[0].Query(vec3(0), vec3(0, 0, 1), 0.5, 50, flags: ray_flags.CullOpaque, mask: 1);
        Search(inout query);
        Keep(1, array({", ".join(hit)}));
        res[2][0] = vec4(query.WorldRayDirection(), f32(query.Flags()) + query.TMin());
        query = scenes[0].Query(query.WorldRayOrigin() + vec3(2, 0, 0), vec3(0, 0, 1), 0, 50);
        Search(inout query);
        res[2][1] = vec4(f32(query.HasHit()), f32(query.IsTriangle()), query.Distance(), f32(query.RecordOffset()));
    }}"""
    found, expected = (
        computed(source, each, np.float32, (3, len(hit), 4), {"scenes": [SCENE]}) for each in ("dxc", "spv")
    )
    assert found[2][:2] == [[0, 0, 1, 64.5], [1, 0, 2.25, 1]]
    np.testing.assert_allclose(found, expected, rtol=1e-5)


def test_a_library_may_hold_bare_payloads_stages_without_any_and_names_of_its_functions():
    source = """external { TraceRay: dyn_array[acceleration_structure], n: storage[u32] }
    [entry(ray_gen)] fn IgnoreHit([builtin(launch_size)] DispatchRaysDimensions: uvec3, [builtin(subgroup_size)] s: u32)
    {
        let m = mat2x3(1);
        TraceRay[non_uniform(DispatchRaysDimensions.x)].Trace(vec3(0), vec3(1), 0, 1, inout m);
        TraceRay[0].Trace(vec3(0), vec3(1), 0, 1, inout n);
        n += s + u32(m[1].z);
    }
    fn Cut(x: f32) -> f32 { if (x > 0) return x; ignore_hit(); }
    [entry(any_hit)] fn A([hit_attribute] w: vec2) { n = u32(Cut(w.x)); }
    [entry(closest_hit)] fn C(inout m: mat2x3)
    { let q = TraceRay[1].Query(m[0], m[1], 0, 1); m[0].x = f32(q.Proceed()); }
    [entry(callable)] fn D() { }
    [entry(comp), workgroup(1)] fn Other() { n = 1; }"""
    shader = shader_for("dxc", source)
    shader.validate()
    shader.validate(model="6.7", flags=("-disable-payload-qualifiers",))


@pytest.mark.parametrize(
    ("source", "subject", "place"),
    [
        ("[entry(intersection)] fn I() { report_hit(1, 0, mat3(1)); }", "hit attribute", "report_hit(1, 0, mat3(1))"),
        (
            "[entry(miss)] fn M(inout x: f32) { x = subgroup_quad_broadcast(x, 0); }",
            "quad",
            "subgroup_quad_broadcast(x, 0)",
        ),
    ],
)
def test_a_limit_is_refused_at_its_place(source, subject, place):
    message, spelling = refusal(source)
    assert message.startswith(f"HLSL has no {subject}")
    assert spelling == place

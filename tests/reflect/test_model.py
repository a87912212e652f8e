import itertools
import json

import jsonschema
import pytest

import shaderlang
from shaderlang.compiler import Driver
from shaderlang.reflect.model import Reflector
from shaderlang.targets import TARGETS, Naming, Settings, Slot
from tests.reflect import hosts
from tests.reflect.hosts import reflect

SPRITE = hosts.ROOT / "samples/game/sprites/sprite.sl"


def by_name(items):
    return {item["name"]: item for item in items}


def has(item, **expected):
    """`...` stands for a key that is absent."""
    assert {key: item.get(key, ...) for key in expected} == expected


def test_every_case_and_sample_fits_the_schema_and_names_no_path():
    for driver, program in hosts.corpus().values():
        text = driver.reflection_text(program, program.entry_points, ["spv"], Settings())
        hosts.validate(json.loads(text, parse_constant=pytest.fail))
        assert str(hosts.ROOT) not in text


def test_the_schema_refuses_a_wrong_reflection():
    data = reflect("struct S { x: f32 }  external { s: uniform[S] }")
    del data["resources"][0]["members"][0]["offset"]
    with pytest.raises(jsonschema.ValidationError):
        hosts.validate(data)


def test_members_nest_with_strides():
    source = """
        struct Inner { m: mat3x2, v: array[array[f32, 2], 3] }
        struct Outer { on: bool, inner: array[Inner, 2] }
        external { u: uniform[Outer], s: storage[Outer, readonly] }
    """
    uniform, storage = reflect(source)["resources"]
    has(uniform, kind="uniform", type="Outer", layout="std140", size=304, set=0, binding=0, used=False, stages=[])
    inner = uniform["members"][1]
    has(inner, offset=16, size=288, array_lengths=[2], array_stride=144)
    has(inner["members"][0], offset=0, columns=3, rows=2, matrix_stride=16)
    has(inner["members"][1], offset=48, array_lengths=[3, 2], array_stride=32, scalar="f32")
    has(storage, layout="std430", size=104, access="readonly")
    has(storage["members"][1]["members"][1], offset=24, array_stride=8)


def test_a_buffer_without_a_struct_describes_itself():
    matrix, counters = reflect("external { m: uniform[mat4], n: storage[dyn_array[atomic[u32]]] }")["resources"]
    has(matrix, type="mat4[f32]", size=64, matrix_stride=16, members=[])
    has(counters, size=0, count=1, array_lengths=[0], array_stride=4, scalar="u32", atomic=True)


@pytest.mark.parametrize(
    ("field", "default"),
    [
        ("f32", ...),
        ("f32 = 0.1", 0.1),
        ("f32 = f32.Max", 3.4028235e38),
        ("vec3 = vec3(f32.Infinity, -f32.Infinity, f32.NaN)", ["inf", "-inf", "nan"]),
        ("bool = true", True),
        ("vec3[i64] = vec3[i64](9007199254740991, 9007199254740992, i64.Min)", [2**53 - 1, str(2**53), str(-(2**63))]),
        ("ptr[Pair] = ptr[Pair](0x100000008)", 2**32 + 8),
        ("mat2 = mat2(1, 2, 3, 4)", [[1, 2], [3, 4]]),
        ("Kind = Kind.B", "B"),
        ("Kind = Kind(9)", 9),
        ("Pair = Pair(b: 5)", {"a": 1, "b": 5}),
        ("array[Pair, 2] = Few().pairs", [{"a": 1, "b": 0}] * 2),
    ],
)
def test_defaults(field, default):
    source = f"""
        enum Kind {{ A, B }}
        struct Pair {{ a: i32 = 1, b: i32 }}
        struct Few {{ n: i32, pairs: array[Pair, 2] }}
        struct S {{ x: {field.replace("()", "(n: 0)")} }}
        external {{ s: storage[S] }}
    """
    has(reflect(source)["resources"][0]["members"][0], default=default)


def test_docs_tags_and_meta():
    data = reflect("""
        /// How it falls off.
        enum Curve {
            /// Straight.
            Linear = 2,
        }
        /// Two
        /// lines.
        [tag("surface")]
        struct Material {
            /// Its "colour", é.
            [tag("t")]
            [meta(min: 0.5, widget: "color", at: vec2(1, 2), curve: Curve.Linear)] tint: vec4, curve: Curve
        }
        [tag("frame")]
        external {
            /// The material.
            [meta(hidden: true)] material: uniform[Material]
        }
        /// Louder.
        [meta(max: 11)] option Volume: i32 = 1;
        /// Shades.
        [entry(frag)] fn Main(
            /// Where.
            uv: vec2
        ) -> vec4 { return material.tint; }
    """)
    [material] = data["resources"]
    has(material, doc="The material.", meta={"hidden": True}, block_tag="frame", tag=...)
    has(material["struct"], name="Material", doc="Two\nlines.", tag="surface")
    tint, curve = material["members"]
    has(tint, doc='Its "colour", é.', tag="t", meta={"min": 0.5, "widget": "color", "at": [1, 2], "curve": "Linear"})
    members = [{"name": "Linear", "value": 2, "doc": "Straight."}]
    has(curve, doc=..., scalar="u32", enum={"name": "Curve", "doc": "How it falls off.", "members": members})
    has(data["options"][0], doc="Louder.", meta={"max": 11})
    [main] = data["entry_points"]
    has(main, doc="Shades.")
    has(main["inputs"][0], doc="Where.", used=False)
    has(main["outputs"][0], doc=...)


def test_options():
    source = """
        enum Curve { Aces, Reinhard }
        interface Brdf { fn Eval(self) -> f32; }
        struct Lambert {}  impl Brdf for Lambert { fn Eval(self) -> f32 { return 1; } }
        struct Ggx {}  impl Brdf for Ggx { fn Eval(self) -> f32 { return 2; } }
        option HasUv: bool = true;
        [values(1, 2, 4), requires(HasUv &&
            true)] option Cascades: u32 = 2;
        option Tonemap: Curve = Curve.Aces;
        option Model: Brdf = Lambert;
        [constant_id(3)] option Samples: u32 = 8;
        [constant_id(4)] option Fixed: u32 = 8;
        option Tint: vec2;
    """
    options = by_name(reflect(source, Cascades="4", Model="Ggx", Fixed="1", Tint="1,0.1")["options"])
    has(options["HasUv"], type="bool", value=True, values=[False, True], requires=...)
    has(options["Cascades"], value=4, default=2, values=[1, 2, 4], requires="HasUv && true")
    has(options["Tonemap"], type="Curve", value="Aces", values=["Aces", "Reinhard"])
    has(options["Model"], type="Brdf", value="Ggx", default="Lambert", values=["Lambert", "Ggx"])
    has(options["Samples"], constant_id=3, values=...)
    has(options["Fixed"], constant_id=..., value=1)
    has(options["Tint"], value=[1, 0.1], default=...)


def test_handles():
    source = """external {
        a: array[depth_sampler_cube_array, 4], b: dyn_array[sampled2D_ms[i32]], c: texture3D[u32, readonly, r32ui],
        d: comparison_state, e: push_constant[vec2], f: vec3,
    }"""
    a, b, c, d, e, f = reflect(source)["resources"]
    has(a, kind="sampler", count=4, members=...)
    has(a["image"], dimension="cube", arrayed=True, depth=True, multisampled=False)
    has(b, kind="sampled", count=0)
    has(b["image"], dimension="2D", multisampled=True, scalar="i32", format=...)
    has(c, kind="texture", access="readonly")
    has(c["image"], dimension="3D", format="r32ui")
    has(d, kind="comparison_state", binding=3, image=...)
    has(e, kind="push_constant", set=None, binding=None, size=8)
    has(f, kind="primitive", components=3)


def test_buffer_arrays_texel_buffers_attachments_and_ray_resources():
    source = """external {
        a: array[storage[vec2, readonly], 4], b: dyn_array[uniform[mat2]], c: texel_buffer[i32],
        [coherent] d: storage_texel_buffer[u32, readwrite, r32ui], [attachment_index(0)] e: input_attachment_ms[f32],
        f: array[acceleration_structure, 2], g: shader_record[vec3], [aliased, binding(9)] h: storage[u32],
    }"""
    a, b, c, d, e, f, g, h = reflect(source)["resources"]
    has(a, kind="storage", type="vec2[f32]", count=4, size=8, access="readonly", array_lengths=..., aliased=...)
    has(b, kind="uniform", count=0, size=32, matrix_stride=16, row_major=...)
    has(c, kind="texel_buffer", access=..., coherent=...)
    has(d, kind="storage_texel_buffer", access="readwrite", coherent=True)
    has(d["image"], dimension="buffer", format="r32ui")
    has(e, kind="input_attachment", attachment_index=0)
    has(e["image"], dimension="attachment", multisampled=True)
    has(f, kind="acceleration_structure", count=2, image=...)
    has(g, kind="shader_record", set=None, binding=None, layout="std430", size=12)
    has(h, aliased=True, binding=9)


def test_mesh_stages_and_what_follows_them():
    task, mesh, frag, comp = reflect("""
        struct Batch { count: u16, meshlets: array[u32, 8] }
        struct Corner { [builtin(position)] position: vec4, uv: vec2 }
        struct Face { [builtin(cull_primitive)] culled: bool, material: u32 }
        [entry(task), workgroup(8)] fn Cull(batch: task_payload[Batch]) { launch_meshes(uvec3(1)); }
        [entry(mesh), workgroup(2), output(lines), max_vertices(6), max_primitives(5), cull(back), depth_test(less)]
        fn Expand(batch: task_payload[Batch], mesh: mesh_output[Corner, Face]) { mesh.SetCounts(0, 0); }
        [entry(frag)] fn Shade([per_vertex] uv: array[vec2, 3], [per_primitive] material: u32) -> vec4
        {
            begin_interlock();
            end_interlock();
            return uv[material].xyxy;
        }
        [entry(comp), workgroup(2, 2), derivatives(quads)] fn Blur() {}
    """)["entry_points"]
    has(task, stage="task", workgroup=[8, 1, 1], task_payload_size=36, specialized_workgroup=...)
    has(mesh, output_primitive="lines", max_vertices=6, max_primitives=5, cull="back", depth_test="less")
    has(mesh, task_payload_size=36, vertex_buffers=...)
    has(mesh["outputs"][0], name="uv", location=0, vertices=6, per_primitive=...)
    has(mesh["outputs"][1], name="material", location=1, vertices=..., per_primitive=True)
    has(mesh["builtins"][1], builtin="cull_primitive", per_primitive=True)
    has(frag, interlock="pixel_ordered")
    has(frag["inputs"][0], type="vec2[f32]", location=0, vertices=3, per_vertex=True, array_lengths=...)
    has(frag["inputs"][1], location=1, per_primitive=True, per_vertex=...)
    has(comp, derivatives="quads", task_payload_size=...)


def test_a_builtin_may_have_the_name_that_spirv_gives_it():
    source = '[entry(frag)] fn Main([builtin("BaryCoordNoPerspKHR")] at: vec3) -> vec3 { return at; }'
    has(reflect(source)["entry_points"][0]["builtins"][0], builtin="BaryCoordNoPerspKHR", components=3)


def test_ray_stages_give_the_greatest_size_of_all_that_they_pass():
    points = reflect("""
        [layout(std140)] struct Small { a: vec3, b: array[f32, 2], c: bool }
        struct Large { first: u8, address: ptr[u32], [offset(512)] frame: mat3, small: Small, last: u8 }
        external { scene: acceleration_structure }
        fn Bounce() { let large: Large; scene.Trace(vec3(0), vec3(1), 0, 1, inout large); }
        [entry(ray_gen)] fn Idle() {}
        [entry(closest_hit)] fn Hit(inout small: Small, [hit_attribute] weights: vec2)
        {
            Bounce();
            call_shader(0, inout small.a);
        }
        [entry(miss)] fn Miss(inout small: Small) {}
        [entry(any_hit)] fn Any([hit_attribute] normal: vec3) {}
        [entry(intersection)] fn Ball() { report_hit(1, 0, vec4(1)); }
        [entry(callable)] fn Light(inout data: array[u16, 3]) {}
    """)["entry_points"]
    assert [{key: size for key, size in each.items() if key.endswith("_size")} for each in points] == [
        {},
        {"payload_size": 8 + 8 + 36 + 24 + 4, "hit_attribute_size": 8, "callable_data_size": 12},
        {"payload_size": 24},
        {"hit_attribute_size": 12},
        {"hit_attribute_size": 16},
        {"callable_data_size": 6},
    ]


STAGES = """
    struct V { [builtin(position), invariant] at: vec4, [interp(no_perspective, centroid)] uv: vec2, id: u32 }
    struct F { [builtin(frag_depth)] depth: f32, color: vec4 }
    external { both: uniform[f32], late: uniform[f32] }
    [entry(frag), early_fragment_tests(false)] fn Frag(v: V) -> F { return F(both * late, v.uv.xyxy); }
    [entry(vert)] fn Vert([builtin(vertex_index)] i: i32) -> V { return V(vec4(both), vec2(0), 0); }
    [entry(comp), workgroup(8, 2)] fn Comp() {}
    [entry(geom), input(lines), output(points), max_vertices(2)]
    fn Geom(ends: array[V, 2], out_: stream[V]) { out_.Emit(ends[0]); }
    [entry(tess_eval), domain(quads)] fn Eval(ends: array[V, 4]) -> V { return ends[0]; }
"""


def test_stages():
    data = reflect(STAGES)
    frag, vert, comp, geom, evaluation = data["entry_points"]
    assert [each["stages"] for each in data["resources"]] == [["vert", "frag"], ["frag"]]
    has(frag, depth_write="replace", early_fragment_tests=False, vertex_buffers=..., workgroup=...)
    has(frag["inputs"][0], name="uv", location=0, used=True, interpolation="no_perspective", sampling="centroid")
    has(frag["inputs"][1], location=1, used=False, interpolation="flat")
    builtins = [(each["builtin"], each["direction"], each["used"]) for each in frag["builtins"]]
    assert builtins == [("frag_coord", "input", False), ("frag_depth", "output", True)]
    has(vert, vertex_buffers=[], cull=..., topology=..., depth_test=..., depth_store=..., front_face=...)
    has(vert["builtins"][1], builtin="position", invariant=True)
    has(comp, workgroup=[8, 2, 1])
    has(geom, input_primitive="lines", output_primitive="points", max_vertices=2, invocations=1)
    has(geom["inputs"][0], vertices=2)
    has(evaluation, domain="quads", spacing="equal", winding="ccw")


def test_pipeline_state():
    vert, frag = reflect("""
        struct Vertex { at: vec3, [format(unorm8x4)] tint: vec4 }
        struct Sprite { model: mat2 }
        struct Targets { [blend(src + dst * (1 - src.a))] color: vec4, id: u32 }
        [cull(back), depth_test(less_equal), depth_store(false)]
        pipeline P(v: Vertex, [per_instance(3)] sprite: Sprite)
        {
            vert { return vec4(sprite.model * v.at.xy, 0, 1); }
            frag -> Targets { return Targets(v.tint, 1); }
        }
    """)["entry_points"]
    has(vert, name="P_vert", cull="back", depth_test="less_or_equal", depth_store=False, topology=...)
    vertices, sprites = vert["vertex_buffers"]
    has(vertices, name="v", type="Vertex", binding=0, stride=16, rate="vertex")
    has(vertices["attributes"][1], name="tint", location=1, offset=12, format="unorm8x4")
    has(sprites, binding=1, stride=16, rate="instance", divisor=3)
    assert [(each["location"], each["offset"]) for each in sprites["attributes"]] == [(2, 0), (3, 8)]
    over = {"op": "add", "src": "one", "dst": "one_minus_src_alpha"}
    has(frag["outputs"][0], blend={"write_mask": "rgba", "color": over, "alpha": over})
    has(frag["outputs"][1], blend=...)


def test_use_is_by_the_chosen_entry_points_and_names_are_by_target():
    program, reflector = hosts.link(STAGES), Reflector()
    vert, [both, late] = program.entry_points[1], program.resources
    reflector.text(program, program.entry_points, {})
    uv = vert.io.outputs[1]
    slots = {both: Slot("both_", 7, {"sampler_slot": 2}), late: Slot("late", None, {})}
    data = hosts.validate(reflector.data(program, [vert], {"glsl": Naming({vert: "main"}, slots, {uv: "v0"})}))
    has(data["entry_points"][0], emitted_name={"glsl": "main"})
    has(data["entry_points"][0]["outputs"][0], emitted_name={"glsl": "v0"})
    has(data["resources"][0], stages=["vert"], emitted_name={"glsl": "both_"}, slot={"glsl": 7})
    has(data["resources"][0], sampler_slot={"glsl": 2})
    has(data["resources"][1], used=False)


def test_a_variant_does_not_depend_on_those_before_it():
    path, driver, reflector = hosts.ROOT / "benchmarks/uber/sl/uber.sl", Driver(), Reflector()
    for values in itertools.product(["false", "true"], repeat=4):
        program = hosts.link(path, dict(zip(["Skinning", "NormalMap", "ClearCoat", "ReceiveShadows"], values)), driver)
        reflector.data(program, program.entry_points, {})["resources"][0].clear()
        assert reflector.text(program, program.entry_points, {}) == Reflector().text(program, program.entry_points, {})


@pytest.mark.parametrize("target", TARGETS)
def test_every_target_names_what_the_host_must_find(target):
    data = hosts.validate(shaderlang.compile_file(SPRITE, target=target, stage="frag").reflection)
    assert all(target in each["emitted_name"] for each in data["entry_points"] + data["resources"])
    assert by_name(data["resources"])["atlas"]["slot"] == {target: 1}


def test_the_schema_and_the_manual_have_every_key_that_a_target_adds():
    source = """
        external { both: sampler2D, image: sampled2D, state: sampler_state, data: storage[dyn_array[f32], readonly] }
        [entry(frag)] fn Main(uv: vec2) -> vec4 { return both.Sample(uv) * image.Sample(state, uv) * f32(data.Size()); }
    """
    reflections = [hosts.validate(shaderlang.compile_source(source, target=each).reflection) for each in TARGETS]
    added = {key for data in reflections for each in data["resources"] for key in each}
    added -= {key for each in reflect(source)["resources"] for key in each}
    assert {"sampler_slot", "sizes_slot", "space", "texture_units"} <= added
    schema = json.loads((hosts.ROOT / "docs/schemas/reflection.schema.json").read_text())
    assert added <= set(schema["$defs"]["resource"]["properties"])
    assert all(f"`{key}`" in (hosts.ROOT / "docs/reflection.md").read_text() for key in added)

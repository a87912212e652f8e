"""A small shader for each stage, builtin and feature, for the tests that run over those tables."""

from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.features import Feature
from shaderlang.ir.stages import STAGES

MAIN = "[entry(comp), workgroup(1)] fn main()"
#: The attributes of an entry point of each stage.
STAGE_HEADS = {
    "vert": "entry(vert)",
    "tess_control": "entry(tess_control), output_vertices(3)",
    "tess_eval": "entry(tess_eval), domain(triangles)",
    "geom": "entry(geom), input(triangles), output(points), max_vertices(1)",
    "frag": "entry(frag)",
    "comp": "entry(comp), workgroup(1)",
    "task": "entry(task), workgroup(1)",
    "mesh": "entry(mesh), workgroup(1), output(lines), max_vertices(2), max_primitives(1)",
    **{name: f"entry({name})" for name, stage in STAGES.items() if stage.is_ray},
}
POINT = "struct S { [builtin(position)] p: vec4 }"


def using_builtin(name, type, stage, is_input):
    """A shader that copies a builtin to or from a buffer."""
    source = f"external {{ kept: storage[{type}] }}\nstruct Port {{ [builtin({name})] value: {type} }}\n"
    source += f"[{STAGE_HEADS[stage]}] fn main"
    if is_input and stage in ("tess_control", "tess_eval", "geom"):
        stream = ", points: stream[vec4]" if stage == "geom" else ""
        return source + f"(ports: array[Port, 3]{stream}) {{ kept = ports[1].value; }}"
    if stage == "mesh" and is_input:
        return POINT + source + "(port: Port, mesh: mesh_output[S]) { kept = port.value; mesh.SetCounts(0, 0); }"
    if stage == "mesh":
        types, array = ("Port", "vertices") if BUILTINS[name].is_per_vertex else ("S, Port", "primitives")
        return (
            POINT + source + f"(mesh: mesh_output[{types}]) {{ mesh.SetCounts(1, 1); mesh.{array}[0].value = kept; }}"
        )
    if is_input:
        return source + "(port: Port) { kept = port.value; }"
    if stage == "geom":
        return source + "(points: stream[Port]) { points.Emit(Port(kept)); }"
    return source + "() -> Port { return Port(kept); }"


def uses_of(builtin):
    """The name of each stage that has a builtin, and whether as an input."""
    uses = [(stage.name, True) for stage in builtin.input_of] + [(stage.name, False) for stage in builtin.output_of]
    return [use for use in uses if use[0] in STAGE_HEADS]


def fragment(value, declarations="", parameters=""):
    return f"{declarations} [entry(frag)] fn F(x: f32, {parameters}) -> vec4 {{ return vec4({value}); }}"


def with_image(type, use, more=""):
    return fragment(f"image{use}", f"external {{ image: {type}, {more} }}")


def writing(type, texel="ivec2(0)"):
    return f"external {{ image: {type} }} {MAIN} {{ image.Write({texel}, vec4(1)); }}"


def computing(body, declarations="", parameters=""):
    return f"{declarations} [entry(comp), workgroup(4)] fn main({parameters}) {{ {body} }}"


def counting(type, statement="n += 1;", marks=""):
    return computing(statement, f"external {{ {marks} n: storage[{type}] }}")


def vertex_input(builtin):
    return f"[entry(vert)] fn V([builtin({builtin})] i: i32) -> vec4 {{ return vec4(f32(i)); }}"


def vertex_output(field, value):
    struct = f"struct S {{ [builtin(position)] p: vec4, {field} }}"
    return f"{struct} [entry(vert)] fn V() -> S {{ return S(vec4(1), {value}); }}"


CONTROL = "[entry(tess_control), output_vertices(1)] fn C(p: array[vec4, 1]) -> vec4 { BODY return p[0]; }"
EVALUATION = "[entry(tess_eval), domain(isolines)] fn E(p: array[vec4, 1]) -> vec4 { return p[0]; }"
GEOMETRY = (
    "[entry(geom), input(points), output(points), max_vertices(1), invocations(N)] fn G(s: stream[S]) { s.Emit(S()); }"
)
QUERY = "let query = scene.Query(vec3(0), vec3(1), 0, 9); while (query.Proceed()) { }"

#: A shader that uses each feature.
USING_FEATURE = {
    Feature.COMPUTE: f"{MAIN} {{ }}",
    Feature.TESSELLATION: CONTROL.replace("BODY", "") + EVALUATION,
    Feature.GEOMETRY: POINT + GEOMETRY.replace("(N)", "(1)"),
    Feature.GEOMETRY_INVOCATIONS: POINT + GEOMETRY.replace("(N)", "(2)"),
    Feature.LONE_TESS_CONTROL: CONTROL.replace("BODY", ""),
    Feature.TESS_CONTROL_WRITES: "external { n: storage[i32] }" + CONTROL.replace("BODY", "n = 1;") + EVALUATION,
    Feature.F16: fragment("f32(h * h) + bitcast[f32](h.xx)", "", "h: f16"),
    Feature.F64: fragment("f32(bitcast[f64](vec2(x)) / 3)"),
    Feature.F64_FUNCTIONS: fragment("f32(sqrt(f64(x)))"),
    Feature.F64_VARYINGS: fragment("f32(d)", "", "d: f64"),
    Feature.F64_ATTRIBUTES: "[entry(vert)] fn V(d: vec4[f64]) -> vec4 { return vec4(d); }",
    Feature.NESTED_ARRAYS: fragment("grid[1][i32(x)]", "external { grid: uniform[array[array[f32, 2], 2]] }"),
    Feature.LOOSE_EXTERNALS: fragment("gain", "external { gain: f32 }"),
    Feature.STORAGE_BUFFERS: fragment("gain", "external { gain: storage[f32, readonly] }"),
    Feature.VERTEX_WRITES: "external { p: storage[vec4] } [entry(vert)] fn V() -> vec4 { p.x = 1; return p; }",
    Feature.STORAGE_IMAGES: with_image("texture2D[f32, readonly, rgba8]", ".Read(ivec2(0))"),
    Feature.FORMATLESS_READ: with_image("texture2D[f32, readonly]", ".Read(ivec2(0))"),
    Feature.FORMATLESS_WRITE: writing("texture2D[f32, writeonly]"),
    Feature.WIDE_READ_WRITE: writing("texture2D[f32, readwrite, rgba16f]"),
    Feature.RARE_FORMATS: writing("texture2D[f32, writeonly, rg8_snorm]"),
    Feature.CUBE_STORAGE_IMAGES: writing("texture_cube[f32, writeonly, rgba8]", "ivec3(0)"),
    Feature.IMAGES_1D: with_image("sampler1D", ".Sample(x)"),
    Feature.ARRAY_IMAGES_1D: with_image("sampler1D_array", ".Sample(x.xx)"),
    Feature.DEPTH_IMAGES_1D: with_image("depth_sampler1D", ".SampleDepthComp(x, x)"),
    Feature.LEVELS_1D: with_image("sampler1D", ".SampleLevel(x, 1)"),
    Feature.CUBE_ARRAYS: with_image("sampler_cube_array", ".Sample(x.xxxx)"),
    Feature.MULTISAMPLED: with_image("sampler2D_ms", ".Fetch(ivec2(0), 1)"),
    Feature.MULTISAMPLED_ARRAYS: with_image("sampler2D_ms_array", ".Fetch(ivec3(image.Size()) - 1, 1)"),
    Feature.MULTISAMPLED_STORAGE: writing("texture2D_ms[f32, writeonly, rgba8]", "ivec2(0), 1"),
    Feature.SPECIALIZED_COUNTS: "[constant_id(0)] option N: u32 = 2;"
    + with_image("array[sampler2D, N]", "[0].Sample(x.xx)"),
    Feature.CAPPED: "[constant_id(0)] option N: u32 = 2; struct S { [capped] a: array[f32, N], b: f32 }"
    + counting("S", "n.b = n.a[0];"),
    Feature.COMPONENTS: fragment("y", "", "[location(1), component(2)] y: f32"),
    Feature.IMAGE_ARRAYS: with_image("array[sampler2D, 2]", "[1].Sample(x.xx)"),
    Feature.IMAGE_INDEX: with_image("array[sampler2D, 2]", "[i32(x)].Sample(x.xx)"),
    Feature.SAMPLER_INDEX: with_image("sampled2D", ".Sample(states[i32(x)], x.xx)", "states: array[sampler_state, 2]"),
    Feature.NON_UNIFORM: with_image("array[sampler2D, 2]", "[non_uniform(i32(x))].Sample(x.xx)"),
    Feature.BINDLESS: with_image("dyn_array[sampler2D]", "[3].Sample(x.xx)"),
    Feature.INTEGER_SAMPLING: with_image("sampler2D[i32]", ".Sample(x.xx)"),
    Feature.GATHER: with_image("sampler2D", ".Gather(x.xx, 1)"),
    Feature.GATHER_OFFSET: with_image("sampler2D", ".Gather(x.xx, 1, offset: ivec2(x.xx))"),
    Feature.LEVEL_COUNT: fragment("f32(image.Levels())", "external { image: sampler2D }"),
    Feature.CUBE_ARRAY_LEVEL: with_image("depth_sampler_cube_array", ".SampleDepthCompLevelZero(x.xxxx, x)"),
    Feature.ARRAY_COMPARE_OFFSET: with_image("depth_sampler2D_array", ".SampleDepthComp(x.xxx, x, offset: ivec2(1))"),
    Feature.DERIVATIVE_CONTROL: fragment("ddxfine(x) + fwidthcoarse(x)"),
    Feature.INTERPOLATE_AT: fragment(
        "interpolate_at_offset(x, vec2(0.25)), interpolate_at_centroid(m[1]), interpolate_at_sample(m[0].y, 1)",
        "",
        "m: mat2",
    ),
    Feature.SUBGROUPS: fragment("subgroup_add(x)"),
    Feature.NO_PERSPECTIVE: fragment("y", "", "[interp(no_perspective)] y: f32"),
    Feature.SAMPLE_INTERPOLATION: fragment("y", "", "[interp(smooth, sample)] y: f32"),
    Feature.DUAL_SOURCE: "struct T { [location(0)] a: vec4, [location(0), blend_index(1)] b: vec4 }"
    "[entry(frag)] fn F() -> T { return T(); }",
    Feature.EARLY_FRAGMENT_TESTS: fragment("x", "[early_fragment_tests]"),
    **{
        BUILTINS[name].feature: vertex_input(name)
        for name in ("base_vertex", "base_instance", "draw_index", "view_index")
    },
    Feature.POINT_SIZE: vertex_output("[builtin(point_size)] s: f32", "2"),
    Feature.CLIP_DISTANCE: vertex_output("[builtin(clip_distance)] d: array[f32, 2]", "array(1.0, 2.0)"),
    Feature.LAYER: POINT.replace("}", ", [builtin(layer)] n: u32 }") + GEOMETRY.replace("(N)", "(1)"),
    **{
        BUILTINS[name].feature: fragment("f32(i)", "", f"[builtin({name})] i: u32")
        for name in ("primitive_index", "sample_index", "sample_mask")
    },
    Feature.POINT_COORD: fragment("p.x", "", "[builtin(point_coord)] p: vec2"),
    Feature.WORKGROUP_COUNT: "let n: uvec3; [entry(comp), workgroup(1)]"
    "fn M([builtin(workgroup_count)] c: uvec3) { n = c; }",
    Feature.EARLY_LAYER: vertex_output("[builtin(layer)] n: i32", "1"),
    Feature.LAYER_INPUT: fragment("f32(i)", "", "[builtin(layer)] i: i32"),
    Feature.CLIP_INPUT: fragment("d[1]", "", "[builtin(clip_distance)] d: array[f32, 2]"),
    Feature.LARGE_CONSTANT_IDS: fragment("Gain", "[constant_id(65536)] option Gain: f32 = 1;"),
    Feature.INFINITE_CONSTANTS: fragment("Far", "[constant_id(0)] option Far: f32 = f32.Infinity;"),
    Feature.DEEP_STRUCTS: fragment(
        "deep.a.a.a.a.a",
        "struct Box[T] { a: T } external { deep: uniform[Box[Box[Box[Box[Box[f32]]]]]] }",
    ),
    Feature.DEEP_CALLS: fragment(
        "F0(x)",
        "".join(f"fn F{n}(x: f32) -> f32 {{ return F{n + 1}(x); }}" for n in range(250))
        + "fn F250(x: f32) -> f32 { return x; }",
    ),
    Feature.INT8: counting("u8"),
    Feature.INT16: counting("i16"),
    Feature.INT64: counting("u64"),
    Feature.INT64_ATOMICS: counting("atomic[u64]", "n.Max(1);"),
    Feature.FLOAT_ATOMICS: counting("atomic[f32]", "n.Add(1);"),
    Feature.POINTERS: counting("ptr[i32]", "n[1] = 2;"),
    Feature.ROW_MAJOR: "struct M { [row_major] m: mat2x3 }" + counting("M", "n.m[1] = n.m * vec2(2);"),
    Feature.SPECIALIZED_SIZES: "[constant_id(0)] option N: u32 = 4; shared row: array[u32, 2 * N];"
    "[entry(comp), workgroup(N)] fn main() { row[1] = row.Size(); }",
    Feature.INPUT_ATTACHMENTS: fragment("a.Read()", "external { [attachment_index(0)] a: input_attachment[f32] }"),
    Feature.TEXEL_BUFFERS: with_image("texel_buffer[f32]", ".Fetch(1)"),
    Feature.BUFFER_ARRAYS: fragment("gains[1]", "external { gains: array[uniform[vec4], 2] }"),
    Feature.BUFFER_INDEX: fragment("gains[i32(x)]", "external { gains: array[uniform[vec4], 2] }"),
    Feature.IMAGE_ATOMICS: computing("n.AtomicAdd(ivec2(0), 1);", "external { n: texture2D[u32, readwrite, r32ui] }"),
    Feature.ALIASED: computing(
        "a = f32(b);", "external { [aliased, binding(0)] a: storage[f32], [aliased, binding(0)] b: storage[i32] }"
    ),
    Feature.COHERENT: counting("i32", marks="[coherent]"),
    Feature.DEPTH_SAMPLING: with_image("depth_sampled2D", ".Sample(state, x.xx)", "state: sampler_state"),
    Feature.GATHER_COMPARE: with_image("depth_sampler2D", ".GatherDepthComp(x.xx, x)"),
    Feature.QUERY_LEVEL: with_image("sampler2D", ".QueryLevel(x.xx).xyxy"),
    Feature.SAMPLE_COUNT: fragment("f32(image.Samples())", "external { image: sampler2D_ms }"),
    Feature.SUBGROUP_SCANS: counting("u32", "n = subgroup_inclusive_max(n) + subgroup_exclusive_or(n);"),
    Feature.SUBGROUP_CLUSTERS: counting("u32", "n = subgroup_clustered_add(n, 4);"),
    Feature.SUBGROUP_QUADS: fragment("subgroup_quad_swap_diagonal(x) + subgroup_quad_broadcast(x, 2)"),
    Feature.SUBGROUP_BARRIER: computing("subgroup_barrier();"),
    Feature.SUBGROUP_INDEX: using_builtin("subgroup_index", "u32", "comp", True),
    Feature.SUBGROUP_MASKS: using_builtin("subgroup_lt_mask", "uvec4", "comp", True),
    Feature.SUBGROUPS_ANYWHERE: "[entry(vert)] fn V(p: vec4) -> vec4 { return subgroup_add(p); }",
    Feature.FENCES: computing("memory_fence(); workgroup_fence();"),
    Feature.COMPUTE_DERIVATIVES: counting("f32", "n = ddx(n);").replace(
        "workgroup(4)", "workgroup(4), derivatives(linear)"
    ),
    Feature.INTERLOCK: "external { n: storage[f32] } [entry(frag), interlock(pixel_ordered)]"
    "fn F() { begin_interlock(); n += 1; end_interlock(); }",
    Feature.CLOCK: counting("uvec2", "n = clock();"),
    Feature.VIEWPORT_INDEX: fragment("f32(i)", "", "[builtin(viewport_index)] i: u32"),
    Feature.CULL_DISTANCE: vertex_output("[builtin(cull_distance)] d: array[f32, 2]", "array(1.0, 2.0)"),
    Feature.HELPER_INVOCATION: fragment("f32(is)", "", "[builtin(helper_invocation)] is: bool"),
    Feature.SAMPLE_POSITION: fragment("p.x", "", "[builtin(sample_position)] p: vec2"),
    Feature.PATCH_VERTICES: EVALUATION.replace("1])", "1], [builtin(patch_vertices)] n: u32)").replace("0]", "n - 1]"),
    Feature.BARYCENTRICS: fragment("w.x", "", "[builtin(barycentrics)] w: vec3"),
    Feature.PER_VERTEX: fragment("corners[2]", "", "[per_vertex] corners: array[f32, 3]"),
    Feature.SHADING_RATE: fragment("f32(i)", "", "[builtin(shading_rate)] i: u32"),
    Feature.STENCIL_REFERENCE: "struct T { a: vec4, [builtin(stencil_reference)] s: u32 }"
    "[entry(frag)] fn F() -> T { return T(); }",
    Feature.MESH: using_builtin("position", "vec4", "mesh", False),
    Feature.RAY_PIPELINE: using_builtin("launch_indices", "uvec3", "ray_gen", True),
    Feature.RAY_QUERY: counting("f32", QUERY + "n = query.Distance();", "scene: acceleration_structure,"),
    Feature.SPIRV: '[spirv("OpReadClockKHR")] fn Now(scope: u32) -> uvec2;' + counting("uvec2", "n = Now(3);"),
    Feature.POSITION_FETCH: counting(
        "vec3", QUERY + "n = query.TriangleVertexPositions()[1];", "scene: acceleration_structure,"
    ),
}

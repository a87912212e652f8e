"""What a module declares, its debug information, its text form, and that its bytes depend on the shader alone."""

import gc
import os
import re
import subprocess
import sys

import pytest

import shaderlang
from shaderlang.targets import ENVIRONMENTS
from shaderlang.targets.spirv import backend
from shaderlang.targets.spirv.instructions import Code
from shaderlang.targets.spirv.spec import Capability
from tests.judges import spirv
from tests.support.cases import CASES, INCLUDE, load_cases
from tests.support.operations import operation_case
from tests.targets.spirv.running import compiled, declared, listing

VALID_CASES = [*load_cases("run"), *load_cases("draw")]
EXTERNALS = """
external
{
    res: storage[vec4], n: uniform[i32], line: sampler1D, row: texture1D[f32, readonly, r32f],
    cubes: sampler_cube_array, faces: texture_cube_array[f32, readonly, r32f], plain: sampler2D,
    pair: texture2D[f32, readonly, rg16f], bare: texture2D, images: array[sampler2D, 2], table: dyn_array[sampler2D],
    stores: array[texture2D[f32, readonly, r32f], 2], halves: storage[f16], fixedHalf: uniform[f16],
    pushedHalf: push_constant[f16], bytes: storage[u8], fixedByte: uniform[i8], pushedByte: push_constant[u8],
    address: uniform[ptr[vec4]], wide: storage[atomic[u64]], real: storage[atomic[f32]], scene: acceleration_structure,
    fixed: array[uniform[vec4], 2], stored: array[storage[vec4], 2], texels: array[texel_buffer[f32], 2],
    storedTexels: array[storage_texel_buffer[f32, readonly, r32f], 2],
    [attachment_index(0)] attachments: array[input_attachment[f32], 2],
}
struct Sized { [builtin(position)] position: vec4, [builtin(point_size)] size: f32 }
"""


def fragment(expression, parameters=""):
    return f"[entry(frag)] fn main({parameters}) -> vec4 {{ return vec4({expression}); }}"


def vertex(parameters, result, value):
    return f"[entry(vert)] fn main({parameters}) -> {result} {{ return {value}; }}"


GEOMETRY = "[entry(geom), input(points), output(points), max_vertices(1)] fn main"
TESSELLATION = "[entry(tess_eval), domain(quads)] fn main()"
INDEXING = dict.fromkeys(ENVIRONMENTS[:2], "SPV_EXT_descriptor_indexing")
HALVES = {"vulkan1.0": "SPV_KHR_16bit_storage"}
BYTES = dict.fromkeys(ENVIRONMENTS[:2], "SPV_KHR_8bit_storage")
QUERY = "let q = scene.Query(res.xyz, res.xyz, 0, 1, flags: ray_flags.{}); res.w = f32(q.Proceed());"
#: An element of each kind of array of resources, and the capability of that kind.
ELEMENTS = {
    "UniformBuffer": ("fixed[{}]", ""),
    "StorageBuffer": ("stored[{}]", ""),
    "UniformTexelBuffer": ("texels[{}].Fetch(0)", "SampledBuffer"),
    "StorageTexelBuffer": ("storedTexels[{}].Read(0)", "ImageBuffer"),
    "InputAttachment": ("attachments[{}].Read()", "InputAttachment"),
}


def always(extensions):
    return dict.fromkeys(ENVIRONMENTS, extensions)


#: Shaders with the capabilities that they take besides `Shader`, and the extension in each environment.
NEEDS = [
    (fragment("plain.Sample(res.xy) + images[1].Fetch(ivec2(0), 0) + ddx(res)"), "", {}),
    (fragment("f32(f16(res.x) * 2)"), "Float16", {}),
    (fragment("f32(f64(res.x) * 2)"), "Float64", {}),
    (fragment("f32(f64(1) / 3)"), "", {}),
    ("[entry(frag)] fn main() { let a = ddxfine(f64(plain.Levels())); let b = subgroup_add(n); }", "", {}),
    (fragment("f32(halves)"), "StorageBuffer16BitAccess", HALVES),
    (fragment("f32(fixedHalf)"), "UniformAndStorageBuffer16BitAccess", HALVES),
    (fragment("f32(pushedHalf)"), "StoragePushConstant16", HALVES),
    (fragment("f32(x)", "x: f16"), "StorageInputOutput16", HALVES),
    (fragment("line.Sample(0)"), "Sampled1D", {}),
    (fragment("row.Read(0)"), "Image1D", {}),
    (fragment("plain.Gather(res.xy, 0, offset: ivec2(res.zw))"), "ImageGatherExtended", {}),
    (
        "external { ms: texture2D_ms_array[f32, readonly, rgba8] }" + fragment("ms.Read(ivec3(0), 0)"),
        "StorageImageMultisample ImageMSArray",
        {},
    ),
    (fragment("cubes.Sample(res)"), "SampledCubeArray", {}),
    (fragment("faces.Read(ivec3(0))"), "ImageCubeArray", {}),
    (fragment("pair.Read(ivec2(0))"), "StorageImageExtendedFormats", {}),
    (fragment("bare.Read(ivec2(0))"), "StorageImageReadWithoutFormat", {}),
    ("[entry(frag)] fn main() { bare.Write(ivec2(0), res); }", "StorageImageWriteWithoutFormat", {}),
    (fragment("f32(plain.Levels())"), "ImageQuery", {}),
    (fragment("ddycoarse(res)"), "DerivativeControl", {}),
    (fragment("interpolate_at_centroid(x)", "x: f32"), "InterpolationFunction", {}),
    (fragment("images[n].Sample(res.xy)"), "SampledImageArrayDynamicIndexing", {}),
    (fragment("stores[n].Read(ivec2(0))"), "StorageImageArrayDynamicIndexing", {}),
    (fragment("table[0].Sample(res.xy)"), "RuntimeDescriptorArray", INDEXING),
    (
        fragment("images[non_uniform(n)].Sample(res.xy)"),
        "ShaderNonUniform SampledImageArrayNonUniformIndexing",
        INDEXING,
    ),
    (
        fragment("stores[non_uniform(n)].Read(ivec2(0))"),
        "ShaderNonUniform StorageImageArrayNonUniformIndexing",
        INDEXING,
    ),
    (fragment("f32(i)", "[builtin(sample_index)] i: i32"), "SampleRateShading", {}),
    (fragment("x", "[interp(smooth, sample)] x: f32"), "SampleRateShading", {}),
    (fragment("f32(i)", "[builtin(layer)] i: i32"), "Geometry", {}),
    (fragment("f32(i)", "[builtin(primitive_index)] i: i32"), "Geometry", {}),
    (fragment("f32(i)", "[builtin(view_index)] i: i32"), "MultiView", {"vulkan1.0": "SPV_KHR_multiview"}),
    (fragment("d[0]", "[builtin(clip_distance)] d: array[f32, 1]"), "ClipDistance", {}),
    (
        vertex("[builtin(draw_index)] i: i32", "vec4", "vec4(f32(i))"),
        "DrawParameters",
        {"vulkan1.0": "SPV_KHR_shader_draw_parameters"},
    ),
    (
        vertex("", "[builtin(layer)] i32", "n"),
        "ShaderLayer",
        dict.fromkeys(ENVIRONMENTS[:2], "SPV_EXT_shader_viewport_index_layer"),
    ),
    (vertex("", "Sized", "Sized()"), "", {}),
    (f"{GEOMETRY}(s: stream[vec4]) {{ s.Emit(res); }}", "Geometry", {}),
    (f"{GEOMETRY}(s: stream[Sized]) {{ s.Emit(Sized()); }}", "Geometry GeometryPointSize", {}),
    (f"{TESSELLATION} -> vec4 {{ return res; }}", "Tessellation", {}),
    (f"{TESSELLATION} -> Sized {{ return Sized(); }}", "Tessellation TessellationPointSize", {}),
    (fragment("f32(bytes)"), "StorageBuffer8BitAccess", BYTES),
    ("[entry(frag)] fn main() { bytes = 200; }", "Int8 StorageBuffer8BitAccess", BYTES),
    (fragment("f32(fixedByte)"), "UniformAndStorageBuffer8BitAccess", BYTES),
    (fragment("f32(pushedByte)"), "StoragePushConstant8", BYTES),
    (fragment("f32(u8(n) * 3)"), "Int8", {}),
    (fragment("f32(i16(n) * 3)"), "Int16", {}),
    (fragment("f32(wide.Add(1))"), "Int64 Int64Atomics", {}),
    (fragment("real.Add(1)"), "AtomicFloat32AddEXT", always("SPV_EXT_shader_atomic_float_add")),
    (fragment("real.Exchange(1)"), "", {}),
    (
        fragment("address[n]"),
        "PhysicalStorageBufferAddresses",
        dict.fromkeys(ENVIRONMENTS[:2], "SPV_KHR_physical_storage_buffer"),
    ),
    *[
        (fragment(use.format("n")), f"{own} {kind}ArrayDynamicIndexing", INDEXING if own else {})
        for kind, (use, own) in ELEMENTS.items()
    ],
    *[
        (fragment(use.format("non_uniform(n)")), f"{own} ShaderNonUniform {kind}ArrayNonUniformIndexing", INDEXING)
        for kind, (use, own) in ELEMENTS.items()
    ],
    (fragment("d[0]", "[builtin(cull_distance)] d: array[f32, 1]"), "CullDistance", {}),
    (fragment("f32(i)", "[builtin(viewport_index)] i: i32"), "MultiViewport", {}),
    (
        vertex("", "[builtin(viewport_index)] i32", "n"),
        "ShaderViewportIndex",
        dict.fromkeys(ENVIRONMENTS[:2], "SPV_EXT_shader_viewport_index_layer"),
    ),
    (
        fragment("f32(i)", "[builtin(shading_rate)] i: i32"),
        "FragmentShadingRateKHR",
        always("SPV_KHR_fragment_shading_rate"),
    ),
    (
        fragment("w.x", "[builtin(barycentrics)] w: vec3"),
        "FragmentBarycentricKHR",
        always("SPV_KHR_fragment_shader_barycentric"),
    ),
    (
        "[entry(frag)] fn main() -> [builtin(stencil_reference)] i32 { return n; }",
        "StencilExportEXT",
        always("SPV_EXT_shader_stencil_export"),
    ),
    (fragment("f32(clock().x)"), "ShaderClockKHR", always("SPV_KHR_shader_clock")),
    *[
        (
            f"[entry(frag), interlock({unit.lower()}_ordered)] fn main() {{ begin_interlock(); end_interlock(); }}",
            f"FragmentShader{unit}InterlockEXT",
            always("SPV_EXT_fragment_shader_interlock"),
        )
        for unit in ("Pixel", "Sample")
    ],
    *[
        (
            f"[entry(comp), workgroup(2, 2), derivatives({grouping.lower()})] fn main() {{ res = ddx(res); }}",
            f"ComputeDerivativeGroup{grouping}KHR",
            always("SPV_KHR_compute_shader_derivatives"),
        )
        for grouping in ("Quads", "Linear")
    ],
    (
        f"[entry(frag)] fn main() {{ {QUERY.format('SkipAABBs')} }}",
        "RayQueryKHR RayTraversalPrimitiveCullingKHR",
        always("SPV_KHR_ray_query"),
    ),
    (
        f"[entry(frag)] fn main() {{ {QUERY.format('Opaque')} res.xyz = q.TriangleVertexPositions()[0]; }}",
        "RayQueryKHR RayQueryPositionFetchKHR",
        always("SPV_KHR_ray_query SPV_KHR_ray_tracing_position_fetch"),
    ),
    ("[entry(task), workgroup(1)] fn main() { }", "MeshShadingEXT", always("SPV_EXT_mesh_shader")),
    (
        "[entry(any_hit)] fn main([builtin(hit_triangle_vertex_positions)] p: array[vec3, 3]) { res.xyz = p[0]; }",
        "RayTracingKHR RayTracingPositionFetchKHR",
        always("SPV_KHR_ray_tracing SPV_KHR_ray_tracing_position_fetch"),
    ),
    (fragment("subgroup_shuffle_up(res, 1)"), "GroupNonUniformShuffleRelative", {}),
    (fragment("subgroup_clustered_add(res, 2)"), "GroupNonUniformClustered", {}),
    (fragment("subgroup_quad_swap_vertical(res)"), "GroupNonUniformQuad", {}),
    (fragment("f32(subgroup_elect())"), "GroupNonUniform", {}),
    (fragment("f32(subgroup_any(n > 0))"), "GroupNonUniformVote", {}),
    (fragment("subgroup_max(res)"), "GroupNonUniformArithmetic", {}),
    (fragment("subgroup_broadcast(res, 1)"), "GroupNonUniformBallot", {}),
    (fragment("subgroup_shuffle(res, n)"), "GroupNonUniformShuffle", {}),
]


def assert_reassembles(source, environment="vulkan1.1", **arguments):
    code = compiled(source, environment, **arguments)
    text = shaderlang.compile_source(
        source, target="spv-asm", target_env=environment, include=INCLUDE, **arguments
    ).code
    again = spirv.assemble(text, environment)
    # The third word names the tool.
    assert (again[:8], again[12:]) == (code[:8], code[12:])
    return text


@pytest.mark.parametrize(("shader", "capabilities", "extensions"), NEEDS, ids=[each[1] or "none" for each in NEEDS])
def test_declares_just_what_it_uses(shader, capabilities, extensions):
    for environment in ENVIRONMENTS:
        if "GroupNonUniform" in capabilities and environment == "vulkan1.0":
            with pytest.raises(shaderlang.CompileError, match="has no subgroups") as caught:
                compiled(EXTERNALS + shader, environment)
            (error,) = caught.value.diagnostics
            assert (error.line, error.column) == (EXTERNALS.count("\n") + 1, shader.index("subgroup_") + 1)
            continue
        if re.search("MeshShading|RayTracing", capabilities) and environment in ENVIRONMENTS[:2]:
            with pytest.raises(shaderlang.CompileError, match=r"has no (meshes|ray stages)(?s:.*)vulkan1\.2"):
                compiled(EXTERNALS + shader, environment)
            continue
        text = assert_reassembles(EXTERNALS + shader, environment)
        names = capabilities
        if environment in extensions:
            names = re.sub("ShaderLayer|ShaderViewportIndex", "ShaderViewportIndexLayerEXT", names)
        if environment == "vulkan1.0":
            # There a storage buffer is a kind of uniform buffer.
            names = re.sub(r"\bStorageBuffer(\d+)", r"UniformAndStorageBuffer\1", names)
        assert declared(text, "Capability") == {"Shader", *names.split()}
        assert declared(text, "Extension") == set(extensions.get(environment, "").split())


def test_every_capability_has_a_shader_above():
    # The last is tested with `discard`.
    tested = {"Shader", "ShaderViewportIndexLayerEXT", "DemoteToHelperInvocation"}
    tested |= {name for _, names, _ in NEEDS for name in names.split()}
    assert tested == {name for name in vars(Capability) if not name.startswith("_")}


@pytest.mark.parametrize("case", VALID_CASES, ids=lambda case: case.name)
def test_the_text_of_a_case_reassembles_to_the_same_words(case):
    is_late = re.search(r"entry\(mesh\)|acceleration_structure", case.source)
    assert_reassembles(
        case.source, "vulkan1.2" if is_late else "vulkan1.1", options=case.options, debug=len(case.name) % 2 == 0
    )


@pytest.mark.parametrize("name", ["intrinsics", "conversions-f64", "not-numbers-f16"])
def test_the_text_of_operations_reassembles(name):
    assert_reassembles(operation_case(name).source)


def test_the_text_of_images_and_odd_constants_reassembles():
    constants = "{0}.Max, {0}.Min, {0}.MinPositive, {0}.MinPositive / 8, {0}.NaN, -{0}.Infinity, -{0}(0), {0}(0.1)"
    source = f"""
    struct All {{ a: array[f16, 8], b: array[f32, 8], c: array[f64, 8], d: ivec2, e: u32, color: vec4 }}
    external {{ res: storage[All], image: sampler2D, depth: depth_sampler2D, many: sampler2D_ms }}
    external {{ count: storage[atomic[i32]] }}
    [entry(frag)] fn main(p: vec2)
    {{
        let color = image.SampleBias(p, 1, offset: ivec2(1)) + image.SampleGrad(p, p, p);
        color += image.Gather(p, 1, offset: ivec2(2)) + depth.SampleDepthComp(p, 1, offset: ivec2(1));
        color += many.Fetch(ivec2(p), 1) + depth.SampleDepthCompLevelZero(p, 1);
        switch (count.Add(1)) {{ case -1, i32.Min: {{ discard; }} default: {{ }} }}
        res = All({", ".join(f"array({constants.format(each)})" for each in ("f16", "f32", "f64"))},
            ivec2(i32.Min, -1), u32.Max, color);
    }}"""
    assert_reassembles(source)


DEBUGGED = """// "quoted", back\\slash, é
struct Light { color: vec3 }
external { light: uniform[Light] }
fn Dim(color: vec3) -> vec3
{
    let dimmed = color * 0.5;
    return dimmed;
}
[entry(frag)] fn main(uv: vec2) -> vec4
{
    debug_print("at {}, 100% {} {} {}", uv, -1, 2u, uv.x > 0);
    return vec4(Dim(light.color), uv.x);
}
"""


@pytest.mark.parametrize("environment", ENVIRONMENTS)
def test_debug_information_has_names_lines_and_the_source(environment):
    text = assert_reassembles(DEBUGGED, environment, debug=True, name="lit.sl")
    assert {"Light", "light", "Dim", "color", "dimmed", "main", "uv"} <= set(re.findall(r'OpName %\d+ "(\w+)"', text))
    assert re.search(r'OpMemberName %\d+ 0 "color"', text)
    file = re.search(r'(%\d+) = OpString "lit.sl"', text)[1]
    assert re.search(rf"OpLine {file} 6 \d+\n.* OpVectorTimesScalar", text)
    assert DEBUGGED.encode() in compiled(DEBUGGED, environment, debug=True)
    assert 'OpString "at %v2f, 100%% %d %u %u"' in text
    assert declared(text, "Extension") == (set() if environment == "vulkan1.3" else {"SPV_KHR_non_semantic_info"})


def test_without_debug_information_there_is_none():
    assert not re.search(r"OpName|OpLine|OpString|OpSource|NonSemantic", listing(DEBUGGED))


def test_the_arguments_of_a_dropped_print_still_run():
    source = 'external { n: storage[atomic[u32]] } [entry(frag)] fn main() { debug_print("{}", n.Add(1)); }'
    assert "OpAtomicIAdd" in listing(source)


def test_a_long_source_is_continued():
    source = f"// {'🙂' * 130_000}\n{DEBUGGED}"
    text = assert_reassembles(source, debug=True)
    assert (text.count("DebugSourceContinued"), text.count("🙂")) == (2, 130_000)


def test_the_code_of_earlier_variants_does_not_pile_up(monkeypatch, tmp_path):
    def count():
        gc.collect()
        return sum(type(each) is Code for each in gc.get_objects())

    monkeypatch.setattr(backend, "_MOST_KEPT_FUNCTIONS", 4)
    path = tmp_path / "miss.sl"
    path.write_text("option N: i32 = 0; fn Get() -> i32 { return N; } [entry(miss)] fn M(inout n: i32) { n = Get(); }")
    compiler, before = shaderlang.Compiler(), count()
    codes = [compiler.compile_file(path, options={"N": n}).code for n in range(20)]
    assert 0 < count() - before <= 6
    assert codes == [shaderlang.compile_file(path, options={"N": n}).code for n in range(20)]


HASHER = """
import hashlib, pathlib, sys, shaderlang
for path in sys.argv[1:]:
    print(hashlib.sha1(shaderlang.compile_file(path, debug=True).code).hexdigest())
"""


def test_the_bytes_do_not_depend_on_the_hash_seed():
    paths = [case.path for case in VALID_CASES if not case.options and "2000" not in case.name]
    command = [sys.executable, "-c", HASHER, *paths]
    first, second = (subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12")
    assert first == second
    assert len(set(first.split())) == len(paths)


@pytest.mark.parametrize("debug", [False, True])
def test_the_bytes_do_not_depend_on_earlier_compiles(debug):
    path = CASES.parent.parent / "benchmarks/uber/sl/uber.sl"
    flags = re.findall(r"option (\w+): bool", path.read_text())
    variants = [{flag: bool(bits >> i & 1) for i, flag in enumerate(flags)} for bits in (0, 0xFF, 0xA5, 0x5A)]
    jobs = [(path, options) for options in variants] + [(case.path, case.options) for case in VALID_CASES[-20:]]
    forwards, backwards = shaderlang.Compiler(), shaderlang.Compiler()
    first = [forwards.compile_file(path, options=options, debug=debug).code for path, options in jobs]
    second = [backwards.compile_file(path, options=options, debug=debug).code for path, options in jobs[::-1]]
    assert first == second[::-1]
    assert len(set(first)) == len(jobs)

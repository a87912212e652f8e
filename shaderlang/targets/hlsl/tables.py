"""What HLSL lacks, and what it calls things."""

from shaderlang.ir import operations as ops
from shaderlang.ir import stages
from shaderlang.ir.build import NOWHERE
from shaderlang.ir.features import Feature
from shaderlang.ir.host_layout import Rules
from shaderlang.ir.types import BOOL, F16, F32, F64, I16, I32, I64, U16, U32, U64, Field, Struct, vector
from shaderlang.passes.polyfill import BALLOT_QUERIES, MASKS
from shaderlang.targets.hlsl.compilers import MACRO
from shaderlang.targets.text.namer import reserved
from shaderlang.targets.text.syntax import ScalarSpelling, same_names

HAS = (
    Feature.COMPUTE,
    Feature.TESSELLATION,
    Feature.GEOMETRY,
    Feature.GEOMETRY_INVOCATIONS,
    Feature.F16,
    Feature.F64,
    Feature.NESTED_ARRAYS,
    Feature.STORAGE_BUFFERS,
    Feature.VERTEX_WRITES,
    Feature.STORAGE_IMAGES,
    Feature.FORMATLESS_READ,
    Feature.FORMATLESS_WRITE,
    Feature.WIDE_READ_WRITE,
    Feature.RARE_FORMATS,
    Feature.IMAGES_1D,
    Feature.ARRAY_IMAGES_1D,
    Feature.DEPTH_IMAGES_1D,
    Feature.LEVELS_1D,
    Feature.CUBE_ARRAYS,
    Feature.MULTISAMPLED,
    Feature.MULTISAMPLED_ARRAYS,
    Feature.IMAGE_ARRAYS,
    Feature.IMAGE_INDEX,
    Feature.SAMPLER_INDEX,
    Feature.NON_UNIFORM,
    Feature.BINDLESS,
    Feature.GATHER,
    Feature.GATHER_OFFSET,
    Feature.LEVEL_COUNT,
    Feature.CUBE_ARRAY_LEVEL,
    Feature.ARRAY_COMPARE_OFFSET,
    Feature.DERIVATIVE_CONTROL,
    Feature.INTERPOLATE_AT,
    Feature.SUBGROUPS,
    Feature.NO_PERSPECTIVE,
    Feature.SAMPLE_INTERPOLATION,
    Feature.DUAL_SOURCE,
    Feature.EARLY_FRAGMENT_TESTS,
    Feature.VIEW_INDEX,
    Feature.CLIP_DISTANCE,
    Feature.LAYER,
    Feature.PRIMITIVE_INDEX,
    Feature.SAMPLE_INDEX,
    Feature.SAMPLE_MASK,
    Feature.EARLY_LAYER,
    Feature.LAYER_INPUT,
    Feature.CLIP_INPUT,
    Feature.LARGE_CONSTANT_IDS,
    Feature.INFINITE_CONSTANTS,
    Feature.DEEP_STRUCTS,
    Feature.DEEP_CALLS,
    Feature.SUBGROUPS_ANYWHERE,
    Feature.INT16,
    Feature.INT64,
    Feature.INT64_ATOMICS,
    Feature.FLOAT_ATOMICS,
    Feature.ROW_MAJOR,
    Feature.SPECIALIZED_SIZES,
    Feature.TEXEL_BUFFERS,
    Feature.BUFFER_ARRAYS,
    Feature.BUFFER_INDEX,
    Feature.IMAGE_ATOMICS,
    Feature.ALIASED,
    Feature.COHERENT,
    Feature.DEPTH_SAMPLING,
    Feature.GATHER_COMPARE,
    Feature.QUERY_LEVEL,
    Feature.SAMPLE_COUNT,
    Feature.SUBGROUP_SCANS,
    Feature.SUBGROUP_CLUSTERS,
    Feature.SUBGROUP_QUADS,
    Feature.SUBGROUP_MASKS,
    Feature.FENCES,
    Feature.COMPUTE_DERIVATIVES,
    Feature.INTERLOCK,
    Feature.VIEWPORT_INDEX,
    Feature.CULL_DISTANCE,
    Feature.HELPER_INVOCATION,
    Feature.SAMPLE_POSITION,
    Feature.PATCH_VERTICES,
    Feature.BARYCENTRICS,
    Feature.PER_VERTEX,
    Feature.SHADING_RATE,
    Feature.STENCIL_REFERENCE,
    Feature.MESH,
    Feature.RAY_PIPELINE,
    Feature.RAY_QUERY,
)
LACKS = (
    Feature.LONE_TESS_CONTROL,
    Feature.TESS_CONTROL_WRITES,
    Feature.F64_FUNCTIONS,
    Feature.F64_VARYINGS,
    Feature.F64_ATTRIBUTES,
    Feature.LOOSE_EXTERNALS,
    Feature.MULTISAMPLED_STORAGE,
    Feature.SPECIALIZED_COUNTS,
    Feature.CAPPED,
    Feature.COMPONENTS,
    Feature.CUBE_STORAGE_IMAGES,
    Feature.INTEGER_SAMPLING,
    Feature.BASE_VERTEX,
    Feature.BASE_INSTANCE,
    Feature.DRAW_INDEX,
    Feature.POINT_SIZE,
    Feature.POINT_COORD,
    Feature.WORKGROUP_COUNT,
    Feature.INT8,
    Feature.POINTERS,
    Feature.INPUT_ATTACHMENTS,
    Feature.SUBGROUP_BARRIER,
    Feature.SUBGROUP_INDEX,
    Feature.CLOCK,
    Feature.POSITION_FETCH,
    Feature.SPIRV,
)
POLYFILLED = (
    "isnan",
    "isinf",
    *"asinh acosh atanh inverse nmin nmax nclamp ldexp extract_bits insert_bits".split(),
    *[f"{verb}_{format}" for verb in ("pack", "unpack") for format in "unorm4x8 snorm4x8 unorm2x16 snorm2x16".split()],
    *BALLOT_QUERIES,
    *MASKS,
    *[f"subgroup_{name}" for name in "all_equal inclusive_mul shuffle_xor shuffle_up shuffle_down".split()],
)
#: For signed integers these have polyfills, as compilers disagree on their results' types.
UNSIGNED_ONLY = ("count_ones", "reverse_bits", "first_leading_bit", "first_trailing_bit")

SCALARS = {
    BOOL: ScalarSpelling("bool"),
    I32: ScalarSpelling("int"),
    U32: ScalarSpelling("uint", "u"),
    I16: ScalarSpelling("int16_t"),
    U16: ScalarSpelling("uint16_t"),
    I64: ScalarSpelling("int64_t", "ll"),
    U64: ScalarSpelling("uint64_t", "ull"),
    F16: ScalarSpelling("float16_t", "h"),
    F32: ScalarSpelling("float", "f"),
    F64: ScalarSpelling("double", "L"),
}
#: A library names the stage of each of its entry points.
LIBRARY_STAGES = {
    stages.RAY_GEN: "raygeneration",
    stages.CLOSEST_HIT: "closesthit",
    stages.ANY_HIT: "anyhit",
    stages.MISS: "miss",
    stages.INTERSECTION: "intersection",
    stages.CALLABLE: "callable",
}
#: The compiler's profile names the others.
STAGES = (*stages.VERTEX_DRAW, *stages.MESH_DRAW, stages.COMPUTE, *LIBRARY_STAGES)

CBUFFER = Rules(rounds_aggregates=True, packs_registers=True)
_RAY_FIELDS = {"Origin": vector(F32, 3), "TMin": F32, "Direction": vector(F32, 3), "TMax": F32}
RAY_DESC = Struct("RayDesc", [Field(*each, index, NOWHERE) for index, each in enumerate(_RAY_FIELDS.items())], NOWHERE)

#: What a ray query's `Committed` and `Candidate` methods end in, where that is not SL's word.
_HIT_WORDS = {
    "Distance": "RayT",
    "InstanceCustomIndex": "InstanceID",
    "RecordOffset": "InstanceContributionToHitGroupIndex",
    "Barycentrics": "TriangleBarycentrics",
    "IsFrontFace": "TriangleFrontFace",
    "ObjectToWorld": "ObjectToWorld4x3",
    "WorldToObject": "WorldToObject4x3",
}
_RAY_QUERY = {
    **{
        each.word: f"{{0}}.{'Candidate' if is_candidate else 'Committed'}{_HIT_WORDS.get(word, word)}()"
        for each, (word, is_candidate) in ops.HIT_QUERIES.items()
        if Feature.POSITION_FETCH not in each.features
    },
    "Start": "{0}.TraceRayInline({1}, {3}, {4}, {2})",
    "Proceed": "{0}.Proceed()",
    "Terminate": "{0}.Abort()",
    "ConfirmHit": "{0}.CommitNonOpaqueTriangleHit()",
    "GenerateHit": "{0}.CommitProceduralPrimitiveHit({1})",
    "HasHit": "({0}.CommittedStatus() != COMMITTED_NOTHING)",
    "IsTriangle": "({0}.CommittedStatus() == COMMITTED_TRIANGLE_HIT)",
    "CandidateIsTriangle": "({0}.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE)",
    "CandidateIsOpaque": "(!{0}.CandidateProceduralPrimitiveNonOpaque())",
    "CandidateDistance": "{0}.CandidateTriangleRayT()",
    "TMin": "{0}.RayTMin()",
    "Flags": "{0}.RayFlags()",
    "WorldRayOrigin": "{0}.WorldRayOrigin()",
    "WorldRayDirection": "{0}.WorldRayDirection()",
}

#: By the word in `[unroll]`.
UNROLL_HINTS = {"always": "[unroll]", "hint": "[unroll]", "never": "[loop]"}

INTRINSICS = {
    **same_names(
        "sin cos tan asin acos atan sinh cosh tanh exp exp2 log log2 sqrt rsqrt floor ceil trunc round "
        "saturate pow atan2 abs min max clamp lerp step smoothstep length distance dot cross "
        "normalize reflect refract faceforward transpose determinant all any ddx ddy fwidth"
    ),
    "deg2rad": "radians",
    "rad2deg": "degrees",
    "fract": "frac",
    "roundeven": "round",
    "fma": "mad",
    "sign": "{T}(sign({0}))",
    # HLSL sees the columns of a matrix as its rows.
    "product": "mul({1}, {0})",
    "count_ones": "countbits",
    "reverse_bits": "reversebits",
    "first_leading_bit": "firstbithigh",
    "first_trailing_bit": "firstbitlow",
    "pack_half2x16": "(f32tof16({0:p}.x) | f32tof16({0:p}.y) << 16)",
    "unpack_half2x16": "f16tof32(uint2({0:u} & 0xFFFFu, {0:u} >> 16))",
    "unpack_double2x32": "asuint",
    "pack_double2x32": "asdouble({0:p}.x, {0:p}.y)",
    **{name + suffix: f"{name}_{suffix}" for name in ("ddx", "ddy") for suffix in ("coarse", "fine")},
    **{f"fwidth{suffix}": f"(abs(ddx_{suffix}({{0}})) + abs(ddy_{suffix}({{0}})))" for suffix in ("coarse", "fine")},
    "interpolate_at_centroid": "EvaluateAttributeCentroid",
    "interpolate_at_sample": "EvaluateAttributeAtSample",
    "interpolate_at_offset": "EvaluateAttributeSnapped({0}, int2(floor({1:u} * 16.0f)))",
    "subgroup_add": "WaveActiveSum",
    "subgroup_mul": "WaveActiveProduct",
    "subgroup_min": "WaveActiveMin",
    "subgroup_max": "WaveActiveMax",
    "subgroup_inclusive_add": "(WavePrefixSum({0}) + {0:u})",
    "subgroup_exclusive_add": "WavePrefixSum",
    "subgroup_all": "WaveActiveAllTrue",
    "subgroup_any": "WaveActiveAnyTrue",
    "subgroup_ballot": "WaveActiveBallot",
    "subgroup_elect": "WaveIsFirstLane",
    "subgroup_broadcast": "WaveReadLaneAt",
    "subgroup_shuffle": "WaveReadLaneAt",
    "subgroup_broadcast_first": "WaveReadLaneFirst",
    "subgroup_exclusive_mul": "WavePrefixProduct",
    **{f"subgroup_{word.lower()}": f"WaveActiveBit{word}" for word in ("And", "Or", "Xor")},
    "subgroup_quad_broadcast": "QuadReadLaneAt",
    "subgroup_quad_swap_horizontal": "QuadReadAcrossX",
    "subgroup_quad_swap_vertical": "QuadReadAcrossY",
    "subgroup_quad_swap_diagonal": "QuadReadAcrossDiagonal",
    "subgroup_size": "WaveGetLaneCount",
    "subgroup_invocation_index": "WaveGetLaneIndex",
    "memory_fence": "DeviceMemoryBarrier",
    "workgroup_fence": "AllMemoryBarrier",
    "workgroup_barrier": "GroupMemoryBarrierWithGroupSync",
    "storage_barrier": "DeviceMemoryBarrierWithGroupSync",
    "non_uniform": "NonUniformResourceIndex",
    **{f"atomic.{name}": f"Interlocked{name}" for name in "Add Min Max And Or Xor Exchange CompareExchange".split()},
    "atomic.Store": "{0} = {1}",
    "stream.Emit": "{0}.Append({1})",
    "stream.EndPrimitive": "{0}.RestartStrip()",
    "at_vertex": "GetAttributeAtVertex",
    "sample_offset": "GetRenderTargetSamplePosition",
    "set_counts": "SetMeshOutputCounts",
    "launch_meshes": "DispatchMesh({0:p}.x, {0:p}.y, {0:p}.z, {1})",
    "ignore_hit": "IgnoreHit",
    "accept_hit_and_end": "AcceptHitAndEndSearch",
    "report_hit": "ReportHit",
    "call_shader": "CallShader",
    "acceleration_structure.Trace": "TraceRay({0}, {3}, {4}, {5}, {6}, {7}, {1}, {2})",
    **{f"ray_query.{word}": spelling for word, spelling in _RAY_QUERY.items()},
}
STATEMENTS: dict[str, list[str]] = {
    "device_fence": [f"if ({MACRO}) DeviceMemoryBarrier();"],
    "group_fence": [f"if ({MACRO}) GroupMemoryBarrier();"],
    # A rasterizer-ordered resource needs no more than its declaration.
    "begin_interlock": [],
    "end_interlock": [],
    "clip": ["clip(-1.0f);"],
    "buffer.Bytes": [
        "{0}.GetDimensions({1});",
        "#ifdef GL_GOOGLE_include_directive // glslang, which counts words",
        "{1} *= 4u;",
        "#endif",
    ],
}

SEMANTICS = {
    "vertex_index": "SV_VertexID",
    "instance_index": "SV_InstanceID",
    "position": "SV_Position",
    "frag_coord": "SV_Position",
    "clip_distance": "SV_ClipDistance",
    "cull_distance": "SV_CullDistance",
    "viewport_index": "SV_ViewportArrayIndex",
    "primitive_shading_rate": "SV_ShadingRate",
    "shading_rate": "SV_ShadingRate",
    "cull_primitive": "SV_CullPrimitive",
    "barycentrics": "SV_Barycentrics",
    "stencil_reference": "SV_StencilRef",
    "layer": "SV_RenderTargetArrayIndex",
    "view_index": "SV_ViewID",
    "primitive_index": "SV_PrimitiveID",
    "invocation_index": "SV_OutputControlPointID",
    "tess_level_outer": "SV_TessFactor",
    "tess_level_inner": "SV_InsideTessFactor",
    "tess_coord": "SV_DomainLocation",
    "front_facing": "SV_IsFrontFace",
    "sample_index": "SV_SampleIndex",
    "sample_mask": "SV_Coverage",
    "frag_depth": "SV_Depth",
    "global_invocation_indices": "SV_DispatchThreadID",
    "local_invocation_indices": "SV_GroupThreadID",
    "local_invocation_index": "SV_GroupIndex",
    "workgroup_indices": "SV_GroupID",
}
#: Builtins that are functions there.
QUERIES = {
    "subgroup_size": "WaveGetLaneCount",
    "subgroup_invocation_index": "WaveGetLaneIndex",
    "helper_invocation": "IsHelperLane",
}
#: Those of a ray stage, which has no semantics.
RAY_QUERIES = QUERIES | {
    "launch_indices": "DispatchRaysIndex",
    "launch_size": "DispatchRaysDimensions",
    "world_ray_origin": "WorldRayOrigin",
    "world_ray_direction": "WorldRayDirection",
    "ray_tmin": "RayTMin",
    "ray_tmax": "RayTCurrent",
    "incoming_ray_flags": "RayFlags",
    "object_ray_origin": "ObjectRayOrigin",
    "object_ray_direction": "ObjectRayDirection",
    "object_to_world": "ObjectToWorld4x3",
    "world_to_object": "WorldToObject4x3",
    "instance_index": "InstanceIndex",
    "instance_custom_index": "InstanceID",
    "geometry_index": "GeometryIndex",
    "primitive_index": "PrimitiveIndex",
    "hit_distance": "RayTCurrent",
    "hit_kind": "HitKind",
}
#: Those that `derive_builtins` works out.
DERIVED = ("patch_vertices", "sample_position")
DEPTH_SEMANTICS = {"greater": "SV_DepthGreaterEqual", "less": "SV_DepthLessEqual"}
#: The word for each domain, and how many outer and inner levels it has.
DOMAINS = {"triangles": ("tri", 3, 1), "quads": ("quad", 4, 2), "isolines": ("isoline", 2, 0)}
PARTITIONINGS = {"equal": "integer"}
PRIMITIVES = {
    "points": "point",
    "lines": "line",
    "lines_adjacency": "lineadj",
    "triangles": "triangle",
    "triangles_adjacency": "triangleadj",
}
MESH_TOPOLOGIES = {"lines": "line", "triangles": "triangle"}
STREAMS = {"points": "PointStream", "line_strip": "LineStream", "triangle_strip": "TriangleStream"}

#: The operations that a pass rewrites, or that the printer has code for.
WITH_CODE = (
    "bitcast diagonal resize select array.Size atomic.Load atomic.Sub "
    "image.SampleLevel image.Sample image.SampleBias image.SampleGrad image.Gather "
    "image.SampleDepthCompLevelZero image.SampleDepthComp image.Fetch image.Read image.Write image.Size "
    "image.Levels image.Samples image.GatherDepthComp image.QueryLevel acceleration_structure.Query "
    "mesh.SetCounts mesh.SetVertex mesh.SetPrimitive mesh.SetIndices"
).split() + [each.name for each in (*ops.IMAGE_ATOMICS, *ops.REDUCTIONS)]

#: Names of later shader models. A user's name gives way to them only in a file that needs such a model.
LATER_NAMES = (
    *RAY_QUERIES.values(),
    *"AcceptHitAndEndSearch CallShader DispatchMesh GetAttributeAtVertex GetRenderTargetSamplePosition".split(),
    *"BuiltInTriangleIntersectionAttributes IgnoreHit ReportHit SetMeshOutputCounts TraceRay".split(),
)

RESERVED = reserved(
    keywords="""
    AppendStructuredBuffer Asm asm asm_fragment auto BlendState break Buffer ByteAddressBuffer case catch cbuffer
    centroid char class column_major compile compile_fragment CompileShader ComputeShader const const_cast
    ConstantBuffer ConsumeStructuredBuffer continue Decl decl default defined delete DepthStencilState
    DepthStencilView discard do DomainShader dynamic_cast else enum explicit export extern false for friend fxgroup
    GeometryShader get globallycoherent goto groupshared HullShader Hullshader if in indices inline inout InputPatch
    interface layout let line lineadj linear LineStream long matrix mutable namespace new nointerpolation
    noperspective NULL operator out OutputPatch packoffset Pass pass payload pixelfragment PixelShader pixelshader
    point PointStream precise primitives private protected public RasterizerState register reinterpret_cast
    RenderTargetView return row_major RWBuffer RWByteAddressBuffer RWStructuredBuffer sample sampler sampler_state
    SamplerComparisonState SamplerState set shared short signed sizeof snorm stateblock stateblock_state static
    static_cast string struct StructuredBuffer switch tbuffer Technique technique technique10 technique11 template
    Texture texture TextureBuffer This this throw triangle triangleadj TriangleStream true try typedef typename
    uniform union unorm unsigned using var vector vertexfragment VertexShader vertexshader vertices virtual void
    SL_BRANCH SL_FXC SubpassInput SubpassInputMS volatile VULKAN while
    ASM center D3D10_COMPILER D3DX D3DX_VERSION DECL DIRECT3D HLSL_VERSION PASS std String TECHNIQUE typeid wchar_t
    """,
    predeclared="""
    abort abs acos all and any asdouble asfloat asfloat16 asin asint asint16 asuint asuint16 atan atan2 ceil clamp
    clip cos cosh countbits cross ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees determinant distance dot dst
    dx errorf exp exp2 f16tof32 f32tof16 faceforward firstbithigh firstbitlow floor fma fmod frac frexp fwidth hlsl
    isfinite isinf isnan ldexp length lerp lit log log10 log2 mad max min modf msad4 mul noise NonUniformResourceIndex
    normalize or pow printf radians RayDesc RayQuery RaytracingAccelerationStructure rcp reflect refract reversebits
    round rsqrt saturate select sign sin sincos sinh smoothstep sqrt step tan tanh transpose trunc vk
    ALL_MEMORY BARRIER_SEMANTIC_FLAG DEVICE_SCOPE GROUP_SCOPE GROUP_SHARED_MEMORY GROUP_SYNC MEMORY_TYPE_FLAG
    NODE_INPUT_MEMORY NODE_OUTPUT_MEMORY NodeOutput NodeOutputArray RAY_FLAG REORDER_SCOPE UAV_MEMORY
    CANDIDATE_NON_OPAQUE_TRIANGLE CANDIDATE_PROCEDURAL_PRIMITIVE CANDIDATE_TYPE COMMITTED_NOTHING COMMITTED_STATUS
    COMMITTED_PROCEDURAL_PRIMITIVE_HIT COMMITTED_TRIANGLE_HIT HIT_KIND_NONE HIT_KIND_TRIANGLE_BACK_FACE
    HIT_KIND_TRIANGLE_FRONT_FACE SAMPLER_FEEDBACK_MIN_MIP SAMPLER_FEEDBACK_MIP_REGION_USED
    """,
    types=r"(bool|u?int|dword|half|float|double|min1[026](float|u?int)|(u?int|float)(8|16|32|64)_t)([1-4](x[1-4])?)?"
    r"|(RW|RasterizerOrdered|Feedback)?Texture([123]D|Cube)(MS)?(Array)?|(sampler|texture|tex)([123]D|CUBE|Cube)[a-z]*"
    r"|u?int8_t4_packed|RasterizerOrdered(ByteAddress|Structured)?Buffer"
    r"|(RW)?(Dispatch|Group|Thread)Node(Input|Output)Records?"
    r"|(Wave(Active|Prefix|Read|Get|Is)|Interlocked|EvaluateAttribute|(All|Device|Group)MemoryBarrier|QuadRead)[A-Za-z]*",
    prefixes="SV_ GL_ SL_CONSTANT_ RAY_FLAG_ RAYQUERY_FLAG RAYTRACING_PIPELINE_FLAG_",
)

"""What HLSL lacks, and what it calls things."""

from shaderlang.ir.features import Feature
from shaderlang.ir.stages import COMPUTE, FRAGMENT, GEOMETRY, TESS_CONTROL, TESS_EVAL, VERTEX
from shaderlang.ir.types import BOOL, F16, F32, F64, I32, U32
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
    Feature.IMAGE_ARRAYS,
    Feature.IMAGE_INDEX,
    Feature.SAMPLER_INDEX,
    Feature.NON_UNIFORM,
    Feature.BINDLESS,
    Feature.GATHER,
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
)
LACKS = (
    Feature.LONE_TESS_CONTROL,
    Feature.TESS_CONTROL_WRITES,
    Feature.F64_FUNCTIONS,
    Feature.F64_VARYINGS,
    Feature.F64_ATTRIBUTES,
    Feature.LOOSE_EXTERNALS,
    Feature.CUBE_STORAGE_IMAGES,
    Feature.INTEGER_SAMPLING,
    Feature.BASE_VERTEX,
    Feature.BASE_INSTANCE,
    Feature.DRAW_INDEX,
    Feature.POINT_SIZE,
    Feature.POINT_COORD,
    Feature.WORKGROUP_COUNT,
    Feature.INT8,
    Feature.INT16,
    Feature.INT64,
    Feature.INT64_ATOMICS,
    Feature.FLOAT_ATOMICS,
    Feature.POINTERS,
    Feature.ROW_MAJOR,
    Feature.SPECIALIZED_SIZES,
    Feature.INPUT_ATTACHMENTS,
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
    Feature.SUBGROUP_BARRIER,
    Feature.SUBGROUP_INDEX,
    Feature.SUBGROUP_MASKS,
    Feature.FENCES,
    Feature.COMPUTE_DERIVATIVES,
    Feature.INTERLOCK,
    Feature.CLOCK,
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
    Feature.POSITION_FETCH,
)
POLYFILLED = (
    "isnan",
    "isinf",
    *"asinh acosh atanh inverse nmin nmax nclamp ldexp extract_bits insert_bits".split(),
    *[f"{verb}_{format}" for verb in ("pack", "unpack") for format in "unorm4x8 snorm4x8 unorm2x16 snorm2x16".split()],
)
#: For signed integers these have polyfills, as compilers disagree on their results' types.
UNSIGNED_ONLY = ("count_ones", "reverse_bits", "first_leading_bit", "first_trailing_bit")

SCALARS = {
    BOOL: ScalarSpelling("bool"),
    I32: ScalarSpelling("int"),
    U32: ScalarSpelling("uint", "u"),
    F16: ScalarSpelling("float16_t", "h"),
    F32: ScalarSpelling("float", "f"),
    F64: ScalarSpelling("double", "L"),
}
#: A file does not name its stages, so these have no spelling.
STAGES = (VERTEX, TESS_CONTROL, TESS_EVAL, GEOMETRY, FRAGMENT, COMPUTE)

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
    "workgroup_barrier": "GroupMemoryBarrierWithGroupSync",
    "storage_barrier": "DeviceMemoryBarrierWithGroupSync",
    "non_uniform": "NonUniformResourceIndex",
    **{f"atomic.{name}": f"Interlocked{name}" for name in "Add Min Max And Or Xor Exchange CompareExchange".split()},
    "atomic.Store": "{0} = {1}",
    "stream.Emit": "{0}.Append({1})",
    "stream.EndPrimitive": "{0}.RestartStrip()",
}
STATEMENTS = {
    "device_fence": [f"if ({MACRO}) DeviceMemoryBarrier();"],
    "group_fence": [f"if ({MACRO}) GroupMemoryBarrier();"],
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
QUERIES = {"subgroup_size": "WaveGetLaneCount()", "subgroup_invocation_index": "WaveGetLaneIndex()"}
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
STREAMS = {"points": "PointStream", "line_strip": "LineStream", "triangle_strip": "TriangleStream"}

#: The operations that a pass rewrites, or that the printer has code for.
WITH_CODE = (
    "bitcast diagonal resize select array.Size atomic.Load atomic.Sub "
    "image.SampleLevel image.Sample image.SampleBias image.SampleGrad image.Gather "
    "image.SampleDepthCompLevelZero image.SampleDepthComp image.Fetch image.Read image.Write image.Size "
    "image.Levels"
).split()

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

"""What the Metal Shading Language lacks, and what it calls things."""

from shaderlang.ir.features import Feature
from shaderlang.ir.stages import COMPUTE, FRAGMENT, VERTEX
from shaderlang.ir.types import BOOL, F16, F32, I8, I16, I32, I64, U8, U16, U32, U64
from shaderlang.passes.polyfill import BALLOT_QUERIES
from shaderlang.targets.text.namer import Reserved, reserved
from shaderlang.targets.text.syntax import ScalarSpelling, same_names

HAS = (
    Feature.COMPUTE,
    Feature.F16,
    Feature.NESTED_ARRAYS,
    Feature.STORAGE_BUFFERS,
    Feature.VERTEX_WRITES,
    Feature.STORAGE_IMAGES,
    Feature.FORMATLESS_READ,
    Feature.FORMATLESS_WRITE,
    Feature.WIDE_READ_WRITE,
    Feature.RARE_FORMATS,
    Feature.CUBE_STORAGE_IMAGES,
    Feature.IMAGES_1D,
    Feature.ARRAY_IMAGES_1D,
    Feature.CUBE_ARRAYS,
    Feature.MULTISAMPLED,
    Feature.MULTISAMPLED_ARRAYS,
    Feature.IMAGE_ARRAYS,
    Feature.IMAGE_INDEX,
    Feature.SAMPLER_INDEX,
    Feature.NON_UNIFORM,
    Feature.INTEGER_SAMPLING,
    Feature.GATHER,
    Feature.LEVEL_COUNT,
    Feature.CUBE_ARRAY_LEVEL,
    Feature.ARRAY_COMPARE_OFFSET,
    Feature.DERIVATIVE_CONTROL,
    Feature.SUBGROUPS,
    Feature.NO_PERSPECTIVE,
    Feature.SAMPLE_INTERPOLATION,
    Feature.DUAL_SOURCE,
    Feature.EARLY_FRAGMENT_TESTS,
    Feature.BASE_VERTEX,
    Feature.BASE_INSTANCE,
    Feature.POINT_SIZE,
    Feature.CLIP_DISTANCE,
    Feature.LAYER,
    Feature.PRIMITIVE_INDEX,
    Feature.POINT_COORD,
    Feature.SAMPLE_INDEX,
    Feature.SAMPLE_MASK,
    Feature.WORKGROUP_COUNT,
    Feature.EARLY_LAYER,
    Feature.LAYER_INPUT,
    Feature.INFINITE_CONSTANTS,
    Feature.DEEP_STRUCTS,
    Feature.DEEP_CALLS,
    Feature.ROW_MAJOR,
    Feature.INT8,
    Feature.INT16,
    Feature.INT64,
    Feature.FLOAT_ATOMICS,
    Feature.TEXEL_BUFFERS,
    Feature.IMAGE_ATOMICS,
    Feature.COHERENT,
    Feature.DEPTH_SAMPLING,
    Feature.GATHER_COMPARE,
    Feature.QUERY_LEVEL,
    Feature.SAMPLE_COUNT,
    Feature.SUBGROUP_QUADS,
    Feature.SUBGROUP_BARRIER,
    Feature.SUBGROUP_INDEX,
    Feature.SUBGROUP_MASKS,
    Feature.SUBGROUPS_ANYWHERE,
    Feature.FENCES,
    Feature.VIEWPORT_INDEX,
    Feature.HELPER_INVOCATION,
    Feature.SAMPLE_POSITION,
    Feature.BARYCENTRICS,
    Feature.STENCIL_REFERENCE,
)
LACKS = (
    Feature.TESSELLATION,
    Feature.GEOMETRY,
    Feature.GEOMETRY_INVOCATIONS,
    Feature.LONE_TESS_CONTROL,
    Feature.TESS_CONTROL_WRITES,
    Feature.F64,
    Feature.F64_FUNCTIONS,
    Feature.F64_VARYINGS,
    Feature.F64_ATTRIBUTES,
    Feature.LOOSE_EXTERNALS,
    Feature.MULTISAMPLED_STORAGE,
    Feature.SPECIALIZED_COUNTS,
    Feature.CAPPED,
    Feature.GATHER_OFFSET,
    Feature.COMPONENTS,
    Feature.DEPTH_IMAGES_1D,
    Feature.LEVELS_1D,
    Feature.BINDLESS,
    Feature.INTERPOLATE_AT,
    Feature.DRAW_INDEX,
    Feature.VIEW_INDEX,
    Feature.CLIP_INPUT,
    Feature.LARGE_CONSTANT_IDS,
    Feature.INT64_ATOMICS,
    Feature.POINTERS,
    Feature.SPECIALIZED_SIZES,
    Feature.INPUT_ATTACHMENTS,
    Feature.BUFFER_ARRAYS,
    Feature.BUFFER_INDEX,
    Feature.ALIASED,
    Feature.SUBGROUP_SCANS,
    Feature.SUBGROUP_CLUSTERS,
    Feature.COMPUTE_DERIVATIVES,
    Feature.INTERLOCK,
    Feature.CLOCK,
    Feature.CULL_DISTANCE,
    Feature.PATCH_VERTICES,
    Feature.PER_VERTEX,
    Feature.SHADING_RATE,
    Feature.MESH,
    Feature.RAY_PIPELINE,
    Feature.RAY_QUERY,
    Feature.POSITION_FETCH,
    Feature.SPIRV,
)
POLYFILLED = ("inverse", "deg2rad", "rad2deg", "nclamp", "first_trailing_bit", "subgroup_all_equal", *BALLOT_QUERIES)
#: How many slots each table of arguments has.
SLOTS = {"buffer": 31, "texture": 128, "sampler": 16}

SCALARS = {
    BOOL: ScalarSpelling("bool"),
    I32: ScalarSpelling("int"),
    U32: ScalarSpelling("uint", "u"),
    I8: ScalarSpelling("char"),
    U8: ScalarSpelling("uchar"),
    I16: ScalarSpelling("short"),
    U16: ScalarSpelling("ushort"),
    I64: ScalarSpelling("long", "l"),
    U64: ScalarSpelling("ulong", "ul"),
    F16: ScalarSpelling("half", "h"),
    F32: ScalarSpelling("float", "f"),
}
STAGES = {VERTEX: "vertex", FRAGMENT: "fragment", COMPUTE: "kernel"}

#: By the word in `[unroll]`.
UNROLL_HINTS = {
    "always": "#pragma clang loop unroll(full)",
    "hint": "#pragma clang loop unroll(enable)",
    "never": "#pragma clang loop unroll(disable)",
}

_ALL_MEMORY = "mem_flags::mem_device | mem_flags::mem_threadgroup | mem_flags::mem_texture"
INTRINSICS = {
    **same_names(
        "sin cos tan asin acos atan sinh cosh asinh acosh atanh exp exp2 log log2 sqrt rsqrt floor ceil "
        "trunc fract saturate pow abs sign min max clamp step smoothstep fma ldexp isnan isinf length "
        "distance dot cross normalize reflect refract faceforward transpose determinant all any reverse_bits "
        "extract_bits insert_bits"
    ),
    "round": "rint",
    "roundeven": "rint",
    "lerp": "mix",
    # Under fast math, which is the default, the plain ones give NaN for finite arguments, or pass it on.
    "tanh": "precise::tanh",
    "atan2": "precise::atan2",
    "nmin": "precise::min",
    "nmax": "precise::max",
    "sample_position": "metal::get_sample_position",
    "select": "select({2}, {1}, {0})",
    "bitcast": "as_type<{T}>({0})",
    "count_ones": "popcount",
    "first_leading_bit": "(31u - clz({0}))",
    **{f"pack_{format}": f"pack_float_to_{format}" for format in "unorm4x8 snorm4x8 unorm2x16 snorm2x16".split()},
    **{f"unpack_{format}": f"unpack_{format}_to_float" for format in "unorm4x8 snorm4x8 unorm2x16 snorm2x16".split()},
    "pack_half2x16": "as_type<uint>(half2({0}))",
    "unpack_half2x16": "float2(as_type<half2>({0}))",
    # Metal has one kind of derivative.
    **{
        name + suffix: function
        for name, function in [("ddx", "dfdx"), ("ddy", "dfdy"), ("fwidth", "fwidth")]
        for suffix in ("", "coarse", "fine")
    },
    **{f"subgroup_{name}": f"simd_{name}" for name in "min max and or xor all any broadcast_first".split()},
    "subgroup_add": "simd_sum",
    "subgroup_mul": "simd_product",
    "subgroup_inclusive_add": "simd_prefix_inclusive_sum",
    "subgroup_exclusive_add": "simd_prefix_exclusive_sum",
    "subgroup_inclusive_mul": "simd_prefix_inclusive_product",
    "subgroup_exclusive_mul": "simd_prefix_exclusive_product",
    "subgroup_elect": "simd_is_first",
    **{
        f"subgroup_{name}": f"simd_{name}({{0}}, ushort({{1}}))"
        for name in "broadcast shuffle shuffle_xor shuffle_up shuffle_down".split()
    },
    # A shader may have taken a name that follows `metal::`.
    "subgroup_quad_broadcast": "metal::quad_broadcast({0}, ushort({1}))",
    **{
        f"subgroup_quad_swap_{way}": f"metal::quad_shuffle_xor({{0}}, ushort({mask}))"
        for mask, way in enumerate(["horizontal", "vertical", "diagonal"], 1)
    },
    "helper_invocation": "simd_is_helper_thread",
    "subgroup_barrier": f"simdgroup_barrier({_ALL_MEMORY})",
    "memory_fence": f"metal::atomic_thread_fence({_ALL_MEMORY}, memory_order_seq_cst, metal::thread_scope_device)",
    "workgroup_fence": (
        f"metal::atomic_thread_fence({_ALL_MEMORY}, memory_order_seq_cst, metal::thread_scope_threadgroup)"
    ),
    # A vote may have only 32 bits on iOS.
    "subgroup_ballot": "uint4(as_type<uint2>(ulong(static_cast<simd_vote::vote_t>(simd_ballot({0})))), 0u, 0u)",
    "workgroup_barrier": "threadgroup_barrier(mem_flags::mem_threadgroup)",
    "storage_barrier": "threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_texture)",
    "non_uniform": "{0:p}",
    "atomic.Load": "atomic_load_explicit(&{0}, memory_order_relaxed)",
    **{
        f"atomic.{name}": f"atomic_{prefix}{name.lower()}_explicit(&{{0}}, {{1}}, memory_order_relaxed)"
        for prefix, names in [("", "Store Exchange"), ("fetch_", "Add Sub Min Max And Or Xor")]
        for name in names.split()
    },
    "atomic.CompareExchangeWeak": (
        "atomic_compare_exchange_weak_explicit(&{0}, &{1}, {2}, memory_order_relaxed, memory_order_relaxed)"
    ),
}

BUILTINS = {
    **same_names(
        "base_vertex base_instance position point_size clip_distance front_facing point_coord sample_mask frag_depth"
    ),
    "vertex_index": "vertex_id",
    "instance_index": "instance_id",
    "frag_coord": "position",
    "layer": "render_target_array_index",
    "primitive_index": "primitive_id",
    "sample_index": "sample_id",
    "global_invocation_indices": "thread_position_in_grid",
    "local_invocation_indices": "thread_position_in_threadgroup",
    "local_invocation_index": "thread_index_in_threadgroup",
    "workgroup_indices": "threadgroup_position_in_grid",
    "workgroup_count": "threadgroups_per_grid",
    "subgroup_size": "threads_per_simdgroup",
    "subgroup_invocation_index": "thread_index_in_simdgroup",
    "subgroup_index": "simdgroup_index_in_threadgroup",
    "subgroup_count": "simdgroups_per_threadgroup",
    "viewport_index": "viewport_array_index",
    "barycentrics": "barycentric_coord",
    "stencil_reference": "stencil",
}
#: The builtins that are functions.
QUERIED = ("helper_invocation", "sample_position")

#: The operations that a pass rewrites, or that the printer has code for.
WITH_CODE = (
    "diagonal resize array.Size atomic.CompareExchange image.SampleLevel "
    "image.Sample image.SampleBias image.SampleGrad image.Gather image.SampleDepthCompLevelZero "
    "image.SampleDepthComp image.Fetch image.Read image.Write image.Size image.Levels "
    "image.Samples image.GatherDepthComp image.QueryLevel"
).split()

RESERVED = reserved(
    keywords="""
    alignas alignof and and_eq array asm assert auto bitand bitor break case catch char16_t char32_t char8_t class
    co_await co_return co_yield compl concept const const_cast constant consteval constexpr constinit continue
    decltype default defined delete device do dynamic_cast else enum explicit export extern false for fragment friend
    goto if INFINITY inline kernel linux main MAXFLOAT MAXHALF mesh metal mutable namespace NAN new noexcept not
    not_eq NULL nullptr object_data offsetof operator or or_eq private protected public ray_data register
    reinterpret_cast requires restrict return sampler signed sizeof stage_in static static_assert static_cast struct
    switch template this thread thread_local threadgroup threadgroup_imageblock throw true try typedef typeid typename
    typeof union unix unsigned using vertex virtual visible void volatile wchar_t while xor xor_eq
    """,
    predeclared="""
    abs absdiff access acos acosh address addsat all any array_ref as_type asin asinh atan atan2 atanh atomic bias
    border_color ceil clamp clz compare_func component coord copysign cos cosh cospi cross ctz determinant dfdx dfdy
    discard_fragment distance distance_squared divide dot exp exp10 exp2 extract_bits fabs faceforward fast fdim
    filter floor fma fmax fmax3 fmedian3 fmin fmin3 fmod fract frexp fwidth gradient2d gradient3d gradientcube hadd
    ilogb imageblock insert_bits interpolant interpolation is_function_constant_defined isfinite isinf isnan isnormal
    isordered isunordered ldexp length length_squared level log log10 log2 mad24 madhi madsat mag_filter matrix max
    max3 median3 mem_flags memory_order memory_scope min min3 min_filter min_lod_clamp mip_filter mix modf mul24 mulhi
    nextafter normalize numeric_limits popcount pow powr precise ptrdiff_t quad_vote raytracing reduction reflect
    refract reverse_bits rhadd rint rotate round rsqrt saturate select sign signbit sin sincos sinh sinpi size_t
    smoothstep sqrt std step subsat tan tanh tanpi thread_scope threadgroup_barrier transpose trunc uniform vec
    """,
    types=r"(packed_|atomic_)?(bool|u?char|u?short|u?int|u?long|half|bfloat|float|double)([234](x[234])?|8|16)?"
    r"|u?int(8|16|32|64|ptr)_t|(texture|depth)([123]d|cube|_buffer)(_ms)?(_array)?|atomic_\w+_explicit",
    prefixes="M_PI M_E_ M_LOG M_LN M_SQRT M_1_ M_2_ FLT_ HALF_ DBL_ HUGE_ FP_ILOGB INT_M UINT_M CHAR_ SCHAR_ UCHAR_ "
    "SHRT_ USHRT_ LONG_M ULONG_M METAL_ simd_ simdgroup_ memory_order_ pack_float_ pack_half_ "
    "unpack_unorm unpack_snorm",
)
#: For the names that no host sees. Only some versions of Metal have these words, so a resource or an entry point that
#: is called by one may be in use, and keeps its name.
RESERVED_INSIDE = Reserved(
    RESERVED.keywords
    | {"M_E", "MAXDOUBLE", "VARIABLE_TRACEPOINT", "STATIC_DATA_TRACEPOINT", "STATIC_DATA_TRACEPOINT_V"},
    RESERVED.predeclared | {*"complex imaginary llong packed_vec quad quad_broadcast ullong".split()},
    RESERVED.types,
    (*RESERVED.prefixes, "LLONG_M", "ULLONG_M"),
)

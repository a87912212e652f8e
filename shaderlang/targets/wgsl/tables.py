"""What WGSL lacks, and what it calls things."""

from shaderlang.ir.features import Feature
from shaderlang.ir.stages import COMPUTE, FRAGMENT, VERTEX
from shaderlang.ir.types import BOOL, F16, F32, I32, U32
from shaderlang.passes.polyfill import BALLOT_QUERIES
from shaderlang.targets.text.namer import reserved
from shaderlang.targets.text.syntax import ScalarSpelling, same_names

HAS = (
    Feature.COMPUTE,
    Feature.F16,
    Feature.NESTED_ARRAYS,
    Feature.STORAGE_BUFFERS,
    Feature.STORAGE_IMAGES,
    Feature.WIDE_READ_WRITE,
    Feature.IMAGES_1D,
    Feature.CUBE_ARRAYS,
    Feature.MULTISAMPLED,
    Feature.GATHER,
    Feature.LEVEL_COUNT,
    Feature.CUBE_ARRAY_LEVEL,
    Feature.ARRAY_COMPARE_OFFSET,
    Feature.DERIVATIVE_CONTROL,
    Feature.SUBGROUPS,
    Feature.NO_PERSPECTIVE,
    Feature.SAMPLE_INTERPOLATION,
    Feature.DUAL_SOURCE,
    Feature.CLIP_DISTANCE,
    Feature.PRIMITIVE_INDEX,
    Feature.SAMPLE_INDEX,
    Feature.SAMPLE_MASK,
    Feature.WORKGROUP_COUNT,
    Feature.DEEP_STRUCTS,
    Feature.DEEP_CALLS,
    Feature.ROW_MAJOR,
    Feature.SPECIALIZED_SIZES,
    Feature.DEPTH_SAMPLING,
    Feature.GATHER_COMPARE,
    Feature.SAMPLE_COUNT,
    Feature.SUBGROUP_QUADS,
    Feature.SUBGROUP_MASKS,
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
    Feature.MULTISAMPLED_ARRAYS,
    Feature.MULTISAMPLED_STORAGE,
    Feature.SPECIALIZED_COUNTS,
    Feature.CAPPED,
    Feature.GATHER_OFFSET,
    Feature.COMPONENTS,
    Feature.VERTEX_WRITES,
    Feature.FORMATLESS_READ,
    Feature.FORMATLESS_WRITE,
    Feature.RARE_FORMATS,
    Feature.CUBE_STORAGE_IMAGES,
    Feature.ARRAY_IMAGES_1D,
    Feature.DEPTH_IMAGES_1D,
    Feature.LEVELS_1D,
    Feature.IMAGE_ARRAYS,
    Feature.IMAGE_INDEX,
    Feature.SAMPLER_INDEX,
    Feature.NON_UNIFORM,
    Feature.BINDLESS,
    Feature.INTEGER_SAMPLING,
    Feature.INTERPOLATE_AT,
    Feature.EARLY_FRAGMENT_TESTS,
    Feature.BASE_VERTEX,
    Feature.BASE_INSTANCE,
    Feature.DRAW_INDEX,
    Feature.VIEW_INDEX,
    Feature.POINT_SIZE,
    Feature.LAYER,
    Feature.EARLY_LAYER,
    Feature.LAYER_INPUT,
    Feature.POINT_COORD,
    Feature.CLIP_INPUT,
    Feature.LARGE_CONSTANT_IDS,
    Feature.INFINITE_CONSTANTS,
    Feature.INT8,
    Feature.INT16,
    Feature.INT64,
    Feature.INT64_ATOMICS,
    Feature.FLOAT_ATOMICS,
    Feature.POINTERS,
    Feature.INPUT_ATTACHMENTS,
    Feature.TEXEL_BUFFERS,
    Feature.BUFFER_ARRAYS,
    Feature.BUFFER_INDEX,
    Feature.IMAGE_ATOMICS,
    Feature.ALIASED,
    Feature.COHERENT,
    Feature.QUERY_LEVEL,
    Feature.SUBGROUP_SCANS,
    Feature.SUBGROUP_CLUSTERS,
    Feature.SUBGROUP_BARRIER,
    Feature.SUBGROUP_INDEX,
    Feature.SUBGROUPS_ANYWHERE,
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
    Feature.SPIRV,
)
POLYFILLED = ("inverse", "isnan", "isinf", "nmin", "nmax", "nclamp", "subgroup_all_equal", *BALLOT_QUERIES)

SCALARS = {
    BOOL: ScalarSpelling("bool", mark="<bool>"),
    I32: ScalarSpelling("i32", mark="i"),
    U32: ScalarSpelling("u32", "u", "u"),
    F16: ScalarSpelling("f16", "h", "h"),
    F32: ScalarSpelling("f32", mark="f"),
}
STAGES = {VERTEX: "@vertex", FRAGMENT: "@fragment", COMPUTE: "@compute"}

#: Only a program that uses one keeps clear of these names, so that those of other programs stay as they were released.
QUAD_FUNCTIONS = {
    "subgroup_quad_broadcast": "quadBroadcast",
    "subgroup_quad_swap_horizontal": "quadSwapX",
    "subgroup_quad_swap_vertical": "quadSwapY",
    "subgroup_quad_swap_diagonal": "quadSwapDiagonal",
}
INTRINSICS = {
    **same_names(
        "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 log log2 sqrt floor ceil trunc "
        "fract round saturate pow atan2 abs sign min max clamp step smoothstep fma ldexp length distance dot "
        "cross normalize reflect refract transpose determinant all any"
    ),
    "deg2rad": "radians",
    "rad2deg": "degrees",
    "rsqrt": "inverseSqrt",
    "roundeven": "round",
    "lerp": "mix",
    "faceforward": "faceForward",
    "bitcast": "bitcast<{T}>({0})",
    "count_ones": "countOneBits",
    "reverse_bits": "reverseBits",
    "first_leading_bit": "firstLeadingBit",
    "first_trailing_bit": "firstTrailingBit",
    "extract_bits": "extractBits",
    "insert_bits": "insertBits",
    **{
        f"{verb}_{ours}": verb + theirs
        for verb in ("pack", "unpack")
        for ours, theirs in [
            ("unorm4x8", "4x8unorm"),
            ("snorm4x8", "4x8snorm"),
            ("unorm2x16", "2x16unorm"),
            ("snorm2x16", "2x16snorm"),
            ("half2x16", "2x16float"),
        ]
    },
    **{
        name + suffix: function + suffix.capitalize()
        for name, function in [("ddx", "dpdx"), ("ddy", "dpdy"), ("fwidth", "fwidth")]
        for suffix in ("", "coarse", "fine")
    },
    **{
        f"subgroup_{name}": "subgroup" + name.title().replace("_", "")
        for name in "add mul min max inclusive_add exclusive_add all any ballot broadcast "
        "broadcast_first shuffle and or xor inclusive_mul exclusive_mul shuffle_xor shuffle_up shuffle_down".split()
    },
    **QUAD_FUNCTIONS,
    # The same as `subgroupElect()`, which naga does not have.
    "subgroup_elect": "(subgroupExclusiveAdd(1u) == 0u)",
    "workgroup_barrier": "workgroupBarrier",
    "storage_barrier": "storageBarrier",
    "texture_barrier": "textureBarrier",
    **dict.fromkeys(["uniform_load", "workgroup_uniform_load"], "workgroupUniformLoad(&{0})"),
    "atomic.Load": "atomicLoad(&{0})",
    **{
        f"atomic.{name}": f"atomic{name}(&{{0}}, {{1}})" for name in "Store Add Sub Min Max And Or Xor Exchange".split()
    },
    "atomic.CompareExchangeWeak": "atomicCompareExchangeWeak(&{0}, {1}, {2})",
    "array.Size": "arrayLength(&{0})",
}

BUILTINS = {
    **same_names(
        "vertex_index instance_index position primitive_index front_facing sample_index sample_mask "
        "frag_depth local_invocation_index subgroup_size"
    ),
    "frag_coord": "position",
    "clip_distance": "clip_distances",
    "global_invocation_indices": "global_invocation_id",
    "local_invocation_indices": "local_invocation_id",
    "workgroup_indices": "workgroup_id",
    "workgroup_count": "num_workgroups",
    "subgroup_invocation_index": "subgroup_invocation_id",
}
#: What a builtin must be enabled with.
EXTENSIONS = {"clip_distance": "clip_distances", "primitive_index": "primitive_index"}

#: The operations that a pass rewrites, or that the printer has code for.
WITH_CODE = (
    "diagonal resize select atomic.CompareExchange image.SampleLevel "
    "image.Sample image.SampleBias image.SampleGrad image.Gather image.SampleDepthCompLevelZero "
    "image.SampleDepthComp image.Fetch image.Read image.Write image.Size image.Levels "
    "image.Samples image.GatherDepthComp"
).split()

RESERVED = reserved(
    keywords="""
    abstract active alias alignas alignof array as asm asm_fragment async atomic attribute auto await become
    binding_array bool break case cast catch class co_await co_return co_yield coherent column_major common compile
    compile_fragment concept const const_assert const_cast consteval constexpr constinit continue continuing crate
    debugger decltype default delete demote demote_to_helper diagnostic discard do dynamic_cast else enable enum
    explicit export extends extern external f16 f32 f64 fallthrough false filter final finally fn for friend from
    fxgroup get goto groupshared highp i16 i32 i64 if impl implements import inline instanceof interface layout let
    loop lowp macro macro_rules match mediump meta mod module move mut mutable namespace new nil noexcept noinline
    nointerpolation non_coherent noncoherent noperspective NULL null nullptr of operator override package packoffset
    partition pass patch pixelfragment precise precision premerge priv protected ptr pub public readonly ref
    regardless register reinterpret_cast require requires resource restrict return sampler sampler_comparison Self
    self set shared sizeof smooth snorm static static_assert static_cast std struct subroutine super switch target
    template this thread_local throw trait true try type typedef typeid typename typeof u16 u32 u64 union unless unorm
    unsafe unsized use using var varying virtual volatile wgsl where while with writeonly yield
    """,
    predeclared="""
    abs acceleration_structure acos acosh all any arrayLength asin asinh atan atan2 atanh bitcast ceil clamp cos cosh
    countLeadingZeros countOneBits countTrailingZeros cross degrees determinant distance dot exp exp2 extractBits
    faceForward firstLeadingBit firstTrailingBit floor fma fract frexp function handle immediate insertBits
    inverseSqrt ldexp length log log2 max min mix modf normalize pow private push_constant quantizeToF16 radians
    ray_query RayDesc RayIntersection read read_write reflect refract reverseBits round saturate select sign sin sinh
    smoothstep sqrt step storage storageBarrier tan tanh textureBarrier transpose trunc uniform workgroup
    workgroupBarrier workgroupUniformLoad write
    """,
    types=r"(vec[234]|mat[234]x[234])[fhiu]?|texture_(depth_|storage_|multisampled_)*(\dd|cube|external)(_array)?"
    r"|(r|rg|rgba|bgra)\d+(unorm|snorm|uint|sint|float)|(un)?pack\dx\d+[a-z]+|(dpdx|dpdy|fwidth)(Coarse|Fine)?"
    r"|texture(Dimensions|Load|Store|Num[A-Z][a-z]+|(Gather|Sample)(Bias|Compare|Grad|Level)*)|subgroup[A-Z][A-Za-z]*"
    r"|atomic(Load|Store|Add|Sub|Max|Min|And|Or|Xor|Exchange|CompareExchangeWeak)",
    prefixes="",
)

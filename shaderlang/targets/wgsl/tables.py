"""What WGSL lacks, and what it calls things."""

from shaderlang.targets.text.namer import reserved

#: Keys of `FEATURES`.
LACKS = (
    *("tessellation", "geom", "geometry invocations", "lone control", "control writes"),
    *("f64", "f64 functions", "f64 ports", "f64 attributes", "primitive", "vertex writes"),
    *("formatless read", "formatless write", "rare formats", "cube texture", "1D array", "1D depth", "1D levels"),
    *("image arrays", "image index", "sampler index", "non_uniform", "bindless", "integer sampling"),
    *("interpolate_at", "early_fragment_tests", "base_vertex", "base_instance", "draw_index", "view_index"),
    *("point_size", "layer", "early layer", "layer input", "point_coord", "clip input"),
)
POLYFILLED = ("inverse", "isnan", "isinf", "nmin", "nmax", "nclamp")

INTRINSICS = {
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
        for name in "add mul min max inclusive_add exclusive_add all any ballot broadcast broadcast_first shuffle".split()
    },
    # The same as `subgroupElect()`, which naga does not have.
    "subgroup_elect": "(subgroupExclusiveAdd(1u) == 0u)",
    "workgroup_barrier": "workgroupBarrier",
    "array.Size": "arrayLength(&{0})",
}

BUILTINS = {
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

RESERVED = reserved(
    keywords="""
    alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if let
    loop override requires return struct switch true var while
    NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become binding_array cast
    catch class co_await co_return co_yield coherent column_major common compile compile_fragment concept const_cast
    consteval constexpr constinit crate debugger decltype delete demote demote_to_helper do dynamic_cast enum explicit
    export extends extern external fallthrough filter final finally friend from fxgroup get goto groupshared highp impl
    implements import inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut
    mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of
    operator package packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public
    readonly ref regardless register reinterpret_cast require resource restrict self set shared sizeof smooth snorm
    static static_assert static_cast std subroutine super target template this thread_local throw trait try type
    typedef typeid typename typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with
    writeonly yield
    array atomic bool f16 f32 f64 i16 i32 i64 u16 u32 u64 ptr sampler sampler_comparison
    """,
    predeclared="""
    function private workgroup uniform storage read write read_write handle push_constant immediate
    abs acos acosh all any arrayLength asin asinh atan atan2 atanh bitcast ceil clamp cos cosh countLeadingZeros
    countOneBits countTrailingZeros cross degrees determinant distance dot exp exp2 extractBits faceForward
    firstLeadingBit firstTrailingBit floor fma fract frexp insertBits inverseSqrt ldexp length log log2 max min mix modf
    normalize pow quantizeToF16 radians reflect refract reverseBits round saturate select sign sin sinh smoothstep sqrt
    step storageBarrier tan tanh textureBarrier transpose trunc workgroupBarrier workgroupUniformLoad
    acceleration_structure ray_query RayDesc RayIntersection
    """,
    types=r"(vec[234]|mat[234]x[234])[fhiu]?|texture_(depth_|storage_|multisampled_)*(\dd|cube|external)(_array)?"
    r"|(r|rg|rgba|bgra)\d+(unorm|snorm|uint|sint|float)|(un)?pack\dx\d+[a-z]+|(dpdx|dpdy|fwidth)(Coarse|Fine)?"
    r"|texture(Dimensions|Load|Store|Num[A-Z][a-z]+|(Gather|Sample)(Bias|Compare|Grad|Level)*)|subgroup[A-Z][A-Za-z]*"
    r"|atomic(Load|Store|Add|Sub|Max|Min|And|Or|Xor|Exchange|CompareExchangeWeak)",
    prefixes="",
)

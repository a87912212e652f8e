"""What the Metal Shading Language lacks, and what it calls things."""

from shaderlang.targets.text.namer import reserved

#: Keys of `FEATURES`.
LACKS = (
    *("tessellation", "geom", "geometry invocations", "lone control", "control writes"),
    *("f64", "f64 functions", "f64 ports", "f64 attributes", "primitive", "1D depth", "1D levels", "bindless"),
    *("interpolate_at", "draw_index", "view_index", "clip input"),
)
POLYFILLED = ("inverse", "deg2rad", "rad2deg", "nclamp", "first_trailing_bit")
#: How many slots each table of arguments has.
SLOTS = {"buffer": 31, "texture": 128, "sampler": 16}

INTRINSICS = {
    "round": "rint",
    "roundeven": "rint",
    "lerp": "mix",
    "nmin": "fmin",
    "nmax": "fmax",
    "select components": "select({2}, {1}, {0})",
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
    **{f"subgroup_{name}": f"simd_{name}" for name in "min max all any broadcast_first".split()},
    "subgroup_add": "simd_sum",
    "subgroup_mul": "simd_product",
    "subgroup_inclusive_add": "simd_prefix_inclusive_sum",
    "subgroup_exclusive_add": "simd_prefix_exclusive_sum",
    "subgroup_elect": "simd_is_first",
    "subgroup_broadcast": "simd_broadcast({0}, ushort({1}))",
    "subgroup_shuffle": "simd_shuffle({0}, ushort({1}))",
    "subgroup_ballot": "uint4(as_type<uint2>(static_cast<simd_vote::vote_t>(simd_ballot({0}))), 0u, 0u)",
    "workgroup_barrier": "threadgroup_barrier(mem_flags::mem_threadgroup)",
    "storage_barrier": "threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_texture)",
    "non_uniform": "{0:p}",
}

BUILTINS = {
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
}

RESERVED = reserved(
    keywords="""
    alignas alignof and and_eq asm auto bitand bitor break case catch char16_t char32_t char8_t class compl concept
    const const_cast consteval constexpr constinit continue co_await co_return co_yield decltype default defined delete
    do dynamic_cast else enum explicit export extern false for friend goto if inline mutable namespace new noexcept not
    not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires restrict return signed
    sizeof static static_assert static_cast struct switch template this thread_local throw true try typedef typeid
    typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq
    constant device fragment kernel main mesh metal object_data ray_data stage_in thread threadgroup
    threadgroup_imageblock vertex visible assert offsetof linux unix NULL NAN INFINITY MAXFLOAT MAXHALF array sampler
    """,
    predeclared="""
    abs absdiff access acos acosh addsat all any array_ref as_type asin asinh atan atan2 atanh atomic bias ceil clamp clz
    component coord copysign cos cosh cospi cross ctz determinant dfdx dfdy discard_fragment distance distance_squared
    divide dot exp exp10 exp2 extract_bits fabs faceforward fast fdim filter floor fma fmax fmax3 fmedian3 fmin fmin3 fmod
    fract frexp fwidth gradient2d gradient3d gradientcube hadd ilogb insert_bits isfinite isinf isnan isnormal isordered
    isunordered ldexp length length_squared level log log10 log2 mad24 madhi madsat matrix max max3 median3 mem_flags
    min min3 min_lod_clamp mip_filter mix modf mul24 mulhi nextafter normalize numeric_limits popcount pow powr precise
    ptrdiff_t reflect refract reverse_bits rhadd rint rotate round rsqrt saturate select sign signbit sin sincos sinh
    sinpi size_t smoothstep sqrt step subsat tan tanh tanpi threadgroup_barrier transpose trunc uniform vec address
    border_color compare_func imageblock interpolant interpolation mag_filter min_filter quad_vote raytracing reduction
    is_function_constant_defined memory_order memory_scope thread_scope std
    """,
    types=r"(packed_|atomic_)?(bool|u?char|u?short|u?int|u?long|half|bfloat|float|double)([234](x[234])?|8|16)?"
    r"|u?int(8|16|32|64|ptr)_t|(texture|depth)([123]d|cube|_buffer)(_ms)?(_array)?|atomic_\w+_explicit",
    prefixes="M_PI M_E_ M_LOG M_LN M_SQRT M_1_ M_2_ FLT_ HALF_ DBL_ HUGE_ FP_ILOGB INT_M UINT_M CHAR_ SCHAR_ UCHAR_ SHRT_ "
    "USHRT_ LONG_M ULONG_M METAL_ simd_ simdgroup_ memory_order_ pack_float_ pack_half_ unpack_unorm unpack_snorm",
)

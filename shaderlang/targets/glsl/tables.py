"""What each version of GLSL has, and what it calls things."""

from __future__ import annotations

from typing import NamedTuple

from shaderlang.ir import operations as ops
from shaderlang.ir.builtins import PRIMITIVE_INDEX, SAMPLE_MASK, SUBGROUP_MASKS
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Family
from shaderlang.ir.stages import COMPUTE, FRAGMENT, GEOMETRY, TESS_CONTROL, TESS_EVAL, VERTEX
from shaderlang.ir.types import BOOL, F32, F64, I32, I64, U32, U64
from shaderlang.targets.text.namer import reserved
from shaderlang.targets.text.syntax import ScalarSpelling, same_names

#: The first version of GLSL and of GLSL ES that has something; `None` if none has.
Since = tuple[int | None, int | None]


class Version(NamedTuple):
    number: int
    is_es: bool

    def has(self, since: Since) -> bool:
        first = since[self.is_es]
        return first is not None and self.number >= first

    def __str__(self) -> str:
        return f"GLSL {'ES ' * self.is_es}{self.number}"


SINCE: dict[Feature, Since] = {
    **dict.fromkeys(
        [
            Feature.LOOSE_EXTERNALS,
            Feature.IMAGE_ARRAYS,
            Feature.INTEGER_SAMPLING,
            Feature.POINT_SIZE,
            Feature.POINT_COORD,
            Feature.LARGE_CONSTANT_IDS,
            Feature.INFINITE_CONSTANTS,
            Feature.ROW_MAJOR,
        ],
        (330, 300),
    ),
    Feature.COMPUTE: (430, 310),
    Feature.TESSELLATION: (400, 320),
    Feature.GEOMETRY: (330, 320),
    Feature.GEOMETRY_INVOCATIONS: (400, 320),
    Feature.F16: (None, None),
    Feature.F64: (400, None),
    Feature.F64_FUNCTIONS: (400, None),
    Feature.F64_VARYINGS: (400, None),
    Feature.F64_ATTRIBUTES: (410, None),
    Feature.NESTED_ARRAYS: (430, 310),
    # These two are WebGL's limits.
    **dict.fromkeys([Feature.DEEP_STRUCTS, Feature.DEEP_CALLS], (330, 310)),
    Feature.STORAGE_BUFFERS: (430, 310),
    Feature.VERTEX_WRITES: (420, 310),
    Feature.STORAGE_IMAGES: (420, 310),
    Feature.FORMATLESS_READ: (None, None),
    Feature.FORMATLESS_WRITE: (420, None),
    Feature.WIDE_READ_WRITE: (420, None),
    Feature.RARE_FORMATS: (420, None),
    Feature.CUBE_STORAGE_IMAGES: (420, 310),
    **dict.fromkeys(
        [
            Feature.IMAGES_1D,
            Feature.ARRAY_IMAGES_1D,
            Feature.DEPTH_IMAGES_1D,
            Feature.LEVELS_1D,
            Feature.NO_PERSPECTIVE,
            Feature.DUAL_SOURCE,
        ],
        (330, None),
    ),
    **dict.fromkeys([Feature.CLIP_DISTANCE, Feature.CLIP_INPUT], (330, None)),
    Feature.CUBE_ARRAYS: (400, 320),
    Feature.MULTISAMPLED: (330, 310),
    Feature.MULTISAMPLED_ARRAYS: (330, 320),
    Feature.MULTISAMPLED_STORAGE: (420, None),
    Feature.IMAGE_INDEX: (400, 320),
    **dict.fromkeys(
        [Feature.SAMPLER_INDEX, Feature.NON_UNIFORM, Feature.BINDLESS, Feature.CUBE_ARRAY_LEVEL], (None, None)
    ),
    Feature.GATHER: (400, 310),
    Feature.GATHER_OFFSET: (400, 320),
    Feature.LEVEL_COUNT: (430, None),
    Feature.ARRAY_COMPARE_OFFSET: (430, None),
    Feature.DERIVATIVE_CONTROL: (450, None),
    Feature.INTERPOLATE_AT: (400, 320),
    Feature.SUBGROUPS: (430, 310),
    Feature.SAMPLE_INTERPOLATION: (400, 320),
    Feature.EARLY_FRAGMENT_TESTS: (420, 310),
    **dict.fromkeys([Feature.BASE_VERTEX, Feature.BASE_INSTANCE, Feature.DRAW_INDEX], (460, None)),
    Feature.VIEW_INDEX: (None, None),
    Feature.LAYER: (330, 320),
    Feature.EARLY_LAYER: (410, None),
    Feature.LAYER_INPUT: (430, 320),
    Feature.PRIMITIVE_INDEX: (330, 320),
    **dict.fromkeys([Feature.SAMPLE_INDEX, Feature.SAMPLE_MASK], (400, 320)),
    Feature.WORKGROUP_COUNT: (430, 310),
    **dict.fromkeys([Feature.LONE_TESS_CONTROL, Feature.TESS_CONTROL_WRITES], (400, 320)),
    Feature.SUBGROUPS_ANYWHERE: (430, 310),
    Feature.INT64: (400, None),
    Feature.SPECIALIZED_SIZES: (330, 300),
    Feature.TEXEL_BUFFERS: (330, 320),
    Feature.BUFFER_ARRAYS: (330, 300),
    Feature.BUFFER_INDEX: (400, None),
    Feature.IMAGE_ATOMICS: (420, 320),
    Feature.ALIASED: (330, 300),
    Feature.COHERENT: (420, 310),
    Feature.DEPTH_SAMPLING: (330, 300),
    Feature.GATHER_COMPARE: (400, 310),
    Feature.QUERY_LEVEL: (400, None),
    Feature.SAMPLE_COUNT: (450, None),
    Feature.SUBGROUP_SCANS: (430, 310),
    Feature.SUBGROUP_CLUSTERS: (430, 310),
    Feature.SUBGROUP_QUADS: (430, 310),
    Feature.SUBGROUP_BARRIER: (430, 310),
    Feature.SUBGROUP_INDEX: (430, 310),
    Feature.SUBGROUP_MASKS: (430, 310),
    Feature.FENCES: (420, 310),
    Feature.CLOCK: (450, None),
    Feature.VIEWPORT_INDEX: (430, None),
    Feature.CULL_DISTANCE: (450, None),
    Feature.HELPER_INVOCATION: (450, 310),
    Feature.SAMPLE_POSITION: (400, 320),
    Feature.PATCH_VERTICES: (400, 320),
    Feature.STENCIL_REFERENCE: (330, None),
    **dict.fromkeys(
        [
            Feature.INT8,
            Feature.INT16,
            Feature.INT64_ATOMICS,
            Feature.FLOAT_ATOMICS,
            Feature.POINTERS,
            Feature.SPECIALIZED_COUNTS,
            Feature.CAPPED,
            Feature.COMPONENTS,
            Feature.INPUT_ATTACHMENTS,
            Feature.COMPUTE_DERIVATIVES,
            Feature.INTERLOCK,
            Feature.BARYCENTRICS,
            Feature.PER_VERTEX,
            Feature.SHADING_RATE,
            Feature.MESH,
            Feature.RAY_PIPELINE,
            Feature.RAY_QUERY,
            Feature.POSITION_FETCH,
            Feature.SPIRV,
        ],
        (None, None),
    ),
}


def since(feature: Feature) -> Since:
    return SINCE.get(feature, (None, None))


#: Before these, polyfills stand in.
OPERATIONS_SINCE: dict[str, Since] = {
    "fma": (400, 320),
    **dict.fromkeys("ldexp count_ones reverse_bits first_leading_bit first_trailing_bit".split(), (400, 310)),
    **dict.fromkeys("extract_bits insert_bits".split(), (400, 310)),
    **dict.fromkeys("pack_unorm4x8 pack_snorm4x8 unpack_unorm4x8 unpack_snorm4x8".split(), (400, 310)),
    **dict.fromkeys("pack_unorm2x16 unpack_unorm2x16".split(), (400, 300)),
    **dict.fromkeys("pack_snorm2x16 unpack_snorm2x16 pack_half2x16 unpack_half2x16".split(), (420, 300)),
    **dict.fromkeys("nmin nmax nclamp".split(), (None, None)),
}
INTEGER_MIX: Since = (450, 310)
BINDINGS: Since = (420, 310)
VARYING_LOCATIONS: Since = (410, 310)
DEPTH_HINTS: Since = (420, None)
PRECISE_VARIABLES: Since = (400, 320)
#: Before these, a `layout` takes only literals.
LAYOUT_EXPRESSIONS: Since = (440, None)
#: For the features that no version has by itself.
EXTENSIONS = {
    Feature.INT64: "GL_ARB_gpu_shader_int64",
    Feature.CLOCK: "GL_ARB_shader_clock",
    Feature.STENCIL_REFERENCE: "GL_ARB_shader_stencil_export",
}

SCALARS = {
    BOOL: ScalarSpelling("bool", mark="b"),
    I32: ScalarSpelling("int", mark="i"),
    U32: ScalarSpelling("uint", "u", "u"),
    I64: ScalarSpelling("int64_t", "l", "i64"),
    U64: ScalarSpelling("uint64_t", "ul", "u64"),
    F32: ScalarSpelling("float"),
    F64: ScalarSpelling("double", "lf", "d"),
}
#: A file does not name its stage, so these have no spelling.
STAGES = (VERTEX, TESS_CONTROL, TESS_EVAL, GEOMETRY, FRAGMENT, COMPUTE)

INTRINSICS = {
    **same_names(
        "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 log log2 sqrt floor ceil trunc "
        "fract pow abs sign min max clamp step smoothstep fma ldexp isnan isinf length distance dot cross "
        "normalize reflect refract faceforward transpose inverse determinant all any"
    ),
    "outer_product": "outerProduct",
    "atan2": "atan",
    "deg2rad": "radians",
    "rad2deg": "degrees",
    "rsqrt": "inversesqrt",
    "round": "roundEven",
    "roundeven": "roundEven",
    "lerp": "mix",
    "select": "mix({2}, {1}, {0})",
    "diagonal": "{T}({0})",
    "resize": "{T}({0})",
    **dict.fromkeys(["count_ones", "signed_count_ones"], "bitCount"),
    **dict.fromkeys(["first_leading_bit", "signed_first_leading_bit"], "findMSB"),
    **dict.fromkeys(["first_trailing_bit", "signed_first_trailing_bit"], "findLSB"),
    "reverse_bits": "bitfieldReverse",
    "extract_bits": "bitfieldExtract",
    "insert_bits": "bitfieldInsert",
    **{
        f"{verb}_{format}": verb + format.capitalize()
        for verb in ("pack", "unpack")
        for format in "unorm4x8 snorm4x8 unorm2x16 snorm2x16 half2x16 double2x32".split()
    },
    **{
        name + suffix: function + suffix.capitalize()
        for name, function in [("ddx", "dFdx"), ("ddy", "dFdy"), ("fwidth", "fwidth")]
        for suffix in ("", "coarse", "fine")
    },
    "interpolate_at_centroid": "interpolateAtCentroid",
    "interpolate_at_sample": "interpolateAtSample({0}, int({1}))",
    "interpolate_at_offset": "interpolateAtOffset",
    **{
        name: "subgroup" + name.removeprefix("subgroup").title().replace("_", "").replace("sb", "SB")
        for name in ops.of_family(Family.SUBGROUP)
    },
    "subgroup_barrier": "subgroupBarrier",
    "memory_fence": "memoryBarrier",
    "workgroup_fence": "groupMemoryBarrier",
    "clock": "clock2x32ARB",
    **{f"atomic.{name}": f"atomic{name}" for name in "Add Min Max And Or Xor Exchange".split()},
    "atomic.CompareExchange": "atomicCompSwap",
    "atomic.Load": "{0}",
    "array.Size": "uint({0:p}.length())",
    "stream.EmitOutputs": "EmitVertex()",
    "stream.EndPrimitive": "EndPrimitive()",
}
STATEMENTS = {
    "workgroup_barrier": ["memoryBarrierShared();", "barrier();"],
    "storage_barrier": ["memoryBarrierBuffer();", "memoryBarrierImage();", "barrier();"],
}
#: In GLSL ES these give a `lowp` or `mediump` result, and what is computed from it would be no more precise.
IMPRECISE = (
    *"count_ones first_leading_bit first_trailing_bit unpack_unorm4x8 unpack_snorm4x8 unpack_half2x16".split(),
    *"signed_count_ones signed_first_leading_bit signed_first_trailing_bit".split(),
)
VECTOR_FUNCTIONS = {
    "==": "equal",
    "!=": "notEqual",
    "<": "lessThan",
    "<=": "lessThanEqual",
    ">": "greaterThan",
    ">=": "greaterThanEqual",
    "not": "not",
}
#: The arguments that may be scalars beside a vector, all or none of them.
SCALAR_ARGUMENTS = {"min": [1], "max": [1], "clamp": [1, 2], "lerp": [2], "step": [0], "smoothstep": [0, 1]}

#: The operations and builtins that each needs, less their `subgroup_`, as patterns.
SUBGROUP_EXTENSIONS = {
    "basic": "elect|barrier|size|count|(invocation_)?index",
    "vote": "all|any|all_equal",
    "arithmetic": "(inclusive_|exclusive_)?(add|mul|min|max|and|or|xor)",
    "ballot": "(inverse_)?ballot.*|broadcast.*|.._mask",
    "shuffle": "shuffle(_xor)?",
    "shuffle_relative": "shuffle_(up|down)",
    "clustered": "clustered_.*",
    "quad": "quad_.*",
}

BUILTINS = {
    "vertex_index": "gl_VertexID",
    "instance_index": "gl_InstanceID",
    "base_vertex": "gl_BaseVertex",
    "base_instance": "gl_BaseInstance",
    "draw_index": "gl_DrawID",
    "position": "gl_Position",
    "point_size": "gl_PointSize",
    "clip_distance": "gl_ClipDistance",
    "layer": "gl_Layer",
    "primitive_index": "gl_PrimitiveID",
    "invocation_index": "gl_InvocationID",
    "tess_level_outer": "gl_TessLevelOuter",
    "tess_level_inner": "gl_TessLevelInner",
    "tess_coord": "gl_TessCoord",
    "frag_coord": "gl_FragCoord",
    "front_facing": "gl_FrontFacing",
    "point_coord": "gl_PointCoord",
    "sample_index": "gl_SampleID",
    "sample_mask": "gl_SampleMask[0]",
    "frag_depth": "gl_FragDepth",
    "global_invocation_indices": "gl_GlobalInvocationID",
    "local_invocation_indices": "gl_LocalInvocationID",
    "local_invocation_index": "gl_LocalInvocationIndex",
    "workgroup_indices": "gl_WorkGroupID",
    "workgroup_count": "gl_NumWorkGroups",
    "subgroup_size": "gl_SubgroupSize",
    "subgroup_invocation_index": "gl_SubgroupInvocationID",
    "subgroup_index": "gl_SubgroupID",
    "subgroup_count": "gl_NumSubgroups",
    **{builtin.name: f"gl_Subgroup{word.capitalize()}Mask" for word, builtin in SUBGROUP_MASKS.items()},
    "cull_distance": "gl_CullDistance",
    "viewport_index": "gl_ViewportIndex",
    "patch_vertices": "gl_PatchVerticesIn",
    "helper_invocation": "gl_HelperInvocation",
    "sample_position": "gl_SamplePosition",
    "stencil_reference": "gl_FragStencilRefARB",
}
#: Those that have another name as inputs, by builtin and stage.
INPUT_BUILTINS = {(PRIMITIVE_INDEX, GEOMETRY): "gl_PrimitiveIDIn", (SAMPLE_MASK, FRAGMENT): "gl_SampleMaskIn[0]"}

#: The operations that a pass rewrites, or that the printer has code for.
WITH_CODE = (
    "saturate bitcast atomic.Store atomic.Sub "
    "image.SampleLevel image.Sample image.SampleBias image.SampleGrad image.Gather "
    "image.SampleDepthCompLevelZero image.SampleDepthComp image.Fetch image.Read image.Write image.Size "
    "image.Levels image.Samples image.GatherDepthComp image.QueryLevel stream.Emit"
).split() + [method.name for method in ops.IMAGE_ATOMICS]

RESERVED = reserved(
    keywords="""
    active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const continue default
    defined demote devicecoherent discard do double else enum extern external false filter fixed flat float for goto
    half highp if in inline inout input int interface invariant layout length long lowp main mediump namespace
    noinline nonprivate nonuniformEXT noperspective out output packed partition patch precise precision public
    queuefamilycoherent readonly resource restrict return row_major sample sampler samplerShadow shadercallcoherent
    shared short sizeof smooth static struct subgroupcoherent subroutine superp switch template this true typedef uint
    uniform union unsigned using varying void volatile VULKAN while workgroupcoherent writeonly
    """,
    predeclared="""
    abs absoluteDifference acos acosh addSaturate all allInvocations allInvocationsEqual any anyInvocation asin asinh
    atan atanh average averageRounded barrier bitCount bitfieldExtract bitfieldInsert bitfieldReverse ceil clamp
    controlBarrier cos cosh countLeadingZeros countTrailingZeros cross degrees determinant distance dot
    EmitStreamVertex EmitVertex EndPrimitive EndStreamPrimitive equal exp exp2 faceforward findLSB findMSB
    floatBitsToInt floatBitsToUint floor fma fract frexp ftransform greaterThan greaterThanEqual groupMemoryBarrier
    imulExtended intBitsToFloat inverse inversesqrt isinf isnan ldexp lessThan lessThanEqual log log2 matrixCompMult
    max max3 mid3 min min3 mix mod modf multiply32x16 noise1 noise2 noise3 noise4 normalize not notEqual outerProduct
    pack16 pack32 pack64 pow radians reflect refract round roundEven sign sin sinh smoothstep sqrt step subpassLoad
    subtractSaturate tan tanh transpose trunc uaddCarry uintBitsToFloat umulExtended unpack16 unpack32 unpack8
    usubBorrow sl_target_height
    """,
    types=r"(|[biudhf]|[iuf]\d+)(vec[234]|mat[234](x[234])?)|(u?int|float)\d+_t"
    r"|(|[iu]|f16|[iu]64)(sampler|image|texture|shadow)([123]D|Cube|Buffer|External)[A-Za-z0-9]*|[iu]?subpassInput(MS)?"
    r"|(texture|texelFetch)(Size|QueryLod|QueryLevels|Samples|Gather|Proj|Lod|Grad|Offsets?)*"
    r"|image(Size|Samples|Load|Store|Atomic[A-Za-z]+)|atomic(Add|Min|Max|And|Or|Xor|Exchange|CompSwap|Load|Store)"
    r"|(un)?pack(Unorm|Snorm|Half|Double)\dx\d+|(dFdx|dFdy|fwidth)(Fine|Coarse)?"
    r"|[a-z][A-Za-z0-9]*(ARB|EXT|AMD|NV|OES|KHR|QCOM)|[a-z0-9]+BitsTo[A-Za-z0-9]+|(un)?pack(U?[Ii]nt|Float)\dx\d+"
    r"|(memoryBarrier|interpolateAt|atomicCounter|subgroup(?=[A-Z]))[A-Za-z]*",
    prefixes="gl_ GL_ webgl_ SL_CONSTANT_",
)

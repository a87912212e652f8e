"""The table of GLSL's built-in functions, but for those of images, atomics and rays."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import attrs

from shaderlang.glsl.ir.tree import Nature, Trait


@attrs.frozen
class Row:
    """A parameter or a result is a type of GLSL, or one of these letters.

    `T` is one scalar, vector or matrix throughout a call. `S` is its scalar, and `X` either of the two. `B`, `I`, `U`
    and `F` are `bool`, `int`, `uint` and `float` in its shape, and `n` is any integer. `&` marks what is written, and a
    result `T>I` is a `T` in SL, which is then converted.
    """

    scalars: Sequence[str]
    parameters: Sequence[str]
    result: str
    #: SL's spelling, or one of its operators.
    template: str
    nature: Nature
    #: The template where `T` is a scalar, which SL's function does not take.
    for_scalars: str
    instruction: str
    traits: Trait


ROWS: defaultdict[str, list[Row]] = defaultdict(list)

_FLOATS, _SHORT = "f16 f32 f64", "f16 f32"
_SIGNED, _UNSIGNED = "i8 i16 i32 i64", "u8 u16 u32 u64"
_INTEGERS = f"{_SIGNED} {_UNSIGNED}"
_NUMBERS = f"{_INTEGERS} {_FLOATS}"
_ANY = f"bool {_NUMBERS}"


def _add(
    names: str,
    scalars: str,
    signature: str,
    nature: Nature = Nature.PURE,
    for_scalars: str = "",
    instruction: str = "",
    traits: Trait = Trait.NONE,
) -> None:
    """A name is `glsl`, or `glsl:sl`. Names are parted by `;` if a template has spaces."""
    *parameters, _, result = signature.split()
    if scalars and nature is Nature.PURE:
        traits |= Trait.GENERIC
    for name in names.split(";") if "{" in names else names.split():
        glsl, _, template = name.strip().partition(":")
        template = template or glsl
        if template.isidentifier():
            places = [
                f"out {{{place}}}" if each.startswith("&") else f"{{{place}}}" for place, each in enumerate(parameters)
            ]
            template += f"({', '.join(places)})"
        ROWS[glsl].append(Row(scalars.split(), parameters, result, template, nature, for_scalars, instruction, traits))


def _instruction(name: str, opcode: str, signature: str, nature: Nature = Nature.PURE) -> None:
    places = ", ".join(f"{{{place}}}" for place in range(len(signature.split()) - 2))
    attributes = f'spirv("{opcode}"), pure' if nature is Nature.PURE else f'spirv("{opcode}")'
    _add(f"{name}:{{instruction}}({places})", "", signature, nature, instruction=attributes)


def _packing(pack: str, unpack: str, vector: str, scalar: str) -> None:
    for name, signature in ((pack, f"{vector} -> {scalar}"), (unpack, f"{scalar} -> {vector}")):
        _add(f"{name}:bitcast[{{result}}]({{0}})", "", signature, traits=Trait.READS_BITS)


# Maths

_add("sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 log log2", _SHORT, "T -> T")
_add("radians:deg2rad degrees:rad2deg", _SHORT, "T -> T")
_add("atan:atan2 pow", _SHORT, "T T -> T")
_add("sqrt inversesqrt:rsqrt floor ceil trunc fract round roundEven:roundeven", _FLOATS, "T -> T")
_add("abs sign", f"{_SIGNED} {_FLOATS}", "T -> T")
_add("mod:%", _FLOATS, "T X -> T")
_add("min max", _NUMBERS, "T X -> T")
_add("clamp", _NUMBERS, "T X X -> T")
_add("min3:min(min({0}, {1}), {2}); max3:max(max({0}, {1}), {2})", _NUMBERS, "T T T -> T")
_add("mix:select({2}, {1}, {0})", _ANY, "T T B -> T")
_add("mix:lerp", _FLOATS, "T T X -> T")
_add("step", _FLOATS, "X T -> T")
_add("smoothstep", _FLOATS, "X X T -> T")
_add("fma", _FLOATS, "T T T -> T")
_add("isnan isinf", _FLOATS, "T -> B")
_add("modf", _FLOATS, "T &T -> T")
_add("frexp", _FLOATS, "T &I -> T")
_add("ldexp", _FLOATS, "T I -> T")

# Geometry and matrices

_add("length", _FLOATS, "T -> S", for_scalars="abs({0})")
_add("distance", _FLOATS, "T T -> S", for_scalars="length({pair}({0}, 0) - {pair}({1}, 0))")
_add("dot", _FLOATS, "T T -> S", for_scalars="*")
_add("normalize", _FLOATS, "T -> T", for_scalars="sign({0})")
_add("cross", _FLOATS, "T T -> T")
_add("reflect", _FLOATS, "T T -> T", for_scalars="reflect({pair}({0}, 0), {pair}({1}, 0)).x")
_add("refract", _FLOATS, "T T S -> T", for_scalars="refract({pair}({0}, 0), {pair}({1}, 0), {2}).x")
_add("faceforward", _FLOATS, "T T T -> T", for_scalars="faceforward({pair}({0}, 0), {pair}({1}, 0), {pair}({2}, 0)).x")
_add("inverse", _FLOATS, "T -> T")
_add("determinant", _FLOATS, "T -> S")

# Comparisons

_add("lessThan:< lessThanEqual:<= greaterThan:> greaterThanEqual:>=", _NUMBERS, "T T -> B")
_add("equal:== notEqual:!=", _ANY, "T T -> B")
_add("any all", "bool", "T -> S")
_add("not", "bool", "T -> T")

# Bits

_add("bitfieldExtract:extract_bits", _INTEGERS, "T n n -> T")
_add("bitfieldInsert:insert_bits", _INTEGERS, "T T n n -> T")
_add("bitfieldReverse:reverse_bits", _INTEGERS, "T -> T")
_add("bitCount:count_ones findLSB:first_trailing_bit findMSB:first_leading_bit", "i32 u32 i64 u64", "T -> T>I")
_add("uaddCarry:add_carry usubBorrow:sub_borrow", "u32", "T T &T -> T")
_add("packUnorm4x8:pack_unorm4x8 packSnorm4x8:pack_snorm4x8", "", "vec4 -> uint")
_add("packUnorm2x16:pack_unorm2x16 packSnorm2x16:pack_snorm2x16 packHalf2x16:pack_half2x16", "", "vec2 -> uint")
_add("unpackUnorm4x8:unpack_unorm4x8 unpackSnorm4x8:unpack_snorm4x8", "", "uint -> vec4")
_add("unpackUnorm2x16:unpack_unorm2x16 unpackSnorm2x16:unpack_snorm2x16", "", "uint -> vec2")
_add("unpackHalf2x16:unpack_half2x16", "", "uint -> vec2")
_add("packDouble2x32:pack_double2x32", "", "uvec2 -> double")
_add("unpackDouble2x32:unpack_double2x32", "", "double -> uvec2")

#: The functions that keep the bits: the scalar that each takes, and that which it gives in the same shape.
BITCASTS = {
    f"{source}BitsTo{target}": (first, second)
    for source, target, first, second in map(
        str.split,
        """float Int f32 i32, float Uint f32 u32, int Float i32 f32, uint Float u32 f32, double Int64 f64 i64,
        double Uint64 f64 u64, int64 Double i64 f64, uint64 Double u64 f64, float16 Int16 f16 i16,
        float16 Uint16 f16 u16, half Int16 f16 i16, half Uint16 f16 u16, int16 Float16 i16 f16,
        uint16 Float16 u16 f16, int16 Half i16 f16, uint16 Half u16 f16""".split(","),
    )
}
for _name, _vector, _scalar in map(
    str.split,
    """Int2x32 ivec2 int64_t, Uint2x32 uvec2 uint64_t, Float2x16 f16vec2 uint, Int2x16 i16vec2 int,
    Uint2x16 u16vec2 uint, Int4x16 i16vec4 int64_t, Uint4x16 u16vec4 uint64_t""".split(","),
):
    _packing(f"pack{_name}", f"unpack{_name}", _vector, _scalar)
for _sign, _word in (("i", "int"), ("u", "uint")):
    for _bits, _size in ((8, 2), (8, 4), (16, 2), (16, 4), (32, 2)):
        _vector, _scalar = f"{_sign}{_bits}vec{_size}", f"{_word}{_bits * _size}_t"
        _packing(f"pack{_bits * _size}", f"unpack{_bits}", _vector, _scalar)

# Fragments

_add(
    "dFdx:ddx dFdy:ddy dFdxFine:ddxfine dFdyFine:ddyfine dFdxCoarse:ddxcoarse dFdyCoarse:ddycoarse",
    _FLOATS,
    "T -> T",
    Nature.READS,
)
_add("fwidth fwidthFine:fwidthfine fwidthCoarse:fwidthcoarse", _FLOATS, "T -> T", Nature.READS)
_add("interpolateAtCentroid:interpolate_at_centroid", "f32", "T -> T", Nature.READS)
_add("interpolateAtSample:interpolate_at_sample", "f32", "T n -> T", Nature.READS)
_add("interpolateAtOffset:interpolate_at_offset", "f32", "T vec2 -> T", Nature.READS)
_instruction("sparseTexelsResidentARB", "OpImageSparseTexelsResident", "int -> bool")
_instruction("helperInvocationEXT", "OpIsHelperInvocationEXT", "-> bool", Nature.READS)
for _suffix in ("ARB", "NV"):
    _add(f"beginInvocationInterlock{_suffix}:begin_interlock", "", "-> void", Nature.EFFECT)
    _add(f"endInvocationInterlock{_suffix}:end_interlock", "", "-> void", Nature.EFFECT)

# Barriers, and what belongs to one stage

_add("barrier:workgroup_barrier", "", "-> void", Nature.EFFECT, traits=Trait.WAITS)
_add("subgroupBarrier:subgroup_barrier", "", "-> void", Nature.EFFECT)
_add("memoryBarrierShared:workgroup_fence groupMemoryBarrier:workgroup_fence", "", "-> void", Nature.EFFECT)
_add("subgroupMemoryBarrierShared:workgroup_fence", "", "-> void", Nature.EFFECT)
for _suffix in ("", "Buffer", "Image"):
    _add(
        f"memoryBarrier{_suffix}:memory_fence subgroupMemoryBarrier{_suffix}:memory_fence", "", "-> void", Nature.EFFECT
    )
_add("memoryBarrierAtomicCounter:memory_fence", "", "-> void", Nature.EFFECT)
_add("EmitVertex:{stream}.Emit({output}); EndPrimitive:{stream}.EndPrimitive()", "", "-> void", Nature.EFFECT)
_add("SetMeshOutputsEXT:{mesh}.SetCounts({0}, {1})", "", "n n -> void", Nature.EFFECT)
_add(
    "EmitMeshTasksEXT:launch_meshes(uvec3({0}, {1}, {2}))",
    "",
    "uint uint uint -> void",
    Nature.EFFECT,
    traits=Trait.ENDS_STAGE,
)
_add("clock2x32ARB:clock", "", "-> uvec2", Nature.EFFECT)
_add("clockARB:bitcast[{result}](clock())", "", "-> uint64_t", Nature.EFFECT)
for _name, _result in (("clockRealtime2x32EXT", "uvec2"), ("clockRealtimeEXT", "uint64_t")):
    _READ_CLOCK = 'spirv("OpReadClockKHR")'
    _add(f"{_name}:{{instruction}}({{device}})", "", f"-> {_result}", Nature.EFFECT, instruction=_READ_CLOCK)

# Subgroups


def _subgroup(names: str, scalars: str, signature: str) -> None:
    for name in names.split():
        words = "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in name.replace("SB", "sb"))
        _add(f"subgroup{name}:subgroup{words}", scalars, signature, Nature.READS)


for _names, _scalars in (("Add Mul Min Max", _NUMBERS), ("And Or Xor", f"bool {_INTEGERS}")):
    for _name in _names.split():
        _subgroup(f"{_name} Inclusive{_name} Exclusive{_name}", _scalars, "T -> T")
        _subgroup(f"Clustered{_name}", _scalars, "T n -> T")
_subgroup("All Any", "", "bool -> bool")
_subgroup("AllEqual", _ANY, "T -> bool")
_subgroup("Elect", "", "-> bool")
_subgroup("Ballot", "", "bool -> uvec4")
_subgroup("InverseBallot", "", "uvec4 -> bool")
_subgroup("BallotBitExtract", "", "uvec4 n -> bool")
_subgroup(
    "BallotBitCount BallotInclusiveBitCount BallotExclusiveBitCount BallotFindLSB BallotFindMSB", "", "uvec4 -> uint"
)
_subgroup("Broadcast Shuffle ShuffleXor ShuffleUp ShuffleDown QuadBroadcast", _ANY, "T n -> T")
_subgroup("BroadcastFirst QuadSwapHorizontal QuadSwapVertical QuadSwapDiagonal", _ANY, "T -> T")
for _suffix in ("", "ARB"):
    _add(f"anyInvocation{_suffix}:subgroup_any allInvocations{_suffix}:subgroup_all", "", "bool -> bool", Nature.READS)
    _add(f"allInvocationsEqual{_suffix}:subgroup_all_equal", "", "bool -> bool", Nature.READS)
_add("readInvocationARB:subgroup_shuffle", _NUMBERS, "T n -> T", Nature.READS)
_add("readFirstInvocationARB:subgroup_broadcast_first", _NUMBERS, "T -> T", Nature.READS)
_add("ballotARB:bitcast[{result}](subgroup_ballot({0}).xy)", "", "bool -> uint64_t", Nature.READS)
_instruction("subgroupQuadAll", "OpGroupNonUniformQuadAllKHR", "bool -> bool", Nature.READS)
_instruction("subgroupQuadAny", "OpGroupNonUniformQuadAnyKHR", "bool -> bool", Nature.READS)

# Ray queries, whose first parameter is the query

_add("rayQueryProceedEXT:{0}.Proceed()", "", "&rayQueryEXT -> bool", Nature.EFFECT)
_add("rayQueryTerminateEXT:{0}.Terminate()", "", "&rayQueryEXT -> void", Nature.EFFECT)
_add("rayQueryConfirmIntersectionEXT:{0}.ConfirmHit()", "", "&rayQueryEXT -> void", Nature.EFFECT)
_add("rayQueryGenerateIntersectionEXT:{0}.GenerateHit({1})", "", "&rayQueryEXT float -> void", Nature.EFFECT)
_add("rayQueryGetRayTMinEXT:{0}.TMin()", "", "rayQueryEXT -> float", Nature.READS)
_add("rayQueryGetRayFlagsEXT:{0}.Flags()", "", "rayQueryEXT -> uint", Nature.READS)
_add("rayQueryGetWorldRayOriginEXT:{0}.WorldRayOrigin()", "", "rayQueryEXT -> vec3", Nature.READS)
_add("rayQueryGetWorldRayDirectionEXT:{0}.WorldRayDirection()", "", "rayQueryEXT -> vec3", Nature.READS)
_add("rayQueryGetIntersectionCandidateAABBOpaqueEXT:{0}.CandidateIsOpaque()", "", "rayQueryEXT -> bool", Nature.READS)

#: Those that ask about the hit or the candidate: SL's method for the hit, and the type in GLSL.
INTERSECTION_QUERIES = {
    f"rayQueryGetIntersection{name}EXT": (method, type)
    for name, method, type in map(
        str.split,
        """T Distance float, InstanceCustomIndex InstanceCustomIndex int, InstanceId InstanceIndex int,
        InstanceShaderBindingTableRecordOffset RecordOffset uint, GeometryIndex GeometryIndex int,
        PrimitiveIndex PrimitiveIndex int, Barycentrics Barycentrics vec2, FrontFace IsFrontFace bool,
        ObjectRayDirection ObjectRayDirection vec3, ObjectRayOrigin ObjectRayOrigin vec3,
        ObjectToWorld ObjectToWorld mat4x3, WorldToObject WorldToObject mat4x3""".split(","),
    )
}

#: SL's methods of atomics, by what follows `atomic` or `imageAtomic`, with how many values each takes.
ATOMIC_METHODS = {
    **{name: (name, 1) for name in "Add Min Max And Or Xor Exchange Store".split()},
    "CompSwap": ("CompareExchange", 2),
    "Load": ("Load", 0),
}

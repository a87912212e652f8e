// What some target lacks. No polyfill calls another: each uses SL's own operations, which are replaced in turn.
module Polyfills;

[export]
fn FlooredModSigned[T](a: T, b: T) -> T
{
    let rest = a - b * (a / b);
    return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
}

[export]
fn FlooredMod[T](a: T, b: T) -> T { return a - b * floor(a / b); }

// For Mesa, which crashes on its own for 64-bit integers where they nest and have constant bounds

[export]
fn Min[T](a: T, b: T) -> T { return b < a ? b : a; }

[export]
fn Max[T](a: T, b: T) -> T { return b > a ? b : a; }

[export]
fn Clamp[T](x: T, low: T, high: T) -> T { return min(max(x, low), high); }

// Bits of other widths than 32, which most targets have no instruction for

fn Width[T]() -> u32 { return u32(count_ones(u64(T.Max))) + u32(T.Min < 0); }

[export]
fn CountOnesNarrow[T](x: T) -> T
{
    const Mask = (1u << Width[T]()) - 1;
    return T(count_ones(u32(x) & Mask));
}

[export]
fn ReverseBitsNarrow[T](x: T) -> T
{
    const Rest = 32 - Width[T]();
    return T(reverse_bits(u32(x)) >> Rest);
}

[export]
fn FirstLeadingBitNarrow[T](x: T) -> T { return T(first_leading_bit(i32(x))); }

[export]
fn FirstTrailingBitNarrow[T](x: T) -> T { return T(first_trailing_bit(i32(x))); }

[export]
fn ExtractBitsNarrow[T](x: T, offset: u32, count: u32) -> T
{
    const Bits = Width[T]();
    let start = min(offset, Bits);
    let length = min(count, Bits - start);
    return const_select(T.Min < 0, T(extract_bits(i32(x), start, length)), T(extract_bits(u32(x), start, length)));
}

[export]
fn InsertBitsNarrow[T](x: T, bits: T, offset: u32, count: u32) -> T
{
    return T(insert_bits(u32(x), u32(bits), offset, count));
}

[export]
fn CountOnesWide[T](x: T) -> T { return T(count_ones(u32(x)) + count_ones(u32(x >> 32))); }

[export]
fn ReverseBitsWide[T](x: T) -> T { return T(reverse_bits(u32(x))) << 32 | T(reverse_bits(u32(x >> 32))); }

[export]
fn FirstLeadingBitWide[T](x: T) -> T
{
    let bits = x < 0 ? ~x : x;
    let high = u32(bits >> 32);
    return T(i32(high != 0 ? first_leading_bit(high) + 32 : first_leading_bit(u32(bits))));
}

[export]
fn FirstTrailingBitWide[T](x: T) -> T
{
    // Or-ing leaves all ones as they are.
    return T(i32(u32(x) != 0 ? first_trailing_bit(u32(x)) : first_trailing_bit(u32(x >> 32)) | 32));
}

[export]
fn ExtractBitsWide[T](x: T, offset: u32, count: u32) -> T
{
    let start = min(offset, 64);
    let length = min(count, 64 - start);
    return length == 0 ? 0 : x << (64 - start - length) >> (64 - length);
}

[export]
fn InsertBitsWide[T](x: T, bits: T, offset: u32, count: u32) -> T
{
    let start = min(offset, 64);
    let length = min(count, 64 - start);
    let mask = length == 0 ? 0 : T(u64.Max >> (64 - length) << start);
    return x & ~mask | bits << start & mask;
}

// Integers

[export]
fn AddCarry[T](a: T, b: T, out carry: T) -> T
{
    let sum = a + b;
    carry = T(sum < a);
    return sum;
}

[export]
fn SubBorrow[T](a: T, b: T, out borrow: T) -> T
{
    borrow = T(a < b);
    return a - b;
}

// Long multiplication, in digits of half the width. The upper digits keep the sign.
[export]
fn MulExtended[T](a: T, b: T, out high: T) -> T
{
    const Half = Width[T]() / 2;
    const Mask = (T(1) << Half) - 1;
    let first = (a >> Half) * (b & Mask) + ((a & Mask) * (b & Mask) >> Half & Mask);
    let second = (a & Mask) * (b >> Half) + (first & Mask);
    high = (a >> Half) * (b >> Half) + (first >> Half) + (second >> Half);
    return a * b;
}

[export]
fn Dot2[T](a: vec2[T], b: vec2[T]) -> T { return a.x * b.x + a.y * b.y; }

[export]
fn Dot3[T](a: vec3[T], b: vec3[T]) -> T { return a.x * b.x + a.y * b.y + a.z * b.z; }

[export]
fn Dot4[T](a: vec4[T], b: vec4[T]) -> T { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

// Subgroups. The pass supplies `lane`, the invocation's index, and `lanes`, the size of the subgroup.

fn LanesBelow(end: u32) -> uvec4
{
    let counts = uvec4(clamp(i32(end) - ivec4(0, 32, 64, 96), 0, 32));
    return (uvec4(counts < 32) << counts) - 1;
}

fn CountLanes(bits: uvec4) -> u32
{
    let counts = count_ones(bits);
    return counts.x + counts.y + counts.z + counts.w;
}

[export]
fn SubgroupEqMask(lane: u32) -> uvec4 { return LanesBelow(lane + 1) ^ LanesBelow(lane); }

[export]
fn SubgroupGeMask(lane: u32, lanes: u32) -> uvec4 { return LanesBelow(lanes) ^ LanesBelow(lane); }

[export]
fn SubgroupGtMask(lane: u32, lanes: u32) -> uvec4 { return LanesBelow(lanes) ^ LanesBelow(lane + 1); }

[export]
fn SubgroupLeMask(lane: u32) -> uvec4 { return LanesBelow(lane + 1); }

[export]
fn SubgroupLtMask(lane: u32) -> uvec4 { return LanesBelow(lane); }

[export]
fn SubgroupInverseBallot(bits: uvec4, lane: u32) -> bool { return subgroup_ballot_bit_extract(bits, lane); }

[export]
fn SubgroupBallotBitExtract(bits: uvec4, invocation: u32) -> bool
{
    return (bits[invocation / 32 % 4] >> invocation & 1) != 0;
}

[export]
fn SubgroupBallotBitCount(bits: uvec4, lanes: u32) -> u32 { return CountLanes(bits & LanesBelow(lanes)); }

[export]
fn SubgroupBallotInclusiveBitCount(bits: uvec4, lane: u32) -> u32 { return CountLanes(bits & LanesBelow(lane + 1)); }

[export]
fn SubgroupBallotExclusiveBitCount(bits: uvec4, lane: u32) -> u32 { return CountLanes(bits & LanesBelow(lane)); }

// A word without a set bit gives all ones, which or-ing leaves as they are.
[export]
fn SubgroupBallotFindLsb(bits: uvec4) -> u32
{
    let found = first_trailing_bit(bits) | uvec4(0, 32, 64, 96);
    return min(min(found.x, found.y), min(found.z, found.w));
}

[export]
fn SubgroupBallotFindMsb(bits: uvec4, lanes: u32) -> u32
{
    let found = ivec4(first_leading_bit(bits & LanesBelow(lanes)) | uvec4(0, 32, 64, 96));
    return u32(max(max(found.x, found.y), max(found.z, found.w)));
}

[export]
fn SubgroupAllEqual[T](x: T) -> bool { return subgroup_all(all(x == subgroup_broadcast_first(x))); }

[export]
fn SubgroupInclusiveMul[T](x: T) -> T { return subgroup_exclusive_mul(x) * x; }

[export]
fn SubgroupShuffleXor[T](x: T, mask: u32, lane: u32) -> T { return subgroup_shuffle(x, lane ^ mask); }

[export]
fn SubgroupShuffleUp[T](x: T, delta: u32, lane: u32) -> T { return subgroup_shuffle(x, lane - delta); }

[export]
fn SubgroupShuffleDown[T](x: T, delta: u32, lane: u32) -> T { return subgroup_shuffle(x, lane + delta); }

// Floats

[export]
fn Asinh[T](x: T) -> T { return sign(x) * log(abs(x) + sqrt(x * x + 1)); }

[export]
fn Acosh[T](x: T) -> T { return log(x + sqrt(x * x - 1)); }

[export]
fn Atanh[T](x: T) -> T { return 0.5 * log((1 + x) / (1 - x)); }

[export]
fn Deg2rad[T](degrees: T) -> T { return degrees * 0.017453292519943295; }

[export]
fn Rad2deg[T](radians: T) -> T { return radians * 57.29577951308232; }

[export]
fn Fma[T](a: T, b: T, c: T) -> T { return a * b + c; }

[export]
fn Sign[T](x: T) -> T { return clamp(x, -1, 1); }

[export]
fn IsNan_f32(x: f32) -> bool { return (bitcast[u32](x) & 0x7FFFFFFF) > 0x7F800000; }

[export]
fn IsInf_f32(x: f32) -> bool { return (bitcast[u32](x) & 0x7FFFFFFF) == 0x7F800000; }

[export]
fn IsNan_f64(x: f64) -> bool
{
    let bits = unpack_double2x32(x);
    return (bits.y & 0x7FFFFFFF | u32(bits.x != 0)) > 0x7FF00000;
}

[export]
fn IsInf_f64(x: f64) -> bool
{
    let bits = unpack_double2x32(x);
    return (bits.y & 0x7FFFFFFF) == 0x7FF00000 && bits.x == 0;
}

[export]
fn IsNan_f16(x: f16) -> bool { return isnan(f32(x)); }

[export]
fn IsInf_f16(x: f16) -> bool { return isinf(f32(x)); }

[export]
fn Nmin[T](a: T, b: T) -> T { return select(isnan(a), b, select(isnan(b), a, min(a, b))); }

[export]
fn Nmax[T](a: T, b: T) -> T { return select(isnan(a), b, select(isnan(b), a, max(a, b))); }

[export]
fn Nclamp[T](x: T, low: T, high: T) -> T { return nmin(nmax(x, low), high); }

// In two steps, since the power alone may be out of range where the product is not.
[export]
fn Ldexp_f32(x: f32, exponent: i32) -> f32
{
    let total = clamp(exponent, -252, 254);
    let first = total >> 1;
    return x * bitcast[f32](first + 127 << 23) * bitcast[f32](total - first + 127 << 23);
}

[export]
fn Ldexp_f16(x: f16, exponent: i32) -> f16 { return f16(ldexp(f32(x), exponent)); }

[export]
fn Frexp_f32(x: f32, out exponent: i32) -> f32
{
    let bits = bitcast[u32](x);
    let biased = i32(bits >> 23 & 0xFF);
    if (biased == 0 || biased == 0xFF)
        return x;
    exponent = biased - 126;
    return bitcast[f32](bits & 0x807FFFFF | 0x3F000000);
}

[export]
fn Frexp_f16(x: f16, out exponent: i32) -> f16 { return f16(frexp(f32(x), out exponent)); }

[export]
fn Frexp_f64(x: f64, out exponent: i32) -> f64
{
    let bits = unpack_double2x32(x);
    let biased = i32(bits.y >> 20 & 0x7FF);
    if (biased == 0 || biased == 0x7FF)
        return x;
    exponent = biased - 1022;
    return pack_double2x32(uvec2(bits.x, bits.y & 0x800FFFFF | 0x3FE00000));
}

[export]
fn Modf[T](x: T, out whole: T) -> T
{
    whole = trunc(x);
    return select(isinf(x), T(0), x - whole);
}

// Bits

[export]
fn CountOnes_u32(x: u32) -> u32
{
    x -= x >> 1 & 0x55555555;
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    return (x + (x >> 4) & 0x0F0F0F0F) * 0x01010101 >> 24;
}

[export]
fn CountOnes_i32(x: i32) -> i32 { return i32(count_ones(u32(x))); }

[export]
fn ReverseBits_u32(x: u32) -> u32
{
    x = x >> 1 & 0x55555555 | (x & 0x55555555) << 1;
    x = x >> 2 & 0x33333333 | (x & 0x33333333) << 2;
    x = x >> 4 & 0x0F0F0F0F | (x & 0x0F0F0F0F) << 4;
    x = x >> 8 & 0x00FF00FF | (x & 0x00FF00FF) << 8;
    return x >> 16 | x << 16;
}

[export]
fn ReverseBits_i32(x: i32) -> i32 { return i32(reverse_bits(u32(x))); }

[export]
fn FirstLeadingBit_u32(x: u32) -> u32
{
    x |= x >> 1;
    x |= x >> 2;
    x |= x >> 4;
    x |= x >> 8;
    x |= x >> 16;
    return count_ones(x) - 1;
}

[export]
fn FirstLeadingBit_i32(x: i32) -> i32 { return i32(first_leading_bit(u32(x < 0 ? ~x : x))); }

[export]
fn FirstTrailingBit_u32(x: u32) -> u32 { return first_leading_bit(x & ~x + 1); }

[export]
fn FirstTrailingBit_i32(x: i32) -> i32 { return i32(first_trailing_bit(u32(x))); }

[export]
fn ExtractBits[T](x: T, offset: u32, count: u32) -> T
{
    let width = min(count, 32 - min(offset, 32));
    if (width == 0)
        return T(0);
    return x << 32 - offset - width >> 32 - width;
}

[export]
fn InsertBits[T](x: T, bits: T, offset: u32, count: u32) -> T
{
    let width = min(count, 32 - min(offset, 32));
    if (width == 0)
        return x;
    let mask = ~(~T(1) << width - 1) << offset;
    return x & ~mask | bits << offset & mask;
}

// Packing

[export]
fn PackUnorm4x8(v: vec4) -> u32
{
    let bytes = uvec4(round(saturate(v) * 255));
    return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}

[export]
fn PackSnorm4x8(v: vec4) -> u32
{
    let bytes = uvec4(ivec4(round(clamp(v, -1, 1) * 127))) & 0xFF;
    return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}

[export]
fn PackUnorm2x16(v: vec2) -> u32
{
    let halves = uvec2(round(saturate(v) * 65535));
    return halves.x | halves.y << 16;
}

[export]
fn PackSnorm2x16(v: vec2) -> u32
{
    let halves = uvec2(ivec2(round(clamp(v, -1, 1) * 32767)));
    return halves.x & 0xFFFF | halves.y << 16;
}

[export]
fn UnpackUnorm4x8(bits: u32) -> vec4 { return vec4(uvec4(bits) >> uvec4(0, 8, 16, 24) & 0xFF) / 255; }

[export]
fn UnpackSnorm4x8(bits: u32) -> vec4 { return max(vec4(ivec4(i32(bits)) << ivec4(24, 16, 8, 0) >> 24) / 127, -1); }

[export]
fn UnpackUnorm2x16(bits: u32) -> vec2 { return vec2(uvec2(bits & 0xFFFF, bits >> 16)) / 65535; }

[export]
fn UnpackSnorm2x16(bits: u32) -> vec2 { return max(vec2(ivec2(i32(bits << 16), i32(bits)) >> 16) / 32767, -1); }

[export]
fn PackHalf2x16(v: vec2) -> u32
{
    let bits = bitcast[uvec2](v);
    let size = bits & 0x7FFFFFFF;
    let normal = min(size - 0x38000000 + 0xFFF + (size >> 13 & 1) >> 13, 0x7C00);
    let tiny = uvec2(round(min(abs(v), 1) * 16777216));
    let halves = select(size > 0x7F800000, uvec2(0x7E00), select(size < 0x38800000, tiny, normal)) | bits >> 16 & 0x8000;
    return halves.x | halves.y << 16;
}

[export]
fn UnpackHalf2x16(bits: u32) -> vec2
{
    let halves = uvec2(bits & 0xFFFF, bits >> 16);
    let size = halves & 0x7FFF;
    let normal = (size << 13) + select(size < 0x7C00, uvec2(0x38000000), uvec2(0x70000000));
    let tiny = bitcast[uvec2](vec2(size) / 16777216);
    return bitcast[vec2](select(size < 0x400, tiny, normal) | (halves & 0x8000) << 16);
}

// Matrices

[export]
fn Inverse_2[M](m: M) -> M { return M(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1 / determinant(m)); }

[export]
fn Inverse_3[M](m: M) -> M
{
    return transpose(M(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))) * (1 / determinant(m));
}

[export]
fn Inverse_4[M](m: M) -> M
{
    let s = cross(m[0].xyz, m[1].xyz);
    let t = cross(m[2].xyz, m[3].xyz);
    let u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
    let v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
    let a = cross(m[1].xyz, v) + t * m[1].w;
    let b = cross(v, m[0].xyz) - t * m[0].w;
    let c = cross(m[3].xyz, u) + s * m[3].w;
    let d = cross(u, m[2].xyz) - s * m[2].w;
    let adjugate = M(
        a.x, b.x, c.x, d.x,
        a.y, b.y, c.y, d.y,
        a.z, b.z, c.z, d.z,
        -dot(m[1].xyz, t), dot(m[0].xyz, t), -dot(m[3].xyz, s), dot(m[2].xyz, s),
    );
    return adjugate * (1 / (dot(s, v) + dot(t, u)));
}

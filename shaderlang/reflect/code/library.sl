// The intrinsics of host code, beside those of `polyfills.sl`. C has its mathematics in a library that must be linked, and
// Rust only in `std`, so these use nothing but arithmetic. That also gives every language and machine the same bits.
//
// A function of `f64` is that intrinsic on floats of every width, whose result is then rounded once, as the evaluator's is.
// The transcendental ones only meet values of `f32`.

const Infinity: f64 = 1.0 / 0.0;
const NotANumber: f64 = 0.0 / 0.0;
const Pi: f64 = 3.141592653589793;
const Ln2: f64 = 0.6931471805599453;

// Any number

[export] fn HostMin[T](a: T, b: T) -> T { return b < a || a != a ? b : a; }
[export] fn HostMax[T](a: T, b: T) -> T { return b > a || a != a ? b : a; }
[export] fn HostClamp[T](x: T, low: T, high: T) -> T { return min(max(x, low), high); }
[export] fn HostSign[T](x: T) -> T { return T(x > 0) - T(x < 0); }
[export] fn HostAbs[T](x: T) -> T { return x <= 0 ? 0 - x : x; }
[export] fn UnsignedMod[T](a: T, b: T) -> T { return a - b * (a / b); }

// An `f64` that rounds to the same `f32` as the integer would: one sticky bit stands for those that do not fit.
[export]
fn Sticky[T](x: T) -> f64
{
    let fits = x >> 53 == 0 || x >> 53 == ~T(0);
    return f64(fits || (x & 0xFFF) == 0 ? x : x >> 12 << 12 | 0x800);
}

// Whole numbers and exponents

[export]
fn WideRound(x: f64) -> f64
{
    // From 2 to the 52nd on, a float has no fraction.
    const Whole: f64 = 4503599627370496.0;
    if (x == 0 || !(abs(x) < Whole))
        return x;
    return x < 0 ? -(Whole - x - Whole) : Whole + x - Whole;
}

[export]
fn WideFloor(x: f64) -> f64
{
    let nearest = round(x);
    return nearest > x ? nearest - 1 : nearest;
}

[export] fn WideCeil(x: f64) -> f64 { return -floor(-x); }
[export] fn WideTrunc(x: f64) -> f64 { return x < 0 ? ceil(x) : floor(x); }
[export] fn WideFract(x: f64) -> f64 { return x - floor(x); }
[export] fn WideIsnan(x: f64) -> bool { return x != x; }
[export] fn WideIsinf(x: f64) -> bool { return abs(x) == Infinity; }

[export] fn HasSign(x: f64) -> bool { return unpack_double2x32(x).y >> 31 != 0; }
[export] fn WithSignOf(size: f64, x: f64) -> f64 { return HasSign(x) ? -size : size; }
[export] fn PowerOfTwo(exponent: i32) -> f64 { return pack_double2x32(uvec2(0, u32(exponent + 1023) << 20)); }

[export]
fn WideModf(x: f64, out whole: f64) -> f64
{
    whole = trunc(x);
    return WithSignOf(isinf(x) ? 0 : abs(x - whole), x);
}

[export]
fn WideLdexp(x: f64, exponent: i32) -> f64
{
    let rest = clamp(exponent, -2200, 2200);
    while (rest > 1023)
    {
        x *= PowerOfTwo(1023);
        rest -= 1023;
    }
    // Shorter steps, so that only the last one rounds.
    while (rest < -1022)
    {
        x *= PowerOfTwo(-969);
        rest += 969;
    }
    return x * PowerOfTwo(rest);
}

[export]
fn WideFrexp(x: f64, out exponent: i32) -> f64
{
    if (x == 0 || !(abs(x) < Infinity))
        return x;
    let shift = abs(x) < 1e-300 ? 100 : 0;
    let words = unpack_double2x32(x * PowerOfTwo(shift));
    exponent = i32(words.y >> 20 & 0x7FF) - 1022 - shift;
    return pack_double2x32(uvec2(words.x, words.y & 0x800FFFFF | 0x3FE00000));
}

// Halves

[export]
fn RoundToHalf(x: f64) -> f32
{
    if (!(abs(x) < 65520))
        return f32(x * Infinity);
    let exponent: i32;
    WideFrexp(x, out exponent);
    let last_bit = PowerOfTwo(max(exponent, -13) - 11);
    return f32(round(x / last_bit) * last_bit);
}

[export] fn HalfToBits(x: f32) -> u16 { return u16(pack_half2x16(vec2(x, 0))); }
[export] fn HalfFromBits(bits: u16) -> f32 { return unpack_half2x16(u32(bits)).x; }

// Blends

[export] fn WideSaturate(x: f64) -> f64 { return clamp(x, 0, 1); }
[export] fn WideLerp(a: f64, b: f64, t: f64) -> f64 { return a * (1 - t) + b * t; }
[export] fn WideStep(edge: f64, x: f64) -> f64 { return x < edge ? 0 : 1; }
[export] fn WideFma(a: f64, b: f64, c: f64) -> f64 { return a * b + c; }
[export] fn WideDeg2rad(x: f64) -> f64 { return x * (Pi / 180); }
[export] fn WideRad2deg(x: f64) -> f64 { return x * (180 / Pi); }

[export]
fn WideSmoothstep(low: f64, high: f64, x: f64) -> f64
{
    let t = saturate((x - low) / (high - low));
    return t * t * (3 - 2 * t);
}

// Roots

[export]
fn WideSqrt(x: f64) -> f64
{
    if (!(x > 0 && x < Infinity))
        return x < 0 ? NotANumber : x;
    let exponent: i32;
    let m = frexp(x, out exponent);
    if ((exponent & 1) != 0)
        m *= 2;
    let root = (1 + m) / 2;
    for _ in 0 -> 4
        root = (root + m / root) / 2;
    // The last step takes the exact residue, from halves of the root whose products do not round.
    let spread = root * 134217729;
    let high = spread - (spread - root);
    let low = root - high;
    let residue = m - high * high - 2 * high * low - low * low;
    return (root + residue / (2 * root)) * PowerOfTwo(exponent >> 1);
}

[export] fn WideRsqrt(x: f64) -> f64 { return 1 / sqrt(x); }

// Exponentials

// `exp(x) - 1`, for an `x` within 0.35 of 0.
[export]
fn ExpSeries(x: f64) -> f64
{
    let sum: f64 = 1;
    for i in 0 -> 13
        sum = 1 + sum * (x / f64(14 - i));
    return x * sum;
}

[export]
fn WideExp2(x: f64) -> f64
{
    if (x != x)
        return x;
    x = clamp(x, -1000, 1000);
    let whole = round(x);
    return (1 + ExpSeries((x - whole) * Ln2)) * PowerOfTwo(i32(whole));
}

[export] fn WideExp(x: f64) -> f64 { return WideExp2(x / Ln2); }
[export] fn ExpLessOne(x: f64) -> f64 { return abs(x) < 0.35 ? ExpSeries(x) : WideExp(x) - 1; }
[export] fn WideCosh(x: f64) -> f64 { return (WideExp(x) + WideExp(-x)) / 2; }

[export]
fn WideSinh(x: f64) -> f64
{
    let grown = ExpLessOne(abs(x));
    return WithSignOf((grown + grown / (grown + 1)) / 2, x);
}

[export]
fn WideTanh(x: f64) -> f64
{
    let grown = ExpLessOne(2 * abs(x));
    return WithSignOf(grown / (grown + 2), x);
}

// Logarithms

// 1 + z / 3 + z * z / 5 and so on, which times `x` is `atanh(x)` for `z = x * x`, and `atan(x)` for `z = -x * x`.
[export]
fn OddSeries(z: f64, terms: i32) -> f64
{
    let sum: f64 = 0;
    for i in 0 -> terms
        sum = sum * z + 1 / f64(2 * (terms - i) - 1);
    return sum;
}

[export]
fn WideLog2(x: f64) -> f64
{
    if (!(x > 0 && x < Infinity))
        return x == 0 ? -Infinity : x < 0 ? NotANumber : x;
    let exponent: i32;
    let m = frexp(x, out exponent);
    if (m < 0.7071)
    {
        m *= 2;
        exponent -= 1;
    }
    let s = (m - 1) / (m + 1);
    return f64(exponent) + s * OddSeries(s * s, 11) * (2 / Ln2);
}

[export] fn WideLog(x: f64) -> f64 { return WideLog2(x) * Ln2; }

// `log(1 + x)`. The quotient makes up for the rounding of the sum.
[export]
fn LogOfOneMore(x: f64) -> f64
{
    let sum = 1 + x;
    return sum == 1 || sum == Infinity ? x : WideLog(sum) * (x / (sum - 1));
}

[export]
fn WideAsinh(x: f64) -> f64 { return isinf(x) ? x : WithSignOf(LogOfOneMore(abs(x) + x * x / (1 + sqrt(1 + x * x))), x); }

[export] fn WideAcosh(x: f64) -> f64 { return x < 1 ? NotANumber : LogOfOneMore(x - 1 + sqrt((x - 1) * (x + 1))); }
[export] fn WideAtanh(x: f64) -> f64 { return WithSignOf(LogOfOneMore(2 * abs(x) / (1 - abs(x))) / 2, x); }

[export]
fn WidePow(x: f64, y: f64) -> f64
{
    if (y == 0 || x == 1 || (x == -1 && isinf(y)))
        return 1;
    if (x == 0 && y < 0)
        return Infinity;
    if (x < 0 && !isinf(x) && y != floor(y))
        return NotANumber;
    let size = WideExp2(y * WideLog2(abs(x)));
    return fract(y / 2) == 0.5 ? WithSignOf(size, x) : size;
}

// Angles

// 2 / pi, in pieces of 24 bits, whose products with an `f32` are exact.
const QuartersInARadian = array[f64](0xA2F983, 0x6E4E44, 0x1529FC, 0x2757D1, 0xF534DD, 0xC0DB62, 0x95993C, 0x439041, 0xFE5163);

// The sine of an angle that is so many quarter turns past `x`.
[export]
fn SineAfter(x: f64, quarters: i32) -> f64
{
    if (!(abs(x) < Infinity))
        return NotANumber;
    if (abs(x) < 1e5)
    {
        // A quarter turn in two parts, of which the first is so short that its product is exact.
        let whole = round(x * (2 / Pi));
        quarters += i32(whole);
        x = whole == 0 ? x : x - whole * 1.5707963267341256 - whole * 6.077100506506192e-11;
    }
    else
    {
        let rest: f64 = 0;
        for piece in QuartersInARadian
        {
            x /= 16777216;
            let term = x * piece;
            rest += term - 4 * round(term / 4);
            let whole = round(rest);
            quarters += i32(whole);
            rest -= whole;
        }
        x = rest * (Pi / 2);
    }
    let is_cosine = quarters & 1;
    let sum: f64 = 1;
    for i in 0 -> 8
    {
        let power = 17 - 2 * i - is_cosine;
        sum = 1 - sum * (x * x / f64(power * (power - 1)));
    }
    if (is_cosine == 0)
        sum *= x;
    return (quarters & 2) == 0 ? sum : -sum;
}

[export] fn WideSin(x: f64) -> f64 { return SineAfter(x, 0); }
[export] fn WideCos(x: f64) -> f64 { return SineAfter(x, 1); }
[export] fn WideTan(x: f64) -> f64 { return SineAfter(x, 0) / SineAfter(x, 1); }

[export]
fn WideAtan(x: f64) -> f64
{
    let size = abs(x);
    let eighths = size > 2.4142 ? 2 : size > 0.4142 ? 1 : 0;
    let rest = eighths == 2 ? -1 / size : eighths == 1 ? (size - 1) / (size + 1) : size;
    return WithSignOf(f64(eighths) * (Pi / 4) + rest * OddSeries(-rest * rest, 20), x);
}

[export]
fn WideAtan2(y: f64, x: f64) -> f64
{
    if (x != x)
        return x;
    let angle = y == 0 ? 0 : abs(x) == abs(y) ? Pi / 4 : WideAtan(abs(y / x));
    return WithSignOf(HasSign(x) ? Pi - angle : angle, y);
}

[export] fn WideAsin(x: f64) -> f64 { return WideAtan2(x, sqrt((1 - x) * (1 + x))); }
[export] fn WideAcos(x: f64) -> f64 { return WideAtan2(sqrt((1 - x) * (1 + x)), x); }

// Vectors

[export] fn WideLength[V](v: V) -> f64 { return sqrt(dot(v, v)); }
[export] fn WideDistance[V](a: V, b: V) -> f64 { return length(a - b); }
[export] fn WideNormalize[V](v: V) -> V { return v * (1 / length(v)); }
[export] fn WideCross[V](a: V, b: V) -> V { return a.yzx * b.zxy - a.zxy * b.yzx; }
[export] fn WideReflect[V](incident: V, normal: V) -> V { return incident - normal * (2 * dot(normal, incident)); }

[export]
fn WideFaceforward[V](normal: V, incident: V, reference: V) -> V { return dot(reference, incident) < 0 ? normal : -normal; }

[export]
fn WideRefract[V](incident: V, normal: V, eta: f64) -> V
{
    let cosine = dot(normal, incident);
    let k = 1 - eta * eta * (1 - cosine * cosine);
    return k < 0 ? V(0) : eta * incident - (eta * cosine + sqrt(k)) * normal;
}

// Packing

[export]
fn PackFields[V](v: V, least: f64, width: i32) -> u32
{
    let most = f64((1 << width - i32(least < 0)) - 1);
    let bits: u32 = 0;
    for i in 0 -> 32 / width
        bits |= (u32(i32(round(clamp(v[i], least, 1) * most))) & (1u << width) - 1) << i * width;
    return bits;
}

[export] fn WidePackUnorm4x8(v: vec4[f64]) -> u32 { return PackFields(v, 0, 8); }
[export] fn WidePackSnorm4x8(v: vec4[f64]) -> u32 { return PackFields(v, -1, 8); }
[export] fn WidePackUnorm2x16(v: vec2[f64]) -> u32 { return PackFields(v, 0, 16); }
[export] fn WidePackSnorm2x16(v: vec2[f64]) -> u32 { return PackFields(v, -1, 16); }

// What the lowering must spell out: the order of effects, jumps, and values that other languages would share.

enum Kind { First, Second = 5, Third }
struct Inner { v: vec3, flags: array[bool, 2], kind: Kind }
struct Outer { inner: Inner, m: mat2x3, weight: f32 = 2.5 }
struct Empty { }

const Table = array[i32](3, 1, 4, 1, 5, 9, 2, 6);
const Points = array[vec2](vec2(1, 2), vec2(0), vec2(-0.0, 7));

let counter: i32 = 3;
let history: array[i32, 4];

fn Next(inout x: i32) -> i32 { x += 1; return x * 2; }
fn Tick() -> i32 { counter = counter * 3 + 1; history[counter & 3] += 1; return counter; }
fn Swap(inout a: i32, inout b: i32) { let old = a; a = b + 1; b = old; }
fn Same(v: vec3) -> vec3 { return v; }
fn Nothing(_empty: Empty) -> Empty { return Empty(); }
fn Halves(x: f32, out low: f32, out pair: vec2) { low = x / 2; pair.y = x; }

[export] fn OperandsRunInOrder(x: i32) -> ivec4 { return ivec4(x, Next(inout x) - x, x * Next(inout x), x); }
[export] fn CompoundReadsFirst(x: i32) -> i32 { x += Next(inout x); return x; }
[export] fn ConditionsSkip(x: i32, a: bool) -> ivec2 { let b = a && Next(inout x) > 2 || Next(inout x) > 8; return ivec2(x, i32(b)); }
[export] fn ChoicesSkip(x: i32, a: bool) -> i32 { return (a ? Next(inout x) : x - 1) * 100 + x; }
[export] fn ArgumentsAlias(x: i32) -> i32 { Swap(inout x, inout x); return x; }
[export] fn PrivatesStartAnew(x: i32) -> i32 { return counter + Tick() * x - counter + Tick() + history[x & 3]; }
[export] fn OutStartsAtItsDefault(x: f32, inout v: vec4) { Halves(x, out v.w, out v.yx); }
[export] fn SwizzlesSwap(v: vec4) -> vec4 { v.xy = v.yx; v.wzy += v.xxy; return v; }
[export] fn Tables(i: u32) -> vec2 { let copy = Points; copy[i % 3].x += f32(Table[i % 8]); return copy[i % 3] + Points[i % 3]; }
[export] fn OutOfRange(i: i32, wide: u64, v: vec3) -> f32 { let all: array[f32, 5]; all[i] = 2; return all[wide] + v[i]; }
[export] fn KeywordsAsNames(int: i32, lambda: i32, self_: i32) -> i32 { let match = int; let np = lambda; let Math = self_; let range = np; return match - range * Math; }
[export] fn Empties(x: i32) -> i32 { Nothing(Empty()); return x; }

[export]
fn IndicesAreReadOnce(i: i32) -> array[i32, 4]
{
    let all = array[i32](10, 20, 30, 40);
    i &= 1;
    Swap(inout all[i], inout i);
    i &= 1;
    all[Next(inout i) & 3] += Next(inout i);
    all[i & 3] = Next(inout i);
    return all;
}

[export]
fn ValuesAreCopied(given: Outer) -> array[Outer, 4]
{
    let first = given;
    let second = first;
    first.inner.v.x += 1;
    let both = array[Outer](first, first);
    both[0].m[1].y = 9;
    let v = Same(first.inner.v);
    first.inner.v.y = 4;
    second.inner = Inner(v, given.inner.flags, Kind.Third);
    second.inner.flags[1] = !second.inner.flags[1];
    return array[Outer](given, both[0], both[1], second);
}

[export]
fn DefaultsFillArrays(i: u32) -> f32
{
    let many: array[Outer, 9];
    many[i % 9].weight = 1;
    return many[0].weight + many[(i + 1) % 9].weight * 10;
}

[export]
fn ArmsWithEffects(x: i32) -> i32
{
    if (x < 0)
        return -1;
    else if (Next(inout x) == 4)
        x += 100;
    else if (Next(inout x) > 12)
        x += 200;
    else
        x += 300;
    return x;
}

[export]
fn Jumps(n: i32, kind: Kind) -> i32
{
    let sum = 0;
    for i in 0 -> n + 4
    {
        switch (i % 5)
        {
            case 0, 3:
            {
                if (sum > 6)
                    break;
                sum += 7;
            }
            case 1:
            {
                switch (kind)
                {
                    case Kind.First:
                    {
                        if (i > 2)
                            break;
                        continue;
                    }
                    case Kind.Second: { sum -= 2; }
                    default: { continue; }
                }
                sum *= 2;
            }
            default:
            {
                while (Next(inout sum) < 9)
                    if (sum == 2)
                        break;
            }
        }
        if (sum > 40)
            return -sum;
        sum += i;
    }
    return sum;
}

[export]
fn Pointers(words: uvec2, i: i32) -> uvec2 { return uvec2(ptr[vec3](words) + i); }

fn Pair(first: i32, second: i32 = 4) -> i32 { return first * 100 + second; }
fn Pair(first: vec2) -> f32 { return first.x - first.y; }
impl Inner { [operator("*")] fn Times(self, x: f32) -> Inner { return Inner(self.v * x, self.flags, self.kind); } }

[export] fn NamedArguments(x: i32) -> i32 { return Pair(second: Next(inout x), first: Next(inout x)) + Pair(x); }
[export] fn Operators(a: Inner, v: vec2) -> Inner { a *= Pair(v); return a * 2; }
[export] fn Equality(a: Outer, b: Outer) -> bvec3 { let c = a; c.m = b.m; return bvec3(a == b, a != c, c.m == b.m); }
[export] fn Logic(a: bvec2, b: bvec2, c: bool) -> bvec4 { return bvec4(a & b ^ bvec2(c), c | a.x, c ^ b.y); }
[export] fn Chains(x: i32) -> i32 { return (x < 0 ? 1 : Next(inout x) == 4 ? x : x > 5 ? Next(inout x) : 7) * 10 + x; }

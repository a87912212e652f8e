// Operands, arguments, named fields and the indices of a target are read left to right, before a later call changes them.
// input: 1
// output: 3 1 2 3   2 0   12 10   3 2   1 2   0 7   5 3

struct Pair { first: i32, second: i32 }

external { one: storage[i32, readonly], res: storage[array[i32, 16]] }

fn Bump(inout x: i32) -> i32 { x += 1; return x; }
fn Peek(out x: i32) -> i32 { return x; }
fn Swap(inout v: ivec2) -> i32 { v = v.yx; return 0; }

[entry(comp), workgroup(1)]
fn Main()
{
    let x = one;
    res[0] = x + Bump(inout x);

    x = one;
    let v = ivec3(x, Bump(inout x), x + 1);
    res[1] = v.x;
    res[2] = v.y;
    res[3] = v.z;

    let a = array(0, 0, 0);
    let i = one;
    a[i] = Bump(inout i);
    res[4] = a[1];
    res[5] = a[2];

    a = array(10, 10, 10);
    i = one;
    a[i] += Bump(inout i);
    res[6] = a[1];
    res[7] = a[2];

    x = one;
    let pair = Pair(second: Bump(inout x), first: Bump(inout x));
    res[8] = pair.first;
    res[9] = pair.second;

    x = one;
    let chosen = select(one > 0, x, Bump(inout x));
    res[10] = chosen;
    res[11] = x;

    x = 9;
    res[12] = Peek(out x) + x;
    let w = ivec4(0);
    i = one;
    w.zw[i] = 5 + Bump(inout i);
    res[13] = w.w;

    let u = ivec2(one, 5);
    u.x *= 5 + Swap(inout u);
    res[14] = u.x;
    res[15] = u.y + 2;
}

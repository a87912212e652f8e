// A `while` condition runs on each pass, a range once; jumps after a nested loop and returns in both arms are sound.
// input: 3 1
// output: 3 6 4 3 -1 1   7 2 5

struct Inputs { n: i32, one: i32 }
struct Outputs { i: array[i32, 9] }

external { args: storage[Inputs, readonly], res: storage[Outputs] }

fn Side(x: i32) -> i32
{
    if (x < 0) { return -1; } else { return 1; }
}

[entry(comp), workgroup(1)]
fn Main()
{
    let x = 0.0;
    while (mat2(x, 0, 0, 1)[0].x < f32(args.n))
        x += 1;
    res.i[0] = i32(x);

    let end = args.n;
    for i in 0 -> end
        end += 1;
    res.i[1] = end;

    for i in 0 -> 9
    {
        for j in 0 -> 2
            res.i[2] += args.one;
        if (i == 0)
            continue;
        break;
    }

    for i in 0 -> 6
    {
        i += args.one;
        res.i[3] += 1;
    }
    res.i[4] = Side(-args.n);
    res.i[5] = Side(args.n);

    let a = ivec2(1, args.n);
    res.i[6] = (a + ivec2(4))[args.one];
    let pair = array(1, 2);
    res.i[7] = pair[args.one];
    for value in pair
    {
        pair[1] = 4;
        res.i[8] += value;
    }
}

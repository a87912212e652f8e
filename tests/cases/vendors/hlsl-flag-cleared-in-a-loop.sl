// A loop may clear a variable in some turns: by `if`, in an `else`, by `?:`, and in a function that it calls.
// input: 1 5
// output: 0 0 0 0
external { args: storage[array[i32, 2], readonly], res: storage[array[i32, 4]] }
let outside = 7;
fn Check(a: i32, k: i32) { if (a > k) { } else outside = 0; }

[entry(comp), workgroup(1)]
fn Main()
{
    let a = args[0];
    let b = args[1];
    let isOk = true;
    let count = 7;
    let weight: f32 = 7;
    for k in 0 -> b
    {
        if (!(a > k && b > k))
            isOk = false;
        if (a > k) { } else count = 0;
        weight = a > k ? weight : 0;
        Check(a, k);
    }
    res = array(i32(isOk), count, i32(weight), outside);
}

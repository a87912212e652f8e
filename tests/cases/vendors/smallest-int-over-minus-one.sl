// Overflow wraps in `/` and `%` as well: the least `i32` over -1 is itself, and leaves 0.
// input: -2147483648 -1
// output: -2147483648 0
external { args: storage[array[i32, 2], readonly], res: storage[array[i32, 2]] }

[entry(comp), workgroup(1)]
fn Main()
{
    res[0] = args[0] / args[1];
    res[1] = args[0] % args[1];
}

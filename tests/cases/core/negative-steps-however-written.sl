// Arithmetic, options, generic arguments and specialisation constants give negative steps too. A variable does not.
// input: 4
// output: 4321 42 42 4321 41 4321 123 4 0
option Back: i32 = -2;
[constant_id(0)] option Down: i32 = -1;
const One = 1;
const Steps = array(1, -3);
external { args: storage[dyn_array[i32], readonly], res: storage[dyn_array[i32]] }
fn Digits[const Step: i32](first: i32) -> i32
{
    let digits = 0;
    for i in first -> 0 : Step { digits = digits * 10 + i; }
    return digits;
}

[entry(comp), workgroup(1)]
fn Main()
{
    for i in args[0] -> 0 : -One { res[0] = res[0] * 10 + i; }
    for i in args[0] -> 0 : Back { res[1] = res[1] * 10 + i; }
    for i in u32(args[0]) -> 0 : 1 - 3 { res[2] = res[2] * 10 + i32(i); }
    res[3] = Digits[-1](args[0]);
    for i in args[0] -> 0 : Steps[1] { res[4] = res[4] * 10 + i; }
    for i in args[0] -> 0 : Down { res[5] = res[5] * 10 + i; }
    for i in 1 -> args[0] : -Down { res[6] = res[6] * 10 + i; }
    for i in args[0] -> 0 : i32.Min { res[7] = res[7] * 10 + i; }
    for i in args[0] -> 0 : 3 - args[0] { res[8] = res[8] * 10 + i; }
}

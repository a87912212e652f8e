// The selector of a switch is evaluated once, also inside a switch that holds a loop.
// input: 1 7
// output: 1 3
external { args: storage[array[i32, 2], readonly], res: storage[array[i32, 2]] }
let calls = 0;
fn Counted(x: i32) -> i32 { calls += 1; return x; }

[entry(comp), workgroup(1)]
fn Main()
{
    switch (args[0])
    {
        case 0: { for i in 0 -> args[1] { res[1] += i; } }
        default:
        {
            switch (Counted(args[1]))
            {
                case 0: { res[1] = 1; }
                case 1: { res[1] = 2; }
                default: { res[1] = 3; }
            }
        }
    }
    res[0] = calls;
}

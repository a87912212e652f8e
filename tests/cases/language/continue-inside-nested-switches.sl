// A `continue` passes through every switch around it. Mesa's GLSL compiler would restart the outer one.
// input: 1
// output: 3 2 2

struct Outputs { entered: i32, afterInner: i32, afterOuter: i32 }
external
{
    [binding(0)] args: storage[i32, readonly],
    [binding(1)] res: storage[Outputs],
}

[entry(comp), workgroup(1)]
fn main()
{
    for i in 0 -> 3
    {
        switch (args)
        {
            case 1:
            {
                res.entered += 1;
                switch (i)
                {
                    case 2: { continue; }
                    default: { }
                }
                res.afterInner += 1;
            }
            default: { }
        }
        res.afterOuter += 1;
    }
}

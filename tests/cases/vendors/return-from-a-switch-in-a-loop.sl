// A `return` in a `switch` leaves the loop around it too.
// input: 1u 5u
// output: 36u 33u

external { [binding(0)] input: storage[array[u32, 2], readonly], [binding(1)] output: storage[array[u32, 2]] }

let trace = 1u;

fn Walk(selector: u32)
{
    for k in 0 -> 2
    {
        switch (selector)
        {
            case 0: { trace += 16; }
            default: { trace = trace * 31 + input[1]; return; }
        }
    }
}

[entry(comp), workgroup(1)]
fn main()
{
    Walk(input[0]);
    output[0] = trace;
    trace = 1;
    Walk(input[0] - 1);
    output[1] = trace;
}

// A function that is called twice may store in a later arm, by a condition that the first call makes a run-time one.
// input: 0 1
// output: 2
external { args: storage[array[i32, 2], readonly], res: storage[atomic[i32]] }
let state = 2;

fn Step(resets: bool)
{
    if (resets)
        state = -1;
    else if ((state & 1) == 1)
        res.Add(2);
}

[entry(comp), workgroup(1)]
fn Main()
{
    Step(args[1] == 1);
    Step(args[0] == 1);
}

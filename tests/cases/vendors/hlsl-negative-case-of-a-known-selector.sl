// A label with its highest bit set matches a selector that the target's compiler can work out.
// input: -2 2147483647 5
// output: 1 1 4 1 1 3 1 2 3
external { args: storage[array[i32, 3], readonly], res: storage[array[i32, 9]] }
let known = -2;
fn Near(x: i32) -> i32 { switch (x) { case -2: { return 1; } case 1: { return 2; } default: { return 4; } } }
fn High(x: u32) -> i32 { switch (x) { case 0xFFFFFFFE: { return 1; } default: { return 3; } } }
fn Far(x: i32) -> i32 { switch (x) { case -2: { return 1; } case 2147483647: { return 2; } default: { return 3; } } }

[entry(comp), workgroup(1)]
fn Main()
{
    res[0] = Near(known);
    res[1] = Near(args[0]);
    res[2] = Near(args[2]);
    res[3] = High(u32(known));
    res[4] = High(u32(args[0]));
    res[5] = High(u32(args[2]));
    res[6] = Far(known);
    res[7] = Far(args[1]);
    res[8] = Far(args[2]);
}

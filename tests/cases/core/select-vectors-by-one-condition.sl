// One `bool` chooses between whole vectors, and is evaluated once, first.
// input: 1 0
// output: 1 2 3 _   4 5 6   2

struct Outputs { first: ivec3, second: ivec3, calls: i32 }
external
{
    [binding(0)] args: storage[array[i32, 2], readonly],
    [binding(1)] res: storage[Outputs],
}

fn Next() -> bool { res.calls += 1; return args[res.calls - 1] != 0; }

[entry(comp), workgroup(1)]
fn main()
{
    res.first = select(Next(), ivec3(1, 2, 3), ivec3(4, 5, 6));
    res.second = select(Next(), ivec3(1, 2, 3), ivec3(4, 5, 6));
}

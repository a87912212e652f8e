// A `return` ends the outer loop too, from an inner one that never gets to a second turn.
// input: 1 9
// output: 1 3 1 3
external { args: storage[array[i32, 2], readonly], res: storage[array[i32, 4]] }
let turns = 0;

fn Count(start: i32)
{
    turns = 0;
    for _i in 0 -> 3
    {
        turns += 1;
        for _k in start -> 5 { return; }
    }
}

fn CountBySwitch(start: i32)
{
    turns = 0;
    for _i in 0 -> 3
    {
        turns += 1;
        switch (start) { default: { if (start >= 5) break; return; } }
    }
}

[entry(comp), workgroup(1)]
fn Main()
{
    Count(args[0]);
    res[0] = turns;
    Count(args[1]);
    res[1] = turns;
    CountBySwitch(args[0]);
    res[2] = turns;
    CountBySwitch(args[1]);
    res[3] = turns;
}

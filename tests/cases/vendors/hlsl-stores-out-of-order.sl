// Neighbouring words may be stored in any order, in a buffer and in shared memory.
// input: 5 1
// output: 1 1 1 1 6 3
external { args: storage[array[i32, 2], readonly], res: storage[array[i32, 6]] }
shared cells: array[i32, 4];
shared point: ivec3;

[entry(comp), workgroup(1)]
fn Main()
{
    res[2] = 1;
    res[0] = 1;
    res[1] = 1;
    res[3] = 1;
    cells[2] = args[0] + 2;
    cells[0] = args[0];
    cells[1] = args[0] + 1;
    cells[3] = args[0] + 3;
    point.xzy = ivec3(args[1], 2, 3);
    workgroup_barrier();
    res[4] = cells[args[1]];
    res[5] = point[args[1]];
}

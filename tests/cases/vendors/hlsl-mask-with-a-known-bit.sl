// All of a mask counts, though the target's compiler knows that its lowest bit is set.
// input: 0xC0000003u 2u
// output: 3u 96u
external { args: storage[array[u32, 2], readonly], res: storage[array[u32, 2]] }

[entry(comp), workgroup(1)]
fn Main()
{
    let mask = args[1] | 1;
    res[0] = (args[0] >> 30) & mask;
    res[1] = (args[0] & 3 & mask) << 5;
}

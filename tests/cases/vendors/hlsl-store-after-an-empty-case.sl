// A case stores to shared memory after one that is empty, in a short switch and in a long one.
// input: 2 7
// output: 7 8
external { args: storage[array[i32, 2], readonly], res: storage[array[i32, 2]] }
shared short: i32;
shared long: i32;

[entry(comp), workgroup(1)]
fn Main()
{
    short = 1;
    long = 1;
    switch (args[0]) { case 3: { } case 2: { short = args[1]; } default: { } }
    switch (args[0])
    {
        case 3: { } case 4: { } case 5: { } case 6: { } case 7: { } case 8: { } case 9: { } case 10: { }
        case 11: { } case 12: { } case 13: { } case 14: { } case 15: { } case 16: { } case 17: { } case 18: { }
        case 2: { long = args[1] + 1; }
        default: { }
    }
    res = array(short, long);
}

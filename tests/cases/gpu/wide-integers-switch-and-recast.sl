// A switch sees all 64 bits, a bitcast puts the low word first, and a scalar layout holds them in a uniform buffer.
// input-kind: uniform
// input: 0x1u 0x100u  0xFFFFFFFEu 0xFFFFFFFFu   3u 4u
// output: 2u 3u   0x1u 0x100u 0xFFFFFFFEu 0xFFFFFFFFu   3u 4u

[layout(scalar)] struct Inputs { keys: array[i64, 2], words: uvec2 }
struct Outputs { found: array[u32, 2], words: array[u32, 4], joined: u64 }

external
{
    [binding(0)] args: uniform[Inputs],
    [binding(1)] res: storage[Outputs],
}

fn Find(key: i64) -> u32
{
    switch (key)
    {
        case 1: { return 1; }
        case 7, (1 << 40) + 1: { return 2; }
        default: { return 3; }
    }
}

[entry(comp), workgroup(1)]
fn main()
{
    for i in 0 -> 2
        res.found[i] = Find(args.keys[i]);
    let words = bitcast[uvec4](vec2[i64](args.keys[0], args.keys[1]));
    res.words = array(words.x, words.y, words.z, words.w);
    res.joined = bitcast[u64](args.words);
}

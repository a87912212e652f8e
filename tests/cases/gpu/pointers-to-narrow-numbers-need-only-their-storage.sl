// Bytes and halves are loaded, converted and stored through pointers, which takes no arithmetic on them.
// lacks: Int8 Int16 Float16 Int64
// input: @16 1u 0x1F0u
// input: 0xFFFE80FFu 0x3E00u @32
// input: 0x00030207u 0xC000u 0u 0u
// output: 255u -128 -2 1.5 7u 2u -2.0 0xF0u

struct Node { id: u8, signed: i8, wide: i16, half: f16, next: ptr[Node] }
struct Inputs { first: ptr[Node], one: u32, big: u32 }
struct Outputs { id: u32, signed: i32, wide: i32, half: f32, next: u32, byte: u32, copied: f32, stored: u32 }

external
{
    [binding(0)] args: storage[Inputs, readonly],
    [binding(1)] res: storage[Outputs],
}

[entry(comp), workgroup(1)]
fn main()
{
    let node = args.first;
    res.id = u32(node.id);
    res.signed = i32(node.signed);
    res.wide = i32(node.wide);
    res.half = f32(node.half);
    res.next = u32(node.next.id);
    let bytes = ptr[u8](node.next);
    res.byte = u32(bytes[args.one]);
    let whole = node.next[0];
    node[0] = whole;
    res.copied = f32(node.half);
    bytes[0] = u8(args.big);
    res.stored = u32(bytes[0]);
}

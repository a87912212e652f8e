// A pipeline passes on pointers and 8-bit integers, which no stage has as outputs.
// input: @16 -3 _   5.0 6.0
// pixel 1 1: 5.0 6.0 -3.0 253.0

struct Inputs { numbers: ptr[f32, readonly], small: i32 }

external { [binding(0)] args: storage[Inputs, readonly] }

pipeline Draw([builtin(vertex_index)] index: u32)
{
    vert
    {
        let first = args.numbers;
        let both = array(first, first + 1);
        let signed = i8(args.small);
        let bytes = vec2[u8](0, u8(signed));
        return vec4(f32(index & 1) * 4 - 1, f32(index >> 1) * 4 - 1, 0, 1);
    }
    frag { return vec4(first[0], both[1][0], f32(signed), f32(bytes.y)); }
}

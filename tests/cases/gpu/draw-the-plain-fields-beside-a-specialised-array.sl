// `frag` reads the plain fields of a struct whose array has a specialised length, and may write to that array.
// specialize: 0=3u
// may-refuse: wgsl
// pixel 1 1: 7.0 2.0 0.0 1.0

[constant_id(0)] option Count: u32 = 2;

struct Taps { weights: array[f32, Count], total: f32, scale: f32 = 2 }

pipeline Draw([builtin(vertex_index)] index: u32)
{
    vert
    {
        let taps: Taps;
        taps.total = 4 + f32(taps.weights.Size());
        return vec4(f32(index & 1) * 4 - 1, f32(index >> 1) * 4 - 1, 0, 1);
    }
    frag
    {
        taps.weights[0] = 1;
        return vec4(taps.total, taps.scale, 0, 1);
    }
}

// Puts a preview's picture on the canvas, with loud colours where its shader wrote no number.

import Vertex, Varyings from Std.Fullscreen;

external
{
    /// Not 0 for: the picture has one channel; `bits` is up to date.
    flags: uniform[uvec2],
    picture: sampler2D,
    bits: sampler2D[u32],
}

const Infinity: u32 = 0x7F800000;

[entry(frag)]
fn Present(input: Varyings) -> vec4
{
    let at = ivec2(input.position.xy);
    if (flags.y != 0)
    {
        let sizes = bits.Fetch(at, 0) & 0x7FFFFFFF;
        let greatest = max(max(sizes.x, sizes.y), max(sizes.z, sizes.w));
        if (greatest >= Infinity)
            return greatest > Infinity ? vec4(1, 0, 1, 1) : vec4(0, 1, 1, 1);
    }
    let color = picture.Fetch(at, 0);
    return vec4(flags.x != 0 ? color.rrr : color.rgb, 1);
}

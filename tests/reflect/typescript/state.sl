// A pipeline for each kind of state. Each draws one triangle over the whole target.

[constant_id(3)] option Gain: f32 = 1;
[constant_id(4)] option Shift: u32 = 0;
[constant_id(5)] option Unread: bool = false;

struct Quad
{
    color: vec4 = vec4(1),
    depth: f32 = 0.5,
    /// The triangle is clockwise, with y down, unless this is set.
    mirrored: bool,
}

external
{
    [set(2), dynamic] quad: uniform[Quad],
    [set(0), binding(5)] combined: sampler2D,
    separate: sampled2D,
    nearest: sampler_state,
    unused: uniform[mat4],
}

struct Corner { [builtin(vertex_index)] index: u32 }

fn Place(corner: Corner) -> vec4
{
    let at = vec2(corner.index & 1, corner.index >> 1) * 4 - 1;
    return vec4(quad.mirrored ? at.yx : at, quad.depth, 1);
}

pipeline Plain(c: Corner) { vert { return Place(c); } frag { return quad.color; } }

[cull(back)]
pipeline Culled(c: Corner) { vert { return Place(c); } frag { return quad.color; } }

[depth_test(less)]
pipeline DepthOnly(c: Corner) { vert { return Place(c); } }

[depth_test(less)]
pipeline Tested(c: Corner) { vert { return Place(c); } frag { return quad.color; } }

[depth_test(greater_or_equal), depth_store(false)]
pipeline Behind(c: Corner) { vert { return Place(c); } frag { return quad.color; } }

[depth_test(less), depth_bias(-1000, 0)]
pipeline Biased(c: Corner) { vert { return Place(c); } frag { return quad.color; } }

[depth_clamp]
pipeline Clamped(c: Corner) { vert { return Place(c); } frag { return quad.color; } }

[depth_test(less), stencil(not_equal, replace, invert, decrement_and_wrap)]
[stencil_back(always, increment_and_clamp, keep, keep), front_face(cw)]
pipeline Mark(c: Corner) { vert { return Place(c); } }

[stencil(equal, keep, keep, keep)]
pipeline Marked(c: Corner) { vert { return Place(c); } frag { return quad.color; } }

struct Tinted { [blend(vec4(dst.rgb * blend_constant.rgb - src.rgb * src.a, max(src.a, dst.a)))] color: vec4 }
pipeline Tint(c: Corner) { vert { return Place(c); } frag -> Tinted { return Tinted(quad.color); } }

struct Pair { [blend(src + dst)] sum: vec4, [blend(vec4(src.r, dst.g, src.b, dst.a))] masked: vec4 }
pipeline Both(c: Corner) { vert { return Place(c); } frag -> Pair { return Pair(quad.color, quad.color); } }

pipeline Special(c: Corner)
{
    vert { return Place(c); }
    frag { return vec4(0.2 * Gain, f32(Shift >> 28) / 255, 0, 0); }
}

struct Pixel { [builtin(frag_coord)] at: vec4 }
pipeline Row(c: Corner) { vert { return Place(c); } frag(pixel: Pixel) { return vec4(pixel.at.y * 0.8); } }

[polygon_mode(line)]
pipeline Edges(c: Corner) { vert { return Place(c); } frag { return quad.color; } }

pipeline Sampled(c: Corner)
{
    vert { return Place(c); }
    frag { return vec4(combined.Sample(vec2(0.5)).xy, separate.Sample(nearest, vec2(0.5)).zw); }
}

struct Packed
{
    [format(sint16x2)] whole: ivec2,
    [format(snorm8x4)] signed: vec4,
    [format(float16x2)] half: vec2,
    [format(unorm10_10_10_2)] tight: vec4,
}

pipeline Formats(c: Corner, [per_instance] packed: Packed)
{
    vert
    {
        let color = vec4(f32(-packed.whole.y) / 255, -packed.signed.z, packed.half.y, packed.tight.y);
        return Place(c);
    }

    frag { return color; }
}

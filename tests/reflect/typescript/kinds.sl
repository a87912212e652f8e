// A resource of each kind that both APIs have, in the ways that change its layout.

external
{
    shadow: depth_sampler2D,
    depths: depth_sampler2D,
    sky: sampler_cube,
    layers: sampler2D_array,
    volume: sampler3D,
    ids: sampler2D[u32],
    heights: sampled2D,
    plain: depth_sampled2D,
    point: sampler_state,
    compare: comparison_state,
    scale: uniform[f32],
    tint: push_constant[vec3],
}

[alpha_to_coverage, topology(triangle_strip)]
pipeline Kinds(at: vec3)
{
    vert { return vec4(at, heights.Fetch(ivec2(0), 0).x * scale); }

    frag
    {
        let lit = shadow.SampleDepthComp(at.xy, at.z) + plain.SampleDepthComp(compare, at.xy, at.z);
        let depth = depths.Sample(at.xy).x + plain.Sample(point, at.xy).x;
        let color = sky.Sample(at) + layers.Sample(at) + volume.Sample(at) + vec4(ids.Fetch(ivec2(0), 0));
        return color * vec4(tint, lit * depth);
    }
}

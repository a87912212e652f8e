// The last pass of a frame: glow, lens fringes, grading, a vignette, tone mapping and film grain.
//
//     shc preview samples/postprocess.sl --texture scene=photo.jpg -D Tonemap=Aces

import Std.Color;
import Vertex, Varyings from Std.Fullscreen;
import Tau from Std.Math;
import Std.Random;
import DiskTap from Std.Shadow;

option Tonemap: Color.ToneMapper = Color.ToneMapper.Neutral;
/// Samples of the glow; 0 turns it off.
[values(0, 16, 64)] option GlowTaps: u32 = 64;

struct Grade
{
    /// In stops.
    [meta(min: -4.0, max: 4.0)] exposure: f32 = 0.3,
    [meta(min: 0.0, max: 2.0)] saturation: f32 = 0.9,
    [meta(min: 0.0, max: 8.0)] glow: f32 = 3,
    /// The luminance above which things glow.
    [meta(min: 0.0, max: 4.0)] glowThreshold: f32 = 0.55,
    /// As a share of the image's height.
    [meta(min: 0.0, max: 0.5)] glowRadius: f32 = 0.2,
    [meta(min: 0.0, max: 0.05)] fringe: f32 = 0.006,
    [meta(min: 0.0, max: 1.0)] vignette: f32 = 0.6,
    [meta(min: 0.0, max: 0.2)] grain: f32 = 0.015,
}

external
{
    grade: uniform[Grade],
    [meta(srgb: true)] scene: sampler2D,
}

/// What is brighter than the threshold, blurred by a spiral of samples from a level that fills the gaps between them.
fn Glow(uv: vec2, rotation: f32) -> vec3
{
    let size = vec2(scene.Size());
    let radius = grade.glowRadius * size.y;
    let level = log2(max(1.5 * radius * rsqrt(f32(GlowTaps)), 1));
    let sum = vec4(0);
    for i in 0u -> GlowTaps
    {
        let tap = DiskTap(i, GlowTaps, rotation);
        let color = scene.SampleLevel(uv + tap * radius / size, level).rgb;
        let excess = saturate(1 - grade.glowThreshold / max(Color.Luminance(color), 1e-4));
        sum += vec4(color * excess, 1) * exp(-4 * dot(tap, tap));
    }
    return sum.rgb / sum.a;
}

[entry(frag)]
fn Fragment(input: Varyings) -> vec4
{
    let random = Random.ToUnit(Random.Hash2D(uvec2(input.position.xy)));
    let outward = input.uv - 0.5;
    let color = scene.Sample(input.uv).rgb;
    color.r = scene.Sample(input.uv - outward * grade.fringe).r;
    color.b = scene.Sample(input.uv + outward * grade.fringe).b;
    if (GlowTaps > 0)
        color += grade.glow * Glow(input.uv, Tau * random);

    let lab = Color.LinearToOklab(color * exp2(grade.exposure));
    color = max(Color.OklabToLinear(vec3(lab.x, lab.yz * grade.saturation)), 0);
    color *= 1 - grade.vignette * smoothstep(0.3, 0.75, length(outward));

    return vec4(Color.LinearToSrgb(Color.ToneMap(color, Tonemap)) + (random - 0.5) * grade.grain, 1);
}
